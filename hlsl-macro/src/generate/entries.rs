//! Generates a module for each entry point, with its code, name, stage and requirements.
//!
//! Without permutations these are constants. With permutations they are functions of a `Variant`, and variants with the
//! same code share it. A lone entry point's items are also exported from the outer module.

use std::collections::{BTreeSet, HashMap};
use std::ffi::CString;

use hlsl_core::reflect::{Entry, Requirements};
use hlsl_core::{Pipeline, Shader, Stage};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::names::{Namespace, documentation, ident};
use super::variants::VariantKey;
use super::vertex::VertexItems;
use super::{Facade, number, optional, rays, targets};
use crate::arguments::{Arguments, Input};

pub(super) fn items<'a>(
    facade: &Facade,
    pipeline: &'a Pipeline,
    arguments: &Arguments,
    key: Option<&VariantKey>,
    vertex: Vec<VertexItems>,
    types: &mut Namespace,
) -> TokenStream {
    let entries = &pipeline.reflection.entry_points;
    let is_by_stage = matches!(arguments.input, Some(Input::Files(_)));
    let usual = |entry: &'a Entry| if is_by_stage { entry.stage.name() } else { &entry.function };
    let names: Vec<_> = entries.iter().map(|it| types.claim(it.label.as_deref().unwrap_or(usual(it)))).collect();
    let has_one_pixel_shader = entries.iter().filter(|entry| entry.stage == Stage::Fragment).count() == 1;
    let mut tokens = TokenStream::new();
    for (index, ((entry, name), VertexItems { tokens: vertex, mut exports })) in
        entries.iter().zip(&names).zip(vertex).enumerate()
    {
        let variants: Vec<_> = pipeline.shaders.iter().skip(index).step_by(entries.len()).collect();
        let (common, own) = (
            common(facade, &variants),
            if key.is_some() { permuted(facade, &variants) } else { single(facade, variants[0]) },
        );
        let documentation = describe(entry);
        let targets = (entry.stage == Stage::Fragment).then(|| targets::items(facade, entry));
        exports.extend((targets.is_some() && has_one_pixel_shader).then(|| ident("COLOR_TARGETS")));
        let (imports, record) = (facade.imports(), rays::entry_items(facade, &pipeline.reflection, index));
        tokens.extend(quote!(#documentation pub mod #name { #imports #common #own #vertex #targets #record }));
        if entries.len() == 1 {
            tokens.extend(quote!(pub use self::#name::*;));
        } else if !exports.is_empty() {
            tokens.extend(quote!(pub use self::#name::{#(#exports),*};));
        }
    }
    if entries.len() > 1 || key.is_some() {
        let requires = requirements(facade, &pipeline.shaders.iter().collect::<Vec<_>>());
        tokens.extend(quote! {
            /// What all of its shaders need of a device.
            pub const REQUIRES: #facade::Requirements<'static> = #requires;
        });
    }
    tokens.extend((!entries.is_empty()).then(|| all_shaders(facade, &names, key.is_some())));
    tokens
}

fn describe(entry: &Entry) -> TokenStream {
    documentation(entry.documentation.as_deref(), &format!("The {} shader `{}`.", entry.stage, entry.function))
}

fn all_shaders(facade: &Facade, names: &[Ident], has_key: bool) -> TokenStream {
    let count = number(names.len());
    match has_key {
        true => quote! {
            /// Every entry point of one variant.
            pub const fn shaders(variant: Variant) -> [#facade::Shader<'static>; #count] {
                [#(self::#names::shader(variant)),*]
            }
        },
        false => quote! {
            /// Every entry point.
            pub const SHADERS: [#facade::Shader<'static>; #count] = [#(self::#names::SHADER),*];
        },
    }
}

/// The constants that are the same for all variants of an entry point.
fn common(facade: &Facade, variants: &[&Shader]) -> TokenStream {
    let first = &variants[0].entry_points[0];
    let (name, stage) = (c_string(&first.name), facade.stage(first.stage));
    let is_everywhere = |size: &[u32; 3]| variants.iter().all(|it| it.entry_points[0].workgroup_size == Some(*size));
    let workgroup_size = first.workgroup_size.filter(is_everywhere).map(|size| {
        quote! {
            /// The threads in one group.
            pub const WORKGROUP_SIZE: [u32; 3] = [#(#size),*];
        }
    });
    let is_everywhere = |size: &_| variants.iter().all(|it| it.entry_points[0].wave_size.as_ref() == Some(size));
    let wave_sizes = first.wave_size.filter(is_everywhere).map(|size| {
        let (min, max, preferred) = (size.min, size.max, size.preferred.into_iter());
        quote! {
            /// The numbers of lanes that its `[WaveSize]` allows. The host must ask for one on the pipeline.
            pub const WAVE_SIZES: ::core::ops::RangeInclusive<u32> = #min..=#max;
            #(
                /// The number of lanes that it prefers.
                pub const PREFERRED_WAVE_SIZE: u32 = #preferred;
            )*
        }
    });
    quote! {
        /// The entry point's name in the module.
        pub const ENTRY_POINT: &::core::ffi::CStr = #name;
        /// Its stage.
        pub const STAGE: #facade::Stage = #stage;
        #workgroup_size
        #wave_sizes
    }
}

/// The constants of an entry point that has no permutations.
fn single(facade: &Facade, shader: &Shader) -> TokenStream {
    let (code, name) = match &shader.wgsl {
        Some(text) => (quote!(#[doc = "The WGSL module."] pub const WGSL: &str = #text;), quote!(WGSL)),
        None => {
            let words = facade.words(&shader.words);
            (quote!(#[doc = "The SPIR-V module."] pub const SPIRV: &[u32] = &#words;), quote!(SPIRV))
        }
    };
    let requires = requirements(facade, &[shader]);
    let shader = description(facade, shader, name, quote!(REQUIRES));
    quote! {
        #code
        /// What it needs of a device.
        pub const REQUIRES: #facade::Requirements<'static> = #requires;
        /// All of these together.
        pub const SHADER: #facade::Shader<'static> = #shader;
    }
}

/// The table of an entry point's variants, and the functions that index it.
fn permuted(facade: &Facade, variants: &[&Shader]) -> TokenStream {
    let (mut known, mut modules) = (HashMap::new(), TokenStream::new());
    let mut table = Vec::new();
    for shader in variants {
        let name = format_ident!("CODE_{}", known.len());
        let code = known.entry((&shader.words, &shader.wgsl)).or_insert_with(|| match &shader.wgsl {
            Some(text) => {
                modules.extend(quote!(const #name: &str = #text;));
                quote!(#name)
            }
            None => {
                let (length, words) = (number(shader.words.len()), facade.words(&shader.words));
                modules.extend(quote!(static #name: [u32; #length] = #words;));
                quote!(&#name)
            }
        });
        table.push(description(facade, shader, code.clone(), requirements(facade, &[shader])));
    }
    let code = match variants[0].wgsl {
        Some(_) => quote! {
            /// The WGSL module of one variant.
            pub const fn wgsl(variant: super::Variant) -> &'static str {
                shader(variant).wgsl.unwrap()
            }
        },
        None => quote! {
            /// The SPIR-V module of one variant.
            pub const fn spirv(variant: super::Variant) -> &'static [u32] {
                shader(variant).spirv
            }
        },
    };
    let count = number(table.len());
    quote! {
        #modules
        static VARIANTS: [#facade::Shader<'static>; #count] = [#(#table),*];

        /// One variant, with what it needs of a device.
        pub const fn shader(variant: super::Variant) -> #facade::Shader<'static> {
            VARIANTS[variant.index()]
        }

        #code
    }
}

fn description(facade: &Facade, shader: &Shader, code: TokenStream, requires: TokenStream) -> TokenStream {
    let workgroup_size = optional(shader.entry_points[0].workgroup_size.map(|size| quote!([#(#size),*])));
    let constructor = ident(if shader.wgsl.is_some() { "wgsl_shader" } else { "shader" });
    let plain = quote!(#facade::#constructor(#code, ENTRY_POINT, STAGE, #workgroup_size, #requires));
    if shader.source_map.lines.is_empty() || shader.entry_points[0].stage != Stage::Compute {
        return plain;
    }
    let map = facade.source_map(&shader.source_map);
    quote!(#facade::with_source_map(#plain, #map))
}

/// An expression for what these shaders need together.
fn requirements(facade: &Facade, shaders: &[&Shader]) -> TokenStream {
    let all = Requirements::union(shaders.iter().map(|shader| &shader.requires));
    let of_vulkan = vulkan_requirements(facade, shaders, all.clone());
    if all.wgpu_features.is_empty() && all.wgpu_limits.is_empty() {
        return of_vulkan;
    }
    let (features, names, values) = (&all.wgpu_features, all.wgpu_limits.keys(), all.wgpu_limits.values());
    quote!(#facade::wgpu_requirements(#of_vulkan, &[#(#features),*], &[#(#facade::WgpuLimit { name: #names, value: #values }),*]))
}

fn vulkan_requirements(facade: &Facade, shaders: &[&Shader], all: Requirements) -> TokenStream {
    let Requirements { vulkan, features, extensions, instance_extensions, properties, subgroup_operations, .. } = all;
    let [extensions, instance_extensions] =
        [extensions, instance_extensions].map(|names| names.into_iter().map(c_string).collect::<Vec<_>>());
    let usual = quote!(#facade::requirements([#(#vulkan),*], &[#(#features),*], &[#(#extensions),*]));
    if instance_extensions.is_empty() && properties.is_empty() && subgroup_operations == 0 {
        return usual;
    }
    let with_subgroups = shaders.iter().filter(|shader| shader.requires.subgroup_operations != 0);
    let stages: BTreeSet<_> = with_subgroups.map(|shader| shader.entry_points[0].stage).collect();
    let stages = stages.into_iter().map(|stage| facade.stage(stage));
    quote! {
        #facade::further_requirements(
            #usual, &[#(#instance_extensions),*], &[#(#properties),*], #subgroup_operations, #facade::Stages::of(&[#(#stages),*])
        )
    }
}

fn c_string(text: &str) -> Literal {
    Literal::c_string(&CString::new(text.replace('\0', "")).unwrap_or_default())
}
