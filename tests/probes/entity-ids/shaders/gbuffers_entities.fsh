#version 430 core
#include "/record.glsl"
uniform int entityId;
uniform vec4 entityColor;
out vec4 color;
/* RENDERTARGETS: 0 */

void main() {
    if (entityId >= 0 && entityId < 8) seen[entityId] = 1;
    if (entityColor.r > 0.9 && entityColor.a > 0.1) seen[8] = 1;
    color = vec4(1.0);
}
