//! Joins the values that reach one place by several paths. Structs and small arrays are joined part by part, so a
//! part that no path changes needs no phi, and a handle among them can still be traced.

use crate::base::handle::table;
use crate::ir::{Function, Inst, InstId, Label, Op, Region, Type, TypeKind, Value};
use crate::passes::analysis::promotion::WIDEST_VALUE;
use crate::passes::fold::Folder;

/// The most [`crate::ir::Summary::pieces`] of a struct that is joined part by part.
const MOST_PIECES: u32 = 1 << 14;

/// A construct of the new function, while it is open.
pub(super) struct Target {
    pub label: Label,
    /// When it was opened, by [`Folder::now`]. A value from before then is in scope after the construct too.
    pub opened_at: u32,
    pub edges: Vec<Edge>,
}

pub(super) struct Edge {
    pub exit: InstId,
    /// What the exit passes: the source's own results, then the locals that the construct changes. Each has been
    /// opened, which means built from its parts.
    pub values: Vec<Value>,
}

#[derive(Default)]
pub(super) struct Merger {
    is_open: Vec<bool>,
    /// For each loop parameter that turned out never to change, its first value.
    invariants: Vec<Option<Value>>,
}

/// The phis of one construct, as they are made.
pub(super) struct Phis {
    opened_at: u32,
    pub results: Vec<InstId>,
    /// For each edge, what it passes.
    pub arguments: Vec<Vec<Value>>,
    /// Puts aggregates together again after the construct.
    pub after: Region,
}

impl Phis {
    pub fn new(target: &Target) -> Self {
        let arguments = vec![Vec::new(); target.edges.len()];
        Self { opened_at: target.opened_at, results: Vec::new(), arguments, after: Vec::new() }
    }
}

/// Whether `value` is joined part by part, given that its parts can be had with no instruction.
fn is_split(folder: &Folder, value: Value) -> bool {
    let (types, ty) = (&folder.module.types, folder.type_of(value));
    let is_at_hand =
        matches!(value, Value::Constant(_)) || matches!(folder.function.definition(value), Some((Op::Construct, _)));
    is_at_hand && types.is_aggregate(ty) && is_small(folder, ty)
}

fn is_small(folder: &Folder, ty: Type) -> bool {
    let types = &folder.module.types;
    types.summary(ty).leaves <= WIDEST_VALUE
        || (matches!(types.kind(ty), TypeKind::Struct(_))
            && types.summary(ty).pieces <= MOST_PIECES
            && !folder.keeps_whole(ty))
}

impl Merger {
    /// `value`, built from its parts at every level at which it is joined part by part.
    pub fn open(&mut self, folder: &mut Folder, value: Value) -> Value {
        let ty = folder.type_of(value);
        let types = &folder.module.types;
        if !types.is_aggregate(ty) || matches!(value, Value::Constant(_)) || !is_small(folder, ty) {
            return value;
        }
        let built_by = match folder.function.definition(value) {
            Some((_, inst)) if self.is_open.get(inst.0 as usize) == Some(&true) => return value,
            Some((Op::Construct, inst)) => Some(inst),
            // An array that was loaded whole is best left so: it may yet be indexed where it lies.
            _ if matches!(types.kind(ty), TypeKind::Array { .. }) && !types.summary(ty).has_handle => return value,
            _ => None,
        };
        let mut parts = folder.parts(value);
        for part in &mut parts {
            *part = self.open(folder, *part);
        }
        let unchanged = built_by.filter(|inst| folder.function.operands(*inst) == parts);
        let inst = unchanged.unwrap_or_else(|| folder.append(Op::Construct, ty, &parts));
        self.mark_open(inst)
    }

    fn mark_open(&mut self, inst: InstId) -> Value {
        self.is_open.resize(self.is_open.len().max(inst.0 as usize + 1), false);
        self.is_open[inst.0 as usize] = true;
        Value::Inst(inst)
    }

    pub fn note_invariant(&mut self, parameter: InstId, first: Value) {
        let missing = (parameter.0 as usize + 1).saturating_sub(self.invariants.len());
        self.invariants.extend_from_slice(&table(None, missing));
        self.invariants[parameter.0 as usize] = Some(first);
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        let invariants = self.invariants.as_slice();
        while let Value::Inst(inst) = value
            && (inst.0 as usize) < invariants.len()
            && let Some(first) = invariants[inst.0 as usize]
        {
            value = first;
        }
        value
    }

