#version 330 core
#define VERTEX
#define SKY
#include "/programs/color.glsl"
