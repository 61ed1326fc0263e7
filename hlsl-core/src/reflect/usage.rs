//! Finds what the final code of a module does with each binding, from which a host can derive its barriers.

use std::collections::BTreeMap;

use super::{Access, Reflection};
use crate::gpu::resource::DescriptorPlace;
use crate::ir::{self, ImageOpKind, Op, ResourcePart};
use crate::options::Slot;

/// What shaders do with the contents of a resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Usage {
    /// They read it, sample with it, or ask for its size.
    pub reads: bool,
    /// They write it.
    pub writes: bool,
    /// They work on it with atomic operations, which both read and write.
    pub atomics: bool,
}

impl Usage {
    const READ: Self = Self { reads: true, writes: false, atomics: false };
    const WRITE: Self = Self { reads: false, writes: true, atomics: false };
    const ANY: Self = Self { reads: true, writes: true, atomics: true };

    fn add(&mut self, more: Self) {
        self.reads |= more.reads;
        self.writes |= more.writes;
        self.atomics |= more.atomics;
    }

    /// The usage of each binding that `module` touches. The module has been through the passes.
    pub(crate) fn of(module: &ir::Module) -> BTreeMap<Slot, Self> {
        let mut usages = BTreeMap::<Slot, Self>::new();
        for (_, function) in module.functions.iter() {
            for inst in function.order() {
                let (usage, operands) = match function.insts[inst].op {
                    Op::Store => (Self::WRITE, &function.operands(inst)[..1]),
                    Op::Atomic(_) => (Self::ANY, &function.operands(inst)[..1]),
                    Op::Image(image) if image.kind == ImageOpKind::Store => {
                        (Self::WRITE, &function.operands(inst)[..1])
                    }
                    Op::Load | Op::Length | Op::Image(_) | Op::ImageQuery(_) | Op::RayQuery(_) | Op::Command(_) => {
                        (Self::READ, function.operands(inst))
                    }
                    // Nothing here tells what inline SPIR-V or a function that was not inlined does with a resource.
                    Op::Inline(_) | Op::Call(_) => (Self::ANY, function.operands(inst)),
                    _ => continue,
                };
                for &operand in operands {
                    if let Some(DescriptorPlace::Slot { set, binding }) = place_of(module, function, operand) {
                        usages.entry(Slot { set, binding }).or_default().add(usage);
                    }
                }
            }
        }
        usages
    }
}

impl Reflection {
    /// Sets each descriptor's usage to the union of those of `modules`. A header has none.
    pub(crate) fn set_usage(&mut self, modules: &[&BTreeMap<Slot, Usage>]) {
        for descriptor in &mut self.descriptors {
            let slot = Slot { set: descriptor.set, binding: descriptor.binding };
            modules.iter().filter_map(|usages| usages.get(&slot)).for_each(|&usage| descriptor.usage.add(usage));
            if descriptor.resources.iter().all(|resource| resource.access == Access::Read) {
                descriptor.usage = Usage { reads: descriptor.usage.reads || modules.is_empty(), ..Usage::default() };
            } else if modules.is_empty() {
                descriptor.usage = Usage::ANY;
            }
        }
    }
}

/// The binding of a handle, or of what a pointer points into. A counter has a binding of its own.
fn place_of(module: &ir::Module, function: &ir::Function, value: ir::Value) -> Option<DescriptorPlace> {
    let global = match function.resource_behind(value)? {
        ResourcePart::Contents(global) => global,
        ResourcePart::Counter(buffer) => module.descriptor(buffer)?.counter?,
    };
    Some(module.descriptor(global)?.place)
}
