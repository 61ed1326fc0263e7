//! Spells places in memory, and the loads, stores, atomics and barriers on them.

use super::Writer;
use crate::back::wgsl::expression::Expression;
use crate::back::wgsl::globals::ELEMENTS;
use crate::back::wgsl::statement::Statement;
use crate::gpu::operation::Barrier;
use crate::ir::{AtomicOp, Handle, InstId, Op, Type, TypeKind, Value};

impl<'m> Writer<'_, 'm> {
    pub(super) fn memory(&mut self, inst: InstId) -> Expression {
        let operands = self.function.operands(inst);
        match self.function.insts[inst].op {
            Op::Descriptor(global) => {
                let variable = self.value(Value::Global(global));
                match (operands.first(), self.out.ir.types.as_handle(self.out.ir.globals[global].ty)) {
                    (_, Some(Handle::RayQuery)) => self.declare_query(global),
                    (Some(&index), _) => self.element_of_resources(&variable, self.out.ir.globals[global].ty, index),
                    (None, _) => variable,
                }
            }
            Op::Contents => self.contents(operands[0]),
            Op::Length => Expression::call("arrayLength", &[self.contents(operands[0]).prefixed("&")]),
            Op::Access => {
                if let Value::Global(global) = operands[0]
                    && let Some((array, member)) = self.interface.mesh_members.get(&global).cloned()
                {
                    return self.indexed(&array, self.pointee(operands[0]), operands[1]).followed_by(&member);
                }
                let whole = self.value(operands[0]);
                self.indexed(&whole, self.pointee(operands[0]), operands[1])
            }
            Op::UniformLoad => Expression::call("workgroupUniformLoad", &[self.address(operands[0])]),
            _ if self.is_atomic(operands[0]) => Expression::call("atomicLoad", &[self.address(operands[0])]),
            _ => self.value(operands[0]),
        }
    }

    /// All the dimensions of such an array have become one, so a constant index is held only to their product.
    fn element_of_resources(&mut self, array: &Expression, ty: Type, index: Value) -> Expression {
        let count = self.out.ir.types.summary(ty).leaves;
        match self.lanes(index) {
            Some(known) => {
                array.followed_by(&format!("[{}]", known[0].bits.min(u64::from(count.min(i32::MAX as u32)) - 1)))
            }
            None => self.indexed(array, ty, index),
        }
    }

    fn contents(&mut self, buffer: Value) -> Expression {
        let is_wrapped = self.function.global_behind(buffer).is_some_and(|id| self.globals.wrapped.contains(&id));
        let buffer = self.value(buffer);
        if is_wrapped { buffer.followed_by(&format!(".{ELEMENTS}")) } else { buffer }
    }

    fn pointee(&self, pointer: Value) -> Type {
        let ty = self.type_of(pointer);
        if let Value::Inst(_) = pointer { self.out.ir.types.pointee(ty) } else { ty }
    }

    fn address(&mut self, pointer: Value) -> Expression {
        self.value(pointer).prefixed("&")
    }

    /// Whether `pointer` is to the number inside an `atomic<T>`.
    fn is_atomic(&self, pointer: Value) -> bool {
        let Some((Op::Access, access)) = self.function.definition(pointer) else { return false };
        self.out.ir.types.is_atomic(self.pointee(self.function.operand(access, 0)))
    }

    /// The name of the struct member that `inst` loads, if it is a load.
    pub(super) fn member_read_by(&self, inst: InstId) -> Option<&'m str> {
        let module = self.out.ir;
        let (Op::Load, &[mut pointer]) = (self.function.insts[inst].op, self.function.operands(inst)) else {
            return None;
        };
        while let Some((Op::Access, access)) = self.function.definition(pointer) {
            pointer = self.function.operand(access, 0);
            let ty = self.pointee(pointer);
            if let (TypeKind::Struct(id), false) = (module.types.kind(ty), module.types.is_atomic(ty)) {
                let index = module.constants.as_number(self.function.operand(access, 1))?.bits;
                return Some(&module.types.structs[id].members[index as usize].name);
            }
        }
        None
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value) {
        let value = self.value(value);
        let text = match self.is_atomic(pointer) {
            true => Expression::call("atomicStore", &[self.address(pointer), value]).text,
            false => format!("{} = {value}", self.value(pointer)),
        };
        self.line(text);
    }

    pub(super) fn atomic(&mut self, inst: InstId, op: AtomicOp) {
        let operands = self.function.operands(inst);
        let verb = match op {
            AtomicOp::CompareExchange => return self.compare_exchange(inst),
            AtomicOp::Subtract => "Sub",
            other => &format!("{other:?}"),
        };
        let value = self.value(operands[1]);
        if let Some((Op::TexelPointer, texel)) = self.function.definition(operands[0]) {
            let (texture, coordinate) = (self.function.operand(texel, 0), self.function.operand(texel, 1));
            let arguments = [vec![self.value(texture)], self.texel_address(texture, coordinate), vec![value]].concat();
            return self.line(Expression::call(&format!("textureAtomic{verb}"), &arguments).text);
        }
        let call = Expression::call(&format!("atomic{verb}"), &[self.address(operands[0]), value]);
        if self.plan.is_used(inst) { self.bind(inst, &call) } else { self.line(call.text) }
    }

    /// WGSL's may fail for no reason, and HLSL's may not, so it is tried until its failure has one.
    fn compare_exchange(&mut self, inst: InstId) {
        let operands = self.function.operands(inst);
        let (pointer, value, expected) = (self.address(operands[0]), self.value(operands[1]), self.value(operands[2]));
        let (earlier, outcome) = (self.name(inst), self.out.names.unique("outcome"));
        let ty = self.out.ty(self.function.insts[inst].ty);
        let differs = Expression::infix(&Expression::primary(&earlier), "!=", &expected);
        let attempt = Expression::call("atomicCompareExchangeWeak", &[pointer, expected, value]);
        let then = vec![Statement::Line("break".into())];
        let body = vec![
            Statement::Line(format!("let {outcome} = {attempt}")),
            Statement::Line(format!("{earlier} = {outcome}.old_value")),
            Statement::If { condition: format!("{outcome}.exchanged || {differs}"), then, otherwise: Vec::new() },
        ];
        self.line(format!("var {earlier}: {ty}"));
        self.statements.push(Statement::Braced { head: "loop".into(), body });
    }

    /// WGSL has one barrier for each kind of memory, and each of them waits for the workgroup.
    pub(super) fn barrier(&mut self, barrier: Barrier) {
        let buffers = barrier.resources && self.globals.has_writable_buffer;
        let textures = barrier.resources && self.globals.has_writable_texture;
        let workgroup = barrier.workgroup_memory || (barrier.waits && !buffers && !textures);
        for (is_needed, name) in [(buffers, "storage"), (textures, "texture"), (workgroup, "workgroup")] {
            if is_needed {
                self.line(format!("{name}Barrier()"));
            }
        }
    }

    pub(super) fn set_mesh_outputs(&mut self, counts: &[Value]) {
        let output = self.interface.mesh_output.clone().expect("only a mesh shader has a command left");
        for (member, &count) in ["vertex_count", "primitive_count"].into_iter().zip(counts) {
            let count = self.value(count);
            self.line(format!("{output}.{member} = {count}"));
        }
    }
}
