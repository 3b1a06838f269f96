#version 330 core
#define FRAGMENT
#define ENTITY
#define GLOWING
#include "/programs/surface.glsl"
