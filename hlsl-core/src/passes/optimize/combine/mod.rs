//! Replaces several instructions with one that computes the same, where nothing else uses the ones that go.
//!
//! Folding cannot do this, since it does not know what will be used later. The result hides from folding what each lane
//! is, so this pass runs after it, once.
//!
//! ```text
//! %1 = ShiftRight %0, 8
//! %2 = And %1, 255      =>      %2 = ExtractBits %0, 8, 8
//! ```

mod arithmetic;
mod lanes;
mod stores;

use crate::base::handle::table;
use crate::ir::{Builder, Edit, Effect, Function, InstId, Op, Type, Value, edit};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, .. } = context;
    let mut uses = Uses { list: table(Use { count: 0, region: 0 }, function.insts.len()), regions: 0 };
    uses.survey(function, &function.body);
    let (mut stores, mut has_changed) = (stores::Run::default(), false);
    edit(module, function, &mut |builder, inst| {
        let combiner = &mut Combiner { builder, uses: &mut uses, inst };
        let op = combiner.builder.function.insts[inst].op;
        let whole = stores.follow(combiner, op);
        let combined = match op {
            Op::Binary(op) => combiner.binary(op),
            Op::Construct => combiner.construct(),
            Op::Shuffle(_) | Op::Extract(_) => combiner.narrow(),
            _ => whole,
        };
        let Some(combined) = combined else { return Edit::Keep };
        has_changed = true;
        combiner.replace(combined)
    });
    if has_changed {
        edit(module, function, &mut |builder, inst| uses.sweep(&mut builder.function, inst));
    }
    Ok(has_changed)
}

struct Uses {
    list: Vec<Use>,
    regions: u32,
}

#[derive(Clone, Copy)]
struct Use {
    /// How many instructions take the value. It is [`DEAD`] once this pass has removed the last of them.
    count: u32,
    region: u32,
}

const DEAD: u32 = u32::MAX;

impl Uses {
    fn of(&mut self, inst: InstId) -> &mut Use {
        &mut self.list.as_mut_slice()[inst.0 as usize]
    }

    fn survey(&mut self, function: &Function, mut region: &[InstId]) {
        self.regions += 1;
        let number = self.regions;
        while let [inst, rest @ ..] = region {
            region = rest;
            self.of(*inst).region = number;
            let op = function.insts[*inst].op;
            if !matches!(op, Op::DebugValue(_)) {
                self.retain(function.operands(*inst));
            }
            if let Some(label) = op.construct() {
                function.constructs[label].regions.iter().for_each(|inner| self.survey(function, inner));
            }
        }
    }

    fn retain(&mut self, mut values: &[Value]) {
        while let [value, rest @ ..] = values {
            values = rest;
            if let Value::Inst(used) = *value {
                self.of(used).count += 1;
            }
        }
    }

    /// Notes that `inst` goes, and with it each pure instruction that only it used.
    fn release(&mut self, function: &Function, inst: InstId) {
        self.of(inst).count = DEAD;
        for operand in function.operands(inst) {
            if let Value::Inst(used) = *operand {
                self.of(used).count -= 1;
                if self.of(used).count == 0 && matches!(function.insts[used].op.effect(), Effect::Pure) {
                    self.release(function, used);
                }
            }
        }
    }

    fn sweep(&mut self, function: &mut Function, inst: InstId) -> Edit {
        if let Op::DebugValue(_) = function.insts[inst].op
            && matches!(*function.operands(inst), [Value::Inst(watched)] if self.of(watched).count == DEAD)
        {
            function.insts[inst].operands.count = 0;
        }
        if self.of(inst).count == DEAD { Edit::Remove } else { Edit::Keep }
    }
}

/// Looks at one instruction. A rule gives the value to take its place, and must pass on to that value whatever it does
/// not mean to remove.
struct Combiner<'c, 'm> {
    builder: &'c mut Builder<'m>,
    uses: &'c mut Uses,
    inst: InstId,
}

impl Combiner<'_, '_> {
    /// The instruction that gives `value`, if it has one user and stands in the same region as that.
    fn sole(&mut self, value: Value) -> Option<(Op, InstId)> {
        let Value::Inst(inst) = value else { return None };
        let Use { count, region } = *self.uses.of(inst);
        if count == 1 && region == self.uses.of(self.inst).region {
            self.builder.function.definition(value)
        } else {
            None
        }
    }

    fn operand(&self, inst: InstId, index: usize) -> Value {
        self.builder.function.operand(inst, index)
    }

    fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let region = self.uses.of(self.inst).region;
        self.uses.retain(operands);
        self.uses.list.push(Use { count: 0, region });
        self.builder.emit(op, ty, operands)
    }

    /// Emits arithmetic that has the precision of `original`.
    fn emit_like(&mut self, original: InstId, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.builder.precision = self.builder.function.insts[original].precision;
        let value = self.emit(op, ty, operands);
        self.builder.precision = Default::default();
        value
    }

    fn replace(&mut self, value: Value) -> Edit {
        if let Value::Inst(new) = value {
            self.uses.of(new).count += self.uses.of(self.inst).count;
        }
        self.uses.release(&self.builder.function, self.inst);
        Edit::Replace(value)
    }
}
