#version 330 compatibility

void main() {
    gl_FragData[0] = vec4(1.0, 0.0, 2.0 / 255.0, 1.0);
    gl_FragData[2] = vec4(1.0);
}
