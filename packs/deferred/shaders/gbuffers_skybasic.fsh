#version 330 compatibility
#include "/programs/hidden.fsh"
