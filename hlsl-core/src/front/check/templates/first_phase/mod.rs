//! The first phase of two-phase lookup [temp.res]: what can be known of a template where it is defined.
//!
//! A template's syntax comes in. Each name in it that no argument could give a meaning must have one already, even if
//! nobody instantiates the template. Instantiation is also told which bases and which calls are dependent. Types are
//! not checked here, and wherever a name might be valid it is left for instantiation to judge.

mod code;
mod declarations;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Generic;
use super::substitution::{self, Part};
use crate::base::source::Span;
use crate::base::symbol::{Symbol, word};
use crate::front::check::context::Context;
use crate::front::check::names::{Binding, Entity, Namespace, ScopeId, Wanted};
use crate::front::check::resolve;
use crate::front::syntax::ast;
use crate::language::types::Type;

/// What the first phase has found.
#[derive(Default)]
pub(super) struct FirstPhase {
    dependent_bases: FxHashSet<*const ast::Path>,
    /// For the name of each unqualified call, whether an argument is dependent. A macro may use one name in several.
    calls: FxHashMap<Span, Dependent>,
    unknown: Vec<UnknownName>,
    /// The names of the members of each struct template that has some defined outside it.
    member_names: FxHashMap<*const ast::Struct, Rc<FxHashSet<Symbol>>>,
}

/// A name that meant nothing where it stands. It may yet turn out to be a later member of a struct around it.
struct UnknownName {
    name: ast::Name,
    /// The scope that it stands in.
    scope: ScopeId,
    /// The namespace, struct or enum that it should be a member of.
    owner: Option<ScopeId>,
    usage: Usage,
    /// The template's own names that were in sight, for suggestions.
    nearby: Vec<Symbol>,
    /// Whether a struct around it has a dependent base, which may be where it is meant to come from.
    has_dependent_base: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Usage {
    Type,
    Value,
    /// It is called, so argument-dependent lookup may find it.
    Callee,
}

impl FirstPhase {
    pub fn is_dependent_base(&self, base: &ast::Path) -> bool {
        self.dependent_bases.contains(&std::ptr::from_ref(base))
    }

    /// Whether the call has no dependent argument, so that its candidates are those of the definition.
    pub fn is_settled_call(&self, callee: ast::Name) -> bool {
        self.calls.get(&callee.span) == Some(&false)
    }
}

/// Whether a piece of syntax depends on a template parameter.
type Dependent = bool;

/// Walks one template. The names that the template declares are kept here, and the others are looked up in its scope.
struct Walker<'c, 'a> {
    cx: &'c mut Context<'a>,
    /// The declarations of each of the template's own names, innermost last.
    own: FxHashMap<Symbol, Vec<OwnName>>,
    declared: Vec<Symbol>,
    /// The members of the struct template that the walked definition stands outside of.
    outer_members: Rc<FxHashSet<Symbol>>,
    surroundings: Surroundings,
}

#[derive(Clone, Copy)]
struct OwnName {
    is_dependent: Dependent,
    /// The members of its type, if it is a variable of a struct that is known already.
    members: Option<ScopeId>,
}

/// What is in sight besides the template's own names and those of its scope.
#[derive(Clone, Default)]
struct Surroundings {
    /// The bases that are not dependent, and the namespaces that a block uses.
    imports: Vec<ScopeId>,
    has_dependent_base: bool,
    /// Whether names are in sight that this walk cannot list, so that none may be called unknown.
    has_unlisted_names: bool,
}

pub(super) fn check_definition<'a>(cx: &mut Context<'a>, generic: Generic<'a>) {
    let scope = substitution::new_scope(cx, generic, Part::Body);
    cx.in_scope(scope, |cx| Walker::new(cx).template(generic.parameters, generic.declaration));
}

