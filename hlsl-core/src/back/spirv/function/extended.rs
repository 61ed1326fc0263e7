//! Emits the instructions of extended sets, and those that the source spells itself with `vk::ext_instruction`.

use rspirv::dr::Operand;
use spirv::{GlslStd450Op, Op as Core, Word};

use super::Emitter;
use crate::back::spirv::tables;
use crate::gpu::raw::InlineInstruction;
use crate::ir::{Type, Value};

impl Emitter<'_, '_> {
    pub(super) fn inline(&mut self, inline: &InlineInstruction, ty: Type, values: &[Value]) -> Word {
        if let Some(set) = &inline.set {
            let operands = self.operands(values);
            return self.extended(set, inline.opcode, ty, operands);
        }
        let Some(op) = Core::from_u32(inline.opcode) else {
            self.reports.error(self.out.requirements.span, format!("SPIR-V has no opcode {}", inline.opcode));
            return 0;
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
            _ => {}
        }
        self.core(op, ty, values)
    }

    pub(super) fn extended(&mut self, set: &str, opcode: u32, ty: Type, operands: Vec<Operand>) -> Word {
        if set.starts_with("NonSemantic.") {
            self.out.requirements.extension(tables::NON_SEMANTIC);
        }
        let set = self.out.writer.import(set);
        self.of_set(set, opcode, ty, operands)
    }

    pub(super) fn glsl(&mut self, op: GlslStd450Op, ty: Type, values: &[Value]) -> Word {
        let operands = self.operands(values);
        let set = *self.glsl.get_or_insert_with(|| self.out.writer.import("GLSL.std.450"));
        self.of_set(set, op as u32, ty, operands)
    }

    fn of_set(&mut self, set: Word, opcode: u32, ty: Type, mut operands: Vec<Operand>) -> Word {
        let mut all = Vec::with_capacity(operands.len() + 2);
        all.push(Operand::IdRef(set));
        all.push(Operand::LiteralExtInstInteger(opcode));
        all.append(&mut operands);
        let ty = self.out.ty(ty);
        self.compute(Core::ExtInst, ty, all)
    }
}
