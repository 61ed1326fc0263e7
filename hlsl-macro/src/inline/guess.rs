//! Guesses the white space between tokens whose spans do not tell it.
//!
//! That happens under rust-analyzer, and where a wrapper macro splices tokens in. The hard part is where a directive's
//! line ends, which is guessed from the directive's grammar.

use proc_macro2::Spacing;

use super::tokens::{Kind, Token};

/// Words that start a declaration or statement. After `#define NAME`, one of these shows that the macro is empty.
const DECLARATION_KEYWORDS: &[&str] = &[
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

/// Whether two tokens need a space between them. `1`, `.` and `f` get none, so they form the one number that was
/// written.
pub(super) fn needs_space(before: &Token, token: &Token) -> bool {
    match (before.kind, token.kind) {
        (Kind::Word | Kind::Literal, Kind::Word | Kind::Literal) | (Kind::Punct(Spacing::Alone), Kind::Punct(_)) => {
            true
        }
        (Kind::Literal, Kind::Punct(_)) => token.text != "." && before.text.starts_with("0x"),
        _ => false,
    }
}

/// The guessed shape of one directive.
pub(super) struct Directive {
    /// How many tokens it has, counting its `#`.
    pub length: usize,
    /// For a `#define`, the index of the body's first token. A space before it keeps a `(` from being read as a
    /// parameter list.
    pub body: Option<usize>,
}

/// Guesses the shape of the directive at the start of `tokens`, which is a `#`.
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

/// Whether `tokens` start a declaration and not a macro's body. Two words and then punctuation are taken for a type and
/// a name.
fn starts_declaration(tokens: &[Token]) -> bool {
    match tokens {
        [first, ..] if first.text == "[" || DECLARATION_KEYWORDS.contains(&first.text.as_str()) => true,
        [first, second, third, ..] => {
            first.kind == Kind::Word && second.kind == Kind::Word && [";", "(", ":", "="].contains(&third.text.as_str())
        }
        _ => false,
    }
}

/// The index after the bracket that closes the one at `open`.
fn after_group(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
        depth == 0
    };
    tokens[open..].iter().position(closes).map_or(tokens.len(), |length| open + length + 1)
}

/// The index after the expression that starts at `index`. It ends where one operand follows another with no operator
/// between.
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
        // Any token but punctuation ends an operand, even `1.`. The exception is `defined`, which a name follows.
        has_operand = !matches!(token.kind, Kind::Punct(_)) && token.text != "defined";
        index = if token.kind == Kind::Open { after_group(tokens, index) } else { index + 1 };
    }
    index
}
