#version 330 compatibility
#define AXIS vec2(1.0, 0.0)
#include "/programs/glow_blur.fsh"
