//! Maps reflected data to the Rust types that have its bytes.

use hlsl_core::reflect::{Data, DataKind, Scalar};

use super::code::Code;

/// A Rust type, with its size and alignment in bytes.
#[derive(Clone)]
pub(super) struct RustType {
    pub code: Code,
    pub size: u32,
    pub alignment: u32,
    /// What the struct's `new` takes for a field of this type.
    pub parameter: Parameter,
    /// The facade's letter for it, if the facade can compare and print it from its bytes.
    pub letter: Option<u8>,
    /// The matrix or padded array that this is, or is an array of, with the size that it is taken to have.
    pub opaque: Option<(Code, u32)>,
}

#[derive(Clone)]
pub(super) enum Parameter {
    /// The type itself.
    Same,
    /// Anything that converts into it.
    Converted,
    Bool,
    Half,
    /// Anything that converts into this enum, whose integer the field holds.
    Enum(Code),
    /// Anything that converts into an address of this pointee.
    Address(Code),
}

impl Parameter {
    /// The parameter's type, and the field's value when the parameter is called `local`.
    pub fn convert(&self, field: &str, local: &str) -> [Code; 2] {
        match self {
            Self::Same => [field.into(), local.into()],
            Self::Converted => [format!("impl __hlsl::Into<{field}>"), format!("{local}.into()")],
            Self::Bool => ["bool".into(), format!("__hlsl::Bool::new({local})")],
            Self::Half => ["f32".into(), format!("{local}.into()")],
            Self::Enum(ty) => [format!("impl __hlsl::Into<{ty}>"), format!("{local}.into().0")],
            Self::Address(to) => {
                [format!("impl __hlsl::Into<__hlsl::DeviceAddress<{to}>>"), format!("{local}.into().get()")]
            }
        }
    }
}

impl RustType {
    pub fn plain(code: Code, size: u32, alignment: u32) -> Self {
        Self { code, size, alignment, parameter: Parameter::Same, letter: None, opaque: None }
    }

    /// The type that has the bytes of `data`. `structure` gives the type of each struct, by its index.
    pub fn of(data: &Data, structure: &dyn Fn(usize) -> Self) -> Self {
        let opaque = |code: Code, alignment| Self {
            parameter: Parameter::Converted,
            opaque: Some((code.clone(), data.size)),
            ..Self::plain(code, data.size, alignment)
        };
        match data.kind {
            DataKind::Scalar(scalar) => Self::scalar(scalar),
            DataKind::Vector(scalar, length) => {
                Self { parameter: Parameter::Converted, ..Self::scalar(scalar).repeated(length.into()) }
            }
            DataKind::Matrix { scalar, rows, columns, row_major, stride, .. } => {
                let (component, size) = (Self::scalar(scalar).code, scalar.size());
                if let Some(alias) = matrix_alias(data) {
                    let letter = (alias == "Float4x4").then_some(b'm');
                    return Self { letter, ..opaque(format!("__hlsl::{alias}"), size) };
                }
                let (stride, length) = (stride / size, data.size / size);
                opaque(format!("__hlsl::Matrix<{component}, {rows}, {columns}, {row_major}, {stride}, {length}>"), size)
            }
            DataKind::Array { ref element, length, stride, .. } => {
                let element = Self::of(element, structure);
                if element.size == stride {
                    return element.repeated(length);
                }
                let room = storage_array(data.size, element.alignment);
                opaque(format!("__hlsl::Array<{}, {length}, {stride}, {room}>", element.code), element.alignment)
            }
            DataKind::Struct(index) => structure(index),
            DataKind::Address => Self::scalar(Scalar::U64),
            _ => Self::plain("u8".into(), 1, 1).repeated(data.size),
        }
    }

    pub fn scalar(scalar: Scalar) -> Self {
        let (code, parameter, letter) = match scalar {
            Scalar::Bool => ("__hlsl::Bool".into(), Parameter::Bool, None),
            Scalar::F16 => ("__hlsl::F16".into(), Parameter::Half, None),
            Scalar::F32 => ("f32".into(), Parameter::Same, Some(b'f')),
            Scalar::I32 => ("i32".into(), Parameter::Same, Some(b'i')),
            Scalar::U32 => ("u32".into(), Parameter::Same, Some(b'u')),
            other => (format!("{other:?}").to_lowercase(), Parameter::Same, None),
        };
        Self { parameter, letter, ..Self::plain(code, scalar.size(), scalar.size()) }
    }

    /// An array of this type.
    pub fn repeated(self, length: u32) -> Self {
        let letter = self.letter.filter(|_| vector_alias(&self.code, length).is_some());
        Self {
            letter,
            opaque: self.opaque,
            ..Self::plain(array(&self.code, length), self.size * length, self.alignment)
        }
    }

    /// This type as a buffer's element, padded if need be so that its size is `stride`.
    pub fn padded_to(self, stride: u32) -> Code {
        if self.size == stride {
            return self.code;
        }
        format!("__hlsl::Padded<{}, {}>", self.code, storage_array(stride, self.alignment))
    }
}

/// The type of an array.
pub(super) fn array(element: &str, length: u32) -> Code {
    vector_alias(element, length).unwrap_or_else(|| format!("[{element}; {length}]"))
}

/// The name of an array's type in `hlsl::vectors`, if it has one there.
fn vector_alias(element: &str, length: u32) -> Option<Code> {
    let family = match element {
        "f32" => "Float",
        "i32" => "Int",
        "u32" => "Uint",
        _ => return None,
    };
    matches!(length, 2..=4).then(|| format!("__hlsl::{family}{length}"))
}

/// The name of a matrix's type in `hlsl::matrices`, if it has one there.
fn matrix_alias(data: &Data) -> Option<String> {
    let DataKind::Matrix { scalar: Scalar::F32, rows: rows @ 2.., columns: columns @ 2.., row_major, stride, .. } =
        data.kind
    else {
        return None;
    };
    let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
    let packing = if stride == 16 { "" } else { "Tight" };
    let has_alias = data.size == stride * u32::from(count) && (stride == 16 || stride == 4 * u32::from(length));
    has_alias.then(|| format!("{packing}{}Float{rows}x{columns}", if row_major { "RowMajor" } else { "" }))
}

/// An array of integers with this size and alignment, which is the storage of an `Array` or a `Padded`.
fn storage_array(size: u32, alignment: u32) -> Code {
    array(&format!("u{}", alignment * 8), size / alignment)
}
