//! Decodes the instructions that only rearrange scalars. Most of them need no step.

use std::ops::Range;

use rspirv::spirv::Op;

use super::code::Code;
use super::parse::Instruction;
use super::scalars::{Operation, SELECT};
use super::values::{Operand, Value};
use super::{Decoder, Result};
use crate::program::number::ones;
use crate::program::{Guard, Register, TypeId, ZERO};

pub(super) fn decode(decoder: &mut Decoder, instruction: &Instruction) -> Result<Option<Value>> {
    let &Instruction { op, ty, ref words, .. } = instruction;
    let registers = match op {
        Op::CompositeConstruct => decoder.operands(words)?.into_iter().flat_map(|part| part.registers).collect(),
        Op::CompositeConstructReplicateEXT | Op::ConstantCompositeReplicateEXT => {
            decoder.scalars(words[0])?.into_iter().cycle().take(decoder.size(ty)?).collect()
        }
        Op::CompositeExtract => {
            let (whole, ty) = (decoder.scalars(words[0])?, decoder.type_of(words[0])?);
            whole.get(part(decoder, ty, &words[1..])?).ok_or(NO_SUCH_PART)?.to_vec()
        }
        Op::CompositeInsert => {
            let (new, mut whole) = (decoder.scalars(words[0])?, decoder.scalars(words[1])?);
            let old = whole.get_mut(part(decoder, ty, &words[2..])?).filter(|old| old.len() == new.len());
            old.ok_or(NO_SUCH_PART)?.copy_from_slice(&new);
            whole
        }
        Op::VectorShuffle => {
            let both = [decoder.scalars(words[0])?, decoder.scalars(words[1])?].concat();
            words[2..].iter().map(|&pick| both.get(pick as usize).copied().unwrap_or(ZERO)).collect()
        }
        Op::VectorExtractDynamic => {
            let (vector, index) = (decoder.scalars(words[0])?, decoder.scalar(words[1])?);
            vec![pick(&mut decoder.code, &vector, index)]
        }
        Op::VectorInsertDynamic => {
            let (vector, new, index) =
                (decoder.scalars(words[0])?, decoder.scalar(words[1])?, decoder.scalar(words[2])?);
            let index = checked(&mut decoder.code, index, vector.len());
            (0..).zip(vector).map(|(at, old)| choose(&mut decoder.code, index, at, new, old)).collect()
        }
        Op::Transpose => {
            let Operand { registers, rows, .. } = decoder.operand(words[0])?;
            (0..rows).flat_map(|row| registers.iter().copied().skip(row).step_by(rows)).collect()
        }
        Op::Bitcast | Op::ConvertUToPtr | Op::ConvertPtrToU => {
            let (from, to) = (decoder.operand(words[0])?, decoder.declared.types.scalar(ty).bits);
            match op {
                Op::Bitcast => regroup(&mut decoder.code, &from.registers, from.scalar.bits, to),
                _ if to < 64 => regroup(&mut decoder.code, &from.registers, 64, to).into_iter().take(1).collect(),
                _ => from.registers,
            }
        }
        _ => return Ok(None),
    };
    Ok(Some(Value::Scalars(registers)))
}

const NO_SUCH_PART: &str = "it takes a part that a value does not have";

/// The scalars of the part that `indices` lead to.
fn part(decoder: &Decoder, mut ty: TypeId, indices: &[u32]) -> Result<Range<usize>> {
    let mut start = 0;
    for &index in indices {
        let (part, first) = decoder.declared.types.part(ty, index).ok_or(NO_SUCH_PART)?;
        (ty, start) = (part, start + first as usize);
    }
    Ok(start..start + decoder.size(ty)?)
}

/// The same bits as scalars of another width, lowest first.
pub(super) fn regroup(code: &mut Code, scalars: &[Register], from: u32, to: u32) -> Vec<Register> {
    let mut regrouped = Vec::new();
    if from <= to {
        for narrow in scalars.chunks((to / from) as usize) {
            let mut wide = narrow[0];
            for (index, &next) in (1..).zip(&narrow[1..]) {
                let shift = code.constant(index * u64::from(from));
                wide = code.plain(|low, high, shift| low | high << shift, &[wide, next, shift]);
            }
            regrouped.push(wide);
        }
    } else {
        for &wide in scalars {
            for shift in (0..from).step_by(to as usize) {
                let operands = [wide, code.constant(shift.into()), code.constant(ones(to))];
                regrouped.push(code.plain(|wide, shift, mask| wide >> shift & mask, &operands));
            }
        }
    }
    regrouped
}

/// The scalar at a run-time index.
pub(super) fn pick(code: &mut Code, scalars: &[Register], index: Register) -> Register {
    let index = checked(code, index, scalars.len());
    (0..).zip(scalars).fold(ZERO, |others, (at, &scalar)| choose(code, index, at, scalar, others))
}

/// An optimiser may index a vector before the test that guards the index, so a bad one is a fault only once it is used.
fn checked(code: &mut Code, index: Register, length: usize) -> Register {
    let length = code.constant(length as u64);
    code.apply(Operation { function: |index, _, _| index, guard: Guard::Picks }, &[index, length])
}

fn choose(code: &mut Code, index: Register, at: u64, if_there: Register, otherwise: Register) -> Register {
    let at = code.constant(at);
    let is_there = code.plain(|index, at, _| (index == at).into(), &[index, at]);
    code.apply(SELECT, &[is_there, if_there, otherwise])
}
