//! Finds how each texture is used. wgpu must be told which are compared against, and which are read or written.

use rustc_hash::FxHashMap;
use spirv::Decoration;

use crate::gpu::raw::RawDecoration;
use crate::gpu::resource::{Access, DescriptorPlace};
use crate::ir::{Handle, ImageOpKind, ImageOperand, Module, Op, Space};
use crate::options::Slot;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Usage {
    pub is_read: bool,
    pub is_written: bool,
    pub is_sampled: bool,
    pub is_compared: bool,
    pub is_atomic: bool,
    /// It is a sampler that is used on a texture of integers, so it must not filter.
    pub gathers_integers: bool,
}

/// The usage of each binding by the modules that share one layout, which must all declare a texture alike.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Usages(FxHashMap<Slot, Usage>);

impl Usages {
    pub fn get(&self, slot: Slot) -> Usage {
        self.0.get(&slot).copied().unwrap_or_default()
    }

    pub fn add(&mut self, module: &Module) {
        for (_, function) in module.functions.iter() {
            for inst in function.order() {
                let usage = match function.insts[inst].op {
                    Op::Image(image) => Usage {
                        is_read: image.kind == ImageOpKind::Load,
                        is_written: image.kind == ImageOpKind::Store,
                        is_sampled: image.operands.has(ImageOperand::Sampler),
                        is_compared: image.operands.has(ImageOperand::Compare),
                        ..Usage::default()
                    },
                    Op::TexelPointer => Usage { is_read: true, is_written: true, is_atomic: true, ..Usage::default() },
                    _ => continue,
                };
                let slot_of = |operand| match module
                    .descriptor(function.global_behind(function.operand(inst, operand))?)?
                    .place
                {
                    DescriptorPlace::Slot { set, binding } => Some(Slot { set, binding }),
                    _ => None,
                };
                slot_of(0).into_iter().for_each(|slot| self.note(slot, usage));
                if let Op::Image(image) = function.insts[inst].op
                    && let Some(sampler) = image.operands.position(ImageOperand::Sampler).and_then(slot_of)
                    && module.types.first_lanes(function.insts[inst].ty).is_some_and(|it| it.lane_kind().is_integer())
                {
                    self.note(sampler, Usage { gathers_integers: true, ..Usage::default() });
                }
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(&slot, &usage)| self.note(slot, usage));
    }

    fn note(&mut self, slot: Slot, more: Usage) {
        let usage = self.0.entry(slot).or_default();
        usage.is_read |= more.is_read;
        usage.is_written |= more.is_written;
        usage.is_sampled |= more.is_sampled;
        usage.is_atomic |= more.is_atomic;
        usage.gathers_integers |= more.gathers_integers;
        usage.is_compared |= more.is_compared;
    }

    pub fn declare(&self, module: &mut Module) {
        for id in module.globals.handles() {
            let global = &mut module.globals[id];
            let handle = module.types.as_handle(module.types.innermost(global.ty));
            let (Space::Resource(descriptor), Some(Handle::Image { kind, .. })) = (&mut global.space, handle) else {
                continue;
            };
            let DescriptorPlace::Slot { set, binding } = descriptor.place else { continue };
            let usage = self.get(Slot { set, binding });
            descriptor.is_depth = Some(usage.is_compared);
            let decoration = match usage {
                _ if kind.access == Access::Read => continue,
                Usage { is_read: false, .. } => Decoration::NonReadable,
                Usage { is_written: false, .. } => Decoration::NonWritable,
                _ => continue,
            };
            global.decorations.push(RawDecoration { decoration, literals: Vec::new() });
        }
    }
}
