//! Finds the resources among a program's globals, and lays out their contents.
//!
//! It returns an [`Interface`] whose bindings are not chosen yet, and a [`Request`] for each run of binding numbers.
//! The requests are in the order in which DXC numbers them. A struct of resources is split into one resource for each
//! member.

use std::rc::Rc;

use super::numbers::{Purpose, Request};
use super::{Interface, Part, Resource, ResourceId, Role, Storage, always_has_counter, images};
use crate::base::diagnostic::{Lint, Reports};
use crate::base::limits;
use crate::base::source::Span;
use crate::front::typed::{CounterUse, Global, GlobalId, GlobalKind, HeapUse, Program, Reach};
use crate::gpu::layout::Layout;
use crate::gpu::resource::{Access, BufferKind, DescriptorPlace, Dimension, TextureKind};
use crate::interface::layout::{Layouts, MemberToPlace};
use crate::language::attributes::{RegisterClass, RegisterSlot, Spanned};
use crate::language::types::{Buffer, Heap, Object, Qualifiers, Texture, Type, TypeKind};
use crate::options::Options;

const LOOSE_NAME: &str = "$Globals";

pub(super) fn collect(
    program: &Program,
    reach: &Reach,
    options: &Options,
    reports: &mut Reports,
) -> (Interface, Vec<Request>) {
    let layouts = Layouts::new(&program.types, options);
    let (interface, requests) = Default::default();
    let is_struct_of_resources = |global: &Global| {
        let types = &program.types;
        global.kind == GlobalKind::Uniform
            && types.as_struct(types.innermost(global.ty)).is_some()
            && types.summary(global.ty).has_resource
    };
    let numbers_elements = program.globals.iter().any(|(_, global)| is_struct_of_resources(global));
    let mut collector = Collector { program, options, reports, layouts, interface, requests, numbers_elements };
    for (id, global) in program.globals.iter() {
        match global.kind {
            GlobalKind::Uniform | GlobalKind::Block => collector.add_uniform(id, global),
            GlobalKind::PushConstant => collector.add_unbound_block(id, global, DescriptorPlace::PushConstant),
            GlobalKind::ShaderRecord => collector.add_unbound_block(id, global, DescriptorPlace::ShaderRecord),
            _ => {}
        }
    }
    collector.lay_out_loose();
    collector.add_wanted_counters(reach);
    collector.add_heaps(reach);
    collector.layouts.report_faults(collector.reports);
    (collector.interface, collector.requests)
}

struct Collector<'p> {
    program: &'p Program,
    options: &'p Options,
    reports: &'p mut Reports,
    layouts: Layouts<'p>,
    interface: Interface,
    requests: Vec<Request>,
    /// Once any global is a struct of resources, DXC gives every array a number for each element, of which it uses the
    /// first.
    numbers_elements: bool,
}

/// The state of the search through one global's type.
#[derive(Default)]
struct Walk {
    path: Vec<u32>,
    parts: Vec<Part>,
    request: Request,
}

