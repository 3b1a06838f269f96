#version 450 compatibility
struct Data { vec2 at; vec3 tint; };
layout(location = 0) out Data data;

void main() {
    gl_Position = ftransform();
    data = Data(gl_MultiTexCoord0.xy, vec3(0.2, 0.4, 0.6));
}
