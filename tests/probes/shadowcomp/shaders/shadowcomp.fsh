#version 330 compatibility
in vec2 uv;
uniform sampler2D shadowcolor0, shadowcolor1;

void main() {
    gl_FragData[0] = texture(shadowcolor0, uv) * 10.0 + 3.0;
    gl_FragData[1] = texture(shadowcolor1, uv) * 10.0 + 4.0;
}
