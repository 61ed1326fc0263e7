//! Reflection as JSON.

use std::fmt::{self, Write};

use super::{Block, Contents, Count, Data, DataKind, Descriptor, Entry, Member, Reflection, Resource, Scalar};
use super::{SpecializationConstant, StageVariable, Struct};
use crate::base::stage::Stage;
use crate::compile::{Pipeline, Shader};
use crate::gpu::number::{Number, NumberKind};

enum Json {
    /// A number, `true`, `false` or `null`.
    Word(String),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(&'static str, Json)>),
}

/// An object whose values are anything that converts.
macro_rules! object {
    ($($key:ident: $value:expr),* $(,)?) => {
        Json::Object(vec![$((stringify!($key), Json::from($value))),*])
    };
}

impl Pipeline {
    /// The interface and each module's requirements, as `hlslc --reflect` prints them.
    pub fn to_json(&self) -> String {
        let it = &self.reflection;
        let json = object! {
            modules: list(&self.shaders, module),
            entry_points: list(&it.entry_points, |entry| it.entry(entry)),
            descriptors: list(&it.descriptors, |descriptor| it.descriptor(descriptor)),
            push_constants: list(&it.push_constants, |block| it.block(block)),
            shader_records: list(&it.shader_records, |block| it.block(block)),
            specialization_constants: list(&it.constants, constant),
            structs: list(&it.structs, |definition| it.structure(definition)),
        };
        format!("{}\n", Indented(&json, 0))
    }
}

impl Reflection {
    fn entry(&self, entry: &Entry) -> Json {
        let variable = |it: &StageVariable| {
            object! { name: &it.name, semantic: it.semantic.as_ref(), location: it.location, type: &self.type_name(&it.data) }
        };
        object! {
            function: &entry.function,
            stage: &entry.stage.to_string(),
            inputs: list(&entry.inputs, variable),
            outputs: list(&entry.outputs, variable),
        }
    }

    fn descriptor(&self, descriptor: &Descriptor) -> Json {
        let count = match descriptor.count {
            Count::One => Some(1),
            Count::Array(count) => Some(count),
            Count::Unbounded => None,
        };
        object! {
            set: descriptor.set,
            binding: descriptor.binding,
            kind: name(descriptor.kind),
            count: count,
            stages: stages(&descriptor.stages),
            resources: list(&descriptor.resources, |resource| self.resource(resource)),
        }
    }

    fn resource(&self, resource: &Resource) -> Json {
        let contents = match &resource.contents {
            Contents::Single(data) => self.data(data),
            Contents::Elements { element, stride } => object! { stride: *stride, element: self.data(element) },
            Contents::Image(image) => object! {
                dimension: name(image.dimension),
                arrayed: image.arrayed,
                multisampled: image.multisampled,
                texel: &image.texel.name().to_owned(),
                format: image.format.as_ref(),
            },
            Contents::Sampler { comparison } => object! { comparison: *comparison },
            Contents::AccelerationStructure => object! {},
        };
        object! {
            name: &resource.name,
            type: &resource.type_name,
            documentation: resource.documentation.as_ref(),
            access: name(resource.access),
            contents: contents,
        }
    }

    fn block(&self, block: &Block) -> Json {
        object! { name: &block.name, stages: stages(&block.stages), contents: self.data(&block.data) }
    }

    fn structure(&self, definition: &Struct) -> Json {
        let member = |it: &Member| {
            let bit_fields = list(&it.bit_fields, |part| {
                object! { name: &part.name, offset: u32::from(part.offset), width: u32::from(part.width) }
            });
            object! {
                name: &it.name,
                documentation: it.documentation.as_ref(),
                offset: it.offset,
                contents: self.data(&it.data),
                bit_fields: bit_fields,
            }
        };
        object! {
            name: &definition.name,
            documentation: definition.documentation.as_ref(),
            size: definition.size,
            members: list(&definition.members, member),
        }
    }

