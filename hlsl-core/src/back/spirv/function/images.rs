//! Emits the sampling, gathering, reading and writing of images.

use rspirv::dr::Operand;
use spirv::{Capability, Decoration, ImageFormat, ImageOperands as Mask, Op as Core, Word};

use super::Emitter;
use crate::back::spirv::tables;
use crate::back::spirv::writer::ids;
use crate::gpu::number::Number;
use crate::gpu::resource::{Access, Dimension};
use crate::ir::{self, ImageOp, ImageOpKind, ImageOperand, Type, Value};

/// The opcode, and the one for its sparse form.
fn opcodes(op: ImageOp, is_fetched: bool) -> (Core, Core) {
    use Core::*;
    match (op.kind, op.operands.has(ImageOperand::Compare), op.takes_derivatives()) {
        (ImageOpKind::Sample, false, true) => (ImageSampleImplicitLod, ImageSparseSampleImplicitLod),
        (ImageOpKind::Sample, false, false) => (ImageSampleExplicitLod, ImageSparseSampleExplicitLod),
        (ImageOpKind::Sample, true, true) => (ImageSampleDrefImplicitLod, ImageSparseSampleDrefImplicitLod),
        (ImageOpKind::Sample, true, false) => (ImageSampleDrefExplicitLod, ImageSparseSampleDrefExplicitLod),
        (ImageOpKind::Gather { .. }, false, _) => (ImageGather, ImageSparseGather),
        (ImageOpKind::Gather { .. }, true, _) => (ImageDrefGather, ImageSparseDrefGather),
        (ImageOpKind::Load, ..) if is_fetched => (ImageFetch, ImageSparseFetch),
        (ImageOpKind::Load, ..) => (ImageRead, ImageSparseRead),
        (ImageOpKind::Store, ..) => (ImageWrite, ImageWrite),
        (ImageOpKind::QueryLod, ..) => (ImageQueryLod, ImageQueryLod),
    }
}

impl Emitter<'_, '_> {
    pub(super) fn image_operation(&mut self, op: ImageOp, ty: Type, operands: &[Value]) -> Word {
        let given = |operand| op.operands.position(operand).map(|position| operands[position]);
        let handle = self.handle(operands[0]);
        let global = self.handles[handle].global;
        let ir::Handle::Image { kind, .. } = self.kind_of(global) else { unreachable!("an image") };
        let descriptor = self.out.ir.descriptor(global).expect("a resource");
        let image = match op.kind {
            ImageOpKind::Load | ImageOpKind::Store => self.handle_id(handle),
            _ => self.sampled_image(handle, given(ImageOperand::Sampler).map(|sampler| self.handle(sampler))),
        };
        let mut words = vec![image, self.id(self.of_either_sign(operands[1]))];
        match (given(ImageOperand::Texel).or(given(ImageOperand::Compare)), op.kind) {
            (Some(texel), ImageOpKind::Store) => words.push(self.padded(texel, descriptor.format)),
            (Some(value), _) => words.push(self.id(value)),
            (None, ImageOpKind::Gather { component }) => words.push(self.out.u32(component.into())),
            _ => {}
        }
        let (mut mask, mut arguments) = self.optional_operands(op, operands);

        let is_storage = kind.access != Access::Read;
        let (visibility, without_format) = match op.kind {
            ImageOpKind::Store => (Mask::MAKE_TEXEL_AVAILABLE, Capability::StorageImageWriteWithoutFormat),
            _ => (Mask::MAKE_TEXEL_VISIBLE, Capability::StorageImageReadWithoutFormat),
        };
        if is_storage && descriptor.format == ImageFormat::Unknown {
            self.out.requirements.capability(without_format);
        }
        if is_storage && self.options.vulkan_memory_model {
            mask |= Mask::NON_PRIVATE_TEXEL;
            if descriptor.globally_coherent {
                mask |= visibility;
                arguments.push(self.out.u32(self.device_scope() as u32));
            }
        }
        if op.sparse {
            self.out.requirements.capability(Capability::SparseResidency);
        } else if op.kind == ImageOpKind::QueryLod {
            self.out.requirements.capability(Capability::ImageQuery);
        }

        let mut operands = ids(&words);
        if !mask.is_empty() {
            operands.push(Operand::ImageOperands(mask));
            operands.extend(ids(&arguments));
        }
        let (dense, sparse) = opcodes(op, !is_storage && kind.dimension != Dimension::Subpass);
        if op.kind == ImageOpKind::Store {
            self.statement(dense, operands);
            return 0;
        }
        let ty = self.out.ty(ty);
        let id = self.compute(if op.sparse { sparse } else { dense }, ty, operands);
        let is_relaxed = self.out.ir.globals[global].decorations.contains(&Decoration::RelaxedPrecision.into());
        if is_relaxed && !op.sparse && op.kind != ImageOpKind::QueryLod {
            self.code.decorate(id, Decoration::RelaxedPrecision);
        }
        id
    }

    /// Pads a texel with zeroes, since Vulkan wants a lane for each channel that the image may have.
    fn padded(&mut self, texel: Value, format: ImageFormat) -> Word {
        let (ty, id, channels) = (self.type_of(texel), self.id(texel), tables::channels(format));
        if ty.lane_count() >= channels {
            return id;
        }
        let zero = self.out.number(Number::zero(ty.lane_kind()));
        let parts = &[id, zero, zero, zero][..=usize::from(channels - ty.lane_count())];
        self.compute_from(Core::CompositeConstruct, Type::vector(ty.lane_kind(), channels), parts)
    }

    /// Returns the mask and the ids of the optional operands, which the IR keeps in SPIR-V's order.
    fn optional_operands(&mut self, op: ImageOp, operands: &[Value]) -> (Mask, Vec<Word>) {
        use ImageOperand::*;
        let (mut mask, mut arguments) = (Mask::NONE, Vec::new());
        for operand in [Bias, Lod, GradientX, GradientY, Offset, Offsets, Sample, MinLod] {
            let Some(value) = op.operands.position(operand).map(|position| operands[position]) else { continue };
            let (bit, capability) = match (operand, value) {
                (Offset, _) if self.out.ir.constants.splat(value).is_some_and(|number| number.bits == 0) => continue,
                (Offset, Value::Constant(_)) => (Mask::CONST_OFFSET, Capability::Shader),
                (Offset, _) => (Mask::OFFSET, Capability::ImageGatherExtended),
                (Offsets, _) => (Mask::CONST_OFFSETS, Capability::ImageGatherExtended),
                (MinLod, _) => (Mask::MIN_LOD, Capability::MinLod),
                (Bias, _) => (Mask::BIAS, Capability::Shader),
                (Lod, _) => (Mask::LOD, Capability::Shader),
                (Sample, _) => (Mask::SAMPLE, Capability::Shader),
                _ => (Mask::GRAD, Capability::Shader),
            };
            mask |= bit;
            self.out.requirements.capability(capability);
            arguments.push(self.id(value));
        }
        (mask, arguments)
    }
}
