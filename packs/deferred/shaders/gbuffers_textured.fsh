#version 330 compatibility
#include "/programs/forward.fsh"
