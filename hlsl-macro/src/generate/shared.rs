//! Takes a set or a struct from another module, and has rustc check that it agrees with this module's declarations.

use hlsl_core::reflect::Descriptor;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use super::signature::Signatures;
use super::{Facade, number};
use crate::arguments::Shared;

impl Shared {
    fn spelling(&self) -> String {
        self.path.iter().map(ToString::to_string).collect()
    }

    /// The path was written outside the module, so it is resolved in a scope that sees what its writer saw.
    fn import(&self) -> TokenStream {
        let (name, scope) = (&self.name, format_ident!("__shared_{}", self.name, span = Span::call_site()));
        let path = match &self.path[..] {
            [TokenTree::Ident(first), rest @ ..] if first == "self" => quote!(super::super #(#rest)*),
            path @ [TokenTree::Ident(first), ..] if first == "super" => quote!(super::super:: #(#path)*),
            path => quote!(#(#path)*),
        };
        quote! {
            mod #scope {
                use super::super::*;
                pub use #path;
            }
            pub use self::#scope::#name;
        }
    }

    fn assert(&self, condition: TokenStream, message: &str) -> TokenStream {
        let assertion = quote_spanned!(self.name.span()=> assert!(#condition, "{}", #message));
        quote!(const _: () = #assertion;)
    }

    pub(super) fn as_struct(&self, facade: &Facade, signature: u64) -> TokenStream {
        let (name, path) = (&self.name, self.spelling());
        let message = format!("this shader's `{name}` differs from `{path}` in a member's name, type or offset");
        let check = self.assert(quote!(<#name as #facade::__private::Signed>::SIGNATURE == #signature), &message);
        [self.import(), check].into_iter().collect()
    }

    pub(super) fn as_set(&self, facade: &Facade, descriptors: &[&Descriptor], signatures: &Signatures) -> TokenStream {
        let (name, path, mut tokens) = (&self.name, self.spelling(), self.import());
        for descriptor in descriptors {
            let (binding, first) = (number(descriptor.binding), &descriptor.resources[0].name);
            let found = quote!(#facade::__private::find(#name::LAYOUT, #binding));
            // Each check passes where an earlier one fails, so that one mistake gives one error.
            let holds =
                |test: TokenStream| quote!(match #found { ::core::option::Option::Some(it) => #test, _ => true });
            let message = format!("this shader uses `{first}` on binding {binding}, which `{path}` does not have");
            tokens.extend(self.assert(quote!(#found.is_some()), &message));
            for resource in &descriptor.resources {
                let (ours, type_name, signature) = (&resource.name, &resource.type_name, signatures.resource(resource));
                let message = format!(
                    "this shader's `{type_name} {ours}` differs from binding {binding} of `{path}` in name, type or layout; \
                     include the same header, with the same defines and flags"
                );
                tokens.extend(self.assert(holds(quote!(#facade::__private::holds(it, #signature))), &message));
            }
            for &stage in &descriptor.stages {
                let message =
                    format!("this shader uses `{first}` in the {stage} stage, which `{path}` does not show it to");
                let stage = facade.stage(stage);
                tokens.extend(self.assert(holds(quote!(it.stages.contains(#stage))), &message));
            }
        }
        tokens
    }
}
