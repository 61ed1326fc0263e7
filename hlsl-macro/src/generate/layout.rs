//! Generates `LAYOUT`, which describes the whole pipeline layout, and the `PUSH_CONSTANTS` constants.
//!
//! Sets are listed by number, and a number that no shader uses has an empty set.

use hlsl_core::reflect::{Block, DataKind, Reflection};
use proc_macro2::TokenStream;
use quote::quote;

use super::bindings::usage_bits;
use super::names::{Namespace, documentation};
use super::sets::Set;
use super::structs::Structs;
use super::{Facade, number, optional};

/// `LAYOUT`, and a constant for each block of push constants. It also returns the names of those.
pub(super) fn items(
    facade: &Facade,
    reflection: &Reflection,
    sets: &[Set],
    structs: &Structs,
) -> (TokenStream, Vec<String>) {
    let set_layouts = (0..sets.last().map_or(0, |last| last.index + 1)).map(|index| {
        let name = sets.iter().find(|set| set.index == index).map(|set| &set.name);
        name.map_or_else(|| quote!(&[]), |name| quote!(self::#name::LAYOUT))
    });
    let blocks: Vec<_> = reflection.push_constants.iter().filter(|block| block.data.size > 0).collect();
    // Vulkan wants a push to name every stage that its bytes are visible to, so all blocks share one range.
    let stages = facade.stages(&blocks.iter().flat_map(|block| block.stages.clone()).collect::<Vec<_>>());
    let range = |start: u32, end: u32| {
        let [offset, size] = [start, end - start].map(number);
        quote!(#facade::push_range(#stages, #offset, #size))
    };
    let (start, end) =
        (blocks.iter().map(|it| first_byte(reflection, it)).min(), blocks.iter().map(|it| it.data.size).max());
    let whole = optional(start.zip(end).map(|(start, end)| range(start, end)));
    let (mut names, mut taken) = (Namespace::default(), Vec::new());
    let constants = blocks.iter().map(|block| {
        let suffix =
            block.stages.first().filter(|_| blocks.len() > 1).map(|stage| format!("_{}", stage.name().to_uppercase()));
        let name = names.claim(&format!("PUSH_CONSTANTS{}", suffix.unwrap_or_default()));
        taken.push(name.to_string());
        let docs = documentation(block.documentation.as_deref(), &format!("The push constants `{}`.", block.name));
        let start = first_byte(reflection, block);
        let earlier = blocks.iter().filter(|other| first_byte(reflection, other) < start);
        let gap_start = number(earlier.map(|other| other.data.size.min(start)).max().unwrap_or(0));
        let (ty, range) = (structs.rust_type(&block.data).tokens, range(start, block.data.size));
        quote!(#docs pub const #name: #facade::PushConstants<#ty> = #facade::push_constants(#range, #gap_start);)
    });
    let shared = sets.iter().filter(|set| set.shared.is_some()).map(|set| {
        let used =
            set.descriptors.iter().map(|it| [it.binding, usage_bits(it)].map(number)).map(|it| quote!([#(#it),*]));
        let index = number(set.index);
        quote!((#index, &[#(#used),*]))
    });
    let tokens = quote! {
        /// Its descriptor sets and push constants.
        pub const LAYOUT: #facade::Layout = #facade::layout(&[#(#set_layouts),*], #whole, &[#(#shared),*]);
        #(#constants)*
    };
    (tokens, taken)
}

/// The offset of a block's first member, rounded down to a multiple of 4 as Vulkan requires.
fn first_byte(reflection: &Reflection, block: &Block) -> u32 {
    let DataKind::Struct(index) = block.data.kind else { return 0 };
    reflection.structs[index].members.iter().map(|member| member.offset).min().unwrap_or(0) / 4 * 4
}
