// The built-in variables and functions that the type checker knows.
//
// Each `#pragma section` line says where the declarations below it exist:
//   since=VERSION      the first version that has them; by default 110, or none if an extension is given
//   extension=A,B      extensions, without `GL_`, that add them to any version
//   removed=VERSION    the first version whose core profile lacks them
//   stage=vsh,fsh      the stages that have them; by default all
//   per-vertex         they are the members of the output block `gl_PerVertex`
//   loader             only a loader declares them
//
// A prototype stands for one overload for each choice of its generic types. An overload exists only if its types do.
//   scalar=A,B         what `scalar`, `gvec2` to `gvec4`, `genType`, `vecType`, the matrices, `gsampler` and `gimage` hold
//   dimension=2D,3D    the dimensions of `gsampler`, `samplerShadow` and `gimage`, which also size `coordinate`,
//                      `shadowCoordinate`, `projectedCoordinate`, `texelCoordinate`, `gradient`, `offset` and `extent`
// `gen…Type` has 1 to 4 components and `vecType` 2 to 4, the same number throughout a prototype. `matType` has as many
// rows, and as many columns as `rowType` has components. A `const` parameter takes only a constant expression, a
// `readonly` or `writeonly` one accepts such an image, and a `shared` one takes a shared or buffer variable.

#pragma section scalar=float,float16
genType radians(genType); genType degrees(genType);
genType sin(genType); genType cos(genType); genType tan(genType);
genType asin(genType); genType acos(genType); genType atan(genType); genType atan(genType, genType);
genType pow(genType, genType); genType exp(genType); genType log(genType); genType exp2(genType); genType log2(genType);

#pragma section since=130 scalar=float,float16
genType sinh(genType); genType cosh(genType); genType tanh(genType);
genType asinh(genType); genType acosh(genType); genType atanh(genType);

#pragma section scalar=float,double,float16
genType sqrt(genType); genType inversesqrt(genType);
genType abs(genType); genType sign(genType); genType floor(genType); genType ceil(genType); genType fract(genType);
genType mod(genType, genType); vecType mod(vecType, scalar);
genType min(genType, genType); vecType min(vecType, scalar);
genType max(genType, genType); vecType max(vecType, scalar);
genType clamp(genType, genType, genType); vecType clamp(vecType, scalar, scalar);
genType mix(genType, genType, genType); vecType mix(vecType, vecType, scalar);
genType step(genType, genType); vecType step(scalar, vecType);
genType smoothstep(genType, genType, genType); vecType smoothstep(scalar, scalar, vecType);
scalar length(genType); scalar distance(genType, genType); scalar dot(genType, genType); gvec3 cross(gvec3, gvec3);
genType normalize(genType); genType faceforward(genType, genType, genType);
genType reflect(genType, genType); genType refract(genType, genType, scalar);
matType matrixCompMult(matType, matType);

#pragma section since=120 scalar=float,double,float16
matType outerProduct(vecType, rowType); matTransposed transpose(matType);

#pragma section since=130 extension=EXT_gpu_shader4 scalar=float,double,float16
genType trunc(genType); genType round(genType); genType roundEven(genType); genType modf(genType, out genType);
genType mix(genType, genType, genBType); genBType isnan(genType); genBType isinf(genType);

#pragma section since=140 scalar=float,double,float16
squareType inverse(squareType);

#pragma section since=150 scalar=float,double,float16
scalar determinant(squareType);

#pragma section since=130 extension=EXT_gpu_shader4 scalar=int,int8,int16,int64
genType abs(genType); genType sign(genType);

#pragma section since=130 extension=EXT_gpu_shader4 scalar=int,uint,int8,uint8,int16,uint16,int64,uint64
genType min(genType, genType); vecType min(vecType, scalar);
genType max(genType, genType); vecType max(vecType, scalar);
genType clamp(genType, genType, genType); vecType clamp(vecType, scalar, scalar);

#pragma section since=450 extension=EXT_shader_integer_mix,ARB_ES3_1_compatibility,NV_gpu_shader5 scalar=int,uint,bool
genType mix(genType, genType, genBType);

#pragma section scalar=int8,uint8,int16,uint16,int64,uint64
genType mix(genType, genType, genBType);

#pragma section scalar=float,int,uint,double,float16,int8,uint8,int16,uint16,int64,uint64
bvecType lessThan(vecType, vecType); bvecType lessThanEqual(vecType, vecType);
bvecType greaterThan(vecType, vecType); bvecType greaterThanEqual(vecType, vecType);
bvecType equal(vecType, vecType); bvecType notEqual(vecType, vecType);

#pragma section
bvecType equal(bvecType, bvecType); bvecType notEqual(bvecType, bvecType);
bool any(bvecType); bool all(bvecType); bvecType not(bvecType);
float noise1(genType); vec2 noise2(genType); vec3 noise3(genType); vec4 noise4(genType);

#pragma section extension=AMD_shader_trinary_minmax scalar=float,int,uint,float16,int16,uint16
genType min3(genType, genType, genType); genType max3(genType, genType, genType); genType mid3(genType, genType, genType);

#pragma section since=330 extension=ARB_shader_bit_encoding,ARB_gpu_shader5
genIType floatBitsToInt(genFType); genUType floatBitsToUint(genFType);
genFType intBitsToFloat(genIType); genFType uintBitsToFloat(genUType);

#pragma section since=400 extension=ARB_gpu_shader5,NV_gpu_shader5,MESA_shader_integer_functions scalar=float,double,float16
genType fma(genType, genType, genType); genType frexp(genType, out genIType); genType ldexp(genType, genIType);

#pragma section since=400 extension=ARB_gpu_shader5,NV_gpu_shader5,MESA_shader_integer_functions scalar=int,uint
genType bitfieldExtract(genType, int, int); genType bitfieldInsert(genType, genType, int, int);
genType bitfieldReverse(genType); genIType bitCount(genType); genIType findLSB(genType); genIType findMSB(genType);
genUType uaddCarry(genUType, genUType, out genUType); genUType usubBorrow(genUType, genUType, out genUType);
void umulExtended(genUType, genUType, out genUType, out genUType);
void imulExtended(genIType, genIType, out genIType, out genIType);

