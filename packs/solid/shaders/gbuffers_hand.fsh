#version 330 core
#define FRAGMENT
#include "/programs/surface.glsl"
