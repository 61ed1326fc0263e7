//! Decodes what stands outside functions: names, decorations, types, constants, variables and the size of a group.

use std::collections::HashMap;

use rspirv::spirv::{BuiltIn, Decoration, Dim, ExecutionMode, Op, StorageClass};

use super::parse::Instruction;
use super::values::{Pointer, Root, Value};
use super::{Decoder, Result, unsupported};
use crate::input::{Constant, SourceMap};
use crate::program::number::ones;
use crate::program::{
    Decorations, Dimension, Group, Home, Input, LaneMask, Member, Needs, Resource, Scalar, ScalarKind, Shape, Target,
    Type, TypeId, Types, Variable, ZERO,
};

/// The most scalars in an invocation's variables, and in a group's. Both are far more than a GPU has.
const MOST_LOCAL: u64 = 1 << 18;
const MOST_SHARED: u64 = 1 << 22;
/// The mark on an undefined value has 12 bits for its invocation.
const LARGEST_GROUP: u64 = 1 << 12;

#[derive(Default)]
pub(super) struct Declarations<'a> {
    pub types: Types,
    pub variables: Vec<Variable>,
    pub local_size: usize,
    pub shared_size: usize,
    pub local_values: Vec<(usize, u64)>,
    /// The text of each `OpString`, and the name of each extended instruction set.
    pub strings: HashMap<u32, &'a str>,
    /// A global becomes a variable when it is first used, so the others need no descriptor.
    pub unused_variables: HashMap<u32, &'a Instruction>,
    /// By id, and for a member also by its index.
    decorations: HashMap<(u32, Option<u32>), Decorations>,
}

impl Declarations<'_> {
    pub fn new(map: SourceMap) -> Self {
        let named = |&(id, name): &(u32, &str)| ((id, None), Decorations { name: name.into(), ..Default::default() });
        Self { decorations: map.locals.iter().map(named).collect(), ..Self::default() }
    }

    fn about(&mut self, id: u32, member: Option<u32>) -> &mut Decorations {
        self.decorations.entry((id, member)).or_default()
    }
}

pub(super) fn declare<'a>(decoder: &mut Decoder<'a>, instruction: &'a Instruction, constants: &[Constant]) {
    let (&Instruction { op, id, ref words, ref text, .. }, declared) = (instruction, &mut decoder.declared);
    match op {
        Op::String | Op::ExtInstImport => _ = declared.strings.insert(id, text),
        Op::Name => declared.about(words[0], None).name.clone_from(text),
        Op::MemberName => declared.about(words[0], Some(words[1])).name.clone_from(text),
        Op::Decorate => decorate(declared.about(words[0], None), &words[1..]),
        Op::MemberDecorate => decorate(declared.about(words[0], Some(words[1])), &words[2..]),
        Op::Variable => _ = declared.unused_variables.insert(id, instruction),
        Op::TypeForwardPointer => {
            declared.types.declare(words[0], Type::Pointer { class: StorageClass::PhysicalStorageBuffer, pointee: 0 });
        }
        _ if op.is_type() => {
            let ty = ty(decoder, instruction).unwrap_or(Type::Other(op));
            decoder.declared.types.declare(id, ty);
        }
        _ if instruction.ty != 0 => {
            if let Err(reason) = constant(decoder, instruction, constants) {
                decoder.values.refuse(id, reason);
            }
        }
        _ => {}
    }
}

fn decorate(about: &mut Decorations, words: &[u32]) {
    let value = words.get(1).copied().unwrap_or(0);
    match Decoration::from_u32(words[0]) {
        Some(Decoration::Offset) => about.offset = value.into(),
        Some(Decoration::ArrayStride) => about.array_stride = value.into(),
        Some(Decoration::MatrixStride) => about.matrix_stride = value.into(),
        Some(Decoration::RowMajor) => about.is_row_major = true,
        Some(Decoration::Coherent | Decoration::Volatile) => about.is_coherent = true,
        Some(Decoration::DescriptorSet) => about.set = value,
        Some(Decoration::Binding) => about.binding = value,
        Some(Decoration::BuiltIn) => about.builtin = Some(value),
        Some(Decoration::SpecId) => about.constant_id = Some(value),
        _ => {}
    }
}

