//! Declares the interface's resources as IR globals, and finds the pointer to each global that the host supplies.

use super::debug::Describer;
use super::types::TypeMap;
use crate::base::handle::Handle;
use crate::front::typed::{Global, GlobalId, GlobalKind, HeapUse, Program};
use crate::gpu::raw::{RawDecoration, string_words};
use crate::gpu::resource::{Access, BufferKind, DescriptorPlace};
use crate::interface::resources::{Interface, Resource, ResourceId, Role};
use crate::ir::{self, Builder, DeclaredType, Descriptor, Space, Value};
use crate::language::types::{Object, Scalar};
use crate::options::Options;

pub(super) struct Resources<'p> {
    program: &'p Program,
    interface: &'p Interface,
    /// The global of the first resource. The others follow in order.
    first: usize,
}

impl<'p> Resources<'p> {
    pub fn declare(
        program: &'p Program,
        interface: &'p Interface,
        options: &Options,
        types: &mut TypeMap,
        mut debug: Option<&mut Describer>,
        module: &mut ir::Module,
    ) -> Self {
        let resources = Self { program, interface, first: module.globals.len() };
        for (_, resource) in interface.resources.iter() {
            let ty = resources.variable_type(resource, types, &mut module.types);
            let mut global = resources.variable(resource, ty);
            global.keep = options.preserve_bindings && matches!(resource.place, DescriptorPlace::Slot { .. });
            if options.stage_io.reflect
                && options.allows_extension("SPV_GOOGLE_user_type")
                && let Some(name) = resources.user_type(resource)
            {
                let decoration = spirv::Decoration::UserTypeGOOGLE;
                global.decorations.push(RawDecoration { decoration, literals: string_words(&name) });
            }
            // A resource that was taken out of a struct has no declaration of its own.
            let declaration = resources.declaration(resource).filter(|declaration| declaration.name == resource.name);
            global.source_type = declaration.zip(debug.as_deref_mut()).map(|(declaration, debug)| DeclaredType {
                ty: debug.ty(module, declaration.ty),
                layout: resource.layout.clone(),
            });
            module.globals.push(global);
        }
        resources
    }

    /// The pointer to a value of the global's own type.
    pub fn pointer(&self, types: &mut TypeMap, builder: &mut Builder, global: GlobalId) -> Value {
        let storage = &self.interface.storage[&global];
        let source_type = self.program.globals[global].ty;
        let data = storage.member.zip(self.interface.loose_buffer).map(|(member, buffer)| {
            let contents = self.contents(builder, buffer);
            builder.member(contents, member)
        });
        match (data, storage.parts.as_slice()) {
            (Some(data), []) => return data,
            (None, [only]) if only.path.is_empty() && self.program.types.as_struct(source_type).is_some() => {
                return self.contents(builder, only.resource);
            }
            (None, [only]) if only.path.is_empty() => return Value::Global(self.global(only.resource)),
            _ => {}
        }
        let ty = types.get(&mut builder.module.types, source_type);
        let whole = builder.temporary(ty);
        if let Some(data) = data {
            let data = builder.load(data);
            builder.store(whole, data);
        }
        for part in &storage.parts {
            let pointer = part.path.iter().fold(whole, |pointer, &index| builder.member(pointer, index));
            let handle = builder.load(Value::Global(self.global(part.resource)));
            builder.store(pointer, handle);
        }
        whole
    }

    /// The pointer to the field at `path` of a global that has been taken apart, if that is one resource or holds none.
    pub fn field(&self, builder: &mut Builder, global: GlobalId, path: &[u32]) -> Option<Value> {
        let storage =
            self.interface.storage.get(&global).filter(|it| it.parts.iter().any(|part| !part.path.is_empty()))?;
        match storage.parts.get(storage.parts.partition_point(|part| part.path[..] < *path)) {
            Some(part) if part.path == path => Some(Value::Global(self.global(part.resource))),
            Some(part) if part.path.starts_with(path) => None,
            _ => {
                let (member, contents) = (storage.member?, self.contents(builder, self.interface.loose_buffer?));
                Some([member].iter().chain(path).fold(contents, |pointer, &index| builder.member(pointer, index)))
            }
        }
    }

    /// The handle at `index` of a descriptor heap.
    pub fn heap_entry(&self, builder: &mut Builder, taken: HeapUse, index: Value) -> Value {
        let entry = builder.access(Value::Global(self.global(self.interface.heaps[&taken])), index);
        builder.load(entry)
    }

