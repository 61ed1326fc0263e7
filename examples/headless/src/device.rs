//! Opens a device, either with every feature that it has or as the caller says.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ash::ext::debug_utils;
use ash::vk;

use crate::Result;

pub(crate) const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// With this variable set, the validation layer must be installed, and any message from it fails the program.
pub(crate) const VALIDATION_VARIABLE: &str = "HLSL_VULKAN_VALIDATION";

type Cleanup = Box<dyn FnOnce(&ash::Device)>;

/// A Vulkan 1.3 device and its first queue.
pub struct Gpu {
    /// The instance.
    pub instance: ash::Instance,
    /// The adapter.
    pub physical: vk::PhysicalDevice,
    /// The device.
    pub device: ash::Device,
    pub(crate) queue: vk::Queue,
    pub(crate) commands: vk::CommandPool,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    /// How many messages the layer has given. The messenger holds its address.
    messages: Arc<AtomicUsize>,
    cleanups: RefCell<Vec<Cleanup>>,
    entry: ash::Entry,
}

impl Gpu {
    /// The features of Vulkan 1.3 that the methods here use.
    pub const FEATURES: [&str; 3] = ["bufferDeviceAddress", "dynamicRendering", "synchronization2"];

    /// Opens the first adapter, with every feature that it has.
    pub fn new() -> Result<Self> {
        // SAFETY: the adapter is the instance's.
        Self::with(|instance, physical, info| unsafe { create_device(instance, physical, info) })
    }

    /// Opens the first adapter. `create` completes the description of the device, which has only its queue.
    pub fn with(
        create: impl FnOnce(&ash::Instance, vk::PhysicalDevice, vk::DeviceCreateInfo) -> Result<ash::Device>,
    ) -> Result<Self> {
        let validate = std::env::var_os(VALIDATION_VARIABLE).is_some();
        let advice =
            |error: &dyn std::error::Error| format!("no Vulkan 1.3 driver ({error}); lavapipe is one for the CPU");
        // SAFETY: each handle is used only with the instance or device that made it.
        unsafe {
            let entry = ash::Entry::load().map_err(|error| advice(&error))?;
            let instance = create_instance(&entry, validate).map_err(|error| advice(&error))?;
            let messages = Arc::default();
            let messenger = validate.then(|| create_messenger(&entry, &instance, &messages)).transpose()?;
            let physical = *instance.enumerate_physical_devices()?.first().ok_or("Vulkan has no adapter")?;
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let device = create(&instance, physical, vk::DeviceCreateInfo::default().queue_create_infos(&queues))?;
            let queue = device.get_device_queue(0, 0);
            let commands = device.create_command_pool(&vk::CommandPoolCreateInfo::default(), None)?;
            Ok(Self {
                instance,
                physical,
                device,
                queue,
                commands,
                messenger,
                messages,
                cleanups: RefCell::default(),
                entry,
            })
        }
    }

    /// Runs `cleanup` just before the device is destroyed. Later ones run first.
    pub fn on_drop(&self, cleanup: impl FnOnce(&ash::Device) + 'static) {
        self.cleanups.borrow_mut().push(Box::new(cleanup));
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        for cleanup in self.cleanups.take().into_iter().rev() {
            cleanup(&self.device);
        }
        // SAFETY: every submission has been waited for, and the cleanups have destroyed the device's children.
        unsafe {
            self.device.destroy_command_pool(self.commands, None);
            self.device.destroy_device(None);
            if let Some(messenger) = self.messenger {
                debug_utils::Instance::new(&self.entry, &self.instance).destroy_debug_utils_messenger(messenger, None);
            }
            self.instance.destroy_instance(None);
        }
        let messages = self.messages.load(Ordering::Relaxed);
        assert!(messages == 0 || std::thread::panicking(), "the validation layer gave {messages} messages");
    }
}

unsafe fn create_instance(entry: &ash::Entry, validate: bool) -> ash::prelude::VkResult<ash::Instance> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let (layers, extensions) = ([VALIDATION_LAYER.as_ptr()], [debug_utils::NAME.as_ptr()]);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    if validate {
        info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions);
    }
    unsafe { entry.create_instance(&info, None) }
}

unsafe fn create_messenger(
    entry: &ash::Entry,
    instance: &ash::Instance,
    messages: &Arc<AtomicUsize>,
) -> Result<vk::DebugUtilsMessengerEXT> {
    use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};

    unsafe extern "system" fn print(
        _: Severity,
        _: Kind,
        data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
        messages: *mut c_void,
    ) -> vk::Bool32 {
        // SAFETY: the layer passes valid data.
        eprintln!("{}", unsafe { (*data).message_as_c_str() }.unwrap_or_default().to_string_lossy());
        // SAFETY: the count outlives the messenger.
        unsafe { &*messages.cast::<AtomicUsize>() }.fetch_add(1, Ordering::Relaxed);
        vk::FALSE
    }

    let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
        .user_data(Arc::as_ptr(messages).cast_mut().cast())
        .pfn_user_callback(Some(print));
    Ok(unsafe { debug_utils::Instance::new(entry, instance).create_debug_utils_messenger(&info, None) }?)
}

unsafe fn create_device(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    info: vk::DeviceCreateInfo,
) -> Result<ash::Device> {
    let offered = unsafe { instance.enumerate_device_extension_properties(physical) }?;
    let mut names = Vec::new();
    let mut enable = |name: &'static CStr| {
        let is_offered = offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
        names.extend(is_offered.then_some(name.as_ptr()));
        is_offered
    };
    let mut vulkan_11 = vk::PhysicalDeviceVulkan11Features::default();
    let mut vulkan_12 = vk::PhysicalDeviceVulkan12Features::default();
    let mut vulkan_13 = vk::PhysicalDeviceVulkan13Features::default();
    let mut mesh = vk::PhysicalDeviceMeshShaderFeaturesEXT::default();
    let mut scenes = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default();
    let mut queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default();
    let mut rays = vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::default();
    let mut atomics = vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT::default();
    let mut features = vk::PhysicalDeviceFeatures2::default();
    features = features.push_next(&mut vulkan_11).push_next(&mut vulkan_12).push_next(&mut vulkan_13);
    enable(ash::khr::deferred_host_operations::NAME);
    let optional: [(_, &mut dyn vk::ExtendsPhysicalDeviceFeatures2); 5] = [
        (ash::ext::mesh_shader::NAME, &mut mesh),
        (ash::khr::acceleration_structure::NAME, &mut scenes),
        (ash::khr::ray_query::NAME, &mut queries),
        (ash::khr::ray_tracing_pipeline::NAME, &mut rays),
        (ash::ext::shader_atomic_float::NAME, &mut atomics),
    ];
    for (name, extension) in optional {
        if enable(name) {
            features = features.push_next(extension);
        }
    }
    unsafe { instance.get_physical_device_features2(physical, &mut features) };
    let info = info.enabled_extension_names(&names);
    Ok(unsafe { instance.create_device(physical, &info.push_next(&mut features), None) }?)
}
