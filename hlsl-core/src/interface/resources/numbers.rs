//! Gives each descriptor the set and binding that DXC would.
//!
//! Requests go in, and the places in the [`Interface`] are filled in. Numbers that `vk::binding`, `register` or a flag
//! states are taken first. Every other resource then takes the first free numbers in its set, and the descriptor heaps
//! come last.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{DescriptorKind, Interface, ResourceId};
use crate::base::diagnostic::Reports;
use crate::front::typed::{Global, GlobalId, Program};
use crate::gpu::resource::{Access, BufferKind, DescriptorPlace, Dimension};
use crate::language::attributes::{RegisterClass, RegisterSlot};
use crate::language::types::Object;
use crate::options::{Bindings, Options, Slot};

/// What `bindings = auto` adds to a sampler's register.
const AUTO_SAMPLER_SHIFT: u32 = 32;

/// A request for consecutive binding numbers, such as those of all the resources in one struct.
#[derive(Default)]
pub(super) struct Request {
    pub purpose: Purpose,
    /// Each resource, with its offset from the first number.
    resources: Vec<(ResourceId, u32)>,
    count: u32,
}

/// What a request is for, which decides the attributes and flags that apply to it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Purpose {
    Declared(GlobalId),
    Counter(GlobalId),
    #[default]
    Loose,
    ResourceHeap,
    SamplerHeap,
    CounterHeap,
}

impl Request {
    pub fn single(resource: ResourceId, purpose: Purpose) -> Self {
        Self { purpose, resources: vec![(resource, 0)], count: 1 }
    }

    pub fn add(&mut self, resource: ResourceId, numbers: u32) {
        self.resources.push((resource, self.count));
        self.count = self.count.saturating_add(numbers);
    }
}

pub(super) fn assign(
    interface: &mut Interface,
    requests: &[Request],
    program: &Program,
    options: &Options,
    reports: &mut Reports,
) {
    let bindings = &options.bindings;
    let heaps = [
        (Purpose::ResourceHeap, bindings.resource_heap),
        (Purpose::SamplerHeap, bindings.sampler_heap),
        (Purpose::CounterHeap, bindings.counter_heap),
    ];
    let mut numberer = Numberer { program, options, reports, taken: TakenBindings::default() };
    for slot in heaps.iter().filter_map(|heap| heap.1) {
        numberer.taken.take(slot, 1);
    }
    let mut slots: Vec<_> = requests.iter().map(|request| numberer.stated(request, interface)).collect();
    for (request, slot) in requests.iter().zip(&mut slots) {
        *slot = slot.or_else(|| numberer.first_free(request));
    }
    for (purpose, stated) in heaps {
        let mut heap = stated;
        for (_, slot) in requests.iter().zip(&mut slots).filter(|(request, _)| request.purpose == purpose) {
            *slot = Some(*heap.get_or_insert_with(|| numberer.taken.take_free(Slot { set: 0, binding: 0 }, 1)));
        }
    }
    for (request, Slot { set, binding }) in requests.iter().zip(slots.into_iter().flatten()) {
        for &(id, distance) in &request.resources {
            interface.resources[id].place = DescriptorPlace::Slot { set, binding: binding.saturating_add(distance) };
        }
    }
    pair_samplers(interface, program, options, reports);
}

struct Numberer<'a> {
    program: &'a Program,
    options: &'a Options,
    reports: &'a mut Reports,
    taken: TakenBindings,
}

