//! Emits loads, stores, atomics, and the evaluation of inputs at other places.

use rspirv::dr::Operand;
use spirv::{Capability, GlslStd450Op, MemoryAccess, Op as Core, Scope, StorageClass, Word};

use super::Emitter;
use super::conversion::is_only_numbers;
use super::pointers::{Memory, Pointee, Pointer};
use crate::back::spirv::entry::is_volatile;
use crate::back::spirv::writer::ids;
use crate::ir::{AtomicOp, Interpolate, Space, StageVariable, Type, Value};

impl Emitter<'_, '_> {
    pub(super) fn load(&mut self, pointer: Value, ty: Type) -> Word {
        if self.is_specialization(pointer) {
            return self.id(pointer);
        }
        let is_volatile = self.options.vulkan_memory_model
            && matches!(pointer, Value::Global(global) if matches!(self.out.ir.globals[global].space,
                Space::Input(StageVariable { builtin: Some(builtin), .. }) if is_volatile(builtin, self.stage, self.out.requirements.version)));
        let access = if is_volatile { MemoryAccess::VOLATILE } else { MemoryAccess::NONE };
        let pointer = self.pointer(pointer);
        let Pointer { pointee, memory, .. } = self.pointers.as_slice()[pointer];
        let mut operands = vec![Operand::IdRef(self.pointer_id(pointer))];
        self.add_access(&mut operands, memory, access, MemoryAccess::MAKE_POINTER_VISIBLE);
        let stored = self.pointee_type(pointee);
        let value = self.compute(Core::Load, stored, operands);
        match pointee {
            Pointee::Laid(layout) | Pointee::Block(layout, _) => self.unpack(value, layout, ty),
            _ => value,
        }
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value) {
        let pointer = self.pointer(pointer);
        let Pointer { pointee, memory, .. } = self.pointers.as_slice()[pointer];
        let value = match (pointee, value) {
            (Pointee::Laid(layout), Value::Constant(constant)) if is_only_numbers(layout) => {
                self.pack_constant(constant, layout)
            }
            (Pointee::Laid(layout), _) => {
                let id = self.id(value);
                self.pack(id, layout, self.type_of(value))
            }
            _ => self.id(value),
        };
        let mut operands = ids(&[self.pointer_id(pointer), value]);
        self.add_access(&mut operands, memory, MemoryAccess::NONE, MemoryAccess::MAKE_POINTER_AVAILABLE);
        self.statement(Core::Store, operands);
    }

    /// Appends the memory operands of a load or store. `publish` is the bit that makes it coherent under the Vulkan
    /// memory model.
    fn add_access(
        &mut self,
        operands: &mut Vec<Operand>,
        memory: Memory,
        mut access: MemoryAccess,
        publish: MemoryAccess,
    ) {
        if memory.alignment == 0 && !self.options.vulkan_memory_model {
            return;
        }
        let mut arguments = Vec::new();
        if memory.alignment != 0 {
            access |= MemoryAccess::ALIGNED;
            arguments.push(Operand::LiteralBit32(memory.alignment));
        }
        if let Some(scope) = memory.coherence.filter(|_| self.options.vulkan_memory_model) {
            access |= publish | MemoryAccess::NON_PRIVATE_POINTER;
            arguments.push(Operand::IdRef(self.out.u32(scope as u32)));
        } else if self.options.vulkan_memory_model && memory.class == StorageClass::StorageBuffer {
            access |= MemoryAccess::NON_PRIVATE_POINTER;
        }
        if !access.is_empty() {
            operands.push(Operand::MemoryAccess(access));
            operands.append(&mut arguments);
        }
    }

    /// The widest scope that needs no further feature.
    pub(super) fn device_scope(&self) -> Scope {
        if self.options.vulkan_memory_model { Scope::QueueFamily } else { Scope::Device }
    }

    pub(super) fn atomic(&mut self, op: AtomicOp, ty: Type, operands: &[Value]) -> Word {
        let kind = ty.lane_kind();
        let by_width = |capabilities: [Capability; 3]| capabilities[kind.bits() as usize / 32];
        let opcode = match op {
            AtomicOp::Exchange => Core::AtomicExchange,
            AtomicOp::Add if kind.is_float() => {
                use Capability::{AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT};
                self.out.requirements.capability(by_width([
                    AtomicFloat16AddEXT,
                    AtomicFloat32AddEXT,
                    AtomicFloat64AddEXT,
                ]));
                self.out.requirements.named_extension("SPV_EXT_shader_atomic_float_add");
                Core::AtomicFAddEXT
            }
            AtomicOp::Min | AtomicOp::Max if kind.is_float() => {
                use Capability::{AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT};
                self.out.requirements.capability(by_width([
                    AtomicFloat16MinMaxEXT,
                    AtomicFloat32MinMaxEXT,
                    AtomicFloat64MinMaxEXT,
                ]));
                if op == AtomicOp::Min { Core::AtomicFMinEXT } else { Core::AtomicFMaxEXT }
            }
            AtomicOp::Add => Core::AtomicIAdd,
            AtomicOp::Subtract => Core::AtomicISub,
            AtomicOp::Min if kind.is_unsigned() => Core::AtomicUMin,
            AtomicOp::Max if kind.is_unsigned() => Core::AtomicUMax,
            AtomicOp::Min | AtomicOp::SignedMin => Core::AtomicSMin,
            AtomicOp::Max | AtomicOp::SignedMax => Core::AtomicSMax,
            AtomicOp::And => Core::AtomicAnd,
            AtomicOp::Or => Core::AtomicOr,
            AtomicOp::Xor => Core::AtomicXor,
            AtomicOp::CompareExchange => Core::AtomicCompareExchange,
        };
        if kind.is_integer() && kind.bits() == 64 {
            self.out.requirements.capability(Capability::Int64Atomics);
        }
        let pointer = self.pointer(operands[0]);
        let scope = match self.pointers[pointer].memory.class {
            StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => Scope::Workgroup,
            _ => self.device_scope(),
        };
        let (scope, relaxed) = (self.out.u32(scope as u32), self.out.u32(0));
        let mut words = vec![self.pointer_id(pointer), scope, relaxed];
        if op == AtomicOp::CompareExchange {
            words.push(relaxed);
        }
        words.extend(operands[1..].iter().map(|operand| self.id(*operand)));
        self.compute_from(opcode, ty, &words)
    }

    pub(super) fn interpolate(&mut self, kind: Interpolate, ty: Type, operands: &[Value]) -> Word {
        self.out.requirements.capability(Capability::InterpolationFunction);
        let op = match kind {
            Interpolate::Centroid => GlslStd450Op::InterpolateAtCentroid,
            Interpolate::Sample => GlslStd450Op::InterpolateAtSample,
            Interpolate::Offset => GlslStd450Op::InterpolateAtOffset,
            Interpolate::Vertex => unreachable!("legalization makes it a load"),
        };
        self.glsl(op, ty, operands)
    }
}
