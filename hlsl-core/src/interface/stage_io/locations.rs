//! Gives an entry point's variables their locations, as DXC does.
//!
//! Stated locations and render targets are placed first, and the other variables fill the gaps in order. All clip
//! distances are packed into one built-in array, and all cull distances into another. Duplicate semantics and
//! overlapping locations are errors.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use spirv::BuiltIn;

use super::system_values::Meaning;
use super::{Flow, Place, Rate, Storage, Variable, VariableId};
use crate::base::diagnostic::{Lint, Reports};
use crate::base::handle::Arena;
use crate::base::order::Order;
use crate::base::stage::Stage;
use crate::gpu::number::NumberKind;
use crate::language::types::{Shape, Type, TypeKind, Types};
use crate::options::StageIoOptions;

type Variables = Arena<VariableId, Variable>;

/// How many locations a numeric type, or an array of one, takes. It is `None` if an array has no length.
pub(super) fn location_count(types: &Types, ty: Type) -> Option<u32> {
    if let TypeKind::Array { element, length } = types.kind(ty) {
        return Some(length?.saturating_mul(location_count(types, element)?));
    }
    let numeric = types.arithmetic(ty)?;
    let (rows, columns) = match numeric.shape {
        Shape::Matrix { rows, columns } if numeric.shape.is_true_matrix() => (rows.into(), columns.into()),
        shape => (1, shape.components()),
    };
    Some(if numeric.scalar.kind().bits() == 64 && columns > 2 { 2 * rows } else { rows })
}

/// How many semantic indices a variable of this type takes. For example, `float4 a[2] : A` takes `A0` and `A1`.
pub(super) fn semantic_rows(types: &Types, ty: Type) -> u32 {
    location_count(types, ty).unwrap_or(1)
}

pub(super) fn assign(
    variables: &mut Variables,
    types: &Types,
    stage: Stage,
    options: &StageIoOptions,
    reports: &mut Reports,
) {
    if !check_semantics(variables, reports) {
        return;
    }
    for flow in [Flow::In, Flow::Out] {
        for builtin in [BuiltIn::ClipDistance, BuiltIn::CullDistance] {
            pack_distances(variables, types, flow, builtin);
        }
        let mut located: Vec<_> =
            variables.iter().filter(|(_, it)| it.flow == flow && it.location().is_some()).map(|(id, _)| id).collect();
        // A hull shader's two functions and the domain shader declare what they share in unrelated orders, so sorting
        // makes them agree.
        if options.alphabetical || matches!((stage, flow), (Stage::Hull, Flow::Out) | (Stage::Domain, Flow::In)) {
            located.order_by(|&a, &b| variables[a].label().cmp(variables[b].label()));
        }
        assign_in_order(variables, &located, types, (stage, flow) == (Stage::Fragment, Flow::Out), reports);
    }
}

/// What identifies a variable. No two inputs, and no two outputs, may have the same.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Builtin(BuiltIn),
    Semantic { name: String, index: u32, is_patch: bool, stream: Option<u32> },
}

/// Reports duplicate semantics. Returns whether there were none.
fn check_semantics(variables: &Variables, reports: &mut Reports) -> bool {
    let (mut seen, errors) = (FxHashMap::default(), reports.error_count());
    for (_, variable) in variables.iter() {
        let identity = match (variable.builtin(), &variable.semantic) {
            // Reading a built-in twice does no harm.
            (Some(_), _) if variable.flow == Flow::In && !variable.builtin().is_some_and(is_distance) => continue,
            (Some(builtin), _) if !is_distance(builtin) => Identity::Builtin(builtin),
            // A variable with a stated location is identified by that, and not by its semantic.
            _ if matches!(variable.place, Place::Location { is_explicit: true, .. }) => continue,
            (_, Some(semantic)) => Identity::Semantic {
                name: semantic.name.to_ascii_uppercase(),
                index: semantic.index,
                is_patch: variable.rate == Rate::Patch,
                stream: variable.stream,
            },
            (_, None) => continue,
        };
        let span = variable.semantic.as_ref().map_or(variable.span, |semantic| semantic.span);
        if let Some(earlier) = seen.insert((variable.flow, identity), span) {
            let what = if variable.flow == Flow::In { "inputs" } else { "outputs" };
            let report = reports.error(span, format!("two {what} have the semantic `{}`", variable.label()));
            report.note(earlier, "the other is here").help("give one of them another name or index");
        }
    }
    reports.error_count() == errors
}

