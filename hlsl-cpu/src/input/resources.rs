//! The memory of a run, and the descriptors through which the shader sees it.

use std::collections::BTreeMap;

use super::Sampler;

/// All that a shader can reach.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    /// The contents of each buffer and image. Several descriptors may share one.
    pub memories: Vec<Memory>,
    /// The descriptors of each set and binding.
    pub bindings: BTreeMap<[u32; 2], Vec<Descriptor>>,
    /// The push constants, as a buffer.
    pub push_constants: Option<Descriptor>,
}

impl Resources {
    /// Adds a memory that has no address, and returns the whole of it.
    pub fn add(&mut self, bytes: Vec<u8>) -> Span {
        let span = Span { memory: self.memories.len(), start: 0, length: bytes.len() };
        self.memories.push(Memory { bytes, address: None });
        span
    }
}

/// The contents of a buffer or image.
#[derive(Clone, Debug)]
pub struct Memory {
    /// Its bytes.
    pub bytes: Vec<u8>,
    /// The device address of the first of them, if it has one.
    pub address: Option<u64>,
}

/// Some bytes of a memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    /// An index into [`Resources::memories`].
    pub memory: usize,
    /// The first byte.
    pub start: usize,
    /// How many bytes.
    pub length: usize,
}

/// One resource. A buffer has only bytes, an image or texel buffer adds their arrangement, and a combined image
/// sampler has all three.
#[derive(Clone, Copy, Debug, Default)]
pub struct Descriptor {
    /// Where its contents lie.
    pub bytes: Option<Span>,
    /// How they form texels.
    pub image: Option<Image>,
    /// Its sampler.
    pub sampler: Option<Sampler>,
}

/// The arrangement of an image. Its texels lie by mip level, then layer, then z, y, x and sample, with no gaps.
#[derive(Clone, Copy, Debug)]
pub struct Image {
    /// How a texel is stored.
    pub format: Format,
    /// The width, height and depth of level 0.
    pub size: [u32; 3],
    /// Its layers. A cube has six.
    pub layers: u32,
    /// Its mip levels.
    pub levels: u32,
    /// Its samples.
    pub samples: u32,
}

impl Image {
    /// The width, height and depth of a mip level.
    pub fn size_of_level(&self, level: u32) -> [u32; 3] {
        if level == 0 { self.size } else { self.size.map(|extent| extent.checked_shr(level).unwrap_or(0).max(1)) }
    }

    /// How many texels come before a mip level. Past the last level, that is all of them.
    pub fn texels_before(&self, mut level: u32) -> usize {
        let mut texels = 0;
        while level > 0 {
            level -= 1;
            let [width, height, depth] = self.size_of_level(level);
            texels += width as usize * height as usize * depth as usize;
        }
        texels * self.layers as usize * self.samples as usize
    }
}

/// How a texel is stored.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// What the bits of a channel mean.
    pub encoding: Encoding,
    /// The width of each channel, lowest first. It is 0 for those that are absent.
    pub bits: [u32; 4],
}

impl Format {
    /// A format with `count` channels of one width.
    pub fn new(encoding: Encoding, bits: u32, count: usize) -> Self {
        Self { encoding, bits: std::array::from_fn(|channel| if channel < count { bits } else { 0 }) }
    }

    /// The size of a texel.
    pub fn bytes(&self) -> usize {
        (self.bits[0] + self.bits[1] + self.bits[2] + self.bits[3]) as usize / 8
    }
}

/// What the bits of a channel mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// A fraction from 0 to 1.
    Unorm,
    /// A fraction from -1 to 1.
    Snorm,
    /// An unsigned integer.
    Uint,
    /// A signed integer.
    Sint,
    /// A float. One of 10 or 11 bits has no sign.
    Float,
}
