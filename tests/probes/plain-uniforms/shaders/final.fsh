#version 330 compatibility
// The clock, the weather and the player's flags, which may be declared int or bool. An unknown uniform reads 0. Needs
// exactly 3 frames.
#include "/check.glsl"
uniform int worldTime, worldDay, moonPhase, frameCounter, isEyeInWater, is_on_ground, heightLimit;
uniform bool hideGUI, firstPersonCamera;
uniform float frameTime, frameTimeCounter, rainStrength, wetness, screenBrightness, unheardOf;
uniform ivec2 eyeBrightness, eyeBrightnessSmooth;

void main() {
    expect(1, worldTime == 6000 && worldDay == 2 && moonPhase == 2);
    expect(2, frameCounter == 2 || frameCounter == 3);
    expect(3, abs(frameTime - 1.0 / 60.0) < 0.0001 && frameTimeCounter > 0.03 && frameTimeCounter < 0.051);
    expect(4, rainStrength == 0.5 && abs(wetness - 0.5) < 0.001);
    expect(5, eyeBrightness.y == 240 && eyeBrightnessSmooth == eyeBrightness);
    expect(6, isEyeInWater == 0 && is_on_ground == 1 && firstPersonCamera && !hideGUI);
    expect(7, screenBrightness == 0.5 && heightLimit == 384 && unheardOf == 0.0);
    gl_FragData[0] = verdict();
}
