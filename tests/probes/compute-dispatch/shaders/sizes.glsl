layout(std430, binding = 1) buffer Sizes { uvec4 unused, indirect, groups[6]; };
