//! Makes a row's signature concrete for the arguments of one call.

use super::{Class, Intrinsic, Receiver, Shapes, Slot};
use crate::gpu::resource::{Dimension, TextureKind};
use crate::language::types::{Direction, Numeric, Object, Scalar, Shape, Texture, Type, Types, rules};

/// What a call gives to choose a signature by.
pub(crate) struct CallSite<'a> {
    pub receiver: Option<Object>,
    pub arguments: &'a [Type],
    /// The first template argument, and the second if it is a number.
    pub explicit: Option<Type>,
    pub explicit_number: Option<u32>,
    pub ray_desc: Type,
}

pub(crate) struct Signature {
    pub generic: Type,
    /// The type of the parameter for each argument.
    pub parameters: Vec<Formal>,
    pub result: Type,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Formal {
    pub ty: Type,
    pub direction: Direction,
}

pub(crate) enum Mismatch {
    Count {
        least: usize,
        most: usize,
    },
    /// This argument should be what the words say.
    Argument {
        index: usize,
        expected: &'static str,
    },
}

impl Intrinsic {
    /// One slot for each argument that a call on `receiver` can take, and how many of them it must take.
    pub fn slots(&self, receiver: Option<Object>) -> (Vec<Slot>, usize) {
        let mut slots = Vec::with_capacity(8);
        let image = if let Some(Object::Texture(texture)) = receiver { Some(texture.kind) } else { None };
        expand(self.parameters, image, &mut slots);
        let required = slots.len();
        expand(self.optional, image, &mut slots);
        (slots, required)
    }

    /// The slot of each argument of a checked call. A receiver, and what follows a format, is `Anything`.
    pub fn argument_slots(&self, types: &Types, first_argument: Option<Type>, count: usize) -> Vec<Slot> {
        let receiver = first_argument.filter(|_| self.receiver != Receiver::None);
        let (mut slots, _) = self.slots(receiver.and_then(|receiver| types.as_object(receiver)));
        if receiver.is_some() {
            slots.insert(0, Slot::Anything);
        }
        slots.resize(count, Slot::Anything);
        slots
    }

    pub fn signature(&self, call: &CallSite, types: &mut Types) -> Result<Signature, Mismatch> {
        match self.parameters {
            [Slot::Format] => return printf(call, types),
            [Slot::Unchecked] => {
                let (parameters, result) =
                    (call.arguments.iter().copied().map(input).collect(), self.result.resolve(Type::VOID, call, types));
                return Ok(Signature { generic: Type::VOID, parameters, result });
            }
            [Slot::Factor, _] if call.arguments.len() == 2 => return product(call, types),
            _ => {}
        }
        let (mut slots, least) = self.slots(call.receiver);
        if call.arguments.len() < least || call.arguments.len() > slots.len() {
            return Err(Mismatch::Count { least, most: slots.len() });
        }
        slots.truncate(call.arguments.len());
        let generic = self.generic(&slots, call, types)?;
        let mut parameters = Vec::with_capacity(slots.len());
        for slot in slots {
            parameters.push(Formal { ty: slot.resolve(generic, call, types), direction: slot.direction() });
        }
        let result = match self.result {
            Slot::Pointer => {
                let pointee = call.explicit.ok_or(Mismatch::Argument { index: 0, expected: "cast to a named type" })?;
                types.object(Object::BufferPointer { pointee, alignment: call.explicit_number.unwrap_or(0) })
            }
            slot => slot.resolve(generic, call, types),
        };
        Ok(Signature { generic, parameters, result })
    }

    /// How a call is written, for a message: `Sample(SamplerState, float2[, int2, float, out uint])`.
    pub fn usage(&self, receiver: Option<Object>, types: &mut Types) -> String {
        let (slots, required) = self.slots(receiver);
        let call = CallSite { receiver, arguments: &[], explicit: None, explicit_number: None, ray_desc: Type::ERROR };
        let mut text = format!("{}(", self.name);
        for (index, slot) in slots.iter().enumerate() {
            let name = match slot {
                Slot::Format => "\"format\", ...".into(),
                Slot::RayDesc => "RayDesc".into(),
                Slot::Factor => "value".into(),
                _ if slot.of_generic(Type::FLOAT) != slot.of_generic(Type::vector(Scalar::Int, 2)) => "value".into(),
                _ => {
                    let ty = slot.resolve(Type::FLOAT, &call, types);
                    types.name(ty)
                }
            };
            let (open, comma) = (if index == required { "[" } else { "" }, if index == 0 { "" } else { ", " });
            text += &format!("{open}{comma}{}{name}", slot.direction().prefix());
        }
        text + if slots.len() > required { "])" } else { ")" }
    }