    /// Makes the users of each invariant take its first value, where they are unlikely to fold with it. `dead_code`
    /// asks for another round if any other invariant is used.
    pub fn bypass_invariants(&self, function: &mut Function) {
        if self.invariants.is_empty() {
            return;
        }
        let mut operands = function.operand_pool.as_mut_slice();
        while let [operand, rest @ ..] = operands {
            operands = rest;
            if let Value::Inst(first) = self.resolve(*operand)
                && let Inst { op, ty, .. } = &function.insts[first]
                && ty.has_lanes()
                && !matches!(op, Op::Construct | Op::Shuffle(_) | Op::Insert(_))
            {
                *operand = Value::Inst(first);
            }
        }
    }

    /// The value after a construct, given the value on each of its edges.
    pub fn merge(&mut self, folder: &mut Folder, phis: &mut Phis, values: &mut [Value]) -> Value {
        for value in &mut *values {
            *value = self.resolve(*value);
        }
        let constants = &folder.module.constants;
        let first = values.iter().copied().find(|value| !constants.is_undefined(*value)).unwrap_or(values[0]);
        let is_in_scope = !matches!(first, Value::Inst(inst) if inst.0 >= phis.opened_at);
        if is_in_scope && values.iter().all(|value| *value == first || constants.is_undefined(*value)) {
            return first;
        }
        let ty = folder.type_of(first);
        let are_tables = matches!(folder.module.types.kind(ty), TypeKind::Array { .. })
            && values.iter().all(|value| matches!(value, Value::Constant(_)));
        if are_tables || !values.iter().all(|value| is_split(folder, *value)) {
            let phi = folder.function.add(Op::Phi, ty, &[], folder.origin);
            phis.results.push(phi);
            phis.arguments.iter_mut().zip(values).for_each(|(arguments, value)| arguments.push(*value));
            return Value::Inst(phi);
        }
        let (mut parts, mut column) = (Vec::new(), values.to_vec());
        for index in 0..folder.module.types.part_count(ty) {
            for edge in 0..values.len() {
                column[edge] = folder.extract(values[edge], index);
            }
            parts.push(self.merge(folder, phis, &mut column));
        }
        let whole = folder.function.add(Op::Construct, ty, &parts, folder.origin);
        phis.after.push(whole);
        self.mark_open(whole)
    }

    /// Gives a loop parameters for the opened value `first`, and returns what stands for it in the loop's body.
    pub fn parameterize(&mut self, folder: &mut Folder, first: Value, parameters: &mut Vec<Parameter>) -> Value {
        let ty = folder.type_of(first);
        if !is_split(folder, first) {
            let phi = folder.function.add(Op::Phi, ty, &[], folder.origin);
            parameters.push(Parameter { phi, first });
            return Value::Inst(phi);
        }
        let mut parts = folder.parts(first);
        for part in &mut parts {
            *part = self.parameterize(folder, *part, parameters);
        }
        let whole = folder.append(Op::Construct, ty, &parts);
        self.mark_open(whole)
    }
}

pub(super) struct Parameter {
    pub phi: InstId,
    pub first: Value,
}

/// Appends the parts of `value` that go to the parameters of `shape`, which [`Merger::parameterize`] made.
pub(super) fn flatten(folder: &mut Folder, shape: Value, value: Value, into: &mut Vec<Value>) {
    let Some((Op::Construct, whole)) = folder.function.definition(shape) else { return into.push(value) };
    for index in 0..folder.function.insts[whole].operands.count {
        let part = folder.extract(value, index);
        flatten(folder, folder.function.operand(whole, index as usize), part, into);
    }
}

/// How many selections it takes to choose between two opened values. `None` if they hold more than numbers.
pub(super) fn count_selections(folder: &mut Folder, first: Value, second: Value) -> Option<u32> {
    let ty = folder.type_of(first);
    let constants = &folder.module.constants;
    if first == second || constants.is_undefined(first) || constants.is_undefined(second) {
        Some(0)
    } else if ty.has_lanes() {
        Some(1)
    } else if is_split(folder, first) && is_split(folder, second) {
        (0..folder.module.types.part_count(ty)).try_fold(0, |count, index| {
            let (first, second) = (folder.extract(first, index), folder.extract(second, index));
            Some(count + count_selections(folder, first, second)?)
        })
    } else {
        None
    }
}

/// Makes the selections that [`count_selections`] counted.
pub(super) fn select(folder: &mut Folder, condition: Value, if_true: Value, if_false: Value) -> Value {
    let ty = folder.type_of(if_true);
    if if_true == if_false || folder.module.constants.is_undefined(if_false) {
        if_true
    } else if folder.module.constants.is_undefined(if_true) {
        if_false
    } else if ty.has_lanes() {
        let condition = folder.splat(condition, ty);
        folder.select(condition, if_true, if_false)
    } else {
        let pairs = folder.parts(if_true).into_iter().zip(folder.parts(if_false));
        let parts: Vec<_> = pairs.map(|(if_true, if_false)| select(folder, condition, if_true, if_false)).collect();
        folder.construct(ty, &parts)
    }
}
