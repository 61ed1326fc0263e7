//! Parses functions, methods and overloaded operators, from the parameter list onwards.
//!
//! An operator becomes a function with a name such as `operator+`, so the checker looks it up like any other.

use super::annotation::annotations;
use super::ast::{Decl, Function, Modifiers, Name, Parameter, Path, Segment, TypeName, TypeSpec, TypeSpecKind};
use super::declaration::{DeclarationContext, Place, is_type_keyword};
use super::error::{Error, Expected};
use super::expression::initializer;
use super::input::{Input, Parsed, any_word};
use super::path::split_owner;
use super::scopes::{Meaning, Scopes};
use super::statement::block;
use super::types::{Prefix, dimensions, modifiers, type_after, type_spec};
use crate::base::symbol::word;
use crate::front::preprocess::TokenKind;
use crate::options::LanguageVersion;

pub(super) fn operator_name(start: Input<'_>) -> Parsed<'_, Name> {
    if start.context.version < LanguageVersion::V2021 {
        return start.refuse(start.span(), "overloaded operators need HLSL 2021: compile with `-HV 2021`");
    }
    let input = start.next();
    let spelling = match input.kind() {
        TokenKind::OpenParen => "()",
        TokenKind::OpenBracket => "[]",
        kind => kind.text(),
    };
    let Some(symbol) = input.context.symbols.get(&format!("operator{spelling}")).filter(|&it| it != word::OPERATOR)
    else {
        return input.expected(Expected::Operator);
    };
    let rest = match input.kind() {
        TokenKind::OpenParen => input.next().consume(TokenKind::CloseParen)?,
        TokenKind::OpenBracket => input.next().consume(TokenKind::CloseBracket)?,
        TokenKind::ShiftRight => input.next().next(),
        _ => input.next(),
    };
    Ok((rest, Name { symbol, span: rest.span_from(start.span()) }))
}

/// What stands before a function's parameters.
pub(super) struct Head {
    pub result: TypeSpec,
    pub path: Path,
    pub setting: DeclarationContext,
}

/// Parses a conversion operator, such as `operator float() { ... }`.
pub(super) fn conversion(start: Input<'_>, modifiers: Modifiers, setting: DeclarationContext) -> Parsed<'_, Decl> {
    let (input, name) = any_word(start)?;
    let (input, mut result) = type_spec(input)?;
    result.modifiers = result.modifiers.union(modifiers);
    let name = Name { span: input.span_from(name.span), ..name };
    let path = Path { from_root: false, segments: vec![Segment { name, arguments: None }], span: name.span };
    function(input, Head { result, path, setting })
}

/// Parses the rest of a function. `open` is at the `(` of its parameters.
pub(super) fn function(open: Input<'_>, head: Head) -> Parsed<'_, Decl> {
    let scopes = &open.context.scopes;
    let DeclarationContext { mut attributes, is_template, place } = head.setting;
    let (owner, name) = split_owner(head.path, open);
    match owner {
        None if is_template => scopes.declare(name.name.symbol, Meaning::ValueTemplate),
        None => scopes.declare_value(name.name.symbol),
        Some(_) => {}
    }
    let mark = scopes.enter(None);
    owner.as_ref().inspect(|owner| import_owners(owner, scopes));
    let (input, parameters) = open
        .nested(parameters)
        .map_err(|error| explain_parenthesized_initializer(error, open, place, &head.result, &name))?;
    let is_const = input.is_word(word::CONST);
    let (input, dimensions) = dimensions(if is_const { input.next() } else { input })?;
    let (input, annotations) = annotations(input, false, &mut attributes)?;
    let (rest, body) = match input.kind() {
        TokenKind::Semicolon => (input.next(), None),
        TokenKind::OpenBrace if place == Place::Block => {
            let message = "a function cannot be defined inside another: is a `}` missing above?";
            input.context.has_stopped.set(true);
            return input.refuse(name.name.span, message);
        }
        TokenKind::OpenBrace => input.nested(block).map(|(rest, body)| (rest, Some(body)))?,
        _ => return input.expected(Expected::Body),
    };
    scopes.leave(mark);
    let (result, is_conversion) = (TypeName { spec: head.result, dimensions }, name.name.symbol == word::OPERATOR);
    let function = Function { attributes, result, owner, name, is_conversion, parameters, is_const, annotations, body };
    Ok((rest, Decl::Function(Box::new(function))))
}

/// Gives a better message for `float3 v(1, 2, 3);` in a block. That is C++'s way to initialize a variable, and not a
/// function with bad parameters.
fn explain_parenthesized_initializer(
    error: nom::Err<Error>,
    open: Input<'_>,
    place: Place,
    ty: &TypeSpec,
    name: &Segment,
) -> nom::Err<Error> {
    if place != Place::Block || !matches!(error, nom::Err::Error(_)) {
        return error;
    }
    let symbols = open.context.symbols;
    let ty = if let TypeSpecKind::Name(ty) = ty.kind { symbols.text(ty.symbol) } else { "" };
    let help = format!("write `{} = {ty}(...)`", symbols.text(name.name.symbol));
    open.reports().error(open.span(), "a variable takes its value after `=`, not in parentheses").help(help);
    nom::Err::Failure(Error { at: open.index(), expected: Expected::Reported })
}

/// What is defined outside its struct or namespace sees the names inside.
pub(super) fn import_owners(owner: &Path, scopes: &Scopes<'_>) {
    let mut outer = owner.from_root.then_some(Scopes::ROOT);
    for segment in &owner.segments {
        let name = segment.name.symbol;
        let meaning = if outer.is_some() { scopes.member(outer, name) } else { scopes.meaning(name) };
        let Some(scope) = meaning.scope() else { return };
        scopes.import(scope);
        outer = Some(scope);
    }
}

fn parameters(open: Input<'_>) -> Parsed<'_, Vec<Parameter>> {
    let (mut input, mut parameters) = (open.consume(TokenKind::OpenParen)?, Vec::new());
    if input.is_word(word::VOID) && input.next().is(TokenKind::CloseParen) {
        input = input.next();
    }
    if input.is(TokenKind::CloseParen) {
        return Ok((input.next(), parameters));
    }
    loop {
        let (rest, parameter) = parameter(input)?;
        parameters.push(parameter);
        match rest.kind() {
            TokenKind::Comma => input = rest.next(),
            TokenKind::CloseParen => return Ok((rest.next(), parameters)),
            TokenKind::Ampersand | TokenKind::Star => return rest.expected(Expected::Name),
            TokenKind::Word if !rest.is_name() => return rest.expected(Expected::Name),
            _ => return rest.expected(Expected::CommaOr(TokenKind::CloseParen)),
        }
    }
}

fn parameter(start: Input<'_>) -> Parsed<'_, Parameter> {
    let mut attributes = Vec::new();
    let (input, modifiers) = modifiers(start, &mut attributes)?;
    let (mut input, specified) = type_after(input, Prefix { start, modifiers, is_template: false })?;
    let mut name = None;
    if is_type_keyword(input) {
        return input.refuse(input.span(), format!("`{}` is a type, so it cannot be a name", input.text()));
    }
    if input.is_name() {
        input.context.scopes.declare_value(input.symbol());
        (name, input) = (Some(Name { symbol: input.symbol(), span: input.span() }), input.next());
    }
    let (input, dimensions) = dimensions(input)?;
    let (input, annotations) = annotations(input, false, &mut attributes)?;
    let span = input.span_from(start.span());
    let (rest, default) = match input.kind() {
        TokenKind::Assign => initializer(input.next()).map(|(rest, value)| (rest, Some(value)))?,
        _ => (input, None),
    };
    Ok((rest, Parameter { attributes, spec: specified.spec, name, dimensions, annotations, default, span }))
}
