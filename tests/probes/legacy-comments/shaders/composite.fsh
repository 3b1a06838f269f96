#version 330 compatibility
/* SHADOWRES:128 */
/* SHADOWHPL:40.0 */
/* GAUX4FORMAT:RGBA32F */
/* RENDERTARGETS: 1,7 */

void main() {
    gl_FragData[0] = vec4(-1234.5);
    gl_FragData[1] = vec4(-1234.5);
}
