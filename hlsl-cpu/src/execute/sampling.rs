//! Samples and gathers, by the formulas in the chapter "Image Operations" of Vulkan's specification.
//!
//! Weights are exact, where a GPU has about eight bits for them. There is no anisotropic filtering.

use super::Machine;
use super::images::{Place, View};
use super::texels::{self, Texel};
use super::wave::{Lanes, for_each_lane};
use crate::checks::Outcome;
use crate::input::{Address, Compare, Descriptor, Filter, Sampler};
use crate::program::{Dimension, Register, Sampling, SamplingKind};

/// One lane's lookup in one layer of an image.
struct Lookup<'a> {
    view: View<'a>,
    sampler: &'a Sampler,
    axes: usize,
    /// From 0 to 1 across the image, or across the face of a cube.
    point: [f64; 3],
    offset: [i64; 3],
    /// For a cube, this is the layer of its first face.
    layer: u32,
    face: Option<usize>,
    reference: Option<f64>,
}

pub(super) fn sample(machine: &mut Machine, lanes: &mut Lanes, step: &Sampling) -> Outcome {
    let (operands, out) = (&step.operands[..], &step.out[..]);
    for_each_lane!(lane in lanes => {
        let view = View::of(machine, lanes, lane, step.image)?;
        let texel = match (view, machine.bound.descriptor(lanes, lane, &mut machine.checks, step.sampler)?) {
            (Some(view), Some(Descriptor { sampler: Some(sampler), .. })) => {
                look_up(machine, lanes, lane, step, view, sampler)?
            }
            _ => [0; 4],
        };
        let mark = operands.iter().fold(0, |mark, &operand| lanes.get(operand, lane).mark.max(mark));
        let mut channel = 0;
        while channel < out.len() {
            lanes.set(out[channel], lane, texels::to_register(texel[channel], step.scalar), mark);
            channel += 1;
        }
    });
    Ok(())
}

fn look_up(
    machine: &mut Machine,
    lanes: &Lanes,
    lane: usize,
    step: &Sampling,
    view: View,
    sampler: &Sampler,
) -> Outcome<Texel> {
    let float = |register: Register| f64::from_bits(lanes.get(register, lane).bits);
    let integer = |register: Register| lanes.get(register, lane).bits as i32 as i64;
    let vector = |[x, y, z]: [Register; 3]| [float(x), float(y), float(z)];
    let (image, position) = (view.image, vector(step.position));
    let face = (step.shape.dimension == Dimension::Cube).then(|| face_of(position));
    let faces = if face.is_some() { 6 } else { 1 };
    let layer = (float(step.layer).round_ties_even() as u32).min((image.layers / faces).max(1) - 1) * faces;
    let point = face.map_or(position, |face| project(face, position));
    let offset = [integer(step.offset[0]), integer(step.offset[1]), integer(step.offset[2])];
    let mut lookup = Lookup {
        view,
        sampler,
        axes: step.shape.axes(),
        point,
        offset,
        layer,
        face,
        reference: step.reference.map(float),
    };

    let from_gradients = step.gradients.map_or(0.0, |gradients| {
        let [x, y] = gradients.map(|gradient| {
            let slope = face.map_or(vector(gradient), |face| project_gradient(face, position, vector(gradient)));
            (0..lookup.axes).map(|axis| (slope[axis] * f64::from(image.size[axis])).powi(2)).sum::<f64>()
        });
        x.max(y).log2() / 2.0
    });
    let unclamped = from_gradients + float(step.lod) + f64::from(sampler.lod_bias);
    let least = step.min_lod.map_or(f64::MIN, float).max(sampler.min_lod.into());
    let lod = unclamped.max(least).min(sampler.max_lod.into());
    let level = lod.max(0.0).min(f64::from(image.levels - 1));
    let level = if let Filter::Nearest = sampler.mip_filter { (level - 0.5).ceil().max(0.0) } else { level };
    match step.kind {
        SamplingKind::Lod => Ok([level.to_bits(), unclamped.to_bits(), 0, 0]),
        SamplingKind::Gather { channel, offsets } => {
            let mut gathered = [0; 4];
            for (index, corner) in [[0, 1], [1, 1], [1, 0], [0, 0]].into_iter().enumerate() {
                if let Some(offsets) = offsets {
                    lookup.offset = [integer(offsets[index][0]), integer(offsets[index][1]), 0];
                }
                let ([x, y, _], _) = lookup.corner(0, 0.5);
                let [right, down] = if offsets.is_some() { [0, 0] } else { corner };
                gathered[index] = lookup.texel(machine, 0, [x + right, y + down, 0])?[channel];
            }
            Ok(gathered)
        }
        SamplingKind::Filter if texels::holds_integers(&image.format) => {
            lookup.filter(machine, level as u32, Filter::Nearest)
        }
        SamplingKind::Filter => {
            let filter = if lod <= 0.0 { sampler.mag_filter } else { sampler.min_filter };
            let (finer, weight) = (lookup.filter(machine, level as u32, filter)?, level.fract());
            if weight == 0.0 {
                return Ok(finer);
            }
            let mut sum = [0.0; 4];
            add(&mut sum, finer, 1.0 - weight);
            add(&mut sum, lookup.filter(machine, level as u32 + 1, filter)?, weight);
            Ok(sum.map(f64::to_bits))
        }
    }
}

