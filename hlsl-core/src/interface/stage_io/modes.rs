//! Turns an entry point's attributes and outputs into execution modes and a workgroup size.
//!
//! It reports an attribute that the stage needs and lacks, and modes that contradict one another. No mode is listed
//! twice.

use spirv::{BuiltIn, ExecutionMode as Mode};

use super::system_values::Meaning;
use super::{Variable, VariableId};
use crate::base::diagnostic::{Lint, Reports};
use crate::base::handle::Arena;
use crate::base::stage::Stage;
use crate::front::typed::{Domain, Extent, Function, OutputTopology, Partitioning};
use crate::gpu::raw::ExecutionMode;
use crate::language::attributes::Spanned;

/// The most control points that a patch may have in Direct3D. Every Vulkan device allows as many.
pub(super) const MAX_CONTROL_POINTS: u32 = 32;

/// Groups of modes that exclude one another, each with what its modes make a promise about.
const EXCLUSIVE: [(&str, [Mode; 3]); 3] = [
    ("the depth", [Mode::DepthGreater, Mode::DepthLess, Mode::DepthUnchanged]),
    (
        "the front stencil reference",
        [Mode::StencilRefGreaterFrontAMD, Mode::StencilRefLessFrontAMD, Mode::StencilRefUnchangedFrontAMD],
    ),
    (
        "the back stencil reference",
        [Mode::StencilRefGreaterBackAMD, Mode::StencilRefLessBackAMD, Mode::StencilRefUnchangedBackAMD],
    ),
];

/// Adds `mode`, unless it is there already.
pub(super) fn add(modes: &mut Vec<ExecutionMode>, mode: Mode, literals: &[u32]) {
    if modes.iter().all(|earlier| earlier.mode != mode) {
        modes.push(ExecutionMode { mode, literals: literals.to_vec() });
    }
}

fn is_for_pixels(mode: Mode) -> bool {
    matches!(mode, Mode::EarlyFragmentTests | Mode::EarlyAndLateFragmentTestsAMD | Mode::PostDepthCoverage)
        || mode == Mode::RequireFullQuadsKHR
        || EXCLUSIVE.iter().any(|(_, group)| group.contains(&mode))
}

/// Returns an attribute that the stage needs, or reports that it is missing. `example` shows how it is written.
pub(super) fn required<T: Copy>(
    attribute: Option<Spanned<T>>,
    example: &str,
    function: &Function,
    stage: Stage,
    reports: &mut Reports,
) -> Option<Spanned<T>> {
    if attribute.is_none() {
        let name = example.split('(').next().unwrap_or(example);
        let message = format!("the {stage} shader `{}` needs the attribute `{name}`", function.name);
        reports.error(function.span, message).help(format!("put one such as `[{example}]` before it"));
    }
    attribute
}

/// The modes that the function's attributes ask for.
pub(super) fn of_attributes(function: &Function, stage: Stage, reports: &mut Reports) -> Vec<ExecutionMode> {
    let (entry, mut modes) = (&function.entry, Vec::new());
    let mut add_count = |mode, count: Option<Spanned<u32>>, most: u32, reports: &mut Reports| match count {
        Some(count) if (1..=most).contains(&count.value) => add(&mut modes, mode, &[count.value]),
        Some(count) => drop(reports.error(count.span, format!("this count must be from 1 to {most}"))),
        None => {}
    };
    match stage {
        Stage::Hull => {
            let count = required(entry.output_control_points, "outputcontrolpoints(3)", function, stage, reports);
            add_count(Mode::OutputVertices, count, MAX_CONTROL_POINTS, reports);
            add_tessellation(function, &mut modes, reports);
        }
        Stage::Domain => add_tessellation(function, &mut modes, reports),
        Stage::Geometry => {
            let count = required(entry.max_vertex_count, "maxvertexcount(3)", function, stage, reports);
            add_count(Mode::OutputVertices, count, 1024, reports);
            add_count(
                Mode::Invocations,
                entry.instances.or(Some(Spanned { value: 1, span: function.span })),
                127,
                reports,
            );
        }
        Stage::Fragment => add(&mut modes, Mode::OriginUpperLeft, &[]),
        _ => {}
    }
    warn_of_ignored(function, stage, reports);
    for mode in &entry.modes {
        if stage != Stage::Fragment && is_for_pixels(mode.value) {
            if mode.value != Mode::RequireFullQuadsKHR {
                reports.warn(Lint::IgnoredAttributes, mode.span, "this attribute is only for a pixel shader");
            }
            continue;
        }
        add(&mut modes, mode.value, &[]);
        if mode.value == Mode::PostDepthCoverage {
            add(&mut modes, Mode::EarlyFragmentTests, &[]);
        }
    }
    modes
}

