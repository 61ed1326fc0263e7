//! Generates `COLOR_TARGETS` from a pixel shader's outputs.

use hlsl_core::reflect::Entry;
use proc_macro2::TokenStream;
use quote::quote;

use super::bindings::texel;
use super::vertex::attributes_of;
use super::{Facade, number};

pub(super) fn items(facade: &Facade, entry: &Entry) -> TokenStream {
    let mut targets = Vec::new();
    for output in &entry.outputs {
        let (scalar, components, locations) = attributes_of(&output.data);
        for location in output.location..output.location + locations {
            let (name, texel) = (&output.name, texel(scalar));
            let numbers = [location, output.blend_index, components.into()].map(number);
            let target = quote!(#facade::color_target(#name, #facade::Texel::#texel, #(#numbers),*));
            targets.push(((location, output.blend_index), target));
        }
    }
    targets.sort_by_key(|(place, _)| *place);
    let targets = targets.into_iter().map(|(_, target)| target);
    quote! {
        /// The colour targets that the pixel shader writes, in the order of their locations.
        pub const COLOR_TARGETS: &[#facade::ColorTarget] = &[#(#targets),*];
    }
}
