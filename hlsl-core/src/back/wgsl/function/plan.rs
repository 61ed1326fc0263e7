//! Decides which instructions are written inside the expression of their user, and which get a `let`.
//!
//! An instruction is nested only if that cannot change what is computed: it has one user, in its own region, and no
//! write or branch comes between a read and the statement that it ends up in. Pointers, resources and swizzles are
//! written anew at each use, so whatever they are made from must then have a name.

use rustc_hash::FxHashSet;

use crate::base::handle::table;
use crate::gpu::resource::Access;
use crate::ir::{
    Convergence, Effect, Function, Handle, ImageOpKind, InstId, Module, Op, Space, StringId, TypeKind, Value,
};

/// How many operations one expression may nest.
const DEEPEST: u8 = 4;
/// The same where members and swizzles count too. It bounds the writer's recursion and the length of a line.
const LONGEST: u8 = 12;

pub(super) struct Plan {
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    uses: u32,
    /// The last instruction that uses it.
    user: Option<InstId>,
    region: u32,
    /// Its place in the order of the text.
    position: u32,
    /// How many writes and branches come before it.
    epoch: u32,
    name: Option<StringId>,
    nesting: Option<Nesting>,
    is_constructor: bool,
}

#[derive(Clone, Copy)]
enum Nesting {
    /// It is evaluated once, in this epoch, under so many operations and so many steps of any kind.
    Once { epoch: u32, depth: u8, length: u8 },
    /// It is written wherever it is used.
    Repeated { length: u8 },
}

impl Plan {
    pub fn new(module: &Module, function: &Function) -> Self {
        let mut survey = Survey {
            module,
            function,
            entries: table(Entry::default(), function.insts.len()),
            order: Vec::new(),
            regions: 0,
            epoch: 0,
        };
        survey.region(&function.body);
        survey.choose_names();
        for &inst in survey.order.iter().rev() {
            survey.entries[inst.0 as usize].nesting = survey.nesting(inst);
        }
        Self { entries: survey.entries }
    }

    pub fn is_nested(&self, inst: InstId) -> bool {
        self.entries[inst.0 as usize].nesting.is_some()
    }

    pub fn is_used(&self, inst: InstId) -> bool {
        self.entries[inst.0 as usize].uses > 0
    }

    pub fn only_user(&self, inst: InstId) -> Option<InstId> {
        let entry = &self.entries[inst.0 as usize];
        entry.user.filter(|_| entry.uses == 1)
    }

    pub fn source_name(&self, inst: InstId) -> Option<StringId> {
        self.entries[inst.0 as usize].name
    }

    pub fn comes_before(&self, first: InstId, second: InstId) -> bool {
        self.entries[first.0 as usize].position < self.entries[second.0 as usize].position
    }

    /// Whether an `Insert` is written as a new vector. Any other is a copy, and then an assignment to it.
    pub fn is_constructor(&self, inst: InstId) -> bool {
        self.entries[inst.0 as usize].is_constructor
    }
}

struct Survey<'f> {
    module: &'f Module,
    function: &'f Function,
    entries: Vec<Entry>,
    order: Vec<InstId>,
    regions: u32,
    epoch: u32,
}