    /// Infers `T`: the common scalar and the common shape of the arguments that mention it.
    fn generic(&self, slots: &[Slot], call: &CallSite, types: &Types) -> Result<Type, Mismatch> {
        let (mut scalar, mut shape, mut first) = (None, None, 0);
        for (index, &ty) in call.arguments.iter().enumerate() {
            let wrong = |expected| Mismatch::Argument { index, expected };
            match slots[index] {
                Slot::Target => return self.target(ty, types).ok_or(wrong(self.class.target_description())),
                Slot::Anything => return Ok(call.explicit.unwrap_or(rules::concrete(ty))),
                Slot::Pointer if matches!(types.as_object(ty), Some(Object::BufferPointer { .. })) => return Ok(ty),
                Slot::Pointer => return Err(wrong("a `vk::BufferPointer`")),
                slot @ (Slot::T | Slot::Shaped(_)) => {
                    let numeric = types.arithmetic(ty).ok_or(wrong("a scalar, vector or matrix"))?;
                    if slot == Slot::T {
                        first = if scalar.is_none() { index } else { first };
                        scalar =
                            Some(scalar.map_or(numeric.scalar, |known| rules::common_scalar(known, numeric.scalar)));
                    }
                    let common = shape.map_or(Some(numeric.shape), |known| rules::common_shape(known, numeric.shape));
                    shape = Some(common.ok_or(wrong("of the shape of the others"))?);
                }
                _ => {}
            }
        }
        let (Some(scalar), Some(shape)) = (scalar, shape) else { return Ok(call.explicit.unwrap_or(Type::UINT)) };
        let wrong = |expected| Mismatch::Argument { index: first, expected };
        Ok(Type::new(self.class.admit(scalar).map_err(wrong)?, self.shapes.admit(shape).map_err(wrong)?))
    }

    /// Memory is used as it is, so nothing converts. An atomic's is one scalar of 32 or 64 bits.
    fn target(&self, ty: Type, types: &Types) -> Option<Type> {
        if self.class == Class::Any {
            return Some(ty);
        }
        let Numeric { scalar, shape } = types.arithmetic(ty)?;
        (self.class.admit(scalar) == Ok(scalar) && shape.components() == 1 && scalar.kind().bits() >= 32).then_some(ty)
    }
}

fn expand(slots: &[Slot], image: Option<TextureKind>, expanded: &mut Vec<Slot>) {
    for &slot in slots {
        match (slot, image) {
            (Slot::Sampler { .. }, Some(kind)) if kind.combined => {}
            (Slot::Offset, Some(kind)) if kind.dimension == Dimension::Cube => {}
            (Slot::Size, Some(kind)) => expanded.extend((0..kind.size_lanes()).map(|_| super::OUT_UINT)),
            _ => expanded.push(slot),
        }
    }
}

impl Class {
    fn admit(self, scalar: Scalar) -> Result<Scalar, &'static str> {
        match self {
            Self::Number if scalar == Scalar::Bool => Ok(Scalar::Int),
            Self::Any | Self::Number => Ok(scalar),
            Self::NarrowFloat if scalar == Scalar::Double => Ok(Scalar::Float),
            Self::Float | Self::NarrowFloat if scalar == Scalar::LiteralInt => Ok(Scalar::LiteralFloat),
            Self::Float | Self::NarrowFloat => Ok(if scalar.is_float() { scalar } else { Scalar::Float }),
            Self::Integer if !scalar.is_integer() => Ok(Scalar::Uint),
            Self::Integer => Ok(scalar.concrete()),
            Self::Bits(16) if scalar == Scalar::LiteralInt => Ok(Scalar::Uint16),
            Self::Bits(16) if scalar == Scalar::LiteralFloat => Ok(Scalar::Float16),
            Self::Bits(32) if scalar == Scalar::Bool => Ok(Scalar::Uint),
            Self::Bits(bits) if scalar.kind().bits() == bits && scalar != Scalar::Bool => Ok(scalar.concrete()),
            Self::Bits(16) => Err("a 16-bit type"),
            Self::Bits(_) => Err("a 32-bit type"),
            Self::Exactly(wanted) => Ok(wanted),
        }
    }

    fn target_description(self) -> &'static str {
        if self == Self::Integer { "one integer of 32 or 64 bits" } else { "one integer or float of 32 or 64 bits" }
    }
}

impl Shapes {
    fn admit(self, shape: Shape) -> Result<Shape, &'static str> {
        match (self, shape) {
            (Self::Any, _) | (Self::Matrix, Shape::Matrix { .. }) => Ok(shape),
            (Self::Vector, _) if shape.is_true_matrix() => Err("a vector"),
            (Self::Vector, Shape::Matrix { .. }) => Ok(Shape::Vector(shape.components() as u8)),
            (Self::Vector, _) => Ok(shape),
            (Self::Length(length), _) => Ok(Shape::of_length(length)),
            (Self::Matrix | Self::Square, Shape::Scalar) => Ok(Shape::Matrix { rows: 1, columns: 1 }),
            (Self::Square, Shape::Matrix { rows, columns }) if rows == columns => Ok(shape),
            (Self::Matrix, _) => Err("a matrix"),
            (Self::Square, _) => Err("a square matrix"),
        }
    }
}

impl Slot {
    pub fn direction(self) -> Direction {
        match self {
            Self::Out(_) => Direction::Out,
            Self::Target => Direction::InOut,
            _ => Direction::In,
        }
    }

