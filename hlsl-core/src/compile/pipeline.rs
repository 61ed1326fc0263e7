//! Entry points that are used together: linked by semantic, and reflected as one.

use std::slice::from_ref;

use super::session::Session;
use super::unit::{Unit, Unnamed};
use super::{Shader, Source};
use crate::base::stage::Stage;
use crate::interface::stage_io::{self, Flow};
use crate::reflect;

/// An entry point, by the index of its unit and its own index there.
#[derive(Clone, Copy)]
struct Member {
    unit: usize,
    index: usize,
    stage: Stage,
}

/// The checked sources of one pipeline.
pub(super) struct Linked {
    units: Vec<Unit>,
    members: Vec<Member>,
}

impl Linked {
    pub fn load(session: &mut Session, sources: &[Source]) -> Option<Self> {
        let (mut units, mut members) = (Vec::new(), Vec::new());
        for (unit, source) in sources.iter().enumerate() {
            units.push(Unit::load(session, source, Unnamed::AllMarked)?);
            let stages = units[unit].entry_points.iter().map(|entry| entry.stage);
            members.extend(stages.enumerate().map(|(index, stage)| Member { unit, index, stage }));
        }
        link(session, &mut units, &members);
        Some(Self { units, members })
    }

    pub fn reflect(&self, session: &mut Session, sources: &[Source], reflection: &mut reflect::Builder) {
        for (unit, source) in self.units.iter().zip(sources) {
            unit.reflect(session, source, reflection);
        }
    }

    /// A module for each entry point.
    pub fn emit(&self, session: &mut Session) -> Option<Vec<Shader>> {
        let entries = self.members.iter().map(|member| {
            let unit = &self.units[member.unit];
            (unit, from_ref(&unit.entry_points[member.index]))
        });
        // How one stage uses a texture can change how another must declare it, so none is emitted before all are known.
        let modules: Option<Vec<_>> = entries.clone().map(|(unit, entry)| unit.optimize(session, entry)).collect();
        entries.zip(modules?).map(|((unit, entry), module)| unit.emit(session, entry, module)).collect()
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
        if !session.options.target_features().native_spirv {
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
