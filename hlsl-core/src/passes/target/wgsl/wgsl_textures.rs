//! Rewrites the uses of textures that WGSL has in another form.
//!
//! - A texel buffer becomes a storage buffer, where the interface has given it a layout.
//! - A subpass input is a texture, which is read at the pixel's own position.
//! - A combined texture is sampled with the sampler that the interface has split off it.
//! - A gather whose offset WGSL cannot state moves its coordinate instead.

use rustc_hash::FxHashMap;
use spirv::BuiltIn;

use crate::gpu::layout::LayoutKind;
use crate::gpu::number::{BinaryOp, NumberKind};
use crate::gpu::operation::ImageQuery;
use crate::gpu::resource::{BufferKind, Dimension};
use crate::ir::{
    Builder, Descriptor, Edit, Global, GlobalId, Handle, ImageOp, ImageOpKind, ImageOperand, InstId, Module, Op, Space,
    Type, Value, edit,
};
use crate::passes::{Context, Outcome};

/// The offsets that WGSL can state.
const OFFSETS: std::ops::RangeInclusive<i64> = -8..=7;

/// The storage buffer that stands for each texel buffer.
#[derive(Default)]
struct StandIns(FxHashMap<GlobalId, GlobalId>);

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, state, .. } = context;
    let (stand_ins, mut has_changed) = (state.get::<StandIns>(), false);
    edit(module, function, &mut |builder, inst| {
        let op @ (Op::Image(_) | Op::ImageQuery(_) | Op::TexelPointer) = builder.function.insts[inst].op else {
            return Edit::Keep;
        };
        let Some((Op::Descriptor(texture), descriptor)) =
            builder.function.definition(builder.function.operand(inst, 0))
        else {
            return Edit::Keep;
        };
        let index = builder.function.operands(descriptor).to_vec();
        if builder.module.descriptor(texture).is_some_and(|it| it.layout.is_some()) {
            let buffer = *stand_ins.0.entry(texture).or_insert_with(|| add_buffer(builder.module, texture));
            let ty = builder.module.types.innermost(builder.module.globals[buffer].ty);
            let buffer = builder.emit(Op::Descriptor(buffer), ty, &index);
            has_changed = true;
            return on_buffer(builder, inst, buffer);
        }
        if let Op::Image(image) = op {
            let image =
                add_sampler(builder, inst, image, texture, &index).inspect(|_| has_changed = true).unwrap_or(image);
            has_changed |= read_at_pixel(builder, inst, image) || move_gather(builder, inst, image);
        }
        Edit::Keep
    });
    context.pending.simplify |= has_changed;
    Ok(has_changed)
}

fn add_buffer(module: &mut Module, texture: GlobalId) -> GlobalId {
    let Module { types, globals, .. } = module;
    let original = &globals[texture];
    let (Space::Resource(descriptor), Some(Handle::Image { kind, .. })) =
        (&original.space, types.as_handle(types.innermost(original.ty)))
    else {
        unreachable!("a texel buffer is a resource");
    };
    let Some(LayoutKind::Array { element, .. }) = descriptor.layout.as_ref().map(|layout| &layout.kind) else {
        unreachable!("a texel buffer is laid out as an array");
    };
    let element = match element.kind {
        LayoutKind::Vector { component, length, .. } => Type::vector(component, length),
        LayoutKind::Scalar(kind) => Type::scalar(kind),
        _ => unreachable!("only a scalar or vector is stored as it is read"),
    };
    let contents = types.array(element, None);
    let handle = types.handle(Handle::Buffer { kind: BufferKind::Structured(kind.access), contents });
    let ty = types.with_innermost(original.ty, handle);
    let space = Space::Resource(Box::new(Descriptor { layout: descriptor.layout.clone(), ..**descriptor }));
    globals.push(Global::new(&original.name, original.span, ty, space))
}

