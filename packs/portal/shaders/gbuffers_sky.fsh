#version 330 compatibility

in vec3 tint;
in vec3 position;

/* DRAWBUFFERS:0 */
layout(location = 0) out vec4 outColor;

void main() {
    float horizonFactor = exp(-5.0 * abs(normalize(position).y + 0.1));
    outColor = vec4(tint * mix(0.35, 1.0, horizonFactor), 1.0);
}
