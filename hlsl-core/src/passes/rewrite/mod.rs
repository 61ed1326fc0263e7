//! Copies a function through the [`Folder`]. On the way locals become values, branches on constants fold, small
//! `if`s become selections, and `[unroll]` loops unroll.

mod branches;
mod loops;
mod merge;
mod trip_count;
mod variables;

use self::merge::{Merger, Target};
use self::variables::Variables;
use super::analysis::promotion::Promotion;
use super::context::Pending;
use super::fold::{Folder, Inexact};
use super::{Budget, Context, LimitExceeded, Outcome};
use crate::base::handle::table;
use crate::ir::{Function, InstId, Label, Local, Op, Type, Value};

/// Replaces the function with a simpler copy, and notes in [`Context::pending`] what is worth doing next.
pub(super) fn run(context: &mut Context, inexact: Inexact) -> Outcome {
    let is_entry = context.is_final();
    let Context { module, function: source, budget, pending, promotion, .. } = context;
    let locals = &promotion.take().unwrap_or_else(|| Promotion::analyze(module, source, is_entry));
    let mut rewriter = Rewriter {
        source,
        locals,
        largest: source.size() + budget.instructions,
        budget,
        folder: Folder::new(module, source, inexact, locals.wide_structs),
        merger: Merger::default(),
        variables: Variables::new(source.locals.len()),
        values: table(Value::Literal(0), source.insts.len()),
        kept_locals: table(None, source.locals.len()),
        targets: (0..source.constructs.len()).map(|_| None).collect(),
        operands: Vec::new(),
        is_unfinished: false,
    };
    rewriter.region(&source.body)?;
    let Rewriter { folder: Folder { function, region: body, has_missed_fold, .. }, merger, is_unfinished, .. } =
        rewriter;
    *source = Function { body, ..function };
    merger.bypass_invariants(source);
    *pending = Pending { simplify: is_unfinished, dead_code: true, fast_math: has_missed_fold };
    Ok(true)
}

struct Rewriter<'r> {
    source: &'r Function,
    locals: &'r Promotion,
    budget: &'r mut Budget,
    /// The size past which the new function is refused.
    largest: usize,
    folder: Folder<'r>,
    merger: Merger,
    variables: Variables,
    /// What the source's instructions, its locals that stay in memory, and its open constructs have become.
    values: Vec<Value>,
    kept_locals: Vec<Option<Value>>,
    targets: Vec<Option<Target>>,
    /// Spare room for one instruction's operands.
    operands: Vec<Value>,
    is_unfinished: bool,
}

/// Whether control can go on after what was just rewritten. If not, the current region has been ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    GoesOn,
    Ended,
}

impl Rewriter<'_> {
    /// Rewrites `region` to the end of the current one.
    fn region(&mut self, region: &[InstId]) -> Result<(), LimitExceeded> {
        if let Some(end) = self.until_end(region)? {
            self.end_region(end);
        }
        Ok(())
    }

    /// Rewrites all of `region` but its last instruction, which it returns unless control cannot reach it.
    fn until_end(&mut self, mut region: &[InstId]) -> Result<Option<InstId>, LimitExceeded> {
        while let [inst, rest @ ..] = region {
            region = rest;
            let data = &self.source.insts[*inst];
            (self.folder.origin, self.folder.precision) = (data.origin, data.precision);
            let flow = match data.op {
                _ if rest.is_empty() => return Ok(Some(*inst)),
                Op::If(label) => self.branch(*inst, label)?,
                Op::Switch(label) => self.switch(*inst, label)?,
                Op::Block(label) => self.block(label, &self.source.constructs[label].regions[0])?,
                Op::Loop(label) => self.repeat(*inst, label)?,
                op => {
                    self.values.as_mut_slice()[inst.0 as usize] = self.instruction(*inst, op, data.ty);
                    Flow::GoesOn
                }
            };
            if self.folder.function.size() > self.largest {
                return Err(LimitExceeded::TooLarge(data.origin.span));
            }
            if let Flow::Ended = flow {
                break;
            }
        }
        Ok(None)
    }

    fn instruction(&mut self, inst: InstId, op: Op, ty: Type) -> Value {
        if let Op::Access | Op::Load | Op::Store = op {
            let pointer = self.source.operand(inst, 0);
            if let Some(local) = self.locals.promoted(pointer) {
                match op {
                    Op::Load => return self.read(pointer),
                    Op::Store => {
                        let value = self.value(self.source.operand(inst, 1));
                        let whole = self.written(pointer, value);
                        self.variables.set(local, whole);
                    }
                    _ => {}
                }
                return pointer;
            }
        }
        match *self.source.operands(inst) {
            [only] => {
                let operands = [self.value(only)];
                self.folder.emit(op, ty, &operands)
            }
            [first, second] => {
                let operands = [self.value(first), self.value(second)];
                self.folder.emit(op, ty, &operands)
            }
            _ => self.instruction_of_many(inst, op, ty),
        }
    }

    fn instruction_of_many(&mut self, inst: InstId, op: Op, ty: Type) -> Value {
        let mut operands = std::mem::take(&mut self.operands);
        operands.clear();
        self.push_operands(inst, &mut operands);
        let value = self.folder.emit(op, ty, &operands);
        self.operands = operands;
        value
    }

    /// What is behind a pointer of the source into a local that is now a value.
    fn read(&mut self, pointer: Value) -> Value {
        match pointer {
            Value::Inst(access) => {
                let whole = self.read(self.source.operand(access, 0));
                let index = self.value(self.source.operand(access, 1));
                self.folder.index(whole, index)
            }
            Value::Local(local) => match self.variables.get(local) {
                Some(value) => value,
                None => self.folder.undefined(self.source.locals[local].ty),
            },
            _ => unreachable!("{pointer:?} points into no local"),
        }
    }

    /// The whole of such a local, after `value` is stored behind `pointer`.
    fn written(&mut self, mut pointer: Value, mut value: Value) -> Value {
        while let Value::Inst(access) = pointer {
            pointer = self.source.operand(access, 0);
            let whole = self.read(pointer);
            let index = self.value(self.source.operand(access, 1));
            value = self.folder.insert_at(whole, index, value);
        }
        value
    }

    fn end_region(&mut self, end: InstId) {
        match self.source.insts[end].op {
            Op::Exit(label) => self.exit(end, label),
            op => {
                let operands = self.operands_of(end);
                self.folder.append(op, Type::VOID, &operands);
            }
        }
    }

    /// Takes the operands of `exit` as the results of its construct, which is not in the new function.
    fn bind_results(&mut self, exit: InstId, label: Label) {
        for (index, result) in self.source.constructs[label].results.iter().enumerate() {
            self.values[result.0 as usize] = self.value(self.source.operand(exit, index));
        }
    }

    fn value(&mut self, value: Value) -> Value {
        match value {
            Value::Inst(inst) => self.values.as_slice()[inst.0 as usize],
            Value::Local(local) => *self.kept_locals[local.0 as usize].get_or_insert_with(|| {
                Value::Local(self.folder.function.add_local(Local::clone(&self.source.locals[local]), 0))
            }),
            other => other,
        }
    }

    fn push_operands(&mut self, inst: InstId, into: &mut Vec<Value>) {
        let mut operands = self.source.operands(inst);
        while let [operand, rest @ ..] = operands {
            operands = rest;
            into.push(self.value(*operand));
        }
    }

    fn operands_of(&mut self, inst: InstId) -> Vec<Value> {
        let mut operands = Vec::new();
        self.push_operands(inst, &mut operands);
        operands
    }
}
