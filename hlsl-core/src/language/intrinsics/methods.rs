//! The methods of textures, buffers, streams and ray queries.

use super::Action::{Image, Memory, Pipeline, Unsupported};
use super::Receiver::{self, Bytes, Comparable, Gatherable, Planar, RayQuery, Sampled, WritableBytes};
use super::SampleOperand::{self, Bias, Compare, GradientX, GradientY, Level, LevelZero};
use super::Slot::{
    AccelerationStructure, Anything, Coordinate, Direction, Explicit, Gathered, Item, Offset, Out, Position, RayDesc,
    Size,
};
use super::system::{FLOAT3, FLOAT3X4, FLOAT4X3};
use super::{
    Atomic, BOOL, Class, FLOAT, INT, ImageAction as I, Intrinsic, MemoryAction as M, OUT_UINT, PipelineAction as P,
    Shapes, Slot, T, UINT, VOID, row, vector,
};
use crate::base::stage::{Stage, StageSet};
use crate::gpu::operation::{HitProperty as Hit, RayQueryOp};
use crate::gpu::resource::BufferKind;
use crate::language::types::Scalar;

const SAMPLER: Slot = Slot::Sampler { comparison: false };
const COMPARER: Slot = Slot::Sampler { comparison: true };
const FLOAT2: Slot = vector(Scalar::Float, 2);
const STATUS: Slot = OUT_UINT;
const WITH_CLAMP: &[Slot] = &[Offset, FLOAT, STATUS];
const WITHOUT_CLAMP: &[Slot] = &[Offset, STATUS];

const fn sample(name: &'static str, parameters: &'static [Slot], operands: &'static [SampleOperand]) -> Intrinsic {
    let (receiver, result) = if matches!(operands, [Compare, ..]) { (Comparable, FLOAT) } else { (Sampled, Item) };
    let optional = if matches!(operands, [.., Level | LevelZero]) { WITHOUT_CLAMP } else { WITH_CLAMP };
    row(name, parameters, result, Image(I::Sample(operands))).on(receiver).then(optional)
}

const fn gather(name: &'static str, component: u8) -> Intrinsic {
    row(name, &[SAMPLER, Coordinate], Gathered, Image(I::Gather { component })).on(Gatherable).then(WITHOUT_CLAMP)
}

const fn gather_with_four_offsets(name: &'static str, component: u8) -> Intrinsic {
    let parameters = &[SAMPLER, Coordinate, Offset, Offset, Offset, Offset];
    Intrinsic { parameters, ..gather(name, component) }.on(Planar).then(&[STATUS])
}

const fn gather_compared(name: &'static str) -> Intrinsic {
    Intrinsic { parameters: &[COMPARER, Coordinate, FLOAT], ..gather(name, 0) }
}

const fn query_lod(name: &'static str, sampler: &'static [Slot], lane: u32) -> Intrinsic {
    row(name, sampler, FLOAT, Image(I::QueryLod(lane))).on(Sampled)
}

const fn load_bytes(name: &'static str, result: Slot) -> Intrinsic {
    row(name, &[UINT], result, Memory(M::LoadBytes)).on(Bytes)
}

const fn load_with_status(name: &'static str, result: Slot, receiver: Receiver) -> Intrinsic {
    row(name, &[UINT, STATUS], result, Unsupported("Vulkan gives a residency status only for images")).on(receiver)
}

const fn store_bytes(name: &'static str, length: u8) -> Intrinsic {
    let class = Class::Exactly(Scalar::Uint);
    row(name, &[UINT, T], VOID, Memory(M::StoreBytes)).on(WritableBytes).of(class).shaped(Shapes::Length(length))
}

const fn atomic(name: &'static str, class: Class, op: Atomic) -> Intrinsic {
    let parameters: &[Slot] = if matches!(op, Atomic::CompareExchange) { &[UINT, T, T] } else { &[UINT, T] };
    let is_wide = matches!(class, Class::Exactly(Scalar::Int64 | Scalar::Uint64));
    let (action, shapes) = (if is_wide { M::WideAtomicOnBytes(op) } else { M::AtomicOnBytes(op) }, Shapes::Length(1));
    row(name, parameters, VOID, Memory(action)).on(WritableBytes).then(&[Out(&T)]).of(class).shaped(shapes)
}

