#version 330 compatibility
#define SHADE 0.4f
const vec4 colortex2ClearColor = vec4(SHADE, SHADE, SHADE, SHADE); // anything may follow
// const vec4 colortex3ClearColor = vec4(0.2, 0.2, 0.2, 0.2);
/* const vec4 colortex4ClearColor = vec4(0.2, 0.2, 0.2, 0.2); */
#if 0
const vec4 colortex5ClearColor = vec4(0.2, 0.2, 0.2, 0.2);
#endif
/*
	const   vec4   colortex6ClearColor=vec4(1, 0, 1, 0);
const int colortex40Format = RGBA16F;
*/
const int noiseTextureResolution = 2 * 8;
/* RENDERTARGETS: 0 */

void main() {
    gl_FragData[0] = vec4(1.0);
}
