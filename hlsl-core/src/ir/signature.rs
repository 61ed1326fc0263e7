//! The one table of what each operation does and takes: its effect, its convergence and its types.
//!
//! Passes read the first two columns to know what they may move, merge or delete. The validator checks the third.

use super::typing::{self, Class, Pattern, Typing};
use super::{ImageOp, ImageOpKind, ImageOperand, Op, Type};
use crate::gpu::number::NumberKind;
use crate::gpu::operation::{
    Barrier, Combiner, Command, HitProperty, ImageQuery, Math, RayQueryOp, Scan, Terminator, Wave,
};

#[derive(Clone, Copy)]
pub(crate) struct Signature {
    pub effect: Effect,
    pub convergence: Convergence,
    pub(super) typing: Typing,
}

/// What an operation has to do with memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Its result does not depend on memory, and it changes none.
    Pure,
    /// Its result depends on memory, so it stays in order with writes. It is deleted if nothing uses it.
    Read,
    /// It may change any memory that it can name, so it always stays.
    Write,
    /// It is a construct, a phi, or the end of a region.
    Control,
}

/// Which other invocations take part in an operation. Unless that is none, it must stay in its region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Convergence {
    None,
    /// It compares values across a quad, all four of whose invocations must run it.
    Derivative,
    /// Its result depends on which invocations of the wave run it.
    Wave,
    /// Every invocation of the workgroup or patch must run it.
    Group,
}

const VOID: Pattern = Pattern::Exactly(Type::VOID);
const BOOL: Pattern = Pattern::Exactly(Type::BOOL);
const U32: Pattern = Pattern::Exactly(Type::U32);
const F32: Pattern = Pattern::Exactly(Type::F32);
const F32X2: Pattern = Pattern::Exactly(Type::vector(NumberKind::F32, 2));
const F32X3: Pattern = Pattern::Exactly(Type::vector(NumberKind::F32, 3));
/// A wave's mask has one bit for each of up to 128 invocations.
const MASK: Pattern = Pattern::Exactly(Type::vector(NumberKind::U32, 4));
const ANY: Pattern = Pattern::T(Class::Any);
const NUMBERS: Pattern = Pattern::T(Class::Number);
const FLOATS: Pattern = Pattern::T(Class::Float);
const INTEGERS: Pattern = Pattern::T(Class::Integer);

