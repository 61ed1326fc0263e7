//! Links two neighbouring stages by semantic, as Direct3D does.
//!
//! Vulkan matches stages by location alone, so each input of the later stage moves to the location of the output that
//! has its semantic. It is an error if nothing writes an input, or writes it with another type. The earlier stage does
//! not change.

use std::cmp::Ordering;

use super::locations::semantic_rows;
use super::{EntryPoint, Flow, Place, Rate, Variable};
use crate::base::diagnostic::Reports;
use crate::base::order::Order;
use crate::base::stage::Stage;
use crate::front::typed::Program;
use crate::language::types::{Numeric, Shape, Type, TypeKind, Types};

/// A variable, with the types of the program that it comes from.
#[derive(Clone, Copy)]
struct TypedVariable<'a> {
    types: &'a Types,
    variable: &'a Variable,
}

/// Moves each input of `consumer` to where `producer` writes it. An input with a `vk::location` stays, and is checked.
pub(crate) fn link(
    producer: &EntryPoint,
    producer_program: &Program,
    consumer: &mut EntryPoint,
    consumer_program: &Program,
    reports: &mut Reports,
) {
    let is_rasterized = |output: &Variable| output.flow == Flow::Out && output.stream.is_none_or(|stream| stream == 0);
    let outputs = producer.variables.iter().filter(|(_, output)| is_rasterized(output) && output.location().is_some());
    let outputs: Vec<_> =
        outputs.map(|(_, variable)| TypedVariable { types: &producer_program.types, variable }).collect();
    for id in consumer.variables.handles() {
        let input = TypedVariable { types: &consumer_program.types, variable: &consumer.variables[id] };
        let (Flow::In, Place::Location { is_explicit, .. }) = (input.variable.flow, input.variable.place) else {
            continue;
        };
        let Some((output, row)) = outputs.iter().find_map(|&output| Some((output, row_within(input, output)?))) else {
            report_unwritten(input.variable, producer, &outputs, reports);
            continue;
        };
        let Some(ty) = linked_type(input, output) else {
            let (read, written) = (input.types.name(input.variable.ty), output.types.name(output.variable.ty));
            let message = format!("`{}` is read as `{read}`, but written as `{written}`", input.variable.label());
            reports
                .error(input.variable.span, message)
                .note(output.variable.span, format!("the {} shader writes it here", producer.stage));
            continue;
        };
        let location = output.variable.location().unwrap_or(0) + row;
        let input = &mut consumer.variables[id];
        (input.ty, input.place) = (ty, Place::Location { location, blend_index: None, is_explicit });
        if matches!(output.variable.rate, Rate::Primitive(_)) && consumer.stage == Stage::Fragment {
            input.rate = Rate::PrimitiveInput;
        }
    }
    check_overlaps(consumer, &consumer_program.types, reports);
}

/// How many locations into `output` the `input` starts, or `None` if it reads something else.
fn row_within(input: TypedVariable<'_>, output: TypedVariable<'_>) -> Option<u32> {
    let (read, written) = (input.variable, output.variable);
    let row = match (read.place, &read.semantic, &written.semantic) {
        _ if (read.rate == Rate::Patch) != (written.rate == Rate::Patch) => return None,
        (Place::Location { location, is_explicit: true, .. }, ..) => location.checked_sub(written.location()?)?,
        (_, Some(wanted), Some(given)) if wanted.name.eq_ignore_ascii_case(&given.name) => {
            wanted.index.checked_sub(given.index)?
        }
        (_, None, None) if read.name == written.name => 0,
        _ => return None,
    };
    (row < semantic_rows(output.types, written.ty)).then_some(row)
}

/// The type that `input` must have to match `output`. It is `None` if the input reads another kind of scalar, or more
/// than is written.
fn linked_type(input: TypedVariable<'_>, output: TypedVariable<'_>) -> Option<Type> {
    let (read, written) = (row_type(input)?, row_type(output)?);
    let rows = |side: TypedVariable<'_>| semantic_rows(side.types, side.variable.ty);
    if read.scalar.kind() != written.scalar.kind() || row_within(input, output)? + rows(input) > rows(output) {
        return None;
    }
    let is_one_row = rows(input) == 1 && !matches!(input.types.kind(input.variable.ty), TypeKind::Array { .. });
    match read.shape.components().cmp(&written.shape.components()) {
        Ordering::Equal => Some(input.variable.ty),
        // Before Vulkan 1.3 both sides must have the same number of components, so the input is widened.
        Ordering::Less if is_one_row => Some(Type::new(read.scalar, written.shape)),
        _ => None,
    }
}

/// The scalar or vector that one location of the variable holds.
fn row_type(side: TypedVariable<'_>) -> Option<Numeric> {
    let numeric = side.types.arithmetic(side.types.innermost(side.variable.ty))?;
    let length = match numeric.shape {
        Shape::Matrix { columns, .. } if numeric.shape.is_true_matrix() => columns,
        shape => shape.components() as u8,
    };
    Some(Numeric { shape: Shape::of_length(length), ..numeric })
}

fn report_unwritten(input: &Variable, producer: &EntryPoint, outputs: &[TypedVariable<'_>], reports: &mut Reports) {
    let writer = format!("the {} shader `{}`", producer.stage, producer.name);
    if let Place::Location { location, is_explicit: true, .. } = input.place {
        reports.error(
            input.span,
            format!("`{}` is read from location {location}, which {writer} does not write", input.name),
        );
        return;
    }
    let report = reports.error(input.span, format!("`{}` is read, but {writer} does not write it", input.label()));
    let labels: Vec<_> = outputs.iter().map(|output| format!("`{}`", output.variable.label())).collect();
    if !labels.is_empty() {
        report.help(format!("it writes {}", labels.join(", ")));
    }
}

/// Reports two inputs on one location. An input that was matched by semantic may have landed on one with a
/// `vk::location`.
fn check_overlaps(consumer: &EntryPoint, types: &Types, reports: &mut Reports) {
    if reports.has_errors() {
        return;
    }
    let mut inputs: Vec<_> = consumer.variables.iter().map(|(_, it)| it).filter(|it| it.flow == Flow::In).collect();
    inputs.retain(|input| input.location().is_some());
    inputs.order_by_key(|input| input.location());
    for pair in inputs.windows(2) {
        if pair[0].location().map(|start| start + semantic_rows(types, pair[0].ty)) > pair[1].location() {
            let message = format!("`{}` and `{}` read the same output", pair[0].name, pair[1].name);
            reports.error(pair[1].span, message).note(pair[0].span, "the other is here");
        }
    }
}
