//! Generates the groups of a ray pipeline, and the record of each in its shader binding table.
//!
//! Groups are listed by region: ray generation, miss, callable and hit. Within a region they keep the order of the
//! entry points, or of `hit_groups`, so a miss shader's index is its place among the miss shaders.

use hlsl_core::Stage;
use hlsl_core::reflect::{RayTable, Reflection};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::{Namespace, constant_case, ident};
use super::{Facade, number};

/// The stages of each region, by its name in `hlsl::Region`.
const REGIONS: [(&str, &[Stage]); 4] = [
    ("Generation", &[Stage::RayGeneration]),
    ("Miss", &[Stage::Miss]),
    ("Callable", &[Stage::Callable]),
    ("Hit", &[Stage::ClosestHit, Stage::AnyHit, Stage::Intersection]),
];

fn record(facade: &Facade, region: &str, index: usize) -> TokenStream {
    let (region, index) = (ident(region), number(index));
    quote!(#facade::Record::new(#facade::Region::#region, #index))
}

/// The record of an entry point that is a group by itself.
fn record_of(facade: &Facade, reflection: &Reflection, entry: usize) -> Option<TokenStream> {
    let stage = reflection.entry_points[entry].stage;
    let (region, _) = REGIONS[..3].iter().find(|(_, stages)| stages.contains(&stage))?;
    Some(record(facade, region, reflection.entry_points[..entry].iter().filter(|it| it.stage == stage).count()))
}

/// The `RECORD` of an entry point's module, if it has one.
pub(super) fn entry_items(facade: &Facade, reflection: &Reflection, entry: usize) -> Option<TokenStream> {
    let record = reflection.ray_table.as_ref().and_then(|_| record_of(facade, reflection, entry))?;
    Some(quote! {
        /// Its record in the shader binding table.
        pub const RECORD: #facade::Record = #record;
    })
}

/// `RAY_GROUPS`, and the module `hit_module` with the record of each hit group.
pub(super) fn items(facade: &Facade, reflection: &Reflection, table: &RayTable, hit_module: &Ident) -> TokenStream {
    let mut groups = Vec::new();
    for (_, stages) in &REGIONS[..3] {
        for (index, entry) in reflection.entry_points.iter().enumerate().filter(|(_, it)| stages.contains(&it.stage)) {
            let (name, record, shader) =
                (entry.label.as_ref().unwrap_or(&entry.function), record_of(facade, reflection, index), number(index));
            groups.push(quote!(#facade::general_group(#name, #record, #shader)));
        }
    }
    let (mut names, mut constants) = (Namespace::default(), TokenStream::new());
    for (index, group) in table.hit_groups.iter().enumerate() {
        let (label, name, record) =
            (&group.name, names.claim(&constant_case(&group.name)), record(facade, "Hit", index));
        let shaders = [group.closest_hit, group.any_hit, group.intersection];
        let shaders = shaders.map(|shader| super::optional(shader.map(number).map(|it| quote!(#it))));
        groups.push(quote!(#facade::hit_group(#label, #record, #(#shaders),*)));
        let documentation = format!("The record of `{label}` in the shader binding table.");
        constants.extend(quote!(#[doc = #documentation] pub const #name: #facade::Record = #record;));
    }
    let data_sizes = REGIONS.map(|(_, stages)| {
        let blocks = reflection.shader_records.iter().filter(|block| block.stages.iter().any(|it| stages.contains(it)));
        number(blocks.map(|block| block.data.size).max().unwrap_or(0))
    });
    let ([payload, attributes], imports) =
        ([table.max_payload_size, table.max_attribute_size].map(number), facade.imports());
    quote! {
        /// The groups of the ray pipeline.
        pub const RAY_GROUPS: #facade::RayGroups = #facade::ray_groups(&[#(#groups),*], [#(#data_sizes),*], #payload, #attributes);

        /// The record of each hit group.
        pub mod #hit_module { #imports #constants }
    }
}
