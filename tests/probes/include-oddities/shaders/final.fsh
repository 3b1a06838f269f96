#version 330 compatibility
// A guarded file counts after a dead branch has named it (sp614x/optifine#7503). A path ends at its closing quote,
// whatever follows (sp614x/optifine#5191), and quotes are optional.
#include "/check.glsl"
const int shadowMapResolution = 16;
const float shadowDistance = 16.0;
#ifdef NEVER_DEFINED
    #include "/lib/maps.glsl"
    #include "/lib/absent.glsl"
#else
    #include "/lib/maps.glsl"
#endif
#include "lib/one.glsl";
#include "./lib/../lib/two words.glsl" // a "comment"
#include /lib/three.glsl

void main() {
    int sum = one + two + three;
    #include "/lib/add.glsl"
    #include "/lib/add.glsl"
    expect(1, sum == 8);
    expect(2, texelFetch(shadowtex0, ivec2(8), 0).r < 1.0);
    gl_FragData[0] = verdict();
}
