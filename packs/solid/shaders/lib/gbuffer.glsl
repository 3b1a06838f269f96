// The outputs of every program that fills the whole G-buffer.

/* DRAWBUFFERS:0123 */
layout(location = 0) out vec4 outColor;
layout(location = 1) out vec4 outNormal;
layout(location = 2) out vec4 outLightLevels;
layout(location = 3) out uint outId;

void writeSurface(vec4 color, vec3 normal, vec2 lightLevels, uint id) {
    outColor = color;
    outNormal = vec4(normal, 1.0);
    outLightLevels = vec4(lightLevels, 0.0, 1.0);
    outId = id;
}

void writeUnlit(vec4 color) {
    writeSurface(color, vec3(0.0), vec2(0.0), ID.unlit);
}
