//! Lowers the sampling, gathering, loading, storing and measuring of textures.

use super::lanes::with_constant;
use super::{Call, Results, scalars};
use crate::base::diagnostic::Lint;
use crate::base::stage::{Stage, StageSet};
use crate::gpu::number::BinaryOp;
use crate::gpu::number::NumberKind::{self, F32, I32, U32};
use crate::gpu::operation::ImageQuery;
use crate::ir::{self, Builder, Handle, ImageOp, ImageOpKind, ImageOperand, ImageOperands, Op, TypeKind, Value};
use crate::language::intrinsics::{ImageAction, LegacyMode, SampleOperand, Slot};
use crate::language::types::{Object, Scalar, Shape, Texture, Type};
use crate::lower::convert::lanes_of;
use crate::lower::function::Lowerer;
use crate::lower::place::Texel;

/// The stages that can have derivatives.
const IN_QUADS: StageSet = StageSet::of(&[Stage::Fragment, Stage::Compute, Stage::Mesh, Stage::Amplification]);

/// One image instruction, as its operands are gathered.
struct Access {
    kind: ImageOpKind,
    image: Value,
    coordinate: Value,
    /// They are in the order that the instruction takes them in.
    operands: Vec<(ImageOperand, Value)>,
    sparse: bool,
}

impl Access {
    fn new(kind: ImageOpKind, image: Value, coordinate: Value) -> Self {
        Self { kind, image, coordinate, operands: Vec::new(), sparse: false }
    }

    fn add(&mut self, operand: ImageOperand, value: Value) {
        let position = self.operands.partition_point(|&(earlier, _)| earlier <= operand);
        self.operands.insert(position, (operand, value));
    }

    fn has(&self, wanted: ImageOperand) -> bool {
        self.operands.iter().any(|&(operand, _)| operand == wanted)
    }

    /// Gives the result, and then the status of a sparse access.
    fn emit(self, builder: &mut Builder, result: ir::Type) -> Results {
        let operands = self.operands.iter().fold(ImageOperands::default(), |all, &(operand, _)| all.with(operand));
        let values: Vec<_> =
            [self.image, self.coordinate].into_iter().chain(self.operands.iter().map(|&(_, value)| value)).collect();
        let op = Op::Image(ImageOp { kind: self.kind, operands, sparse: self.sparse });
        if !self.sparse {
            return vec![builder.emit(op, result, &values)];
        }
        let ty = builder.module.types.pair(ir::Type::U32, result);
        let pair = builder.emit(op, ty, &values);
        vec![builder.extract(pair, 1), builder.extract(pair, 0)]
    }
}

/// The scalar in which the image is read and written.
fn texel_scalar(builder: &mut Builder, image: Value) -> Scalar {
    let ty = builder.type_of(image);
    match builder.module.types.kind(ty) {
        TypeKind::Handle(Handle::Image { texel: I32, .. }) => Scalar::Int,
        TypeKind::Handle(Handle::Image { texel: U32, .. }) => Scalar::Uint,
        TypeKind::Handle(Handle::Image { texel: NumberKind::I64, .. }) => Scalar::Int64,
        TypeKind::Handle(Handle::Image { texel: NumberKind::U64, .. }) => Scalar::Uint64,
        _ => Scalar::Float,
    }
}

