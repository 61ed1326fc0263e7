//! Adds what one checked source has to the reflection: its entry points, their resources, and its data and constants.

use super::builder::{Builder, Use, User, add_stage};
use super::declarations::Declarations;
use super::exports::Selection;
use super::structs::{Describer, UnitTypes};
use super::{Block, Entry, Resource, Scalar, SpecializationConstant, StageVariable, merge, rays};
use crate::base::diagnostic::{Lint, Reports};
use crate::base::source::Sources;
use crate::base::stage::Stage;
use crate::base::symbol::Symbols;
use crate::front::syntax::ast;
use crate::front::typed::{GlobalKind, Program, Reach};
use crate::gpu::layout::MatrixOrder;
use crate::gpu::resource::DescriptorPlace;
use crate::interface::calls::HostCall;
use crate::interface::layout::Rule;
use crate::interface::resources::{self, Interface};
use crate::interface::stage_io::{EntryPoint, Flow, Place};
use crate::options::Options;

/// One checked source, with all that the earlier stages made of it.
pub(crate) struct Input<'a> {
    pub syntax: &'a [ast::Decl],
    pub program: &'a Program,
    pub interface: &'a Interface,
    pub sources: &'a Sources,
    pub symbols: &'a Symbols,
    pub options: &'a Options,
    pub label: Option<&'a str>,
}

/// Adds the entry points of one program.
pub(crate) struct UnitReflector<'a> {
    builder: &'a mut Builder,
    program: &'a Program,
    interface: &'a Interface,
    sources: &'a Sources,
    options: &'a Options,
    label: Option<&'a str>,
    types: UnitTypes<'a>,
    declarations: Declarations,
    /// All the code that counts: what the entry points reach, or every function of a header.
    reach: Reach,
}

