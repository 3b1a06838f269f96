#version 430 compatibility
#include "/check.glsl"
#include "/record.glsl"
uniform sampler2D gtexture, lightmap, normals, specular;
uniform ivec2 atlasSize;
uniform vec3 skyColor;

void main() {
    gl_Position = ftransform();
    expect(1, gl_MultiTexCoord0 == vec4(0.5, 0.5, 0.0, 1.0));
    expect(2, gl_MultiTexCoord1 == vec4(240.0, 240.0, 0.0, 1.0));
    expect(3, gl_Normal == vec3(0.0, 0.0, 1.0) && gl_MultiTexCoord5 == vec4(0.0, 0.0, 0.0, 1.0));
    expect(4, textureLod(gtexture, vec2(0.3), 0.0) == vec4(1.0) && textureLod(lightmap, vec2(0.0), 0.0) == vec4(1.0));
    expect(5, within(textureLod(normals, vec2(0.3), 0.0), vec4(0.5, 0.5, 1.0, 1.0), 0.01));
    expect(6, textureLod(specular, vec2(0.3), 0.0) == vec4(0.0) && atlasSize == ivec2(0));
    if (distance(gl_Color.rgb, skyColor) < 0.01) seen[0] = 1;
    if (failed != 0) fault = failed;
}
