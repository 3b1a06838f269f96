#version 330 compatibility
#define BEAM
#include "/programs/gbuffer.fsh"
