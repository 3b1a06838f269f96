#version 330 compatibility
#define TERRAIN
#include "/programs/geometry.vsh"