#pragma section since=400 extension=ARB_shading_language_packing,ARB_gpu_shader5,NV_gpu_shader5
uint packUnorm2x16(vec2); uint packUnorm4x8(vec4); uint packSnorm4x8(vec4);
vec2 unpackUnorm2x16(uint); vec4 unpackUnorm4x8(uint); vec4 unpackSnorm4x8(uint);

#pragma section since=420 extension=ARB_shading_language_packing
uint packSnorm2x16(vec2); uint packHalf2x16(vec2); vec2 unpackSnorm2x16(uint); vec2 unpackHalf2x16(uint);

// These exist wherever their types do.
#pragma section
double packDouble2x32(uvec2); uvec2 unpackDouble2x32(double);
int64_t packInt2x32(ivec2); uint64_t packUint2x32(uvec2); ivec2 unpackInt2x32(int64_t); uvec2 unpackUint2x32(uint64_t);
genI64Type doubleBitsToInt64(genDType); genU64Type doubleBitsToUint64(genDType);
genDType int64BitsToDouble(genI64Type); genDType uint64BitsToDouble(genU64Type);
uint packFloat2x16(f16vec2); f16vec2 unpackFloat2x16(uint);
int packInt2x16(i16vec2); uint packUint2x16(u16vec2); i16vec2 unpackInt2x16(int); u16vec2 unpackUint2x16(uint);
int64_t packInt4x16(i16vec4); uint64_t packUint4x16(u16vec4); i16vec4 unpackInt4x16(int64_t); u16vec4 unpackUint4x16(uint64_t);
genI16Type float16BitsToInt16(genF16Type); genU16Type float16BitsToUint16(genF16Type);
genF16Type int16BitsToFloat16(genI16Type); genF16Type uint16BitsToFloat16(genU16Type);
genI16Type halfBitsToInt16(genF16Type); genU16Type halfBitsToUint16(genF16Type);
genF16Type int16BitsToHalf(genI16Type); genF16Type uint16BitsToHalf(genU16Type);
int16_t pack16(i8vec2); uint16_t pack16(u8vec2); int pack32(i8vec4); uint pack32(u8vec4); int pack32(i16vec2); uint pack32(u16vec2);
i8vec2 unpack8(int16_t); u8vec2 unpack8(uint16_t); i8vec4 unpack8(int); u8vec4 unpack8(uint); i16vec2 unpack16(int); u16vec2 unpack16(uint);
int64_t pack64(ivec2); uint64_t pack64(uvec2); ivec2 unpack32(int64_t); uvec2 unpack32(uint64_t);

#pragma section stage=fsh scalar=float,float16
genType dFdx(genType); genType dFdy(genType); genType fwidth(genType);

#pragma section since=450 extension=ARB_derivative_control stage=fsh scalar=float,float16
genType dFdxFine(genType); genType dFdyFine(genType); genType fwidthFine(genType);
genType dFdxCoarse(genType); genType dFdyCoarse(genType); genType fwidthCoarse(genType);

#pragma section extension=NV_compute_shader_derivatives stage=csh
genType dFdx(genType); genType dFdy(genType); genType fwidth(genType);
genType dFdxFine(genType); genType dFdyFine(genType); genType fwidthFine(genType);
genType dFdxCoarse(genType); genType dFdyCoarse(genType); genType fwidthCoarse(genType);

#pragma section since=400 extension=ARB_gpu_shader5 stage=fsh scalar=float,float16
genType interpolateAtCentroid(genType); genType interpolateAtSample(genType, int); genType interpolateAtOffset(genType, vec2);

// Texture lookups.
#pragma section since=130 scalar=float,int,uint dimension=1D,2D,3D,Cube,1DArray,2DArray,CubeArray
extent textureSize(gsampler, int);
gvec4 texture(gsampler, coordinate); gvec4 textureLod(gsampler, coordinate, float);
gvec4 textureGrad(gsampler, coordinate, gradient, gradient);

#pragma section since=130 scalar=float,int,uint dimension=1D,2D,3D,1DArray,2DArray
gvec4 textureOffset(gsampler, coordinate, const offset); gvec4 textureLodOffset(gsampler, coordinate, float, const offset);
gvec4 textureGradOffset(gsampler, coordinate, gradient, gradient, const offset);
gvec4 texelFetch(gsampler, texelCoordinate, int); gvec4 texelFetchOffset(gsampler, texelCoordinate, int, const offset);

#pragma section since=130 scalar=float,int,uint dimension=1D,2D,3D,2DRect
gvec4 textureProj(gsampler, projectedCoordinate); gvec4 textureProjOffset(gsampler, projectedCoordinate, const offset);
gvec4 textureProjGrad(gsampler, projectedCoordinate, gradient, gradient);
gvec4 textureProjGradOffset(gsampler, projectedCoordinate, gradient, gradient, const offset);

#pragma section since=130 scalar=float,int,uint dimension=1D,2D,2DRect
gvec4 textureProj(gsampler, vec4); gvec4 textureProjOffset(gsampler, vec4, const offset);
gvec4 textureProjGrad(gsampler, vec4, gradient, gradient);
gvec4 textureProjGradOffset(gsampler, vec4, gradient, gradient, const offset);

#pragma section since=130 scalar=float,int,uint dimension=1D,2D,3D
gvec4 textureProjLod(gsampler, projectedCoordinate, float);
gvec4 textureProjLodOffset(gsampler, projectedCoordinate, float, const offset);

#pragma section since=130 scalar=float,int,uint dimension=1D,2D
gvec4 textureProjLod(gsampler, vec4, float); gvec4 textureProjLodOffset(gsampler, vec4, float, const offset);

