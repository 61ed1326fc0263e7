//! Merges the interfaces of entry points into one [`Reflection`], and reports where they disagree.
//!
//! The driver adds each variant in order. Within a variant it adds each unit, which is one checked source, and then
//! that unit's entry points. Where they must share a pipeline layout, two different resources on one binding are an
//! error.

use std::collections::BTreeMap;

use super::structs::{Describer, StructTable};
use super::{
    Block, Count, Descriptor, Entry, Reflection, Resource, Scalar, SpecializationConstant, StageVariable, merge,
};
use crate::base::diagnostic::Reports;
use crate::base::source::{Sources, Span};
use crate::base::stage::Stage;
use crate::front::typed::{GlobalKind, Program, Reach};
use crate::gpu::layout::MatrixOrder;
use crate::gpu::resource::DescriptorPlace;
use crate::interface::layout::{Layouts, Rule};
use crate::interface::resources::{self, Interface};
use crate::interface::stage_io::{EntryPoint, Flow};
use crate::options::{Options, Slot};
use crate::passes::target::texture_usage::Usages;

#[derive(Default)]
pub(crate) struct Builder {
    /// Whether all entry points share one pipeline layout, so that a disagreement is an error.
    must_agree: bool,
    table: StructTable,
    bindings: BTreeMap<Slot, Binding>,
    constants: BTreeMap<u32, SpecializationConstant>,
    /// The result so far. Its descriptors, constants and structs are filled in by `finish`.
    reflection: Reflection,
    /// How many units have been added, over all variants.
    units: u32,
    /// How many entry points the current variant has so far.
    entry_count: usize,
    variant: u32,
}

/// One binding, with the distinct uses that have been made of it.
struct Binding {
    descriptor: Descriptor,
    uses: Vec<Use>,
}

/// One entry point's use of a resource.
struct Use {
    resource: Resource,
    user: User,
    span: Span,
}

/// Identifies the entry point that makes a use.
#[derive(Clone, Copy, PartialEq, Eq)]
struct User {
    variant: u32,
    unit: u32,
    entry: usize,
    stage: Stage,
}

impl Builder {
    pub fn new(must_agree: bool) -> Self {
        Self { must_agree, ..Self::default() }
    }

    /// Ends the current variant. The same entry points may follow again, compiled with other options.
    pub fn end_variant(&mut self, reports: &mut Reports) {
        if self.entry_count < self.reflection.entry_points.len() && !reports.has_errors() {
            reports.error(Span::NONE, "this variant has fewer entry points than the first");
        }
        (self.variant, self.entry_count) = (self.variant + 1, 0);
    }

    /// Starts a unit, and returns what adds its entry points.
    pub fn unit<'a>(
        &'a mut self,
        program: &'a Program,
        interface: &'a Interface,
        sources: &'a Sources,
        options: &'a Options,
    ) -> UnitReflector<'a> {
        self.units += 1;
        UnitReflector { builder: self, program, interface, sources, options }
    }

    /// Completes the reflection. `usages` says how the modules use their textures, for a target that must declare that.
    pub fn finish(mut self, usages: Option<&Usages>) -> Reflection {
        let mut all: Vec<_> = self.reflection.entry_points.iter().map(|entry| entry.stage).collect();
        all.sort();
        all.dedup();
        for (slot, Binding { mut descriptor, uses }) in self.bindings {
            if let Some(usages) = usages.filter(|_| !uses.is_empty()) {
                descriptor.resources.iter_mut().for_each(|resource| resource.narrow_to(usages.get(slot)));
            }
            // No entry point uses this descriptor yet, so it is made visible to every stage.
            if descriptor.stages.is_empty() {
                descriptor.stages = all.clone();
            }
            self.reflection.descriptors.push(descriptor);
        }
        Reflection { constants: self.constants.into_values().collect(), structs: self.table.structs, ..self.reflection }
    }

    /// Adds `resource` to the binding at `slot`, without checking it.
    fn bind(&mut self, slot: Slot, resource: &Resource) -> &mut Binding {
        let binding = self.bindings.entry(slot).or_insert_with(|| {
            let (Slot { set, binding }, &Resource { kind, count, .. }) = (slot, resource);
            let (stages, usage, resources) = Default::default();
            let descriptor = Descriptor { set, binding, kind, count, stages, usage, resources };
            Binding { descriptor, uses: Vec::new() }
        });
        binding.descriptor.add(&self.table.structs, resource.clone());
        binding
    }

    /// Records an entry point's use of `slot`, and reports it if it conflicts with an earlier use.
    fn add_use(&mut self, slot: Slot, usage: Use, reports: &mut Reports) {
        let earlier = self.bindings.get(&slot).map_or(&[][..], |binding| &binding.uses);
        let agrees = |other: &Use| merge::agree(&self.table.structs, &other.resource, &usage.resource);
        let is_known = earlier.iter().any(|other| other.resource.name == usage.resource.name && agrees(other));
        if self.must_agree
            && !is_known
            && let Some(other) = earlier.iter().find(|other| !can_share(other, &usage, agrees(other)))
        {
            report_disagreement(slot, other, &usage, reports);
        }
        let binding = self.bind(slot, &usage.resource);
        add_stage(&mut binding.descriptor.stages, usage.user.stage);
        binding.uses.extend((!is_known).then_some(usage));
    }
}

