#version 450 compatibility
struct Data { vec2 at; vec3 tint; };
layout(location = 0) in Data data;
/* RENDERTARGETS: 2 */

void main() {
    gl_FragData[0] = vec4(data.at, data.tint.gb);
}
