//! Finds what a module's resources need of a device: rules of layout, writes from graphics stages, and the kinds of
//! descriptor that its pipeline layout must have.

use spirv::ImageFormat;

use super::Requirements;
use crate::base::stage::Stage;
use crate::gpu::resource::Access;
use crate::ir::{self, Handle, Space};
use crate::options::{LayoutChoice, Options};
use crate::reflect::{Count, DescriptorKind, Reflection};

impl Requirements {
    /// `has_addresses` says whether the module reaches memory by its address, which has a layout but is no resource.
    pub(super) fn add_for_resources(&mut self, module: &ir::Module, has_addresses: bool, options: &Options) {
        let (mut has_layout, mut is_relaxed, mut seen) = (has_addresses, has_addresses, Default::default());
        let mut has_writable = false;
        for id in emitted_resources(module) {
            let global = &module.globals[id];
            let Space::Resource(descriptor) = &global.space else { continue };
            if let Some(layout) = &descriptor.layout {
                (has_layout, is_relaxed) = (true, is_relaxed || self.vulkan[1] == 0 && layout.is_relaxed(&mut seen));
            }
            let Some(handle) = module.types.as_handle(module.types.innermost(global.ty)) else { continue };
            has_writable |= is_writable(handle);
            // The emitter does not declare which way a storage image is used, so Vulkan takes it for both.
            if matches!(handle, Handle::Image { kind, .. } if kind.access != Access::Read)
                && descriptor.format == ImageFormat::Unknown
                && self.vulkan[1] < 3
            {
                self.features.extend(["shaderStorageImageReadWithoutFormat", "shaderStorageImageWriteWithoutFormat"]);
            }
        }
        if has_writable {
            self.features.extend(module.entry_points.iter().filter_map(|entry| stores_feature(entry.stage)));
        }
        match options.layout {
            LayoutChoice::DirectX | LayoutChoice::Scalar if has_layout => {
                self.need("scalarBlockLayout", "VK_EXT_scalar_block_layout");
            }
            LayoutChoice::Relaxed if is_relaxed => self.extensions.push("VK_KHR_relaxed_block_layout"),
            _ => {}
        }
    }

    /// Adds what the pipeline layout of `reflection` needs. It has every binding that the source uses, even one that
    /// the final code does not.
    pub(crate) fn add_for_layout(&mut self, reflection: &Reflection) {
        for descriptor in &reflection.descriptors {
            if descriptor.count == Count::Unbounded {
                // The layout has room for more descriptors than the host writes.
                self.features.push("descriptorBindingPartiallyBound");
                self.add_with_dependencies("VK_EXT_descriptor_indexing", false);
            }
            if descriptor.kind == DescriptorKind::Mutable {
                self.features.push("mutableDescriptorType");
                self.add_with_dependencies("VK_EXT_mutable_descriptor_type", false);
            }
        }
        self.sort();
    }
}

/// The globals that the module declares: the resources that its code uses, and those that are kept anyway.
fn emitted_resources(module: &ir::Module) -> impl Iterator<Item = ir::GlobalId> {
    let mut is_used = vec![false; module.globals.len()];
    for (_, function) in module.functions.iter() {
        for inst in function.select(&|inst| matches!(inst.op, ir::Op::Descriptor(_))) {
            if let ir::Op::Descriptor(global) = function.insts[inst].op {
                is_used[global.0 as usize] = true;
            }
        }
    }
    module.globals.iter().filter(move |(id, global)| global.keep || is_used[id.0 as usize]).map(|(id, _)| id)
}

fn is_writable(handle: Handle) -> bool {
    match handle {
        Handle::Buffer { kind, .. } => kind.is_writable(),
        Handle::Image { kind, .. } => kind.access != Access::Read,
        _ => false,
    }
}

/// The feature that lets `stage` write to memory, if it needs one.
fn stores_feature(stage: Stage) -> Option<&'static str> {
    match stage {
        Stage::Fragment => Some("fragmentStoresAndAtomics"),
        Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry => Some("vertexPipelineStoresAndAtomics"),
        _ => None,
    }
}
