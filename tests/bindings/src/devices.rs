//! Runs a generated compute shader on either library, so that one test serves both.

use ash::vk;
use bytemuck::Pod;
use headless::{Buffer, Gpu};
use shaders::ash_0_38::{Ash, PipelineLayout, ShaderStages};
use shaders::{Backend, DescriptorSet, Layout, Shader, Specialize, StorageBuffer, UniformBuffer};

pub trait Device {
    type Backend: Backend;

    fn new() -> Self;
    fn uniform<T: Pod>(&self, contents: T) -> UniformBuffer<Self::Backend, T>;
    fn storage<T: Pod>(&self, elements: &[T]) -> StorageBuffer<Self::Backend, [T]>;
    fn read<T: Pod>(&self, buffer: &StorageBuffer<Self::Backend, [T]>) -> Vec<T>;

    /// One workgroup.
    fn dispatch_with(
        &self,
        layout: &Layout,
        shader: &Shader,
        constants: &dyn Specialize,
        set: &impl DescriptorSet<Backend = Self::Backend>,
    );

    fn dispatch(&self, layout: &Layout, shader: &Shader, set: &impl DescriptorSet<Backend = Self::Backend>) {
        self.dispatch_with(layout, shader, &(), set);
    }
}

pub struct OnAsh {
    pub gpu: Gpu,
    buffers: std::cell::RefCell<Vec<Buffer>>,
}

impl OnAsh {
    fn buffer<T: Pod>(&self, contents: &[T]) -> vk::Buffer {
        let buffer = self.gpu.buffer(contents).unwrap();
        self.buffers.borrow_mut().push(buffer);
        buffer.handle
    }

    /// Binds a compute shader with `layout`, which is destroyed afterwards, and submits what `record` records.
    pub fn run(
        &self,
        layout: PipelineLayout,
        shader: &Shader,
        constants: &dyn Specialize,
        record: impl FnOnce(&PipelineLayout, vk::CommandBuffer),
    ) {
        hlsl_tests::validate("-fvk-use-scalar-layout", shader.spirv);
        let device = &self.gpu.device;
        // SAFETY: every handle is this device's, and `submit` waits for its commands.
        unsafe {
            let stages = ShaderStages::new(device, &[*shader], constants).unwrap();
            let pipeline = self.gpu.compute_pipeline(stages.infos()[0], layout.handle).unwrap();
            let record = |commands| {
                device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
                record(&layout, commands);
            };
            self.gpu.submit(record).unwrap();
            stages.destroy(device);
            layout.destroy(device);
        }
    }

    /// Allocates `set`, binds it and dispatches one workgroup.
    pub fn dispatch_set(
        &self,
        layout: &PipelineLayout,
        commands: vk::CommandBuffer,
        set: &impl DescriptorSet<Backend = Ash>,
        offsets: &[u32],
    ) {
        let (device, pool) = (&self.gpu.device, self.gpu.descriptor_pool(1, &layout.pool_sizes(1)).unwrap());
        // SAFETY: every handle is this device's.
        unsafe {
            layout.bind(
                device,
                commands,
                vk::PipelineBindPoint::COMPUTE,
                layout.allocate(device, pool, set).unwrap(),
                offsets,
            );
            device.cmd_dispatch(commands, 1, 1, 1);
        }
    }

    pub fn layout(&self, layout: &Layout, overrides: &[shaders::Binding]) -> PipelineLayout {
        // SAFETY: the device has every feature that it can have.
        unsafe { PipelineLayout::new(&self.gpu.device, layout, overrides) }.unwrap()
    }
}

impl Device for OnAsh {
    type Backend = Ash;

    fn new() -> Self {
        Self { gpu: Gpu::new().unwrap(), buffers: Default::default() }
    }

    fn uniform<T: Pod>(&self, contents: T) -> UniformBuffer<Ash, T> {
        UniformBuffer::new(self.buffer(&[contents]))
    }

    fn storage<T: Pod>(&self, elements: &[T]) -> StorageBuffer<Ash, [T]> {
        StorageBuffer::new(self.buffer(elements))
    }

    fn read<T: Pod>(&self, buffer: &StorageBuffer<Ash, [T]>) -> Vec<T> {
        self.gpu
            .read(*self.buffers.borrow().iter().find(|known| known.handle == buffer.handle().buffer).unwrap())
            .unwrap()
    }

    fn dispatch_with(
        &self,
        layout: &Layout,
        shader: &Shader,
        constants: &dyn Specialize,
        set: &impl DescriptorSet<Backend = Ash>,
    ) {
        self.run(self.layout(layout, &[]), shader, constants, |layout, commands| {
            self.dispatch_set(layout, commands, set, &[])
        });
    }
}

#[cfg(feature = "wgpu")]
pub use self::web::OnWgpu;

#[cfg(feature = "wgpu")]
mod web {
    use shaders::wgpu_31::{Module, Pass, PipelineLayout, Wgpu, storage_buffer, uniform_buffer};

    use super::*;

    pub struct OnWgpu(pub headless::WebGpu);

    impl Device for OnWgpu {
        type Backend = Wgpu;

        fn new() -> Self {
            Self(headless::WebGpu::new().unwrap())
        }

        fn uniform<T: Pod>(&self, contents: T) -> UniformBuffer<Wgpu, T> {
            uniform_buffer(&self.0.device, &contents)
        }

        fn storage<T: Pod>(&self, elements: &[T]) -> StorageBuffer<Wgpu, [T]> {
            storage_buffer(&self.0.device, elements, wgpu::BufferUsages::empty())
        }

        fn read<T: Pod>(&self, buffer: &StorageBuffer<Wgpu, [T]>) -> Vec<T> {
            self.0.read(&buffer.handle().buffer).unwrap()
        }

        fn dispatch_with(
            &self,
            layout: &Layout,
            shader: &Shader,
            constants: &dyn Specialize,
            set: &impl DescriptorSet<Backend = Wgpu>,
        ) {
            hlsl_tests::validate("-fspv-target-env=wgpu", shader.spirv);
            let device = &self.0.device;
            let (layout, mut encoder) =
                (PipelineLayout::new(device, layout, &[]), device.create_command_encoder(&Default::default()));
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&Module::new(device, shader, constants).compute_pipeline(device, &layout));
            pass.bind(&layout.bind_group(device, set), &[]);
            pass.dispatch_workgroups(1, 1, 1);
            drop(pass);
            self.0.queue.submit([encoder.finish()]);
        }
    }
}

/// Defines the tests in `$body` twice. There, `module!` is the macro with that library's target, and `Gpu` its device.
macro_rules! on_both {
    (@one $dollar:tt $name:ident, $device:ident, ($($target:tt)*), $($body:tt)*) => {
        mod $name {
            use $crate::devices::{Device, $device as Gpu};

            macro_rules! module {
                ($dollar($dollar arguments:tt)*) => { shaders::hlsl!($($target)*, $dollar($dollar arguments)*); };
            }

            $($body)*
        }
    };
    ($($body:tt)*) => {
        $crate::devices::on_both!(@one $ on_ash, OnAsh, (bindings = auto), $($body)*);
        #[cfg(feature = "wgpu")]
        $crate::devices::on_both!(@one $ on_wgpu, OnWgpu, (target = wgpu), $($body)*);
    };
}
pub(crate) use on_both;