#pragma section since=130 scalar=float,int,uint dimension=2DRect
gvec4 texture(gsampler, vec2); gvec4 textureOffset(gsampler, vec2, const ivec2);
gvec4 textureGrad(gsampler, vec2, vec2, vec2); gvec4 textureGradOffset(gsampler, vec2, vec2, vec2, const ivec2);
gvec4 texelFetchOffset(gsampler, ivec2, const ivec2);

#pragma section since=130 scalar=float,int,uint dimension=2DRect,Buffer
extent textureSize(gsampler); gvec4 texelFetch(gsampler, texelCoordinate);

#pragma section scalar=float,int,uint dimension=2DMS,2DMSArray
extent textureSize(gsampler); gvec4 texelFetch(gsampler, texelCoordinate, int);

#pragma section since=450 extension=ARB_shader_texture_image_samples scalar=float,int,uint dimension=2DMS,2DMSArray
int textureSamples(gsampler); int imageSamples(readonly writeonly gimage);

#pragma section since=130 dimension=1D,2D,Cube,1DArray,2DArray,CubeArray
extent textureSize(samplerShadow, int);

#pragma section since=130 dimension=1D,2D,Cube,2DRect,1DArray,2DArray
float texture(samplerShadow, shadowCoordinate); float textureGrad(samplerShadow, shadowCoordinate, gradient, gradient);

#pragma section since=130 dimension=1D,2D,2DRect,1DArray,2DArray
float textureOffset(samplerShadow, shadowCoordinate, const offset);
float textureGradOffset(samplerShadow, shadowCoordinate, gradient, gradient, const offset);

#pragma section since=130 dimension=1D,2D,1DArray
float textureLod(samplerShadow, shadowCoordinate, float);
float textureLodOffset(samplerShadow, shadowCoordinate, float, const offset);

#pragma section since=130 dimension=1D,2D,2DRect
float textureProj(samplerShadow, vec4); float textureProjOffset(samplerShadow, vec4, const offset);
float textureProjGrad(samplerShadow, vec4, gradient, gradient);
float textureProjGradOffset(samplerShadow, vec4, gradient, gradient, const offset);

#pragma section since=130 dimension=1D,2D
float textureProjLod(samplerShadow, vec4, float); float textureProjLodOffset(samplerShadow, vec4, float, const offset);

#pragma section since=130
ivec2 textureSize(sampler2DRectShadow); float texture(samplerCubeArrayShadow, vec4, float);

#pragma section extension=EXT_texture_shadow_lod dimension=Cube,2DArray
float textureLod(samplerShadow, shadowCoordinate, float); float textureLod(samplerCubeArrayShadow, vec4, float, float);
float texture(sampler2DArrayShadow, vec4, float); float texture(samplerCubeArrayShadow, vec4, float, float);
float textureOffset(sampler2DArrayShadow, vec4, const ivec2, float);
float textureLodOffset(sampler2DArrayShadow, vec4, float, const ivec2);

// Only a fragment stage has a bias.
#pragma section since=130 stage=fsh scalar=float,int,uint dimension=1D,2D,3D,Cube,1DArray,2DArray,CubeArray
gvec4 texture(gsampler, coordinate, float);

#pragma section since=130 stage=fsh scalar=float,int,uint dimension=1D,2D,3D,1DArray,2DArray
gvec4 textureOffset(gsampler, coordinate, const offset, float);

#pragma section since=130 stage=fsh scalar=float,int,uint dimension=1D,2D,3D
gvec4 textureProj(gsampler, projectedCoordinate, float);
gvec4 textureProjOffset(gsampler, projectedCoordinate, const offset, float);

#pragma section since=130 stage=fsh scalar=float,int,uint dimension=1D,2D
gvec4 textureProj(gsampler, vec4, float); gvec4 textureProjOffset(gsampler, vec4, const offset, float);
float textureProj(samplerShadow, vec4, float); float textureProjOffset(samplerShadow, vec4, const offset, float);

#pragma section since=130 stage=fsh dimension=1D,2D,1DArray
float texture(samplerShadow, shadowCoordinate, float); float textureOffset(samplerShadow, shadowCoordinate, const offset, float);

#pragma section since=130 stage=fsh
float texture(samplerCubeShadow, vec4, float);

#pragma section since=400 stage=fsh scalar=float,int,uint dimension=1D,2D,3D,Cube,1DArray,2DArray,CubeArray
vec2 textureQueryLod(gsampler, gradient); vec2 textureQueryLod(samplerShadow, gradient);

#pragma section extension=ARB_texture_query_lod stage=fsh scalar=float,int,uint dimension=1D,2D,3D,Cube,1DArray,2DArray,CubeArray
vec2 textureQueryLOD(gsampler, gradient); vec2 textureQueryLOD(samplerShadow, gradient);

#pragma section since=430 extension=ARB_texture_query_levels scalar=float,int,uint dimension=1D,2D,3D,Cube,1DArray,2DArray,CubeArray
int textureQueryLevels(gsampler); int textureQueryLevels(samplerShadow);

#pragma section since=400 extension=ARB_texture_gather,ARB_gpu_shader5 scalar=float,int,uint dimension=2D,2DArray,Cube,CubeArray,2DRect
gvec4 textureGather(gsampler, coordinate);

#pragma section since=400 extension=ARB_texture_gather,ARB_gpu_shader5 scalar=float,int,uint dimension=2D,2DArray,2DRect
gvec4 textureGatherOffset(gsampler, coordinate, ivec2);

#pragma section since=400 extension=ARB_gpu_shader5 scalar=float,int,uint dimension=2D,2DArray,Cube,CubeArray,2DRect
gvec4 textureGather(gsampler, coordinate, const int); vec4 textureGather(samplerShadow, coordinate, float);

