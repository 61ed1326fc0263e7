//! The steps that use images.

use super::{Register, Resource, Scalar};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dimension {
    /// A texel buffer is one too.
    One,
    Two,
    Three,
    Cube,
}

/// How a shader addresses an image.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub dimension: Dimension,
    pub is_array: bool,
}

impl Shape {
    /// How many axes a layer has.
    pub fn axes(self) -> usize {
        match self.dimension {
            Dimension::One => 1,
            Dimension::Two | Dimension::Cube => 2,
            Dimension::Three => 3,
        }
    }

    /// How many coordinates a sample takes, without the layer.
    pub fn coordinates(self) -> usize {
        if self.dimension == Dimension::Cube { 3 } else { self.axes() }
    }
}

/// An access to one texel. What the shader does not give is the zero register.
pub(crate) struct TexelAccess {
    pub image: Resource,
    pub position: [Register; 3],
    pub layer: Register,
    pub level: Register,
    pub sample: Register,
    pub channels: Vec<Register>,
    pub scalar: Scalar,
}

/// A use of a sampler. All of its floats have been widened to 64 bits.
pub(crate) struct Sampling {
    pub kind: SamplingKind,
    pub image: Resource,
    pub sampler: Resource,
    pub shape: Shape,
    pub position: [Register; 3],
    pub layer: Register,
    pub offset: [Register; 3],
    /// This is added to the level of detail that the gradients give, if there are any.
    pub lod: Register,
    pub gradients: Option<[[Register; 3]; 2]>,
    pub min_lod: Option<Register>,
    pub reference: Option<Register>,
    /// Every register above, for the tracking of undefined values.
    pub operands: Vec<Register>,
    pub out: Vec<Register>,
    pub scalar: Scalar,
}

pub(crate) enum SamplingKind {
    Filter,
    Gather {
        channel: usize,
        /// One for each of the four texels, if they are given apart.
        offsets: Option<[[Register; 2]; 4]>,
    },
    /// Gives the level of detail, clamped and not.
    Lod,
}

/// Asks for all that there is to know of an image's size.
pub(crate) struct Query {
    pub image: Resource,
    pub shape: Shape,
    pub level: Register,
    pub size: [Register; 3],
    pub layers: Register,
    pub levels: Register,
    pub samples: Register,
}
