//! Folds loads and stores. A load gives the value that is known to be there, as long as nothing can have changed it.

use rustc_hash::FxHashMap;
use spirv::BuiltIn;

use super::Folder;
use super::value_numbering::hash;
use crate::base::stage::Stage;
use crate::ir::{GlobalId, Handle, InstId, LocalId, Op, Space, StageVariable, Type, Value};

/// An alias class: a pointer into one of these cannot reach memory of another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Memory {
    /// Nothing changes it.
    Fixed,
    Local(LocalId),
    Global(GlobalId),
    /// Any two writable buffers may be the same.
    Buffers,
    /// Buffers that other invocations change at any time.
    Volatile,
    /// The memory behind a parameter, which may be anything but a local.
    Unknown,
}

/// When each memory may last have been written, by [`Folder::now`]. "Shared" is all but locals.
#[derive(Default)]
pub(super) struct Writes {
    locals: Vec<u32>,
    globals: FxHashMap<GlobalId, u32>,
    buffers: u32,
    some_shared: u32,
    all_shared: u32,
    all_locals: u32,
    /// The stores to shared memory, in order.
    stores: Vec<InstId>,
}

impl Writes {
    pub fn note_all_shared(&mut self, now: u32) {
        (self.some_shared, self.all_shared) = (now, now);
    }

    fn note(&mut self, memory: Memory, now: u32) {
        match memory {
            Memory::Local(local) => {
                self.locals.resize(self.locals.len().max(local.0 as usize + 1), 0);
                self.locals[local.0 as usize] = now;
            }
            Memory::Global(global) => {
                self.globals.insert(global, now);
                self.some_shared = now;
            }
            Memory::Buffers | Memory::Volatile => (self.buffers, self.some_shared) = (now, now),
            Memory::Fixed | Memory::Unknown => self.note_all_shared(now),
        }
    }

    fn last(&self, memory: Memory) -> u32 {
        match memory {
            Memory::Fixed => 0,
            Memory::Local(local) => self.all_locals.max(self.locals.get(local.0 as usize).copied().unwrap_or(0)),
            Memory::Global(global) => self.all_shared.max(self.globals.get(&global).copied().unwrap_or(0)),
            Memory::Buffers => self.all_shared.max(self.buffers),
            Memory::Volatile => u32::MAX,
            Memory::Unknown => self.some_shared,
        }
    }
}

pub(super) fn hash_of_pointer(pointer: Value) -> u32 {
    hash(Op::Load, Type::VOID, &[pointer])
}

/// Whether a built-in input can change while the shader runs.
fn changes(builtin: BuiltIn) -> bool {
    matches!(builtin, BuiltIn::HelperInvocation | BuiltIn::RayTmaxKHR | BuiltIn::SubgroupLocalInvocationId)
}

