//! Turns HLSL's names into Rust identifiers, and its comments into doc attributes.
//!
//! Any name gives a valid identifier that is unique in its [`Namespace`]. Any comment is escaped, so it shows as plain
//! text.

use std::collections::BTreeSet;

use super::code::{Code, string};

const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
    "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move",
    "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// Keywords that have no raw form.
const UNUSABLE: &[&str] = &["_", "crate", "self", "Self", "super"];

/// One of Rust's namespaces, in which no name is given out twice.
#[derive(Clone, Default)]
pub(crate) struct Namespace(BTreeSet<String>);

impl Namespace {
    pub fn with(reserved: &[&str]) -> Self {
        Self(reserved.iter().map(|&name| name.into()).collect())
    }

    /// Reserves the identifier nearest to `name`. If that is taken it gets a `_`, and after that a number.
    pub fn claim(&mut self, name: &str) -> String {
        self.claim_unless(name, &|_| false)
    }

    /// Like [`Self::claim`], for a name that must be free in `other` too. It is reserved in both.
    pub fn claim_with(&mut self, name: &str, other: &mut Self) -> String {
        let claimed = self.claim_beside(name, other);
        other.0.insert(claimed.trim_start_matches("r#").into());
        claimed
    }

    /// Like [`Self::claim`], for a name that `other` must not have.
    pub fn claim_beside(&mut self, name: &str, other: &Self) -> String {
        self.claim_unless(name, &|text| other.0.contains(text))
    }

    fn claim_unless(&mut self, name: &str, is_taken: &dyn Fn(&str) -> bool) -> String {
        let wanted = to_identifier(name);
        let mut text = wanted.clone();
        for attempt in 1.. {
            if !UNUSABLE.contains(&text.as_str()) && !is_taken(&text) && self.0.insert(text.clone()) {
                break;
            }
            text = if attempt == 1 { format!("{wanted}_") } else { format!("{wanted}_{attempt}") };
        }
        if KEYWORDS.contains(&text.as_str()) { format!("r#{text}") } else { text }
    }
}

/// Replaces each run of characters that an identifier cannot hold by `_`, so that `maps[1]` becomes `maps_1`.
fn to_identifier(name: &str) -> String {
    let parts = name.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
    let text = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_");
    if text.starts_with(|first: char| !first.is_ascii_digit()) { text } else { format!("_{text}") }
}

/// Converts `baseColor` to `base_color`.
pub(super) fn snake_case(name: &str) -> String {
    let (mut text, mut follows_lower) = (String::new(), false);
    for character in name.chars() {
        text.extend((follows_lower && character.is_ascii_uppercase()).then_some('_'));
        text.push(character.to_ascii_lowercase());
        follows_lower = character.is_ascii_lowercase();
    }
    text
}

pub(super) fn constant_case(name: &str) -> String {
    snake_case(name).to_ascii_uppercase()
}

/// Converts `LIGHT_MODEL` to `LightModel`.
pub(super) fn camel_case(name: &str) -> String {
    let capital = |word: &str| {
        word.chars().enumerate().map(|(at, it)| if at == 0 { it.to_ascii_uppercase() } else { it }).collect::<String>()
    };
    snake_case(name).split(|character: char| !character.is_ascii_alphanumeric()).map(capital).collect()
}

/// A doc attribute with the shader's own comment, if it has one, and then the paragraph `ours`.
pub(super) fn documentation(comment: Option<&str>, ours: &str) -> Code {
    let text = match comment {
        Some(comment) => format!("{}\n\n{ours}", as_plain_text(comment)),
        None => ours.into(),
    };
    format!("#[doc = {}]", string(&text))
}

/// Escapes `comment` so that Markdown shows it as it is. The result can hold no link, HTML or code block, and so no
/// doctest.
fn as_plain_text(comment: &str) -> String {
    let mut text = String::new();
    for line in comment.split(['\n', '\r']) {
        let line = line.trim();
        for (index, character) in line.char_indices() {
            let opens_list = index == 0 && "-+=".contains(character)
                || ".)".contains(character) && line[..index].parse::<u32>().is_ok();
            text.extend((opens_list || "\\`*_[]<>#~|&".contains(character)).then_some('\\'));
            text.push(if character.is_control() { ' ' } else { character });
        }
        text.push('\n');
    }
    text.trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_usable_and_distinct() {
        let mut names = Namespace::with(&["Set0"]);
        let claimed = ["type", "self", "Set0", "Set0", "maps[1].albedo", "$Globals", "4"].map(|name| names.claim(name));
        assert_eq!(claimed, ["r#type", "self_", "Set0_", "Set0_2", "maps_1_albedo", "Globals", "_4"]);
    }

    #[test]
    fn a_comment_cannot_become_a_doctest() {
        assert_eq!(as_plain_text("```\n    panic!()\n1.     x"), "\\`\\`\\`\npanic!()\n1\\.     x");
    }
}
