//! Resolves names and paths, and reports those that mean nothing.

use super::builtins::{self, CONSTANTS, VK_CONSTANTS};
use super::scopes::{Binding, Declared, Entity, Overload, ScopeId, Wanted};
use super::{Checker, hints};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::syntax::ast;
use crate::gpu::number::Number;
use crate::language::intrinsics;
use crate::language::types::{BuiltinType, Heap, Type, TypeKind};

pub(super) type TemplateArguments<'a> = Option<&'a [ast::TemplateArgument]>;

pub(super) enum Found<'a> {
    /// Neither functions nor a template.
    Entity(Entity),
    Callable(Callable<'a>),
    Number(Number),
    Heap(Heap),
}

/// The functions and intrinsics of one name.
pub(super) struct Callable<'a> {
    pub name: ast::Name,
    pub overloads: Vec<Overload>,
    pub intrinsics: Option<Namespace>,
    pub template_arguments: TemplateArguments<'a>,
}

/// Where intrinsics live.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Namespace {
    Root,
    Vk,
}

const VK: ScopeId = ScopeId(1);

impl<'a> Checker<'a> {
    /// Runs first, so that the scope is [`VK`].
    pub(super) fn declare_vk_namespace(&mut self) {
        let scope = self.scopes.add(ScopeId::ROOT, None);
        if let Some(name) = self.symbols.get("vk") {
            self.scopes.bind(name, Binding { entity: Entity::Namespace(scope), span: Span::NONE });
        }
    }

    /// Binds `name` in the innermost scope, unless it is taken there.
    pub(super) fn declare(&mut self, name: ast::Name, entity: Entity) {
        let earlier = self.scopes.bind(name.symbol, Binding { entity, span: name.span });
        if let Some(earlier) = earlier
            && earlier.entity != entity
            && earlier.entity != Entity::Error
            && entity != Entity::Error
        {
            self.redefinition(name, earlier.span);
        }
    }

    pub(super) fn redefinition(&mut self, name: ast::Name, earlier: Span) {
        let message = format!("`{}` is already defined", self.text(name.symbol));
        self.error(name.span, message)
            .note(earlier, "the first definition is here")
            .help("rename or remove one of the two");
    }

