//! Parses types as they are written: modifiers, then a name or a struct or enum definition, then array dimensions.
//!
//! Modifiers are only collected here. The checker decides which suit a declaration.

use super::annotation::attributes_into;
use super::ast::{Attribute, Dimension, Modifier, Modifiers, Name, TypeName, TypeSpec, TypeSpecKind};
use super::error::Expected;
use super::expression::expression;
use super::input::{Input, Parsed};
use super::lookahead::starts_decltype_path;
use super::path::type_path;
use super::record::{enumeration, structure};
use super::scopes::Meaning;
use crate::base::limits;
use crate::base::symbol::{Symbol, word};
use crate::front::preprocess::TokenKind;

/// Adds the modifier that the word `symbol` spells to `modifiers`. Returns `None` if it spells none.
fn with_modifier(modifiers: Modifiers, symbol: Symbol) -> Option<Modifiers> {
    Some(modifiers.with(match symbol {
        word::CONST => Modifier::Const,
        word::STATIC => Modifier::Static,
        word::EXTERN => Modifier::Extern,
        word::UNIFORM => Modifier::Uniform,
        word::GROUPSHARED => Modifier::GroupShared,
        word::SHARED => Modifier::Shared,
        word::VOLATILE => Modifier::Volatile,
        word::INLINE => Modifier::Inline,
        word::EXPORT => Modifier::Export,
        word::PRECISE => Modifier::Precise,
        // What is coherent across the device is so across a reordering too.
        word::GLOBALLYCOHERENT | word::REORDERCOHERENT => Modifier::GloballyCoherent,
        word::ROW_MAJOR => Modifier::RowMajor,
        word::COLUMN_MAJOR => Modifier::ColumnMajor,
        word::SNORM => Modifier::Snorm,
        word::UNORM => Modifier::Unorm,
        word::UNSIGNED => Modifier::Unsigned,
        word::IN => Modifier::In,
        word::OUT => Modifier::Out,
        word::INOUT => return Some(modifiers.with(Modifier::In).with(Modifier::Out)),
        word::LINEAR => Modifier::Linear,
        word::CENTROID => Modifier::Centroid,
        word::NOINTERPOLATION => Modifier::NoInterpolation,
        word::NOPERSPECTIVE => Modifier::NoPerspective,
        word::SAMPLE => Modifier::Sample,
        word::POINT => Modifier::Point,
        word::LINE => Modifier::Line,
        word::TRIANGLE => Modifier::Triangle,
        word::LINEADJ => Modifier::LineAdj,
        word::TRIANGLEADJ => Modifier::TriangleAdj,
        word::VERTICES => Modifier::Vertices,
        word::INDICES => Modifier::Indices,
        word::PRIMITIVES => Modifier::Primitives,
        word::PAYLOAD => Modifier::Payload,
        // `center` asks for the default place of interpolation, so it adds nothing.
        word::CENTER => return Some(modifiers),
        _ => return None,
    }))
}

/// Whether a modifier comes next. Words such as `sample` and `line` are not reserved, so they count only before another
/// word, and not where they are the declaration's type.
pub(super) fn starts_with_modifier(input: Input<'_>) -> bool {
    let symbol = input.symbol();
    let Some(_) = with_modifier(Modifiers::NONE, symbol) else { return false };
    word::is_reserved(symbol)
        || (input.next().is(TokenKind::Word) && !input.context.scopes.meaning(symbol).is_type())
        || (input.next().is(TokenKind::Word) && input.next().next().is(TokenKind::Word))
}

/// Reads modifiers, and into `attributes` any that stand among them.
pub(super) fn modifiers<'a>(mut input: Input<'a>, attributes: &mut Vec<Attribute>) -> Parsed<'a, Modifiers> {
    let mut modifiers = Modifiers::NONE;
    loop {
        (input, ()) = attributes_into(input, attributes)?;
        if !starts_with_modifier(input) {
            return Ok((input, modifiers));
        }
        modifiers = with_modifier(modifiers, input.symbol()).unwrap_or(modifiers);
        input = input.next();
    }
}

/// A parsed type, with what its name means to the parser.
pub(super) struct ParsedType {
    pub spec: TypeSpec,
    pub meaning: Meaning,
}

/// What has been read of a type before its name.
#[derive(Clone, Copy)]
pub(super) struct Prefix<'a> {
    pub start: Input<'a>,
    pub modifiers: Modifiers,
    /// It follows `template <...>`.
    pub is_template: bool,
}

