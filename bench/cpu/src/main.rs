//! Times the feature `cpu`: a blur beside the same on Vulkan, that blur as it grows, and a call of a small function.

use std::hint::black_box;
use std::time::{Duration, Instant};

use ash::vk;
use headless::{Gpu, Result};
use hlsl::ash_0_38::{PipelineLayout, ShaderStages};
use hlsl::cpu::{Check, Dispatch, Image, Sampler, uniform};
use hlsl::{Component, Format};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

hlsl::hlsl!(mod blur, file = "../../examples/shaders/blur.comp", bindings = auto);
hlsl::hlsl!(mod brdf, header = "../../tests/cpu/shaders/brdf.hlsli", functions(ggx));
hlsl::hlsl!(mod tent, image_formats(blurred = rgba8unorm), {
    Texture2D<float4> source;
    SamplerState bilinear;
    RWTexture2D<float4> blurred;

    [numthreads(8, 8, 1)] void main(uint2 id : SV_DispatchThreadID) {
        float4 sum = 0;
        for (int tap = 0; tap < 9; tap++)
            sum += source.SampleLevel(bilinear, (id + 2.0 * int2(tap % 3, tap / 3) - 2) / 256, 0);
        blurred[id] = sum / 9;
    }
});

const RGBA8: Format = Format::new(Component::Unorm8, 4);
const WIDTH: u32 = 256;
const CALLS: u32 = 10_000;

/// The least of three runs is taken, since other work only ever adds time.
fn time(mut run: impl FnMut() -> Result) -> Result<Duration> {
    let mut least = Duration::MAX;
    for _ in 0..3 {
        let start = Instant::now();
        run()?;
        least = least.min(start.elapsed());
    }
    Ok(least)
}

fn pixels(height: u32) -> Vec<u32> {
    (0..WIDTH * height).map(|index| index.wrapping_mul(0x9e37_79b9)).collect()
}

fn params() -> blur::Params {
    blur::Params::new([1, 0], 8.0, [1.0; 3])
}

/// Times a dispatch with every check on, and also gives the most memory that it took, in bytes.
fn checked(dispatch: Dispatch, groups: [u32; 3]) -> Result<(Duration, usize)> {
    let dispatch = dispatch.deny(Check::Nan).deny(Check::SameValueRace);
    HEAP.reset_peak_usage();
    let held = HEAP.current_usage();
    let time = time(|| Ok(dispatch.run(groups).map(drop)?))?;
    Ok((time, HEAP.peak_usage() - held))
}

/// Gives the time to make the pipeline and dispatch once, the time of a later dispatch, and the pixels.
fn on_vulkan() -> Result<(Duration, Duration, Vec<[u8; 4]>)> {
    let (gpu, format) = (Gpu::new()?, vk::Format::R8G8B8A8_UNORM);
    let (source, blurred) = (gpu.texture(format, [WIDTH; 2], &pixels(WIDTH))?, gpu.image(format, [WIDTH; 2])?);
    let set = blur::Set0 {
        Params: hlsl::UniformBuffer::new(gpu.buffer(&[params()])?.handle),
        source: hlsl::Texture::new((source.view, vk::ImageLayout::GENERAL)),
        blurred: hlsl::StorageTexture::new(blurred.view),
    };
    let device = &gpu.device;
    // SAFETY: every handle is this device's, and `submit` waits for its commands.
    unsafe {
        let layout = PipelineLayout::new(device, &blur::LAYOUT, &[])?;
        let set = layout.allocate(device, gpu.descriptor_pool(1, &layout.pool_sizes(1))?, &set)?;
        let start = Instant::now();
        let stages = ShaderStages::new(device, &blur::SHADERS, &())?;
        let pipeline = gpu.compute_pipeline(stages.infos()[0], layout.handle)?;
        let dispatch = || {
            gpu.submit(|commands| {
                device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
                layout.bind(device, commands, vk::PipelineBindPoint::COMPUTE, set, &[]);
                device.cmd_dispatch(commands, WIDTH / blur::WORKGROUP_SIZE[0], WIDTH, 1);
            })
        };
        dispatch()?;
        let times = (start.elapsed(), time(dispatch)?);
        stages.destroy(device);
        layout.destroy(device);
        Ok((times.0, times.1, gpu.read_image(blurred)?))
    }
}

fn main() -> Result {
    let (first, later, expected) = on_vulkan()?;
    println!("blur of 33 taps, 256 by 256, on Vulkan: {later:.1?}, or {first:.1?} with making its pipeline");
    for height in [WIDTH / 4, WIDTH, WIDTH * 4] {
        let (source, blurred) =
            (Image::new(RGBA8, [WIDTH, height]).with(&pixels(height)), Image::new(RGBA8, [WIDTH, height]));
        let set = blur::Set0 { Params: uniform(params()), source: source.bind(), blurred: blurred.bind() };
        let (time, bytes) =
            checked(Dispatch::new(&blur::SHADER).set(&set), [WIDTH / blur::WORKGROUP_SIZE[0], height, 1])?;
        println!("blur of 33 taps, 256 by {height}: {time:.1?}, {:.1} MB", bytes as f64 / 1e6);
        if height == WIDTH {
            assert!(
                blurred
                    .to_vec::<u8>()
                    .iter()
                    .zip(expected.as_flattened())
                    .all(|(ours, theirs)| ours.abs_diff(*theirs) <= 1)
            );
            println!("  {:.0} times Vulkan's dispatch", time.div_duration_f64(later));
        }
    }

    let (source, blurred) = (Image::new(RGBA8, [WIDTH; 2]).with(&pixels(WIDTH)), Image::new(RGBA8, [WIDTH; 2]));
    let set =
        tent::Set0 { source: source.bind(), bilinear: hlsl::Sampler::new(Sampler::LINEAR), blurred: blurred.bind() };
    println!(
        "blur of 9 bilinear samples, 256 by 256: {:.1?}",
        checked(Dispatch::new(&tent::SHADER).set(&set), [32, 32, 1])?.0
    );

    let calls = time(|| {
        (0..CALLS).for_each(|_| _ = black_box(brdf::ggx(black_box(0.5), [0.0, 0.0, 1.0])));
        Ok(())
    })?;
    println!("a call of `ggx`: {:.1?}", calls / CALLS);
    Ok(())
}
