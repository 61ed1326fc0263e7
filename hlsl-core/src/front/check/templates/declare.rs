//! Records what stands under `template <...>`, and merges the declarations of one template.
//!
//! Two declarations are of the same template if their patterns are equal, however they spell their parameters.

use std::rc::Rc;

use super::patterns::PatternId;
use super::{
    DefaultArgument, Generic, Head, Identity, Kind, ParameterKind, Template, TemplateId, first_phase, members, reader,
    specialize,
};
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::names::{Binding, Entity, Overload, Wanted};
use crate::front::check::{declare, resolve};
use crate::front::syntax::ast::{self, Decl, Modifier};

/// Whether a definition may take the place of the one that a member template got from its struct's template.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Ordinary,
    /// It stands under `template <>`, as in `template <> template <class U> void S<int>::f(U) { ... }`.
    MemberSpecialization,
}

pub(in crate::front::check) fn declare_template<'a>(
    cx: &mut Context<'a>,
    parameters: &'a [ast::TemplateParameter],
    declaration: &'a Decl,
    span: Span,
) {
    declare_as(cx, parameters, declaration, span, Role::Ordinary);
}

fn declare_as<'a>(
    cx: &mut Context<'a>,
    parameters: &'a [ast::TemplateParameter],
    declaration: &'a Decl,
    span: Span,
    role: Role,
) {
    let (scope, head_sees) = (cx.scopes.current(), cx.scopes.next_moment());
    let mut generic = Generic { parameters, declaration, scope, home: scope, head_sees, body_sees: cx.scopes.now() };
    let Some(head) = generic.head() else {
        return cx.reject(span, "only a function, a struct, an alias or a variable can be a template");
    };
    match declaration {
        Decl::Template { parameters: inner, declaration, span } if parameters.is_empty() => {
            return declare_as(cx, inner, declaration, *span, Role::MemberSpecialization);
        }
        _ if parameters.is_empty() => return specialize::explicitly(cx, generic, head),
        _ if members::declare_outside(cx, generic, head) => {
            cx.scopes.next_moment();
            return;
        }
        Decl::Template { span, .. } => {
            return cx.reject(*span, "a second `template <...>` is only for a member of a struct template");
        }
        _ => {
            if let Some(owner) = head.owner {
                let Some(home) = resolve::find_scope(cx, owner) else { return };
                generic.home = home;
            }
            match head {
                Head { kind: Kind::Function, arguments: Some(_), name, .. } => {
                    cx.error(name.span, "a function template cannot be partially specialized")
                        .help("leave out the `<...>` after its name, which makes it an overload");
                }
                Head { arguments: Some(_), .. } => specialize::partially(cx, generic, head),
                Head { kind: Kind::Function, .. } => declare_function(cx, generic, head, role),
                _ => declare_named(cx, generic, head, role),
            }
        }
    }
    // A member template of an instance has been looked at as part of the outer template.
    if !cx.templates.is_instantiating() {
        first_phase::check_definition(cx, generic);
    }
    cx.scopes.next_moment();
}

/// Declares the template of a struct, an alias or a variable.
fn declare_named<'a>(cx: &mut Context<'a>, generic: Generic<'a>, head: Head<'a>, role: Role) {
    let parameters = reader::read(cx, generic, |reader| reader.parameter_kinds());
    match cx.scopes.own(generic.home, head.name.symbol, Wanted::ScopeLike) {
        Some(Binding { entity: Entity::Template(id), span }) => {
            let earlier = &cx.templates.list[id];
            let is_alike = |(a, b)| std::mem::discriminant(a) == std::mem::discriminant(b);
            if earlier.kind != head.kind || earlier.first.home != generic.home {
                declare::report_redefinition(cx, head.name, span);
            } else if earlier.parameters.len() != parameters.len()
                || !earlier.parameters.iter().zip(&*parameters).all(is_alike)
            {
                let message = format!("`{}` was declared with other template parameters", cx.text(head.name.symbol));
                cx.error(head.name.span, message).note(span, "it is declared here");
            } else {
                redeclare(cx, id, generic, head, role);
            }
        }
        _ if head.owner.is_some() => report_undeclared(cx, head.name),
        _ => {
            let target = match generic.declaration {
                Decl::Alias { ty, .. } => vec![reader::read(cx, generic, |reader| reader.ty(&ty.spec, &ty.dimensions))],
                _ => Vec::new(),
            };
            let id = add_template(cx, generic, head, parameters, &target);
            declare::bind(cx, head.name, Entity::Template(id));
        }
    }
}

