//! Turns early `return`s and `continue`s into `if` and `else`, where that needs no flag.
//!
//! Afterwards a function's only `Return` is its last instruction. This runs before constructs have results.

use crate::ir::{Construct, ConstructKind, Function, InstId, Label, Local, Op, Origin, Region, Type, Value};
use crate::passes::{Context, Outcome};

/// How much deeper this may nest a block's code.
const DEEPEST: u32 = 32;

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { function, .. } = context;
    if function.constructs.len() == 0 {
        return Ok(false);
    }
    return_once(function);
    let has_blocks = function.constructs.iter().any(|(_, construct)| matches!(construct.kind, ConstructKind::Block));
    if has_blocks {
        let body = std::mem::take(&mut function.body);
        function.body = dissolve_blocks(function, body);
    }
    Ok(has_blocks)
}

/// Makes each `Return` an exit from a block around the body.
fn return_once(function: &mut Function) {
    let returns_early = |(_, construct): (Label, &Construct)| {
        construct.regions.iter().any(|region| matches!(function.terminator(region), Op::Return))
    };
    if !function.constructs.iter().any(returns_early) {
        return;
    }
    let last = function.insts[function.body[function.body.len() - 1]].origin;
    let regions = vec![std::mem::take(&mut function.body)];
    let block = function.constructs.push(Construct { regions, ..Construct::new(ConstructKind::Block) });
    let result = Local::temporary(function.result);
    let result = (result.ty != Type::VOID).then(|| Value::Local(function.add_local(result, 0)));
    for label in function.constructs.handles() {
        let mut regions = std::mem::take(&mut function.constructs[label].regions);
        for region in &mut regions {
            let end = region[region.len() - 1];
            if !matches!(function.insts[end].op, Op::Return) {
                continue;
            }
            if let Some(result) = result {
                let operands = [result, function.operand(end, 0)];
                region.insert(
                    region.len() - 1,
                    function.add(Op::Store, Type::VOID, &operands, function.insts[end].origin),
                );
            }
            function.insts[end].op = Op::Exit(block);
            function.insts[end].operands.count = 0;
        }
        function.constructs[label].regions = regions;
    }
    let mut body = vec![function.add(Op::Block(block), Type::VOID, &[], Origin { span: function.span, ..last })];
    let value = result.map(|result| function.add(Op::Load, function.result, &[result], last));
    body.extend(value);
    body.push(function.add(Op::Return, Type::VOID, value.map(Value::Inst).as_slice(), last));
    function.body = body;
}

fn dissolve_blocks(function: &mut Function, region: Region) -> Region {
    let mut out = Vec::with_capacity(region.len());
    for inst in region {
        let op = function.insts[inst].op;
        let Some(label) = op.construct() else {
            out.push(inst);
            continue;
        };
        let regions = std::mem::take(&mut function.constructs[label].regions);
        let mut regions: Vec<_> = regions.into_iter().map(|inner| dissolve_blocks(function, inner)).collect();
        if let Op::Block(_) = op {
            let inner = &mut regions[0];
            sink(function, inner, label, label, 0);
            let Some(first) = first_exiting(function, inner, label) else {
                out.append(inner);
                if function.terminator(&out) != Op::Exit(label) {
                    return out;
                }
                out.pop();
                continue;
            };
            // What comes before the first exit needs no block. A loop's test is among it.
            out.extend(inner.drain(..first));
        }
        function.constructs[label].regions = regions;
        out.push(inst);
    }
    out
}

/// The place of the first construct in `region` that holds an exit from `block`.
fn first_exiting(function: &Function, region: &[InstId], block: Label) -> Option<usize> {
    let exits = |inner: &Region| {
        function.terminator(inner) == Op::Exit(block) || first_exiting(function, inner, block).is_some()
    };
    region.iter().position(|inst| match function.insts[*inst].op.construct() {
        Some(label) => function.constructs[label].regions.iter().any(exits),
        None => false,
    })
}

/// Replaces exits from `block` in a region of `owner`, after which `block` has nothing left to run.
fn sink(function: &mut Function, region: &mut Region, block: Label, owner: Label, depth: u32) {
    let end = region[region.len() - 1];
    if function.insts[end].op == Op::Exit(block) {
        function.insts[end].op = Op::Exit(owner);
    }
    let Some(position) = first_exiting(function, region, block).filter(|_| depth < DEEPEST) else { return };
    let op = function.insts[region[position]].op;
    let (Op::If(label) | Op::Switch(label) | Op::Block(label)) = op else { return };
    let mut arms = std::mem::take(&mut function.constructs[label].regions);
    let mut is_last = position + 2 == region.len() && function.insts[end].op == Op::Exit(owner);
    let goes_on = |arm: &Region| function.terminator(arm) == Op::Exit(label);
    if !is_last && matches!(op, Op::If(_)) && !arms.iter().all(goes_on) {
        let rest = region.split_off(position + 1);
        if let Some(arm) = arms.iter_mut().find(|arm| goes_on(arm)) {
            arm.pop();
            arm.extend(rest);
        }
        if function.insts[end].op == Op::Exit(owner) {
            function.insts[end].op = Op::Exit(label);
        }
        region.push(function.add(Op::Exit(owner), Type::VOID, &[], function.insts[end].origin));
        is_last = true;
    }
    if is_last {
        arms.iter_mut().for_each(|arm| sink(function, arm, block, label, depth + 1));
    }
    function.constructs[label].regions = arms;
}
