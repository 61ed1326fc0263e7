//! Takes barriers out of the branches that WGSL cannot tell are uniform, such as the one that an early `return` makes.
//!
//! The workgroup votes on the branch. If any invocation takes it, all of them go through its code, and the others skip
//! only what has an effect. Where the branch was uniform after all, nothing changes. Where it was not, the result is
//! what GPUs give, since invocations that have left do not hold a barrier up.
//!
//! ```text
//! if c { a; barrier; b }      =>      if any(c) { if c { a }; barrier; if c { b } }
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use crate::gpu::hints::BranchHint;
use crate::gpu::number::{BinaryOp, Number, UnaryOp};
use crate::gpu::operation::Barrier;
use crate::ir::{
    AtomicOp, Construct, ConstructKind, Convergence, Effect, Function, Global, InstId, Label, Module, Op, Origin,
    Region, Space, Type, Value,
};
use crate::passes::analysis::uniformity::Graph;
use crate::passes::{Context, Outcome};

/// How many such branches may lie inside one another. Each round takes the outermost.
const MOST_ROUNDS: u32 = 8;

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, budget, .. } = context;
    if !function.may_hold(&|inst| matches!(inst.op, Op::Barrier(_))) {
        return Ok(false);
    }
    let origin = Origin::at(function.span);
    let mut hoister =
        Hoister { module, function, origin, chosen: FxHashSet::default(), guards: FxHashMap::default(), count: 0 };
    for _ in 0..MOST_ROUNDS {
        let graph = Graph::of(hoister.module, hoister.function);
        let causes = graph.causes();
        let diverges =
            |&&(branch, before): &&(InstId, usize)| causes[before].is_none() && causes[branch.0 as usize].is_some();
        hoister.chosen = graph.branches.iter().filter(diverges).map(|&(branch, _)| branch).collect();
        let (count, size) = (hoister.count, hoister.function.size());
        let body = std::mem::take(&mut hoister.function.body);
        hoister.function.body = hoister.region(body);
        budget.spend(hoister.function.size() - size, origin.span)?;
        if hoister.count == count {
            break;
        }
    }
    Ok(hoister.count > 0)
}

struct Hoister<'h> {
    module: &'h mut Module,
    function: &'h mut Function,
    origin: Origin,
    /// The branches that all invocations reach, and that some may not take.
    chosen: FxHashSet<InstId>,
    /// For a branch inside one that has been hoisted: whether the invocation really reaches it.
    guards: FxHashMap<Label, Value>,
    count: u32,
}

