//! Parses structs, classes, interfaces and enums, and declares their names as types.
//!
//! Access specifiers such as `public:` are accepted and dropped.

use nom::Parser;
use nom::combinator::{cut, opt};
use nom::multi::{many0, separated_list1};
use nom::sequence::{preceded, terminated};

use super::annotation::attributes_into;
use super::ast::{Decl, Enum, Enumerator, Struct};
use super::declaration::{Place, declaration_into};
use super::error::{Error, Expected, close_brace, items};
use super::expression::conditional;
use super::function::import_owners;
use super::input::{Input, Parsed, name, token};
use super::path::{NamedPath, split_owner, type_path};
use super::scopes::Meaning;
use super::types::type_spec;
use crate::base::diagnostic::Lint;
use crate::base::symbol::word;
use crate::front::preprocess::TokenKind;

/// Parses a struct's definition or a mention of one. Also returns what its name means from here on.
pub(super) fn structure(start: Input<'_>, is_template: bool) -> Parsed<'_, (Struct, Meaning)> {
    let scopes = &start.context.scopes;
    let input = skip_attributes(start.next())?;
    let (mut input, mut owner, mut segment, mut visible) = (input, None, None, Meaning::Value);
    if input.is_name() || input.is(TokenKind::ColonColon) {
        let (rest, named) = type_path(input)?;
        let (qualifier, last) = split_owner(named.path, rest);
        (input, owner, segment, visible) = (rest, qualifier, Some(last), named.meaning);
    }
    let (name, span) = (segment.as_ref().map(|segment| segment.name), input.span_from(start.span()));

    if input.is_word(word::FINAL) && matches!(input.next().kind(), TokenKind::OpenBrace | TokenKind::Colon) {
        input = input.next();
    }
    let is_declaration = matches!(input.kind(), TokenKind::OpenBrace | TokenKind::Colon | TokenKind::Semicolon);
    let is_specialization = segment.as_ref().is_some_and(|segment| segment.arguments.is_some());
    let meaning = if visible.is_type() && (is_specialization || owner.is_some() || !is_declaration) {
        visible
    } else if owner.is_some() {
        Meaning::Type(None)
    } else {
        let scope = Some(scopes.scope_for(name.map(|name| name.symbol)));
        let meaning = if is_template { Meaning::TypeTemplate(scope) } else { Meaning::Type(scope) };
        name.inspect(|name| scopes.declare(name.symbol, meaning));
        meaning
    };

    let base_list = separated_list1(token(TokenKind::Comma), cut(base));
    let (mut input, bases) = opt(preceded(token(TokenKind::Colon), base_list)).parse(input)?;
    let mut members = None;
    if input.is(TokenKind::OpenBrace) {
        let mark = scopes.enter(None);
        owner.as_ref().inspect(|owner| import_owners(owner, scopes));
        scopes.enter(meaning.scope());
        bases.iter().flatten().filter_map(|base| base.meaning.scope()).for_each(|scope| scopes.import(scope));
        (input, members) = input.nested(body).map(|(rest, members)| (rest, Some(members)))?;
        scopes.leave(mark);
    } else if name.is_none() || bases.is_some() {
        return input.expected(if name.is_none() { Expected::Name } else { Expected::Token(TokenKind::OpenBrace) });
    }
    let bases = bases.into_iter().flatten().map(|base| base.path).collect();
    let stands_alone = members.is_none()
        && input.is(TokenKind::Semicolon)
        && !is_specialization
        && !start.previous().is(TokenKind::Assign);
    let is_interface = start.is_word(word::INTERFACE);
    Ok((input, (Struct { is_interface, owner, name: segment, bases, members, stands_alone, span }, meaning)))
}

/// Drops the attributes of a struct. `[raypayload]` only lets Direct3D check the qualifiers of the fields.
fn skip_attributes(input: Input<'_>) -> Result<Input<'_>, nom::Err<Error>> {
    let mut attributes = Vec::new();
    let (rest, ()) = attributes_into(input, &mut attributes)?;
    for attribute in attributes {
        let name = input.context.sources.text(attribute.name.span);
        if !name.eq_ignore_ascii_case("raypayload") {
            let message = format!("`{name}` is not an attribute of a struct, and is ignored");
            input.reports().warn(Lint::UnknownAttributes, attribute.span, message);
        }
    }
    Ok(rest)
}

fn is_access(input: Input<'_>) -> bool {
    matches!(input.symbol(), word::PUBLIC | word::PRIVATE | word::PROTECTED)
}

fn base(input: Input<'_>) -> Parsed<'_, NamedPath> {
    type_path(if is_access(input) && input.next().is_name() { input.next() } else { input })
}

fn body(open: Input<'_>) -> Parsed<'_, Vec<Decl>> {
    let (input, members) = items(open.next(), |input, members| {
        if is_access(input) && input.next().is(TokenKind::Colon) {
            return Ok((input.next().next(), ()));
        }
        declaration_into(input, Place::Struct, members)
    });
    Ok((close_brace(input, open.span())?, members))
}

pub(super) fn enumeration(start: Input<'_>) -> Parsed<'_, Enum> {
    let scopes = &start.context.scopes;
    let is_scoped = matches!(start.next().symbol(), word::CLASS | word::STRUCT);
    let (input, name) = opt(name).parse(if is_scoped { start.next().next() } else { start.next() })?;
    let (input, underlying) = opt(preceded(token(TokenKind::Colon), cut(type_spec))).parse(input)?;
    let (input, enumerators) = opt(preceded(token(TokenKind::OpenBrace), cut(enumerators))).parse(input)?;
    match name {
        Some(name) => scopes.declare(name.symbol, Meaning::Type(None)),
        None if enumerators.is_none() => return input.expected(Expected::Name),
        None => {}
    }
    if !is_scoped {
        enumerators.iter().flatten().for_each(|enumerator| scopes.declare_value(enumerator.name.symbol));
    }
    Ok((input, Enum { is_scoped, name, underlying, enumerators }))
}

fn enumerators(input: Input<'_>) -> Parsed<'_, Vec<Enumerator>> {
    let value = opt(preceded(token(TokenKind::Assign), cut(conditional)));
    let enumerator = (name, value).map(|(name, value)| Enumerator { name, value });
    terminated(many0(terminated(enumerator, cut(separator))), token(TokenKind::CloseBrace)).parse(input)
}

fn separator(input: Input<'_>) -> Parsed<'_, ()> {
    match input.kind() {
        TokenKind::Comma => Ok((input.next(), ())),
        TokenKind::CloseBrace => Ok((input, ())),
        _ => input.expected(Expected::CommaOr(TokenKind::CloseBrace)),
    }
}
