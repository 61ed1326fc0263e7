//! Generates the groups of a ray pipeline, and the record of each in its shader binding table.
//!
//! Groups are listed by region: ray generation, miss, callable and hit. Within a region they keep the order of the
//! entry points, or of `hit_groups`, so a miss shader's index is its place among the miss shaders.

use hlsl_core::Stage;
use hlsl_core::reflect::{RayTable, Reflection};

use super::code::{Code, list, optional, string};
use super::derives::Derives;
use super::names::{Namespace, constant_case, documentation};

/// The stages of each region, by its name in `hlsl::Region`.
const REGIONS: [(&str, &[Stage]); 4] = [
    ("Generation", &[Stage::RayGeneration]),
    ("Miss", &[Stage::Miss]),
    ("Callable", &[Stage::Callable]),
    ("Hit", &[Stage::ClosestHit, Stage::AnyHit, Stage::Intersection]),
];

fn record(region: &str, index: usize) -> Code {
    format!("__hlsl::Record::new(__hlsl::Region::{region}, {index})")
}

/// The record of an entry point that is a group by itself.
fn record_of(reflection: &Reflection, entry: usize) -> Option<Code> {
    let stage = reflection.entry_points[entry].stage;
    let (region, _) = REGIONS[..3].iter().find(|(_, stages)| stages.contains(&stage))?;
    Some(record(region, reflection.entry_points[..entry].iter().filter(|it| it.stage == stage).count()))
}

/// The `RECORD` of an entry point's module, if it has one.
pub(super) fn entry_items(reflection: &Reflection, entry: usize) -> Code {
    let Some(record) = reflection.ray_table.as_ref().and_then(|_| record_of(reflection, entry)) else {
        return Code::new();
    };
    format!(
        "#[doc = \"Its record in the shader binding table.\"]
        pub const RECORD: __hlsl::Record = {record};"
    )
}

/// `RAY_GROUPS`, and the module `hit_module` with the record of each hit group.
pub(super) fn items(reflection: &Reflection, table: &RayTable, derives: &Derives, hit_module: &str) -> Code {
    let mut groups = Vec::new();
    for (_, stages) in &REGIONS[..3] {
        for (index, entry) in reflection.entry_points.iter().enumerate() {
            if let Some(record) = stages.contains(&entry.stage).then(|| record_of(reflection, index)).flatten() {
                let name = string(entry.label.as_ref().unwrap_or(&entry.function));
                groups.push(format!("__hlsl::general_group({name}, {record}, {index})"));
            }
        }
    }
    let (mut names, mut constants) = (Namespace::default(), Code::new());
    for (index, group) in table.hit_groups.iter().enumerate() {
        let (label, name, record) = (&group.name, names.claim(&constant_case(&group.name)), record("Hit", index));
        let shaders = [group.closest_hit, group.any_hit, group.intersection];
        let shaders = list(shaders.iter().map(|shader| optional(shader.map(|index| index.to_string()))));
        groups.push(format!("__hlsl::hit_group({}, {record}, {shaders})", string(label)));
        let docs = documentation(None, &format!("The record of `{label}` in the shader binding table."));
        constants += &format!("{docs} pub const {name}: __hlsl::Record = {record};");
    }
    let data_sizes = list(REGIONS.iter().map(|(_, stages)| {
        let blocks = reflection.shader_records.iter().filter(|block| block.stages.iter().any(|it| stages.contains(it)));
        blocks.fold(0, |size, block| block.data.size.max(size)).to_string()
    }));
    let (RayTable { max_payload_size, max_attribute_size, .. }, groups, imports) =
        (table, list(groups), derives.imports());
    format!(
        "#[doc = \"The groups of the ray pipeline.\"]
        pub const RAY_GROUPS: __hlsl::RayGroups =
            __hlsl::ray_groups(&[{groups}], [{data_sizes}], {max_payload_size}, {max_attribute_size});

        #[doc = \"The record of each hit group.\"]
        pub mod {hit_module} {{ {imports} {constants} }}"
    )
}
