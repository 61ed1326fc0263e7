//! Runs the reads and writes of single texels, and the queries of an image's size.

use super::Machine;
use super::texels::{self, Texel};
use super::wave::{Lanes, for_each_lane};
use crate::checks::{AccessKind, FaultKind, Location, Outcome, Usage};
use crate::input::{Descriptor, Image, Span};
use crate::program::{Dimension, NOWHERE, Query, Resource, TexelAccess, coordinates};

/// An image, as one lane has chosen it.
pub(super) struct View<'a> {
    pub image: &'a Image,
    bytes: Span,
    variable: usize,
    element: u64,
    invocation: usize,
}

/// Where a texel lies in its image.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub position: [u32; 3],
    pub layer: u32,
    pub level: u32,
    pub sample: u32,
}

impl<'a> View<'a> {
    /// There is none if the index of its descriptor is out of bounds, and that is allowed.
    pub fn of(machine: &mut Machine<'a>, lanes: &Lanes, lane: usize, resource: Resource) -> Outcome<Option<Self>> {
        let descriptor = machine.bound.descriptor(lanes, lane, &mut machine.checks, resource)?;
        let Some(&Descriptor { bytes: Some(bytes), image: Some(ref image), .. }) = descriptor else { return Ok(None) };
        let (variable, element) = (resource.variable, lanes.get(resource.element, lane).bits);
        Ok(Some(Self { image, bytes, variable, element, invocation: lanes.first + lane }))
    }

    /// The bytes of a texel that is in bounds.
    fn span(&self, &Place { position: [x, y, z], layer, level, sample }: &Place) -> Span {
        let ([width, height, depth], length) = (self.image.size_of_level(level), self.image.format.bytes());
        let row = (layer as usize * depth as usize + z as usize) * height as usize + y as usize;
        let index = (row * width as usize + x as usize) * self.image.samples as usize + sample as usize;
        Span {
            memory: self.bytes.memory,
            start: self.bytes.start + (self.image.texels_before(level) + index) * length,
            length,
        }
    }

    fn watch(&self, machine: &mut Machine, place: &Place, span: Span, kind: AccessKind, changes: bool) -> Outcome {
        let locate = || Location::Texel { variable: self.variable, element: self.element, position: place.position };
        machine.bound.watch(&mut machine.checks, self.invocation, span, kind, changes, locate)
    }

    /// Reads a texel that is in bounds.
    pub fn read(&self, machine: &mut Machine, place: &Place) -> Outcome<Texel> {
        let span = self.span(place);
        self.watch(machine, place, span, AccessKind::Read, false)?;
        Ok(texels::decode(&self.image.format, &machine.bound.memories[span.memory].bytes[span.start..]))
    }

    /// The texel that a lane names. There is none if it is out of bounds, and that is allowed.
    fn place(&self, machine: &mut Machine, lanes: &Lanes, lane: usize, step: &TexelAccess) -> Outcome<Option<Place>> {
        let mut get = |register| {
            let cell = lanes.get(register, lane);
            if cell.mark != 0 {
                machine.checks.note_use(self.invocation, cell.mark, Usage::Index);
            }
            cell.bits as u32
        };
        let position @ [x, y, z] = [get(step.position[0]), get(step.position[1]), get(step.position[2])];
        let place @ Place { layer, level, sample, .. } =
            Place { position, layer: get(step.layer), level: get(step.level), sample: get(step.sample) };
        let (&Image { layers, levels, samples, .. }, [width, height, depth]) =
            (self.image, self.image.size_of_level(level));
        let (axis, value, limit) = match () {
            () if level >= levels => ("the mip level", level, levels),
            () if x >= width => ("x", x, width),
            () if y >= height => ("y", y, height),
            () if z >= depth => ("z", z, depth),
            () if layer >= layers => ("the layer", layer, layers),
            () if sample >= samples => ("the sample", sample, samples),
            () => return Ok(Some(place)),
        };
        let fault = FaultKind::Texel { variable: self.variable, position, axis, value, limit };
        machine.checks.raise(self.invocation, fault).map(|()| None)
    }
}

/// The position of the texel at a byte of the first level.
pub(super) fn position_at(image: &Image, offset: u64) -> [u32; 3] {
    coordinates((offset / image.format.bytes() as u64 / u64::from(image.samples)) as u32, image.size)
}

pub(super) fn read(machine: &mut Machine, lanes: &mut Lanes, step: &TexelAccess) -> Outcome {
    let channels = &step.channels[..];
    for_each_lane!(lane in lanes => {
        let texel = match View::of(machine, lanes, lane, step.image)? {
            Some(view) => match view.place(machine, lanes, lane, step)? {
                Some(place) => view.read(machine, &place)?,
                None => texels::zero(&view.image.format),
            },
            None => [0; 4],
        };
        let mut channel = 0;
        while channel < channels.len() {
            lanes.set(channels[channel], lane, texels::to_register(texel[channel], step.scalar), 0);
            channel += 1;
        }
    });
    Ok(())
}

pub(super) fn write(machine: &mut Machine, lanes: &mut Lanes, step: &TexelAccess) -> Outcome {
    for_each_lane!(lane in lanes => {
        let Some(view) = View::of(machine, lanes, lane, step.image)? else { continue };
        let Some(place) = view.place(machine, lanes, lane, step)? else { continue };
        let (format, mut texel) = (&view.image.format, [0; 4]);
        for (channel, &register) in step.channels.iter().enumerate() {
            let cell = lanes.get(register, lane);
            if cell.mark != 0 && format.bits[channel] != 0 {
                machine.checks.note_use(view.invocation, cell.mark, Usage::Result);
            }
            texel[channel] = texels::from_register(cell.bits, step.scalar, format);
        }
        let (span, encoded) = (view.span(&place), texels::encode(format, texel));
        let old = &mut machine.bound.memories[span.memory].bytes[span.start..][..span.length];
        let new = &encoded[..span.length];
        let changes = old != new;
        old.copy_from_slice(new);
        view.watch(machine, &place, span, AccessKind::Write, changes)?;
    });
    Ok(())
}

pub(super) fn locate(machine: &mut Machine, lanes: &mut Lanes, step: &TexelAccess) -> Outcome {
    for_each_lane!(lane in lanes => {
        let mut offset = NOWHERE;
        if let Some(view) = View::of(machine, lanes, lane, step.image)?
            && let Some(place) = view.place(machine, lanes, lane, step)?
        {
            offset = (view.span(&place).start - view.bytes.start) as u64;
        }
        lanes.set(step.channels[0], lane, offset, 0);
    });
    Ok(())
}

pub(super) fn query(machine: &mut Machine, lanes: &mut Lanes, step: &Query) -> Outcome {
    let faces = if step.shape.dimension == Dimension::Cube { 6 } else { 1 };
    let registers = [step.size[0], step.size[1], step.size[2], step.layers, step.levels, step.samples];
    for_each_lane!(lane in lanes => {
        let level = lanes.get(step.level, lane);
        let answers = View::of(machine, lanes, lane, step.image)?.map_or([0; 6], |View { image, .. }| {
            // Direct3D gives a level that is not there no size.
            let is_there = level.bits < image.levels.into();
            let [width, height, depth] = if is_there { image.size_of_level(level.bits as u32) } else { [0; 3] };
            [width, height, depth, image.layers / faces, image.levels, image.samples]
        });
        for (register, answer) in registers.into_iter().zip(answers) {
            lanes.set(register, lane, answer.into(), level.mark);
        }
    });
    Ok(())
}
