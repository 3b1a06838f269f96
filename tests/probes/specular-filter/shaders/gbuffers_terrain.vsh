#version 430 compatibility
#include "/record.glsl"
uniform sampler2D normals, specular;

void main() {
    gl_Position = ftransform();
    vec2 uv = gl_MultiTexCoord0.xy;
    if (textureLod(specular, uv, 0.4) != textureLod(specular, uv, 0.0)) fault = 1;
    if (textureLod(specular, uv, 1.0) != textureLod(specular, uv, 0.0)) seen[0] = 1;
    if (textureLod(normals, uv, 0.4) != textureLod(normals, uv, 0.0)) seen[1] = 1;
}
