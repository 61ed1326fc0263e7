//! Computes the lanes of a vector together where the source computes them one by one, and leaves out lanes that are
//! only thrown away. No lane's arithmetic changes, and none is added.
//!
//! ```text
//! %1 = Convert %x
//! %2 = Convert %y                %1 = Construct %x, %y
//! %3 = Construct %1, %2    =>    %3 = Convert %1
//! ```

use super::Combiner;
use crate::gpu::number::BinaryOp;
use crate::ir::{InstId, Op, Type, Value};

/// How many operations deep a rule looks. It bounds the work for each instruction.
const DEEPEST: u32 = 8;

/// Scalars that are to become the lanes of one vector.
#[derive(Clone, Copy)]
struct Column {
    scalars: [Value; 4],
    count: usize,
}

/// How to make the vector of a [`Column`].
enum Packing {
    Constant,
    /// The scalars are these lanes of one vector.
    Swizzle(Value, [u8; 4]),
    /// The scalars are the same operation, of which this is the first.
    Together(InstId),
    Construct,
}

/// One way to pack, and how many instructions it adds. That is negative where it removes more.
struct Plan {
    packing: Packing,
    cost: i32,
}

const IN_ORDER: [u8; 4] = [0, 1, 2, 3];

impl Combiner<'_, '_> {
    pub(super) fn construct(&mut self) -> Option<Value> {
        let ty = self.builder.function.insts[self.inst].ty;
        if !ty.is_vector() {
            return None;
        }
        let count = usize::from(ty.lane_count());
        let mut whole = Column { scalars: [Value::Literal(0); 4], count };
        whole.scalars[..count].copy_from_slice(self.builder.function.operands(self.inst));
        if self.plan(&whole, DEEPEST).cost < 1 {
            return Some(self.pack(&whole, DEEPEST));
        }
        // The first lanes can be packed alone, since SPIR-V builds a vector from shorter ones at no cost.
        let mut starts = (2..count).rev().map(|count| Column { count, ..whole });
        let start = starts.find(|start| self.plan(start, DEEPEST).cost < 0)?;
        if let Packing::Swizzle(vector, picks) = self.plan(&start, DEEPEST).packing
            && self.is_whole(vector, &picks[..start.count])
        {
            return None;
        }
        let vector = self.pack(&start, DEEPEST);
        for lane in 0..start.count {
            whole.scalars[lane] = self.emit(Op::Extract(lane as u32), Type::scalar(ty.lane_kind()), &[vector]);
        }
        Some(self.emit(Op::Construct, ty, &whole.scalars[..count]))
    }

    fn is_whole(&mut self, vector: Value, picks: &[u8]) -> bool {
        *picks == IN_ORDER[..self.builder.type_of(vector).lane_count().into()]
    }

    fn plan(&mut self, column: &Column, depth: u32) -> Plan {
        let scalars = &column.scalars[..column.count];
        let plan = match self.builder.function.definition(scalars[0]) {
            None if scalars.iter().all(|scalar| matches!(scalar, Value::Constant(_))) => {
                Some(Plan { packing: Packing::Constant, cost: 0 })
            }
            Some((Op::Extract(_), first)) => self.plan_swizzle(scalars, self.operand(first, 0)),
            Some((_, first)) if depth > 0 && self.is_lanewise(first) => self.plan_together(column, first, depth),
            _ => None,
        };
        plan.unwrap_or(Plan { packing: Packing::Construct, cost: 1 })
    }

    fn plan_swizzle(&mut self, scalars: &[Value], vector: Value) -> Option<Plan> {
        let (mut picks, mut cost) = ([0; 4], 0);
        for (pick, &scalar) in picks.iter_mut().zip(scalars) {
            let (Op::Extract(lane), extract) = self.builder.function.definition(scalar)? else { return None };
            if self.operand(extract, 0) != vector || !self.builder.type_of(vector).is_vector() {
                return None;
            }
            *pick = lane as u8;
            cost -= i32::from(self.uses.of(extract).count == 1);
        }
        cost += i32::from(!self.is_whole(vector, &picks[..scalars.len()]));
        Some(Plan { packing: Packing::Swizzle(vector, picks), cost })
    }

