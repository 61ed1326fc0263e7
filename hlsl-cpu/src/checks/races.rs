//! Finds data races.
//!
//! Each place in memory has a [`Shadow`] with two of its writes and two of its reads: the latest, and one that is not
//! ordered before that. A new access races with any of those that it conflicts with and is not ordered after. So an
//! access costs the same however many invocations there are.
//!
//! One clock ticks at each fence, barrier and new group. An access is ordered before another
//!
//! - of the same invocation;
//! - of the same wave, if its invocation has passed a fence for that memory since;
//! - of the same group, if there has been a barrier since. A write must also have passed a fence before the barrier;
//! - of any invocation, if its group passed a fence and then wrote atomically, and the other has since atomically
//!   read a place so written. This stands in for vector clocks. It may miss a race, but it invents none.

use self::AccessKind::{AtomicRead, AtomicWrite, Read, Write};
use super::{Event, FaultKind, Location};
use crate::input::{Check, Settings};
use crate::program::Fence;

/// The kinds of memory that fences tell apart.
#[derive(Clone, Copy)]
pub(crate) enum Space {
    Shared,
    Resources,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AccessKind {
    Read,
    /// An atomic load, or a read of a `globallycoherent` resource, which is how HLSL polls a flag.
    AtomicRead,
    Write,
    AtomicWrite,
}

#[derive(Clone, Copy)]
struct Access {
    /// This is 0 where there has been no access.
    time: u32,
    group: u32,
    step: u32,
    invocation: u16,
    kind: AccessKind,
}

impl Access {
    const NONE: Self = Self { time: 0, group: 0, step: 0, invocation: 0, kind: Read };
}

#[derive(Clone, Copy)]
pub(crate) struct Shadow {
    writes: [Access; 2],
    reads: [Access; 2],
    /// Whoever reads this place atomically learns of what was released before this time.
    released: u32,
}

impl Shadow {
    pub const UNTOUCHED: Self = Self { writes: [Access::NONE; 2], reads: [Access::NONE; 2], released: 0 };
}

/// The times that one invocation knows of. The arrays are by [`Space`].
#[derive(Clone, Copy, Default)]
struct Knowledge {
    fenced: [u32; 2],
    /// What `fenced` was at the last barrier.
    published: [u32; 2],
    acquired: u32,
}

pub(crate) struct Races {
    now: u32,
    last_barrier: u32,
    /// Of each invocation of the running group.
    invocations: Box<[Knowledge]>,
    /// The latest fences that the whole group has heard of.
    group_fenced: [u32; 2],
    /// For each group so far, and by [`Space`], the time before which its accesses are released.
    released: Vec<[u32; 2]>,
    /// An invocation's number, shifted by this, is its wave's.
    wave_shift: u32,
    trusts_waves: bool,
    allows_same_value: bool,
    reads_are_atomic: bool,
}

/// An earlier access that the new one races with.
pub(crate) struct Conflict {
    earlier: Access,
    check: Check,
    had_barrier: bool,
}

impl Conflict {
    /// The fault, given where the new access went and what kind it was.
    pub fn on(self, location: Location, kind: AccessKind) -> FaultKind {
        let Self { earlier: Access { step, group, invocation, kind: earlier_kind, .. }, check, had_barrier } = self;
        let earlier = Event { step: step as usize, group, invocation: invocation.into() };
        FaultKind::Race { location, earlier, kinds: [earlier_kind, kind], check, had_barrier }
    }
}

impl Races {
    pub fn new(invocations: u32, settings: &Settings) -> Self {
        Self {
            now: 0,
            last_barrier: 0,
            invocations: vec![Knowledge::default(); invocations as usize].into(),
            group_fenced: [0; 2],
            released: Vec::new(),
            wave_shift: settings.wave_size.ilog2(),
            trusts_waves: !settings.denies(Check::RaceWithinWave),
            reads_are_atomic: !settings.denies(Check::RaceWithAtomic),
            allows_same_value: !settings.denies(Check::SameValueRace),
        }
    }

    pub fn begin_group(&mut self) {
        self.now += 1;
        self.invocations.fill(Knowledge::default());
        self.group_fenced = [0; 2];
        self.released.push([0; 2]);
    }

    /// The invocations `first + lane` pass a fence.
    pub fn fence(&mut self, fence: Fence, first: usize, lanes: &[usize]) {
        self.now += 1;
        for &lane in lanes {
            let [shared, resources] = &mut self.invocations[first + lane].fenced;
            *shared = if fence.shared { self.now } else { *shared };
            *resources = if fence.resources { self.now } else { *resources };
        }
    }

