//! Looks ahead to tell declarations, casts and template arguments from expressions.
//!
//! C++'s grammar is ambiguous in these places. The functions here only read tokens and scopes: they build nothing,
//! declare nothing and report nothing. Their searches are bounded, so parsing stays linear.

use super::input::Input;
use super::scopes::{Meaning, Scopes};
use super::types::starts_with_modifier;
use crate::base::symbol::word;
use crate::front::preprocess::{Token, TokenKind};

/// How many tokens are searched for the `>` of what may be template arguments. Searching further would take quadratic
/// time.
const MAX_LOOKAHEAD: u32 = 1024;

/// How deep the search goes into the template arguments of unknown names.
const MAX_GUESS_DEPTH: u32 = 4;

/// Skips the qualified name at `input`. Returns what follows it, and what the name means.
pub(super) fn skip_path(input: Input<'_>) -> (Input<'_>, Meaning) {
    skip_path_guessing(input, MAX_GUESS_DEPTH)
}

fn skip_path_guessing(mut input: Input<'_>, guesses: u32) -> (Input<'_>, Meaning) {
    let scopes = &input.context.scopes;
    let mut meaning = Meaning::Namespace(Scopes::ROOT);
    if let Some(rest) = skip_decltype(input) {
        (input, meaning) = (rest, Meaning::Type(None));
    } else if !input.is(TokenKind::ColonColon) {
        meaning = scopes.meaning(input.symbol());
        input = input.next();
    }
    loop {
        if input.is(TokenKind::Less) && (meaning.is_template() || starts_type_argument(input.next(), guesses)) {
            input = skip_arguments(input).unwrap_or(input);
        }
        if !input.is(TokenKind::ColonColon) {
            return (input, meaning);
        }
        let is_template = input.next().is_word(word::TEMPLATE);
        let name = if is_template { input.next().next() } else { input.next() };
        meaning = if is_template { Meaning::TypeTemplate(None) } else { scopes.member(meaning.scope(), name.symbol()) };
        input = name.next();
    }
}

