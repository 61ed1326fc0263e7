//! A widget that a shader paints, and controls for its constant buffer.

use eframe::egui;
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, RenderState};
use hlsl::wgpu_30::{BindGroup, Module, Pass, PipelineLayout, Wgpu, uniform_buffer};

hlsl::hlsl!(mod rings, file = "shaders/rings.hlsl", target = web);

fn main() -> eframe::Result {
    eframe::run_native(
        "Rings",
        Default::default(),
        Box::new(|context| Ok(Box::new(App::new(context.wgpu_render_state.as_ref().ok_or("eframe has no wgpu")?)))),
    )
}

struct App {
    look: rings::Look,
    buffer: hlsl::UniformBuffer<Wgpu, rings::Look>,
    queue: wgpu::Queue,
    painter: Painter,
}

impl App {
    fn new(RenderState { device, queue, target_format, .. }: &RenderState) -> Self {
        let look = rings::Look::new([1.0, 0.5, 0.25], 4.0);
        let buffer = uniform_buffer(device, &look);
        let layout = PipelineLayout::new(device, &rings::LAYOUT, &[]);
        let group = layout.bind_group(device, &rings::Set0 { Look: buffer.clone() });
        let [vertex, fragment] = rings::SHADERS.map(|shader| Module::new(device, &shader, &()));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout.handle),
            vertex: vertex.vertex_state(&[]),
            fragment: Some(fragment.fragment_state(&[Some((*target_format).into())])),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { look, buffer, queue: queue.clone(), painter: Painter { pipeline, group } }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        egui::CentralPanel::default().show(ui, |ui| {
            ui.add(egui::Slider::new(&mut self.look.rings, 1.0..=16.0).text("rings"));
            ui.color_edit_button_rgb(&mut self.look.color);
            self.buffer.write(&self.queue, &self.look);
            let (_, rectangle) = ui.allocate_space(egui::Vec2::splat(320.0));
            ui.painter().add(Callback::new_paint_callback(rectangle, self.painter.clone()));
        });
    }
}

#[derive(Clone)]
struct Painter {
    pipeline: wgpu::RenderPipeline,
    group: BindGroup,
}

impl CallbackTrait for Painter {
    fn paint(&self, _: egui::PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, _: &CallbackResources) {
        pass.set_pipeline(&self.pipeline);
        pass.bind(&self.group, &[]);
        pass.draw(0..3, 0..1);
    }
}