    fn plan_together(&mut self, column: &Column, first: InstId, depth: u32) -> Option<Plan> {
        let (model, operand_type) = (self.builder.function.insts[first], self.builder.type_of(self.operand(first, 0)));
        for &scalar in &column.scalars[..column.count] {
            let (op, inst) = self.sole(scalar)?;
            if op != model.op
                || self.builder.function.insts[inst].precision != model.precision
                || self.builder.type_of(self.operand(inst, 0)) != operand_type
            {
                return None;
            }
        }
        let scales = matches!(model.op, Op::Binary(BinaryOp::Multiply)) && operand_type.lane_kind().is_float();
        let mut cost = 1 - column.count as i32;
        for index in 0..model.operands.count as usize {
            let operands = self.operands_of(column, index);
            let scalars = &operands.scalars[..operands.count];
            // SPIR-V multiplies a vector of floats by a scalar in one instruction.
            if !(scales && scalars.iter().all(|scalar| *scalar == scalars[0])) {
                cost += self.plan(&operands, depth - 1).cost;
            }
        }
        (cost < 1).then_some(Plan { packing: Packing::Together(first), cost })
    }

    /// Whether each lane of the result depends only on the same lane of each operand.
    fn is_lanewise(&mut self, inst: InstId) -> bool {
        let (op, ty) = (self.builder.function.insts[inst].op, self.builder.function.insts[inst].ty);
        match op {
            Op::Unary(_) | Op::Binary(_) | Op::Convert | Op::Select => true,
            Op::Bitcast => self.builder.type_of(self.operand(inst, 0)).lane_count() == ty.lane_count(),
            _ => op.is_lanewise_math(),
        }
    }

    /// The operand at `index` of each scalar's instruction.
    fn operands_of(&self, column: &Column, index: usize) -> Column {
        let mut operands = *column;
        for scalar in &mut operands.scalars[..column.count] {
            if let Value::Inst(inst) = *scalar {
                *scalar = self.operand(inst, index);
            }
        }
        operands
    }

    fn pack(&mut self, column: &Column, depth: u32) -> Value {
        let scalars = &column.scalars[..column.count];
        let ty = Type::vector(self.builder.type_of(scalars[0]).lane_kind(), column.count as u8);
        match self.plan(column, depth).packing {
            Packing::Constant => self.builder.construct(ty, scalars),
            Packing::Swizzle(vector, picks) if self.is_whole(vector, &picks[..column.count]) => vector,
            Packing::Swizzle(vector, picks) => self.emit(Op::Shuffle(picks), ty, &[vector, vector]),
            Packing::Construct => self.emit(Op::Construct, ty, scalars),
            Packing::Together(first) => {
                let (data, mut operands) = (self.builder.function.insts[first], [scalars[0]; 3]);
                let operands = &mut operands[..data.operands.count as usize];
                for (index, operand) in operands.iter_mut().enumerate() {
                    *operand = self.pack(&self.operands_of(column, index), depth - 1);
                }
                self.emit_like(first, data.op, ty, operands)
            }
        }
    }

    /// Takes the lanes that a shuffle or an extract keeps from the operands of what it takes them from.
    pub(super) fn narrow(&mut self) -> Option<Value> {
        let (data, vector) = (&self.builder.function.insts[self.inst], self.operand(self.inst, 0));
        let count = usize::from(data.ty.lane_count());
        let (picks, users) = match data.op {
            Op::Extract(lane) => ([lane as u8, 0, 0, 0], 1),
            Op::Shuffle(picks) if self.operand(self.inst, 1) == vector => (picks, 2),
            _ => return None,
        };
        let width = self.builder.type_of(vector);
        if !width.is_vector() || count >= width.lane_count().into() || self.cost_of_taking(vector, users, DEEPEST) > 0 {
            return None;
        }
        Some(self.take(vector, users, &picks.map(|pick| pick % width.lane_count())[..count], DEEPEST))
    }

