//! The attributes that matter when a function is an entry point.

use super::{FunctionId, GlobalId};
use crate::base::stage::Stage;
use crate::language::types::Spanned;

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

impl EntryAttributes {
    /// Takes in those of a later declaration of the same function.
    pub fn merge(&mut self, later: Self) {
        self.stage = later.stage.or(self.stage);
        self.threads = later.threads.or(self.threads);
        self.domain = later.domain.or(self.domain);
        self.partitioning = later.partitioning.or(self.partitioning);
        self.output_topology = later.output_topology.or(self.output_topology);
        self.output_control_points = later.output_control_points.or(self.output_control_points);
        self.max_vertex_count = later.max_vertex_count.or(self.max_vertex_count);
        self.instances = later.instances.or(self.instances);
        self.modes.retain(|mode| later.modes.iter().all(|other| other.value != mode.value));
        self.modes.extend(later.modes);
    }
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
