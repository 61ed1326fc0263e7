//! Makes one Rust type of a struct or enum that several shaders of a folder have.
//!
//! Each shader's items are generated and cached alone, with the text of each such type marked. When the modules are put
//! together, the first that has a type keeps that text, and the others name the type there.

use std::collections::BTreeMap;

use super::code::Code;
use super::items::Items;

/// Stands before and after marked text. A literal has it only escaped.
const MARK: char = '\u{1}';

/// A type of a reflection, by its index.
#[derive(Clone, Copy)]
pub(super) enum TypeId {
    Struct(usize),
    Enum(usize),
}

/// Gives the identity of a type, if the module is one of a folder.
pub(super) type Identity<'a> = &'a dyn Fn(TypeId) -> Option<u64>;

/// Adds the items of the type that lies at `path` in its module. They are marked if it has an identity.
pub(super) fn add_type(items: &mut Items, ty: TypeId, identity: Identity, path: &str, own: Items) {
    let (identity, declared) = (identity(ty), if matches!(ty, TypeId::Struct(_)) { "struct" } else { "enum" });
    for (all, code, kind) in [(&mut items.at_call, own.at_call, declared), (&mut items.steady, own.steady, "impl")] {
        match identity {
            Some(identity) if !code.is_empty() => *all += &format!("{MARK}{kind} {identity} {path} {code}{MARK}"),
            _ => *all += &code,
        }
    }
}

/// For each identity, the path of the type from the module of the call.
#[derive(Default)]
pub(crate) struct SameTypes(BTreeMap<String, String>);

impl SameTypes {
    /// Takes the marks out of the text of a module, whose path from the module of the call is `module`.
    pub fn resolve(&mut self, text: &str, module: &[&str]) -> Code {
        let (mut code, mut pieces) = (Code::new(), text.split(MARK));
        while let Some(plain) = pieces.next() {
            code += plain;
            let marked: Vec<_> = pieces.next().unwrap_or_default().splitn(4, ' ').collect();
            let [kind, identity, path, items] = marked[..] else { continue };
            let own = format!("{}::{path}", module.join("::"));
            let first = self.0.entry(identity.into()).or_insert_with(|| own.clone());
            let (up, name) = ("super::".repeat(own.matches("::").count()), path.rsplit(':').next().unwrap_or(path));
            match kind {
                _ if *first == own => code += items,
                // A `use` would also bring a constant of the struct's name, such as `PUSH_CONSTANTS`.
                "struct" => code += &format!("#[doc = \"The same type as `{first}`.\"] pub type {name} = {up}{first};"),
                "enum" => code += &format!("#[doc(inline)] pub use {up}{first} as {name};"),
                _ => {}
            }
        }
        code
    }
}
