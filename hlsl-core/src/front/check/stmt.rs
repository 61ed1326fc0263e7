//! Checks statements.

use rustc_hash::FxHashMap;

use super::Checker;
use crate::base::diagnostic::Lint;
use crate::base::source::Span;
use crate::front::syntax::ast;
use crate::front::typed::{Block, ExprId, IfArm, Loop, Stmt, StmtKind, SwitchCase};
use crate::gpu::hints::{BranchHint, LoopHint};
use crate::language::types::{Scalar, Type};
use crate::options::LanguageVersion;

/// What a loop's head says.
struct LoopHead<'a> {
    condition: Option<&'a ast::Condition>,
    step: Option<&'a ast::Expr>,
    hint: LoopHint,
}

impl<'a> Checker<'a> {
    pub(super) fn statements(&mut self, source: &'a [ast::Stmt]) -> Vec<Stmt> {
        let mut statements = Vec::with_capacity(source.len());
        for statement in source {
            self.statement(statement, &mut statements);
        }
        statements
    }

    /// A statement in a scope of its own.
    fn block(&mut self, source: &'a ast::Stmt) -> Block {
        let outer = self.scopes.open_block();
        let statements = match &source.kind {
            ast::StmtKind::Block(block) if source.attributes.is_empty() => self.statements(&block.statements),
            _ => self.statements(std::slice::from_ref(source)),
        };
        self.scopes.leave(outer);
        Block { statements, span: source.span }
    }

    fn statement(&mut self, source: &'a ast::Stmt, out: &mut Vec<Stmt>) {
        let (span, hints) = (source.span, self.statement_hints(&source.attributes));
        let kind = match &source.kind {
            ast::StmtKind::Empty => return,
            ast::StmtKind::Expr(expr) => StmtKind::Expr(self.expr(expr)),
            ast::StmtKind::Decl(declaration) => return self.local_declaration(declaration, out),
            ast::StmtKind::Block(block) => self.scoped(span, |this, inner| *inner = this.statements(&block.statements)),
            ast::StmtKind::If { arms, otherwise } => self.if_chain(arms, otherwise.as_deref(), hints.branch, span),
            ast::StmtKind::Switch { selector, body } => self.scoped(span, |this, inner| {
                let selector = this.condition_value(selector, inner);
                inner.push(Stmt { kind: this.switch(selector, body, hints.branch), span });
            }),
            ast::StmtKind::For(source) => return self.for_loop(source, hints.repeat, span, out),
            ast::StmtKind::While { condition, body } => {
                self.repeat(LoopHead { condition: Some(condition), step: None, hint: hints.repeat }, body)
            }
            ast::StmtKind::DoWhile { body, condition } => {
                let body = self.loop_body(body);
                let condition = self.expr(condition);
                let condition = Some(self.truth(condition));
                StmtKind::Loop(Box::new(Loop { condition, tests_last: true, body, step: None, hint: hints.repeat }))
            }
            ast::StmtKind::Label(_) => {
                // The `break` that follows is part of the same mistake.
                self.frame.switches = self.frame.switches.max(1);
                return self.reject(span, "a `case` or `default` must stand directly in a `switch`");
            }
            ast::StmtKind::Break if self.frame.loops + self.frame.switches == 0 => {
                return self.reject(span, "`break` outside a loop or `switch`");
            }
            ast::StmtKind::Continue if self.frame.loops == 0 => return self.reject(span, "`continue` outside a loop"),
            ast::StmtKind::Break => StmtKind::Break,
            ast::StmtKind::Continue => StmtKind::Continue,
            ast::StmtKind::Discard => StmtKind::Discard,
            ast::StmtKind::Return(value) => StmtKind::Return(self.return_value(value.as_ref(), span)),
        };
        out.push(Stmt { kind, span });
    }

    fn scoped(&mut self, span: Span, fill: impl FnOnce(&mut Self, &mut Vec<Stmt>)) -> StmtKind {
        let (outer, mut statements) = (self.scopes.open_block(), Vec::new());
        fill(self, &mut statements);
        self.scopes.leave(outer);
        StmtKind::Block(Block { statements, span })
    }

    /// A declaration in the condition goes to `before`.
    fn condition_value(&mut self, condition: &'a ast::Condition, before: &mut Vec<Stmt>) -> ExprId {
        match condition {
            ast::Condition::Expr(expr) => self.expr(expr),
            ast::Condition::Declaration(variables) => {
                self.local_variables(variables, before);
                match variables.declarators.first() {
                    Some(declarator) => self.name(declarator.name),
                    None => self.fail(variables.spec.span, "expected a condition"),
                }
            }
        }
    }

