//! The functions that reach beyond their arguments: other invocations, memory, and the pipeline.

use spirv::GroupOperation::{ExclusiveScan, PartitionedExclusiveScanEXT, Reduce};
use spirv::{BuiltIn, GroupOperation, Op};

use super::Action::{Image, Lanes, Memory, Pipeline, Unsupported, Whole};
use super::Class::{Any, Exactly, Float, Integer, Number};
use super::Slot::{
    AccelerationStructure, Anything, Combined, Explicit, Fixed, Format, Out, Pointer, RayDesc, Shaped, Target,
};
use super::{
    Atomic, BOOL, ByClass, Class, FLOAT, ImageAction, Intrinsic, Lanewise as L, LegacyMode, MemoryAction as M,
    PipelineAction as P, Slot, T, UINT, VOID, Whole as W, row, vector,
};
use crate::base::stage::Stage::{self, AnyHit, Callable, ClosestHit, Intersection, Miss, RayGeneration};
use crate::base::stage::StageSet;
use crate::gpu::number::BinaryOp;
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

const fn integer(op: Op) -> ByClass<Op> {
    ByClass { float: op, signed: op, unsigned: op }
}

const SUM: ByClass<Op> = ByClass { float: Op::GroupNonUniformFAdd, ..integer(Op::GroupNonUniformIAdd) };
const PRODUCT: ByClass<Op> = ByClass { float: Op::GroupNonUniformFMul, ..integer(Op::GroupNonUniformIMul) };
const MIN: ByClass<Op> =
    ByClass { float: Op::GroupNonUniformFMin, signed: Op::GroupNonUniformSMin, unsigned: Op::GroupNonUniformUMin };
const MAX: ByClass<Op> =
    ByClass { float: Op::GroupNonUniformFMax, signed: Op::GroupNonUniformSMax, unsigned: Op::GroupNonUniformUMax };
const AND: ByClass<Op> = integer(Op::GroupNonUniformBitwiseAnd);
const OR: ByClass<Op> = integer(Op::GroupNonUniformBitwiseOr);
const XOR: ByClass<Op> = integer(Op::GroupNonUniformBitwiseXor);

const fn derivative(name: &'static str, op: Op) -> Intrinsic {
    row(name, &[T], T, Lanes(L::Derivative(op))).of(Float)
}

const fn wave(name: &'static str, class: Class, ops: ByClass<Op>, operation: GroupOperation) -> Intrinsic {
    let parameters: &[Slot] = if matches!(operation, PartitionedExclusiveScanEXT) { &[T, UINT4] } else { &[T] };
    row(name, parameters, T, Lanes(L::WaveArithmetic(ops, operation))).of(class)
}

const fn builtin(name: &'static str, result: Slot, builtin: BuiltIn, stages: StageSet) -> Intrinsic {
    row(name, &[], result, Pipeline(P::Builtin(builtin))).only_in(stages)
}