/// Gives `None` for a type that cannot be run.
fn ty(decoder: &mut Decoder, &Instruction { op, id, ref words, .. }: &Instruction) -> Option<Type> {
    let scalar = |kind, bits| Type::Scalar(Scalar { kind, bits });
    let stride = decoder.declared.about(id, None).array_stride;
    Some(match (op, &words[..]) {
        (Op::TypeBool, _) => scalar(ScalarKind::Bool, 1),
        (Op::TypeInt, &[bits @ (8 | 16 | 32 | 64), 0]) => scalar(ScalarKind::Unsigned, bits),
        (Op::TypeInt, &[bits @ (8 | 16 | 32 | 64), _]) => scalar(ScalarKind::Signed, bits),
        (Op::TypeFloat, &[bits @ (16 | 32 | 64)]) => scalar(ScalarKind::Float, bits),
        (Op::TypeVector, &[element, length]) => Type::Vector { element, length },
        (Op::TypeMatrix, &[column, length]) => Type::Matrix { column, length },
        (Op::TypeArray, &[element, length]) => {
            Type::Array { element, length: Some(decoder.constant(length).ok()? as u32), stride }
        }
        (Op::TypeRuntimeArray, &[element]) => Type::Array { element, length: None, stride },
        (Op::TypeStruct, _) => {
            let (mut members, mut first) = (Vec::new(), 0u64);
            for (index, &ty) in (0..).zip(words) {
                members.push(Member { ty, first, decorations: decoder.declared.about(id, Some(index)).clone() });
                first = first.saturating_add(decoder.declared.types.size(ty));
            }
            Type::Struct(members)
        }
        (Op::TypePointer, &[class, pointee]) => Type::Pointer { class: StorageClass::from_u32(class)?, pointee },
        (Op::TypeImage, &[texel, dimension, _, is_array, ..]) => {
            let dimension = match Dim::from_u32(dimension)? {
                Dim::Dim1D | Dim::DimBuffer => Dimension::One,
                Dim::Dim2D => Dimension::Two,
                Dim::Dim3D => Dimension::Three,
                Dim::DimCube => Dimension::Cube,
                _ => return None,
            };
            Type::Image {
                shape: Shape { dimension, is_array: is_array != 0 },
                texel: decoder.declared.types.scalar(texel),
            }
        }
        (Op::TypeSampler, _) => Type::Sampler,
        (Op::TypeSampledImage, &[image]) => Type::SampledImage(image),
        _ => return None,
    })
}

fn constant(decoder: &mut Decoder, instruction: &Instruction, constants: &[Constant]) -> Result<()> {
    let &Instruction { op, ty, id, ref words, .. } = instruction;
    let size = decoder.size(ty)?;
    let standing_for = |op, words: &[u32]| Instruction { op, ty, id, words: words.to_vec(), text: String::new() };
    let default = match op {
        Op::ConstantTrue | Op::SpecConstantTrue => 1,
        Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull => 0,
        Op::Constant | Op::SpecConstant => words.iter().rev().fold(0, |high, &low| high << 32 | u64::from(low)),
        Op::ConstantComposite | Op::SpecConstantComposite => {
            return super::instruction(decoder, &standing_for(Op::CompositeConstruct, words));
        }
        Op::SpecConstantOp => {
            let op = Op::from_u32(words[0]).unwrap_or(Op::Nop);
            return super::instruction(decoder, &standing_for(op, &words[1..]));
        }
        _ => return super::instruction(decoder, instruction),
    };
    let constant_id = decoder.declared.about(id, None).constant_id;
    let bits = constants.iter().find(|it| Some(it.id) == constant_id).map_or(default, |it| it.bits);
    let scalar = decoder.declared.types.scalar(ty);
    let bits = if scalar.kind == ScalarKind::Bool { (bits != 0).into() } else { bits & ones(scalar.bits) };
    let register = decoder.code.constant(bits);
    decoder.values.define(id, ty, Value::Scalars(vec![register; size]));
    Ok(())
}

