#version 330 core
#define VERTEX
#define ENTITY
#include "/programs/surface.glsl"
