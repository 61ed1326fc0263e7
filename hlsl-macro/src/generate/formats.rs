//! The formats of storage images and vertex attributes.
//!
//! A [`Format`] is made from a shader's type, a name in `vertex_formats`, or a SPIR-V image format. It gives the Rust
//! type that stores it, and the parts of an `hlsl::Format`.

use hlsl_core::reflect::Scalar;

use super::code::Code;
use super::names::camel_case;
use super::types::RustType;

/// The one vertex format whose four components share a `u32`.
const PACKED: &str = "unorm10_10_10_2";

/// A number of components of one kind, such as `unorm8x4`.
#[derive(Clone)]
pub(super) struct Format {
    /// The kind and size of a component, such as `unorm8`.
    component: String,
    pub count: u8,
}

impl Format {
    /// The format that holds a shader's own type.
    pub fn of(scalar: Scalar, count: u8) -> Self {
        Self { component: format!("{}{}", class_of(scalar), scalar.size() * 8), count }
    }

    /// The names that `vertex_formats` takes, which follow wgpu's.
    pub fn vertex_names() -> Vec<String> {
        let small = ["unorm8", "snorm8", "uint8", "sint8", "unorm16", "snorm16", "uint16", "sint16", "float16"];
        let components = small.into_iter().chain(["uint32", "sint32", "float32"]);
        let counted =
            components.flat_map(|component| ["", "x2", "x3", "x4"].map(|count| format!("{component}{count}")));
        counted.chain([PACKED.into()]).collect()
    }

    /// Parses `name`, which must be one of [`Self::vertex_names`].
    pub fn named(name: &str) -> Self {
        let (component, count) = name.split_once('x').unwrap_or((name, if name == PACKED { "4" } else { "1" }));
        Self { component: component.into(), count: count.parse().expect("a count") }
    }

    /// Parses SPIR-V's name for an image format, such as `Rg16Snorm`.
    pub fn of_image(name: &str) -> Self {
        let (component, count) = match name {
            "R11fG11fB10f" => ("float11_11_10".into(), 3),
            "Rgb10A2" => (PACKED.into(), 4),
            "Rgb10a2ui" => ("uint10_10_10_2".into(), 4),
            _ => {
                let (channels, rest) = name.split_at(name.find(|it: char| it.is_ascii_digit()).unwrap_or(0));
                let suffix = rest.trim_start_matches(|it: char| it.is_ascii_digit());
                let class = match suffix {
                    "f" => "float",
                    "i" => "sint",
                    "ui" => "uint",
                    "Snorm" => "snorm",
                    _ => "unorm",
                };
                (format!("{class}{}", &rest[..rest.len() - suffix.len()]), channels.len() as u8)
            }
        };
        Self { component, count }
    }

    /// The kind of component without its size, such as `unorm`.
    fn class(&self) -> &str {
        self.component.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_')
    }

    fn bits(&self) -> u32 {
        self.component[self.class().len()..].parse().unwrap_or(32)
    }

    /// Whether a shader input with components of type `scalar` can read this format.
    pub fn suits(&self, scalar: Scalar) -> bool {
        scalar.size() < 8 && class_of(scalar) == if self.class().ends_with("norm") { "float" } else { self.class() }
    }

    pub fn is_in_wgpu(&self) -> bool {
        self.count != 3 || self.bits() >= 32
    }

    /// The Rust type that holds one value of this format.
    pub fn rust_type(&self) -> RustType {
        let bits = self.bits();
        let code = match self.class() {
            "float" if bits == 16 => "__hlsl::F16".into(),
            "float" => "f32".into(),
            class => format!("{}{bits}", if class.starts_with('s') { 'i' } else { 'u' }),
        };
        let component = RustType::plain(code, bits / 8, bits / 8);
        if self.count == 1 || self.component == PACKED { component } else { component.repeated(self.count.into()) }
    }

    /// The arguments of `hlsl::Format::new`.
    pub fn arguments(&self) -> Code {
        let class = self.class();
        format!("__hlsl::Component::{}{}, {}", camel_case(class), &self.component[class.len()..], self.count)
    }
}

fn class_of(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::F16 | Scalar::F32 | Scalar::F64 => "float",
        Scalar::I16 | Scalar::I32 | Scalar::I64 => "sint",
        _ => "uint",
    }
}
