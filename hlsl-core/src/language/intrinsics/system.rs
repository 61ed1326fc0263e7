//! The functions that reach beyond their arguments: other invocations, memory, and the pipeline.

use spirv::BuiltIn;

use super::Action::{Image, Lanes, Memory, Pipeline, Unsupported, Whole};
use super::Class::{Any, Exactly, Float, Integer, Number};
use super::Slot::{
    AccelerationStructure, Anything, Combined, Explicit, Fixed, Format, Out, Pointer, RayDesc, Shaped, Target,
};
use super::{
    Atomic, BOOL, Class, FLOAT, ImageAction, Intrinsic, Lanewise as L, LegacyMode, MemoryAction as M,
    PipelineAction as P, Slot, T, UINT, VOID, Whole as W, row, vector,
};
use crate::base::stage::Stage::{self, AnyHit, Callable, ClosestHit, Intersection, Miss, RayGeneration};
use crate::base::stage::StageSet;
use crate::gpu::operation::Scan::{self, MaskedPrefix, Prefix};
use crate::gpu::operation::{Barrier, Combiner, Command, Derivative, QuadAxis, Terminator, Wave};
use crate::gpu::resource::Dimension::{Cube, D1, D2, D3};
use crate::language::types::{Scalar, Shape, Type};

const PIXEL: StageSet = StageSet::of(&[Stage::Fragment]);
const HIT: StageSet = StageSet::of(&[AnyHit, ClosestHit]);
const ON_OBJECT: StageSet = HIT.union(StageSet::of(&[Intersection]));
const ON_RAY: StageSet = ON_OBJECT.union(StageSet::of(&[Miss]));
const TRACING: StageSet = StageSet::of(&[RayGeneration, ClosestHit, Miss]);
const RAY: StageSet = ON_RAY.union(StageSet::of(&[RayGeneration, Callable]));

const ADDRESS: Slot = Fixed(Type::scalar(Scalar::Uint64));
const FLOAT2: Slot = vector(Scalar::Float, 2);
pub(super) const FLOAT3: Slot = vector(Scalar::Float, 3);
const FLOAT4: Slot = vector(Scalar::Float, 4);
const UINT3: Slot = vector(Scalar::Uint, 3);
const UINT4: Slot = vector(Scalar::Uint, 4);
pub(super) const FLOAT3X4: Slot = Fixed(Type::new(Scalar::Float, Shape::Matrix { rows: 3, columns: 4 }));
pub(super) const FLOAT4X3: Slot = Fixed(Type::new(Scalar::Float, Shape::Matrix { rows: 4, columns: 3 }));

const fn derivative(name: &'static str, op: Derivative) -> Intrinsic {
    row(name, &[T], T, Lanes(L::Derivative(op))).of(Float)
}

const fn wave(name: &'static str, parameters: &'static [Slot], result: Slot, op: Wave) -> Intrinsic {
    row(name, parameters, result, Lanes(L::Wave(op)))
}

const fn combine(name: &'static str, class: Class, combiner: Combiner, scan: Scan) -> Intrinsic {
    let parameters: &[Slot] = if matches!(scan, MaskedPrefix) { &[T, UINT4] } else { &[T] };
    wave(name, parameters, T, Wave::Combine(combiner, scan)).of(class)
}

const fn builtin(name: &'static str, result: Slot, builtin: BuiltIn, stages: StageSet) -> Intrinsic {
    row(name, &[], result, Pipeline(P::Builtin(builtin))).only_in(stages)
}

const fn barrier(name: &'static str, resources: bool, workgroup_memory: bool, waits: bool) -> Intrinsic {
    row(name, &[], VOID, Memory(M::Barrier(Barrier::new(resources, workgroup_memory, waits))))
}

const fn atomic(name: &'static str, op: Atomic) -> Intrinsic {
    row(name, &[Target, T], VOID, Memory(M::Atomic(op))).then(&[Out(&T)]).of(Integer)
}

