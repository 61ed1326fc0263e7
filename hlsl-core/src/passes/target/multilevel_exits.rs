//! Leaves only the exits that SPIR-V has: from the nearest loop, and from the nearest switch or block inside that.
//!
//! Any other exit leaves the nearest of these with a flag, which is tested after it. One from a block that ends the
//! entry function returns instead.

use crate::gpu::hints::BranchHint;
use crate::gpu::number::Number;
use crate::ir::{Construct, ConstructKind, Function, Inst, InstId, Label, Module, Op, Region, Type, Value};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, target, .. } = context;
    if is_plain(function, &function.body, None) {
        return Ok(false);
    }
    let nearest_only = !target.native_spirv;
    let mut body = std::mem::take(&mut function.body);
    if function.result == Type::VOID && function.terminator(&body) == Op::Return {
        return_early(function, &mut body);
    }
    absorb_blocks(function, &mut body);
    let depths = vec![0; function.insts.len()];
    function.body = Router { module, function, nearest_only, enclosing: Vec::new(), depths }.region(body);
    Ok(true)
}

fn is_exit(inst: &Inst) -> bool {
    matches!(inst.op, Op::Exit(_))
}

/// Whether `region` holds no block, and its exits leave only an `if` or the `nearest` loop or switch.
fn is_plain(function: &Function, mut region: &[InstId], nearest: Option<Label>) -> bool {
    while let [inst, rest @ ..] = region {
        region = rest;
        let (label, nearest) = match function.insts[*inst].op {
            Op::Block(_) => return false,
            Op::Exit(label) => {
                return nearest == Some(label) || matches!(function.constructs[label].kind, ConstructKind::If(_));
            }
            Op::If(label) => (label, nearest),
            Op::Switch(label) | Op::Loop(label) => (label, Some(label)),
            _ => continue,
        };
        if !function.constructs[label].regions.iter().all(|inner| is_plain(function, inner, nearest)) {
            return false;
        }
    }
    true
}

/// Turns the exits of a block that ends `region` into returns. Nothing may be left to run after `region`.
fn return_early(function: &mut Function, region: &mut Region) {
    let [.., last, end] = region[..] else { return };
    let op @ (Op::If(label) | Op::Block(label)) = function.insts[last].op else { return };
    let mut regions = std::mem::take(&mut function.constructs[label].regions);
    for inner in &mut regions {
        if function.terminator(inner) == Op::Exit(label) {
            return_early(function, inner);
        }
    }
    if let Op::If(_) = op {
        function.constructs[label].regions = regions;
        return;
    }
    let mut contents = Vec::new();
    function.list(&regions[0], &is_exit, &mut contents);
    for inst in contents {
        if function.insts[inst].op == Op::Exit(label) {
            function.insts[inst].op = Op::Return;
        }
    }
    region.truncate(region.len() - 2);
    region.append(&mut regions[0]);
    if let Op::Return = function.terminator(region) {
        region.pop();
        region.push(end);
    }
}

/// Drops each block whose only early exits are from a loop, switch or block that it ends with. They leave that instead.
fn absorb_blocks(function: &mut Function, region: &mut Region) {
    for inst in std::mem::take(region) {
        if let Some(label) = function.insts[inst].op.construct() {
            let mut regions = std::mem::take(&mut function.constructs[label].regions);
            regions.iter_mut().for_each(|inner| absorb_blocks(function, inner));
            if matches!(function.insts[inst].op, Op::Block(_)) && absorb(function, label, &regions[0]) {
                region.extend(&regions[0][..regions[0].len() - 1]);
                continue;
            }
            function.constructs[label].regions = regions;
        }
        region.push(inst);
    }
}

