//! Runs loads, stores and atomics.

use super::wave::{Lanes, for_each_lane};
use super::{Machine, images};
use crate::checks::{AccessKind, Cell, FaultKind, Location, Outcome, Space, Usage};
use crate::input::{Check, Descriptor, Span};
use crate::program::{Atomic, NOWHERE, Part, Register, Resource, Target, Transfer};

/// Where one scalar of one lane lies.
#[derive(Clone, Copy)]
enum Slot {
    Local {
        index: usize,
        offset: u64,
    },
    Shared {
        index: usize,
        variable: usize,
        offset: u64,
    },
    Bytes {
        span: Span,
        offset: u64,
    },
    /// It is out of bounds, and that is allowed.
    Nowhere,
}

#[inline(always)]
fn find(machine: &mut Machine, lanes: &Lanes, lane: usize, step: &Transfer, part: &Part) -> Outcome<Slot> {
    let (base, invocation) = (lanes.get(step.offset, lane), lanes.first + lane);
    if base.mark != 0 {
        machine.checks.note_use(invocation, base.mark, Usage::Index);
    }
    if base.bits == NOWHERE {
        return Ok(Slot::Nowhere);
    }
    let offset = base.bits.saturating_add(part.offset);
    let fault = match step.target {
        Target::Local { start, .. } => {
            return Ok(Slot::Local { index: lane * machine.program.local_size + start + offset as usize, offset });
        }
        Target::Shared { variable, start } => {
            return Ok(Slot::Shared { index: start + offset as usize, variable, offset });
        }
        Target::Resource(resource) => {
            let descriptor = machine.bound.descriptor(lanes, lane, &mut machine.checks, resource)?;
            let Some(&Descriptor { bytes: Some(whole), .. }) = descriptor else { return Ok(Slot::Nowhere) };
            let end = offset.saturating_add(part.bytes as u64);
            if end <= whole.length as u64 {
                let span = Span { memory: whole.memory, start: whole.start + offset as usize, length: part.bytes };
                return Ok(Slot::Bytes { span, offset });
            }
            FaultKind::Bytes { variable: resource.variable, end, length: whole.length }
        }
        Target::Address => match machine.bound.at_address(offset, part.bytes) {
            Some(span) => return Ok(Slot::Bytes { span, offset }),
            None => FaultKind::Address(offset),
        },
    };
    machine.checks.raise(invocation, fault).map(|()| Slot::Nowhere)
}

#[inline(always)]
fn read(machine: &Machine, lanes: &Lanes, lane: usize, slot: Slot) -> Cell {
    let (cell, offset) = match slot {
        Slot::Local { index, offset } => (lanes.locals[index], offset),
        Slot::Shared { index, offset, .. } => (machine.shared.cells[index], offset),
        Slot::Bytes { span, .. } => return Cell { bits: machine.bound.read(span), mark: 0 },
        Slot::Nowhere => return Cell::ZERO,
    };
    if cell.mark != Cell::UNWRITTEN.mark {
        return cell;
    }
    Cell { bits: 0, mark: machine.checks.mark(Check::Uninitialized, lanes.first + lane, offset) }
}

/// Writes a value, and returns whether it differs from the one that was there.
fn write(machine: &mut Machine, lanes: &mut Lanes, lane: usize, slot: Slot, value: Cell) -> bool {
    match slot {
        Slot::Local { index, .. } => std::mem::replace(&mut lanes.locals[index], value).bits != value.bits,
        Slot::Shared { index, .. } => std::mem::replace(&mut machine.shared.cells[index], value).bits != value.bits,
        Slot::Bytes { span, .. } => {
            if value.mark != 0 {
                machine.checks.note_use(lanes.first + lane, value.mark, Usage::Result);
            }
            let old = machine.bound.read(span);
            machine.bound.write(span, value.bits);
            old != value.bits
        }
        Slot::Nowhere => false,
    }
}

/// One lane's access to one scalar, for the race detector.
struct Touch {
    lane: usize,
    slot: Slot,
    kind: AccessKind,
    changes: bool,
}

