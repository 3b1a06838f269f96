#version 330 compatibility
#include "/programs/fullscreen.vsh"
