//! Descriptor sets on a device: counters, arrays, overrides, constants and sharing.

use ash::vk;
use shaders::{StorageBuffer, UniformBuffer, hlsl};

use crate::devices::{Device, OnAsh};

hlsl!(pub mod frame, header = "shaders/frame.hlsli", bindings = auto);

crate::devices::on_both! {
    #[test]
    fn an_append_buffer_has_a_counter() {
        module!(mod evens, {
            AppendStructuredBuffer<uint> found : register(u0);
            [numthreads(8, 1, 1)] void main(uint id : SV_GroupIndex) { if (id % 2 == 0) found.Append(id); }
        });
        let gpu = Gpu::new();
        let count = gpu.storage(&[0i32]);
        let set = evens::Set0 { found: gpu.storage(&[0; 4]), found_counter: shaders::StorageBuffer::new(count.handle().to_owned()) };
        gpu.dispatch(&evens::LAYOUT, &evens::SHADER, &set);
        assert_eq!((gpu.read(&count), gpu.read(&set.found).iter().sum::<u32>()), (vec![4], 12));
    }

    #[test]
    fn specialization_constants_start_at_the_shaders_defaults() {
        module!(mod tuned, {
            [[vk::constant_id(3)]] const float gain = 0.5;
            [[vk::constant_id(1)]] const bool negate = false;
            [[vk::constant_id(20)]] const int bias = -2;
            RWStructuredBuffer<float> result;
            [numthreads(1, 1, 1)] void main() { result[0] = (negate ? -gain : gain) + bias * 2; }
        });
        assert_eq!(tuned::Specialization::default(), tuned::Specialization { gain: 0.5, negate: false, bias: -2 });
        let gpu = Gpu::new();
        let set = tuned::Set0 { result: gpu.storage(&[0.0]) };
        gpu.dispatch_with(&tuned::LAYOUT, &tuned::SHADER, &tuned::Specialization { gain: 3.0, negate: true, ..Default::default() }, &set);
        assert_eq!(gpu.read(&set.result), [-7.0]);
    }
}

#[test]
fn dynamic_offsets_and_bindless_capacities_are_overrides() {
    hlsl!(mod table, bindings = auto, {
        cbuffer Choice : register(b0) { uint index; };
        StructuredBuffer<uint> inputs[] : register(t0);
        RWStructuredBuffer<uint> result : register(u0);
        struct Push { uint bias; };
        [[vk::push_constant]] Push push;
        [numthreads(1, 1, 1)] void main() { result[0] = inputs[index][0] + push.bias; }
    });
    let gpu = OnAsh::new();
    let choices = gpu.storage(&std::array::from_fn::<_, 32, _>(|place| table::Choice::new(place as u32 / 16)));
    let inputs = [gpu.storage(&[10]), gpu.storage(&[20])];
    let set = table::Set0 { Choice: UniformBuffer::new(*choices.handle()), inputs: &inputs, result: gpu.storage(&[0]) };
    let layout = gpu.layout(&table::LAYOUT, &[table::Set0::CHOICE.dynamic(), table::Set0::INPUTS.capacity(8)]);
    assert!(
        layout
            .pool_sizes(2)
            .iter()
            .any(|size| (size.ty, size.descriptor_count) == (vk::DescriptorType::STORAGE_BUFFER, 16))
    );
    gpu.run(layout, &table::SHADER, &(), |layout, commands| {
        // SAFETY: every handle is this device's.
        unsafe { layout.push(&gpu.gpu.device, commands, table::PUSH_CONSTANTS, &table::Push::new(3)) };
        gpu.dispatch_set(layout, commands, &set, &[256]);
    });
    assert_eq!(gpu.read(&set.result), [23]);
}

#[test]
fn a_heap_holds_any_resource_of_the_kinds_that_are_taken_from_it() {
    hlsl!(mod heap, {
        [numthreads(1, 1, 1)] void main() {
            ByteAddressBuffer input = ResourceDescriptorHeap[1];
            RWStructuredBuffer<float> output = ResourceDescriptorHeap[0];
            output[0] = input.Load(0);
        }
    });
    let gpu = OnAsh::new();
    let output: StorageBuffer<_, [f32]> = gpu.storage(&[0.0]);
    gpu.dispatch(
        &heap::LAYOUT,
        &heap::SHADER,
        &heap::Set0 { ResourceDescriptorHeap: &[output.into(), gpu.storage(&[5u32]).into()] },
    );
    assert_eq!(gpu.read(&output), [5.0]);
}

hlsl!(mod lit, bindings = auto, shared(frame::Set0, self::frame::Light), {
    #include "shaders/frame.hlsli"
    struct Lamps { Light lamps[2]; };
    ConstantBuffer<Lamps> room : register(b0, space1);
    float4 main() : SV_Target { return time * room.lamps[1].power; }
});

#[test]
fn shared_sets_and_structs_are_the_headers_own() {
    let _: fn(frame::Set0) -> lit::Set0 = |set| set;
    let lamps = lit::Lamps::new([frame::Light::new([0.0; 3], 1.0); 2]);
    assert_eq!(lamps.lamps[1].power, 1.0);
    assert_eq!(lit::LAYOUT.sets[0], frame::Set0::LAYOUT);
    assert_eq!(frame::Set0::SKY.stages, shaders::Stages::ALL);
}

#[test]
#[should_panic(expected = "this layout was made for another module's set")]
fn a_set_does_not_fit_another_modules_layout() {
    hlsl!(mod other, { RWStructuredBuffer<uint> result; [numthreads(1, 1, 1)] void main() { result[0] = 1; } });
    let gpu = OnAsh::new();
    gpu.dispatch(&frame::LAYOUT, &other::SHADER, &other::Set0 { result: gpu.storage(&[0]) });
}

#[test]
fn a_part_of_a_buffer_is_bound() {
    hlsl!(mod count, target = wgpu, {
        RWStructuredBuffer<uint> values;
        [numthreads(1, 1, 1)] void main() { uint length, stride; values.GetDimensions(length, stride); values[0] = length; }
    });
    fn check<D: Device>(
        part: impl Fn(&<D::Backend as shaders::Backend>::Buffer) -> <D::Backend as shaders::Backend>::Buffer,
    ) {
        let gpu = D::new();
        let all = gpu.storage(&[0_u32; 128]);
        let set = count::Set0 { values: shaders::StorageBuffer::new(part(all.handle())) };
        gpu.dispatch(&count::LAYOUT, &count::SHADER, &set);
        assert_eq!(gpu.read(&all)[63..66], [0, 3, 0]);
    }
    check::<OnAsh>(|all| shaders::ash_0_38::BufferRange::new(all.buffer, 256, 12));
    #[cfg(feature = "wgpu")]
    check::<crate::devices::OnWgpu>(|all| shaders::wgpu_31::BufferRange::new(all.buffer.clone(), 256, 12));
}
