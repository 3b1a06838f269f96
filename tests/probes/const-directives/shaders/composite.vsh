#version 330 compatibility
const vec4 colortex7ClearColor = vec4(0.2, 0.2, 0.2, 0.2);
out vec2 uv;

void main() {
    gl_Position = ftransform();
    uv = gl_MultiTexCoord0.xy;
}
