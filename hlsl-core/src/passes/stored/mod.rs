//! The form in which a buffer holds a value, where that is not the form in which the shader computes with it.
//!
//! In come a type and its byte layout. Out comes a [`Stored`] form: a type that a back end can declare as it is, with
//! the same bytes in the same places. `access` turns the shader's loads and stores into those of that type.

pub(super) mod access;
mod vulkan;
mod wgsl;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::vulkan::VulkanForms;
use self::wgsl::{Memory, Misplaced, WgslForms};
use crate::base::diagnostic::Reports;
use crate::gpu::layout::{Layout, LayoutKind, MatrixOrder};
use crate::gpu::number::NumberKind;
use crate::gpu::raw::RawDecoration;
use crate::gpu::resource::{BufferKind, DescriptorPlace};
use crate::ir::{Global, GlobalId, Handle, Module, Space, Type, Types};
use crate::options::TargetFeatures;

/// The most that wgpu allows for push constants, which it calls immediates.
const IMMEDIATE_BYTES: u32 = 256;

/// A type as a buffer declares it, and the way from the parts of the shader's type to its own.
pub(super) struct Stored {
    pub ty: Type,
    pub layout: Rc<Layout>,
    pub shape: Shape,
}

pub(super) enum Shape {
    /// It is the shader's own type, so nothing converts.
    Same,
    /// A `bool` or a vector of them, with a `u32` for each.
    Bools,
    /// An array, or a vector whose lanes lie too far apart to be declared as one.
    Array(Element),
    /// An array of the rows or the columns, whichever this order keeps together.
    Matrix(MatrixOrder, Element),
    /// For each of the shader's members, its index here and its form. One that holds nothing is left out.
    Struct(Vec<Option<(u32, Rc<Stored>)>>),
}

pub(super) struct Element {
    pub stored: Rc<Stored>,
    /// It is the first member of a struct that pads it to its stride.
    pub is_wrapped: bool,
}

impl Stored {
    /// The form of a scalar or vector whose lanes lie side by side.
    fn lanes(kind: NumberKind, length: u8) -> Self {
        let (component, shape) =
            if kind == NumberKind::Bool { (NumberKind::U32, Shape::Bools) } else { (kind, Shape::Same) };
        let stride = component.bytes();
        let kind =
            if length == 1 { LayoutKind::Scalar(component) } else { LayoutKind::Vector { component, length, stride } };
        let (size, alignment) = (stride * u32::from(length), stride * u32::from(length).next_power_of_two());
        Self { ty: Type::vector(component, length), layout: Rc::new(Layout { size, alignment, kind }), shape }
    }

    pub fn converts(&self) -> bool {
        !matches!(self.shape, Shape::Same)
    }
}

/// The stored forms of one module, which its entry points share.
#[derive(Default)]
pub(super) struct Forms {
    vulkan: VulkanForms,
    wgsl: WgslForms,
    /// A buffer has `None` after an error.
    buffers: FxHashMap<GlobalId, Option<Rc<Stored>>>,
    /// The caches go by the addresses of layouts, so the buffers' first ones must stay alive.
    replaced: Vec<Rc<Layout>>,
}

impl Forms {
    /// The form of a `ty` that lies at a device address.
    pub fn at_address(&mut self, types: &mut Types, layout: &Rc<Layout>, ty: Type) -> Rc<Stored> {
        self.vulkan.of(types, layout, ty)
    }

    /// The form of a buffer's contents. The first call for a buffer gives it that form's layout.
    pub fn of_buffer(
        &mut self,
        module: &mut Module,
        id: GlobalId,
        target: TargetFeatures,
        reports: &mut Reports,
    ) -> Option<Rc<Stored>> {
        if let Some(known) = self.buffers.get(&id) {
            return known.clone();
        }
        let stored = self.declare(&mut module.types, &mut module.globals[id], target, reports);
        self.buffers.entry(id).or_insert(stored).clone()
    }

    fn declare(
        &mut self,
        types: &mut Types,
        global: &mut Global,
        target: TargetFeatures,
        reports: &mut Reports,
    ) -> Option<Rc<Stored>> {
        let Space::Resource(descriptor) = &mut global.space else { return None };
        let Handle::Buffer { kind, contents } = types.as_handle(types.innermost(global.ty))? else { return None };
        let layout = descriptor.layout.clone()?;
        let stored = if target.explicit_layouts {
            self.vulkan.of(types, &layout, contents)
        } else {
            let memory = match (descriptor.place, kind) {
                (DescriptorPlace::PushConstant, _) => Memory::Immediate,
                (_, BufferKind::Constant) => Memory::Uniform,
                _ => Memory::Storage,
            };
            if memory == Memory::Immediate && layout.size > IMMEDIATE_BYTES {
                reports.error(global.span, format!("wgpu has no more than {IMMEDIATE_BYTES} bytes of push constants"));
                return None;
            }
            // naga reads this from the variable, and not from the members, where the emitter puts it.
            if memory == Memory::Storage && !kind.is_writable() {
                global
                    .decorations
                    .push(RawDecoration { decoration: spirv::Decoration::NonWritable, literals: Vec::new() });
            }
            let refuse = |Misplaced(what)| {
                reports
                    .error(global.span, format!("wgpu has no layout for `{}`, which holds {what}", global.name))
                    .help("leave the layout to `target = wgpu`: remove any layout flag, `packoffset` or `vk::offset`");
            };
            self.wgsl.has_matrices = target.is_wgsl();
            let stored = match self.wgsl.of(types, &layout, memory) {
                Err(_) if memory == Memory::Storage => self.wgsl.of(types, &layout, Memory::PackedStorage),
                stored => stored,
            };
            stored.map_err(refuse).ok()?
        };
        descriptor.layout = Some(stored.layout.clone());
        descriptor.stored = stored.converts().then_some(stored.ty);
        self.replaced.push(layout);
        Some(stored)
    }
}