fn declare_function<'a>(cx: &mut Context<'a>, generic: Generic<'a>, head: Head<'a>, role: Role) {
    let Decl::Function(source) = generic.declaration else { return };
    let (parameters, mut patterns) = reader::read(cx, generic, |reader| {
        let written = source.parameters.iter().map(|parameter| (&parameter.spec, &parameter.dimensions));
        let written = written.chain([(&source.result.spec, &source.result.dimensions)]);
        (reader.parameter_kinds(), written.map(|(spec, dimensions)| reader.ty(spec, dimensions)).collect::<Vec<_>>())
    });
    patterns.iter_mut().for_each(|pattern| *pattern = cx.templates.patterns.without_const(*pattern));
    let is_written = |parameter: &ast::Parameter| parameter.spec.modifiers.has(Modifier::Out);
    let qualifiers = source.parameters.iter().map(is_written).chain([source.is_const]).collect();
    let (home, name) = (generic.home, head.name);
    let identity = Identity { home, name: name.symbol, parameters: parameters.clone(), patterns, qualifiers };
    match cx.templates.function_templates.get(&identity).copied() {
        Some(id) => redeclare(cx, id, generic, head, role),
        None if head.owner.is_some() => match only_undefined_overload(cx, generic, head, source.parameters.len()) {
            Some(id) => redeclare(cx, id, generic, head, role),
            None => report_undeclared(cx, name),
        },
        None => {
            let id = add_template(cx, generic, head, parameters, &identity.patterns);
            cx.templates.function_templates.insert(identity, id);
            declare::add_overload(cx, name, Overload::Template(id));
        }
    }
}

/// The template that a qualified definition means though its patterns differ. A non-deduced context is compared as it
/// is written, and outside its struct it may need qualifiers that it does not have inside.
fn only_undefined_overload(cx: &Context, generic: Generic, head: Head, arity: usize) -> Option<TemplateId> {
    let Entity::Functions(set) = cx.scopes.own(generic.home, head.name.symbol, Wanted::Anything)?.entity else {
        return None;
    };
    let mut candidates = cx.scopes.overloads(set).iter().filter_map(|overload| {
        let Overload::Template(id) = *overload else { return None };
        let template = &cx.templates.list[id];
        let is_alike = (template.parameters.len(), template.types.len()) == (generic.parameters.len(), arity);
        (is_alike && !template.primary.is_definition()).then_some(id)
    });
    candidates.next().filter(|_| candidates.next().is_none())
}

fn report_undeclared(cx: &mut Context, name: ast::Name) {
    cx.error(name.span, format!("no template `{}` like this one is declared there", cx.text(name.symbol)));
}

/// `patterns` are the types of a function's parameters and result, or the type that an alias stands for.
fn add_template<'a>(
    cx: &mut Context<'a>,
    generic: Generic<'a>,
    head: Head<'a>,
    parameters: Rc<[ParameterKind]>,
    patterns: &[PatternId],
) -> TemplateId {
    let id = cx.templates.list.push(Template {
        name: head.name,
        kind: head.kind,
        first: generic,
        primary: generic,
        defaults: vec![None; parameters.len()],
        parameters,
        types: Rc::from(&patterns[..patterns.len().saturating_sub(1)]),
        result: patterns.last().copied(),
        partials: Vec::new(),
        members: Vec::new(),
        instantiated: Vec::new(),
        is_specialized: false,
    });
    add_defaults(cx, id, generic);
    id
}

fn redeclare<'a>(cx: &mut Context<'a>, id: TemplateId, generic: Generic<'a>, head: Head<'a>, role: Role) {
    add_defaults(cx, id, generic);
    let is_instantiating = cx.templates.is_instantiating();
    let template = &mut cx.templates.list[id];
    if !head.is_definition || (template.is_specialized && is_instantiating) {
        return;
    }
    if template.primary.is_definition() && (role == Role::Ordinary || template.is_specialized) {
        let earlier = template.primary.span();
        return declare::report_redefinition(cx, head.name, earlier);
    }
    (template.primary, template.is_specialized) = (generic, role == Role::MemberSpecialization);
}

/// Takes the default template arguments that this declaration is the first to give.
fn add_defaults<'a>(cx: &mut Context<'a>, id: TemplateId, generic: Generic<'a>) {
    for (index, parameter) in generic.parameters.iter().enumerate() {
        let template = &cx.templates.list[id];
        if let (Some(written), None) = (&parameter.default, template.defaults[index]) {
            let kind = template.parameters[index];
            let pattern = reader::read(cx, generic, |reader| reader.argument_of_kind(written, kind));
            cx.templates.list[id].defaults[index] = Some(DefaultArgument { generic, pattern });
        }
    }
}
