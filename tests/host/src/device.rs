//! An instance and a device that keep the messages of the validation layer.

use std::ffi::{CStr, c_void};
use std::sync::Mutex;

use ash::ext::debug_utils;
use ash::vk;
use headless::Result;
use shaders::ash_0_38::DeviceNeeds;

/// The rules about how stages fit each other and their attachments. A lone shader is given stand-ins for its
/// neighbours, which do not fit it, and no device could help that.
const RULES_OF_NEIGHBOURS: &[&str] = &[
    "VUID-RuntimeSpirv-OpEntryPoint-08743",
    "VUID-RuntimeSpirv-OpEntryPoint-07754",
    "VUID-RuntimeSpirv-MeshEXT-10883",
    "VUID-VkGraphicsPipelineCreateInfo-pStages-00733",
    "VUID-VkGraphicsPipelineCreateInfo-pStages-00738",
    "VUID-VkGraphicsPipelineCreateInfo-Input-07904",
    "VUID-VkGraphicsPipelineCreateInfo-renderPass-06038",
];

type Messages = Mutex<Vec<String>>;

pub struct Instance {
    pub handle: ash::Instance,
    pub physical: vk::PhysicalDevice,
    messenger: vk::DebugUtilsMessengerEXT,
    /// The messenger holds its address.
    messages: Box<Messages>,
    entry: ash::Entry,
}

unsafe extern "system" fn keep(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the list outlives the messenger.
    let (data, messages) = unsafe { (&*data, &*messages.cast::<Messages>()) };
    let [rule, text] = unsafe { [data.message_id_name_as_c_str(), data.message_as_c_str()] }
        .map(|it| it.unwrap_or_default().to_string_lossy());
    if !RULES_OF_NEIGHBOURS.contains(&&*rule) {
        messages.lock().unwrap().push(format!("{rule}: {text}"));
    }
    // This keeps an invalid call from reaching the driver.
    vk::TRUE
}

impl Instance {
    pub fn new(api_version: u32, extensions: &[&CStr]) -> Result<Self> {
        let application = vk::ApplicationInfo::default().api_version(api_version);
        let extensions: Vec<_> = extensions.iter().chain([&debug_utils::NAME]).map(|name| name.as_ptr()).collect();
        let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
        // Unless it is told otherwise, the layer stops repeating a message, and passes a module that it has seen.
        let off = vk::FALSE.to_ne_bytes();
        let mut settings = [c"enable_message_limit", c"check_shaders_caching"].map(|name| {
            let setting = vk::LayerSettingEXT::default().layer_name(c"VK_LAYER_KHRONOS_validation").setting_name(name);
            setting.ty(vk::LayerSettingTypeEXT::BOOL32).values(&off)
        });
        settings.iter_mut().for_each(|setting| setting.value_count = 1);
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
        let info = vk::InstanceCreateInfo::default().application_info(&application).push_next(&mut settings);
        let messages = Box::<Messages>::default();
        let messenger = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .user_data(std::ptr::from_ref(&*messages).cast_mut().cast())
            .pfn_user_callback(Some(keep));
        // SAFETY: each handle is used only with the instance that made it.
        unsafe {
            let entry = ash::Entry::load()?;
            let handle =
                entry.create_instance(&info.enabled_layer_names(&layers).enabled_extension_names(&extensions), None)?;
            let messenger =
                debug_utils::Instance::new(&entry, &handle).create_debug_utils_messenger(&messenger, None)?;
            let physical = *handle.enumerate_physical_devices()?.first().ok_or("Vulkan has no adapter")?;
            Ok(Self { handle, physical, messenger, messages, entry })
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: its device has been destroyed.
        unsafe {
            debug_utils::Instance::new(&self.entry, &self.handle).destroy_debug_utils_messenger(self.messenger, None);
            self.handle.destroy_instance(None);
        }
    }
}

pub struct ExactDevice {
    pub handle: ash::Device,
    pub instance: Instance,
}

impl ExactDevice {
    pub fn new(needs: &DeviceNeeds) -> Result<Self> {
        let instance = Instance::new(needs.api_version(), needs.instance_extensions())?;
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
        // SAFETY: the adapter is the instance's.
        let created = unsafe { needs.create_device(&instance.handle, instance.physical, info) };
        let handle = created.map_err(|error| format!("{error} {:?}", instance.messages.lock().unwrap()))?;
        Ok(Self { handle, instance })
    }

    pub fn take_messages(&self) -> Vec<String> {
        std::mem::take(&mut self.instance.messages.lock().unwrap())
    }
}

impl Drop for ExactDevice {
    fn drop(&mut self) {
        // SAFETY: nothing is ever submitted to it.
        unsafe { self.handle.destroy_device(None) };
    }
}
