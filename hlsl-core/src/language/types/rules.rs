//! Which types convert to which, at what cost, and what type two operands meet in.

use std::ops::Add;

use super::{FieldKind, Heap, Numeric, Object, Scalar, Shape, Type, TypeKind, Types};
use crate::gpu::resource::BufferKind;

/// What a conversion counts against an overload. The costs of a call's arguments are summed, and any number of
/// conversions of one kind is cheaper than one of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cost(u64);

impl Cost {
    pub const FREE: Self = Self(0);
    /// The cost of giving the same values another type: `float` as `float1`, a literal as a `uint`, a struct as its
    /// base.
    const RENAME: Self = Self::rank(0);
    const SPLAT: Self = Self::rank(1);
    const PROMOTION: Self = Self::rank(2);
    const DEMOTION: Self = Self::rank(3);
    const INTEGER_CAST: Self = Self::rank(4);
    const WIDENING_CAST: Self = Self::rank(5);
    const NARROWING_CAST: Self = Self::rank(6);
    const TRUNCATION: Self = Self::rank(7);

    const fn rank(rank: u32) -> Self {
        Self(1 << (7 * rank))
    }

    pub fn truncates(self) -> bool {
        self >= Self::TRUNCATION
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// Replaces the type of an unsuffixed literal by `int` or `float`.
pub(crate) fn concrete(ty: Type) -> Type {
    ty.numeric().map_or(ty, |numeric| Type::new(numeric.scalar.concrete(), numeric.shape))
}

/// Arithmetic on `bool` is done in `int`.
pub(crate) fn promoted(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::Int } else { scalar }
}

/// Orders the scalars of one class by how much they hold.
fn width_rank(scalar: Scalar) -> u8 {
    match scalar {
        Scalar::Bool | Scalar::LiteralInt | Scalar::LiteralFloat => 0,
        Scalar::Min16Int | Scalar::Min16Uint | Scalar::Min16Float => 1,
        Scalar::Int16 | Scalar::Uint16 | Scalar::Float16 => 2,
        Scalar::Half => 3,
        Scalar::Int | Scalar::Uint | Scalar::Float => 4,
        Scalar::Int64 | Scalar::Uint64 | Scalar::Double => 5,
    }
}

/// The scalar that two operands are computed in. A float wins over an integer, then the wider wins, and an unsigned
/// integer makes the result unsigned.
pub(crate) fn common_scalar(left: Scalar, right: Scalar) -> Scalar {
    if left == right {
        return left;
    }
    if left.is_float() != right.is_float() {
        return if left.is_float() { left } else { right };
    }
    let wider = if width_rank(left) > width_rank(right) { left } else { right };
    let unsigned = left.kind().is_unsigned() || right.kind().is_unsigned();
    match wider {
        Scalar::Bool | Scalar::LiteralInt => Scalar::Int,
        Scalar::Min16Int if unsigned => Scalar::Min16Uint,
        Scalar::Int16 if unsigned => Scalar::Uint16,
        Scalar::Int if unsigned => Scalar::Uint,
        Scalar::Int64 if unsigned => Scalar::Uint64,
        _ => wider,
    }
}

/// The shape that two operands are computed in. One component is splatted, and otherwise the larger is truncated.
pub(crate) fn common_shape(left: Shape, right: Shape) -> Option<Shape> {
    if left == right || right == Shape::Scalar || (right.components() == 1 && left != Shape::Scalar) {
        Some(left)
    } else if left.components() == 1 {
        Some(right)
    } else if shape_cost(right, left).is_some() {
        Some(left)
    } else {
        shape_cost(left, right).map(|_| right)
    }
}

fn scalar_cost(from: Scalar, to: Scalar) -> Cost {
    let same_class = from.is_float() == to.is_float() && (from == Scalar::Bool) == (to == Scalar::Bool);
    if from.concrete() == to {
        Cost::FREE
    } else if !same_class {
        // An integer goes to `float` first, a float to `int`, and a `bool` to `int` and then `uint`.
        let second_choice = match to {
            Scalar::Int => Cost::FREE,
            Scalar::Float if from != Scalar::Bool => Cost::FREE,
            Scalar::Uint => Cost::RENAME,
            _ => Cost::RENAME + Cost::RENAME,
        };
        let widens = from == Scalar::Bool || (to.is_float() && from.is_integer());
        second_choice + if widens { Cost::WIDENING_CAST } else { Cost::NARROWING_CAST }
    } else if from.is_literal() {
        if width_rank(to) == width_rank(from.concrete()) { Cost::RENAME } else { Cost::RENAME + Cost::RENAME }
    } else {
        let sign = match (from.kind().is_unsigned(), to.kind().is_unsigned()) {
            (false, true) => Cost::INTEGER_CAST,
            (true, false) => Cost::INTEGER_CAST + Cost::RENAME,
            _ => Cost::FREE,
        };
        match (width_rank(from), width_rank(to)) {
            (from, to) if from == to => sign,
            // The nearer width wins a tie.
            (from, to) => {
                sign + Cost(from.abs_diff(to).into()) + if from < to { Cost::PROMOTION } else { Cost::DEMOTION }
            }
        }
    }
}

fn shape_cost(from: Shape, to: Shape) -> Option<Cost> {
    let (have, need) = (from.components(), to.components());
    match (from, to) {
        _ if from == to => Some(Cost::FREE),
        _ if have == 1 => Some(if need == 1 { Cost::RENAME } else { Cost::SPLAT }),
        _ if need == 1 => Some(Cost::TRUNCATION + Cost::RENAME),
        (Shape::Matrix { rows, columns }, Shape::Matrix { rows: kept_rows, columns: kept_columns }) => {
            (kept_rows <= rows && kept_columns <= columns).then_some(Cost::TRUNCATION)
        }
        _ if have == need => Some(Cost::RENAME),
        _ => (have > need && !from.is_true_matrix() && !to.is_true_matrix()).then_some(Cost::TRUNCATION),
    }
}

fn numeric_cost(from: Numeric, to: Numeric) -> Option<Cost> {
    Some(shape_cost(from.shape, to.shape)? + scalar_cost(from.scalar, to.scalar))
}

/// The cost of converting without a cast, if that is allowed.
pub(crate) fn implicit(types: &Types, from: Type, to: Type) -> Option<Cost> {
    if from.0 == to.0 {
        return Some(Cost::FREE);
    }
    match (types.kind(from), types.kind(to)) {
        (TypeKind::Numeric(from), TypeKind::Numeric(to)) => numeric_cost(from, to),
        (TypeKind::Error, _) | (_, TypeKind::Error) => Some(Cost::FREE),
        _ if types.are_alike(from, to) => Some(Cost::FREE),
        (TypeKind::Enum(id), TypeKind::Numeric(to)) if !types.enums[id].is_scoped => {
            Some(Cost::RENAME + numeric_cost(types.arithmetic(from)?, to)?)
        }
        (TypeKind::Numeric(from), TypeKind::Enum(id)) if !types.enums[id].is_scoped && !from.scalar.is_float() => {
            Some(Cost::NARROWING_CAST + numeric_cost(from, types.arithmetic(to)?)?)
        }
        (TypeKind::Struct(_), TypeKind::Struct(_)) if derives(types, from, to) => {
            Some(Cost::RENAME + implicit(types, base_of(types, from)?, to)?)
        }
        (TypeKind::Struct(have), TypeKind::Struct(need)) => {
            let is_unnamed = types.structs[have].name.is_empty() || types.structs[need].name.is_empty();
            flat_cost(types, from, to).filter(|_| types.alike_structs_convert || is_unnamed)
        }
        (TypeKind::Array { element: have, length }, TypeKind::Array { element: need, length: wanted }) => {
            let same_leaves = types.summary(have).leaves == types.summary(need).leaves;
            length.and(wanted)?;
            let by_element = implicit(types, have, need).filter(|_| length == wanted && same_leaves);
            by_element.or_else(|| flat_cost(types, from, to))
        }
        (TypeKind::Array { length: Some(_), .. }, TypeKind::Struct(_))
        | (TypeKind::Struct(_), TypeKind::Array { length: Some(_), .. }) => flat_cost(types, from, to),
        (TypeKind::Object(Object::Buffer(buffer)), TypeKind::Struct(_))
            if matches!(buffer.kind, BufferKind::Constant | BufferKind::Texture) =>
        {
            Some(Cost::RENAME + implicit(types, buffer.element, to)?)
        }
        (TypeKind::Object(Object::HeapEntry(heap)), TypeKind::Object(object)) => {
            let is_sampler = matches!(object, Object::Sampler { .. });
            (object.is_resource() && is_sampler == (heap == Heap::Sampler)).then_some(Cost::RENAME)
        }
        _ => None,
    }
}

/// The cost of converting one array or struct to another that holds the same scalars in another shape.
fn flat_cost(types: &Types, from: Type, to: Type) -> Option<Cost> {
    let (have, need) = (types.summary(from), types.summary(to));
    let is_alike = have.leaves == need.leaves && have.is_numbers() && need.is_numbers();
    (is_alike && types.first_scalar(from) == types.first_scalar(to)).then_some(Cost::NARROWING_CAST)
}

/// Whether a cast converts. Beyond [`implicit`], it splats one scalar over anything, or takes the first leaves.
pub(crate) fn explicit(types: &Types, from: Type, to: Type) -> bool {
    if to == Type::VOID || implicit(types, from, to).is_some() {
        return true;
    }
    let is_pointer = |ty| matches!(types.as_object(ty), Some(Object::BufferPointer { .. }));
    let is_scalar = |ty| types.arithmetic(ty).is_some_and(|numeric| numeric.shape.components() == 1);
    let is_aggregate = |ty| matches!(types.kind(ty), TypeKind::Struct(_) | TypeKind::Array { length: Some(_), .. });
    match (types.arithmetic(from), types.arithmetic(to)) {
        (Some(from), Some(to)) => shape_cost(from.shape, to.shape).is_some(),
        _ if is_pointer(from) || is_pointer(to) => is_scalar(from) || is_scalar(to),
        _ if is_scalar(from) => is_aggregate(to),
        (from_number, to_number) => {
            let (have, need) = (types.summary(from), types.summary(to));
            (from_number.is_some() || is_aggregate(from))
                && (to_number.is_some() || is_aggregate(to))
                && have.leaves >= need.leaves
                && !have.has_object
                && !need.has_object
                && !have.has_spirv
                && !need.has_spirv
        }
    }
}

/// Whether `ty` is `base`, or derives from it at any remove.
pub(crate) fn derives(types: &Types, ty: Type, base: Type) -> bool {
    std::iter::successors(Some(ty), |&ty| base_of(types, ty)).any(|ty| ty == base)
}

/// The struct that `ty` derives from directly.
pub(crate) fn base_of(types: &Types, ty: Type) -> Option<Type> {
    types.as_struct(ty)?.fields.first().filter(|field| matches!(field.kind, FieldKind::Base)).map(|field| field.ty)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost(from: Type, to: Type) -> Option<Cost> {
        implicit(&Types::default(), from, to)
    }

    #[test]
    fn operands_meet_in_the_float_the_wider_and_the_unsigned() {
        assert_eq!(common_scalar(Scalar::Half, Scalar::Int), Scalar::Half);
        assert_eq!(common_scalar(Scalar::Float16, Scalar::LiteralFloat), Scalar::Float16);
        assert_eq!(common_scalar(Scalar::Int64, Scalar::Uint), Scalar::Uint64);
        assert_eq!(common_scalar(Scalar::Bool, Scalar::LiteralInt), Scalar::Int);
    }

    #[test]
    fn conversions_rank_from_splat_to_truncation() {
        let ladder = [
            cost(Type::FLOAT, Type::vector(Scalar::Float, 3)),
            cost(Type::FLOAT, Type::scalar(Scalar::Double)),
            cost(Type::INT, Type::UINT),
            cost(Type::INT, Type::FLOAT),
            cost(Type::vector(Scalar::Float, 3), Type::vector(Scalar::Float, 2)),
        ];
        assert!(ladder.iter().all(Option::is_some) && ladder.is_sorted());
        assert_eq!(cost(Type::vector(Scalar::Float, 2), Type::vector(Scalar::Float, 3)), None);
    }
}