/// Warns of each attribute that no mode of `stage` expresses.
fn warn_of_ignored(function: &Function, stage: Stage, reports: &mut Reports) {
    use Stage::{Domain, Geometry, Hull, Mesh};
    let entry = &function.entry;
    let attributes: [(_, _, &[Stage]); 7] = [
        ("domain", entry.domain.map(|it| it.span), &[Hull, Domain]),
        ("partitioning", entry.partitioning.map(|it| it.span), &[Hull, Domain]),
        ("outputtopology", entry.output_topology.map(|it| it.span), &[Hull, Domain, Mesh]),
        ("outputcontrolpoints", entry.output_control_points.map(|it| it.span), &[Hull]),
        ("patchconstantfunc", entry.patch_constant_function.map(|it| it.span), &[Hull]),
        ("maxvertexcount", entry.max_vertex_count.map(|it| it.span), &[Geometry]),
        ("instance", entry.instances.map(|it| it.span), &[Geometry]),
    ];
    for (name, span, stages) in attributes {
        if let Some(span) = span.filter(|_| !stages.contains(&stage)) {
            reports.warn(Lint::IgnoredAttributes, span, format!("{stage} shaders have no `{name}`"));
        }
    }
    if let Some(size) = entry.wave_size {
        reports.warn(Lint::WaveSize, size.span, "SPIR-V cannot hold `WaveSize`: Vulkan sets it on the pipeline").help(
            "pass the size in a `VkPipelineShaderStageRequiredSubgroupSizeCreateInfo`; `-Wno-wave-size` silences this",
        );
    }
}

fn add_tessellation(function: &Function, modes: &mut Vec<ExecutionMode>, reports: &mut Reports) {
    let entry = &function.entry;
    let domain = entry.domain.map(|domain| match domain.value {
        Domain::Isoline => Mode::Isolines,
        Domain::Triangle => Mode::Triangles,
        Domain::Quad => Mode::Quads,
    });
    let spacing = entry.partitioning.map(|partitioning| match partitioning.value {
        Partitioning::Integer => Mode::SpacingEqual,
        Partitioning::FractionalEven => Mode::SpacingFractionalEven,
        Partitioning::FractionalOdd => Mode::SpacingFractionalOdd,
        Partitioning::Pow2 => {
            let report = reports.error(partitioning.span, "Vulkan has no `pow2` partitioning");
            report.help("use `integer`, and round the factors up to powers of two");
            Mode::SpacingEqual
        }
    });
    let topology = entry.output_topology.and_then(|topology| match topology.value {
        OutputTopology::Point => Some(Mode::PointMode),
        OutputTopology::Line => None,
        OutputTopology::TriangleClockwise => Some(Mode::VertexOrderCw),
        OutputTopology::TriangleCounterclockwise => Some(Mode::VertexOrderCcw),
        OutputTopology::Triangle => {
            reports.error(topology.span, "tessellated triangles need a winding: `triangle_cw` or `triangle_ccw`");
            None
        }
    });
    for mode in [domain, spacing, topology].into_iter().flatten() {
        add(modes, mode, &[]);
    }
}

pub(super) fn workgroup_size(function: &Function, stage: Stage, reports: &mut Reports) -> Option<[Extent; 3]> {
    let threads = match (stage, function.entry.threads) {
        (Stage::Compute, None) => {
            let message = format!("`{}` has no `numthreads`, so each of its groups is one thread", function.name);
            let report = reports.warn(Lint::GlslangDialect, function.span, message);
            report.help("put one such as `[numthreads(64, 1, 1)]` before it");
            return Some([Extent::Fixed(1); 3]);
        }
        (Stage::Compute | Stage::Amplification | Stage::Mesh, threads) => {
            required(threads, "numthreads(32, 1, 1)", function, stage, reports)?
        }
        (_, threads) => {
            reports.warn(Lint::IgnoredAttributes, threads?.span, format!("{stage} shaders have no `numthreads`"));
            return None;
        }
    };
    let counts = threads.value.map(|extent| if let Extent::Fixed(count) = extent { count } else { 1 });
    if counts.into_iter().try_fold(1, u32::checked_mul).is_none() {
        reports.error(threads.span, "the threads of a group are too many to count in 32 bits");
    }
    Some(threads.value)
}

/// Adds the modes that writing depth or stencil needs, and reports modes that exclude one another.
pub(super) fn add_for_outputs(
    variables: &Arena<VariableId, Variable>,
    function: &Function,
    modes: &mut Vec<ExecutionMode>,
    reports: &mut Reports,
) {
    for (_, variable) in variables.iter() {
        match variable.builtin() {
            Some(BuiltIn::FragDepth) => add(modes, Mode::DepthReplacing, &[]),
            Some(BuiltIn::FragStencilRefEXT) => add(modes, Mode::StencilRefReplacingEXT, &[]),
            _ => continue,
        }
        if let Meaning::ConservativeDepth(promise) = variable.meaning {
            add(modes, promise, &[]);
        }
    }
    for (what, group) in EXCLUSIVE {
        if modes.iter().filter(|it| group.contains(&it.mode)).count() > 1 {
            reports.error(function.span, format!("`{}` makes two different promises about {what}", function.name));
        }
    }
}