#pragma section since=400 extension=ARB_gpu_shader5 scalar=float,int,uint dimension=2D,2DArray,2DRect
gvec4 textureGatherOffset(gsampler, coordinate, ivec2, const int); vec4 textureGatherOffset(samplerShadow, coordinate, float, ivec2);
gvec4 textureGatherOffsets(gsampler, coordinate, const offsets);
gvec4 textureGatherOffsets(gsampler, coordinate, const offsets, const int);
vec4 textureGatherOffsets(samplerShadow, coordinate, float, const offsets);

// The lookups of GLSL 1.10.
#pragma section removed=420
vec4 texture1D(sampler1D, float); vec4 texture2D(sampler2D, vec2); vec4 texture3D(sampler3D, vec3);
vec4 textureCube(samplerCube, vec3);
vec4 texture1DProj(sampler1D, vec2); vec4 texture1DProj(sampler1D, vec4);
vec4 texture2DProj(sampler2D, vec3); vec4 texture2DProj(sampler2D, vec4); vec4 texture3DProj(sampler3D, vec4);
vec4 shadow1D(sampler1DShadow, vec3); vec4 shadow2D(sampler2DShadow, vec3);
vec4 shadow1DProj(sampler1DShadow, vec4); vec4 shadow2DProj(sampler2DShadow, vec4);
vec4 texture1DLod(sampler1D, float, float); vec4 texture2DLod(sampler2D, vec2, float);
vec4 texture3DLod(sampler3D, vec3, float); vec4 textureCubeLod(samplerCube, vec3, float);
vec4 texture1DProjLod(sampler1D, vec2, float); vec4 texture1DProjLod(sampler1D, vec4, float);
vec4 texture2DProjLod(sampler2D, vec3, float); vec4 texture2DProjLod(sampler2D, vec4, float);
vec4 texture3DProjLod(sampler3D, vec4, float);
vec4 shadow1DLod(sampler1DShadow, vec3, float); vec4 shadow2DLod(sampler2DShadow, vec3, float);
vec4 shadow1DProjLod(sampler1DShadow, vec4, float); vec4 shadow2DProjLod(sampler2DShadow, vec4, float);

#pragma section removed=420 stage=fsh
vec4 texture1D(sampler1D, float, float); vec4 texture2D(sampler2D, vec2, float); vec4 texture3D(sampler3D, vec3, float);
vec4 textureCube(samplerCube, vec3, float);
vec4 texture1DProj(sampler1D, vec2, float); vec4 texture1DProj(sampler1D, vec4, float);
vec4 texture2DProj(sampler2D, vec3, float); vec4 texture2DProj(sampler2D, vec4, float);
vec4 texture3DProj(sampler3D, vec4, float);
vec4 shadow1D(sampler1DShadow, vec3, float); vec4 shadow2D(sampler2DShadow, vec3, float);
vec4 shadow1DProj(sampler1DShadow, vec4, float); vec4 shadow2DProj(sampler2DShadow, vec4, float);

#pragma section since=110 extension=ARB_texture_rectangle
vec4 texture2DRect(sampler2DRect, vec2); vec4 texture2DRectProj(sampler2DRect, vec3); vec4 texture2DRectProj(sampler2DRect, vec4);
vec4 shadow2DRect(sampler2DRectShadow, vec3); vec4 shadow2DRectProj(sampler2DRectShadow, vec4);

#pragma section extension=ARB_shader_texture_lod
vec4 texture1DGradARB(sampler1D, float, float, float); vec4 texture2DGradARB(sampler2D, vec2, vec2, vec2);
vec4 texture3DGradARB(sampler3D, vec3, vec3, vec3); vec4 textureCubeGradARB(samplerCube, vec3, vec3, vec3);
vec4 texture2DProjGradARB(sampler2D, vec3, vec2, vec2); vec4 texture2DProjGradARB(sampler2D, vec4, vec2, vec2);
vec4 texture1DProjGradARB(sampler1D, vec2, float, float); vec4 texture1DProjGradARB(sampler1D, vec4, float, float);
vec4 texture3DProjGradARB(sampler3D, vec4, vec3, vec3); vec4 texture2DRectGradARB(sampler2DRect, vec2, vec2, vec2);
vec4 texture2DRectProjGradARB(sampler2DRect, vec3, vec2, vec2); vec4 texture2DRectProjGradARB(sampler2DRect, vec4, vec2, vec2);
vec4 shadow1DGradARB(sampler1DShadow, vec3, float, float); vec4 shadow1DProjGradARB(sampler1DShadow, vec4, float, float);
vec4 shadow2DGradARB(sampler2DShadow, vec3, vec2, vec2); vec4 shadow2DProjGradARB(sampler2DShadow, vec4, vec2, vec2);
vec4 shadow2DRectGradARB(sampler2DRectShadow, vec3, vec2, vec2); vec4 shadow2DRectProjGradARB(sampler2DRectShadow, vec4, vec2, vec2);

#pragma section extension=EXT_texture_array,EXT_gpu_shader4 removed=140
vec4 texture1DArray(sampler1DArray, vec2); vec4 texture2DArray(sampler2DArray, vec3);
vec4 texture2DArray(sampler2DArray, vec3, float); vec4 texture2DArrayLod(sampler2DArray, vec3, float);

#pragma section extension=EXT_gpu_shader4 removed=140 scalar=float,int,uint dimension=1D
gvec4 texelFetch1D(gsampler, int, int); int textureSize1D(gsampler, int);

#pragma section extension=EXT_gpu_shader4 removed=140 scalar=float,int,uint dimension=2D
gvec4 texelFetch2D(gsampler, ivec2, int); gvec4 texelFetch2DOffset(gsampler, ivec2, int, const ivec2);
ivec2 textureSize2D(gsampler, int); gvec4 texture2DGrad(gsampler, vec2, vec2, vec2);
gvec4 texture2DOffset(gsampler, vec2, const ivec2); gvec4 texture2DLodOffset(gsampler, vec2, float, const ivec2);
vec4 shadow2DOffset(sampler2DShadow, vec3, const ivec2); vec4 texelFetch2DRect(sampler2DRect, ivec2);