    fn if_chain(
        &mut self,
        source: &'a [ast::IfArm],
        otherwise: Option<&'a ast::Stmt>,
        hint: BranchHint,
        span: Span,
    ) -> StmtKind {
        let outer = self.scopes.open_block();
        let mut arms = Vec::with_capacity(source.len());
        let (mut declared, mut is_decided) = (Vec::new(), false);
        for (index, arm) in source.iter().enumerate() {
            let hint = if index == 0 { hint } else { self.statement_hints(&arm.attributes).branch };
            let mut before = Vec::new();
            let value = self.condition_value(&arm.condition, &mut before);
            let value = self.hoist(before, value, &mut declared);
            let condition = self.truth(value);
            let known = self.known_truth(condition);
            arms.push(IfArm {
                condition,
                body: self.branch(is_decided || known == Some(false), |this| this.block(&arm.body)),
                hint,
            });
            is_decided |= known == Some(true);
        }
        let chain = StmtKind::If {
            arms,
            otherwise: otherwise.map(|otherwise| self.branch(is_decided, |this| this.block(otherwise))),
        };
        self.scopes.leave(outer);
        after(declared, chain, span)
    }

    /// Moves a condition's declaration out to `declared`, and leaves its initializer in the condition.
    fn hoist(&mut self, before: Vec<Stmt>, value: ExprId, declared: &mut Vec<Stmt>) -> ExprId {
        let mut value = value;
        for Stmt { kind, span } in before {
            match kind {
                StmtKind::Declare { local, initializer: Some(initializer) } => {
                    self.frame.locals[local].changes = true;
                    let ty = self.frame.locals[local].ty;
                    let target = self.add(crate::front::typed::ExprKind::Local(local), ty, span);
                    value = self.add(crate::front::typed::ExprKind::Assign { target, value: initializer }, ty, span);
                    declared.push(Stmt { kind: StmtKind::Declare { local, initializer: None }, span });
                }
                kind => declared.push(Stmt { kind, span }),
            }
        }
        value
    }

    fn for_loop(&mut self, source: &'a ast::For, hint: LoopHint, span: Span, out: &mut Vec<Stmt>) {
        let fill = |this: &mut Self, out: &mut Vec<Stmt>| {
            this.statement(&source.start, out);
            let head = LoopHead { condition: source.condition.as_ref(), step: source.step.as_ref(), hint };
            out.push(Stmt { kind: this.repeat(head, &source.body), span });
        };
        if self.options.version >= LanguageVersion::V2021 {
            let kind = self.scoped(span, fill);
            return out.push(Stmt { kind, span });
        }
        // Before HLSL 2021 the variable outlives its loop, and another may take its name.
        let outer = self.scopes.open_block();
        fill(self, out);
        for (name, hidden) in self.scopes.leak_block(outer) {
            let message =
                format!("before HLSL 2021, this `{}` goes on hiding the other after its loop", self.text(name.symbol));
            self.warn(Lint::ForRedefinition, name.span, message)
                .note(hidden, "the other is declared here")
                .help("rename one of the two");
        }
    }

    fn repeat(&mut self, head: LoopHead<'a>, body: &'a ast::Stmt) -> StmtKind {
        let (outer, mut declared) = (self.scopes.open_block(), Vec::new());
        let condition = head.condition.map(|condition| {
            let mut before = Vec::new();
            let value = self.condition_value(condition, &mut before);
            let value = self.hoist(before, value, &mut declared);
            self.truth(value)
        });
        let step = head.step.map(|step| self.expr(step));
        let repeat = Loop { condition, tests_last: false, body: self.loop_body(body), step, hint: head.hint };
        self.scopes.leave(outer);
        after(declared, StmtKind::Loop(Box::new(repeat)), body.span)
    }

    fn loop_body(&mut self, body: &'a ast::Stmt) -> Block {
        self.frame.loops += 1;
        let body = self.block(body);
        self.frame.loops -= 1;
        body
    }