    pub(super) fn resolve_name(
        &mut self,
        name: ast::Name,
        arguments: TemplateArguments<'a>,
        wanted: Wanted,
    ) -> Found<'a> {
        match self.try_name(name, arguments, wanted) {
            Some(found) => found,
            None => self.unknown_name(name, wanted),
        }
    }

    pub(super) fn try_name(
        &mut self,
        name: ast::Name,
        arguments: TemplateArguments<'a>,
        wanted: Wanted,
    ) -> Option<Found<'a>> {
        if let Some((entity, scope)) = self.scopes.find(name.symbol, wanted) {
            return Some(self.apply(entity, scope, name, arguments));
        }
        self.builtin(Namespace::Root, name, arguments, wanted).or_else(|| {
            let sees_vk = self.scopes.outwards().any(|scope| self.scopes.with_imports(scope).contains(&VK));
            sees_vk.then(|| self.builtin(Namespace::Vk, name, arguments, wanted)).flatten()
        })
    }

    pub(super) fn resolve_path(&mut self, path: &'a ast::Path, wanted: Wanted) -> Found<'a> {
        match path.segments.as_slice() {
            [only] if !path.from_root => self.resolve_name(only.name, only.arguments.as_deref(), wanted),
            [owner @ .., last] => match self.resolve_segments(owner, path.from_root) {
                Some(scope) => self.resolve_member(scope, last, wanted),
                None => Found::Entity(Entity::Error),
            },
            [] => Found::Entity(Entity::Error),
        }
    }

    /// The namespace, struct or enum that `path` names.
    pub(super) fn resolve_scope(&mut self, path: &'a ast::Path) -> Option<ScopeId> {
        self.resolve_segments(&path.segments, path.from_root)
    }

    /// `None` also where there is nothing to resolve.
    pub(super) fn resolve_segments(&mut self, segments: &'a [ast::Segment], from_root: bool) -> Option<ScopeId> {
        let mut scope = from_root.then_some(ScopeId::ROOT);
        for segment in segments {
            let found = match scope {
                Some(scope) => self.resolve_member(scope, segment, Wanted::ScopeLike),
                None => self.resolve_name(segment.name, segment.arguments.as_deref(), Wanted::ScopeLike),
            };
            scope = Some(self.as_scope(found, segment.name)?);
        }
        scope
    }

    fn as_scope(&mut self, found: Found, name: ast::Name) -> Option<ScopeId> {
        let scope = match found {
            Found::Entity(Entity::Error | Entity::Type(Declared { ty: Type::ERROR, .. })) => return None,
            Found::Entity(Entity::Namespace(scope)) => Some(scope),
            Found::Entity(Entity::Type(declared)) => self.members_of(declared.ty),
            _ => None,
        };
        if scope.is_none() {
            self.error(
                name.span,
                format!("`{}` is not a namespace, a complete struct or an enum", self.text(name.symbol)),
            );
        }
        scope
    }

    pub(super) fn members_of(&mut self, ty: Type) -> Option<ScopeId> {
        match self.types().kind(ty) {
            TypeKind::Struct(id) => self.struct_scope(id, ty),
            TypeKind::Enum(id) => self.enum_scopes.get(&id).copied(),
            _ => None,
        }
    }

    fn resolve_member(&mut self, scope: ScopeId, segment: &'a ast::Segment, wanted: Wanted) -> Found<'a> {
        let (name, arguments) = (segment.name, segment.arguments.as_deref());
        if let Some(binding) = self.scopes.member(scope, name.symbol, wanted) {
            return self.apply(binding.entity, Some(scope), name, arguments);
        }
        if let Some(found) = namespace_of(scope).and_then(|namespace| self.builtin(namespace, name, arguments, wanted))
        {
            return found;
        }
        let text = self.text(name.symbol);
        let place =
            self.scopes.scopes[scope].owner.map_or("this namespace".into(), |ty| format!("`{}`", self.type_name(ty)));
        let names: Vec<_> = self.scopes.names_in(scope, wanted).into_iter().map(|name| self.text(name)).collect();
        self.error(name.span, format!("cannot find `{text}` in {place}")).suggest(text, names);
        Found::Entity(Entity::Error)
    }

    /// Instantiates a template, and gathers a function's overloads.
    pub(super) fn apply(
        &mut self,
        entity: Entity,
        scope: Option<ScopeId>,
        name: ast::Name,
        arguments: TemplateArguments<'a>,
    ) -> Found<'a> {
        match entity {
            Entity::Template(template) => Found::Entity(self.instantiate_named(template, name, arguments)),
            Entity::Functions(id) => {
                let is_method = scope.is_some_and(|scope| self.scopes.scopes[scope].owner.is_some());
                let overloads = match scope {
                    Some(scope) if !is_method && !self.scopes.scopes[scope].imports.is_empty() => {
                        self.overloads_in(scope, name.symbol)
                    }
                    _ => self.scopes.overloads[id].clone(),
                };
                // A function of the root overloads an intrinsic. One further in hides it, as in C++.
                let intrinsics = scope.and_then(namespace_of);
                Found::Callable(Callable { name, overloads, intrinsics, template_arguments: arguments })
            }
            _ if arguments.is_some() && entity != Entity::Error => {
                self.error(name.span, format!("`{}` is not a template", self.text(name.symbol)));
                Found::Entity(Entity::Error)
            }
            _ => Found::Entity(entity),
        }
    }

    pub(super) fn overloads_in(&self, namespace: ScopeId, name: Symbol) -> Vec<Overload> {
        let mut overloads = Vec::new();
        for scope in self.scopes.with_imports(namespace) {
            if let Some(Binding { entity: Entity::Functions(id), .. }) = self.scopes.own(scope, name, Wanted::Anything)
            {
                overloads.extend_from_slice(&self.scopes.overloads[id]);
            }
        }
        overloads
    }

    fn builtin(
        &mut self,
        namespace: Namespace,
        name: ast::Name,
        arguments: TemplateArguments<'a>,
        wanted: Wanted,
    ) -> Option<Found<'a>> {
        let (builtin_type, constants) = match namespace {
            Namespace::Root => (self.builtins.type_named(name.symbol, self.symbols), CONSTANTS),
            Namespace::Vk => (BuiltinType::named_in_vk(self.text(name.symbol)), VK_CONSTANTS),
        };
        if let Some(builtin) = builtin_type {
            return Some(Found::Entity(Entity::Type(Declared::plain(self.builtin_type(builtin, name, arguments)))));
        }
        if wanted == Wanted::ScopeLike {
            return None;
        }
        if self.builtins.is_function(name.symbol, namespace == Namespace::Vk) {
            let intrinsics = Some(namespace);
            return Some(Found::Callable(Callable {
                name,
                overloads: Vec::new(),
                intrinsics,
                template_arguments: arguments,
            }));
        }
        match self.text(name.symbol) {
            "ResourceDescriptorHeap" => Some(Found::Heap(Heap::Resource)),
            "SamplerDescriptorHeap" => Some(Found::Heap(Heap::Sampler)),
            text => {
                constants.iter().find(|(name, _)| *name == text).map(|&(_, value)| Found::Number(Number::u32(value)))
            }
        }
    }

    pub(super) fn unknown_name(&mut self, name: ast::Name, wanted: Wanted) -> Found<'a> {
        let text = self.text(name.symbol);
        if self.reports.error_count() >= limits::ERRORS {
            // Suggestions look at every name, and nobody will read this one.
            self.error(name.span, format!("cannot find `{text}`"));
            return Found::Entity(Entity::Error);
        }
        let mut names: Vec<_> = self.scopes.visible_names(wanted).into_iter().map(|name| self.text(name)).collect();
        names.extend(hints::COMMON_TYPES.split_whitespace());
        let message = if wanted == Wanted::Anything {
            names.extend(intrinsics::all().filter(|row| builtins::is_function(row, false)).map(|row| row.name));
            names.extend(CONSTANTS.iter().map(|(name, _)| *name));
            format!("cannot find `{text}` in this scope")
        } else if self.scopes.find(name.symbol, Wanted::Anything).is_some() {
            format!("`{text}` is not a type")
        } else {
            format!("cannot find type `{text}` in this scope")
        };
        let report = self.error(name.span, message);
        match hints::in_hlsl(text) {
            Some(ours) => report.help(format!("in HLSL, write {ours}")),
            None => report.suggest(text, names),
        };
        Found::Entity(Entity::Error)
    }
}

fn namespace_of(scope: ScopeId) -> Option<Namespace> {
    match scope {
        ScopeId::ROOT => Some(Namespace::Root),
        VK => Some(Namespace::Vk),
        _ => None,
    }
}
