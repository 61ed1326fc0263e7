//! The SPIR-V instruction for each of the IR's operations.

use spirv::{GlslStd450Op as Glsl, GroupOperation, Op as Core};

use crate::gpu::number::{BinaryOp, NumberKind};
use crate::gpu::operation::{Combiner, Derivative, HitProperty, ImageQuery, Math, RayQueryOp, Scan, Terminator, Wave};

#[derive(Clone, Copy)]
pub(super) enum MathOpcode {
    Core(Core),
    /// The instruction takes the IR's two operands in the other order. The IR's rows are SPIR-V's columns, so every
    /// product is transposed.
    Swapped(Core),
    Glsl(Glsl),
}

fn by_kind<T>(kind: NumberKind, float: T, signed: T, unsigned: T) -> T {
    match kind {
        _ if kind.is_float() => float,
        _ if kind.is_signed() => signed,
        _ => unsigned,
    }
}

/// `kind` is that of the operands.
pub(super) fn binary(op: BinaryOp, kind: NumberKind) -> Core {
    use Core::*;
    let (float, signed, unsigned) = match op {
        BinaryOp::And | BinaryOp::Multiply if matches!(kind, NumberKind::Bool) => return LogicalAnd,
        BinaryOp::Or if matches!(kind, NumberKind::Bool) => return LogicalOr,
        BinaryOp::Equal if matches!(kind, NumberKind::Bool) => return LogicalEqual,
        BinaryOp::NotEqual | BinaryOp::Xor if matches!(kind, NumberKind::Bool) => return LogicalNotEqual,
        BinaryOp::And => return BitwiseAnd,
        BinaryOp::Or => return BitwiseOr,
        BinaryOp::Xor => return BitwiseXor,
        BinaryOp::ShiftLeft => return ShiftLeftLogical,
        BinaryOp::ShiftRight => return if kind.is_signed() { ShiftRightArithmetic } else { ShiftRightLogical },
        BinaryOp::Add => (FAdd, IAdd, IAdd),
        BinaryOp::Subtract => (FSub, ISub, ISub),
        BinaryOp::Multiply => (FMul, IMul, IMul),
        BinaryOp::Divide => (FDiv, SDiv, UDiv),
        BinaryOp::Remainder => (FRem, SRem, UMod),
        BinaryOp::Equal => (FOrdEqual, IEqual, IEqual),
        BinaryOp::NotEqual => (FOrdNotEqual, INotEqual, INotEqual),
        BinaryOp::Less => (FOrdLessThan, SLessThan, ULessThan),
        BinaryOp::LessEqual => (FOrdLessThanEqual, SLessThanEqual, ULessThanEqual),
        BinaryOp::Greater => (FOrdGreaterThan, SGreaterThan, UGreaterThan),
        BinaryOp::GreaterEqual => (FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual),
    };
    by_kind(kind, float, signed, unsigned)
}

