//! Words syntax errors, and finds where parsing resumes after one.
//!
//! A rule that fails returns a small [`Error`] that says what it expected. The list of statements or declarations
//! around it reports that error once, and skips to the next item.

use nom::error::{ErrorKind, ParseError};

use super::input::{Input, Parsed};
use super::lookahead::ends_declarator;
use crate::base::limits;
use crate::base::source::Span;
use crate::base::symbol::{Symbol, word};
use crate::front::preprocess::{Token, TokenKind};

#[derive(Clone, Copy, Debug)]
pub(super) struct Error {
    /// The index of the token that does not fit.
    pub at: u32,
    pub expected: Expected,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Expected {
    Token(TokenKind),
    Word(Symbol),
    /// A comma, or this token that closes the list.
    CommaOr(TokenKind),
    Name,
    Type,
    Expression,
    Declaration,
    Body,
    Semantic,
    Operator,
    /// The error has been reported already, in its own words.
    Reported,
}

impl ParseError<Input<'_>> for Error {
    fn from_error_kind(input: Input<'_>, _: ErrorKind) -> Self {
        Self { at: input.index(), expected: Expected::Declaration }
    }

    fn append(_: Input<'_>, _: ErrorKind, other: Self) -> Self {
        other
    }
}

fn report(error: Error, input: Input<'_>) {
    let input = input.at_index(error.at);
    let (found, previous) = (input.token(), input.previous());
    let expected = match error.expected {
        Expected::Reported => return,
        Expected::Token(TokenKind::String) => "a string".into(),
        Expected::Token(kind) => format!("`{}`", kind.text()),
        Expected::Word(word) => format!("`{}`", input.context.symbols.text(word)),
        Expected::CommaOr(kind) => format!("`,` or `{}`", kind.text()),
        Expected::Name => "a name".into(),
        Expected::Type => "a type".into(),
        Expected::Expression => "an expression".into(),
        Expected::Declaration => "a declaration".into(),
        Expected::Body => "`{` or `;`".into(),
        Expected::Semantic => "a semantic, `register` or `packoffset`".into(),
        Expected::Operator => "an operator".into(),
    };
    let is_missing_end = matches!(error.expected, Expected::Token(_) | Expected::CommaOr(_) | Expected::Body)
        && (found.has(Token::STARTS_LINE) || matches!(error.expected, Expected::Token(TokenKind::Semicolon)));
    let (span, message) = if found.is(TokenKind::End) {
        (previous.span, format!("expected {expected}, but the file ends here"))
    } else if matches!(error.expected, Expected::Name) && word::is_reserved(previous.symbol) && ends_declarator(input) {
        (previous.span, format!("`{}` is a keyword, so it cannot be a name", previous.text(input.context.symbols)))
    } else if is_missing_end {
        (previous.span, format!("expected {expected} after `{}`", previous.text(input.context.symbols)))
    } else {
        let keyword = if word::is_reserved(found.symbol) { "the keyword " } else { "" };
        (found.span, format!("expected {expected}, found {keyword}`{}`", input.text()))
    };
    let mut reports = input.reports();
    let report = reports.error(span, message);
    if let Some(help) = help(error.expected, input) {
        report.help(help);
    }
}

