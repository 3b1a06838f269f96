#version 330 compatibility
#define ENTITY
#include "/programs/gbuffer.fsh"
