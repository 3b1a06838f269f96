#version 130
uniform sampler2D texture;
uniform sampler2D gcolor;
uniform ivec2 atlasSize;
varying vec2 at;
/* RENDERTARGETS: 2 */

void main() {
    vec4 old = texture2D(texture, at), other = texture2D(gcolor, at);
    vec4 modern = texture(texture, at);
    gl_FragData[0] = vec4(old == modern && old == other && textureSize2D(texture, 0) == atlasSize);
}
