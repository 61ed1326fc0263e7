//! Shows the particles of the native example on a canvas.

#[path = "../../gpu/src/bin/particles/scene.rs"]
mod scene;

use wasm_bindgen::prelude::*;
use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};

use self::scene::Scene;

hlsl::hlsl!(mod simulate, file = "../gpu/shaders/particles.hlsl", target = web, defines(SIMULATE));
hlsl::hlsl!(mod draw, file = "../gpu/shaders/particles.hlsl", target = web, shared(simulate::Particle));

#[wasm_bindgen]
pub struct Particles {
    surface: wgpu::Surface<'static>,
    device: wgpu::Device,
    queue: wgpu::Queue,
    scene: Scene,
}

#[wasm_bindgen]
impl Particles {
    pub async fn open(canvas: web_sys::HtmlCanvasElement) -> Result<Particles, JsError> {
        let instance = wgpu::Instance::default();
        let adapter = instance.request_adapter(&Default::default()).await?;
        let needs = Scene::needs();
        needs.check(&adapter)?;
        let (device, queue) = adapter.request_device(&needs.descriptor()).await?;

        let (width, height) = (canvas.width(), canvas.height());
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let config = surface.get_default_config(&adapter, width, height).ok_or_else(|| JsError::new("no format"))?;
        surface.configure(&device, &config);
        let scene = Scene::new(&device, config.format);
        Ok(Self { surface, device, queue, scene })
    }

    pub fn frame(&self) {
        if let Success(frame) | Suboptimal(frame) = self.surface.get_current_texture() {
            self.queue.submit([self.scene.frame(&self.device, 1, &frame.texture)]);
            self.queue.present(frame);
        }
    }
}
