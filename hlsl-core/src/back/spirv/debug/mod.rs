//! Writes debug information beside the code: plain `OpLine`s, or the full NonSemantic.Shader.DebugInfo.100.
//!
//! The IR's origins and debug tables come in. Nothing here changes what the module computes.

mod files;
mod scopes;
mod types;

use rspirv::dr::{self, Operand};
use spirv::{NonsemanticShaderDebuginfo100Op as Info, Op, Word};

use self::files::{Files, Place};
use self::scopes::Scopes;
use super::tables;
use super::types::Declarations;
use super::variables::Variables;
use super::writer::{ids, with_literals};
use crate::base::source::Sources;
use crate::ir::{EntryPoint, Origin, Type, VariableId};
use crate::options::DebugInfo;

pub(super) struct Debug<'m> {
    files: Files<'m>,
    /// This is absent where only lines are asked for.
    scopes: Option<Scopes>,
    /// The line and scope that were last stated in the current block.
    place: Option<Place>,
    scope: Option<[Word; 2]>,
}

impl<'m> Debug<'m> {
    pub fn new(out: &mut Declarations, sources: &'m Sources, level: DebugInfo) -> Option<Self> {
        if level == DebugInfo::None {
            return None;
        }
        let files = Files::new(out, sources, level);
        let scopes = (level != DebugInfo::Lines).then(|| Scopes::new(out, &files));
        Some(Self { files, scopes, place: None, scope: None })
    }

    /// Returns the instruction that must open an entry point's first block.
    pub fn definition(
        &mut self,
        out: &mut Declarations,
        entry: &EntryPoint,
        function: Word,
    ) -> Option<dr::Instruction> {
        let source = self.scopes.as_mut()?.enter(out, &mut self.files, entry.source?);
        Some(instruction(out, Info::DebugFunctionDefinition, &[source, function]))
    }

    /// Ties `variable` to the memory, or to the value, `id`.
    pub fn locate(
        &mut self,
        out: &mut Declarations,
        op: Info,
        variable: VariableId,
        id: Word,
    ) -> Option<dr::Instruction> {
        let scopes = self.scopes.as_mut()?;
        let operands = [scopes.variable(out, &mut self.files, variable), id, scopes.empty_expression];
        Some(instruction(out, op, &operands))
    }

    /// Forgets the current line and scope, since neither lasts beyond its block.
    pub fn begin_block(&mut self) {
        (self.place, self.scope) = (None, None);
    }

    /// Appends the instructions that place the next one at `origin`, unless the block has stated that already.
    pub fn mark(&mut self, out: &mut Declarations, origin: Origin, block: &mut Vec<dr::Instruction>) {
        if let Some(scopes) = &mut self.scopes {
            let scope = scopes.of(out, &mut self.files, origin);
            if self.scope.replace(scope) != Some(scope) {
                block.push(instruction(out, Info::DebugScope, if scope[1] == 0 { &scope[..1] } else { &scope }));
            }
        }
        let Some(mut place) = self.files.place(out, origin.span) else { return };
        if self.scopes.is_none() {
            (place.end_line, place.end_column) = (0, 0);
        }
        if self.place.replace(place) == Some(place) {
            return;
        }
        block.push(match self.scopes {
            Some(_) => {
                let [line, end_line, column, end_column] =
                    [place.line, place.end_line, place.column, place.end_column].map(|number| out.u32(number));
                instruction(out, Info::DebugLine, &[place.source, line, end_line, column, end_column])
            }
            None => out.writer.statement(Op::Line, with_literals(ids(&[place.source]), &[place.line, place.column])),
        });
    }

    /// Describes the scopes and variables that no instruction has named.
    pub fn finish(mut self, out: &mut Declarations, variables: &Variables) {
        let Some(scopes) = &mut self.scopes else { return };
        for scope in out.ir.scopes.handles() {
            scopes.scope(out, &mut self.files, scope);
        }
        for variable in out.ir.variables.handles() {
            scopes.variable(out, &mut self.files, variable);
        }
        for global in out.ir.globals.handles() {
            if let Some(variable) = variables.declared(global) {
                scopes.global(out, &mut self.files, global, variable.id);
            }
        }
    }
}

fn instruction(out: &mut Declarations, op: Info, operands: &[Word]) -> dr::Instruction {
    out.requirements.extension(tables::NON_SEMANTIC);
    let (void, set) = (out.ty(Type::VOID), out.writer.import("NonSemantic.Shader.DebugInfo.100"));
    let operands = [vec![Operand::IdRef(set), Operand::LiteralExtInstInteger(op as u32)], ids(operands)].concat();
    let id = out.writer.id();
    out.writer.instruction(Op::ExtInst, Some(void), Some(id), operands)
}

/// Adds a debug instruction outside the functions.
fn declare(out: &mut Declarations, op: Info, operands: &[Word]) -> Word {
    let instruction = instruction(out, op, operands);
    let id = instruction.result_id.expect("a result");
    out.writer.module.types_global_values.push(instruction);
    id
}
