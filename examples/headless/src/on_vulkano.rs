//! The same plumbing on `vulkano`: a device, its allocators, buffers, images and one-off command buffers.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use vulkano::buffer::{Buffer, BufferContents, BufferCreateInfo, BufferUsage, Subbuffer};
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{
    AutoCommandBufferBuilder, CommandBufferUsage, CopyImageToBufferInfo, PrimaryAutoCommandBuffer,
    PrimaryCommandBufferAbstract,
};
use vulkano::descriptor_set::allocator::StandardDescriptorSetAllocator;
use vulkano::device::{Device, DeviceCreateInfo, DeviceExtensions, DeviceFeatures, Queue, QueueCreateInfo};
use vulkano::format::Format;
use vulkano::image::view::ImageView;
use vulkano::image::{Image, ImageCreateInfo, ImageUsage};
use vulkano::instance::debug::{
    DebugUtilsMessageSeverity, DebugUtilsMessageType, DebugUtilsMessenger, DebugUtilsMessengerCallback,
    DebugUtilsMessengerCreateInfo,
};
use vulkano::instance::{Instance, InstanceCreateInfo};
use vulkano::memory::allocator::{AllocationCreateInfo, MemoryTypeFilter, StandardMemoryAllocator};
use vulkano::sync::GpuFuture;

use crate::Result;
use crate::device::{VALIDATION_LAYER, VALIDATION_VARIABLE};

/// What commands are recorded into.
pub type Commands = AutoCommandBufferBuilder<PrimaryAutoCommandBuffer>;

/// A `vulkano` device and its first queue.
pub struct VulkanoGpu {
    /// The device.
    pub device: Arc<Device>,
    /// What allocates descriptor sets.
    pub sets: Arc<StandardDescriptorSetAllocator>,
    memory: Arc<StandardMemoryAllocator>,
    queue: Arc<Queue>,
    /// How many messages the validation layer has given.
    messages: Arc<AtomicUsize>,
    _messenger: Option<DebugUtilsMessenger>,
}

impl VulkanoGpu {
    /// Opens the first adapter, with just these extensions and features.
    pub fn new(enabled_extensions: DeviceExtensions, enabled_features: DeviceFeatures) -> Result<Self> {
        let validate = std::env::var_os(VALIDATION_VARIABLE).is_some();
        let mut info = InstanceCreateInfo::default();
        info.enabled_layers.extend(validate.then(|| VALIDATION_LAYER.to_string_lossy().into_owned()));
        info.enabled_extensions.ext_debug_utils = validate;
        let instance = Instance::new(vulkano::VulkanLibrary::new()?, info)?;
        let messages = Arc::default();
        let _messenger = validate.then(|| create_messenger(&instance, Arc::clone(&messages))).transpose()?;
        let physical = instance.enumerate_physical_devices()?.next().ok_or("Vulkan has no adapter")?;
        let queue_create_infos = vec![QueueCreateInfo::default()];
        let info = DeviceCreateInfo { queue_create_infos, enabled_extensions, enabled_features, ..Default::default() };
        let (device, mut queues) = Device::new(physical, info)?;
        Ok(Self {
            sets: Arc::new(StandardDescriptorSetAllocator::new(device.clone(), Default::default())),
            memory: Arc::new(StandardMemoryAllocator::new_default(device.clone())),
            queue: queues.next().ok_or("the device has no queue")?,
            device,
            messages,
            _messenger,
        })
    }

    /// A host-visible buffer that holds `elements`.
    pub fn buffer<T: BufferContents + Copy>(&self, elements: &[T]) -> Result<Subbuffer<[T]>> {
        use BufferUsage as Usage;
        let usage = Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER | Usage::VERTEX_BUFFER | Usage::TRANSFER_DST;
        let info = BufferCreateInfo { usage, ..Default::default() };
        let place =
            AllocationCreateInfo { memory_type_filter: MemoryTypeFilter::HOST_RANDOM_ACCESS, ..Default::default() };
        Ok(Buffer::from_iter(self.memory.clone(), info, place, elements.iter().copied())?)
    }

    /// An image that can be sampled, stored to, drawn to and read. Its contents are undefined.
    pub fn image(&self, format: Format, [width, height]: [u32; 2]) -> Result<Arc<ImageView>> {
        let usage = ImageUsage::SAMPLED | ImageUsage::STORAGE | ImageUsage::COLOR_ATTACHMENT | ImageUsage::TRANSFER_SRC;
        let info = ImageCreateInfo { format, extent: [width, height, 1], usage, ..Default::default() };
        Ok(ImageView::new_default(Image::new(self.memory.clone(), info, Default::default())?)?)
    }

    /// The texels of an image that has four bytes for each, row by row.
    pub fn read_image(&self, view: &ImageView) -> Result<Vec<[u8; 4]>> {
        let [width, height, _] = view.image().extent();
        let staging = self.buffer(&vec![[0; 4]; (width * height) as usize])?;
        let copy = CopyImageToBufferInfo::image_buffer(view.image().clone(), staging.clone());
        self.submit(|commands| Ok(commands.copy_image_to_buffer(copy).map(drop)?))?;
        Ok(staging.read()?.to_vec())
    }

    /// Runs what `record` records, and waits for it.
    pub fn submit(&self, record: impl FnOnce(&mut Commands) -> Result) -> Result {
        let allocator = Arc::new(StandardCommandBufferAllocator::new(self.device.clone(), Default::default()));
        let mut commands = Commands::primary(allocator, 0, CommandBufferUsage::OneTimeSubmit)?;
        record(&mut commands)?;
        Ok(commands.build()?.execute(self.queue.clone())?.then_signal_fence_and_flush()?.wait(None)?)
    }
}

impl Drop for VulkanoGpu {
    fn drop(&mut self) {
        let messages = self.messages.load(Ordering::Relaxed);
        assert!(messages == 0 || std::thread::panicking(), "the validation layer gave {messages} messages");
    }
}

fn create_messenger(instance: &Arc<Instance>, messages: Arc<AtomicUsize>) -> Result<DebugUtilsMessenger> {
    // SAFETY: the callback does not call Vulkan.
    let callback = unsafe {
        DebugUtilsMessengerCallback::new(move |_, _, data| {
            eprintln!("{}", data.message);
            messages.fetch_add(1, Ordering::Relaxed);
        })
    };
    let info = DebugUtilsMessengerCreateInfo {
        message_severity: DebugUtilsMessageSeverity::WARNING | DebugUtilsMessageSeverity::ERROR,
        message_type: DebugUtilsMessageType::VALIDATION | DebugUtilsMessageType::PERFORMANCE,
        ..DebugUtilsMessengerCreateInfo::user_callback(callback)
    };
    Ok(DebugUtilsMessenger::new(instance.clone(), info)?)
}