#pragma section extension=EXT_gpu_shader4 removed=140 scalar=float,int,uint dimension=3D
gvec4 texelFetch3D(gsampler, ivec3, int); gvec4 texelFetch3DOffset(gsampler, ivec3, int, const ivec3);
ivec3 textureSize3D(gsampler, int); gvec4 texture3DGrad(gsampler, vec3, vec3, vec3);
gvec4 texture3DOffset(gsampler, vec3, const ivec3); gvec4 texture3DLodOffset(gsampler, vec3, float, const ivec3);

// Images and atomics.
#pragma section scalar=float,int,uint dimension=1D,2D,3D,2DRect,Cube,Buffer,1DArray,2DArray,CubeArray
gvec4 imageLoad(readonly gimage, texelCoordinate); void imageStore(writeonly gimage, texelCoordinate, gvec4);
scalar imageAtomicExchange(gimage, texelCoordinate, scalar);

#pragma section scalar=float,int,uint dimension=2DMS,2DMSArray
gvec4 imageLoad(readonly gimage, texelCoordinate, int); void imageStore(writeonly gimage, texelCoordinate, int, gvec4);
scalar imageAtomicExchange(gimage, texelCoordinate, int, scalar);

#pragma section scalar=int,uint dimension=1D,2D,3D,2DRect,Cube,Buffer,1DArray,2DArray,CubeArray
scalar imageAtomicAdd(gimage, texelCoordinate, scalar); scalar imageAtomicMin(gimage, texelCoordinate, scalar);
scalar imageAtomicMax(gimage, texelCoordinate, scalar); scalar imageAtomicAnd(gimage, texelCoordinate, scalar);
scalar imageAtomicOr(gimage, texelCoordinate, scalar); scalar imageAtomicXor(gimage, texelCoordinate, scalar);
scalar imageAtomicCompSwap(gimage, texelCoordinate, scalar, scalar);

#pragma section scalar=int,uint dimension=2DMS,2DMSArray
scalar imageAtomicAdd(gimage, texelCoordinate, int, scalar); scalar imageAtomicMin(gimage, texelCoordinate, int, scalar);
scalar imageAtomicMax(gimage, texelCoordinate, int, scalar); scalar imageAtomicAnd(gimage, texelCoordinate, int, scalar);
scalar imageAtomicOr(gimage, texelCoordinate, int, scalar); scalar imageAtomicXor(gimage, texelCoordinate, int, scalar);
scalar imageAtomicCompSwap(gimage, texelCoordinate, int, scalar, scalar);

#pragma section since=430 extension=ARB_shader_image_size scalar=float,int,uint dimension=1D,2D,3D,2DRect,Cube,Buffer,1DArray,2DArray,CubeArray,2DMS,2DMSArray
extent imageSize(readonly writeonly gimage);

#pragma section since=430 extension=ARB_shader_storage_buffer_object,ARB_compute_shader scalar=int,uint,int64,uint64
scalar atomicAdd(shared inout scalar, scalar); scalar atomicMin(shared inout scalar, scalar);
scalar atomicMax(shared inout scalar, scalar); scalar atomicAnd(shared inout scalar, scalar);
scalar atomicOr(shared inout scalar, scalar); scalar atomicXor(shared inout scalar, scalar);
scalar atomicExchange(shared inout scalar, scalar); scalar atomicCompSwap(shared inout scalar, scalar, scalar);

#pragma section extension=NV_shader_atomic_float,EXT_shader_atomic_float,NV_shader_atomic_int64 dimension=1D,2D,3D,2DRect,Cube,Buffer,1DArray,2DArray,CubeArray
float atomicAdd(shared inout float, float); float atomicExchange(shared inout float, float);
float imageAtomicAdd(gimage, texelCoordinate, float);
float imageAtomicAdd(image2DMS, ivec2, int, float); float imageAtomicAdd(image2DMSArray, ivec3, int, float);

#pragma section
uint atomicCounterIncrement(atomic_uint); uint atomicCounterDecrement(atomic_uint); uint atomicCounter(atomic_uint);

#pragma section since=460
uint atomicCounterAdd(atomic_uint, uint); uint atomicCounterSubtract(atomic_uint, uint);
uint atomicCounterMin(atomic_uint, uint); uint atomicCounterMax(atomic_uint, uint);
uint atomicCounterAnd(atomic_uint, uint); uint atomicCounterOr(atomic_uint, uint); uint atomicCounterXor(atomic_uint, uint);
uint atomicCounterExchange(atomic_uint, uint); uint atomicCounterCompSwap(atomic_uint, uint, uint);
bool anyInvocation(bool); bool allInvocations(bool); bool allInvocationsEqual(bool);

// Control of invocations.
#pragma section since=420 extension=ARB_shader_image_load_store
void memoryBarrier();

#pragma section since=430 extension=ARB_compute_shader
void memoryBarrierAtomicCounter(); void memoryBarrierBuffer(); void memoryBarrierImage();

#pragma section stage=csh
void memoryBarrierShared(); void groupMemoryBarrier();

#pragma section stage=csh,tcs
void barrier();

#pragma section stage=gsh
void EmitVertex(); void EndPrimitive();

#pragma section since=400 extension=ARB_gpu_shader5 stage=gsh
void EmitStreamVertex(const int); void EndStreamPrimitive(const int);

#pragma section extension=ARB_fragment_shader_interlock stage=fsh
void beginInvocationInterlockARB(); void endInvocationInterlockARB();

#pragma section extension=ARB_shader_group_vote
bool anyInvocationARB(bool); bool allInvocationsARB(bool); bool allInvocationsEqualARB(bool);

#pragma section extension=ARB_shader_ballot scalar=float,int,uint
uint64_t ballotARB(bool); genType readInvocationARB(genType, uint); genType readFirstInvocationARB(genType);
in uint gl_SubGroupSizeARB, gl_SubGroupInvocationARB;
in uint64_t gl_SubGroupEqMaskARB, gl_SubGroupGeMaskARB, gl_SubGroupGtMaskARB, gl_SubGroupLeMaskARB, gl_SubGroupLtMaskARB;

