//! The one list of what wgpu and the browsers lack, or have only as an optional feature.
//!
//! An entry point's final IR comes in. Out comes a [`Need`] for each thing in it that not every such target has.

mod code;
mod globals;
mod limits;

use std::borrow::Cow;

use spirv::{BuiltIn, Decoration, ExecutionMode};

pub(super) use self::code::of_code;
pub(super) use self::globals::of_globals;
pub(super) use self::limits::limits;
use crate::base::source::Span;
use crate::base::stage::Stage;
use crate::gpu::operation::Command;
use crate::ir::{EntryPoint, Extent, Function, Global, GlobalId, Module, Op, Space, Value};
use crate::options::Reader::{self, Browser, NagaSpirv, NagaWgsl};

pub(super) struct Need {
    /// It completes "wgpu has no ...".
    pub what: Cow<'static, str>,
    pub lacking: &'static [Reader],
    /// The constant of `wgpu::Features` that turns it on.
    pub feature: Option<&'static str>,
    pub help: Option<&'static str>,
}

/// naga takes no more invocations than this along one axis.
const WIDEST_WORKGROUP: u32 = 16_384;

/// naga takes no more elements than this in an array's constructor.
pub(super) const LONGEST_CONSTRUCTOR: usize = 2047;

/// The sets of readers that lack something.
const ALL: &[Reader] = &[NagaSpirv, NagaWgsl, Browser];
const NONE: &[Reader] = &[];
const SPIRV: &[Reader] = &[NagaSpirv];
const WGSL: &[Reader] = &[NagaWgsl, Browser];
const BROWSERS: &[Reader] = &[Browser];
const SPIRV_AND_BROWSERS: &[Reader] = &[NagaSpirv, Browser];

impl Need {
    fn feature(self, feature: &'static str) -> Self {
        Self { feature: Some(feature), ..self }
    }

    fn help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }
}

fn lacked_by(lacking: &'static [Reader], what: impl Into<Cow<'static, str>>) -> Need {
    Need { what: what.into(), lacking, feature: None, help: None }
}

/// Something that every reader takes, on a device that has `feature`.
fn optional(feature: &'static str) -> Need {
    lacked_by(NONE, "").feature(feature)
}

pub(super) fn of_entry_point(
    module: &Module,
    function: &Function,
    entry: &EntryPoint,
    globals: &[GlobalId],
) -> Vec<(Need, Span)> {
    let mut needs = Vec::new();
    match entry.stage {
        Stage::Vertex | Stage::Fragment | Stage::Compute => {}
        Stage::Mesh | Stage::Amplification => {
            needs.push(
                lacked_by(SPIRV_AND_BROWSERS, format!("{} shaders", entry.stage)).feature("EXPERIMENTAL_MESH_SHADER"),
            );
        }
        Stage::Hull | Stage::Domain => return vec![(lacked_by(ALL, "tessellation"), function.span)],
        other => return vec![(lacked_by(ALL, format!("{other} shaders")), function.span)],
    }
    if entry.size_constants().next().is_some() {
        needs.push(lacked_by(SPIRV, "a workgroup size that is a specialization constant"));
    }
    if entry.workgroup_size.iter().flatten().any(|&extent| limits::default_of(module, extent) > WIDEST_WORKGROUP) {
        needs.push(lacked_by(ALL, format!("workgroups wider than {WIDEST_WORKGROUP}")));
    }
    if entry.stage == Stage::Amplification
        && !globals.iter().any(|&id| matches!(module.globals[id].space, Space::TaskPayload))
    {
        needs.push(lacked_by(ALL, "amplification shader without a payload").help("pass one to `DispatchMesh`"));
    }
    if !has_usable_blend_sources(module, globals) {
        let need = lacked_by(ALL, "dual-source blending but of two outputs of one type at location 0");
        needs.push(need.help("write both, and no other color"));
    }
    let is_wave_index = |&id: &GlobalId| matches!(&module.globals[id].space, Space::Input(it) if it.builtin == Some(BuiltIn::SubgroupId));
    if globals.iter().any(is_wave_index)
        && !matches!(entry.workgroup_size, Some([_, Extent::Fixed(1), Extent::Fixed(1)]))
    {
        needs.push(lacked_by(ALL, "index of the wave in a workgroup of several dimensions"));
    }
    let is_position = |&id: &GlobalId| matches!(&module.globals[id].space, Space::Output(it) if it.builtin == Some(BuiltIn::Position));
    if matches!(entry.stage, Stage::Vertex | Stage::Mesh) && !globals.iter().any(is_position) {
        let what =
            format!("later stage that could give a position, so a {} shader must write `SV_Position`", entry.stage);
        needs.push(lacked_by(ALL, what));
    }
    for mode in entry.modes.iter().map(|it| it.mode) {
        use ExecutionMode::*;
        needs.extend(match mode {
            EarlyFragmentTests if shows_early_tests(module, function) => {
                Some(lacked_by(BROWSERS, "`[earlydepthstencil]`").feature("SHADER_EARLY_DEPTH_TEST"))
            }
            EarlyFragmentTests | DepthUnchanged | DepthGreater | DepthLess | DepthReplacing | OriginUpperLeft => None,
            OutputPoints => Some(optional("EXPERIMENTAL_MESH_SHADER_POINTS")),
            OutputVertices | OutputPrimitivesEXT | OutputLinesEXT | OutputTrianglesEXT => None,
            // These only say how quads are formed. Any derivative is refused for itself.
            DerivativeGroupQuadsKHR | DerivativeGroupLinearKHR => Some(lacked_by(SPIRV, "quad operations")),
            other => Some(lacked_by(ALL, format!("execution mode `{other:?}`"))),
        });
    }
    needs.into_iter().map(|need| (need, function.span)).collect()
}

fn has_usable_blend_sources(module: &Module, globals: &[GlobalId]) -> bool {
    let outputs = globals.iter().map(|&id| &module.globals[id]).filter(|it| matches!(it.space, Space::Output(_)));
    let colors: Vec<_> = outputs.filter(|it| it.literal(Decoration::Location).is_some()).collect();
    let is_source =
        |it: &Global| it.literal(Decoration::Index).is_some() && it.literal(Decoration::Location) == Some(0);
    match colors[..] {
        [first, second] if is_source(first) && is_source(second) => first.ty == second.ty && first.ty.has_lanes(),
        _ => colors.iter().all(|it| it.literal(Decoration::Index).is_none()),
    }
}

/// Whether the picture or memory can depend on when the depth test is done. If not, asking for it early is only a hint.
fn shows_early_tests(module: &Module, function: &Function) -> bool {
    function.order().into_iter().any(|inst| match function.insts[inst].op {
        Op::Store => match function.root(function.operand(inst, 0)) {
            Value::Global(id) => matches!(&module.globals[id].space, Space::Output(it) if it.builtin.is_some()),
            root => !matches!(root, Value::Local(_)),
        },
        Op::Image(image) => image.kind == crate::ir::ImageOpKind::Store,
        op => matches!(op, Op::Discard | Op::Atomic(_) | Op::Command(Command::BeginInterlock)),
    })
}
