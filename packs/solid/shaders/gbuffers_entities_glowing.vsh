#version 330 core
#define VERTEX
#define ENTITY
#define GLOWING
#include "/programs/surface.glsl"
