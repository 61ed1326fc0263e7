//! Adds to the module what the types that it uses ask for: the declarations of inline SPIR-V's types, and the
//! capabilities and extensions on aliases and fields.
//!
//! This runs after everything else is lowered, because a struct may hold a pointer to its own type.

use super::Context;
use crate::gpu::raw::{RawOperand, RawType};
use crate::ir::{self, RawDeclaration};
use crate::language::types::{Type, TypeKind};

impl Context<'_> {
    pub(super) fn declare_used_types(&mut self, module: &mut ir::Module) {
        let types = &self.program.types;
        let mut next = 0;
        // The list grows as operands are translated.
        while let Some(&ty) = self.types.used.get(next) {
            next += 1;
            types.requirements.get(&ty).inspect(|requirements| module.requirements.extend(requirements));
            match types.kind(ty) {
                TypeKind::Struct(id) => {
                    for field in &types.structs[id].fields {
                        module.requirements.extend(&field.attributes.requirements);
                    }
                }
                TypeKind::Spirv(id) => match types.spirv_definition(ty) {
                    Ok(definition) => {
                        let declaration = self.raw_declaration(module, definition);
                        module.raw_types.insert(id, declaration);
                    }
                    Err(span) => {
                        let report = self.reports.error(span, format!("`{}` is never defined", types.name(ty)));
                        report.help("call the function that has its number in `vk::ext_type_def`");
                    }
                },
                _ => {}
            }
        }
    }

    fn raw_declaration(&mut self, module: &mut ir::Module, source: RawType<Type>) -> RawDeclaration {
        let (mut operands, mut pointee) = (Vec::new(), None);
        for &operand in &source.operands {
            operands.push(match operand {
                RawOperand::Type(ty) => {
                    pointee = source.is_device_pointer().then(|| self.layouts.physical(ty));
                    RawOperand::Type(self.ty(module, ty))
                }
                RawOperand::Constant(number) => RawOperand::Constant(number),
                RawOperand::Literal(number) => RawOperand::Literal(number),
            });
        }
        RawDeclaration { instruction: RawType { opcode: source.opcode, operands }, pointee }
    }
}
