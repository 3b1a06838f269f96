#version 430 compatibility
// With LabPBR textures, `specular` reads one mip level, while `normals` blends two.
#include "/check.glsl"
#include "/record.glsl"

void main() {
    expect(1, fault == 0);
    expect(2, seen[0] == 1);
    expect(3, seen[1] == 1);
    gl_FragData[0] = verdict();
}
