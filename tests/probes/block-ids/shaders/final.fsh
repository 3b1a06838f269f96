#version 430 compatibility
// block.properties: states must match, the first entry wins, names outrank tags, unknown names and properties are
// passed over, and a repeated key replaces its line.
#include "/check.glsl"
#include "/record.glsl"
bool met(int id) {
    return seen[id + 1] == 1;
}

void main() {
    expect(1, met(-1));
    expect(2, !met(2));
    expect(3, met(3) && !met(4));
    expect(4, met(5) && !met(1));
    expect(5, met(6));
    expect(6, !met(7));
    expect(7, met(8));
    gl_FragData[0] = verdict();
}
