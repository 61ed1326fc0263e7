//! Finds what one ray shader receives, and what it sends with each ray, call or hit.

use crate::base::source::Span;
use crate::base::stage::Stage;
use crate::front::typed::{ExprId, ExprKind, Reach};
use crate::gpu::layout::MatrixOrder;
use crate::interface::layout::Rule;
use crate::interface::stage_io::EntryPoint;
use crate::language::intrinsics::{Action, PipelineAction};
use crate::language::types::Type;
use crate::reflect::structs::Describer;
use crate::reflect::{Data, code};

pub(super) struct RayShader {
    /// Its place among the pipeline's entry points.
    pub index: usize,
    /// The name of its source, or else of its function.
    pub name: String,
    pub span: Span,
    pub stage: Stage,
    /// The payload of a hit or miss shader, or the data of a callable one.
    pub payload: Option<Passed>,
    pub attributes: Option<Passed>,
    pub traces: Vec<Trace>,
    pub calls: Vec<Call>,
    /// The attributes of each hit that an intersection shader reports.
    pub hits: Vec<Passed>,
}

/// A value that passes between shaders.
pub(super) struct Passed {
    pub type_name: String,
    pub data: Data,
    pub span: Span,
}

/// One `TraceRay`. Each number is `None` unless it is a constant where it is written.
pub(super) struct Trace {
    pub payload: Passed,
    pub flags: Option<u32>,
    pub first_hit_group: Option<u32>,
    /// How many hit groups lie between those of one geometry and the next.
    pub hit_group_stride: Option<u32>,
    pub miss: Option<u32>,
}

/// One `CallShader`.
pub(super) struct Call {
    pub data: Passed,
    pub callable: Option<u32>,
}

pub(super) fn is_ray_stage(stage: Stage) -> bool {
    use Stage::*;
    matches!(stage, RayGeneration | Intersection | AnyHit | ClosestHit | Miss | Callable)
}

impl RayShader {
    pub fn new(
        describer: &mut Describer,
        entry: &EntryPoint,
        index: usize,
        label: Option<&str>,
        reach: &Reach,
    ) -> Self {
        let program = describer.program;
        let mut passed = |ty: Type, span| {
            let layout = describer.unit.layouts.of(ty, MatrixOrder::default(), Rule::Scalar);
            Passed { type_name: program.types.name(ty), data: describer.data(ty, &layout, ""), span }
        };
        let function = &program.functions[entry.function];
        let [payload, attributes] = [0, 1].map(|at| function.parameters.get(at).map(|it| passed(it.ty, it.span)));
        let (mut traces, mut calls, mut hits) = (Vec::new(), Vec::new(), Vec::new());
        code::for_each_expr(program, reach, &mut |expr| {
            let ExprKind::Intrinsic { row, arguments, .. } = &expr.kind else { return };
            let (Action::Pipeline(action), Some(&last)) = (row.action, arguments.last()) else { return };
            let mut sent = || passed(program.exprs[last].ty, program.exprs[last].span);
            let known = |at: usize| {
                let mut argument: ExprId = arguments[at];
                while let ExprKind::Convert(inner) = program.exprs[argument].kind {
                    argument = inner;
                }
                program.known_number(argument).map(|number| number.as_i64() as u32)
            };
            match action {
                // A ray takes only the low bits of these three.
                PipelineAction::TraceRay => traces.push(Trace {
                    payload: sent(),
                    flags: known(1),
                    first_hit_group: known(3).map(|it| it & 0xf),
                    hit_group_stride: known(4).map(|it| it & 0xf),
                    miss: known(5).map(|it| it & 0xffff),
                }),
                PipelineAction::CallShader => calls.push(Call { data: sent(), callable: known(0) }),
                PipelineAction::ReportHit => hits.push(sent()),
                _ => {}
            }
        });
        let name = label.unwrap_or(&function.name).into();
        Self { index, name, span: function.span, stage: entry.stage, payload, attributes, traces, calls, hits }
    }
}
