//! Lowers statements to the IR's structured control flow.

use super::function::{Jumps, Lowerer};
use crate::front::typed::{Block, ExprId, IfArm, Loop, Stmt, StmtKind, SwitchCase};
use crate::gpu::hints::BranchHint;
use crate::gpu::number::{BinaryOp, UnaryOp};
use crate::ir::{self, Case, Op, Value};

/// A longer `else if` chain lies flat in one block, since SPIR-V bounds nesting.
const NESTED_ARMS: usize = 12;

impl Lowerer<'_, '_, '_> {
    pub fn statements(&mut self, statements: &[Stmt]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    fn block(&mut self, block: &Block) {
        self.in_scope(block.span, |this| this.statements(&block.statements));
    }

    fn statement(&mut self, statement: &Stmt) {
        self.builder.span = statement.span;
        match &statement.kind {
            StmtKind::Expr(expr) => self.evaluate(*expr),
            StmtKind::Declare { local, initializer } => {
                let initial = initializer.map(|initializer| self.value(initializer));
                self.builder.span = statement.span;
                self.declare(*local, initial);
            }
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { arms, otherwise } if arms.len() <= NESTED_ARMS => self.nested_arms(arms, otherwise.as_ref()),
            StmtKind::If { arms, otherwise } => self.flat_arms(arms, otherwise.as_ref()),
            StmtKind::Switch { selector, cases, hint } => self.switch(*selector, cases, *hint),
            StmtKind::Loop(repeat) => self.repeat(repeat),
            StmtKind::Break => self.jump(self.jumps.exit.map(Op::Exit)),
            StmtKind::Continue => self.jump(self.jumps.repeat.map(Op::Continue)),
            StmtKind::Discard => self.builder.effect(Op::Discard, &[]),
            StmtKind::Return(value) => {
                let value = value.map(|value| self.value(value));
                self.builder.span = statement.span;
                self.return_from(value);
            }
        }
    }

    fn jump(&mut self, op: Option<Op>) {
        self.builder.effect(op.expect("the checker allows a jump only inside its construct"), &[]);
    }

    /// A branch that is known not to run is left out, so it may hold what the stage lacks.
    fn nested_arms(&mut self, arms: &[IfArm], otherwise: Option<&Block>) {
        let [arm, rest @ ..] = arms else { return otherwise.into_iter().for_each(|block| self.block(block)) };
        let condition = self.value(arm.condition);
        match self.builder.as_number(condition) {
            Some(known) if known.as_bool() => self.block(&arm.body),
            Some(_) => self.nested_arms(rest, otherwise),
            None => {
                self.builder.begin_if(condition, arm.hint);
                self.block(&arm.body);
                self.builder.next_region();
                self.nested_arms(rest, otherwise);
                self.builder.end();
            }
        }
    }

    fn flat_arms(&mut self, arms: &[IfArm], otherwise: Option<&Block>) {
        let chain = self.builder.begin_block();
        for arm in arms {
            let condition = self.value(arm.condition);
            if self.builder.as_number(condition).is_none_or(|known| known.as_bool()) {
                self.builder.begin_if(condition, arm.hint);
                self.block(&arm.body);
                self.builder.effect(Op::Exit(chain), &[]);
                self.builder.end();
            }
        }
        otherwise.into_iter().for_each(|block| self.block(block));
        self.builder.end();
    }

    fn repeat(&mut self, source: &Loop) {
        let label = self.builder.begin_loop(source.hint);
        let outer = std::mem::replace(&mut self.jumps, Jumps { exit: Some(label), repeat: Some(label) });
        if let Some(condition) = source.condition.filter(|_| !source.tests_last) {
            let condition = self.value(condition);
            self.builder.begin_if(condition, BranchHint::None);
            self.builder.next_region();
            self.builder.effect(Op::Exit(label), &[]);
            self.builder.end();
        }
        self.block(&source.body);
        self.builder.next_region();
        source.step.into_iter().for_each(|step| self.evaluate(step));
        if let Some(condition) = source.condition.filter(|_| source.tests_last) {
            let goes_on = self.value(condition);
            let stops = self.builder.emit(Op::Unary(UnaryOp::Not), ir::Type::BOOL, &[goes_on]);
            self.builder.effect(Op::BreakIf(label), &[stops]);
        }
        self.builder.end();
        self.jumps = outer;
    }

    fn switch(&mut self, selector: ExprId, cases: &[SwitchCase], hint: BranchHint) {
        let selector = self.value(selector);
        let (unlabelled, cases) =
            cases.split_at(cases.iter().take_while(|case| case.values.is_empty() && !case.is_default).count());
        for statement in unlabelled.iter().flat_map(|case| &case.statements) {
            if let StmtKind::Declare { local, .. } = statement.kind {
                self.declare(local, None);
            }
        }
        if cases.is_empty() {
            return;
        }
        // Cases that fall into one another are one case to the IR.
        let runs: Vec<_> = cases.split_inclusive(|case| leaves(&case.statements)).collect();
        let merged = |run: &&[SwitchCase]| Case {
            values: run.iter().flat_map(|case| case.values.iter().copied()).collect(),
            is_default: run.iter().any(|case| case.is_default),
        };
        let label = self.builder.begin_switch(selector, runs.iter().map(merged).collect(), hint);
        let outer = self.jumps.exit.replace(label);
        for (index, run) in runs.into_iter().enumerate() {
            if index > 0 {
                self.builder.next_region();
            }
            self.fall_through(selector, run);
        }
        self.jumps.exit = outer;
        self.builder.end();
    }

    /// Each case of `run` is skipped if the selector chose a later one.
    fn fall_through(&mut self, selector: Value, run: &[SwitchCase]) {
        let [earlier @ .., last] = run else { return };
        let unmatched = run.iter().position(|case| case.is_default).unwrap_or(0);
        let mut chosen = self.builder.u32(unmatched as u32);
        for (position, case) in run.iter().enumerate().filter(|&(position, _)| position != unmatched) {
            for &value in &case.values {
                let (value, position) = (self.builder.number(value), self.builder.u32(position as u32));
                let matches = self.builder.binary(BinaryOp::Equal, selector, value);
                chosen = self.builder.select(matches, position, chosen);
            }
        }
        for (position, case) in (0..).zip(earlier) {
            let position = self.builder.u32(position);
            let runs = self.builder.binary(BinaryOp::LessEqual, chosen, position);
            self.builder.begin_if(runs, BranchHint::None);
            self.statements(&case.statements);
            self.builder.end();
        }
        self.statements(&last.statements);
    }
}

/// Whether `statements` plainly never run off their end.
fn leaves(statements: &[Stmt]) -> bool {
    statements.iter().rev().any(|statement| match &statement.kind {
        StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => true,
        StmtKind::Block(block) => leaves(&block.statements),
        StmtKind::If { arms, otherwise: Some(otherwise) } => {
            leaves(&otherwise.statements) && arms.iter().all(|arm| leaves(&arm.body.statements))
        }
        _ => false,
    })
}
