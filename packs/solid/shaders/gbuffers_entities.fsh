#version 330 core
#define FRAGMENT
#define ENTITY
#include "/programs/surface.glsl"
