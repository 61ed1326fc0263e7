//! Evaluates the condition of an `#if`: expanded tokens go in, and true or false comes out.
//!
//! As in C, all arithmetic is in 64-bit integers, and is unsigned if either operand is.

use super::literal;
use super::macros::DirectiveError;
use super::token::{Token, TokenKind};
use crate::base::limits;
use crate::base::symbol::{Symbols, word};

/// Evaluates `tokens`, whose macros are already expanded and whose last is an `End`.
pub(super) fn evaluate(tokens: &[Token], symbols: &Symbols) -> Result<bool, DirectiveError> {
    let mut evaluator = Evaluator { tokens, at: 0, symbols, depth: 0 };
    let value = evaluator.conditional(true)?;
    evaluator.expect(TokenKind::End, "an operator")?;
    Ok(value.bits != 0)
}

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self { bits: truth.into(), is_unsigned: false }
    }
}

struct Evaluator<'a> {
    tokens: &'a [Token],
    at: usize,
    symbols: &'a Symbols,
    depth: usize,
}

// `is_live` is false inside an operand that `&&`, `||` or `?:` skips. Division by zero is no error there.
impl Evaluator<'_> {
    fn unexpected<T>(&self, what: &str) -> Result<T, DirectiveError> {
        let token = self.tokens[self.at];
        match token.kind {
            TokenKind::End => DirectiveError::at(token.span, format!("expected {what} after this in the condition")),
            _ => DirectiveError::at(
                token.span,
                format!("expected {what} in the condition, found `{}`", token.text(self.symbols)),
            ),
        }
    }

    fn expect(&mut self, kind: TokenKind, what: &str) -> Result<(), DirectiveError> {
        if !self.tokens[self.at].is(kind) {
            return self.unexpected(what);
        }
        self.at += 1;
        Ok(())
    }

    fn nested(
        &mut self,
        parse: fn(&mut Self, bool) -> Result<Value, DirectiveError>,
        is_live: bool,
    ) -> Result<Value, DirectiveError> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            let message = format!("this condition is nested more than {} deep", limits::NESTING);
            return DirectiveError::at(self.tokens[self.at].span, message);
        }
        let value = parse(self, is_live);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self, is_live: bool) -> Result<Value, DirectiveError> {
        let condition = self.binary(1, is_live)?;
        if !self.tokens[self.at].is(TokenKind::Question) {
            return Ok(condition);
        }
        self.at += 1;
        let holds = condition.bits != 0;
        let then = self.nested(Self::conditional, is_live && holds)?;
        self.expect(TokenKind::Colon, "`:`")?;
        let otherwise = self.nested(Self::conditional, is_live && !holds)?;
        let is_unsigned = then.is_unsigned || otherwise.is_unsigned;
        Ok(Value { bits: if holds { then.bits } else { otherwise.bits }, is_unsigned })
    }

    /// Evaluates operators whose precedence is at least `min_precedence`.
    fn binary(&mut self, min_precedence: u8, is_live: bool) -> Result<Value, DirectiveError> {
        let mut left = self.unary(is_live)?;
        while self.tokens[self.at].kind.precedence() >= min_precedence {
            let operator = self.tokens[self.at];
            self.at += 1;
            let is_decided = match operator.kind {
                TokenKind::AndAnd => left.bits == 0,
                TokenKind::OrOr => left.bits != 0,
                _ => false,
            };
            let right = self.binary(operator.kind.precedence() + 1, is_live && !is_decided)?;
            if is_live && right.bits == 0 && matches!(operator.kind, TokenKind::Slash | TokenKind::Percent) {
                return DirectiveError::at(operator.span, "the condition divides by zero");
            }
            left = apply(operator.kind, left, right);
        }
        Ok(left)
    }

    fn unary(&mut self, is_live: bool) -> Result<Value, DirectiveError> {
        let token = self.tokens[self.at];
        let (text, fault) = (token.text(self.symbols), |message| DirectiveError { span: token.span, message });
        self.at += 1;
        Ok(match token.kind {
            TokenKind::Word if self.tokens[self.at].is(TokenKind::OpenParen) => {
                return Err(fault(format!("`{text}` is not a macro that takes arguments")));
            }
            // A name that is left after expansion counts as 0, except for `true`.
            TokenKind::Word => token.is_word(word::TRUE).into(),
            TokenKind::Number if text.contains('.') => {
                return Err(fault(format!("a condition takes only integers, and `{text}` is none")));
            }
            TokenKind::Number => {
                let integer = literal::integer(text).map_err(fault)?;
                Value { bits: integer.value, is_unsigned: integer.is_unsigned || integer.value > i64::MAX as u64 }
            }
            TokenKind::Character => Value { bits: literal::character(text).map_err(fault)?, is_unsigned: false },
            TokenKind::OpenParen => {
                let value = self.nested(Self::conditional, is_live)?;
                self.expect(TokenKind::CloseParen, "`)`")?;
                value
            }
            TokenKind::Plus | TokenKind::Minus | TokenKind::Tilde | TokenKind::Bang => {
                let value = self.nested(Self::unary, is_live)?;
                match token.kind {
                    TokenKind::Minus => Value { bits: value.bits.wrapping_neg(), ..value },
                    TokenKind::Tilde => Value { bits: !value.bits, ..value },
                    TokenKind::Bang => (value.bits == 0).into(),
                    _ => value,
                }
            }
            _ => {
                self.at -= 1;
                return self.unexpected("a value");
            }
        })
    }
}

fn apply(operator: TokenKind, left: Value, right: Value) -> Value {
    let is_shift = matches!(operator, TokenKind::ShiftLeft | TokenKind::ShiftRight);
    let is_unsigned = left.is_unsigned || (right.is_unsigned && !is_shift);
    let widen = |value: Value| if is_unsigned { i128::from(value.bits) } else { i128::from(value.bits as i64) };
    let (a, b) = (widen(left), widen(right));
    let result = match operator {
        TokenKind::OrOr => return (a != 0 || b != 0).into(),
        TokenKind::AndAnd => return (a != 0 && b != 0).into(),
        TokenKind::EqualEqual => return (a == b).into(),
        TokenKind::NotEqual => return (a != b).into(),
        TokenKind::Less => return (a < b).into(),
        TokenKind::Greater => return (a > b).into(),
        TokenKind::LessEqual => return (a <= b).into(),
        TokenKind::GreaterEqual => return (a >= b).into(),
        TokenKind::Pipe => a | b,
        TokenKind::Caret => a ^ b,
        TokenKind::Ampersand => a & b,
        TokenKind::ShiftLeft => a << right.bits.min(64),
        TokenKind::ShiftRight => a >> right.bits.min(64),
        TokenKind::Plus => a + b,
        TokenKind::Minus => a - b,
        TokenKind::Star => a.wrapping_mul(b),
        TokenKind::Slash => a.checked_div(b).unwrap_or(0),
        _ => a.checked_rem(b).unwrap_or(0),
    };
    Value { bits: result as u64, is_unsigned }
}
