//! Parses `template <...>` and the declaration after it. The parameters are in sight until that declaration ends.

use nom::Parser;
use nom::combinator::{cut, opt};
use nom::multi::separated_list1;
use nom::sequence::preceded;

use super::ast::{Decl, TemplateParameter, TemplateParameterKind};
use super::declaration::{DeclarationContext, Place, declaration};
use super::error::Expected;
use super::input::{Input, Parsed, name, token};
use super::path::{is_closing_angle, template_argument};
use super::scopes::Meaning;
use super::types::type_spec;
use crate::base::symbol::word;
use crate::front::preprocess::TokenKind;
use crate::options::LanguageVersion;

pub(super) fn template(start: Input<'_>, setting: DeclarationContext) -> Parsed<'_, Decl> {
    if start.context.version < LanguageVersion::V2021 {
        return start.refuse(start.span(), "templates need HLSL 2021: compile with `-HV 2021`");
    }
    let scopes = &start.context.scopes;
    let mark = scopes.enter(None);
    let (input, parameters) = header(start)?;
    let span = input.span_from(start.span());
    scopes.redirect_declarations(mark);
    let (rest, declaration) = if input.is_word(word::TEMPLATE) {
        // A second header belongs to a member template that is defined outside its struct template.
        input.nested(|inner| template(inner, DeclarationContext::new(Place::Namespace, Vec::new())))?
    } else {
        declaration(input, DeclarationContext { is_template: true, ..setting })?
    };
    scopes.leave(mark);
    Ok((rest, Decl::Template { parameters, declaration: Box::new(declaration), span }))
}

/// Parses from the keyword `template` past the `>`.
fn header(start: Input<'_>) -> Parsed<'_, Vec<TemplateParameter>> {
    let input = start.next().consume(TokenKind::Less)?;
    let (input, parameters) = match is_closing_angle(input) {
        true => (input, Vec::new()),
        false => separated_list1(token(TokenKind::Comma), cut(parameter)).parse(input)?,
    };
    if !is_closing_angle(input) {
        return input.expected(Expected::CommaOr(TokenKind::Greater));
    }
    Ok((input.next(), parameters))
}

fn parameter(start: Input<'_>) -> Parsed<'_, TemplateParameter> {
    let scopes = &start.context.scopes;
    let (input, kind, meaning) = if start.is_word(word::TEMPLATE) {
        let mark = scopes.enter(None);
        let (keyword, inner) = start.nested(header)?;
        scopes.leave(mark);
        if !is_type_keyword(keyword) {
            return keyword.refuse(keyword.span(), "expected `class` after the parameters of a template parameter");
        }
        (keyword.next(), TemplateParameterKind::Template(inner), Meaning::TypeTemplate(None))
    } else if is_type_keyword(start) && !is_qualified(start.next()) {
        (start.next(), TemplateParameterKind::Type, Meaning::Type(None))
    } else {
        let (rest, spec) = start.nested(type_spec)?;
        (rest, TemplateParameterKind::Value(spec), Meaning::Value)
    };
    if input.is(TokenKind::Ellipsis) {
        return input.refuse(input.span(), "HLSL has no variadic templates");
    }
    let default = opt(preceded(token(TokenKind::Assign), cut(template_argument)));
    let (rest, (name, default)) = (opt(name), default).parse(input)?;
    name.inspect(|name| scopes.declare(name.symbol, meaning));
    Ok((rest, TemplateParameter { name, kind, default, span: rest.span_from(start.span()) }))
}

fn is_type_keyword(input: Input<'_>) -> bool {
    matches!(input.symbol(), word::TYPENAME | word::CLASS)
}

/// Whether a path starts here, as after the keyword in `typename enable_if<B, int>::type N`.
fn is_qualified(input: Input<'_>) -> bool {
    input.is(TokenKind::ColonColon)
        || (input.is_name() && matches!(input.next().kind(), TokenKind::ColonColon | TokenKind::Less))
}
