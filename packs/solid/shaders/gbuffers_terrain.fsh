#version 330 core
#define FRAGMENT
#define TERRAIN
#include "/programs/surface.glsl"
