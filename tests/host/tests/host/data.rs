//! Types for the data that no descriptor names: `Load<T>`, addresses and pointers.

use ash::vk;
use bytemuck::Pod;
use shaders::ash_0_38::Ash;
use shaders::{DescriptorSet, DeviceAddress, Pipeline, PushConstants, StorageBuffer, hlsl};

use crate::changes;
use crate::devices::{Device, OnAsh};

pub fn address<T>(gpu: &OnAsh, buffer: &StorageBuffer<Ash, [T]>) -> DeviceAddress<T> {
    let info = vk::BufferDeviceAddressInfo::default().buffer(buffer.handle().buffer);
    // SAFETY: the buffer is this device's.
    DeviceAddress::new(unsafe { gpu.gpu.device.get_buffer_device_address(&info) })
}

/// Runs one workgroup with one set and push constants.
pub fn dispatch<P: Pipeline, T: Pod>(
    gpu: &OnAsh,
    set: &impl DescriptorSet<Backend = Ash>,
    block: PushConstants<T>,
    value: &T,
) {
    gpu.run(gpu.layout(&P::LAYOUT, &[]), &P::SHADERS[0], &(), |layout, commands| {
        // SAFETY: every handle is this device's.
        unsafe { layout.push(&gpu.gpu.device, commands, block, value) };
        gpu.dispatch_set(layout, commands, set, &[]);
    });
}

#[test]
fn a_struct_has_a_type_for_each_layout_and_the_bound_one_keeps_the_name() {
    hlsl!(mod pull, {
        struct V { float3 position; float3 normal; float2 uv; };
        struct Unreached { float x; };
        ByteAddressBuffer bytes;
        RWStructuredBuffer<float> result;
        float never() { return bytes.Load<Unreached>(0).x; }
        [numthreads(1, 1, 1)] void main() { result[0] = bytes.Load<V>(32).normal.x; }
    });
    hlsl!(mod both, {
        struct V { float3 position; float3 normal; float2 uv; };
        ByteAddressBuffer bytes;
        RWStructuredBuffer<V> result;
        [numthreads(1, 1, 1)] void main() { result[0] = bytes.Load<V>(0); }
    });
    assert_eq!([size_of::<pull::V>(), size_of::<both::V>(), size_of::<both::VBytes>()], [32, 48, 32]);
    let gpu = OnAsh::new();
    let vertices = gpu.storage(&[pull::V::default(), pull::V::new([1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0])]);
    let set = pull::Set0 { bytes: vertices.into_words(), result: gpu.storage(&[0.0]) };
    gpu.dispatch(&pull::LAYOUT, &pull::SHADER, &set);
    assert_eq!(gpu.read(&set.result), [4.0]);
}

#[test]
fn a_linked_list_is_walked_by_typed_addresses() {
    hlsl!(mod list, {
        struct Node;
        typedef vk::BufferPointer<Node> Link;
        struct Weight { float scale; float3 tint; };
        struct Node { uint value; Link next; vk::BufferPointer<Weight> weights[2]; };
        struct Push { Link first; vk::BufferPointer<float4> bias; };
        [[vk::push_constant]] Push push;
        RWStructuredBuffer<float> result;
        [numthreads(1, 1, 1)] void main() {
            result[0] = push.bias.Get().w;
            Link at = push.first;
            do {
                result[0] += at.Get().value * at.Get().weights[1].Get().tint.z;
                at = at.Get().next;
            } while ((uint64_t)at != 0);
        }
    });
    let gpu = OnAsh::new();
    let weights = address(&gpu, &gpu.storage(&[10.0, 100.0].map(|z| list::Weight::new(0.0, [0.0, 0.0, z]))));
    let node = |value, next, weight| {
        let mut node = list::Node::new(value, next, [0; 2]);
        node.set_weights_address(1, weights.offset(weight));
        address(&gpu, &gpu.storage(&[node]))
    };
    let first = node(1, node(2, DeviceAddress::NULL, 1), 0);
    let push = list::Push::new(first, address(&gpu, &gpu.storage(&[[0.0, 0.0, 0.0, 3.0]])));
    assert_eq!((push.first_address(), push.first), (first, first.get()));
    assert_eq!(list::Push::new(0, 0), list::Push::default());
    let set = list::Set0 { result: gpu.storage(&[0.0]) };
    dispatch::<list::Pipeline, _>(&gpu, &set, list::PUSH_CONSTANTS, &push);
    assert_eq!(gpu.read(&set.result), [213.0]);
}

#[test]
fn a_pointee_that_is_too_large_for_the_host_stays_an_integer() {
    hlsl!(mod endless, {
        struct Vertex { float4 position; };
        struct Vertices { [[vk::offset(0x7fffff00)]] Vertex all[2]; };
        struct Push { vk::BufferPointer<Vertices> vertices; };
        [[vk::push_constant]] Push push;
        float4 main(uint i : SV_VertexID) : SV_Position { return push.vertices.Get().all[i].position; }
    });
    const PUSH: endless::Push = endless::Push::new(8);
    assert_eq!(PUSH.vertices, 8);
}

hlsl!(mod types, header = "shaders/types.hlsli", export(Material = byte_address, Light = storage, Light = uniform, far::Light = address));

#[test]
fn a_header_exports_structs_on_request_and_a_shader_shares_them() {
    hlsl!(mod user, shared(types::Material, types::Mode), {
        #include "shaders/types.hlsli"
        ByteAddressBuffer bytes;
        float4 main() : SV_Target { return bytes.Load<Material>(0).mode == Mode::Lit; }
    });
    assert_eq!(
        [size_of::<types::Light>(), size_of::<types::LightUniform>(), size_of::<types::LightPointee>()],
        [12, 48, 4]
    );
    let material: types::Material = user::Material::new([1.0; 3], [2.0; 3], user::Mode::Lit);
    assert_eq!((size_of_val(&material), material.mode), (28, 4));
}

#[test]
fn reload_refuses_a_change_to_loaded_or_pointed_data() {
    let source = "struct V { float a; float last; }; struct W { float b; }; struct P { vk::BufferPointer<W> w; };
        [[vk::push_constant]] P p; RWByteAddressBuffer bytes;
        [numthreads(1, 1, 1)] void main() { bytes.Store(0, bytes.Load<V>(0).a + p.w.Get().b); }";
    assert_eq!(changes(source, "+ p", "- p"), "");
    assert!(
        changes(source, " float last;", "").contains("`V` in a byte-address buffer was 8 bytes, and is now 4 bytes")
    );
    assert!(changes(source, "float b;", "int b;").contains("`W::b` was `float` at byte 0, and is now `int` at byte 0"));
}