impl Numberer<'_> {
    /// Takes the numbers that the source or a flag states for `request`, if any does.
    fn stated(&mut self, request: &Request, interface: &Interface) -> Option<Slot> {
        let slot = match request.purpose {
            Purpose::Declared(id) => self.declared(&self.program.globals[id])?,
            Purpose::Counter(id) => {
                let global = &self.program.globals[id];
                Slot { set: self.set_of(global), binding: global.attributes.counter_binding?.value }
            }
            // DXC does not mark this number as taken, so another resource may get it too.
            Purpose::Loose if self.options.bindings.globals.is_some() => return self.options.bindings.globals,
            Purpose::Loose if !self.options.bindings.registers.is_empty() => {
                let span = interface.resources[interface.loose_buffer?].span;
                self.reports.error(span, "with `-fvk-bind-register`, loose globals need `-fvk-bind-globals`");
                return None;
            }
            _ => return None,
        };
        self.taken.take(slot, request.count);
        Some(slot)
    }

    fn declared(&mut self, global: &Global) -> Option<Slot> {
        let register = global.attributes.register.and_then(|register| register.value.slot);
        if let Some(register) = register {
            self.check_class(global, register.class);
        }
        if !self.options.bindings.registers.is_empty() {
            return self.bound_by_flag(global, register);
        }
        let set = self.set_of(global);
        if let Some(binding) = global.attributes.binding {
            return Some(Slot { set, binding: binding.value.binding });
        }
        let RegisterSlot { class, number } = register?;
        let is_combined =
            global.attributes.combined_image_sampler.is_some() && self.options.target_features().combined_samplers;
        let shift = self.shift(if is_combined { RegisterClass::T } else { class }, set);
        Some(Slot { set, binding: number.saturating_add(shift) })
    }

    /// The place that `-fvk-bind-register` gives to `global`.
    fn bound_by_flag(&mut self, global: &Global, register: Option<RegisterSlot>) -> Option<Slot> {
        let space = global.attributes.register.and_then(|register| register.value.space);
        let space = space.unwrap_or(self.options.bindings.default_set);
        let mut flags = self.options.bindings.registers.iter().rev();
        let found = flags.find(|flag| Some(flag.register) == register && flag.space == space);
        if found.is_none() {
            let report = self.reports.error(global.span, format!("no `-fvk-bind-register` binds `{}`", global.name));
            report.help("once that flag is used, every resource needs a `register` and a flag for it");
        }
        found.map(|flag| flag.slot)
    }

    /// Takes the first free numbers for `request`. Heaps are left for later.
    fn first_free(&mut self, request: &Request) -> Option<Slot> {
        let (set, class) = match request.purpose {
            Purpose::Declared(id) => {
                let global = &self.program.globals[id];
                (self.set_of(global), self.object(global).map(class_of))
            }
            Purpose::Counter(id) => (self.set_of(&self.program.globals[id]), None),
            Purpose::Loose => (self.options.bindings.default_set, Some(RegisterClass::B)),
            Purpose::ResourceHeap | Purpose::SamplerHeap | Purpose::CounterHeap => return None,
        };
        let class = class.filter(|_| self.options.bindings.shift_unregistered);
        let binding = class.map_or(0, |class| self.shift(class, set));
        Some(self.taken.take_free(Slot { set, binding }, request.count))
    }

    fn set_of(&self, global: &Global) -> u32 {
        let set = match global.attributes.binding {
            Some(binding) => binding.value.set,
            None => global.attributes.register.and_then(|register| register.value.space),
        };
        set.unwrap_or(self.options.bindings.default_set)
    }

    /// What is added to a register of `class` in `set`. A flag for that set wins over one for all sets.
    fn shift(&self, class: RegisterClass, set: u32) -> u32 {
        let bindings = &self.options.bindings;
        let stated = |space| bindings.shifts.iter().rev().find(|shift| shift.class == class && shift.space == space);
        match (stated(Some(set)).or(stated(None)), class) {
            (Some(shift), _) => shift.amount,
            _ if bindings.mode != Bindings::Auto && self.options.target_features().aliased_bindings => 0,
            (None, RegisterClass::B | RegisterClass::C) => 0,
            (None, RegisterClass::S) => AUTO_SAMPLER_SHIFT,
            (None, RegisterClass::U) => 64,
            (None, RegisterClass::T) => 128,
        }
    }

    fn object(&self, global: &Global) -> Option<Object> {
        self.program.types.as_object(self.program.types.innermost(global.ty))
    }

    /// Reports a register whose letter does not suit the resource.
    fn check_class(&mut self, global: &Global, stated: RegisterClass) {
        let (Some(object), Some(register)) = (self.object(global), global.attributes.register) else { return };
        let is_allowed = match object {
            // Direct3D 9 had one register for a texture and its sampler.
            Object::Sampler { .. } => matches!(stated, RegisterClass::S | RegisterClass::T),
            Object::Texture(texture) if texture.kind.access == Access::Read => match texture.kind.dimension {
                Dimension::Subpass => true,
                Dimension::Buffer => stated == RegisterClass::T,
                _ => matches!(stated, RegisterClass::S | RegisterClass::T),
            },
            _ => stated == class_of(object),
        };
        if !is_allowed {
            let letter = |class| format!("{class:?}").to_lowercase();
            let (name, right, wrong) = (&global.name, letter(class_of(object)), letter(stated));
            self.reports.error(register.span, format!("`{name}` needs a `{right}` register, not `{wrong}`"));
        }
    }
}

