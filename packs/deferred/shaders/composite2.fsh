#version 330 compatibility
#define AXIS vec2(0.0, 1.0)
#include "/programs/glow_blur.fsh"
