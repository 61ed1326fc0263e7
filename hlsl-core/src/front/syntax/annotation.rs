//! Parses attributes, which stand before a declaration or statement, and annotations, which follow a declared name.
//!
//! An annotation is a semantic, `register` or `packoffset` after a colon. Attributes are kept by name with their
//! arguments unevaluated, and the checker gives them meaning.

use nom::Parser;
use nom::combinator::{cut, opt};
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded};

use super::ast::{Annotation, Attribute, Name, RegisterSlot};
use super::effects;
use super::error::Expected;
use super::expression::{arguments, conditional};
use super::input::{Input, Parsed, any_word, token};
use crate::base::symbol::word;
use crate::front::preprocess::{TokenKind, literal};

/// Reads any number of `[a]`, `[[b::c(1), d]]` and `layout(e = 1)`, and appends them to `attributes`.
pub(super) fn attributes_into<'a>(mut input: Input<'a>, attributes: &mut Vec<Attribute>) -> Parsed<'a, ()> {
    while input.is(TokenKind::OpenBracket) || starts_layout(input) {
        let (rest, group) = if input.is(TokenKind::OpenBracket) { input.nested(bracketed)? } else { layout(input)? };
        attributes.extend(group);
        input = rest;
    }
    Ok((input, ()))
}

fn starts_layout(input: Input<'_>) -> bool {
    input.is_word(word::LAYOUT) && input.next().is(TokenKind::OpenParen)
}

fn bracketed(open: Input<'_>) -> Parsed<'_, Vec<Attribute>> {
    let is_double = open.next().is(TokenKind::OpenBracket);
    let input = if is_double { open.next().next() } else { open.next() };
    let (mut input, attributes) = match input.kind() {
        TokenKind::CloseBracket => (input, Vec::new()),
        _ => separated_list1(token(TokenKind::Comma), cut(attribute)).parse(input)?,
    };
    if is_double {
        input = input.consume(TokenKind::CloseBracket)?;
    }
    Ok((input.consume(TokenKind::CloseBracket)?, attributes))
}

fn attribute(start: Input<'_>) -> Parsed<'_, Attribute> {
    let qualified = opt(preceded(token(TokenKind::ColonColon), cut(any_word)));
    let (input, (first, second)) = (any_word, qualified).parse(start)?;
    let (input, arguments) = if input.is(TokenKind::OpenParen) { arguments(input)? } else { (input, Vec::new()) };
    let (namespace, name) = second.map_or((None, first), |name| (Some(first), name));
    Ok((input, Attribute { namespace, name, arguments, span: input.span_from(start.span()) }))
}

fn layout<'a>(start: Input<'a>) -> Parsed<'a, Vec<Attribute>> {
    let namespace = Some(Name { symbol: word::LAYOUT, span: start.span() });
    let item = |input: Input<'a>| {
        let value = opt(preceded(token(TokenKind::Assign), cut(|input: Input<'a>| input.nested(conditional))));
        let (rest, (name, value)) = (any_word, value).parse(input)?;
        let span = rest.span_from(name.span);
        Ok((rest, Attribute { namespace, name, arguments: value.into_iter().collect(), span }))
    };
    let list = separated_list1(token(TokenKind::Comma), cut(item));
    delimited(token(TokenKind::OpenParen), list, token(TokenKind::CloseParen)).parse(start.next())
}

/// Reads each `: ...` after a name. If `may_have_width`, it stops before a bit-field's width. glslang's `: layout(...)`
/// is appended to `attributes`.
pub(super) fn annotations<'a>(
    mut input: Input<'a>,
    may_have_width: bool,
    attributes: &mut Vec<Attribute>,
) -> Parsed<'a, Vec<Annotation>> {
    let mut annotations = Vec::new();
    loop {
        input = match input.kind() {
            TokenKind::Colon if may_have_width && starts_width(input.next()) => break,
            TokenKind::Colon if starts_layout(input.next()) => attributes_into(input.next(), attributes)?.0,
            TokenKind::Colon => {
                let (rest, annotation) = annotation(input.next())?;
                annotations.extend(annotation);
                rest
            }
            TokenKind::Less => effects::skip_annotations(input)?,
            TokenKind::OpenBracket if input.next().is(TokenKind::OpenBracket) => attributes_into(input, attributes)?.0,
            _ => break,
        };
    }
    Ok((input, annotations))
}

/// Whether what follows a field's colon is a bit-field's width. A lone name is a semantic, even if a constant has that
/// name.
fn starts_width(input: Input<'_>) -> bool {
    let after = input.next().kind();
    let goes_on = after == TokenKind::ColonColon || (after.precedence() > 0 && after != TokenKind::Less);
    !input.is(TokenKind::Word) || input.is_word(word::SIZEOF) || goes_on
}