/// Gives a variable its home, and returns the pointer to it.
pub(super) fn variable(decoder: &mut Decoder, instruction: &Instruction) -> Result<Pointer> {
    let &Type::Pointer { class, pointee } = decoder.declared.types.get(instruction.ty) else {
        return Err("it has a variable that is not a pointer".into());
    };
    let about = decoder.declared.about(instruction.id, None).clone();
    let name = about.name.as_str();
    let (number, mut ty, mut is_array_of_descriptors) = (decoder.declared.variables.len(), pointee, false);
    let whole = Root::Memory(Target::Resource(Resource { variable: number, element: ZERO }));
    let (home, root) = match class {
        StorageClass::Input => return Ok(Pointer::to(system_value(decoder, about.builtin, name)?, pointee, name)),
        StorageClass::Function | StorageClass::Private => {
            let size = decoder.size(pointee)?;
            let start = allocate(&mut decoder.declared.local_size, size, MOST_LOCAL, "local")?;
            if let Some(&initializer) = instruction.words.get(1) {
                for (offset, register) in (start..).zip(decoder.scalars(initializer)?) {
                    let bits = decoder.code.as_constant(register).ok_or("an initializer is not constant")?;
                    decoder.declared.local_values.push((offset, bits));
                }
            }
            (Home::Internal, Root::Memory(Target::Local { variable: number, start }))
        }
        StorageClass::Workgroup => {
            let size = decoder.size(pointee)?;
            let start = allocate(&mut decoder.declared.shared_size, size, MOST_SHARED, "`groupshared`")?;
            (Home::Internal, Root::Memory(Target::Shared { variable: number, start }))
        }
        StorageClass::PushConstant => (Home::PushConstants, whole),
        StorageClass::Uniform | StorageClass::UniformConstant | StorageClass::StorageBuffer => {
            if let Type::Array { element, .. } = *decoder.declared.types.get(pointee) {
                (ty, is_array_of_descriptors) = (element, true);
            }
            let home = Home::Binding([about.set, about.binding], needs(&decoder.declared.types, ty)?);
            (home, if is_array_of_descriptors { Root::Descriptors(number) } else { whole })
        }
        _ => return Err(format!("`{name}` is in the storage class `{class:?}`")),
    };
    let is_byte_addressed = decoder.declared.about(ty, None).name.ends_with("ByteAddressBuffer");
    decoder.declared.variables.push(Variable {
        name: name.into(),
        ty,
        home,
        is_array_of_descriptors,
        is_byte_addressed,
        is_written: false,
    });
    Ok(Pointer { is_coherent: about.is_coherent, ..Pointer::to(root, pointee, name) })
}

fn allocate(used: &mut usize, size: usize, most: u64, kind: &str) -> Result<usize> {
    *used += size;
    if *used as u64 > most {
        Err(format!("it has more than {most} scalars of {kind} memory"))
    } else {
        Ok(*used - size)
    }
}

fn needs(types: &Types, ty: TypeId) -> Result<Needs> {
    match *types.get(ty) {
        Type::Image { texel, .. } => Ok(Needs::Image { is_float: texel.is_float() }),
        Type::SampledImage(image) => match needs(types, image)? {
            Needs::Image { is_float } => Ok(Needs::ImageAndSampler { is_float }),
            _ => unsupported(Op::TypeSampledImage),
        },
        Type::Sampler => Ok(Needs::Sampler),
        Type::Struct(_) => Ok(Needs::Buffer),
        Type::Other(op) => unsupported(op),
        _ => Err("it has a descriptor of an unknown kind".into()),
    }
}

