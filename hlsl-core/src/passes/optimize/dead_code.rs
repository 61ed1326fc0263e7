//! Removes what no effect depends on: instructions, phis, whole constructs, and stores to locals that nothing reads.
//!
//! A vector is followed lane by lane. What only feeds an unused lane is replaced with an undefined value.

use crate::base::handle::table;
use crate::ir::{Effect, Function, ImageOp, ImageOpKind, Inst, InstId, Label, Module, Op, Operands, Region, Value};
use crate::passes::analysis::components::{self, ALL_LANES};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, facts, pending, .. } = context;
    let mut liveness = Liveness {
        module,
        function,
        used: vec![0; function.insts.len()],
        places: table(Place::default(), function.insts.len()),
        last_exits: table(None, function.constructs.len()),
        last_stores: table(None, function.locals.len()),
        pending: Vec::new(),
        partly_used: Vec::new(),
        innermost_loop: None,
        uses_invariant: false,
        has_coherent: facts.has_coherent,
    };
    liveness.survey(&function.body, None);
    liveness.spread();
    let Liveness { used, partly_used, uses_invariant, .. } = liveness;
    pending.simplify |= uses_invariant;
    pending.dead_code = false;
    let mut has_changed = false;
    for inst in partly_used {
        for index in 0..function.insts[inst].operands.count as usize {
            if let Value::Inst(operand) = function.operand(inst, index)
                && used[operand.0 as usize] == 0
            {
                function.operands_mut(inst)[index] =
                    Value::Constant(module.constants.undefined(function.insts[operand].ty));
                // An undefined operand often lets its instruction fold.
                (pending.simplify, has_changed) = (true, true);
            }
        }
    }
    let mut body = std::mem::take(&mut function.body);
    has_changed |= sweep(function, &mut body, &used);
    function.body = body;
    Ok(has_changed)
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// The construct that it stands in, or whose phi it is.
    owner: Option<InstId>,
    /// For a phi, the position of the operand that gives its value.
    operand: u32,
    is_parameter: bool,
    /// For an exit, the one before it from the same construct. For a store, the one before it to the same local.
    previous: Option<InstId>,
}

struct Liveness<'f> {
    module: &'f Module,
    function: &'f Function,
    /// For each instruction, a bit for each lane that is used. A value that is not a vector has all bits or none.
    used: Vec<u8>,
    places: Vec<Place>,
    last_exits: Vec<Option<InstId>>,
    /// For each local, its last store, until it is known to be read.
    last_stores: Vec<Option<InstId>>,
    pending: Vec<InstId>,
    /// The live instructions that may have a dead operand.
    partly_used: Vec<InstId>,
    innermost_loop: Option<InstId>,
    /// Whether the module has any `globallycoherent` resource.
    has_coherent: bool,
    /// Whether a live loop parameter never changes, so that `simplify` can replace it.
    uses_invariant: bool,
}

