//! Puts a fault or a refusal into words, with HLSL's names and lines.

mod error;

pub use self::error::{Error, Place};
use crate::checks::{AccessKind, Event, Fault, FaultKind, Location, Mark, Stop, Usage};
use crate::decode::Refusal;
use crate::input::{Check, SourceMap};
use crate::program::{Array, Guard, Program, Step, Target, Transfer, coordinates};

pub(crate) fn refusal(Refusal { reason, origin }: Refusal, map: SourceMap) -> Error {
    let places = origin.map(|origin| place(map, origin)).filter(|place| place.line != 0);
    Error { places: places.into_iter().collect(), ..Error::refusal(&reason) }
}

pub(crate) fn stop(stop: Stop, program: &Program, groups: [u32; 3], map: SourceMap) -> Error {
    match stop {
        Stop::Refused(reason) => Error::refusal(&reason),
        Stop::Fault(fault) => Reporter { program, groups, map }.fault(&fault),
    }
}

fn place(map: SourceMap, origin: u32) -> Place {
    let before = &map.lines[..map.lines.partition_point(|line| line[0] <= origin)];
    let [_, file, line, column] = before.last().copied().unwrap_or_default();
    let file = map.files.get(file as usize).copied().unwrap_or_default().into();
    Place { file, line, column, invocation: None, label: String::new() }
}

/// Says which of Direct3D and Vulkan defines what a check finds.
fn note(check: Check) -> &'static str {
    match check {
        Check::ResourceOutOfBounds => {
            "Direct3D reads zero there and drops a write, but Vulkan promises that only with its robustness features"
        }
        Check::DivisionByZero => "Direct3D gives all ones for unsigned integers, but Vulkan leaves it undefined",
        Check::RaceWithinWave => {
            "the two are lanes of one wave, and neither HLSL nor Vulkan promises that those run in step"
        }
        Check::RaceWithAtomic => "the read may see any of the values on a GPU, and Vulkan does not define it at all",
        Check::SameValueRace => "both store the same value, which works on GPUs although Vulkan does not define it",
        Check::StepLimit => "a GPU would be reset if the loop never ended; `step_limit` sets the limit",
        Check::Nan => "Vulkan lets a driver assume that there are no NaNs",
        _ => "neither HLSL nor Vulkan defines what happens",
    }
}

/// A 32-bit index that has its highest bit set was most likely negative.
fn index(index: u64) -> i128 {
    u32::try_from(index).map_or(index.into(), |narrow| (narrow as i32).into())
}

/// A name in backticks. Copies that the compiler makes have none, and nor has what lies behind an address.
fn quoted(name: &str) -> String {
    if name.is_empty() || name.starts_with(['.', '[']) { "an array".into() } else { format!("`{name}`") }
}

fn count(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn triple<T: std::fmt::Display>([x, y, z]: [T; 3]) -> String {
    format!("({x}, {y}, {z})")
}

struct Reporter<'a> {
    program: &'a Program,
    groups: [u32; 3],
    map: SourceMap<'a>,
}

