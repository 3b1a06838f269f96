#version 330 compatibility
out vec2 uv;
out vec4 sum;
out Block { vec2 pair[2]; } block;

void main() {
    gl_Position = ftransform();
    uv = gl_MultiTexCoord0.xy;
    sum += vec4(uv, 0.25, 1.0);
    block.pair[0] += uv;
    block.pair[1].x += 0.5;
}
