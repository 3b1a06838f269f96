#version 330 compatibility
#include "/least.glsl"
uniform sampler2D shadow;
/* RENDERTARGETS: 2 */

void main() {
    gl_FragData[0] = vec4(least(shadow));
}
