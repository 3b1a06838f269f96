#version 330 core
#define FRAGMENT
#define SKY
#include "/programs/color.glsl"
