//! Traces balls on a floor with a ray pipeline on `ash`. Each instance has its paint in its own shader record.

use ash::khr::ray_tracing_pipeline;
use ash::vk;
use glam::{Mat4, Vec3};
use headless::{Instance, Result};
use hlsl::ash_0_38::{DeviceNeeds, ImageView, PipelineLayout, ShaderBindingTable, ShaderStages, ray_group_infos};
use hlsl_examples::{FORMAT, SIZE, frame, open, save_png, sunny_frame, uniform};

hlsl::hlsl!(
    mod rays,
    file = "shaders/rays.hlsl",
    hit_groups(floor(tiles), ball(polished, unit_sphere)),
    image_formats(picture = rgba8unorm),
    bindings = auto,
    shared(frame::Set0),
);

fn main() -> Result {
    let gpu = open(DeviceNeeds::of(&[rays::REQUIRES]))?;
    let (device, point) = (&gpu.device, vk::PipelineBindPoint::RAY_TRACING_KHR);
    let api = ray_tracing_pipeline::Device::new(&gpu.instance, device);

    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let floor = (gpu.triangles(&corners.map(|[x, z]| [x, 0.0, z]))?, rays::hit_groups::FLOOR);
    let ball = (gpu.procedural([[-1.0; 3], [1.0; 3]])?, rays::hit_groups::BALL);
    let things = [
        (floor, [0.0, -1.0, 0.0], 8.0, rays::Paint::new([0.6, 0.6, 0.6], 0.1)),
        (ball, [-2.6, 0.0, 0.0], 1.0, rays::Paint::new([0.9, 0.1, 0.05], 0.05)),
        (ball, [0.0, 0.3, -1.0], 1.3, rays::Paint::new([1.0, 1.0, 1.0], 0.9)),
        (ball, [2.4, -0.2, 0.8], 0.8, rays::Paint::new([0.05, 0.6, 0.1], 0.05)),
    ];
    let sunny = sunny_frame(Vec3::new(0.0, 2.0, 9.0));
    let lens = rays::Lens::new(Mat4::from(sunny.view_projection).inverse());
    let target = gpu.image(FORMAT, SIZE)?;

    // SAFETY: every handle is this device's, and `submit` waits for its commands.
    unsafe {
        let layout = PipelineLayout::new(device, &rays::LAYOUT, &[])?;
        let stages = ShaderStages::new(device, &rays::SHADERS, &())?;
        let pipeline = gpu.ray_pipeline(&stages.infos(), &ray_group_infos(&rays::RAY_GROUPS), layout.handle)?;
        stages.destroy(device);

        let mut table = ShaderBindingTable::new(&api, &gpu.ray_properties(), pipeline, &rays::RAY_GROUPS)?;
        let instances = things.map(|((shape, group), [x, y, z], scale, paint)| {
            let record = table.add_hit_record(group);
            table.set_data(record, &paint);
            let transform = [[scale, 0.0, 0.0, x], [0.0, scale, 0.0, y], [0.0, 0.0, scale, z]];
            Instance { shape, transform, id: 0, hit_record: record.index }
        });
        let [generation, miss, hit, callable] =
            table.regions(gpu.address(gpu.ray_buffer(table.bytes())?), rays::camera::RECORD);

        let per_frame = frame::Set0 { Frame: uniform(&gpu, sunny)? };
        let own = rays::Set1 {
            scene: hlsl::AccelerationStructure::new(gpu.scene(&instances)?),
            picture: hlsl::StorageTexture::new(ImageView::with_format(target.view, target.format)),
        };
        let pool = gpu.descriptor_pool(2, &layout.pool_sizes(1))?;
        let sets = [layout.allocate(device, pool, &per_frame)?, layout.allocate(device, pool, &own)?];
        gpu.submit(|commands| {
            device.cmd_bind_pipeline(commands, point, pipeline);
            for set in sets {
                layout.bind(device, commands, point, set, &[]);
            }
            layout.push(device, commands, rays::PUSH_CONSTANTS, &lens);
            api.cmd_trace_rays(commands, &generation, &miss, &hit, &callable, SIZE[0], SIZE[1], 1);
        })?;
        layout.destroy(device);
    }
    save_png("rays", &gpu.read_image(target)?)
}
