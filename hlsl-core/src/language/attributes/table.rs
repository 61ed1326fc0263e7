//! Every attribute, and the structs that hold what the attributes of one declaration or statement say.

use spirv::{BuiltIn, Capability, Decoration, ExecutionMode as Mode};

use super::Effect::{self, Branch, Function, Loop, Modes, Requirement, Variable};
use super::Parameter::{self, Choice, Enumerant, Ignored, Integer, OpenEnumerant, Text, ThreadCount, Uint};
use super::values::*;
use super::{Arguments, Row};
use crate::base::source::Span;
use crate::base::stage::{Stage, WaveSize};
use crate::gpu::hints::{BranchHint, LoopHint};
use crate::gpu::image_format;
use crate::gpu::layout::MatrixOrder;
use crate::gpu::raw::{InlineInstruction, RawDecoration, RawRequirements, is_known_opcode};
use crate::gpu::resource::AccessPromises;
use crate::language::ids::FunctionId;

#[rustfmt::skip]
pub(crate) static ROWS: &[Row] = &[
    // Variables, fields and parameters.
    row("vk::binding", &[Uint], Variable(|on, args| bind(on, args, args.uint(0), args.uint(1)))).then(&[Uint]),
    row("vk::set", &[Uint], Variable(|on, args| bind(on, args, None, args.uint(0)))),
    row("vk::counter_binding", &[Uint], Variable(|on, args| on.attributes.counter_binding = args.uint(0))),
    row("vk::location", &[Uint], Variable(|on, args| on.attributes.location = args.uint(0))),
    row("vk::index", &[Uint], Variable(|on, args| on.attributes.blend_index = args.uint(0))),
    row("vk::offset", &[Uint], Variable(|on, args| on.attributes.offset = args.uint(0))),
    row("vk::input_attachment_index", &[Uint],
        Variable(|on, args| on.attributes.input_attachment_index = args.uint(0))),
    row("vk::builtin", &[Text], Variable(|on, args| on.attributes.builtin = args.text(0))),
    row("vk::combinedImageSampler", &[], Variable(|on, args| on.attributes.combined_image_sampler = Some(args.span))),
    row("vk::image_format", &[Choice(|| words(image_format::NAMES))],
        Effect::ImageFormat(|args| args.choice(image_format::NAMES))),
    row("vk::nonwritable", &[], Variable(|on, args| on.attributes.promises.never_written = Some(args.span))),
    row("vk::nonreadable", &[], Variable(|on, args| on.attributes.promises.never_read = Some(args.span))),
    // glslang's `layout(...)` uses GLSL's words, in which rows and columns are swapped.
    row("vk::row_major", &[], Variable(|on, _| on.order = Some(MatrixOrder::ColumnMajor))),
    row("vk::column_major", &[], Variable(|on, _| on.order = Some(MatrixOrder::RowMajor))),
    // We never assume that two pointers differ, so this changes nothing.
    row("vk::aliased_pointer", &[], Variable(|_, _| ())),

    // Kinds of global.
    row("vk::push_constant", &[], Effect::Storage(|_| Some(Storage::PushConstant))),
    row("vk::shader_record_ext", &[], Effect::Storage(|_| Some(Storage::ShaderRecord))),
    row("vk::shader_record_nv", &[], Effect::Storage(|_| Some(Storage::ShaderRecord))),
    row("vk::constant_id", &[Uint], Effect::Storage(|args| Some(Storage::SpecializationConstant(args.uint(0)?.value)))),

    // Entry points.
    row("shader", &[Choice(|| words(&stages()))], Function(|on, args| on.entry.stage = args.choice(&stages()))),
    // glslang lets the last two be left out.
    row("numthreads", &[ThreadCount],
        Function(|on, args| on.entry.threads = Some(args.spanned([0, 1, 2].map(|axis| args.extent(axis))))))
        .then(&[ThreadCount, ThreadCount]),
    row("domain", &[Choice(|| words(DOMAINS))], Function(|on, args| on.entry.domain = args.choice(DOMAINS))),
    row("partitioning", &[Choice(|| words(PARTITIONINGS))],
        Function(|on, args| on.entry.partitioning = args.choice(PARTITIONINGS))),
    row("outputtopology", &[Choice(|| words(TOPOLOGIES))],
        Function(|on, args| on.entry.output_topology = args.choice(TOPOLOGIES))),
    row("outputcontrolpoints", &[Uint], Function(|on, args| on.entry.output_control_points = args.uint(0))),
    row("patchconstantfunc", &[Text], Function(|on, args| on.patch_constant_function = args.text(0))),
    row("maxvertexcount", &[Uint], Function(|on, args| on.entry.max_vertex_count = args.uint(0))),
    row("instance", &[Uint], Function(|on, args| on.entry.instances = args.uint(0))),
    row("earlydepthstencil", &[], Modes(&[Mode::EarlyFragmentTests])),
    row("WaveOpsIncludeHelperLanes", &[], Modes(&[Mode::MaximallyReconvergesKHR, Mode::RequireFullQuadsKHR])),
    row("vk::post_depth_coverage", &[], Modes(&[Mode::PostDepthCoverage])),
    row("vk::early_and_late_tests", &[], Modes(&[Mode::EarlyAndLateFragmentTestsAMD])),
    row("vk::depth_unchanged", &[], Modes(&[Mode::DepthUnchanged])),
    row("vk::stencil_ref_unchanged_front", &[], Modes(&[Mode::StencilRefUnchangedFrontAMD])),
    row("vk::stencil_ref_greater_equal_front", &[], Modes(&[Mode::StencilRefGreaterFrontAMD])),
    row("vk::stencil_ref_less_equal_front", &[], Modes(&[Mode::StencilRefLessFrontAMD])),
    row("vk::stencil_ref_unchanged_back", &[], Modes(&[Mode::StencilRefUnchangedBackAMD])),
    row("vk::stencil_ref_greater_equal_back", &[], Modes(&[Mode::StencilRefGreaterBackAMD])),
    row("vk::stencil_ref_less_equal_back", &[], Modes(&[Mode::StencilRefLessBackAMD])),
    row("WaveSize", &[Uint], Function(|on, args| on.entry.wave_size = wave_size(args))).then(&[Uint, Uint]),
    // Vulkan leaves these to the pipeline, or to the driver.
    row("RootSignature", &[], Function(|_, _| ())).then_any(Ignored),
    row("maxtessfactor", &[], Function(|_, _| ())).then_any(Ignored),
    row("GroupSharedLimit", &[], Function(|_, _| ())).then_any(Ignored),

    // Other functions.
    row("noinline", &[], Function(|on, args| on.noinline = Some(args.span))),

    // Statements.
    row("unroll", &[], Loop(|on| on.repeat = LoopHint::Unroll)).then(&[Integer]),
    row("loop", &[], Loop(|on| on.repeat = LoopHint::DontUnroll)),
    row("fastopt", &[], Loop(|on| on.repeat = LoopHint::DontUnroll)),
    row("branch", &[], Branch(|on| on.branch = BranchHint::Branch)),
    row("flatten", &[], Branch(|on| on.branch = BranchHint::Flatten)),
    // These only steer Direct3D's own compiler.
    row("forcecase", &[], Branch(|_| ())),
    row("call", &[], Branch(|_| ())),
    row("allow_uav_condition", &[], Loop(|_| ())),

    // Inline SPIR-V.
    row("vk::ext_capability", &[CAPABILITY],
        Requirement(|on, args| on.capabilities.extend(args.uint(0).map(|it| it.value)))),
    row("vk::ext_extension", &[Text], Requirement(|on, args| on.extensions.extend(args.text(0).map(|it| it.value)))),
    row("vk::ext_instruction", &[Uint], Function(|on, args| on.inline_instruction = instruction(args))).then(&[Text]),
    row("vk::spvexecutionmode", &[MODE],
        Function(|on, args| on.entry.modes.extend(args.enumerant(Mode::from_u32).map(|mode| args.spanned(mode))))),
    row("vk::ext_type_def", &[Uint, OPCODE], Function(|on, args| on.inline_instruction = type_definition(args))),
    row("vk::ext_decorate", &[DECORATION], Variable(decorate_as_written)).then_any(Uint),
    row("vk::ext_decorate_id", &[DECORATION, Uint], Variable(decorate_as_written)).then_any(Uint),
    row("vk::ext_decorate_string", &[DECORATION, Text], Variable(decorate_as_written)).then_any(Text),
    row("vk::ext_reference", &[], Variable(|on, _| on.passing = Some(Passing::Reference))),
    row("vk::ext_literal", &[], Variable(|on, _| on.passing = Some(Passing::Literal))),
    row("vk::ext_builtin_input", &[BUILT_IN],
        Effect::Storage(|args| args.enumerant(BuiltIn::from_u32).map(Storage::BuiltinInput))),
    row("vk::ext_builtin_output", &[BUILT_IN],
        Effect::Storage(|args| args.enumerant(BuiltIn::from_u32).map(Storage::BuiltinOutput))),
    row("vk::ext_storage_class", &[Uint], Effect::Storage(storage_class)),
];

