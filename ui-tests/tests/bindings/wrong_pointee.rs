hlsl::hlsl!(mod draw, {
    struct Vertex { float4 position; };
    struct Light { float4 color; };
    struct Push { vk::BufferPointer<Vertex> vertex; vk::BufferPointer<Light> light; };
    [[vk::push_constant]] Push push;
    float4 main() : SV_Position { return push.vertex.Get().position * push.light.Get().color; }
});

fn main() {
    let light = hlsl::DeviceAddress::<draw::Light>::new(0x1000);
    let mut push = draw::Push::new(light, light);
    push.set_vertex_address(light);
}
