//! Functions, their instructions and their structured control flow.

use super::{CallSiteId, ConstantId, GlobalId, Op, ScopeId, StringId, Type, VariableId};
use crate::base::handle::{Arena, handle};
use crate::base::source::Span;
use crate::gpu::hints::{BranchHint, LoopHint};
use crate::gpu::number::Number;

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
    /// The pointer to a local variable.
    Local(LocalId),
    /// The pointer to a global variable.
    Global(GlobalId),
    /// A literal operand of [`Op::Inline`].
    Literal(u32),
}

impl Value {
    /// A number that only this value has. Those of constants are the largest.
    pub fn key(self) -> u64 {
        match self {
            Self::Inst(inst) => inst.0 as u64,
            Self::Parameter(index) => 1 << 32 | index as u64,
            Self::Local(local) => 2 << 32 | local.0 as u64,
            Self::Global(global) => 3 << 32 | global.0 as u64,
            Self::Literal(literal) => 4 << 32 | literal as u64,
            Self::Constant(constant) => 5 << 32 | constant.0 as u64,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Inst {
    pub op: Op,
    pub ty: Type,
    pub operands: Operands,
    pub precision: Precision,
    pub origin: Origin,
}

/// A run of [`Function::operand_pool`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Operands {
    pub start: u32,
    pub count: u32,
}

/// Where in the source an instruction comes from. Only the span is known without debug information.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    pub span: Span,
    pub scope: Option<ScopeId>,
    pub inlined_at: Option<CallSiteId>,
}

impl Origin {
    pub fn at(span: Span) -> Self {
        Self { span, scope: None, inlined_at: None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Precision {
    #[default]
    Default,
    /// It computes a `min16*` type, so a driver may use fewer bits.
    Relaxed,
    /// It reaches a `precise` variable or result, so it may not be merged or reordered.
    Precise,
}

/// A variable of one function. Its value is undefined until it is stored to.
#[derive(Clone, Debug)]
pub(crate) struct Local {
    pub ty: Type,
    /// Whatever is computed for a store to it is [`Precision::Precise`].
    pub precise: bool,
    /// The source variable that it holds. This is present only where debug information is asked for.
    pub variable: Option<VariableId>,
    /// Its name in the source, where the target is text.
    pub name: Option<StringId>,
}

impl Local {
    /// A local that the source does not declare.
    pub fn temporary(ty: Type) -> Self {
        Self { ty, precise: false, variable: None, name: None }
    }
}

/// Instructions in order. The last, and only the last, leaves it.
pub(crate) type Region = Vec<InstId>;

#[derive(Clone, Debug)]
pub(crate) struct Construct {
    pub kind: ConstructKind,
    pub regions: Vec<Region>,
    /// An [`Op::Phi`] for each operand of the exits to it.
    pub results: Vec<InstId>,
    /// For a loop, an [`Op::Phi`] for each value that changes from one iteration to the next.
    pub parameters: Vec<InstId>,
}

impl Construct {
    pub fn new(kind: ConstructKind) -> Self {
        Self { kind, regions: Vec::new(), results: Vec::new(), parameters: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum ConstructKind {
    If(BranchHint),
    /// A case for each region. Exactly one is the default.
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
    /// The place of the `[noinline]` that asks for its calls to stay. Such a function takes no pointer.
    pub noinline: Option<Span>,
    pub locals: Arena<LocalId, Local>,
    /// For each local, how many of the loops around its uses declare it anew in every iteration.
    pub loop_depths: Vec<u32>,
    /// Every instruction that was ever added, including those that are in no region any more.
    pub insts: Arena<InstId, Inst>,
    pub operand_pool: Vec<Value>,
    pub constructs: Arena<Label, Construct>,
    pub body: Region,
}

impl Default for Function {
    fn default() -> Self {
        Self::new(String::new(), Span::NONE, Vec::new(), Type::VOID)
    }
}

impl Function {
    pub fn new(name: String, span: Span, parameters: Vec<Type>, result: Type) -> Self {
        let (locals, loop_depths, insts, operand_pool, constructs, body) = Default::default();
        Self {
            name,
            span,
            parameters,
            result,
            noinline: None,
            locals,
            loop_depths,
            insts,
            operand_pool,
            constructs,
            body,
        }
    }

    /// An empty function with this one's signature.
    pub fn blank(&self) -> Self {
        let blank = Self::new(self.name.clone(), self.span, self.parameters.clone(), self.result);
        Self { noinline: self.noinline, ..blank }
    }

    /// A measure of the work that a pass over it takes.
    pub fn size(&self) -> usize {
        self.insts.len() + self.operand_pool.len() / 4
    }

    pub fn add_local(&mut self, local: Local, loop_depth: u32) -> LocalId {
        self.loop_depths.push(loop_depth);
        self.locals.push(local)
    }

    /// A new instruction, which is in no region yet.
    pub fn add(&mut self, op: Op, ty: Type, operands: &[Value], origin: Origin) -> InstId {
        self.add_with(op, ty, operands, origin, Precision::Default)
    }

    pub fn add_with(&mut self, op: Op, ty: Type, operands: &[Value], origin: Origin, precision: Precision) -> InstId {
        let operands = self.pool(operands);
        self.insts.push(Inst { op, ty, operands, precision, origin })
    }

    fn pool(&mut self, operands: &[Value]) -> Operands {
        let start = self.operand_pool.len() as u32;
        // At `opt-level = 0`, two pushes cost less than `extend_from_slice`.
        match *operands {
            [] => {}
            [only] => self.operand_pool.push(only),
            [first, second] => {
                self.operand_pool.push(first);
                self.operand_pool.push(second);
            }
            _ => self.operand_pool.extend_from_slice(operands),
        }
        Operands { start, count: operands.len() as u32 }
    }

    pub fn set_operands(&mut self, inst: InstId, operands: &[Value]) {
        self.insts[inst].operands = self.pool(operands);
    }

    pub fn operands(&self, inst: InstId) -> &[Value] {
        let Operands { start, count } = self.insts[inst].operands;
        &self.operand_pool.as_slice()[start as usize..(start + count) as usize]
    }

    pub fn operands_mut(&mut self, inst: InstId) -> &mut [Value] {
        let Operands { start, count } = self.insts[inst].operands;
        &mut self.operand_pool.as_mut_slice()[start as usize..(start + count) as usize]
    }

    pub fn operand(&self, inst: InstId, index: usize) -> Value {
        self.operand_pool.as_slice()[self.insts[inst].operands.start as usize + index]
    }

    /// The operation and instruction that give `value`, if any does.
    pub fn definition(&self, value: Value) -> Option<(Op, InstId)> {
        if let Value::Inst(inst) = value { Some((self.insts[inst].op, inst)) } else { None }
    }

    /// The pointer that `pointer` is a part of.
    pub fn root(&self, mut pointer: Value) -> Value {
        while let Some((Op::Access, inst)) = self.definition(pointer) {
            pointer = self.operand(inst, 0);
        }
        pointer
    }

    /// The global that a pointer or a legalized handle comes from.
    pub fn global_behind(&self, mut value: Value) -> Option<GlobalId> {
        while let Some((Op::Access | Op::Load | Op::Contents | Op::Counter | Op::TexelPointer, inst)) =
            self.definition(value)
        {
            value = self.operand(inst, 0);
        }
        match (value, self.definition(value)) {
            (Value::Global(global), _) | (_, Some((Op::Descriptor(global), _))) => Some(global),
            _ => None,
        }
    }

    /// The resource that a handle names or a pointer points into, once `resolve_descriptors` has run.
    pub fn resource_behind(&self, mut value: Value) -> Option<ResourcePart> {
        let mut is_counter = false;
        loop {
            match self.definition(value)? {
                (Op::Descriptor(global), _) if is_counter => return Some(ResourcePart::Counter(global)),
                (Op::Descriptor(global), _) => return Some(ResourcePart::Contents(global)),
                (
                    op @ (Op::Access | Op::Contents | Op::Counter | Op::TexelPointer | Op::NonUniform | Op::Copy),
                    inst,
                ) => {
                    is_counter |= op == Op::Counter;
                    value = self.operand(inst, 0);
                }
                _ => return None,
            }
        }
    }

    /// The instruction that leaves `region`.
    pub fn terminator(&self, region: &[InstId]) -> Op {
        self.insts[region[region.len() - 1]].op
    }

    /// The `Continue` of a loop, unless its body never gets that far.
    pub fn back_edge(&self, label: Label) -> Option<InstId> {
        let end = *self.constructs[label].regions[0].last()?;
        matches!(self.insts[end].op, Op::Continue(_)).then_some(end)
    }

    /// The phis that `inst` passes its operands to.
    pub fn receivers(&self, inst: InstId) -> &[InstId] {
        match self.insts[inst].op {
            Op::Exit(label) => &self.constructs[label].results,
            Op::Loop(label) | Op::Continue(label) => &self.constructs[label].parameters,
            _ => &[],
        }
    }

    /// The globals that are operands, with repeats. They may be those of instructions that are in no region any more.
    pub fn globals(&self) -> impl Iterator<Item = GlobalId> {
        self.operand_pool
            .iter()
            .filter_map(|value| if let Value::Global(global) = value { Some(*global) } else { None })
    }

    /// The globals that live code names, as operands or as descriptors, with repeats.
    pub fn used_globals(&self) -> Vec<GlobalId> {
        let mut globals = Vec::new();
        for inst in self.order() {
            if let Op::Descriptor(global) = self.insts[inst].op {
                globals.push(global);
            }
            for operand in self.operands(inst) {
                if let Value::Global(global) = operand {
                    globals.push(*global);
                }
            }
        }
        globals
    }

    /// Whether some instruction passes `test`. It may be one that is in no region any more.
    pub fn may_hold(&self, test: &dyn Fn(&Inst) -> bool) -> bool {
        let mut insts = self.insts.as_slice();
        while let [inst, rest @ ..] = insts {
            if test(inst) {
                return true;
            }
            insts = rest;
        }
        false
    }

    /// Whether some instruction that is in a region is `op`.
    pub fn holds(&self, op: Op) -> bool {
        self.may_hold(&|inst| inst.op == op) && !self.select(&|inst| inst.op == op).is_empty()
    }

    /// Every instruction that is in a region. A construct comes before its contents.
    pub fn order(&self) -> Vec<InstId> {
        self.select(&|_| true)
    }

    /// The instructions of [`Self::order`] that pass `test`.
    pub fn select(&self, test: &dyn Fn(&Inst) -> bool) -> Vec<InstId> {
        let mut selected = Vec::new();
        self.list(&self.body, test, &mut selected);
        selected
    }

    /// Appends `region`'s share of [`Self::select`].
    pub fn list(&self, mut region: &[InstId], test: &dyn Fn(&Inst) -> bool, selected: &mut Vec<InstId>) {
        let insts = self.insts.as_slice();
        while let [inst, rest @ ..] = region {
            region = rest;
            let data = &insts[inst.0 as usize];
            if test(data) {
                selected.push(*inst);
            }
            if let Op::If(label) | Op::Switch(label) | Op::Loop(label) | Op::Block(label) = data.op {
                let mut regions = self.constructs[label].regions.as_slice();
                while let [inner, rest @ ..] = regions {
                    regions = rest;
                    self.list(inner, test, selected);
                }
            }
        }
    }
}

/// What of a resource an instruction reaches.
#[derive(Clone, Copy)]
pub(crate) enum ResourcePart {
    Contents(GlobalId),
    /// The counter of this buffer, which has a binding of its own.
    Counter(GlobalId),
}
