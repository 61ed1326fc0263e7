//! Checks the IR's rules: scopes, the shape of regions, and types. A failure is a bug of ours.

use super::typing::Typed;
use super::{ConstructKind, Function, InstId, Label, Module, Op, Type, Value, type_name};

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
            let (operands, result) = (self.operand_types(inst), self.function.insts[inst].ty);
            let typed = Typed { module: self.module, function: self.function, inst, op, operands: &operands, result };
            if op.signature().typing.admits(&typed) { Ok(()) } else { Err("the types do not fit") }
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
}
