//! Writes the IR's constructs as SPIR-V's blocks, and their results as phis.
//!
//! The pass `multilevel_exits` has left only the exits that SPIR-V's structured control flow allows.

use rspirv::dr::Operand;
use spirv::{LoopControl, Op as Core, SelectionControl, Word};

use super::{Emitter, Slot};
use crate::back::spirv::opcodes;
use crate::back::spirv::types::literal_words;
use crate::back::spirv::writer::{ids, with_literals};
use crate::base::limits;
use crate::gpu::hints::{BranchHint, LoopHint};
use crate::ir::{Case, ConstructKind, Function, InstId, Label, Op, Type};

/// The most cases that SPIR-V allows in one switch.
const MOST_CASES: usize = 16_383;

pub(super) struct Flow {
    /// The current block. It is `None` where control cannot reach.
    block: Option<Word>,
    /// The block has no part in any construct, so it may become a loop's continue target.
    is_plain: bool,
    /// If the current block heads a loop, these are the operands of the `OpLoopMerge` that must end it.
    loop_merge: Option<Vec<Operand>>,
    merges: Vec<Merge>,
    /// The innermost loop, unless a switch or block lies inside it.
    breakable_loop: Option<Label>,
    /// The regions that are open, innermost last, and for each region so far whether it is.
    regions: Vec<usize>,
    is_open: Vec<bool>,
    /// Whether a pointer or handle is reused in later blocks. naga would keep such a value in a local, and then refuse
    /// it.
    reuses_ids: bool,
}

#[derive(Clone, Default)]
struct Merge {
    block: Word,
    edges: Vec<Edge>,
}

#[derive(Clone)]
struct Edge {
    from: Word,
    values: Vec<Word>,
}

/// An id, and the region outside which it cannot be used.
#[derive(Clone, Copy)]
pub(super) struct Scoped {
    id: Word,
    region: usize,
}

impl Flow {
    pub fn new(function: &Function, reuses_ids: bool) -> Self {
        let merges = vec![Merge::default(); function.constructs.len()];
        let (regions, is_open) = Default::default();
        Self {
            block: None,
            is_plain: false,
            loop_merge: None,
            merges,
            breakable_loop: None,
            regions,
            is_open,
            reuses_ids,
        }
    }

    pub fn scoped(&self, id: Word) -> Option<Scoped> {
        self.regions.last().filter(|_| self.reuses_ids).map(|&region| Scoped { id, region })
    }

    /// The current block, unless ids are not reused.
    pub fn reusing_block(&self) -> Option<Word> {
        self.block.filter(|_| self.reuses_ids)
    }

    pub fn in_scope(&self, scoped: Option<Scoped>) -> Option<Word> {
        match scoped {
            Some(Scoped { id, region }) if self.is_open[region] => Some(id),
            _ => None,
        }
    }
}

fn selection_control(hint: BranchHint) -> Operand {
    Operand::SelectionControl(match hint {
        BranchHint::None => SelectionControl::NONE,
        BranchHint::Branch => SelectionControl::DONT_FLATTEN,
        BranchHint::Flatten => SelectionControl::FLATTEN,
    })
}

impl Emitter<'_, '_> {
    pub(super) fn body(&mut self, prologue: Option<rspirv::dr::Instruction>) {
        let entry = self.out.writer.id();
        self.begin_block(entry);
        if let Some(instruction) = prologue {
            self.code.push(instruction);
        }
        self.region(&self.function.body);
    }

    /// Emits a region. A last `Continue` is left for the loop to emit.
    fn region(&mut self, mut region: &[InstId]) {
        if self.flow.regions.len() == limits::CONSTRUCT_DEPTH && !self.reports.has_errors() {
            let message = format!("control flow nests deeper than SPIR-V's {} levels", limits::CONSTRUCT_DEPTH);
            self.reports.error(self.out.requirements.span, message);
        }
        let number = self.flow.is_open.len();
        self.flow.is_open.push(true);
        self.flow.regions.push(number);
        while let ([inst, rest @ ..], Some(_)) = (region, self.flow.block) {
            region = rest;
            let data = &self.function.insts[*inst];
            (self.out.requirements.span, self.code.origin) = (data.origin.span, data.origin);
            match data.op {
                Op::If(label) => self.branch(*inst, label),
                Op::Switch(label) | Op::Block(label) => self.switch(*inst, label),
                Op::Loop(label) => self.repeat(*inst, label),
                Op::Exit(label) => {
                    let merge = self.add_edge(*inst, label);
                    self.end_block(Core::Branch, ids(&[merge]));
                }
                Op::Continue(_) => {}
                Op::Return if self.function.result == Type::VOID => self.leave(Core::Return, *inst),
                Op::Return => self.leave(Core::ReturnValue, *inst),
                Op::Unreachable => self.leave(Core::Unreachable, *inst),
                Op::Terminate(op) => self.leave(opcodes::terminator(op), *inst),
                Op::Discard if !self.demotes => self.leave(Core::Kill, *inst),
                Op::Discard => _ = self.core(Core::DemoteToHelperInvocation, Type::VOID, &[]),
                _ => self.instruction(*inst),
            }
        }
        self.flow.regions.pop();
        self.flow.is_open[number] = false;
    }

