//! Checks statements. `for`, `while` and `do` all become one kind of loop, and a declaration in a condition is moved
//! out in front of its statement.

use rustc_hash::FxHashMap;

use super::{BodyChecker, Code};
use crate::base::diagnostic::Lint;
use crate::base::source::Span;
use crate::front::check::{attributes, require};
use crate::front::syntax::ast;
use crate::front::typed::{Block, ExprId, ExprKind, IfArm, Loop, Stmt, StmtKind, SwitchCase};
use crate::gpu::hints::{BranchHint, LoopHint};
use crate::gpu::number::Number;
use crate::language::attributes::Site;
use crate::language::types::{Scalar, Type};
use crate::options::LanguageVersion;

/// The parts of a `for` or `while` that stand before its body.
struct LoopHead<'a> {
    condition: Option<&'a ast::Condition>,
    step: Option<&'a ast::Expr>,
    hint: LoopHint,
}

impl<'a> BodyChecker<'_, 'a> {
    pub(super) fn statements(&mut self, source: &'a [ast::Stmt]) -> Vec<Stmt> {
        let mut statements = Vec::with_capacity(source.len());
        for statement in source {
            self.statement(statement, &mut statements);
        }
        statements
    }

    /// Checks a statement in a scope of its own.
    fn block(&mut self, source: &'a ast::Stmt) -> Block {
        let outer = self.cx.scopes.open_block();
        let statements = match &source.kind {
            ast::StmtKind::Block(block) if source.attributes.is_empty() => self.statements(&block.statements),
            _ => self.statements(std::slice::from_ref(source)),
        };
        self.cx.scopes.leave(outer);
        Block { statements, span: source.span }
    }

    fn statement(&mut self, source: &'a ast::Stmt, out: &mut Vec<Stmt>) {
        let site = match source.kind {
            ast::StmtKind::If { .. } | ast::StmtKind::Switch { .. } => Site::Branch,
            ast::StmtKind::For(_) | ast::StmtKind::While { .. } | ast::StmtKind::DoWhile { .. } => Site::Loop,
            _ => Site::Statement,
        };
        let (span, hints) =
            (source.span, attributes::of_statement(self.cx, &source.attributes, site, &mut self.requirements));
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
                self.check_loop(LoopHead { condition: Some(condition), step: None, hint: hints.repeat }, body)
            }
            ast::StmtKind::DoWhile { body, condition } => {
                let body = self.loop_body(body);
                let condition = self.expr(condition);
                let condition = Some(self.condition(condition));
                StmtKind::Loop(Box::new(Loop { condition, tests_last: true, body, step: None, hint: hints.repeat }))
            }
            ast::StmtKind::Label(_) => {
                // The `break` that follows is part of the same mistake.
                self.switches = self.switches.max(1);
                return self.cx.reject(span, "a `case` or `default` must stand directly in a `switch`");
            }
            ast::StmtKind::Break if self.loops + self.switches == 0 => {
                return self.cx.reject(span, "`break` outside a loop or `switch`");
            }
            ast::StmtKind::Continue if self.loops == 0 => return self.cx.reject(span, "`continue` outside a loop"),
            ast::StmtKind::Break => StmtKind::Break,
            ast::StmtKind::Continue => StmtKind::Continue,
            ast::StmtKind::Discard => {
                self.uses.has_side_effects = true;
                StmtKind::Discard
            }
            ast::StmtKind::Return(value) => StmtKind::Return(self.return_value(value.as_ref(), span)),
        };
        out.push(Stmt { kind, span });
    }

    fn scoped(&mut self, span: Span, fill: impl FnOnce(&mut Self, &mut Vec<Stmt>)) -> StmtKind {
        let (outer, mut statements) = (self.cx.scopes.open_block(), Vec::new());
        fill(self, &mut statements);
        self.cx.scopes.leave(outer);
        StmtKind::Block(Block { statements, span })
    }

    /// Checks a condition. If it declares a variable, that declaration is added to `before`.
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
        let outer = self.cx.scopes.open_block();
        let mut arms = Vec::with_capacity(source.len());
        let (mut declared, mut is_decided) = (Vec::new(), false);
        for (index, arm) in source.iter().enumerate() {
            let hint = if index == 0 {
                hint
            } else {
                attributes::of_statement(self.cx, &arm.attributes, Site::Branch, &mut self.requirements).branch
            };
            let mut before = Vec::new();
            let value = self.condition_value(&arm.condition, &mut before);
            let value = self.hoist_declarations(before, value, &mut declared);
            let condition = self.condition(value);
            let known = self.cx.program.known_truth(condition);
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
        self.cx.scopes.leave(outer);
        after(declared, chain, span)
    }

    /// Moves a condition's declaration out to `declared`, and leaves its initializer in the condition.
    fn hoist_declarations(&mut self, before: Vec<Stmt>, value: ExprId, declared: &mut Vec<Stmt>) -> ExprId {
        let mut value = value;
        for Stmt { kind, span } in before {
            match kind {
                StmtKind::Declare { local, initializer: Some(initializer) } => {
                    self.locals[local].changes = true;
                    let ty = self.locals[local].ty;
                    let target = self.add(ExprKind::Local(local), ty, span);
                    value = self.add(ExprKind::Assign { target, value: initializer }, ty, span);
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
            out.push(Stmt { kind: this.check_loop(head, &source.body), span });
        };
        if self.cx.options.version >= LanguageVersion::V2021 {
            let kind = self.scoped(span, fill);
            return out.push(Stmt { kind, span });
        }
        // Before HLSL 2021 the variable outlives its loop, and another may take its name.
        let outer = self.cx.scopes.open_block();
        fill(self, out);
        for (name, hidden) in self.cx.scopes.leak_block(outer) {
            let message = format!(
                "before HLSL 2021, this `{}` goes on hiding the other after its loop",
                self.cx.text(name.symbol)
            );
            self.cx
                .warn(Lint::ForRedefinition, name.span, message)
                .note(hidden, "the other is declared here")
                .help("rename one of the two");
        }
    }

    fn check_loop(&mut self, head: LoopHead<'a>, body: &'a ast::Stmt) -> StmtKind {
        let (outer, mut declared) = (self.cx.scopes.open_block(), Vec::new());
        let condition = head.condition.map(|condition| {
            let mut before = Vec::new();
            let value = self.condition_value(condition, &mut before);
            let value = self.hoist_declarations(before, value, &mut declared);
            self.condition(value)
        });
        let step = head.step.map(|step| self.expr(step));
        let repeat = Loop { condition, tests_last: false, body: self.loop_body(body), step, hint: head.hint };
        self.cx.scopes.leave(outer);
        after(declared, StmtKind::Loop(Box::new(repeat)), body.span)
    }

    fn loop_body(&mut self, body: &'a ast::Stmt) -> Block {
        self.loops += 1;
        let body = self.block(body);
        self.loops -= 1;
        body
    }

    fn switch(&mut self, selector: ExprId, body: &'a ast::Block, hint: BranchHint) -> StmtKind {
        let ty = match self.types().arithmetic(self.type_of(selector)) {
            Some(numeric) if numeric.shape.components() == 1 => {
                Type::scalar(if numeric.scalar.is_integer() { numeric.scalar.concrete() } else { Scalar::Int })
            }
            _ => {
                let found = self.type_of(selector);
                require::refuse_type(
                    self.cx,
                    found,
                    self.span_of(selector),
                    format!("a `switch` needs an integer, not `{}`", self.cx.type_name(found)),
                )
            }
        };
        let selector = self.convert_unchecked(selector, ty);
        let (mut cases, mut labels) = (Vec::new(), FxHashMap::default());
        self.switches += 1;
        let outer = self.cx.scopes.open_block();
        self.switch_body(&body.statements, ty, &mut cases, &mut labels);
        self.cx.scopes.leave(outer);
        self.switches -= 1;
        StmtKind::Switch { selector, cases, hint }
    }

    /// Sorts the statements of a `switch` into cases. `labels` maps each value to its first use, with `None` for
    /// `default`.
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
                    let outer = self.cx.scopes.open_block();
                    self.switch_body(&block.statements, ty, cases, labels);
                    self.cx.scopes.leave(outer);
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
                            self.locals[local].changes = true;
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
        let number = match value.map(|value| super::constant_integer(self.cx, value, "a `case` value")) {
            Some(None) => return,
            value => value.flatten().map(|value| Number::int(kind, value)),
        };
        if let Some(earlier) = labels.insert(number.map(|number| number.bits), span) {
            let what = number.map_or("`default`".into(), |number| format!("`case {number}`"));
            self.cx.error(span, format!("this `switch` already has a {what}")).note(earlier, "the first is here");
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
        let Code::Function(function) = self.code else { return None };
        let function = &self.cx.program.functions[function];
        let (result, declared_at) = (function.result, function.span);
        let Some(value) = value else {
            if result != Type::VOID && result != Type::ERROR {
                let message = format!("`{}` must return a `{}`", function.name, self.cx.type_name(result));
                self.cx.error(span, message).help("write the value after `return`");
            }
            return None;
        };
        if result != Type::VOID {
            return Some(self.initializer(value, result));
        }
        let value = self.expr(value);
        if !matches!(self.type_of(value), Type::VOID | Type::ERROR) {
            let help =
                format!("remove the value, or declare the function as `{}`", self.cx.type_name(self.type_of(value)));
            self.cx
                .error(span, "a `void` function cannot return a value")
                .note(declared_at, "it is declared here")
                .help(help);
        }
        Some(value)
    }
}

/// Returns `kind`, in a block that starts with `declared` if that is not empty.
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
