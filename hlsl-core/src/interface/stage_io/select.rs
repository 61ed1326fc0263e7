//! Chooses which functions are entry points, and the stage of each.
//!
//! The checked program, the options and the file's name go in. The stage comes from the first of these that tells it:
//! the options, `[shader("...")]`, the file's name, other attributes, and the system values that the function writes.

use std::path::Path;

use super::system_values::{Point, SYSTEM_VALUES, meaning_at};
use crate::base::diagnostic::Reports;
use crate::base::limits;
use crate::base::source::Span;
use crate::base::stage::Stage;
use crate::front::typed::{Function, FunctionId, ParameterRole, Program};
use crate::language::attributes::VariableAttributes;
use crate::language::types::{Direction, Type};
use crate::options::Options;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Selected {
    pub function: FunctionId,
    pub stage: Stage,
}

/// The entry point that the options ask for in the file at `path`, or all those of a library. The list is empty after
/// an error.
pub(crate) fn select(program: &Program, options: &Options, path: &Path, reports: &mut Reports) -> Vec<Selected> {
    let asked = options.profile.and_then(|profile| profile.stage);
    if options.profile.is_some() && asked.is_none() {
        let all = declared(program);
        if all.is_empty() {
            let report = reports.error(Span::NONE, "the library has no entry point");
            report.help("mark each with its stage, as in `[shader(\"compute\")]`");
        }
        return all;
    }
    let function = match &options.entry {
        Some(name) => named(program, name, reports),
        None => default(program, asked, reports),
    };
    let selected =
        function.and_then(|id| Some(Selected { function: id, stage: stage(program, id, asked, path, reports)? }));
    selected.into_iter().collect()
}

/// Every function that is marked `[shader("...")]`, in order.
pub(crate) fn declared(program: &Program) -> Vec<Selected> {
    let marked =
        |(id, function): (FunctionId, &Function)| Some(Selected { function: id, stage: function.entry.stage?.value });
    candidates(program).filter_map(marked).collect()
}

/// The stage that a file name such as `x.frag`, `x.frag.hlsl` or `x.ps.hlsl` implies.
pub(crate) fn stage_of_path(path: &Path) -> Option<Stage> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    Some(match name.strip_suffix(".hlsl").unwrap_or(&name).rsplit_once('.')?.1 {
        "vert" | "vs" => Stage::Vertex,
        "tesc" | "hs" => Stage::Hull,
        "tese" | "ds" => Stage::Domain,
        "geom" | "gs" => Stage::Geometry,
        "task" | "as" => Stage::Amplification,
        "mesh" | "ms" => Stage::Mesh,
        "frag" | "ps" | "fs" => Stage::Fragment,
        "comp" | "cs" => Stage::Compute,
        "rgen" => Stage::RayGeneration,
        "rint" => Stage::Intersection,
        "rahit" => Stage::AnyHit,
        "rchit" => Stage::ClosestHit,
        "rmiss" => Stage::Miss,
        "rcall" => Stage::Callable,
        _ => return None,
    })
}

fn candidates(program: &Program) -> impl Iterator<Item = (FunctionId, &Function)> {
    program.functions.iter().filter(|(_, function)| function.is_free && function.body.is_some())
}

/// Finds the entry point called `name`. One outside any namespace is preferred, and among overloads one whose
/// stage can be inferred.
fn named(program: &Program, name: &str, reports: &mut Reports) -> Option<FunctionId> {
    let mut found: Vec<_> = candidates(program).filter(|(_, function)| function.name == name).collect();
    if found.iter().any(|(_, function)| function.is_global) {
        found.retain(|(_, function)| function.is_global);
    }
    if found.len() > 1 && found.iter().any(|(_, function)| inferred_stage(program, function).is_some()) {
        found.retain(|(_, function)| inferred_stage(program, function).is_some());
    }
    match found[..] {
        [(id, _)] => return Some(id),
        [(_, first), (_, second), ..] => {
            let report = reports.error(second.span, format!("the entry point `{name}` is overloaded"));
            report.note(first.span, "another function of that name is here");
        }
        [] => match program.functions.iter().find(|(_, function)| function.is_free && function.name == name) {
            Some((_, declared)) => drop(reports.error(declared.span, format!("the entry point `{name}` has no body"))),
            None => report_missing(program, name, reports),
        },
    }
    None
}

