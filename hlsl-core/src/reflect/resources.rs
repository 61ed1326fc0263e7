//! Converts one resource of the compiler's own interface into the public [`Resource`].
//!
//! The result holds only names and numbers, so it outlives the program that it came from.

use spirv::ImageFormat;

use super::structs::Describer;
use super::{Access, Contents, Count, Data, DataKind, Dimension, Image, Resource, Scalar};
use crate::front::typed::GlobalKind;
use crate::gpu::layout::{Layout, LayoutKind};
use crate::gpu::resource::{self, BufferKind};
use crate::interface::resources::{self, Interface, Role};
use crate::language::types::{Object, Texture};
use crate::passes::target::texture_usage::Usage;

impl Describer<'_, '_> {
    pub fn resource(&mut self, declared: &resources::Resource, interface: &Interface) -> Resource {
        let types = &self.program.types;
        let (type_name, is_writable, contents) = match (declared.role, declared.object(self.program)) {
            (Role::Loose, _) => {
                ("cbuffer".into(), false, Contents::Single(self.loose(&interface.loose, layout(declared))))
            }
            (Role::Declared(ty) | Role::Heap(ty), Some(object)) => {
                let (is_writable, contents) = self.contents(declared, object);
                (self.block_keyword(declared, object).map_or_else(|| types.name(ty), Into::into), is_writable, contents)
            }
            _ => ("int".into(), true, Contents::Single(Data::new(4, DataKind::Scalar(Scalar::I32)))),
        };
        let template_name = match declared.object(self.program) {
            Some(Object::Buffer(buffer)) if !self.is_block(declared) => buffer.kind.name(),
            Some(Object::Texture(texture)) => texture.kind.name(),
            _ => String::clone(&type_name),
        };
        let count = declared.dimensions.iter().try_fold(1u32, |count, &length| Some(count.saturating_mul(length?)));
        Resource {
            name: declared.name.clone(),
            documentation: self
                .sources
                .documentation(declared.span)
                .filter(|_| matches!(declared.role, Role::Declared(_))),
            type_name,
            template_name,
            kind: declared.kind(self.program),
            count: if declared.dimensions.is_empty() {
                Count::One
            } else {
                count.map_or(Count::Unbounded, Count::Array)
            },
            access: if is_writable { Access::ReadWrite } else { Access::Read },
            contents,
            is_heap: matches!(declared.role, Role::Heap(_)),
        }
    }

    /// The contents of a push constant, a shader record, or a buffer that holds one struct.
    pub fn block(&mut self, declared: &resources::Resource) -> Data {
        let ty = match (declared.object(self.program), declared.role) {
            (Some(Object::Buffer(buffer)), _) => buffer.element,
            (_, Role::Declared(ty)) => ty,
            (_, other) => unreachable!("{other:?} is no block"),
        };
        self.data(ty, layout(declared), &declared.name)
    }

    /// `cbuffer` or `tbuffer`, if the resource was declared with that keyword.
    fn block_keyword(&self, declared: &resources::Resource, object: Object) -> Option<&'static str> {
        let is_constant = matches!(object, Object::Buffer(buffer) if buffer.kind == BufferKind::Constant);
        self.is_block(declared).then_some(if is_constant { "cbuffer" } else { "tbuffer" })
    }

    fn is_block(&self, declared: &resources::Resource) -> bool {
        declared.global.is_some_and(|global| self.program.globals[global].kind == GlobalKind::Block)
    }

    /// Whether the resource can be written, and what it holds.
    fn contents(&mut self, declared: &resources::Resource, object: Object) -> (bool, Contents) {
        match object {
            Object::Buffer(buffer) => {
                let contents = match &layout(declared).kind {
                    LayoutKind::Array { element, length: None, stride } => Contents::Elements {
                        element: self.data(buffer.element, element, &declared.name),
                        stride: *stride,
                    },
                    _ => Contents::Single(self.block(declared)),
                };
                (buffer.kind.is_writable(), contents)
            }
            Object::Texture(texture) => {
                (texture.kind.access != resource::Access::Read, Contents::Image(self.image(texture, declared.format)))
            }
            Object::Sampler { comparison } => (false, Contents::Sampler { comparison, filtering: true }),
            _ => (false, Contents::AccelerationStructure),
        }
    }

    fn image(&self, Texture { kind, texel, .. }: Texture, format: ImageFormat) -> Image {
        let dimension = match kind.dimension {
            resource::Dimension::D1 => Dimension::D1,
            resource::Dimension::D2 | resource::Dimension::Subpass => Dimension::D2,
            resource::Dimension::D3 => Dimension::D3,
            resource::Dimension::Cube => Dimension::Cube,
            resource::Dimension::Buffer => Dimension::Buffer,
        };
        let texel = match self.program.types.first_scalar(texel).map(|scalar| Scalar::of(scalar.kind())) {
            Some(Scalar::Bool | Scalar::U16 | Scalar::U32) => Scalar::U32,
            Some(Scalar::I16 | Scalar::I32) => Scalar::I32,
            Some(wide @ (Scalar::I64 | Scalar::U64)) => wide,
            _ => Scalar::F32,
        };
        let format = (format != ImageFormat::Unknown).then(|| format!("{format:?}"));
        Image {
            dimension,
            arrayed: kind.arrayed,
            multisampled: kind.multisampled,
            texel,
            format,
            is_depth: false,
            is_sampled: true,
            is_atomic: false,
        }
    }
}

impl Resource {
    /// Replaces what a texture's type allows by what the modules really do with it, which is what wgpu must be told.
    pub(super) fn narrow_to(&mut self, usage: Usage) {
        if let Contents::Sampler { filtering, .. } = &mut self.contents {
            *filtering = !usage.gathers_integers;
        }
        let Contents::Image(image) = &mut self.contents else { return };
        (image.is_depth, image.is_sampled, image.is_atomic) = (usage.is_compared, usage.is_sampled, usage.is_atomic);
        self.access = match usage {
            _ if self.access == Access::Read => Access::Read,
            Usage { is_read: false, .. } => Access::Write,
            Usage { is_written: false, .. } => Access::Read,
            _ => Access::ReadWrite,
        };
    }
}

fn layout(buffer: &resources::Resource) -> &Layout {
    buffer.layout.as_deref().expect("a buffer has a layout")
}
