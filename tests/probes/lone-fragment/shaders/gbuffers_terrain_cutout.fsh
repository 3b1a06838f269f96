#version 120
/* RENDERTARGETS: 2 */

void main() {
    bool lit = distance(gl_TexCoord[1].st, vec2(0.0625, 0.96875)) < 0.001 && gl_TexCoord[2].st == gl_TexCoord[1].st;
    gl_FragData[0] = vec4(lit, gl_Color.g > gl_Color.b + 0.1, 0.0, 1.0);
}