fn absorb(function: &mut Function, block: Label, region: &[InstId]) -> bool {
    let [before @ .., last, end] = region else { return false };
    let (Op::Loop(inner) | Op::Switch(inner) | Op::Block(inner)) = function.insts[*last].op else { return false };
    let mut contents = Vec::new();
    function.list(before, &is_exit, &mut contents);
    let ends_plainly = matches!(function.insts[*end].op, Op::Unreachable) || function.insts[*end].op == Op::Exit(block);
    if !ends_plainly || contents.iter().any(|inst| function.insts[*inst].op == Op::Exit(block)) {
        return false;
    }
    contents.clear();
    function.list(&[*last], &is_exit, &mut contents);
    let results = std::mem::take(&mut function.constructs[block].results);
    let own_results = std::mem::replace(&mut function.constructs[inner].results, results);
    let own_result = |value: &Value| own_results.iter().position(|phi| Value::Inst(*phi) == *value);
    let passed: Vec<_> = function.operands(*end).iter().map(|value| own_result(value).ok_or(*value)).collect();
    for exit in contents {
        if function.insts[exit].op == Op::Exit(inner) {
            let arguments: Vec<_> = passed
                .iter()
                .map(|passed| passed.map_or_else(|value| value, |index| function.operand(exit, index)))
                .collect();
            function.set_operands(exit, &arguments);
        } else if function.insts[exit].op == Op::Exit(block) {
            function.insts[exit].op = Op::Exit(inner);
        }
    }
    true
}

/// A loop, switch or block that is open.
struct Breakable {
    label: Label,
    nearest_loop: Option<Label>,
    own_exits: Vec<InstId>,
    /// The exits that must leave this on their way to a construct further out.
    crossings: Vec<Crossing>,
}

struct Crossing {
    target: Label,
    exits: Vec<InstId>,
}

struct Router<'r> {
    module: &'r mut Module,
    function: &'r mut Function,
    nearest_only: bool,
    enclosing: Vec<Breakable>,
    /// For each value, how many breakable constructs are around it.
    depths: Vec<usize>,
}