impl Reporter<'_> {
    fn thread_id(&self, Event { group, invocation, .. }: Event) -> [u32; 3] {
        let (group, thread) = (coordinates(group, self.groups), self.program.group.thread_id(invocation));
        [0, 1, 2].map(|axis| group[axis].wrapping_mul(self.program.group.size[axis]).wrapping_add(thread[axis]))
    }

    /// The place of an event. Its label is the invocation, between `before` and `after`.
    fn place(&self, event: Event, before: &str, after: &str) -> Place {
        let id = self.thread_id(event);
        let label = format!("{before} invocation {}{after}", triple(id));
        Place { invocation: Some(id), label, ..place(self.map, self.program.origins[event.step]) }
    }

    fn name(&self, variable: usize) -> &str {
        &self.program.variables[variable].name
    }

    fn location(&self, location: Location) -> String {
        let (types, variables) = (&self.program.types, &self.program.variables);
        let chosen = |variable: usize, element| match variables[variable].is_array_of_descriptors {
            true => format!("{}[{element}]", self.name(variable)),
            false => self.name(variable).into(),
        };
        match location {
            Location::Scalar { variable, offset } => {
                format!("`{}{}`", self.name(variable), types.path(variables[variable].ty, offset, false))
            }
            Location::Byte { variable, element, offset } if variables[variable].is_byte_addressed => {
                format!("byte {offset} of `{}`", chosen(variable, element))
            }
            Location::Byte { variable, element, offset } => {
                format!("`{}{}`", chosen(variable, element), types.path(variables[variable].ty, offset, true))
            }
            Location::Texel { variable, element, position } => {
                format!("texel {} of `{}`", triple(position), chosen(variable, element))
            }
            Location::Address(address) => format!("the address {address:#x}"),
        }
    }

    fn fault(&self, &Fault { at, ref kind }: &Fault) -> Error {
        let (mut check, mut places) = (kind.check(), vec![self.place(at, "in", "")]);
        let message = match *kind {
            FaultKind::Index { index: at_index, length, .. } => {
                let Step::Index(step) = &self.program.steps[at.step] else { unreachable!("only an index is checked") };
                match &step.array {
                    Array { name, is_byte_addressed: true, .. } => {
                        format!(
                            "byte {} is out of bounds of `{name}`, which has {} bytes",
                            index(at_index) * 4,
                            length * 4
                        )
                    }
                    Array { name, .. } => {
                        let (name, length) = (quoted(name), count(length, "element"));
                        format!("index {} is out of bounds of {name}, which has {length}", index(at_index))
                    }
                }
            }
            FaultKind::Descriptor { variable, index: element, count: given } => {
                let given = count(given as u64, "descriptor");
                format!(
                    "index {} is out of bounds of `{}`, which is given {given}",
                    index(element),
                    self.name(variable)
                )
            }
            FaultKind::WrongDescriptor { variable, index, reason } => {
                format!("`{}[{index}]` {reason}", self.name(variable))
            }
            FaultKind::Bytes { variable, end, length } => {
                format!(
                    "`{}` is accessed up to byte {end}, but is given {}",
                    self.name(variable),
                    count(length as u64, "byte")
                )
            }
            FaultKind::Address(address) => format!("no buffer holds what is accessed at the address {address:#x}"),
            FaultKind::Texel { variable, position, axis, value, limit } => {
                let (position, name) = (triple(position.map(|at| at as i32)), self.name(variable));
                format!(
                    "texel {position} is out of bounds of `{name}`: {axis} is {}, and must be below {limit}",
                    value as i32
                )
            }
            FaultKind::Undefined { source, usage } => {
                let (found_by, what, made) = self.undefined(source);
                let (effect, used) = match usage {
                    Usage::Result => ("reaches a result", "stored by"),
                    Usage::Branch => ("decides a branch", "tested by"),
                    Usage::Index => ("is used as an index", "used by"),
                };
                let source = Event { step: source.step, invocation: source.invocation, ..at };
                (check, places) = (Some(found_by), vec![self.place(source, made, ""), self.place(at, used, "")]);
                format!("{what} {effect}")
            }
            FaultKind::Race { location, earlier, kinds, had_barrier, .. } => {
                let [first, second] = kinds.map(|kind| match kind {
                    AccessKind::Read | AccessKind::AtomicRead => "read by",
                    AccessKind::Write => "written by",
                    AccessKind::AtomicWrite => "changed atomically by",
                });
                let between = match had_barrier {
                    _ if earlier.group != at.group => ", which is in another group",
                    true => ", after a barrier that does not cover this memory",
                    false => ", with no barrier between",
                };
                places = vec![self.place(earlier, first, ""), self.place(at, second, between)];
                format!("two invocations race on {}", self.location(location))
            }
            FaultKind::Barrier { absent, other } => {
                let absent = Event { step: other.unwrap_or(at.step), invocation: absent, ..at };
                places = match other {
                    Some(_) => vec![self.place(at, "reached by", ""), self.place(absent, "while", " waits here")],
                    None => {
                        vec![self.place(at, "reached by", &format!(", but not by {}", triple(self.thread_id(absent))))]
                    }
                };
                "only a part of the group reaches a barrier".into()
            }
            FaultKind::Division => "an integer is divided by zero".into(),
            FaultKind::Loop { origin, limit } => {
                let Place { file, line, column, .. } = place(self.map, origin);
                places = vec![Place { file, line, column, ..self.place(at, "in", "") }];
                format!("a loop has not ended after {}", count(limit, "turn"))
            }
        };
        Error { check, message, places, note: check.map_or("", note) }
    }

    /// The check that marked a value, what the value is, and what was done to get it.
    fn undefined(&self, Mark { step, detail, .. }: Mark) -> (Check, String, &'static str) {
        let unwritten = |transfer: &Transfer| match transfer.target {
            Target::Local { variable, .. } if self.name(variable).is_empty() => {
                (Check::Uninitialized, "unwritten local memory".into(), "read by")
            }
            Target::Local { variable, .. } | Target::Shared { variable, .. } => {
                let location = self.location(Location::Scalar { variable, offset: detail });
                (Check::Uninitialized, format!("the unwritten {location}"), "read by")
            }
            _ => unreachable!("resources hold no marks"),
        };
        let number = if detail == Mark::LARGE { String::new() } else { format!(" {detail}") };
        match &self.program.steps[step] {
            Step::Load(transfer) => unwritten(transfer),
            Step::Atomic(atomic) => unwritten(&atomic.transfer),
            Step::Wave(_) => (Check::InactiveLane, format!("a value from the inactive lane{number}"), "read by"),
            Step::Compute(compute) if matches!(compute.guard, Guard::Picks) => (
                Check::IndexOutOfBounds,
                format!("a vector's component{number}, which is out of bounds,"),
                "indexed by",
            ),
            _ => (Check::Nan, "a NaN".into(), "computed by"),
        }
    }
}
