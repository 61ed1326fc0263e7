//! Writes constructs as statements, and their phis as variables.
//!
//! The pass `multilevel_exits` has left only exits from the nearest loop, switch or block, which are all `break`.

use super::Writer;
use crate::back::wgsl::expression::{Binding, Expression};
use crate::back::wgsl::statement::Statement;
use crate::gpu::number::{BinaryOp, NumberKind, UnaryOp};
use crate::ir::{Case, ConstructKind, InstId, Label, Op, Value};

/// A value on its way to a phi.
#[derive(Clone, Copy)]
struct Edge {
    phi: InstId,
    value: Value,
}

impl Writer<'_, '_> {
    pub(super) fn body(&mut self) -> Vec<Statement> {
        let mut body = self.region(&self.function.body, None);
        match (self.function.terminator(&self.function.body), self.interface.result.is_some()) {
            (Op::Return, false) => _ = body.pop(),
            (Op::Return | Op::Terminate(_), _) | (_, false) => {}
            (_, true) => body.extend(self.interface.leave()),
        }
        body
    }

    /// A last exit from `owner` needs no `break`.
    fn region(&mut self, region: &[InstId], owner: Option<Label>) -> Vec<Statement> {
        let outer = std::mem::take(&mut self.statements);
        self.write_all(region, owner);
        std::mem::replace(&mut self.statements, outer)
    }

    fn write_all(&mut self, insts: &[InstId], owner: Option<Label>) {
        for (index, &inst) in insts.iter().enumerate() {
            match self.function.insts[inst].op {
                Op::If(label) => self.branch(inst, label, &insts[index + 1..]),
                Op::Switch(label) | Op::Block(label) => self.switch(inst, label, &insts[index + 1..]),
                Op::Loop(label) => self.repeat(inst, label),
                Op::Exit(label) => {
                    self.assign_all(self.edges(inst));
                    if owner != Some(label) {
                        self.line("break".into());
                    }
                }
                Op::Return => self.statements.extend(self.interface.leave()),
                Op::Terminate(_) => {
                    let counts = self.values(&self.function.operands(inst)[..3]);
                    self.line(format!("return {}", Expression::call("vec3u", &counts)));
                }
                Op::Continue(_) | Op::Unreachable => {}
                _ => self.instruction(inst),
            }
        }
    }

    fn edges(&self, inst: InstId) -> Vec<Edge> {
        let pairs = self.function.receivers(inst).iter().zip(self.function.operands(inst));
        pairs.map(|(&phi, &value)| Edge { phi, value }).collect()
    }

    /// Declares the variable of a phi, with `value` in it unless that is undefined.
    fn declaration(&mut self, phi: InstId, value: Option<Value>) -> String {
        match value.filter(|&value| !self.out.ir.constants.is_undefined(value)).map(|value| self.value(value)) {
            Some(value) => format!("var {} = {value}", self.name(phi)),
            None => format!("var {}: {}", self.name(phi), self.out.ty(self.function.insts[phi].ty)),
        }
    }

    /// Makes the assignments as if all at once: a value that reads a variable which changes earlier is computed first.
    fn assign_all(&mut self, mut edges: Vec<Edge>) {
        edges.retain(|edge| !self.is_idle(*edge));
        let (mut later, mut overwritten) = (Vec::new(), Vec::new());
        let reads: Vec<_> = edges.iter().map(|edge| self.phis_in(edge.value)).collect();
        for (edge, reads) in edges.into_iter().zip(reads) {
            if reads.iter().any(|phi| overwritten.contains(phi)) {
                let (name, value) = (self.out.names.unique("next"), self.value(edge.value));
                self.line(format!("let {name} = {value}"));
                later.push(format!("{} = {name}", self.value(Value::Inst(edge.phi))));
            } else {
                later.push(self.assignment(edge));
            }
            overwritten.push(edge.phi);
        }
        self.statements.extend(later.into_iter().map(Statement::Line));
    }

    /// Whether the variable holds that value already, or may hold anything.
    fn is_idle(&self, Edge { phi, value }: Edge) -> bool {
        let name = |inst: InstId| self.names[inst.0 as usize].as_deref();
        self.out.ir.constants.is_undefined(value) || matches!(value, Value::Inst(given) if name(given) == name(phi))
    }

