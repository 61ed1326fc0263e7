//! Paints a sunset with a compute shader, and saves it as `sunset.png`.

use std::error::Error;

use hlsl::wgpu_31::{DeviceNeeds, Module, Pass, PipelineLayout, storage_buffer, uniform_buffer};
use wgpu::BufferUsages;

hlsl::hlsl!(mod sunset, file = "shaders/sunset.comp", target = wgsl);

const WIDTH: u32 = 640;
const HEIGHT: u32 = 360;

fn main() -> Result<(), Box<dyn Error>> {
    // Open a device that has what the shader needs.
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let needs = DeviceNeeds::default().pipeline::<sunset::Pipeline>(&[]);
    let (device, queue) = pollster::block_on(adapter.request_device(&needs.descriptor()))?;

    // Make the pipeline. Its layout comes from the shader.
    let layout = PipelineLayout::new(&device, &sunset::LAYOUT, &[]);
    let pipeline = Module::new(&device, &sunset::SHADER, &()).compute_pipeline(&device, &layout);

    // Give it its resources. `Scene` is the cbuffer, and `Set0` has a field for each binding.
    let scene = uniform_buffer(&device, &sunset::Scene::new([WIDTH, HEIGHT], 0.22, [1.0, 0.85, 0.4]));
    let pixels = storage_buffer(&device, &vec![0; (WIDTH * HEIGHT) as usize], BufferUsages::empty());
    let group = layout.bind_group(&device, &sunset::Set0 { Scene: scene, pixels: pixels.clone() });

    // Run it once for each pixel.
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.bind(&group, &[]);
    let [across, down, _] = sunset::WORKGROUP_SIZE;
    pass.dispatch_workgroups(WIDTH.div_ceil(across), HEIGHT.div_ceil(down), 1);
    drop(pass);

    // The rest is plain wgpu: copy the pixels to where the CPU can read them, and wait.
    let pixels = &pixels.handle().buffer;
    let (size, usage) = (pixels.size(), BufferUsages::COPY_DST | BufferUsages::MAP_READ);
    let copy = device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    encoder.copy_buffer_to_buffer(pixels, 0, &copy, 0, size);
    queue.submit([encoder.finish()]);
    copy.map_async(wgpu::MapMode::Read, .., |mapped| mapped.expect("a new buffer can be mapped"));
    device.poll(wgpu::PollType::wait_indefinitely())?;

    let mut png = png::Encoder::new(std::fs::File::create("sunset.png")?, WIDTH, HEIGHT);
    png.set_color(png::ColorType::Rgba);
    png.write_header()?.write_image_data(&copy.get_mapped_range(..)?)?;
    Ok(())
}