#[inline(always)]
fn watch(machine: &mut Machine, lanes: &Lanes, target: Target, Touch { lane, slot, kind, changes }: Touch) -> Outcome {
    let (Machine { checks, shared, bound, .. }, invocation) = (machine, lanes.first + lane);
    let at = checks.event(invocation);
    match (slot, &mut checks.races) {
        (Slot::Shared { index, variable, offset }, Some(races)) => {
            match races.access(&mut shared.shadows[index], Space::Shared, at, kind, changes) {
                Some(conflict) => {
                    Err(checks.fault(invocation, conflict.on(Location::Scalar { variable, offset }, kind)))
                }
                None => Ok(()),
            }
        }
        (Slot::Bytes { span, offset }, Some(_)) => {
            let Target::Resource(resource) = target else {
                return bound.watch(checks, invocation, span, kind, changes, || Location::Address(offset));
            };
            let descriptor = bound.descriptor(lanes, lane, checks, resource)?;
            bound.watch(checks, invocation, span, kind, changes, || {
                let (variable, element) = (resource.variable, lanes.get(resource.element, lane).bits);
                match descriptor.and_then(|it| it.image) {
                    Some(image) => Location::Texel { variable, element, position: images::position_at(&image, offset) },
                    None => Location::Byte { variable, element, offset },
                }
            })
        }
        _ => Ok(()),
    }
}

pub(super) fn load(machine: &mut Machine, lanes: &mut Lanes, step: &Transfer) -> Outcome {
    let kind = if step.is_coherent { AccessKind::AtomicRead } else { AccessKind::Read };
    for part in &step.parts {
        for_each_lane!(lane in lanes => {
            let slot = find(machine, lanes, lane, step, part)?;
            watch(machine, lanes, step.target, Touch { lane, slot, kind, changes: false })?;
            let Cell { bits, mark } = read(machine, lanes, lane, slot);
            lanes.set(part.register, lane, bits, mark);
        });
    }
    Ok(())
}

pub(super) fn store(machine: &mut Machine, lanes: &mut Lanes, step: &Transfer) -> Outcome {
    for part in &step.parts {
        for_each_lane!(lane in lanes => {
            let (slot, value) = (find(machine, lanes, lane, step, part)?, lanes.get(part.register, lane));
            let changes = write(machine, lanes, lane, slot, value);
            watch(machine, lanes, step.target, Touch { lane, slot, kind: AccessKind::Write, changes })?;
        });
    }
    Ok(())
}

pub(super) fn atomic(machine: &mut Machine, lanes: &mut Lanes, step: &Atomic) -> Outcome {
    let (transfer, part) = (&step.transfer, &step.transfer.parts[0]);
    let kind = if step.function.is_some() { AccessKind::AtomicWrite } else { AccessKind::AtomicRead };
    for_each_lane!(lane in lanes => {
        let slot = find(machine, lanes, lane, transfer, part)?;
        watch(machine, lanes, transfer.target, Touch { lane, slot, kind, changes: true })?;
        let old = read(machine, lanes, lane, slot);
        if let Some(function) = step.function {
            let (first, second) = (lanes.get(step.operands[0], lane), lanes.get(step.operands[1], lane));
            let mark = if old.mark != 0 && !step.replaces { old.mark } else { first.mark.max(second.mark) };
            write(machine, lanes, lane, slot, Cell { bits: function(old.bits, first.bits, second.bits), mark });
        }
        lanes.set(part.register, lane, old.bits, old.mark);
    });
    Ok(())
}

/// Counts the elements that lie from byte `start` to the end of a buffer.
pub(super) fn length(
    machine: &mut Machine,
    lanes: &mut Lanes,
    out: Register,
    buffer: Resource,
    start: u64,
    stride: u64,
) -> Outcome {
    for_each_lane!(lane in lanes => {
        let bytes = match machine.bound.descriptor(lanes, lane, &mut machine.checks, buffer)? {
            Some(Descriptor { bytes: Some(whole), .. }) => whole.length as u64,
            _ => 0,
        };
        lanes.set(out, lane, bytes.saturating_sub(start) / stride, 0);
    });
    Ok(())
}
