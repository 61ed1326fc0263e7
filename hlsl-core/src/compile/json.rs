//! Writes a [`Pipeline`]'s reflection and requirements as the JSON that `hlslc --reflect` prints.
//!
//! The keys and their order are a public format.

use std::fmt::Debug;

use jzon::{JsonValue, object};

use super::{Pipeline, Shader};
use crate::base::stage::Stage;
use crate::gpu::number::{Number, NumberKind};
use crate::reflect::{
    Block, Contents, Count, Data, DataKind, Descriptor, Entry, Enum, Member, NamedConstant, Reflection, Resource,
    Scalar, SpecializationConstant, StageVariable, Struct,
};

impl Pipeline {
    /// The interface and each module's requirements, as `hlslc --reflect` prints them.
    pub fn to_json(&self) -> String {
        let reflection = &self.reflection;
        let json = object! {
            modules: list(&self.shaders, module),
            entry_points: list(&reflection.entry_points, |it| entry(reflection, it)),
            descriptors: list(&reflection.descriptors, |it| descriptor(reflection, it)),
            push_constants: list(&reflection.push_constants, |it| block(reflection, it)),
            shader_records: list(&reflection.shader_records, |it| block(reflection, it)),
            specialization_constants: list(&reflection.constants, constant),
            structs: list(&reflection.structs, |it| structure(reflection, it)),
            unbound: list(&reflection.unbound, |it| object! { memory: variant_name(it.memory), contents: data(reflection, &it.data) }),
            pointees: list(&reflection.pointees, |it| data(reflection, &it.data)),
            constants: reflection.named_constants.iter().filter(|it| it.is_exported).map(|it| named(reflection, it)).collect::<Vec<_>>(),
            enums: list(&reflection.enums, enumeration),
        };
        indented(&json, 0) + "\n"
    }
}

fn module(shader: &Shader) -> JsonValue {
    let entry_points = list(&shader.entry_points, |it| {
        object! {
            name: &*it.name,
            stage: it.stage.to_string(),
            workgroup_size: it.workgroup_size.map(Vec::from),
            wave_size: it.wave_size.map(|size| object! { min: size.min, max: size.max, preferred: size.preferred }),
        }
    });
    let [major, minor] = shader.requires.vulkan;
    object! {
        entry_points: entry_points,
        vulkan: format!("{major}.{minor}"),
        features: &*shader.requires.features,
        extensions: &*shader.requires.extensions,
        instance_extensions: &*shader.requires.instance_extensions,
        properties: &*shader.requires.properties,
        subgroup_operations: shader.requires.subgroup_operations,
        wgpu_features: &*shader.requires.wgpu_features,
        wgpu_limits: shader.requires.wgpu_limits.clone(),
    }
}

fn entry(reflection: &Reflection, entry: &Entry) -> JsonValue {
    let variable = |it: &StageVariable| {
        let type_name = reflection.type_name(&it.data);
        object! { name: &*it.name, semantic: it.semantic.as_deref(), location: it.location, type: type_name }
    };
    object! {
        function: &*entry.function,
        stage: entry.stage.to_string(),
        inputs: list(&entry.inputs, variable),
        outputs: list(&entry.outputs, variable),
    }
}

fn descriptor(reflection: &Reflection, descriptor: &Descriptor) -> JsonValue {
    let count = match descriptor.count {
        Count::One => Some(1),
        Count::Array(count) => Some(count),
        Count::Unbounded => None,
    };
    object! {
        set: descriptor.set,
        binding: descriptor.binding,
        kind: variant_name(descriptor.kind),
        count: count,
        stages: stages(&descriptor.stages),
        usage: object! { reads: descriptor.usage.reads, writes: descriptor.usage.writes, atomics: descriptor.usage.atomics },
        resources: list(&descriptor.resources, |it| resource(reflection, it)),
    }
}

fn resource(reflection: &Reflection, resource: &Resource) -> JsonValue {
    let contents = match &resource.contents {
        Contents::Single(single) => data(reflection, single),
        Contents::Elements { element, stride } => object! { stride: *stride, element: data(reflection, element) },
        Contents::Image(image) => object! {
            dimension: variant_name(image.dimension),
            arrayed: image.arrayed,
            multisampled: image.multisampled,
            texel: image.texel.name(),
            format: image.format.as_deref(),
        },
        Contents::Sampler { comparison, .. } => object! { comparison: *comparison },
        Contents::AccelerationStructure => object! {},
    };
    object! {
        name: &*resource.name,
        type: &*resource.type_name,
        documentation: resource.documentation.as_deref(),
        access: variant_name(resource.access),
        contents: contents,
    }
}