// Subgroups.
#pragma section extension=KHR_shader_subgroup_basic
void subgroupBarrier(); void subgroupMemoryBarrier(); void subgroupMemoryBarrierBuffer();
void subgroupMemoryBarrierImage(); void subgroupMemoryBarrierShared(); bool subgroupElect();
in uint gl_SubgroupSize, gl_SubgroupInvocationID;

#pragma section extension=KHR_shader_subgroup_basic stage=csh
in uint gl_NumSubgroups, gl_SubgroupID;

#pragma section extension=KHR_shader_subgroup_vote scalar=float,int,uint,bool,double,float16,int8,uint8,int16,uint16,int64,uint64
bool subgroupAll(bool); bool subgroupAny(bool); bool subgroupAllEqual(genType);

#pragma section extension=KHR_shader_subgroup_ballot scalar=float,int,uint,bool,double,float16,int8,uint8,int16,uint16,int64,uint64
genType subgroupBroadcast(genType, uint); genType subgroupBroadcastFirst(genType);
uvec4 subgroupBallot(bool); bool subgroupInverseBallot(uvec4); bool subgroupBallotBitExtract(uvec4, uint);
uint subgroupBallotBitCount(uvec4); uint subgroupBallotInclusiveBitCount(uvec4); uint subgroupBallotExclusiveBitCount(uvec4);
uint subgroupBallotFindLSB(uvec4); uint subgroupBallotFindMSB(uvec4);
in uvec4 gl_SubgroupEqMask, gl_SubgroupGeMask, gl_SubgroupGtMask, gl_SubgroupLeMask, gl_SubgroupLtMask;

#pragma section extension=KHR_shader_subgroup_shuffle scalar=float,int,uint,bool,double,float16,int8,uint8,int16,uint16,int64,uint64
genType subgroupShuffle(genType, uint); genType subgroupShuffleXor(genType, uint);

#pragma section extension=KHR_shader_subgroup_shuffle_relative scalar=float,int,uint,bool,double,float16,int8,uint8,int16,uint16,int64,uint64
genType subgroupShuffleUp(genType, uint); genType subgroupShuffleDown(genType, uint);

#pragma section extension=KHR_shader_subgroup_quad scalar=float,int,uint,bool,double,float16,int8,uint8,int16,uint16,int64,uint64
genType subgroupQuadBroadcast(genType, uint); genType subgroupQuadSwapHorizontal(genType);
genType subgroupQuadSwapVertical(genType); genType subgroupQuadSwapDiagonal(genType);

#pragma section extension=KHR_shader_subgroup_arithmetic scalar=float,int,uint,double,float16,int8,uint8,int16,uint16,int64,uint64
genType subgroupAdd(genType); genType subgroupMul(genType); genType subgroupMin(genType); genType subgroupMax(genType);
genType subgroupInclusiveAdd(genType); genType subgroupInclusiveMul(genType);
genType subgroupInclusiveMin(genType); genType subgroupInclusiveMax(genType);
genType subgroupExclusiveAdd(genType); genType subgroupExclusiveMul(genType);
genType subgroupExclusiveMin(genType); genType subgroupExclusiveMax(genType);

#pragma section extension=KHR_shader_subgroup_arithmetic scalar=int,uint,bool,int8,uint8,int16,uint16,int64,uint64
genType subgroupAnd(genType); genType subgroupOr(genType); genType subgroupXor(genType);
genType subgroupInclusiveAnd(genType); genType subgroupInclusiveOr(genType); genType subgroupInclusiveXor(genType);
genType subgroupExclusiveAnd(genType); genType subgroupExclusiveOr(genType); genType subgroupExclusiveXor(genType);

#pragma section extension=KHR_shader_subgroup_clustered scalar=float,int,uint,double,float16,int8,uint8,int16,uint16,int64,uint64
genType subgroupClusteredAdd(genType, const uint); genType subgroupClusteredMul(genType, const uint);
genType subgroupClusteredMin(genType, const uint); genType subgroupClusteredMax(genType, const uint);

#pragma section extension=KHR_shader_subgroup_clustered scalar=int,uint,bool,int8,uint8,int16,uint16,int64,uint64
genType subgroupClusteredAnd(genType, const uint); genType subgroupClusteredOr(genType, const uint);
genType subgroupClusteredXor(genType, const uint);

// Extensions that add nothing that the checker has to know.
#pragma section extension=EXT_shader_subgroup_extended_types_float16,EXT_shader_subgroup_extended_types_int8,EXT_shader_subgroup_extended_types_int16,EXT_shader_subgroup_extended_types_int64,EXT_control_flow_attributes,ARB_draw_buffers,ARB_compatibility,ARB_shading_language_include,ARB_geometry_shader4,EXT_geometry_shader4,EXT_gpu_shader4

// Inputs and outputs.
#pragma section stage=vsh,gsh,tes per-vertex
out vec4 gl_Position; out float gl_PointSize;

#pragma section since=130 stage=vsh,gsh,tes per-vertex
out float gl_ClipDistance[];

#pragma section since=450 extension=ARB_cull_distance stage=vsh,gsh,tes per-vertex
out float gl_CullDistance[];

#pragma section since=130 extension=EXT_gpu_shader4 stage=vsh
in int gl_VertexID;

#pragma section since=140 extension=EXT_gpu_shader4 stage=vsh
in int gl_InstanceID;

#pragma section extension=ARB_draw_instanced stage=vsh
in int gl_InstanceID, gl_InstanceIDARB;

#pragma section since=460 stage=vsh
in int gl_DrawID, gl_BaseVertex, gl_BaseInstance;

#pragma section extension=ARB_shader_draw_parameters stage=vsh
in int gl_DrawIDARB, gl_BaseVertexARB, gl_BaseInstanceARB;

#pragma section extension=ARB_shader_viewport_layer_array,AMD_vertex_shader_layer stage=vsh,tes
out int gl_Layer, gl_ViewportIndex;

