// #version may come from an include, and #extension may follow code or sit in a branch. Mesa refuses that unless they
// are moved to the top.
#include "/header.glsl"
#include "/check.glsl"
#ifdef MC_GL_ARB_shader_texture_lod
#extension GL_ARB_shader_texture_lod : require
#endif
#ifdef NEVER_DEFINED
#extension GL_NO_such_extension : require
#endif
#extension GL_EXT_gpu_shader4 : enable
#extension GL_ARB_shading_language_packing : enable

void main() {
    expect(1, packUnorm4x8(vec4(1.0, 0.0, 0.0, 0.0)) == 255u);
    gl_FragData[0] = verdict();
}
