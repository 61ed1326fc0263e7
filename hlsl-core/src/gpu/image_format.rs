//! The names of image formats.

use spirv::ImageFormat::{self, *};

/// The formats as `vk::image_format` spells them.
#[rustfmt::skip]
pub(crate) const NAMES: &[(&str, ImageFormat)] = &[
    ("unknown", Unknown),
    ("rgba32f", Rgba32f), ("rg32f", Rg32f), ("r32f", R32f),
    ("rgba16f", Rgba16f), ("rg16f", Rg16f), ("r16f", R16f), ("r11g11b10f", R11fG11fB10f),
    ("rgba16", Rgba16), ("rg16", Rg16), ("r16", R16), ("rgb10a2", Rgb10A2),
    ("rgba8", Rgba8), ("rg8", Rg8), ("r8", R8),
    ("rgba16snorm", Rgba16Snorm), ("rg16snorm", Rg16Snorm), ("r16snorm", R16Snorm),
    ("rgba8snorm", Rgba8Snorm), ("rg8snorm", Rg8Snorm), ("r8snorm", R8Snorm),
    ("rgba32i", Rgba32i), ("rg32i", Rg32i), ("r32i", R32i), ("r64i", R64i),
    ("rgba16i", Rgba16i), ("rg16i", Rg16i), ("r16i", R16i),
    ("rgba8i", Rgba8i), ("rg8i", Rg8i), ("r8i", R8i),
    ("rgba32ui", Rgba32ui), ("rg32ui", Rg32ui), ("r32ui", R32ui), ("r64ui", R64ui),
    ("rgba16ui", Rgba16ui), ("rg16ui", Rg16ui), ("r16ui", R16ui), ("rgb10a2ui", Rgb10a2ui),
    ("rgba8ui", Rgba8ui), ("rg8ui", Rg8ui), ("r8ui", R8ui),
];

/// The format in glslang's `spv::format_rgba8` or `layout(rgba8_snorm)`.
pub(crate) fn from_glslang(word: &str) -> Option<ImageFormat> {
    let name = word.strip_prefix("format_").unwrap_or(word).replace('_', "").replace("11f", "11");
    NAMES.iter().find(|(known, _)| *known == name).map(|&(_, format)| format)
}

/// The format that `vk::image_format` or WGSL spells as `name`, such as `rgba8` or `rgba8unorm`.
pub(crate) fn named(name: &str) -> Option<ImageFormat> {
    let endings = [("rg11b10ufloat", "r11g11b10f"), ("unorm", ""), ("float", "f"), ("uint", "ui"), ("sint", "i")];
    let respelled = endings.iter().find_map(|(theirs, ours)| Some(format!("{}{ours}", name.strip_suffix(theirs)?)));
    NAMES.iter().find(|(known, _)| *known == respelled.as_deref().unwrap_or(name)).map(|&(_, format)| format)
}
