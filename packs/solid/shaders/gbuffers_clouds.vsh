#version 330 core
#define VERTEX
#define CLOUDS
#include "/programs/forward.glsl"
