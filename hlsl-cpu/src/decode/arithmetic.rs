//! Decodes arithmetic into operations on scalars.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use super::code::Code;
use super::composites::regroup;
use super::parse::Instruction;
use super::scalars::{self, Operation, basic};
use super::values::{Operand, Value};
use super::{Decoder, Result, geometry};
use crate::program::number::ones;
use crate::program::{Guard, Register, Scalar};

pub(super) fn decode(decoder: &mut Decoder, instruction: &Instruction) -> Result<Option<Value>> {
    let &Instruction { op, ty, ref words, .. } = instruction;
    let is_integer_dot = matches!(op, Op::SDot | Op::UDot | Op::SUDot);
    let is_listed = (Op::ConvertFToU as u32..=Op::BitCount as u32).contains(&(op as u32));
    if !is_listed && !is_integer_dot {
        return Ok(None);
    }
    let operands = decoder.operands(if is_integer_dot { &words[..2] } else { words })?;
    let (code, to) = (&mut decoder.code, decoder.declared.types.scalar(ty).bits);
    let (bits, columns) = (operands[0].scalar.bits, columns(&operands));
    let registers = if let Some(operation) = scalars::core(op, bits) {
        code.each(operation, &columns)
    } else if let Some((widen, narrow)) = scalars::conversion(op, bits, to) {
        let wide = widen.map_or_else(|| columns[0].to_vec(), |widen| code.each(widen, &columns));
        code.each(narrow, &[&wide])
    } else if let Some((low, high)) = scalars::high_half(op, bits) {
        [code.each(basic(low, bits), &columns), code.each(high, &columns)].concat()
    } else {
        match op {
            Op::Any => vec![code.reduce(basic(Op::LogicalOr, 1), columns[0])],
            Op::All => vec![code.reduce(basic(Op::LogicalAnd, 1), columns[0])],
            Op::BitFieldInsert => insert_bits(code, &columns, bits),
            _ if is_integer_dot => vec![integer_dot(code, op, &operands, to)],
            _ => return Ok(geometry::product(code, op, &operands).map(Value::Scalars)),
        }
    };
    Ok(Some(Value::Scalars(registers)))
}

fn columns(operands: &[Operand]) -> Vec<&[Register]> {
    operands.iter().map(|operand| &operand.registers[..]).collect()
}

/// The operands are the base, the new bits, their offset and their count.
fn insert_bits(code: &mut Code, operands: &[&[Register]], bits: u32) -> Vec<Register> {
    let whole = code.constant(ones(bits));
    let mask = |offset: u64, count: u64, whole: u64| ones(count as u32).wrapping_shl(offset as u32) & whole;
    let mask = code.plain(mask, &[operands[2][0], operands[3][0], whole]);
    let shifted = code.each(basic(Op::ShiftLeftLogical, bits), &[operands[1], operands[2]]);
    let merge = Operation { function: |old, new, mask| old & !mask | new & mask, guard: Guard::Overwrites };
    code.each(merge, &[operands[0], &shifted, &[mask]])
}

fn integer_dot(code: &mut Code, op: Op, operands: &[Operand], to: u32) -> Register {
    let mut widen = |operand: &Operand, is_signed: bool| {
        // A scalar holds four bytes.
        let bits = if operand.registers.len() == 1 { 8 } else { operand.scalar.bits };
        let parts = regroup(code, &operand.registers, operand.scalar.bits, bits);
        if is_signed { code.each(scalars::widen_signed(bits), &[&parts]) } else { parts }
    };
    let (left, right) = (widen(&operands[0], op != Op::UDot), widen(&operands[1], op == Op::SDot));
    let products = code.each(basic(Op::IMul, to), &[&left, &right]);
    code.reduce(basic(Op::IAdd, to), &products)
}

/// Decodes an instruction of GLSL.std.450.
pub(super) fn extended(code: &mut Code, op: Glsl, result: Scalar, operands: &[Operand]) -> Result<Vec<Register>> {
    let refusal = || format!("it uses `{op:?}` of GLSL.std.450");
    let (bits, columns) = (operands.first().ok_or_else(refusal)?.scalar.bits, columns(operands));
    if let Some(operation) = scalars::extended(op, bits) {
        return Ok(code.each(operation, &columns));
    }
    if let Some((pack, width)) = scalars::packing(op) {
        let fields = code.each(pack, &columns);
        return Ok(regroup(code, &fields, width, 32));
    }
    if let Some((unpack, width)) = scalars::unpacking(op) {
        let fields = regroup(code, columns[0], 32, width);
        return Ok(code.each(unpack, &[&fields]));
    }
    Ok(match (op, &columns[..]) {
        (Glsl::ModfStruct | Glsl::FrexpStruct, _) => {
            scalars::split(op, bits).map(|half| code.each(half, &columns)).concat()
        }
        (Glsl::PackDouble2x32 | Glsl::UnpackDouble2x32, [value]) => regroup(code, value, bits, result.bits),
        (Glsl::Ldexp, [value, exponent]) => {
            let wide = code.each(scalars::widen_float(bits), &[value]);
            let scaled = code.each(scalars::ldexp(), &[&wide, exponent]);
            code.each(scalars::narrow_float(bits), &[&scaled])
        }
        _ => geometry::extended(code, op, operands).ok_or_else(refusal)?,
    })
}
