//! Decodes the instructions that read, write, sample and measure images. Every texel of a sparse image is resident.

use rspirv::spirv::{ImageOperands, Op};

use super::parse::Instruction;
use super::values::{Pointer, Root, Value};
use super::{Decoder, Result, scalars, unsupported, waves};
use crate::program::{
    Dimension, Query, Register, Resource, Sampling, SamplingKind, Scalar, Shape, Step, Target, TexelAccess, Type, ZERO,
};

/// The image that an instruction works on.
#[derive(Clone, Copy)]
struct Subject {
    image: Resource,
    sampler: Resource,
    shape: Shape,
    texel: Scalar,
}

/// The ids of an instruction's optional operands.
#[derive(Default)]
struct Options {
    lod: Option<u32>,
    bias: Option<u32>,
    gradients: Option<[u32; 2]>,
    offset: Option<u32>,
    offsets: Option<u32>,
    sample: Option<u32>,
    min_lod: Option<u32>,
}

impl Options {
    /// `words` are the mask and the operands that it announces.
    fn read(words: &[u32]) -> Self {
        let mut words = words.iter().copied();
        let mask = ImageOperands::from_bits_truncate(words.next().unwrap_or(0));
        let mut next = |bits| if mask.intersects(bits) { words.next() } else { None };
        Self {
            bias: next(ImageOperands::BIAS),
            lod: next(ImageOperands::LOD),
            gradients: next(ImageOperands::GRAD).zip(next(ImageOperands::GRAD)).map(Into::into),
            offset: next(ImageOperands::CONST_OFFSET | ImageOperands::OFFSET),
            offsets: next(ImageOperands::CONST_OFFSETS),
            sample: next(ImageOperands::SAMPLE),
            min_lod: next(ImageOperands::MIN_LOD),
        }
    }
}

/// The instruction that a sparse one is, apart from its residency code.
fn dense(op: Op) -> Op {
    match op {
        Op::ImageSparseSampleImplicitLod => Op::ImageSampleImplicitLod,
        Op::ImageSparseSampleExplicitLod => Op::ImageSampleExplicitLod,
        Op::ImageSparseSampleDrefImplicitLod => Op::ImageSampleDrefImplicitLod,
        Op::ImageSparseSampleDrefExplicitLod => Op::ImageSampleDrefExplicitLod,
        Op::ImageSparseGather => Op::ImageGather,
        Op::ImageSparseDrefGather => Op::ImageDrefGather,
        Op::ImageSparseFetch => Op::ImageFetch,
        Op::ImageSparseRead => Op::ImageRead,
        _ => op,
    }
}

