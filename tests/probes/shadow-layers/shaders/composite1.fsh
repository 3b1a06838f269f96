#version 330 compatibility
#include "/least.glsl"
uniform sampler2D shadow, watershadow;
/* RENDERTARGETS: 3 */

void main() {
    gl_FragData[0] = vec4(least(watershadow), least(shadow), 0.0, 0.0);
}
