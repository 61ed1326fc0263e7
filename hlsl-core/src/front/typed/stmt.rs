//! Checked statements.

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
    /// Of the selector's kind.
    pub values: Vec<Number>,
    pub is_default: bool,
    pub statements: Vec<Stmt>,
}

#[derive(Debug)]
pub(crate) struct Loop {
    pub condition: Option<ExprId>,
    /// `do`: the condition is tested after the body.
    pub tests_last: bool,
    pub body: Block,
    pub step: Option<ExprId>,
    pub hint: LoopHint,
}
