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
    let mut body = std::mem::take(&mut function.body);
    let builder = Builder::new(module, std::mem::take(function));
    let mut editor = Editor { old_count: builder.function.insts.len(), builder, replacements: Vec::new(), change };
    editor.region(&mut body);
    *function = Function { body, ..editor.builder.function };
}

struct Editor<'e> {
    builder: Builder<'e>,
    old_count: usize,
    /// It is empty until the first instruction is replaced.
    replacements: Vec<Option<Value>>,
    change: &'e mut dyn FnMut(&mut Builder, InstId) -> Edit,
}

impl Editor<'_> {
    /// Most instructions stay, so they are copied in runs, and only if the region changes.
    fn region(&mut self, region: &mut Region) {
        let (old, mut new) = (region.as_slice(), Vec::new());
        let (mut copied, mut position) = (0, 0);
        while position < old.len() {
            let (inst, count) = (old[position], self.builder.function.insts.len());
            let stays = self.instruction(inst);
            if !stays || self.builder.function.insts.len() > count {
                new.extend_from_slice(&old[copied..position]);
                new.append(&mut self.builder.region.insts);
                self.builder.region.has_ended = false;
                copied = if stays { position } else { position + 1 };
            }
            position += 1;
            if stays && let Some(label) = self.builder.function.insts[inst].op.construct() {
                let mut regions = std::mem::take(&mut self.builder.function.constructs[label].regions);
                regions.iter_mut().for_each(|inner| self.region(inner));
                self.builder.function.constructs[label].regions = regions;
            }
        }
        if copied > 0 || !new.is_empty() {
            new.extend_from_slice(&old[copied..]);
            *region = new;
        }
    }

    /// Returns whether the instruction stays.
    fn instruction(&mut self, inst: InstId) -> bool {
        let builder = &mut self.builder;
        if let replacements @ [_, ..] = self.replacements.as_slice() {
            let mut operands = builder.function.operands_mut(inst);
            while let [operand, rest @ ..] = operands {
                operands = rest;
                if let Value::Inst(used) = *operand
                    && let Some(replacement) = replacements[used.0 as usize]
                {
                    *operand = replacement;
                }
            }
        }
        Origin { span: builder.span, scope: builder.scope, inlined_at: builder.inlined_at } =
            builder.function.insts[inst].origin;
        match (self.change)(builder, inst) {
            Edit::Keep => return true,
            Edit::Remove => {}
            Edit::Replace(value) => {
                if self.replacements.is_empty() {
                    self.replacements = table(None, self.old_count);
                }
                self.replacements[inst.0 as usize] = Some(value);
            }
        }
        false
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
