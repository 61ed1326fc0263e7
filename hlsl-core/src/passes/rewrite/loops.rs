//! Rewrites loops: the locals that one changes become its parameters, or it is unrolled.

use super::merge::{self, Parameter};
use super::trip_count::trip_count;
use super::{Flow, Rewriter};
use crate::gpu::hints::LoopHint;
use crate::ir::{Construct, ConstructKind, InstId, Label, Op, Type, Value};
use crate::passes::LimitExceeded;

impl Rewriter<'_> {
    pub(super) fn repeat(&mut self, head: InstId, label: Label) -> Result<Flow, LimitExceeded> {
        let Some(back_edge) = self.source.back_edge(label) else { return self.unroll(head, label, 1) };
        if let ConstructKind::Loop(LoopHint::Unroll) = self.source.constructs[label].kind {
            let constants = &self.folder.module.constants;
            if let Some(trips) =
                trip_count(self.source, head, self.locals, &self.values, constants, &mut self.budget.unrolled)
            {
                return self.unroll(head, label, trips);
            }
            // Its counter may only now become a value.
            self.is_unfinished |= self.locals.any_becomes_value();
        }
        self.keep_loop(head, label, back_edge)
    }

    /// Unrolls a loop whose body is entered at most `trips` times.
    fn unroll(&mut self, head: InstId, label: Label, trips: usize) -> Result<Flow, LimitExceeded> {
        let source = &self.source.constructs[label];
        let block = self.open_block(label);
        let mut edge = head;
        for _ in 0..trips {
            for (parameter, value) in source.parameters.iter().zip(self.operands_of(edge)) {
                self.values[parameter.0 as usize] = value;
            }
            match self.until_end(&source.regions[0])? {
                Some(end) if matches!(self.source.insts[end].op, Op::Continue(_)) => edge = end,
                end => return Ok(self.close_block(label, block, end)),
            }
        }
        self.folder.append(Op::Unreachable, Type::VOID, &[]);
        Ok(self.close_block(label, block, None))
    }

    fn keep_loop(&mut self, head: InstId, label: Label, back_edge: InstId) -> Result<Flow, LimitExceeded> {
        let source = &self.source.constructs[label];
        let (mut varying, mut carried) = (Vec::new(), Vec::new());
        for (index, parameter) in source.parameters.iter().enumerate() {
            let (first, next) = (self.source.operand(head, index), self.source.operand(back_edge, index));
            let value = self.value(first);
            self.values[parameter.0 as usize] = value;
            if next != first && next != Value::Inst(*parameter) {
                varying.push(index);
                carried.push(self.merger.open(&mut self.folder, value));
            }
        }
        carried.extend(self.open(label));

        let (outer, origin, mark) = (std::mem::take(&mut self.folder.region), self.folder.origin, self.mark());
        self.folder.forget_memory();
        let mut parameters = Vec::new();
        for (index, value) in carried.iter_mut().enumerate() {
            *value = self.merger.parameterize(&mut self.folder, *value, &mut parameters);
            match varying.get(index) {
                Some(own) => self.values[source.parameters[*own].0 as usize] = *value,
                None => self.variables.set(self.locals.changed(label)[index - varying.len()], *value),
            }
        }
        if self.until_end(&source.regions[0])?.is_some() {
            let mut next: Vec<_> =
                varying.iter().map(|index| self.value(self.source.operand(back_edge, *index))).collect();
            next.extend(self.locals.changed(label).iter().map(|local| self.read(Value::Local(*local))));
            self.continue_with(label, &parameters, &carried, &next);
        } else {
            self.is_unfinished = true;
        }
        self.restore(mark);
        self.folder.origin = origin;

        let mut construct = Construct::new(source.kind.clone());
        construct.regions.push(std::mem::replace(&mut self.folder.region, outer));
        construct.parameters = parameters.iter().map(|parameter| parameter.phi).collect();
        let firsts: Vec<_> = parameters.iter().map(|parameter| parameter.first).collect();
        Ok(self.close(label, Op::Loop(label), &firsts, construct))
    }

    /// Ends a loop's body. `carried` stood for the values at its start, and `next` are those at its end.
    fn continue_with(&mut self, label: Label, parameters: &[Parameter], carried: &[Value], next: &[Value]) {
        let mut arguments = Vec::with_capacity(parameters.len());
        for (shape, value) in carried.iter().zip(next) {
            merge::flatten(&mut self.folder, *shape, *value, &mut arguments);
        }
        for (parameter, argument) in parameters.iter().zip(&mut arguments) {
            *argument = self.merger.resolve(*argument);
            if *argument == parameter.first || *argument == Value::Inst(parameter.phi) {
                self.merger.note_invariant(parameter.phi, parameter.first);
            }
        }
        let op = Op::Continue(self.target(label).label);
        self.folder.append(op, Type::VOID, &arguments);
    }
}
