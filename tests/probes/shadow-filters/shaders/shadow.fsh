#version 330 compatibility
/* RENDERTARGETS: 0 */

void main() {
    gl_FragData[0] = vec4(1.0);
    gl_FragDepth = int(gl_FragCoord.x) % 2 == 0 ? 0.25 : 0.75;
}
