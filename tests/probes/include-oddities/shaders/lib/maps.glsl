#ifndef MAPS
#define MAPS
uniform sampler2D shadowtex0;
#endif
