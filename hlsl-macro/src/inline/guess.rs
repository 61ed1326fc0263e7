//! Guesses white space where spans do not tell it: under rust-analyzer, and where a wrapper splices tokens in.

use proc_macro2::Spacing;

use super::tokens::{Kind, Token};

/// Words that start a declaration or statement, and so never a macro's one-word body.
const STARTERS: &[&str] = &[
    "struct",
    "cbuffer",
    "tbuffer",
    "static",
    "typedef",
    "template",
    "namespace",
    "groupshared",
    "void",
    "return",
    "enum",
];

/// Whether a space is needed. Without one, `1`, `.` and `f` are the one number that they were written as.
pub(super) fn needs_space(before: &Token, token: &Token) -> bool {
    match (before.kind, token.kind) {
        (Kind::Word | Kind::Literal, Kind::Word | Kind::Literal) | (Kind::Punct(Spacing::Alone), Kind::Punct(_)) => {
            true
        }
        (Kind::Literal, Kind::Punct(_)) => token.text != "." && before.text.starts_with("0x"),
        _ => false,
    }
}

/// A directive whose line is not known to end.
pub(super) struct Directive {
    /// How many tokens it has, with its `#`.
    pub length: usize,
    /// The token before which a space keeps a `#define` from taking parameters.
    pub body: Option<usize>,
}

/// `tokens` starts with a `#`.
pub(super) fn directive(tokens: &[Token]) -> Directive {
    let text = |index: usize| tokens.get(index).map_or("", |token| token.text.as_str());
    let (length, body) = match text(1) {
        "include" if text(2) == "<" => {
            (tokens.iter().position(|token| token.text == ">").map_or(3, |end| end + 1), None)
        }
        "include" | "ifdef" | "ifndef" | "undef" => (3, None),
        "pragma" => (if text(3) == "(" { after_group(tokens, 3) } else { 3 }, None),
        "if" | "elif" => (after_expression(tokens, 2), None),
        "define" => {
            let body = if has_parameters(tokens) { after_group(tokens, 3) } else { 3 };
            (
                if starts_declaration(&tokens[body.min(tokens.len())..]) {
                    body
                } else {
                    after_expression(tokens, body)
                },
                Some(body),
            )
        }
        _ => (2, None),
    };
    Directive { length, body }
}

fn has_parameters(tokens: &[Token]) -> bool {
    let is_list =
        |list: &[Token]| list.iter().all(|token| token.kind == Kind::Word || [",", "."].contains(&token.text.as_str()));
    tokens.get(3).is_some_and(|token| token.text == "(") && is_list(&tokens[4..after_group(tokens, 3) - 1])
}

/// Two words and then punctuation are a type and a name, which leaves nothing for a macro's body.
fn starts_declaration(tokens: &[Token]) -> bool {
    match tokens {
        [first, ..] if first.text == "[" || STARTERS.contains(&first.text.as_str()) => true,
        [first, second, third, ..] => {
            first.kind == Kind::Word && second.kind == Kind::Word && [";", "(", ":", "="].contains(&third.text.as_str())
        }
        _ => false,
    }
}

fn after_group(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
        depth == 0
    };
    tokens[open..].iter().position(closes).map_or(tokens.len(), |length| open + length + 1)
}

/// An expression ends where a second operand follows a first with no operator between.
fn after_expression(tokens: &[Token], mut index: usize) -> usize {
    let mut has_operand = false;
    while let Some(token) = tokens.get(index) {
        let starts_attribute = || {
            token.text == "["
                && tokens
                    .get(after_group(tokens, index))
                    .is_some_and(|next| next.kind == Kind::Word || next.text == "[")
        };
        match token.kind {
            Kind::Close | Kind::Comment => break,
            Kind::Punct(_) if token.text == "#" => break,
            Kind::Word | Kind::Literal if has_operand => break,
            Kind::Open if has_operand && starts_attribute() => break,
            _ => {}
        }
        // Rust lexes `1.` as one literal, and `defined` takes a word after it.
        has_operand = !matches!(token.kind, Kind::Punct(_)) && token.text != "defined";
        index = if token.kind == Kind::Open { after_group(tokens, index) } else { index + 1 };
    }
    index
}
