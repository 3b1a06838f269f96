#version 330 compatibility
#include "/programs/decal.fsh"