/// A hint for a common mistake, such as a habit from another language.
fn help(expected: Expected, input: Input<'_>) -> Option<&'static str> {
    Some(match (expected, input.kind()) {
        (Expected::Name, TokenKind::Ampersand | TokenKind::Star) | (Expected::Expression, TokenKind::Ampersand) => {
            "HLSL has no references or pointers: a function changes its argument through an `inout` parameter"
        }
        (Expected::Name, TokenKind::OpenBracket) => "an array's length follows its name, as in `float values[4]`",
        (Expected::Body, TokenKind::Arrow) => "a function's result type stands before its name",
        (_, TokenKind::Arrow) => "HLSL has no `->`: use `.`",
        (_, TokenKind::Hash) => "a directive must be the first thing on its line",
        (Expected::Declaration, TokenKind::CloseBrace) => "this brace closes nothing",
        (Expected::Declaration, _) if matches!(input.symbol(), word::RETURN | word::IF | word::FOR | word::WHILE) => {
            "a statement must be inside a function: is there a `}` too many above?"
        }
        (Expected::Expression, _) if input.is_word(word::ELSE) => "this `else` follows no `if`: is there a stray `;`?",
        _ => return None,
    })
}

/// Parses items with `rule` up to a `}` or the end of the program, and recovers after each that fails.
pub(super) fn items<'a, T>(
    mut input: Input<'a>,
    rule: fn(Input<'a>, &mut Vec<T>) -> Parsed<'a, ()>,
) -> (Input<'a>, Vec<T>) {
    let mut items = Vec::new();
    while !matches!(input.kind(), TokenKind::CloseBrace | TokenKind::End) {
        let mark = input.context.scopes.mark();
        input = match rule(input, &mut items) {
            Ok((rest, ())) => rest,
            Err(error) => {
                input.context.scopes.leave(mark);
                recover(input, error)
            }
        };
    }
    (input, items)
}

/// Consumes the `}` that closes the brace at `open`, or reports that the file ends without it.
pub(super) fn close_brace<'a>(input: Input<'a>, open: Span) -> Result<Input<'a>, nom::Err<Error>> {
    if input.is(TokenKind::CloseBrace) {
        return Ok(input.next());
    }
    if !input.context.has_stopped.replace(true) {
        input
            .reports()
            .error(input.span(), "expected `}`, but the file ends here")
            .note(open, "this `{` is not closed");
    }
    input.expected(Expected::Reported)
}

/// Reports `error`, and returns what follows the statement or declaration that begins at `start`.
pub(super) fn recover<'a>(start: Input<'a>, error: nom::Err<Error>) -> Input<'a> {
    let (nom::Err::Error(error) | nom::Err::Failure(error)) = error else { return start.next() };
    let has_stopped = &start.context.has_stopped;
    if !has_stopped.get() {
        report(error, start);
    }
    let faulty = start.at_index(error.at);
    if has_stopped.get() || faulty.is(TokenKind::End) || start.reports().error_count() >= limits::ERRORS {
        has_stopped.set(true);
        return start.at_index(start.index() + nom::Input::input_len(&start) as u32);
    }
    let lacks_only_semicolon = matches!(error.expected, Expected::Token(TokenKind::Semicolon))
        && faulty.token().has(Token::STARTS_LINE)
        && (faulty.is(TokenKind::Word) || faulty.is(TokenKind::OpenBracket))
        && !start.is_word(word::FOR)
        && !faulty.is_word(word::ELSE);
    if lacks_only_semicolon { faulty } else { item_end(start, error.at) }
}

/// Skips the item at `start`, whose error is at the token `faulty`. The item ends with the first `;` or balanced `}`
/// from there on, or before the `}` of the list around it.
fn item_end(start: Input<'_>, faulty: u32) -> Input<'_> {
    let (mut input, mut braces, mut header_parens) = (start, 0, 0);
    loop {
        let (kind, is_past) = (input.kind(), input.index() >= faulty);
        match kind {
            TokenKind::End => return input,
            TokenKind::CloseBrace if braces == 0 => {
                return if input.index() == start.index() { input.next() } else { input };
            }
            TokenKind::CloseBrace => braces -= 1,
            TokenKind::OpenBrace => (braces, header_parens) = (braces + 1, 0),
            TokenKind::OpenParen if header_parens > 0 || input.previous().is_word(word::FOR) => header_parens += 1,
            TokenKind::CloseParen if header_parens > 0 => header_parens -= 1,
            _ => {}
        }
        input = input.next();
        let ends = match kind {
            TokenKind::Semicolon => header_parens == 0,
            TokenKind::CloseBrace => {
                !matches!(input.kind(), TokenKind::Semicolon | TokenKind::Comma | TokenKind::CloseParen)
            }
            _ => false,
        };
        let goes_on = input.is_word(word::ELSE) || (input.is_word(word::WHILE) && start.is_word(word::DO));
        if ends && is_past && braces == 0 && !goes_on {
            return input;
        }
    }
}
