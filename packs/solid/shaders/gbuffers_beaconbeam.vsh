#version 330 core
#define VERTEX
#include "/programs/beam.glsl"
