#version 330 compatibility
/* RENDERTARGETS: 0 */

in vec4 tint;
in vec2 uv, lightUv;
in vec3 playerPosition;

uniform sampler2D gtexture, lightmap;
uniform vec4 entityColor;
uniform int renderStage;

void main() {
    vec4 color = texture(gtexture, uv) * tint;
    color.rgb = mix(color.rgb, entityColor.rgb, entityColor.a) * texture(lightmap, lightUv).rgb;

    float fogDistance = max(length(playerPosition.xz), abs(playerPosition.y));
    float fog = smoothstep(gl_Fog.start, gl_Fog.end, fogDistance);
    if (renderStage == MC_RENDER_STAGE_SKY || renderStage == MC_RENDER_STAGE_VOID) {
        fog = gl_Fog.start < 0.0 ? 1.0 : smoothstep(0.0, gl_Fog.end, fogDistance);
    } else if (renderStage >= MC_RENDER_STAGE_SUNSET && renderStage <= MC_RENDER_STAGE_STARS) {
        fog = 0.0;
    } else if (renderStage == MC_RENDER_STAGE_CLOUDS) {
        fog = smoothstep(gl_Fog.end, 3.0 * gl_Fog.end, fogDistance);
    }
    gl_FragData[0] = vec4(mix(color.rgb, gl_Fog.color.rgb, fog), color.a);
}