impl Op {
    pub fn signature(self) -> Signature {
        use Effect::{Control, Pure, Read, Write};
        use Pattern::{Buffer, Handle, Image, Pointer, Query};
        use Typing::{Patterns, Rule};
        let (effect, typing) = match self {
            Op::Unary(_) => (Pure, Patterns(&[ANY], ANY)),
            Op::Binary(op) if op.is_comparison() => (Pure, Patterns(&[ANY, ANY], Pattern::Bools)),
            Op::Binary(_) => (Pure, Patterns(&[ANY, ANY], ANY)),
            Op::Convert => (Pure, Rule(typing::convert)),
            Op::Bitcast => (Pure, Rule(typing::bitcast)),
            Op::Select => (Pure, Patterns(&[Pattern::Bools, ANY, ANY], ANY)),
            Op::Math(op) => (Pure, math(op)),
            Op::Copy | Op::NonUniform => (Pure, Patterns(&[ANY], ANY)),

            Op::Construct => (Pure, Rule(typing::construct)),
            Op::Extract(_) | Op::Insert(_) => (Pure, Rule(typing::fixed_part)),
            Op::Index => (Pure, Rule(typing::index)),
            Op::InsertAt => (Pure, Patterns(&[ANY, Pattern::Lane, Pattern::Integer], ANY)),
            Op::Shuffle(_) => (Pure, Rule(typing::shuffle)),

            Op::Access => (Pure, Rule(typing::access)),
            Op::Load => (Read, Rule(typing::load)),
            Op::UniformLoad => (Write, Rule(typing::load)),
            Op::Store => (Write, Rule(typing::store)),
            Op::Atomic(_) => (Write, Rule(typing::atomic)),
            Op::Descriptor(_) => (Pure, Rule(typing::descriptor)),
            Op::Contents | Op::Counter => (Pure, Patterns(&[Buffer], Pointer)),
            Op::Length => (Pure, Patterns(&[Buffer], U32)),
            Op::TexelPointer => (Pure, Patterns(&[Image, INTEGERS, Pattern::Integer], Pointer)),
            Op::Dereference { .. } => (Pure, Patterns(&[Pattern::Exactly(Type::U64)], Pointer)),
            Op::Barrier(_) => (Write, Patterns(&[], VOID)),

            Op::Image(ImageOp { kind: ImageOpKind::Store, .. }) => (Write, Rule(typing::image)),
            Op::Image(ImageOp { kind: ImageOpKind::Load, .. }) => (Read, Rule(typing::image)),
            Op::Image(_) => (Pure, Rule(typing::image)),
            Op::ImageQuery(ImageQuery::SizeOfLevel) => (Pure, Patterns(&[Image, Pattern::Integer], INTEGERS)),
            Op::ImageQuery(ImageQuery::Size) => (Pure, Patterns(&[Image], INTEGERS)),
            Op::ImageQuery(ImageQuery::Levels | ImageQuery::Samples) => (Pure, Patterns(&[Image], U32)),
            Op::IsResident => (Pure, Patterns(&[U32], BOOL)),

            Op::Derivative(_) => (Pure, Patterns(&[FLOATS], FLOATS)),
            Op::Interpolate(_) => (Pure, Rule(typing::interpolate)),
            Op::IsHelper => (Read, Patterns(&[], BOOL)),
            Op::Discard => (Write, Patterns(&[], VOID)),
            Op::Wave(op) => (Read, wave(op)),
            Op::NewRayQuery => (Read, Patterns(&[], Handle)),
            Op::RayQuery(RayQueryOp::Start) => {
                (Write, Patterns(&[Query, Handle, U32, U32, F32X3, F32, F32X3, F32], VOID))
            }
            Op::RayQuery(RayQueryOp::Proceed) => (Write, Patterns(&[Query], BOOL)),
            Op::RayQuery(RayQueryOp::Abort | RayQueryOp::CommitTriangle) => (Write, Patterns(&[Query], VOID)),
            Op::RayQuery(RayQueryOp::CommitProcedural) => (Write, Patterns(&[Query, F32], VOID)),
            Op::RayQuery(RayQueryOp::Flags) => (Read, Patterns(&[Query], U32)),
            Op::RayQuery(RayQueryOp::TMin) => (Read, Patterns(&[Query], F32)),
            Op::RayQuery(RayQueryOp::WorldOrigin | RayQueryOp::WorldDirection) => (Read, Patterns(&[Query], F32X3)),
            Op::RayQuery(RayQueryOp::IsCandidateOpaque) => (Read, Patterns(&[Query], BOOL)),
            Op::RayQuery(RayQueryOp::Candidate(property) | RayQueryOp::Committed(property)) => {
                (Read, Patterns(&[Query], hit(property)))
            }
            Op::Command(op) => (Write, command(op)),

            Op::Call(_) => (Write, Rule(typing::call)),
            Op::Inline(_) | Op::Printf(_) => (Write, Typing::Unchecked),
            Op::DebugAddress(_) => (Write, Patterns(&[Pointer], VOID)),
            Op::DebugValue(_) => (Read, Typing::Unchecked),

            Op::If(_) | Op::BreakIf(_) => (Control, Patterns(&[BOOL], VOID)),
            Op::Switch(_) => (Control, Patterns(&[Pattern::Integer], VOID)),
            Op::Block(_) | Op::Unreachable => (Control, Patterns(&[], VOID)),
            Op::Loop(_) | Op::Continue(_) | Op::Exit(_) => (Control, Rule(typing::edge)),
            Op::Return => (Control, Rule(typing::result)),
            Op::Terminate(Terminator::DispatchMesh) => (Control, Patterns(&[U32, U32, U32, Pointer], VOID)),
            Op::Terminate(_) => (Control, Patterns(&[], VOID)),
            Op::Phi => (Control, Typing::Unchecked),
        };
        let convergence = match self {
            Op::Derivative(_) => Convergence::Derivative,
            Op::Image(image) if image.takes_derivatives() => Convergence::Derivative,
            Op::Wave(_) => Convergence::Wave,
            Op::Barrier(Barrier { waits: true, .. }) | Op::UniformLoad | Op::Command(Command::AwaitControlPoints) => {
                Convergence::Group
            }
            _ => Convergence::None,
        };
        Signature { effect, convergence, typing }
    }

    pub fn effect(self) -> Effect {
        self.signature().effect
    }

    pub fn takes_derivatives(self) -> bool {
        !self.is_arithmetic() && matches!(self.signature().convergence, Convergence::Derivative)
    }

    /// Whether each lane of the result depends only on the same lane of each operand.
    pub fn is_lanewise_math(self) -> bool {
        use Math::{Cross, FaceForward, Normalize, Reflect};
        let Op::Math(op) = self else { return false };
        let Typing::Patterns(operands, Pattern::T(_)) = math(op) else { return false };
        !matches!(op, Cross | Normalize | FaceForward | Reflect)
            && operands.iter().all(|it| matches!(it, Pattern::T(_)))
    }

    /// Whether an operand may be the handle of a resource, which the operation uses.
    pub fn uses_handles(self) -> bool {
        if self.is_arithmetic() {
            return false;
        }
        match self.signature().typing {
            Typing::Patterns(operands, _) => operands.iter().any(|pattern| pattern.is_handle()),
            _ => matches!(self, Op::Image(_) | Op::Inline(_)),
        }
    }
}