impl Builder {
    /// Starts a unit, and returns what adds its entry points.
    pub fn unit<'a>(&'a mut self, input: Input<'a>, reach: Reach, is_header: bool) -> UnitReflector<'a> {
        let Input { syntax, program, interface, sources, symbols, options, label } = input;
        let (host, declarations) = (&options.host, Declarations::new(syntax, symbols));
        self.units += 1;
        self.asked = host
            .exports
            .iter()
            .map(|it| &it.name)
            .chain(host.image_formats.iter().map(|it| &it.image))
            .cloned()
            .collect();
        let is_stated = |image: &&resources::Resource| host.image_formats.iter().any(|it| it.image == image.name);
        self.matched.extend(interface.storage_images(program).filter(is_stated).map(|image| image.name.clone()));
        let selection = Selection::new(program, sources, host, &declarations, (!is_header).then_some(&reach));
        let mut types = UnitTypes::new(program, options);
        Describer::new(program, sources, &mut self.table, &mut types).add_values(
            &declarations,
            &selection,
            &mut self.matched,
        );
        UnitReflector { builder: self, program, interface, sources, options, label, types, declarations, reach }
    }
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
                    let resource = self.resource(declared, reports);
                    self.builder.add_use(slot, Use { resource, user, span: declared.span }, reports);
                }
                None => self.add_block(declared, user.stage, reports),
            }
        }
        self.add_constants(&reach, Some(reports));
        self.add_entry(entry_point, reports);
        let unit =
            rays::Unit { program: self.program, sources: self.sources, options: self.options, label: self.label };
        self.builder.rays.add(unit, entry_point, entry, &reach);
        self.builder.entry_count += 1;
    }

    /// Adds every declared resource and constant, without marking it as used by any stage.
    pub fn add_unused(&mut self, everything: &Reach, reports: &mut Reports) {
        for id in self.interface.used(self.program, everything) {
            let declared = &self.interface.resources[id];
            if let Some(slot) = declared.slot() {
                let resource = self.resource(declared, reports);
                self.builder.bind(slot, &resource);
            }
        }
        self.add_constants(everything, None);
    }

    /// Adds the data that no descriptor names. It comes last, so the structs of descriptors keep their order.
    pub fn finish(mut self) {
        let Builder { table, matched, .. } = self.builder;
        let mut describer = Describer::new(self.program, self.sources, table, &mut self.types);
        describer.add_exported(&self.declarations, &self.options.host, matched);
        describer.add_accessed(&self.reach);
        describer.describe_pointees();
    }

    /// Adds functions that the host calls, in place of entry points, and ends the unit.
    pub fn add_functions(mut self, calls: &[HostCall], reports: &mut Reports) {
        let Builder { table, bindings, reflection, .. } = self.builder;
        let mut describer = Describer::new(self.program, self.sources, table, &mut self.types);
        reflection
            .functions
            .extend(calls.iter().map(|call| describer.function(call, self.interface, bindings, reports)));
        describer.add_accessed(&self.reach);
        describer.describe_pointees();
    }

    fn resource(&mut self, declared: &resources::Resource, reports: &mut Reports) -> Resource {
        self.check_format(declared, reports);
        let interface = self.interface;
        self.describer().resource(declared, interface)
    }

    /// Warns, once, of a storage image of `unorm` or `snorm` texels whose format was inferred. The inferred format holds
    /// floats, so no view that the author can mean will match it.
    fn check_format(&mut self, image: &resources::Resource, reports: &mut Reports) {
        let Some(index) = self.declarations.normalized.iter().position(|&span| span == image.span) else { return };
        self.declarations.normalized.swap_remove(index);
        let is_stated = self.builder.matched.contains(&image.name)
            || image.object(self.program).is_some_and(|object| object.qualifiers().format.is_some())
            || image.global.is_some_and(|id| self.program.globals[id].attributes.image_format.is_some());
        if self.builder.must_agree && !is_stated && image.format != spirv::ImageFormat::Unknown {
            let (name, format) = (&image.name, image.format);
            let message = format!(
                "`{name}` has normalized texels, but its format is taken to be `{format:?}`, which holds floats"
            );
            let help =
                format!("state it with `image_formats({name} = rgba8unorm)` or `[[vk::image_format(\"rgba8\")]]`");
            reports.warn(Lint::ImageFormat, image.span, message).help(help);
        }
    }

    fn describer(&mut self) -> Describer<'a, '_> {
        Describer::new(self.program, self.sources, &mut self.builder.table, &mut self.types)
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
        let entry = Entry {
            function: function.name.clone(),
            label: self.label.map(Into::into),
            documentation,
            stage,
            inputs,
            outputs,
        };
        let Builder { reflection, variant, entry_count, .. } = &mut *self.builder;
        let known = match reflection.entry_points.get_mut(*entry_count) {
            _ if *variant == 0 => return reflection.entry_points.push(entry),
            Some(known) if (&known.function, known.stage) == (&entry.function, stage) => known,
            _ => {
                reports.error(function.span, "this is no entry point of the first variant");
                return;
            }
        };
        for output in entry.outputs.into_iter().filter(|_| stage == Stage::Fragment) {
            if !known.outputs.iter().any(|it| (it.location, it.blend_index) == (output.location, output.blend_index)) {
                known.outputs.push(output);
            }
        }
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
        let mut variables = Vec::new();
        for (_, variable) in entry_point.variables.iter().filter(|(_, variable)| variable.flow == flow) {
            let Place::Location { location, blend_index, .. } = variable.place else { continue };
            // Each of HLSL's rows takes a location.
            let layout = self.types.layouts.of(variable.ty, MatrixOrder::RowMajor, Rule::Scalar);
            variables.push(StageVariable {
                name: variable.name.clone(),
                documentation: self.sources.documentation(variable.span),
                semantic: variable.semantic.as_ref().map(|it| format!("{}{}", it.name.to_ascii_uppercase(), it.index)),
                location,
                blend_index: blend_index.unwrap_or(0),
                data: self.describer().data(variable.ty, &layout, &variable.name),
            });
        }
        variables
    }
}
