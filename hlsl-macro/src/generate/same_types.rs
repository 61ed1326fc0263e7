//! Makes one Rust type of a struct or enum that several shaders of a folder have.
//!
//! Each shader's items are generated and cached alone, with the text of each such type marked. When the modules are put
//! together, the first that has a type keeps that text, and the others import the type from there.

use std::collections::BTreeMap;

use super::code::Code;
use super::items::Items;

/// Stands before and after marked text. A literal has it only escaped.
const MARK: char = '\u{1}';

/// Marked text that holds the type's declaration, for which an import can stand. Other marked text holds only impls.
const DECLARATION: &str = "declaration";

/// A type of a reflection, by its index.
#[derive(Clone, Copy)]
pub(super) enum TypeId {
    Struct(usize),
    Enum(usize),
}

/// Gives the identity of a type, if the module is one of a folder.
pub(super) type Identity<'a> = &'a dyn Fn(TypeId) -> Option<u64>;

/// Adds the items of the type that lies at `path` in its module. They are marked if it has an `identity`.
pub(super) fn add_type(items: &mut Items, identity: Option<u64>, path: &str, own: Items) {
    for (all, code, role) in [(&mut items.at_call, own.at_call, DECLARATION), (&mut items.steady, own.steady, "impls")]
    {
        match identity {
            Some(identity) if !code.is_empty() => *all += &format!("{MARK}{role} {identity} {path} {code}{MARK}"),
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
            let [role, identity, path, items] = marked[..] else { continue };
            let own = format!("{}::{path}", module.join("::"));
            let first = self.0.entry(identity.into()).or_insert_with(|| own.clone());
            if *first == own {
                code += items;
            } else if role == DECLARATION {
                let (up, name) = ("super::".repeat(own.matches("::").count()), path.rsplit(':').next().unwrap_or(path));
                code += &format!("#[doc(inline)] pub use {up}{first} as {name};");
            }
        }
        code
    }
}
