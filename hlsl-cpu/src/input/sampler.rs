//! The state of a sampler.

/// How a texture is sampled. Start from [`Self::NEAREST`] or [`Self::LINEAR`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sampler {
    /// The filter where a texel covers more than a pixel.
    pub mag_filter: Filter,
    /// The filter where it covers less.
    pub min_filter: Filter,
    /// The filter between mip levels.
    pub mip_filter: Filter,
    /// What lies beyond the edges, along each axis.
    pub address: [Address; 3],
    /// The color of [`Address::Border`].
    pub border: [f32; 4],
    /// The test of a `SamplerComparisonState`.
    pub compare: Option<Compare>,
    /// What is added to each level of detail.
    pub lod_bias: f32,
    /// The least level of detail.
    pub min_lod: f32,
    /// The greatest level of detail.
    pub max_lod: f32,
}

impl Sampler {
    /// Takes the nearest texel of the nearest level, and clamps to the edges.
    pub const NEAREST: Self = Self::filtering(Filter::Nearest);
    /// Filters between texels and between levels, and clamps to the edges.
    pub const LINEAR: Self = Self::filtering(Filter::Linear);

    const fn filtering(filter: Filter) -> Self {
        Self {
            mag_filter: filter,
            min_filter: filter,
            mip_filter: filter,
            address: [Address::Clamp; 3],
            border: [0.0; 4],
            compare: None,
            lod_bias: 0.0,
            min_lod: 0.0,
            max_lod: f32::MAX,
        }
    }

    /// The same sampler, with this address mode along every axis.
    #[must_use]
    pub const fn address(self, address: Address) -> Self {
        Self { address: [address; 3], ..self }
    }

    /// The same sampler, as a `SamplerComparisonState`.
    #[must_use]
    pub const fn compare(self, compare: Compare) -> Self {
        Self { compare: Some(compare), ..self }
    }
}

/// How a sampler chooses between neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// It takes the nearest.
    Nearest,
    /// It weighs them by distance.
    Linear,
}

/// What a sampler finds beyond the edge of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Address {
    /// The texel at the edge.
    Clamp,
    /// The texture again.
    Repeat,
    /// The texture again, flipped each time.
    Mirror,
    /// The texture flipped once about zero, and then its edge.
    MirrorOnce,
    /// The border color.
    Border,
}

/// When a comparison passes. The shader's reference is on the left, and the texel on the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Compare {
    Never,
    Less,
    Equal,
    LessOrEqual,
    Greater,
    NotEqual,
    GreaterOrEqual,
    Always,
}
