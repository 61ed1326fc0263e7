//! Resolves names and paths such as `a::B<int>::c`.
//!
//! A path comes in, and what it stands for goes out, with any template in it instantiated. A name that means nothing is
//! reported and becomes `Entity::Error`.

use super::builtin_types;
use super::unknown::{report_unknown_member, report_unknown_name};
use crate::base::symbol::word;
use crate::front::check::context::Context;
use crate::front::check::names::{Builtin, Declared, Entity, Namespace, OverloadSet, ScopeId, Wanted};
use crate::front::check::templates::TemplateName;
use crate::front::check::{body, declare, require, templates};
use crate::front::syntax::ast;
use crate::gpu::number::Number;
use crate::language::types::{Heap, Type};

pub(in crate::front::check) type TemplateArguments<'a> = Option<&'a [ast::TemplateArgument]>;

/// What a name or a path stands for.
pub(in crate::front::check) enum Found<'a> {
    /// A declared entity other than a function or a template.
    Entity(Entity),
    Callable(Callable<'a>),
    /// A built-in constant.
    Number(Number),
    Heap(Heap),
}

/// The functions and intrinsics of one name.
pub(in crate::front::check) struct Callable<'a> {
    pub name: ast::Name,
    pub overloads: Vec<OverloadSet>,
    /// The namespace whose intrinsics of this name compete with the overloads.
    pub intrinsics: Option<Namespace>,
    pub template_arguments: TemplateArguments<'a>,
}

impl Callable<'_> {
    /// Adds the functions of `sets` that it does not have yet.
    pub fn extend(&mut self, sets: Vec<OverloadSet>) {
        for set in sets {
            match self.overloads.iter_mut().find(|known| known.id == set.id) {
                Some(known) => known.count = known.count.max(set.count),
                None => self.overloads.push(set),
            }
        }
    }
}

pub(in crate::front::check) fn find_name<'a>(
    cx: &mut Context<'a>,
    name: ast::Name,
    arguments: TemplateArguments<'a>,
    wanted: Wanted,
) -> Found<'a> {
    match try_find_name(cx, name, arguments, wanted) {
        Some(found) => found,
        None => {
            report_unknown_name(cx, name, wanted);
            Found::Entity(Entity::Error)
        }
    }
}

/// Like [`find_name`], but an unknown name is not reported.
pub(in crate::front::check) fn try_find_name<'a>(
    cx: &mut Context<'a>,
    name: ast::Name,
    arguments: TemplateArguments<'a>,
    wanted: Wanted,
) -> Option<Found<'a>> {
    match cx.scopes.find(name.symbol, wanted) {
        Some((Entity::Functions(_), Some(scope))) if cx.scopes.is_namespace(scope) => {
            let (overloads, intrinsics) = (cx.scopes.unqualified_overloads(scope, name.symbol), Namespace::of(scope));
            return Some(Found::Callable(Callable { name, overloads, intrinsics, template_arguments: arguments }));
        }
        Some((entity, scope)) => return Some(apply_arguments(cx, entity, scope, name, arguments)),
        None => {}
    }
    if let (word::DECLTYPE, Some([ast::TemplateArgument::Value(value)])) = (name.symbol, arguments) {
        return Some(Found::Entity(Entity::Type(body::declared_type(cx, value))));
    }
    find_builtin(cx, Namespace::Root, name, arguments, wanted).or_else(|| {
        cx.scopes.sees(ScopeId::VK).then(|| find_builtin(cx, Namespace::Vk, name, arguments, wanted)).flatten()
    })
}

pub(in crate::front::check) fn find_path<'a>(cx: &mut Context<'a>, path: &'a ast::Path, wanted: Wanted) -> Found<'a> {
    match path.segments.as_slice() {
        [only] if !path.from_root => find_name(cx, only.name, only.arguments.as_deref(), wanted),
        [owner @ .., last] => match find_segments(cx, owner, path.from_root) {
            Some(scope) => find_member(cx, scope, last, wanted),
            None => Found::Entity(Entity::Error),
        },
        [] => Found::Entity(Entity::Error),
    }
}

/// The namespace, struct or enum that `path` names.
pub(in crate::front::check) fn find_scope<'a>(cx: &mut Context<'a>, path: &'a ast::Path) -> Option<ScopeId> {
    find_segments(cx, &path.segments, path.from_root)
}

/// The scope that a run of segments names. Returns `None` after an error, and for an empty run.
pub(in crate::front::check) fn find_segments<'a>(
    cx: &mut Context<'a>,
    segments: &'a [ast::Segment],
    from_root: bool,
) -> Option<ScopeId> {
    let mut scope = from_root.then_some(ScopeId::ROOT);
    for segment in segments {
        let found = match scope {
            Some(scope) => find_member(cx, scope, segment, Wanted::ScopeLike),
            None => find_name(cx, segment.name, segment.arguments.as_deref(), Wanted::ScopeLike),
        };
        scope = Some(as_scope(cx, found, segment.name)?);
    }
    scope
}

