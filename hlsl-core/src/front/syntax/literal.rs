//! Parses number, character and string tokens into literal expressions.
//!
//! A literal keeps its suffix and gets no type here, because its type depends on the language version and its context.

use super::ast::{ExprKind, FloatSuffix, IntSuffix};
use super::error::Expected;
use super::input::{Input, Parsed};
use crate::front::preprocess::{TokenKind, literal};

pub(super) fn number(input: Input<'_>) -> Parsed<'_, ExprKind> {
    let text = input.context.symbols.text(input.symbol());
    let value = match input.kind() {
        TokenKind::Character => literal::character(text).map(|value| ExprKind::Int {
            value,
            suffix: IntSuffix { unsigned: false, longs: 0 },
            is_decimal: true,
        }),
        _ if is_float(text) => float(text),
        _ => literal::integer(text).map(|integer| ExprKind::Int {
            value: integer.value,
            suffix: IntSuffix { unsigned: integer.is_unsigned, longs: integer.longs },
            is_decimal: integer.is_decimal,
        }),
    };
    match value {
        Ok(value) => Ok((input.next(), value)),
        Err(message) => input.refuse(input.span(), message),
    }
}

/// Whether `text` is a floating-point literal. As in glslang, `1f` and `1h` count.
fn is_float(text: &str) -> bool {
    let mut rest = text.as_bytes();
    while let [b'0'..=b'9', after @ ..] = rest {
        rest = after;
    }
    matches!(rest, [b'.' | b'e' | b'E', ..] | [b'f' | b'F' | b'h' | b'H'])
}

fn float(text: &str) -> Result<ExprKind, String> {
    if let Some(suffix) = text.strip_prefix("1.#INF") {
        return Ok(ExprKind::Float { value: f64::INFINITY, suffix: float_suffix(suffix)? });
    }
    let (bytes, mut end) = (text.as_bytes(), 0);
    while end < bytes.len() && matches!(bytes[end], b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-') {
        end += 1;
    }
    let (digits, suffix) = text.split_at(end);
    match digits.parse() {
        Ok(value) => Ok(ExprKind::Float { value, suffix: float_suffix(suffix)? }),
        Err(_) => Err(format!("`{text}` is not a number")),
    }
}

fn float_suffix(suffix: &str) -> Result<FloatSuffix, String> {
    match suffix.as_bytes() {
        [] => Ok(FloatSuffix::None),
        [b'f' | b'F'] => Ok(FloatSuffix::Float),
        [b'h' | b'H'] => Ok(FloatSuffix::Half),
        [b'l' | b'L'] | b"lf" | b"LF" => Ok(FloatSuffix::Double),
        _ => Err(format!("`{suffix}` is not a suffix of a floating-point number: there are `f`, `h` and `l`")),
    }
}

/// Parses one string, or joins several that stand side by side.
pub(super) fn string(mut input: Input<'_>) -> Parsed<'_, String> {
    if !input.is(TokenKind::String) {
        return input.expected(Expected::Token(TokenKind::String));
    }
    let mut text = String::new();
    while input.is(TokenKind::String) {
        text += &literal::unquote(input.text());
        input = input.next();
    }
    Ok((input, text))
}
