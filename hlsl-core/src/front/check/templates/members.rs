//! The members of a struct template that are defined outside it, as in `template <class T> T Box<T>::get() { ... }`.
//!
//! Such a definition belongs to the primary template or to one partial specialization, and every instance that is made
//! from that gets it.

use super::origins::{self, Subject};
use super::substitution::{self, Part};
use super::{Generic, Head, Kind, TemplateId, TemplateName, first_phase, reader};
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::names::{Entity, ScopeId, Wanted};
use crate::front::check::{declare, resolve};
use crate::front::syntax::ast::{self, Decl};
use crate::front::typed::GlobalId;
use crate::language::types::Type;

#[derive(Clone, Copy)]
pub(super) struct MemberDefinition<'a> {
    generic: Generic<'a>,
    /// The index of the partial specialization that it belongs to, or `None` for the primary template.
    partial: Option<usize>,
}

/// The definition of a static member of one instance. It is instantiated when the member is first named.
pub(super) struct StaticDefinition<'a> {
    declaration: &'a Decl,
    /// The scope that binds the template's parameters.
    scope: ScopeId,
    owner: Type,
}

/// Records `generic` if its name is qualified by a struct that depends on its parameters. Returns whether it is.
pub(super) fn declare_outside<'a>(cx: &mut Context<'a>, generic: Generic<'a>, head: Head<'a>) -> bool {
    let Some(owner) = head.owner else { return false };
    let is_dependent = |cx: &mut Context<'a>, segment: &'a ast::Segment| {
        segment.arguments.as_ref().is_some_and(|written| reader::read(cx, generic, |it| it.are_dependent(written)))
    };
    let Some(index) = owner.segments.iter().position(|segment| is_dependent(cx, segment)) else { return false };
    let segment = &owner.segments[index];
    let text = cx.text(segment.name.symbol);
    let id = match resolve::find_template(cx, &owner.segments[..index], owner.from_root, segment.name) {
        Some(TemplateName::Declared(id)) if cx.templates.list[id].kind == Kind::Struct => id,
        _ => {
            cx.error(segment.name.span, format!("`{text}` is not a struct template"));
            return true;
        }
    };
    let Some(definition) = belonging(cx, generic, id, segment) else {
        cx.error(
            segment.name.span,
            format!("these arguments are those of neither `{text}` nor a specialization of it"),
        );
        return true;
    };
    let template = &mut cx.templates.list[id];
    template.members.push(definition);
    let (enclosing, instances) = (
        definition.partial.map_or(template.primary, |it| template.partials[it].generic),
        template.instantiated.clone(),
    );
    if !cx.templates.is_instantiating() {
        first_phase::check_member_definition(cx, generic, enclosing, index + 1 == owner.segments.len());
    }
    for ty in instances {
        origins::instantiating(cx, Subject::Struct(ty), head.name.span, |cx| define_in(cx, ty, definition));
    }
    true
}

/// Finds the declaration of the template `id` whose arguments `segment` repeats.
fn belonging<'a>(
    cx: &mut Context<'a>,
    generic: Generic<'a>,
    id: TemplateId,
    segment: &'a ast::Segment,
) -> Option<MemberDefinition<'a>> {
    let written = segment.arguments.as_deref()?;
    let arguments = reader::read(cx, generic, |reader| reader.arguments_for(id, written))?;
    let count = generic.parameters.len();
    let own: Vec<_> = (0..count).map(|index| cx.templates.patterns.parameter(index)).collect();
    let mut partials = cx.templates.list[id].partials.iter();
    let partial = match arguments == own {
        true => None,
        false => Some(partials.position(|it| *it.arguments == arguments && it.generic.parameters.len() == count)?),
    };
    Some(MemberDefinition { generic, partial })
}

/// Gives the instance `ty` the member that `definition` defines, if it is made from the same declaration.
pub(super) fn define_in<'a>(cx: &mut Context<'a>, ty: Type, definition: MemberDefinition<'a>) {
    let Some((chosen, _)) = cx.templates.structs[&ty].made.clone().filter(|it| it.0.partial == definition.partial)
    else {
        return;
    };
    let declaration = definition.generic.declaration;
    let scope = substitution::bind(cx, definition.generic, Part::Body, &chosen.arguments);
    match cx.in_scope(scope, |cx| static_member(cx, definition.generic)) {
        Some(global) => {
            _ = cx.templates.pending_statics.insert(global, StaticDefinition { declaration, scope, owner: ty })
        }
        None => cx.in_scope(scope, |cx| declare::check_one(cx, declaration)),
    }
}

/// The static member that `generic` defines, if it defines one that still lacks its value.
fn static_member<'a>(cx: &mut Context<'a>, generic: Generic<'a>) -> Option<GlobalId> {
    let head = generic.head().filter(|head| head.kind == Kind::Variable)?;
    let home = cx.try_quietly(|cx| resolve::find_scope(cx, head.owner?))??;
    match cx.scopes.own(home, head.name.symbol, Wanted::Anything)?.entity {
        Entity::Global(global) => Some(global),
        _ => None,
    }
}

/// Instantiates the definition that the static member `global` waits for. Returns whether there was one.
pub(in crate::front::check) fn define_static_member(cx: &mut Context, global: GlobalId, span: Span) -> bool {
    let Some(StaticDefinition { declaration, scope, owner }) = cx.templates.pending_statics.remove(&global) else {
        return false;
    };
    cx.outside_trial(|cx| {
        origins::instantiating(cx, Subject::Struct(owner), span, |cx| {
            cx.in_scope(scope, |cx| declare::check_one(cx, declaration))
        })
    });
    true
}
