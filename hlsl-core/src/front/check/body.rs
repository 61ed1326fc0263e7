//! Checks function bodies: at once where they are plain, and at the end where they belong to a template.

use super::Checker;
use super::decl::Definition;
use super::flow;
use super::scopes::{Entity, ScopeId};
use crate::base::handle::Arena;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::syntax::ast::Modifier;
use crate::front::typed::{Block, Body, FunctionId, Local, LocalId, Uses};
use crate::gpu::raw::RawRequirements;
use crate::language::types::Type;

/// The state of one function body or initializer.
#[derive(Default)]
pub(super) struct Frame {
    pub function: Option<FunctionId>,
    pub locals: Arena<LocalId, Local>,
    pub const_locals: Vec<bool>,
    pub uses: Uses,
    pub requirements: RawRequirements,
    /// The type of local 0, in a method.
    pub this: Option<Type>,
    pub loops: u32,
    pub switches: u32,
    /// In a branch that a constant condition rules out, where an index may be out of range.
    pub is_dead: bool,
}

impl Frame {
    pub fn add_local(&mut self, local: Local, is_const: bool) -> LocalId {
        self.const_locals.push(is_const);
        self.locals.push(local)
    }
}

impl<'a> Checker<'a> {
    /// Runs `work` as if it stood in `scope`, outside any function, and gives back what it named.
    pub(super) fn apart<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> (T, Frame) {
        let (position, outer) = (self.scopes.enter(scope), std::mem::take(&mut self.frame));
        let result = work(self);
        self.scopes.leave(position);
        (result, std::mem::replace(&mut self.frame, outer))
    }

    /// Runs `work` on an expression of which only the type counts, so what it names is not used.
    pub(super) fn unevaluated<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let uses = std::mem::take(&mut self.frame.uses);
        let result = work(self);
        self.frame.uses = uses;
        result
    }

    /// Runs `work` in a branch, which may be one that is known never to run.
    pub(super) fn branch<T>(&mut self, is_dead: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.is_dead;
        self.frame.is_dead |= is_dead;
        let result = work(self);
        self.frame.is_dead = outer;
        result
    }

    pub(super) fn check_body(&mut self, id: FunctionId, definition: Definition<'a>) {
        let Some(source) = &definition.function.body else { return };
        let errors = self.reports.error_count();
        let (statements, frame) = self.apart(definition.scope, |this| {
            this.frame.function = Some(id);
            let outer = this.scopes.open_block();
            this.declare_parameters(id, definition);
            let statements = this.statements(&source.statements);
            this.scopes.leave(outer);
            statements
        });
        let function = &mut self.program.functions[id];
        function.uses = frame.uses;
        function.requirements.extend(&frame.requirements);
        function.body = Some(Body { locals: frame.locals, block: Block { statements, span: source.span } });
        if self.reports.error_count() == errors {
            let first = self.reports.list.len();
            flow::check(&self.program, id, source.closing_brace, self.symbols, self.reports);
            self.reports.list[first..].iter_mut().for_each(|report| self.templates.explain(report));
        }
    }

    fn declare_parameters(&mut self, id: FunctionId, definition: Definition<'a>) {
        self.frame.this = self.functions[id].this;
        let hidden = usize::from(self.frame.this.is_some());
        for index in 0..self.program.functions[id].parameters.len() {
            let parameter = &self.program.functions[id].parameters[index];
            let source = index.checked_sub(hidden).map(|index| &definition.function.parameters[index]);
            let name = source.and_then(|source| source.name);
            let is_const =
                source.map_or(definition.function.is_const, |source| source.spec.modifiers.has(Modifier::Const));
            let local = self.new_local(
                name.map(|name| name.symbol),
                parameter.span,
                parameter.ty,
                parameter.attributes.precise,
            );
            let id = self.frame.add_local(local, is_const);
            if let Some(name) = name {
                self.frame.locals[id].ty = self.storable(self.frame.locals[id].ty, name.span);
                self.declare(name, Entity::Local(id));
            }
        }
    }

    pub(super) fn new_local(&self, name: Option<Symbol>, span: Span, ty: Type, precise: bool) -> Local {
        Local { name, span, ty, precise: precise || self.types().summary(ty).has_precise, changes: false }
    }

    /// Templates may use what is declared after them, so their instances wait until here.
    pub(super) fn check_deferred_bodies(&mut self) {
        while let Some(deferred) = self.templates.next_deferred() {
            if let Some(definition) = self.deferred_definition(deferred) {
                self.check_body(deferred, definition);
            }
        }
        self.resolve_patch_constant_functions();
    }
}
