//! Checks the IR's rules: scopes, the shape of regions, and types. A failure is a bug of ours.

use super::{ConstructKind, Function, InstId, Label, Module, Op, Type, TypeKind, Value, type_name};
use crate::gpu::number::NumberKind;

/// The first broken rule, if there is one.
pub(crate) fn validate(module: &mut Module, function: &Function) -> Result<(), String> {
    let states = vec![State::Unseen; function.insts.len()];
    Validator { module, function, states, enclosing: Vec::new() }.region(&function.body)
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    Visible,
    Gone,
}

struct Validator<'v> {
    module: &'v mut Module,
    function: &'v Function,
    states: Vec<State>,
    enclosing: Vec<Label>,
}

impl Validator<'_> {
    fn region(&mut self, region: &[InstId]) -> Result<(), String> {
        if region.is_empty() {
            return Err("a region is empty".into());
        }
        let function = self.function;
        for (position, &inst) in region.iter().enumerate() {
            let op = function.insts[inst].op;
            self.instruction(inst, position + 1 == region.len()).map_err(|rule| self.describe(inst, rule))?;
            if let Some(label) = op.construct() {
                let construct = &function.constructs[label];
                self.enclosing.push(label);
                self.set(&construct.parameters, State::Visible);
                construct.regions.iter().try_for_each(|inner| self.region(inner))?;
                self.set(&construct.parameters, State::Gone);
                self.enclosing.pop();
                self.set(&construct.results, State::Visible);
            }
            self.set(&[inst], State::Visible);
        }
        self.set(region, State::Gone);
        for label in region.iter().filter_map(|inst| function.insts[*inst].op.construct()) {
            self.set(&function.constructs[label].results, State::Gone);
        }
        Ok(())
    }

    fn set(&mut self, insts: &[InstId], state: State) {
        for inst in insts {
            self.states[inst.0 as usize] = state;
        }
    }

    fn operand_types(&mut self, inst: InstId) -> Vec<Type> {
        self.function.operands(inst).iter().map(|operand| self.module.type_of(self.function, *operand)).collect()
    }

    fn describe(&mut self, inst: InstId, rule: &str) -> String {
        let data = self.function.insts[inst];
        let operands: Vec<_> = self.operand_types(inst).iter().map(|ty| type_name(self.module, *ty)).collect();
        format!("{:?}({}) -> {}: {rule}", data.op, operands.join(", "), type_name(self.module, data.ty))
    }

    fn instruction(&mut self, inst: InstId, is_last: bool) -> Result<(), &'static str> {
        let is_hidden =
            |value: &Value| matches!(value, Value::Inst(used) if self.states[used.0 as usize] != State::Visible);
        let op = self.function.insts[inst].op;
        if self.states[inst.0 as usize] != State::Unseen {
            Err("it is placed twice")
        } else if self.function.operands(inst).iter().any(is_hidden) {
            Err("an operand is out of scope")
        } else if op.ends_region() != is_last {
            Err("exactly the last instruction must end its region")
        } else if !self.is_well_placed(op) {
            Err("it cannot stand here")
        } else {
            let operands = self.operand_types(inst);
            if self.has_right_types(inst, &operands) { Ok(()) } else { Err("the types do not fit") }
        }
    }

    fn is_well_placed(&self, op: Op) -> bool {
        let constructs = &self.function.constructs;
        match op {
            Op::Phi | Op::BreakIf(_) => false,
            Op::Exit(label) if !matches!(constructs[label].kind, ConstructKind::If(_)) => {
                self.enclosing.contains(&label)
            }
            Op::Exit(label) | Op::Continue(label) => self.enclosing.last() == Some(&label),
            Op::If(label) => constructs[label].regions.len() == 2,
            Op::Loop(label) | Op::Block(label) => constructs[label].regions.len() == 1,
            Op::Switch(label) => matches!(&constructs[label].kind,
                ConstructKind::Switch { cases, .. } if cases.len() == constructs[label].regions.len()),
            _ => true,
        }
    }

    fn has_right_types(&self, inst: InstId, operands: &[Type]) -> bool {
        let (types, function) = (&self.module.types, self.function);
        let ty = function.insts[inst].ty;
        let pass_to = |phis: &[InstId]| phis.iter().map(|phi| function.insts[*phi].ty).eq(operands.iter().copied());
        let is_index = |ty: Type| ty.has_lanes() && !ty.is_vector() && ty.lane_kind().is_integer();
        let has_part = |whole, index, part| index < types.part_count(whole) && types.part(whole, index) == part;
        let bits = |ty: Type| ty.lanes().map(|lanes| lanes.kind.bits() * u32::from(lanes.count));
        match (function.insts[inst].op, operands) {
            (Op::Unary(_), &[x]) => x == ty && ty.has_lanes(),
            (Op::Binary(op), &[left, right]) => {
                let result = if op.is_comparison() { left.with_kind(NumberKind::Bool) } else { left };
                left.has_lanes() && left == right && ty == result
            }
            (Op::Convert, &[x]) => x.has_lanes() && ty.has_lanes() && x.lane_count() == ty.lane_count(),
            (Op::Bitcast, &[x]) => x.has_lanes() && bits(x) == bits(ty),
            (Op::Select, &[test, a, b]) => {
                ty.has_lanes() && test == ty.with_kind(NumberKind::Bool) && a == ty && b == ty
            }
            (Op::Construct, _) => {
                operands.len() == types.part_count(ty) as usize
                    && operands.iter().zip(0..).all(|(part, index)| has_part(ty, index, *part))
            }
            (Op::Extract(index), &[whole]) => has_part(whole, index, ty),
            (Op::Insert(index), &[whole, part]) => whole == ty && has_part(whole, index, part),
            (Op::Index, &[whole, index]) => is_index(index) && types.part(whole, 0) == ty,
            (Op::InsertAt, &[whole, lane, index]) => whole == ty && has_part(whole, 0, lane) && is_index(index),
            (Op::Shuffle(picks), &[a, b]) => {
                [a, b, ty].iter().all(|vector| vector.is_vector() && vector.lane_kind() == ty.lane_kind())
                    && picks.iter().all(|pick| *pick < a.lane_count() + b.lane_count())
            }
            (Op::Access, &[pointer, index]) => {
                let member = self.module.constants.as_number(function.operand(inst, 1)).map_or(0, |index| index.bits);
                matches!(types.kind(pointer), TypeKind::Pointer(whole)
                    if is_index(index) && types.kind(ty) == TypeKind::Pointer(types.part(whole, member as u32)))
            }
            (Op::Load, &[pointer]) => types.kind(pointer) == TypeKind::Pointer(ty),
            (Op::Store, &[pointer, value]) | (Op::Atomic(_), &[pointer, value, ..]) => {
                types.kind(pointer) == TypeKind::Pointer(value)
            }
            (Op::Call(callee), _) => self.module.functions[callee].parameters == operands,
            (Op::If(_), _) => operands == [Type::BOOL],
            (Op::Switch(_), &[selector]) => is_index(selector),
            (Op::Loop(label) | Op::Continue(label), _) => pass_to(&function.constructs[label].parameters),
            (Op::Exit(label), _) => pass_to(&function.constructs[label].results),
            (Op::Return, _) => operands.first().copied().unwrap_or(Type::VOID) == function.result,
            (Op::Unary(_) | Op::Binary(_) | Op::Convert | Op::Bitcast | Op::Select | Op::Extract(_), _) => false,
            (Op::Insert(_) | Op::Index | Op::InsertAt | Op::Shuffle(_) | Op::Access | Op::Load | Op::Store, _) => false,
            _ => true,
        }
    }
}
