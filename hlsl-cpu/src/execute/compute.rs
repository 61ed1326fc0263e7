//! Runs arithmetic, and the arithmetic of indices.

use super::wave::{Lanes, for_each_lane};
use crate::checks::{Cell, Checks, FaultKind, Outcome, Usage};
use crate::input::Check;
use crate::program::number::float;
use crate::program::{Compute, Guard, Index, NOWHERE};

pub(super) fn compute(lanes: &mut Lanes, checks: &Checks, step: &Compute) -> Outcome {
    let (&Compute { function, out, operands: [a, b, c], guard, flushes }, width) = (step, lanes.width);
    let (out, a, b, c) = (out * width, a * width, b * width, c * width);
    let is_watched = match guard {
        Guard::Divides | Guard::Picks => true,
        Guard::Float(_) => checks.settings.denies(Check::Nan),
        _ => false,
    };
    let cells = &mut *lanes.cells;
    // Much of a shader is the same in every lane, so the last defined result is kept with its operands.
    let mut last: Option<(u64, u64, u64, u64)> = None;
    for_each_lane!(lane in lanes => {
        let (a, b, c) = (&cells[a + lane], &cells[b + lane], &cells[c + lane]);
        if let Some((x, y, z, bits)) = last
            && (a.bits ^ x) | (b.bits ^ y) | (c.bits ^ z) | a.mark | b.mark | c.mark == 0
        {
            cells[out + lane] = Cell { bits, mark: 0 };
            continue;
        }
        let bits = match flushes {
            true => flushed(function(flushed(a.bits), flushed(b.bits), flushed(c.bits))),
            false => function(a.bits, b.bits, c.bits),
        };
        let mut mark = 0;
        if a.mark | b.mark | c.mark != 0 {
            mark = inherited_mark(guard, a, b, c);
        }
        if is_watched {
            let invocation = lanes.first + lane;
            match guard {
                Guard::Divides if b.bits | b.mark == 0 => checks.raise(invocation, FaultKind::Division)?,
                _ if mark != 0 => {}
                Guard::Picks if a.bits >= b.bits => mark = checks.mark(Check::IndexOutOfBounds, invocation, a.bits),
                Guard::Float(width) if float(bits, width).is_nan() => mark = checks.mark(Check::Nan, invocation, 0),
                _ => {}
            }
        }
        if a.mark | b.mark | c.mark | mark == 0 {
            last = Some((a.bits, b.bits, c.bits, bits));
        }
        cells[out + lane] = Cell { bits, mark };
    });
    Ok(())
}

/// A 32-bit float, or the zero of its sign if it is a denormal.
#[inline(always)]
fn flushed(bits: u64) -> u64 {
    if bits & 0x7f80_0000 == 0 { bits & 0x8000_0000 } else { bits }
}

/// The mark of the first undefined operand that matters to the result.
fn inherited_mark(guard: Guard, a: &Cell, b: &Cell, c: &Cell) -> u64 {
    match guard {
        Guard::Selects if a.mark == 0 => (if a.bits != 0 { b } else { c }).mark,
        Guard::Absorbs(value) if (a.mark == 0 && a.bits == value) || (b.mark == 0 && b.bits == value) => 0,
        _ if a.mark != 0 && !matches!(guard, Guard::Overwrites) => a.mark,
        _ if b.mark != 0 => b.mark,
        _ => c.mark,
    }
}

pub(super) fn index(lanes: &mut Lanes, checks: &mut Checks, step: &Index) -> Outcome {
    for_each_lane!(lane in lanes => {
        let (base, index) = (lanes.get(step.base, lane), lanes.get(step.index, lane));
        let length = lanes.get(step.length, lane).bits;
        if index.mark != 0 {
            checks.note_use(lanes.first + lane, index.mark, Usage::Index);
        }
        let offset = if index.bits < length {
            base.bits.saturating_add(index.bits.saturating_mul(step.stride))
        } else {
            let kind = FaultKind::Index { index: index.bits, length, is_resource: step.array.is_resource };
            checks.raise(lanes.first + lane, kind)?;
            NOWHERE
        };
        lanes.set(step.out, lane, offset, base.mark);
    });
    Ok(())
}
