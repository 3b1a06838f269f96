#version 330 compatibility
const vec4 colortex8ClearColor = vec4(0.2, 0.2, 0.2, 0.2);
/* RENDERTARGETS: 0 */

void main() {
    gl_FragData[0] = vec4(1.0);
}
