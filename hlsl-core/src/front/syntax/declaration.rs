//! Parses declarations: variables, typedefs, buffers and namespaces. [`program`] is the parser's top rule.
//!
//! Each declared name is recorded in `Scopes` as soon as it is read, because how later code parses depends on it.

use nom::Parser;
use nom::combinator::{cut, opt};
use nom::sequence::{delimited, preceded};

use super::annotation::{annotations, attributes_into};
use super::ast::{Attribute, Buffer, Decl, Declarator, Modifier, Modifiers, Name, TypeSpecKind, Variables};
use super::error::{Error, Expected, close_brace, items, recover};
use super::expression::{conditional, initializer, list};
use super::function::{Head, conversion, function};
use super::input::{Input, Parsed, name, token};
use super::lookahead::skip_path;
use super::path::{AngleMeaning, NamedPath, path, split_owner, type_path};
use super::scopes::Meaning;
use super::template::template;
use super::types::{ParsedType, Prefix, dimensions, modifiers, type_after, type_name, type_spec};
use super::{effects, literal};
use crate::base::diagnostic::Lint;
use crate::base::symbol::word;
use crate::front::preprocess::{Token, TokenKind};

/// The kind of scope that a declaration stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Namespace,
    Struct,
    Block,
}

/// What is known of a declaration before its first modifier.
pub(super) struct DeclarationContext {
    pub place: Place,
    pub is_template: bool,
    pub attributes: Vec<Attribute>,
}

impl DeclarationContext {
    pub fn new(place: Place, attributes: Vec<Attribute>) -> Self {
        Self { place, is_template: false, attributes }
    }
}

/// Parses declarations up to the end of the tokens, and goes on after errors.
pub(super) fn program(mut input: Input<'_>) -> Vec<Decl> {
    let mut program = Vec::new();
    loop {
        let (rest, declarations) = items(input, global_into);
        program.extend(declarations);
        if rest.is(TokenKind::End) {
            return program;
        }
        input = recover(rest, nom::Err::Failure(Error { at: rest.index(), expected: Expected::Declaration }));
    }
}

/// Parses one declaration at namespace scope, or skips what has no effect there.
fn global_into<'a>(input: Input<'a>, declarations: &mut Vec<Decl>) -> Parsed<'a, ()> {
    if effects::starts_technique(input) {
        return Ok((effects::skip_technique(input)?, ()));
    }
    if effects::starts_pipeline_object(input) {
        return Ok((effects::skip_pipeline_object(input)?, ()));
    }
    if input.is_word(word::EXPORT) && input.next().is(TokenKind::OpenBrace) {
        let (rest, members) = input.next().nested(members)?;
        declarations.extend(members);
        return Ok((rest, ()));
    }
    // An explicit instantiation adds nothing: templates are instantiated where they are used.
    let is_extern = input.is_word(word::EXTERN) && input.next().is_word(word::TEMPLATE);
    let input = if is_extern { input.next() } else { input };
    if input.is_word(word::TEMPLATE) && input.next().is(TokenKind::Word) {
        let rest = declaration(input.next(), DeclarationContext::new(Place::Namespace, Vec::new()))?.0;
        return if rest.previous().is(TokenKind::Semicolon) {
            Ok((rest, ()))
        } else {
            input.next().expected(Expected::Token(TokenKind::Less))
        };
    }
    declaration_into(input, Place::Namespace, declarations)
}

pub(super) fn declaration_into<'a>(input: Input<'a>, place: Place, declarations: &mut Vec<Decl>) -> Parsed<'a, ()> {
    if input.is(TokenKind::Semicolon) {
        return Ok((input.next(), ()));
    }
    let (rest, declaration) = declaration(input, DeclarationContext::new(place, Vec::new()))?;
    declarations.push(declaration);
    Ok((rest, ()))
}

