//! Generates the constant that describes one binding of a set, such as `Set0::ALBEDO`.
//!
//! A reflected descriptor goes in, and a constant expression of type `hlsl::Binding` comes out. It states only what
//! differs from the defaults, which keeps the code short for rustc.

use std::collections::BTreeSet;

use hlsl_core::reflect::{Access, Contents, Count, Data, Descriptor, DescriptorKind, Dimension, Image, Scalar};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::formats::Format;
use super::names::ident;
use super::structs::Structs;
use super::{Facade, number, optional, variant_name};

/// The name of an image's shape in `hlsl::dimension`, such as `D2Array`.
pub(super) fn dimension(image: &Image) -> Ident {
    let has_samples = image.multisampled && image.dimension == Dimension::D2;
    ident(&format!(
        "{:?}{}{}",
        image.dimension,
        if has_samples { "Ms" } else { "" },
        if image.arrayed { "Array" } else { "" }
    ))
}

pub(super) fn binding(facade: &Facade, structs: &Structs, descriptor: &Descriptor) -> TokenStream {
    let (first, resources) = (&descriptor.resources[0], &descriptor.resources);
    let (name, kind) = (&first.name, variant_name(descriptor.kind));
    let signatures = resources.iter().map(|resource| structs.signatures.resource(resource));
    let ([set, binding], stages) =
        ([descriptor.set, descriptor.binding].map(number), facade.stages(&descriptor.stages));
    let details = details(facade, descriptor);
    quote! {
        #facade::described(#name, #set, #binding, #facade::DescriptorKind::#kind, #stages, &[#(#signatures),*]) #(.#details)* .0
    }
}

/// A builder call for each way in which the binding differs from the default, which is one read-only resource.
fn details(facade: &Facade, descriptor: &Descriptor) -> Vec<TokenStream> {
    let (first, resources, mut calls) = (&descriptor.resources[0], &descriptor.resources, Vec::new());
    match descriptor.count {
        Count::One => {}
        Count::Array(count) => calls.push(quote!(array(#count))),
        _ => calls.push(quote!(unbounded())),
    }
    if first.access != Access::Read {
        let access = variant_name(first.access);
        calls.push(quote!(access(#facade::Access::#access)));
    }
    if usage_bits(descriptor) != 1 {
        let bits = number(usage_bits(descriptor));
        calls.push(quote!(usage(#bits)));
    }
    match &first.contents {
        _ if first.is_heap => {}
        Contents::Single(Data { size, .. }) => calls.push(quote!(one_value(#size))),
        Contents::Elements { stride, .. } => calls.push(quote!(stride(#stride))),
        Contents::Image(image) => calls.push(image_description(facade, image)),
        _ => {}
    }
    if resources.iter().any(|it| matches!(it.contents, Contents::Sampler { comparison: true, .. })) {
        calls.push(quote!(comparison()));
    }
    if matches!(first.contents, Contents::Sampler { filtering: false, .. }) {
        calls.push(quote!(unfiltered()));
    }
    if matches!(&first.contents, Contents::Image(image) if image.is_atomic) {
        calls.push(quote!(atomic()));
    }
    if descriptor.kind == DescriptorKind::Mutable {
        let kinds: BTreeSet<_> = resources.iter().map(|it| variant_name(it.kind)).collect();
        let kinds = kinds.iter();
        calls.push(quote!(mutable_kinds(&[#(#facade::DescriptorKind::#kinds),*])));
    }
    calls
}

/// The usage as the facade unpacks it.
pub(super) fn usage_bits(Descriptor { usage, .. }: &Descriptor) -> u32 {
    u32::from(usage.reads) | u32::from(usage.writes) << 1 | u32::from(usage.atomics) << 2
}

/// The name in `hlsl::Texel` for texels of this type.
pub(super) fn texel(scalar: Scalar) -> Ident {
    ident(match scalar {
        Scalar::I16 | Scalar::I32 | Scalar::I64 => "Sint",
        Scalar::Bool | Scalar::U16 | Scalar::U32 | Scalar::U64 => "Uint",
        _ => "Float",
    })
}

fn image_description(facade: &Facade, image: &Image) -> TokenStream {
    let texel = if image.is_depth { ident("Depth") } else { texel(image.texel) };
    let (dimension, format) =
        (dimension(image), optional(image.format.as_ref().map(|it| Format::of_image(it).tokens(facade))));
    let filtering = image.is_sampled;
    quote!(image(#facade::Dimension::#dimension, #facade::Texel::#texel, #format, #filtering))
}
