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
        _ if is_hexadecimal_float(text) => hexadecimal_float(text),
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

fn is_hexadecimal_float(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0', b'x' | b'X', rest @ ..] if rest.iter().any(|byte| b".pP".contains(byte)))
}

/// Reads a literal such as `0x1.8p-3f`: hexadecimal digits, times two to a decimal power.
fn hexadecimal_float(text: &str) -> Result<ExprKind, String> {
    let malformed = || format!("`{text}` is not a number: a hexadecimal float has the form `0x1.8p-3`");
    let (digits, rest) = text[2..].split_once(['p', 'P']).ok_or_else(malformed)?;
    let (power, suffix) = rest.split_at(rest.find(char::is_alphabetic).unwrap_or(rest.len()));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut exponent = i64::from(power.parse::<i32>().map_err(|_| malformed())?) - 4 * fraction.len() as i64;
    if whole.is_empty() && fraction.is_empty() {
        return Err(malformed());
    }
    let mut mantissa = 0u64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16).ok_or_else(malformed)?);
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            // A digit that does not fit can still break a tie in rounding.
            mantissa |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    // The scale is applied in halves, since the whole of it may lie outside the range of a double.
    let exponent = exponent.clamp(-2000, 2000) as i32;
    let value = mantissa as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2);
    Ok(ExprKind::Float { value, suffix: float_suffix(suffix)? })
}

fn float_suffix(suffix: &str) -> Result<FloatSuffix, String> {
    match suffix.as_bytes() {
        [] => Ok(FloatSuffix::None),
        [b'f' | b'F'] | [b'f' | b'F', b'3', b'2'] => Ok(FloatSuffix::Float),
        [b'h' | b'H'] | [b'f' | b'F', b'1', b'6'] => Ok(FloatSuffix::Half),
        [b'l' | b'L'] | b"lf" | b"LF" | [b'f' | b'F', b'6', b'4'] => Ok(FloatSuffix::Double),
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
