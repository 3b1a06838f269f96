#version 330 core
#define FRAGMENT
#define CLOUDS
#include "/programs/forward.glsl"
