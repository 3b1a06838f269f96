#version 450 compatibility
layout(location = 0) in vec2 place;
layout(location = 1) in vec3 color;
/* RENDERTARGETS: 3 */

void main() {
    gl_FragData[0] = vec4(place, color.gb);
}
