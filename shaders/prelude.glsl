// What the loaders and the compatibility profile declare for a pack, in 450 core.
//
// The translator puts this before every stage, with the stage's file extension defined in capitals, and removes what
// the stage does not use. A pack's own declaration of a name replaces the one here. `sb_gl_X` replaces `gl_X`, and the
// renderer sets a uniform `sb_x` as it would set `x`.

uniform mat4 sb_modelViewMatrix, sb_modelViewMatrixInverse, sb_projectionMatrix, sb_projectionMatrixInverse;
uniform mat4 sb_textureMatrix;
uniform mat3 sb_normalMatrix;
uniform vec3 sb_chunkOffset, sb_fogColor;
uniform float sb_fogDensity, sb_fogStart, sb_fogEnd;

// Names that Iris declares while it rewrites a stage, so that packs can use them undeclared.
uniform mat4 modelViewMatrix, modelViewMatrixInverse, projectionMatrix, projectionMatrixInverse, textureMatrix;
uniform mat3 normalMatrix;
uniform vec3 chunkOffset;
uniform vec4 entityColor;
uniform int entityId, blockEntityId, currentRenderedItemId;
uniform float alphaTestRef;
uniform sampler2D gtexture;

mat4 sb_gl_ModelViewMatrix = sb_modelViewMatrix;
mat4 sb_gl_ModelViewMatrixInverse = sb_modelViewMatrixInverse;
mat4 sb_gl_ModelViewMatrixTranspose = transpose(sb_modelViewMatrix);
mat4 sb_gl_ModelViewMatrixInverseTranspose = transpose(sb_modelViewMatrixInverse);
mat4 sb_gl_ProjectionMatrix = sb_projectionMatrix;
mat4 sb_gl_ProjectionMatrixInverse = sb_projectionMatrixInverse;
mat4 sb_gl_ModelViewProjectionMatrix = sb_projectionMatrix * sb_modelViewMatrix;
mat4 sb_gl_ModelViewProjectionMatrixInverse = sb_modelViewMatrixInverse * sb_projectionMatrixInverse;
mat3 sb_gl_NormalMatrix = sb_normalMatrix;

// From light levels, 0 to 240, to the centres of the light map's texels. It is the identity in a full-screen pass.
uniform mat4 sb_lightmapMatrix;
mat4 sb_gl_TextureMatrix[8] =
    mat4[](sb_textureMatrix, sb_lightmapMatrix, sb_lightmapMatrix, mat4(1), mat4(1), mat4(1), mat4(1), mat4(1));

struct sb_FogParameters {
    vec4 color;
    float density, start, end, scale;
};
sb_FogParameters sb_gl_Fog =
    sb_FogParameters(vec4(sb_fogColor, 1), sb_fogDensity, sb_fogStart, sb_fogEnd, 1.0 / (sb_fogEnd - sb_fogStart));

vec4 sb_shadow2D(sampler2DShadow source, vec3 coordinate) { return vec4(texture(source, coordinate)); }
vec4 sb_shadow2DProj(sampler2DShadow source, vec4 coordinate) { return vec4(textureProj(source, coordinate)); }
vec4 sb_shadow2DLod(sampler2DShadow source, vec3 coordinate, float level) {
    return vec4(textureLod(source, coordinate, level));
}
#ifdef FSH
vec4 sb_shadow2D(sampler2DShadow source, vec3 coordinate, float bias) {
    return vec4(texture(source, coordinate, bias));
}
#endif

// Lookups whose offset is not a constant expression.
#define OFFSET_LOOKUPS(Texel, Sampler, Coordinate, Offset) \
    Texel sb_textureOffset(Sampler source, Coordinate coordinate, Offset offset) { \
        return texture(source, coordinate + Coordinate(offset) / Coordinate(textureSize(source, 0))); \
    } \
    Texel sb_textureLodOffset(Sampler source, Coordinate coordinate, float level, Offset offset) { \
        return textureLod(source, \
            coordinate + Coordinate(offset) / Coordinate(textureSize(source, int(level))), level); \
    } \
    Texel sb_texelFetchOffset(Sampler source, Offset texel, int level, Offset offset) { \
        return texelFetch(source, texel + offset, level); \
    }
OFFSET_LOOKUPS(vec4, sampler2D, vec2, ivec2)
OFFSET_LOOKUPS(ivec4, isampler2D, vec2, ivec2)
OFFSET_LOOKUPS(uvec4, usampler2D, vec2, ivec2)
OFFSET_LOOKUPS(vec4, sampler3D, vec3, ivec3)
float sb_textureOffset(sampler2DShadow source, vec3 coordinate, ivec2 offset) {
    return texture(source, coordinate + vec3(vec2(offset) / vec2(textureSize(source, 0)), 0));
}
float sb_textureLodOffset(sampler2DShadow source, vec3 coordinate, float level, ivec2 offset) {
    return textureLod(source, coordinate + vec3(vec2(offset) / vec2(textureSize(source, int(level))), 0), level);
}

// The first loop failure of the frame: `glsl::transform::loops::LoopStatus`. The renderer chooses the binding.
layout(std430) coherent buffer sb_LoopStatus {
    int sb_failedProgram, sb_failedLoop, sb_failedIterations;
};
uniform int sb_programNumber;
// A uniform, so that no compiler unrolls the loop below.
uniform int sb_canaryTripCount = 2;

