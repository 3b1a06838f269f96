#version 330 compatibility
#include "/programs/lit.vsh"
