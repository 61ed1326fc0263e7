//! Finds the faults that only a whole function body shows.
//!
//! A checked function comes in. Reports go out for a missing `return`, an `out` parameter that is never written, and a
//! variable that is read before it is written.

use super::evaluate;
use crate::base::diagnostic::{Lint, Reports};
use crate::base::handle::Handle;
use crate::base::lint::{Level, LintLevels};
use crate::base::source::Span;
use crate::base::symbol::Symbols;
use crate::front::typed::{Body, ExprId, ExprKind, FunctionId, LocalId, Loop, Program, Stmt, StmtKind, SwitchCase};
use crate::language::types::{Direction, Type, TypeKind};
use crate::options::Options;

pub(super) fn check(
    program: &Program,
    id: FunctionId,
    closing_brace: Span,
    options: &Options,
    symbols: &Symbols,
    reports: &mut Reports,
) {
    let function = &program.functions[id];
    let Some(body) = &function.body else { return };
    if !matches!(function.result, Type::VOID | Type::ERROR) && exits(program, &body.block.statements).falls {
        let message = format!(
            "`{}` can reach its end without returning a `{}`",
            function.name,
            program.types.name(function.result)
        );
        let report = match LintLevels::of_options(&options.warnings).get(Lint::ReturnType) {
            Some(Level::Allow | Level::Warn) => reports.warn(Lint::ReturnType, closing_brace, message),
            Some(Level::Deny) | None => reports.error(closing_brace, message),
        };
        report.note(function.span, "it is declared here").help("add a `return` before this brace");
    }
    for (index, parameter) in function.parameters.iter().enumerate() {
        let is_number = parameter.ty.numeric().is_some() && !parameter.name.is_empty();
        if parameter.direction == Direction::Out && is_number && !body.locals[LocalId::from_index(index)].changes {
            let message = format!("the `out` parameter `{}` is never written", parameter.name);
            reports.warn(Lint::ParameterUsage, parameter.span, message).help("assign to it, or make it `inout`");
        }
    }
    let mut reads = EarlyReads { program, unwritten: vec![false; body.locals.len()], watched: 0, found: Vec::new() };
    reads.statements(&body.block.statements);
    if !reads.found.is_empty() {
        report_early_reads(&reads.found, body, symbols, reports);
    }
}

fn report_early_reads(found: &[(LocalId, Span)], body: &Body, symbols: &Symbols, reports: &mut Reports) {
    let mut reported = vec![false; body.locals.len()];
    for &(local, span) in found {
        if let (Some(name), false) = (body.locals[local].name, std::mem::replace(&mut reported[local.index()], true)) {
            let name = symbols.text(name);
            let report =
                reports.warn(Lint::Uninitialized, span, format!("`{name}` is read before anything is written to it"));
            report
                .note(body.locals[local].span, "it is declared here")
                .help(format!("give it a first value: `{name} = 0`"));
        }
    }
}

/// The ways in which some statements can end, apart from returning.
#[derive(Clone, Copy, Default)]
struct Exits {
    falls: bool,
    breaks: bool,
    continues: bool,
}

impl Exits {
    const FALLS: Self = Self { falls: true, breaks: false, continues: false };

    fn or(self, other: Self) -> Self {
        Self {
            falls: self.falls | other.falls,
            breaks: self.breaks | other.breaks,
            continues: self.continues | other.continues,
        }
    }
}

fn known(program: &Program, condition: ExprId) -> Option<bool> {
    Some(evaluate::value(program, condition)?.first()?.as_bool())
}

fn exits(program: &Program, statements: &[Stmt]) -> Exits {
    let mut all = Exits::FALLS;
    for statement in statements {
        let own = match &statement.kind {
            StmtKind::Expr(_) | StmtKind::Declare { .. } => continue,
            StmtKind::Block(block) => exits(program, &block.statements),
            StmtKind::If { arms, otherwise } => 'arms: {
                let mut any = Exits::default();
                for arm in arms {
                    match known(program, arm.condition) {
                        Some(true) => break 'arms any.or(exits(program, &arm.body.statements)),
                        Some(false) => {}
                        None => any = any.or(exits(program, &arm.body.statements)),
                    }
                }
                any.or(otherwise.as_ref().map_or(Exits::FALLS, |block| exits(program, &block.statements)))
            }
            StmtKind::Switch { selector, cases, .. } => switch_exits(program, *selector, cases),
            StmtKind::Loop(repeat) => loop_exits(program, repeat),
            StmtKind::Break => Exits { breaks: true, ..Exits::default() },
            StmtKind::Continue => Exits { continues: true, ..Exits::default() },
            // What a discarded invocation would return is never seen.
            StmtKind::Return(_) | StmtKind::Discard => Exits::default(),
        };
        all = Exits { falls: false, ..all }.or(own);
        if !all.falls {
            break;
        }
    }
    all
}