const fn barrier(name: &'static str, device: bool, group: bool, sync: bool) -> Intrinsic {
    row(name, &[], VOID, Memory(M::Barrier { device, group, sync }))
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
    derivative("ddx", Op::DPdx),
    derivative("ddx_coarse", Op::DPdxCoarse),
    derivative("ddx_fine", Op::DPdxFine),
    derivative("ddy", Op::DPdy),
    derivative("ddy_coarse", Op::DPdyCoarse),
    derivative("ddy_fine", Op::DPdyFine),
    derivative("fwidth", Op::Fwidth),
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
    row("WaveIsFirstLane", &[], BOOL, Lanes(L::Wave(Op::GroupNonUniformElect))),
    row("WaveActiveAllTrue", &[BOOL], BOOL, Lanes(L::Wave(Op::GroupNonUniformAll))),
    row("WaveActiveAnyTrue", &[BOOL], BOOL, Lanes(L::Wave(Op::GroupNonUniformAny))),
    row("WaveActiveBallot", &[BOOL], UINT4, Lanes(L::Wave(Op::GroupNonUniformBallot))),
    row("WaveActiveAllEqual", &[T], Shaped(Scalar::Bool), Lanes(L::WaveAllEqual)),
    row("WaveActiveAllEqualBool", &[BOOL], BOOL, Lanes(L::WaveAllEqual)),
    row("WaveReadLaneAt", &[T, UINT], T, Lanes(L::Wave(Op::GroupNonUniformShuffle))),
    row("WaveReadLaneFirst", &[T], T, Lanes(L::Wave(Op::GroupNonUniformBroadcastFirst))),
    row("WaveActiveCountBits", &[BOOL], UINT, Whole(W::WaveCountBits(Reduce))),
    row("WavePrefixCountBits", &[BOOL], UINT, Whole(W::WaveCountBits(ExclusiveScan))),
    row("WaveMultiPrefixCountBits", &[BOOL, UINT4], UINT, Whole(W::WaveCountBits(ExclusiveScan))),
    row("WaveMatch", &[T], UINT4, Whole(W::WaveMatch)),
    wave("WaveActiveSum", Number, SUM, Reduce),
    wave("WaveActiveProduct", Number, PRODUCT, Reduce),
    wave("WaveActiveMin", Number, MIN, Reduce),
    wave("WaveActiveMax", Number, MAX, Reduce),
    wave("WaveActiveBitAnd", Integer, AND, Reduce),
    wave("WaveActiveBitOr", Integer, OR, Reduce),
    wave("WaveActiveBitXor", Integer, XOR, Reduce),
    wave("WavePrefixSum", Number, SUM, ExclusiveScan),
    wave("WavePrefixProduct", Number, PRODUCT, ExclusiveScan),
    wave("WaveMultiPrefixSum", Number, SUM, PartitionedExclusiveScanEXT),
    wave("WaveMultiPrefixProduct", Number, PRODUCT, PartitionedExclusiveScanEXT),
    wave("WaveMultiPrefixBitAnd", Integer, AND, PartitionedExclusiveScanEXT),
    wave("WaveMultiPrefixBitOr", Integer, OR, PartitionedExclusiveScanEXT),
    wave("WaveMultiPrefixBitXor", Integer, XOR, PartitionedExclusiveScanEXT),
    row("QuadReadLaneAt", &[T, UINT], T, Lanes(L::Wave(Op::GroupNonUniformQuadBroadcast))),
    row("QuadReadAcrossX", &[T], T, Lanes(L::QuadSwap(0))),
    row("QuadReadAcrossY", &[T], T, Lanes(L::QuadSwap(1))),
    row("QuadReadAcrossDiagonal", &[T], T, Lanes(L::QuadSwap(2))),
    row("QuadAll", &[BOOL], BOOL, Lanes(L::QuadVote(BinaryOp::And))),
    row("QuadAny", &[BOOL], BOOL, Lanes(L::QuadVote(BinaryOp::Or))),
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
    row("CheckAccessFullyMapped", &[UINT], BOOL, Whole(W::Spirv(Op::ImageSparseTexelsResident))),
    row("vk::RawBufferLoad", &[ADDRESS], Explicit, Memory(M::RawLoad)).then(&[UINT]),
    row("vk::RawBufferStore", &[ADDRESS, Anything], VOID, Memory(M::RawStore)).then(&[UINT]),
    row("vk::static_pointer_cast", &[Pointer], Pointer, Memory(M::PointerCast)),
    row("vk::reinterpret_pointer_cast", &[Pointer], Pointer, Memory(M::PointerCast)),
    // Meshes.
    row("SetMeshOutputCounts", &[UINT, UINT], VOID, Whole(W::Spirv(Op::SetMeshOutputsEXT)))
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
    row("IgnoreHit", &[], VOID, Pipeline(P::Terminate(Op::IgnoreIntersectionKHR))).only_in(StageSet::of(&[AnyHit])),
    row("AcceptHitAndEndSearch", &[], VOID, Pipeline(P::Terminate(Op::TerminateRayKHR)))
        .only_in(StageSet::of(&[AnyHit])),
    // Debugging.
    row("printf", &[Format], VOID, Pipeline(P::Printf)),
    row("DebugBreak", &[], VOID, Pipeline(P::DebugBreak)),
    row("vk::ReadClock", &[UINT], ADDRESS, Whole(W::Spirv(Op::ReadClockKHR))),
    row("vk::ext_execution_mode", &[T], VOID, Pipeline(P::ExecutionMode))
        .then(&[UINT, UINT, UINT])
        .of(Exactly(Scalar::Uint)),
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
    unsupported("vk::ext_execution_mode_id", "only modes with literal operands can be asked for"),
];
