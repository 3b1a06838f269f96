#version 400 compatibility
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 3) out;
flat out int copy;

void main() {
    if (any(greaterThan(abs(gl_in[0].gl_Position.xy), vec2(0.8)))) return;
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position;
        gl_Position.x = gl_Position.x * 0.5 - 0.5 + float(gl_InvocationID);
        copy = gl_InvocationID;
        EmitVertex();
    }
}
