//! Rewrites `If`, `Switch` and `Block`, and the exits from every construct.

use super::merge::{self, Edge, Phis, Target};
use super::{Flow, Rewriter};
use crate::gpu::hints::BranchHint;
use crate::gpu::number::BinaryOp;
use crate::gpu::operation::Math;
use crate::ir::{Construct, ConstructKind, InstId, Label, Op, Origin, Region, Type, Value};
use crate::passes::LimitExceeded;
use crate::passes::fold::Checkpoint;

/// The most instructions that an `if` may make every invocation run by becoming selections, and with `[flatten]`.
const SPECULATED: u32 = 8;
const SPECULATED_ON_REQUEST: u32 = 64;

/// What was known before a region.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    checkpoint: Checkpoint,
    changes: usize,
}

/// A block whose contents go into the current region, until it turns out that something exits from it early.
pub(super) struct OpenBlock {
    start: usize,
    mark: Mark,
    origin: Origin,
}

impl Rewriter<'_> {
    pub(super) fn mark(&mut self) -> Mark {
        Mark { checkpoint: self.folder.checkpoint(), changes: self.variables.changes() }
    }

    pub(super) fn restore(&mut self, mark: Mark) {
        self.folder.restore(mark.checkpoint);
        self.variables.undo_to(mark.changes);
    }

    fn nested(&mut self, region: &[InstId]) -> Result<Region, LimitExceeded> {
        let (outer, origin) = (std::mem::take(&mut self.folder.region), self.folder.origin);
        let mark = self.mark();
        self.region(region)?;
        self.restore(mark);
        self.folder.origin = origin;
        Ok(std::mem::replace(&mut self.folder.region, outer))
    }

    /// Appends the opened value of each local that the construct changes.
    pub(super) fn push_changed(&mut self, label: Label, into: &mut Vec<Value>) {
        for &local in self.locals.changed(label) {
            let value = self.read(Value::Local(local));
            let opened = self.merger.open(&mut self.folder, value);
            if opened != value {
                self.variables.set(local, opened);
            }
            into.push(opened);
        }
    }

    /// Makes the source's construct a place to exit to. Gives the values of the locals that it changes.
    pub(super) fn open(&mut self, label: Label) -> Vec<Value> {
        let mut changed = Vec::new();
        self.push_changed(label, &mut changed);
        let new = self.folder.function.constructs.push(Construct::new(ConstructKind::Block));
        self.targets[label.0 as usize] = Some(Target { label: new, opened_at: self.folder.now(), edges: Vec::new() });
        changed
    }

    pub(super) fn target(&mut self, label: Label) -> &mut Target {
        self.targets[label.0 as usize].as_mut().expect("an open construct")
    }

    pub(super) fn exit(&mut self, exit: InstId, label: Label) {
        let mut values = self.operands_of(exit);
        for value in &mut values {
            *value = self.merger.open(&mut self.folder, *value);
        }
        self.push_changed(label, &mut values);
        self.largest = self.largest.saturating_sub(values.len() / 4);
        let op = Op::Exit(self.target(label).label);
        let exit = self.folder.append(op, Type::VOID, &[]);
        self.target(label).edges.push(Edge { exit, values });
    }

    /// Appends the construct, and gives what its edges pass to its results and to the locals that it changes.
    pub(super) fn close(&mut self, label: Label, op: Op, operands: &[Value], mut construct: Construct) -> Flow {
        let target = self.targets[label.0 as usize].take().expect("an open construct");
        let mut phis = Phis::new(&target);
        let mut column = Vec::with_capacity(target.edges.len());
        for index in 0..target.edges.first().map_or(0, |edge| edge.values.len()) {
            column.clear();
            column.extend(target.edges.iter().map(|edge| edge.values[index]));
            let merged = self.merger.merge(&mut self.folder, &mut phis, &mut column);
            self.bind(label, index, merged);
        }
        for (edge, arguments) in target.edges.iter().zip(&phis.arguments) {
            self.folder.function.set_operands(edge.exit, arguments);
        }
        construct.results = phis.results;
        self.folder.function.constructs[target.label] = construct;
        self.folder.append(op.with_label(target.label), Type::VOID, operands);
        self.folder.region.append(&mut phis.after);
        if target.edges.is_empty() {
            self.folder.append(Op::Unreachable, Type::VOID, &[]);
            return Flow::Ended;
        }
        Flow::GoesOn
    }

    /// `index` counts as in [`Edge::values`].
    fn bind(&mut self, label: Label, index: usize, value: Value) {
        let results = &self.source.constructs[label].results;
        match results.get(index) {
            Some(result) => self.values[result.0 as usize] = value,
            None => self.variables.set(self.locals.changed(label)[index - results.len()], value),
        }
    }

    pub(super) fn branch(&mut self, inst: InstId, label: Label) -> Result<Flow, LimitExceeded> {
        let source = &self.source.constructs[label];
        let mut arms = [&source.regions[0], &source.regions[1]];
        let mut condition = self.value(self.source.operand(inst, 0));
        if let Some(opposite) = self.folder.negated(condition) {
            condition = opposite;
            arms.reverse();
        }
        if let Some(known) = self.folder.module.constants.lane(condition, 0) {
            return self.unconditional(label, arms[usize::from(known.bits == 0)]);
        }
        if let Some(leaving) = arms.iter().position(|arm| self.source.terminator(arm) != Op::Exit(label)) {
            self.guard(condition, source.kind.clone(), leaving, arms[leaving])?;
            return self.unconditional(label, arms[1 - leaving]);
        }
        self.open(label);
        let regions = vec![self.nested(arms[0])?, self.nested(arms[1])?];
        let construct = Construct { regions, ..Construct::new(source.kind.clone()) };
        if self.is_worth_selecting(label, &construct) {
            self.select_instead(label, condition, &construct.regions);
            return Ok(Flow::GoesOn);
        }
        // Folding has made one arm leave, so the other can follow the `if`.
        self.is_unfinished |= self.target(label).edges.len() == 1;
        Ok(self.close(label, Op::If(label), &[condition], construct))
    }

    /// An `if` with one arm, which never comes back. `side` is 0 if it runs when the condition holds.
    fn guard(
        &mut self,
        condition: Value,
        kind: ConstructKind,
        side: usize,
        arm: &[InstId],
    ) -> Result<(), LimitExceeded> {
        let arm = self.nested(arm)?;
        let function = &mut self.folder.function;
        let label = function.constructs.push(Construct::new(kind));
        let mut regions = vec![vec![function.add(Op::Exit(label), Type::VOID, &[], self.folder.origin)]];
        regions.insert(side, arm);
        function.constructs[label].regions = regions;
        self.folder.append(Op::If(label), Type::VOID, &[condition]);
        Ok(())
    }

    /// Rewrites an arm of an `if` as part of the current region.
    fn unconditional(&mut self, label: Label, arm: &[InstId]) -> Result<Flow, LimitExceeded> {
        match self.until_end(arm)? {
            Some(end) if self.source.insts[end].op == Op::Exit(label) => {
                self.bind_results(end, label);
                return Ok(Flow::GoesOn);
            }
            Some(end) => self.end_region(end),
            None => {}
        }
        Ok(Flow::Ended)
    }

    fn is_worth_selecting(&mut self, label: Label, construct: &Construct) -> bool {
        let most = match construct.kind {
            ConstructKind::If(BranchHint::None) => SPECULATED,
            ConstructKind::If(BranchHint::Flatten) => SPECULATED_ON_REQUEST,
            _ => 0,
        };
        let mut cost = 0;
        for inst in construct.regions.iter().flat_map(|region| &region[..region.len() - 1]) {
            match self.cost_of_speculating(*inst) {
                Some(more) if cost + more <= most => cost += more,
                _ => return false,
            }
        }
        let Some(Target { edges, .. }) = &self.targets[label.0 as usize] else { return false };
        let [if_true, if_false] = &edges[..] else { return false };
        let mut pairs = if_true.values.iter().zip(&if_false.values);
        let selections =
            pairs.try_fold(0, |count, (a, b)| Some(count + merge::count_selections(&mut self.folder, *a, *b)?));
        selections.is_some_and(|selections| selections <= most)
    }

    /// The cost of running an instruction on both paths. It is `None` for one that must not run where the source does
    /// not run it.
    fn cost_of_speculating(&self, inst: InstId) -> Option<u32> {
        let function = &self.folder.function;
        let ty = function.insts[inst].ty;
        match function.insts[inst].op {
            Op::Construct | Op::Extract(_) | Op::Shuffle(_) | Op::Access | Op::Contents | Op::Bitcast => Some(0),
            Op::Descriptor(_) if function.operands(inst).is_empty() => Some(0),
            Op::Load => self.folder.is_safe_to_load(function.operand(inst, 0)).then_some(u32::from(ty.has_lanes())),
            Op::Binary(BinaryOp::Divide | BinaryOp::Remainder) if ty.lane_kind().is_integer() => {
                let divisor = self.folder.module.constants.splat(function.operand(inst, 1))?;
                (divisor.as_i64() > 0).then_some(2)
            }
            Op::DebugValue(_) => Some(0),
            Op::Math(Math::Transpose | Math::MatrixTimesScalar | Math::VectorTimesMatrix | Math::MatrixTimesMatrix) => {
                None
            }
            Op::Math(_) | Op::IsResident => Some(2),
            Op::Unary(_) | Op::Binary(_) | Op::Convert | Op::Select | Op::Insert(_) => Some(1),
            _ => None,
        }
    }

    fn select_instead(&mut self, label: Label, condition: Value, regions: &[Region]) {
        for inst in regions.iter().flat_map(|region| &region[..region.len() - 1]) {
            if !matches!(self.folder.function.insts[*inst].op, Op::DebugValue(_)) {
                self.folder.adopt(*inst);
            }
        }
        let edges = std::mem::take(&mut self.target(label).edges);
        for (index, (if_true, if_false)) in edges[0].values.iter().zip(&edges[1].values).enumerate() {
            let chosen = merge::select(&mut self.folder, condition, *if_true, *if_false);
            self.bind(label, index, chosen);
        }
    }

    pub(super) fn switch(&mut self, inst: InstId, label: Label) -> Result<Flow, LimitExceeded> {
        let source = &self.source.constructs[label];
        let ConstructKind::Switch { hint, cases } = &source.kind else { unreachable!("a switch has cases") };
        let selector = self.value(self.source.operand(inst, 0));
        let default = cases.iter().position(|case| case.is_default);
        if let Some(known) = self.folder.module.constants.lane(selector, 0) {
            let chosen = cases.iter().position(|case| case.values.iter().any(|value| value.bits == known.bits));
            return self.block(label, &source.regions[chosen.or(default).expect("a default")]);
        }
        self.open(label);
        let mut construct = Construct::new(ConstructKind::Switch { hint: *hint, cases: cases.clone() });
        for region in &source.regions {
            construct.regions.push(self.nested(region)?);
        }
        Ok(self.close(label, Op::Switch(label), &[selector], construct))
    }

    pub(super) fn block(&mut self, label: Label, region: &[InstId]) -> Result<Flow, LimitExceeded> {
        let block = self.open_block(label);
        let end = self.until_end(region)?;
        Ok(self.close_block(label, block, end))
    }

    pub(super) fn open_block(&mut self, label: Label) -> OpenBlock {
        self.open(label);
        OpenBlock { start: self.folder.region.len(), mark: self.mark(), origin: self.folder.origin }
    }

    /// `end` is as [`Self::until_end`] gives it.
    pub(super) fn close_block(&mut self, label: Label, block: OpenBlock, end: Option<InstId>) -> Flow {
        if let Some(end) = end {
            self.end_region(end);
        }
        let last = self.folder.region.last().copied();
        match self.target(label).edges.as_mut_slice() {
            [] => return Flow::Ended,
            [only] if Some(only.exit) == last => {
                let values = std::mem::take(&mut only.values);
                self.folder.region.pop();
                values.into_iter().enumerate().for_each(|(index, value)| self.bind(label, index, value));
                return Flow::GoesOn;
            }
            _ => {}
        }
        let regions = vec![self.folder.region.split_off(block.start)];
        self.restore(block.mark);
        self.folder.origin = block.origin;
        self.close(label, Op::Block(label), &[], Construct { regions, ..Construct::new(ConstructKind::Block) })
    }
}
