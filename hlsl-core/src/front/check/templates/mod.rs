//! Templates, which are instantiated by checking their source again with the parameters bound.

mod declare;
mod deduce;
mod instantiate;

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub(super) use self::declare::declare_any_template;
pub(super) use self::deduce::{Unfit, deduce, specificity};
pub(super) use self::instantiate::{associated_namespace, check_requested_bodies, instantiate_named, request_body};
use super::names::{Entity, ScopeId};
use crate::base::diagnostic::Report;
use crate::base::handle::{Arena, handle};
use crate::base::source::Span;
use crate::front::syntax::ast::{self, Decl};
use crate::front::typed::FunctionId;
use crate::language::types::Type;

handle!(TemplateId);
handle!(OriginId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TemplateValue {
    Type(Type),
    Integer(i64),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Instance {
    pub template: TemplateId,
    pub values: Rc<[TemplateValue]>,
}

/// A declaration under `template <...>`.
#[derive(Clone, Copy)]
pub(super) struct Generic<'a> {
    pub parameters: &'a [ast::TemplateParameter],
    pub declaration: &'a Decl,
    pub scope: ScopeId,
}

pub(super) struct Template<'a> {
    pub name: ast::Name,
    pub primary: Generic<'a>,
    /// The first declaration, whose default arguments hold for the others.
    pub first: Generic<'a>,
    pub partial_specializations: Vec<Generic<'a>>,
    /// Of members, outside the struct.
    definitions: Vec<Generic<'a>>,
    struct_instances: Vec<Rc<[TemplateValue]>>,
}

/// One step on the way to the code that is being checked.
pub(super) struct Origin {
    name: String,
    span: Span,
    parent: Option<OriginId>,
    depth: usize,
}

#[derive(Default)]
pub(super) struct Templates<'a> {
    list: Arena<TemplateId, Template<'a>>,
    structs: FxHashMap<Type, Instance>,
    functions: FxHashMap<Instance, Option<FunctionId>>,
    /// The structs that are written out for one instance.
    full_specializations: FxHashMap<Instance, Generic<'a>>,
    entities: FxHashMap<Instance, Entity>,
    origins: Arena<OriginId, Origin>,
    current: Option<OriginId>,
    deferred: VecDeque<(FunctionId, OriginId)>,
    has_hit_limit: bool,
}

/// How many steps of an instantiation a message shows.
const STEPS_SHOWN: usize = 4;

impl Templates<'_> {
    pub fn is_instantiating(&self) -> bool {
        self.current.is_some()
    }

    pub fn explain(&self, report: &mut Report) {
        for id in std::iter::successors(self.current, |&id| self.origins[id].parent).take(STEPS_SHOWN) {
            report.note(self.origins[id].span, format!("in `{}`, which is instantiated here", self.origins[id].name));
        }
    }

    pub fn has_hit_limit(&self) -> bool {
        self.has_hit_limit
    }

    pub fn name(&self, id: TemplateId) -> ast::Name {
        self.list[id].name
    }

    fn next_deferred(&mut self) -> Option<FunctionId> {
        let next = self.deferred.pop_front();
        self.current = next.map(|(_, origin)| origin);
        next.map(|(function, _)| function)
    }
}

pub(super) fn generic_struct(declaration: &Decl) -> Option<&ast::Struct> {
    match declaration {
        Decl::Variables(ast::Variables {
            spec: ast::TypeSpec { kind: ast::TypeSpecKind::Struct(source), .. },
            declarators,
            ..
        }) if declarators.is_empty() => Some(source),
        _ => None,
    }
}
