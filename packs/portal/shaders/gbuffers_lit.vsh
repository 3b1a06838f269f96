#version 330 compatibility
#include "/lib/object.vsh"
