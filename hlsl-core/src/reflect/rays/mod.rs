//! Puts the entry points of a ray pipeline into groups, and checks the data that passes between those that can meet.
//!
//! Vulkan checks none of this: a payload of the wrong type is read as garbage. `shaders` finds what each entry point
//! sends and receives, `groups` makes the table, and `check` compares the two.

mod check;
mod groups;
mod shaders;

use self::shaders::RayShader;
use super::structs::{Describer, StructTable, UnitTypes};
use crate::base::diagnostic::Reports;
use crate::base::source::Sources;
use crate::front::typed::{Program, Reach};
use crate::interface::stage_io::EntryPoint;
use crate::options::{HostOptions, Options};

/// The groups of a ray pipeline.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RayTable {
    /// The hit groups, in the order of their records. The other shaders are a group each, in the order of the entry
    /// points.
    pub hit_groups: Vec<HitGroup>,
    /// The size in bytes of the largest payload.
    pub max_payload_size: u32,
    /// The size in bytes of the largest hit attributes.
    pub max_attribute_size: u32,
}

/// The shaders that a ray runs when it hits one geometry. Each is an index into the entry points.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct HitGroup {
    /// Its name.
    pub name: String,
    /// Its closest-hit shader.
    pub closest_hit: Option<usize>,
    /// Its any-hit shader.
    pub any_hit: Option<usize>,
    /// Its intersection shader. A group without one is for triangles.
    pub intersection: Option<usize>,
}

/// The ray shaders of one variant.
#[derive(Default)]
pub(super) struct RayShaders {
    shaders: Vec<RayShader>,
    /// The structs that pass between them. The host never sees those, so they stay out of the reflection.
    table: StructTable,
}

impl RayShaders {
    /// Adds an entry point, if it is for a ray stage. `index` is its place among all the entry points.
    pub fn add(&mut self, unit: Unit, entry_point: &EntryPoint, index: usize, reach: &Reach) {
        if shaders::is_ray_stage(entry_point.stage) {
            let mut types = UnitTypes::new(unit.program, unit.options);
            let mut describer = Describer::new(unit.program, unit.sources, &mut self.table, &mut types);
            self.shaders.push(RayShader::new(&mut describer, entry_point, index, unit.label, reach));
        }
    }

    /// Reports data that disagrees. Returns the table if the options say that these are a whole pipeline.
    pub fn finish(self, options: &HostOptions, reports: &mut Reports) -> Option<RayTable> {
        let is_whole = options.is_ray_pipeline && !self.shaders.is_empty() || !options.hit_groups.is_empty();
        let errors = reports.error_count();
        let table = is_whole.then(|| groups::table(&self.shaders, options, reports));
        if reports.error_count() == errors {
            check::check(&self.shaders, table.as_ref(), &self.table.structs, reports);
        }
        table
    }
}

/// The source that an entry point comes from.
#[derive(Clone, Copy)]
pub(super) struct Unit<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
    pub options: &'a Options,
    pub label: Option<&'a str>,
}