fn annotation(input: Input<'_>) -> Parsed<'_, Option<Annotation>> {
    let (rest, name) = any_word(input).or_else(|_| input.expected(Expected::Semantic))?;
    match name.symbol {
        word::REGISTER => register(input).map(|(rest, register)| (rest, Some(register))),
        word::PACKOFFSET => pack_offset(input).map(|(rest, offset)| (rest, Some(offset))),
        // These name the stages that may use a field of a ray payload. Only Direct3D uses them, so they are dropped.
        word::READ | word::WRITE if rest.is(TokenKind::OpenParen) => {
            let stages = opt(separated_list1(token(TokenKind::Comma), any_word));
            let (rest, _) = delimited(token(TokenKind::OpenParen), stages, token(TokenKind::CloseParen)).parse(rest)?;
            Ok((rest, None))
        }
        _ => Ok((rest, Some(Annotation::Semantic(name)))),
    }
}

/// Reads `register([profile,] [t3,] [space1])`.
fn register(start: Input<'_>) -> Parsed<'_, Annotation> {
    let (mut slot, mut space) = (None, None);
    let mut input = start.next().consume(TokenKind::OpenParen)?;
    let is_profile =
        |text: &str| matches!(text.as_bytes(), [_, b's'] | [_, b's', b'_', ..] | [b'l', b'i', b'b', b'_', ..]);
    if input.next().is(TokenKind::Comma) && is_profile(input.text()) {
        input = input.next().next();
    }
    if !is_space(input) {
        (input, slot) = register_slot(input).map(|(rest, slot)| (rest, Some(slot)))?;
        if input.is(TokenKind::Comma) {
            input = input.next();
            if !is_space(input) {
                return input.refuse(input.span(), "expected a register space such as `space1`");
            }
        }
    }
    if is_space(input) {
        let Ok(number) = input.text()["space".len()..].parse() else {
            return input.refuse(input.span(), "a register space is `space` and a number, such as `space1`");
        };
        (input, space) = (input.next(), Some(number));
    }
    let rest = input.consume(TokenKind::CloseParen)?;
    Ok((rest, Annotation::Register { slot, space, span: rest.span_from(start.span()) }))
}

fn is_space(input: Input<'_>) -> bool {
    input.text().starts_with("space")
}

/// Reads a register such as `t3`, or one with an offset such as `t3[2]`.
fn register_slot(input: Input<'_>) -> Parsed<'_, RegisterSlot> {
    let mut characters = input.text().chars();
    let letter = characters.next().filter(char::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase());
    let number: Option<u32> = if characters.as_str().is_empty() { Some(0) } else { characters.as_str().parse().ok() };
    let (Some(letter), Some(number)) = (letter, number) else {
        return input.refuse(input.span(), "expected a register: a letter and a number, such as `t0`");
    };
    let rest = input.next();
    if !rest.is(TokenKind::OpenBracket) {
        return Ok((rest, RegisterSlot { letter, number }));
    }
    let offset = literal::integer(rest.next().text()).ok().filter(|_| rest.next().is(TokenKind::Number));
    let Some(number) = offset.and_then(|offset| number.checked_add(offset.value.try_into().ok()?)) else {
        return rest.refuse(rest.next().span(), "a register's offset is a number, and their sum fits in 32 bits");
    };
    Ok((rest.next().next().consume(TokenKind::CloseBracket)?, RegisterSlot { letter, number }))
}

/// Reads `packoffset(c1.y)`.
fn pack_offset(start: Input<'_>) -> Parsed<'_, Annotation> {
    let input = start.next().consume(TokenKind::OpenParen)?;
    let row =
        input.text().strip_prefix(['c', 'C']).and_then(|row| if row.is_empty() { Some(0) } else { row.parse().ok() });
    let Some(mut bytes) = row.and_then(|row: u32| row.checked_mul(16)) else {
        return input.refuse(input.span(), "expected a constant register such as `c0` or `c1.y`");
    };
    let mut input = input.next();
    if input.is(TokenKind::Dot) {
        input = input.next();
        bytes += match input.text() {
            "x" | "r" => 0,
            "y" | "g" => 4,
            "z" | "b" => 8,
            "w" | "a" => 12,
            _ => return input.refuse(input.span(), "expected one component: `x`, `y`, `z` or `w`"),
        };
        input = input.next();
    }
    let rest = input.consume(TokenKind::CloseParen)?;
    Ok((rest, Annotation::PackOffset { bytes, span: rest.span_from(start.span()) }))
}