/// `kind` is that of the result.
pub(super) fn math(op: Math, kind: NumberKind) -> MathOpcode {
    MathOpcode::Glsl(match op {
        Math::Abs => by_kind(kind, Glsl::FAbs, Glsl::SAbs, Glsl::SAbs),
        Math::Sign => by_kind(kind, Glsl::FSign, Glsl::SSign, Glsl::SSign),
        Math::Min => by_kind(kind, Glsl::FMin, Glsl::SMin, Glsl::UMin),
        Math::Max => by_kind(kind, Glsl::FMax, Glsl::SMax, Glsl::UMax),
        Math::Clamp => by_kind(kind, Glsl::FClamp, Glsl::SClamp, Glsl::UClamp),
        Math::MinIgnoringNan => Glsl::NMin,
        Math::MaxIgnoringNan => Glsl::NMax,
        Math::ClampIgnoringNan => Glsl::NClamp,
        Math::RoundEven => Glsl::RoundEven,
        Math::Trunc => Glsl::Trunc,
        Math::Floor => Glsl::Floor,
        Math::Ceil => Glsl::Ceil,
        Math::Fract => Glsl::Fract,
        Math::Radians => Glsl::Radians,
        Math::Degrees => Glsl::Degrees,
        Math::Sin => Glsl::Sin,
        Math::Cos => Glsl::Cos,
        Math::Tan => Glsl::Tan,
        Math::Asin => Glsl::Asin,
        Math::Acos => Glsl::Acos,
        Math::Atan => Glsl::Atan,
        Math::Atan2 => Glsl::Atan2,
        Math::Sinh => Glsl::Sinh,
        Math::Cosh => Glsl::Cosh,
        Math::Tanh => Glsl::Tanh,
        Math::Pow => Glsl::Pow,
        Math::Exp => Glsl::Exp,
        Math::Exp2 => Glsl::Exp2,
        Math::Log => Glsl::Log,
        Math::Log2 => Glsl::Log2,
        Math::Sqrt => Glsl::Sqrt,
        Math::InverseSqrt => Glsl::InverseSqrt,
        Math::Step => Glsl::Step,
        Math::SmoothStep => Glsl::SmoothStep,
        Math::Fma => Glsl::Fma,
        Math::Length => Glsl::Length,
        Math::Distance => Glsl::Distance,
        Math::Cross => Glsl::Cross,
        Math::Normalize => Glsl::Normalize,
        Math::FaceForward => Glsl::FaceForward,
        Math::Reflect => Glsl::Reflect,
        Math::Refract => Glsl::Refract,
        Math::Determinant => Glsl::Determinant,
        Math::Lerp => Glsl::FMix,
        Math::Modf => Glsl::ModfStruct,
        Math::Frexp => Glsl::FrexpStruct,
        Math::FirstBitHigh if kind.is_signed() => Glsl::FindSMsb,
        Math::FirstBitHigh => Glsl::FindUMsb,
        Math::FirstBitLow => Glsl::FindILsb,
        Math::PackHalves => Glsl::PackHalf2x16,
        Math::UnpackHalves => Glsl::UnpackHalf2x16,
        Math::IsNan => return MathOpcode::Core(Core::IsNan),
        Math::IsInf => return MathOpcode::Core(Core::IsInf),
        Math::CountBits => return MathOpcode::Core(Core::BitCount),
        Math::ReverseBits => return MathOpcode::Core(Core::BitReverse),
        Math::ExtractBits if kind.is_signed() => return MathOpcode::Core(Core::BitFieldSExtract),
        Math::ExtractBits => return MathOpcode::Core(Core::BitFieldUExtract),
        Math::InsertBits => return MathOpcode::Core(Core::BitFieldInsert),
        Math::All => return MathOpcode::Core(Core::All),
        Math::Any => return MathOpcode::Core(Core::Any),
        Math::DotBytes => return MathOpcode::Core(if kind.is_signed() { Core::SDot } else { Core::UDot }),
        Math::Dot => return MathOpcode::Core(Core::Dot),
        Math::Transpose => return MathOpcode::Core(Core::Transpose),
        Math::MatrixTimesScalar => return MathOpcode::Core(Core::MatrixTimesScalar),
        Math::MatrixTimesVector => return MathOpcode::Swapped(Core::VectorTimesMatrix),
        Math::VectorTimesMatrix => return MathOpcode::Swapped(Core::MatrixTimesVector),
        Math::MatrixTimesMatrix => return MathOpcode::Swapped(Core::MatrixTimesMatrix),
    })
}

pub(super) fn derivative(op: Derivative) -> Core {
    match op {
        Derivative::X => Core::DPdx,
        Derivative::Y => Core::DPdy,
        Derivative::CoarseX => Core::DPdxCoarse,
        Derivative::CoarseY => Core::DPdyCoarse,
        Derivative::FineX => Core::DPdxFine,
        Derivative::FineY => Core::DPdyFine,
        Derivative::Width => Core::Fwidth,
    }
}

