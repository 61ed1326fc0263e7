//! The stages of the graphics, compute and ray-tracing pipelines, their names, and sets of them.
//!
//! A stage has two names: the macro's (`fragment`) and HLSL's (`pixel`). Messages use HLSL's.

use std::fmt;

/// The pipeline stage that an entry point runs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// A vertex shader.
    Vertex,
    /// A hull shader, which Vulkan calls tessellation control.
    Hull,
    /// A domain shader, which Vulkan calls tessellation evaluation.
    Domain,
    /// A geometry shader.
    Geometry,
    /// An amplification shader, which Vulkan calls task.
    Amplification,
    /// A mesh shader.
    Mesh,
    /// A pixel shader.
    Fragment,
    /// A compute shader.
    Compute,
    /// A ray generation shader.
    RayGeneration,
    /// An intersection shader.
    Intersection,
    /// An any-hit shader.
    AnyHit,
    /// A closest-hit shader.
    ClosestHit,
    /// A miss shader.
    Miss,
    /// A callable shader.
    Callable,
}

/// The numbers of lanes in a wave that `[WaveSize]` allows. In Vulkan the host asks for one, on the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct WaveSize {
    /// The fewest lanes.
    pub min: u32,
    /// The most lanes.
    pub max: u32,
    /// The number that the shader prefers, if it states one.
    pub preferred: Option<u32>,
}

impl Stage {
    pub(crate) const ALL: [Stage; 14] = {
        use Stage::*;
        [
            Vertex,
            Hull,
            Domain,
            Geometry,
            Amplification,
            Mesh,
            Fragment,
            Compute,
            RayGeneration,
            Intersection,
            AnyHit,
            ClosestHit,
            Miss,
            Callable,
        ]
    };

    /// Every name that [`Self::named`] takes. The first fourteen are those of [`Self::name`], in the order of the
    /// stages.
    #[doc(hidden)]
    pub const NAMES: &[&str] = &[
        "vertex",
        "hull",
        "domain",
        "geometry",
        "amplification",
        "mesh",
        "fragment",
        "compute",
        "ray_generation",
        "intersection",
        "any_hit",
        "closest_hit",
        "miss",
        "callable",
        "pixel",
        "task",
        "raygeneration",
        "anyhit",
        "closesthit",
    ];

    /// Its name as the macro spells it: `fragment`, `closest_hit`.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The stage that has this name in the macro, or in HLSL's `[shader("...")]`.
    pub fn named(name: &str) -> Option<Self> {
        let name = if name == "task" { "amplification" } else { name };
        Self::ALL.into_iter().find(|stage| stage.name() == name || stage.attribute_name() == name)
    }

    /// The stage's name in HLSL's `[shader("...")]`.
    pub(crate) fn attribute_name(self) -> &'static str {
        match self {
            Stage::Vertex => "vertex",
            Stage::Hull => "hull",
            Stage::Domain => "domain",
            Stage::Geometry => "geometry",
            Stage::Amplification => "amplification",
            Stage::Mesh => "mesh",
            Stage::Fragment => "pixel",
            Stage::Compute => "compute",
            Stage::RayGeneration => "raygeneration",
            Stage::Intersection => "intersection",
            Stage::AnyHit => "anyhit",
            Stage::ClosestHit => "closesthit",
            Stage::Miss => "miss",
            Stage::Callable => "callable",
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.attribute_name())
    }
}

/// A set of stages, with one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct StageSet(u16);

impl StageSet {
    pub const ALL: Self = Self::of(&Stage::ALL);

    pub const fn of(stages: &[Stage]) -> Self {
        let (mut bits, mut index) = (0, 0);
        while index < stages.len() {
            bits |= 1 << stages[index] as u16;
            index += 1;
        }
        Self(bits)
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn contains(self, stage: Stage) -> bool {
        self.0 & (1 << stage as u16) != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Stage> {
        Stage::ALL.into_iter().filter(move |&stage| self.contains(stage))
    }
}

/// The set displays as a list in a sentence: "pixel, compute and mesh".
impl fmt::Display for StageSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.iter().map(Stage::attribute_name).collect();
        match names.split_last() {
            Some((last, [])) => f.write_str(last),
            Some((last, others)) => write!(f, "{} and {last}", others.join(", ")),
            None => f.write_str("no"),
        }
    }
}