const fn gather_compared_in_color(name: &'static str) -> Intrinsic {
    row(name, &[Slot::Unchecked], Gathered, Unsupported("Vulkan compares only the red component")).on(Gatherable)
}

const fn on_query(name: &'static str, parameters: &'static [Slot], result: Slot, op: RayQueryOp) -> Intrinsic {
    row(name, parameters, result, Pipeline(P::Query(op))).on(RayQuery)
}

const fn candidate(name: &'static str, result: Slot, property: Hit) -> Intrinsic {
    on_query(name, &[], result, RayQueryOp::Candidate(property))
}

const fn committed(name: &'static str, result: Slot, property: Hit) -> Intrinsic {
    on_query(name, &[], result, RayQueryOp::Committed(property))
}

const WORD: Class = Class::Exactly(Scalar::Uint);
const FLOAT_BITS: Class = Class::Exactly(Scalar::Float);
const WIDE: Class = Class::Exactly(Scalar::Uint64);
const WIDE_SIGNED: Class = Class::Exactly(Scalar::Int64);

pub(super) static ROWS: &[Intrinsic] = &[
    // Textures.
    sample("Sample", &[SAMPLER, Coordinate], &[]),
    sample("SampleBias", &[SAMPLER, Coordinate, FLOAT], &[Bias]),
    sample("SampleLevel", &[SAMPLER, Coordinate, FLOAT], &[Level]),
    sample("SampleGrad", &[SAMPLER, Coordinate, Direction, Direction], &[GradientX, GradientY]),
    sample("SampleCmp", &[COMPARER, Coordinate, FLOAT], &[Compare]),
    sample("SampleCmpBias", &[COMPARER, Coordinate, FLOAT, FLOAT], &[Compare, Bias]),
    sample("SampleCmpLevel", &[COMPARER, Coordinate, FLOAT, FLOAT], &[Compare, Level]),
    sample("SampleCmpLevelZero", &[COMPARER, Coordinate, FLOAT], &[Compare, LevelZero]),
    sample("SampleCmpGrad", &[COMPARER, Coordinate, FLOAT, Direction, Direction], &[Compare, GradientX, GradientY]),
    gather("Gather", 0),
    gather("GatherRaw", 0),
    gather("GatherRed", 0),
    gather("GatherGreen", 1),
    gather("GatherBlue", 2),
    gather("GatherAlpha", 3),
    gather_with_four_offsets("GatherRed", 0),
    gather_with_four_offsets("GatherGreen", 1),
    gather_with_four_offsets("GatherBlue", 2),
    gather_with_four_offsets("GatherAlpha", 3),
    gather_compared("GatherCmp"),
    gather_compared("GatherCmpRed"),
    Intrinsic {
        parameters: &[COMPARER, Coordinate, FLOAT, Offset, Offset, Offset, Offset],
        ..gather_with_four_offsets("GatherCmpRed", 0)
    },
    gather_compared_in_color("GatherCmpGreen"),
    gather_compared_in_color("GatherCmpBlue"),
    gather_compared_in_color("GatherCmpAlpha"),
    query_lod("CalculateLevelOfDetail", &[SAMPLER, Direction], 0),
    query_lod("CalculateLevelOfDetail", &[COMPARER, Direction], 0),
    query_lod("CalculateLevelOfDetailUnclamped", &[SAMPLER, Direction], 1),
    query_lod("CalculateLevelOfDetailUnclamped", &[COMPARER, Direction], 1),
    row("Load", &[Position], Item, Image(I::Load)).on(Receiver::Fetchable).then(WITHOUT_CLAMP),
    row("Load", &[Position], Item, Image(I::Load)).on(Receiver::SingleLevel).then(&[STATUS]),
    row("Load", &[Position, INT], Item, Image(I::Load)).on(Receiver::Multisampled).then(WITHOUT_CLAMP),
    row("GetDimensions", &[Size], VOID, Image(I::Dimensions)).on(Receiver::Image),
    row("GetDimensions", &[UINT, Size, OUT_UINT], VOID, Image(I::Dimensions)).on(Sampled),
    row("GetDimensions", &[Size, OUT_UINT], VOID, Image(I::Dimensions)).on(Receiver::Multisampled),
    row("GetSamplePosition", &[INT], FLOAT2, Image(I::SamplePosition)).on(Receiver::Multisampled),
    row("SubpassLoad", &[], Item, Image(I::SubpassLoad)).on(Receiver::Subpass { multisampled: false }),
    row("SubpassLoad", &[INT], Item, Image(I::SubpassLoad)).on(Receiver::Subpass { multisampled: true }),
    // Structured buffers.
    row("Load", &[INT], Item, Memory(M::LoadElement)).on(Receiver::Structured),
    load_with_status("Load", Item, Receiver::Structured),
    row("GetDimensions", &[OUT_UINT, OUT_UINT], VOID, Memory(M::Dimensions)).on(Receiver::Elements),
    row("IncrementCounter", &[], UINT, Memory(M::Count { up: true })).on(Receiver::Counted),
    row("DecrementCounter", &[], UINT, Memory(M::Count { up: false })).on(Receiver::Counted),
    row("Append", &[Item], VOID, Memory(M::Append)).on(Receiver::Buffer(BufferKind::Append)),
    row("Consume", &[], Item, Memory(M::Consume)).on(Receiver::Buffer(BufferKind::Consume)),
    // Byte-address buffers.
    load_bytes("Load", Explicit),
    load_bytes("Load2", vector(Scalar::Uint, 2)),
    load_bytes("Load3", vector(Scalar::Uint, 3)),
    load_bytes("Load4", vector(Scalar::Uint, 4)),
    load_with_status("Load", Explicit, Bytes),
    load_with_status("Load2", vector(Scalar::Uint, 2), Bytes),
    load_with_status("Load3", vector(Scalar::Uint, 3), Bytes),
    load_with_status("Load4", vector(Scalar::Uint, 4), Bytes),
    row("Store", &[UINT, Anything], VOID, Memory(M::StoreBytes)).on(WritableBytes),
    store_bytes("Store2", 2),
    store_bytes("Store3", 3),
    store_bytes("Store4", 4),
    row("GetDimensions", &[OUT_UINT], VOID, Memory(M::Dimensions)).on(Bytes),
    atomic("InterlockedAdd", WORD, Atomic::Add),
    atomic("InterlockedAnd", WORD, Atomic::And),
    atomic("InterlockedOr", WORD, Atomic::Or),
    atomic("InterlockedXor", WORD, Atomic::Xor),
    atomic("InterlockedMin", Class::Number, Atomic::Min),
    atomic("InterlockedMax", Class::Number, Atomic::Max),
    atomic("InterlockedExchange", WORD, Atomic::Exchange),
    atomic("InterlockedCompareStore", WORD, Atomic::CompareExchange).then(&[]),
    atomic("InterlockedCompareExchange", WORD, Atomic::CompareExchange),
    atomic("InterlockedExchangeFloat", FLOAT_BITS, Atomic::Exchange),
    atomic("InterlockedCompareStoreFloatBitwise", FLOAT_BITS, Atomic::CompareExchange).then(&[]),
    atomic("InterlockedCompareExchangeFloatBitwise", FLOAT_BITS, Atomic::CompareExchange),
    atomic("InterlockedAdd64", WIDE, Atomic::Add),
    atomic("InterlockedAnd64", WIDE, Atomic::And),
    atomic("InterlockedOr64", WIDE, Atomic::Or),
    atomic("InterlockedXor64", WIDE, Atomic::Xor),
    atomic("InterlockedMin64", WIDE, Atomic::Min),
    atomic("InterlockedMin64", WIDE_SIGNED, Atomic::Min),
    atomic("InterlockedMax64", WIDE, Atomic::Max),
    atomic("InterlockedMax64", WIDE_SIGNED, Atomic::Max),
    atomic("InterlockedExchange64", WIDE, Atomic::Exchange),
    atomic("InterlockedCompareStore64", WIDE, Atomic::CompareExchange).then(&[]),
    atomic("InterlockedCompareExchange64", WIDE, Atomic::CompareExchange),
    row("Get", &[], Item, Memory(M::Dereference)).on(Receiver::Pointer),
    // Geometry streams.
    row("Append", &[Item], VOID, Pipeline(P::Emit)).on(Receiver::Stream).only_in(StageSet::of(&[Stage::Geometry])),
    row("RestartStrip", &[], VOID, Pipeline(P::Cut)).on(Receiver::Stream).only_in(StageSet::of(&[Stage::Geometry])),
    // Ray queries.
    row("TraceRayInline", &[AccelerationStructure, UINT, UINT, RayDesc], VOID, Pipeline(P::TraceRayInline))
        .on(RayQuery),
    on_query("Proceed", &[], BOOL, RayQueryOp::Proceed),
    on_query("Abort", &[], VOID, RayQueryOp::Abort),
    on_query("CommitNonOpaqueTriangleHit", &[], VOID, RayQueryOp::CommitTriangle),
    on_query("CommitProceduralPrimitiveHit", &[FLOAT], VOID, RayQueryOp::CommitProcedural),
    on_query("RayFlags", &[], UINT, RayQueryOp::Flags),
    on_query("RayTMin", &[], FLOAT, RayQueryOp::TMin),
    on_query("WorldRayOrigin", &[], FLOAT3, RayQueryOp::WorldOrigin),
    on_query("WorldRayDirection", &[], FLOAT3, RayQueryOp::WorldDirection),
    row("CandidateProceduralPrimitiveNonOpaque", &[], BOOL, Pipeline(P::IsNonOpaque)).on(RayQuery),
    candidate("CandidateType", UINT, Hit::Kind),
    committed("CommittedStatus", UINT, Hit::Kind),
    candidate("CandidateTriangleRayT", FLOAT, Hit::T),
    committed("CommittedRayT", FLOAT, Hit::T),
    candidate("CandidateInstanceIndex", UINT, Hit::InstanceIndex),
    committed("CommittedInstanceIndex", UINT, Hit::InstanceIndex),
    candidate("CandidateInstanceID", UINT, Hit::InstanceId),
    committed("CommittedInstanceID", UINT, Hit::InstanceId),
    candidate("CandidateInstanceContributionToHitGroupIndex", UINT, Hit::HitGroupOffset),
    committed("CommittedInstanceContributionToHitGroupIndex", UINT, Hit::HitGroupOffset),
    candidate("CandidateGeometryIndex", UINT, Hit::GeometryIndex),
    committed("CommittedGeometryIndex", UINT, Hit::GeometryIndex),
    candidate("CandidatePrimitiveIndex", UINT, Hit::PrimitiveIndex),
    committed("CommittedPrimitiveIndex", UINT, Hit::PrimitiveIndex),
    candidate("CandidateObjectRayOrigin", FLOAT3, Hit::ObjectOrigin),
    committed("CommittedObjectRayOrigin", FLOAT3, Hit::ObjectOrigin),
    candidate("CandidateObjectRayDirection", FLOAT3, Hit::ObjectDirection),
    committed("CommittedObjectRayDirection", FLOAT3, Hit::ObjectDirection),
    candidate("CandidateObjectToWorld3x4", FLOAT3X4, Hit::ObjectToWorld),
    committed("CommittedObjectToWorld3x4", FLOAT3X4, Hit::ObjectToWorld),
    candidate("CandidateObjectToWorld4x3", FLOAT4X3, Hit::ObjectToWorld),
    committed("CommittedObjectToWorld4x3", FLOAT4X3, Hit::ObjectToWorld),
    candidate("CandidateWorldToObject3x4", FLOAT3X4, Hit::WorldToObject),
    committed("CommittedWorldToObject3x4", FLOAT3X4, Hit::WorldToObject),
    candidate("CandidateWorldToObject4x3", FLOAT4X3, Hit::WorldToObject),
    committed("CommittedWorldToObject4x3", FLOAT4X3, Hit::WorldToObject),
    candidate("CandidateTriangleBarycentrics", FLOAT2, Hit::Barycentrics),
    committed("CommittedTriangleBarycentrics", FLOAT2, Hit::Barycentrics),
    candidate("CandidateTriangleFrontFace", BOOL, Hit::IsFrontFace),
    committed("CommittedTriangleFrontFace", BOOL, Hit::IsFrontFace),
];
