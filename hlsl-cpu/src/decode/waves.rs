//! Decodes wave operations and derivatives, into a few operations across lanes and arithmetic around those.

use rspirv::spirv::{GlslStd450Op as Glsl, GroupOperation, Op};

use super::code::Code;
use super::parse::Instruction;
use super::scalars::{self, basic};
use super::values::{Operand, Value};
use super::{Decoder, Result, unsupported};
use crate::program::number::{from_float, ones};
use crate::program::{Among, Fold, Function, Input, LaneMask, Register, Scan, Step, WaveOp, ZERO};

pub(super) fn decode(decoder: &mut Decoder, instruction: &Instruction) -> Result<Option<Value>> {
    let &Instruction { op, ref words, .. } = instruction;
    let registers = match op {
        Op::GroupNonUniformElect => {
            let lanes = [first_lane(&mut decoder.code), decoder.code.input(Input::LaneIndex)];
            vec![decoder.code.apply(basic(Op::IEqual, 32), &lanes)]
        }
        Op::GroupNonUniformAll
        | Op::GroupNonUniformAny
        | Op::GroupNonUniformQuadAllKHR
        | Op::GroupNonUniformQuadAnyKHR => {
            let among = if words.len() == 1 { Among::Cluster(4) } else { Among::All };
            let condition = decoder.scalar(words[words.len() - 1])?;
            let needs_all = matches!(op, Op::GroupNonUniformAll | Op::GroupNonUniformQuadAllKHR);
            vec![vote(&mut decoder.code, condition, needs_all, among)]
        }
        Op::GroupNonUniformAllEqual => {
            let (Operand { registers, scalar, .. }, code) = (decoder.operand(words[1])?, &mut decoder.code);
            let lane = first_lane(code);
            let firsts = read(code, &registers, lane);
            let equal = basic(if scalar.is_float() { Op::FOrdEqual } else { Op::IEqual }, scalar.bits);
            let equal = code.each(equal, &[&registers, &firsts]);
            let equal = code.reduce(basic(Op::LogicalAnd, 1), &equal);
            vec![vote(code, equal, true, Among::All)]
        }
        Op::GroupNonUniformBroadcastFirst => {
            let (values, lane) = (decoder.scalars(words[1])?, first_lane(&mut decoder.code));
            read(&mut decoder.code, &values, lane)
        }
        Op::GroupNonUniformBallot | Op::GroupNonUniformPartitionEXT => {
            let (values, out) = (decoder.scalars(words[words.len() - 1])?, [(); 4].map(|()| decoder.code.register()));
            decoder.code.push(Step::Wave(Box::new(match (op, &values[..]) {
                (Op::GroupNonUniformBallot, &[condition]) => WaveOp::Ballot { out, condition },
                _ => WaveOp::Match { out, values },
            })));
            out.to_vec()
        }
        Op::GroupNonUniformBallotBitCount => {
            let among = match scan(words[1])? {
                Scan::Whole => LaneMask::All,
                Scan::Inclusive => LaneMask::LessOrEqual,
                Scan::Exclusive => LaneMask::Less,
            };
            let (ballot, code) = (decoder.scalars(words[2])?, &mut decoder.code);
            let bits = masked(code, &ballot, among);
            let counts = code.each(basic(Op::BitCount, 32), &[&bits]);
            vec![code.reduce(basic(Op::IAdd, 32), &counts)]
        }
        Op::GroupNonUniformInverseBallot | Op::GroupNonUniformBallotBitExtract => {
            let lane = match words.get(2) {
                Some(&lane) => decoder.scalar(lane)?,
                None => decoder.code.input(Input::LaneIndex),
            };
            let ballot = decoder.scalars(words[1])?;
            vec![on_ballot(&mut decoder.code, &ballot, lane, |low, high, lane| {
                (wide(low, high) >> (lane & 127)) as u64 & 1
            })?]
        }
        Op::GroupNonUniformBallotFindLSB | Op::GroupNonUniformBallotFindMSB => {
            let ballot = decoder.scalars(words[1])?;
            let ballot = masked(&mut decoder.code, &ballot, LaneMask::All);
            let find: Function = match op {
                Op::GroupNonUniformBallotFindLSB => |low, high, _| wide(low, high).trailing_zeros().into(),
                _ => |low, high, _| wide(low, high).checked_ilog2().unwrap_or(u32::MAX).into(),
            };
            vec![on_ballot(&mut decoder.code, &ballot, ZERO, find)?]
        }
        _ if (Op::DPdx as u32..=Op::FwidthCoarse as u32).contains(&(op as u32)) => {
            let value = decoder.operand(words[0])?;
            derivative(&mut decoder.code, op, &value)
        }
        _ => match source_lane(op) {
            Some(source) => {
                let (values, operand) = (decoder.scalars(words[1])?, decoder.scalar(words[2])?);
                let own = decoder.code.input(Input::LaneIndex);
                let lane = decoder.code.plain(source, &[own, operand]);
                read(&mut decoder.code, &values, lane)
            }
            None => return fold(decoder, instruction),
        },
    };
    Ok(Some(Value::Scalars(registers)))
}