/// Whether two uses can share a binding. `agree` says whether their types match.
fn can_share(first: &Use, second: &Use, agree: bool) -> bool {
    let (a, b, is_one_unit) = (&first.resource, &second.resource, first.user.unit == second.user.unit);
    let are_texture_and_sampler = a.kind != b.kind && a.kind.shared_with(b.kind).is_some();
    let are_aliased_arrays = a.kind == b.kind && a.count != Count::One && b.count != Count::One && a.name != b.name;
    // In Direct3D each stage has registers of its own, so two declarations in one file mean two resources.
    first.user == second.user
        || agree && !is_one_unit
        || are_texture_and_sampler
        || are_aliased_arrays
        || a.is_heap && b.is_heap
}

fn report_disagreement(Slot { set, binding }: Slot, first: &Use, second: &Use, reports: &mut Reports) {
    let is_one_variant = first.user.variant == second.user.variant;
    let who = match (first.user.stage, second.user.stage) {
        _ if !is_one_variant => "two variants".into(),
        (a, b) if a == b => format!("two {a} shaders"),
        (a, b) => format!("the {a} and {b} shaders"),
    };
    let [theirs, ours] = [first, second].map(|usage| format!("`{} {}`", usage.resource.type_name, usage.resource.name));
    let report = reports.error(second.span, format!("{who} disagree about binding {binding} of set {set}"));
    let difference = if theirs == ours {
        "declares it with other members, or another length".into()
    } else {
        format!("has {theirs} there, not {ours}")
    };
    report.note(if is_one_variant { first.span } else { Span::NONE }, format!("the other {difference}"));
    report.help(if first.resource.name == second.resource.name {
        "declare it once, in the same way for both"
    } else {
        "all stages share one set of bindings: give each resource a register or `vk::binding` of its own"
    });
}

fn add_stage(stages: &mut Vec<Stage>, stage: Stage) {
    if let Err(index) = stages.binary_search(&stage) {
        stages.insert(index, stage);
    }
}

/// Adds the entry points of one program.
pub(crate) struct UnitReflector<'a> {
    builder: &'a mut Builder,
    program: &'a Program,
    interface: &'a Interface,
    sources: &'a Sources,
    options: &'a Options,
}

impl<'a> UnitReflector<'a> {
    pub fn add_entry_point(&mut self, entry_point: &EntryPoint, reports: &mut Reports) {
        let Builder { variant, units: unit, entry_count: entry, .. } = *self.builder;
        let user = User { variant, unit, entry, stage: entry_point.stage };
        let reach = self.program.reach(&[entry_point.function]);
        for id in self.interface.used(self.program, &reach) {
            let declared = &self.interface.resources[id];
            match declared.slot() {
                Some(slot) => {
                    let resource = self.resource(declared);
                    self.builder.add_use(slot, Use { resource, user, span: declared.span }, reports);
                }
                None => self.add_block(declared, user.stage, reports),
            }
        }
        self.add_constants(&reach, Some(reports));
        self.add_entry(entry_point, reports);
        self.builder.entry_count += 1;
    }

    /// Adds every declared resource and constant, without marking it as used by any stage.
    pub fn add_unused(&mut self, everything: &Reach) {
        for id in self.interface.used(self.program, everything) {
            let declared = &self.interface.resources[id];
            if let Some(slot) = declared.slot() {
                let resource = self.resource(declared);
                self.builder.bind(slot, &resource);
            }
        }
        self.add_constants(everything, None);
    }

    fn resource(&mut self, declared: &resources::Resource) -> Resource {
        let interface = self.interface;
        self.describer().resource(declared, interface)
    }

