//! Gives a library's vertex shaders built-in inputs of their own.
//!
//! Vulkan wants `Flat` on a pixel shader's integer input, and forbids it on any input of a vertex shader.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::stage::Stage;
use crate::ir::{Global, GlobalId, Module, Space, StageVariable, Value};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Module { entry_points, functions, globals, .. } = context.module;
    let mut of_pixels = FxHashSet::default();
    for entry in entry_points.iter().filter(|entry| entry.stage == Stage::Fragment) {
        of_pixels.extend(functions[entry.function].globals().chain(entry.kept_variables.iter().copied()));
    }
    let mut copies = FxHashMap::default();
    let mut separate = |id: &mut GlobalId| {
        let &Global { space: Space::Input(StageVariable { builtin, .. }), span, ty, .. } = &globals[*id] else {
            return;
        };
        if of_pixels.contains(id) {
            let copy = Global::new(
                &globals[*id].name,
                span,
                ty,
                Space::Input(StageVariable { builtin, ..Default::default() }),
            );
            *id = *copies.entry(*id).or_insert_with(|| globals.push(copy));
        }
    };
    for entry in entry_points.iter_mut().filter(|entry| entry.stage == Stage::Vertex) {
        entry.kept_variables.iter_mut().for_each(&mut separate);
        for operand in &mut functions[entry.function].operand_pool {
            if let Value::Global(id) = operand {
                separate(id);
            }
        }
    }
    Ok(!copies.is_empty())
}