/// Checks a member of `enclosing` that is defined outside it. Unless `is_direct`, it belongs to a struct in there.
pub(super) fn check_member_definition<'a>(
    cx: &mut Context<'a>,
    generic: Generic<'a>,
    enclosing: Generic<'a>,
    is_direct: bool,
) {
    let scope = substitution::new_scope(cx, Generic { home: enclosing.home, ..generic }, Part::Body);
    cx.in_scope(scope, |cx| {
        let mut walker = Walker::new(cx);
        walker.surroundings.has_unlisted_names = !is_direct;
        walker.declare_parameters(enclosing.parameters);
        if let Some(source) = enclosing.as_struct() {
            walker.enter_bases(source);
            walker.outer_members = walker.member_names(source);
        }
        walker.template(generic.parameters, generic.declaration);
    });
}

/// Reports the unknown names of all templates, but for those that an instantiation has reported already.
pub(in crate::front::check) fn report_unknown_names(cx: &mut Context) {
    let unknown = std::mem::take(&mut cx.templates.first_phase.unknown);
    if unknown.is_empty() {
        return;
    }
    let mut reported: FxHashSet<_> = cx.reporter.reports().list.iter().map(|report| report.span).collect();
    let functions: FxHashSet<_> = cx.scopes.function_names().collect();
    for UnknownName { name, scope, owner, usage, nearby, has_dependent_base } in unknown {
        let wanted = if usage == Usage::Type { Wanted::ScopeLike } else { Wanted::Anything };
        if !reported.insert(name.span) || (usage == Usage::Callee && functions.contains(&name.symbol)) {
            continue;
        }
        cx.in_scope(scope, |cx| match owner {
            Some(owner) if cx.scopes.member(owner, name.symbol, wanted).is_some() => {}
            Some(owner) => resolve::report_unknown_member(cx, owner, name, wanted),
            None if cx.scopes.find(name.symbol, Wanted::Anything).is_some() => {}
            None => resolve::report_unknown_name_near(cx, name, wanted, &nearby, has_dependent_base),
        });
    }
}

impl<'c, 'a> Walker<'c, 'a> {
    fn new(cx: &'c mut Context<'a>) -> Self {
        let (own, declared, outer_members, surroundings) = Default::default();
        Self { cx, own, declared, outer_members, surroundings }
    }

    fn declare(&mut self, name: ast::Name, is_dependent: Dependent) {
        self.declare_variable(name, is_dependent, None);
    }

    fn declare_variable(&mut self, name: ast::Name, is_dependent: Dependent, members: Option<ScopeId>) {
        self.own.entry(name.symbol).or_default().push(OwnName { is_dependent, members });
        self.declared.push(name.symbol);
    }

