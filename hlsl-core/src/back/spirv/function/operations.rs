//! Emits waves, barriers, ray queries and commands, adding the scopes and other operands that only SPIR-V has.

use rspirv::dr::Operand;
use spirv::{Capability, MemorySemantics, Op as Core, RayFlags, Scope, Word};

use super::Emitter;
use crate::back::spirv::{opcodes, tables};
use crate::gpu::number::BinaryOp;
use crate::gpu::operation::{Barrier, Command, MemoryScope, QuadAxis, RayQueryOp, Wave};
use crate::ir::{Op, Type, Value};

/// How many operations back the search for a ray's constant flags goes.
const DEEPEST_FLAGS: u32 = 8;

impl Emitter<'_, '_> {
    pub(super) fn wave(&mut self, op: Wave, ty: Type, values: &[Value]) -> Word {
        let opcode = opcodes::wave(op, ty.lane_kind());
        let scan = match op {
            Wave::Combine(_, scan) | Wave::CountBits(scan) => Some(opcodes::scan(scan) as u32),
            _ => None,
        };
        self.out.requirements.capabilities(tables::capabilities_of_opcode(opcode, scan));
        let mut operands = Vec::new();
        if !matches!(op, Wave::Match | Wave::QuadAll | Wave::QuadAny) {
            operands.push(self.u32_operand(Scope::Subgroup as u32));
        }
        operands.extend(scan.map(Operand::LiteralBit32));
        operands.append(&mut self.operands(values));
        if let Wave::QuadReadAcross(axis) = op {
            operands.push(self.u32_operand(match axis {
                QuadAxis::X => 0,
                QuadAxis::Y => 1,
                QuadAxis::Diagonal => 2,
            }));
        }
        self.with_operands(opcode, ty, operands)
    }

    pub(super) fn barrier(&mut self, barrier: Barrier) {
        let mut semantics = MemorySemantics::empty();
        semantics.set(MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY, barrier.resources);
        semantics.set(MemorySemantics::WORKGROUP_MEMORY, barrier.workgroup_memory);
        semantics.set(MemorySemantics::ACQUIRE_RELEASE, barrier.orders_memory());
        let scope = match barrier.scope {
            MemoryScope::Workgroup => Scope::Workgroup,
            MemoryScope::Device => Scope::Device,
        };
        let words = [Scope::Workgroup as u32, scope as u32, semantics.bits()];
        if barrier.waits {
            self.barrier_of_words(Core::ControlBarrier, &words);
        } else {
            self.barrier_of_words(Core::MemoryBarrier, &words[1..]);
        }
    }

    /// The last two of `words` are the memory scope and semantics, as they are without Vulkan's memory model.
    pub(super) fn barrier_of_words(&mut self, op: Core, words: &[u32]) {
        let mut words = words.to_vec();
        if let ([.., scope, semantics], true) = (&mut words[..], self.options.vulkan_memory_model) {
            if *scope == Scope::Device as u32 {
                *scope = self.device_scope() as u32;
            }
            // Under that model, a barrier must itself ask for writes to be passed on.
            if *semantics != 0 {
                *semantics |= (MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE).bits();
            }
        }
        let operands = words.into_iter().map(|word| self.u32_operand(word)).collect();
        self.statement(op, operands);
    }

    pub(super) fn ray_query(&mut self, op: RayQueryOp, ty: Type, values: &[Value]) -> Word {
        if op == RayQueryOp::Start {
            self.require_ray_flags(values[2]);
        }
        let mut operands = self.operands(values);
        if let RayQueryOp::Candidate(_) | RayQueryOp::Committed(_) = op {
            operands.push(self.u32_operand(matches!(op, RayQueryOp::Committed(_)).into()));
        }
        self.with_operands(opcodes::ray_query(op), ty, operands)
    }

    pub(super) fn command(&mut self, command: Command, ty: Type, values: &[Value]) -> Word {
        let opcode = match command {
            Command::EmitVertex { stream: Some(stream) } => return self.on_stream(Core::EmitStreamVertex, stream),
            Command::EndPrimitive { stream: Some(stream) } => return self.on_stream(Core::EndStreamPrimitive, stream),
            Command::EmitVertex { stream: None } => Core::EmitVertex,
            Command::EndPrimitive { stream: None } => Core::EndPrimitive,
            Command::SetMeshOutputs => Core::SetMeshOutputsEXT,
            Command::AwaitControlPoints => return self.await_control_points(),
            Command::TraceRay => {
                self.require_ray_flags(values[1]);
                Core::TraceRayKHR
            }
            Command::CallShader => Core::ExecuteCallableKHR,
            Command::ReportHit => Core::ReportIntersectionKHR,
            Command::BeginInterlock => Core::BeginInvocationInterlockEXT,
            Command::EndInterlock => Core::EndInvocationInterlockEXT,
            Command::ReadClock => Core::ReadClockKHR,
            Command::DebugBreak => return self.extended("NonSemantic.DebugBreak", 1, ty, Vec::new()),
        };
        self.core(opcode, ty, values)
    }

    fn on_stream(&mut self, op: Core, stream: u16) -> Word {
        self.out.requirements.capability(Capability::GeometryStreams);
        let operands = vec![self.u32_operand(stream.into())];
        self.with_operands(op, Type::VOID, operands)
    }

    fn await_control_points(&mut self) -> Word {
        // Without Vulkan's memory model, the barrier makes outputs visible by itself.
        let (scope, semantics) = match self.options.vulkan_memory_model {
            true => (Scope::Workgroup, MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::OUTPUT_MEMORY),
            false => (Scope::Invocation, MemorySemantics::empty()),
        };
        self.barrier_of_words(Core::ControlBarrier, &[Scope::Workgroup as u32, scope as u32, semantics.bits()]);
        0
    }

    /// Requires the capabilities of the flags that a ray is known to have.
    pub(super) fn require_ray_flags(&mut self, flags: Value) {
        let flags = RayFlags::from_bits_truncate(self.known_bits(flags, DEEPEST_FLAGS));
        if flags.contains(RayFlags::FORCE_OPACITY_MICROMAP2_STATE_EXT) {
            self.out.requirements.capability(Capability::RayTracingOpacityMicromapEXT);
        }
        if flags.intersects(RayFlags::SKIP_TRIANGLES_KHR | RayFlags::SKIP_AAB_BS_KHR) {
            self.out.requirements.capability(Capability::RayTraversalPrimitiveCullingKHR);
        }
    }

    /// The bits of the constants that `flags` is combined from or chosen among.
    fn known_bits(&self, flags: Value, depth: u32) -> u32 {
        let operands = match self.function.definition(flags).filter(|_| depth > 0) {
            Some((Op::Binary(BinaryOp::Or | BinaryOp::Add) | Op::Bitcast | Op::Convert, inst)) => {
                self.function.operands(inst)
            }
            Some((Op::Select, inst)) => &self.function.operands(inst)[1..],
            _ => return self.out.ir.constants.splat(flags).map_or(0, |number| number.bits as u32),
        };
        operands.iter().fold(0, |bits, &operand| bits | self.known_bits(operand, depth - 1))
    }

    fn u32_operand(&mut self, value: u32) -> Operand {
        Operand::IdRef(self.out.u32(value))
    }
}
