//! Checks declarations inside functions.

use super::globals::Variable;
use crate::base::source::Span;
use crate::front::check::Checker;
use crate::front::check::evaluate::Evaluator;
use crate::front::check::scopes::{Entity, Wanted};
use crate::front::syntax::ast::{self, Decl, Modifier};
use crate::front::typed::{
    Block, ExprId, ExprKind, Global, GlobalId, GlobalKind, IfArm, LocalId, Stmt, StmtKind, Uses,
};
use crate::gpu::number::Number;
use crate::language::types::{Type, TypeKind};

impl<'a> Checker<'a> {
    pub(in crate::front::check) fn local_declaration(&mut self, declaration: &'a Decl, out: &mut Vec<Stmt>) {
        let (span, what) = match declaration {
            Decl::Variables(variables) => return self.local_variables(variables, out),
            Decl::Function(function) => (function.name.name.span, "a function"),
            Decl::Buffer(buffer) => (buffer.span, "a `cbuffer`"),
            Decl::Template { span, .. } => (*span, "a template"),
            Decl::Namespace { name, .. } => (name.map_or(Span::NONE, |name| name.span), "a namespace"),
            other => return self.declaration(other),
        };
        self.error(span, format!("{what} cannot be declared inside a function"))
            .help("move it out, or close the function with `}` before it");
    }

    pub(in crate::front::check) fn local_variables(&mut self, source: &'a ast::Variables, out: &mut Vec<Stmt>) {
        let (shared, modifiers) = (self.shared_type(source), source.spec.modifiers);
        if modifiers.has(Modifier::GroupShared) {
            self.error(source.spec.span, "a `groupshared` variable must be global");
        }
        for declarator in &source.declarators {
            let (name, declared) = (declarator.name, self.declarator_type(shared, declarator));
            // An initializer may name its own variable. Where that would hide another, it means the other.
            let is_plain = declared
                .filter(|declared| !declared.is_const && !self.is_unsized(declared.ty) && declared.ty != Type::STRING);
            let early = is_plain
                .filter(|_| {
                    !modifiers.has(Modifier::Static) && self.scopes.find(name.symbol, Wanted::Anything).is_none()
                })
                .filter(|_| !self.builtins.is_function(name.symbol, false))
                .map(|declared| self.declare_local(name, declared.ty, modifiers.has(Modifier::Precise), false));
            let mut variable = self.variable(source, declarator, declared);
            if let Some(storage) = variable.markings.storage {
                self.error(storage.span, "this attribute is only for a global variable");
            }
            if !self.is_resource_array(variable.declared.ty) {
                variable.declared.ty = self.sized(variable.declared.ty, name.span);
            }
            self.zero_if_missing(&mut variable);
            self.frame.requirements.extend(&variable.markings.attributes.requirements);
            self.local_variable(variable, early, out);
        }
    }

    /// An unbounded array of resources can be passed on, since that only names a global.
    pub(in crate::front::check) fn is_resource_array(&self, ty: Type) -> bool {
        matches!(self.types().kind(ty), TypeKind::Array { element, .. } if self.types().summary(element).has_resource)
    }

    fn declare_local(&mut self, name: ast::Name, ty: Type, precise: bool, is_const: bool) -> LocalId {
        let local = self.new_local(Some(name.symbol), name.span, ty, precise);
        let local = self.frame.add_local(local, is_const);
        self.declare(name, Entity::Local(local));
        local
    }

    fn local_variable(&mut self, variable: Variable<'a>, early: Option<LocalId>, out: &mut Vec<Stmt>) {
        let (name, ty, initializer) = (variable.declarator.name, variable.declared.ty, variable.initializer);
        let local = match (early, self.as_constant(&variable)) {
            (Some(local), _) => local,
            (_, Some(constant)) => {
                self.declare(name, constant);
                if !matches!(constant, Entity::Constant(_)) || self.options.debug == crate::options::DebugInfo::None {
                    return;
                }
                // Only so that a debugger can show it.
                let local = self.new_local(Some(name.symbol), name.span, ty, false);
                self.frame.add_local(local, true)
            }
            _ if variable.source.spec.modifiers.has(Modifier::Static) => return self.static_local(variable, out),
            _ => self.declare_local(name, ty, variable.markings.attributes.precise, variable.declared.is_const),
        };
        out.push(Stmt { kind: StmtKind::Declare { local, initializer }, span: name.span });
    }

    /// A `static` whose initializer is not constant runs it when the declaration is first reached.
    fn static_local(&mut self, variable: Variable<'a>, out: &mut Vec<Stmt>) {
        let (name, is_const) = (variable.declarator.name, variable.declared.is_const);
        let evaluator = Evaluator { program: &self.program, defaults: None };
        let late = variable.initializer.filter(|&value| evaluator.value(value).is_none());
        let initializer = variable.initializer.filter(|_| late.is_none());
        let global = self.add_global(variable, GlobalKind::Static { initializer, is_const }, Uses::default());
        self.declare(name, Entity::Global(global));
        let Some(value) = late else { return };

        let span = name.span;
        let pending = self.literal(Number::bool(true), Type::BOOL, span);
        let (order, attributes, uses) = Default::default();
        let kind = GlobalKind::Static { initializer: Some(pending), is_const: false };
        let flag = Global {
            name: format!("{}.pending", self.text(name.symbol)),
            span,
            ty: Type::BOOL,
            order,
            kind,
            attributes,
            uses,
        };
        let flag = self.program.globals.push(flag);
        let done = self.literal(Number::bool(false), Type::BOOL, span);
        let body = Block { statements: vec![self.store(global, value, span), self.store(flag, done, span)], span };
        let arms = vec![IfArm { condition: self.global(flag, span), body, hint: Default::default() }];
        out.push(Stmt { kind: StmtKind::If { arms, otherwise: None }, span });
    }

    fn store(&mut self, global: GlobalId, value: ExprId, span: Span) -> Stmt {
        let target = self.global(global, span);
        Stmt { kind: StmtKind::Expr(self.add(ExprKind::Assign { target, value }, self.type_of(target), span)), span }
    }
}
