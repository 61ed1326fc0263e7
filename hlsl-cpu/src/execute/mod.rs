//! Runs a [`Program`].
//!
//! Groups run one after another, with x varying fastest. In a group, each wave runs until it ends or reaches a barrier,
//! and then the next does. A wave that loops for long gives way too, since it may be waiting for another. So the order
//! is the same on every run.

mod compute;
mod control;
mod images;
mod memory;
mod print;
mod resources;
mod sampling;
mod texels;
mod wave;
mod waves;

use self::control::State;
use self::resources::Bound;
use self::wave::Wave;
use crate::checks::{Cell, Checks, FaultKind, Outcome, Races, Shadow, Stop};
use crate::input::{Resources, Settings};
use crate::program::Program;

/// How many turns of loops a wave takes before it first gives way.
const FIRST_SLICE: u64 = 256;
/// How much longer each further slice is. Few slices let one wave of an endless loop reach the limit before the others.
const SLICE_GROWTH: u64 = 16;

/// All that the waves share.
struct Machine<'a> {
    program: &'a Program,
    bound: Bound<'a>,
    shared: Shared,
    checks: Checks<'a>,
    print: &'a mut dyn FnMut(&str),
}

/// The `groupshared` memory of the running group.
struct Shared {
    cells: Box<[Cell]>,
    /// This is empty where races are not looked for.
    shadows: Box<[Shadow]>,
}

pub(crate) fn dispatch(
    program: &Program,
    groups: [u32; 3],
    resources: &mut Resources,
    settings: &Settings,
    print: &mut dyn FnMut(&str),
) -> Result<(), Stop> {
    let Settings { wave_size, .. } = *settings;
    if !wave_size.is_power_of_two() || !(4..=128).contains(&wave_size) {
        return Err(Stop::Refused(format!("the wave size is {wave_size}, and must be a power of two from 4 to 128")));
    }
    let count = groups.iter().try_fold(1u32, |count, &extent| count.checked_mul(extent));
    let count = count.ok_or_else(|| Stop::Refused(format!("{groups:?} is more than {} groups", u32::MAX)))?;
    let invocations = program.group.invocations();
    let may_race = settings.denies(crate::input::Check::Race) && (count > 1 || invocations > 1);
    let shadows = vec![Shadow::UNTOUCHED; if may_race { program.shared_size } else { 0 }];
    let races = may_race.then(|| Races::new(invocations, settings));
    let mut machine = Machine {
        program,
        bound: Bound::new(program, resources, may_race).map_err(Stop::Refused)?,
        shared: Shared { cells: vec![Cell::UNWRITTEN; program.shared_size].into(), shadows: shadows.into() },
        checks: Checks { settings, group: 0, step: 0, races, suspicion: None },
        print,
    };
    // A wave that has ended hands its registers on, so a shader without barriers needs only one set.
    let mut idle = Vec::new();
    for group in 0..count {
        machine.checks.group = group;
        run_group(&mut machine, groups, &mut idle).map_err(Stop::Fault)?;
    }
    Ok(())
}

fn run_group(machine: &mut Machine, groups: [u32; 3], idle: &mut Vec<Wave>) -> Outcome {
    let (program, wave_size) = (machine.program, machine.checks.settings.wave_size);
    machine.shared.cells.fill(Cell::UNWRITTEN);
    machine.shared.shadows.fill(Shadow::UNTOUCHED);
    if let Some(races) = &mut machine.checks.races {
        races.begin_group();
    }
    let mut unstarted = (0..program.group.invocations()).step_by(wave_size as usize);
    let (mut waves, mut ended, mut slice) = (Vec::new(), None, FIRST_SLICE);
    loop {
        let mut started = std::mem::take(&mut waves).into_iter();
        let outcome = loop {
            let mut wave = match (started.next(), unstarted.next()) {
                (Some(wave), _) => wave,
                (None, Some(first)) => {
                    let mut wave = idle.pop().unwrap_or_else(|| Wave::new(program, wave_size));
                    wave.start(program, wave::Position { groups, group: machine.checks.group, first, wave_size });
                    wave
                }
                (None, None) => break Ok(()),
            };
            if let Err(fault) = control::run(machine, &mut wave, slice) {
                break Err(fault);
            }
            if let State::Ended = wave.flow.state {
                ended.get_or_insert(wave.lanes.first);
                idle.push(wave);
            } else {
                waves.push(wave);
            }
        };
        machine.checks.conclude(outcome)?;
        if waves.is_empty() {
            return Ok(());
        }
        if waves.iter().any(|wave| matches!(wave.flow.state, State::Running)) {
            slice = slice.saturating_mul(SLICE_GROWTH);
        } else {
            pass_barrier(&mut machine.checks, &mut waves, ended)?;
            slice = FIRST_SLICE;
        }
    }
}

/// Lets the waves go on, which all wait. `ended` is an invocation that has ended, if one has.
fn pass_barrier(checks: &mut Checks, waves: &mut [Wave], ended: Option<usize>) -> Outcome {
    let (first, barrier) = (waves[0].lanes.first, waves[0].flow.next - 1);
    checks.step = barrier;
    if let Some(absent) = ended {
        checks.raise(first, FaultKind::Barrier { absent: absent as u32, other: None })?;
    }
    for wave in waves {
        if wave.flow.next - 1 != barrier {
            checks.raise(
                first,
                FaultKind::Barrier { absent: wave.lanes.first as u32, other: Some(wave.flow.next - 1) },
            )?;
        }
        wave.flow.state = State::Running;
    }
    if let Some(races) = &mut checks.races {
        races.barrier();
    }
    Ok(())
}
