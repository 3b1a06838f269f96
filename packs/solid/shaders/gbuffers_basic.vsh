#version 330 core
#define VERTEX
#include "/programs/basic.glsl"
