//! What an intrinsic does, for lowering to carry out.

use spirv::BuiltIn;

use super::math::{Formula, VectorFormula};
use crate::gpu::number::BinaryOp;
use crate::gpu::operation::{Barrier, Command, Derivative, Math, RayQueryOp, Scan, Terminator, Wave};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// Works on each lane alone, and on a matrix row by row.
    Lanes(Lanewise),
    /// Takes each vector or matrix as a whole.
    Whole(Whole),
    Image(ImageAction),
    Memory(MemoryAction),
    Pipeline(PipelineAction),
    /// Refused, for this reason, where an entry point runs it. Shared headers hold such calls for Direct3D.
    Unsupported(&'static str),
}

impl Action {
    /// Whether it does anything that lasts, beyond writing to its `out` arguments.
    pub fn has_side_effects(self) -> bool {
        use MemoryAction::{Dereference, Dimensions, LoadBytes, LoadElement, PointerCast, RawLoad};
        use PipelineAction::{Builtin, IsHelperLane, IsNonOpaque, Query, TraceRayInline};
        match self {
            Self::Memory(it) => {
                !matches!(it, LoadElement | LoadBytes | Dimensions | RawLoad | Dereference | PointerCast)
            }
            Self::Pipeline(it) => !matches!(it, Builtin(_) | IsHelperLane | TraceRayInline | Query(_) | IsNonOpaque),
            Self::Lanes(_) | Self::Whole(_) | Self::Image(_) | Self::Unsupported(_) => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lanewise {
    Math(Math),
    Formula(Formula),
    Binary(BinaryOp),
    Bitcast,
    Select,
    NonUniform,
    Derivative(Derivative),
    Wave(Wave),
    InterpolateAtCentroid,
    InterpolateAtSample,
    InterpolateSnapped,
    AttributeAtVertex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Whole {
    Math(Math),
    Formula(VectorFormula),
    IsResident,
    WaveCountBits(Scan),
    WaveMatch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ImageAction {
    /// These say, in order, what the `float` and gradient arguments after the coordinate are.
    Sample(&'static [SampleOperand]),
    /// `tex2D` and its kin.
    LegacySample(LegacyMode),
    Gather {
        component: u8,
    },
    Load,
    SubpassLoad,
    /// 0 for the clamped level, 1 for the unclamped.
    QueryLod(u32),
    Dimensions,
    SamplePosition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SampleOperand {
    Compare,
    Bias,
    Level,
    /// Takes no argument.
    LevelZero,
    GradientX,
    GradientY,
}

/// What a Direct3D 9 sampling function does with its coordinate's `w`, or its further arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LegacyMode {
    Plain,
    Level,
    Bias,
    Project,
    Gradients,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MemoryAction {
    Atomic(Atomic),
    AtomicOnBytes(Atomic),
    WideAtomicOnBytes(Atomic),
    Barrier(Barrier),
    /// `Barrier(memory, semantics)`, which takes those as constant flags.
    BarrierByFlags,
    LoadElement,
    LoadBytes,
    StoreBytes,
    Dimensions,
    /// Gives the counter before it goes up, or after it goes down.
    Count {
        up: bool,
    },
    Append,
    Consume,
    RawLoad,
    RawStore,
    /// `BufferPointer::Get`.
    Dereference,
    PointerCast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Atomic {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
    Exchange,
    CompareExchange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PipelineAction {
    /// A 3x4 matrix is the transpose of Vulkan's, here and in `Query`.
    Builtin(BuiltIn),
    IsHelperLane,
    Clip,
    Printf,
    /// The call's arguments are the command's operands.
    Command(Command),
    ExecutionMode,
    Emit,
    Cut,
    DispatchMesh,
    Terminate(Terminator),
    TraceRay,
    CallShader,
    ReportHit,
    TraceRayInline,
    Query(RayQueryOp),
    IsNonOpaque,
}
