#version 450 core
// Generates a mip level from the previous level, with the same result as Mesa's `glGenerateMipmap`.

layout(binding = 0) uniform sampler2D source;
layout(location = 0) uniform float sourceLevel;
noperspective in vec2 uv;
out vec4 color;

void main() {
    color = textureLod(source, uv, sourceLevel);
}
