//! Resolves names and paths such as `a::B<int>::c`.
//!
//! A path comes in, and what it stands for goes out, with any template in it instantiated. A name that means nothing is
//! reported and becomes `Entity::Error`.

use super::builtin_types;
use crate::base::limits;
use crate::front::check::context::Context;
use crate::front::check::names::{Builtin, Builtins, Declared, Entity, Namespace, Overload, ScopeId, Wanted};
use crate::front::check::{declare, names, templates};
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
    pub overloads: Vec<Overload>,
    /// The namespace whose intrinsics of this name compete with the overloads.
    pub intrinsics: Option<Namespace>,
    pub template_arguments: TemplateArguments<'a>,
}

pub(in crate::front::check) fn find_name<'a>(
    cx: &mut Context<'a>,
    name: ast::Name,
    arguments: TemplateArguments<'a>,
    wanted: Wanted,
) -> Found<'a> {
    match try_find_name(cx, name, arguments, wanted) {
        Some(found) => found,
        None => report_unknown_name(cx, name, wanted),
    }
}

/// Like [`find_name`], but an unknown name is not reported.
pub(in crate::front::check) fn try_find_name<'a>(
    cx: &mut Context<'a>,
    name: ast::Name,
    arguments: TemplateArguments<'a>,
    wanted: Wanted,
) -> Option<Found<'a>> {
    if let Some((entity, scope)) = cx.scopes.find(name.symbol, wanted) {
        return Some(apply_arguments(cx, entity, scope, name, arguments));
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

fn as_scope(cx: &mut Context, found: Found, name: ast::Name) -> Option<ScopeId> {
    let scope = match found {
        Found::Entity(Entity::Error | Entity::Type(Declared { ty: Type::ERROR, .. })) => return None,
        Found::Entity(Entity::Namespace(scope)) => Some(scope),
        Found::Entity(Entity::Type(declared)) => declare::members_of(cx, declared.ty),
        _ => None,
    };
    if scope.is_none() {
        cx.error(name.span, format!("`{}` is not a namespace, a complete struct or an enum", cx.text(name.symbol)));
    }
    scope
}

fn find_member<'a>(cx: &mut Context<'a>, scope: ScopeId, segment: &'a ast::Segment, wanted: Wanted) -> Found<'a> {
    let (name, arguments) = (segment.name, segment.arguments.as_deref());
    if let Some(binding) = cx.scopes.member(scope, name.symbol, wanted) {
        return apply_arguments(cx, binding.entity, Some(scope), name, arguments);
    }
    if let Some(found) = Namespace::of(scope).and_then(|namespace| find_builtin(cx, namespace, name, arguments, wanted))
    {
        return found;
    }
    let text = cx.text(name.symbol);
    let place = cx.scopes.owner(scope).map_or("this namespace".into(), |ty| format!("`{}`", cx.type_name(ty)));
    let names: Vec<_> = cx.scopes.names_in(scope, wanted).into_iter().map(|name| cx.text(name)).collect();
    cx.error(name.span, format!("cannot find `{text}` in {place}")).suggest(text, names);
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
        Entity::Template(template) => Found::Entity(templates::instantiate_named(cx, template, name, arguments)),
        Entity::Functions(id) => {
            let overloads = match scope {
                Some(scope) if cx.scopes.is_merged_namespace(scope) => cx.scopes.overloads_in(scope, name.symbol),
                _ => cx.scopes.overloads(id).to_vec(),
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

pub(in crate::front::check) fn report_unknown_name<'a>(
    cx: &mut Context<'a>,
    name: ast::Name,
    wanted: Wanted,
) -> Found<'a> {
    let text = cx.text(name.symbol);
    if cx.reporter.error_count() >= limits::ERRORS {
        // Suggestions look at every name, and nobody will read this one.
        cx.error(name.span, format!("cannot find `{text}`"));
        return Found::Entity(Entity::Error);
    }
    let mut names: Vec<_> = cx.scopes.visible_names(wanted).into_iter().map(|name| cx.text(name)).collect();
    names.extend(names::COMMON_TYPES.split_whitespace());
    let message = if wanted == Wanted::Anything {
        names.extend(Builtins::value_names());
        format!("cannot find `{text}` in this scope")
    } else if cx.scopes.find(name.symbol, Wanted::Anything).is_some() {
        format!("`{text}` is not a type")
    } else {
        format!("cannot find type `{text}` in this scope")
    };
    let report = cx.error(name.span, message);
    match names::in_hlsl(text) {
        Some(ours) => report.help(format!("in HLSL, write {ours}")),
        None => report.suggest(text, names),
    };
    Found::Entity(Entity::Error)
}

fn find_builtin<'a>(
    cx: &mut Context<'a>,
    namespace: Namespace,
    name: ast::Name,
    arguments: TemplateArguments<'a>,
    wanted: Wanted,
) -> Option<Found<'a>> {
    Some(match cx.builtins.find(namespace, name.symbol, cx.symbols)? {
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