impl Liveness<'_> {
    fn survey(&mut self, mut region: &[InstId], owner: Option<InstId>) {
        while let [inst, rest @ ..] = region {
            region = rest;
            self.place(*inst).owner = owner;
            // A loop that reads coherent memory may be waiting for another workgroup, which is an effect.
            if self.has_coherent
                && let Some(head) = self.innermost_loop
                && self.may_read_coherent(*inst)
            {
                self.mark(head);
            }
            match self.function.insts[*inst].op {
                Op::Store => match self.function.root(self.function.operand(*inst, 0)) {
                    Value::Local(local) => {
                        self.place(*inst).previous = self.last_stores[local.0 as usize].replace(*inst)
                    }
                    _ => self.mark(*inst),
                },
                Op::Exit(label) => {
                    self.place(*inst).previous = self.last_exits.as_mut_slice()[label.0 as usize].replace(*inst)
                }
                Op::Return | Op::Terminate(_) => self.mark(*inst),
                Op::If(label) | Op::Switch(label) | Op::Loop(label) | Op::Block(label) => {
                    self.survey_construct(*inst, label);
                }
                // As with DXC, waves still meet and ordered views still wait where the result is unused.
                Op::Wave(_) => self.mark(*inst),
                Op::Image(_)
                    if self
                        .module
                        .types
                        .is_ordered_view(self.module.value_type(self.function, self.function.operand(*inst, 0))) =>
                {
                    self.mark(*inst)
                }
                op if !op.is_arithmetic() && matches!(op.effect(), Effect::Write) => self.mark(*inst),
                _ => {}
            }
        }
    }

    /// Until calls are inlined and resources traced, it is not always known which resource is read.
    fn may_read_coherent(&self, inst: InstId) -> bool {
        let (Op::Load | Op::Image(ImageOp { kind: ImageOpKind::Load, .. })) = self.function.insts[inst].op else {
            return false;
        };
        let source = self.function.root(self.function.operand(inst, 0));
        match self.function.global_behind(source) {
            Some(global) => self.module.descriptor(global).is_some_and(|descriptor| descriptor.globally_coherent),
            None => !matches!(source, Value::Local(_)),
        }
    }

    fn survey_construct(&mut self, head: InstId, label: Label) {
        let construct = &self.function.constructs[label];
        self.survey_phis(&construct.results, head, false);
        self.survey_phis(&construct.parameters, head, true);
        let outer = self.innermost_loop;
        if let Op::Loop(_) = self.function.insts[head].op {
            self.innermost_loop = Some(head);
        }
        for region in &construct.regions {
            self.survey(region, Some(head));
        }
        self.innermost_loop = outer;
        // Without it, control would reach the `Unreachable` that follows.
        if self.last_exits[label.0 as usize].is_none() {
            self.mark(head);
        }
    }

    fn survey_phis(&mut self, phis: &[InstId], head: InstId, is_parameter: bool) {
        let mut operand = 0;
        while operand < phis.len() {
            *self.place(phis[operand]) =
                Place { owner: Some(head), operand: operand as u32, is_parameter, previous: None };
            operand += 1;
        }
    }

    fn place(&mut self, inst: InstId) -> &mut Place {
        &mut self.places.as_mut_slice()[inst.0 as usize]
    }

    /// Marks `last` and all before it in its list.
    fn mark_list(&mut self, mut last: Option<InstId>) {
        while let Some(inst) = last {
            self.mark(inst);
            last = self.place(inst).previous;
        }
    }

    fn mark(&mut self, inst: InstId) {
        self.mark_lanes(inst, ALL_LANES);
    }

    fn mark_lanes(&mut self, inst: InstId, lanes: u8) {
        let used = &mut self.used.as_mut_slice()[inst.0 as usize];
        if lanes & !*used != 0 {
            *used |= lanes;
            self.pending.push(inst);
        }
    }

    fn mark_value(&mut self, value: Value, lanes: u8) {
        match value {
            Value::Inst(inst) => self.mark_lanes(inst, lanes),
            Value::Local(local) => {
                let last = self.last_stores.as_mut_slice()[local.0 as usize].take();
                self.mark_list(last);
            }
            _ => {}
        }
    }

    fn spread(&mut self) {
        let function = self.function;
        while let Some(inst) = self.pending.pop() {
            let (place, used) = (self.places.as_slice()[inst.0 as usize], self.used.as_slice()[inst.0 as usize]);
            if let Some(owner) = place.owner {
                self.mark(owner);
            }
            let Inst { op, ty, operands: Operands { count, .. }, .. } = function.insts[inst];
            if let Op::If(label) | Op::Switch(label) | Op::Loop(label) | Op::Block(label) = op {
                self.mark_list(self.last_exits.as_slice()[label.0 as usize]);
            }
            match op {
                Op::Phi => self.spread_from_phi(inst, place, used),
                // Their operands live only through the phis that they are passed to.
                Op::Exit(_) | Op::Loop(_) => {}
                _ if !components::matter(op, ty, used) => {
                    let mut operands = function.operands(inst);
                    while let [operand, rest @ ..] = operands {
                        operands = rest;
                        self.mark_value(*operand, ALL_LANES);
                    }
                }
                _ => {
                    let mut index = 0;
                    while index < count as usize {
                        match components::needed(self.module, function, inst, index, used) {
                            0 => self.partly_used.push(inst),
                            lanes => self.mark_value(function.operand(inst, index), lanes),
                        }
                        index += 1;
                    }
                }
            }
        }
    }

    fn spread_from_phi(&mut self, phi: InstId, Place { owner, operand, is_parameter, .. }: Place, lanes: u8) {
        let function = self.function;
        let head = owner.expect("a phi's construct");
        let label = function.insts[head].op.construct().expect("a construct");
        if is_parameter {
            let first = function.operand(head, operand as usize);
            self.mark_value(first, lanes);
            if let Some(back_edge) = function.back_edge(label) {
                let next = function.operand(back_edge, operand as usize);
                self.mark_value(next, lanes);
                self.uses_invariant |= next == first || next == Value::Inst(phi);
            }
        } else {
            let mut last = self.last_exits.as_slice()[label.0 as usize];
            while let Some(exit) = last {
                self.mark_value(function.operand(exit, operand as usize), lanes);
                last = self.place(exit).previous;
            }
        }
    }
}

fn sweep(function: &mut Function, region: &mut Region, used: &[u8]) -> bool {
    let mut has_changed = false;
    let insts = region.as_mut_slice();
    let (mut read, mut kept) = (0, 0);
    while read < insts.len() {
        let inst = insts[read];
        read += 1;
        if used[inst.0 as usize] == 0 && read < insts.len() {
            if !matches!(function.insts[inst].op, Op::DebugValue(_)) {
                continue;
            }
            if matches!(function.operands(inst), [Value::Inst(watched)] if !components::is_whole(function.insts[*watched].ty, used[watched.0 as usize]))
            {
                function.insts[inst].operands.count = 0;
                has_changed = true;
            }
        }
        insts[kept] = inst;
        kept += 1;
        let op = function.insts[inst].op;
        if let Op::Exit(_) | Op::Continue(_) | Op::Loop(_) = op {
            drop_dead_arguments(function, inst, used);
        }
        if let Some(label) = op.construct() {
            let mut regions = std::mem::take(&mut function.constructs[label].regions);
            regions.iter_mut().for_each(|inner| has_changed |= sweep(function, inner, used));
            let construct = &mut function.constructs[label];
            construct.regions = regions;
            has_changed |=
                drop_dead_phis(&mut construct.results, used) | drop_dead_phis(&mut construct.parameters, used);
        }
    }
    region.truncate(kept);
    has_changed || kept < read
}

/// Returns whether there were any.
fn drop_dead_phis(phis: &mut Vec<InstId>, used: &[u8]) -> bool {
    let count = phis.len();
    if count > 0 {
        phis.retain(|phi| used[phi.0 as usize] != 0);
    }
    phis.len() < count
}

fn drop_dead_arguments(function: &mut Function, inst: InstId, used: &[u8]) {
    let (count, mut index, mut kept) = (function.insts[inst].operands.count as usize, 0, 0);
    while index < count {
        if used[function.receivers(inst)[index].0 as usize] != 0 {
            function.operands_mut(inst)[kept] = function.operand(inst, index);
            kept += 1;
        }
        index += 1;
    }
    function.insts[inst].operands.count = kept as u32;
}
