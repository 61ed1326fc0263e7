//! The built-in functions and methods, as rows of static tables.
//!
//! A row gives a signature in terms of one generic type `T`, and an [`Action`] that lowering carries out. To add an
//! intrinsic, add a row; only a new kind of action needs code in `lower/intrinsics/`.

mod action;
mod index;
mod math;
mod methods;
mod signature;
mod system;

pub(crate) use self::index::{all, named};
pub(crate) use self::math::{Formula, VectorFormula};
pub(crate) use self::{action::*, signature::*};
use crate::base::stage::StageSet;
use crate::gpu::resource::{Access, BufferKind, Dimension};
use crate::language::types::{Object, Scalar, Type};

#[derive(Debug)]
pub(crate) struct Intrinsic {
    /// Its name, with `vk::` in front if it lives in that namespace.
    pub name: &'static str,
    pub receiver: Receiver,
    pub class: Class,
    pub shapes: Shapes,
    pub parameters: &'static [Slot],
    /// A call may go on with any number of these, in order.
    pub optional: &'static [Slot],
    pub result: Slot,
    pub stages: StageSet,
    pub action: Action,
}

/// The row of `select`, which the `?:` of vectors shares.
pub(crate) static SELECT: &Intrinsic = &math::SELECT;

const fn row(name: &'static str, parameters: &'static [Slot], result: Slot, action: Action) -> Intrinsic {
    let (receiver, class, shapes, stages) = (Receiver::None, Class::Any, Shapes::Any, StageSet::ALL);
    Intrinsic { name, receiver, class, shapes, parameters, optional: &[], result, stages, action }
}

impl Intrinsic {
    const fn of(self, class: Class) -> Self {
        Self { class, ..self }
    }

    const fn shaped(self, shapes: Shapes) -> Self {
        Self { shapes, ..self }
    }

    const fn on(self, receiver: Receiver) -> Self {
        Self { receiver, ..self }
    }

    const fn then(self, optional: &'static [Slot]) -> Self {
        Self { optional, ..self }
    }

    const fn only_in(self, stages: StageSet) -> Self {
        Self { stages, ..self }
    }
}

/// The scalars that `T` may be made of. An argument of another scalar converts where the comment says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Any,
    /// `bool` converts to `int`.
    Number,
    /// Everything else converts to `float`.
    Float,
    /// As `Float`, but Vulkan has no `double` form, so that converts too.
    NarrowFloat,
    /// Everything else converts to `uint`.
    Integer,
    /// Any scalar of this many bits.
    Bits(u32),
    /// Everything converts to this.
    Exactly(Scalar),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shapes {
    Any,
    /// Scalars count as vectors here.
    Vector,
    /// A vector of this length, where 1 is a scalar.
    Length(u8),
    Matrix,
    Square,
}

/// The type of a parameter or result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    T,
    /// `T`'s scalar.
    Element,
    /// `T`'s shape with this scalar.
    Shaped(Scalar),
    Transposed,
    Fixed(Type),
    Out(&'static Slot),
    /// Memory that is used where it lies. Its type is `T`.
    Target,
    /// A value of any type, which is `T`.
    Anything,
    /// `T`, which is given as a template argument and is `uint` without one.
    Explicit,
    /// A factor of `mul`, and its product.
    Factor,
    /// Any arguments at all, for an intrinsic that is refused if it ever runs.
    Unchecked,
    /// A string, and any number of scalars and vectors after it.
    Format,
    RayDesc,
    AccelerationStructure,
    /// A texture of this dimension that carries its own sampler.
    Combined(Dimension),
    /// A `vk::BufferPointer`, and one to the template argument.
    Pointer,

    /// The receiver's element or texel.
    Item,
    /// Four of the receiver's scalar.
    Gathered,
    /// The sampler, which is left out where the texture has its own.
    Sampler {
        comparison: bool,
    },
    /// A coordinate of floats, with the array layer.
    Coordinate,
    /// Floats, without the layer: a gradient, or the coordinate of a query.
    Direction,
    /// Integers, with the layer, and with the mip level where the receiver has levels.
    Position,
    /// A texel offset, which is left out for a cube.
    Offset,
    /// One `out uint` for each dimension and the layers.
    Size,
}

/// What a method can be called on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Receiver {
    /// It is a function.
    None,
    /// Every texture and typed buffer.
    Image,
    /// A texture with mip levels, which can be sampled.
    Sampled,
    /// As `Sampled`, but not 3D.
    Comparable,
    /// As `Sampled`, but no cube.
    Fetchable,
    /// As `Sampled`, and 2D or a cube.
    Gatherable,
    /// As `Sampled`, and 2D.
    Planar,
    /// An image with one level and one sample.
    SingleLevel,
    Multisampled,
    Subpass {
        multisampled: bool,
    },
    /// A structured, append or consume buffer.
    Elements,
    Structured,
    Counted,
    Buffer(BufferKind),
    Bytes,
    WritableBytes,
    Stream,
    RayQuery,
    Pointer,
}

impl Receiver {
    pub fn accepts(self, object: Object) -> bool {
        match object {
            Object::Texture(texture) => {
                let kind = texture.kind;
                if kind.dimension == Dimension::Subpass {
                    return self == Self::Subpass { multisampled: kind.multisampled };
                }
                match self {
                    Self::Image => true,
                    Self::SingleLevel => !kind.has_levels() && !kind.multisampled,
                    Self::Multisampled => kind.multisampled,
                    _ if !kind.has_levels() => false,
                    Self::Sampled => true,
                    Self::Comparable => kind.dimension != Dimension::D3,
                    Self::Fetchable => kind.dimension != Dimension::Cube,
                    Self::Gatherable => matches!(kind.dimension, Dimension::D2 | Dimension::Cube),
                    Self::Planar => kind.dimension == Dimension::D2,
                    _ => false,
                }
            }
            Object::Buffer(buffer) => match (self, buffer.kind) {
                (Self::Elements, BufferKind::Structured(_) | BufferKind::Append | BufferKind::Consume)
                | (Self::Structured, BufferKind::Structured(_))
                | (Self::Bytes, BufferKind::ByteAddress(_)) => true,
                (Self::Counted, BufferKind::Structured(access))
                | (Self::WritableBytes, BufferKind::ByteAddress(access)) => access != Access::Read,
                _ => self == Self::Buffer(buffer.kind),
            },
            Object::Stream { .. } => self == Self::Stream,
            Object::RayQuery { .. } => self == Self::RayQuery,
            Object::BufferPointer { .. } => self == Self::Pointer,
            _ => false,
        }
    }
}

const T: Slot = Slot::T;
const VOID: Slot = Slot::Fixed(Type::VOID);
const BOOL: Slot = Slot::Fixed(Type::BOOL);
const INT: Slot = Slot::Fixed(Type::INT);
const UINT: Slot = Slot::Fixed(Type::UINT);
const FLOAT: Slot = Slot::Fixed(Type::FLOAT);
const OUT_UINT: Slot = Slot::Out(&UINT);

const fn vector(scalar: Scalar, length: u8) -> Slot {
    Slot::Fixed(Type::vector(scalar, length))
}