fn add(sum: &mut [f64; 4], texel: Texel, weight: f64) {
    let mut channel = 0;
    while channel < 4 {
        sum[channel] += f64::from_bits(texel[channel]) * weight;
        channel += 1;
    }
}

impl Lookup<'_> {
    /// The texel that holds the point after it is moved back by `shift` texels, and how far into it that lies.
    fn corner(&self, level: u32, shift: f64) -> ([i64; 3], [f64; 3]) {
        let (size, mut texel, mut fraction, mut axis) = (self.view.image.size_of_level(level), [0; 3], [0.0; 3], 0);
        while axis < self.axes {
            let scaled = self.point[axis] * size[axis] as f64 - shift;
            let scaled = if scaled.is_nan() { 0.0 } else { scaled.clamp(-1e15, 1e15) };
            (texel[axis], fraction[axis]) = (scaled.floor() as i64 + self.offset[axis], scaled - scaled.floor());
            axis += 1;
        }
        (texel, fraction)
    }

    fn filter(&self, machine: &mut Machine, level: u32, filter: Filter) -> Outcome<Texel> {
        if let Filter::Nearest = filter {
            return self.texel(machine, level, self.corner(level, 0.0).0);
        }
        let ((first, fraction), mut sum, mut corner) = (self.corner(level, 0.5), [0.0; 4], 0);
        while corner < 1 << self.axes {
            let (mut position, mut weight, mut axis) = (first, 1.0, 0);
            while axis < self.axes {
                position[axis] += corner >> axis & 1;
                weight *= if corner >> axis & 1 == 1 { fraction[axis] } else { 1.0 - fraction[axis] };
                axis += 1;
            }
            if weight != 0.0 {
                add(&mut sum, self.texel(machine, level, position)?, weight);
            }
            corner += 1;
        }
        Ok(sum.map(f64::to_bits))
    }

    /// The texel at a position that may lie beyond the edges, after any comparison.
    fn texel(&self, machine: &mut Machine, level: u32, position: [i64; 3]) -> Outcome<Texel> {
        let mut texel = match self.place(level, position) {
            Some(place) => self.view.read(machine, &place)?,
            None => self.border(),
        };
        if let (Some(reference), Some(compare)) = (self.reference, self.sampler.compare) {
            texel[0] = f64::from(passes(compare, reference as f32, f64::from_bits(texel[0]) as f32)).to_bits();
        }
        Ok(texel)
    }

    fn border(&self) -> Texel {
        let format = &self.view.image.format;
        let mut texel = texels::zero(format);
        for channel in (0..4).filter(|&channel| format.bits[channel] != 0) {
            let value = f64::from(self.sampler.border[channel]);
            texel[channel] = if texels::holds_integers(format) { value as i64 as u64 } else { value.to_bits() };
        }
        texel
    }

    /// Brings a position into the image. It gives `None` for the border.
    fn place(&self, level: u32, mut position: [i64; 3]) -> Option<Place> {
        let (size, mut layer) = (self.view.image.size_of_level(level), self.layer);
        if let Some(mut face) = self.face {
            let side = f64::from(size[0]);
            let is_beyond = |at: i64| at < 0 || at >= size[0].into();
            if (is_beyond(position[0]) || is_beyond(position[1])) && matches!(self.sampler.mag_filter, Filter::Linear) {
                // Just beyond its edge, a face goes on in its neighbour.
                let direction = direction_of(face, [0, 1].map(|axis| (position[axis] as f64 + 0.5) / side));
                face = face_of(direction);
                position = project(face, direction).map(|at| (at * side) as i64);
            }
            layer = (layer + face as u32).min(self.view.image.layers - 1);
        }
        let (mut inside, mut axis) = ([0; 3], 0);
        while axis < self.axes {
            let address = if self.face.is_some() { Address::Clamp } else { self.sampler.address[axis] };
            inside[axis] = wrap(address, position[axis], size[axis].into())? as u32;
            axis += 1;
        }
        Some(Place { position: inside, layer, level, sample: 0 })
    }
}