fn system_value(decoder: &mut Decoder, builtin: Option<u32>, name: &str) -> Result<Root> {
    let axes = |input: fn(usize) -> Input| (0..3).map(input).collect();
    let mask = |mask| (0..4).map(|word| Input::LaneMask(mask, word)).collect();
    let inputs: Vec<Input> = match builtin.and_then(BuiltIn::from_u32) {
        Some(BuiltIn::GlobalInvocationId) => axes(Input::DispatchThreadId),
        Some(BuiltIn::LocalInvocationId) => axes(Input::GroupThreadId),
        Some(BuiltIn::WorkgroupId) => axes(Input::GroupId),
        Some(BuiltIn::NumWorkgroups) => axes(Input::GroupCount),
        Some(BuiltIn::LocalInvocationIndex) => vec![Input::GroupIndex],
        Some(BuiltIn::SubgroupLocalInvocationId) => vec![Input::LaneIndex],
        Some(BuiltIn::SubgroupSize) => vec![Input::LaneCount],
        Some(BuiltIn::SubgroupId) => vec![Input::WaveIndex],
        Some(BuiltIn::NumSubgroups) => vec![Input::WaveCount],
        Some(BuiltIn::SubgroupEqMask) => mask(LaneMask::Equal),
        Some(BuiltIn::SubgroupLtMask) => mask(LaneMask::Less),
        Some(BuiltIn::SubgroupLeMask) => mask(LaneMask::LessOrEqual),
        Some(BuiltIn::SubgroupGtMask) => mask(LaneMask::Greater),
        Some(BuiltIn::SubgroupGeMask) => mask(LaneMask::GreaterOrEqual),
        Some(BuiltIn::DeviceIndex) => return Ok(Root::Input(vec![ZERO])),
        _ => return Err(format!("it reads the input `{name}`")),
    };
    Ok(Root::Input(inputs.into_iter().map(|input| decoder.code.input(input)).collect()))
}

/// Reads the execution modes of the function `entry`, most of which are about its group.
pub(super) fn modes(decoder: &mut Decoder, globals: &[Instruction], entry: u32) -> Result<Group> {
    let (mut size, mut has_square_quads) = ([0u64; 3], false);
    let is_mode = |it: &&Instruction| matches!(it.op, Op::ExecutionMode | Op::ExecutionModeId) && it.words[0] == entry;
    for mode in globals.iter().filter(is_mode) {
        match (ExecutionMode::from_u32(mode.words[1]), &mode.words[2..]) {
            (Some(ExecutionMode::LocalSize), &[x, y, z]) => size = [x, y, z].map(u64::from),
            (Some(ExecutionMode::LocalSizeId), &[x, y, z]) => {
                size = [decoder.constant(x)?, decoder.constant(y)?, decoder.constant(z)?];
            }
            (Some(ExecutionMode::DerivativeGroupQuadsKHR), _) => has_square_quads = true,
            (Some(ExecutionMode::DenormPreserve), [32]) => decoder.code.keeps_denormals = true,
            (Some(ExecutionMode::DenormFlushToZero), [32]) => {}
            (Some(mode @ (ExecutionMode::DenormFlushToZero | ExecutionMode::RoundingModeRTZ)), _) => {
                return Err(format!("it has the execution mode `{mode:?}`"));
            }
            _ => {}
        }
    }
    // Before SPIR-V 1.2, a decorated constant is the only way to specialize the size.
    let is_size = |about: &Decorations| about.builtin == Some(BuiltIn::WorkgroupSize as u32);
    if let Some((&(id, _), _)) = decoder.declared.decorations.iter().find(|(_, about)| is_size(about)) {
        for (extent, register) in size.iter_mut().zip(decoder.scalars(id)?) {
            *extent = decoder.code.as_constant(register).unwrap_or(0);
        }
    }
    let invocations = size.iter().fold(1u64, |product, &extent| product.saturating_mul(extent));
    if !(1..=LARGEST_GROUP).contains(&invocations) {
        return Err(format!("its group has {invocations} invocations, and must have from 1 to {LARGEST_GROUP}"));
    }
    if has_square_quads && (size[0] | size[1]) & 1 == 1 {
        return Err("its group must have an even width and height to form quads".into());
    }
    Ok(Group { size: size.map(|extent| extent as u32), has_square_quads })
}
