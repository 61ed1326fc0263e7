//! Replaces each operation that WGSL lacks with others that compute the same.

use spirv::BuiltIn;

use crate::base::diagnostic::Lint;
use crate::gpu::number::{BinaryOp, NumberKind};
use crate::gpu::operation::{Combiner, Math, Scan, Wave};
use crate::ir::{Builder, Edit, InstId, Op, Type, Value, edit};
use crate::passes::target::expansions::{expand, through_integers, widen_texel, with_integer};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, reports, pending, .. } = context;
    edit(module, function, &mut |builder, inst| {
        let (op, ty) = (builder.function.insts[inst].op, builder.function.insts[inst].ty);
        let replacement = match op {
            Op::Wave(op) => wave(builder, inst, op),
            Op::Printf(_) => {
                reports.warn(Lint::Portability, builder.span, "WGSL has no `printf`, so this prints nothing");
                return Edit::Remove;
            }
            Op::Counter => counter(builder, inst).or_else(|| {
                reports.error(builder.span, "this buffer has no counter");
                Some(builder.undefined(ty))
            }),
            Op::Image(image) => {
                widen_texel(builder, inst, image);
                expand(builder, inst)
            }
            _ => expand(builder, inst),
        };
        replacement.map_or(Edit::Keep, Edit::Replace)
    });
    pending.simplify = true;
    Ok(true)
}

/// A counter is the only member of a buffer of its own.
fn counter(builder: &mut Builder, inst: InstId) -> Option<Value> {
    let (Op::Descriptor(buffer), descriptor) = builder.function.definition(builder.function.operand(inst, 0))? else {
        return None;
    };
    let counter = builder.module.descriptor(buffer)?.counter?;
    let ty = builder.module.types.innermost(builder.module.globals[counter].ty);
    let index = builder.function.operands(descriptor).to_vec();
    let handle = builder.emit(Op::Descriptor(counter), ty, &index);
    let contents = builder.contents(handle);
    Some(builder.member(contents, 0))
}

fn wave(builder: &mut Builder, inst: InstId, op: Wave) -> Option<Value> {
    let ty = builder.function.insts[inst].ty;
    Some(match op {
        Wave::IsFirstLane => {
            let lane = lane_index(builder);
            equals_first(builder, lane)
        }
        Wave::AllEqual => {
            let is_equal = equals_first(builder, builder.function.operand(inst, 0));
            builder.emit(Op::Wave(Wave::All), Type::BOOL, &[is_equal])
        }
        Wave::CountBits(scan) => count_bits(builder, builder.function.operand(inst, 0), scan),
        // naga has no bitwise wave operation on 16 bits.
        Wave::Combine(Combiner::And | Combiner::Or | Combiner::Xor, Scan::Whole) if ty.lane_kind().bits() == 16 => {
            let wide = builder.convert(builder.function.operand(inst, 0), NumberKind::U32);
            let combined = builder.emit(Op::Wave(op), Type::vector(NumberKind::U32, ty.lane_count()), &[wide]);
            builder.convert(combined, ty.lane_kind())
        }
        Wave::ReadFirst | Wave::ReadLane | Wave::QuadReadLane | Wave::QuadReadAcross(_)
            if ty.lane_kind() == NumberKind::Bool =>
        {
            through_integers(builder, inst)
        }
        _ => return None,
    })
}

fn lane_index(builder: &mut Builder) -> Value {
    let input = builder.builtin_input(BuiltIn::SubgroupLocalInvocationId, Type::U32);
    builder.load(input)
}

/// Whether the scalar `value` is what the first active invocation has.
fn equals_first(builder: &mut Builder, value: Value) -> Value {
    let value = if builder.type_of(value) == Type::BOOL { builder.convert(value, NumberKind::U32) } else { value };
    let ty = builder.type_of(value);
    let first = builder.emit(Op::Wave(Wave::ReadFirst), ty, &[value]);
    builder.binary(BinaryOp::Equal, value, first)
}

fn count_bits(builder: &mut Builder, mut mask: Value, scan: Scan) -> Value {
    if scan != Scan::Whole {
        // Of each word it keeps all the bits if this lane lies in a later word, and the lower ones if it lies in that.
        let (lane, ty) = (lane_index(builder), builder.type_of(mask));
        let (word, bit) =
            (with_integer(builder, BinaryOp::ShiftRight, lane, 5), with_integer(builder, BinaryOp::And, lane, 31));
        let one = builder.u32(1);
        let own = builder.binary(BinaryOp::ShiftLeft, one, bit);
        let lower = builder.binary(BinaryOp::Subtract, own, one);
        let words = [0, 1, 2, 3].map(|word| builder.u32(word));
        let (words, word, lower) = (builder.vector(&words), builder.splat(word, 4), builder.splat(lower, 4));
        let (is_own, is_before) =
            (builder.binary(BinaryOp::Equal, words, word), builder.binary(BinaryOp::Less, words, word));
        let (none, partial) = (builder.zero(ty), builder.binary(BinaryOp::And, mask, lower));
        let partial = builder.select(is_own, partial, none);
        mask = builder.select(is_before, mask, partial);
    }
    let counts = builder.math(Math::CountBits, &[mask]);
    let [first, rest @ ..] = [0, 1, 2, 3].map(|word| builder.extract(counts, word));
    rest.into_iter().fold(first, |sum, count| builder.binary(BinaryOp::Add, sum, count))
}