impl Lowerer<'_, '_, '_> {
    pub(super) fn image(&mut self, action: ImageAction, call: &Call) -> Results {
        let Some(Object::Texture(texture)) = call.receiver else {
            unreachable!("an image action takes a texture first")
        };
        let (image, rest) = (call.inputs[0], &call.inputs[1..]);
        let mut access = match action {
            ImageAction::Sample(operands) => self.filtered(ImageOpKind::Sample, operands, call),
            ImageAction::Gather { component } => {
                self.filtered(ImageOpKind::Gather { component }, &[SampleOperand::Compare], call)
            }
            ImageAction::LegacySample(mode) => legacy_sample(self.builder, mode, texture, image, rest),
            ImageAction::Load => self.fetch(texture, call),
            ImageAction::SubpassLoad => {
                let origin = self.builder.zero(ir::Type::vector(I32, 2));
                self.texel_access(Texel { image, texture, coordinate: origin, level: rest.first().copied() })
            }
            ImageAction::QueryLod(lane) => {
                let levels =
                    self.filtered(ImageOpKind::QueryLod, &[], call).emit(self.builder, ir::Type::vector(F32, 2));
                return vec![self.builder.extract(levels[0], lane)];
            }
            ImageAction::Dimensions => {
                return dimensions(self.builder, texture, image, rest.first().copied(), call.outputs);
            }
            ImageAction::SamplePosition => return vec![sample_position(self.builder, image, rest[0])],
        };
        if access.kind == ImageOpKind::Sample && !self.context.stages.intersects(IN_QUADS) {
            self.choose_level(&mut access);
        }
        access.sparse = call.outputs > 0;
        self.read(access, call.result)
    }

    /// Without derivatives DXC refuses to sample, and glslang takes the first level.
    fn choose_level(&mut self, access: &mut Access) {
        if access.has(ImageOperand::Lod) || access.has(ImageOperand::GradientX) {
            return;
        }
        let (span, reports) = (self.builder.span, &mut *self.context.reports);
        let lack = format!("a {} shader has no derivatives to choose a mip level by", self.context.stages);
        let report = match access.has(ImageOperand::Bias) || access.has(ImageOperand::MinLod) {
            true => reports.error(span, lack),
            false => reports.warn(Lint::GlslangDialect, span, format!("{lack}, so this samples level 0")),
        };
        report.help("give the level with `SampleLevel`");
        access.add(ImageOperand::Lod, self.builder.zero(ir::Type::F32));
    }

    fn read(&mut self, access: Access, result: Type) -> Results {
        let compares = access.kind == ImageOpKind::Sample && access.has(ImageOperand::Compare);
        let given = Type::new(
            texel_scalar(self.builder, access.image),
            if compares { Shape::Scalar } else { Shape::Vector(4) },
        );
        let ty = self.ty(given);
        let mut results = access.emit(self.builder, ty);
        results[0] = self.converter().convert(results[0], given, result);
        results
    }

    /// An access through a sampler. `meanings` say what the plain arguments after the coordinate are.
    fn filtered(&mut self, kind: ImageOpKind, meanings: &[SampleOperand], call: &Call) -> Access {
        let has_sampler = matches!(call.slots[1], Slot::Sampler { .. });
        let coordinate = 1 + usize::from(has_sampler);
        let mut access = Access::new(kind, call.inputs[0], call.inputs[coordinate]);
        if has_sampler {
            access.add(ImageOperand::Sampler, call.inputs[1]);
        }
        if meanings.contains(&SampleOperand::LevelZero) {
            access.add(ImageOperand::Lod, self.builder.zero(ir::Type::F32));
        }
        let (mut meanings, mut offsets) = (meanings.iter(), Vec::new());
        for (&slot, &value) in call.slots.iter().zip(&call.inputs).skip(coordinate + 1) {
            if slot == Slot::Offset {
                offsets.push(value);
                continue;
            }
            let operand = match meanings.next() {
                Some(SampleOperand::Compare) => ImageOperand::Compare,
                Some(SampleOperand::Bias) => ImageOperand::Bias,
                Some(SampleOperand::Level | SampleOperand::LevelZero) => ImageOperand::Lod,
                Some(SampleOperand::GradientX) => ImageOperand::GradientX,
                Some(SampleOperand::GradientY) => ImageOperand::GradientY,
                None => ImageOperand::MinLod,
            };
            access.add(operand, value);
        }
        match offsets[..] {
            [] => {}
            [only] if is_zero(self.builder, only) => {}
            [only] => access.add(ImageOperand::Offset, only),
            _ => {
                let ty = self.builder.module.types.array(ir::Type::vector(I32, 2), Some(4));
                access.add(ImageOperand::Offsets, self.builder.construct(ty, &offsets));
            }
        }
        access
    }

    /// `Load`. Its offset is added to the coordinate, so it need not be constant.
    fn fetch(&mut self, texture: Texture, call: &Call) -> Access {
        let (position, lanes) = (call.inputs[1], texture.kind.coordinate_lanes());
        let mut coordinate = self.builder.swizzle(position, &[0, 1, 2][..lanes.into()]);
        let level = match texture.kind {
            kind if kind.has_levels() => Some(self.builder.extract(position, lanes.into())),
            kind => kind.multisampled.then(|| call.inputs[2]),
        };
        if let Some(index) = call.slots.iter().position(|&slot| slot == Slot::Offset) {
            let mut offset = scalars(self.builder, call.inputs[index]);
            offset.resize(lanes.into(), self.builder.zero(ir::Type::I32));
            let offset = self.builder.vector(&offset);
            coordinate = self.builder.binary(BinaryOp::Add, coordinate, offset);
        }
        self.texel_access(Texel { image: call.inputs[0], texture, coordinate, level })
    }

    fn texel_access(&mut self, texel: Texel) -> Access {
        let (mut access, kind) = (Access::new(ImageOpKind::Load, texel.image, texel.coordinate), texel.texture.kind);
        if kind.has_levels() || kind.multisampled {
            let level = texel.level.unwrap_or_else(|| self.builder.u32(0));
            access.add(if kind.multisampled { ImageOperand::Sample } else { ImageOperand::Lod }, level);
        }
        access
    }

    pub(in crate::lower) fn load_texel(&mut self, texel: Texel) -> Value {
        let access = self.texel_access(texel);
        self.read(access, texel.texture.texel)[0]
    }

    pub(in crate::lower) fn store_texel(&mut self, texel: Texel, value: Value) {
        let lanes = self.context.program.types.summary(texel.texture.texel).leaves as u8;
        let stored = Type::new(texel_scalar(self.builder, texel.image), Shape::of_length(lanes));
        let value = self.converter().convert(value, texel.texture.texel, stored);
        let mut access = Access { kind: ImageOpKind::Store, ..self.texel_access(texel) };
        access.add(ImageOperand::Texel, value);
        access.emit(self.builder, ir::Type::VOID);
    }
}