impl ImageOp {
    /// Whether the mip level comes from how the coordinate changes across the quad.
    pub fn takes_derivatives(self) -> bool {
        let is_explicit = self.operands.has(ImageOperand::Lod) || self.operands.has(ImageOperand::GradientX);
        self.kind == ImageOpKind::QueryLod || (self.kind == ImageOpKind::Sample && !is_explicit)
    }
}

fn math(op: Math) -> Typing {
    use Math::*;
    use Pattern::{Bools, Lane, Matrix, Pair};
    use Typing::{Patterns, Rule};
    match op {
        Abs | Sign => Patterns(&[NUMBERS], NUMBERS),
        Min | Max => Patterns(&[NUMBERS, NUMBERS], NUMBERS),
        Clamp => Patterns(&[NUMBERS, NUMBERS, NUMBERS], NUMBERS),
        RoundEven | Trunc | Floor | Ceil | Fract | Radians | Degrees | Sqrt | InverseSqrt | Normalize => {
            Patterns(&[FLOATS], FLOATS)
        }
        Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Exp | Exp2 | Log | Log2 => {
            Patterns(&[FLOATS], FLOATS)
        }
        MinIgnoringNan | MaxIgnoringNan | Atan2 | Pow | Step | Cross | Reflect => Patterns(&[FLOATS, FLOATS], FLOATS),
        ClampIgnoringNan | Lerp | SmoothStep | Fma | FaceForward => Patterns(&[FLOATS, FLOATS, FLOATS], FLOATS),
        Modf | Frexp => Patterns(&[FLOATS], Pair),
        IsNan | IsInf => Patterns(&[FLOATS], Bools),
        CountBits | ReverseBits | FirstBitHigh | FirstBitLow => Patterns(&[INTEGERS], INTEGERS),
        ExtractBits => Patterns(&[INTEGERS, U32, U32], INTEGERS),
        InsertBits => Patterns(&[INTEGERS, INTEGERS, U32, U32], INTEGERS),
        DotBytes => Patterns(&[U32, U32], INTEGERS),
        PackHalves => Patterns(&[F32X2], U32),
        UnpackHalves => Patterns(&[U32], F32X2),
        All | Any => Patterns(&[Pattern::T(Class::Bool)], BOOL),
        Length => Patterns(&[FLOATS], Lane),
        Dot | Distance => Patterns(&[FLOATS, FLOATS], Lane),
        Refract => Patterns(&[FLOATS, FLOATS, Lane], FLOATS),
        Determinant => Patterns(&[Matrix], FLOATS),
        Transpose | MatrixTimesScalar | MatrixTimesVector | VectorTimesMatrix | MatrixTimesMatrix => {
            Rule(typing::linear_algebra)
        }
    }
}

fn wave(op: Wave) -> Typing {
    use Typing::Patterns;
    match op {
        Wave::IsFirstLane => Patterns(&[], BOOL),
        Wave::All | Wave::Any | Wave::QuadAll | Wave::QuadAny => Patterns(&[BOOL], BOOL),
        Wave::AllEqual => Patterns(&[ANY], BOOL),
        Wave::Ballot => Patterns(&[BOOL], MASK),
        Wave::CountBits(_) => Patterns(&[MASK], U32),
        Wave::Match => Patterns(&[ANY], MASK),
        Wave::ReadFirst | Wave::QuadReadAcross(_) => Patterns(&[ANY], ANY),
        Wave::ReadLane | Wave::QuadReadLane => Patterns(&[ANY, U32], ANY),
        Wave::Combine(_, Scan::MaskedPrefix) => Patterns(&[NUMBERS, MASK], NUMBERS),
        Wave::Combine(Combiner::And | Combiner::Or | Combiner::Xor, _) => Patterns(&[INTEGERS], INTEGERS),
        Wave::Combine(..) => Patterns(&[NUMBERS], NUMBERS),
    }
}

fn hit(property: HitProperty) -> Pattern {
    use HitProperty::*;
    match property {
        Kind | InstanceIndex | InstanceId | HitGroupOffset | GeometryIndex | PrimitiveIndex => U32,
        T => F32,
        ObjectOrigin | ObjectDirection => F32X3,
        ObjectToWorld | WorldToObject => Pattern::Matrix,
        Barycentrics => F32X2,
        IsFrontFace => BOOL,
    }
}

fn command(op: Command) -> Typing {
    use Command::*;
    use Pattern::{Handle, Pointer};
    use Typing::Patterns;
    match op {
        EmitVertex { .. } | EndPrimitive { .. } | AwaitControlPoints | BeginInterlock | EndInterlock | DebugBreak => {
            Patterns(&[], VOID)
        }
        SetMeshOutputs => Patterns(&[U32, U32], VOID),
        TraceRay => Patterns(&[Handle, U32, U32, U32, U32, U32, F32X3, F32, F32X3, F32, Pointer], VOID),
        CallShader => Patterns(&[U32, Pointer], VOID),
        ReportHit => Patterns(&[F32, U32], BOOL),
        ReadClock => Patterns(&[U32], Pattern::Exactly(Type::U64)),
    }
}