/// Which lane an instruction reads, from the invocation's own lane and the instruction's last operand.
fn source_lane(op: Op) -> Option<Function> {
    Some(match op {
        Op::GroupNonUniformBroadcast | Op::GroupNonUniformShuffle => |_, lane, _| lane,
        Op::GroupNonUniformShuffleXor => |own, mask, _| own ^ mask,
        Op::GroupNonUniformShuffleUp => |own, delta, _| own.wrapping_sub(delta),
        Op::GroupNonUniformShuffleDown => |own, delta, _| own.wrapping_add(delta),
        Op::GroupNonUniformQuadBroadcast => |own, index, _| own & !3 | index & 3,
        Op::GroupNonUniformQuadSwap => |own, direction, _| own ^ ((direction & 3) + 1),
        _ => return None,
    })
}

fn first_lane(code: &mut Code) -> Register {
    let out = code.register();
    code.push(Step::Wave(Box::new(WaveOp::FirstLane { out })));
    out
}

fn read(code: &mut Code, values: &[Register], lane: Register) -> Vec<Register> {
    let results = code.fresh(values.len());
    for (&out, &value) in results.iter().zip(values) {
        code.push(Step::Wave(Box::new(WaveOp::Read { out, value, lane })));
    }
    results
}

fn vote(code: &mut Code, value: Register, needs_all: bool, among: Among) -> Register {
    let (out, function) = (code.register(), basic(if needs_all { Op::LogicalAnd } else { Op::LogicalOr }, 1).function);
    let fold = Fold { out, value, function, identity: needs_all.into(), scan: Scan::Whole, among };
    code.push(Step::Wave(Box::new(WaveOp::Fold(fold))));
    out
}

fn masked(code: &mut Code, ballot: &[Register], lanes: LaneMask) -> Vec<Register> {
    let mask = [0, 1, 2, 3].map(|word| code.input(Input::LaneMask(lanes, word)));
    code.each(basic(Op::BitwiseAnd, 32), &[ballot, &mask])
}

