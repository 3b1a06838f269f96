#version 430 compatibility
#include "/check.glsl"
#include "/record.glsl"
uniform sampler2D lightmap;

void main() {
    gl_Position = ftransform();
    vec4 light = gl_MultiTexCoord1;
    expect(1, light == gl_MultiTexCoord2 && light.zw == vec2(0.0, 1.0) && light.xy == clamp(light.xy, 8.0, 240.0));
    expect(2, distance((gl_TextureMatrix[1] * vec4(0.0, 240.0, 0.0, 1.0)).xy, vec2(0.03125, 0.96875)) < 0.0001);
    expect(3, gl_TextureMatrix[2] == gl_TextureMatrix[1] && gl_TextureMatrix[0] == mat4(1.0));
    expect(4, distance(texelFetch(lightmap, ivec2(0, 15), 0).rgb, vec3(0.985)) < 0.015);
    expect(5, distance(texelFetch(lightmap, ivec2(0, 0), 0).rgb, vec3(0.099)) < 0.015);
    expect(6, distance(texelFetch(lightmap, ivec2(10, 0), 0).rgb, vec3(0.727, 0.660, 0.532)) < 0.015);
    vec4 between = (texelFetch(lightmap, ivec2(9, 0), 0) + texelFetch(lightmap, ivec2(10, 0), 0)) / 2.0;
    expect(7, within(textureLod(lightmap, vec2(10.0, 0.5) / 16.0, 0.0), between, 0.01));
    if (light.xy == vec2(8.0, 240.0)) seen[0] = 1;
    if (failed != 0) fault = failed;
}
