//! Runs the operations across the active lanes of a wave.

use super::wave::{Lanes, for_each_lane};
use crate::checks::{Cell, Checks};
use crate::input::Check;
use crate::program::{Among, Fold, Register, Scan, WaveOp};

pub(super) fn run(lanes: &mut Lanes, checks: &Checks, op: &WaveOp) {
    match *op {
        WaveOp::FirstLane { out } => {
            for_each_lane!(lane in lanes => { lanes.set(out, lane, lanes.active[0] as u64, 0) })
        }
        WaveOp::Read { out, value, lane: source } => for_each_lane!(lane in lanes => {
            let source = lanes.get(source, lane);
            let read = match source.bits < 128 && lanes.mask >> source.bits & 1 == 1 {
                true => lanes.get(value, source.bits as usize),
                false => Cell { bits: 0, mark: checks.mark(Check::InactiveLane, lanes.first + lane, source.bits) },
            };
            lanes.set(out, lane, read.bits, either(source.mark, read.mark));
        }),
        WaveOp::Ballot { out, condition } => {
            let (mut ballot, mut mark) = (0, 0);
            for_each_lane!(lane in lanes => {
                let vote = lanes.get(condition, lane);
                (ballot, mark) = (ballot | (vote.bits as u128) << lane, either(mark, vote.mark));
            });
            for_each_lane!(lane in lanes => { set_mask(lanes, out, lane, ballot, mark) });
        }
        WaveOp::Match { out, ref values } => for_each_lane!(lane in lanes => {
            let mut peers = 0;
            for_each_lane!(other in lanes => {
                let is_same = values.iter().all(|&value| lanes.get(value, lane).bits == lanes.get(value, other).bits);
                peers |= u128::from(is_same) << other;
            });
            let mark = values.iter().fold(0, |mark, &value| either(mark, lanes.get(value, lane).mark));
            set_mask(lanes, out, lane, peers, mark);
        }),
        WaveOp::Fold(ref step @ Fold { among: Among::All, .. }) => fold_all(lanes, step),
        WaveOp::Fold(ref step) => for_each_lane!(lane in lanes => { fold_some(lanes, step, lane) }),
    }
}

fn either(first: u64, second: u64) -> u64 {
    if first != 0 { first } else { second }
}

fn set_mask(lanes: &mut Lanes, [a, b, c, d]: [Register; 4], lane: usize, mask: u128, mark: u64) {
    lanes.set(a, lane, mask as u32 as u64, mark);
    lanes.set(b, lane, (mask >> 32) as u32 as u64, mark);
    lanes.set(c, lane, (mask >> 64) as u32 as u64, mark);
    lanes.set(d, lane, (mask >> 96) as u64, mark);
}

/// The first value is taken as it is, so that a sum of negative zeroes stays one.
fn combine(step: &Fold, total: Option<Cell>, next: Cell) -> Option<Cell> {
    let Some(total) = total else { return Some(next) };
    Some(Cell { bits: (step.function)(total.bits, next.bits, 0), mark: either(total.mark, next.mark) })
}

fn set_total(lanes: &mut Lanes, step: &Fold, lane: usize, total: Option<Cell>) {
    let Cell { bits, mark } = total.unwrap_or(Cell { bits: step.identity, mark: 0 });
    lanes.set(step.out, lane, bits, mark);
}

fn fold_all(lanes: &mut Lanes, step: &Fold) {
    let mut total = None;
    for_each_lane!(lane in lanes => {
        let before = total;
        total = combine(step, total, lanes.get(step.value, lane));
        set_total(lanes, step, lane, if let Scan::Exclusive = step.scan { before } else { total });
    });
    if let Scan::Whole = step.scan {
        for_each_lane!(lane in lanes => { set_total(lanes, step, lane, total) });
    }
}

/// Folds the lanes that go with one lane.
fn fold_some(lanes: &mut Lanes, step: &Fold, lane: usize) {
    let mut total = None;
    for_each_lane!(other in lanes => {
        let is_among = match step.among {
            Among::All => true,
            Among::Cluster(size) => other / size == lane / size,
            Among::Mask(words) => lanes.get(words[other / 32], lane).bits >> (other % 32) & 1 == 1,
        };
        let is_in_scan = match step.scan {
            Scan::Whole => true,
            Scan::Inclusive => other <= lane,
            Scan::Exclusive => other < lane,
        };
        if is_among && is_in_scan {
            total = combine(step, total, lanes.get(step.value, other));
        }
    });
    set_total(lanes, step, lane, total);
}
