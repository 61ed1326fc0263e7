//! Checks the statements and expressions of one function body or initializer.
//!
//! Syntax comes in, and typed statements and expressions go out, with every conversion explicit. A [`BodyChecker`]
//! lives for one body. Whatever that body makes the checker look at, such as a template or a default argument, gets a
//! checker of its own, so no state is ever saved and restored.

mod access;
mod calls;
mod conversions;
mod decltype;
mod expressions;
mod initializers;
mod inline_spirv;
mod intrinsic_calls;
mod literals;
mod locals;
mod operators;
mod places;
mod statements;
mod swizzle;

use super::context::Context;
use super::declare::{Definition, Variable};
use super::names::Declared;
use super::{flow, require, templates};
use crate::base::handle::Arena;
use crate::base::source::Span;
use crate::front::syntax::ast;
use crate::front::typed::{Block, Body, Expr, ExprId, ExprKind, Function, FunctionId, Local, LocalId, Uses};
use crate::gpu::raw::RawRequirements;
use crate::language::types::{Type, Types};

pub(super) struct BodyChecker<'c, 'a> {
    cx: &'c mut Context<'a>,
    code: Code,
    locals: Arena<LocalId, Local>,
    /// The local that is `this`, in a method that is not `static`.
    this: Option<LocalId>,
    uses: Uses,
    requirements: RawRequirements,
    /// The number of loops around the current statement.
    loops: u32,
    /// The number of `switch`es around the current statement.
    switches: u32,
    /// Whether a constant condition rules the current branch out. There an index may be out of range.
    is_dead: bool,
}

/// What is being checked.
#[derive(Clone, Copy)]
pub(super) enum Code {
    Function(FunctionId),
    /// The initializer of a global, or a default argument.
    Initializer,
    /// An expression that never runs, since only its type or its constant value counts. It may name the variables of
    /// the function that it stands in, and gets a stand-in for each.
    Unevaluated,
}

pub(super) fn check_function<'a>(cx: &mut Context<'a>, id: FunctionId, definition: Definition<'a>) {
    let Some(source) = &definition.function.body else { return };
    let errors = cx.reporter.error_count();
    let Function { result, span, .. } = cx.program.functions[id];
    if result != Type::VOID {
        cx.program.functions[id].result = require::complete(cx, result, span);
    }
    cx.in_scope(definition.scope, |cx| {
        let mut checker = BodyChecker::new(cx, Code::Function(id));
        let outer = checker.cx.scopes.open_block();
        checker.declare_parameters(id, definition);
        let statements = checker.statements(&source.statements);
        let BodyChecker { locals, uses, requirements, .. } = checker;
        cx.scopes.leave(outer);
        let function = &mut cx.program.functions[id];
        function.uses = uses;
        function.requirements.extend(&requirements);
        function.body = Some(Body { locals, block: Block { statements, span: source.span } });
    });
    if cx.reporter.error_count() == errors {
        let first = cx.reporter.reports().list.len();
        flow::check(&cx.program, id, source.closing_brace, cx.options, cx.symbols, cx.reporter.reports());
        for index in first..cx.reporter.reports().list.len() {
            let notes = cx.instantiation_notes();
            cx.reporter.reports().list[index].notes.extend(notes);
        }
    }
}

/// Checks `source` as the value of a `ty` outside any function. Also returns what it names.
pub(super) fn check_initializer<'a>(cx: &mut Context<'a>, source: &'a ast::Expr, ty: Type) -> (ExprId, Uses) {
    let mut checker = BodyChecker::new(cx, Code::Initializer);
    (checker.initializer(source, ty), checker.uses)
}

/// Checks the attributes and the initializer of a global variable. Also returns what the initializer names.
pub(super) fn check_variable<'a>(
    cx: &mut Context<'a>,
    source: &'a ast::Variables,
    declarator: &'a ast::Declarator,
    declared: Option<Declared>,
) -> (Variable<'a>, Uses) {
    let mut checker = BodyChecker::new(cx, Code::Initializer);
    (checker.variable(source, declarator, declared), checker.uses)
}

/// Checks an expression that never runs, so that nothing it names counts as used.
pub(super) fn unevaluated<'a>(cx: &mut Context<'a>, source: &'a ast::Expr) -> ExprId {
    BodyChecker::new(cx, Code::Unevaluated).expr(source)
}

/// The type that `__decltype(source)` stands for: [dcl.type.simple].
pub(super) fn declared_type<'a>(cx: &mut Context<'a>, source: &'a ast::Expr) -> Declared {
    BodyChecker::new(cx, Code::Unevaluated).declared_type(source)
}

/// The value of an expression that must be a constant integer. `what` names it in a message.
pub(super) fn constant_integer<'a>(cx: &mut Context<'a>, source: &'a ast::Expr, what: &str) -> Option<i64> {
    let expr = unevaluated(cx, source);
    require::constant_integer(cx, expr, what)
}

impl<'c, 'a> BodyChecker<'c, 'a> {
    fn new(cx: &'c mut Context<'a>, code: Code) -> Self {
        let (locals, uses, requirements) = Default::default();
        Self { cx, code, locals, this: None, uses, requirements, loops: 0, switches: 0, is_dead: false }
    }

    fn types(&self) -> &Types {
        &self.cx.program.types
    }

    fn type_of(&self, expr: ExprId) -> Type {
        self.cx.program.exprs[expr].ty
    }

    fn span_of(&self, expr: ExprId) -> Span {
        self.cx.program.exprs[expr].span
    }

    /// Adds an expression. A value needs its type whole, so an instance of a template is instantiated here.
    fn add(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        if ty.0 > Type::STRING.0 {
            templates::complete(self.cx, ty, span);
        }
        self.cx.program.exprs.push(Expr { kind, ty, span })
    }

    /// An expression that stands for something which has been reported.
    fn error_expr(&mut self, span: Span) -> ExprId {
        self.add(ExprKind::Error, Type::ERROR, span)
    }

    /// Reports an error, and returns the expression that stands for it.
    fn fail(&mut self, span: Span, message: impl Into<String>) -> ExprId {
        self.cx.error(span, message);
        self.error_expr(span)
    }

    /// Runs `work` in a branch, which `is_dead` if it is known never to run.
    fn branch<T>(&mut self, is_dead: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.is_dead;
        self.is_dead |= is_dead;
        let result = work(self);
        self.is_dead = outer;
        result
    }
}
