#version 330 compatibility
#include "/programs/gbuffer.fsh"
