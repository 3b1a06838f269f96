#version 330 compatibility
#include "/programs/geometry.vsh"
