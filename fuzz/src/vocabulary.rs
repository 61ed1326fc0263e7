//! The words of HLSL that mutations put into a shader.

pub const TYPES: &str = "float float2 float3 float4 int int2 int3 int4 uint uint2 uint3 uint4 bool bool2 bool4 \
    half half3 double double2 double4 float16_t2 int16_t uint16_t3 float1x3 double2x2 \
    float1 float1x1 float2x2 float3x4 float4x1 float4x4 int2x3 bool2x2 min16float min16uint2 uint64_t int64_t2 void";

pub const RESOURCES: &str = "Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray Texture3D TextureCube \
    TextureCubeArray RWTexture1D RWTexture2D RWTexture2DArray RWTexture3D RasterizerOrderedTexture2D \
    RasterizerOrderedStructuredBuffer SubpassInput Buffer RWBuffer StructuredBuffer RWStructuredBuffer \
    AppendStructuredBuffer ConsumeStructuredBuffer ConstantBuffer TextureBuffer ByteAddressBuffer \
    RWByteAddressBuffer";

pub const SEMANTICS: &str = "COLOR SV_Barycentrics SV_ClipDistance SV_Coverage SV_CullDistance1 SV_CullPrimitive SV_Depth SV_DepthLessEqual \
    SV_DispatchThreadID SV_DomainLocation SV_GSInstanceID SV_GroupID SV_GroupIndex SV_GroupThreadID SV_InnerCoverage \
    SV_InsideTessFactor SV_InstanceID SV_IsFrontFace SV_OutputControlPointID SV_Position SV_PrimitiveID \
    SV_RenderTargetArrayIndex SV_SampleIndex SV_ShadingRate SV_StartVertexLocation SV_StencilRef SV_Target \
    SV_Target1 SV_TessFactor SV_VertexID SV_ViewID SV_ViewportArrayIndex";

pub const NUMBERS: &str = "0 1 2 3 4 5 31 32 33 64 255 65536 1u 0.5 1e39 1.#INF 0x7fffffff 0x80000000 0xffffffff 4294967296 1ull 1.0h 1.0l true false -1 -0.0";

/// Those that take one argument, two and three.
pub const INTRINSICS: [&str; 3] = [
    "abs acos all any asfloat asin asint asuint atan ceil cos cosh countbits D3DCOLORtoUBYTE4 ddx ddy_fine degrees \
     determinant exp exp2 f16tof32 f32tof16 firstbithigh firstbitlow floor frac fwidth isfinite isinf isnan isnormal \
     length log log10 log2 NonUniformResourceIndex normalize pack_clamp_s8 pack_u8 QuadAny QuadReadAcrossX radians \
     rcp reversebits round rsqrt saturate sign sin sqrt tanh transpose trunc unpack_s8s32 EvaluateAttributeCentroid \
     WaveActiveAllEqual WaveActiveAnyTrue WaveActiveBallot WaveActiveBitXor WaveActiveCountBits WaveActiveMax \
     WaveActiveProduct WaveActiveSum WaveMatch WavePrefixCountBits WavePrefixSum WaveReadLaneFirst",
    "and or asdouble atan2 cross distance dot dst fmod frexp ldexp max min modf mul pow reflect step AddUint64 \
     EvaluateAttributeAtSample GetAttributeAtVertex QuadReadLaneAt WaveMultiPrefixSum WaveReadLaneAt",
    "clamp dot2add dot4add_i8packed dot4add_u8packed faceforward fma lerp lit mad msad4 refract select smoothstep",
];

/// A token is swapped for another of its family.
pub const FAMILIES: [&str; 19] = [
    TYPES,
    "T U A B N V",
    "class typename int bool struct template",
    "+ - * / % & | ^ << >> < > <= >= == != && || , =",
    "= += -= *= /= %= &= |= ^= <<= >>=",
    "++ -- ! ~ -",
    NUMBERS,
    "x y z w xy zw yx xx xyz rgb xyzw wzyx xxxx _m00 _11_22",
    "in out inout const static uniform groupshared precise nointerpolation sample row_major globallycoherent",
    "break continue discard return",
    "if while switch",
    RESOURCES,
    SEMANTICS,
    INTRINSICS[0],
    INTRINSICS[1],
    INTRINSICS[2],
    "InterlockedAdd InterlockedAnd InterlockedExchange InterlockedMax InterlockedMin InterlockedOr InterlockedXor",
    "Sample SampleBias SampleLevel SampleGrad SampleCmp SampleCmpLevelZero Gather GatherAlpha GatherCmp GatherCmpRed \
     CalculateLevelOfDetail Load Load2 Load4 Store Store2 Store3",
    "AllMemoryBarrier AllMemoryBarrierWithGroupSync DeviceMemoryBarrier GroupMemoryBarrier \
     GroupMemoryBarrierWithGroupSync",
];

pub const PHRASES: [&str; 23] = [
    "[unroll]",
    "[loop]",
    "[branch]",
    "[flatten]",
    "[2]",
    "[0]",
    "[]",
    ".x",
    "return;",
    "break;",
    "continue;",
    "static",
    "\n#if 0\n",
    "\n#endif\n",
    "\n#define ",
    "template <typename T>",
    "template <>",
    "template <class> class",
    "typename",
    "const",
    "<T>",
    "<N + 1>",
    "::type",
];

/// What may stand before a declaration or a statement, with `#` for a small number.
pub const PREFIXES: &str = r#"[[vk::binding(#)]] [[vk::binding(#,#)]] [[vk::counter_binding(#)]] [[vk::location(#)]] [[vk::index(#)]]
    [[vk::offset(#)]] [[vk::input_attachment_index(#)]] [[vk::combinedImageSampler]] [[vk::nonwritable]] [[vk::nonreadable]]
    [[vk::builtin("PointSize")]] [[vk::builtin("HelperInvocation")]] [[vk::builtin("BaseVertex")]] [[vk::builtin("DrawIndex")]]
    [[vk::builtin("DeviceIndex")]] [[vk::image_format("rgba8")]] [[vk::image_format("r32ui")]] [[vk::image_format("unknown")]]
    [[vk::row_major]] [[vk::aliased_pointer]] [[vk::push_constant]] [[vk::shader_record_ext]] [[vk::constant_id(#)]]
    [[vk::post_depth_coverage]] [[vk::early_and_late_tests]] [[vk::depth_unchanged]] [[vk::stencil_ref_less_equal_front]]
    [earlydepthstencil] [WaveOpsIncludeHelperLanes] [WaveSize(32)] [noinline] [numthreads(#,#,1)] [instance(#)]
    [maxvertexcount(#)] [outputcontrolpoints(#)] [outputtopology("point")] [domain("isoline")] [shader("pixel")]
    [shader("compute")] [shader("vertex")] [shader("miss")] [unroll(#)]
    in out inout const static uniform groupshared precise nointerpolation noperspective sample centroid row_major
    column_major globallycoherent reordercoherent unorm snorm export extern volatile"#;

/// What may follow a declared name.
pub const SUFFIXES: &str =
    ":register(t#) :register(u#,space#) :register(b#) :register(c#) :packoffset(c#) :packoffset(c#.y) :# [#] []";

/// What a name `#` is put into, with some type `T`.
pub const WRAPPERS: [&str; 10] =
    ["((T)#)", "((T)0)", "(#, #)", "(# ? # : #)", "(# = #)", "(#++)", "#[0]", "#[#]", "#.xx", "(# * (T)2)"];
