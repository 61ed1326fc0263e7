//! Finds which locals can be promoted to SSA values, and which of those each construct must pass on through phis.

use super::wide_structs::WideStructs;
use crate::base::handle::table;
use crate::ir::{Function, InstId, Label, LocalId, Module, Op, Type, TypeKind, Value};

/// The most leaves of an array, or members of a struct, that is rebuilt as a value whenever one part is stored.
pub(crate) const WIDEST_VALUE: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Residence {
    Unused,
    Value,
    /// It stays in memory, because a part of it is stored at a run-time index or it is too large to rebuild.
    Indexed,
    /// It stays in memory, because something needs its address.
    Pinned,
}

pub(crate) struct Promotion {
    uses: Vec<Uses>,
    /// For each pointer, the local that it points into.
    roots: Vec<Option<LocalId>>,
    /// The position of each instruction in program order.
    positions: Vec<u32>,
    /// The position of each construct's last instruction.
    ends: Vec<u32>,
    /// For each construct, the locals that become values, are stored in it, and may be loaded after that.
    changed: Vec<Vec<LocalId>>,
    pub wide_structs: WideStructs,
}

#[derive(Clone, Copy)]
struct Uses {
    residence: Residence,
    is_read_by_index: bool,
    has_element_stored_in_loop: bool,
    last_load: u32,
    /// The outermost loop around the last load that carries the local from one iteration to the next.
    carrier: Option<Label>,
}

/// What decides [`Promotion::changed`], in program order.
enum Event {
    Open,
    Store(LocalId),
    Close(Label),
}

impl Promotion {
    /// A `precise` local stays until it has been inlined into an entry function, where its mark is passed on.
    pub fn analyze(module: &Module, function: &Function, is_entry: bool) -> Self {
        let unused = Uses {
            residence: Residence::Unused,
            is_read_by_index: false,
            has_element_stored_in_loop: false,
            last_load: 0,
            carrier: None,
        };
        let locals = Self {
            uses: table(unused, function.locals.len()),
            roots: table(None, function.insts.len()),
            positions: vec![0; function.insts.len()],
            ends: vec![0; function.constructs.len()],
            changed: vec![Vec::new(); function.constructs.len()],
            wide_structs: WideStructs::of(&module.types, function, is_entry),
        };
        let mut walk = Walk { module, function, locals, events: Vec::new(), loops: Vec::new(), position: 0 };
        walk.region(&function.body);
        let Walk { mut locals, events, .. } = walk;
        for (uses, index) in locals.uses.iter_mut().zip(0..) {
            let local = &function.locals[LocalId(index)];
            // As a value, such an array would be written out whole in every iteration.
            if uses.is_read_by_index && uses.has_element_stored_in_loop && !module.types.summary(local.ty).has_handle {
                uses.reside(Residence::Indexed);
            }
            if local.precise && !is_entry {
                uses.reside(Residence::Pinned);
            }
        }
        locals.list_changes(&events);
        locals
    }

    fn list_changes(&mut self, events: &[Event]) {
        let mut stored: Vec<LocalId> = Vec::new();
        let mut starts = Vec::new();
        let mut listed_in = table(u32::MAX, self.uses.len());
        for event in events {
            match *event {
                Event::Open => starts.push(stored.len()),
                Event::Store(local) => stored.push(local),
                Event::Close(label) => {
                    let mut changed = Vec::new();
                    for local in stored.drain(starts.pop().unwrap_or(0)..) {
                        let uses = self.uses.as_slice()[local.0 as usize];
                        let live_until = match uses.carrier {
                            Some(carrier) => self.end(carrier),
                            None => uses.last_load,
                        };
                        if matches!(uses.residence, Residence::Value)
                            && live_until >= self.end(label)
                            && std::mem::replace(&mut listed_in[local.0 as usize], label.0) != label.0
                        {
                            changed.push(local);
                        }
                    }
                    stored.extend_from_slice(&changed);
                    self.changed[label.0 as usize] = changed;
                }
            }
        }
    }

    pub fn residence(&self, local: LocalId) -> Residence {
        self.uses.as_slice()[local.0 as usize].residence
    }

    pub fn any_becomes_value(&self) -> bool {
        self.uses.iter().any(|uses| matches!(uses.residence, Residence::Value))
    }

    fn root(&self, pointer: Value) -> Option<LocalId> {
        match pointer {
            Value::Local(local) => Some(local),
            Value::Inst(inst) => self.roots.as_slice()[inst.0 as usize],
            _ => None,
        }
    }

    /// The local that `pointer` points into, if it becomes a value.
    pub fn promoted(&self, pointer: Value) -> Option<LocalId> {
        match self.root(pointer) {
            Some(local) if matches!(self.uses.as_slice()[local.0 as usize].residence, Residence::Value) => Some(local),
            _ => None,
        }
    }