pub(super) fn declaration(start: Input<'_>, mut setting: DeclarationContext) -> Parsed<'_, Decl> {
    match start.symbol() {
        word::NAMESPACE => return start.nested(namespace),
        word::USING => return using(start, setting.is_template),
        word::TEMPLATE if !setting.is_template => return template(start, setting),
        word::STATIC_ASSERT | word::C_STATIC_ASSERT if start.next().is(TokenKind::OpenParen) => {
            return static_assertion(start);
        }
        _ => {}
    }
    let (input, modifiers) = modifiers(start, &mut setting.attributes)?;
    let prefix = Prefix { start, modifiers, is_template: setting.is_template };
    match input.symbol() {
        word::CBUFFER | word::TBUFFER => buffer(input, setting.attributes, modifiers),
        word::TYPEDEF => typedef(input.next(), modifiers, setting),
        word::OPERATOR => conversion(input, modifiers, setting),
        word::TEMPLATE if !setting.is_template && modifiers == Modifiers::NONE => template(input, setting),
        _ => match type_after(input, prefix) {
            Ok((rest, specified)) => function_or_variables(rest, specified, setting),
            Err(nom::Err::Error(error)) if error.at == start.index() => start.expected(Expected::Declaration),
            Err(error) => Err(error),
        },
    }
}

/// Parses the rest of a declaration whose type has been read.
fn function_or_variables(input: Input<'_>, specified: ParsedType, setting: DeclarationContext) -> Parsed<'_, Decl> {
    let spec = specified.spec;
    if matches!(spec.kind, TypeSpecKind::Struct(_) | TypeSpecKind::Enum(_)) {
        if input.is(TokenKind::Semicolon) {
            let variables = Variables { attributes: setting.attributes, spec, declarators: Vec::new() };
            return Ok((input.next(), Decl::Variables(variables)));
        }
        let starts_another = !input.is_name() || input.context.scopes.meaning(input.symbol()).is_type();
        if input.previous().is(TokenKind::CloseBrace) && starts_another && input.token().has(Token::STARTS_LINE) {
            return input.expected(Expected::Token(TokenKind::Semicolon));
        }
    }
    if input.is(TokenKind::OpenParen) && setting.place == Place::Struct && specified.meaning.scope().is_some() {
        return input.refuse(spec.span, "HLSL has no constructors: use a static method that returns the struct");
    }
    // Parentheses keep a function's name from being taken for a macro, as in `float (max)(float a, float b)`.
    if is_name_in_parentheses(input) && input.next().next().next().is(TokenKind::OpenParen) {
        let (rest, named) = path(input.next(), AngleMeaning::Annotation)?;
        return function(rest.next(), Head { result: spec, path: named.path, setting });
    }
    let is_variable = input.is_name()
        && !matches!(input.next().kind(), TokenKind::OpenParen | TokenKind::ColonColon | TokenKind::Less);
    if !is_variable && (input.is_name() || input.is_word(word::OPERATOR)) {
        let (rest, named) = path(input, AngleMeaning::Annotation)?;
        if rest.is(TokenKind::OpenParen) {
            return function(rest, Head { result: spec, path: named.path, setting });
        }
    }
    let mut variables = Variables { attributes: setting.attributes, spec, declarators: Vec::new() };
    let meaning = if setting.is_template { Meaning::ValueTemplate } else { Meaning::Value };
    let (rest, ()) = declarators(input, setting.place, meaning, &mut variables)?;
    // Another specialization of the struct may have a type of this name.
    if setting.place == Place::Struct && variables.spec.modifiers.has(Modifier::Static) {
        variables
            .declarators
            .iter()
            .for_each(|declarator| input.context.scopes.declare(declarator.name.symbol, meaning));
    }
    Ok((rest.consume(TokenKind::Semicolon)?, Decl::Variables(variables)))
}

fn is_name_in_parentheses(input: Input<'_>) -> bool {
    input.is(TokenKind::OpenParen) && input.next().is_name() && input.next().next().is(TokenKind::CloseParen)
}

/// Parses the variable that a condition declares, as in `if (int x = f())`.
pub(super) fn condition_variable(input: Input<'_>) -> Parsed<'_, Variables> {
    let (input, spec) = type_spec(input)?;
    let mut attributes = Vec::new();
    let (rest, declarator) = declarator(input, Place::Block, Meaning::Value, &mut attributes)?;
    if declarator.initializer.is_none() {
        return rest.expected(Expected::Token(TokenKind::Assign));
    }
    Ok((rest, Variables { attributes, spec, declarators: vec![declarator] }))
}

fn declarators<'a>(mut input: Input<'a>, place: Place, meaning: Meaning, variables: &mut Variables) -> Parsed<'a, ()> {
    loop {
        let (rest, declarator) = declarator(input, place, meaning, &mut variables.attributes)?;
        variables.declarators.push(declarator);
        if !rest.is(TokenKind::Comma) {
            return Ok((rest, ()));
        }
        input = rest.next();
    }
}

/// Parses one declared name with its dimensions, annotations and initializer, and declares it as `meaning`.
fn declarator<'a>(
    input: Input<'a>,
    place: Place,
    meaning: Meaning,
    attributes: &mut Vec<Attribute>,
) -> Parsed<'a, Declarator> {
    let scopes = &input.context.scopes;
    if input.is(TokenKind::Colon) && place == Place::Struct {
        return unnamed_bit_field(input);
    }
    if is_type_keyword(input) {
        let before = input.previous();
        return match before.text(input.context.symbols) {
            text @ ("constexpr" | "signed" | "long" | "short" | "friend" | "virtual" | "mutable" | "explicit") => {
                input.refuse(before.span, format!("HLSL has no `{text}`"))
            }
            _ => input.refuse(input.span(), format!("`{}` is a type, so it cannot be a name", input.text())),
        };
    }
    let (input, owner, name, arguments) = if matches!(input.next().kind(), TokenKind::ColonColon | TokenKind::Less) {
        let (rest, named) = path(input, AngleMeaning::Annotation)?;
        let (owner, last) = split_owner(named.path, rest);
        if last.arguments.is_some() && meaning != Meaning::ValueTemplate {
            return rest.refuse(last.name.span, "a specialization needs `template <>` before it");
        }
        (rest, owner.map(Box::new), last.name, last.arguments)
    } else if is_name_in_parentheses(input) {
        let (rest, name) = name(input.next())?;
        (rest.next(), None, name, None)
    } else {
        let (rest, name) = name(input)?;
        (rest, None, name, None)
    };
    let (input, dimensions) = dimensions(input)?;
    let (mut input, annotations) = annotations(input, matches!(place, Place::Struct), attributes)?;
    match (&owner, meaning) {
        (Some(_), _) => {}
        (None, Meaning::Value) => scopes.declare_value(name.symbol),
        (None, _) => scopes.declare(name.symbol, meaning),
    }
    let mut declarator =
        Declarator { owner, name, arguments, dimensions, annotations, bit_width: None, initializer: None };
    if input.is(TokenKind::Colon) {
        let (rest, width) = input.next().nested(conditional)?;
        (input, declarator.bit_width) = (rest, Some(Box::new(width)));
    }
    let value = match input.kind() {
        TokenKind::Assign | TokenKind::OpenBrace if effects::starts_state(input) => {
            return Ok((effects::skip_state(input)?, declarator));
        }
        TokenKind::Assign => initializer(input.next())?,
        TokenKind::OpenBrace if !input.token().has(Token::STARTS_LINE) => input.nested(list)?,
        _ => return Ok((input, declarator)),
    };
    declarator.initializer = Some(value.1);
    Ok((value.0, declarator))
}

