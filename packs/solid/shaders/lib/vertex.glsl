// The attributes and uniforms that the game provides to the vertex stage of every geometry program.

in vec3 vaPosition;
in vec4 vaColor;
in vec2 vaUV0;
in ivec2 vaUV2;
in vec3 vaNormal;

uniform mat4 modelViewMatrix;
uniform mat4 projectionMatrix;
uniform mat4 textureMatrix;
uniform mat3 normalMatrix;
uniform vec3 chunkOffset; // Zero outside terrain.

vec4 getViewPosition() {
    return modelViewMatrix * vec4(vaPosition + chunkOffset, 1.0);
}

vec2 getTextureCoordinate() {
    return (textureMatrix * vec4(vaUV0, 0.0, 1.0)).xy;
}

// Returns block light and sky light, from 0 to 1. Iris raises unlit terrain from 0 to 8, so 8 is treated as unlit.
vec2 getLightLevels() {
    return step(8.5, vec2(vaUV2)) * vec2(vaUV2) / 240.0;
}
