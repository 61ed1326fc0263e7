//! The intrinsics that work on each lane of a scalar or vector alone.

use super::{Results, filled_like, formulas, waves};
use crate::gpu::number::{BinaryOp, NumberKind};
use crate::gpu::operation::Math;
use crate::ir::{self, Builder, Interpolate, Op, Value};
use crate::language::intrinsics::Lanewise;
use crate::options::Options;

pub(super) fn apply(
    builder: &mut Builder,
    action: Lanewise,
    inputs: &[Value],
    result: ir::Type,
    options: &Options,
) -> Results {
    let value = match action {
        Lanewise::Math(Math::Abs) if result.lane_kind().is_unsigned() => inputs[0],
        Lanewise::Math(op) if options.finite_math_only || result.lane_kind().is_integer() => {
            builder.emit(Op::Math(without_nans(op)), result, inputs)
        }
        Lanewise::Math(op) => builder.emit(Op::Math(op), result, inputs),
        Lanewise::Formula(formula) => return formulas::apply(builder, formula, inputs),
        Lanewise::Binary(op) => builder.binary(op, inputs[0], inputs[1]),
        Lanewise::Bitcast => builder.bitcast(inputs[0], result),
        Lanewise::Select => builder.select(inputs[0], inputs[1], inputs[2]),
        Lanewise::NonUniform => builder.emit(Op::NonUniform, result, inputs),
        Lanewise::Derivative(op) => {
            // Vulkan takes derivatives only of 32-bit floats.
            let single = builder.convert(inputs[0], NumberKind::F32);
            let derivative = builder.emit(Op::Derivative(op), result.with_kind(NumberKind::F32), &[single]);
            builder.convert(derivative, result.lane_kind())
        }
        Lanewise::Wave(op) => waves::apply(builder, op, inputs, result, options),
        Lanewise::InterpolateAtCentroid => builder.emit(Op::Interpolate(Interpolate::Centroid), result, inputs),
        Lanewise::InterpolateAtSample => builder.emit(Op::Interpolate(Interpolate::Sample), result, inputs),
        Lanewise::AttributeAtVertex => builder.emit(Op::Interpolate(Interpolate::Vertex), result, inputs),
        Lanewise::InterpolateSnapped => {
            // The offset counts sixteenths of a pixel.
            let steps = builder.convert(inputs[1], NumberKind::F32);
            let offset = with_constant(builder, BinaryOp::Multiply, steps, 1.0 / 16.0);
            builder.emit(Op::Interpolate(Interpolate::Offset), result, &[inputs[0], offset])
        }
    };
    vec![value]
}

/// The cheaper form of `op` for operands that cannot be NaN.
fn without_nans(op: Math) -> Math {
    match op {
        Math::MinIgnoringNan => Math::Min,
        Math::MaxIgnoringNan => Math::Max,
        Math::ClampIgnoringNan => Math::Clamp,
        other => other,
    }
}

/// Computes `left op constant`, with the constant in every lane.
pub(super) fn with_constant(builder: &mut Builder, op: BinaryOp, left: Value, constant: f64) -> Value {
    let right = filled_like(builder, left, constant);
    builder.binary(op, left, right)
}
