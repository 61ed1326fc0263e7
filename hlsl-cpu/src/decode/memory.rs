//! Decodes variables, access chains, loads, stores, atomics and barriers.

use rspirv::spirv::{GlslStd450Op as Glsl, MemoryAccess, MemorySemantics, Op, Scope};

use super::code::Code;
use super::parse::Instruction;
use super::values::{MatrixLayout, Pointer, Root, Value};
use super::{Decoder, Result, composites, declarations, scalars, unsupported};
use crate::program::{
    Array, Atomic, Fence, Function, Index, Part, Register, Resource, Step, Target, Transfer, Type, TypeId, Types, ZERO,
};

pub(super) fn decode(decoder: &mut Decoder, instruction: &Instruction) -> Result<Option<Value>> {
    let &Instruction { op, ref words, .. } = instruction;
    Ok(Some(match op {
        Op::Variable => Value::Pointer(declarations::variable(decoder, instruction)?),
        Op::AccessChain | Op::InBoundsAccessChain => {
            let mut pointer = decoder.pointer(words[0])?;
            for &index in &words[1..] {
                let index = decoder.scalar(index)?;
                step_into(decoder, &mut pointer, index)?;
            }
            Value::Pointer(pointer)
        }
        Op::ArrayLength => {
            let (mut pointer, member) = (decoder.pointer(words[0])?, decoder.code.constant(words[1].into()));
            step_into(decoder, &mut pointer, member)?;
            Value::Scalars(vec![length_of_buffer(decoder, &pointer)?])
        }
        Op::Load => {
            let mut pointer = decoder.pointer(words[0])?;
            // Under Vulkan's memory model, this is how `globallycoherent` is spelled.
            let is_made_visible =
                words.get(1).is_some_and(|bits| bits & MemoryAccess::MAKE_POINTER_VISIBLE.bits() != 0);
            pointer.is_coherent |= is_made_visible && !matches!(pointer.root, Root::Memory(Target::Shared { .. }));
            load(decoder, &pointer)?
        }
        Op::Store => {
            let (pointer, value) = (decoder.pointer(words[0])?, decoder.scalars(words[1])?);
            store(decoder, &pointer, &value)?
        }
        Op::CopyMemory => {
            let (to, from) = (decoder.pointer(words[0])?, decoder.pointer(words[1])?);
            let Value::Scalars(value) = load(decoder, &from)? else { return unsupported(op) };
            store(decoder, &to, &value)?
        }
        Op::ControlBarrier | Op::MemoryBarrier => {
            let semantics = MemorySemantics::from_bits_truncate(decoder.constant(words[words.len() - 1])? as u32);
            let fence = Fence {
                shared: semantics.contains(MemorySemantics::WORKGROUP_MEMORY),
                resources: semantics.intersects(MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY),
            };
            let waits = op == Op::ControlBarrier && decoder.constant(words[0])? != Scope::Subgroup as u64;
            decoder.code.push(if waits { Step::Barrier(fence) } else { Step::Fence(fence) });
            Value::NOTHING
        }
        _ => return atomic(decoder, instruction),
    }))
}

/// Whether offsets count bytes, and not scalars.
fn counts_bytes(root: &Root) -> bool {
    matches!(root, Root::Memory(Target::Resource(_) | Target::Address))
}

/// The parts of an array, matrix or vector in memory.
struct Elements {
    ty: TypeId,
    length: Option<u32>,
    stride: u64,
}

fn elements(types: &Types, ty: TypeId, matrices: MatrixLayout, counts_bytes: bool) -> Option<Elements> {
    let scalar = u64::from(types.scalar(ty).bits / 8);
    let (ty, length, stride) = match *types.get(ty) {
        Type::Array { element, length, stride } => (element, length, stride),
        Type::Matrix { column, length } => {
            (column, Some(length), if matrices.is_row_major { scalar } else { matrices.stride })
        }
        Type::Vector { element, length } => {
            (element, Some(length), if matrices.is_row_major { matrices.stride } else { scalar })
        }
        _ => return None,
    };
    Some(Elements { ty, length, stride: if counts_bytes { stride } else { types.size(ty) } })
}

