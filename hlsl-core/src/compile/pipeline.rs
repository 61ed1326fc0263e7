//! Entry points that are used together: linked by semantic, and reflected as one.

use std::slice::from_ref;

use super::input::EntryPoints;
use super::session::Session;
use super::unit::{Unit, Unnamed};
use super::{Output, Pipeline, Shader, Source};
use crate::diagnostic::Reports;
use crate::interface::stage_io::{self, Flow};
use crate::options::Options;
use crate::passes::wgpu::Usages;
use crate::reflect;
use crate::source::{Files, Span};
use crate::stage::Stage;

/// An entry point, by the index of its unit and its own index there.
#[derive(Clone, Copy)]
struct Member {
    unit: usize,
    index: usize,
    stage: Stage,
}

pub(super) fn compile_variants(sources: &[Source], variants: &[Options], files: &dyn Files) -> Output<Pipeline> {
    compile_knowing(Usages::default(), sources, variants, files)
}

fn compile_knowing(
    mut usages: Usages,
    sources: &[Source],
    variants: &[Options],
    files: &dyn Files,
) -> Output<Pipeline> {
    let mut first_usages = None;
    let (mut reflection, mut shaders) = (reflect::Builder::new(true), Vec::new());
    let mut whole = Output { value: None, diagnostics: Vec::new(), files: Vec::new() };
    for (index, options) in variants.iter().enumerate() {
        let mut session = Session::new(options, files);
        session.usages = usages;
        let mut modules = compile(&mut session, sources, &mut reflection);
        usages = std::mem::take(&mut session.usages);
        first_usages.get_or_insert_with(|| usages.clone());
        if modules.as_ref().is_some_and(|modules| modules.len() * index != shaders.len()) {
            session.reports.error(Span::NONE, "this variant has fewer entry points than the first");
            modules = None;
        }
        if modules.is_none() && variants.len() > 1 {
            name_variant(&mut session.reports, options, variants);
        }
        let Output { value, diagnostics, files } = session.finish(modules);
        add_new(&mut whole.diagnostics, diagnostics);
        add_new(&mut whole.files, files);
        let Some(modules) = value else { return whole };
        shaders.extend(modules);
        reflection.next_variant();
    }
    // A later variant has used a texture in a way that the earlier ones must declare too.
    if first_usages.is_some_and(|first| first != usages) {
        return compile_knowing(usages, sources, variants, files);
    }
    let reflection = reflection.finish(variants.iter().any(Options::is_for_wgpu).then_some(&usages));
    Output { value: Some(Pipeline { shaders, reflection }), ..whole }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, mut items: Vec<T>) {
    items.retain(|item| !list.contains(item));
    list.append(&mut items);
}

fn name_variant(reports: &mut Reports, options: &Options, variants: &[Options]) {
    let own = options.defines.iter().filter(|define| variants.iter().any(|other| !other.defines.contains(define)));
    let own: Vec<_> = own.map(|define| format!("`{} = {}`", define.name, define.value)).collect();
    let which = if own.is_empty() { "none of its defines".into() } else { own.join(", ") };
    for report in reports.list.iter_mut().filter(|report| report.lint.is_none()) {
        report.note(Span::NONE, format!("in the variant with {which}"));
    }
}

/// A module for each entry point.
fn compile(session: &mut Session, sources: &[Source], reflection: &mut reflect::Builder) -> Option<Vec<Shader>> {
    let mut units = Vec::new();
    for source in sources {
        units.push(Unit::load(session, source, Unnamed::AllMarked)?);
    }
    let mut members = Vec::new();
    for (unit, it) in units.iter().enumerate() {
        members.extend(it.entry_points.iter().enumerate().map(|(index, entry)| Member {
            unit,
            index,
            stage: entry.stage,
        }));
    }
    link(session, &mut units, &members);
    for (unit, source) in units.iter().zip(sources) {
        reflect_unit(session, unit, source, reflection);
    }
    session.proceed(())?;
    let entry = |member: &Member| (&units[member.unit], from_ref(&units[member.unit].entry_points[member.index]));
    // How one stage uses a texture can change how another must declare it, so none is emitted before all are known.
    let modules =
        members.iter().map(entry).map(|(unit, entry)| unit.optimize(session, entry)).collect::<Option<Vec<_>>>()?;
    members.iter().map(entry).zip(modules).map(|((unit, entry), module)| unit.emit(session, entry, module)).collect()
}

pub(super) fn reflect_unit(session: &mut Session, unit: &Unit, source: &Source, reflection: &mut reflect::Builder) {
    let Session { options, sources, reports, .. } = session;
    let mut reflector = reflection.unit(&unit.program, &unit.interface, sources, options);
    for entry_point in &unit.entry_points {
        reflector.add_entry_point(entry_point, reports);
    }
    if options.keep_unused || source.entry_points == EntryPoints::None {
        let everything = unit.everything();
        unit.interface.check_bindings(&unit.program, &everything, options, reports);
        reflector.add_unused(&everything);
    }
}

fn link(session: &mut Session, units: &mut [Unit], members: &[Member]) {
    for consumer in members {
        let Some(producer) = producer_for(consumer.stage, members) else { continue };
        let mut linked = units[consumer.unit].entry_points[consumer.index].clone();
        let (from, to) = (&units[producer.unit], &units[consumer.unit]);
        stage_io::link(
            &from.entry_points[producer.index],
            &from.program,
            &mut linked,
            &to.program,
            &mut session.reports,
        );
        if session.options.is_for_wgpu() {
            share_interpolation(&linked, &mut units[producer.unit].entry_points[producer.index]);
        }
        units[consumer.unit].entry_points[consumer.index] = linked;
    }
}

/// Only the reader's modifiers count in Direct3D and Vulkan, but wgpu wants the writer to have the same.
fn share_interpolation(consumer: &stage_io::EntryPoint, producer: &mut stage_io::EntryPoint) {
    for (_, input) in consumer.variables.iter().filter(|(_, it)| it.flow == Flow::In && it.location().is_some()) {
        let written =
            producer.variables.iter().find(|(_, it)| it.flow == Flow::Out && it.location() == input.location());
        if let Some(output) = written.map(|(id, _)| id) {
            producer.variables[output].interpolation = input.interpolation;
        }
    }
}

/// The entry point whose outputs `stage` reads. Where several could be, the module is no one pipeline.
fn producer_for(stage: Stage, members: &[Member]) -> Option<Member> {
    let nearest_first: &[Stage] = match stage {
        Stage::Hull => &[Stage::Vertex],
        Stage::Domain => &[Stage::Hull],
        Stage::Geometry => &[Stage::Domain, Stage::Vertex],
        Stage::Fragment => &[Stage::Geometry, Stage::Domain, Stage::Vertex],
        _ => &[],
    };
    let nearest = nearest_first.iter().find(|&&earlier| members.iter().any(|member| member.stage == earlier));
    let feeds =
        |member: &&Member| Some(&member.stage) == nearest || (member.stage, stage) == (Stage::Mesh, Stage::Fragment);
    let mut candidates = members.iter().filter(feeds);
    candidates.next().filter(|_| candidates.next().is_none()).copied()
}