pub(super) fn decode(decoder: &mut Decoder, instruction: &Instruction) -> Result<Option<Value>> {
    let (op, words) = (dense(instruction.op), &instruction.words);
    let is_sparse = op != instruction.op;
    let ty = decoder.declared.types.part(instruction.ty, 1).filter(|_| is_sparse).map_or(instruction.ty, |it| it.0);
    let scalar = decoder.declared.types.scalar(ty);
    let registers = match op {
        Op::SampledImage => {
            let (image, Value::Descriptor(sampler)) = (subject(decoder, words[0])?.image, decoder.value(words[1])?)
            else {
                return unsupported(op);
            };
            return Ok(Some(Value::SampledImage { image, sampler }));
        }
        Op::Image => return Ok(Some(Value::Descriptor(subject(decoder, words[0])?.image))),
        Op::ImageTexelPointer => return texel_pointer(decoder, instruction).map(Some),
        Op::ImageSparseTexelsResident => vec![decoder.code.constant(1)],
        Op::ImageFetch | Op::ImageRead => {
            let channels = decoder.code.fresh(decoder.size(ty)?.min(4));
            let access = texel_access(decoder, words, Options::read(&words[2..]))?;
            decoder.code.push(Step::ReadTexel(Box::new(TexelAccess { channels: channels.clone(), scalar, ..access })));
            channels
        }
        Op::ImageWrite => {
            let (texel, access) =
                (decoder.operand(words[2])?, texel_access(decoder, words, Options::read(&words[3..]))?);
            decoder.declared.variables[access.image.variable].is_written = true;
            let channels = texel.registers.into_iter().take(4).collect();
            decoder.code.push(Step::WriteTexel(Box::new(TexelAccess { channels, scalar: texel.scalar, ..access })));
            Vec::new()
        }
        Op::ImageQuerySize | Op::ImageQuerySizeLod | Op::ImageQueryLevels | Op::ImageQuerySamples => {
            query(decoder, op, words)?
        }
        Op::ImageSampleImplicitLod
        | Op::ImageSampleExplicitLod
        | Op::ImageSampleDrefImplicitLod
        | Op::ImageSampleDrefExplicitLod
        | Op::ImageGather
        | Op::ImageDrefGather
        | Op::ImageQueryLod => {
            let out = decoder.code.fresh(decoder.size(ty)?.min(4));
            let sampling = sampling(decoder, op, words, out.clone(), scalar)?;
            decoder.code.push(Step::Sample(Box::new(sampling)));
            out
        }
        _ => return Ok(None),
    };
    Ok(Some(Value::Scalars(is_sparse.then_some(ZERO).into_iter().chain(registers).collect())))
}

fn subject(decoder: &mut Decoder, id: u32) -> Result<Subject> {
    let (image, sampler) = match decoder.value(id)? {
        Value::Descriptor(it) | Value::Pointer(Pointer { root: Root::Memory(Target::Resource(it)), .. }) => (it, it),
        Value::SampledImage { image, sampler } => (image, sampler),
        _ => return Err("it uses an image that is not in a descriptor".into()),
    };
    let (types, ty) = (&decoder.declared.types, decoder.declared.variables[image.variable].ty);
    match *types.get(if let Type::SampledImage(image) = types.get(ty) { *image } else { ty }) {
        Type::Image { shape, texel } => Ok(Subject { image, sampler, shape, texel }),
        _ => Err("it uses another resource as an image".into()),
    }
}

/// Splits coordinates into the first `count` and the layer.
fn position_and_layer(coordinates: &[Register], count: usize, has_layer: bool) -> ([Register; 3], Register) {
    let at = |index: usize, is_there: bool| coordinates.get(index).copied().filter(|_| is_there).unwrap_or(ZERO);
    ([0, 1, 2].map(|axis| at(axis, axis < count)), at(count, has_layer))
}

/// The first two of `words` are the image and the coordinates. The access has no channels yet.
fn texel_access(decoder: &mut Decoder, words: &[u32], options: Options) -> Result<TexelAccess> {
    let Subject { image, shape, texel, .. } = subject(decoder, words[0])?;
    let has_layer = shape.is_array || shape.dimension == Dimension::Cube;
    let (mut position, layer) = position_and_layer(&decoder.scalars(words[1])?, shape.axes(), has_layer);
    if let Some(offset) = options.offset {
        for (coordinate, offset) in position.iter_mut().zip(decoder.scalars(offset)?) {
            *coordinate = decoder.code.apply(scalars::basic(Op::IAdd, 32), &[*coordinate, offset]);
        }
    }
    let [level, sample] = [options.lod, options.sample].map(|id| id.map_or(Ok(ZERO), |id| decoder.scalar(id)));
    Ok(TexelAccess { image, position, layer, level: level?, sample: sample?, channels: Vec::new(), scalar: texel })
}

fn texel_pointer(decoder: &mut Decoder, instruction: &Instruction) -> Result<Value> {
    let options = Options { sample: Some(instruction.words[2]), ..Options::default() };
    let (access, offset) = (texel_access(decoder, &instruction.words, options)?, decoder.code.register());
    let &Type::Pointer { pointee, .. } = decoder.declared.types.get(instruction.ty) else {
        return unsupported(instruction.op);
    };
    let pointer = Pointer { offset, ..Pointer::to(Root::Memory(Target::Resource(access.image)), pointee, "") };
    decoder.code.push(Step::LocateTexel(Box::new(TexelAccess { channels: vec![offset], ..access })));
    Ok(Value::Pointer(pointer))
}

