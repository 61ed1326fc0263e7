//! Walks the checked code that some entry points reach, for the facts that only its expressions tell.

use crate::base::order::Order;
use crate::base::source::Span;
use crate::front::typed::{Expr, ExprId, GlobalKind, Program, Reach, Stmt, StmtKind};

/// Calls `visit` with every expression of the functions and initializers in `reach`.
pub(super) fn for_each_expr<'p>(program: &'p Program, reach: &Reach, visit: &mut dyn FnMut(&'p Expr)) {
    let mut pending = Vec::new();
    for &id in reach.globals.iter().rev() {
        if let GlobalKind::Static { initializer, .. } = program.globals[id].kind {
            pending.extend(initializer);
        }
    }
    let start = pending.len();
    for body in reach.functions.iter().filter_map(|&id| program.functions[id].body.as_ref()) {
        add_roots(&body.block.statements, &mut pending);
    }
    pending[start..].reverse();
    while let Some(id) = pending.pop() {
        let expr = &program.exprs[id];
        visit(expr);
        expr.kind.visit_operands_backwards(|operand| pending.push(operand));
    }
}

/// Adds the outermost expressions of `statements`, in order.
fn add_roots(statements: &[Stmt], roots: &mut Vec<ExprId>) {
    for statement in statements {
        match &statement.kind {
            StmtKind::Expr(expr) => roots.push(*expr),
            StmtKind::Declare { initializer: expr, .. } | StmtKind::Return(expr) => roots.extend(*expr),
            StmtKind::Block(block) => add_roots(&block.statements, roots),
            StmtKind::If { arms, otherwise } => {
                for arm in arms {
                    roots.push(arm.condition);
                    add_roots(&arm.body.statements, roots);
                }
                otherwise.iter().for_each(|block| add_roots(&block.statements, roots));
            }
            StmtKind::Switch { selector, cases, .. } => {
                roots.push(*selector);
                cases.iter().for_each(|case| add_roots(&case.statements, roots));
            }
            StmtKind::Loop(repeated) => {
                roots.extend(repeated.condition.into_iter().chain(repeated.step));
                add_roots(&repeated.body.statements, roots);
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Discard => {}
        }
    }
}

/// Some stretches of source text, to ask whether a span starts in any of them.
pub(super) struct Ranges(Vec<Span>);

impl Ranges {
    pub fn new(spans: impl Iterator<Item = Span>) -> Self {
        let mut spans: Vec<_> = spans.collect();
        spans.order_by_key(|span| (span.start, u32::MAX - span.end));
        // A method of a local struct lies inside another function.
        spans.dedup_by(|inner, outer| inner.end <= outer.end);
        Self(spans)
    }

    pub fn contains(&self, span: Span) -> bool {
        self.0[..self.0.partition_point(|it| it.start <= span.start)].last().is_some_and(|it| span.start < it.end)
    }
}
