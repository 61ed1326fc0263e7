//! Steps one wave through a program, parting and reuniting its lanes at branches.

use super::wave::{Lanes, Wave, for_each_lane};
use super::{Machine, compute, images, memory, print, sampling, waves};
use crate::checks::{Checks, FaultKind, Outcome, Usage};
use crate::input::Check;
use crate::program::{Edge, Fence, Move, Program, Register, Step};

pub(super) struct Flow {
    pub state: State,
    /// The next step.
    pub next: usize,
    /// The lanes that hold an invocation.
    present: u128,
    block: usize,
    /// The lanes that wait in the current function, with the earliest block last.
    waiting: Vec<Waiting>,
    callers: Vec<Caller>,
    /// How many turns of loops the wave has taken, and how many each loop has since it was entered.
    turns: u64,
    turns_of_loop: Vec<u64>,
}

#[derive(Clone, Copy)]
pub(super) enum State {
    Running,
    AtBarrier,
    Ended,
}

struct Waiting {
    block: usize,
    lanes: u128,
}

struct Caller {
    next: usize,
    block: usize,
    lanes: u128,
    waiting: Vec<Waiting>,
}

impl Flow {
    pub fn new(program: &Program, present: u128) -> Self {
        Self {
            state: State::Running,
            next: program.blocks[program.entry_block],
            present,
            block: program.entry_block,
            waiting: Vec::new(),
            callers: Vec::new(),
            turns: 0,
            turns_of_loop: vec![0; program.loops.len()],
        }
    }

    /// Sends some lanes along an edge.
    fn follow(&mut self, edge: &Edge, lanes: u128) {
        if let Some(number) = edge.heads {
            let repeats = edge.block <= self.block;
            self.turns += u64::from(repeats);
            self.turns_of_loop[number] = if repeats { self.turns_of_loop[number] + 1 } else { 0 };
        }
        let mut place = self.waiting.len();
        while place > 0 && self.waiting[place - 1].block < edge.block {
            place -= 1;
        }
        if place > 0 && self.waiting[place - 1].block == edge.block {
            self.waiting[place - 1].lanes |= lanes;
        } else {
            self.waiting.insert(place, Waiting { block: edge.block, lanes });
        }
    }

    /// Goes on at the earliest block where lanes wait, or else in the caller.
    fn resume(&mut self, program: &Program, lanes: &mut Lanes) {
        if let Some(Waiting { block, lanes: mask }) = self.waiting.pop() {
            (self.block, self.next) = (block, program.blocks[block]);
            lanes.activate(mask);
        } else if let Some(caller) = self.callers.pop() {
            (self.block, self.next, self.waiting) = (caller.block, caller.next, caller.waiting);
            lanes.activate(caller.lanes);
        } else {
            self.state = State::Ended;
        }
    }

    /// The place of the loop that has gone on for longest, among those that the wave is in.
    fn longest_loop(&self, program: &Program) -> u32 {
        let blocks = || self.callers.iter().map(|caller| caller.block).chain([self.block]);
        let loops = program.loops.iter().zip(&self.turns_of_loop);
        let open = loops.filter(|(it, _)| blocks().any(|block| it.blocks.contains(&block)));
        open.max_by_key(|(_, turns)| **turns).map_or(0, |(it, _)| it.origin)
    }
}

