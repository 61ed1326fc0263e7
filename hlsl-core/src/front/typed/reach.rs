//! Walks the call graph: entry points come in, and the functions and globals that they can reach go out.

use rustc_hash::FxHashSet;

use super::{Extent, FunctionId, Global, GlobalId, GlobalKind, ParameterRole, Program, Reach, Uses};
use crate::base::handle::Handle;
use crate::base::order::Order;

enum Visit {
    Function(FunctionId),
    /// Everything that the function calls has been visited.
    Leave(FunctionId),
    Global(GlobalId),
    /// All that the global's initializer needs has been visited.
    Initialize(GlobalId),
}

pub(super) fn from(program: &Program, entry_points: &[FunctionId]) -> Reach {
    let mut reach = Reach { functions: Vec::new(), globals: Vec::new(), heap_types: Vec::new(), counters: Vec::new() };
    let mut seen_functions = vec![false; program.functions.len()];
    let mut seen_globals = vec![false; program.globals.len()];
    let mut pending = Vec::new();
    for &entry_point in entry_points.iter().rev() {
        add_roots(program, entry_point, &mut pending);
    }
    // Globals are visited last. Otherwise a function that an initializer calls would look like a callee of the reader.
    let always = program.statics_with_side_effects.get_or_init(|| statics_with_side_effects(program));
    let mut globals = if entry_points.is_empty() { Vec::new() } else { always.clone() };
    while let Some(visit) = pending.pop().or_else(|| globals.pop().map(Visit::Global)) {
        let uses: &Uses = match visit {
            Visit::Function(id) if !std::mem::replace(&mut seen_functions[id.index()], true) => {
                pending.push(Visit::Leave(id));
                &program.functions[id].uses
            }
            Visit::Global(id) if !std::mem::replace(&mut seen_globals[id.index()], true) => {
                reach.globals.push(id);
                &program.globals[id].uses
            }
            Visit::Leave(id) => {
                reach.functions.push(id);
                continue;
            }
            _ => continue,
        };
        pending.extend(uses.calls.iter().rev().map(|call| Visit::Function(call.value)));
        globals.extend(&uses.globals);
        reach.heap_types.extend_from_slice(&uses.heap_types);
        reach.counters.extend_from_slice(&uses.counters);
    }
    let (mut heap_types, mut counters) = (FxHashSet::default(), FxHashSet::default());
    reach.heap_types.retain(|taken| heap_types.insert(taken.value));
    reach.counters.retain(|&counter| counters.insert(counter));
    reach.globals.order();
    reach
}

/// That is the order of the source, except that a static from a template's body comes before the first that needs it.
pub(super) fn initialization_order(program: &Program, globals: &[GlobalId]) -> Vec<GlobalId> {
    let is_late = |id: &GlobalId| id.index() >= program.first_late_global;
    if !globals.iter().any(is_late) {
        return globals.to_vec();
    }
    let (mut order, mut seen_functions, mut seen_globals) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    let mut pending: Vec<_> = globals.iter().rev().map(|&id| Visit::Global(id)).collect();
    while let Some(visit) = pending.pop() {
        let uses = match visit {
            Visit::Function(id) if seen_functions.insert(id) => &program.functions[id].uses,
            Visit::Global(id) if seen_globals.insert(id) => {
                pending.push(Visit::Initialize(id));
                &program.globals[id].uses
            }
            Visit::Initialize(id) => {
                order.push(id);
                continue;
            }
            _ => continue,
        };
        pending.extend(uses.calls.iter().map(|call| Visit::Function(call.value)));
        pending.extend(uses.globals.iter().filter(|id| is_late(id)).map(|&id| Visit::Global(id)));
    }
    order
}

/// The statics whose initializers change something, and so must run even if nothing reads them.
fn statics_with_side_effects(program: &Program) -> Vec<GlobalId> {
    let mut harmless = FxHashSet::default();
    let mut has_side_effects = |initializer: &Uses| {
        let (mut pending, mut seen) = (vec![initializer], FxHashSet::default());
        while let Some(uses) = pending.pop() {
            if uses.has_side_effects {
                return true;
            }
            let callees = uses.calls.iter().filter(|call| !harmless.contains(&call.value) && seen.insert(call.value));
            pending.extend(callees.map(|call| &program.functions[call.value].uses));
        }
        harmless.extend(seen);
        false
    };
    let runs_code = |global: &Global| global.uses.has_side_effects || !global.uses.calls.is_empty();
    let statics =
        program.globals.iter().filter(|(_, it)| matches!(it.kind, GlobalKind::Static { .. }) && runs_code(it));
    statics.filter(|(_, global)| has_side_effects(&global.uses)).map(|(id, _)| id).collect()
}

fn add_roots(program: &Program, entry_point: FunctionId, pending: &mut Vec<Visit>) {
    let function = &program.functions[entry_point];
    for parameter in &function.parameters {
        if let ParameterRole::Uniform(Some(global)) = parameter.role {
            pending.push(Visit::Global(global));
        }
    }
    for extent in function.entry.threads.iter().flat_map(|threads| threads.value) {
        if let Extent::Specialized(global) = extent {
            pending.push(Visit::Global(global));
        }
    }
    pending.extend(function.entry.patch_constant_function.map(|patch| Visit::Function(patch.value)));
    pending.push(Visit::Function(entry_point));
}
