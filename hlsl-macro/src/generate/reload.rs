//! Generates the `reload` function, which compiles a module's files again at run time.
//!
//! It embeds the paths, the flags and an outline of the interface. Only a module that comes from files gets one, and
//! the facade drops it unless its `reload` feature is on.

use hlsl_core::Pipeline;
use proc_macro2::TokenStream;
use quote::quote;

use super::{Call, Facade, optional};
use crate::arguments::Input;
use crate::project;

pub(super) fn items(facade: &Facade, pipeline: &Pipeline, call: &Call, has_key: bool) -> Option<TokenStream> {
    let arguments = call.arguments;
    let files: Vec<_> = match arguments.input.as_ref()? {
        Input::File(path) => vec![&path.value],
        Input::Files(paths) => paths.iter().map(|path| &path.value).collect(),
        Input::Header(_) | Input::Text(_) | Input::Tokens(_) => return None,
    };
    let (root, flags, outline) = (call.root.to_string_lossy(), &arguments.flags, pipeline.reflection.outline());
    let target = project::target_folder(call.root).unwrap_or_default().to_string_lossy().into_owned();
    let stage = optional(arguments.stage.map(|stage| stage.name()).map(|name| quote!(#name)));
    let (stages, functions): (Vec<_>, Vec<_>) =
        arguments.entries.iter().map(|(stage, name)| (stage.name(), name)).unzip();
    let variants = call.variants.iter().map(|defines| quote!(&[#(#defines),*]));
    let (parameter, index, built) = match has_key {
        true => (quote!(variant: Variant), quote!(variant.index()), quote!(shaders(variant))),
        false => (quote!(), quote!(0), quote!(SHADERS)),
    };
    Some(quote! {
        #facade::__if_reload! {
            /// Compiles the files again, as they are now. It refuses a shader that this module's types no longer fit.
            pub fn reload(#parameter) -> ::core::result::Result<#facade::reload::Reloaded, #facade::reload::Error> {
                const DEFINES: &[&[&str]] = &[#(#variants),*];
                let recipe = #facade::reload::Recipe {
                    root: #root,
                    target: #target,
                    files: &[#(#files),*],
                    flags: &[#(#flags),*],
                    defines: DEFINES[#index],
                    stage: #stage,
                    entries: &[#((#stages, #functions)),*],
                    outline: #outline,
                    built: &#built,
                };
                recipe.reload()
            }
        }
    })
}
