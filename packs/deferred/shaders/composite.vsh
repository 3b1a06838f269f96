#version 330 compatibility
#include "/programs/screen.vsh"
