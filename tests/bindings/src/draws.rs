//! Vertex input and linking by semantic, on `ash`.

use ash::vk;
use headless::{Gpu, Raster};
use hlsl_tests::assert_close;
use shaders::ash_0_38::{PipelineLayout, ShaderStages, VertexInput};
use shaders::{Layout, Shader, VertexBuffer, hlsl};

/// A triangle that covers the whole target.
pub const CORNERS: [[f32; 2]; 3] = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]];

/// The one pixel of one triangle.
fn draw(layout: &Layout, shaders: &[Shader], buffers: &[VertexBuffer], contents: &[&[u8]]) -> [f32; 4] {
    const FORMAT: vk::Format = vk::Format::R32G32B32A32_SFLOAT;
    shaders.iter().for_each(|shader| hlsl_tests::validate("", shader.spirv));
    let gpu = Gpu::new().unwrap();
    let (device, target) = (&gpu.device, gpu.image(FORMAT, [1, 1]).unwrap());
    let handles: Vec<_> = contents.iter().map(|bytes| gpu.buffer(bytes).unwrap().handle).collect();
    // SAFETY: every handle is this device's, and `render` waits for its commands.
    unsafe {
        let (layout, stages) =
            (PipelineLayout::new(device, layout, &[]).unwrap(), ShaderStages::new(device, shaders, &()).unwrap());
        let pipeline = gpu
            .graphics_pipeline(
                &stages.infos(),
                &VertexInput::new(buffers).info(),
                layout.handle,
                Raster::triangles(FORMAT),
            )
            .unwrap();
        let record = |commands| {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            device.cmd_bind_vertex_buffers(commands, 0, &handles, &vec![0; handles.len()]);
            device.cmd_draw(commands, 3, 1, 0, 0);
        };
        gpu.render(target, [0.0; 4], record).unwrap();
        stages.destroy(device);
        layout.destroy(device);
    }
    gpu.read_image(target).unwrap()[0]
}

#[test]
fn a_pixel_shader_reads_some_outputs_in_another_order() {
    hlsl!(mod tint, files("shaders/tint.vert", "shaders/tint.frag"), vertex_formats(color = unorm8x4));
    let vertices = CORNERS.map(|corner| tint::VertexInput::new(corner, [255, 0, 51, 0]));
    assert_eq!(
        (size_of::<tint::VertexInput>(), tint::SHADERS[0].spirv, tint::SHADERS[1].spirv),
        (12, tint::vertex::SPIRV, tint::fragment::SPIRV)
    );
    assert_close(
        &draw(&tint::LAYOUT, &tint::SHADERS, tint::VERTEX_BUFFERS, &[bytemuck::cast_slice(&vertices)]),
        &[1.0, 0.0, 0.2, 0.5],
    );
}

#[test]
fn a_matrix_for_each_instance_keeps_its_meaning() {
    hlsl!(mod placed, per_instance(model), {
        [shader("vertex")]
        float4 VS(float2 corner : POSITION, float3x4 model : MODEL, uint id : SV_VertexID, out float3 moved : MOVED) : SV_Position {
            moved = mul(model, float4(1, 2, 3, 1));
            return float4(corner, 0, 1);
        }
        [shader("pixel")] float4 PS(float3 moved : MOVED) : SV_Target { return float4(moved, 1); }
    });
    let model =
        glam::Affine3A::from_rotation_translation(glam::Quat::from_rotation_z(1.0), glam::Vec3::new(4.0, 5.0, 6.0));
    let (vertices, instance) =
        (CORNERS.map(placed::VertexInput::new), placed::InstanceInput::new(model.to_cols_array_2d()));
    let pixel = draw(
        &placed::LAYOUT,
        &placed::SHADERS,
        placed::VERTEX_BUFFERS,
        &[bytemuck::cast_slice(&vertices), bytemuck::bytes_of(&instance)],
    );
    assert_close(&pixel, &model.transform_point3(glam::Vec3::new(1.0, 2.0, 3.0)).extend(1.0).to_array());
}