    fn describer(&mut self) -> Describer<'_> {
        Describer::new(self.program, self.sources, &mut self.builder.table)
    }

    /// Adds a block of push constants or a shader record.
    fn add_block(&mut self, declared: &resources::Resource, stage: Stage, reports: &mut Reports) {
        let mut data = self.describer().block(declared);
        let Builder { reflection, table, must_agree, .. } = &mut *self.builder;
        let is_push = declared.place == DescriptorPlace::PushConstant;
        if is_push {
            // Vulkan takes push constants in whole words.
            table.pad(&mut data, 4);
        }
        let blocks = if is_push { &mut reflection.push_constants } else { &mut reflection.shader_records };
        if let Some(same) = blocks.iter_mut().find(|block| block.data == data) {
            return add_stage(&mut same.stages, stage);
        }
        let clash = blocks
            .iter()
            .find(|block| is_push && *must_agree && !merge::layouts_agree(&table.structs, &block.data, &data));
        if let Some(other) = clash {
            let message = format!(
                "these push constants overlap `{}` of the {} shader, with other types",
                other.name, other.stages[0]
            );
            reports
                .error(declared.span, message)
                .help("all stages share the same bytes: use one struct, or part them with `vk::offset`");
        }
        let documentation = self.sources.documentation(declared.span);
        blocks.push(Block { name: declared.name.clone(), documentation, stages: vec![stage], data });
    }

    fn add_constants(&mut self, reach: &Reach, mut reports: Option<&mut Reports>) {
        for global in reach.globals.iter().map(|&id| &self.program.globals[id]) {
            let GlobalKind::SpecializationConstant { id, default } = global.kind else { continue };
            let (constants, scalar) = (&mut self.builder.constants, Scalar::of(default.kind));
            match (constants.get(&id), &mut reports) {
                (None, _) => {
                    let (name, documentation) = (global.name.clone(), self.sources.documentation(global.span));
                    constants
                        .insert(id, SpecializationConstant { name, documentation, id, scalar, default: default.bits });
                }
                (Some(known), Some(reports))
                    if self.builder.must_agree && (known.scalar, known.default) != (scalar, default.bits) =>
                {
                    let message = format!("constant id {id} is also `{}`, with another type or default", known.name);
                    reports.error(global.span, message).help("give each constant of a pipeline an id of its own");
                }
                _ => {}
            }
        }
    }

    fn add_entry(&mut self, entry_point: &EntryPoint, reports: &mut Reports) {
        let function = &self.program.functions[entry_point.function];
        let [inputs, outputs] = [Flow::In, Flow::Out].map(|flow| self.variables(entry_point, flow));
        let (stage, documentation) = (entry_point.stage, self.sources.documentation(function.span));
        let entry = Entry { function: function.name.clone(), documentation, stage, inputs, outputs };
        let Builder { reflection, variant, entry_count, .. } = &mut *self.builder;
        let known = match reflection.entry_points.get_mut(*entry_count) {
            _ if *variant == 0 => return reflection.entry_points.push(entry),
            Some(known) if (&known.function, known.stage) == (&entry.function, stage) => known,
            _ => {
                reports.error(function.span, "this is no entry point of the first variant");
                return;
            }
        };
        // One vertex buffer feeds every variant, so the inputs of a vertex shader are merged.
        for input in entry.inputs.into_iter().filter(|_| stage == Stage::Vertex) {
            match known.inputs.iter().find(|other| other.name == input.name || other.location == input.location) {
                None => known.inputs.push(input),
                Some(other)
                    if (&other.name, other.location, &other.data) == (&input.name, input.location, &input.data) => {}
                Some(_) => {
                    let message =
                        format!("the vertex input `{}` has another location or type in another variant", input.name);
                    reports.error(function.span, message).help("give each input a `vk::location`");
                }
            }
        }
    }

    fn variables(&mut self, entry_point: &EntryPoint, flow: Flow) -> Vec<StageVariable> {
        let (mut layouts, mut variables) = (Layouts::new(&self.program.types, self.options), Vec::new());
        for (_, variable) in entry_point.variables.iter().filter(|(_, variable)| variable.flow == flow) {
            let Some(location) = variable.location() else { continue };
            // Each of HLSL's rows takes a location.
            let layout = layouts.of(variable.ty, MatrixOrder::RowMajor, Rule::Scalar);
            variables.push(StageVariable {
                name: variable.name.clone(),
                documentation: self.sources.documentation(variable.span),
                semantic: variable.semantic.as_ref().map(|it| format!("{}{}", it.name.to_ascii_uppercase(), it.index)),
                location,
                data: self.describer().data(variable.ty, &layout, &variable.name),
            });
        }
        variables
    }
}