fn wrap(address: Address, at: i64, size: i64) -> Option<i64> {
    let mirror = |at: i64| if at < 0 { -1 - at } else { at };
    Some(match address {
        _ if at >= 0 && at < size => at,
        Address::Clamp => at.clamp(0, size - 1),
        Address::Repeat => at.rem_euclid(size),
        Address::Mirror => size - 1 - mirror(at.rem_euclid(2 * size) - size),
        Address::MirrorOnce => mirror(at).min(size - 1),
        Address::Border => return None,
    })
}

fn passes(compare: Compare, reference: f32, texel: f32) -> bool {
    match compare {
        Compare::Never => false,
        Compare::Less => reference < texel,
        Compare::Equal => reference == texel,
        Compare::LessOrEqual => reference <= texel,
        Compare::Greater => reference > texel,
        Compare::NotEqual => reference != texel,
        Compare::GreaterOrEqual => reference >= texel,
        Compare::Always => true,
    }
}

/// For each face of a cube, the axis and sign that point right, down and outwards.
const FACES: [[(usize, f64); 3]; 6] = [
    [(2, -1.0), (1, -1.0), (0, 1.0)],
    [(2, 1.0), (1, -1.0), (0, -1.0)],
    [(0, 1.0), (2, 1.0), (1, 1.0)],
    [(0, 1.0), (2, -1.0), (1, -1.0)],
    [(0, 1.0), (1, -1.0), (2, 1.0)],
    [(0, -1.0), (1, -1.0), (2, -1.0)],
];

fn face_of(direction: [f64; 3]) -> usize {
    let [x, y, z] = direction.map(f64::abs);
    let axis = if z >= x && z >= y { 2 } else { usize::from(y >= x) };
    2 * axis + usize::from(direction[axis] < 0.0)
}

fn in_face(face: usize, vector: [f64; 3]) -> [f64; 3] {
    FACES[face].map(|(axis, sign)| vector[axis] * sign)
}

fn project(face: usize, direction: [f64; 3]) -> [f64; 3] {
    let [right, down, out] = in_face(face, direction);
    [0.5 * right / out + 0.5, 0.5 * down / out + 0.5, 0.0]
}

fn project_gradient(face: usize, direction: [f64; 3], gradient: [f64; 3]) -> [f64; 3] {
    let (at, slope) = (in_face(face, direction), in_face(face, gradient));
    [0, 1, 2].map(|axis| 0.5 * (at[2] * slope[axis] - at[axis] * slope[2]) / (at[2] * at[2]))
}

/// The reverse of [`project`].
fn direction_of(face: usize, [u, v]: [f64; 2]) -> [f64; 3] {
    let mut direction = [0.0; 3];
    for ((axis, sign), along) in FACES[face].into_iter().zip([2.0 * u - 1.0, 2.0 * v - 1.0, 1.0]) {
        direction[axis] = sign * along;
    }
    direction
}