impl Router<'_> {
    fn region(&mut self, region: Region) -> Region {
        let mut out = Vec::with_capacity(region.len());
        for inst in region {
            out.push(inst);
            self.depths[inst.0 as usize] = self.enclosing.len();
            match self.function.insts[inst].op {
                Op::Exit(target) => self.note_exit(inst, target),
                Op::If(label) => self.regions(label),
                op @ (Op::Switch(label) | Op::Loop(label) | Op::Block(label)) => {
                    let outer_loop =
                        self.enclosing.last().and_then(|outer| outer.nearest_loop).filter(|_| !self.nearest_only);
                    let nearest_loop = if let Op::Loop(_) = op { Some(label) } else { outer_loop };
                    self.enclosing.push(Breakable {
                        label,
                        nearest_loop,
                        own_exits: Vec::new(),
                        crossings: Vec::new(),
                    });
                    self.regions(label);
                    let closed = self.enclosing.pop().expect("the construct");
                    self.function.constructs[label]
                        .results
                        .iter()
                        .for_each(|phi| self.depths[phi.0 as usize] = self.enclosing.len());
                    self.reroute(inst, closed, &mut out);
                    if self.function.terminator(&out).ends_region() {
                        break;
                    }
                }
                _ => {}
            }
        }
        out
    }

    fn regions(&mut self, label: Label) {
        let construct = &mut self.function.constructs[label];
        for phi in construct.parameters.iter().chain(&construct.results) {
            self.depths[phi.0 as usize] = self.enclosing.len();
        }
        let regions = std::mem::take(&mut construct.regions);
        self.function.constructs[label].regions = regions.into_iter().map(|inner| self.region(inner)).collect();
    }

    fn note_exit(&mut self, exit: InstId, target: Label) {
        if let ConstructKind::If(_) = self.function.constructs[target].kind {
            return;
        }
        let nearest = self.enclosing.last_mut().expect("the target");
        if nearest.label == target || nearest.nearest_loop == Some(target) {
            let target = self.enclosing.iter_mut().rfind(|open| open.label == target).expect("the target");
            target.own_exits.push(exit);
        } else if let Some(crossing) = nearest.crossings.iter_mut().find(|crossing| crossing.target == target) {
            crossing.exits.push(exit);
        } else {
            nearest.crossings.push(Crossing { target, exits: vec![exit] });
        }
    }

    /// Makes the exits that cross `closed` its own, and appends to `out` what takes them further.
    fn reroute(&mut self, head: InstId, closed: Breakable, out: &mut Region) {
        let Breakable { label, own_exits, crossings, .. } = closed;
        if crossings.is_empty() {
            return;
        }
        let origin = self.function.insts[head].origin;
        let own_results = self.function.constructs[label].results.len();
        let mut passed: Vec<Vec<Passed>> = Vec::new();
        for (index, crossing) in crossings.iter().enumerate() {
            let mut passes = Vec::new();
            let arguments = self.carry(label, crossing, &mut passes);
            let onward = self.function.add(Op::Exit(crossing.target), Type::VOID, &arguments, origin);
            self.note_exit(onward, crossing.target);
            if own_exits.is_empty() && index + 1 == crossings.len() {
                out.push(onward);
            } else {
                passes.push(Passed { result: self.function.constructs[label].results.len(), operand: None });
                let flag = self.add_result(label, Type::BOOL);
                let guard = self.function.constructs.push(Construct::new(ConstructKind::If(BranchHint::None)));
                let stay = self.function.add(Op::Exit(guard), Type::VOID, &[], origin);
                self.function.constructs[guard].regions = vec![vec![onward], vec![stay]];
                out.push(self.function.add(Op::If(guard), Type::VOID, &[flag], origin));
            }
            passed.push(passes);
        }
        let results = &self.function.constructs[label].results;
        let zero = |phi: &InstId| {
            Value::Constant(self.module.constants.zero(&self.module.types, self.function.insts[*phi].ty))
        };
        let zeros: Vec<_> = results.iter().map(zero).collect();
        let raised = Value::Constant(self.module.constants.number(Number::bool(true)));
        for exit in own_exits {
            let arguments = [self.function.operands(exit), &zeros[own_results..]].concat();
            self.function.set_operands(exit, &arguments);
        }
        for (crossing, passes) in crossings.iter().zip(passed) {
            for &exit in &crossing.exits {
                let mut arguments = zeros.clone();
                for Passed { result, operand } in &passes {
                    arguments[*result] = operand.map_or(raised, |operand| self.function.operand(exit, operand));
                }
                self.function.set_operands(exit, &arguments);
                self.function.insts[exit].op = Op::Exit(label);
            }
        }
    }

    /// The operands of the exit that takes `crossing` further. Those that come from inside `label` become results.
    fn carry(&mut self, label: Label, crossing: &Crossing, passes: &mut Vec<Passed>) -> Vec<Value> {
        let mut arguments = self.function.operands(crossing.exits[0]).to_vec();
        for (operand, argument) in arguments.iter_mut().enumerate() {
            let is_inside =
                matches!(*argument, Value::Inst(inst) if self.depths[inst.0 as usize] > self.enclosing.len());
            if is_inside || crossing.exits.iter().any(|exit| self.function.operand(*exit, operand) != *argument) {
                passes.push(Passed { result: self.function.constructs[label].results.len(), operand: Some(operand) });
                *argument = self.add_result(label, self.module.value_type(self.function, *argument));
            }
        }
        arguments
    }

    fn add_result(&mut self, label: Label, ty: Type) -> Value {
        let phi = self.function.add(Op::Phi, ty, &[], crate::ir::Origin::at(self.function.span));
        self.depths.resize(self.function.insts.len(), self.enclosing.len());
        self.function.constructs[label].results.push(phi);
        Value::Inst(phi)
    }
}

/// A result that a crossing exit gives a value: one of its own operands, or else `true` for its flag.
struct Passed {
    result: usize,
    operand: Option<usize>,
}
