//! Holds the module while it is written. It hands out ids, fills the sections, and declares each type and constant
//! once.

use rspirv::dr::{self, Operand};
use rspirv::grammar;
use rustc_hash::FxHashMap;
use spirv::{Decoration, Op, Word};

use crate::base::handle::table;

/// SPIR-V's own limits.
pub(super) const LONGEST_INSTRUCTION: usize = 65_535;
pub(super) const LARGEST_ID: Word = 4_194_303;

/// The bytes of a string that fit into any instruction.
pub(super) const LONGEST_STRING: usize = (LONGEST_INSTRUCTION - 8) * 4;

pub(super) struct Writer {
    pub module: dr::Module,
    next_id: Word,
    /// rspirv's description of each instruction, by opcode.
    classes: Vec<Option<&'static grammar::Instruction<'static>>>,
    /// The ids of the types and constants.
    declared: FxHashMap<Key, Word>,
    imports: FxHashMap<String, Word>,
    strings: FxHashMap<String, Word>,
    /// The opcode of an instruction that has turned out longer than SPIR-V allows, if any has.
    pub too_long: Option<Op>,
    pub has_unknown_opcodes: bool,
}

/// The opcode, result type, stride and operands of a type or constant. Most have few operands, and need no allocation.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Short(u128, u128),
    Long(Vec<Word>),
}

impl Key {
    fn short([op, ty, stride]: [Word; 3], count: Word, operands: [Word; 4]) -> Self {
        let join = |[a, b, c, d]: [Word; 4]| (a as u128) << 96 | (b as u128) << 64 | (c as u128) << 32 | d as u128;
        Self::Short(join([op, ty, stride, count]), join(operands))
    }
}

pub(super) fn ids(mut words: &[Word]) -> Vec<Operand> {
    if let [only] = *words {
        return vec![Operand::IdRef(only)];
    }
    let mut operands = Vec::with_capacity(words.len());
    while let [word, rest @ ..] = words {
        words = rest;
        operands.push(Operand::IdRef(*word));
    }
    operands
}

/// `first`, followed by literal words.
pub(super) fn with_literals(mut first: Vec<Operand>, literals: &[u32]) -> Vec<Operand> {
    for literal in literals {
        first.push(Operand::LiteralBit32(*literal));
    }
    first
}

/// Finds an opcode's description. rspirv's own search is linear, though its grammar is nearly all in order.
fn class_of(op: Op) -> &'static grammar::Instruction<'static> {
    let (mut low, mut high) = (0, op as usize + 1);
    while low < high {
        let middle = (low + high) / 2;
        match grammar::INSTRUCTION_TABLE.iter().nth(middle) {
            Some(class) if class.opcode as u32 == op as u32 => return class,
            Some(class) if (class.opcode as u32) < op as u32 => low = middle + 1,
            _ => high = middle,
        }
    }
    grammar::INSTRUCTION_TABLE.get(op)
}

impl Writer {
    pub fn new() -> Self {
        let (module, imports, strings) = Default::default();
        let (classes, declared) = (table(None, 400), FxHashMap::with_capacity_and_hasher(200, Default::default()));
        Self { module, next_id: 1, classes, declared, imports, strings, too_long: None, has_unknown_opcodes: false }
    }

    pub fn id(&mut self) -> Word {
        self.next_id += 1;
        self.next_id - 1
    }

    /// One more than the largest id so far.
    pub fn bound(&self) -> Word {
        self.next_id
    }

    pub fn instruction(
        &mut self,
        op: Op,
        result_type: Option<Word>,
        result_id: Option<Word>,
        operands: Vec<Operand>,
    ) -> dr::Instruction {
        if operands.len() > LONGEST_INSTRUCTION - 3 {
            self.too_long = Some(op);
        }
        if self.classes.len() <= op as usize {
            self.classes.extend_from_slice(&table(None, op as usize + 1 - self.classes.len()));
        }
        let class = match &mut self.classes.as_mut_slice()[op as usize] {
            Some(class) => *class,
            unknown => *unknown.insert(class_of(op)),
        };
        dr::Instruction { class, result_type, result_id, operands }
    }

    /// An instruction that has no result.
    pub fn statement(&mut self, op: Op, operands: Vec<Operand>) -> dr::Instruction {
        self.instruction(op, None, None, operands)
    }