// Records `longest`, a loop's index and its iterations, if that loop passed `limit` or the driver has stopped looping.
void sb_reportLoop(ivec2 longest, int limit) {
    // Once llvmpipe 22 has reached its own limit, it leaves each later loop after one trip.
    int sum = 0;
    for (int trip = 0; trip < sb_canaryTripCount; trip++) sum += trip;
    if (limit > 0 && (sum == 0 || longest.y > limit)) {
        if (atomicCompSwap(sb_failedProgram, 0, sb_programNumber) == 0) {
            sb_failedLoop = longest.x;
            sb_failedIterations = longest.y;
        }
    }
}

#ifdef VSH
// The fields of `minecraft::Vertex`, at the locations that `render::meshes` gives them.
layout(location = 0) in vec4 sb_meshPosition;
layout(location = 1) in vec4 sb_color;
layout(location = 2) in vec4 sb_uv;
layout(location = 3) in vec4 sb_meshNormal;
layout(location = 4) in vec4 sb_light;
layout(location = 5) in float sb_blockId;
layout(location = 6) in vec4 sb_midUv;
layout(location = 7) in vec4 sb_meshTangent;
layout(location = 8) in vec4 sb_midBlock;
uniform vec4 sb_drawColor;

// The transform that the game applies to vertices on the CPU, before a shader reads them.
uniform mat4 sb_vertexTransform;
uniform mat3 sb_normalTransform;
vec4 sb_position = sb_vertexTransform * sb_meshPosition;
vec4 sb_normal = vec4(sb_normalTransform * sb_meshNormal.xyz, 1);
vec4 sb_tangent = vec4(sb_normalTransform * sb_meshTangent.xyz, sb_meshTangent.w);
vec4 sb_entity = vec4(sb_blockId, sb_meshNormal.w, 0, 1);

vec4 sb_gl_Vertex = vec4(sb_position.xyz + sb_chunkOffset, 1);
vec4 sb_gl_Color = sb_color * sb_drawColor;
vec3 sb_gl_Normal = sb_normal.xyz;
vec4 sb_gl_MultiTexCoord0 = sb_uv, sb_gl_MultiTexCoord1 = sb_light, sb_gl_MultiTexCoord2 = sb_light;
vec4 sb_gl_MultiTexCoord3 = sb_midUv;
const vec4 sb_gl_MultiTexCoord4 = vec4(0, 0, 0, 1), sb_gl_MultiTexCoord5 = vec4(0, 0, 0, 1);
const vec4 sb_gl_MultiTexCoord6 = vec4(0, 0, 0, 1), sb_gl_MultiTexCoord7 = vec4(0, 0, 0, 1);
vec4 sb_gl_ClipVertex, sb_gl_BackColor;

vec4 sb_ftransform() { return sb_projectionMatrix * (sb_modelViewMatrix * sb_gl_Vertex); }

// Moves a vertex of a line's quad perpendicular to the line on screen, given a later position on the line. Even and odd
// vertices move in opposite directions.
uniform float sb_lineWidth, sb_viewWidth, sb_viewHeight;
vec4 sb_widenLine(vec4 position, vec4 nextPosition) {
    vec2 viewSize = vec2(sb_viewWidth, sb_viewHeight);
    vec2 direction = normalize((nextPosition.xy / nextPosition.w - position.xy / position.w) * viewSize);
    vec2 normal = vec2(-direction.y, direction.x) * sb_lineWidth / viewSize;
    if ((normal.x < 0.0) != (gl_VertexID % 2 == 1)) normal = -normal;
    return position + vec4(normal * position.w, 0, 0);
}
#endif

#if defined VSH || defined GSH || defined TES
out vec4 sb_gl_FrontColor;
out vec4 sb_gl_TexCoord[8];
out float sb_gl_FogFragCoord;
#endif

#ifdef FSH
in vec4 sb_gl_FrontColor;
in vec4 sb_gl_TexCoord[8];
in float sb_gl_FogFragCoord;
vec4 sb_gl_Color = sb_gl_FrontColor;

// The low bits of GL's comparison enums say which outcomes pass: less, equal, greater. So one program serves every test.
uniform int sb_alphaTestFunc;
uniform float sb_alphaTestRef;
void sb_testAlpha(float alpha) {
    int outcome = alpha > sb_alphaTestRef ? 4 : alpha == sb_alphaTestRef ? 2 : 1;
    if ((sb_alphaTestFunc & outcome) == 0) discard;
}
#endif

#ifdef TCS
void sb_set_gl_TessLevelOuter(int edge, float level) {
    if (edge == 0) gl_TessLevelOuter[0] = level;
    if (edge == 1) gl_TessLevelOuter[1] = level;
    if (edge == 2) gl_TessLevelOuter[2] = level;
    if (edge == 3) gl_TessLevelOuter[3] = level;
}
#endif

#ifdef CSH
// A dispatch that is too large for some drivers is made in parts. These locate a part in the whole dispatch.
uniform ivec3 sb_groupOffset, sb_otherGroupCount, sb_invocationOffset;
uvec3 sb_gl_WorkGroupID = gl_WorkGroupID + uvec3(sb_groupOffset);
uvec3 sb_gl_NumWorkGroups = gl_NumWorkGroups + uvec3(sb_otherGroupCount);
uvec3 sb_gl_GlobalInvocationID = gl_GlobalInvocationID + uvec3(sb_invocationOffset);

// For shared memory that has moved to a storage buffer.
uint sb_groupIndex = gl_WorkGroupID.x + gl_NumWorkGroups.x * (gl_WorkGroupID.y + gl_NumWorkGroups.y * gl_WorkGroupID.z);
void sb_barrier() {
    memoryBarrierBuffer();
    barrier();
}
#endif