fn class_of(object: Object) -> RegisterClass {
    match object {
        Object::Sampler { .. } => RegisterClass::S,
        Object::Buffer(buffer) if buffer.kind == BufferKind::Constant => RegisterClass::B,
        Object::Buffer(buffer) if buffer.kind.is_writable() => RegisterClass::U,
        Object::Texture(texture) if texture.kind.access != Access::Read => RegisterClass::U,
        _ => RegisterClass::T,
    }
}

/// Joins each `vk::combinedImageSampler` sampler to the texture on its binding. On a target without combined samplers,
/// the sampler moves to another binding instead.
fn pair_samplers(interface: &mut Interface, program: &Program, options: &Options, reports: &mut Reports) {
    for texture in interface.resources.handles() {
        if let (Some(sampler), Some(slot)) =
            (interface.resources[texture].own_sampler, interface.resources[texture].slot())
        {
            interface.resources[sampler].place = DescriptorPlace::Slot { set: slot.set, binding: slot.binding };
        }
    }
    let mark = |id: ResourceId, interface: &Interface| {
        program.globals[interface.resources[id].global?].attributes.combined_image_sampler
    };
    let of_kind = |kind, interface: &Interface| -> Vec<(Slot, ResourceId)> {
        let takes_part = |id| !options.target_features().combined_samplers || mark(id, interface).is_some();
        let found = interface.resources.iter().filter(|(id, it)| takes_part(*id) && it.kind(program) == kind);
        found.filter_map(|(id, resource)| Some((resource.slot()?, id))).collect()
    };
    let textures: FxHashMap<_, _> = of_kind(DescriptorKind::SampledImage, interface).into_iter().collect();
    for (slot @ Slot { set, binding }, id) in of_kind(DescriptorKind::Sampler, interface) {
        let span = mark(id, interface);
        let sampler = &mut interface.resources[id];
        match (textures.get(&slot), span) {
            (Some(_), _) if !options.target_features().combined_samplers => {
                sampler.place = DescriptorPlace::Slot { set, binding: binding.saturating_add(AUTO_SAMPLER_SHIFT) };
            }
            (Some(&texture), _) => sampler.combined_with = Some(texture),
            (None, Some(span)) if options.target_features().combined_samplers => {
                let report = reports.error(span, format!("`{}` has no texture to combine with", sampler.name));
                report
                    .help(format!("mark the texture on binding {binding} of set {set} `vk::combinedImageSampler` too"));
            }
            (None, _) => {}
        }
    }
}

/// The binding numbers that are in use.
#[derive(Default)]
struct TakenBindings {
    slots: FxHashSet<Slot>,
    /// For each start and count, where the last search ended. Numbers are never freed, so the next search can resume
    /// there.
    resume_at: FxHashMap<(Slot, u32), u32>,
}

impl TakenBindings {
    fn take(&mut self, Slot { set, binding }: Slot, count: u32) {
        self.slots.extend((binding..binding.saturating_add(count)).map(|binding| Slot { set, binding }));
    }

    /// Takes the first `count` free numbers in a row, from `start` on.
    fn take_free(&mut self, start: Slot, count: u32) -> Slot {
        let first = self.resume_at.entry((start, count)).or_insert(start.binding);
        let is_taken = |&binding: &u32| self.slots.contains(&Slot { set: start.set, binding });
        while let Some(taken) = (*first..first.saturating_add(count)).find(is_taken) {
            *first = taken + 1;
        }
        let slot = Slot { set: start.set, binding: *first };
        self.take(slot, count);
        slot
    }
}
