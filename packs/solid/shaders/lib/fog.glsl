// The game's fog, which hides the edge of the world.

uniform vec3 fogColor;
uniform float fogStart;
uniform float fogEnd;

float getFogFactor(float viewDistance) {
    return smoothstep(fogStart, fogEnd, viewDistance);
}
