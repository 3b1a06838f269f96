#version 330 compatibility

out vec4 tint;
out vec2 uv;

uniform mat4 gbufferModelViewInverse;

void main() {
    gl_Position = ftransform();
    uv = gl_MultiTexCoord0.xy;

    // Top faces are the brightest, and east and west faces are the darkest.
    vec3 normal = normalize(mat3(gbufferModelViewInverse) * (gl_NormalMatrix * gl_Normal));
    tint = vec4(gl_Color.rgb * dot(normal * normal, vec3(0.65, 1.0, 0.88)), gl_Color.a);
}