/// Runs a wave until it ends, waits at a barrier, or has taken `slice` turns of loops.
pub(super) fn run(machine: &mut Machine, Wave { lanes, flow }: &mut Wave, slice: u64) -> Outcome {
    let (program, settings) = (machine.program, machine.checks.settings);
    let (steps, slice_end) = (&program.steps[..], flow.turns.saturating_add(slice));
    let limit = if settings.denies(Check::StepLimit) { settings.step_limit } else { u64::MAX };
    while let State::Running = flow.state {
        machine.checks.step = flow.next;
        flow.next += 1;
        match &steps[flow.next - 1] {
            Step::Compute(step) => compute::compute(lanes, &machine.checks, step)?,
            Step::Move(moves) => copy(lanes, moves),
            Step::Index(step) => compute::index(lanes, &mut machine.checks, step)?,
            &Step::Length { out, buffer, start, stride } => memory::length(machine, lanes, out, buffer, start, stride)?,
            Step::Load(step) => memory::load(machine, lanes, step)?,
            Step::Store(step) => memory::store(machine, lanes, step)?,
            Step::Atomic(step) => memory::atomic(machine, lanes, step)?,
            Step::ReadTexel(step) => images::read(machine, lanes, step)?,
            Step::WriteTexel(step) => images::write(machine, lanes, step)?,
            Step::LocateTexel(step) => images::locate(machine, lanes, step)?,
            Step::Query(step) => images::query(machine, lanes, step)?,
            Step::Sample(step) => sampling::sample(machine, lanes, step)?,
            Step::Wave(step) => waves::run(lanes, &machine.checks, step),
            Step::Print(step) => print::print(machine, lanes, step),
            Step::Clock(out) => {
                let time = (flow.turns.wrapping_mul(steps.len() as u64)).wrapping_add(flow.next as u64) as u32;
                for_each_lane!(lane in lanes => { lanes.set(*out, lane, time.into(), 0) });
            }
            Step::Fence(step) => fence(&mut machine.checks, lanes, *step),
            Step::Barrier(step) => {
                if lanes.mask != flow.present {
                    let absent = lanes.first as u32 + (flow.present & !lanes.mask).trailing_zeros();
                    machine.checks.raise(lanes.first + lanes.active[0], FaultKind::Barrier { absent, other: None })?;
                }
                fence(&mut machine.checks, lanes, *step);
                flow.state = State::AtBarrier;
            }
            Step::Branch { selector, cases, edges } => {
                branch(lanes, flow, &mut machine.checks, *selector, cases, edges);
                flow.resume(program, lanes);
                if flow.turns > limit {
                    let kind = FaultKind::Loop { origin: flow.longest_loop(program), limit };
                    return Err(machine.checks.fault(lanes.first + lanes.active[0], kind));
                } else if flow.turns >= slice_end {
                    break;
                }
            }
            &Step::Call { block } => {
                let waiting = std::mem::take(&mut flow.waiting);
                flow.callers.push(Caller { next: flow.next, block: flow.block, lanes: lanes.mask, waiting });
                (flow.block, flow.next) = (block, program.blocks[block]);
            }
            Step::Return => flow.resume(program, lanes),
        }
    }
    Ok(())
}

fn fence(checks: &mut Checks, lanes: &Lanes, fence: Fence) {
    if let Some(races) = &mut checks.races {
        races.fence(fence, lanes.first, &lanes.active[..lanes.count]);
    }
}

fn copy(lanes: &mut Lanes, mut moves: &[Move]) {
    while let [Move { to, from }, rest @ ..] = moves {
        moves = rest;
        let (to, from) = (to * lanes.width, from * lanes.width);
        for_each_lane!(lane in lanes => { lanes.cells[to + lane] = lanes.cells[from + lane] });
    }
}

fn branch(
    lanes: &mut Lanes,
    flow: &mut Flow,
    checks: &mut Checks,
    selector: Register,
    cases: &[(u64, usize)],
    edges: &[Edge],
) {
    if let [edge] = edges {
        copy(lanes, &edge.moves);
        return flow.follow(edge, lanes.mask);
    }
    let mut masks = vec![0u128; edges.len()];
    let masks = &mut masks[..];
    for_each_lane!(lane in lanes => {
        let value = lanes.get(selector, lane);
        if value.mark != 0 {
            checks.note_use(lanes.first + lane, value.mark, Usage::Branch);
        }
        let edge = match *cases {
            [(only, edge)] => if value.bits == only { edge } else { 0 },
            _ => cases.binary_search_by_key(&value.bits, |case| case.0).map_or(0, |found| cases[found].1),
        };
        masks[edge] |= 1 << lane;
    });
    for (edge, &mask) in edges.iter().zip(&*masks).filter(|(_, mask)| **mask != 0) {
        if !edge.moves.is_empty() {
            lanes.activate(mask);
            copy(lanes, &edge.moves);
        }
        flow.follow(edge, mask);
    }
}