fn block(reflection: &Reflection, block: &Block) -> JsonValue {
    object! { name: &*block.name, stages: stages(&block.stages), contents: data(reflection, &block.data) }
}

fn structure(reflection: &Reflection, definition: &Struct) -> JsonValue {
    let member = |it: &Member| {
        object! {
            name: &*it.name,
            documentation: it.documentation.as_deref(),
            offset: it.offset,
            contents: data(reflection, &it.data),
            bit_fields: list(&it.bit_fields, |it| object! { name: &*it.name, offset: it.offset, width: it.width }),
        }
    };
    object! {
        name: &*definition.name,
        documentation: definition.documentation.as_deref(),
        size: definition.size,
        members: list(&definition.members, member),
    }
}

fn data(reflection: &Reflection, value: &Data) -> JsonValue {
    let (name, size) = (reflection.type_name(value), value.size);
    match &value.kind {
        DataKind::Matrix { row_major, stride, .. } => {
            object! { type: name, size: size, row_major: *row_major, stride: *stride }
        }
        DataKind::Array { element, length, stride } => {
            object! { type: name, size: size, length: *length, stride: *stride, element: data(reflection, element) }
        }
        DataKind::Struct(index) => object! { type: name, size: size, struct: *index },
        _ => match (value.enumeration, value.pointee) {
            (Some(index), _) => object! { type: name, size: size, enum: index },
            (_, Some(index)) => object! { type: name, size: size, pointee: index },
            _ => object! { type: name, size: size },
        },
    }
}

fn constant(constant: &SpecializationConstant) -> JsonValue {
    let default = number(constant.scalar, constant.default);
    object! { name: &*constant.name, id: constant.id, type: constant.scalar.name(), default: default }
}

fn named(reflection: &Reflection, constant: &NamedConstant) -> JsonValue {
    let scalar = constant.data.scalar().unwrap_or(Scalar::U64);
    let scalars = list(&constant.scalars, |&bits| number(scalar, bits));
    object! { name: &*constant.name, namespace: constant.path.join("::"), type: reflection.type_name(&constant.data), scalars: scalars }
}

fn enumeration(definition: &Enum) -> JsonValue {
    let enumerators =
        list(&definition.enumerators, |it| object! { name: &*it.name, value: number(definition.scalar, it.bits) });
    object! { name: &*definition.name, namespace: definition.path.join("::"), type: definition.scalar.name(), enumerators: enumerators }
}

fn number(scalar: Scalar, bits: u64) -> JsonValue {
    let number = Number::from_bits(NumberKind::ALL[scalar as usize], bits);
    // A float is written in the fewest digits that read back as it. JSON has no infinity or NaN, so those are strings.
    let float = |digits: String| jzon::parse(&digits).unwrap_or_else(|_| digits.into());
    match scalar {
        Scalar::Bool => (bits != 0).into(),
        Scalar::F16 | Scalar::F32 => float((number.as_f64() as f32).to_string()),
        Scalar::F64 => float(number.as_f64().to_string()),
        Scalar::U64 => bits.into(),
        _ => number.as_i64().into(),
    }
}

fn stages(stages: &[Stage]) -> JsonValue {
    list(stages, |stage| stage.to_string().into())
}

fn variant_name(variant: impl Debug) -> String {
    format!("{variant:?}")
}

fn list<T>(items: &[T], convert: impl Fn(&T) -> JsonValue) -> JsonValue {
    JsonValue::Array(items.iter().map(convert).collect())
}

/// Lays out a value that is nested `depth` deep. A list or object that holds no other stays on one line.
fn indented(value: &JsonValue, depth: usize) -> String {
    let (open, close, items): (_, _, Vec<_>) = match value {
        JsonValue::Array(items) => ('[', ']', items.iter().map(|item| (String::new(), item)).collect()),
        JsonValue::Object(items) => ('{', '}', items.iter().map(|(key, it)| (format!("\"{key}\": "), it)).collect()),
        scalar => return scalar.dump(),
    };
    let is_flat = !items.iter().any(|(_, item)| item.is_array() || item.is_object());
    let items: Vec<_> = items.into_iter().map(|(key, item)| key + &indented(item, depth + 1)).collect();
    if is_flat {
        return format!("{open}{}{close}", items.join(", "));
    }
    let line = format!("\n{}", "  ".repeat(depth));
    format!("{open}{line}  {}{line}{close}", items.join(&format!(",{line}  ")))
}
