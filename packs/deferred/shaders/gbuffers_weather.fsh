#version 330 compatibility
#define WEATHER
#include "/programs/forward.fsh"