fn wide(low: u64, high: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

/// Applies a function to the two halves of a ballot and one more operand.
fn on_ballot(code: &mut Code, ballot: &[Register], operand: Register, function: Function) -> Result<Register> {
    match super::composites::regroup(code, ballot, 32, 64)[..] {
        [low, high] => Ok(code.plain(function, &[low, high, operand])),
        _ => Err("it has a ballot that is not a `uint4`".into()),
    }
}

fn scan(operation: u32) -> Result<Scan> {
    use GroupOperation::*;
    match GroupOperation::from_u32(operation) {
        Some(Reduce | ClusteredReduce | PartitionedReduceEXT) => Ok(Scan::Whole),
        Some(InclusiveScan | PartitionedInclusiveScanEXT) => Ok(Scan::Inclusive),
        Some(ExclusiveScan | PartitionedExclusiveScanEXT) => Ok(Scan::Exclusive),
        None => Err(format!("it uses the group operation {operation}")),
    }
}

fn fold(decoder: &mut Decoder, &Instruction { op, ty, ref words, .. }: &Instruction) -> Result<Option<Value>> {
    let bits = decoder.declared.types.scalar(ty).bits;
    let (core, extended) = (|op| scalars::core(op, bits), |op| scalars::extended(op, bits));
    let (operation, identity) = match op {
        Op::GroupNonUniformIAdd => (core(Op::IAdd), 0),
        Op::GroupNonUniformFAdd => (core(Op::FAdd), 0),
        Op::GroupNonUniformIMul => (core(Op::IMul), 1),
        Op::GroupNonUniformFMul => (core(Op::FMul), from_float(1.0, bits)),
        Op::GroupNonUniformUMin => (extended(Glsl::UMin), ones(bits)),
        Op::GroupNonUniformSMin => (extended(Glsl::SMin), ones(bits - 1)),
        Op::GroupNonUniformFMin => (extended(Glsl::NMin), from_float(f64::INFINITY, bits)),
        Op::GroupNonUniformUMax => (extended(Glsl::UMax), 0),
        Op::GroupNonUniformSMax => (extended(Glsl::SMax), 1 << (bits - 1)),
        Op::GroupNonUniformFMax => (extended(Glsl::NMax), from_float(f64::NEG_INFINITY, bits)),
        Op::GroupNonUniformBitwiseAnd | Op::GroupNonUniformLogicalAnd => (core(Op::BitwiseAnd), ones(bits)),
        Op::GroupNonUniformBitwiseOr | Op::GroupNonUniformLogicalOr => (core(Op::BitwiseOr), 0),
        Op::GroupNonUniformBitwiseXor | Op::GroupNonUniformLogicalXor => (core(Op::BitwiseXor), 0),
        _ => (None, 0),
    };
    let Some(scalars::Operation { function, .. }) = operation else { return Ok(None) };
    let among = match words.get(3) {
        None => Among::All,
        Some(&size) if words[1] == GroupOperation::ClusteredReduce as u32 => {
            Among::Cluster(decoder.constant(size)?.max(1) as usize)
        }
        Some(&mask) => Among::Mask(decoder.scalars(mask)?.try_into().or(unsupported(op))?),
    };
    let (scan, values) = (scan(words[1])?, decoder.scalars(words[2])?);
    let results = decoder.code.fresh(values.len());
    for (&out, value) in results.iter().zip(values) {
        decoder.code.push(Step::Wave(Box::new(WaveOp::Fold(Fold { out, value, function, identity, scan, among }))));
    }
    Ok(Some(Value::Scalars(results)))
}

/// A derivative that is neither coarse nor fine is fine here.
pub(super) fn derivative(code: &mut Code, op: Op, value: &Operand) -> Vec<Register> {
    if code.is_alone {
        return vec![ZERO; value.registers.len()];
    }
    let bits = value.scalar.bits;
    // The lane that the difference starts from is the invocation's own without some bits, and it ends one `axis` on.
    let (cleared, axis) = match op {
        Op::DPdx | Op::DPdxFine => (1, 1),
        Op::DPdy | Op::DPdyFine => (2, 2),
        Op::DPdxCoarse => (3, 1),
        Op::DPdyCoarse => (3, 2),
        _ => {
            let both = if op == Op::FwidthCoarse { [Op::DPdxCoarse, Op::DPdyCoarse] } else { [Op::DPdx, Op::DPdy] };
            let [x, y] = both.map(|op| {
                let slope = derivative(code, op, value);
                code.each(scalars::extended(Glsl::FAbs, bits).expect("an operation on scalars"), &[&slope])
            });
            return code.each(basic(Op::FAdd, bits), &[&x, &y]);
        }
    };
    let [to, from] = [axis, 0].map(|step| {
        let operands = [code.input(Input::LaneIndex), code.constant(cleared), code.constant(step)];
        let lane = code.plain(|own, cleared, step| own & !cleared | step, &operands);
        read(code, &value.registers, lane)
    });
    code.each(basic(Op::FSub, bits), &[&to, &from])
}
