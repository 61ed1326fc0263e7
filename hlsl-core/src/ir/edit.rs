//! Changes a function in place, one instruction at a time.

use rustc_hash::FxHashMap;

use super::{Builder, Function, InstId, Module, Origin, Region, Value};
use crate::base::handle::table;

/// What becomes of an instruction. Whatever was built while deciding goes before it.
pub(crate) enum Edit {
    Keep,
    /// Deletes it. Nothing may use it, and it must not end its region.
    Remove,
    Replace(Value),
}

/// Calls `change` on every instruction in [`Function::order`], once its operands have been replaced.
pub(crate) fn edit(module: &mut Module, function: &mut Function, change: &mut dyn FnMut(&mut Builder, InstId) -> Edit) {
    let body = std::mem::take(&mut function.body);
    let replacements = table(None, function.insts.len());
    let mut editor = Editor { builder: Builder::new(module, std::mem::take(function)), replacements, change };
    let body = editor.region(body);
    *function = Function { body, ..editor.builder.function };
}

struct Editor<'e> {
    builder: Builder<'e>,
    replacements: Vec<Option<Value>>,
    change: &'e mut dyn FnMut(&mut Builder, InstId) -> Edit,
}

impl Editor<'_> {
    fn region(&mut self, region: Region) -> Region {
        let outer = std::mem::take(&mut self.builder.region);
        self.builder.region.insts.reserve(region.len());
        let mut region = region.as_slice();
        while let [inst, rest @ ..] = region {
            region = rest;
            self.instruction(*inst);
        }
        std::mem::replace(&mut self.builder.region, outer).insts
    }

    fn instruction(&mut self, inst: InstId) {
        let builder = &mut self.builder;
        let (mut operands, replacements) = (builder.function.operands_mut(inst), self.replacements.as_slice());
        while let [operand, rest @ ..] = operands {
            operands = rest;
            if let Value::Inst(used) = *operand
                && let Some(replacement) = replacements[used.0 as usize]
            {
                *operand = replacement;
            }
        }
        Origin { span: builder.span, scope: builder.scope, inlined_at: builder.inlined_at } =
            builder.function.insts[inst].origin;
        match (self.change)(builder, inst) {
            Edit::Keep => builder.region.insts.push(inst),
            Edit::Remove => return,
            Edit::Replace(value) => return self.replacements[inst.0 as usize] = Some(value),
        }
        if let Some(label) = builder.function.insts[inst].op.construct() {
            let regions = std::mem::take(&mut builder.function.constructs[label].regions);
            let regions = regions.into_iter().map(|region| self.region(region)).collect();
            self.builder.function.constructs[label].regions = regions;
        }
    }
}

/// New instructions, each to be placed as soon as some value exists.
#[derive(Default)]
pub(crate) struct Insertions(FxHashMap<InstId, Region>);

impl Insertions {
    /// Places `new` right after `value`, which may be a phi.
    pub fn after(&mut self, value: InstId, new: InstId) {
        self.0.entry(value).or_default().push(new);
    }

    /// Adds the instructions to `function`, and returns whether there were any.
    pub fn apply(mut self, function: &mut Function) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let body = std::mem::take(&mut function.body);
        function.body = self.region(function, body, Vec::new());
        true
    }

    fn take(&mut self, values: &[InstId]) -> Region {
        values.iter().filter_map(|value| self.0.remove(value)).flatten().collect()
    }

    fn region(&mut self, function: &mut Function, region: Region, mut out: Region) -> Region {
        for inst in region {
            out.push(inst);
            if let Some(mut new) = self.0.remove(&inst) {
                out.append(&mut new);
            }
            if let Some(label) = function.insts[inst].op.construct() {
                for inner in std::mem::take(&mut function.constructs[label].regions) {
                    let start = self.take(&function.constructs[label].parameters);
                    let inner = self.region(function, inner, start);
                    function.constructs[label].regions.push(inner);
                }
                out.extend(self.take(&function.constructs[label].results));
            }
        }
        out
    }
}
