#version 330 compatibility
in vec2 uv;
uniform sampler2D shadowcolor;
/* RENDERTARGETS: 0,5 */

void main() {
    gl_FragData[0] = texture(shadowcolor, uv) * 10.0 + 5.0;
    gl_FragData[1] = vec4(gl_FragCoord.xy, 0.0, 1.0);
}