    fn assignment(&mut self, Edge { phi, value }: Edge) -> String {
        let variable = self.value(Value::Inst(phi));
        if let Some((Op::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract)), inst)) = self.function.definition(value)
            && let &[left, right] = self.function.operands(inst)
            && self.plan.is_nested(inst)
            && (left == Value::Inst(phi) || (right == Value::Inst(phi) && op == BinaryOp::Add))
        {
            let step = if left == Value::Inst(phi) { right } else { left };
            let is_word = |kind| matches!(kind, NumberKind::I32 | NumberKind::U32);
            let is_one = self.out.ir.constants.as_number(step).is_some_and(|it| is_word(it.kind) && it.bits == 1);
            let operator = op.spelling();
            return if is_one {
                format!("{variable}{operator}{operator}")
            } else {
                format!("{variable} {operator}= {}", self.value(step))
            };
        }
        format!("{variable} = {}", self.value(value))
    }

    /// The phis whose variables are read where `value` is written.
    fn phis_in(&self, value: Value) -> Vec<InstId> {
        match self.function.definition(value) {
            Some((Op::Phi, phi)) => vec![phi],
            Some((_, inst)) if self.plan.is_nested(inst) => {
                let mut phis: Vec<_> = self.function.operands(inst).iter().flat_map(|&it| self.phis_in(it)).collect();
                phis.dedup();
                phis
            }
            _ => Vec::new(),
        }
    }

    /// Lets a result share the variable of the construct around it, where it is only passed on to that. This is what
    /// makes a chain of `else if`.
    fn share_variables(&mut self, label: Label, rest: &[InstId]) {
        let Some(&exit) = rest.last() else { return };
        let Op::Exit(outer) = self.function.insts[exit].op else { return };
        if !self.function.constructs[outer].parameters.is_empty() {
            return;
        }
        for Edge { phi, value } in self.edges(exit) {
            if let Value::Inst(result) = value
                && self.function.constructs[label].results.contains(&result)
                && self.plan.only_user(result) == Some(exit)
                && rest.len() == 1
            {
                self.names[result.0 as usize] = self.names[phi.0 as usize].clone();
            }
        }
    }

    fn undeclared_results(&self, label: Label) -> Vec<InstId> {
        let results = self.function.constructs[label].results.iter().copied();
        results.filter(|phi| self.names[phi.0 as usize].is_none()).collect()
    }

    fn declare_results(&mut self, label: Label) {
        for phi in self.undeclared_results(label) {
            let declaration = self.declaration(phi, None);
            self.line(declaration);
        }
    }

    /// The exit from `label` that `region` holds and nothing else, if that is so.
    fn only_exit(&self, region: &[InstId], label: Label) -> Option<InstId> {
        let &[exit] = region else { return None };
        (self.function.insts[exit].op == Op::Exit(label)).then_some(exit)
    }

    fn branch(&mut self, inst: InstId, label: Label, rest: &[InstId]) {
        let construct = &self.function.constructs[label];
        self.share_variables(label, rest);
        // What a side with no code would give is there from the start.
        let is_fresh = self.undeclared_results(label).len() == construct.results.len();
        let idle = [1, 0]
            .into_iter()
            .find_map(|side| Some((side, self.only_exit(&construct.regions[side], label)?)))
            .filter(|_| is_fresh);
        for edge in idle.map_or(Vec::new(), |(_, exit)| self.edges(exit)) {
            let declaration = self.declaration(edge.phi, Some(edge.value));
            self.line(declaration);
        }
        self.declare_results(label);
        let [mut then, mut otherwise] = [0, 1].map(|side| match idle {
            Some((idle, _)) if idle == side => Vec::new(),
            _ => self.region(&construct.regions[side], Some(label)),
        });
        let is_inverted = then.is_empty();
        if is_inverted {
            std::mem::swap(&mut then, &mut otherwise);
        }
        let condition = self.condition(self.function.operand(inst, 0), !is_inverted);
        self.statements.push(Statement::If { condition, then, otherwise });
    }

    /// The text that holds where `condition` has the value `truth`.
    fn condition(&mut self, condition: Value, truth: bool) -> String {
        let nested = self.function.definition(condition).filter(|&(_, inst)| !truth && self.plan.is_nested(inst));
        match nested.map(|(op, inst)| (op, self.function.operands(inst))) {
            _ if truth => self.value(condition).text,
            Some((Op::Unary(UnaryOp::Not), &[inner])) => self.value(inner).text,
            Some((Op::Binary(op), &[left, right])) if self.type_of(left).lane_kind().is_integer() => {
                let opposite = op.opposite().expect("a comparison");
                Expression::infix(&self.value(left), opposite.spelling(), &self.value(right)).text
            }
            _ => self.value(condition).prefixed("!").text,
        }
    }

    /// A block is a switch with only a default.
    fn switch(&mut self, inst: InstId, label: Label, rest: &[InstId]) {
        let construct = &self.function.constructs[label];
        self.share_variables(label, rest);
        self.declare_results(label);
        let (selector, heads) = match &construct.kind {
            ConstructKind::Switch { cases, .. } => {
                let kind = self.type_of(self.function.operand(inst, 0)).lane_kind();
                let head = |case: &Case| {
                    let values: Vec<_> =
                        case.values.iter().map(|value| self.out.number(value.convert(kind)).text).collect();
                    if case.is_default { "default".into() } else { format!("case {}", values.join(", ")) }
                };
                let heads = cases.iter().map(head).collect();
                (self.value(self.function.operand(inst, 0)).within(Binding::Loose), heads)
            }
            _ => ("0".into(), vec!["default".to_owned()]),
        };
        let case =
            |(head, region): (String, &Vec<_>)| Statement::Braced { head, body: self.region(region, Some(label)) };
        let body = heads.into_iter().zip(&construct.regions).filter(|(head, _)| head != "case ").map(case).collect();
        self.statements.push(Statement::Braced { head: format!("switch {selector}"), body });
    }

    fn repeat(&mut self, head: InstId, label: Label) {
        let (function, construct) = (self.function, &self.function.constructs[label]);
        let mut inside = Vec::new();
        function.list(&construct.regions[0], &|_| true, &mut inside);
        let exits: Vec<_> = inside.iter().copied().filter(|&it| function.insts[it].op == Op::Exit(label)).collect();
        // A result that is always one of the loop's own variables needs no other.
        let variable_for = |index: usize| match function.operand(*exits.first()?, index) {
            value @ Value::Inst(phi) if construct.parameters.contains(&phi) => {
                exits.iter().all(|&exit| function.operand(exit, index) == value).then_some(phi)
            }
            _ => None,
        };
        let shared: Vec<_> = (0..construct.results.len()).map(variable_for).collect();
        let mut next = function.back_edge(label).map_or(Vec::new(), |back_edge| self.edges(back_edge));
        let test = self.opening_test(label).filter(|_| shared.iter().all(Option::is_some));
        let is_counter = |edge: &Edge| {
            test.is_some_and(|test| self.phis_in(test.condition).contains(&edge.phi))
                && !shared.contains(&Some(edge.phi))
                && self.is_step(*edge, head)
        };
        let counter = next.iter().position(is_counter).map(|position| next.remove(position));

        let mut start = String::new();
        for Edge { phi, value } in self.edges(head) {
            let declaration = self.declaration(phi, Some(value));
            if counter.is_some_and(|counter| counter.phi == phi) { start = declaration } else { self.line(declaration) }
        }
        for (result, variable) in construct.results.iter().zip(shared) {
            self.names[result.0 as usize] = variable.and_then(|phi| self.names[phi.0 as usize].clone());
        }
        self.declare_results(label);
        let head = match (test.map(|test| self.condition(test.condition, test.goes_on_if)), counter) {
            (Some(condition), Some(counter)) => format!("for ({start}; {condition}; {})", self.assignment(counter)),
            (Some(condition), None) => format!("while {condition}"),
            (None, _) => "loop".into(),
        };
        let outer = std::mem::take(&mut self.statements);
        // WGSL refuses a loop that it can see will never end.
        if exits.is_empty() && !inside.iter().any(|&it| matches!(function.insts[it].op, Op::Return | Op::Terminate(_)))
        {
            self.statements.push(Statement::If {
                condition: "false".into(),
                then: vec![Statement::Line("break".into())],
                otherwise: Vec::new(),
            });
        }
        self.write_all(&construct.regions[0][test.map_or(0, |test| test.length)..], None);
        self.assign_all(next);
        let body = std::mem::replace(&mut self.statements, outer);
        self.statements.push(Statement::Braced { head, body });
    }

    /// The test that a loop begins with, if it is one expression and does nothing but leave the loop.
    fn opening_test(&self, label: Label) -> Option<Test> {
        let body = &self.function.constructs[label].regions[0];
        let position = body.iter().position(|&inst| !self.plan.is_nested(inst))?;
        let Op::If(test) = self.function.insts[body[position]].op else { return None };
        let sides = &self.function.constructs[test].regions;
        let leaves =
            |side: usize| self.only_exit(&sides[side], label).and(self.only_exit(&sides[1 - side], test)).is_some();
        let leaving_side =
            (0..2).find(|&side| leaves(side)).filter(|_| self.function.constructs[test].results.is_empty())?;
        Some(Test {
            condition: self.function.operand(body[position], 0),
            goes_on_if: leaving_side == 1,
            length: position + 1,
        })
    }

    /// Whether the edge changes its variable by something that is known before the loop at `head`.
    fn is_step(&self, Edge { phi, value }: Edge, head: InstId) -> bool {
        let Some((Op::Binary(_), step)) = self.function.definition(value) else { return false };
        let is_known = |operand: &Value| match *operand {
            Value::Inst(inst) => inst == phi || self.plan.comes_before(inst, head),
            _ => true,
        };
        self.plan.is_nested(step) && self.function.operands(step).iter().all(is_known)
    }
}

#[derive(Clone, Copy)]
struct Test {
    condition: Value,
    goes_on_if: bool,
    /// How many of the loop's first instructions it stands for.
    length: usize,
}
