// The selection outline. Each endpoint is submitted as two vertices, whose normal is the line's direction.

#include "/lib/settings.glsl"

#ifdef VERTEX
#include "/lib/vertex.glsl"

out vec3 tint;

uniform float viewWidth;
uniform float viewHeight;

// Scales the view position toward the camera, so that the block does not occlude its outline.
const float VIEW_SCALE = 255.0 / 256.0;

vec4 projectToClip(vec3 position) {
    return projectionMatrix * vec4((modelViewMatrix * vec4(position, 1.0)).xyz * VIEW_SCALE, 1.0);
}

void main() {
    vec4 lineStart = projectToClip(vaPosition);
    vec4 lineEnd = projectToClip(vaPosition + vaNormal);

    vec2 screenSize = vec2(viewWidth, viewHeight);
    vec2 direction = normalize((lineEnd.xy * lineStart.w - lineStart.xy * lineEnd.w) * screenSize);
    vec2 offset = vec2(-direction.y, direction.x) * LINE_WIDTH / screenSize;

    // Offset the two vertices in opposite directions. Multiplying by w cancels the perspective division.
    float offsetSign = gl_VertexID % 2 == 0 ? -1.0 : 1.0;
    gl_Position = lineStart + vec4(offsetSign * offset * lineStart.w, 0.0, 0.0);
    tint = vaColor.rgb;
}
#endif

#ifdef FRAGMENT
#include "/lib/gbuffer.glsl"

in vec3 tint;

void main() {
    writeUnlit(vec4(tint, 1.0));
}
#endif
