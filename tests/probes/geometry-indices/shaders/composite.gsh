#version 410 compatibility
layout(triangles, invocations = 3) in;
layout(triangle_strip, max_vertices = 3) out;
uniform float viewWidth;
in vec2 uv[];
in Corner {
    float numbers[2];
} corners[];
struct Pair {
    float a, b;
};
layout(location = 8) in Pair pairs[];
out vec3 copied;
out vec4 kept;

vec2 pick(vec2 all[3], int corner) {
    return all[corner];
}

void main() {
    vec2 whole[3] = uv, listed[3] = vec2[](uv[0], uv[1], uv[2]), looped[3];
    for (int i = 0; i < 3; i++) {
        looped[i] = uv[i];
    }
    // Each invocation draws the same triangle from another corner, in a loop that cannot be unrolled.
    for (int i = 0; i < min(int(viewWidth), 3); i++) {
        int from = (gl_InvocationID + i) % 3;
        gl_Position = gl_in[(gl_InvocationID + i) % 3].gl_Position;
        Pair pair = pairs[from];
        copied = vec3(uv[from], corners[uint(from)].numbers[1] + pair.a + pairs[from].b);
        kept = vec4(whole[from] + listed[from] + looped[from] + pick(uv, from), 0.0, 0.0) / 4.0;
        kept.zw = vec2(gl_in[from].gl_ClipDistance[0], gl_in[1].gl_ClipDistance[0]);
        EmitVertex();
    }
}
