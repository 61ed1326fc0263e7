//! Follows the shader's pointers into a stored form, and takes its loads and stores apart wherever the two differ.

use std::rc::Rc;

use super::{Element, Shape, Stored};
use crate::gpu::layout::MatrixOrder;
use crate::gpu::number::NumberKind;
use crate::gpu::operation::Math;
use crate::ir::{Builder, Op, Type, Value};

/// What one of the shader's pointers has become.
#[derive(Clone)]
pub(in crate::passes) enum Place {
    Whole(Value, Rc<Stored>),
    /// One row of a matrix that is stored as columns. It has no pointer of its own.
    Row {
        matrix: Value,
        stored: Rc<Stored>,
        row: Value,
    },
    /// A member that holds nothing, or an element past the end. It reads as zero.
    Absent,
}

impl Place {
    pub fn part(&self, builder: &mut Builder, index: Value) -> Self {
        match self {
            Self::Whole(pointer, stored) => match &stored.shape {
                Shape::Matrix(MatrixOrder::ColumnMajor, _) => {
                    Self::Row { matrix: *pointer, stored: stored.clone(), row: index }
                }
                Shape::Array(element) | Shape::Matrix(_, element) => element.at(builder, *pointer, index),
                Shape::Struct(members) => {
                    match &members[builder.as_number(index).expect("a member's number").bits as usize] {
                        Some((place, stored)) => Self::Whole(builder.member(*pointer, *place), stored.clone()),
                        None => Self::Absent,
                    }
                }
                // A lane converts as its vector does.
                Shape::Same | Shape::Bools => Self::Whole(builder.access(*pointer, index), stored.clone()),
            },
            Self::Row { matrix, stored, row } => {
                let Shape::Matrix(_, columns) = &stored.shape else { unreachable!("only a matrix has rows") };
                columns.at(builder, *matrix, index).part(builder, *row)
            }
            Self::Absent => Self::Absent,
        }
    }

    /// Loads the value here, as the shader's type `ty`.
    pub fn load(&self, builder: &mut Builder, ty: Type) -> Value {
        if let Some(pointer) = self.transposed_matrix(builder) {
            let transposed = builder.load(pointer);
            return builder.emit(Op::Math(Math::Transpose), ty, &[transposed]);
        }
        let count = builder.module.types.part_count(ty);
        let parts: Vec<_> = match (self, self.columns(builder, ty)) {
            (Self::Absent, _) => return builder.zero(ty),
            (Self::Whole(pointer, stored), _) if !stored.converts() => return builder.load(*pointer),
            (Self::Whole(pointer, stored), _) if matches!(stored.shape, Shape::Bools) => {
                let words = builder.load(*pointer);
                return builder.convert(words, NumberKind::Bool);
            }
            (_, Some(columns)) => {
                let kind = builder.module.types.part(ty, 0).lane_kind();
                let columns: Vec<_> =
                    columns.iter().map(|it| it.load(builder, Type::vector(kind, count as u8))).collect();
                if kind.is_float() {
                    let transposed = builder.module.types.matrix(kind, columns.len() as u8, count as u8);
                    let transposed = builder.construct(transposed, &columns);
                    return builder.emit(Op::Math(Math::Transpose), ty, &[transposed]);
                }
                (0..count).map(|row| across(builder, &columns, row)).collect()
            }
            _ => (0..count).map(|index| self.load_part(builder, ty, index)).collect(),
        };
        builder.construct(ty, &parts)
    }

    fn load_part(&self, builder: &mut Builder, whole: Type, index: u32) -> Value {
        let (ty, index) = (builder.module.types.part(whole, index), builder.u32(index));
        self.part(builder, index).load(builder, ty)
    }

    pub fn store(&self, builder: &mut Builder, value: Value) {
        match self {
            Self::Absent => return,
            Self::Whole(pointer, stored) if !stored.converts() => return builder.store(*pointer, value),
            Self::Whole(pointer, stored) if matches!(stored.shape, Shape::Bools) => {
                let words = builder.convert(value, NumberKind::U32);
                return builder.store(*pointer, words);
            }
            _ => {}
        }
        let ty = builder.type_of(value);
        let parts: Vec<_> =
            (0..builder.module.types.part_count(ty)).map(|index| builder.extract(value, index)).collect();
        if let Some(columns) = self.columns(builder, ty) {
            for (column, lane) in columns.into_iter().zip(0..) {
                let value = across(builder, &parts, lane);
                column.store(builder, value);
            }
            return;
        }
        for (value, index) in parts.into_iter().zip(0..) {
            let index = builder.u32(index);
            self.part(builder, index).store(builder, value);
        }
    }

    /// The pointer here, if it is to a true matrix that is the transpose of the shader's.
    fn transposed_matrix(&self, builder: &Builder) -> Option<Value> {
        let Self::Whole(pointer, stored) = self else { return None };
        (matches!(stored.shape, Shape::Matrix(..)) && !builder.module.types.is_aggregate(stored.ty)).then_some(*pointer)
    }

    /// The place of each column, if this is a matrix of type `ty` that is stored as columns.
    fn columns(&self, builder: &mut Builder, ty: Type) -> Option<Vec<Self>> {
        let Self::Whole(matrix, stored) = self else { return None };
        let Shape::Matrix(MatrixOrder::ColumnMajor, columns) = &stored.shape else { return None };
        let count = builder.module.types.part(ty, 0).lane_count();
        let indices: Vec<_> = (0..count).map(|index| builder.u32(index.into())).collect();
        Some(indices.into_iter().map(|index| columns.at(builder, *matrix, index)).collect())
    }
}

impl Element {
    fn at(&self, builder: &mut Builder, array: Value, index: Value) -> Place {
        let pointer = builder.access(array, index);
        Place::Whole(if self.is_wrapped { builder.member(pointer, 0) } else { pointer }, self.stored.clone())
    }
}

/// The vector that holds one lane of each of `vectors`.
fn across(builder: &mut Builder, vectors: &[Value], lane: u32) -> Value {
    let lanes: Vec<_> = vectors.iter().map(|&vector| builder.extract(vector, lane)).collect();
    builder.vector(&lanes)
}
