//! Moves particles with a compute shader on `wgpu`, and draws them from the same buffer.
//!
//! `examples/browser` shows the same scene on a web page.

#[path = "particles/scene.rs"]
mod scene;

use headless::{Result, WebGpu};
use hlsl_examples::{SIZE, save_png};

use self::scene::Scene;

hlsl::hlsl!(mod simulate, file = "shaders/particles.hlsl", target = web, defines(SIMULATE));
hlsl::hlsl!(mod draw, file = "shaders/particles.hlsl", target = web, shared(simulate::Particle));

fn main() -> Result {
    let (adapter, needs) = (WebGpu::adapter()?, Scene::needs());
    needs.check(&adapter)?;
    let gpu = WebGpu::open(&adapter, &needs.descriptor())?;
    let target = gpu.texture(wgpu::TextureFormat::Rgba8Unorm, SIZE);
    let scene = Scene::new(&gpu.device, target.format());
    gpu.queue.submit([scene.frame(&gpu.device, 200, &target)]);
    save_png("particles", &gpu.read_texture(&target)?)
}
