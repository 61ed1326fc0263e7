//! Flattens Rust's token trees into a list in which each bracket is a token.
//!
//! Doc comments, which Rust's lexer turns into attributes, become comments again.

use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};

pub(super) struct Token {
    pub text: String,
    pub span: Span,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Literal,
    Punct(Spacing),
    Open,
    Close,
    /// A doc comment. The text is what follows `///`.
    Comment,
}

/// Groups may nest to any depth, so the open ones are kept in a list and not on the call stack.
pub(super) fn flatten(stream: TokenStream) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut open = vec![(stream.into_iter(), None)];
    while let Some((rest, _)) = open.last_mut() {
        let Some(tree) = rest.next() else {
            tokens.extend(open.pop().and_then(|(_, close)| close));
            fold_comment(&mut tokens);
            continue;
        };
        let (text, kind) = match &tree {
            TokenTree::Ident(word) => (word.to_string().trim_start_matches("r#").into(), Kind::Word),
            TokenTree::Literal(literal) => (literal.to_string(), Kind::Literal),
            TokenTree::Punct(punct) => (punct.as_char().into(), Kind::Punct(punct.spacing())),
            TokenTree::Group(group) => {
                let brackets = match group.delimiter() {
                    Delimiter::Parenthesis => Some(("(", ")")),
                    Delimiter::Brace => Some(("{", "}")),
                    Delimiter::Bracket => Some(("[", "]")),
                    Delimiter::None => None,
                };
                let token = |text: &str, span, kind| Token { text: text.into(), span, kind };
                tokens.extend(brackets.map(|(text, _)| token(text, group.span_open(), Kind::Open)));
                let close = brackets.map(|(_, text)| token(text, group.span_close(), Kind::Close));
                open.push((group.stream().into_iter(), close));
                continue;
            }
        };
        tokens.push(Token { text, span: tree.span(), kind });
    }
    tokens
}

/// If `tokens` end with `#[doc = " text"]` or `#![doc = " text"]`, replaces that by the doc comment that it came from.
fn fold_comment(tokens: &mut Vec<Token>) {
    let [.., before, open, doc, equals, text, _] = &tokens[..] else { return };
    if [&open.text, &doc.text, &equals.text] != ["[", "doc", "="] || !matches!(before.text.as_str(), "#" | "!") {
        return;
    }
    let Ok(syn::Lit::Str(literal)) = text.text.parse().map(syn::Lit::new) else { return };
    let comment = Token { text: literal.value(), span: before.span, kind: Kind::Comment };
    tokens.truncate(tokens.len().saturating_sub(if before.text == "!" { 7 } else { 6 }));
    tokens.push(comment);
}
