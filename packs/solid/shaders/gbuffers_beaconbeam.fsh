#version 330 core
#define FRAGMENT
#include "/programs/beam.glsl"
