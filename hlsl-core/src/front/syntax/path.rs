//! Parses qualified names and their template arguments, such as `A<int>::b`.
//!
//! Each name is looked up as it is read, because whether a `<` opens template arguments depends on what the name means.

use super::ast::{Name, Path, Segment, TemplateArgument};
use super::error::Expected;
use super::expression::{angled_expression, expression};
use super::function::operator_name;
use super::input::{Input, Parsed, name};
use super::lookahead::{opens_call_arguments, precedes_parentheses, starts_type};
use super::scopes::{Meaning, Scopes};
use super::types::type_name;
use crate::base::symbol::word;
use crate::front::preprocess::TokenKind;

/// What a `<` after a name is taken for.
#[derive(Clone, Copy)]
pub(super) enum AngleMeaning {
    /// It always opens template arguments, because a type must stand here.
    Arguments,
    /// It is a comparison, unless the name is a template's.
    Comparison,
    /// It opens the annotation of an effect file, unless the name is a template's or parameters follow.
    Annotation,
}

/// A path, with what its last segment means to the parser.
pub(super) struct NamedPath {
    pub path: Path,
    pub meaning: Meaning,
}

pub(super) fn path(start: Input<'_>, angle: AngleMeaning) -> Parsed<'_, NamedPath> {
    let scopes = &start.context.scopes;
    let from_root = start.is(TokenKind::ColonColon);
    let mut owner = from_root.then_some(Meaning::Namespace(Scopes::ROOT));
    let (mut input, mut segments) = (if from_root { start.next() } else { start }, Vec::new());
    if start.is_word(word::DECLTYPE) {
        let (rest, value) = start.next().consume(TokenKind::OpenParen)?.nested(expression)?;
        let rest = rest.consume(TokenKind::CloseParen)?;
        let name = Name { symbol: word::DECLTYPE, span: rest.span_from(start.span()) };
        segments.push(Segment { name, arguments: Some(vec![TemplateArgument::Value(value)]) });
        (input, owner) = (rest.consume(TokenKind::ColonColon)?, Some(Meaning::Type(None)));
    }
    loop {
        let has_template_keyword = owner.is_some() && input.is_word(word::TEMPLATE);
        let (rest, name) = member_name(if has_template_keyword { input.next() } else { input })?;
        let meaning = match owner {
            Some(owner) => scopes.member(owner.scope(), name.symbol),
            None => scopes.meaning(name.symbol),
        };
        let has_arguments = rest.is(TokenKind::Less)
            && match angle {
                AngleMeaning::Arguments => true,
                AngleMeaning::Comparison => has_template_keyword || meaning.is_template() || opens_call_arguments(rest),
                AngleMeaning::Annotation => meaning.is_template() || precedes_parentheses(rest),
            };
        let (rest, arguments) = optional_arguments(rest, has_arguments)?;
        segments.push(Segment { name, arguments });
        if !rest.is(TokenKind::ColonColon) {
            let path = Path { from_root, segments, span: rest.span_from(start.span()) };
            return Ok((rest, NamedPath { path, meaning }));
        }
        (input, owner) = (rest.next(), Some(meaning));
    }
}

pub(super) fn type_path(input: Input<'_>) -> Parsed<'_, NamedPath> {
    path(input, AngleMeaning::Arguments)
}

/// Parses a plain name, or the name of an overloaded operator.
pub(super) fn member_name(input: Input<'_>) -> Parsed<'_, Name> {
    if input.is_word(word::OPERATOR) { operator_name(input) } else { name(input) }
}

/// Splits `A::B::c` into its owner `A::B`, if it has one, and its last segment `c`.
pub(super) fn split_owner(mut path: Path, input: Input<'_>) -> (Option<Path>, Segment) {
    let last = path.segments.remove(path.segments.len() - 1);
    let [first, ..] = &path.segments[..] else { return (None, last) };
    let span = input.context.sources.join(first.name.span, path.segments[path.segments.len() - 1].name.span);
    (Some(Path { span, ..path }), last)
}

pub(super) fn optional_arguments(input: Input<'_>, is_present: bool) -> Parsed<'_, Option<Vec<TemplateArgument>>> {
    if !is_present {
        return Ok((input, None));
    }
    let (rest, arguments) = input.nested(template_arguments)?;
    Ok((rest, Some(arguments)))
}

fn template_arguments(open: Input<'_>) -> Parsed<'_, Vec<TemplateArgument>> {
    let (mut input, mut arguments) = (open.next(), Vec::new());
    while !is_closing_angle(input) {
        if !arguments.is_empty() {
            if !input.is(TokenKind::Comma) {
                return input.expected(Expected::CommaOr(TokenKind::Greater));
            }
            input = input.next();
        }
        let (rest, argument) = template_argument(input)?;
        arguments.push(argument);
        input = rest;
    }
    Ok((input.next(), arguments))
}

pub(super) fn template_argument(input: Input<'_>) -> Parsed<'_, TemplateArgument> {
    if starts_type(input) {
        type_name(input).map(|(rest, ty)| (rest, TemplateArgument::Type(ty)))
    } else {
        angled_expression(input).map(|(rest, value)| (rest, TemplateArgument::Value(value)))
    }
}

pub(super) fn is_closing_angle(input: Input<'_>) -> bool {
    matches!(input.kind(), TokenKind::Greater | TokenKind::ShiftRight)
}