fn is_distance(builtin: BuiltIn) -> bool {
    matches!(builtin, BuiltIn::ClipDistance | BuiltIn::CullDistance)
}

/// Packs the clip or cull distances end to end into their built-in array, ordered by semantic index.
fn pack_distances(variables: &mut Variables, types: &Types, flow: Flow, builtin: BuiltIn) {
    let is_packed = |it: &Variable| it.flow == flow && it.builtin() == Some(builtin);
    let mut packed: Vec<_> = variables.iter().filter(|(_, it)| is_packed(it)).map(|(id, _)| id).collect();
    packed.order_by_key(|&id| variables[id].semantic.as_ref().map(|semantic| semantic.index));
    let length = |variable: &Variable| types.summary(variable.ty).leaves as u32;
    let storage = Storage::Array(NumberKind::F32, packed.iter().map(|&id| length(&variables[id])).sum());
    let mut offset = 0;
    for id in packed {
        variables[id].place = Place::Builtin { builtin, storage, offset };
        offset += length(&variables[id]);
    }
}

/// The ranges of locations in use for one blend index, keyed by where each starts.
type Taken = BTreeMap<u32, Run>;

struct Run {
    end: u32,
    owner: VariableId,
}

/// Gives each of `located` its location: first those that have a fixed one, then the rest in order.
fn assign_in_order(
    variables: &mut Variables,
    located: &[VariableId],
    types: &Types,
    are_targets: bool,
    reports: &mut Reports,
) {
    let mut taken = [Taken::new(), Taken::new()];
    let (fixed, free): (Vec<_>, Vec<_>) =
        located.iter().map(|&id| (id, fixed_location(&variables[id]))).partition(|(_, at)| at.is_some());
    if let (Some(&(explicit, _)), Some(&(implicit, _))) = (fixed.first(), free.first())
        && !are_targets
    {
        let message = format!("`{}` has no `vk::location`, though others beside it have", variables[implicit].name);
        let report = reports.warn(Lint::GlslangDialect, variables[implicit].span, message);
        report.note(variables[explicit].span, "this one has").help("give all a location, or none");
    }
    let mut next = 0;
    for (id, fixed) in fixed.into_iter().chain(free) {
        let variable = &variables[id];
        let Place::Location { blend_index, is_explicit, .. } = variable.place else { continue };
        let (taken, count) = (&mut taken[usize::from(blend_index == Some(1))], semantic_rows(types, variable.ty));
        let clash = |start: u32| {
            taken.range(..start.saturating_add(count)).next_back().map(|(_, run)| run).filter(|run| run.end > start)
        };
        let location = fixed.unwrap_or_else(|| {
            while let Some(run) = clash(next) {
                next = run.end;
            }
            next
        });
        if let Some(run) = clash(location) {
            let other = &variables[run.owner];
            let message = format!("`{}` at location {location} overlaps `{}`", variable.name, other.name);
            reports.error(variable.span, message).note(other.span, format!("this ends at location {}", run.end - 1));
        } else if location > MAX_LOCATIONS - count {
            reports.error(variable.span, format!("location {location} is too large"));
        } else {
            taken.insert(location, Run { end: location + count, owner: id });
        }
        variables[id].place = Place::Location { location, blend_index, is_explicit };
    }
}

/// The bound on a location. Each has four components, and tools count components in 32 bits.
const MAX_LOCATIONS: u32 = 1 << 29;

/// The location that `vk::location` states, or the index of a render target.
fn fixed_location(variable: &Variable) -> Option<u32> {
    if let Place::Location { location, is_explicit: true, .. } = variable.place {
        return Some(location);
    }
    let semantic = variable.semantic.as_ref()?;
    matches!(variable.meaning, Meaning::RenderTarget).then_some(semantic.index)
}