    /// Runs `work` in a block, whose names go when it ends.
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (count, surroundings) = (self.declared.len(), self.surroundings.clone());
        let result = work(self);
        while self.declared.len() > count {
            self.declared.pop().and_then(|name| self.own.get_mut(&name)?.pop());
        }
        self.surroundings = surroundings;
        result
    }

    /// Looks up an unqualified name.
    fn meaning(&mut self, name: ast::Name, wanted: Wanted) -> Meaning {
        if let Some(&OwnName { is_dependent, .. }) = self.own.get(&name.symbol).and_then(|meanings| meanings.last()) {
            return Meaning::Own(is_dependent);
        }
        if self.outer_members.contains(&name.symbol) {
            return Meaning::Own(true);
        }
        let (cx, imports) = (&mut *self.cx, &self.surroundings.imports);
        let imported = imports.iter().rev().find_map(|&scope| cx.scopes.member(scope, name.symbol, wanted));
        if let Some(entity) = imported.map(|it| it.entity).or_else(|| Some(cx.scopes.find(name.symbol, wanted)?.0)) {
            return Meaning::Outer(entity);
        }
        let is_builtin = name.symbol == word::DECLTYPE
            || cx.builtins.find(Namespace::Root, name.symbol).is_some()
            || ((imports.contains(&ScopeId::VK) || cx.scopes.sees(ScopeId::VK))
                && cx.builtins.find(Namespace::Vk, name.symbol).is_some());
        match (is_builtin, self.surroundings.has_unlisted_names) {
            (true, _) => Meaning::Own(false),
            (false, true) => Meaning::Own(true),
            (false, false) => Meaning::Unknown,
        }
    }

    fn name(&mut self, name: ast::Name, usage: Usage) -> Dependent {
        match self.meaning(name, Wanted::Anything) {
            Meaning::Own(is_dependent) => return is_dependent,
            Meaning::Outer(_) => {}
            Meaning::Unknown => self.note_unknown(name, None, usage),
        }
        false
    }

    fn note_unknown(&mut self, name: ast::Name, owner: Option<ScopeId>, usage: Usage) {
        /// How many of the innermost names are kept for a suggestion.
        const NEARBY: usize = 64;
        let nearby = self.declared.iter().rev().take(NEARBY).copied().collect();
        let (scope, has_dependent_base) = (self.cx.scopes.current(), self.surroundings.has_dependent_base);
        self.cx.templates.first_phase.unknown.push(UnknownName {
            name,
            scope,
            owner,
            usage,
            nearby,
            has_dependent_base,
        });
    }

    /// Checks the segments of a path for as long as they name namespaces, or structs and enums that are defined.
    fn path(&mut self, path: &'a ast::Path, usage: Usage) -> Dependent {
        let mut is_dependent = false;
        let mut namespace = path.from_root.then_some(ScopeId::ROOT);
        for (index, segment) in path.segments.iter().enumerate() {
            let is_last = index + 1 == path.segments.len();
            let (wanted, usage) = if is_last { (Wanted::Anything, usage) } else { (Wanted::ScopeLike, Usage::Type) };
            let meaning = match namespace {
                Some(namespace) => self.member_meaning(namespace, segment.name, wanted),
                None if index == 0 => self.meaning(segment.name, wanted),
                None => Meaning::Own(false),
            };
            namespace = match meaning {
                Meaning::Outer(Entity::Namespace(scope)) => Some(scope),
                Meaning::Outer(Entity::Type(declared)) => self.members_of(declared.ty),
                Meaning::Outer(_) => None,
                Meaning::Own(own) => {
                    is_dependent |= own;
                    None
                }
                Meaning::Unknown => {
                    self.note_unknown(segment.name, namespace, usage);
                    None
                }
            };
            is_dependent |= self.template_arguments(segment.arguments.as_deref());
        }
        is_dependent
    }

    fn member_meaning(&mut self, namespace: ScopeId, name: ast::Name, wanted: Wanted) -> Meaning {
        let cx = &mut *self.cx;
        match cx.scopes.member(namespace, name.symbol, wanted) {
            Some(Binding { entity, .. }) => Meaning::Outer(entity),
            None => match Namespace::of(namespace).and_then(|it| cx.builtins.find(it, name.symbol)) {
                Some(_) => Meaning::Own(false),
                None => Meaning::Unknown,
            },
        }
    }

    /// The members of a struct or an enum, unless it is not defined yet or has had an error.
    fn members_of(&self, ty: Type) -> Option<ScopeId> {
        let declarations = &self.cx.declarations;
        declarations.member_scope(self.cx.types().kind(ty)).filter(|_| !declarations.is_abandoned(ty))
    }

    /// Brings the members of a base or a namespace that is not dependent into sight.
    fn import(&mut self, path: &'a ast::Path) {
        match self.cx.try_quietly(|cx| resolve::find_scope(cx, path)).flatten() {
            Some(scope) => self.surroundings.imports.push(scope),
            None => self.surroundings.has_unlisted_names = true,
        }
    }
}

enum Meaning {
    /// A name that the template declares, or a built-in one.
    Own(Dependent),
    Outer(Entity),
    Unknown,
}
