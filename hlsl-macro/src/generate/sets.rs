//! Generates a struct for each descriptor set: `Set0`, `Set1` and so on.
//!
//! The struct has a field for each binding, typed by the resource's kind and contents, so a wrong or missing resource
//! fails to compile. A set that is shared from another module is checked and not generated.

use std::collections::BTreeMap;

use hlsl_core::reflect::{Contents, Count, Descriptor, DescriptorKind, Reflection};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::bindings::{binding, dimension};
use super::names::{Namespace, constant_case, documentation, ident};
use super::structs::Structs;
use super::types::RustType;
use super::{Facade, UNNAMED, number};
use crate::arguments::Shared;
use crate::problem::Problems;

/// The bound on a set's number, since a layout lists every set up to the last. Devices can bind 4 to 32.
const MAX_SETS: u32 = 4096;

pub(super) struct Set<'a> {
    pub index: u32,
    pub name: Ident,
    pub descriptors: Vec<&'a Descriptor>,
    pub shared: Option<&'a Shared>,
}

/// Lists the sets that are used or shared, in order, and claims their names.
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
    if let Some(index) = sets.split_off(&MAX_SETS).keys().next() {
        problems.error(Span::call_site(), format!("set {index} is past the limit of {MAX_SETS} sets"));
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
        let arrays = self.descriptors.iter().zip(&constants).filter(|(it, _)| it.count != Count::One);
        let slots = arrays.map(|(descriptor, constant)| {
            let array = &descriptor.resources[0].name;
            let (function, ty) =
                (constant_names.claim(&format!("{array}_at")), element_type(facade, reflection, structs, descriptor));
            let documentation = format!("A resource for one slot of `{array}`, to write by itself.");
            quote! {
                #[doc = #documentation]
                pub fn #function<B: #facade::Backend>(slot_index: u32, new_element: #ty) -> #facade::Element<B> {
                    #facade::element(&self::#name::#constant, slot_index, new_element)
                }
            }
        });
        let slots: Vec<_> = slots.collect();
        let unnamed = names().position(|name| name == UNNAMED).map(|index| {
            let (alias, constant) = (constant_names.claim("CONSTANTS"), &constants[index]);
            quote!(#[doc = "The binding of `cbuffer _`."] pub const #alias: #facade::Binding = Self::#constant;)
        });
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
                #unnamed
                #(#slots)*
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
    let element = element_type(facade, reflection, structs, descriptor);
    match descriptor.count {
        Count::One => element,
        Count::Array(count) => RustType::plain(element, 0, 1).repeated(count).tokens,
        _ => quote!(&'a [#element]),
    }
}

fn element_type(facade: &Facade, reflection: &Reflection, structs: &Structs, descriptor: &Descriptor) -> TokenStream {
    let first = &descriptor.resources[0];
    let (name, parameters) = match (&first.contents, descriptor.kind) {
        // The types in a heap change whenever the shader's code does, so its field takes any resource.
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
    quote!(#facade::#name<B, #parameters>)
}