    /// A new type, constant or variable.
    pub fn declare(&mut self, op: Op, result_type: Option<Word>, operands: Vec<Operand>) -> Word {
        let id = self.id();
        let instruction = self.instruction(op, result_type, Some(id), operands);
        self.module.types_global_values.push(instruction);
        id
    }

    /// The one type or constant with these operands.
    pub fn intern(&mut self, op: Op, result_type: Option<Word>, operands: &[Word]) -> Word {
        self.intern_with_stride(op, result_type, operands, None)
    }

    /// Types that differ only in their `ArrayStride` are kept apart.
    pub fn intern_with_stride(
        &mut self,
        op: Op,
        result_type: Option<Word>,
        operands: &[Word],
        stride: Option<u32>,
    ) -> Word {
        let head = [op as Word, result_type.unwrap_or(0), stride.unwrap_or(u32::MAX)];
        let key = match *operands {
            [first] => Key::short(head, 1, [first, 0, 0, 0]),
            [first, second] => Key::short(head, 2, [first, second, 0, 0]),
            [first, second, third] => Key::short(head, 3, [first, second, third, 0]),
            [first, second, third, fourth] => Key::short(head, 4, [first, second, third, fourth]),
            _ => Key::Long([&head[..], operands].concat()),
        };
        if let Some(known) = self.declared.get(&key) {
            return *known;
        }
        let id = self.declare(op, result_type, with_literals(Vec::new(), operands));
        if let Some(stride) = stride {
            self.decorate(id, Decoration::ArrayStride, &[stride]);
        }
        self.declared.insert(key, id);
        id
    }

    pub fn decorate(&mut self, target: Word, decoration: Decoration, literals: &[u32]) {
        self.annotate(
            Op::Decorate,
            with_literals(vec![Operand::IdRef(target), Operand::Decoration(decoration)], literals),
        );
    }

    pub fn decorate_member(&mut self, structure: Word, member: u32, decoration: Decoration, literals: &[u32]) {
        let operands = vec![Operand::IdRef(structure), Operand::LiteralBit32(member), Operand::Decoration(decoration)];
        self.annotate(Op::MemberDecorate, with_literals(operands, literals));
    }

    pub fn annotate(&mut self, op: Op, operands: Vec<Operand>) {
        let instruction = self.statement(op, operands);
        self.module.annotations.push(instruction);
    }

    pub fn name(&mut self, target: Word, name: &str) {
        self.add_name(Op::Name, vec![Operand::IdRef(target)], name);
    }

    pub fn name_member(&mut self, structure: Word, member: u32, name: &str) {
        self.add_name(Op::MemberName, vec![Operand::IdRef(structure), Operand::LiteralBit32(member)], name);
    }

    fn add_name(&mut self, op: Op, mut operands: Vec<Operand>, name: &str) {
        if !name.is_empty() && name.len() <= LONGEST_STRING {
            operands.push(Operand::LiteralString(name.into()));
            let instruction = self.statement(op, operands);
            self.module.debug_names.push(instruction);
        }
    }

    /// `text` as an operand of `op`. SPIR-V's strings end at their first NUL, so it cannot hold one.
    pub fn text(&mut self, op: Op, text: &str) -> Operand {
        if text.len() > LONGEST_STRING {
            self.too_long = Some(op);
        }
        Operand::LiteralString(text.replace('\0', " "))
    }

    pub fn string(&mut self, text: &str) -> Word {
        if let Some(known) = self.strings.get(text) {
            return *known;
        }
        let (id, operand) = (self.id(), self.text(Op::String, text));
        let instruction = self.instruction(Op::String, None, Some(id), vec![operand]);
        self.module.debug_string_source.push(instruction);
        self.strings.insert(text.into(), id);
        id
    }

    /// The extended instruction set of this name.
    pub fn import(&mut self, set: &str) -> Word {
        if let Some(known) = self.imports.get(set) {
            return *known;
        }
        let (id, operand) = (self.id(), self.text(Op::ExtInstImport, set));
        let instruction = self.instruction(Op::ExtInstImport, None, Some(id), vec![operand]);
        self.module.ext_inst_imports.push(instruction);
        self.imports.insert(set.into(), id);
        id
    }
}
