#version 330 compatibility
/*
  const int colortex3Format = RGBA16;
  DRAWBUFFERS:  23
*/

void main() {
    gl_FragData[0] = vec4(0.2);
    gl_FragData[1] = vec4(0.4);
}
