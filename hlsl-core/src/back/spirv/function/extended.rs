//! Emits the instructions of extended sets, and those that the source spells itself with `vk::ext_instruction`.

use rspirv::dr::Operand;
use spirv::{GlslStd450Op, Op as Core, Word};

use super::Emitter;
use crate::back::spirv::tables;
use crate::base::diagnostic::Lint;
use crate::gpu::layout::Layout;
use crate::gpu::raw::{InlineInstruction, RawOperand};
use crate::ir::{Type, TypeKind, Value};

fn is_constant(op: Core) -> bool {
    (Core::ConstantTrue as u32..=Core::SpecConstantOp as u32).contains(&(op as u32))
        || matches!(op, Core::ConstantCompositeReplicateEXT | Core::SpecConstantCompositeReplicateEXT)
}

impl<'m> Emitter<'_, 'm> {
    pub(super) fn inline(&mut self, inline: &InlineInstruction, ty: Type, values: &[Value]) -> Word {
        if let Some(set) = &inline.set {
            let operands = self.operands(values);
            return self.extended(set, inline.opcode, ty, operands);
        }
        let Some(op) = Core::from_u32(inline.opcode) else {
            let message = format!("{} is not a SPIR-V opcode that we know, so it is written unchecked", inline.opcode);
            self.reports.warn(Lint::UnknownAttributes, self.out.requirements.span, message);
            let mut operands = self.operands(values);
            operands.push(Operand::LiteralBit32(self.out.unknown_opcode(inline.opcode)));
            return self.with_operands(Core::Nop, ty, operands);
        };
        self.out.requirements.one_of(rspirv::grammar::INSTRUCTION_TABLE.get(op).capabilities.into(), op);
        match (op, values) {
            (Core::TraceRayKHR, &[_, flags, ..]) | (Core::RayQueryInitializeKHR, &[_, _, flags, ..]) => {
                self.require_ray_flags(flags);
            }
            (Core::ControlBarrier | Core::MemoryBarrier, _) if self.options.vulkan_memory_model => {
                let word = |value: &Value| self.out.ir.constants.as_number(*value).map_or(0, |it| it.bits as u32);
                self.barrier_of_words(op, &values.iter().map(word).collect::<Vec<_>>());
                return 0;
            }
            _ if is_constant(op) && ty != Type::VOID => return self.inline_constant(op, ty, values),
            // It wants a type, which HLSL cannot pass, so it takes any value of that type.
            (Core::CooperativeMatrixLengthKHR, &[matrix]) => {
                let matrix = self.out.ty(self.type_of(matrix));
                return self.compute_from(op, ty, &[matrix]);
            }
            (Core::Load | Core::Store, &[pointer, ..]) => {
                if let Some(layout) = self.layout_behind(pointer) {
                    return self.inline_access(op, ty, values, layout);
                }
            }
            _ => {}
        }
        self.core(op, ty, values)
    }

    /// SPIR-V declares constants outside functions.
    fn inline_constant(&mut self, op: Core, ty: Type, values: &[Value]) -> Word {
        let (operands, ty) = (self.operands(values), Some(self.out.raw_operand_type(ty)));
        if operands.iter().any(|operand| operand.id_ref_any().is_some_and(|id| self.code.definition(id).is_some())) {
            self.out.refuse(format!("the operands of `Op{op:?}` must be constants"));
        }
        self.out.writer.declare(op, ty, operands)
    }

    /// The layout of what `pointer` points to, if it is one of inline SPIR-V's pointers to device memory.
    fn layout_behind(&self, pointer: Value) -> Option<&'m Layout> {
        let (module, Value::Inst(_)) = (self.out.ir, pointer) else { return None };
        let TypeKind::Raw(id) = module.types.kind(self.type_of(pointer)) else { return None };
        module.raw_types[&id].pointee.as_deref()
    }

    /// Loads or stores through a pointer whose pointee has offsets and strides, which the shader's own type lacks.
    fn inline_access(&mut self, op: Core, ty: Type, values: &[Value], layout: &'m Layout) -> Word {
        let mut operands = self.operands(values);
        match (op, values) {
            (Core::Load, _) if self.points_to(values[0], ty) => {
                let stored = self.out.laid_out(layout);
                let loaded = self.compute(op, stored, operands);
                return self.unpack(loaded, layout, ty);
            }
            (Core::Store, &[pointer, value, ..]) if self.points_to(pointer, self.type_of(value)) => {
                let id = self.id(value);
                operands[1] = Operand::IdRef(self.pack(id, layout, self.type_of(value)));
            }
            _ => {}
        }
        self.with_operands(op, ty, operands)
    }

    fn points_to(&self, pointer: Value, ty: Type) -> bool {
        let TypeKind::Raw(id) = self.out.ir.types.kind(self.type_of(pointer)) else { return false };
        self.out.ir.raw_types[&id].instruction.operands.contains(&RawOperand::Type(ty))
    }

    pub(super) fn extended(&mut self, set: &str, opcode: u32, ty: Type, mut operands: Vec<Operand>) -> Word {
        if set.starts_with("NonSemantic.") {
            self.out.requirements.extension(tables::NON_SEMANTIC);
        }
        let mut all = opening(self.out.writer.import(set), opcode, operands.len());
        all.append(&mut operands);
        let ty = self.out.ty(ty);
        self.compute(Core::ExtInst, ty, all)
    }

    pub(super) fn glsl(&mut self, op: GlslStd450Op, ty: Type, values: &[Value]) -> Word {
        let set = *self.glsl.get_or_insert_with(|| self.out.writer.import("GLSL.std.450"));
        let operands = self.operands_after(opening(set, op as u32, values.len()), values);
        let ty = self.out.ty(ty);
        self.compute(Core::ExtInst, ty, operands)
    }
}

/// The first operands of an `OpExtInst`, with room for `count` more.
fn opening(set: Word, opcode: u32, count: usize) -> Vec<Operand> {
    let mut operands = Vec::with_capacity(count + 2);
    operands.push(Operand::IdRef(set));
    operands.push(Operand::LiteralExtInstInteger(opcode));
    operands
}
