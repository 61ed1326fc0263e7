//! Puts the text of a module's items into the module that the user asked for.
//!
//! This is the part of the expansion that needs the caller's own tokens, and so cannot be text: the module's name and
//! attributes, and the paths of the facade, of shared items and of derive macros.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::{FACADE_ALIAS, derives, items};
use crate::arguments::{Arguments, Module, Shared};
use crate::cache;

/// The standard traits that `derive(...)` may name without a path, each with its module in `core`.
const STANDARD_DERIVES: &[(&str, &str)] = &[("Eq", "cmp"), ("PartialOrd", "cmp"), ("Ord", "cmp"), ("Hash", "hash")];

/// The identifier for a name that a [`Namespace`](super::Namespace) gave.
pub(crate) fn ident(name: &str) -> Ident {
    match name.strip_prefix("r#") {
        Some(keyword) => Ident::new_raw(keyword, Span::call_site()),
        None => Ident::new(name, Span::call_site()),
    }
}

/// Wraps `items` in the module that the user asked for.
pub(crate) fn module(Module { head, name }: &Module, items: TokenStream) -> TokenStream {
    let is_documented = head.to_string().contains("doc");
    let attributes = parse(&format!(
        "{}
        #[allow(dead_code, nonstandard_style, unused_imports, unused_braces, unreachable_pub, rustdoc::bare_urls)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]",
        if is_documented { "" } else { "#[doc = \"Compiled HLSL, and the types of what it takes from the host.\"]" }
    ));
    quote!(#attributes #head #name { #items })
}

/// Parses the text that [`items`](super::items()) gave, and adds its imports. `facade` is the path of
/// `hlsl::__private`, and the module lies `depth` below that of the call.
pub(crate) fn from_text(facade: &TokenStream, text: &str, arguments: &Arguments, depth: usize) -> TokenStream {
    let alias = ident(FACADE_ALIAS);
    let mut tokens = quote!(use #facade as #alias;);
    for item in &arguments.shared {
        tokens.extend(import_shared(item, depth));
    }
    for (index, path) in arguments.derives.iter().enumerate() {
        let (path, alias) = (derive_path(path, depth + 1), ident(&derives::alias(index)));
        tokens.extend(quote!(use #path as #alias;));
    }
    tokens.extend(Some(parse(&items::rust_of(text, &cache::source_file))));
    tokens
}

/// This uses rustc's lexer directly. `proc_macro2` would first lex it all itself, in unoptimised code.
pub(crate) fn parse(text: &str) -> TokenStream {
    text.parse::<proc_macro::TokenStream>().expect("generated code is made of tokens").into()
}

fn derive_path(path: &[TokenTree], depth: usize) -> TokenStream {
    let [name] = path else { return from_outside(path, depth) };
    let standard = STANDARD_DERIVES.iter().find(|(known, _)| name.to_string() == *known);
    let home = standard.map_or_else(|| outside(depth), |(_, module)| parse(&format!("::core::{module}")));
    quote!(#home::#name)
}

/// Imports the item and asserts that it agrees.
fn import_shared(item: &Shared, depth: usize) -> TokenStream {
    let (name, scope) = (&item.name, ident(&format!("__shared_{}", item.plain_name())));
    let (outside, path) = (outside(depth + 2), from_outside(&item.path, depth + 2));
    let difference = ident(&item.difference());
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

/// The way to where the macro was called, from a module that lies `depth` below that.
fn outside(depth: usize) -> TokenStream {
    parse(&vec!["super"; depth].join("::"))
}

/// A path that was written in the call, as such a module must write it.
fn from_outside(path: &[TokenTree], depth: usize) -> TokenStream {
    let (outside, tokens) = (outside(depth), |path: &[TokenTree]| path.iter().cloned().collect::<TokenStream>());
    let (start, rest) = match path {
        [TokenTree::Ident(first), rest @ ..] if first == "self" => (outside, tokens(rest)),
        [TokenTree::Ident(first), ..] if first == "super" => (quote!(#outside::), tokens(path)),
        _ => return tokens(path),
    };
    quote!(#start #rest)
}