impl Survey<'_> {
    fn region(&mut self, insts: &[InstId]) {
        self.regions += 1;
        let (function, region) = (self.function, self.regions);
        for &inst in insts {
            let data = &function.insts[inst];
            if matches!(data.op, Op::DebugAddress(_) | Op::DebugValue(_)) {
                continue;
            }
            self.place(inst, region);
            self.entries[inst.0 as usize].is_constructor = matches!(data.op, Op::Insert(_)) && data.ty.is_vector();
            self.count_uses(inst);
            self.order.push(inst);
            if matches!(data.op.effect(), Effect::Write | Effect::Control) {
                self.epoch += 1;
            }
            if let Some(label) = data.op.construct() {
                let construct = &function.constructs[label];
                construct.parameters.iter().for_each(|&phi| self.place(phi, 0));
                construct.regions.iter().for_each(|inner| self.region(inner));
                construct.results.iter().for_each(|&phi| self.place(phi, region));
            }
        }
    }

    fn place(&mut self, inst: InstId, region: u32) {
        let entry = &mut self.entries[inst.0 as usize];
        (entry.region, entry.position, entry.epoch) = (region, self.order.len() as u32, self.epoch);
    }

    /// An operand counts once for each time that its text is written.
    fn count_uses(&mut self, inst: InstId) {
        let (data, operands) = (&self.function.insts[inst], self.function.operands(inst));
        let is_one_value = operands.iter().all(|it| *it == operands[0]);
        let is_written_once = is_one_value && data.ty.has_lanes() && matches!(data.op, Op::Construct | Op::Shuffle(_));
        for (position, operand) in operands.iter().enumerate().take(if is_written_once { 1 } else { usize::MAX }) {
            let Value::Inst(used) = *operand else { continue };
            let is_repeated = match data.op {
                Op::Shuffle(_) => !is_one_value,
                Op::Insert(_) => position == 0 && data.ty.is_vector(),
                Op::Image(_) | Op::TexelPointer => position == 1 && self.is_array_texture(operands[0]),
                Op::ImageQuery(_) => position == 0,
                Op::Atomic(_) => operands.len() > 2,
                _ => false,
            };
            let entry = &mut self.entries[used.0 as usize];
            entry.uses += 1 + u32::from(is_repeated);
            entry.user = Some(inst);
        }
    }

    fn is_array_texture(&self, texture: Value) -> bool {
        let handle = self.module.types.as_handle(self.module.value_type(self.function, texture));
        matches!(handle, Some(Handle::Image { kind, .. }) if kind.arrayed)
    }

    /// Several instructions may come from one expression of the source. Only the last of them is the variable's value.
    fn choose_names(&mut self) {
        let function = self.function;
        let mut is_inner: FxHashSet<Value> = FxHashSet::default();
        for &inst in &self.order {
            let span = function.insts[inst].origin.span;
            let same = |operand: &&Value| matches!(operand, Value::Inst(it) if function.insts[*it].origin.span == span);
            if function.receivers(inst).is_empty() && function.insts[inst].op != Op::Store {
                is_inner.extend(function.operands(inst).iter().filter(same));
            }
        }
        for &inst in &self.order {
            if !is_inner.contains(&Value::Inst(inst)) {
                self.entries[inst.0 as usize].name =
                    self.module.value_names.get(&function.insts[inst].origin.span).copied();
            }
            for (phi, operand) in function.receivers(inst).iter().zip(function.operands(inst)) {
                if let Value::Inst(given) = operand {
                    let (name, phi) = (self.entries[given.0 as usize].name, &mut self.entries[phi.0 as usize]);
                    // What a loop passes on is a better name than what it starts from.
                    phi.name = if matches!(function.insts[inst].op, Op::Continue(_)) {
                        name.or(phi.name)
                    } else {
                        phi.name.or(name)
                    };
                }
            }
        }
    }

    /// Its users have been decided already.
    fn nesting(&self, inst: InstId) -> Option<Nesting> {
        let (entry, data) = (&self.entries[inst.0 as usize], &self.function.insts[inst]);
        let user = entry.user.map(|user| (user, &self.entries[user.0 as usize]));
        let outer = match user.filter(|(_, user)| entry.uses == 1 && user.region == entry.region) {
            Some((_, user)) => user.nesting.unwrap_or(Nesting::Once { epoch: user.epoch, depth: 0, length: 0 }),
            None => match user.and_then(|(_, user)| user.nesting) {
                Some(Nesting::Once { length, .. } | Nesting::Repeated { length }) => Nesting::Repeated { length },
                None => Nesting::Repeated { length: 0 },
            },
        };
        let step = |cost: u8| match outer {
            Nesting::Once { epoch, depth, length } => {
                Nesting::Once { epoch, depth: depth + cost, length: length.saturating_add(1) }
            }
            Nesting::Repeated { length } => Nesting::Repeated { length: length.saturating_add(1) },
        };
        if matches!(self.module.types.kind(data.ty), TypeKind::Pointer(_) | TypeKind::Handle(_)) {
            return Some(step(0));
        }
        // A value that only a phi takes is named by the phi's variable.
        let feeds_a_phi = entry.uses == 1 && user.is_some_and(|(user, _)| !self.function.receivers(user).is_empty());
        let (Nesting::Once { length, .. } | Nesting::Repeated { length }) = outer;
        if entry.uses == 0 || length >= LONGEST || (entry.name.is_some() && !feeds_a_phi) {
            return None;
        }
        let is_cheap = match (data.op, self.function.operands(inst)) {
            (Op::Extract(_), _) => true,
            (Op::Shuffle(_), [first, second]) => first == second,
            (Op::Construct, [first, rest @ ..]) => data.ty.is_vector() && rest.iter().all(|it| it == first),
            (Op::Load, &[pointer]) => self.is_input(pointer),
            _ => false,
        };
        let Nesting::Once { epoch, depth, .. } = outer else { return is_cheap.then(|| step(0)) };
        let signature = data.op.signature();
        let can_move = match signature.effect {
            _ if signature.convergence != Convergence::None => false,
            Effect::Pure => entry.is_constructor || !matches!(data.op, Op::Insert(_) | Op::InsertAt),
            Effect::Read => epoch == entry.epoch || self.reads_what_never_changes(inst),
            Effect::Write | Effect::Control => false,
        };
        let is_free = is_cheap || data.op == Op::Load;
        (can_move && (is_free || depth < DEEPEST)).then(|| step(u8::from(!is_free)))
    }

    fn is_input(&self, pointer: Value) -> bool {
        matches!(pointer, Value::Global(id) if matches!(self.module.globals[id].space, Space::Input(_)))
    }

    fn reads_what_never_changes(&self, inst: InstId) -> bool {
        let op = self.function.insts[inst].op;
        let source = self.function.operands(inst).first().and_then(|&first| self.function.global_behind(first));
        let Some(global) = source.map(|id| &self.module.globals[id]) else { return false };
        let reads = op == Op::Load || matches!(op, Op::Image(image) if image.kind == ImageOpKind::Load);
        reads
            && match self.module.types.as_handle(self.module.types.innermost(global.ty)) {
                Some(Handle::Buffer { kind, .. }) => !kind.is_writable(),
                Some(Handle::Image { kind, .. }) => kind.access == Access::Read,
                _ => matches!(global.space, Space::Input(_) | Space::Table(_)),
            }
    }
}