fn query(decoder: &mut Decoder, op: Op, words: &[u32]) -> Result<Vec<Register>> {
    let Subject { image, shape, .. } = subject(decoder, words[0])?;
    let level = words.get(1).map_or(Ok(ZERO), |&level| decoder.scalar(level))?;
    let [width, height, depth, layers, levels, samples] = [(); 6].map(|()| decoder.code.register());
    let size = [width, height, depth];
    decoder.code.push(Step::Query(Box::new(Query { image, shape, level, size, layers, levels, samples })));
    Ok(match op {
        Op::ImageQueryLevels => vec![levels],
        Op::ImageQuerySamples => vec![samples],
        _ => size[..shape.axes()].iter().copied().chain(shape.is_array.then_some(layers)).collect(),
    })
}

fn sampling(decoder: &mut Decoder, op: Op, words: &[u32], out: Vec<Register>, scalar: Scalar) -> Result<Sampling> {
    let Subject { image, sampler, shape, .. } = subject(decoder, words[0])?;
    let compares = matches!(op, Op::ImageSampleDrefImplicitLod | Op::ImageSampleDrefExplicitLod | Op::ImageDrefGather);
    let options = Options::read(&words[if compares || op == Op::ImageGather { 3 } else { 2 }..]);
    let offset = options.offset.map_or(Ok(Vec::new()), |offset| decoder.scalars(offset))?;
    let kind = match op {
        Op::ImageQueryLod => SamplingKind::Lod,
        Op::ImageGather | Op::ImageDrefGather => {
            let channel = if compares { 0 } else { decoder.constant(words[2])? as usize % 4 };
            let offsets = options.offsets.map(|id| decoder.scalars(id)).transpose()?.filter(|all| all.len() == 8);
            SamplingKind::Gather { channel, offsets: offsets.map(|all| [0, 2, 4, 6].map(|at| [all[at], all[at + 1]])) }
        }
        _ => SamplingKind::Filter,
    };

    let mut operands = offset.clone();
    // Widens an operand, or its derivative.
    let mut floats = |id: u32, derivative: Option<Op>| -> Result<Vec<Register>> {
        let value = decoder.operand(id)?;
        let narrow = derivative.map_or(value.registers.clone(), |op| waves::derivative(&mut decoder.code, op, &value));
        let wide = decoder.code.each(scalars::widen_float(value.scalar.bits), &[&narrow]);
        operands.extend(&wide);
        Ok(wide)
    };
    let (position, layer) = position_and_layer(&floats(words[1], None)?, shape.coordinates(), shape.is_array);
    let gradients = match options.gradients {
        Some([x, y]) => Some([floats(x, None)?, floats(y, None)?]),
        None if options.lod.is_some() || matches!(kind, SamplingKind::Gather { .. }) => None,
        None => Some([floats(words[1], Some(Op::DPdxCoarse))?, floats(words[1], Some(Op::DPdyCoarse))?]),
    };
    let mut float = |id: Option<u32>| id.map_or(Ok(None), |id| floats(id, None).map(|all| all.first().copied()));
    let (lod, min_lod) = (float(options.lod.or(options.bias))?, float(options.min_lod)?);
    let reference = float(compares.then(|| words[2]))?;
    Ok(Sampling {
        kind,
        image,
        sampler,
        shape,
        position,
        layer,
        offset: position_and_layer(&offset, 3, false).0,
        lod: lod.unwrap_or(ZERO),
        gradients: gradients.map(|both| both.map(|it| position_and_layer(&it, shape.coordinates(), false).0)),
        min_lod,
        reference,
        operands,
        out,
        scalar,
    })
}
