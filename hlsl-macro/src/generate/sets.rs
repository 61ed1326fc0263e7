//! A struct for each descriptor set, and the layout of the whole pipeline.

use std::collections::{BTreeMap, BTreeSet};

use hlsl_core::reflect::{
    Access, Block, Contents, Count, Data, DataKind, Descriptor, DescriptorKind, Dimension, Image, Reflection, Scalar,
};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::fields::RustType;
use super::formats::Format;
use super::names::{Namespace, constant_case, documentation, ident};
use super::structs::Structs;
use super::{Facade, number, optional, variant_name};
use crate::arguments::Shared;
use crate::problem::Problems;

/// A layout lists every set up to the last, so a set's number is bounded. Devices bind 4 to 32.
const MOST_SETS: u32 = 4096;

pub(super) struct Set<'a> {
    pub index: u32,
    pub name: Ident,
    pub descriptors: Vec<&'a Descriptor>,
    pub shared: Option<&'a Shared>,
}

/// The sets that are used or shared, in order.
pub(super) fn plan<'a>(
    reflection: &'a Reflection,
    shared: &'a [Shared],
    types: &mut Namespace,
    problems: &mut Problems,
) -> Vec<Set<'a>> {
    let mut sets = BTreeMap::new();
    let new = |index| Set { index, name: ident(&format!("Set{index}")), descriptors: Vec::new(), shared: None };
    for descriptor in &reflection.descriptors {
        sets.entry(descriptor.set).or_insert_with(|| new(descriptor.set)).descriptors.push(descriptor);
    }
    for item in shared {
        if let Some(index) = item.name.to_string().strip_prefix("Set").and_then(|index| index.parse().ok()) {
            sets.entry(index).or_insert_with(|| new(index)).shared = Some(item);
        }
    }
    if let Some(index) = sets.split_off(&MOST_SETS).keys().next() {
        problems.error(Span::call_site(), format!("set {index} is past the limit of {MOST_SETS} sets"));
    }
    sets.into_values().inspect(|set| _ = types.claim(&set.name.to_string())).collect()
}

impl Set<'_> {
    pub fn definition(&self, facade: &Facade, reflection: &Reflection, structs: &Structs) -> TokenStream {
        if let Some(shared) = self.shared {
            return shared.as_set(facade, &self.descriptors, &structs.signatures);
        }
        let (mut field_names, mut constant_names) =
            (Namespace::default(), Namespace::with(&["LAYOUT", "INDEX", "BINDINGS"]));
        let names = || self.descriptors.iter().map(|descriptor| descriptor.resources[0].name.as_str());
        let fields: Vec<_> = names().map(|name| field_names.claim(name)).collect();
        let constants: Vec<_> = names().map(|name| constant_names.claim(&constant_case(name))).collect();
        let docs = self.descriptors.iter().map(|descriptor| describe(descriptor));
        let constant_docs = fields.iter().map(|field| format!("The binding of `{field}`."));
        let types = self.descriptors.iter().map(|descriptor| field_type(facade, reflection, structs, descriptor));
        let bindings = self.descriptors.iter().map(|descriptor| binding(facade, structs, descriptor));
        let numbers = self.descriptors.iter().map(|descriptor| number(descriptor.binding));
        let lifetime = self.descriptors.iter().any(|it| it.count == Count::Unbounded).then(|| quote!('a,));
        let (name, index, title) =
            (&self.name, number(self.index), format!("The resources of descriptor set {}.", self.index));
        let (label, labels) = (name.to_string(), names());
        quote! {
            #[doc = #title]
            pub struct #name<#lifetime B: #facade::Backend = #facade::NoBackend> {
                #(#docs pub #fields: #types,)*
            }

            impl<#lifetime B: #facade::Backend> ::core::clone::Clone for #name<#lifetime B> {
                fn clone(&self) -> Self {
                    Self { #(#fields: #facade::clone(&self.#fields)),* }
                }
            }

            impl<#lifetime B: #facade::Backend> ::core::fmt::Debug for #name<#lifetime B> {
                fn fmt(&self, f: &mut #facade::Formatter<'_>) -> #facade::Formatted {
                    #facade::debug(f, #label, &[#(#labels),*], &[#(&self.#fields),*])
                }
            }

            impl<#lifetime> #name<#lifetime #facade::NoBackend> {
                /// Its bindings, in order.
                pub const LAYOUT: &'static [#facade::Binding] = &[#(Self::#constants),*];
                #(#[doc = #constant_docs] pub const #constants: #facade::Binding = #bindings;)*
            }

            impl<#lifetime B: #facade::Backend> #facade::DescriptorSet for #name<#lifetime B> {
                type Backend = B;
                const INDEX: u32 = #index;
                const BINDINGS: &'static [#facade::Binding] = self::#name::LAYOUT;

                fn for_each<'s>(&'s self, visit: &mut #facade::Visit<'s, '_, B>) {
                    #(#facade::Descriptors::for_each(&self.#fields, #numbers, visit);)*
                }
            }
        }
    }
}

fn describe(descriptor: &Descriptor) -> TokenStream {
    let declarations: Vec<_> =
        descriptor.resources.iter().map(|it| format!("`{} {}`", it.type_name, it.name)).collect();
    let ours = format!("Binding {}: {}.", descriptor.binding, declarations.join(", "));
    documentation(descriptor.resources[0].documentation.as_deref(), &ours)
}

