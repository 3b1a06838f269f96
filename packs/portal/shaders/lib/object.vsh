// The vertex stage of every program. `normal` and `position` use world axes, with the camera at the origin.

out vec3 tint;
out vec2 uv;
out vec3 normal;
out vec3 position;

uniform mat4 gbufferModelViewInverse;

void main() {
    gl_Position = ftransform();
    tint = gl_Color.rgb;
    uv = gl_MultiTexCoord0.xy;
    normal = mat3(gbufferModelViewInverse) * (gl_NormalMatrix * gl_Normal);
    position = mat3(gbufferModelViewInverse) * (gl_ModelViewMatrix * gl_Vertex).xyz;
}
