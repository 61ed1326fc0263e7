//! Generates `COLOR_TARGETS` from a pixel shader's outputs.

use hlsl_core::reflect::Entry;

use super::bindings::texel;
use super::code::{Code, list, string};
use super::vertex::attributes_of;

pub(super) fn items(entry: &Entry) -> Code {
    let mut targets = Vec::new();
    for output in &entry.outputs {
        let (scalar, components, locations) = attributes_of(&output.data);
        let (name, texel, blend_index) = (string(&output.name), texel(scalar), output.blend_index);
        for location in output.location..output.location + locations {
            let place = targets.partition_point(|(earlier, _)| *earlier <= (location, blend_index));
            let target = format!(
                "__hlsl::color_target({name}, __hlsl::Texel::{texel}, {location}, {blend_index}, {components})"
            );
            targets.insert(place, ((location, blend_index), target));
        }
    }
    format!(
        "#[doc = \"The colour targets that the pixel shader writes, in the order of their locations.\"]
        pub const COLOR_TARGETS: &[__hlsl::ColorTarget] = &[{}];",
        list(targets.into_iter().map(|(_, target)| target))
    )
}
