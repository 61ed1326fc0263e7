//! Draws with a compute shader that is compiled again at run time. With `--watch`, it draws each time that is saved.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use ash::vk;
use headless::{Gpu, Result};
use hlsl::ash_0_38::{DeviceNeeds, PipelineLayout, ShaderStages};
use hlsl_examples::{FORMAT, SIZE, open, save_png};

hlsl::hlsl!(mod rings, file = "shaders/rings.comp");

fn main() -> Result {
    let gpu = open(DeviceNeeds::of(&[rings::REQUIRES]))?;
    loop {
        let files = match rings::reload() {
            Ok(reloaded) => {
                draw(&gpu, &reloaded.shaders())?;
                reloaded.files().to_vec()
            }
            // It is an error in the HLSL, or a change that `rings::Set0` and `rings::Picture` do not fit.
            Err(error) => {
                eprintln!("{error}");
                draw(&gpu, &rings::SHADERS)?;
                error.files().to_vec()
            }
        };
        if !std::env::args().any(|argument| argument == "--watch") {
            return Ok(());
        }
        wait_for_change(&files);
    }
}

fn draw(gpu: &Gpu, shaders: &[hlsl::Shader]) -> Result {
    let (device, canvas) = (&gpu.device, gpu.image(FORMAT, SIZE)?);
    let picture = rings::Picture::new(SIZE.map(|extent| extent as f32 / 2.0), 12.0);
    let [width, height, _] = rings::WORKGROUP_SIZE;
    // SAFETY: every handle is this device's, and `submit` waits for its commands.
    unsafe {
        let layout = PipelineLayout::new(device, &rings::LAYOUT, &[])?;
        let pool = gpu.descriptor_pool(1, &layout.pool_sizes(1))?;
        let set = layout.allocate(device, pool, &rings::Set0 { canvas: hlsl::StorageTexture::new(canvas.view) })?;
        let stages = ShaderStages::new(device, shaders, &())?;
        let pipeline = gpu.compute_pipeline(stages.infos()[0], layout.handle)?;
        gpu.submit(|commands| {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            layout.bind(device, commands, vk::PipelineBindPoint::COMPUTE, set, &[]);
            layout.push(device, commands, rings::PUSH_CONSTANTS, &picture);
            device.cmd_dispatch(commands, SIZE[0] / width, SIZE[1] / height, 1);
        })?;
        stages.destroy(device);
        layout.destroy(device);
    }
    save_png("reload", &gpu.read_image(canvas)?)
}

fn wait_for_change(files: &[PathBuf]) {
    let times =
        || -> Vec<Option<SystemTime>> { files.iter().map(|path| path.metadata().ok()?.modified().ok()).collect() };
    let before = times();
    while times() == before {
        std::thread::sleep(Duration::from_millis(100));
    }
}