fn is_zero(builder: &mut Builder, value: Value) -> bool {
    let ty = builder.type_of(value);
    value == builder.zero(ty)
}

fn legacy_sample(
    builder: &mut Builder,
    mode: LegacyMode,
    texture: Texture,
    image: Value,
    arguments: &[Value],
) -> Access {
    let coordinate = builder.swizzle(arguments[0], &[0, 1, 2][..texture.kind.coordinate_lanes().into()]);
    let mut access = Access::new(ImageOpKind::Sample, image, coordinate);
    match mode {
        LegacyMode::Plain => {}
        LegacyMode::Level => access.add(ImageOperand::Lod, builder.extract(arguments[0], 3)),
        LegacyMode::Bias => access.add(ImageOperand::Bias, builder.extract(arguments[0], 3)),
        LegacyMode::Project => {
            let count = lanes_of(builder, coordinate).count;
            let divisor = builder.swizzle(arguments[0], &[3; 3][..count.into()]);
            access.coordinate = builder.binary(BinaryOp::Divide, coordinate, divisor);
        }
        LegacyMode::Gradients => {
            access.operands = vec![(ImageOperand::GradientX, arguments[1]), (ImageOperand::GradientY, arguments[2])]
        }
    }
    access
}

/// The size, and then the number of levels or samples if `wanted` has room for it.
fn dimensions(builder: &mut Builder, texture: Texture, image: Value, level: Option<Value>, wanted: usize) -> Results {
    let ty = ir::Type::vector(U32, texture.kind.size_lanes());
    let size = if texture.kind.has_levels() {
        let level = level.unwrap_or_else(|| builder.u32(0));
        builder.emit(Op::ImageQuery(ImageQuery::SizeOfLevel), ty, &[image, level])
    } else {
        builder.emit(Op::ImageQuery(ImageQuery::Size), ty, &[image])
    };
    let mut results = scalars(builder, size);
    if wanted > results.len() {
        let op = if texture.kind.multisampled { ImageQuery::Samples } else { ImageQuery::Levels };
        results.push(builder.emit(Op::ImageQuery(op), ir::Type::U32, &[image]));
    }
    results
}

/// The standard sample positions, in sixteenths of a pixel from its centre. Those for `n` samples start at `n`.
#[rustfmt::skip]
const SAMPLE_POSITIONS: [[i8; 2]; 32] = [
    [0, 0], [0, 0],
    [4, 4], [-4, -4],
    [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

/// Vulkan has no query for this. A sample that does not exist lies at the centre.
fn sample_position(builder: &mut Builder, image: Value, sample: Value) -> Value {
    let position = ir::Type::vector(F32, 2);
    let entry = |steps: [i8; 2]| {
        let lanes = steps.map(|steps| builder.filled(ir::Type::F32, f64::from(steps) / 16.0));
        builder.vector(&lanes)
    };
    let entries = SAMPLE_POSITIONS.map(entry);
    let table = builder.module.types.array(position, Some(entries.len() as u32));
    let table = builder.construct(table, &entries);
    let (count, sample) =
        (builder.emit(Op::ImageQuery(ImageQuery::Samples), ir::Type::U32, &[image]), builder.convert(sample, U32));
    let (exists, is_known) =
        (builder.binary(BinaryOp::Less, sample, count), with_constant(builder, BinaryOp::LessEqual, count, 16.0));
    let (is_listed, index) =
        (builder.binary(BinaryOp::And, exists, is_known), builder.binary(BinaryOp::Add, count, sample));
    let centre = builder.u32(0);
    let index = builder.select(is_listed, index, centre);
    builder.emit(Op::Index, position, &[table, index])
}
