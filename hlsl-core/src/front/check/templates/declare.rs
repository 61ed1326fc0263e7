//! Records templates, their specializations, and their members that are defined outside their struct.

use super::{Generic, Instance, Template, TemplateId, TemplateValue, deduce, instantiate};
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::names::{Binding, Entity, Overload, Wanted};
use crate::front::check::resolve;
use crate::front::syntax::ast::{self, Decl};

pub(in crate::front::check) fn declare_any_template<'a>(
    cx: &mut Context<'a>,
    parameters: &'a [ast::TemplateParameter],
    declaration: &'a Decl,
    span: Span,
) {
    let generic = Generic { parameters, declaration, scope: cx.scopes.current() };
    match (declaration, super::generic_struct(declaration)) {
        (_, Some(source @ ast::Struct { name: Some(segment), .. })) => struct_template(cx, generic, source, segment),
        (Decl::Alias { name, .. }, _) => declare_template(cx, *name, generic),
        _ if owner_of(declaration)
            .is_some_and(|owner| owner.segments.iter().any(|segment| segment.arguments.is_some())) =>
        {
            member_definition(cx, generic)
        }
        (Decl::Function(function), _) if parameters.is_empty() => deduce::specialize_function(cx, function),
        (Decl::Function(function), _) => function_template(cx, generic, function),
        _ if owner_of(declaration).is_some() => {
            cx.reject(span, "a member variable that is a template must be defined inside its struct")
        }
        (Decl::Variables(variables), _) if variables.declarators.len() == 1 => {
            declare_template(cx, variables.declarators[0].name, generic)
        }
        _ => cx.reject(span, "only a function, a struct, an alias or a variable can be a template"),
    }
}

fn new_template<'a>(cx: &mut Context<'a>, name: ast::Name, primary: Generic<'a>) -> TemplateId {
    let (partial_specializations, definitions, struct_instances) = Default::default();
    cx.templates.list.push(Template {
        name,
        primary,
        first: primary,
        partial_specializations,
        definitions,
        struct_instances,
    })
}

fn declare_template<'a>(cx: &mut Context<'a>, name: ast::Name, generic: Generic<'a>) {
    let id = new_template(cx, name, generic);
    crate::front::check::declare::bind(cx, name, Entity::Template(id));
}

fn struct_template<'a>(cx: &mut Context<'a>, generic: Generic<'a>, source: &ast::Struct, segment: &'a ast::Segment) {
    let name = segment.name;
    if segment.arguments.is_some() {
        return match cx.scopes.find(name.symbol, Wanted::ScopeLike) {
            Some((Entity::Template(_), _)) if source.members.is_none() => {}
            Some((Entity::Template(id), _)) if generic.parameters.is_empty() => {
                specialize_fully(cx, id, generic, segment)
            }
            Some((Entity::Template(id), _)) => cx.templates.list[id].partial_specializations.push(generic),
            _ => cx.reject(
                name.span,
                format!("`{}` is not a template, so it cannot be specialized", cx.text(name.symbol)),
            ),
        };
    }
    let Some(Binding { entity: Entity::Template(id), span }) = cx.scopes.own_here(name.symbol, Wanted::ScopeLike)
    else {
        return declare_template(cx, name, generic);
    };
    let primary = &mut cx.templates.list[id].primary;
    match super::generic_struct(primary.declaration) {
        _ if source.members.is_none() => {}
        Some(ast::Struct { members: None, .. }) if primary.parameters.len() == generic.parameters.len() => {
            *primary = generic
        }
        _ => crate::front::check::declare::report_redefinition(cx, name, span),
    }
}

fn specialize_fully<'a>(cx: &mut Context<'a>, id: TemplateId, generic: Generic<'a>, segment: &'a ast::Segment) {
    let Some((instance, _)) = instantiate::named_instance(cx, id, segment.name, segment.arguments.as_deref()) else {
        return;
    };
    let earlier = cx.templates.full_specializations.insert(instance, generic);
    if let Some(earlier) = earlier.and_then(|earlier| super::generic_struct(earlier.declaration)?.name.as_ref()) {
        crate::front::check::declare::report_redefinition(cx, segment.name, earlier.name.span);
    }
}

/// A body goes to the earlier declaration that has none and is spelled with the same types.
fn function_template<'a>(cx: &mut Context<'a>, mut generic: Generic<'a>, source: &'a ast::Function) {
    let name = source.name.name;
    if let Some(owner) = &source.owner {
        let Some(home) = resolve::find_scope(cx, owner) else { return };
        generic.scope = home;
    }
    let mut waiting = Vec::new();
    for overload in cx.scopes.overloads_in(generic.scope, name.symbol) {
        if let Overload::Template(id) = overload
            && let Generic { parameters, declaration: Decl::Function(earlier), .. } = cx.templates.list[id].primary
            && earlier.body.is_none()
            && (parameters.len(), earlier.parameters.len()) == (generic.parameters.len(), source.parameters.len())
            && (source.owner.is_some() || deduce::same_patterns(cx, cx.templates.list[id].primary, generic))
        {
            waiting.push(id);
        }
    }
    let same = waiting.iter().find(|&&id| deduce::same_patterns(cx, cx.templates.list[id].primary, generic));
    match same.or(waiting.first()) {
        Some(&id) => cx.templates.list[id].primary = generic,
        None if source.owner.is_some() => cx.reject(name.span, "no such template is declared there"),
        None => {
            let id = new_template(cx, name, generic);
            crate::front::check::declare::add_overload(cx, name, Overload::Template(id));
        }
    }
}

/// `template <typename T> T Box<T>::get() { ... }`, which every instance of `Box` gets.
fn member_definition<'a>(cx: &mut Context<'a>, generic: Generic<'a>) {
    let Some(owner) = owner_of(generic.declaration) else { return };
    let Some(index) = owner.segments.iter().position(|segment| segment.arguments.is_some()) else { return };
    if generic.parameters.is_empty() {
        return crate::front::check::declare::check_one(cx, generic.declaration);
    }
    let name = owner.segments[index].name;
    let found = match resolve::find_segments(cx, &owner.segments[..index], owner.from_root) {
        Some(scope) => cx.scopes.member(scope, name.symbol, Wanted::ScopeLike).map(|binding| binding.entity),
        None => cx.scopes.find(name.symbol, Wanted::ScopeLike).map(|(entity, _)| entity),
    };
    let Some(Entity::Template(id)) = found else {
        return cx.reject(name.span, format!("`{}` is not a template", cx.text(name.symbol)));
    };
    cx.templates.list[id].definitions.push(generic);
    for values in cx.templates.list[id].struct_instances.clone() {
        instantiate::instantiating(cx, &Instance { template: id, values: values.clone() }, name.span, |cx| {
            define_member(cx, generic, &values)
        });
    }
}

pub(super) fn define_member<'a>(cx: &mut Context<'a>, definition: Generic<'a>, values: &[TemplateValue]) {
    let arguments = owner_of(definition.declaration)
        .and_then(|owner| owner.segments.iter().find_map(|segment| segment.arguments.as_deref()));
    if let Some(scope) = deduce::match_arguments(cx, definition, arguments.unwrap_or_default(), values) {
        cx.in_scope(scope, |cx| crate::front::check::declare::check_one(cx, definition.declaration));
    }
}

fn owner_of(declaration: &Decl) -> Option<&ast::Path> {
    match declaration {
        Decl::Function(function) => function.owner.as_ref(),
        Decl::Variables(variables) => variables.declarators.first()?.owner.as_deref(),
        Decl::Template { declaration, .. } => owner_of(declaration),
        _ => None,
    }
}
