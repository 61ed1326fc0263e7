//! Removes what no effect depends on: instructions, phis, whole constructs, and stores to locals that nothing reads.

use crate::ir::{Effect, Function, InstId, Label, Op, Region, Value};

pub(super) fn run(function: &mut Function) {
    let mut liveness = Liveness {
        function,
        is_live: vec![false; function.insts.len()],
        places: vec![Place::default(); function.insts.len()],
        exits: vec![Vec::new(); function.constructs.len()],
        stores: vec![Vec::new(); function.locals.len()],
        pending: Vec::new(),
    };
    liveness.survey(&function.body, None);
    liveness.spread();
    let is_live = liveness.is_live;
    let mut body = std::mem::take(&mut function.body);
    sweep(function, &mut body, &is_live);
    function.body = body;
    for label in function.constructs.handles() {
        let construct = &mut function.constructs[label];
        construct.results.retain(|phi| is_live[phi.0 as usize]);
        construct.parameters.retain(|phi| is_live[phi.0 as usize]);
    }
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// The construct that it stands in, or whose phi it is.
    owner: Option<InstId>,
    /// Of a phi: which operand gives its value.
    operand: u32,
    is_parameter: bool,
}

struct Liveness<'f> {
    function: &'f Function,
    is_live: Vec<bool>,
    places: Vec<Place>,
    exits: Vec<Vec<InstId>>,
    /// For each local, the stores that are not yet known to be read.
    stores: Vec<Vec<InstId>>,
    pending: Vec<InstId>,
}

impl Liveness<'_> {
    fn survey(&mut self, mut region: &[InstId], owner: Option<InstId>) {
        while let [inst, rest @ ..] = region {
            region = rest;
            self.places.as_mut_slice()[inst.0 as usize].owner = owner;
            match self.function.insts[*inst].op {
                Op::Store => match self.function.root(self.function.operand(*inst, 0)) {
                    Value::Local(local) => self.stores[local.0 as usize].push(*inst),
                    _ => self.mark(*inst),
                },
                Op::Exit(label) => self.exits[label.0 as usize].push(*inst),
                Op::Return | Op::Terminate(_) => self.mark(*inst),
                Op::If(label) | Op::Switch(label) | Op::Loop(label) | Op::Block(label) => {
                    self.survey_construct(*inst, label);
                }
                op if matches!(op.effect(), Effect::Write) => self.mark(*inst),
                _ => {}
            }
        }
    }

    fn survey_construct(&mut self, head: InstId, label: Label) {
        let construct = &self.function.constructs[label];
        for (phis, is_parameter) in [(&construct.results, false), (&construct.parameters, true)] {
            for (phi, operand) in phis.iter().zip(0..) {
                self.places[phi.0 as usize] = Place { owner: Some(head), operand, is_parameter };
            }
        }
        for region in &construct.regions {
            self.survey(region, Some(head));
        }
        // Without it, control would reach the `Unreachable` that follows.
        if self.exits[label.0 as usize].is_empty() {
            self.mark(head);
        }
    }

    #[inline(always)]
    fn mark(&mut self, inst: InstId) {
        let is_live = &mut self.is_live.as_mut_slice()[inst.0 as usize];
        if !*is_live {
            *is_live = true;
            self.pending.push(inst);
        }
    }

    #[inline(always)]
    fn mark_value(&mut self, value: Value) {
        match value {
            Value::Inst(inst) => self.mark(inst),
            Value::Local(local) => {
                for store in std::mem::take(&mut self.stores[local.0 as usize]) {
                    self.mark(store);
                }
            }
            _ => {}
        }
    }

    fn spread(&mut self) {
        let function = self.function;
        while let Some(inst) = self.pending.pop() {
            let place = self.places.as_slice()[inst.0 as usize];
            if let Some(owner) = place.owner {
                self.mark(owner);
            }
            let op = function.insts[inst].op;
            if let Some(label) = op.construct() {
                for index in 0..self.exits[label.0 as usize].len() {
                    self.mark(self.exits[label.0 as usize][index]);
                }
            }
            match op {
                Op::Phi => self.spread_from_phi(place),
                // Their operands live only through the phis that they are passed to.
                Op::Exit(_) | Op::Loop(_) => {}
                _ => {
                    let mut operands = function.operands(inst);
                    while let [operand, rest @ ..] = operands {
                        operands = rest;
                        self.mark_value(*operand);
                    }
                }
            }
        }
    }

    fn spread_from_phi(&mut self, Place { owner, operand, is_parameter }: Place) {
        let function = self.function;
        let head = owner.expect("a phi's construct");
        let label = function.insts[head].op.construct().expect("a construct");
        if is_parameter {
            self.mark_value(function.operand(head, operand as usize));
            if let Some(back_edge) = function.back_edge(label) {
                self.mark_value(function.operand(back_edge, operand as usize));
            }
        } else {
            for index in 0..self.exits[label.0 as usize].len() {
                self.mark_value(function.operand(self.exits[label.0 as usize][index], operand as usize));
            }
        }
    }
}

fn sweep(function: &mut Function, region: &mut Region, is_live: &[bool]) {
    let insts = region.as_mut_slice();
    let (mut read, mut kept) = (0, 0);
    while read < insts.len() {
        let inst = insts[read];
        read += 1;
        if !is_live[inst.0 as usize] && read < insts.len() {
            if !matches!(function.insts[inst].op, Op::Watch(_)) {
                continue;
            }
            if matches!(function.operands(inst), [Value::Inst(watched)] if !is_live[watched.0 as usize]) {
                function.insts[inst].operands.count = 0;
            }
        }
        insts[kept] = inst;
        kept += 1;
        let op = function.insts[inst].op;
        if let Op::Exit(_) | Op::Continue(_) | Op::Loop(_) = op {
            drop_dead_arguments(function, inst, is_live);
        }
        if let Some(label) = op.construct() {
            let mut regions = std::mem::take(&mut function.constructs[label].regions);
            regions.iter_mut().for_each(|inner| sweep(function, inner, is_live));
            function.constructs[label].regions = regions;
        }
    }
    region.truncate(kept);
}

fn drop_dead_arguments(function: &mut Function, inst: InstId, is_live: &[bool]) {
    let start = function.insts[inst].operands.start as usize;
    let mut kept = 0;
    for index in 0..function.insts[inst].operands.count as usize {
        if is_live[function.receivers(inst)[index].0 as usize] {
            function.operand_pool[start + kept] = function.operand_pool[start + index];
            kept += 1;
        }
    }
    function.insts[inst].operands.count = kept as u32;
}