fn on_buffer(builder: &mut Builder, inst: InstId, buffer: Value) -> Edit {
    let (data, operands) = (builder.function.insts[inst], builder.function.operands(inst).to_vec());
    if let Op::ImageQuery(_) = data.op {
        return Edit::Replace(builder.emit(Op::Length, Type::U32, &[buffer]));
    }
    let contents = builder.contents(buffer);
    let element = builder.access(contents, operands[1]);
    let lanes = builder.pointee(element).lane_count();
    match data.op {
        Op::Image(ImageOp { kind: ImageOpKind::Store, .. }) => {
            let value = builder.swizzle(operands[2], &[0, 1, 2, 3][..lanes.into()]);
            builder.store(element, value);
            Edit::Remove
        }
        Op::Image(_) => {
            let value = builder.load(element);
            Edit::Replace(builder.swizzle(value, &[0, 1, 2, 3].map(|lane| lane.min(lanes - 1))))
        }
        _ => Edit::Replace(element),
    }
}

/// Returns whether `inst` reads a subpass input.
fn read_at_pixel(builder: &mut Builder, inst: InstId, image: ImageOp) -> bool {
    let mut operands = builder.function.operands(inst).to_vec();
    let texture = builder.type_of(operands[0]);
    let Some(Handle::Image { kind, .. }) = builder.module.types.as_handle(texture) else { return false };
    if kind.dimension != Dimension::Subpass {
        return false;
    }
    let position = builder.builtin_input(BuiltIn::FragCoord, Type::vector(NumberKind::F32, 4));
    let position = builder.load(position);
    let position = builder.swizzle(position, &[0, 1]);
    operands[1] = builder.convert(position, NumberKind::I32);
    if !kind.multisampled {
        operands.push(builder.u32(0));
        builder.function.insts[inst].op =
            Op::Image(ImageOp { operands: image.operands.with(ImageOperand::Lod), ..image });
    }
    builder.function.set_operands(inst, &operands);
    true
}

/// Gives the operation as it is with the texture's own sampler, if it needs that.
fn add_sampler(
    builder: &mut Builder,
    inst: InstId,
    image: ImageOp,
    texture: GlobalId,
    index: &[Value],
) -> Option<ImageOp> {
    if matches!(image.kind, ImageOpKind::Load | ImageOpKind::Store) || image.operands.has(ImageOperand::Sampler) {
        return None;
    }
    let module = &*builder.module;
    let sampler = module
        .globals
        .handles()
        .find(|&id| module.descriptor(id).is_some_and(|it| it.combined_with == Some(texture)))?;
    let (ty, mut operands) = (builder.module.types.handle(Handle::Sampler), builder.function.operands(inst).to_vec());
    let image = ImageOp { operands: image.operands.with(ImageOperand::Sampler), ..image };
    operands.insert(image.operands.position(ImageOperand::Sampler)?, builder.emit(Op::Descriptor(sampler), ty, index));
    builder.function.insts[inst].op = Op::Image(image);
    builder.function.set_operands(inst, &operands);
    Some(image)
}

/// A gather reads the first level, so an offset is a fixed step of the coordinate. Returns whether it took one.
fn move_gather(builder: &mut Builder, inst: InstId, image: ImageOp) -> bool {
    let (ImageOpKind::Gather { .. }, Some(position)) = (image.kind, image.operands.position(ImageOperand::Offset))
    else {
        return false;
    };
    let mut operands = builder.function.operands(inst).to_vec();
    let offset = operands.remove(position);
    if (0..2).all(|lane| builder.module.constants.lane(offset, lane).is_some_and(|it| OFFSETS.contains(&it.as_i64()))) {
        return false;
    }
    let (lanes, level) = (builder.type_of(operands[1]).lane_count(), builder.u32(0));
    let size = builder.emit(
        Op::ImageQuery(ImageQuery::SizeOfLevel),
        Type::vector(NumberKind::U32, lanes),
        &[operands[0], level],
    );
    let size = builder.swizzle(size, &[0, 1]);
    let [offset, size] = [offset, size].map(|it| builder.convert(it, NumberKind::F32));
    let step = builder.binary(BinaryOp::Divide, offset, size);
    let step = [builder.extract(step, 0), builder.extract(step, 1), builder.zero(Type::F32)];
    let step = builder.vector(&step[..lanes.into()]);
    operands[1] = builder.binary(BinaryOp::Add, operands[1], step);
    builder.function.insts[inst].op =
        Op::Image(ImageOp { operands: image.operands.without(ImageOperand::Offset), ..image });
    builder.function.set_operands(inst, &operands);
    true
}
