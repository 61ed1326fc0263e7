//! Replaces every call with a copy of its callee, whose only `Return` is its last instruction. Calls of a `[noinline]`
//! function stay.

use rustc_hash::FxHashMap;

use crate::base::handle::{Arena, table};
use crate::base::limits;
use crate::base::source::Span;
use crate::ir::{
    CallSiteId, Construct, Function, FunctionId, Inst, InstId, Label, Op, Operands, Origin, Region, StringId, Type,
    Value,
};
use crate::passes::{Budget, LimitExceeded};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function: source, budget, pending, .. } = context;
    pending.simplify = true;
    if !source.may_hold(&|inst| matches!(inst.op, Op::Call(_))) {
        return Ok(false);
    }
    let mut inliner = Inliner {
        functions: &module.functions,
        call_sites: &mut module.call_sites,
        constants: &mut module.constants,
        value_names: &mut module.value_names,
        budget,
        out: source.blank(),
        loop_depth: 0,
        depth: 0,
    };
    let arguments = (0..source.parameters.len() as u32).map(Value::Parameter).collect();
    let mut body = Vec::with_capacity(source.body.len());
    inliner.region(&mut Instance::new(source, arguments, None, 0), &source.body, &mut body)?;
    *source = Function { body, ..inliner.out };
    Ok(true)
}

struct Inliner<'m> {
    functions: &'m Arena<FunctionId, Function>,
    call_sites: &'m mut Arena<CallSiteId, Origin>,
    constants: &'m mut crate::ir::Constants,
    value_names: &'m mut FxHashMap<Span, StringId>,
    budget: &'m mut Budget,
    out: Function,
    /// The loops, and the constructs of every kind, around what is being copied.
    loop_depth: u32,
    depth: usize,
}

/// One copy of a function, while it is made.
struct Instance<'m> {
    source: &'m Function,
    arguments: Vec<Value>,
    values: Vec<Value>,
    locals: Vec<Option<Value>>,
    labels: Vec<Label>,
    /// The loops around the call.
    loop_depth: u32,
    call_site: Option<CallSiteId>,
    /// The source's own call sites, as seen from this call.
    inner_sites: FxHashMap<CallSiteId, CallSiteId>,
}

impl<'m> Instance<'m> {
    fn new(source: &'m Function, arguments: Vec<Value>, call_site: Option<CallSiteId>, loop_depth: u32) -> Self {
        Self {
            source,
            arguments,
            values: table(Value::Literal(0), source.insts.len()),
            locals: table(None, source.locals.len()),
            labels: table(Label(0), source.constructs.len()),
            loop_depth,
            call_site,
            inner_sites: FxHashMap::default(),
        }
    }
}

impl<'m> Inliner<'m> {
    /// Stops early after a call that never returns.
    fn region(
        &mut self,
        copy: &mut Instance<'m>,
        mut region: &[InstId],
        into: &mut Region,
    ) -> Result<(), LimitExceeded> {
        while let [inst, rest @ ..] = region {
            region = rest;
            let value = match copy.source.insts[*inst].op {
                Op::Call(callee) if self.functions[callee].noinline.is_none() => {
                    match self.call(copy, *inst, callee, into)? {
                        Some(result) => result,
                        None => break,
                    }
                }
                _ => {
                    let new = self.instruction(copy, *inst)?;
                    into.push(new);
                    Value::Inst(new)
                }
            };
            copy.values.as_mut_slice()[inst.0 as usize] = value;
        }
        Ok(())
    }

    /// The call's result, or `None` if it never returns.
    fn call(
        &mut self,
        caller: &mut Instance<'m>,
        call: InstId,
        callee: FunctionId,
        into: &mut Region,
    ) -> Result<Option<Value>, LimitExceeded> {
        let callee = &self.functions[callee];
        let origin = self.origin(caller, call);
        self.budget.spend(callee.size(), origin.span)?;
        let arguments = caller.source.operands(call).iter().map(|value| self.value(caller, *value)).collect();
        let call_site = if origin.scope.is_some() { Some(self.call_sites.push(origin)) } else { origin.inlined_at };
        self.region(&mut Instance::new(callee, arguments, call_site, self.loop_depth), &callee.body, into)?;
        if !matches!(self.out.terminator(into), Op::Return) {
            return Ok(None);
        }
        let result = into.pop().and_then(|end| self.out.operands(end).first().copied());
        if let (Some(Value::Inst(result)), Some(&name)) = (result, self.value_names.get(&origin.span)) {
            self.value_names.entry(self.out.insts[result].origin.span).or_insert(name);
        }
        Ok(Some(result.unwrap_or_else(|| Value::Constant(self.constants.undefined(Type::VOID)))))
    }

