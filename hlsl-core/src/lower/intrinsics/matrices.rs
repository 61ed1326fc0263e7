//! `mul` and `transpose`. The IR has these only for matrices of floats, so the others are worked out row by row.

use super::scalars;
use super::vectors::{dot, fold};
use crate::gpu::number::BinaryOp;
use crate::gpu::operation::Math;
use crate::ir::{self, Builder, Op, TypeKind, Value};
use crate::language::types::Shape;
use crate::lower::convert::lanes_of;

/// The rows of a matrix. A scalar or vector is its own one row.
pub(super) fn rows(builder: &mut Builder, value: Value) -> Vec<Value> {
    let ty = builder.type_of(value);
    match ty.lanes() {
        Some(_) => vec![value],
        None => (0..builder.module.types.part_count(ty)).map(|row| builder.extract(value, row)).collect(),
    }
}

/// Joins rows into a matrix. One row gives a vector, and so does one column.
pub(super) fn of_rows(builder: &mut Builder, rows: &[Value]) -> Value {
    let lanes = lanes_of(builder, rows[0]);
    if rows.len() == 1 || lanes.count == 1 {
        return builder.vector(rows);
    }
    let ty = builder.module.types.matrix(lanes.kind, rows.len() as u8, lanes.count);
    builder.construct(ty, rows)
}

fn is_float_matrix(builder: &mut Builder, value: Value) -> bool {
    let ty = builder.type_of(value);
    matches!(builder.module.types.kind(ty), TypeKind::Matrix { .. })
}

pub(super) fn transpose(builder: &mut Builder, matrix: Value, result: ir::Type) -> Value {
    if result.lanes().is_some() {
        return matrix;
    }
    if is_float_matrix(builder, matrix) {
        return builder.emit(Op::Math(Math::Transpose), result, &[matrix]);
    }
    let cells: Vec<_> = rows(builder, matrix).into_iter().map(|row| scalars(builder, row)).collect();
    let column = |index: usize| builder.vector(&cells.iter().map(|row| row[index]).collect::<Vec<_>>());
    let columns: Vec<_> = (0..cells[0].len()).map(column).collect();
    builder.construct(result, &columns)
}

fn scaled(builder: &mut Builder, value: Value, factor: Value) -> Value {
    if is_float_matrix(builder, value) {
        let ty = builder.type_of(value);
        return builder.emit(Op::Math(Math::MatrixTimesScalar), ty, &[value, factor]);
    }
    let scale = |builder: &mut Builder, row| {
        let count = lanes_of(builder, row).count;
        let factor = builder.splat(factor, count);
        builder.binary(BinaryOp::Multiply, row, factor)
    };
    let rows: Vec<_> = rows(builder, value).into_iter().map(|row| scale(builder, row)).collect();
    of_rows(builder, &rows)
}

pub(super) fn product(builder: &mut Builder, [left, right]: [Value; 2], shapes: [Shape; 2], result: ir::Type) -> Value {
    let op = match (is_float_matrix(builder, left), is_float_matrix(builder, right), shapes) {
        (_, _, [Shape::Scalar, _]) => return scaled(builder, right, left),
        (_, _, [_, Shape::Scalar]) => return scaled(builder, left, right),
        (true, true, _) => Math::MatrixTimesMatrix,
        (false, true, _) => Math::VectorTimesMatrix,
        (true, false, _) => Math::MatrixTimesVector,
        (false, false, _) => return product_by_rows(builder, [left, right], shapes),
    };
    builder.emit(Op::Math(op), result, &[left, right])
}

/// Multiplies element by element. That is needed for integers, and for matrices that the IR holds as vectors.
fn product_by_rows(builder: &mut Builder, [left, right]: [Value; 2], shapes: [Shape; 2]) -> Value {
    let is_column = |shape| matches!(shape, Shape::Matrix { columns: 1, .. });
    let left_rows = if is_column(shapes[0]) { scalars(builder, left) } else { rows(builder, left) };
    let mut products = Vec::new();
    for row in left_rows {
        products.push(if is_column(shapes[1]) || matches!(shapes[1], Shape::Vector(_)) {
            dot(builder, row, right)
        } else {
            let terms = scalars(builder, row).into_iter().zip(rows(builder, right));
            let terms = terms.map(|(factor, row)| scaled(builder, row, factor)).collect();
            fold(builder, BinaryOp::Add, terms)
        });
    }
    of_rows(builder, &products)
}
