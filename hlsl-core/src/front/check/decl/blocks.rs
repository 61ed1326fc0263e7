//! Checks `cbuffer` and `tbuffer` blocks.

use super::structs::NewField;
use crate::front::check::Checker;
use crate::front::check::attributes::Storage;
use crate::front::check::scopes::Entity;
use crate::front::syntax::ast::{self, Decl};
use crate::front::typed::{Global, GlobalId, GlobalKind};
use crate::gpu::resource::BufferKind;
use crate::language::types::{Buffer, Object, StructId};

/// DXC numbers the resources inside a block before the block, so it joins the globals as late as it can.
pub(in crate::front::check) enum BlockState {
    Open(Box<Global>),
    Declared(GlobalId),
}

impl<'a> Checker<'a> {
    pub(super) fn buffer_block(&mut self, source: &'a ast::Buffer) {
        let name = source.name.map_or("", |name| self.text(name.symbol));
        let span = source.name.map_or(source.span, |name| name.span);
        let (id, element) = self.program.types.declare_struct(name.into(), span);
        let kind = if source.is_texture_buffer { BufferKind::Texture } else { BufferKind::Constant };
        let ty = self.program.types.object(Object::Buffer(Buffer { kind, element, order: Default::default() }));
        let markings = self.markings(&source.attributes, source.modifiers, &source.annotations);
        let kind = match markings.storage.map(|storage| storage.value) {
            None => GlobalKind::Block,
            Some(Storage::PushConstant) => GlobalKind::PushConstant,
            Some(Storage::ShaderRecord) => GlobalKind::ShaderRecord,
            Some(_) => return self.reject(source.span, "this attribute is for a variable, not a block"),
        };
        let (order, uses) = Default::default();
        let global = Global { name: name.into(), span, ty, order, kind, attributes: markings.attributes, uses };
        self.blocks.insert(id, BlockState::Open(Box::new(global)));
        for member in &source.members {
            match member {
                Decl::Variables(variables) => self.global_variables(variables, Some(id)),
                other => self.declaration(other),
            }
        }
        self.complete(id, element, span);
        self.block_global(id);
    }

    pub(super) fn block_member(&mut self, block: StructId, mut field: NewField<'a>) {
        let declarator = field.declarator;
        if let Some(width) = &declarator.bit_width {
            self.error(width.span, "a bit-field must stand in a struct");
            field.ty = crate::language::types::Type::ERROR;
        }
        let (index, _) = self.add_field(block, field);
        self.declare(declarator.name, Entity::BlockMember { block, index });
    }

    pub(in crate::front::check) fn block_global(&mut self, block: StructId) -> GlobalId {
        if let Some(BlockState::Declared(global)) = self.blocks.get(&block) {
            return *global;
        }
        let Some(BlockState::Open(global)) = self.blocks.remove(&block) else {
            unreachable!("a block is open or declared")
        };
        let global = self.program.globals.push(*global);
        self.blocks.insert(block, BlockState::Declared(global));
        global
    }
}
