//! The instances of struct, alias and variable templates.
//!
//! Naming an instance of a struct only declares it. It is instantiated when something needs its members or its size,
//! so a specialization may still follow, and an instance that would not compile can be passed around as an argument.

use std::rc::Rc;

use super::origins::{self, Subject};
use super::specialize::{self, Chosen};
use super::substitution::{self, Part};
use super::{Argument, Generic, Instance, Kind, TemplateId, members, shapes};
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::names::{Declared, Entity, ScopeId, Wanted};
use crate::front::check::resolve::TemplateArguments;
use crate::front::check::{declare, resolve};
use crate::front::syntax::ast::{self, Decl};
use crate::language::types::{Type, TypeKind, rules};

pub(super) struct StructInstance {
    pub instance: Instance,
    /// What it has been instantiated from, and the use that needed it.
    pub made: Option<(Chosen, Span)>,
}

impl StructInstance {
    pub fn instantiated_at(&self) -> Option<Span> {
        self.made.as_ref().map(|(_, span)| *span)
    }
}

/// A struct that has been named and not yet instantiated.
#[derive(Clone, Copy)]
pub(super) enum Pending<'a> {
    Instance,
    /// A struct inside an instance of a struct template.
    Member {
        source: &'a ast::Struct,
        scope: ScopeId,
    },
}

/// What `name<arguments>` stands for, where `name` is the template `id`.
pub(in crate::front::check) fn name_instance<'a>(
    cx: &mut Context<'a>,
    id: TemplateId,
    name: ast::Name,
    arguments: TemplateArguments<'a>,
) -> Entity {
    if arguments.is_none()
        && let Some(ty) = injected_type(cx, id)
    {
        return Entity::Type(Declared::plain(ty));
    }
    let Some(given) = given_arguments(cx, id, name, arguments.unwrap_or_default()) else { return Entity::Error };
    // The arguments as they are written serve as a key too, which saves working out the defaults again.
    let written = Instance { template: id, arguments: Rc::from(given) };
    if let Some(&known) = cx.templates.entities.get(&written) {
        return known;
    }
    let errors = cx.reporter.error_count();
    let Some((instance, scope)) = with_defaults(cx, &written, name.span) else { return Entity::Error };
    let entity = match (cx.templates.entities.get(&instance), cx.templates.list[id].kind) {
        (Some(&known), _) => known,
        (None, Kind::Struct) => Entity::Type(Declared::plain(struct_of(cx, instance))),
        (None, Kind::Alias) => expand_alias(cx, instance, scope, name.span),
        (None, _) => cx.outside_trial(|cx| instantiate_variable(cx, instance, name.span)),
    };
    if cx.reporter.error_count() == errors {
        cx.templates.entities.insert(written, entity);
    }
    entity
}

/// Inside an instance, and inside what derives from one, the template's bare name is that instance.
fn injected_type(cx: &Context, id: TemplateId) -> Option<Type> {
    let with_bases = |ty| std::iter::successors(Some(ty), |&ty| rules::base_of(cx.types(), ty));
    let mut candidates = cx.scopes.enclosing_structs().flat_map(with_bases);
    candidates.find(|ty| cx.templates.structs.get(ty).is_some_and(|known| known.instance.template == id))
}

/// Reports it if the template `id` cannot take `count` arguments.
pub(super) fn check_argument_count(cx: &mut Context, id: TemplateId, name: ast::Name, count: usize) -> bool {
    let defaults = &cx.templates.list[id].defaults;
    let (least, most) = (defaults.iter().rposition(Option::is_none).map_or(0, |last| last + 1), defaults.len());
    if !(least..=most).contains(&count) {
        let expected = if least == most { most.to_string() } else { format!("{least} to {most}") };
        let (text, plural) = (cx.text(name.symbol), if expected == "1" { "" } else { "s" });
        cx.error(name.span, format!("`{text}` takes {expected} template argument{plural}, not {count}"));
    }
    (least..=most).contains(&count)
}

fn given_arguments<'a>(
    cx: &mut Context<'a>,
    id: TemplateId,
    name: ast::Name,
    written: &'a [ast::TemplateArgument],
) -> Option<Vec<Argument>> {
    check_argument_count(cx, id, name, written.len()).then(|| substitution::evaluate_all(cx, id, written))?
}

fn with_defaults(cx: &mut Context, written: &Instance, span: Span) -> Option<(Instance, ScopeId)> {
    let substitute = |cx: &mut Context| {
        substitution::with_defaults(cx, written.template, |index| written.arguments.get(index).copied())
    };
    origins::instantiating(cx, Subject::Instance(written.clone()), span, substitute)?
}

/// The instance that the template `id` has for these arguments. Returns `None` after an error.
pub(super) fn resolve_instance<'a>(
    cx: &mut Context<'a>,
    id: TemplateId,
    name: ast::Name,
    written: &'a [ast::TemplateArgument],
) -> Option<Instance> {
    let written = Instance { template: id, arguments: Rc::from(given_arguments(cx, id, name, written)?) };
    Some(with_defaults(cx, &written, name.span)?.0)
}

/// The struct that `instance` is. It is declared here if it is new.
pub(super) fn struct_of(cx: &mut Context, instance: Instance) -> Type {
    if let Some(Entity::Type(declared)) = cx.templates.entities.get(&instance) {
        return declared.ty;
    }
    let (name, span) = (origins::spell_instance(cx, &instance), cx.templates.list[instance.template].primary.span());
    let (_, ty) = cx.program.types.declare_struct(name, span);
    cx.templates.entities.insert(instance.clone(), Entity::Type(Declared::plain(ty)));
    cx.templates.structs.insert(ty, StructInstance { instance, made: None });
    cx.templates.pending.insert(ty, Pending::Instance);
    // Its arguments have their patterns already, so this keeps a long chain of typedefs from recursing later.
    shapes::pattern_of(cx, Argument::plain(ty));
    ty
}

