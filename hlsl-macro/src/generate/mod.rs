//! Generates the Rust items of a `mod NAME` call from a compiled pipeline and its reflection.
//!
//! The items are returned as text, so that the cache can store them. They name everything by its full path, and text
//! from a shader reaches them only as a checked identifier or a string, so no shader can break or inject code. The
//! `///` comments inside `quote!` here are the documentation that users see.

mod bindings;
mod constants;
mod entries;
mod fields;
mod formats;
mod layout;
mod names;
mod pipeline;
mod sets;
mod shared;
mod signature;
mod structs;
mod variants;
mod vertex;

use std::path::Path;

use hlsl_core::{Pipeline, Stage};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use self::names::{Namespace, ident};
use self::structs::Structs;
use self::variants::VariantKey;
use crate::arguments::{Arguments, Module, Shared};
use crate::problem::Problems;

/// Types that generated code names without a path.
const PRIMITIVES: &[&str] =
    &["bool", "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f32", "f64", "usize", "str"];

/// The name under which a generated module imports the [`Facade`]. The items are text, and `$crate` cannot be written
/// as text.
const FACADE_ALIAS: &str = "__hlsl";

/// What the generator needs to know about the call of the macro.
pub(crate) struct Call<'a> {
    pub arguments: &'a Arguments,
    /// The folder of the crate's `Cargo.toml`.
    pub root: &'a Path,
    /// The `-D` flags of each variant.
    pub variants: &'a [Vec<String>],
}

/// The path of `hlsl::__private`, under whatever name the user's crate knows it. Generated code takes all our items
/// from there.
pub(crate) struct Facade(pub TokenStream);

impl ToTokens for Facade {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.to_tokens(tokens);
    }
}

impl Facade {
    /// A constant expression for the array of words that these bytes hold.
    pub fn bytes_as_words(&self, bytes: &[u8]) -> TokenStream {
        let (literal, length) = (Literal::byte_string(bytes), number(bytes.len() / 4));
        quote!(#self::words::<#length>(#literal))
    }

    fn words(&self, words: &[u32]) -> TokenStream {
        self.bytes_as_words(&bytes_of(words))
    }

    fn stage(&self, stage: Stage) -> TokenStream {
        let name = variant_name(stage);
        quote!(#self::Stage::#name)
    }

    /// An expression for a set of stages. An empty list comes from a header, whose resources every stage may use.
    fn stages(&self, stages: &[Stage]) -> TokenStream {
        let each = stages.iter().map(|&stage| self.stage(stage));
        if stages.is_empty() { quote!(#self::Stages::ALL) } else { quote!(#self::Stages::of(&[#(#each),*])) }
    }
}

pub(crate) fn bytes_of(words: &[u32]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(words.len() * 4);
    for word in words {
        bytes.extend_from_slice(&word.to_le_bytes());
    }
    bytes
}

/// The name of an enum's variant. `hlsl-core` and the facade give their variants the same names.
fn variant_name(variant: impl std::fmt::Debug) -> proc_macro2::Ident {
    ident(&format!("{variant:?}"))
}

fn number(value: impl TryInto<u64>) -> Literal {
    Literal::u64_unsuffixed(value.try_into().unwrap_or(u64::MAX))
}

fn optional(value: Option<TokenStream>) -> TokenStream {
    value.map_or_else(|| quote!(::core::option::Option::None), |value| quote!(::core::option::Option::Some(#value)))
}

/// Wraps `items` in the module that the user asked for.
pub(crate) fn module(Module { head, name }: &Module, items: TokenStream) -> TokenStream {
    let is_documented = head.to_string().contains("doc");
    let documentation =
        (!is_documented).then(|| quote!(#[doc = "Compiled HLSL, and the types of what it takes from the host."]));
    quote! {
        #documentation
        #[allow(dead_code, nonstandard_style, unused_imports, unused_braces, unreachable_pub, rustdoc::bare_urls)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        #head #name { #items }
    }
}

/// Parses the text that [`items`] gave, and adds the imports that need the caller's own tokens.
pub(crate) fn from_text(facade: &Facade, text: &str, arguments: &Arguments) -> TokenStream {
    // This uses rustc's lexer directly. `proc_macro2` would first lex it all itself, in unoptimised code.
    let items = TokenStream::from(text.parse::<proc_macro::TokenStream>().expect("printed tokens"));
    let (alias, imports) = (ident(FACADE_ALIAS), arguments.shared.iter().map(Shared::import));
    quote!(use #facade as #alias; #(#imports)* #items)
}

/// Generates the items of a module, as text.
pub(crate) fn items(pipeline: &Pipeline, call: &Call, problems: &mut Problems) -> String {
    let facade = &Facade(ident(FACADE_ALIAS).into_token_stream());
    let (reflection, arguments) = (&pipeline.reflection, call.arguments);
    // Our own names are claimed first, so they are the same whatever the shader calls its structs.
    let mut types = Namespace::with(&[PRIMITIVES, &[FACADE_ALIAS]].concat());
    let sets = sets::plan(reflection, &arguments.shared, &mut types, problems);
    let key = VariantKey::new(&arguments.permutations, &mut types);
    let specialization = constants::specialization(facade, &reflection.constants, &mut types);
    let vertex = vertex::inputs(facade, reflection, arguments, &mut types, problems);
    let structs = Structs::new(facade, reflection, &sets, &arguments.shared, &mut types, problems);
    let entries = entries::items(facade, pipeline, arguments, key.as_ref(), vertex, &mut types);
    let (definitions, layout) = (structs.definitions(), layout::items(facade, reflection, &sets, &structs));
    let sets = sets.iter().map(|set| set.definition(facade, reflection, &structs));
    let key_items = key.as_ref().map(VariantKey::items);
    let generic = pipeline::items(facade, &types.claim("Pipeline"), pipeline, call);
    quote!(#entries #key_items #definitions #(#sets)* #layout #specialization #generic).to_string()
}