impl Hoister<'_> {
    fn region(&mut self, region: Region) -> Region {
        let mut out = Vec::with_capacity(region.len());
        for inst in region {
            if let Some(label) = self.function.insts[inst].op.construct() {
                if let Some(side) = self.side_to_hoist(inst, label) {
                    self.hoist(inst, label, side, &mut out);
                } else {
                    let regions = std::mem::take(&mut self.function.constructs[label].regions);
                    self.function.constructs[label].regions =
                        regions.into_iter().map(|inner| self.region(inner)).collect();
                }
            }
            out.push(inst);
        }
        out
    }

    fn contents(&self, region: &[InstId]) -> impl Iterator<Item = Op> {
        let mut order = Vec::new();
        self.function.list(region, &|_| true, &mut order);
        order.into_iter().map(|inst| self.function.insts[inst].op)
    }

    fn holds_barrier(&self, region: &[InstId]) -> bool {
        self.contents(region).any(|op| matches!(op, Op::Barrier(_)))
    }

    /// Whether control always comes out at the end of `region`.
    fn is_closed(&self, region: &[InstId]) -> bool {
        let own: FxHashSet<_> = self.contents(region).filter_map(Op::construct).collect();
        !self
            .contents(region)
            .any(|op| matches!(op, Op::Return | Op::Terminate(_)) || matches!(op, Op::Exit(it) if !own.contains(&it)))
    }

    fn side_to_hoist(&self, branch: InstId, label: Label) -> Option<usize> {
        let sides = &self.function.constructs[label].regions;
        let can_hoist = |side: &usize| match sides[*side].split_last() {
            Some((&end, code)) => {
                self.function.insts[end].op == Op::Exit(label) && self.holds_barrier(code) && self.is_closed(code)
            }
            None => false,
        };
        self.chosen.contains(&branch).then(|| (0..2).find(can_hoist))?
    }

    fn add(&mut self, out: &mut Region, op: Op, ty: Type, operands: &[Value]) -> Value {
        let inst = self.function.add(op, ty, operands, self.origin);
        out.push(inst);
        Value::Inst(inst)
    }

    /// Moves one side of a branch before it, and leaves there only the passing on of its results.
    fn hoist(&mut self, branch: InstId, label: Label, side: usize, out: &mut Region) {
        (self.origin, self.count) = (self.function.insts[branch].origin, self.count + 1);
        let mut takes = self.function.operand(branch, 0);
        if side == 1 {
            takes = self.add(out, Op::Unary(UnaryOp::Not), Type::BOOL, &[takes]);
        }
        if let Some(&reaches) = self.guards.get(&label) {
            takes = self.add(out, Op::Binary(BinaryOp::And), Type::BOOL, &[reaches, takes]);
        }
        let any_takes = self.vote(takes, out);
        let mut code = std::mem::take(&mut self.function.constructs[label].regions[side]);
        let exit = code.pop().expect("a region has an end");
        let (code, values) = (self.guarded(code, takes), self.function.operands(exit).to_vec());
        let results = self.function.constructs[label].results.clone();
        let results: Vec<_> = results.into_iter().map(|phi| self.copy_of(phi)).collect();
        self.function.set_operands(exit, &results.iter().map(|&phi| Value::Inst(phi)).collect::<Vec<_>>());
        self.function.constructs[label].regions[side] = vec![exit];
        self.enclose(any_takes, code, &values, results, out);
    }

    /// Whether `condition` holds for any invocation of the workgroup.
    fn vote(&mut self, condition: Value, out: &mut Region) -> Value {
        let votes = Value::Global(self.module.globals.push(Global::new(
            "votes",
            self.origin.span,
            Type::U32,
            Space::Workgroup,
        )));
        let [zero, one] = [0, 1].map(|number| Value::Constant(self.module.constants.number(Number::u32(number))));
        self.add(out, Op::Store, Type::VOID, &[votes, zero]);
        self.add(out, Op::Barrier(Barrier::new(false, true, true)), Type::VOID, &[]);
        let mut ballot = Vec::new();
        self.add(&mut ballot, Op::Atomic(AtomicOp::Or), Type::U32, &[votes, one]);
        self.enclose(condition, ballot, &[], Vec::new(), out);
        let count = self.add(out, Op::UniformLoad, Type::U32, &[votes]);
        self.add(out, Op::Binary(BinaryOp::NotEqual), Type::BOOL, &[count, zero])
    }

    /// Appends an `If` around `code`, whose `results` are `values` if it runs, and undefined if not.
    fn enclose(
        &mut self,
        condition: Value,
        mut code: Region,
        values: &[Value],
        results: Vec<InstId>,
        out: &mut Region,
    ) {
        let undefined = |&phi: &InstId| Value::Constant(self.module.constants.undefined(self.function.insts[phi].ty));
        let (nothing, mut skip): (Vec<_>, _) = (results.iter().map(undefined).collect(), Vec::new());
        let label =
            self.function.constructs.push(Construct { results, ..Construct::new(ConstructKind::If(BranchHint::None)) });
        self.add(&mut code, Op::Exit(label), Type::VOID, values);
        self.add(&mut skip, Op::Exit(label), Type::VOID, &nothing);
        self.function.constructs[label].regions = vec![code, skip];
        self.add(out, Op::If(label), Type::VOID, &[condition]);
    }

    fn copy_of(&mut self, inst: InstId) -> InstId {
        self.function.insts.push(self.function.insts[inst])
    }

    /// `region`, with whatever must not run for the other invocations under `guard`. A load is safe at any address.
    fn guarded(&mut self, region: Region, guard: Value) -> Region {
        let mut out = Vec::with_capacity(region.len());
        for inst in region {
            let data = self.function.insts[inst];
            match data.op.construct() {
                // On values that were never meant for it, a loop might not end.
                Some(label)
                    if matches!(data.op, Op::Loop(_)) && !self.holds_barrier(&[inst]) && self.is_closed(&[inst]) =>
                {
                    let results = self.function.constructs[label].results.clone();
                    let inner: Vec<_> = results.iter().map(|&phi| self.copy_of(phi)).collect();
                    let values: Vec<_> = inner.iter().map(|&phi| Value::Inst(phi)).collect();
                    self.function.constructs[label].results = inner;
                    self.enclose(guard, vec![inst], &values, results, &mut out);
                }
                Some(label) => {
                    self.guards.insert(label, guard);
                    let regions = std::mem::take(&mut self.function.constructs[label].regions);
                    self.function.constructs[label].regions =
                        regions.into_iter().map(|it| self.guarded(it, guard)).collect();
                    out.push(inst);
                }
                None if !needs_guard(data.op) => out.push(inst),
                None if data.ty == Type::VOID => self.enclose(guard, vec![inst], &[], Vec::new(), &mut out),
                // Its users keep their operand, which becomes the phi.
                None => {
                    let inner = self.copy_of(inst);
                    self.function.insts[inst].op = Op::Phi;
                    self.function.set_operands(inst, &[]);
                    self.enclose(guard, vec![inner], &[Value::Inst(inner)], vec![inst], &mut out);
                }
            }
        }
        out
    }
}

fn needs_guard(op: Op) -> bool {
    let signature = op.signature();
    match op {
        Op::Barrier(_) | Op::UniformLoad => false,
        _ => signature.effect == Effect::Write || signature.convergence != Convergence::None,
    }
}