const fn legacy(name: &'static str, parameters: &'static [Slot], mode: LegacyMode) -> Intrinsic {
    row(name, parameters, FLOAT4, Image(ImageAction::LegacySample(mode)))
}

const fn unsupported(name: &'static str, why: &'static str) -> Intrinsic {
    row(name, &[Slot::Unchecked], VOID, Unsupported(why))
}

const FLOAT_COMPARE: &str = "SPIR-V compares only integers atomically; keep the bits in a `uint`";
const RENDER_TARGET: &str = "Vulkan does not tell a shader about its render target";
const TESS_FACTORS: &str = "compute the factors in the shader";

pub(super) static ROWS: &[Intrinsic] = &[
    // Pixels.
    derivative("ddx", Derivative::X),
    derivative("ddx_coarse", Derivative::CoarseX),
    derivative("ddx_fine", Derivative::FineX),
    derivative("ddy", Derivative::Y),
    derivative("ddy_coarse", Derivative::CoarseY),
    derivative("ddy_fine", Derivative::FineY),
    derivative("fwidth", Derivative::Width),
    row("clip", &[T], VOID, Pipeline(P::Clip)).of(Float),
    row("IsHelperLane", &[], BOOL, Pipeline(P::IsHelperLane)),
    row("EvaluateAttributeCentroid", &[T], T, Lanes(L::InterpolateAtCentroid)).of(Float).only_in(PIXEL),
    row("EvaluateAttributeAtCentroid", &[T], T, Lanes(L::InterpolateAtCentroid)).of(Float).only_in(PIXEL),
    row("EvaluateAttributeAtSample", &[T, UINT], T, Lanes(L::InterpolateAtSample)).of(Float).only_in(PIXEL),
    row("EvaluateAttributeSnapped", &[T, vector(Scalar::Int, 2)], T, Lanes(L::InterpolateSnapped))
        .of(Float)
        .only_in(PIXEL),
    row("GetAttributeAtVertex", &[T, UINT], T, Lanes(L::AttributeAtVertex)).only_in(PIXEL),
    // Waves and quads.
    builtin("WaveGetLaneCount", UINT, BuiltIn::SubgroupSize, StageSet::ALL),
    builtin("WaveGetLaneIndex", UINT, BuiltIn::SubgroupLocalInvocationId, StageSet::ALL),
    builtin("GetGroupWaveCount", UINT, BuiltIn::NumSubgroups, StageSet::ALL),
    builtin("GetGroupWaveIndex", UINT, BuiltIn::SubgroupId, StageSet::ALL),
    wave("WaveIsFirstLane", &[], BOOL, Wave::IsFirstLane),
    wave("WaveActiveAllTrue", &[BOOL], BOOL, Wave::All),
    wave("WaveActiveAnyTrue", &[BOOL], BOOL, Wave::Any),
    wave("WaveActiveBallot", &[BOOL], UINT4, Wave::Ballot),
    wave("WaveActiveAllEqual", &[T], Shaped(Scalar::Bool), Wave::AllEqual),
    wave("WaveActiveAllEqualBool", &[BOOL], BOOL, Wave::AllEqual),
    wave("WaveReadLaneAt", &[T, UINT], T, Wave::ReadLane),
    wave("WaveReadLaneFirst", &[T], T, Wave::ReadFirst),
    row("WaveActiveCountBits", &[BOOL], UINT, Whole(W::WaveCountBits(Scan::Whole))),
    row("WavePrefixCountBits", &[BOOL], UINT, Whole(W::WaveCountBits(Prefix))),
    row("WaveMultiPrefixCountBits", &[BOOL, UINT4], UINT, Whole(W::WaveCountBits(Prefix))),
    row("WaveMatch", &[T], UINT4, Whole(W::WaveMatch)),
    combine("WaveActiveSum", Number, Combiner::Sum, Scan::Whole),
    combine("WaveActiveProduct", Number, Combiner::Product, Scan::Whole),
    combine("WaveActiveMin", Number, Combiner::Min, Scan::Whole),
    combine("WaveActiveMax", Number, Combiner::Max, Scan::Whole),
    combine("WaveActiveBitAnd", Integer, Combiner::And, Scan::Whole),
    combine("WaveActiveBitOr", Integer, Combiner::Or, Scan::Whole),
    combine("WaveActiveBitXor", Integer, Combiner::Xor, Scan::Whole),
    combine("WavePrefixSum", Number, Combiner::Sum, Prefix),
    combine("WavePrefixProduct", Number, Combiner::Product, Prefix),
    combine("WaveMultiPrefixSum", Number, Combiner::Sum, MaskedPrefix),
    combine("WaveMultiPrefixProduct", Number, Combiner::Product, MaskedPrefix),
    combine("WaveMultiPrefixBitAnd", Integer, Combiner::And, MaskedPrefix),
    combine("WaveMultiPrefixBitOr", Integer, Combiner::Or, MaskedPrefix),
    combine("WaveMultiPrefixBitXor", Integer, Combiner::Xor, MaskedPrefix),
    wave("QuadReadLaneAt", &[T, UINT], T, Wave::QuadReadLane),
    wave("QuadReadAcrossX", &[T], T, Wave::QuadReadAcross(QuadAxis::X)),
    wave("QuadReadAcrossY", &[T], T, Wave::QuadReadAcross(QuadAxis::Y)),
    wave("QuadReadAcrossDiagonal", &[T], T, Wave::QuadReadAcross(QuadAxis::Diagonal)),
    wave("QuadAll", &[BOOL], BOOL, Wave::QuadAll),
    wave("QuadAny", &[BOOL], BOOL, Wave::QuadAny),
    // Memory.
    barrier("AllMemoryBarrier", true, true, false),
    barrier("AllMemoryBarrierWithGroupSync", true, true, true),
    barrier("DeviceMemoryBarrier", true, false, false),
    barrier("DeviceMemoryBarrierWithGroupSync", true, false, true),
    barrier("GroupMemoryBarrier", false, true, false),
    barrier("GroupMemoryBarrierWithGroupSync", false, true, true),
    row("Barrier", &[Anything, UINT], VOID, Memory(M::BarrierByFlags)),
    atomic("InterlockedAdd", Atomic::Add),
    atomic("InterlockedAnd", Atomic::And),
    atomic("InterlockedMax", Atomic::Max),
    atomic("InterlockedMin", Atomic::Min),
    atomic("InterlockedOr", Atomic::Or),
    atomic("InterlockedXor", Atomic::Xor),
    atomic("InterlockedExchange", Atomic::Exchange).of(Number),
    row("InterlockedCompareStore", &[Target, T, T], VOID, Memory(M::Atomic(Atomic::CompareExchange))).of(Integer),
    row("InterlockedCompareExchange", &[Target, T, T, Out(&T)], VOID, Memory(M::Atomic(Atomic::CompareExchange)))
        .of(Integer),
    unsupported("InterlockedCompareStoreFloatBitwise", FLOAT_COMPARE),
    unsupported("InterlockedCompareExchangeFloatBitwise", FLOAT_COMPARE),
    row("NonUniformResourceIndex", &[T], T, Lanes(L::NonUniform)).of(Any),
    row("CheckAccessFullyMapped", &[UINT], BOOL, Whole(W::IsResident)),
    row("vk::RawBufferLoad", &[ADDRESS], Explicit, Memory(M::RawLoad)).then(&[UINT]),
    row("vk::RawBufferStore", &[ADDRESS, Anything], VOID, Memory(M::RawStore)).then(&[UINT]),
    row("vk::static_pointer_cast", &[Pointer], Pointer, Memory(M::PointerCast)),
    row("vk::reinterpret_pointer_cast", &[Pointer], Pointer, Memory(M::PointerCast)),
    // Meshes.
    row("SetMeshOutputCounts", &[UINT, UINT], VOID, Pipeline(P::Command(Command::SetMeshOutputs)))
        .only_in(StageSet::of(&[Stage::Mesh])),
    row("DispatchMesh", &[UINT, UINT, UINT, Target], VOID, Pipeline(P::DispatchMesh))
        .only_in(StageSet::of(&[Stage::Amplification])),
    // Rays.
    builtin("DispatchRaysIndex", UINT3, BuiltIn::LaunchIdKHR, RAY),
    builtin("DispatchRaysDimensions", UINT3, BuiltIn::LaunchSizeKHR, RAY),
    builtin("WorldRayOrigin", FLOAT3, BuiltIn::WorldRayOriginKHR, ON_RAY),
    builtin("WorldRayDirection", FLOAT3, BuiltIn::WorldRayDirectionKHR, ON_RAY),
    builtin("RayTMin", FLOAT, BuiltIn::RayTminKHR, ON_RAY),
    builtin("RayTCurrent", FLOAT, BuiltIn::RayTmaxKHR, ON_RAY),
    builtin("RayFlags", UINT, BuiltIn::IncomingRayFlagsKHR, ON_RAY),
    builtin("InstanceIndex", UINT, BuiltIn::InstanceId, ON_OBJECT),
    builtin("InstanceID", UINT, BuiltIn::InstanceCustomIndexKHR, ON_OBJECT),
    builtin("GeometryIndex", UINT, BuiltIn::RayGeometryIndexKHR, ON_OBJECT),
    builtin("PrimitiveIndex", UINT, BuiltIn::PrimitiveId, ON_OBJECT),
    builtin("ObjectRayOrigin", FLOAT3, BuiltIn::ObjectRayOriginKHR, ON_OBJECT),
    builtin("ObjectRayDirection", FLOAT3, BuiltIn::ObjectRayDirectionKHR, ON_OBJECT),
    builtin("ObjectToWorld", FLOAT3X4, BuiltIn::ObjectToWorldKHR, ON_OBJECT),
    builtin("ObjectToWorld3x4", FLOAT3X4, BuiltIn::ObjectToWorldKHR, ON_OBJECT),
    builtin("ObjectToWorld4x3", FLOAT4X3, BuiltIn::ObjectToWorldKHR, ON_OBJECT),
    builtin("WorldToObject", FLOAT3X4, BuiltIn::WorldToObjectKHR, ON_OBJECT),
    builtin("WorldToObject3x4", FLOAT3X4, BuiltIn::WorldToObjectKHR, ON_OBJECT),
    builtin("WorldToObject4x3", FLOAT4X3, BuiltIn::WorldToObjectKHR, ON_OBJECT),
    builtin("HitKind", UINT, BuiltIn::HitKindKHR, HIT),
    row(
        "TraceRay",
        &[AccelerationStructure, UINT, UINT, UINT, UINT, UINT, RayDesc, Target],
        VOID,
        Pipeline(P::TraceRay),
    )
    .only_in(TRACING),
    row("CallShader", &[UINT, Target], VOID, Pipeline(P::CallShader)).only_in(TRACING.union(StageSet::of(&[Callable]))),
    row("ReportHit", &[FLOAT, UINT, Anything], BOOL, Pipeline(P::ReportHit)).only_in(StageSet::of(&[Intersection])),
    row("IgnoreHit", &[], VOID, Pipeline(P::Terminate(Terminator::IgnoreHit))).only_in(StageSet::of(&[AnyHit])),
    row("AcceptHitAndEndSearch", &[], VOID, Pipeline(P::Terminate(Terminator::AcceptHitAndEndSearch)))
        .only_in(StageSet::of(&[AnyHit])),
    // Debugging.
    row("printf", &[Format], VOID, Pipeline(P::Printf)),
    row("DebugBreak", &[], VOID, Pipeline(P::Command(Command::DebugBreak))),
    row("vk::ReadClock", &[UINT], ADDRESS, Pipeline(P::Command(Command::ReadClock))),
    execution_mode("vk::ext_execution_mode"),
    execution_mode("vk::ext_execution_mode_id"),
    // Direct3D 9.
    legacy("tex1D", &[Combined(D1), FLOAT], LegacyMode::Plain),
    legacy("tex2D", &[Combined(D2), FLOAT2], LegacyMode::Plain),
    legacy("tex3D", &[Combined(D3), FLOAT3], LegacyMode::Plain),
    legacy("texCUBE", &[Combined(Cube), FLOAT3], LegacyMode::Plain),
    legacy("tex1Dlod", &[Combined(D1), FLOAT4], LegacyMode::Level),
    legacy("tex2Dlod", &[Combined(D2), FLOAT4], LegacyMode::Level),
    legacy("tex3Dlod", &[Combined(D3), FLOAT4], LegacyMode::Level),
    legacy("texCUBElod", &[Combined(Cube), FLOAT4], LegacyMode::Level),
    legacy("tex1Dbias", &[Combined(D1), FLOAT4], LegacyMode::Bias),
    legacy("tex2Dbias", &[Combined(D2), FLOAT4], LegacyMode::Bias),
    legacy("tex3Dbias", &[Combined(D3), FLOAT4], LegacyMode::Bias),
    legacy("texCUBEbias", &[Combined(Cube), FLOAT4], LegacyMode::Bias),
    legacy("tex1Dproj", &[Combined(D1), FLOAT4], LegacyMode::Project),
    legacy("tex2Dproj", &[Combined(D2), FLOAT4], LegacyMode::Project),
    legacy("tex3Dproj", &[Combined(D3), FLOAT4], LegacyMode::Project),
    legacy("texCUBEproj", &[Combined(Cube), FLOAT4], LegacyMode::Project),
    legacy("tex1Dgrad", &[Combined(D1), FLOAT, FLOAT, FLOAT], LegacyMode::Gradients),
    legacy("tex2Dgrad", &[Combined(D2), FLOAT2, FLOAT2, FLOAT2], LegacyMode::Gradients),
    legacy("tex3Dgrad", &[Combined(D3), FLOAT3, FLOAT3, FLOAT3], LegacyMode::Gradients),
    legacy("texCUBEgrad", &[Combined(Cube), FLOAT3, FLOAT3, FLOAT3], LegacyMode::Gradients),
    // What Vulkan lacks.
    unsupported("abort", "a Vulkan shader cannot end its draw or dispatch"),
    Intrinsic { result: FLOAT, ..unsupported("noise", "Direct3D 10 dropped it; sample a noise texture") },
    Intrinsic { result: UINT, ..unsupported("GetRenderTargetSampleCount", RENDER_TARGET) },
    Intrinsic { result: FLOAT2, ..unsupported("GetRenderTargetSamplePosition", RENDER_TARGET) },
    unsupported("ProcessIsolineTessFactors", TESS_FACTORS),
    unsupported("ProcessTriTessFactorsAvg", TESS_FACTORS),
    unsupported("ProcessTriTessFactorsMax", TESS_FACTORS),
    unsupported("ProcessTriTessFactorsMin", TESS_FACTORS),
    unsupported("ProcessQuadTessFactorsAvg", TESS_FACTORS),
    unsupported("ProcessQuadTessFactorsMax", TESS_FACTORS),
    unsupported("ProcessQuadTessFactorsMin", TESS_FACTORS),
    unsupported("Process2DQuadTessFactorsAvg", TESS_FACTORS),
    unsupported("Process2DQuadTessFactorsMax", TESS_FACTORS),
    unsupported("Process2DQuadTessFactorsMin", TESS_FACTORS),
];

/// The mode itself says whether its operands are literals or ids.
const fn execution_mode(name: &'static str) -> Intrinsic {
    row(name, &[T], VOID, Pipeline(P::ExecutionMode)).then(&[UINT; 8]).of(Exactly(Scalar::Uint))
}
