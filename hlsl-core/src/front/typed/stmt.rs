//! Checked statements. There is one kind of loop, `else if` chains are flat, and every condition is a `bool`.

use super::{ExprId, LocalId};
use crate::base::source::Span;
use crate::gpu::hints::BranchHint;
use crate::gpu::hints::LoopHint;
use crate::gpu::number::Number;

#[derive(Debug)]
pub(crate) struct Block {
    pub statements: Vec<Stmt>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum StmtKind {
    Expr(ExprId),
    Declare {
        local: LocalId,
        initializer: Option<ExprId>,
    },
    Block(Block),
    /// `if`, and each `else if` after it.
    If {
        arms: Vec<IfArm>,
        otherwise: Option<Block>,
    },
    Switch {
        selector: ExprId,
        cases: Vec<SwitchCase>,
        hint: BranchHint,
    },
    Loop(Box<Loop>),
    Break,
    Continue,
    Discard,
    Return(Option<ExprId>),
}

#[derive(Debug)]
pub(crate) struct IfArm {
    pub condition: ExprId,
    pub body: Block,
    pub hint: BranchHint,
}

/// A run of labels, and the statements up to the next.
#[derive(Debug, Default)]
pub(crate) struct SwitchCase {
    /// The labels' values, which have the selector's type.
    pub values: Vec<Number>,
    pub is_default: bool,
    pub statements: Vec<Stmt>,
}

#[derive(Debug)]
pub(crate) struct Loop {
    pub condition: Option<ExprId>,
    /// Whether the condition is tested after the body, as in a `do` loop.
    pub tests_last: bool,
    pub body: Block,
    pub step: Option<ExprId>,
    pub hint: LoopHint,
}
