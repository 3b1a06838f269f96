#version 330 core
#define VERTEX
#define TERRAIN
#include "/programs/surface.glsl"
