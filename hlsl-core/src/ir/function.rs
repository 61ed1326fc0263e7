//! Functions, their instructions and their structured control flow.

use std::ops::Range;

use super::{ConstantId, GlobalId, Op, ScopeId, Type, VariableId};
use crate::constant::Number;
use crate::handle::{Arena, handle};
use crate::source::Span;
use crate::typed::{BranchHint, LoopHint};

handle!(InstId);
handle!(LocalId);
handle!(
    /// Names a construct.
    Label
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Inst(InstId),
    Parameter(u32),
    Constant(ConstantId),
    /// The pointer to it.
    Local(LocalId),
    /// The pointer to it.
    Global(GlobalId),
    /// A literal operand of [`Op::Spirv`] or [`Op::Inline`].
    Literal(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Inst {
    pub op: Op,
    pub ty: Type,
    /// Into [`Function::operands`].
    pub operands: Range<u32>,
    pub precision: Precision,
    pub span: Span,
    pub scope: Option<ScopeId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Precision {
    #[default]
    Default,
    /// Of a `min16*` type.
    Relaxed,
    /// Of what reaches a `precise` variable or result.
    Precise,
}

/// Undefined until it is stored to.
#[derive(Clone, Debug)]
pub(crate) struct Local {
    pub ty: Type,
    /// Whatever is computed for a store to it is [`Precision::Precise`].
    pub precise: bool,
    /// Present only where debug information is asked for.
    pub variable: Option<VariableId>,
}

/// Instructions in order. Nothing follows one that leaves it; running off its end goes on after its construct.
pub(crate) type Region = Vec<InstId>;

#[derive(Clone, Debug)]
pub(crate) struct Construct {
    pub kind: ConstructKind,
    pub regions: Vec<Region>,
}

#[derive(Clone, Debug)]
pub(crate) enum ConstructKind {
    If(BranchHint),
    /// A case for each region. At most one is the default.
    Switch {
        hint: BranchHint,
        cases: Vec<Case>,
    },
    Loop(LoopHint),
    Block,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Case {
    pub values: Vec<Number>,
    pub is_default: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub name: String,
    pub span: Span,
    pub parameters: Vec<Type>,
    pub result: Type,
    pub locals: Arena<LocalId, Local>,
    pub insts: Arena<InstId, Inst>,
    pub operands: Vec<Value>,
    pub constructs: Arena<Label, Construct>,
    pub body: Region,
}

impl Function {
    pub fn new(name: String, span: Span, parameters: Vec<Type>, result: Type) -> Self {
        let (locals, insts, constructs) = Default::default();
        Self { name, span, parameters, result, locals, insts, operands: Vec::new(), constructs, body: Vec::new() }
    }
}
