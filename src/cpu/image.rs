//! Images on the CPU, and their way into a generated set.

use std::vec::Vec;

use bytemuck::Pod;
use hlsl_cpu::Encoding;

use super::{Bytes, Cpu};
use crate::format::{Component, Format};
use crate::resources::{StorageTexelBuffer, StorageTexture, TexelBuffer, Texture};

/// A texture, a storage image or a texel buffer. Its clones share their texels, as handles on a GPU do.
///
/// Texels lie by mip level, then by layer, and then by z, y, x and sample, with no gaps.
///
/// ```
/// use hlsl::{Component, Format, cpu::Image};
///
/// let format = Format::new(Component::Unorm8, 4);
/// let checker = Image::new(format, [2, 1]).with(&[[0_u8, 0, 0, 255], [255; 4]]);
/// let sky = Image::new(format, [16, 16]).layers(6).levels(5);
/// assert_eq!(sky.level(4).to_vec::<[u8; 4]>().len(), 6);
/// ```
#[derive(Clone, Debug)]
pub struct Image {
    pub(super) bytes: Bytes,
    pub(super) layout: hlsl_cpu::Image,
}

impl Image {
    /// An image of one, two or three dimensions, whose bytes are all zero.
    #[track_caller]
    pub fn new<const N: usize>(format: Format, size: [u32; N]) -> Self {
        const { assert!(N >= 1 && N <= 3, "an image has from one to three dimensions") };
        let size = std::array::from_fn(|axis| size.get(axis).copied().unwrap_or(1));
        Self::zeroed(hlsl_cpu::Image { format: stored(format), size, layers: 1, levels: 1, samples: 1 })
    }

    #[track_caller]
    fn zeroed(layout: hlsl_cpu::Image) -> Self {
        let hlsl_cpu::Image { format, size, layers, levels, samples } = layout;
        assert!(!size.contains(&0) && ![layers, levels, samples].contains(&0), "an image cannot be empty");
        let most = size[0].max(size[1]).max(size[2]).ilog2() + 1;
        assert!(levels <= most, "an image of {size:?} has at most {most} mip levels");
        Self { bytes: Bytes::new(std::vec![0; layout.texels_before(levels) * format.bytes()]), layout }
    }

    #[track_caller]
    pub(super) fn over(bytes: Bytes, format: Format) -> Self {
        let format = stored(format);
        let size = [(bytes.range.len() / format.bytes()) as u32, 1, 1];
        Self { bytes, layout: hlsl_cpu::Image { format, size, layers: 1, levels: 1, samples: 1 } }
    }

    /// A new image of zeroes with this many layers. A cube has six, in the order +x, -x, +y, -y, +z, -z.
    #[must_use]
    #[track_caller]
    pub fn layers(self, layers: u32) -> Self {
        Self::zeroed(hlsl_cpu::Image { layers, ..self.layout })
    }

    /// A new image of zeroes with this many mip levels.
    #[must_use]
    #[track_caller]
    pub fn levels(self, levels: u32) -> Self {
        Self::zeroed(hlsl_cpu::Image { levels, ..self.layout })
    }

    /// A new image of zeroes with this many samples.
    #[must_use]
    #[track_caller]
    pub fn samples(self, samples: u32) -> Self {
        Self::zeroed(hlsl_cpu::Image { samples, ..self.layout })
    }

    /// The image, after [`Self::write`].
    #[must_use]
    #[track_caller]
    pub fn with<T: Pod>(self, texels: &[T]) -> Self {
        self.write(texels);
        self
    }

    /// One mip level, as an image that shares its texels.
    #[must_use]
    #[track_caller]
    pub fn level(&self, level: u32) -> Self {
        let layout = self.layout;
        assert!(level < layout.levels, "the image has {} mip levels, so {level} is not one", layout.levels);
        let [start, end] = [level, level + 1].map(|level| layout.texels_before(level) * layout.format.bytes());
        let layout = hlsl_cpu::Image { size: layout.size_of_level(level), levels: 1, ..layout };
        Self { bytes: self.bytes.part(start..end), layout }
    }

    /// The image as whichever kind of texture or texel buffer a set wants.
    pub fn bind<'a, R: From<&'a Self>>(&'a self) -> R {
        self.into()
    }

    /// Its bytes, as values of any type.
    #[track_caller]
    pub fn to_vec<T: Pod>(&self) -> Vec<T> {
        self.bytes.read()
    }

    /// Replaces its bytes. It panics unless `texels` has exactly as many.
    #[track_caller]
    pub fn write<T: Pod>(&self, texels: &[T]) {
        self.bytes.write(texels);
    }
}

macro_rules! binds_as {
    ($($resource:ident<$($parameter:ident),*>),*) => {$(
        impl<$($parameter),*> From<&Image> for $resource<Cpu, $($parameter),*> {
            fn from(image: &Image) -> Self {
                Self::new(image.clone())
            }
        }
    )*};
}
binds_as!(Texture<D, T>, StorageTexture<D, T>, TexelBuffer<T>, StorageTexelBuffer<T>);

#[track_caller]
fn stored(Format { component, count }: Format) -> hlsl_cpu::Format {
    use Component::*;
    assert!((1..=4).contains(&count), "a format has from 1 to 4 components, and not {count}");
    let (encoding, bits) = match component {
        Unorm8 => (Encoding::Unorm, 8),
        Snorm8 => (Encoding::Snorm, 8),
        Uint8 => (Encoding::Uint, 8),
        Sint8 => (Encoding::Sint, 8),
        Unorm16 => (Encoding::Unorm, 16),
        Snorm16 => (Encoding::Snorm, 16),
        Uint16 => (Encoding::Uint, 16),
        Sint16 => (Encoding::Sint, 16),
        Float16 => (Encoding::Float, 16),
        Uint32 => (Encoding::Uint, 32),
        Sint32 => (Encoding::Sint, 32),
        Float32 => (Encoding::Float, 32),
        Uint64 => (Encoding::Uint, 64),
        Sint64 => (Encoding::Sint, 64),
        Float64 => (Encoding::Float, 64),
        Unorm10_10_10_2 => return hlsl_cpu::Format { encoding: Encoding::Unorm, bits: [10, 10, 10, 2] },
        Uint10_10_10_2 => return hlsl_cpu::Format { encoding: Encoding::Uint, bits: [10, 10, 10, 2] },
        Float11_11_10 => return hlsl_cpu::Format { encoding: Encoding::Float, bits: [11, 11, 10, 0] },
    };
    hlsl_cpu::Format::new(encoding, bits, count.into())
}
