#version 330 compatibility
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
in vec3 normal[];
flat out float facing;

void main() {
    vec3 a = gl_in[0].gl_Position.xyz, b = gl_in[1].gl_Position.xyz, c = gl_in[2].gl_Position.xyz;
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_ModelViewProjectionMatrix * gl_in[i].gl_Position;
        facing = dot(normalize(cross(b - a, c - a)), normal[i]);
        EmitVertex();
    }
}
