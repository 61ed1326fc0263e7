//! The state of one wave: its registers, its local memory, and which of its lanes are active.

use super::control::Flow;
use crate::checks::Cell;
use crate::program::{Input, LaneMask, Program, Register, coordinates};

pub(super) struct Wave {
    pub lanes: Lanes,
    pub flow: Flow,
}

/// What every step works on.
pub(super) struct Lanes {
    /// Register `r` of lane `l` is at `r * width + l`.
    pub cells: Box<[Cell]>,
    /// The local memory of each lane in turn.
    pub locals: Box<[Cell]>,
    /// How many lanes have storage. That is less than the wave size if the whole group is smaller.
    pub width: usize,
    /// The number in its group of the invocation in lane 0.
    pub first: usize,
    /// The active lanes, as bits and as the first `count` of a list.
    pub mask: u128,
    pub active: [usize; 128],
    pub count: usize,
}

/// Where a wave lies in a dispatch.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub groups: [u32; 3],
    pub group: u32,
    pub first: u32,
    pub wave_size: u32,
}

/// The mask of the first `count` lanes.
fn lanes_below(count: u32) -> u128 {
    u128::MAX.checked_shr(128 - count).unwrap_or(0)
}

impl Wave {
    pub fn new(program: &Program, wave_size: u32) -> Self {
        let width = wave_size.min(program.group.invocations()) as usize;
        let mut cells: Box<[Cell]> = vec![Cell::ZERO; program.registers * width].into();
        for &(register, bits) in &program.constants {
            cells[register * width..][..width].fill(Cell { bits, mark: 0 });
        }
        let locals = vec![Cell::UNWRITTEN; program.local_size * width].into();
        let lanes = Lanes { cells, locals, width, first: 0, mask: 0, active: [0; 128], count: 0 };
        Self { lanes, flow: Flow::new(program, 0) }
    }

    /// Sets the wave up at the start of the entry point.
    pub fn start(&mut self, program: &Program, position: Position) {
        let lanes = &mut self.lanes;
        let present = lanes_below(position.wave_size.min(program.group.invocations() - position.first));
        lanes.first = position.first as usize;
        lanes.activate(present);
        self.flow = Flow::new(program, present);
        for &(register, input) in &program.inputs {
            let mut lane = 0;
            while lane < lanes.count {
                lanes.set(register, lane, value_of(input, program, position, lane as u32).into(), 0);
                lane += 1;
            }
        }
        let size = program.local_size;
        lanes.locals[..size].fill(Cell::UNWRITTEN);
        for &(offset, bits) in &program.local_values {
            lanes.locals[offset] = Cell { bits, mark: 0 };
        }
        for lane in 1..lanes.count {
            lanes.locals.copy_within(..size, lane * size);
        }
    }
}

fn value_of(input: Input, program: &Program, position: Position, lane: u32) -> u32 {
    let Position { groups, group, first, wave_size } = position;
    let (size, thread) = (program.group.size, || program.group.thread_id(first + lane));
    match input {
        Input::DispatchThreadId(axis) => {
            coordinates(group, groups)[axis].wrapping_mul(size[axis]).wrapping_add(thread()[axis])
        }
        Input::GroupThreadId(axis) => thread()[axis],
        Input::GroupId(axis) => coordinates(group, groups)[axis],
        Input::GroupCount(axis) => groups[axis],
        Input::GroupIndex => {
            let [x, y, z] = thread();
            x + size[0] * (y + size[1] * z)
        }
        Input::LaneIndex => lane,
        Input::LaneCount => wave_size,
        Input::WaveIndex => first / wave_size,
        Input::WaveCount => program.group.invocations().div_ceil(wave_size),
        Input::LaneMask(which, word) => {
            let mask = match which {
                LaneMask::All => u128::MAX,
                LaneMask::Equal => 1 << lane,
                LaneMask::Less => lanes_below(lane),
                LaneMask::LessOrEqual => lanes_below(lane + 1),
                LaneMask::Greater => !lanes_below(lane + 1),
                LaneMask::GreaterOrEqual => !lanes_below(lane),
            };
            ((mask & lanes_below(wave_size)) >> (32 * word)) as u32
        }
    }
}

impl Lanes {
    pub fn activate(&mut self, mask: u128) {
        if mask == self.mask {
            return;
        }
        (self.mask, self.count) = (mask, 0);
        let mut rest = mask;
        while rest != 0 {
            self.active[self.count] = rest.trailing_zeros() as usize;
            self.count += 1;
            rest &= rest - 1;
        }
    }

    #[inline(always)]
    pub fn get(&self, register: Register, lane: usize) -> Cell {
        self.cells[register * self.width + lane]
    }

    #[inline(always)]
    pub fn set(&mut self, register: Register, lane: usize, bits: u64, mark: u64) {
        self.cells[register * self.width + lane] = Cell { bits, mark };
    }
}

/// Runs `$body` for each active lane. Unoptimised, this is several times as fast as an iterator.
macro_rules! for_each_lane {
    ($lane:ident in $lanes:expr => $body:block) => {{
        let mut index = 0;
        while index < $lanes.count {
            let $lane = $lanes.active[index];
            index += 1;
            $body
        }
    }};
}
pub(super) use for_each_lane;