    fn instruction(&mut self, copy: &mut Instance<'m>, inst: InstId) -> Result<InstId, LimitExceeded> {
        let mut data = copy.source.insts[inst];
        let operands = Operands { start: self.out.operand_pool.len() as u32, count: data.operands.count };
        let mut index = 0;
        while index < operands.count as usize {
            let value = self.value(copy, copy.source.operand(inst, index));
            self.out.operand_pool.push(value);
            index += 1;
        }
        if let Op::Exit(label) | Op::Continue(label) = data.op {
            data.op = data.op.with_label(copy.labels[label.0 as usize]);
        } else if let Some(label) = data.op.construct() {
            data.op = data.op.with_label(self.construct(copy, label, &data)?);
        }
        let origin = self.origin(copy, inst);
        Ok(self.out.insts.push(Inst { operands, origin, ..data }))
    }

    fn construct(&mut self, copy: &mut Instance<'m>, label: Label, head: &Inst) -> Result<Label, LimitExceeded> {
        if self.depth == limits::CONSTRUCT_DEPTH {
            return Err(LimitExceeded::TooDeep(head.origin.span));
        }
        let source = &copy.source.constructs[label];
        let mut construct = Construct::new(source.kind.clone());
        let new = self.out.constructs.push(Construct::new(crate::ir::ConstructKind::Block));
        copy.labels[label.0 as usize] = new;
        for (phis, copies) in
            [(&source.parameters, &mut construct.parameters), (&source.results, &mut construct.results)]
        {
            for &phi in phis {
                let copied = self.instruction(copy, phi)?;
                copy.values[phi.0 as usize] = Value::Inst(copied);
                copies.push(copied);
            }
        }
        let loops = u32::from(matches!(head.op, Op::Loop(_)));
        (self.depth, self.loop_depth) = (self.depth + 1, self.loop_depth + loops);
        for region in &source.regions {
            let mut copied = Vec::with_capacity(region.len());
            self.region(copy, region, &mut copied)?;
            construct.regions.push(copied);
        }
        (self.depth, self.loop_depth) = (self.depth - 1, self.loop_depth - loops);
        self.out.constructs[new] = construct;
        Ok(new)
    }

    fn value(&mut self, copy: &mut Instance, value: Value) -> Value {
        match value {
            Value::Inst(inst) => copy.values.as_slice()[inst.0 as usize],
            Value::Parameter(index) => copy.arguments.as_slice()[index as usize],
            Value::Local(local) => match &mut copy.locals.as_mut_slice()[local.0 as usize] {
                Some(known) => *known,
                unknown => {
                    let loop_depth = copy.loop_depth + copy.source.loop_depths[local.0 as usize];
                    *unknown.insert(Value::Local(self.out.add_local(copy.source.locals[local].clone(), loop_depth)))
                }
            },
            other => other,
        }
    }

    fn origin(&mut self, copy: &mut Instance, inst: InstId) -> Origin {
        let mut origin = copy.source.insts[inst].origin;
        if copy.call_site.is_some() {
            origin.inlined_at = self.call_chain(copy, origin.inlined_at);
        }
        origin
    }

    /// `site`'s chain of calls, extended by the call that is being inlined.
    fn call_chain(&mut self, copy: &mut Instance, site: Option<CallSiteId>) -> Option<CallSiteId> {
        let Some(site) = site else { return copy.call_site };
        if let Some(known) = copy.inner_sites.get(&site) {
            return Some(*known);
        }
        let call = self.call_sites[site];
        let inlined_at = self.call_chain(copy, call.inlined_at);
        let new = self.call_sites.push(Origin { inlined_at, ..call });
        copy.inner_sites.insert(site, new);
        Some(new)
    }
}