/// The template that `segments::name` is, with no instance made of it. Returns `None` if it is something else.
pub(in crate::front::check) fn find_template<'a>(
    cx: &mut Context<'a>,
    segments: &'a [ast::Segment],
    from_root: bool,
    name: ast::Name,
) -> Option<TemplateName> {
    let (entity, namespaces) = if segments.is_empty() && !from_root {
        let found = cx.scopes.find(name.symbol, Wanted::ScopeLike).map(|(entity, _)| entity);
        (found, [Some(Namespace::Root), (found.is_none() && cx.scopes.sees(ScopeId::VK)).then_some(Namespace::Vk)])
    } else {
        let scope = find_segments(cx, segments, from_root)?;
        (cx.scopes.member(scope, name.symbol, Wanted::ScopeLike).map(|it| it.entity), [Namespace::of(scope), None])
    };
    match entity {
        Some(Entity::Template(id)) => Some(TemplateName::Declared(id)),
        Some(Entity::BuiltinTemplate(builtin)) => Some(TemplateName::Builtin(builtin)),
        Some(_) => None,
        None => match namespaces.into_iter().find_map(|it| cx.builtins.find(it?, name.symbol))? {
            Builtin::Type(builtin) if builtin.is_template() => Some(TemplateName::Builtin(builtin)),
            _ => None,
        },
    }
}

fn as_scope(cx: &mut Context, found: Found, name: ast::Name) -> Option<ScopeId> {
    let scope = match found {
        Found::Entity(Entity::Error | Entity::Type(Declared { ty: Type::ERROR, .. })) => return None,
        Found::Entity(Entity::Namespace(scope)) => Some(scope),
        Found::Entity(Entity::Type(declared)) => declare::members_of(cx, declared.ty, name.span),
        _ => None,
    };
    if let (None, Found::Entity(Entity::Type(declared))) = (scope, &found)
        && cx.types().as_struct(declared.ty).is_some()
    {
        require::complete(cx, declared.ty, name.span);
    } else if scope.is_none() {
        cx.error(name.span, format!("`{}` is not a namespace, a struct or an enum", cx.text(name.symbol)));
    }
    scope
}

/// What `scope::segment` stands for.
pub(in crate::front::check) fn find_member<'a>(
    cx: &mut Context<'a>,
    scope: ScopeId,
    segment: &'a ast::Segment,
    wanted: Wanted,
) -> Found<'a> {
    let (name, arguments) = (segment.name, segment.arguments.as_deref());
    if let Some(binding) = cx.scopes.member(scope, name.symbol, wanted) {
        return apply_arguments(cx, binding.entity, Some(scope), name, arguments);
    }
    if let Some(found) = Namespace::of(scope).and_then(|namespace| find_builtin(cx, namespace, name, arguments, wanted))
    {
        return found;
    }
    if !cx.scopes.owner(scope).is_some_and(|owner| cx.declarations.is_abandoned(owner)) {
        report_unknown_member(cx, scope, name, wanted);
    }
    Found::Entity(Entity::Error)
}

/// Completes a name that lookup found in `scope`: a template is instantiated, and a function's overloads are gathered.
pub(in crate::front::check) fn apply_arguments<'a>(
    cx: &mut Context<'a>,
    entity: Entity,
    scope: Option<ScopeId>,
    name: ast::Name,
    arguments: TemplateArguments<'a>,
) -> Found<'a> {
    match entity {
        Entity::Template(template) => Found::Entity(templates::name_instance(cx, template, name, arguments)),
        Entity::BuiltinTemplate(builtin) => {
            Found::Entity(Entity::Type(Declared::plain(builtin_types::builtin_type(cx, builtin, name, arguments))))
        }
        // Its definition may turn it into a constant.
        Entity::Global(global) if templates::define_static_member(cx, global, name.span) => {
            let defined = scope.and_then(|scope| cx.scopes.member(scope, name.symbol, Wanted::Anything));
            apply_arguments(cx, defined.map_or(entity, |binding| binding.entity), scope, name, arguments)
        }
        Entity::Functions(id) => {
            let overloads = match scope {
                Some(scope) if cx.scopes.is_namespace(scope) => {
                    cx.scopes.overloads_in(scope, name.symbol, cx.scopes.horizon())
                }
                _ => vec![cx.scopes.overloads_until(id, cx.scopes.horizon())],
            };
            // A global function overloads an intrinsic. One in a namespace or a struct hides it, as in C++.
            let intrinsics = scope.and_then(Namespace::of);
            Found::Callable(Callable { name, overloads, intrinsics, template_arguments: arguments })
        }
        _ if arguments.is_some() && entity != Entity::Error => {
            cx.error(name.span, format!("`{}` is not a template", cx.text(name.symbol)));
            Found::Entity(Entity::Error)
        }
        _ => Found::Entity(entity),
    }
}

fn find_builtin<'a>(
    cx: &mut Context<'a>,
    namespace: Namespace,
    name: ast::Name,
    arguments: TemplateArguments<'a>,
    wanted: Wanted,
) -> Option<Found<'a>> {
    Some(match cx.builtins.find(namespace, name.symbol)? {
        Builtin::Type(builtin) => {
            Found::Entity(Entity::Type(Declared::plain(builtin_types::builtin_type(cx, builtin, name, arguments))))
        }
        _ if matches!(wanted, Wanted::ScopeLike) => return None,
        Builtin::Function => Found::Callable(Callable {
            name,
            overloads: Vec::new(),
            intrinsics: Some(namespace),
            template_arguments: arguments,
        }),
        Builtin::Constant(value) => Found::Number(Number::u32(value)),
        Builtin::Heap(heap) => Found::Heap(heap),
    })
}