impl Folder<'_> {
    fn memory(&self, pointer: Value) -> Memory {
        match self.function.root(pointer) {
            Value::Local(local) => Memory::Local(local),
            Value::Global(global) => match self.module.globals[global].space {
                Space::Input(StageVariable { builtin: Some(builtin), .. }) if changes(builtin) => {
                    Memory::Global(global)
                }
                Space::Resource(_) | Space::Table(_) | Space::Specialization { .. } | Space::Input(_) => Memory::Fixed,
                Space::TaskPayload if self.module.entry_points.iter().all(|entry| entry.stage == Stage::Mesh) => {
                    Memory::Fixed
                }
                _ => Memory::Global(global),
            },
            Value::Inst(root) if matches!(self.function.insts[root].op, Op::Contents) => {
                self.memory_of_buffer(self.function.operand(root, 0))
            }
            Value::Inst(_) => Memory::Volatile,
            _ => Memory::Unknown,
        }
    }

    fn memory_of_buffer(&self, handle: Value) -> Memory {
        if matches!(self.module.types.as_handle(self.type_of(handle)), Some(Handle::Buffer { kind, .. }) if !kind.is_writable())
        {
            return Memory::Fixed;
        }
        match self.function.global_behind(handle).and_then(|global| self.module.descriptor(global)) {
            Some(descriptor) if !descriptor.globally_coherent => Memory::Buffers,
            _ => Memory::Volatile,
        }
    }

    /// Whether the memory that `inst` loaded or stored still holds that value.
    pub(super) fn still_holds(&self, inst: InstId) -> bool {
        inst.0 >= self.writes.last(self.memory(self.function.operand(inst, 0)))
    }

    /// Whether only a few stores have changed shared memory since `inst`, and all of them went to other places.
    fn is_spared(&self, inst: InstId) -> bool {
        const MOST_STORES: usize = 8;
        let pointer = self.function.operand(inst, 0);
        let memory @ (Memory::Global(_) | Memory::Buffers) = self.memory(pointer) else { return false };
        let stores = &self.writes.stores;
        let since = &stores[stores.partition_point(|store| store.0 <= inst.0)..];
        let misses = |&store: &InstId| {
            let target = self.function.operand(store, 0);
            match self.memory(target) {
                Memory::Volatile => memory != Memory::Buffers,
                other => other != memory || self.are_siblings(pointer, target),
            }
        };
        inst.0 >= self.writes.all_shared && since.len() <= MOST_STORES && since.iter().all(misses)
    }

    /// Whether two pointers lead from one pointer to parts with different constant indices.
    fn are_siblings(&self, first: Value, second: Value) -> bool {
        let step = |pointer| match self.function.definition(pointer)? {
            (Op::Access, access) => Some((
                self.function.operand(access, 0),
                self.module.constants.as_number(self.function.operand(access, 1))?.bits,
            )),
            _ => None,
        };
        matches!((step(first), step(second)), (Some((whole, a)), Some((other, b))) if whole == other && a != b)
    }

    /// Whether loading `pointer` is harmless wherever it is done, and always gives the same.
    pub fn is_safe_to_load(&self, mut pointer: Value) -> bool {
        if self.memory(pointer) != Memory::Fixed {
            return false;
        }
        while let Some((op, inst)) = self.function.definition(pointer) {
            if let Op::Descriptor(_) = op {
                return self.function.operands(inst).is_empty();
            }
            pointer = self.function.operand(inst, 0);
            // An element may lie past a buffer's end, or be a descriptor that is not bound.
            let is_safe = match op {
                Op::Access => {
                    let whole = self.type_of(pointer);
                    let whole = if let Value::Inst(_) = pointer { self.module.types.pointee(whole) } else { whole };
                    !self.module.types.summary(whole).has_handle
                        && self
                            .as_index(self.function.operand(inst, 1))
                            .is_some_and(|index| index < self.module.types.part_count(whole))
                }
                op => matches!(op, Op::Contents | Op::Load),
            };
            if !is_safe {
                return false;
            }
        }
        matches!(pointer, Value::Global(_))
    }

    /// Steps to a part of what `pointer` points to. `ty` is the type of the new pointer.
    pub(super) fn access(&mut self, base: Value, mut index: Value, ty: Type) -> Value {
        if let Value::Constant(_) = index
            && let Some(number) = self.as_index(index)
        {
            index = self.u32(number);
        }
        self.numbered(Op::Access, ty, &[base, index])
    }

    pub(super) fn load(&mut self, pointer: Value, ty: Type) -> Value {
        let hash = hash_of_pointer(pointer);
        for candidate in self.numbering.candidates(hash) {
            let op = self.function.insts[candidate].op;
            if matches!(op, Op::Load | Op::Store) && self.function.operand(candidate, 0) == pointer {
                if !self.still_holds(candidate) && !self.is_spared(candidate) {
                    break;
                }
                return if let Op::Load = op { Value::Inst(candidate) } else { self.function.operand(candidate, 1) };
            }
        }
        let load = self.append(Op::Load, ty, &[pointer]);
        self.numbering.insert(hash, load);
        Value::Inst(load)
    }

    /// Loads one part, of type `ty`, of what `load` loaded whole.
    pub(super) fn load_part(&mut self, load: InstId, index: Value, ty: Type) -> Value {
        let pointer = self.module.types.pointer(ty);
        let part = self.access(self.function.operand(load, 0), index, pointer);
        self.load(part, ty)
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value) -> Value {
        let memory = self.memory(pointer);
        let is_pointless = match memory {
            Memory::Local(_) => {
                self.module.constants.is_undefined(value)
                    || matches!(self.function.definition(value),
                Some((Op::Load, load)) if self.function.operand(load, 0) == pointer && self.still_holds(load))
            }
            // An output that the shader never writes must stay so: a coverage of zero would hide every pixel.
            Memory::Global(_) => self.module.constants.is_undefined(value),
            _ => false,
        };
        if is_pointless {
            return value;
        }
        self.writes.note(memory, self.now());
        let store = self.append(Op::Store, Type::VOID, &[pointer, value]);
        self.numbering.insert(hash_of_pointer(pointer), store);
        if !matches!(memory, Memory::Local(_)) {
            self.writes.stores.push(store);
        }
        Value::Inst(store)
    }

    /// Called before appending any other operation that writes.
    pub(super) fn note_effect(&mut self, op: Op, operands: &[Value]) {
        if let Op::DebugAddress(_) = op {
            return;
        }
        let now = self.now();
        self.writes.note_all_shared(now);
        self.converged_since = now;
        for operand in operands {
            if let Value::Local(local) = self.function.root(*operand) {
                self.writes.note(Memory::Local(local), now);
            }
        }
    }

    /// Called before a loop's body, whose earlier iterations may have written anything.
    pub fn forget_memory(&mut self) {
        self.writes.all_locals = self.now();
        self.writes.note_all_shared(self.now());
    }
}