impl Collector<'_> {
    /// Adds a global that the host supplies. Its data goes into `$Globals`, and each resource in it gets a binding.
    fn add_uniform(&mut self, id: GlobalId, global: &Global) {
        let summary = self.program.types.summary(global.ty);
        let mut storage = Storage::default();
        if summary.has_data || !summary.has_object {
            storage.member = Some(self.add_loose(id, global, summary.has_resource));
        }
        if summary.has_resource && self.is_within_limit(global) {
            let mut walk = Walk::default();
            walk.request.purpose = Purpose::Declared(id);
            self.walk(&mut walk, id, global.name.clone(), global.ty);
            // An empty `cbuffer` takes no number.
            if !(global.kind == GlobalKind::Block && self.is_empty_block(global.ty)) {
                self.requests.push(walk.request);
                storage.parts = walk.parts;
            }
            for part in &storage.parts {
                if self.buffer(part.resource).is_some_and(|buffer| always_has_counter(buffer.kind)) {
                    self.add_counter(part.resource, Purpose::Counter(id));
                }
            }
        }
        self.interface.storage.insert(id, storage);
    }

    /// Whether the resources of `global` stay within `limits::DESCRIPTORS`. If not, it reports that.
    fn is_within_limit(&mut self, global: &Global) -> bool {
        let types = &self.program.types;
        let is_split = self.options.bindings.flatten_arrays || types.as_struct(types.innermost(global.ty)).is_some();
        let count = if is_split { types.summary(global.ty).leaves } else { 1 };
        let fits = count.saturating_add(self.interface.resources.len() as u64) <= limits::DESCRIPTORS;
        if !fits {
            self.reports.error(global.span, format!("a program may have at most {} bindings", limits::DESCRIPTORS));
        }
        fits
    }

    fn is_empty_block(&self, ty: Type) -> bool {
        let types = &self.program.types;
        let Some(Object::Buffer(buffer)) = types.as_object(ty) else { return false };
        types.as_struct(buffer.element).is_some_and(|contents| contents.fields.is_empty())
    }

    /// Visits the fields and elements of `ty`, and adds each resource among them.
    fn walk(&mut self, walk: &mut Walk, id: GlobalId, name: String, ty: Type) {
        let types = &self.program.types;
        let holds_structs = types.as_struct(types.innermost(ty)).is_some();
        let mut descend = |this: &mut Self, index: u32, name: String, ty: Type| {
            walk.path.push(index);
            this.walk(walk, id, name, ty);
            walk.path.pop();
        };
        match types.kind(ty) {
            _ if !types.summary(ty).has_resource => {}
            TypeKind::Struct(definition) => {
                for (index, field) in types.structs[definition].fields.iter().enumerate() {
                    descend(self, index as u32, format!("{name}.{}", field.name), field.ty);
                }
            }
            TypeKind::Array { element, length: Some(length) }
                if holds_structs || self.options.bindings.flatten_arrays =>
            {
                for index in 0..length {
                    descend(self, index, format!("{name}[{index}]"), element);
                }
            }
            _ if holds_structs => {
                let message = "an array of structs that hold resources needs a length";
                self.reports.error(self.program.globals[id].span, message);
            }
            _ => self.add_part(walk, id, name, ty),
        }
    }

    fn add_part(&mut self, walk: &mut Walk, id: GlobalId, name: String, mut ty: Type) {
        let mut dimensions = Vec::new();
        while let TypeKind::Array { element, length } = self.program.types.kind(ty) {
            dimensions.push(length);
            ty = element;
        }
        let elements = dimensions.iter().map(|length| length.unwrap_or(1)).fold(1, u32::saturating_mul);
        let resource = self.add_object(name, self.program.globals[id].span, Some(id), Role::Declared(ty), dimensions);
        walk.request.add(resource, if self.numbers_elements { elements } else { 1 });
        walk.parts.push(Part { path: walk.path.clone(), resource });
    }

    fn add_object(
        &mut self,
        name: String,
        span: Span,
        global: Option<GlobalId>,
        role: Role,
        dimensions: Vec<Option<u32>>,
    ) -> ResourceId {
        let declaration = global.map(|id| &self.program.globals[id]);
        let mut resource = Resource { dimensions, global, ..resource(name, span, role) };
        match resource.object(self.program) {
            Some(Object::Buffer(buffer)) => resource.layout = Some(self.contents(buffer, span)),
            Some(Object::Texture(mut texture)) => {
                let stated = self.options.host.image_formats.iter().rfind(|it| it.image == resource.name);
                texture.qualifiers.format = stated.map(|stated| stated.format).or(texture.qualifiers.format);
                resource.format =
                    images::format(texture, declaration, span, &self.program.types, self.options, self.reports);
            }
            _ => {}
        }
        if let (true, Some(Object::Texture(texture))) =
            (self.options.target_features().is_wgsl(), resource.object(self.program))
        {
            self.adapt_to_wgsl(&mut resource, texture);
        }
        let own_sampler = resource.own_sampler;
        let id = self.interface.resources.push(resource);
        own_sampler.into_iter().for_each(|sampler| self.interface.resources[sampler].combined_with = Some(id));
        id
    }

    /// Binds what WGSL has in place of a texel buffer, a subpass input or a combined texture.
    fn adapt_to_wgsl(&mut self, declared: &mut Resource, texture: Texture) {
        if texture.kind.dimension == Dimension::Buffer && images::is_stored_as_read(texture, &self.program.types) {
            let (kind, element) = (BufferKind::Structured(texture.kind.access), texture.texel);
            let qualifiers = Qualifiers { format: None, ..texture.qualifiers };
            let buffer = Buffer { kind, element, order: Default::default(), qualifiers };
            (declared.layout, declared.bound_as) =
                (Some(self.contents(buffer, declared.span)), Some(Object::Buffer(buffer)));
        } else if texture.kind.dimension == Dimension::Subpass {
            let kind = TextureKind { dimension: Dimension::D2, ..texture.kind };
            declared.bound_as = Some(Object::Texture(Texture { kind, ..texture }));
        } else if texture.kind.combined {
            let sampler = Resource {
                bound_as: Some(Object::Sampler { comparison: false }),
                dimensions: declared.dimensions.clone(),
                ..resource(format!("{}.sampler", declared.name), declared.span, declared.role)
            };
            declared.own_sampler = Some(self.interface.resources.push(sampler));
            let kind = TextureKind { combined: false, ..texture.kind };
            declared.bound_as = Some(Object::Texture(Texture { kind, ..texture }));
        }
    }

    fn contents(&mut self, buffer: Buffer, span: Span) -> Rc<Layout> {
        let rules = self.layouts.rules;
        let layout = match buffer.kind {
            BufferKind::Constant => self.layouts.of(buffer.element, buffer.order, rules.constant),
            BufferKind::Texture => self.layouts.of(buffer.element, buffer.order, rules.texture),
            _ => self.layouts.runtime_array(buffer.element, buffer.order, rules.storage),
        };
        self.check_contents(buffer.element, &layout, span);
        layout
    }

    fn check_contents(&mut self, ty: Type, layout: &Layout, span: Span) {
        if self.program.types.summary(ty).has_object {
            let message = format!("a buffer holds only data, but `{}` holds a resource", self.program.types.name(ty));
            self.reports.error(span, message).help("declare the resource as a global of its own");
        }
        self.check_size(layout, span);
    }

    fn check_size(&mut self, layout: &Layout, span: Span) {
        if layout.size > limits::BUFFER_BYTES {
            self.reports.error(span, format!("this buffer is larger than the limit of {} bytes", limits::BUFFER_BYTES));
        }
    }

    /// Adds a push constant or a shader record, which has no binding.
    fn add_unbound_block(&mut self, id: GlobalId, global: &Global, place: DescriptorPlace) {
        let what = if place == DescriptorPlace::PushConstant { "push constant" } else { "shader record" };
        if let Some(binding) = global.attributes.binding {
            self.reports.error(binding.span, format!("a {what} has no binding")).help("remove `vk::binding`");
        }
        let contents = match self.program.types.kind(global.ty) {
            TypeKind::Object(Object::Buffer(buffer)) if !buffer.kind.is_array() => buffer.element,
            TypeKind::Struct(_) => global.ty,
            _ => {
                let name = self.program.types.name(global.ty);
                let report = self.reports.error(global.span, format!("a {what} is a struct, not a `{name}`"));
                report.help("make it a member of a struct");
                return;
            }
        };
        let layout = self.layouts.physical(contents);
        self.check_contents(contents, &layout, global.span);
        let declared = resource(global.name.clone(), global.span, Role::Declared(global.ty));
        let resource =
            self.interface.resources.push(Resource { place, layout: Some(layout), global: Some(id), ..declared });
        self.interface.storage.insert(id, Storage { member: None, parts: vec![Part { path: Vec::new(), resource }] });
    }

    /// Makes `global` a member of `$Globals`, and returns its index there.
    fn add_loose(&mut self, id: GlobalId, global: &Global, has_resource: bool) -> u32 {
        if !has_resource {
            self.check_loose(global);
        }
        if self.interface.loose_buffer.is_none() {
            let buffer = self.interface.resources.push(resource(LOOSE_NAME.into(), global.span, Role::Loose));
            self.interface.loose_buffer = Some(buffer);
            self.requests.push(Request::single(buffer, Purpose::Loose));
        }
        self.interface.loose.push(id);
        self.interface.loose.len() as u32 - 1
    }

    fn check_loose(&mut self, global: &Global) {
        let help = "put it in a `cbuffer` or a `ConstantBuffer`";
        if let Some(binding) = global.attributes.binding {
            let message = format!("`{}` is a member of `$Globals`, so it has no binding of its own", global.name);
            self.reports.error(binding.span, message).help(help);
        } else if let Some(register) = global.attributes.register
            && loose_offset(global).is_none()
        {
            let message = format!("`{}` is a member of `$Globals`, so this register has no effect", global.name);
            self.reports.warn(Lint::IgnoredAttributes, register.span, message).help(help);
        }
        if matches!(self.program.types.kind(global.ty), TypeKind::Array { length: None, .. }) {
            self.reports.error(global.span, format!("the array `{}` needs a length", global.name));
        }
    }

    fn lay_out_loose(&mut self) {
        let Some(buffer) = self.interface.loose_buffer else { return };
        let slot = |&id: &GlobalId| {
            let global = &self.program.globals[id];
            let (name, offset) = (&global.name, loose_offset(global));
            MemberToPlace {
                name,
                span: global.span,
                ty: global.ty,
                order: global.order,
                offset,
                decorations: &global.attributes.decorations,
            }
        };
        let slots: Vec<_> = self.interface.loose.iter().map(slot).collect();
        let layout = self.layouts.loose(LOOSE_NAME, &slots);
        self.check_size(&layout, self.interface.resources[buffer].span);
        self.interface.resources[buffer].layout = Some(layout);
    }

    fn buffer(&self, id: ResourceId) -> Option<Buffer> {
        if let Object::Buffer(buffer) = self.interface.resources[id].object(self.program)? {
            Some(buffer)
        } else {
            None
        }
    }

    /// Whether the resource is a buffer that may have a counter and has none yet.
    fn can_take_counter(&self, id: ResourceId) -> bool {
        let counts =
            |kind| always_has_counter(kind) || matches!(kind, BufferKind::Structured(access) if access != Access::Read);
        self.interface.resources[id].counter.is_none() && self.buffer(id).is_some_and(|buffer| counts(buffer.kind))
    }

    /// Adds the counters of `RWStructuredBuffer`s. One gets a counter, and a binding for it, only if the code counts it
    /// or copies it.
    fn add_wanted_counters(&mut self, reach: &Reach) {
        for counter_use in &reach.counters {
            let (CounterUse::Direct(global) | CounterUse::Escapes(global)) = *counter_use else { continue };
            let Some(storage) = self.interface.storage.get(&global) else { continue };
            for id in storage.parts.iter().map(|part| part.resource).collect::<Vec<_>>() {
                if self.can_take_counter(id) {
                    self.add_counter(id, Purpose::Counter(global));
                }
            }
        }
    }

    fn add_counter(&mut self, buffer: ResourceId, purpose: Purpose) {
        let Resource { name, span, dimensions, global, .. } = &self.interface.resources[buffer];
        let counter = Resource {
            dimensions: dimensions.clone(),
            layout: Some(self.layouts.counter()),
            global: *global,
            ..resource(format!("{name}.counter"), *span, Role::Counter)
        };
        let counter = self.interface.resources.push(counter);
        self.interface.resources[buffer].counter = Some(counter);
        self.requests.push(Request::single(counter, purpose));
    }

    fn add_heaps(&mut self, reach: &Reach) {
        for &Spanned { value: taken @ HeapUse { heap, ty }, span } in &reach.heap_types {
            let (name, purpose) = match heap {
                Heap::Sampler => ("SamplerDescriptorHeap", Purpose::SamplerHeap),
                Heap::Resource => ("ResourceDescriptorHeap", Purpose::ResourceHeap),
            };
            let heap = self.add_object(name.into(), span, None, Role::Heap(ty), vec![None]);
            self.interface.heaps.insert(taken, heap);
            self.requests.push(Request::single(heap, purpose));
            if self.can_take_counter(heap) {
                self.add_counter(heap, Purpose::CounterHeap);
            }
        }
    }
}

/// A resource with nothing but a name. Its place is chosen later, once all resources are known.
fn resource(name: String, span: Span, role: Role) -> Resource {
    Resource {
        name,
        span,
        role,
        dimensions: Vec::new(),
        place: DescriptorPlace::Slot { set: 0, binding: 0 },
        layout: None,
        format: spirv::ImageFormat::Unknown,
        counter: None,
        combined_with: None,
        bound_as: None,
        own_sampler: None,
        global: None,
    }
}

/// The byte offset in `$Globals` that `register(c#)` gives.
fn loose_offset(global: &Global) -> Option<Spanned<u32>> {
    let register = global.attributes.register?;
    let RegisterSlot { class: RegisterClass::C, number } = register.value.slot? else { return None };
    Some(Spanned { value: number.saturating_mul(16), span: register.span })
}
