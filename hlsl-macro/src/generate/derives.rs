//! Applies `derive(...)` to generated types, and writes the traits that they all have.

use super::code::Code;
use super::items::Items;
use crate::arguments::Arguments;

/// The last name in the path of each macro of `derive(...)`.
pub(super) struct Derives(Vec<String>);

impl Derives {
    pub fn new(arguments: &Arguments) -> Self {
        Self(arguments.derives.iter().filter_map(|path| path.last()).map(ToString::to_string).collect())
    }

    /// What a module inside a generated one must import.
    pub fn imports(&self) -> Code {
        (0..self.0.len())
            .fold("use super::__hlsl;".into(), |code, index| format!("{code} use super::{};", alias(index)))
    }

    /// The attributes that apply them to a type, but for the traits that it `has` already.
    pub fn attributes(&self, has: &[&str]) -> Code {
        let wanted = self.0.iter().enumerate().filter(|(_, name)| !has.contains(&name.as_str()));
        wanted.fold(Code::new(), |code, (index, _)| format!("{code}#[derive({})]", alias(index)))
    }

    pub fn has_serde(&self) -> bool {
        self.0.iter().any(|name| name == "Serialize" || name == "Deserialize")
    }
}

/// The name under which a generated module imports a derive macro, since text cannot hold the caller's tokens.
pub(super) fn alias(index: usize) -> String {
    format!("__Derive{index}")
}

/// Adds the traits of a type that is plain bytes. Derives would cost rustc more after every edit.
pub(super) fn plain_traits(name: &str, items: &mut Items) {
    items.at_call += &format!("unsafe impl __hlsl::Zeroable for {name} {{}} unsafe impl __hlsl::Pod for {name} {{}}");
    items.steady += &format!(
        "impl __hlsl::StdCopy for {name} {{}}
        impl __hlsl::StdClone for {name} {{ fn clone(&self) -> Self {{ *self }} }}
        impl __hlsl::StdDefault for {name} {{ fn default() -> Self {{ __hlsl::zeroed() }} }}"
    );
}

/// `Debug` for a type. `body` has `self` and the formatter `f`.
pub(super) fn debug(generics: &str, ty: &str, body: &str) -> Code {
    format!(
        "impl{generics} __hlsl::StdDebug for {ty} {{
            fn fmt(&self, f: &mut __hlsl::Formatter<'_>) -> __hlsl::Formatted {{ {body} }}
        }}"
    )
}

/// What lets another module share a type.
pub(super) fn signed(name: &str, signature: u64) -> Code {
    format!("impl __hlsl::Signed for {name} {{ const SIGNATURE: u64 = {signature}; }}")
}