fn field_type(facade: &Facade, reflection: &Reflection, structs: &Structs, descriptor: &Descriptor) -> TokenStream {
    let first = &descriptor.resources[0];
    let (name, parameters) = match (&first.contents, descriptor.kind) {
        // What a heap holds follows from the shader's uses, which come and go.
        _ if first.is_heap || !descriptor.has_one_type(&reflection.structs) => ("AnyResource", quote!()),
        (Contents::Single(data), DescriptorKind::UniformBuffer) => ("UniformBuffer", structs.rust_type(data).tokens),
        (Contents::Single(data), _) => ("StorageBuffer", structs.rust_type(data).tokens),
        (Contents::Elements { element, stride, .. }, _) => {
            let element = structs.rust_type(element).padded_to(facade, *stride);
            ("StorageBuffer", quote!([#element]))
        }
        (Contents::Image(image), kind) => {
            let (dimension, texel) = (dimension(image), RustType::scalar(facade, image.texel).tokens);
            let shaped = quote!(#facade::dimension::#dimension, #texel);
            match kind {
                DescriptorKind::UniformTexelBuffer => ("TexelBuffer", texel),
                DescriptorKind::StorageTexelBuffer => ("StorageTexelBuffer", texel),
                DescriptorKind::StorageImage => ("StorageTexture", shaped),
                DescriptorKind::InputAttachment => ("InputAttachment", shaped),
                DescriptorKind::CombinedImageSampler => ("CombinedTexture", shaped),
                _ => ("Texture", shaped),
            }
        }
        (Contents::Sampler { comparison: true, .. }, _) => ("ComparisonSampler", quote!()),
        (Contents::Sampler { .. }, _) => ("Sampler", quote!()),
        _ => ("AccelerationStructure", quote!()),
    };
    let name = ident(name);
    let element = quote!(#facade::#name<B, #parameters>);
    match descriptor.count {
        Count::One => element,
        Count::Array(count) => RustType::plain(element, 0, 1).repeated(count).tokens,
        _ => quote!(&'a [#element]),
    }
}

fn dimension(image: &Image) -> Ident {
    let has_samples = image.multisampled && image.dimension == Dimension::D2;
    ident(&format!(
        "{:?}{}{}",
        image.dimension,
        if has_samples { "Ms" } else { "" },
        if image.arrayed { "Array" } else { "" }
    ))
}

fn binding(facade: &Facade, structs: &Structs, descriptor: &Descriptor) -> TokenStream {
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

/// A call for each way in which the binding differs from one resource that is only read.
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
    match &first.contents {
        _ if first.is_heap => {}
        Contents::Single(Data { size, .. }) | Contents::Elements { stride: size, .. } => {
            calls.push(quote!(size(#size)))
        }
        Contents::Image(image) => calls.push(image_description(facade, image)),
        _ => {}
    }
    if resources.iter().any(|it| matches!(it.contents, Contents::Sampler { comparison: true, .. })) {
        calls.push(quote!(comparison()));
    }
    if descriptor.kind == DescriptorKind::Mutable {
        let kinds: BTreeSet<_> = resources.iter().map(|it| variant_name(it.kind)).collect();
        let kinds = kinds.iter();
        calls.push(quote!(mutable_kinds(&[#(#facade::DescriptorKind::#kinds),*])));
    }
    calls
}

fn image_description(facade: &Facade, image: &Image) -> TokenStream {
    let texel = ident(match image.texel {
        _ if image.is_depth => "Depth",
        Scalar::I32 | Scalar::I64 => "Sint",
        Scalar::U32 | Scalar::U64 => "Uint",
        _ => "Float",
    });
    let (dimension, format) =
        (dimension(image), optional(image.format.as_ref().map(|it| Format::of_image(it).tokens(facade))));
    let filtering = image.is_sampled;
    quote!(image(#facade::Dimension::#dimension, #facade::Texel::#texel, #format, #filtering))
}

/// `LAYOUT`, and a constant for each block of push constants.
pub(super) fn layout(facade: &Facade, reflection: &Reflection, sets: &[Set], structs: &Structs) -> TokenStream {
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
    let whole = optional(start.zip(end).map(|(start, end)| range(start, end.next_multiple_of(4))));
    let mut names = Namespace::default();
    let constants = blocks.iter().map(|block| {
        let suffix =
            block.stages.first().filter(|_| blocks.len() > 1).map(|stage| format!("_{}", stage.name().to_uppercase()));
        let name = names.claim(&format!("PUSH_CONSTANTS{}", suffix.unwrap_or_default()));
        let docs = documentation(block.documentation.as_deref(), &format!("The push constants `{}`.", block.name));
        let (ty, range) =
            (structs.rust_type(&block.data).tokens, range(first_byte(reflection, block), block.data.size));
        quote!(#docs pub const #name: #facade::PushConstants<#ty> = #facade::push_constants(#range);)
    });
    quote! {
        /// Its descriptor sets and push constants.
        pub const LAYOUT: #facade::Layout = #facade::layout(&[#(#set_layouts),*], #whole);
        #(#constants)*
    }
}

fn first_byte(reflection: &Reflection, block: &Block) -> u32 {
    let DataKind::Struct(index) = block.data.kind else { return 0 };
    reflection.structs[index].members.iter().map(|member| member.offset).min().unwrap_or(0) / 4 * 4
}
