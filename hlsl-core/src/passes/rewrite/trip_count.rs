//! Finds how often a loop can run, by running the part of it that depends on constants alone.

use crate::base::limits;
use crate::gpu::number::{BinaryOp, Number, NumberKind};
use crate::ir::{Constants, Function, InstId, Op, Value};
use crate::passes::analysis::promotion::Promotion;
use crate::passes::fold::evaluate_lane;

/// The most instructions that are looked at for one value.
const STEPS: u32 = 64;

/// How many times at most the body of the loop `head` is entered, if that is known and `fuel` pays for as many copies.
/// `outer_values` tells what the instructions before the loop have folded to. Trying takes some fuel too.
pub(super) fn trip_count(
    function: &Function,
    head: InstId,
    locals: &Promotion,
    outer_values: &[Value],
    constants: &Constants,
    fuel: &mut usize,
) -> Option<usize> {
    let label = function.insts[head].op.construct()?;
    let (construct, back_edge) = (&function.constructs[label], function.back_edge(label)?);
    let mut run =
        Run { function, head, locals, outer_values, constants, parameters: Vec::new(), steps: 0, has_answer: false };
    let guards: Vec<_> = construct.regions[0].iter().filter_map(|inst| Guard::at(function, *inst)).collect();
    run.parameters = construct
        .parameters
        .iter()
        .zip(function.operands(head))
        .filter_map(|(phi, first)| Some(Known { phi: *phi, number: run.evaluate(*first)? }))
        .collect();
    let size = (locals.end(label) - locals.position(head)) as usize;
    for trips in 1..=limits::UNROLLED_ITERATIONS + 1 {
        *fuel = fuel.checked_sub(1).filter(|fuel| *fuel >= trips * size)?;
        run.has_answer = false;
        if guards.iter().any(|guard| run.evaluate(guard.condition) == Some(Number::bool(guard.leaves_on))) {
            *fuel -= trips * size;
            return Some(trips);
        }
        if !run.has_answer {
            return None;
        }
        let mut next = Vec::new();
        for (phi, value) in construct.parameters.iter().zip(function.operands(back_edge)) {
            next.extend(run.evaluate(*value).map(|number| Known { phi: *phi, number }));
        }
        run.parameters = next;
    }
    None
}

/// An `if` in the loop's own region, of which one arm leaves the loop.
struct Guard {
    condition: Value,
    leaves_on: bool,
}

impl Guard {
    fn at(function: &Function, inst: InstId) -> Option<Self> {
        let Op::If(label) = function.insts[inst].op else { return None };
        let arms = &function.constructs[label].regions;
        let leaving = arms.iter().position(|arm| function.terminator(arm) != Op::Exit(label))?;
        Some(Self { condition: function.operand(inst, 0), leaves_on: leaving == 0 })
    }
}

struct Known {
    phi: InstId,
    number: Number,
}

struct Run<'f> {
    function: &'f Function,
    head: InstId,
    locals: &'f Promotion,
    outer_values: &'f [Value],
    constants: &'f Constants,
    /// The instructions whose value in this iteration is known.
    parameters: Vec<Known>,
    steps: u32,
    /// Some comparison has been decided.
    has_answer: bool,
}

impl Run<'_> {
    fn evaluate(&mut self, value: Value) -> Option<Number> {
        self.steps = STEPS;
        self.scalar(value)
    }

    fn scalar(&mut self, value: Value) -> Option<Number> {
        let Value::Inst(inst) = value else { return self.constants.as_number(value) };
        if self.locals.position(inst) < self.locals.position(self.head) {
            return self.constants.as_number(self.outer_values[inst.0 as usize]);
        }
        self.steps = self.steps.checked_sub(1)?;
        let data = &self.function.insts[inst];
        match (data.op, self.function.operands(inst)) {
            _ if !data.ty.has_lanes() || data.ty.is_vector() => None,
            (Op::Phi, _) => self.parameters.iter().find(|known| known.phi == inst).map(|known| known.number),
            (Op::Extract(lane), &[Value::Inst(vector)])
                if self.locals.position(vector) < self.locals.position(self.head) =>
            {
                self.constants.lane(self.outer_values[vector.0 as usize], u8::try_from(lane).ok()?)
            }
            // One operand alone can decide the result of these.
            (Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)), &[left, right])
                if data.ty.lane_kind() == NumberKind::Bool =>
            {
                let deciding = Some(Number::bool(op == BinaryOp::Or));
                let (left, right) = (self.scalar(left), self.scalar(right));
                if left == deciding || right == deciding { deciding } else { left.and(right) }
            }
            (op, operands) => {
                let numbers: Option<Vec<_>> = operands.iter().map(|operand| self.scalar(*operand)).collect();
                let result = evaluate_lane(op, data.ty, &numbers?)?;
                self.has_answer |= result.kind == NumberKind::Bool;
                Some(result)
            }
        }
    }
}
