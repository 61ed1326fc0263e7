//! What an intrinsic does, for lowering to carry out.

use spirv::{BuiltIn, GlslStd450Op as Glsl, GroupOperation, Op};

use crate::gpu::number::{BinaryOp, NumberKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// Works on each lane alone, and on a matrix row by row.
    Lanes(Lanewise),
    Whole(Whole),
    Image(ImageAction),
    Memory(MemoryAction),
    Pipeline(PipelineAction),
    /// Refused, for this reason, where an entry point runs it. Shared headers hold such calls for Direct3D.
    Unsupported(&'static str),
}

/// One choice for each class of scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ByClass<T> {
    pub float: T,
    pub signed: T,
    pub unsigned: T,
}

impl<T> ByClass<T> {
    pub fn of(self, kind: NumberKind) -> T {
        match kind {
            _ if kind.is_float() => self.float,
            _ if kind.is_signed() => self.signed,
            _ => self.unsigned,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lanewise {
    Glsl(Glsl),
    /// With `-ffinite-math-only`, the `N` forms give way to the `F` forms.
    GlslByClass(ByClass<Glsl>),
    Spirv(Op),
    /// Vulkan's derivatives are of 32-bit floats only.
    Derivative(Op),
    Binary(BinaryOp),
    Bitcast,
    Select,
    Abs,
    Sign,
    Saturate,
    Reciprocal,
    Log10,
    Ldexp,
    MultiplyAdd,
    Modf,
    Frexp,
    SinCos,
    IsFinite,
    IsNormal,
    CountBits,
    ReverseBits,
    FirstBitHigh,
    FirstBitLow,
    HalfToFloat,
    FloatToHalf,
    JoinDouble,
    SplitDouble,
    NonUniform,
    /// Takes the subgroup scope, then the arguments.
    Wave(Op),
    WaveArithmetic(ByClass<Op>, GroupOperation),
    WaveAllEqual,
    QuadSwap(u32),
    /// `And` for `QuadAll`, `Or` for `QuadAny`.
    QuadVote(BinaryOp),
    InterpolateAtCentroid,
    InterpolateAtSample,
    InterpolateSnapped,
    AttributeAtVertex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Whole {
    Glsl(Glsl),
    Spirv(Op),
    /// `And` for `all`, `Or` for `any`.
    Reduce(BinaryOp),
    Dot,
    Mul,
    Transpose,
    Determinant,
    Lit,
    Dst,
    ColorToBytes,
    MaskedDifferences,
    AddUint64,
    Dot2Add,
    Dot4Add {
        signed: bool,
    },
    Pack,
    PackClamped {
        signed: bool,
    },
    Unpack,
    WaveCountBits(GroupOperation),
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
    Barrier {
        device: bool,
        group: bool,
        sync: bool,
    },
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
    DebugBreak,
    ExecutionMode,
    Emit,
    Cut,
    DispatchMesh,
    Terminate(Op),
    TraceRay,
    CallShader,
    ReportHit,
    TraceRayInline,
    /// A question about a ray query's candidate or committed hit.
    Query {
        op: Op,
        committed: bool,
    },
    IsNonOpaque,
}
