//! Generates the `Pipeline` struct, through which generic code takes the module, and the `reload` function.
//!
//! For reloading it embeds the paths, the flags and an outline of the interface. Only a module that comes from files
//! gets those, and the facade drops them unless its `reload` feature is on.

use hlsl_core::Pipeline;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Call, Facade, number, optional};
use crate::arguments::Input;
use crate::project;

pub(super) fn items(facade: &Facade, name: &Ident, pipeline: &Pipeline, call: &Call) -> TokenStream {
    let has_key = !call.arguments.permutations.is_empty();
    let indices = (0..call.variants.len()).map(number);
    let (requires, variants) = match (pipeline.shaders.is_empty(), has_key) {
        (true, _) => (quote!(#facade::requirements([1, 0], &[], &[])), quote!(&[])),
        (_, true) => (quote!(REQUIRES), quote!(#(&shaders(Variant::ALL[#indices])),*)),
        (_, false) => (quote!(REQUIRES), quote!(&SHADERS)),
    };
    let recipe = recipe(facade, pipeline, call);
    let (parameter, index) =
        if has_key { (quote!(variant: Variant), quote!(variant.index())) } else { (quote!(), quote!(0)) };
    let reload = recipe.as_ref().map(|_| {
        quote! {
            #facade::__if_reload! {
                /// Compiles the files again, as they are now. It refuses a shader that this module's types no longer fit.
                pub fn reload(#parameter) -> ::core::result::Result<#facade::reload::Reloaded, #facade::reload::Error> {
                    <#name as #facade::Pipeline>::reload_variant(#index)
                }
            }
        }
    });
    quote! {
        /// This module as a type, for code that is generic over `hlsl::Pipeline`.
        pub struct #name;

        impl #facade::Pipeline for #name {
            const PARTS: #facade::Parts =
                #facade::Parts { name: ::core::module_path!(), layout: LAYOUT, requires: #requires, variants: &[#variants] };
            #recipe
        }

        #reload
    }
}

fn recipe(facade: &Facade, pipeline: &Pipeline, call: &Call) -> Option<TokenStream> {
    let arguments = call.arguments;
    let files: Vec<_> = match arguments.input.as_ref()? {
        Input::File(path) => vec![("", &path.value)],
        Input::Files(files) => files.iter().map(|it| (it.label.as_deref().unwrap_or(""), &it.path.value)).collect(),
        Input::Folder(_) | Input::Header(_) | Input::Text(_) | Input::Tokens(_) => return None,
    };
    let (labels, files): (Vec<_>, Vec<_>) = files.into_iter().unzip();
    let (root, flags, outline) = (call.root.to_string_lossy(), &arguments.flags, pipeline.reflection.outline());
    let target = project::target_folder(call.root).unwrap_or_default().to_string_lossy().into_owned();
    let stage = optional(arguments.stage.map(|stage| stage.name()).map(|name| quote!(#name)));
    let (stages, functions): (Vec<_>, Vec<_>) =
        arguments.entries.iter().map(|(stage, name)| (stage.name(), name)).unzip();
    let variants = call.variants.iter().map(|defines| quote!(&[#(#defines),*]));
    Some(quote! {
        #facade::__if_reload! {
            const RECIPE: ::core::option::Option<#facade::reload::Recipe> = ::core::option::Option::Some(#facade::reload::Recipe {
                root: #root,
                target: #target,
                files: &[#((#labels, #files)),*],
                flags: &[#(#flags),*],
                variants: &[#(#variants),*],
                stage: #stage,
                entries: &[#((#stages, #functions)),*],
                outline: #outline,
            });
        }
    })
}
