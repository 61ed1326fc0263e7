//! Turns the source's names into identifiers that are unique in the module, and that WGSL does not reserve.

use rustc_hash::FxHashMap;

/// The keywords and reserved words of the WGSL specification.
const RESERVED: &str = "\
    alias break case const const_assert continue continuing default diagnostic discard else enable false fn for if let \
    loop override requires return struct switch true var while NULL Self abstract active alignas alignof as asm \
    asm_fragment async attribute auto await become cast catch class co_await co_return co_yield coherent column_major \
    common compile compile_fragment concept const_cast consteval constexpr constinit crate debugger decltype delete \
    demote demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough filter final finally \
    friend from fxgroup get goto groupshared highp impl implements import inline instanceof interface layout lowp macro \
    macro_rules match mediump meta mod module move mut mutable namespace new nil noexcept noinline nointerpolation \
    non_coherent noncoherent noperspective null nullptr of operator package packoffset partition pass patch \
    pixelfragment precise precision premerge priv protected pub public readonly ref regardless register \
    reinterpret_cast require resource restrict self set shared sizeof smooth snorm static static_assert static_cast std \
    subroutine super target template this thread_local throw trait try type typedef typeid typename typeof union unless \
    unorm unsafe unsized use using varying virtual volatile wgsl where with writeonly yield";

/// The predeclared names that the writer may use, which a declaration would hide.
const PREDECLARED: &str = "\
    bool f16 f32 f64 i16 i32 i64 u16 u32 u64 array atomic ptr sampler sampler_comparison binding_array ray_query RayDesc \
    RayIntersection acceleration_structure read write read_write function private workgroup uniform storage immediate \
    task_payload abs acos all any arrayLength asin atan atan2 bitcast ceil clamp cos cosh countOneBits cross degrees \
    determinant distance dot dot4I8Packed dot4U8Packed exp exp2 extractBits faceForward firstLeadingBit firstTrailingBit \
    floor fma fract insertBits inverseSqrt length log log2 max min mix normalize pack2x16float pow radians reflect \
    refract reverseBits round saturate select sign sin sinh smoothstep sqrt step tan tanh transpose trunc \
    unpack2x16float dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine fwidth workgroupBarrier storageBarrier \
    workgroupUniformLoad quadBroadcast quadSwapX quadSwapY quadSwapDiagonal atomicAdd atomicSub atomicMin atomicMax \
    atomicAnd atomicOr atomicXor atomicExchange atomicCompareExchangeWeak atomicLoad atomicStore textureBarrier \
    textureLoad textureStore textureDimensions textureNumLayers textureNumLevels textureNumSamples textureGather \
    textureGatherCompare textureSample textureSampleBias textureSampleCompare textureSampleCompareLevel \
    textureSampleGrad textureSampleLevel textureAtomicAdd textureAtomicMin textureAtomicMax textureAtomicAnd \
    textureAtomicOr textureAtomicXor subgroupAll subgroupAny subgroupBallot subgroupBroadcastFirst subgroupShuffle \
    subgroupAdd subgroupMul subgroupMin subgroupMax subgroupAnd subgroupOr subgroupXor subgroupExclusiveAdd \
    subgroupExclusiveMul rayQueryInitialize rayQueryProceed rayQueryTerminate rayQueryConfirmIntersection \
    rayQueryGenerateIntersection rayQueryGetCandidateIntersection rayQueryGetCommittedIntersection";

/// The families of predeclared names that are too many to list: `vec3f`, `mat4x4`, `texture_2d`, `rgba8unorm`.
fn is_in_a_family(name: &str) -> bool {
    let is_shape = |rest: &str| rest.len() <= 4 && rest.starts_with(['2', '3', '4']);
    let is_format = name.starts_with('r')
        && name.contains(|letter: char| letter.is_ascii_digit())
        && ["norm", "int", "float"].iter().any(|kind| name.ends_with(kind));
    is_format
        || name.starts_with("texture_")
        || name.strip_prefix("vec").or(name.strip_prefix("mat")).is_some_and(is_shape)
}

/// One scope of names. Each maps to the last number that was added to it to make another.
pub(super) struct Names(FxHashMap<String, u32>);

impl Names {
    pub fn of_module() -> Self {
        Self(RESERVED.split(' ').chain(PREDECLARED.split(' ')).map(|word| (word.into(), 0)).collect())
    }

    /// A member hides nothing, so only the reserved words are taken.
    pub fn of_members<'n>(wanted: impl Iterator<Item = &'n str>) -> Vec<String> {
        let mut names = Self(FxHashMap::default());
        let unique = |wanted: &str| {
            let name = identifier(wanted);
            let is_reserved = RESERVED.split(' ').any(|word| word == name);
            names.numbered(if is_reserved { name + "_" } else { name })
        };
        wanted.map(unique).collect()
    }

    pub fn unique(&mut self, wanted: &str) -> String {
        let name = identifier(wanted);
        self.numbered(if is_in_a_family(&name) { format!("my_{name}") } else { name })
    }

    fn numbered(&mut self, base: String) -> String {
        let mut name = base.clone();
        while self.0.contains_key(&name) {
            let count = self.0.entry(base.clone()).or_default();
            *count += 1;
            name = if base == "v" { format!("v{count}") } else { format!("{}_{count}", base.trim_end_matches('_')) };
        }
        self.0.insert(name.clone(), 0);
        name
    }
}

/// Keeps the ASCII letters and digits of `name`, with one `_` for each run of anything else between them.
fn identifier(name: &str) -> String {
    let words: Vec<_> =
        name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    match words.first() {
        None => "v".into(),
        Some(first) if first.starts_with(|letter: char| letter.is_ascii_digit()) => format!("v{}", words.join("_")),
        Some(_) => words.join("_"),
    }
}
