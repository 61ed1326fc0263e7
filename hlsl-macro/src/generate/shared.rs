//! Generates the code for `shared(...)`, which takes a set or struct from another module.
//!
//! The macro cannot see that other module, so it cannot compare the two itself. It generates a constant that compares
//! their signatures, and rustc fails the build with our message if they differ.

use hlsl_core::reflect::Descriptor;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use super::signature::Signatures;
use super::{Facade, number};
use crate::arguments::Shared;

/// The way to where the macro was called, from a module that lies `depth` below that.
pub(super) fn outside(depth: usize) -> TokenStream {
    let supers = vec![quote!(super); depth];
    quote!(#(#supers)::*)
}

/// A path that was written in the call, as such a module must write it.
pub(super) fn from_outside(path: &[TokenTree], depth: usize) -> TokenStream {
    let outside = outside(depth);
    match path {
        [TokenTree::Ident(first), rest @ ..] if first == "self" => quote!(#outside #(#rest)*),
        [TokenTree::Ident(first), ..] if first == "super" => quote!(#outside:: #(#path)*),
        _ => quote!(#(#path)*),
    }
}

impl Shared {
    fn spelling(&self) -> String {
        self.path.iter().map(ToString::to_string).collect()
    }

    /// Imports the item and asserts that it agrees. The generated module lies `depth` below that of the call.
    pub(super) fn import(&self, depth: usize) -> TokenStream {
        let (name, scope) = (&self.name, format_ident!("__shared_{}", self.name, span = Span::call_site()));
        let (outside, path) = (outside(depth + 2), from_outside(&self.path, depth + 2));
        let difference = self.difference();
        let assertion = quote_spanned!(name.span()=> assert!(#difference.is_empty(), "{}", #difference));
        quote! {
            const _: () = #assertion;
            mod #scope {
                use #outside::*;
                pub use #path;
            }
            pub use self::#scope::#name;
        }
    }

    /// The name of the string constant that says how the two differ. That string is empty if they agree.
    fn difference(&self) -> Ident {
        format_ident!("__DIFFERENCE_{}", self.name, span = Span::call_site())
    }

    /// Defines the difference constant for an item that this shader does not have.
    pub(super) fn as_unused(&self) -> TokenStream {
        let difference = self.difference();
        quote!(const #difference: &str = "";)
    }

    /// Defines the difference constant for a shared struct or enum. `parts` says what the signature covers.
    pub(super) fn as_type(&self, facade: &Facade, signature: u64, parts: &str) -> TokenStream {
        let (name, path, difference) = (&self.name, self.spelling(), self.difference());
        let message = format!("this shader's `{name}` differs from `{path}` in {parts}");
        quote!(const #difference: &str = if <#name as #facade::Signed>::SIGNATURE == #signature { "" } else { #message };)
    }

    /// Defines the difference constant for a shared set, which must have every binding that this module uses.
    pub(super) fn as_set(&self, facade: &Facade, descriptors: &[&Descriptor], signatures: &Signatures) -> TokenStream {
        let (name, path, difference, mut checks) = (&self.name, self.spelling(), self.difference(), TokenStream::new());
        for descriptor in descriptors {
            let (binding, first) = (number(descriptor.binding), &descriptor.resources[0].name);
            let message = format!("this shader uses `{first}` on binding {binding}, which `{path}` does not have");
            checks.extend(quote! {
                let ::core::option::Option::Some(it) = #facade::find(#name::LAYOUT, #binding) else { break 'first #message };
            });
            for resource in &descriptor.resources {
                let (ours, type_name, signature) = (&resource.name, &resource.type_name, signatures.resource(resource));
                let message = format!(
                    "this shader's `{type_name} {ours}` differs from binding {binding} of `{path}` in name, type or layout; \
                     include the same header, with the same defines and flags"
                );
                checks.extend(quote!(if !#facade::holds(it, #signature) { break 'first #message }));
            }
            for &stage in &descriptor.stages {
                let message =
                    format!("this shader uses `{first}` in the {stage} stage, which `{path}` does not show it to");
                let stage = facade.stage(stage);
                checks.extend(quote!(if !it.stages.contains(#stage) { break 'first #message }));
            }
        }
        let label = (!descriptors.is_empty()).then(|| quote!('first:));
        quote!(const #difference: &str = #label { #checks "" };)
    }
}