    fn begin_block(&mut self, label: Word) {
        self.code.push(self.out.writer.instruction(Core::Label, None, Some(label), Vec::new()));
        (self.flow.block, self.flow.is_plain) = (Some(label), false);
    }

    /// `op` must be a branch where the block heads a loop.
    fn end_block(&mut self, op: Core, operands: Vec<Operand>) {
        if let Some(operands) = self.flow.loop_merge.take() {
            self.statement(Core::LoopMerge, operands);
        }
        self.statement(op, operands);
        self.flow.block = None;
    }

    /// Starts a new block if the current one heads a loop.
    fn leave_header(&mut self) {
        if self.flow.loop_merge.is_some() {
            let next = self.out.writer.id();
            self.end_block(Core::Branch, ids(&[next]));
            self.begin_block(next);
        }
    }

    fn leave(&mut self, op: Core, inst: InstId) {
        self.leave_header();
        let operands = self.operands(self.function.operands(inst));
        self.end_block(op, operands);
    }

    fn ids_of(&mut self, inst: InstId) -> Vec<Word> {
        self.function.operands(inst).iter().map(|value| self.id(*value)).collect()
    }

    fn open(&mut self, label: Label) -> Word {
        let merge = self.out.writer.id();
        self.flow.merges[label.0 as usize].block = merge;
        merge
    }

    /// Records an edge from the current block to the merge block of `label`, and returns that block.
    fn add_edge(&mut self, exit: InstId, label: Label) -> Word {
        let edge = Edge { from: self.flow.block.expect("a block"), values: self.ids_of(exit) };
        let merge = &mut self.flow.merges[label.0 as usize];
        merge.edges.push(edge);
        merge.block
    }

    fn close(&mut self, label: Label) {
        let Merge { block, edges } = std::mem::take(&mut self.flow.merges[label.0 as usize]);
        self.begin_block(block);
        if edges.is_empty() {
            return self.end_block(Core::Unreachable, Vec::new());
        }
        for (index, result) in self.function.constructs[label].results.iter().enumerate() {
            // A value that every edge passes dominates the merge.
            let mut id = edges[0].values[index];
            if edges.iter().any(|edge| edge.values[index] != id) {
                let operands =
                    edges.iter().flat_map(|edge| [edge.values[index], edge.from]).map(Operand::IdRef).collect();
                let ty = self.out.ty(self.function.insts[*result].ty);
                id = self.compute(Core::Phi, ty, operands);
            }
            self.slots[result.0 as usize] = Slot::Id(id);
        }
    }

    /// Whether `region` does nothing but exit from `label`.
    fn only_exits(&self, region: &[InstId], label: Label) -> bool {
        matches!(region, [only] if self.function.insts[*only].op == Op::Exit(label))
    }

    /// Gives each region a block. Those that only exit go straight to the merge, as far as its phis can tell them
    /// apart.
    fn targets(&mut self, label: Label, most_direct: usize) -> Vec<Word> {
        let (construct, merge) = (&self.function.constructs[label], self.open(label));
        let (mut targets, mut direct) = (Vec::new(), 0);
        for region in &construct.regions {
            if direct < most_direct && self.only_exits(region, label) {
                direct += 1;
                self.add_edge(region[0], label);
                targets.push(merge);
            } else {
                targets.push(self.out.writer.id());
            }
        }
        targets
    }

    fn regions(&mut self, label: Label, targets: &[Word]) {
        for (region, target) in self.function.constructs[label].regions.iter().zip(targets) {
            if *target != self.flow.merges[label.0 as usize].block {
                self.begin_block(*target);
                self.region(region);
            }
        }
        self.close(label);
    }

