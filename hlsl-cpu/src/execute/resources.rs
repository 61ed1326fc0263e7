//! Ties a program's variables to the caller's descriptors, and guards every access to their bytes.

use super::wave::Lanes;
use crate::checks::{AccessKind, Checks, FaultKind, Location, Outcome, Shadow, Space, Usage};
use crate::input::{Descriptor, Encoding, Memory, Resources, Span};
use crate::program::{Home, Needs, Program, Resource, Variable};

pub(super) struct Bound<'a> {
    variables: &'a [Variable],
    /// The descriptors of each variable.
    tables: Box<[&'a [Descriptor]]>,
    pub memories: &'a mut [Memory],
    /// For each memory. One that the shader never writes cannot be raced on, and has none.
    shadows: Box<[Option<Shadows>]>,
}

struct Shadows {
    /// How many bytes share a shadow.
    granule: usize,
    /// It reaches as far as the shader has.
    list: Vec<Shadow>,
}

/// What keeps a descriptor from serving as a variable, in words that follow its name.
fn mismatch(descriptor: &Descriptor, needs: Needs) -> Option<&'static str> {
    match (needs, descriptor) {
        (Needs::Buffer, Descriptor { bytes: Some(_), image: None, .. }) => None,
        (Needs::Buffer, _) => Some("is not given a buffer"),
        (Needs::Sampler | Needs::ImageAndSampler { .. }, Descriptor { sampler: None, .. }) => {
            Some("is not given a sampler")
        }
        (Needs::Sampler, _) => None,
        (
            Needs::Image { is_float } | Needs::ImageAndSampler { is_float },
            Descriptor { bytes: Some(bytes), image: Some(image), .. },
        ) => match (is_float, image.format.encoding) {
            _ if image.texels_before(image.levels) * image.format.bytes() > bytes.length => {
                Some("has too few bytes for its texels")
            }
            (true, Encoding::Uint | Encoding::Sint) => Some("holds floats, but is given a format of integers"),
            (false, Encoding::Unorm | Encoding::Snorm | Encoding::Float) => {
                Some("holds integers, but is given a format of floats")
            }
            _ => None,
        },
        _ => Some("is not given an image"),
    }
}

impl<'a> Bound<'a> {
    /// Fails if a variable lacks its descriptor, or has one of the wrong kind.
    pub fn new(program: &'a Program, resources: &'a mut Resources, may_race: bool) -> Result<Self, String> {
        let Resources { memories, bindings, push_constants } = resources;
        let mut tables = Vec::with_capacity(program.variables.len());
        for Variable { name, home, is_array_of_descriptors, .. } in &program.variables {
            tables.push(match *home {
                Home::Internal => &[],
                Home::PushConstants if push_constants.is_none() => {
                    return Err(format!("the push constants `{name}` are not given"));
                }
                Home::PushConstants => push_constants.as_slice(),
                Home::Binding(slot, _) if *is_array_of_descriptors => {
                    bindings.get(&slot).map_or(&[][..], Vec::as_slice)
                }
                Home::Binding(slot @ [set, binding], needs) => match bindings.get(&slot).map(Vec::as_slice) {
                    Some(table @ [first, ..]) => {
                        mismatch(first, needs).map_or(Ok(table), |why| Err(format!("`{name}` {why}")))?
                    }
                    _ => return Err(format!("`{name}` is not bound; it is binding {binding} of set {set}")),
                },
            });
        }
        let shadows =
            if may_race { shadows(program, &tables, memories) } else { memories.iter().map(|_| None).collect() };
        Ok(Self { variables: &program.variables, tables: tables.into(), memories, shadows })
    }

