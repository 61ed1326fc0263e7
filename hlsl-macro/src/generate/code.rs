//! Writes the small pieces of Rust's syntax as text.
//!
//! Text from a shader reaches generated code only through [`string`], or as a name from a
//! [`Namespace`](super::Namespace).

use hlsl_core::Stage;
use proc_macro2::Literal;

/// Rust source. It names the facade's `__private` as `__hlsl`.
pub(super) type Code = String;

/// The items with commas between.
pub(super) fn list(items: impl IntoIterator<Item = Code>) -> Code {
    join(&mut items.into_iter(), ", ")
}

/// The items, each on a line of its own.
pub(super) fn lines(items: impl IntoIterator<Item = Code>) -> Code {
    join(&mut items.into_iter(), "\n")
}

fn join(items: &mut dyn Iterator<Item = Code>, separator: &str) -> Code {
    let mut text = items.next().unwrap_or_default();
    for item in items {
        text += separator;
        text += &item;
    }
    text
}

/// A string literal.
pub(super) fn string(text: &str) -> Code {
    format!("{text:?}")
}

/// A slice of string literals.
pub(super) fn strings(texts: impl IntoIterator<Item: AsRef<str>>) -> Code {
    format!("&[{}]", list(texts.into_iter().map(|text| string(text.as_ref()))))
}

pub(super) fn byte_string(bytes: &[u8]) -> Code {
    Literal::byte_string(bytes).to_string()
}

pub(super) fn c_string(text: &str) -> Code {
    format!("c{}", string(&text.replace('\0', "")))
}

pub(super) fn optional(value: Option<Code>) -> Code {
    value.map_or_else(|| "__hlsl::StdNone".into(), |value| format!("__hlsl::StdSome({value})"))
}

/// A constant expression for an array of words.
pub(super) fn words(words: &[u32]) -> Code {
    format!("__hlsl::words::<{}>({})", words.len(), byte_string(&hlsl_core::bytes_of(words)))
}

/// `hlsl-core` and the facade give the variants of their enums the same names.
pub(super) fn stage(stage: Stage) -> Code {
    format!("__hlsl::Stage::{stage:?}")
}

/// An expression for a set of stages.
pub(super) fn stages(stages: &[Stage]) -> Code {
    match stages {
        [only] => format!("__hlsl::only::{only:?}"),
        _ => format!("__hlsl::Stages::of(&[{}])", list(stages.iter().copied().map(stage))),
    }
}

/// The stages that use a resource. An empty list comes from a header, whose resources every stage may use.
pub(super) fn users(users: &[Stage]) -> Code {
    if users.is_empty() { "__hlsl::Stages::ALL".into() } else { stages(users) }
}
