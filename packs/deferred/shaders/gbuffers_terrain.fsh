#version 330 compatibility
#define TERRAIN
#include "/programs/gbuffer.fsh"
