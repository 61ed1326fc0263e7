//! Merges the interfaces of entry points into one [`Reflection`], and reports where they disagree.
//!
//! The driver adds each variant in order. Within a variant it adds each unit, which is one checked source, and then
//! that unit's entry points. Where they must share a pipeline layout, two different resources on one binding are an
//! error.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::rays::RayShaders;
use super::structs::StructTable;
use super::{Count, Descriptor, Reflection, Resource, SpecializationConstant, merge};
use crate::base::diagnostic::Reports;
use crate::base::order::Order;
use crate::base::source::Span;
use crate::base::stage::Stage;
use crate::options::{Options, Slot};
use crate::passes::target::texture_usage::Usages;

#[derive(Default)]
pub(crate) struct Builder {
    /// Whether all entry points share one pipeline layout, so that a disagreement is an error.
    pub(super) must_agree: bool,
    pub(super) table: StructTable,
    pub(super) bindings: Bindings,
    pub(super) constants: BTreeMap<u32, SpecializationConstant>,
    /// The result so far. Its descriptors, constants and structs are filled in by `finish`.
    pub(super) reflection: Reflection,
    /// How many units have been added, over all variants.
    pub(super) units: u32,
    /// How many entry points the current variant has so far.
    pub(super) entry_count: usize,
    pub(super) variant: u32,
    /// The ray shaders of the current variant.
    pub(super) rays: RayShaders,
    /// The exports and storage images that the options name, and those of them that some source has.
    pub(super) asked: Vec<String>,
    pub(super) matched: FxHashSet<String>,
}

pub(super) type Bindings = BTreeMap<Slot, Binding>;

/// One binding, with the distinct uses that have been made of it.
pub(super) struct Binding {
    pub descriptor: Descriptor,
    uses: Vec<Use>,
}

/// One entry point's use of a resource.
pub(super) struct Use {
    pub resource: Resource,
    pub user: User,
    pub span: Span,
}

/// Identifies the entry point that makes a use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct User {
    pub variant: u32,
    pub unit: u32,
    pub entry: usize,
    pub stage: Stage,
}

impl Builder {
    pub fn new(must_agree: bool) -> Self {
        Self { must_agree, ..Self::default() }
    }

    /// Ends the current variant. The same entry points may follow again, compiled with other options.
    pub fn end_variant(&mut self, options: &Options, reports: &mut Reports) {
        if self.entry_count < self.reflection.entry_points.len() && !reports.has_errors() {
            reports.error(Span::NONE, "this variant has fewer entry points than the first");
        }
        if let Some(table) = std::mem::take(&mut self.rays).finish(&options.host, reports) {
            let known = self.reflection.ray_table.get_or_insert_with(|| table.clone());
            known.max_payload_size = known.max_payload_size.max(table.max_payload_size);
            known.max_attribute_size = known.max_attribute_size.max(table.max_attribute_size);
        }
        (self.variant, self.entry_count) = (self.variant + 1, 0);
    }

    /// Completes the reflection. `usages` says how the modules use their textures, for a target that must declare that.
    pub fn finish(mut self, usages: Option<&Usages>) -> Reflection {
        let mut all: Vec<_> = self.reflection.entry_points.iter().map(|entry| entry.stage).collect();
        all.order();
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
        let StructTable { structs, unbound, pointees, values, .. } = self.table;
        let ambiguous = values.conflicts.iter().cloned().collect();
        let unmatched = self.asked.into_iter().filter(|name| !self.matched.contains(name)).collect();
        let (constants, (named_constants, enums)) = (self.constants.into_values().collect(), values.finish());
        Reflection {
            constants,
            structs,
            unbound,
            pointees,
            named_constants,
            enums,
            unmatched,
            ambiguous,
            ..self.reflection
        }
    }

    /// Adds `resource` to the binding at `slot`, without checking it.
    pub(super) fn bind(&mut self, slot: Slot, resource: &Resource) -> &mut Binding {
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
    pub(super) fn add_use(&mut self, slot: Slot, usage: Use, reports: &mut Reports) {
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

pub(super) fn add_stage(stages: &mut Vec<Stage>, stage: Stage) {
    if let Err(index) = stages.binary_search(&stage) {
        stages.insert(index, stage);
    }
}