fn report_missing(program: &Program, name: &str, reports: &mut Reports) {
    let report = reports.error(Span::NONE, format!("there is no entry point `{name}`"));
    report.suggest(name, candidates(program).map(|(_, function)| function.name.as_str()));
    let likely = candidates(program).filter(|(_, function)| inferred_stage(program, function).is_some());
    let names: Vec<_> = likely.take(12).map(|(_, function)| format!("`{}`", function.name)).collect();
    if report.help.is_empty() && !names.is_empty() {
        report.help(format!("choose one with `entry = \"...\"` or `-E`: there is {}", names.join(", ")));
    }
}

/// Finds the entry point when none is named. It is the only function marked with a stage, or else `main`, or else the
/// only function that has the attributes of a stage.
fn default(program: &Program, asked: Option<Stage>, reports: &mut Reports) -> Option<FunctionId> {
    let only = |stage_of: fn(&Function) -> Option<Stage>| {
        let suits = |function| stage_of(function).is_some_and(|stage| asked.is_none_or(|asked| asked == stage));
        let mut found = candidates(program).filter(|(_, function)| suits(function));
        found.next().filter(|_| found.next().is_none()).map(|(id, _)| id)
    };
    let has_main = candidates(program).any(|(_, function)| function.name == "main");
    only(|function| function.entry.stage.map(|stage| stage.value))
        .or_else(|| only(stage_of_attributes).filter(|_| !has_main))
        .or_else(|| named(program, "main", reports))
}

fn stage(program: &Program, id: FunctionId, asked: Option<Stage>, path: &Path, reports: &mut Reports) -> Option<Stage> {
    let function = &program.functions[id];
    let marked = function.entry.stage;
    if let (Some(asked), Some(marked)) = (asked, marked)
        && asked != marked.value
    {
        reports.error(
            marked.span,
            format!("`{}` is marked for the {} stage, but the {asked} stage is asked for", function.name, marked.value),
        );
        return None;
    }
    let stage = asked
        .or(marked.map(|marked| marked.value))
        .or_else(|| stage_of_path(path))
        .or_else(|| inferred_stage(program, function));
    if stage.is_none() {
        let report = reports.error(function.span, format!("cannot tell which stage `{}` is for", function.name));
        report.help("say it with `stage = ...`, `-T`, or an attribute such as `[shader(\"vertex\")]`");
    }
    stage
}

fn stage_of_attributes(function: &Function) -> Option<Stage> {
    let entry = &function.entry;
    Some(match entry {
        _ if entry.stage.is_some() => entry.stage?.value,
        _ if entry.patch_constant_function.is_some() || entry.output_control_points.is_some() => Stage::Hull,
        _ if entry.domain.is_some() => Stage::Domain,
        _ if entry.max_vertex_count.is_some() => Stage::Geometry,
        _ if entry.threads.is_some() && entry.output_topology.is_some() => Stage::Mesh,
        _ if entry.threads.is_some() => Stage::Compute,
        _ => return None,
    })
}

/// The stage that a function's attributes or outputs imply.
fn inferred_stage(program: &Program, function: &Function) -> Option<Stage> {
    stage_of_attributes(function).or_else(|| {
        let mut search = OutputSearch { program, fields_left: limits::STAGE_VARIABLES };
        let outputs =
            function.parameters.iter().filter(|it| it.direction != Direction::In && it.role == ParameterRole::Plain);
        let outputs = outputs.map(|parameter| (parameter.ty, &parameter.attributes));
        let mut outputs = [(function.result, &function.result_attributes)].into_iter().chain(outputs);
        outputs.find_map(|(ty, attributes)| search.stage_of_output(ty, attributes))
    })
}

/// Searches outputs for a system value that shows the function to be a pixel or vertex shader.
struct OutputSearch<'a> {
    program: &'a Program,
    /// How many more fields it may look at.
    fields_left: u32,
}

impl OutputSearch<'_> {
    fn stage_of_output(&mut self, ty: Type, attributes: &VariableAttributes) -> Option<Stage> {
        self.fields_left = self.fields_left.checked_sub(1)?;
        if let Some(semantic) = &attributes.semantic {
            let is_at = |point| meaning_at(SYSTEM_VALUES, &semantic.name, point).is_some();
            let stages = [(Point::PixelOut, Stage::Fragment), (Point::VertexOut, Stage::Vertex)];
            return stages.into_iter().find(|&(point, _)| is_at(point)).map(|(_, stage)| stage);
        }
        let fields = &self.program.types.as_struct(ty)?.fields;
        fields.iter().find_map(|field| self.stage_of_output(field.ty, &field.attributes))
    }
}
