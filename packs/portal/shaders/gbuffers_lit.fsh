#version 330 compatibility
#include "/lib/lit.fsh"
