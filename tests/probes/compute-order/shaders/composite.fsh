#version 430 compatibility
#include "/log.glsl"
/* RENDERTARGETS: 0 */

void main() {
    if (ivec2(gl_FragCoord.xy) == ivec2(0)) append(9);
    gl_FragData[0] = vec4(1.0);
}
