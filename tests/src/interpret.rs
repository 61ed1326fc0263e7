//! Runs a compute shader on `hlsl-cpu`, with the inputs that Vulkan got.

use ash::vk;
use bytemuck::Pod;
use headless::Gpu;
use hlsl_core::Shader;
use hlsl_cpu::{
    Address, Compare, Constant, Descriptor, Encoding, Format, Image, Kernel, Resources, Sampler, Settings, SourceMap,
};

use crate::descriptors::{Bindings, Contents};

pub(crate) struct Dispatch<'a> {
    pub bindings: &'a Bindings,
    pub push_constants: &'a [u8],
    pub constants: &'a [[u32; 2]],
    pub groups: [u32; 3],
}

/// What the interpreter left behind.
pub(crate) struct Interpreted(Resources);

impl Dispatch<'_> {
    /// Waves are as wide as those of `gpu`.
    #[track_caller]
    pub fn interpret(&self, shader: &Shader, gpu: &Gpu) -> Interpreted {
        let mut resources = Resources::default();
        for (&binding, elements) in self.bindings {
            let descriptors = elements.iter().map(|it| descriptor(&it.contents, &mut resources)).collect();
            resources.bindings.insert([0, binding], descriptors);
        }
        resources.push_constants = Some(descriptor(&Contents::Buffer(self.push_constants.into()), &mut resources));
        let constants: Vec<_> = self.constants.iter().map(|&[id, bits]| Constant { id, bits: bits.into() }).collect();
        let files: Vec<_> = shader.source_map.files.iter().map(String::as_str).collect();
        let map = SourceMap { files: &files, lines: &shader.source_map.lines, locals: &[] };
        let mut settings = Settings::default();
        settings.wave_size = wave_size(gpu);
        let kernel = Kernel::new(&shader.words, &shader.entry_points[0].name, &constants, map).unwrap();
        kernel.run(self.groups, &mut resources, &settings, &mut |text| println!("{text}")).unwrap();
        Interpreted(resources)
    }
}

impl Interpreted {
    pub fn read<T: Pod>(&self, binding: u32) -> Vec<T> {
        let span = self.0.bindings[&[0, binding]][0].bytes.expect("a buffer or an image");
        self.0.memories[span.memory].bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
    }
}

fn wave_size(gpu: &Gpu) -> u32 {
    let mut waves = vk::PhysicalDeviceSubgroupProperties::default();
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut waves);
    // SAFETY: the device is the instance's.
    unsafe { gpu.instance.get_physical_device_properties2(gpu.physical, &mut properties) };
    waves.subgroup_size
}

fn descriptor(contents: &Contents, resources: &mut Resources) -> Descriptor {
    let image = |format, [width, height]: [u32; 2]| Image {
        format,
        size: [width, height, 1],
        layers: 1,
        levels: 1,
        samples: 1,
    };
    let (bytes, image, sampler) = match *contents {
        Contents::Buffer(ref bytes) => (Some(bytes), None, None),
        Contents::TexelBuffer { format, ref bytes } => {
            let format = stored(format);
            (Some(bytes), Some(image(format, [(bytes.len() / format.bytes()) as u32, 1])), None)
        }
        Contents::Image { format, size, ref bytes } => {
            (Some(bytes), Some(image(stored(format), size)), Some(Sampler::NEAREST))
        }
        Contents::Sampler { filter, compare } => {
            let mut sampler = if filter == vk::Filter::LINEAR { Sampler::LINEAR } else { Sampler::NEAREST };
            sampler.compare = compare.map(comparison);
            (None, None, Some(sampler))
        }
    };
    let (bytes, sampler) =
        (bytes.map(|bytes| resources.add(bytes.clone())), sampler.map(|it| it.address(Address::Repeat)));
    Descriptor { bytes, image, sampler }
}

/// Reads a format from its name, such as `R32G32_SFLOAT`.
fn stored(format: vk::Format) -> Format {
    let name = format!("{format:?}");
    let (channels, encoding) = name.split_once('_').expect("a format's name");
    let widths: Vec<u32> = channels.split(char::is_alphabetic).filter_map(|bits| bits.parse().ok()).collect();
    let encoding = match encoding {
        "SFLOAT" => Encoding::Float,
        "UNORM" => Encoding::Unorm,
        "SNORM" => Encoding::Snorm,
        "UINT" => Encoding::Uint,
        "SINT" => Encoding::Sint,
        _ => panic!("the harness does not know {name}"),
    };
    Format::new(encoding, widths[0], widths.len())
}

fn comparison(op: vk::CompareOp) -> Compare {
    use Compare::*;
    [Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always][op.as_raw() as usize]
}