/// Moves a pointer to one part of what it points to.
fn step_into(decoder: &mut Decoder, pointer: &mut Pointer, index: Register) -> Result<()> {
    let (types, known) = (&decoder.declared.types, decoder.code.as_constant(index));
    let counts_bytes = counts_bytes(&pointer.root);
    if let Root::Descriptors(variable) = pointer.root {
        pointer.root = Root::Memory(Target::Resource(Resource { variable, element: index }));
        pointer.pointee = decoder.declared.variables[variable].ty;
        pointer.name += &known.map_or("[_]".into(), |index| format!("[{index}]"));
        return Ok(());
    }
    if let Type::Struct(members) = types.get(pointer.pointee) {
        let member =
            known.and_then(|index| members.get(index as usize)).ok_or("it takes a member that is not there")?;
        let about = &member.decorations;
        pointer.constant += if counts_bytes { about.offset } else { member.first };
        pointer.matrices = MatrixLayout { stride: about.matrix_stride, is_row_major: about.is_row_major };
        pointer.is_coherent |= about.is_coherent;
        pointer.name += &member.selector();
        pointer.pointee = member.ty;
        return Ok(());
    }
    let Elements { ty, length, stride } =
        elements(types, pointer.pointee, pointer.matrices, counts_bytes).ok_or("it indexes a scalar")?;
    match (known, length) {
        (Some(index), Some(length)) if index < length.into() => pointer.constant += index * stride,
        _ => {
            let resource = if let Root::Memory(Target::Resource(it)) = pointer.root { Some(it.variable) } else { None };
            let array = Array {
                name: pointer.name.clone(),
                is_resource: length.is_none(),
                is_byte_addressed: resource.is_some_and(|it| decoder.declared.variables[it].is_byte_addressed),
            };
            let length = match length {
                Some(length) => decoder.code.constant(length.into()),
                None if resource.is_some() => length_of_buffer(decoder, pointer)?,
                None => decoder.code.constant(u64::MAX),
            };
            let (out, base) = (decoder.code.register(), pointer.offset);
            decoder.code.push(Step::Index(Box::new(Index { out, base, index, stride, length, array })));
            pointer.offset = out;
        }
    }
    pointer.name += &known.map_or("[_]".into(), |index| format!("[{index}]"));
    pointer.pointee = ty;
    Ok(())
}

fn length_of_buffer(decoder: &mut Decoder, array: &Pointer) -> Result<Register> {
    let (&Root::Memory(Target::Resource(buffer)), &Type::Array { stride, .. }) =
        (&array.root, decoder.declared.types.get(array.pointee))
    else {
        return unsupported(Op::ArrayLength);
    };
    let out = decoder.code.register();
    decoder.code.push(Step::Length { out, buffer, start: array.constant, stride: stride.max(1) });
    Ok(out)
}

/// The offset of a pointer, in one register.
pub(super) fn whole_offset(code: &mut Code, pointer: &Pointer) -> Register {
    let constant = code.constant(pointer.constant);
    code.plain(|offset, constant, _| offset.saturating_add(constant), &[pointer.offset, constant])
}

/// Appends the offset and size of each scalar of a value that lies in a buffer.
fn lay_out(types: &Types, ty: TypeId, offset: u64, matrices: MatrixLayout, parts: &mut Vec<Part>) {
    if let Type::Struct(members) = types.get(ty) {
        for member in members {
            let about = &member.decorations;
            let matrices = MatrixLayout { stride: about.matrix_stride, is_row_major: about.is_row_major };
            lay_out(types, member.ty, offset + about.offset, matrices, parts);
        }
    } else if let Some(Elements { ty, length, stride }) = elements(types, ty, matrices, true) {
        for index in 0..length.unwrap_or(0).into() {
            lay_out(types, ty, offset + index * stride, matrices, parts);
        }
    } else {
        parts.push(Part { register: ZERO, offset, bytes: types.scalar(ty).bits.div_ceil(8) as usize });
    }
}

/// Pairs the scalars that a pointer points to with registers.
fn transfer(decoder: &mut Decoder, pointer: &Pointer, registers: &[Register], writes: bool) -> Result<Transfer> {
    let Root::Memory(target) = pointer.root else { return Err("it writes to an input, or copies descriptors".into()) };
    let mut parts = Vec::new();
    if counts_bytes(&pointer.root) {
        lay_out(&decoder.declared.types, pointer.pointee, pointer.constant, pointer.matrices, &mut parts);
        decoder.code.smallest_access = parts.iter().fold(decoder.code.smallest_access, |it, part| it.min(part.bytes));
    } else {
        let offsets = (pointer.constant..).take(decoder.size(pointer.pointee)?);
        parts.extend(offsets.map(|offset| Part { register: ZERO, offset, bytes: 0 }));
    }
    parts.iter_mut().zip(registers).for_each(|(part, &register)| part.register = register);
    if parts.len() != registers.len() {
        return Err("it accesses memory as another type".into());
    }
    match target {
        Target::Resource(resource) => decoder.declared.variables[resource.variable].is_written |= writes,
        Target::Address => decoder.code.writes_through_addresses |= writes,
        _ => {}
    }
    Ok(Transfer { target, offset: pointer.offset, parts, is_coherent: pointer.is_coherent })
}