/// Skips `__decltype(...)`, if that starts here and is closed.
fn skip_decltype(start: Input<'_>) -> Option<Input<'_>> {
    if !start.is_word(word::DECLTYPE) {
        return None;
    }
    let (mut input, mut depth) = (start.next(), 0);
    while input.index() - start.index() < MAX_LOOKAHEAD {
        match input.kind() {
            TokenKind::OpenParen => depth += 1,
            TokenKind::CloseParen if depth == 1 => return Some(input.next()),
            TokenKind::CloseParen => depth -= 1,
            TokenKind::End => break,
            _ => {}
        }
        input = input.next();
    }
    None
}

/// Whether a path starts here whose first segment is `__decltype(...)`.
pub(super) fn starts_decltype_path(input: Input<'_>) -> bool {
    skip_decltype(input).is_some_and(|rest| rest.is(TokenKind::ColonColon))
}

/// Skips from the `<` at `open` past its matching `>`, if there is one.
fn skip_arguments(open: Input<'_>) -> Option<Input<'_>> {
    let (mut input, mut angles, mut parens) = (open, 0, 0);
    while input.index() - open.index() < MAX_LOOKAHEAD {
        match input.kind() {
            TokenKind::Less if parens == 0 => angles += 1,
            TokenKind::Greater | TokenKind::ShiftRight if parens == 0 && angles == 1 => return Some(input.next()),
            TokenKind::Greater | TokenKind::ShiftRight if parens == 0 => angles -= 1,
            TokenKind::OpenParen | TokenKind::OpenBracket => parens += 1,
            TokenKind::CloseParen | TokenKind::CloseBracket if parens > 0 => parens -= 1,
            TokenKind::CloseParen | TokenKind::CloseBracket => break,
            TokenKind::Semicolon | TokenKind::OpenBrace | TokenKind::CloseBrace | TokenKind::End => break,
            _ => {}
        }
        input = input.next();
    }
    None
}

/// Whether a type starts here that is not part of a constructor call, so that this cannot be an expression.
pub(super) fn starts_type(input: Input<'_>) -> bool {
    starts_type_argument(input, MAX_GUESS_DEPTH)
}

fn starts_type_argument(input: Input<'_>, guesses: u32) -> bool {
    if !matches!(input.kind(), TokenKind::Word | TokenKind::ColonColon) || guesses == 0 {
        return false;
    }
    if input.is_word(word::DECLTYPE) {
        return !skip_decltype(input)
            .is_some_and(|rest| matches!(rest.kind(), TokenKind::ColonColon | TokenKind::OpenParen));
    }
    if starts_with_modifier(input) || matches!(input.symbol(), word::STRUCT | word::CLASS | word::ENUM | word::TYPENAME)
    {
        return !is_constructor(input);
    }
    let (rest, meaning) = skip_path_guessing(input, guesses - 1);
    meaning.is_type() && !skip_dimensions(rest).is(TokenKind::OpenParen)
}

/// Whether this is a constructor call that starts with a keyword: `unsigned int(x)` or `typename T::U(x)`.
fn is_constructor(input: Input<'_>) -> bool {
    let name = input.next();
    matches!(input.symbol(), word::UNSIGNED | word::TYPENAME)
        && (name.is(TokenKind::OpenParen) || (name.is_name() && skip_path_guessing(name, 0).0.is(TokenKind::OpenParen)))
}

fn skip_dimensions(mut input: Input<'_>) -> Input<'_> {
    let (start, mut depth) = (input.index(), 0);
    while (depth > 0 || input.is(TokenKind::OpenBracket)) && input.index() - start < MAX_LOOKAHEAD {
        match input.kind() {
            TokenKind::OpenBracket => depth += 1,
            TokenKind::CloseBracket => depth -= 1,
            TokenKind::End => break,
            _ => {}
        }
        input = input.next();
    }
    input
}

/// Whether the `<` at `open`, after the name of a member or of something in a namespace, opens template arguments.
pub(super) fn opens_call_arguments(open: Input<'_>) -> bool {
    if starts_type(open.next()) {
        return true;
    }
    let name = open.previous().symbol;
    // After a method that is known to be a template, even an unknown name is taken for a type. The checker can then
    // resolve it or say that it is misspelled.
    let is_built_in = matches!(
        open.context.symbols.text(name),
        "Load" | "Store" | "RawBufferLoad" | "RawBufferStore" | "static_pointer_cast" | "reinterpret_pointer_cast"
    );
    (is_built_in || open.context.scopes.may_be_method_template(name)) && precedes_parentheses(open)
}

/// Whether the `<` at `open` is closed just before a `(`.
pub(super) fn precedes_parentheses(open: Input<'_>) -> bool {
    skip_arguments(open).is_some_and(|rest| rest.is(TokenKind::OpenParen))
}

/// Whether the `(` at `open` starts a cast.
pub(super) fn starts_cast(open: Input<'_>) -> bool {
    let first = open.next();
    if first.is_name() && first.next().is(TokenKind::CloseParen) {
        // An operand after `(name)` shows that a cast was meant. If the name is no type, the checker gives the better
        // message.
        return open.context.scopes.meaning(first.symbol()).is_type()
            || first.next().next().is(TokenKind::Number)
            || first.next().next().is_name();
    }
    if starts_type(first) {
        return true;
    }
    // The parser does not know every member of a template's instance, but an operand after one shows a cast too.
    let is_path = first.is_name() && matches!(first.next().kind(), TokenKind::Less | TokenKind::ColonColon);
    is_path && {
        let close = skip_path(first).0;
        close.is(TokenKind::CloseParen) && (close.next().is(TokenKind::Number) || close.next().is_name())
    }
}

/// Whether a statement that starts here is a declaration.
pub(super) fn starts_declaration(input: Input<'_>) -> bool {
    match input.symbol() {
        word::STRUCT | word::CLASS | word::INTERFACE | word::ENUM | word::UNION | word::TYPEDEF | word::USING => true,
        word::TEMPLATE | word::NAMESPACE | word::CBUFFER | word::TBUFFER => true,
        word::DECLTYPE => starts_type(input) || skip_path(input).0.is_name(),
        word::STATIC_ASSERT | word::C_STATIC_ASSERT => input.next().is(TokenKind::OpenParen),
        _ if starts_with_modifier(input) || input.is_word(word::TYPENAME) => !is_constructor(input),
        _ if input.is_name() || input.is(TokenKind::ColonColon) => {
            let (rest, meaning) = skip_path(input);
            match rest.kind() {
                TokenKind::Word if meaning.is_type() => true,
                // Two names in a row are an unknown type and a variable, unless a line break between them suggests a
                // missing `;`.
                TokenKind::Word => {
                    rest.is_name() && (!rest.token().has(Token::STARTS_LINE) || ends_declarator(rest.next()))
                }
                _ => meaning.is_type() && !skip_dimensions(rest).is(TokenKind::OpenParen),
            }
        }
        _ => false,
    }
}

pub(super) fn ends_declarator(input: Input<'_>) -> bool {
    matches!(input.kind(), TokenKind::Assign | TokenKind::Semicolon | TokenKind::Comma)
}
