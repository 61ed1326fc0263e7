//! Makes the hit groups of a ray pipeline from the names in the options.
//!
//! With no names, each closest-hit shader is a group of its own. Every hit shader must end up in some group.

use super::shaders::RayShader;
use super::{HitGroup, RayTable};
use crate::base::diagnostic::Reports;
use crate::base::source::Span;
use crate::base::stage::Stage;
use crate::options::{self, HostOptions};

/// A triangle's attributes are its two barycentric coordinates.
const TRIANGLE_ATTRIBUTE_BYTES: u32 = 8;

pub(super) fn table(shaders: &[RayShader], options: &HostOptions, reports: &mut Reports) -> RayTable {
    let errors = reports.error_count();
    let mut hit_groups: Vec<_> = options.hit_groups.iter().map(|group| resolve(group, shaders, reports)).collect();
    if hit_groups.is_empty() {
        let alone =
            |it: &RayShader| HitGroup { name: it.name.clone(), closest_hit: Some(it.index), ..HitGroup::default() };
        hit_groups.extend(shaders.iter().filter(|shader| shader.stage == Stage::ClosestHit).map(alone));
    }
    let are_resolved = reports.error_count() == errors;
    for shader in shaders.iter().filter(|it| are_resolved && is_hit_stage(it.stage)) {
        if !hit_groups.iter().any(|it| [it.closest_hit, it.any_hit, it.intersection].contains(&Some(shader.index))) {
            let message = format!("the {} shader `{}` is in no hit group", shader.stage, shader.name);
            reports.error(shader.span, message).help(format!("list it, as in `hit_groups(mesh({}))`", shader.name));
        }
    }
    let received = shaders.iter().filter(|it| it.stage != Stage::Callable).flat_map(|it| &it.payload);
    let payloads = shaders.iter().flat_map(|it| &it.traces).map(|trace| &trace.payload).chain(received);
    let attributes = shaders.iter().flat_map(|it| it.attributes.iter().chain(&it.hits));
    RayTable {
        hit_groups,
        max_payload_size: payloads.map(|it| it.data.size).max().unwrap_or(0),
        max_attribute_size: attributes.map(|it| it.data.size).fold(TRIANGLE_ATTRIBUTE_BYTES, u32::max),
    }
}

fn is_hit_stage(stage: Stage) -> bool {
    matches!(stage, Stage::ClosestHit | Stage::AnyHit | Stage::Intersection)
}

fn resolve(written: &options::HitGroup, shaders: &[RayShader], reports: &mut Reports) -> HitGroup {
    let mut group = HitGroup { name: written.name.clone(), ..HitGroup::default() };
    for member in &written.members {
        let mut found: Vec<_> = shaders.iter().filter(|shader| shader.name == *member).collect();
        if found.is_empty() {
            found.extend(shaders.iter().filter(|shader| shader.stage.name() == member));
        }
        let [shader] = found[..] else {
            let problem =
                if found.is_empty() { "no ray shader has that name" } else { "several shaders have that name" };
            let report =
                reports.error(Span::NONE, format!("the hit group `{}` lists `{member}`, but {problem}", group.name));
            match found.is_empty() {
                true => report.suggest(member, shaders.iter().map(|shader| shader.name.as_str())),
                false => report.help("name the files, as in `files(glass = \"glass.rchit\")`"),
            };
            continue;
        };
        let (name, stage) = (&written.name, shader.stage);
        let place = match stage {
            Stage::ClosestHit => &mut group.closest_hit,
            Stage::AnyHit => &mut group.any_hit,
            Stage::Intersection => &mut group.intersection,
            _ => {
                reports.error(
                    shader.span,
                    format!("`{member}` is a {stage} shader, so it cannot be in the hit group `{name}`"),
                );
                continue;
            }
        };
        if place.replace(shader.index).is_some() {
            reports.error(shader.span, format!("the hit group `{name}` has two {stage} shaders"));
        }
    }
    group
}