fn load(decoder: &mut Decoder, pointer: &Pointer) -> Result<Value> {
    let size = decoder.size(pointer.pointee)?;
    Ok(match (&pointer.root, decoder.declared.types.get(pointer.pointee)) {
        (&Root::Memory(Target::Resource(it)), Type::Image { .. } | Type::Sampler) => Value::Descriptor(it),
        (&Root::Memory(Target::Resource(it)), Type::SampledImage(_)) => Value::SampledImage { image: it, sampler: it },
        (Root::Input(scalars), _) if pointer.offset == ZERO => {
            let part = scalars.get(pointer.constant as usize..).and_then(|rest| rest.get(..size));
            Value::Scalars(part.ok_or_else(|| format!("`{}` has the wrong type", pointer.name))?.to_vec())
        }
        (Root::Input(scalars), _) => Value::Scalars(vec![composites::pick(&mut decoder.code, scalars, pointer.offset)]),
        _ => {
            let registers = decoder.code.fresh(size);
            let transfer = transfer(decoder, pointer, &registers, false)?;
            decoder.code.push(Step::Load(transfer));
            Value::Scalars(registers)
        }
    })
}

fn store(decoder: &mut Decoder, pointer: &Pointer, value: &[Register]) -> Result<Value> {
    let transfer = transfer(decoder, pointer, value, true)?;
    decoder.code.push(Step::Store(transfer));
    Ok(Value::NOTHING)
}

/// What an atomic instruction makes of the old value and its operands.
fn atomic_function(op: Op, bits: u32) -> Option<Function> {
    let core = |op| scalars::core(op, bits).map(|it| it.function);
    let extended = |op| scalars::extended(op, bits).map(|it| it.function);
    match op {
        Op::AtomicExchange | Op::AtomicStore => Some(|_, new, _| new),
        Op::AtomicCompareExchange => Some(|old, new, expected| if old == expected { new } else { old }),
        Op::AtomicIAdd | Op::AtomicIIncrement => core(Op::IAdd),
        Op::AtomicISub | Op::AtomicIDecrement => core(Op::ISub),
        Op::AtomicAnd => core(Op::BitwiseAnd),
        Op::AtomicOr => core(Op::BitwiseOr),
        Op::AtomicXor => core(Op::BitwiseXor),
        Op::AtomicFAddEXT => core(Op::FAdd),
        Op::AtomicSMin => extended(Glsl::SMin),
        Op::AtomicUMin => extended(Glsl::UMin),
        Op::AtomicSMax => extended(Glsl::SMax),
        Op::AtomicUMax => extended(Glsl::UMax),
        Op::AtomicFMinEXT => extended(Glsl::NMin),
        Op::AtomicFMaxEXT => extended(Glsl::NMax),
        _ => None,
    }
}

fn atomic(decoder: &mut Decoder, &Instruction { op, ref words, .. }: &Instruction) -> Result<Option<Value>> {
    if op != Op::AtomicLoad && atomic_function(op, 32).is_none() {
        return Ok(None);
    }
    let pointer = decoder.pointer(words[0])?;
    let function = atomic_function(op, decoder.declared.types.scalar(pointer.pointee).bits);
    let operands = match op {
        Op::AtomicLoad => [ZERO; 2],
        Op::AtomicIIncrement | Op::AtomicIDecrement => [decoder.code.constant(1), ZERO],
        Op::AtomicCompareExchange => [decoder.scalar(words[4])?, decoder.scalar(words[5])?],
        _ => [decoder.scalar(words[3])?, ZERO],
    };
    let old = decoder.code.fresh(1);
    let transfer = transfer(decoder, &pointer, &old, function.is_some())?;
    let replaces = matches!(op, Op::AtomicExchange | Op::AtomicStore);
    decoder.code.push(Step::Atomic(Box::new(Atomic { transfer, function, operands, replaces })));
    Ok(Some(Value::Scalars(old)))
}