/// An alias is no more than its type, so an error in it counts as the user's own and may be part of a trial.
fn expand_alias(cx: &mut Context, instance: Instance, scope: ScopeId, span: Span) -> Entity {
    let Decl::Alias { attributes, ty, .. } = cx.templates.list[instance.template].first.declaration else {
        return Entity::Error;
    };
    origins::instantiating(cx, Subject::Instance(instance), span, |cx| {
        Entity::Type(cx.in_scope(scope, |cx| resolve::alias(cx, attributes, ty)))
    })
    .unwrap_or(Entity::Error)
}

fn generic_of<'a>(cx: &Context<'a>, id: TemplateId, chosen: &Chosen) -> Generic<'a> {
    let template = &cx.templates.list[id];
    chosen.partial.map_or(template.primary, |index| template.partials[index].generic)
}

fn instantiate_variable(cx: &mut Context, instance: Instance, span: Span) -> Entity {
    let entity = origins::instantiating(cx, Subject::Instance(instance.clone()), span, |cx| {
        let chosen = specialize::choose(cx, &instance, span)?;
        let generic = generic_of(cx, instance.template, &chosen);
        let scope = substitution::bind(cx, generic, Part::Body, &chosen.arguments);
        Some(define_variable(cx, generic, scope))
    });
    let entity = entity.flatten().unwrap_or(Entity::Error);
    cx.templates.variable_uses.insert(instance.clone(), Some(span));
    cx.templates.entities.insert(instance, entity);
    entity
}

/// Checks the variable that `generic` declares in `scope`, which must be a scope for it alone.
pub(super) fn define_variable<'a>(cx: &mut Context<'a>, generic: Generic<'a>, scope: ScopeId) -> Entity {
    let Decl::Variables(source) = generic.declaration else { return Entity::Error };
    // An explicit specialization in a namespace is a global like any other, so without `static` it is a uniform.
    let is_global = generic.parameters.is_empty() && cx.scopes.owner(generic.home).is_none();
    cx.in_scope(scope, |cx| declare::variable_instance(cx, source, !is_global));
    let binding = cx.scopes.own(scope, source.declarators[0].name.symbol, Wanted::Anything);
    binding.map_or(Entity::Error, |binding| binding.entity)
}

/// Puts off the definition of a struct that stands in an instance of a template, until something needs it.
pub(in crate::front::check) fn defer_member_struct<'a>(cx: &mut Context<'a>, ty: Type, source: &'a ast::Struct) {
    cx.templates.pending.insert(ty, Pending::Member { source, scope: cx.scopes.current() });
}

/// Instantiates `ty` if it is a struct that waits for that. `span` is the use that needs it.
pub(in crate::front::check) fn complete(cx: &mut Context, ty: Type, span: Span) {
    let TypeKind::Struct(id) = cx.types().kind(ty) else { return };
    if cx.types().structs[id].is_complete {
        return;
    }
    let Some(pending) = cx.templates.pending.remove(&ty) else { return };
    let defined = cx.outside_trial(|cx| {
        origins::instantiating(cx, Subject::Struct(ty), span, |cx| match pending {
            Pending::Instance => instantiate_struct(cx, ty, span),
            Pending::Member { source, scope } => {
                cx.in_scope(scope, |cx| declare::define_struct(cx, id, ty, source));
                Some(())
            }
        })
    });
    if defined.flatten().is_none() {
        declare::abandon_struct(cx, id, ty);
    }
}

/// Returns `None` after an error. A struct whose template has no definition yet stays incomplete, which is no error.
fn instantiate_struct(cx: &mut Context, ty: Type, span: Span) -> Option<()> {
    let TypeKind::Struct(id) = cx.types().kind(ty) else { return None };
    let instance = cx.templates.structs[&ty].instance.clone();
    let chosen = specialize::choose(cx, &instance, span)?;
    let generic = generic_of(cx, instance.template, &chosen);
    let Some(source) = generic.as_struct().filter(|source| source.members.is_some()) else {
        cx.templates.pending.insert(ty, Pending::Instance);
        return Some(());
    };
    let scope = substitution::bind(cx, generic, Part::Body, &chosen.arguments);
    cx.templates.structs.get_mut(&ty)?.made = Some((chosen, span));
    cx.in_scope(scope, |cx| declare::define_struct(cx, id, ty, source));
    cx.templates.list[instance.template].instantiated.push(ty);
    for index in 0..cx.templates.list[instance.template].members.len() {
        members::define_in(cx, ty, cx.templates.list[instance.template].members[index]);
    }
    Some(())
}

/// Has `ty` instantiated at the end of the program at the latest. A pointer may name a struct that cannot be yet.
pub(in crate::front::check) fn complete_later(cx: &mut Context, ty: Type, span: Span) {
    if cx.templates.pending.contains_key(&ty) {
        cx.templates.pointees.push((ty, span));
    }
}

/// Instantiates what [`complete_later`] has listed.
pub(in crate::front::check) fn complete_remaining(cx: &mut Context) {
    while let Some((ty, span)) = cx.templates.pointees.pop() {
        complete(cx, ty, span);
    }
}