/// `kind` is that of the result.
pub(super) fn wave(op: Wave, kind: NumberKind) -> Core {
    use Core::*;
    match op {
        Wave::IsFirstLane => GroupNonUniformElect,
        Wave::All => GroupNonUniformAll,
        Wave::Any => GroupNonUniformAny,
        Wave::AllEqual => GroupNonUniformAllEqual,
        Wave::Ballot => GroupNonUniformBallot,
        Wave::CountBits(_) => GroupNonUniformBallotBitCount,
        Wave::Match => GroupNonUniformPartitionEXT,
        Wave::ReadFirst => GroupNonUniformBroadcastFirst,
        Wave::ReadLane => GroupNonUniformShuffle,
        Wave::Combine(Combiner::Sum, _) => by_kind(kind, GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd),
        Wave::Combine(Combiner::Product, _) => {
            by_kind(kind, GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul)
        }
        Wave::Combine(Combiner::Min, _) => by_kind(kind, GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin),
        Wave::Combine(Combiner::Max, _) => by_kind(kind, GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax),
        Wave::Combine(Combiner::And, _) => GroupNonUniformBitwiseAnd,
        Wave::Combine(Combiner::Or, _) => GroupNonUniformBitwiseOr,
        Wave::Combine(Combiner::Xor, _) => GroupNonUniformBitwiseXor,
        Wave::QuadReadLane => GroupNonUniformQuadBroadcast,
        Wave::QuadReadAcross(_) => GroupNonUniformQuadSwap,
        Wave::QuadAll => GroupNonUniformQuadAllKHR,
        Wave::QuadAny => GroupNonUniformQuadAnyKHR,
    }
}

pub(super) fn scan(scan: Scan) -> GroupOperation {
    match scan {
        Scan::Whole => GroupOperation::Reduce,
        Scan::Prefix => GroupOperation::ExclusiveScan,
        Scan::MaskedPrefix => GroupOperation::PartitionedExclusiveScanEXT,
    }
}

pub(super) fn image_query(query: ImageQuery) -> Core {
    match query {
        ImageQuery::Size => Core::ImageQuerySize,
        ImageQuery::SizeOfLevel => Core::ImageQuerySizeLod,
        ImageQuery::Levels => Core::ImageQueryLevels,
        ImageQuery::Samples => Core::ImageQuerySamples,
    }
}

pub(super) fn ray_query(op: RayQueryOp) -> Core {
    use Core::*;
    match op {
        RayQueryOp::Start => RayQueryInitializeKHR,
        RayQueryOp::Proceed => RayQueryProceedKHR,
        RayQueryOp::Abort => RayQueryTerminateKHR,
        RayQueryOp::CommitTriangle => RayQueryConfirmIntersectionKHR,
        RayQueryOp::CommitProcedural => RayQueryGenerateIntersectionKHR,
        RayQueryOp::Flags => RayQueryGetRayFlagsKHR,
        RayQueryOp::TMin => RayQueryGetRayTMinKHR,
        RayQueryOp::WorldOrigin => RayQueryGetWorldRayOriginKHR,
        RayQueryOp::WorldDirection => RayQueryGetWorldRayDirectionKHR,
        RayQueryOp::IsCandidateOpaque => RayQueryGetIntersectionCandidateAABBOpaqueKHR,
        RayQueryOp::Candidate(property) | RayQueryOp::Committed(property) => match property {
            HitProperty::Kind => RayQueryGetIntersectionTypeKHR,
            HitProperty::T => RayQueryGetIntersectionTKHR,
            HitProperty::InstanceIndex => RayQueryGetIntersectionInstanceIdKHR,
            HitProperty::InstanceId => RayQueryGetIntersectionInstanceCustomIndexKHR,
            HitProperty::HitGroupOffset => RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
            HitProperty::GeometryIndex => RayQueryGetIntersectionGeometryIndexKHR,
            HitProperty::PrimitiveIndex => RayQueryGetIntersectionPrimitiveIndexKHR,
            HitProperty::ObjectOrigin => RayQueryGetIntersectionObjectRayOriginKHR,
            HitProperty::ObjectDirection => RayQueryGetIntersectionObjectRayDirectionKHR,
            HitProperty::ObjectToWorld => RayQueryGetIntersectionObjectToWorldKHR,
            HitProperty::WorldToObject => RayQueryGetIntersectionWorldToObjectKHR,
            HitProperty::Barycentrics => RayQueryGetIntersectionBarycentricsKHR,
            HitProperty::IsFrontFace => RayQueryGetIntersectionFrontFaceKHR,
        },
    }
}

pub(super) fn terminator(terminator: Terminator) -> Core {
    match terminator {
        Terminator::IgnoreHit => Core::IgnoreIntersectionKHR,
        Terminator::AcceptHitAndEndSearch => Core::TerminateRayKHR,
        Terminator::DispatchMesh => Core::EmitMeshTasksEXT,
    }
}