#pragma section stage=gsh
in struct gl_PerVertex {
    vec4 gl_Position; float gl_PointSize, gl_ClipDistance[gl_MaxClipDistances], gl_CullDistance[gl_MaxCullDistances];
    vec4 gl_ClipVertex, gl_FrontColor, gl_BackColor, gl_FrontSecondaryColor, gl_BackSecondaryColor;
    vec4 gl_TexCoord[gl_MaxTextureCoords]; float gl_FogFragCoord;
} gl_in[];
in int gl_PrimitiveIDIn; out int gl_PrimitiveID, gl_Layer;

#pragma section since=400 extension=ARB_gpu_shader5 stage=gsh
in int gl_InvocationID;

#pragma section since=410 extension=ARB_viewport_array stage=gsh
out int gl_ViewportIndex;

#pragma section stage=tcs,tes
in struct gl_PerVertex {
    vec4 gl_Position; float gl_PointSize, gl_ClipDistance[gl_MaxClipDistances], gl_CullDistance[gl_MaxCullDistances];
    vec4 gl_ClipVertex, gl_FrontColor, gl_BackColor, gl_FrontSecondaryColor, gl_BackSecondaryColor;
    vec4 gl_TexCoord[gl_MaxTextureCoords]; float gl_FogFragCoord;
} gl_in[gl_MaxPatchVertices];
in int gl_PatchVerticesIn, gl_PrimitiveID;

#pragma section stage=tcs
out struct gl_PerVertex {
    vec4 gl_Position; float gl_PointSize, gl_ClipDistance[gl_MaxClipDistances], gl_CullDistance[gl_MaxCullDistances];
    vec4 gl_ClipVertex, gl_FrontColor, gl_BackColor, gl_FrontSecondaryColor, gl_BackSecondaryColor;
    vec4 gl_TexCoord[gl_MaxTextureCoords]; float gl_FogFragCoord;
} gl_out[gl_MaxPatchVertices];
in int gl_InvocationID; patch out float gl_TessLevelOuter[4], gl_TessLevelInner[2];

#pragma section stage=tes
in vec3 gl_TessCoord; patch in float gl_TessLevelOuter[4], gl_TessLevelInner[2];

#pragma section stage=fsh
in vec4 gl_FragCoord; in bool gl_FrontFacing; out float gl_FragDepth;

#pragma section since=120 stage=fsh
in vec2 gl_PointCoord;

#pragma section since=130 stage=fsh
in float gl_ClipDistance[];

#pragma section since=150 extension=EXT_gpu_shader4 stage=fsh
in int gl_PrimitiveID;

#pragma section since=400 extension=ARB_sample_shading stage=fsh
in int gl_SampleID; in vec2 gl_SamplePosition; out int gl_SampleMask[]; uniform int gl_NumSamples;

#pragma section since=400 extension=ARB_gpu_shader5 stage=fsh
in int gl_SampleMaskIn[];

#pragma section since=430 extension=ARB_fragment_layer_viewport stage=fsh
in int gl_Layer, gl_ViewportIndex;

#pragma section since=450 extension=ARB_ES3_1_compatibility,ARB_cull_distance stage=fsh
in bool gl_HelperInvocation; in float gl_CullDistance[];

#pragma section stage=csh
in uvec3 gl_NumWorkGroups, gl_WorkGroupID, gl_LocalInvocationID, gl_GlobalInvocationID;
in uint gl_LocalInvocationIndex; const uvec3 gl_WorkGroupSize;

// Constants. Those with a value have the least that GL allows. A loader leaves the first three macros to the driver.
#pragma section
const int __VERSION__, __LINE__, __FILE__;
uniform struct gl_DepthRangeParameters { float near, far, diff; } gl_DepthRange;
const int gl_MaxVertexAttribs, gl_MaxVertexUniformComponents, gl_MaxVaryingFloats, gl_MaxVertexTextureImageUnits,
    gl_MaxCombinedTextureImageUnits, gl_MaxTextureImageUnits, gl_MaxFragmentUniformComponents, gl_MaxDrawBuffers = 8;

#pragma section since=130
const int gl_MaxClipDistances = 8, gl_MaxVaryingComponents, gl_MinProgramTexelOffset, gl_MaxProgramTexelOffset;

#pragma section since=150
const int gl_MaxVertexOutputComponents, gl_MaxGeometryInputComponents, gl_MaxGeometryOutputComponents,
    gl_MaxFragmentInputComponents, gl_MaxGeometryTextureImageUnits, gl_MaxGeometryOutputVertices,
    gl_MaxGeometryTotalOutputComponents, gl_MaxGeometryUniformComponents, gl_MaxGeometryVaryingComponents;

#pragma section since=400 extension=ARB_tessellation_shader
const int gl_MaxPatchVertices, gl_MaxTessGenLevel, gl_MaxTessPatchComponents, gl_MaxTessControlInputComponents,
    gl_MaxTessControlOutputComponents, gl_MaxTessControlTextureImageUnits, gl_MaxTessControlUniformComponents,
    gl_MaxTessControlTotalOutputComponents, gl_MaxTessEvaluationInputComponents, gl_MaxTessEvaluationOutputComponents,
    gl_MaxTessEvaluationTextureImageUnits, gl_MaxTessEvaluationUniformComponents;

#pragma section since=410 extension=ARB_viewport_array,ARB_ES2_compatibility
const int gl_MaxViewports, gl_MaxVertexUniformVectors, gl_MaxFragmentUniformVectors, gl_MaxVaryingVectors;