pub(super) fn type_spec(start: Input<'_>) -> Parsed<'_, TypeSpec> {
    let mut attributes = Vec::new();
    let (input, modifiers) = modifiers(start, &mut attributes)?;
    if let [attribute, ..] = attributes.as_slice() {
        return input.refuse(attribute.span, "an attribute cannot stand here");
    }
    let (rest, specified) = type_after(input, Prefix { start, modifiers, is_template: false })?;
    Ok((rest, specified.spec))
}

/// Parses the rest of a type whose leading modifiers are in `prefix`.
pub(super) fn type_after<'a>(input: Input<'a>, prefix: Prefix<'a>) -> Parsed<'a, ParsedType> {
    let scopes = &input.context.scopes;
    let mut modifiers = prefix.modifiers;
    let (mut rest, kind, meaning) = match input.symbol() {
        _ if modifiers.has(Modifier::Unsigned) && !(input.is_name() && scopes.meaning(input.symbol()).is_type()) => {
            (input, TypeSpecKind::Name(Name { symbol: word::INT, span: input.previous().span }), Meaning::Type(None))
        }
        word::STRUCT | word::CLASS | word::INTERFACE => {
            let (rest, (definition, meaning)) = structure(input, prefix.is_template)?;
            (rest, TypeSpecKind::Struct(Box::new(definition)), meaning)
        }
        word::ENUM => {
            let (rest, definition) = input.nested(enumeration)?;
            (rest, TypeSpecKind::Enum(Box::new(definition)), Meaning::Type(None))
        }
        word::DECLTYPE if !starts_decltype_path(input) => {
            let (rest, value) = input.next().consume(TokenKind::OpenParen)?.nested(expression)?;
            (rest.consume(TokenKind::CloseParen)?, TypeSpecKind::Of(Box::new(value)), Meaning::Type(None))
        }
        word::UNION => return input.refuse(input.span(), "HLSL has no unions"),
        symbol if input.is_name() && !matches!(input.next().kind(), TokenKind::Less | TokenKind::ColonColon) => {
            (input.next(), TypeSpecKind::Name(Name { symbol, span: input.span() }), scopes.meaning(symbol))
        }
        _ if input.is_name()
            || input.is(TokenKind::ColonColon)
            || matches!(input.symbol(), word::TYPENAME | word::DECLTYPE) =>
        {
            let (rest, named) = type_path(if input.is_word(word::TYPENAME) { input.next() } else { input })?;
            (rest, TypeSpecKind::Path(Box::new(named.path)), named.meaning)
        }
        _ => return input.expected(Expected::Type),
    };
    // Modifiers may follow the type, as in `float const x`. After a `}` they would belong to the next declaration, and
    // the struct lacks its `;`.
    while !rest.previous().is(TokenKind::CloseBrace) && starts_with_modifier(rest) {
        modifiers = with_modifier(modifiers, rest.symbol()).unwrap_or(modifiers);
        rest = rest.next();
    }
    let span = rest.span_from(prefix.start.span());
    Ok((rest, ParsedType { spec: TypeSpec { modifiers, pragma_order: input.matrix_order(), kind, span }, meaning }))
}

pub(super) fn type_name(input: Input<'_>) -> Parsed<'_, TypeName> {
    let (input, spec) = type_spec(input)?;
    let (input, dimensions) = dimensions(input)?;
    Ok((input, TypeName { spec, dimensions }))
}

pub(super) fn dimensions(mut input: Input<'_>) -> Parsed<'_, Vec<Dimension>> {
    let mut dimensions = Vec::new();
    while input.is(TokenKind::OpenBracket) && !input.next().is(TokenKind::OpenBracket) {
        if dimensions.len() == limits::NESTING {
            return input.refuse(input.span(), format!("an array has more than {} dimensions", dimensions.len()));
        }
        let (rest, length) = match input.next() {
            rest if rest.is(TokenKind::CloseBracket) => (rest, None),
            rest => rest.nested(expression).map(|(rest, length)| (rest, Some(length)))?,
        };
        let rest = rest.consume(TokenKind::CloseBracket)?;
        dimensions.push(Dimension { length, span: rest.span_from(input.span()) });
        input = rest;
    }
    Ok((input, dimensions))
}