    fn global(&self, resource: ResourceId) -> ir::GlobalId {
        ir::GlobalId::from_index(self.first + resource.index())
    }

    fn contents(&self, builder: &mut Builder, buffer: ResourceId) -> Value {
        let handle = builder.load(Value::Global(self.global(buffer)));
        builder.contents(handle)
    }

    fn variable_type(&self, resource: &Resource, map: &mut TypeMap, types: &mut ir::Types) -> ir::Type {
        let buffer = |types: &mut ir::Types, kind, contents| types.handle(ir::Handle::Buffer { kind, contents });
        let element = match resource.role {
            Role::Declared(ty) if self.program.types.as_struct(ty).is_some() => {
                let contents = map.get(types, ty);
                buffer(types, BufferKind::Constant, contents)
            }
            _ if matches!(resource.bound_as, Some(Object::Sampler { .. })) => types.handle(ir::Handle::Sampler),
            Role::Declared(ty) | Role::Heap(ty) => map.get(types, ty),
            Role::Loose => {
                let globals = self.interface.loose.iter().map(|&id| &self.program.globals[id]);
                let members = globals.map(|it| ir::Member::new(&it.name, map.get(types, it.ty))).collect();
                let contents = types.structure(ir::Struct { name: resource.name.clone(), members });
                buffer(types, BufferKind::Constant, contents)
            }
            Role::Counter => {
                let members = vec![ir::Member::new("counter", ir::Type::I32)];
                let contents = types.structure(ir::Struct { name: "Counter".into(), members });
                buffer(types, BufferKind::Structured(Access::ReadWrite), contents)
            }
        };
        resource.dimensions.iter().rev().fold(element, |element, &length| types.array(element, length))
    }

    fn declaration(&self, resource: &Resource) -> Option<&'p Global> {
        resource.global.filter(|_| resource.role != Role::Counter).map(|id| &self.program.globals[id])
    }

    /// The resource's type as `-fspv-reflect` records it, such as `texture2d:<float4>`.
    fn user_type(&self, resource: &Resource) -> Option<String> {
        let ty = match resource.role {
            Role::Declared(ty) | Role::Heap(ty) if matches!(resource.place, DescriptorPlace::Slot { .. }) => ty,
            Role::Loose => return Some("cbuffer".into()),
            _ => return None,
        };
        let is_block = self.declaration(resource).is_some_and(|global| global.kind == GlobalKind::Block);
        let name = self.program.types.name(ty);
        Some(match self.program.types.as_object(ty)? {
            Object::Sampler { .. } => return None,
            Object::Buffer(buffer) if is_block && buffer.kind == BufferKind::Texture => "tbuffer".into(),
            Object::Buffer(_) if is_block => "cbuffer".into(),
            _ => match name.split_once('<') {
                Some((template, arguments)) => format!("{}:<{}", template.to_lowercase(), arguments.replace(", ", ",")),
                None => name.to_lowercase(),
            },
        })
    }

    fn variable(&self, resource: &Resource, ty: ir::Type) -> ir::Global {
        let declaration = self.declaration(resource);
        let object = resource.object(self.program);
        let descriptor = Descriptor {
            stored: None,
            place: resource.place,
            layout: resource.layout.clone(),
            format: resource.format,
            globally_coherent: object.is_some_and(|object| object.qualifiers().is_coherent)
                || declaration.is_some_and(|global| global.attributes.globally_coherent),
            promises: declaration
                .filter(|_| object.is_some_and(Object::is_writable))
                .map_or_else(Default::default, |global| global.attributes.promises),
            is_depth: None,
            is_comparison: object == Some(Object::Sampler { comparison: true }),
            counter: resource.counter.map(|id| self.global(id)),
            combined_with: resource.combined_with.map(|id| self.global(id)),
        };
        let mut global = ir::Global::new(&resource.name, resource.span, ty, Space::Resource(Box::new(descriptor)));
        if let Some(Object::Texture(texture)) = object
            && self.program.types.first_scalar(texture.texel).is_some_and(Scalar::is_min_precision)
        {
            global.decorations.push(spirv::Decoration::RelaxedPrecision.into());
        }
        if let Some(declaration) = declaration {
            let attachment = declaration.attributes.input_attachment_index.map(|index| RawDecoration {
                decoration: spirv::Decoration::InputAttachmentIndex,
                literals: vec![index.value],
            });
            global.decorations.extend(declaration.attributes.decorations.iter().cloned().chain(attachment));
        }
        global
    }
}
