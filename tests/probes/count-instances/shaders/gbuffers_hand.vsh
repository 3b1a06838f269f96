#version 420 compatibility
const int countInstances = 3;
uniform int instanceId;
layout(r32ui) uniform uimage2D colorimg5;

void main() {
    gl_Position = ftransform();
    imageAtomicOr(colorimg5, ivec2(0), 1u << instanceId);
}