    /// The type of a slot that depends on `T` alone.
    pub fn of_generic(self, generic: Type) -> Option<Type> {
        let numeric = generic.numeric();
        Some(match self {
            Self::T | Self::Target | Self::Anything | Self::Explicit | Self::Pointer => generic,
            Self::Fixed(ty) => ty,
            Self::Out(inner) => inner.of_generic(generic)?,
            Self::Element => Type::scalar(numeric?.scalar),
            Self::Shaped(scalar) => Type::new(scalar, numeric?.shape),
            Self::Transposed => {
                let Numeric { scalar, shape: Shape::Matrix { rows, columns } } = numeric? else { return None };
                Type::new(scalar, Shape::Matrix { rows: columns, columns: rows })
            }
            _ => return None,
        })
    }

    fn resolve(self, generic: Type, call: &CallSite, types: &mut Types) -> Type {
        if let Some(ty) = self.of_generic(generic) {
            return ty;
        }
        let lanes = |scalar, length| Type::new(scalar, Shape::of_length(length));
        match (self, call.receiver) {
            (Self::RayDesc, _) => call.ray_desc,
            (Self::AccelerationStructure, _) => types.object(Object::AccelerationStructure),
            (Self::Sampler { comparison }, _) => types.object(Object::Sampler { comparison }),
            (Self::Combined(dimension), _) => types.object(Object::Texture(Texture::combined(dimension))),
            (Self::Item, Some(Object::Texture(texture))) => texture.texel,
            (Self::Item, Some(Object::Buffer(buffer))) => buffer.element,
            (Self::Item, Some(Object::Stream { element: item, .. } | Object::BufferPointer { pointee: item, .. })) => {
                item
            }
            (_, Some(Object::Texture(Texture { kind, texel, .. }))) => match self {
                Self::Gathered => Type::vector(types.first_scalar(texel).unwrap_or(Scalar::Float), 4),
                Self::Coordinate => lanes(Scalar::Float, kind.coordinate_lanes()),
                Self::Direction => lanes(Scalar::Float, kind.dimension.coordinates()),
                Self::Position => lanes(Scalar::Int, kind.coordinate_lanes() + u8::from(kind.has_levels())),
                _ => lanes(Scalar::Int, kind.dimension.coordinates()),
            },
            _ => unreachable!("{self:?} needs a receiver"),
        }
    }
}

fn input(ty: Type) -> Formal {
    Formal { ty, direction: Direction::In }
}

fn printf(call: &CallSite, types: &Types) -> Result<Signature, Mismatch> {
    let [_, values @ ..] = call.arguments else { return Err(Mismatch::Count { least: 1, most: usize::MAX }) };
    let mut parameters = vec![input(Type::STRING)];
    for &ty in values {
        let numeric = types.arithmetic(ty).filter(|numeric| !numeric.shape.is_true_matrix());
        let numeric = numeric.ok_or(Mismatch::Argument { index: parameters.len(), expected: "a scalar or vector" })?;
        let scalar = if numeric.scalar == Scalar::Bool { Scalar::Uint } else { numeric.scalar.concrete() };
        parameters.push(input(Type::new(scalar, numeric.shape)));
    }
    Ok(Signature { generic: Type::VOID, parameters, result: Type::VOID })
}

/// `mul`. A vector is a row on the left and a column on the right; inner dimensions that differ are cut to the less.
fn product(call: &CallSite, types: &Types) -> Result<Signature, Mismatch> {
    let factor = |index: usize| {
        types
            .arithmetic(call.arguments[index])
            .ok_or(Mismatch::Argument { index, expected: "a scalar, vector or matrix" })
    };
    let (left, right) = (factor(0)?, factor(1)?);
    let scalar = rules::promoted(rules::common_scalar(left.scalar, right.scalar)).concrete();
    use Shape::{Matrix, Vector};
    let (left, right, result) = match (left.shape, right.shape) {
        (Vector(length), Matrix { rows, columns }) if length > 1 || rows == 1 => {
            (Vector(length.min(rows)), Matrix { rows: length.min(rows), columns }, Vector(columns))
        }
        (Matrix { rows, columns }, Vector(length)) if length > 1 || columns == 1 => {
            (Matrix { rows, columns: length.min(columns) }, Vector(length.min(columns)), Vector(rows))
        }
        (Shape::Scalar | Vector(1), other) => (Shape::Scalar, other, other),
        (other, Shape::Scalar | Vector(1)) => (other, Shape::Scalar, other),
        (Matrix { rows, columns: width }, Matrix { rows: height, columns }) => {
            let inner = width.min(height);
            (Matrix { rows, columns: inner }, Matrix { rows: inner, columns }, Matrix { rows, columns })
        }
        (left, right) => {
            let both = Vector(left.components().min(right.components()) as u8);
            (both, both, Shape::Scalar)
        }
    };
    let [left, right, result] = [left, right, result].map(|shape| Type::new(scalar, shape));
    Ok(Signature { generic: result, parameters: vec![input(left), input(right)], result })
}
