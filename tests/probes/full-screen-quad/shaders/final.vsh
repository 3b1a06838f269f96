#version 330 compatibility
#include "/check.glsl"
out vec2 uv;
flat out int fault;

void main() {
    gl_Position = ftransform();
    uv = gl_Vertex.xy;
    expect(1, gl_Position == vec4(gl_Vertex.xy * 2.0 - 1.0, 0.0, 1.0) && gl_Vertex.z == 0.0);
    expect(2, gl_MultiTexCoord0.xy == uv && gl_MultiTexCoord1 == vec4(0.0, 0.0, 0.0, 1.0));
    expect(3, gl_Color == vec4(1.0) && gl_Normal == vec3(0.0, 0.0, 1.0));
    expect(4, gl_ModelViewMatrix == mat4(1.0) && gl_NormalMatrix == mat3(1.0));
    expect(5, gl_TextureMatrix[0] == mat4(1.0) && gl_TextureMatrix[1] == mat4(1.0));
    fault = failed;
}