    fn branch(&mut self, inst: InstId, label: Label) {
        let construct = &self.function.constructs[label];
        let condition = self.id(self.function.operand(inst, 0));
        for side in 0..2 {
            if let Some(outer) = self.flow.breakable_loop
                && construct.results.is_empty()
                && self.only_exits(&construct.regions[side], outer)
                && self.only_exits(&construct.regions[1 - side], label)
            {
                // A conditional break needs no construct.
                let mut targets = [self.out.writer.id(); 2];
                targets[side] = self.add_edge(construct.regions[side][0], outer);
                self.end_block(Core::BranchConditional, ids(&[condition, targets[0], targets[1]]));
                self.begin_block(targets[1 - side]);
                self.flow.is_plain = true;
                return;
            }
        }
        let ConstructKind::If(hint) = construct.kind else { unreachable!("an `If` has a hint") };
        self.leave_header();
        let targets = self.targets(label, 1);
        let merge = self.flow.merges[label.0 as usize].block;
        self.statement(Core::SelectionMerge, vec![Operand::IdRef(merge), selection_control(hint)]);
        self.end_block(Core::BranchConditional, ids(&[condition, targets[0], targets[1]]));
        self.regions(label, &targets);
    }

    /// A block is a switch with only a default.
    fn switch(&mut self, inst: InstId, label: Label) {
        let construct = &self.function.constructs[label];
        let (selector, hint, cases) = match &construct.kind {
            ConstructKind::Switch { hint, cases } => (self.id(self.function.operand(inst, 0)), *hint, &cases[..]),
            _ => (self.out.u32(0), BranchHint::None, &[][..]),
        };
        self.leave_header();
        let targets = self.targets(label, if construct.results.is_empty() { usize::MAX } else { 1 });
        let default = cases.iter().position(|case| case.is_default).unwrap_or(0);
        let mut operands = ids(&[selector, targets[default]]);
        let mut count = 0;
        for (Case { values, .. }, target) in
            cases.iter().zip(&targets).filter(|(_, target)| **target != targets[default])
        {
            for value in values {
                operands = with_literals(operands, &literal_words(*value));
                operands.push(Operand::IdRef(*target));
                count += 1;
            }
        }
        if count > MOST_CASES {
            self.reports
                .error(self.out.requirements.span, format!("a `switch` can have at most {MOST_CASES} cases in SPIR-V"));
        }
        let merge = self.flow.merges[label.0 as usize].block;
        self.statement(Core::SelectionMerge, vec![Operand::IdRef(merge), selection_control(hint)]);
        self.end_block(Core::Switch, operands);
        let outer = self.flow.breakable_loop.take();
        self.regions(label, &targets);
        self.flow.breakable_loop = outer;
    }

    fn repeat(&mut self, inst: InstId, label: Label) {
        let construct = &self.function.constructs[label];
        let (firsts, before) = (self.ids_of(inst), self.flow.block.expect("a block"));
        let (header, merge, own_continue) = (self.out.writer.id(), self.open(label), self.out.writer.id());
        self.end_block(Core::Branch, ids(&[header]));
        self.begin_block(header);
        let first_phi = self.code.instructions.len();
        for (parameter, first) in construct.parameters.iter().zip(&firsts) {
            self.slots[parameter.0 as usize] =
                Slot::Id(self.compute_from(Core::Phi, self.function.insts[*parameter].ty, &[*first, before]));
        }
        let control = match construct.kind {
            ConstructKind::Loop(LoopHint::Unroll) => LoopControl::UNROLL,
            ConstructKind::Loop(LoopHint::DontUnroll) => LoopControl::DONT_UNROLL,
            _ => LoopControl::NONE,
        };
        self.flow.loop_merge =
            Some(vec![Operand::IdRef(merge), Operand::IdRef(own_continue), Operand::LoopControl(control)]);
        let outer = self.flow.breakable_loop.replace(label);
        self.region(&construct.regions[0]);
        self.flow.breakable_loop = outer;

        let back_edge = self.function.back_edge(label).filter(|_| self.flow.block.is_some());
        let nexts = back_edge.map_or(firsts, |back_edge| self.ids_of(back_edge));
        let last = self.continue_target(own_continue, first_phi);
        self.end_block(Core::Branch, ids(&[header]));
        for (phi, next) in self.code.instructions[first_phi..].iter_mut().zip(nexts) {
            phi.operands.extend(ids(&[next, last]));
        }
        self.close(label);
    }

    /// Starts the block that branches back to the loop's header, or reuses the current one. The header's instructions
    /// begin at `header_start`.
    fn continue_target(&mut self, fresh: Word, header_start: usize) -> Word {
        match self.flow.block {
            Some(block) if self.flow.is_plain => {
                let mut header = self.code.instructions[header_start..].iter_mut();
                let merge =
                    header.find(|instruction| instruction.class.opcode == Core::LoopMerge).expect("a loop's merge");
                merge.operands[1] = Operand::IdRef(block);
                return block;
            }
            Some(_) => self.end_block(Core::Branch, ids(&[fresh])),
            None => {}
        }
        self.begin_block(fresh);
        fresh
    }
}
