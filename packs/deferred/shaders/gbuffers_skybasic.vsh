#version 330 compatibility
#include "/programs/hidden.vsh"