    /// The instruction that gives `vector`, if it goes once its `users` have taken their lanes from its operands.
    fn consumed(&mut self, vector: Value, users: u32) -> Option<(Op, InstId)> {
        let (op, inst) = self.builder.function.definition(vector)?;
        let region = self.uses.of(self.inst).region;
        (self.uses.of(inst).count == users && self.uses.of(inst).region == region).then_some((op, inst))
    }

    /// How many instructions it adds at most to take some lanes of `vector`.
    fn cost_of_taking(&mut self, vector: Value, users: u32, depth: u32) -> i32 {
        match self.consumed(vector, users) {
            Some((Op::Construct | Op::Shuffle(_), _)) => 0,
            Some((_, inst)) if depth > 0 && self.is_lanewise(inst) => {
                let count = self.builder.function.insts[inst].operands.count as usize;
                (0..count).map(|index| self.cost_of_taking(self.operand(inst, index), 1, depth - 1)).sum::<i32>().min(1)
            }
            _ => i32::from(!matches!(vector, Value::Constant(_))),
        }
    }

    fn take(&mut self, vector: Value, users: u32, picks: &[u8], depth: u32) -> Value {
        let ty = Type::vector(self.builder.type_of(vector).lane_kind(), picks.len() as u8);
        let mut scalars = [vector; 4];
        match (vector, self.builder.function.definition(vector)) {
            (Value::Constant(constant), _) => {
                let module = &mut *self.builder.module;
                for (scalar, &pick) in scalars.iter_mut().zip(picks) {
                    *scalar = Value::Constant(module.constants.part(&module.types, constant, pick.into()));
                }
                self.builder.vector(&scalars[..picks.len()])
            }
            (_, Some((Op::Construct, inst))) => {
                for (scalar, &pick) in scalars.iter_mut().zip(picks) {
                    *scalar = self.operand(inst, pick.into());
                }
                if ty.is_vector() { self.emit(Op::Construct, ty, &scalars[..picks.len()]) } else { scalars[0] }
            }
            (_, Some((Op::Shuffle(inner), inst))) => {
                let (first, second, mut composed) = (self.operand(inst, 0), self.operand(inst, 1), [0; 4]);
                composed.iter_mut().zip(picks).for_each(|(lane, &pick)| *lane = inner[usize::from(pick)]);
                let (width, picks) = (self.builder.type_of(first).lane_count(), &mut composed[..picks.len()]);
                if picks.iter().all(|pick| *pick < width) {
                    self.take(first, 0, picks, 0)
                } else if picks.iter().all(|pick| *pick >= width) {
                    picks.iter_mut().for_each(|pick| *pick -= width);
                    self.take(second, 0, picks, 0)
                } else {
                    self.emit(Op::Shuffle(composed), ty, &[first, second])
                }
            }
            (_, Some((op, inst))) if self.cost_of_taking(vector, users, depth) < 1 => {
                let operands = &mut scalars[..self.builder.function.insts[inst].operands.count as usize];
                for (index, operand) in operands.iter_mut().enumerate() {
                    *operand = self.take(self.operand(inst, index), 1, picks, depth - 1);
                }
                self.emit_like(inst, op, ty, operands)
            }
            _ if self.is_whole(vector, picks) => vector,
            _ if !ty.is_vector() => self.emit(Op::Extract(picks[0].into()), ty, &[vector]),
            _ => {
                let mut all = [0; 4];
                all[..picks.len()].copy_from_slice(picks);
                self.emit(Op::Shuffle(all), ty, &[vector, vector])
            }
        }
    }
}
