//! Suggestions for a name that cannot be found: the common types, and HLSL's words for those of GLSL and WGSL.

pub(in crate::front::check) const COMMON_TYPES: &str = "
    float float2 float3 float4 float2x2 float3x3 float3x4 float4x4 int int2 int3 int4 uint uint2 uint3 uint4 half
    half2 half3 half4 bool double void Texture1D Texture2D Texture3D TextureCube Texture2DArray RWTexture2D
    RWTexture3D SamplerState SamplerComparisonState Buffer RWBuffer ConstantBuffer StructuredBuffer RWStructuredBuffer
    ByteAddressBuffer RWByteAddressBuffer RaytracingAccelerationStructure";

const WORDS: &[(&str, &str)] = &[
    ("mix", "`lerp`"),
    ("fract", "`frac`"),
    ("mod", "`x - y * floor(x / y)`; `fmod` differs for a negative `x`"),
    ("inversesqrt", "`rsqrt`"),
    ("inverseSqrt", "`rsqrt`"),
    ("roundEven", "`round`"),
    ("dFdx", "`ddx`"),
    ("dFdy", "`ddy`"),
    ("dpdx", "`ddx`"),
    ("dpdy", "`ddy`"),
    ("bitCount", "`countbits`"),
    ("countOneBits", "`countbits`"),
    ("bitfieldReverse", "`reversebits`"),
    ("findLSB", "`firstbitlow`"),
    ("findMSB", "`firstbithigh`"),
    ("floatBitsToInt", "`asint`"),
    ("floatBitsToUint", "`asuint`"),
    ("intBitsToFloat", "`asfloat`"),
    ("uintBitsToFloat", "`asfloat`"),
    ("bitcast", "`asfloat`, `asint` or `asuint`"),
    ("lessThan", "`a < b`"),
    ("greaterThan", "`a > b`"),
    ("equal", "`a == b`"),
    ("texture", "`texture.Sample(sampler, uv)`"),
    ("texture2D", "`texture.Sample(sampler, uv)`"),
    ("textureSample", "`texture.Sample(sampler, uv)`"),
    ("textureLod", "`texture.SampleLevel(sampler, uv, level)`"),
    ("textureSampleLevel", "`texture.SampleLevel(sampler, uv, level)`"),
    ("texelFetch", "`texture.Load(int3(xy, level))`"),
    ("textureLoad", "`texture[xy]`"),
    ("imageLoad", "`texture[xy]`"),
    ("imageStore", "`texture[xy] = value`"),
    ("textureStore", "`texture[xy] = value`"),
    ("textureSize", "`texture.GetDimensions(width, height)`"),
    ("textureDimensions", "`texture.GetDimensions(width, height)`"),
    ("barrier", "`GroupMemoryBarrierWithGroupSync()`"),
    ("workgroupBarrier", "`GroupMemoryBarrierWithGroupSync()`"),
    ("atomicAdd", "`InterlockedAdd(target, value, previous)`"),
    ("gl_Position", "an output with the semantic `SV_Position`"),
    ("gl_FragCoord", "a parameter with the semantic `SV_Position`"),
    ("gl_FragColor", "an output with the semantic `SV_Target`"),
    ("gl_FragDepth", "an output with the semantic `SV_Depth`"),
    ("gl_VertexIndex", "a parameter with the semantic `SV_VertexID`"),
    ("gl_InstanceIndex", "a parameter with the semantic `SV_InstanceID`"),
    ("gl_GlobalInvocationID", "a parameter with the semantic `SV_DispatchThreadID`"),
    ("gl_LocalInvocationID", "a parameter with the semantic `SV_GroupThreadID`"),
    ("gl_WorkGroupID", "a parameter with the semantic `SV_GroupID`"),
    ("image2D", "`RWTexture2D<float4>`"),
    ("f32", "`float`"),
    ("f16", "`half`"),
    ("i32", "`int`"),
    ("u32", "`uint`"),
    ("let", "the type's name, as in `const float x = 1;`"),
    ("var", "the type's name, as in `float x = 1;`"),
];

/// What to write in place of `word`.
pub(in crate::front::check) fn in_hlsl(word: &str) -> Option<String> {
    let known = WORDS.iter().find(|(foreign, _)| *foreign == word).map(|(_, ours)| ours.to_string());
    known.or_else(|| numeric_type(word).map(|name| format!("`{name}`")))
}

fn numeric_type(word: &str) -> Option<String> {
    Some(match word.as_bytes() {
        [b'm', b'a', b't', size @ b'2'..=b'4'] => format!("float{0}x{0}", *size as char),
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] => {
            format!("float{}x{}", *rows as char, *columns as char)
        }
        [b'v', b'e', b'c', length @ b'2'..=b'4'] => format!("float{}", *length as char),
        [class, b'v', b'e', b'c', length @ b'2'..=b'4'] | [b'v', b'e', b'c', length @ b'2'..=b'4', class] => {
            let scalar = ["float", "int", "uint", "bool", "double", "half"]
                .into_iter()
                .find(|name| name.as_bytes()[0] == *class)?;
            format!("{scalar}{}", *length as char)
        }
        _ => return None,
    })
}