/// What is said of a variable, field or parameter. Whether that suits it is for the interface to say.
#[derive(Clone, Debug, Default)]
pub(crate) struct VariableAttributes {
    pub semantic: Option<Semantic>,
    pub interpolation: Interpolation,
    pub precise: bool,
    pub globally_coherent: bool,
    pub promises: AccessPromises,
    pub register: Option<Spanned<Register>>,
    /// The argument of `packoffset`, in bytes.
    pub pack_offset: Option<Spanned<u32>>,
    /// The argument of `vk::offset`, in bytes.
    pub offset: Option<Spanned<u32>>,
    pub binding: Option<Spanned<Binding>>,
    pub counter_binding: Option<Spanned<u32>>,
    pub combined_image_sampler: Option<Span>,
    pub image_format: Option<Spanned<spirv::ImageFormat>>,
    pub input_attachment_index: Option<Spanned<u32>>,
    pub location: Option<Spanned<u32>>,
    /// The argument of `vk::index`, for dual-source blending.
    pub blend_index: Option<Spanned<u32>>,
    /// The argument of `vk::builtin`. Like a semantic, it is looked up where the stage and direction are known.
    pub builtin: Option<Spanned<String>>,
    /// The decorations that `vk::ext_decorate` and its like ask for.
    pub decorations: Vec<RawDecoration>,
    pub requirements: RawRequirements,
}

