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
mod functions;
mod layout;
mod names;
mod pipeline;
mod rays;
mod requests;
mod sets;
mod shared;
mod signature;
mod structs;
mod targets;
mod types;
mod values;
mod variants;
mod vertex;

use std::path::Path;

use hlsl_core::{Pipeline, SourceMap, Stage};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

pub(crate) use self::names::Namespace;
use self::names::ident;
use self::structs::Structs;
use self::values::Values;
use self::variants::VariantKey;
use crate::arguments::{Arguments, Module};
use crate::problem::Problems;

/// Types that generated code names without a path.
const PRIMITIVES: &[&str] =
    &["bool", "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f32", "f64", "usize", "str"];

/// The name under which a generated module imports the [`Facade`]. The items are text, and `$crate` cannot be written
/// as text.
const FACADE_ALIAS: &str = "__hlsl";

/// The standard traits that `derive(...)` may name without a path, each with its module in `core`.
const STANDARD_DERIVES: &[(&str, &str)] = &[("Eq", "cmp"), ("PartialOrd", "cmp"), ("Ord", "cmp"), ("Hash", "hash")];

/// The name that is commonly given to a `cbuffer` whose name does not matter.
const UNNAMED: &str = "_";

/// The constants and functions that a generated module may have. No constant of a shader takes their names.
#[rustfmt::skip]
const OWN_VALUES: &[&str] = &[
    "COLOR_TARGETS", "ENTRY_POINT", "LAYOUT", "RAY_GROUPS", "RECORD", "REQUIRES", "SHADER", "SHADERS", "SPIRV", "STAGE",
    "PREFERRED_WAVE_SIZE", "VERTEX_BUFFERS", "WAVE_SIZES", "WGSL", "WORKGROUP_SIZE",
    "reload", "shader", "shaders", "spirv", "wgsl",
];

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
pub(crate) struct Facade {
    path: TokenStream,
    /// The last name in the path of each macro of `derive(...)`.
    derives: Vec<String>,
}

impl ToTokens for Facade {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.path.to_tokens(tokens);
    }
}

impl Facade {
    pub fn new(path: TokenStream) -> Self {
        Self { path, derives: Vec::new() }
    }