fn switch_exits(program: &Program, selector: ExprId, cases: &[SwitchCase]) -> Exits {
    // As in C++, a `switch` on an enum is trusted to name every enumerator, and one on a constant its value.
    let selector = if let ExprKind::Convert(operand) = program.exprs[selector].kind { operand } else { selector };
    let is_trusted = matches!(program.types.kind(program.exprs[selector].ty), TypeKind::Enum(_))
        || known(program, selector).is_some();
    let (mut any, mut last) = (Exits::default(), Exits::FALLS);
    for case in cases {
        last = exits(program, &case.statements);
        any = any.or(last);
    }
    let is_whole = is_trusted || cases.iter().any(|case| case.is_default);
    Exits { falls: any.breaks || last.falls || !is_whole, breaks: false, continues: any.continues }
}

fn loop_exits(program: &Program, repeat: &Loop) -> Exits {
    let body = exits(program, &repeat.body.statements);
    let is_endless = repeat.condition.is_none_or(|condition| known(program, condition) == Some(true));
    let reaches_test = !repeat.tests_last || body.falls || body.continues;
    Exits { falls: body.breaks || (reaches_test && !is_endless), ..Exits::default() }
}

/// Finds reads of a scalar, vector or matrix that no write comes before on any path.
struct EarlyReads<'p> {
    program: &'p Program,
    unwritten: Vec<bool>,
    /// The number of unwritten variables. While it is zero, expressions need no visit.
    watched: usize,
    found: Vec<(LocalId, Span)>,
}

impl EarlyReads<'_> {
    fn statements(&mut self, statements: &[Stmt]) {
        for statement in statements {
            match &statement.kind {
                StmtKind::Declare { local, initializer: None } => {
                    self.unwritten[local.index()] = true;
                    self.watched += 1;
                }
                StmtKind::Expr(expr)
                | StmtKind::Declare { initializer: Some(expr), .. }
                | StmtKind::Return(Some(expr)) => self.expr(*expr),
                StmtKind::Block(block) => self.statements(&block.statements),
                StmtKind::If { arms, otherwise } => {
                    for arm in arms {
                        self.expr(arm.condition);
                        self.statements(&arm.body.statements);
                    }
                    otherwise.iter().for_each(|block| self.statements(&block.statements));
                }
                StmtKind::Switch { selector, cases, .. } => {
                    self.expr(*selector);
                    cases.iter().for_each(|case| self.statements(&case.statements));
                }
                StmtKind::Loop(repeat) => self.repeat(repeat),
                _ => {}
            }
        }
    }

    /// A write later in a loop comes before a read in its next round, though not before its first test.
    fn repeat(&mut self, repeat: &Loop) {
        repeat.condition.filter(|_| !repeat.tests_last).into_iter().for_each(|condition| self.expr(condition));
        let before = self.found.len();
        self.statements(&repeat.body.statements);
        [repeat.step, repeat.condition].into_iter().flatten().for_each(|expr| self.expr(expr));
        let inside = self.found.split_off(before);
        self.found.extend(inside.into_iter().filter(|(local, _)| self.unwritten[local.index()]));
    }

    fn expr(&mut self, root: ExprId) {
        if self.watched == 0 {
            return;
        }
        // Operands are pushed last first, so that they are visited in the order that they run in.
        let mut pending = vec![(root, Direction::In)];
        while let Some((id, access)) = pending.pop() {
            let expr = &self.program.exprs[id];
            match &expr.kind {
                ExprKind::Local(local) if self.unwritten[local.index()] => {
                    if access == Direction::In && expr.ty.numeric().is_some() {
                        self.found.push((*local, expr.span));
                    } else {
                        self.unwritten[local.index()] = false;
                        self.watched -= 1;
                    }
                }
                ExprKind::Field { base, .. } | ExprKind::Swizzle { base, .. } => pending.push((*base, access)),
                ExprKind::Index { base, index } => pending.extend([(*index, Direction::In), (*base, access)]),
                ExprKind::Assign { target, value } => {
                    pending.extend([(*target, Direction::Out), (*value, Direction::In)])
                }
                ExprKind::Update { target, value, .. } => {
                    pending.push((*target, Direction::Out));
                    pending.extend(self.is_local(*target).then_some((*target, Direction::In)));
                    pending.push((*value, Direction::In));
                }
                ExprKind::Call { function, arguments } => {
                    let directions =
                        self.program.functions[*function].parameters.iter().map(|parameter| parameter.direction);
                    pending.extend(arguments.iter().copied().zip(directions).rev());
                }
                ExprKind::Intrinsic { row, arguments, .. } => {
                    let slots = self.program.argument_slots(row, arguments);
                    pending.extend(arguments.iter().copied().zip(slots.into_iter().map(|slot| slot.direction())).rev());
                }
                other => other.visit_operands_backwards(|operand| pending.push((operand, Direction::In))),
            }
        }
    }

    /// Whether `place` is a variable or its swizzle, which is cheap to visit twice.
    fn is_local(&self, place: ExprId) -> bool {
        match self.program.exprs[place].kind {
            ExprKind::Swizzle { base, .. } => self.is_local(base),
            ExprKind::Local(_) => true,
            _ => false,
        }
    }
}