/// Everything that is said of one variable, field or parameter. The checker itself acts on all but `attributes`.
#[derive(Clone, Default)]
pub(crate) struct Markings {
    pub attributes: VariableAttributes,
    pub storage: Option<Spanned<Storage>>,
    pub passing: Option<Passing>,
    /// The order that glslang's `layout(row_major)` asks for.
    pub order: Option<MatrixOrder>,
    /// The declaration has no attribute and no annotation, as most have none.
    pub is_bare: bool,
}

/// Everything that is said of one declaration of a function.
#[derive(Default)]
pub(crate) struct FunctionAttributes {
    pub entry: EntryAttributes,
    /// It is still a name, because the function may be defined later in the file.
    pub patch_constant_function: Option<Spanned<String>>,
    pub inline_instruction: Option<InlineInstruction>,
    pub noinline: Option<Span>,
    pub requirements: RawRequirements,
    pub result: Markings,
}

/// What matters when a function is an entry point. Which of these a stage needs is for the interface to say.
#[derive(Clone, Debug, Default)]
pub(crate) struct EntryAttributes {
    pub stage: Option<Spanned<Stage>>,
    pub threads: Option<Spanned<[Extent; 3]>>,
    pub wave_size: Option<Spanned<WaveSize>>,
    pub domain: Option<Spanned<Domain>>,
    pub partitioning: Option<Spanned<Partitioning>>,
    pub output_topology: Option<Spanned<OutputTopology>>,
    pub output_control_points: Option<Spanned<u32>>,
    pub patch_constant_function: Option<Spanned<FunctionId>>,
    pub max_vertex_count: Option<Spanned<u32>>,
    pub instances: Option<Spanned<u32>>,
    /// Attributes that only ask for a mode, such as `earlydepthstencil` and `vk::stencil_ref_less_equal_back`.
    pub modes: Vec<Spanned<spirv::ExecutionMode>>,
}

