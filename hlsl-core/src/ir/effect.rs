//! What an operation does besides giving its result, which decides how passes may treat it.

use super::{ImageOp, ImageOpKind, ImageOperand, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Its result depends on its operands alone.
    Pure,
    /// Its result depends on memory, so it stays in order with writes. It goes if it is unused.
    Read,
    /// Its result depends on which other invocations run it, so it stays in its region.
    Convergent,
    /// It always stays, and may change any memory that it can name.
    Write,
    /// A construct, a phi, or the end of a region.
    Control,
}

impl Op {
    #[inline]
    pub fn effect(self) -> Effect {
        use Op::*;
        match self {
            Unary(_)
            | Binary(_)
            | Convert
            | Bitcast
            | Select
            | Glsl(_)
            | Construct
            | Extract(_)
            | Insert(_)
            | Index
            | InsertAt
            | Shuffle(_)
            | Access
            | Descriptor(_)
            | Contents
            | Counter
            | Length
            | TexelPointer
            | Dereference { .. }
            | NonUniform
            | Interpolate(_) => Effect::Pure,
            Load | NewRayQuery | Watch(_) => Effect::Read,
            Store | Atomic(_) | Inline(_) | Printf(_) | Call(_) | Discard | Declare(_) => Effect::Write,
            Image(image) => image.effect(),
            Spirv(op) => core_effect(op),
            Phi | If(_) | Switch(_) | Loop(_) | Block(_) | Exit(_) | Continue(_) | BreakIf(_) | Return
            | Terminate(_) | Unreachable => Effect::Control,
        }
    }

    /// Whether it compares values between the invocations of a quad.
    pub fn takes_derivatives(self) -> bool {
        match self {
            Op::Image(image) => image.takes_derivatives(),
            Op::Spirv(op) => is_derivative(op),
            _ => false,
        }
    }
}

impl ImageOp {
    fn effect(self) -> Effect {
        match self.kind {
            ImageOpKind::Store => Effect::Write,
            ImageOpKind::Load => Effect::Read,
            _ if self.takes_derivatives() => Effect::Convergent,
            _ => Effect::Pure,
        }
    }

    pub fn takes_derivatives(self) -> bool {
        let is_explicit = self.operands.has(ImageOperand::Lod) || self.operands.has(ImageOperand::GradientX);
        self.kind == ImageOpKind::QueryLod || (self.kind == ImageOpKind::Sample && !is_explicit)
    }
}

fn is_derivative(op: spirv::Op) -> bool {
    (spirv::Op::DPdx as u32..=spirv::Op::FwidthCoarse as u32).contains(&(op as u32))
}

/// Whether `op` works across a wave.
pub(crate) fn is_wave_operation(op: spirv::Op) -> bool {
    use spirv::Op::*;
    (GroupNonUniformElect as u32..=GroupNonUniformQuadSwap as u32).contains(&(op as u32))
        || matches!(op, GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR | GroupNonUniformPartitionEXT)
}

fn core_effect(op: spirv::Op) -> Effect {
    use spirv::Op::*;
    let is_between = |first: spirv::Op, last: spirv::Op| first as u32 <= op as u32 && op as u32 <= last as u32;
    match op {
        // Conversions, arithmetic, comparisons and bit operations.
        _ if is_between(ConvertFToU, BitCount) => Effect::Pure,
        Transpose | SDot | UDot | SUDot | ImageSparseTexelsResident => Effect::Pure,
        ImageQuerySize | ImageQuerySizeLod | ImageQueryLevels | ImageQuerySamples => Effect::Pure,
        IsHelperInvocationEXT | RayQueryGetIntersectionTypeKHR => Effect::Read,
        _ if is_between(RayQueryGetRayTMinKHR, RayQueryGetIntersectionWorldToObjectKHR) => Effect::Read,
        _ if is_derivative(op) || is_wave_operation(op) => Effect::Convergent,
        _ => Effect::Write,
    }
}
