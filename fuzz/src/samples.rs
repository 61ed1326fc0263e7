//! Makes up the buffers, images and samplers for a shader to run on.

use hlsl_core::reflect::{Contents, Count, Data, DataKind, Dimension, Reflection, Scalar};
use hlsl_cpu::{Descriptor, Encoding, Format, Image, Resources, Sampler};
use hlsl_tests::Random;

/// How many elements each buffer has.
const ELEMENTS: u32 = 256;
/// How many elements of an array of descriptors are bound, at most.
const DESCRIPTORS: u32 = 16;
/// Larger elements make a run slow.
const LARGEST_ELEMENT: u32 = 1024;

/// Resources for all that the shader declares, filled with small numbers.
pub fn resources(reflection: &Reflection) -> Option<Resources> {
    let mut filler = Filler { reflection, random: Random(1), resources: Resources::default() };
    for descriptor in &reflection.descriptors {
        let count = match descriptor.count {
            Count::One => 1,
            Count::Array(count) => count.min(DESCRIPTORS),
            _ => DESCRIPTORS,
        };
        let elements =
            (0..count).map(|_| filler.descriptor(&descriptor.resources[0].contents)).collect::<Option<_>>()?;
        filler.resources.bindings.insert([descriptor.set, descriptor.binding], elements);
    }
    if let Some(block) = reflection.push_constants.first() {
        filler.resources.push_constants = Some(filler.buffer(&block.data, block.data.size, 1)?);
    }
    Some(filler.resources)
}

/// How many channels a format such as `rg32f` has.
fn channels_of(format: &str) -> usize {
    let named = |channel: &char| format.to_lowercase().contains(*channel);
    "rgba".chars().filter(named).count()
}

struct Filler<'r> {
    reflection: &'r Reflection,
    random: Random,
    resources: Resources,
}

impl Filler<'_> {
    fn descriptor(&mut self, contents: &Contents) -> Option<Descriptor> {
        match contents {
            Contents::Single(data) => self.buffer(data, data.size, 1),
            Contents::Elements { element, stride, .. } => self.buffer(element, *stride, ELEMENTS),
            Contents::Sampler { .. } => Some(Descriptor { sampler: Some(Sampler::LINEAR), ..Default::default() }),
            Contents::Image(image) => {
                let (encoding, scalar) = match image.texel {
                    Scalar::F16 | Scalar::F32 => (Encoding::Float, Scalar::F32),
                    Scalar::I16 | Scalar::I32 => (Encoding::Sint, Scalar::I32),
                    Scalar::U16 | Scalar::U32 => (Encoding::Uint, Scalar::U32),
                    _ => return None,
                };
                let (size, faces) = match image.dimension {
                    Dimension::D1 | Dimension::Buffer => ([ELEMENTS, 1, 1], 1),
                    Dimension::D3 => ([8, 8, 4], 1),
                    Dimension::Cube => ([4, 4, 1], 6),
                    _ => ([16, 16, 1], 1),
                };
                let channels = image.format.as_deref().map_or(4, channels_of);
                let (format, layers) = (Format::new(encoding, 32, channels), faces << u32::from(image.arrayed));
                let image = Image { format, size, layers, levels: 1, samples: 1 };
                let mut bytes = vec![0; image.texels_before(1) * format.bytes()];
                self.scalars(scalar, &mut bytes);
                let bytes = Some(self.resources.add(bytes));
                Some(Descriptor { bytes, image: Some(image), sampler: Some(Sampler::LINEAR) })
            }
            _ => None,
        }
    }

    fn buffer(&mut self, element: &Data, stride: u32, count: u32) -> Option<Descriptor> {
        if !(1..=LARGEST_ELEMENT).contains(&stride) {
            return None;
        }
        let mut bytes = vec![0; (stride * count) as usize];
        bytes.chunks_mut(stride as usize).for_each(|bytes| self.data(element, bytes));
        Some(Descriptor { bytes: Some(self.resources.add(bytes)), ..Default::default() })
    }

    fn data(&mut self, data: &Data, bytes: &mut [u8]) {
        match &data.kind {
            DataKind::Struct(index) => {
                for member in &self.reflection.structs[*index].members {
                    self.data(&member.data, bytes.get_mut(member.offset as usize..).unwrap_or_default());
                }
            }
            DataKind::Array { element, length, stride, .. } if *stride > 0 => {
                bytes.chunks_mut(*stride as usize).take(*length as usize).for_each(|bytes| self.data(element, bytes));
            }
            _ => {
                let size = bytes.len().min(data.size as usize);
                self.scalars(data.scalar().unwrap_or(Scalar::U32), &mut bytes[..size]);
            }
        }
    }

    /// Floats are quarters, with which most arithmetic is exact. Integers are small enough to be indices.
    fn scalars(&mut self, scalar: Scalar, bytes: &mut [u8]) {
        for bytes in bytes.chunks_exact_mut(scalar.size() as usize) {
            let float = self.random.pick(&[0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, -0.5, -2.0]);
            let bits = match scalar {
                Scalar::F16 => self.random.pick(&[0x3400, 0x3800, 0x3c00, 0x3e00, 0x4000, 0xb800]),
                Scalar::F32 => (float as f32).to_bits().into(),
                Scalar::F64 => f64::to_bits(float),
                Scalar::I16 | Scalar::I32 | Scalar::I64 => self.random.pick(&[0, 1, 1, 2, 3, 5, -1, -3_i64]) as u64,
                _ => self.random.pick(&[0, 1, 1, 2, 3, 7]),
            };
            bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]);
        }
    }
}
