//! The operations that a GPU offers beyond its operators, named by what they mean.
//!
//! The table of intrinsics names these, and so do the IR's instructions. `ir/signature.rs` gives each one's effect
//! and operand types, and each back end spells it in its own way.

/// A function of values alone. As with an operator, the operands' kind decides between signed, unsigned and float.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Math {
    Abs,
    /// Gives -1, 0 or 1 in the operand's own type.
    Sign,
    /// `Min`, `Max` and `Clamp` give an undefined result for a NaN.
    Min,
    Max,
    Clamp,
    /// These three give the other operand where one is a NaN, as Direct3D does.
    MinIgnoringNan,
    MaxIgnoringNan,
    ClampIgnoringNan,
    RoundEven,
    Trunc,
    Floor,
    Ceil,
    Fract,
    Radians,
    Degrees,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Pow,
    Exp,
    Exp2,
    Log,
    Log2,
    Sqrt,
    InverseSqrt,
    Lerp,
    Step,
    SmoothStep,
    Fma,
    /// Gives the pair of the fraction and the whole part.
    Modf,
    /// Gives the pair of the mantissa and the exponent.
    Frexp,
    IsNan,
    IsInf,

    CountBits,
    ReverseBits,
    /// Finds the highest bit that differs from the sign. Where there is none, it gives all ones.
    FirstBitHigh,
    FirstBitLow,
    /// Takes `[word, offset, width]`. A signed word's field is extended by its sign.
    ExtractBits,
    /// Takes `[word, field, offset, width]`.
    InsertBits,
    /// Rounds two floats to halves, and puts the first in the low bits of a word.
    PackHalves,
    UnpackHalves,
    /// The dot product of two words that hold four bytes each. The result's kind says whether the bytes are signed.
    DotBytes,

    All,
    Any,
    Dot,
    Length,
    Distance,
    Cross,
    Normalize,
    FaceForward,
    Reflect,
    Refract,

    Determinant,
    Transpose,
    /// In the four products a matrix is a list of rows, a vector on the left is a row, and one on the right a column.
    MatrixTimesScalar,
    MatrixTimesVector,
    VectorTimesMatrix,
    MatrixTimesMatrix,
}

/// How a value changes between the neighbouring pixels of a quad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Derivative {
    X,
    Y,
    CoarseX,
    CoarseY,
    FineX,
    FineY,
    /// The sum of the magnitudes of `X` and `Y`.
    Width,
}

/// An exchange among the active invocations of a wave, which Vulkan calls a subgroup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Wave {
    IsFirstLane,
    All,
    Any,
    AllEqual,
    /// Gives the mask of the invocations whose operand is true.
    Ballot,
    /// Counts the bits of a mask that belong to the invocations which the scan covers.
    CountBits(Scan),
    /// Gives the mask of the invocations whose operand equals this one's.
    Match,
    ReadFirst,
    /// Takes `[value, lane]`.
    ReadLane,
    Combine(Combiner, Scan),
    /// Takes `[value, lane]`, where the lane counts within the quad.
    QuadReadLane,
    QuadReadAcross(QuadAxis),
    QuadAll,
    QuadAny,
}

/// How a wave operation joins the values of several invocations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Combiner {
    Sum,
    Product,
    Min,
    Max,
    And,
    Or,
    Xor,
}

/// Whose values a wave operation joins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scan {
    /// Every active invocation's.
    Whole,
    /// Those of the active invocations before this one.
    Prefix,
    /// Those of the earlier invocations that are in a mask, which is the last operand.
    MaskedPrefix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum QuadAxis {
    X,
    Y,
    Diagonal,
}

/// Orders accesses to memory, and may make the invocations of a workgroup wait for one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Barrier {
    /// It orders accesses to buffers and images.
    pub resources: bool,
    /// It orders accesses to the workgroup's own memory.
    pub workgroup_memory: bool,
    /// Which invocations see the accesses in that order.
    pub scope: MemoryScope,
    /// No invocation goes on until the whole workgroup has arrived.
    pub waits: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MemoryScope {
    Workgroup,
    Device,
}

impl Barrier {
    /// The barrier with the narrowest scope that covers everyone who can see the memory that it orders.
    pub const fn new(resources: bool, workgroup_memory: bool, waits: bool) -> Self {
        let scope = if resources { MemoryScope::Device } else { MemoryScope::Workgroup };
        Self { resources, workgroup_memory, scope, waits }
    }

    pub const fn orders_memory(self) -> bool {
        self.resources || self.workgroup_memory
    }
}

/// A question about an image as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ImageQuery {
    /// The size of an image that has no mip levels. An array's number of layers comes last.
    Size,
    /// The same for one mip level, which is the second operand.
    SizeOfLevel,
    Levels,
    Samples,
}

/// A step of an inline ray query, or a question about it. The query's handle is the first operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RayQueryOp {
    /// Takes `[query, scene, flags, mask, origin, t_min, direction, t_max]`.
    Start,
    Proceed,
    Abort,
    CommitTriangle,
    /// Takes `[query, t]`.
    CommitProcedural,
    Flags,
    TMin,
    WorldOrigin,
    WorldDirection,
    IsCandidateOpaque,
    Candidate(HitProperty),
    Committed(HitProperty),
}

/// What a ray query knows of a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HitProperty {
    Kind,
    T,
    InstanceIndex,
    /// The number that the application gave the instance.
    InstanceId,
    HitGroupOffset,
    GeometryIndex,
    PrimitiveIndex,
    ObjectOrigin,
    ObjectDirection,
    /// The two transforms have four rows of three.
    ObjectToWorld,
    WorldToObject,
    Barycentrics,
    IsFrontFace,
}

/// A request to the pipeline that runs the shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Command {
    /// Sends the outputs on as a vertex. The stream is `None` where the geometry shader has only one.
    EmitVertex {
        stream: Option<u16>,
    },
    EndPrimitive {
        stream: Option<u16>,
    },
    /// Takes `[vertices, primitives]`.
    SetMeshOutputs,
    /// Waits until every invocation of a hull shader has written its control point.
    AwaitControlPoints,
    /// Takes `[scene, flags, mask, hit_group, stride, miss, origin, t_min, direction, t_max, payload]`.
    TraceRay,
    /// Takes `[index, data]`.
    CallShader,
    /// Takes `[t, kind]`, and tells whether the hit was accepted.
    ReportHit,
    /// Overlapping pixels run the code between these two one at a time, in the order of their primitives.
    BeginInterlock,
    EndInterlock,
    /// Takes a scope, numbered as in `vk::ReadClock`.
    ReadClock,
    DebugBreak,
}

/// A way for an invocation to end other than by returning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Terminator {
    IgnoreHit,
    AcceptHitAndEndSearch,
    /// Takes `[x, y, z, payload]`.
    DispatchMesh,
}