    /// The whole group has met at a barrier.
    pub fn barrier(&mut self) {
        self.now += 1;
        self.last_barrier = self.now;
        let acquired = self.invocations.iter().map(|it| it.acquired).max().unwrap_or(0);
        for it in &mut self.invocations {
            (it.published, it.acquired) = (it.fenced, acquired);
            self.group_fenced = [self.group_fenced[0].max(it.fenced[0]), self.group_fenced[1].max(it.fenced[1])];
        }
    }

    #[inline(always)]
    fn is_ordered(&self, earlier: &Access, later: &Access, space: Space) -> bool {
        if earlier.time == 0 {
            return true;
        }
        if earlier.group == later.group {
            if earlier.invocation == later.invocation {
                return true;
            }
            let owner = &self.invocations[earlier.invocation as usize];
            let only_read = matches!(earlier.kind, Read | AtomicRead);
            if earlier.time < if only_read { self.last_barrier } else { owner.published[space as usize] } {
                return true;
            }
            let is_same_wave = (earlier.invocation ^ later.invocation) >> self.wave_shift == 0;
            if is_same_wave && (self.trusts_waves || earlier.time < owner.fenced[space as usize]) {
                return true;
            }
        }
        earlier.time < self.invocations[later.invocation as usize].acquired
            && earlier.time < self.released[earlier.group as usize][space as usize]
    }

    /// Checks an access and remembers it. `changes` tells whether a write leaves another value than it found.
    pub fn access(
        &mut self,
        shadow: &mut Shadow,
        space: Space,
        at: Event,
        kind: AccessKind,
        changes: bool,
    ) -> Option<Conflict> {
        let kind = if self.reads_are_atomic && kind == Read { AtomicRead } else { kind };
        let new =
            Access { time: self.now, group: at.group, step: at.step as u32, invocation: at.invocation as u16, kind };
        let writes = matches!(kind, Write | AtomicWrite);
        if let AtomicRead | AtomicWrite = kind {
            self.synchronize(shadow, &new);
        }
        let mut index = 0;
        while index < if writes { 4 } else { 2 } {
            let earlier = if index < 2 { &shadow.writes[index] } else { &shadow.reads[index - 2] };
            index += 1;
            let is_same_value = !changes && matches!((earlier.kind, kind), (Write, Write));
            let are_atomic = matches!((earlier.kind, kind), (AtomicRead | AtomicWrite, AtomicRead | AtomicWrite));
            if !(are_atomic || is_same_value && self.allows_same_value || self.is_ordered(earlier, &new, space)) {
                return Some(self.conflict(*earlier, &new, is_same_value));
            }
        }
        let pair = if writes { &mut shadow.writes } else { &mut shadow.reads };
        // An access from another group is worth more than one from this group, which a barrier may yet order.
        if !self.is_ordered(&pair[0], &new, space)
            && (pair[1].group == new.group || self.is_ordered(&pair[1], &new, space))
        {
            pair[1] = pair[0];
        }
        pair[0] = new;
        None
    }

    /// An atomic access acquires what its place carries, and a write releases what its group has fenced.
    fn synchronize(&mut self, shadow: &mut Shadow, access: &Access) {
        let own = &mut self.invocations[access.invocation as usize];
        own.acquired = own.acquired.max(shadow.released);
        if let AtomicWrite = access.kind {
            let [shared, resources] = &mut self.released[access.group as usize];
            *shared = own.fenced[0].max(self.group_fenced[0]).max(*shared);
            *resources = own.fenced[1].max(self.group_fenced[1]).max(*resources);
            shadow.released = own.acquired.max(*shared).max(*resources);
        }
    }

    fn conflict(&self, earlier: Access, later: &Access, is_same_value: bool) -> Conflict {
        let is_same_group = earlier.group == later.group;
        let check = match is_same_group && (earlier.invocation ^ later.invocation) >> self.wave_shift == 0 {
            _ if is_same_value => Check::SameValueRace,
            _ if matches!((earlier.kind, later.kind), (Read, AtomicWrite) | (AtomicWrite, Read)) => {
                Check::RaceWithAtomic
            }
            true => Check::RaceWithinWave,
            false => Check::Race,
        };
        Conflict { earlier, check, had_barrier: is_same_group && earlier.time < self.last_barrier }
    }
}