    /// What a module inside a generated one must import.
    fn imports(&self) -> TokenStream {
        let derives = (0..self.derives.len()).map(derive_alias);
        quote!(use super::#self; #(use super::#derives;)*)
    }

    /// The attribute that applies `derive(...)` to a type, but for the traits that it `has` already.
    fn derives(&self, has: &[&str]) -> TokenStream {
        let wanted = self.derives.iter().enumerate().filter(|(_, name)| !has.contains(&name.as_str()));
        let aliases = wanted.map(|(index, _)| derive_alias(index));
        quote!(#(#[derive(#aliases)])*)
    }

    fn derives_serde(&self) -> bool {
        self.derives.iter().any(|name| name == "Serialize" || name == "Deserialize")
    }

    /// A constant expression for the array of words that these bytes hold.
    pub fn bytes_as_words(&self, bytes: &[u8]) -> TokenStream {
        let (literal, length) = (Literal::byte_string(bytes), number(bytes.len() / 4));
        quote!(#self::words::<#length>(#literal))
    }

    fn words(&self, words: &[u32]) -> TokenStream {
        self.bytes_as_words(&bytes_of(words))
    }

    /// The files, lines and locals of a source map, as three arguments.
    fn source_map(&self, SourceMap { files, lines, locals }: &SourceMap) -> TokenStream {
        let (lines, locals) = (self.words(lines.as_flattened()), locals.iter().map(|(id, name)| quote!((#id, #name))));
        quote!(&[#(#files),*], &const { #lines }, &[#(#locals),*])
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

/// The name under which a generated module imports a derive macro, since text cannot hold the caller's tokens.
fn derive_alias(index: usize) -> Ident {
    format_ident!("__Derive{index}")
}

pub(crate) fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

/// The name of an enum's variant. `hlsl-core` and the facade give their variants the same names.
fn variant_name(variant: impl std::fmt::Debug) -> Ident {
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

/// Parses the text that [`items`] gave, and adds the imports that need the caller's own tokens. The module lies `depth`
/// below that of the call.
pub(crate) fn from_text(facade: &Facade, text: &str, arguments: &Arguments, depth: usize) -> TokenStream {
    // This uses rustc's lexer directly. `proc_macro2` would first lex it all itself, in unoptimised code.
    let items = TokenStream::from(text.parse::<proc_macro::TokenStream>().expect("printed tokens"));
    let (alias, imports) = (ident(FACADE_ALIAS), arguments.shared.iter().map(|item| item.import(depth)));
    let derives = arguments.derives.iter().zip((0..).map(derive_alias)).map(|(path, alias)| {
        let path = match &path[..] {
            [name] => {
                let standard =
                    STANDARD_DERIVES.iter().find(|(known, _)| name.to_string() == *known).map(|row| ident(row.1));
                let home = standard.map_or_else(|| shared::outside(depth + 1), |module| quote!(::core::#module));
                quote!(#home::#name)
            }
            _ => shared::from_outside(path, depth + 1),
        };
        quote!(use #path as #alias;)
    });
    quote!(use #facade as #alias; #(#imports)* #(#derives)* #items)
}

/// Generates the items of a module, as text.
pub(crate) fn items(compiled: &Pipeline, call: &Call, problems: &mut Problems) -> String {
    let arguments = call.arguments;
    let derives = arguments.derives.iter().filter_map(|path| path.last()).map(ToString::to_string).collect();
    let facade = &Facade { path: ident(FACADE_ALIAS).into_token_stream(), derives };
    requests::check(&compiled.reflection, arguments, problems);
    let pipeline = &*requests::renamed(compiled, arguments, problems);
    let reflection = &pipeline.reflection;

    // Names are claimed in a fixed order, so that a kind of item that is added to a shader takes no name from another.
    let mut types = Namespace::with(&[PRIMITIVES, &[FACADE_ALIAS]].concat());
    let sets = sets::plan(reflection, &arguments.shared, &mut types, problems);
    let key = VariantKey::new(&arguments.permutations, &mut types);
    let specialization = constants::specialization(facade, &reflection.constants, &mut types);
    let vertex = vertex::inputs(facade, reflection, arguments, &mut types, problems);
    let mut structs = Structs::new(facade, reflection, &sets, &mut types);
    let entries = entries::items(facade, pipeline, arguments, key.as_ref(), vertex, &mut types);
    structs.name_unbound(&mut types);
    let marker = types.claim("Pipeline");
    let rays = reflection.ray_table.as_ref().map(|it| rays::items(facade, reflection, it, &types.claim("hit_groups")));
    let functions = functions::plan(pipeline, &arguments.functions, &mut structs, &mut types);

    let mut shared: Vec<_> =
        arguments.shared.iter().filter(|item| !sets.iter().any(|set| set.name == item.name)).collect();
    shared.retain(|item| !structs.share(item));
    structs.define_all(&sets);
    let (layout, mut taken) = layout::items(facade, reflection, &sets, &structs);
    taken.push(marker.to_string());
    let taken: Vec<_> = taken.iter().map(String::as_str).chain(OWN_VALUES.iter().copied()).collect();
    let mut values = Values::new(facade, reflection, &structs, types, &taken);
    shared.retain(|item| !values.share(item));
    let unused = requests::unused_shared(&shared, &structs, problems);
    let alias = structs.defined_name(UNNAMED).map(|name| {
        let alias = values.claim_type("Constants");
        quote!(#[doc = "The contents of `cbuffer _`."] pub type #alias = #name;)
    });
    let functions =
        functions::Generator { facade, reflection, structs: &structs, values: &mut values }.items(&functions);

    let definitions = structs.definitions(&|index| values.enum_path(index, 0), values.value_names());
    let sets = sets.iter().map(|set| set.definition(facade, reflection, &structs));
    let (key, values) = (key.as_ref().map(VariantKey::items), values.items());
    let generic = pipeline::items(facade, &marker, compiled, call);
    let data = quote!(#definitions #alias #(#sets)* #layout #specialization #values);
    quote!(#entries #key #data #rays #generic #functions #unused).to_string()
}
