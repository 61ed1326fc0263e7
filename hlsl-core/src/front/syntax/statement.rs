//! Parses statements and blocks.
//!
//! An `else if` chain is read in a loop and a `case` label is a statement of its own, so neither deepens the tree.

use nom::Parser;
use nom::sequence::{delimited, preceded, terminated};

use super::annotation::attributes_into;
use super::ast::{Attribute, Block, Condition, Expr, For, IfArm, Stmt, StmtKind};
use super::declaration::{DeclarationContext, Place, condition_variable, declaration};
use super::error::{close_brace, items};
use super::expression::{conditional, expression};
use super::input::{Input, Parsed, keyword, token};
use super::lookahead::starts_declaration;
use crate::base::symbol::word;
use crate::front::preprocess::TokenKind;

pub(super) fn block(open: Input<'_>) -> Parsed<'_, Block> {
    let scopes = &open.context.scopes;
    let mark = scopes.enter(None);
    let (input, statements) = items(open.consume(TokenKind::OpenBrace)?, |input, statements| {
        let (rest, statement) = statement(input)?;
        statements.push(statement);
        Ok((rest, ()))
    });
    scopes.leave(mark);
    let rest = close_brace(input, open.span())?;
    Ok((rest, Block { statements, span: rest.span_from(open.span()), closing_brace: input.span() }))
}

fn statement(mut start: Input<'_>) -> Parsed<'_, Stmt> {
    let mut attributes = Vec::new();
    if start.is(TokenKind::OpenBracket) {
        (start, ()) = attributes_into(start, &mut attributes)?;
    }
    let (rest, kind) = match start.symbol() {
        word::IF => if_chain(start)?,
        word::FOR => scoped(start, for_loop)?,
        word::WHILE => scoped(start, while_loop)?,
        word::DO => do_loop(start)?,
        word::SWITCH => scoped(start, switch)?,
        word::CASE => {
            terminated(conditional, token(TokenKind::Colon)).map(Some).map(StmtKind::Label).parse(start.next())?
        }
        word::DEFAULT => (start.next().consume(TokenKind::Colon)?, StmtKind::Label(None)),
        word::BREAK => (start.next().consume(TokenKind::Semicolon)?, StmtKind::Break),
        word::CONTINUE => (start.next().consume(TokenKind::Semicolon)?, StmtKind::Continue),
        word::DISCARD => (start.next().consume(TokenKind::Semicolon)?, StmtKind::Discard),
        word::RETURN => {
            let (rest, value) = expression_before(start.next(), TokenKind::Semicolon)?;
            (rest, StmtKind::Return(value))
        }
        word::GOTO => return start.refuse(start.span(), "HLSL has no `goto`"),
        _ if start.is(TokenKind::OpenBrace) => {
            let (rest, block) = start.nested(block)?;
            (rest, StmtKind::Block(block))
        }
        _ => return simple_statement(start, attributes),
    };
    Ok((rest, Stmt { attributes, kind, span: rest.span_from(start.span()) }))
}

/// Parses an empty statement, an expression or a declaration, with its `;`. These are the statements that may start a
/// `for`.
fn simple_statement(start: Input<'_>, attributes: Vec<Attribute>) -> Parsed<'_, Stmt> {
    let (rest, kind, attributes) = if starts_declaration(start) {
        let (rest, declaration) = declaration(start, DeclarationContext::new(Place::Block, attributes))?;
        (rest, StmtKind::Decl(Box::new(declaration)), Vec::new())
    } else {
        match expression_before(start, TokenKind::Semicolon)? {
            (rest, Some(value)) => (rest, StmtKind::Expr(value), attributes),
            (rest, None) => (rest, StmtKind::Empty, attributes),
        }
    };
    Ok((rest, Stmt { attributes, kind, span: rest.span_from(start.span()) }))
}

/// Parses an optional expression, and the token `end` after it.
fn expression_before(input: Input<'_>, end: TokenKind) -> Parsed<'_, Option<Expr>> {
    if input.is(end) {
        return Ok((input.next(), None));
    }
    let (rest, value) = expression(input)?;
    Ok((rest.consume(end)?, Some(value)))
}

/// Runs `rule` in a new block scope.
fn scoped<'a>(input: Input<'a>, rule: fn(Input<'a>) -> Parsed<'a, StmtKind>) -> Parsed<'a, StmtKind> {
    let mark = input.context.scopes.enter(None);
    let result = rule(input);
    input.context.scopes.leave(mark);
    result
}

/// Parses the body of an `if` or a loop. Braces around it do not count as a second level of nesting.
fn body(input: Input<'_>) -> Parsed<'_, Stmt> {
    if input.is(TokenKind::OpenBrace) { statement(input) } else { input.nested(statement) }
}

fn condition(input: Input<'_>) -> Parsed<'_, Condition> {
    if starts_declaration(input) {
        let (rest, variable) = input.nested(condition_variable)?;
        return Ok((rest, Condition::Declaration(Box::new(variable))));
    }
    let (rest, value) = expression(input)?;
    Ok((rest, Condition::Expr(value)))
}

fn enclosed_condition(open: Input<'_>) -> Parsed<'_, Condition> {
    let (rest, condition) = condition(open.consume(TokenKind::OpenParen)?)?;
    Ok((rest.consume(TokenKind::CloseParen)?, condition))
}

fn if_chain(mut input: Input<'_>) -> Parsed<'_, StmtKind> {
    let (mut arms, mut attributes) = (Vec::new(), Vec::new());
    loop {
        let (rest, condition) = enclosed_condition(input.next())?;
        let (rest, then) = body(rest)?;
        arms.push(IfArm { attributes, condition, body: then });
        if !rest.is_word(word::ELSE) {
            return Ok((rest, StmtKind::If { arms, otherwise: None }));
        }
        attributes = Vec::new();
        (input, ()) = attributes_into(rest.next(), &mut attributes)?;
        if !input.is_word(word::IF) {
            let (rest, otherwise) = body(rest.next())?;
            return Ok((rest, StmtKind::If { arms, otherwise: Some(Box::new(otherwise)) }));
        }
    }
}

fn for_loop(input: Input<'_>) -> Parsed<'_, StmtKind> {
    let (input, start) = simple_statement(input.next().consume(TokenKind::OpenParen)?, Vec::new())?;
    let (input, condition) = match input.kind() {
        TokenKind::Semicolon => (input, None),
        _ => condition(input).map(|(rest, condition)| (rest, Some(condition)))?,
    };
    let (input, step) = expression_before(input.consume(TokenKind::Semicolon)?, TokenKind::CloseParen)?;
    let (rest, body) = body(input)?;
    Ok((rest, StmtKind::For(Box::new(For { start, condition, step, body }))))
}

fn while_loop(input: Input<'_>) -> Parsed<'_, StmtKind> {
    let (rest, (condition, body)) = (enclosed_condition, body).parse(input.next())?;
    Ok((rest, StmtKind::While { condition, body: Box::new(body) }))
}

fn do_loop(input: Input<'_>) -> Parsed<'_, StmtKind> {
    let enclosed = delimited(token(TokenKind::OpenParen), expression, token(TokenKind::CloseParen));
    let test = terminated(preceded(keyword(word::WHILE), enclosed), token(TokenKind::Semicolon));
    let (rest, (body, condition)) = (body, test).parse(input.next())?;
    Ok((rest, StmtKind::DoWhile { body: Box::new(body), condition }))
}

fn switch(input: Input<'_>) -> Parsed<'_, StmtKind> {
    let (input, selector) = enclosed_condition(input.next())?;
    let (rest, body) =
        if input.is(TokenKind::OpenBrace) { input.nested(block)? } else { input.nested(unbraced_cases)? };
    Ok((rest, StmtKind::Switch { selector, body }))
}

/// Parses the body of `switch (x) case 1: f();`, which is some labels and one statement.
fn unbraced_cases(start: Input<'_>) -> Parsed<'_, Block> {
    let (mut input, mut statements) = (start, Vec::new());
    while matches!(statements.last(), None | Some(Stmt { kind: StmtKind::Label(_), .. })) {
        let (rest, statement) = statement(input)?;
        statements.push(statement);
        input = rest;
    }
    Ok((input, Block { statements, span: input.span_from(start.span()), closing_brace: input.previous().span }))
}