#pragma section since=420 extension=ARB_shader_image_load_store,ARB_shader_atomic_counters
const int gl_MaxImageUnits, gl_MaxImageSamples, gl_MaxVertexImageUniforms, gl_MaxTessControlImageUniforms,
    gl_MaxTessEvaluationImageUniforms, gl_MaxGeometryImageUniforms, gl_MaxFragmentImageUniforms,
    gl_MaxCombinedImageUniforms, gl_MaxCombinedImageUnitsAndFragmentOutputs, gl_MaxVertexAtomicCounters,
    gl_MaxTessControlAtomicCounters, gl_MaxTessEvaluationAtomicCounters, gl_MaxGeometryAtomicCounters,
    gl_MaxFragmentAtomicCounters, gl_MaxCombinedAtomicCounters, gl_MaxAtomicCounterBindings, gl_MaxAtomicCounterBufferSize;

#pragma section since=430 extension=ARB_compute_shader
const ivec3 gl_MaxComputeWorkGroupCount, gl_MaxComputeWorkGroupSize;
const int gl_MaxComputeUniformComponents, gl_MaxComputeTextureImageUnits, gl_MaxComputeImageUniforms,
    gl_MaxComputeAtomicCounters, gl_MaxComputeAtomicCounterBuffers, gl_MaxCombinedShaderOutputResources;

#pragma section since=440 extension=ARB_enhanced_layouts
const int gl_MaxTransformFeedbackBuffers, gl_MaxTransformFeedbackInterleavedComponents;

#pragma section since=450 extension=ARB_cull_distance
const int gl_MaxCullDistances = 8, gl_MaxCombinedClipAndCullDistances, gl_MaxSamples;

// The compatibility profile.
#pragma section removed=420 stage=fsh
out vec4 gl_FragColor, gl_FragData[8];

#pragma section removed=140 stage=vsh
vec4 ftransform();
in vec4 gl_Vertex, gl_Color, gl_SecondaryColor; in vec3 gl_Normal; in float gl_FogCoord;
in vec4 gl_MultiTexCoord0, gl_MultiTexCoord1, gl_MultiTexCoord2, gl_MultiTexCoord3;
in vec4 gl_MultiTexCoord4, gl_MultiTexCoord5, gl_MultiTexCoord6, gl_MultiTexCoord7;

#pragma section removed=140 stage=vsh,gsh,tes per-vertex
out vec4 gl_ClipVertex, gl_FrontColor, gl_BackColor, gl_FrontSecondaryColor, gl_BackSecondaryColor, gl_TexCoord[];
out float gl_FogFragCoord;

#pragma section removed=140 stage=fsh
in vec4 gl_Color, gl_SecondaryColor, gl_TexCoord[]; in float gl_FogFragCoord;

#pragma section removed=140
const int gl_MaxLights = 8, gl_MaxClipPlanes = 8, gl_MaxTextureUnits, gl_MaxTextureCoords = 8;
uniform mat4 gl_ModelViewMatrix, gl_ModelViewMatrixInverse, gl_ModelViewMatrixTranspose, gl_ModelViewMatrixInverseTranspose;
uniform mat4 gl_ProjectionMatrix, gl_ProjectionMatrixInverse, gl_ProjectionMatrixTranspose, gl_ProjectionMatrixInverseTranspose;
uniform mat4 gl_ModelViewProjectionMatrix, gl_ModelViewProjectionMatrixInverse, gl_ModelViewProjectionMatrixTranspose,
    gl_ModelViewProjectionMatrixInverseTranspose;
uniform mat4 gl_TextureMatrix[8], gl_TextureMatrixInverse[8], gl_TextureMatrixTranspose[8], gl_TextureMatrixInverseTranspose[8];
uniform mat3 gl_NormalMatrix; uniform float gl_NormalScale;
uniform vec4 gl_ClipPlane[8], gl_TextureEnvColor[8], gl_EyePlaneS[8], gl_EyePlaneT[8], gl_EyePlaneR[8], gl_EyePlaneQ[8],
    gl_ObjectPlaneS[8], gl_ObjectPlaneT[8], gl_ObjectPlaneR[8], gl_ObjectPlaneQ[8];
uniform struct gl_FogParameters { vec4 color; float density, start, end, scale; } gl_Fog;
uniform struct gl_PointParameters {
    float size, sizeMin, sizeMax, fadeThresholdSize;
    float distanceConstantAttenuation, distanceLinearAttenuation, distanceQuadraticAttenuation;
} gl_Point;
uniform struct gl_MaterialParameters { vec4 emission, ambient, diffuse, specular; float shininess; } gl_FrontMaterial, gl_BackMaterial;
uniform struct gl_LightSourceParameters {
    vec4 ambient, diffuse, specular, position, halfVector; vec3 spotDirection;
    float spotExponent, spotCutoff, spotCosCutoff, constantAttenuation, linearAttenuation, quadraticAttenuation;
} gl_LightSource[8];
uniform struct gl_LightModelParameters { vec4 ambient; } gl_LightModel;
uniform struct gl_LightModelProducts { vec4 sceneColor; } gl_FrontLightModelProduct, gl_BackLightModelProduct;
uniform struct gl_LightProducts { vec4 ambient, diffuse, specular; } gl_FrontLightProduct[8], gl_BackLightProduct[8];

// What a loader or a mod declares while it rewrites some kinds of stage.
#pragma section loader
uniform mat4 modelViewMatrix, modelViewMatrixInverse, projectionMatrix, projectionMatrixInverse, textureMatrix;
uniform mat3 normalMatrix; uniform vec3 chunkOffset; uniform float alphaTestRef; uniform sampler2D gtexture;
uniform vec4 entityColor; uniform int entityId, blockEntityId, currentRenderedItemId;

#pragma section loader stage=vsh
in vec3 vaPosition, vaNormal, at_velocity; in vec2 vaUV0; in ivec2 vaUV1, vaUV2;
in vec4 vaColor, mc_Entity, mc_midTexCoord, at_tangent, at_midBlock; in float mc_chunkFade; in int dhMaterialId;

#pragma section loader stage=fsh
bool mc_hasGlint(); vec3 mc_sampleGlint(); bool dh_hasTexture(); vec4 dh_sampleTexture();
void clrwl_computeFragment(vec4, out vec4, out vec2, out float, out vec4);
