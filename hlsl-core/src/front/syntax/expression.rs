//! Parses expressions, by precedence climbing.
//!
//! Binary operators that apply from left to right become one flat `Chain`, so a long sum does not make a deep tree.
//! Parentheses leave no node.

use super::ast::{Expr, ExprKind, InfixOp, Link, Name, PrefixOp, Segment, Step, TemplateArgument};
use super::error::Expected;
use super::input::{Input, Parsed};
use super::literal;
use super::lookahead::{opens_call_arguments, skip_path, starts_cast, starts_decltype_path, starts_type};
use super::path::{AngleMeaning, is_closing_angle, member_name, optional_arguments, path, split_owner};
use super::types::type_name;
use crate::base::source::Span;
use crate::base::symbol::word;
use crate::front::preprocess::TokenKind;
use crate::gpu::number::BinaryOp;

/// Builds an expression of `kind` that spans from `start` to the last token before `rest`.
fn spanned(rest: Input<'_>, start: Span, kind: ExprKind) -> Parsed<'_, Expr> {
    Ok((rest, Expr { kind, span: rest.span_from(start) }))
}

/// Parses a full expression, including the comma operator.
pub(super) fn expression(start: Input<'_>) -> Parsed<'_, Expr> {
    let (mut input, first) = match assignment(start) {
        Ok((rest, first)) if rest.is(TokenKind::Comma) => (rest, first),
        other => return other,
    };
    let mut operands = vec![first];
    while input.is(TokenKind::Comma) {
        let (rest, operand) = assignment(input.next())?;
        operands.push(operand);
        input = rest;
    }
    spanned(input, start.span(), ExprKind::Comma(operands))
}

fn assignment(start: Input<'_>) -> Parsed<'_, Expr> {
    if ends_expression(start.next()) && (start.is(TokenKind::Number) || start.is_name()) {
        return primary(start);
    }
    let result = chain(start, 1, false);
    let Ok((input, _)) = result else { return result };
    let op = match input.kind() {
        TokenKind::Question => return ternary(start, result?, assignment),
        TokenKind::Assign => None,
        TokenKind::PlusAssign => Some(BinaryOp::Add),
        TokenKind::MinusAssign => Some(BinaryOp::Subtract),
        TokenKind::StarAssign => Some(BinaryOp::Multiply),
        TokenKind::SlashAssign => Some(BinaryOp::Divide),
        TokenKind::PercentAssign => Some(BinaryOp::Remainder),
        TokenKind::AmpersandAssign => Some(BinaryOp::And),
        TokenKind::PipeAssign => Some(BinaryOp::Or),
        TokenKind::CaretAssign => Some(BinaryOp::Xor),
        TokenKind::ShiftLeftAssign => Some(BinaryOp::ShiftLeft),
        TokenKind::ShiftRightAssign => Some(BinaryOp::ShiftRight),
        _ => return result,
    };
    let target = Box::new(result?.1);
    let (rest, value) = input.next().nested(initializer)?;
    spanned(rest, start.span(), ExprKind::Assign { op, target, value: Box::new(value) })
}

/// Whether no expression goes on with this token. Many are one token long, and need none of the rules for operators.
fn ends_expression(input: Input<'_>) -> bool {
    use TokenKind::*;
    matches!(input.kind(), Comma | Semicolon | CloseParen | CloseBracket)
}

/// Parses an expression that has no assignment or comma at its top level.
pub(super) fn conditional(start: Input<'_>) -> Parsed<'_, Expr> {
    match chain(start, 1, false)? {
        condition if condition.0.is(TokenKind::Question) => ternary(start, condition, conditional),
        value => Ok(value),
    }
}

/// Parses an expression as a template argument, where a `>` ends it.
pub(super) fn angled_expression(start: Input<'_>) -> Parsed<'_, Expr> {
    match chain(start, 1, true)? {
        condition if condition.0.is(TokenKind::Question) => ternary(start, condition, angled_expression),
        value => Ok(value),
    }
}

/// Parses the `? a : b` after a condition. `last` is the rule for `b`.
fn ternary<'a>(
    start: Input<'a>,
    (question, condition): (Input<'a>, Expr),
    last: fn(Input<'a>) -> Parsed<'a, Expr>,
) -> Parsed<'a, Expr> {
    let (input, then) = question.next().nested(expression)?;
    let (rest, otherwise) = input.consume(TokenKind::Colon)?.nested(last)?;
    let (condition, then, otherwise) = (Box::new(condition), Box::new(then), Box::new(otherwise));
    spanned(rest, start.span(), ExprKind::Conditional { condition, then, otherwise })
}

/// Parses binary operators whose precedence is at least `min_precedence`. If `in_template_arguments`, a `>` ends the chain.
fn chain(start: Input<'_>, min_precedence: u8, in_template_arguments: bool) -> Parsed<'_, Expr> {
    let (mut input, first) = match unary(start) {
        Ok((rest, first))
            if rest.kind().precedence() >= min_precedence && !(in_template_arguments && is_closing_angle(rest)) =>
        {
            (rest, first)
        }
        other => return other,
    };
    let mut links = Vec::new();
    loop {
        let kind = input.kind();
        let precedence = kind.precedence();
        if precedence < min_precedence || (in_template_arguments && is_closing_angle(input)) {
            return spanned(input, start.span(), ExprKind::Chain { first: Box::new(first), rest: links });
        }
        let operand = if input.is(TokenKind::ShiftRight) { input.next().next() } else { input.next() };
        let (rest, operand) = chain(operand, precedence + 1, in_template_arguments)?;
        links.push(Link { op: infix(kind), op_span: input.span(), operand });
        input = rest;
    }
}

/// The operator of `kind`, which must be a token that has a precedence.
fn infix(kind: TokenKind) -> InfixOp {
    InfixOp::Binary(match kind {
        TokenKind::OrOr => return InfixOp::LogicalOr,
        TokenKind::AndAnd => return InfixOp::LogicalAnd,
        TokenKind::Pipe => BinaryOp::Or,
        TokenKind::Caret => BinaryOp::Xor,
        TokenKind::Ampersand => BinaryOp::And,
        TokenKind::EqualEqual => BinaryOp::Equal,
        TokenKind::NotEqual => BinaryOp::NotEqual,
        TokenKind::Less => BinaryOp::Less,
        TokenKind::Greater => BinaryOp::Greater,
        TokenKind::LessEqual => BinaryOp::LessEqual,
        TokenKind::GreaterEqual => BinaryOp::GreaterEqual,
        TokenKind::ShiftLeft => BinaryOp::ShiftLeft,
        TokenKind::ShiftRight => BinaryOp::ShiftRight,
        TokenKind::Plus => BinaryOp::Add,
        TokenKind::Minus => BinaryOp::Subtract,
        TokenKind::Star => BinaryOp::Multiply,
        TokenKind::Slash => BinaryOp::Divide,
        _ => BinaryOp::Remainder,
    })
}

fn unary(start: Input<'_>) -> Parsed<'_, Expr> {
    let op = match start.kind() {
        TokenKind::Plus => PrefixOp::Plus,
        TokenKind::Minus => PrefixOp::Minus,
        TokenKind::Bang => PrefixOp::LogicalNot,
        TokenKind::Tilde => PrefixOp::Complement,
        TokenKind::PlusPlus => PrefixOp::Step(Step::Increment),
        TokenKind::MinusMinus => PrefixOp::Step(Step::Decrement),
        TokenKind::OpenParen if starts_cast(start) => return start.nested(cast),
        _ => return postfix(start),
    };
    let (rest, operand) = start.next().nested(unary)?;
    spanned(rest, start.span(), ExprKind::Prefix(op, Box::new(operand)))
}

fn cast(open: Input<'_>) -> Parsed<'_, Expr> {
    let (input, ty) = type_name(open.next())?;
    let input = input.consume(TokenKind::CloseParen)?;
    let (rest, operand) = if input.is(TokenKind::OpenBrace) { list(input)? } else { unary(input)? };
    spanned(rest, open.span(), ExprKind::Cast { ty: Box::new(ty), operand: Box::new(operand) })
}

fn starts_suffix(input: Input<'_>) -> bool {
    use TokenKind::*;
    matches!(input.kind(), OpenParen | OpenBracket | Dot | PlusPlus | MinusMinus)
}

fn postfix(start: Input<'_>) -> Parsed<'_, Expr> {
    let outer = start.start_measuring();
    let mut result = primary(start);
    while let Ok((input, _)) = result
        && starts_suffix(input)
    {
        input.deepen()?;
        result = suffix(input, start.span(), Box::new(result?.1));
    }
    start.stop_measuring(outer);
    result
}

fn suffix(input: Input<'_>, start: Span, base: Box<Expr>) -> Parsed<'_, Expr> {
    match input.kind() {
        TokenKind::OpenParen => {
            let (rest, arguments) = input.nested(arguments)?;
            spanned(rest, start, ExprKind::Call { callee: base, arguments })
        }
        TokenKind::OpenBracket => {
            let (rest, index) = input.next().nested(expression)?;
            spanned(rest.consume(TokenKind::CloseBracket)?, start, ExprKind::Index { base, index: Box::new(index) })
        }
        TokenKind::PlusPlus => spanned(input.next(), start, ExprKind::Postfix(Step::Increment, base)),
        TokenKind::MinusMinus => spanned(input.next(), start, ExprKind::Postfix(Step::Decrement, base)),
        _ => member(input.next(), start, base),
    }
}

/// Parses a member access. `input` is just after the dot.
fn member(input: Input<'_>, start: Span, base: Box<Expr>) -> Parsed<'_, Expr> {
    if input.next().is(TokenKind::ColonColon) {
        let (rest, named) = path(input, AngleMeaning::Comparison)?;
        let (owner, member) = split_owner(named.path, rest);
        return spanned(rest, start, ExprKind::Member { base, owner: owner.map(Box::new), member });
    }
    let has_template_keyword = input.is_word(word::TEMPLATE);
    let (mut rest, name) = member_name(if has_template_keyword { input.next() } else { input })?;
    let mut arguments = None;
    if rest.is(TokenKind::Less) {
        (rest, arguments) = optional_arguments(rest, has_template_keyword || opens_call_arguments(rest))?;
    }
    spanned(rest, start, ExprKind::Member { base, owner: None, member: Segment { name, arguments } })
}

pub(super) fn arguments(open: Input<'_>) -> Parsed<'_, Vec<Expr>> {
    let (mut input, mut arguments) = (open.next(), Vec::new());
    if input.is(TokenKind::CloseParen) {
        return Ok((input.next(), arguments));
    }
    loop {
        let (rest, argument) = assignment(input)?;
        arguments.push(argument);
        match rest.kind() {
            TokenKind::Comma => input = rest.next(),
            TokenKind::CloseParen => return Ok((rest.next(), arguments)),
            _ => return rest.expected(Expected::CommaOr(TokenKind::CloseParen)),
        }
    }
}

pub(super) fn initializer(input: Input<'_>) -> Parsed<'_, Expr> {
    if input.is(TokenKind::OpenBrace) { input.nested(list) } else { assignment(input) }
}

/// Parses a braced initializer list.
pub(super) fn list(open: Input<'_>) -> Parsed<'_, Expr> {
    let (mut input, mut items) = (open.next(), Vec::new());
    while !input.is(TokenKind::CloseBrace) {
        let (rest, item) = initializer(input)?;
        items.push(item);
        input = match rest.kind() {
            TokenKind::Comma => rest.next(),
            TokenKind::CloseBrace => rest,
            _ => return rest.expected(Expected::CommaOr(TokenKind::CloseBrace)),
        };
    }
    spanned(input.next(), open.span(), ExprKind::List(items))
}

fn primary(start: Input<'_>) -> Parsed<'_, Expr> {
    let (span, next) = (start.span(), start.next());
    match start.kind() {
        TokenKind::Word if start.is_name() => match next.kind() {
            TokenKind::ColonColon | TokenKind::Less => named(start),
            TokenKind::OpenBracket if start.context.scopes.meaning(start.symbol()).is_type() => named(start),
            _ => Ok((next, Expr { kind: ExprKind::Name(Name { symbol: start.symbol(), span }), span })),
        },
        TokenKind::Number | TokenKind::Character => {
            let (rest, kind) = literal::number(start)?;
            Ok((rest, Expr { kind, span }))
        }
        TokenKind::OpenParen => {
            let (rest, inner) = next.nested(expression)?;
            let rest = rest.consume(TokenKind::CloseParen)?;
            spanned(rest, span, inner.kind)
        }
        TokenKind::String => {
            let (rest, text) = literal::string(start)?;
            spanned(rest, span, ExprKind::String(text))
        }
        TokenKind::ColonColon => named(start),
        _ => match start.symbol() {
            word::TRUE | word::FALSE => spanned(next, span, ExprKind::Bool(start.is_word(word::TRUE))),
            word::THIS => spanned(next, span, ExprKind::This),
            word::SIZEOF | word::ALIGNOF => start.nested(size_of),
            word::STATIC_CAST => start.nested(static_cast),
            word::DECLTYPE if starts_decltype_path(start) => named(start),
            word::UNSIGNED | word::TYPENAME | word::DECLTYPE => start.nested(construction),
            word::OPERATOR => named(start),
            _ => start.expected(Expected::Expression),
        },
    }
}

/// Parses a name that may be qualified, have template arguments, or start the constructor of an array.
fn named(start: Input<'_>) -> Parsed<'_, Expr> {
    let (after, meaning) = skip_path(start);
    if meaning.is_type() && after.is(TokenKind::OpenBracket) {
        return start.nested(construction);
    }
    let (rest, named) = path(start, AngleMeaning::Comparison)?;
    let kind = match named.path.segments[..] {
        [Segment { name, arguments: None }] if !named.path.from_root => ExprKind::Name(name),
        _ => ExprKind::Path(Box::new(named.path)),
    };
    spanned(rest, start.span(), kind)
}

fn construction(start: Input<'_>) -> Parsed<'_, Expr> {
    let (open, ty) = type_name(start)?;
    open.consume(TokenKind::OpenParen)?;
    let (rest, arguments) = arguments(open)?;
    spanned(rest, start.span(), ExprKind::Construct { ty: Box::new(ty), arguments })
}

/// Parses a `sizeof` or an `_Alignof`.
fn size_of(start: Input<'_>) -> Parsed<'_, Expr> {
    let open = start.next();
    let (rest, operand) = if open.is(TokenKind::OpenParen) && starts_type(open.next()) {
        let (rest, ty) = type_name(open.next())?;
        (rest.consume(TokenKind::CloseParen)?, TemplateArgument::Type(ty))
    } else {
        unary(open).map(|(rest, value)| (rest, TemplateArgument::Value(value)))?
    };
    let kind = if start.is_word(word::SIZEOF) { ExprKind::SizeOf } else { ExprKind::AlignOf };
    spanned(rest, start.span(), kind(Box::new(operand)))
}

fn static_cast(start: Input<'_>) -> Parsed<'_, Expr> {
    let (input, ty) = type_name(start.next().consume(TokenKind::Less)?)?;
    let (input, operand) = expression(input.consume(TokenKind::Greater)?.consume(TokenKind::OpenParen)?)?;
    let kind = ExprKind::Cast { ty: Box::new(ty), operand: Box::new(operand) };
    spanned(input.consume(TokenKind::CloseParen)?, start.span(), kind)
}