    pub fn changed(&self, label: Label) -> &[LocalId] {
        &self.changed.as_slice()[label.0 as usize]
    }

    pub fn position(&self, inst: InstId) -> u32 {
        self.positions.as_slice()[inst.0 as usize]
    }

    pub fn end(&self, label: Label) -> u32 {
        self.ends.as_slice()[label.0 as usize]
    }
}

impl Uses {
    fn reside(&mut self, at_least: Residence) {
        if at_least as u8 > self.residence as u8 {
            self.residence = at_least;
        }
    }
}

struct Walk<'f> {
    module: &'f Module,
    function: &'f Function,
    locals: Promotion,
    events: Vec<Event>,
    loops: Vec<Label>,
    position: u32,
}

impl Walk<'_> {
    fn region(&mut self, mut region: &[InstId]) {
        while let [inst, rest @ ..] = region {
            region = rest;
            self.position += 1;
            self.locals.positions.as_mut_slice()[inst.0 as usize] = self.position;
            let op = self.function.insts[*inst].op;
            if let Op::Access | Op::Load | Op::Store = op {
                let pointer = self.function.operand(*inst, 0);
                let Some(local) = self.locals.root(pointer) else { continue };
                match op {
                    Op::Access => self.locals.roots.as_mut_slice()[inst.0 as usize] = Some(local),
                    Op::Load => self.load(local, pointer),
                    _ => self.store(local, pointer),
                }
            } else if let Some(label) = op.construct() {
                self.construct(label, matches!(op, Op::Loop(_)));
            } else if let Op::Atomic(_) | Op::Inline(_) | Op::Command(_) | Op::Terminate(_) | Op::DebugAddress(_) = op {
                for operand in self.function.operands(*inst) {
                    if let Some(local) = self.locals.root(*operand) {
                        self.locals.uses[local.0 as usize].reside(Residence::Pinned);
                    }
                }
            }
        }
    }

    fn construct(&mut self, label: Label, is_loop: bool) {
        let construct = &self.function.constructs[label];
        for phi in construct.parameters.iter().chain(&construct.results) {
            self.locals.positions[phi.0 as usize] = self.position;
        }
        self.events.push(Event::Open);
        if is_loop {
            self.loops.push(label);
        }
        for region in &construct.regions {
            self.region(region);
        }
        if is_loop {
            self.loops.pop();
        }
        self.events.push(Event::Close(label));
        self.locals.ends[label.0 as usize] = self.position;
    }

    /// The last step of `pointer`: the pointer before it, what that points to, and whether the index is constant.
    fn last_step(&self, pointer: Value) -> Option<(Value, Type, bool)> {
        let Value::Inst(access) = pointer else { return None };
        let base = self.function.operand(access, 0);
        let ty = self.module.value_type(self.function, base);
        let whole = if let Value::Local(_) = base { ty } else { self.module.types.pointee(ty) };
        Some((base, whole, matches!(self.function.operand(access, 1), Value::Constant(_))))
    }

    fn load(&mut self, local: LocalId, mut pointer: Value) {
        let mut is_by_index = false;
        while let Some((base, whole, is_constant)) = self.last_step(pointer) {
            is_by_index |= !is_constant && !whole.is_vector();
            pointer = base;
        }
        let declared_in = self.function.loop_depths.as_slice()[local.0 as usize] as usize;
        let uses = &mut self.locals.uses.as_mut_slice()[local.0 as usize];
        uses.reside(Residence::Value);
        uses.is_read_by_index |= is_by_index;
        uses.last_load = self.position;
        uses.carrier = if declared_in < self.loops.len() { Some(self.loops[declared_in]) } else { None };
    }

    fn store(&mut self, local: LocalId, mut pointer: Value) {
        let types = &self.module.types;
        let (mut residence, mut is_element) = (Residence::Value, false);
        while let Some((base, whole, is_constant)) = self.last_step(pointer) {
            let is_too_wide = match types.kind(whole) {
                TypeKind::Struct(_) => {
                    types.part_count(whole) > WIDEST_VALUE && !self.locals.wide_structs.keep_whole(types, whole)
                }
                TypeKind::Array { .. } => {
                    is_element = true;
                    types.summary(whole).leaves > WIDEST_VALUE && !types.summary(whole).has_handle
                }
                _ => false,
            };
            if is_too_wide || (!is_constant && !whole.is_vector()) {
                residence = Residence::Indexed;
            }
            pointer = base;
        }
        let declared_in = self.function.loop_depths.as_slice()[local.0 as usize] as usize;
        let uses = &mut self.locals.uses.as_mut_slice()[local.0 as usize];
        uses.reside(residence);
        uses.has_element_stored_in_loop |= is_element && declared_in < self.loops.len();
        self.events.push(Event::Store(local));
    }
}