    fn switch(&mut self, selector: ExprId, body: &'a ast::Block, hint: BranchHint) -> StmtKind {
        let ty = match self.types().arithmetic(self.type_of(selector)) {
            Some(numeric) if numeric.shape.components() == 1 => {
                Type::scalar(if numeric.scalar.is_integer() { numeric.scalar.concrete() } else { Scalar::Int })
            }
            _ => {
                let found = self.type_of(selector);
                self.bad_type(
                    found,
                    self.span_of(selector),
                    format!("a `switch` needs an integer, not `{}`", self.type_name(found)),
                )
            }
        };
        let selector = self.converted(selector, ty);
        let (mut cases, mut labels) = (Vec::new(), FxHashMap::default());
        self.frame.switches += 1;
        let outer = self.scopes.open_block();
        self.switch_body(&body.statements, ty, &mut cases, &mut labels);
        self.scopes.leave(outer);
        self.frame.switches -= 1;
        StmtKind::Switch { selector, cases, hint }
    }

    /// `labels` holds where each value was first used, and under `None` the `default`.
    fn switch_body(
        &mut self,
        source: &'a [ast::Stmt],
        ty: Type,
        cases: &mut Vec<SwitchCase>,
        labels: &mut FxHashMap<Option<u64>, Span>,
    ) {
        for statement in source {
            match &statement.kind {
                ast::StmtKind::Label(value) => self.label(value.as_ref(), statement.span, ty, cases, labels),
                // Braces around labels only scope names.
                ast::StmtKind::Block(block) if holds_label(block) => {
                    let outer = self.scopes.open_block();
                    self.switch_body(&block.statements, ty, cases, labels);
                    self.scopes.leave(outer);
                }
                _ => {
                    // What stands before the first label never runs, but may declare variables.
                    if cases.is_empty() {
                        cases.push(SwitchCase::default());
                    }
                    let mut statements = Vec::new();
                    self.statement(statement, &mut statements);
                    for statement in &statements {
                        // A later case sees the variable without having passed its declaration.
                        if let StmtKind::Declare { local, .. } = statement.kind {
                            self.frame.locals[local].changes = true;
                        }
                    }
                    cases.last_mut().into_iter().for_each(|case| case.statements.append(&mut statements));
                }
            }
        }
    }

    fn label(
        &mut self,
        value: Option<&'a ast::Expr>,
        span: Span,
        ty: Type,
        cases: &mut Vec<SwitchCase>,
        labels: &mut FxHashMap<Option<u64>, Span>,
    ) {
        let kind = ty.numeric().map_or(Scalar::Int, |numeric| numeric.scalar).kind();
        let number = match value.map(|value| self.constant_integer(value, "a `case` value")) {
            Some(None) => return,
            value => value.flatten().map(|value| crate::gpu::number::Number::int(kind, value)),
        };
        if let Some(earlier) = labels.insert(number.map(|number| number.bits), span) {
            let what = number.map_or("`default`".into(), |number| format!("`case {number}`"));
            self.error(span, format!("this `switch` already has a {what}")).note(earlier, "the first is here");
            return;
        }
        if cases.last().is_none_or(|case| !case.statements.is_empty()) {
            cases.push(SwitchCase::default());
        }
        if let Some(case) = cases.last_mut() {
            case.values.extend(number);
            case.is_default |= number.is_none();
        }
    }

    fn return_value(&mut self, value: Option<&'a ast::Expr>, span: Span) -> Option<ExprId> {
        let function = &self.program.functions[self.frame.function?];
        let (result, declared_at) = (function.result, function.span);
        let Some(value) = value else {
            if result != Type::VOID && result != Type::ERROR {
                let message = format!("`{}` must return a `{}`", function.name, self.type_name(result));
                self.error(span, message).help("write the value after `return`");
            }
            return None;
        };
        if result != Type::VOID {
            return Some(self.initializer(value, result));
        }
        let value = self.expr(value);
        if !matches!(self.type_of(value), Type::VOID | Type::ERROR) {
            let help =
                format!("remove the value, or declare the function as `{}`", self.type_name(self.type_of(value)));
            self.error(span, "a `void` function cannot return a value")
                .note(declared_at, "it is declared here")
                .help(help);
        }
        Some(value)
    }
}

/// `kind`, in a block after `declared` if there is any.
fn after(mut declared: Vec<Stmt>, kind: StmtKind, span: Span) -> StmtKind {
    if declared.is_empty() {
        return kind;
    }
    declared.push(Stmt { kind, span });
    StmtKind::Block(Block { statements: declared, span })
}

fn holds_label(block: &ast::Block) -> bool {
    block.statements.iter().any(|statement| match &statement.kind {
        ast::StmtKind::Label(_) => true,
        ast::StmtKind::Block(inner) => holds_label(inner),
        _ => false,
    })
}
