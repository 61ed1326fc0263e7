//! The attributes that matter when a function is an entry point.

use super::{FunctionId, GlobalId};
use crate::stage::Stage;
use crate::types::Spanned;

/// The checker evaluates each. Which ones a stage needs, and which go together, is for the interface to say.
#[derive(Clone, Debug, Default)]
pub(crate) struct EntryAttributes {
    pub stage: Option<Spanned<Stage>>,
    pub threads: Option<Spanned<[Extent; 3]>>,
    pub domain: Option<Spanned<Domain>>,
    pub partitioning: Option<Spanned<Partitioning>>,
    pub output_topology: Option<Spanned<OutputTopology>>,
    pub output_control_points: Option<Spanned<u32>>,
    pub patch_constant_function: Option<Spanned<FunctionId>>,
    pub max_vertex_count: Option<Spanned<u32>>,
    pub instances: Option<Spanned<u32>>,
    /// Attributes that only ask for a mode, such as `earlydepthstencil` and `vk::stencil_ref_less_equal_back`.
    pub modes: Vec<Spanned<spirv::ExecutionMode>>,
}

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
    /// A mesh shader's.
    Triangle,
    TriangleClockwise,
    TriangleCounterclockwise,
}
