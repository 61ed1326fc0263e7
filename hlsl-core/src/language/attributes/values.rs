//! The values that attributes, annotations and modifiers carry, once their arguments are evaluated.

use crate::base::source::Span;
use crate::language::ids::GlobalId;
pub(crate) use crate::options::{RegisterClass, RegisterSlot};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

/// A semantic, split into its name and index: `TEXCOORD3` is `TEXCOORD` and 3. Names compare in any letter case.
#[derive(Clone, Debug)]
pub(crate) struct Semantic {
    pub name: String,
    pub index: u32,
    /// The whole of it as it was written.
    pub spelling: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Interpolation {
    pub linear: bool,
    pub flat: bool,
    pub no_perspective: bool,
    pub centroid: bool,
    pub sample: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Register {
    /// There is no slot in `register(space1)`.
    pub slot: Option<RegisterSlot>,
    pub space: Option<u32>,
}

/// The arguments of `vk::binding`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Binding {
    pub binding: u32,
    pub set: Option<u32>,
}

/// One dimension of a workgroup: a constant, or a specialization constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Fixed(u32),
    Specialized(GlobalId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Domain {
    Isoline,
    Triangle,
    Quad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Partitioning {
    Integer,
    Pow2,
    FractionalEven,
    FractionalOdd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OutputTopology {
    Point,
    Line,
    /// Only a mesh shader has this one.
    Triangle,
    TriangleClockwise,
    TriangleCounterclockwise,
}

/// An attribute that decides what kind of global a variable is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Storage {
    PushConstant,
    ShaderRecord,
    SpecializationConstant(u32),
    BuiltinInput(spirv::BuiltIn),
    BuiltinOutput(spirv::BuiltIn),
    /// The number of a SPIR-V storage class.
    Class(u32),
}

/// How an argument reaches an inline SPIR-V instruction, where that is not as a value.
#[derive(Clone, Copy)]
pub(crate) enum Passing {
    Reference,
    Literal,
}

pub(super) const DOMAINS: &[(&str, Domain)] =
    &[("isoline", Domain::Isoline), ("tri", Domain::Triangle), ("quad", Domain::Quad)];
pub(super) const PARTITIONINGS: &[(&str, Partitioning)] = &[
    ("integer", Partitioning::Integer),
    ("pow2", Partitioning::Pow2),
    ("fractional_even", Partitioning::FractionalEven),
    ("fractional_odd", Partitioning::FractionalOdd),
];
pub(super) const TOPOLOGIES: &[(&str, OutputTopology)] = &[
    ("point", OutputTopology::Point),
    ("line", OutputTopology::Line),
    ("triangle", OutputTopology::Triangle),
    ("triangle_cw", OutputTopology::TriangleClockwise),
    ("triangle_ccw", OutputTopology::TriangleCounterclockwise),
];
