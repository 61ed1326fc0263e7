//! The options by which a host asks for more of the interface, or states what the source leaves open.
//!
//! These are only data. The macro's `export`, `image_formats` and `hit_groups` become them, by way of flags.

use spirv::ImageFormat;

use crate::gpu::image_format;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct HostOptions {
    pub exports: Vec<Export>,
    pub image_formats: Vec<StatedFormat>,
    /// The entry points are a whole ray pipeline, whose shader binding table lists them in order.
    pub is_ray_pipeline: bool,
    pub hit_groups: Vec<HitGroup>,
    /// The functions that are being compiled for the host to call.
    pub functions: Vec<FunctionRequest>,
}

/// A function that the host wants to call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub struct FunctionRequest {
    /// Its name, with its namespaces and any template arguments.
    pub name: String,
    /// The types of its parameters, if it is named by signature.
    pub parameters: Option<Vec<String>>,
}

impl FunctionRequest {
    /// The name of the function in the epilogue whose call shows what the request at `index` means.
    pub(crate) fn caller(index: usize) -> String {
        format!("__call_{index}")
    }

    /// The definition of that function, so that the checker chooses among overloads and instantiates templates.
    fn caller_text(&self, index: usize) -> Option<String> {
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        for (position, ty) in self.parameters.as_ref()?.iter().enumerate() {
            let after_arguments = ty.rfind('>').unwrap_or(0);
            let (ty, dimensions) =
                ty.split_at(ty[after_arguments..].find('[').map_or(ty.len(), |at| after_arguments + at));
            // The direction is no part of the choice, and an `out` here would be a variable that is never written.
            let ty = ty.strip_prefix("out ").unwrap_or(ty);
            parameters.push(format!("{ty} _{position}{dimensions}"));
            arguments.push(format!("_{position}"));
        }
        Some(format!(
            "void {}({}) {{ {}({}); }}\n",
            Self::caller(index),
            parameters.join(", "),
            self.name,
            arguments.join(", ")
        ))
    }
}

/// A macro, constant, enum or struct that reflection must list.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Export {
    /// Its name, which may have a namespace.
    pub name: String,
    pub form: ExportForm,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ExportForm {
    /// A value or an enum. A macro's value is converted to this type of HLSL, if one is given.
    Value(Option<String>),
    /// A struct, as it lies in this kind of memory.
    Struct(Memory),
}

/// A kind of memory, each of which has its own rules of layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Memory {
    /// A `cbuffer` or `ConstantBuffer`.
    Uniform,
    /// A structured buffer.
    Storage,
    /// A byte-address buffer, as `Load<T>` and `Store<T>` see it.
    ByteAddress,
    /// What lies behind a device address, as `vk::BufferPointer` and `vk::RawBufferLoad` see it.
    Address,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StatedFormat {
    pub image: String,
    pub format: ImageFormat,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HitGroup {
    pub name: String,
    /// The names of its entry points.
    pub members: Vec<String>,
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

impl Export {
    /// Parses `NAME`, `NAME=TYPE` or `NAME=MEMORY`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (name, form) = text.split_once('=').map_or((text, None), |(name, form)| (name, Some(form)));
        let form = match form {
            Some("uniform") => ExportForm::Struct(Memory::Uniform),
            Some("storage") => ExportForm::Struct(Memory::Storage),
            Some("byte_address") => ExportForm::Struct(Memory::ByteAddress),
            Some("address") => ExportForm::Struct(Memory::Address),
            Some(other) if !is_name(other) => return None,
            other => ExportForm::Value(other.map(Into::into)),
        };
        name.split("::").all(is_name).then(|| Self { name: name.into(), form })
    }
}

impl StatedFormat {
    /// Parses `NAME=FORMAT`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (image, format) = text.split_once('=')?;
        Some(Self { image: image.into(), format: image_format::named(format)? })
    }
}

impl HitGroup {
    /// Parses `NAME=ENTRY,ENTRY`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (name, members) = text.split_once('=')?;
        Some(Self { name: name.into(), members: members.split_terminator(',').map(Into::into).collect() })
    }
}

impl HostOptions {
    /// The namespace of the constants that [`Self::epilogue`] declares. Each is named `_` and its export's index.
    pub const EXPORTS_NAMESPACE: &str = "__exported_macros";

    /// HLSL that follows the source, and declares a constant for each export that is a macro, and a caller for each
    /// function that is named by signature.
    pub fn epilogue(&self) -> Option<String> {
        let mut text = String::new();
        for (index, Export { name, form }) in self.exports.iter().enumerate().filter(|(_, it)| is_name(&it.name)) {
            let ExportForm::Value(ty) = form else { continue };
            let ty = ty.clone().unwrap_or_else(|| format!("__decltype(({name}))"));
            text += &format!("#ifdef {name}\nstatic const {ty} _{index} = {name};\n#endif\n");
        }
        if !text.is_empty() {
            text = format!("namespace {} {{\n{text}}}\n", Self::EXPORTS_NAMESPACE);
        }
        text.extend(self.functions.iter().enumerate().filter_map(|(index, function)| function.caller_text(index)));
        (!text.is_empty()).then_some(text)
    }
}
