//! Generates `LAYOUT`, which describes the whole pipeline layout, and the `PUSH_CONSTANTS` constants.
//!
//! Sets are listed by number, and a number that no shader uses has an empty set.

use hlsl_core::reflect::{Block, DataKind, Reflection};

use super::bindings::usage_bits;
use super::code::{self, Code, list};
use super::names::{Namespace, documentation};
use super::sets::Set;
use super::structs::Structs;

/// `LAYOUT`, and a constant for each block of push constants. It also returns the names of those.
pub(super) fn items(reflection: &Reflection, sets: &[Set], structs: &Structs) -> (Code, Vec<String>) {
    let blocks: Vec<_> = reflection.push_constants.iter().filter(|block| block.data.size > 0).collect();
    // Vulkan wants a push to name every stage that its bytes are visible to, so all blocks share one range.
    let stages = code::users(&blocks.iter().flat_map(|block| block.stages.clone()).collect::<Vec<_>>());
    let mut layout = descriptor_sets(sets);
    if let Some(start) = blocks.iter().map(|it| first_byte(reflection, it)).min() {
        let size = blocks.iter().fold(0, |end, it| it.data.size.max(end)) - start;
        layout = format!("__hlsl::with_push_range({layout}, {stages}, {start}, {size})");
    }
    let mut code = format!(
        "#[doc = \"Its descriptor sets and push constants.\"]
        pub const LAYOUT: __hlsl::Layout = {layout};"
    );
    let (mut names, mut taken) = (Namespace::default(), Vec::new());
    for block in &blocks {
        let suffix =
            block.stages.first().filter(|_| blocks.len() > 1).map(|stage| format!("_{}", stage.name().to_uppercase()));
        let name = names.claim(&format!("PUSH_CONSTANTS{}", suffix.unwrap_or_default()));
        let docs = documentation(block.documentation.as_deref(), &format!("The push constants `{}`.", block.name));
        let start = first_byte(reflection, block);
        let earlier = blocks.iter().filter(|other| first_byte(reflection, other) < start);
        let gap_start = earlier.fold(0, |end, other| other.data.size.min(start).max(end));
        let (ty, size) = (structs.rust_type(&block.data).code, block.data.size - start);
        let value = format!("__hlsl::push_constants({stages}, {start}, {size}, {gap_start})");
        code += &format!("{docs} pub const {name}: __hlsl::PushConstants<{ty}> = {value};");
        taken.push(name);
    }
    (code, taken)
}

/// An expression for the layout without its push constants.
fn descriptor_sets(sets: &[Set]) -> Code {
    let (mut layouts, mut shared) = (Vec::new(), Vec::new());
    for set in sets {
        layouts.resize(set.index as usize, "&[]".into());
        layouts.push(format!("{}::LAYOUT", set.name));
        if set.shared.is_some() {
            let used = list(set.descriptors.iter().map(|it| format!("[{}, {}]", it.binding, usage_bits(it))));
            shared.push(format!("({}, &[{used}])", set.index));
        }
    }
    let layout =
        if sets.is_empty() { "__hlsl::NO_SETS".into() } else { format!("__hlsl::layout(&[{}])", list(layouts)) };
    if shared.is_empty() { layout } else { format!("__hlsl::with_shared({layout}, &[{}])", list(shared)) }
}

/// The offset of a block's first member, rounded down to a multiple of 4 as Vulkan requires.
fn first_byte(reflection: &Reflection, block: &Block) -> u32 {
    let DataKind::Struct(index) = block.data.kind else { return 0 };
    reflection.structs[index].members.iter().map(|member| member.offset).min().unwrap_or(0) / 4 * 4
}