/// Parses padding, such as the `: 5` of `uint : 5;`.
fn unnamed_bit_field(colon: Input<'_>) -> Parsed<'_, Declarator> {
    let (rest, width) = colon.next().nested(conditional)?;
    let (name, bit_width) = (Name { symbol: word::NONE, span: colon.span() }, Some(Box::new(width)));
    let (owner, dimensions, annotations, initializer) = Default::default();
    Ok((rest, Declarator { owner, name, arguments: None, dimensions, annotations, bit_width, initializer }))
}

/// Whether this is one of the types that C++ has as keywords. The other built-in types are typedefs, and a name may
/// hide them.
pub(super) fn is_type_keyword(input: Input<'_>) -> bool {
    matches!(input.symbol(), word::FLOAT | word::INT | word::BOOL | word::DOUBLE | word::VOID)
}

fn typedef(start: Input<'_>, earlier: Modifiers, mut setting: DeclarationContext) -> Parsed<'_, Decl> {
    let (input, later) = modifiers(start, &mut setting.attributes)?;
    let (input, specified) = type_after(input, Prefix { start, modifiers: earlier.union(later), is_template: false })?;
    let mut variables = Variables { attributes: setting.attributes, spec: specified.spec, declarators: Vec::new() };
    let (rest, ()) = declarators(input, Place::Block, Meaning::Type(specified.meaning.scope()), &mut variables)?;
    if let Some(value) = variables.declarators.iter().find_map(|declarator| declarator.initializer.as_ref()) {
        return rest.refuse(value.span, "a typedef takes no value");
    }
    Ok((rest.consume(TokenKind::Semicolon)?, Decl::Typedef(variables)))
}

fn buffer(start: Input<'_>, mut attributes: Vec<Attribute>, modifiers: Modifiers) -> Parsed<'_, Decl> {
    let (input, name) = opt(name).parse(start.next())?;
    let span = input.span_from(start.span());
    if name.is_none() && matches!(input.kind(), TokenKind::OpenBrace | TokenKind::Colon) {
        input.reports().warn(Lint::GlslangDialect, span, "this buffer has no name, which DXC refuses");
    }
    let (input, annotations) = annotations(input, false, &mut attributes)?;
    let (rest, members) = input.nested(members)?;
    let is_texture_buffer = start.is_word(word::TBUFFER);
    let buffer = Buffer { attributes, modifiers, is_texture_buffer, name, annotations, members, span };
    Ok((rest, Decl::Buffer(Box::new(buffer))))
}

fn members(open: Input<'_>) -> Parsed<'_, Vec<Decl>> {
    let (input, members) = items(open.consume(TokenKind::OpenBrace)?, global_into);
    Ok((close_brace(input, open.span())?, members))
}

/// Parses a namespace. `start` is at the keyword, or at the `::` in `namespace a::b`.
fn namespace(start: Input<'_>) -> Parsed<'_, Decl> {
    let scopes = &start.context.scopes;
    let (input, name) = opt(name).parse(start.next())?;
    let mark = name.map(|name| {
        let scope = scopes.scope_for(Some(name.symbol));
        scopes.declare(name.symbol, Meaning::Namespace(scope));
        scopes.enter(Some(scope))
    });
    let (rest, members) = match input.kind() {
        // A namespace alias is stored as a namespace that only has `using namespace` of its target.
        TokenKind::Assign if name.is_some() => {
            let (rest, target) = using_namespace(input.next())?;
            (rest.consume(TokenKind::Semicolon)?, vec![target])
        }
        TokenKind::ColonColon => input.nested(namespace).map(|(rest, inner)| (rest, vec![inner]))?,
        _ => members(input)?,
    };
    mark.inspect(|&mark| scopes.leave(mark));
    Ok((rest, Decl::Namespace { name, members }))
}

fn using_namespace(input: Input<'_>) -> Parsed<'_, Decl> {
    let (rest, NamedPath { path, meaning }) = type_path(input)?;
    meaning.scope().inspect(|&scope| input.context.scopes.import(scope));
    Ok((rest, Decl::UsingNamespace(path)))
}

fn using(start: Input<'_>, is_template: bool) -> Parsed<'_, Decl> {
    let (scopes, input) = (&start.context.scopes, start.next());
    let (rest, declaration) = if input.is_word(word::NAMESPACE) {
        using_namespace(input.next())?
    } else if matches!(input.next().kind(), TokenKind::Assign | TokenKind::OpenBracket) {
        let (rest, name) = name(input)?;
        let mut attributes = Vec::new();
        let value = attributes_into(rest, &mut attributes)?.0.consume(TokenKind::Assign)?;
        let scope = skip_path(value).1.scope();
        let (rest, ty) = value.nested(type_name)?;
        scopes.declare(name.symbol, if is_template { Meaning::TypeTemplate(scope) } else { Meaning::Type(scope) });
        (rest, Decl::Alias { name, attributes, ty })
    } else {
        let is_type = input.is_word(word::TYPENAME);
        let (rest, NamedPath { path, meaning }) = type_path(if is_type { input.next() } else { input })?;
        let meaning = if is_type && !meaning.is_type() { Meaning::Type(None) } else { meaning };
        path.segments.last().inspect(|last| scopes.declare(last.name.symbol, meaning));
        (rest, Decl::Using(path))
    };
    Ok((rest.consume(TokenKind::Semicolon)?, declaration))
}

fn static_assertion(start: Input<'_>) -> Parsed<'_, Decl> {
    let message = opt(preceded(token(TokenKind::Comma), cut(literal::string)));
    let mut operands = delimited(token(TokenKind::OpenParen), (conditional, message), token(TokenKind::CloseParen));
    let (rest, (condition, message)) = operands.parse(start.next())?;
    let span = rest.span_from(start.span());
    Ok((rest.consume(TokenKind::Semicolon)?, Decl::StaticAssert { condition, message, span }))
}
