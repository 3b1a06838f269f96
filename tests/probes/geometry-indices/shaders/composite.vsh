#version 410 compatibility
out vec2 uv;
out Corner {
    float numbers[2];
} corner;
struct Pair {
    float a, b;
};
layout(location = 8) out Pair pair;

void main() {
    gl_Position = ftransform();
    gl_ClipDistance[0] = 0.4;
    uv = gl_MultiTexCoord0.xy;
    corner.numbers = float[](0.2, 0.3);
    pair = Pair(0.1, 0.2);
}
