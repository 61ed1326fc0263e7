//! Evaluates the attributes of a function.

use spirv::ExecutionMode as Mode;

use super::Markings;
use crate::base::stage::Stage;
use crate::front::check::Checker;
use crate::front::syntax::ast;
use crate::front::typed::{Domain, EntryAttributes, ExprKind, Extent, GlobalKind, OutputTopology, Partitioning};
use crate::gpu::raw::{InlineInstruction, RawRequirements};
use crate::language::types::{Spanned, VariableAttributes};

#[derive(Default)]
pub(in crate::front::check) struct FunctionAttributes {
    pub entry: EntryAttributes,
    /// It may be defined later in the file.
    pub patch_constant_function: Option<Spanned<String>>,
    pub inline_instruction: Option<InlineInstruction>,
    pub requirements: RawRequirements,
    pub result: VariableAttributes,
}

const MODES: &[(&str, &[Mode])] = &[
    ("earlydepthstencil", &[Mode::EarlyFragmentTests]),
    ("waveopsincludehelperlanes", &[Mode::MaximallyReconvergesKHR, Mode::RequireFullQuadsKHR]),
    ("vk::post_depth_coverage", &[Mode::PostDepthCoverage]),
    ("vk::early_and_late_tests", &[Mode::EarlyAndLateFragmentTestsAMD]),
    ("vk::depth_unchanged", &[Mode::DepthUnchanged]),
    ("vk::stencil_ref_unchanged_front", &[Mode::StencilRefUnchangedFrontAMD]),
    ("vk::stencil_ref_greater_equal_front", &[Mode::StencilRefGreaterFrontAMD]),
    ("vk::stencil_ref_less_equal_front", &[Mode::StencilRefLessFrontAMD]),
    ("vk::stencil_ref_unchanged_back", &[Mode::StencilRefUnchangedBackAMD]),
    ("vk::stencil_ref_greater_equal_back", &[Mode::StencilRefGreaterBackAMD]),
    ("vk::stencil_ref_less_equal_back", &[Mode::StencilRefLessBackAMD]),
];
const DOMAINS: &[(&str, Domain)] = &[("isoline", Domain::Isoline), ("tri", Domain::Triangle), ("quad", Domain::Quad)];
const PARTITIONINGS: &[(&str, Partitioning)] = &[
    ("integer", Partitioning::Integer),
    ("pow2", Partitioning::Pow2),
    ("fractional_even", Partitioning::FractionalEven),
    ("fractional_odd", Partitioning::FractionalOdd),
];
const TOPOLOGIES: &[(&str, OutputTopology)] = &[
    ("point", OutputTopology::Point),
    ("line", OutputTopology::Line),
    ("triangle", OutputTopology::Triangle),
    ("triangle_cw", OutputTopology::TriangleClockwise),
    ("triangle_ccw", OutputTopology::TriangleCounterclockwise),
];
const FUNCTION_ATTRIBUTES: &[&str] = &[
    "numthreads",
    "shader",
    "domain",
    "partitioning",
    "outputtopology",
    "outputcontrolpoints",
    "patchconstantfunc",
    "maxvertexcount",
    "maxtessfactor",
    "instance",
    "earlydepthstencil",
    "rootsignature",
    "wavesize",
    "vk::location",
];

impl<'a> Checker<'a> {
    pub(in crate::front::check) fn function_attributes(&mut self, function: &'a ast::Function) -> FunctionAttributes {
        let (mut found, mut result) = (FunctionAttributes::default(), Markings::default());
        self.annotate(&mut result.attributes, function.result.spec.modifiers, &function.annotations);
        for attribute in &function.attributes {
            let name = self.attribute_name(attribute);
            let is_known = self.requirement(attribute, &name, &mut found.requirements)
                || self.function_attribute(attribute, &name, &mut found)
                || self.variable_attribute(attribute, &name, &mut result);
            if !is_known {
                self.unknown_attribute(attribute, &name, "a function", FUNCTION_ATTRIBUTES);
            }
        }
        FunctionAttributes { result: result.attributes, ..found }
    }

    /// False if it is none.
    fn function_attribute(
        &mut self,
        attribute: &'a ast::Attribute,
        name: &str,
        found: &mut FunctionAttributes,
    ) -> bool {
        let (span, entry) = (attribute.span, &mut found.entry);
        match name {
            "shader" => {
                entry.stage = self.attribute_choice(attribute, &Stage::ALL.map(|stage| (stage.attribute_name(), stage)))
            }
            "numthreads" => entry.threads = self.threads(attribute),
            "domain" => entry.domain = self.attribute_choice(attribute, DOMAINS),
            "partitioning" => entry.partitioning = self.attribute_choice(attribute, PARTITIONINGS),
            "outputtopology" => entry.output_topology = self.attribute_choice(attribute, TOPOLOGIES),
            "outputcontrolpoints" => entry.output_control_points = self.attribute_number(attribute, 0),
            "maxvertexcount" => entry.max_vertex_count = self.attribute_number(attribute, 0),
            "instance" => entry.instances = self.attribute_number(attribute, 0),
            "patchconstantfunc" => found.patch_constant_function = self.attribute_string(attribute, 0),
            "vk::spvexecutionmode" => {
                entry.modes.extend(
                    self.attribute_enumerant(attribute, "mode", Mode::from_u32).map(|value| Spanned { value, span }),
                );
            }
            "vk::ext_instruction" => {
                let set = if attribute.arguments.len() > 1 { self.attribute_string(attribute, 1) } else { None };
                let set = set.map(|set| set.value).filter(|set| !set.is_empty());
                found.inline_instruction =
                    self.attribute_number(attribute, 0).map(|opcode| InlineInstruction { opcode: opcode.value, set });
            }
            // Vulkan leaves these to the pipeline, or to the driver.
            "rootsignature" | "maxtessfactor" | "wavesize" | "noinline" => {}
            _ => match MODES.iter().find(|(known, _)| *known == name) {
                Some((_, modes)) => entry.modes.extend(modes.iter().map(|&value| Spanned { value, span })),
                None => return false,
            },
        }
        true
    }

    /// glslang lets the last two be left out.
    fn threads(&mut self, attribute: &'a ast::Attribute) -> Option<Spanned<[Extent; 3]>> {
        self.attribute_argument(attribute, 0)?;
        if let Some(extra) = attribute.arguments.get(3) {
            self.error(extra.span, "`numthreads` takes three arguments");
        }
        let mut extents = [Extent::Fixed(1); 3];
        for (extent, argument) in extents.iter_mut().zip(&attribute.arguments) {
            let expr = self.expr(argument);
            *extent = match self.program.exprs[expr].kind {
                ExprKind::Global(global) if matches!(self.program.globals[global].kind, GlobalKind::SpecializationConstant { default, .. } if default.kind.is_integer()) => {
                    Extent::Specialized(global)
                }
                _ => match u32::try_from(self.integer_value(expr, "a number of threads")?) {
                    Ok(count @ 1..) => Extent::Fixed(count),
                    _ => {
                        self.error(argument.span, "a number of threads must be at least 1");
                        return None;
                    }
                },
            };
        }
        Some(Spanned { value: extents, span: attribute.span })
    }
}