    /// The descriptor that a lane chooses. There is none if its index is out of bounds, and that is allowed.
    pub fn descriptor(
        &self,
        lanes: &Lanes,
        lane: usize,
        checks: &mut Checks,
        resource: Resource,
    ) -> Outcome<Option<&'a Descriptor>> {
        let (variable, table) = (resource.variable, self.tables[resource.variable]);
        if !self.variables[variable].is_array_of_descriptors {
            return Ok(Some(&table[0]));
        }
        let (element, invocation) = (lanes.get(resource.element, lane), lanes.first + lane);
        if element.mark != 0 {
            checks.note_use(invocation, element.mark, Usage::Index);
        }
        let index = element.bits;
        let Some(descriptor) = table.get(index as usize) else {
            return checks
                .raise(invocation, FaultKind::Descriptor { variable, index, count: table.len() })
                .map(|()| None);
        };
        if let Home::Binding(_, needs) = self.variables[variable].home
            && let Some(reason) = mismatch(descriptor, needs)
        {
            return Err(checks.fault(invocation, FaultKind::WrongDescriptor { variable, index, reason }));
        }
        Ok(Some(descriptor))
    }

    /// The bytes at a device address, if they lie in one memory.
    pub fn at_address(&self, address: u64, length: usize) -> Option<Span> {
        self.memories.iter().enumerate().find_map(|(memory, it)| {
            let start = address.checked_sub(it.address?)?;
            (start.checked_add(length as u64)? <= it.bytes.len() as u64).then_some(Span {
                memory,
                start: start as usize,
                length,
            })
        })
    }

    /// Looks for a race on some bytes. `locate` is asked where they are only if there is one.
    pub fn watch(
        &mut self,
        checks: &mut Checks,
        invocation: usize,
        bytes: Span,
        kind: AccessKind,
        changes: bool,
        locate: impl FnOnce() -> Location,
    ) -> Outcome {
        let Some(Shadows { granule, list }) = &mut self.shadows[bytes.memory] else { return Ok(()) };
        let (mut index, last, at) =
            (bytes.start / *granule, (bytes.start + bytes.length - 1) / *granule, checks.event(invocation));
        if last >= list.len() {
            list.resize(last + 1, Shadow::UNTOUCHED);
        }
        while let (Some(races), true) = (&mut checks.races, index <= last) {
            if let Some(conflict) = races.access(&mut list[index], Space::Resources, at, kind, changes) {
                return Err(checks.fault(invocation, conflict.on(locate(), kind)));
            }
            index += 1;
        }
        Ok(())
    }

    /// The value of up to eight bytes.
    pub fn read(&self, span: Span) -> u64 {
        let bytes = &self.memories[span.memory].bytes[..];
        let (mut value, mut index) = (0, span.start + span.length);
        while index > span.start {
            index -= 1;
            value = value << 8 | bytes[index] as u64;
        }
        value
    }

    pub fn write(&mut self, span: Span, mut value: u64) {
        let (bytes, mut index) = (&mut self.memories[span.memory].bytes[..], span.start);
        while index < span.start + span.length {
            bytes[index] = value as u8;
            (value, index) = (value >> 8, index + 1);
        }
    }
}

/// Gives shadows to the memories that are written. No two things that are accessed apart may share a granule.
fn shadows(program: &Program, tables: &[&[Descriptor]], memories: &[Memory]) -> Box<[Option<Shadows>]> {
    fn gcd(a: usize, b: usize) -> usize {
        if b == 0 { a } else { gcd(b, a % b) }
    }
    let addressed = |memory: &Memory| memory.address.is_some();
    let mut is_written: Vec<_> = memories.iter().map(|it| addressed(it) && program.writes_through_addresses).collect();
    let mut granules: Vec<_> =
        memories.iter().map(|it| if addressed(it) { program.smallest_access } else { 0 }).collect();
    for (variable, table) in program.variables.iter().zip(tables) {
        for descriptor in *table {
            let Some(Span { memory, start, .. }) = descriptor.bytes else { continue };
            let size = descriptor.image.map_or(program.smallest_access, |image| image.format.bytes());
            granules[memory] = gcd(granules[memory], gcd(size, start));
            is_written[memory] |= variable.is_written;
        }
    }
    granules
        .into_iter()
        .zip(is_written)
        .map(|(granule, is_written)| is_written.then(|| Shadows { granule, list: Vec::new() }))
        .collect()
}
