#version 330 compatibility
/* RENDERTARGETS: 0,1 */

void main() {
    gl_FragData[0] = gl_FragData[1] = vec4(int(gl_FragCoord.x) % 2 == 0 ? 0.2 : 0.6);
}