impl EntryAttributes {
    /// Takes in those of a later declaration of the same function.
    pub fn merge(&mut self, later: Self) {
        self.stage = later.stage.or(self.stage);
        self.threads = later.threads.or(self.threads);
        self.wave_size = later.wave_size.or(self.wave_size);
        self.domain = later.domain.or(self.domain);
        self.partitioning = later.partitioning.or(self.partitioning);
        self.output_topology = later.output_topology.or(self.output_topology);
        self.output_control_points = later.output_control_points.or(self.output_control_points);
        self.max_vertex_count = later.max_vertex_count.or(self.max_vertex_count);
        self.instances = later.instances.or(self.instances);
        self.modes.retain(|mode| later.modes.iter().all(|other| other.value != mode.value));
        self.modes.extend(later.modes);
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct StatementHints {
    pub branch: BranchHint,
    pub repeat: LoopHint,
}

const BUILT_IN: Parameter = Enumerant { what: "built-in", exists: |number| BuiltIn::from_u32(number).is_some() };
const CAPABILITY: Parameter =
    OpenEnumerant { what: "capability", exists: |number| Capability::from_u32(number).is_some() };
const OPCODE: Parameter = OpenEnumerant { what: "opcode", exists: is_known_opcode };
const DECORATION: Parameter = Enumerant { what: "decoration", exists: |number| Decoration::from_u32(number).is_some() };
const MODE: Parameter = Enumerant { what: "mode", exists: |number| Mode::from_u32(number).is_some() };

const fn row(spelling: &'static str, required: &'static [Parameter], effect: Effect) -> Row {
    Row { spelling, required, optional: &[], repeated: None, effect }
}

impl Row {
    const fn then(self, optional: &'static [Parameter]) -> Self {
        Self { optional, ..self }
    }

    const fn then_any(self, repeated: Parameter) -> Self {
        Self { repeated: Some(repeated), ..self }
    }
}

fn words<T>(choices: &[(&'static str, T)]) -> Vec<&'static str> {
    choices.iter().map(|&(word, _)| word).collect()
}

fn stages() -> [(&'static str, Stage); Stage::ALL.len()] {
    Stage::ALL.map(|stage| (stage.attribute_name(), stage))
}

/// Sets the binding, the set or both, and keeps what an earlier attribute said of the other.
fn bind(on: &mut Markings, args: &Arguments, binding: Option<Spanned<u32>>, set: Option<Spanned<u32>>) {
    let earlier = on.attributes.binding.map_or(Binding { binding: 0, set: None }, |earlier| earlier.value);
    let binding = binding.map_or(earlier.binding, |binding| binding.value);
    let set = set.map(|set| set.value).or(earlier.set);
    on.attributes.binding = Some(args.spanned(Binding { binding, set }));
}

fn wave_size(args: &Arguments) -> Option<Spanned<WaveSize>> {
    let [min, max, preferred] = [0, 1, 2].map(|index| args.uint(index).map(|it| it.value));
    Some(args.spanned(WaveSize { min: min?, max: max.or(min)?, preferred }))
}

fn instruction(args: &Arguments) -> Option<InlineInstruction> {
    let set = args.text(1).map(|set| set.value).filter(|set| !set.is_empty());
    Some(InlineInstruction { opcode: args.uint(0)?.value, set, defines_type: None })
}

fn type_definition(args: &Arguments) -> Option<InlineInstruction> {
    Some(InlineInstruction { opcode: args.uint(1)?.value, set: None, defines_type: Some(args.uint(0)?.value) })
}

/// `Function` is where a variable lies anyway, if it can lie there at all.
fn storage_class(args: &Arguments) -> Option<Storage> {
    Some(args.uint(0)?.value).filter(|&class| class != spirv::StorageClass::Function as u32).map(Storage::Class)
}

/// An `Offset` must also reach the layouts, so it counts as `vk::offset`.
fn decorate_as_written(on: &mut Markings, args: &Arguments) {
    match args.enumerant(Decoration::from_u32) {
        Some(Decoration::Offset) if args.uint(1).is_some() => on.attributes.offset = args.uint(1),
        Some(decoration) => on.attributes.decorations.push(RawDecoration { decoration, literals: args.words_from(1) }),
        None => {}
    }
}
