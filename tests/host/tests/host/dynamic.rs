//! Dynamic offsets and push constants.

use ash::vk;
use shaders::ash_0_38::BufferRange;
use shaders::{StorageBuffer, hlsl};

use crate::devices::{Device, OnAsh};

hlsl!(mod windows, bindings = auto, {
    tbuffer Single : register(t0) { uint one; };
    StructuredBuffer<uint> many : register(t1);
    RWStructuredBuffer<uint> result : register(u0);
    [numthreads(1, 1, 1)] void main() { result[0] = one; result[1] = many[1]; }
});

/// Binds a buffer of 0, 1, 2 and so on twice, with these offsets. `size` is that of the array's window.
fn read_at(size: Option<u64>, offsets: [u32; 2]) -> Vec<u32> {
    let gpu = OnAsh::new();
    let buffer = gpu.storage(&(0..256u32).collect::<Vec<_>>()).handle().buffer;
    let many = size.map_or(buffer.into(), |size| BufferRange::new(buffer, 0, size));
    let set = windows::Set0 {
        Single: StorageBuffer::new(buffer),
        many: StorageBuffer::new(many),
        result: gpu.storage(&[0; 2]),
    };
    let layout = gpu.layout(&windows::LAYOUT, &[windows::Set0::SINGLE.dynamic(), windows::Set0::MANY.dynamic()]);
    gpu.run(layout, &windows::SHADER, &(), |layout, commands| gpu.dispatch_set(layout, commands, &set, &offsets));
    gpu.read(&set.result)
}

#[test]
fn a_dynamic_storage_buffer_is_a_window() {
    assert_eq!(read_at(Some(8), [256, 512]), [64, 129]);
    assert_eq!(read_at(None, [256, 0]), [64, 1]);
}

#[test]
#[should_panic = "`many` reaches to the end of its buffer"]
fn an_array_with_no_size_refuses_an_offset() {
    read_at(None, [0, 256]);
}

#[test]
fn push_constants_are_whole_words() {
    hlsl!(mod halves, args = "-enable-16bit-types", {
        struct Push { half a, b, c; };
        [[vk::push_constant]] Push push;
        RWStructuredBuffer<float> result;
        [numthreads(1, 1, 1)] void main() { result[0] = push.a + push.b * push.c; }
    });
    let (gpu, value) = (OnAsh::new(), halves::Push::new(1.0, 2.0, 3.0));
    assert_eq!((halves::PUSH_CONSTANTS.range().size, halves::PUSH_CONSTANTS.bytes(&value).len()), (8, 8));
    let set = halves::Set0 { result: gpu.storage(&[0.0]) };
    gpu.run(gpu.layout(&halves::LAYOUT, &[]), &halves::SHADER, &(), |layout, commands: vk::CommandBuffer| {
        // SAFETY: every handle is this device's.
        unsafe { layout.push(&gpu.gpu.device, commands, halves::PUSH_CONSTANTS, &value) };
        gpu.dispatch_set(layout, commands, &set, &[]);
    });
    assert_eq!(gpu.read(&set.result), [7.0]);
}
