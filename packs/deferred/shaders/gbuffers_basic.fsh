#version 330 compatibility
#define UNTEXTURED
#include "/programs/gbuffer.fsh"