    fn data(&self, data: &Data) -> Json {
        let (name, size) = (&self.type_name(data), data.size);
        match &data.kind {
            DataKind::Matrix { row_major, stride, .. } => {
                object! { type: name, size: size, row_major: *row_major, stride: *stride }
            }
            DataKind::Array { element, length, stride } => {
                object! { type: name, size: size, length: *length, stride: *stride, element: self.data(element) }
            }
            DataKind::Struct(index) => object! { type: name, size: size, struct: *index as u32 },
            _ => object! { type: name, size: size },
        }
    }
}

fn module(shader: &Shader) -> Json {
    let entry_points = list(&shader.entry_points, |it| {
        let workgroup_size = it.workgroup_size.map(|size| list(&size, |&extent| extent.into()));
        object! { name: &it.name, stage: &it.stage.to_string(), workgroup_size: workgroup_size }
    });
    let [major, minor] = shader.requires.vulkan;
    object! {
        entry_points: entry_points,
        vulkan: &format!("{major}.{minor}"),
        features: list(&shader.requires.features, |name| Json::Text(name.to_string())),
        extensions: list(&shader.requires.extensions, |name| Json::Text(name.to_string())),
    }
}

fn constant(it: &SpecializationConstant) -> Json {
    let number = Number::from_bits(NumberKind::ALL[it.scalar as usize], it.default);
    let default = match it.scalar {
        Scalar::Bool => Json::from(it.default != 0),
        // JSON has no word for an infinity.
        Scalar::F16 | Scalar::F32 | Scalar::F64 if !number.as_f64().is_finite() => {
            Json::Text(number.as_f64().to_string())
        }
        Scalar::F16 | Scalar::F32 => Json::Word((number.as_f64() as f32).to_string()),
        Scalar::F64 => Json::Word(number.as_f64().to_string()),
        Scalar::U64 => Json::Word(it.default.to_string()),
        _ => Json::Word(number.as_i64().to_string()),
    };
    object! { name: &it.name, id: it.id, type: &it.scalar.name().to_owned(), default: default }
}

fn stages(stages: &[Stage]) -> Json {
    list(stages, |stage| Json::Text(stage.to_string()))
}

fn name(variant: impl fmt::Debug) -> Json {
    Json::Text(format!("{variant:?}"))
}

fn list<T>(items: &[T], convert: impl Fn(&T) -> Json) -> Json {
    Json::List(items.iter().map(convert).collect())
}

impl From<u32> for Json {
    fn from(number: u32) -> Self {
        Self::Word(number.to_string())
    }
}

impl From<bool> for Json {
    fn from(value: bool) -> Self {
        Self::Word(value.to_string())
    }
}

impl From<&String> for Json {
    fn from(text: &String) -> Self {
        Self::Text(text.clone())
    }
}

impl<T: Into<Json>> From<Option<T>> for Json {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Word("null".into()), Into::into)
    }
}

/// A value at a depth of nesting. What holds no list or object stays on one line.
struct Indented<'a>(&'a Json, usize);

impl fmt::Display for Indented<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (brackets, items): (_, Vec<_>) = match self.0 {
            Json::Word(word) => return f.write_str(word),
            Json::Text(text) => return write_text(f, text),
            Json::List(items) => (['[', ']'], items.iter().map(|item| (String::new(), item)).collect()),
            Json::Object(items) => {
                (['{', '}'], items.iter().map(|(key, item)| (format!("\"{key}\": "), item)).collect())
            }
        };
        let is_flat = items.iter().all(|(_, item)| matches!(item, Json::Word(_) | Json::Text(_)));
        let line = |depth| if is_flat { String::new() } else { format!("\n{}", "  ".repeat(depth)) };
        let (inner, comma) = (line(self.1 + 1), if is_flat { ", " } else { "," });
        f.write_char(brackets[0])?;
        for (index, (key, item)) in items.iter().enumerate() {
            write!(f, "{}{inner}{key}{}", if index > 0 { comma } else { "" }, Indented(item, self.1 + 1))?;
        }
        write!(f, "{}{}", line(self.1), brackets[1])
    }
}

fn write_text(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for character in text.chars() {
        match character {
            '"' | '\\' => write!(f, "\\{character}")?,
            '\n' => f.write_str("\\n")?,
            '\0'..' ' => write!(f, "\\u{:04x}", character as u32)?,
            _ => f.write_char(character)?,
        }
    }
    f.write_char('"')
}
