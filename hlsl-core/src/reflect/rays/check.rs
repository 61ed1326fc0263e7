//! Reports a payload, attribute or callable type that differs between two shaders that can meet.
//!
//! Which shaders meet is partly up to the host, so only what is sure to be wrong is an error. A shader must fit at least
//! one sender of its pipeline. Where the table is known, it must also fit every sender whose constant indices select it.

use super::shaders::{Passed, RayShader, Trace};
use super::{HitGroup, RayTable};
use crate::base::diagnostic::Reports;
use crate::base::stage::Stage;
use crate::reflect::{Data, DataKind, Scalar, Struct, merge};

const FORCE_OPAQUE: u32 = 0x1;
const SKIP_CLOSEST_HIT_SHADER: u32 = 0x8;

struct Checker<'a> {
    shaders: &'a [RayShader],
    structs: &'a [Struct],
    reports: &'a mut Reports,
    /// The entry points that have been reported, so that one mistake gives one error.
    reported: Vec<usize>,
}

pub(super) fn check(shaders: &[RayShader], table: Option<&RayTable>, structs: &[Struct], reports: &mut Reports) {
    let mut checker = Checker { shaders, structs, reports, reported: Vec::new() };
    if let Some(table) = table {
        table.hit_groups.iter().for_each(|group| checker.check_group(group));
        shaders
            .iter()
            .flat_map(|shader| &shader.traces)
            .for_each(|trace| checker.check_trace(trace, &table.hit_groups));
        for call in shaders.iter().flat_map(|shader| &shader.calls) {
            checker.check_selected(Stage::Callable, call.callable, &call.data);
        }
    }
    shaders.iter().for_each(|shader| checker.check_has_sender(shader));
}

impl<'a> Checker<'a> {
    fn agree(&self, a: &Passed, b: &Passed) -> bool {
        a.data.size == b.data.size && merge::layouts_agree(self.structs, self.contents(&a.data), self.contents(&b.data))
    }

