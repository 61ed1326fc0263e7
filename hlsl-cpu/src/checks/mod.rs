//! What can go wrong in a run, and the state that it takes to notice.
//!
//! Execution tells [`Checks`] what each invocation does, and gets back a [`Fault`] if that is denied.

mod fault;
mod races;
mod undefined;

pub(crate) use self::fault::{Event, Fault, FaultKind, Location, Outcome, Stop, Usage};
pub(crate) use self::races::{AccessKind, Races, Shadow, Space};
pub(crate) use self::undefined::{Cell, Mark};
use crate::input::{Check, Settings};

pub(crate) struct Checks<'a> {
    pub settings: &'a Settings,
    /// The group and the step that are running.
    pub group: u32,
    pub step: usize,
    /// It is absent where races are allowed, or where there is only one invocation.
    pub races: Option<Races>,
    /// The first use of an undefined value. It waits until the other waves have caught up, since the write that it
    /// missed may be on its way, and then a race explains it better.
    pub suspicion: Option<Box<Fault>>,
}

impl Checks<'_> {
    pub fn event(&self, invocation: usize) -> Event {
        Event { step: self.step, group: self.group, invocation: invocation as u32 }
    }

    pub fn fault(&self, invocation: usize, kind: FaultKind) -> Box<Fault> {
        Box::new(Fault { at: self.event(invocation), kind })
    }

    /// Ends the run, unless this kind of fault is allowed.
    pub fn raise(&self, invocation: usize, kind: FaultKind) -> Outcome {
        if kind.check().is_none_or(|check| self.settings.denies(check)) {
            Err(self.fault(invocation, kind))
        } else {
            Ok(())
        }
    }

    /// The mark for a value that this step leaves undefined.
    pub fn mark(&self, check: Check, invocation: usize, detail: u64) -> u64 {
        if self.settings.denies(check) {
            Mark { step: self.step, invocation: invocation as u32, detail }.pack()
        } else {
            0
        }
    }

    /// Notes that a value with a mark has had an effect.
    pub fn note_use(&mut self, invocation: usize, mark: u64, usage: Usage) {
        if self.suspicion.is_none() {
            self.suspicion = Some(self.fault(invocation, FaultKind::Undefined { source: Mark::unpack(mark), usage }));
        }
    }

    /// Chooses what to report after each wave has had its turn, or one has met a fault.
    pub fn conclude(&mut self, outcome: Outcome) -> Outcome {
        match (self.suspicion.take(), outcome) {
            (_, Err(fault)) if matches!(fault.kind, FaultKind::Race { location: Location::Scalar { .. }, .. }) => {
                Err(fault)
            }
            (Some(suspicion), _) => Err(suspicion),
            (None, outcome) => outcome,
        }
    }
}
