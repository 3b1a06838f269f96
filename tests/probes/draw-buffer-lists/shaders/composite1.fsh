#version 330 compatibility
/* DRAWBUFFERS: 789 */
/*RENDERTARGETS: 4, 5, 15*/

void main() {
    gl_FragData[0] = vec4(0.2);
    gl_FragData[1] = vec4(0.4);
    gl_FragData[2] = vec4(0.6);
}