    /// What a struct of one member holds, at any depth. To wrap a value in a struct does not change it.
    fn contents<'d>(&self, mut data: &'d Data) -> &'d Data
    where
        'a: 'd,
    {
        while let DataKind::Struct(index) = data.kind
            && let [only] = &self.structs[index].members[..]
        {
            data = &only.data;
        }
        data
    }

    fn shader(&self, index: Option<usize>) -> Option<&'a RayShader> {
        self.shaders.iter().find(|shader| Some(shader.index) == index)
    }

    /// Reports that `receiver` takes `received` though it is sent `sent`, unless the two agree.
    fn compare(&mut self, receiver: &RayShader, received: Option<&Passed>, sent: &Passed, how: &str) {
        let Some(received) = received.filter(|it| !self.agree(it, sent) && !self.reported.contains(&receiver.index))
        else {
            return;
        };
        self.reported.push(receiver.index);
        let (ours, theirs) = (&received.type_name, &sent.type_name);
        let other = if ours == theirs { "one with other members".into() } else { format!("a `{theirs}`") };
        let message =
            format!("the {} shader `{}` takes a `{ours}`, but is given {other}", receiver.stage, receiver.name);
        let report = self.reports.error(received.span, message);
        report.note(sent.span, how).help("declare the type once, in a header that both include");
    }

    fn check_group(&mut self, group: &HitGroup) {
        let [closest, any, intersection] =
            [group.closest_hit, group.any_hit, group.intersection].map(|it| self.shader(it));
        let name = &group.name;
        if let (Some(payload), Some(any)) = (closest.and_then(|it| it.payload.as_ref()), any) {
            self.compare(any, any.payload.as_ref(), payload, &format!("the closest-hit shader of `{name}` takes this"));
        }
        for shader in closest.into_iter().chain(any) {
            for hit in intersection.iter().flat_map(|it| &it.hits) {
                self.compare(
                    shader,
                    shader.attributes.as_ref(),
                    hit,
                    &format!("the intersection shader of `{name}` reports this"),
                );
            }
            if let Some(attributes) =
                shader.attributes.as_ref().filter(|it| intersection.is_none() && !self.fits_triangles(&it.data))
            {
                let message = format!(
                    "`{name}` has no intersection shader, so its attributes are two `float`s, not a `{}`",
                    attributes.type_name
                );
                self.reports.error(attributes.span, message).help("take a `BuiltInTriangleIntersectionAttributes`");
            }
        }
    }

    /// Whether `data` is made of `float`s. Many shaders take a triangle's two as the start of a `float3`.
    fn fits_triangles(&self, data: &Data) -> bool {
        match data.innermost().kind {
            DataKind::Struct(index) if data.size <= 16 => {
                self.structs[index].members.iter().all(|it| self.fits_triangles(&it.data))
            }
            DataKind::Scalar(scalar) | DataKind::Vector(scalar, _) => scalar == Scalar::F32,
            _ => false,
        }
    }

    fn check_trace(&mut self, trace: &Trace, groups: &[HitGroup]) {
        self.check_selected(Stage::Miss, trace.miss, &trace.payload);
        let (Some(flags), Some(first)) = (trace.flags, trace.first_hit_group) else { return };
        // A stride above 1 gives each geometry a run of groups, with one for each type of ray. Otherwise an instance's
        // offset can lead anywhere, and only the first group is sure to be met.
        let stride = trace.hit_group_stride.filter(|&stride| stride > 1).map_or(usize::MAX, |stride| stride as usize);
        for group in groups.iter().skip(first as usize).step_by(stride) {
            let closest = group.closest_hit.filter(|_| flags & SKIP_CLOSEST_HIT_SHADER == 0);
            for index in [closest, group.any_hit.filter(|_| flags & FORCE_OPAQUE == 0)] {
                if let Some(shader) = self.shader(index) {
                    let how = format!("this ray can hit the group `{}`", group.name);
                    self.compare(shader, shader.payload.as_ref(), &trace.payload, &how);
                }
            }
        }
    }

    /// Checks the miss or callable shader that a constant index selects.
    fn check_selected(&mut self, stage: Stage, index: Option<u32>, sent: &Passed) {
        let Some(index) = index else { return };
        let candidates: Vec<_> = self.shaders.iter().filter(|shader| shader.stage == stage).collect();
        match candidates.get(index as usize) {
            Some(shader) => {
                self.compare(shader, shader.payload.as_ref(), sent, &format!("this selects {stage} shader {index}"))
            }
            // A pipeline whose rays always hit needs no miss shader.
            None if candidates.is_empty() && stage == Stage::Miss => {}
            None => {
                let message =
                    format!("this selects {stage} shader {index}, but the pipeline has only {}", candidates.len());
                self.reports.error(sent.span, message);
            }
        }
    }

    fn check_has_sender(&mut self, shader: &RayShader) {
        let all = self.shaders.iter();
        let (sent, what): (Vec<_>, _) = match shader.stage {
            Stage::Callable => (all.flat_map(|it| &it.calls).map(|call| &call.data).collect(), "call"),
            _ => (all.flat_map(|it| &it.traces).map(|trace| &trace.payload).collect(), "ray"),
        };
        // Without a ray generation shader this is a part of a pipeline, whose first senders are elsewhere.
        let has_start = self.shaders.iter().any(|it| it.stage == Stage::RayGeneration);
        if let (Some(received), Some(first), true) = (&shader.payload, sent.first(), has_start)
            && !sent.iter().any(|sent| self.agree(received, sent))
        {
            self.compare(shader, Some(received), first, &format!("no {what} has that type; this is the first {what}"));
        }
        let hits: Vec<_> = self.shaders.iter().flat_map(|it| &it.hits).collect();
        if let (Some(received), Some(first)) = (&shader.attributes, hits.first())
            && !self.fits_triangles(&received.data)
            && !hits.iter().any(|hit| self.agree(received, hit))
        {
            self.compare(shader, Some(received), first, "no hit is reported with that type; this is the first hit");
        }
    }
}
