//! Splits matrices and arrays at locations into a variable for each location: naga takes only scalars and vectors.

use spirv::Decoration;

use crate::base::order::Order;
use crate::ir::{Builder, Edit, Global, GlobalId, Module, Op, Origin, Space, StageVariable, Type, Value, edit};
use crate::passes::{Context, Outcome};

/// A variable that has been split, and the local that stands for it.
struct Split {
    local: Value,
    is_input: bool,
    /// The new variables, each with the indices that lead to its part.
    parts: Vec<(Vec<u32>, GlobalId)>,
}

pub(crate) fn run(context: &mut Context) -> Outcome {
    let index = context.entry_index();
    let Context { module, function, .. } = context;
    let mut wide: Vec<_> =
        function.used_globals().into_iter().chain(module.entry_points[index].kept_variables.iter().copied()).collect();
    wide.retain(|&id| is_wide(&module.globals[id]));
    wide.order();
    wide.dedup();
    if wide.is_empty() {
        return Ok(false);
    }
    if !function.terminator(&function.body).ends_region() {
        let end = function.add(Op::Return, Type::VOID, &[], Origin::at(function.span));
        function.body.push(end);
    }
    let mut splits = Vec::new();
    edit(module, function, &mut |builder, inst| {
        if splits.is_empty() {
            splits = wide.iter().map(|&id| split(builder, id, index)).collect();
            copy(builder, &splits, true);
        }
        for operand in builder.function.operands_mut(inst) {
            if let Value::Global(id) = *operand
                && let Ok(position) = wide.binary_search(&id)
            {
                *operand = splits[position].local;
            }
        }
        if builder.function.insts[inst].op == Op::Return {
            copy(builder, &splits, false);
        }
        Edit::Keep
    });
    Ok(true)
}

fn is_wide(global: &Global) -> bool {
    matches!(&global.space, Space::Input(it) | Space::Output(it) if it.builtin.is_none()) && !global.ty.has_lanes()
}

fn split(builder: &mut Builder, id: GlobalId, entry: usize) -> Split {
    let whole = &mut builder.module.globals[id];
    let (name, span, ty, is_input) = (whole.name.clone(), whole.span, whole.ty, matches!(whole.space, Space::Input(_)));
    let (mut decorations, keep) = (whole.decorations.clone(), std::mem::take(&mut whole.keep));
    let mut parts = Vec::new();
    for (path, ty) in leaves(builder.module, ty) {
        let space =
            if is_input { Space::Input(StageVariable::default()) } else { Space::Output(StageVariable::default()) };
        let part = Global {
            decorations: decorations.clone(),
            keep,
            ..Global::new(format!("{name}_{}", parts.len()), span, ty, space)
        };
        parts.push((path, builder.module.globals.push(part)));
        for raw in decorations.iter_mut().filter(|raw| raw.decoration == Decoration::Location) {
            raw.literals[0] += (u32::from(ty.lane_count()) * ty.lane_kind().bytes()).div_ceil(16);
        }
    }
    let kept = &mut builder.module.entry_points[entry].kept_variables;
    if let Some(position) = kept.iter().position(|&known| known == id) {
        kept.splice(position..=position, parts.iter().map(|(_, part)| *part));
    }
    Split { local: builder.temporary(ty), is_input, parts }
}

fn leaves(module: &Module, ty: Type) -> Vec<(Vec<u32>, Type)> {
    if ty.has_lanes() {
        return vec![(Vec::new(), ty)];
    }
    let inner = leaves(module, module.types.part(ty, 0));
    let below = |index: u32| inner.iter().map(move |(path, ty)| ([&[index], &path[..]].concat(), *ty));
    (0..module.types.part_count(ty)).flat_map(below).collect()
}

/// Fills the locals of the inputs, or else writes the outputs from theirs.
fn copy(builder: &mut Builder, splits: &[Split], inputs: bool) {
    for split in splits.iter().filter(|split| split.is_input == inputs) {
        for (path, part) in &split.parts {
            let local = path.iter().fold(split.local, |pointer, &index| builder.member(pointer, index));
            let (from, to) = if inputs { (Value::Global(*part), local) } else { (local, Value::Global(*part)) };
            let value = builder.load(from);
            builder.store(to, value);
        }
    }
}
