//! The syntax tree to a checked program.
//!
//! Declarations are checked in source order. Types, expressions and templates need one another, so they share the
//! [`Checker`]; what needs less stands alone (`evaluate`, `flow`, `scopes`, `swizzle`, and `types::rules`).
//! Whatever has been reported gets `Type::ERROR`, which raises no further error.

mod attributes;
mod body;
mod builtins;
mod decl;
mod evaluate;
mod expr;
mod flow;
mod hints;
mod lookup;
mod reach;
mod scopes;
mod stmt;
mod swizzle;
mod templates;
mod type_names;

use rustc_hash::FxHashMap;

use self::body::Frame;
use self::builtins::Builtins;
use self::decl::{BlockState, FunctionInfo, StructInfo};
pub(crate) use self::reach::check_reach;
use self::scopes::{ScopeId, Scopes};
use self::templates::Templates;
use crate::base::diagnostic::{Lint, Report, Reports};
use crate::base::handle::Arena;
use crate::base::source::{Sources, Span};
use crate::base::symbol::{Symbol, Symbols};
use crate::front::syntax::ast;
use crate::front::typed::{Expr, ExprId, ExprKind, FunctionId, GlobalId, Program};
use crate::language::types::{EnumId, StructId, Type, Types};
use crate::options::{LanguageVersion, Options};

pub(crate) fn check(
    declarations: &[ast::Decl],
    options: &Options,
    sources: &Sources,
    symbols: &Symbols,
    reports: &mut Reports,
) -> Program {
    let mut program = Program::default();
    program.types.alike_structs_convert = options.version < LanguageVersion::V2021;
    let mut checker = Checker {
        builtins: Builtins::new(symbols, &mut program.types),
        program,
        options,
        sources,
        symbols,
        reports,
        scopes: Scopes::new(symbols.len()),
        frame: Frame::default(),
        functions: Arena::default(),
        structs: FxHashMap::default(),
        enum_scopes: FxHashMap::default(),
        blocks: FxHashMap::default(),
        uniform_defaults: FxHashMap::default(),
        undefined_statics: Vec::new(),
        templates: Templates::default(),
        candidates: 0,
    };
    checker.declare_vk_namespace();
    checker.declarations(declarations);
    checker.check_deferred_bodies();
    checker.report_undefined_statics();
    checker.program
}

struct Checker<'a> {
    program: Program,
    options: &'a Options,
    sources: &'a Sources,
    symbols: &'a Symbols,
    reports: &'a mut Reports,
    builtins: Builtins,
    scopes: Scopes,
    /// The function or initializer that is being checked.
    frame: Frame,
    /// Beside `program.functions`.
    functions: Arena<FunctionId, FunctionInfo<'a>>,
    structs: FxHashMap<StructId, StructInfo>,
    enum_scopes: FxHashMap<EnumId, ScopeId>,
    blocks: FxHashMap<StructId, BlockState>,
    /// The initializers of `const` globals that are not `static`. DXC takes those from the host; glslang lets them
    /// size an array.
    uniform_defaults: FxHashMap<GlobalId, ExprId>,
    /// `const` static members that still wait for their value.
    undefined_statics: Vec<GlobalId>,
    templates: Templates<'a>,
    /// The work of choosing among overloads and specializations so far.
    candidates: usize,
}

impl<'a> Checker<'a> {
    fn types(&self) -> &Types {
        &self.program.types
    }

    fn text(&self, symbol: Symbol) -> &'a str {
        self.symbols.text(symbol)
    }

    fn type_name(&self, ty: Type) -> String {
        self.program.types.name(ty)
    }

    fn add(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        self.program.exprs.push(Expr { kind, ty, span })
    }

    fn type_of(&self, expr: ExprId) -> Type {
        self.program.exprs[expr].ty
    }

    fn span_of(&self, expr: ExprId) -> Span {
        self.program.exprs[expr].span
    }

    fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Report {
        let report = self.reports.error(span, message);
        self.templates.explain(report);
        report
    }

    /// An error with nothing to add.
    fn reject(&mut self, span: Span, message: impl Into<String>) {
        self.error(span, message);
    }

    fn warn(&mut self, lint: Lint, span: Span, message: impl Into<String>) -> &mut Report {
        let report = self.reports.warn(lint, span, message);
        self.templates.explain(report);
        report
    }

    /// The expression that stands for what has been reported.
    fn poison(&mut self, span: Span) -> ExprId {
        self.add(ExprKind::Error, Type::ERROR, span)
    }

    fn fail(&mut self, span: Span, message: impl Into<String>) -> ExprId {
        self.error(span, message);
        self.poison(span)
    }
}
