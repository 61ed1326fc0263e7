//! Checks `cbuffer` and `tbuffer` blocks.
//!
//! A block becomes one global, whose type is a buffer of a struct of its members. The members' names are bound in the
//! scope around the block.

use super::structs::NewField;
use super::{globals, namespaces, structs};
use crate::front::check::attributes;
use crate::front::check::context::Context;
use crate::front::check::names::Entity;
use crate::front::check::placement::{self, Holder, Written};
use crate::front::syntax::ast::{self, Decl};
use crate::front::typed::{Global, GlobalId, GlobalKind};
use crate::gpu::resource::BufferKind;
use crate::language::attributes::Storage;
use crate::language::types::{Buffer, Object, Qualifiers, StructId, Type};

/// DXC numbers the resources inside a block before the block, so a block is added to the globals as late as possible:
/// at its closing brace, or when something inside it names a member.
pub(super) enum BlockState {
    Open(Box<Global>),
    Declared(GlobalId),
}

pub(super) fn check_block<'a>(cx: &mut Context<'a>, source: &'a ast::Buffer) {
    let name = source.name.map_or("", |name| cx.text(name.symbol));
    let span = source.name.map_or(source.span, |name| name.span);
    let (id, element) = cx.program.types.declare_struct(name.into(), span);
    let kind = if source.is_texture_buffer { BufferKind::Texture } else { BufferKind::Constant };
    let ty = cx.program.types.object(Object::Buffer(Buffer {
        kind,
        element,
        order: Default::default(),
        qualifiers: Qualifiers::NONE,
    }));
    let mut markings = attributes::of_variable(cx, &source.attributes, source.modifiers, &source.annotations);
    let kind = match markings.storage.map(|storage| storage.value) {
        None => GlobalKind::Block,
        Some(Storage::PushConstant) => GlobalKind::PushConstant,
        Some(Storage::ShaderRecord) => GlobalKind::ShaderRecord,
        Some(_) => return cx.reject(source.span, "this attribute is for a variable, not a block"),
    };
    placement::check(cx, Holder::Block, Written { markings: &mut markings, modifiers: source.modifiers, span, ty });
    let (order, uses) = Default::default();
    let global = Global { name: name.into(), span, ty, order, kind, attributes: markings.attributes, uses };
    cx.declarations.blocks.insert(id, BlockState::Open(Box::new(global)));
    for member in &source.members {
        match member {
            Decl::Variables(variables) => globals::global_variables(cx, variables, Some(id)),
            other => namespaces::check_one(cx, other),
        }
    }
    structs::complete_struct(cx, id, element, span);
    block_global(cx, id);
}

pub(super) fn add_block_member<'a>(cx: &mut Context<'a>, block: StructId, mut field: NewField<'a>) {
    let declarator = field.declarator;
    if let Some(width) = &declarator.bit_width {
        cx.error(width.span, "a bit-field must stand in a struct");
        field.ty = Type::ERROR;
    }
    if let Some((index, _)) = structs::add_field(cx, block, field) {
        namespaces::bind(cx, declarator.name, Entity::BlockMember { block, index });
    }
}

/// The global of `block`, which is added to the program now if it has not been yet.
pub(in crate::front::check) fn block_global(cx: &mut Context, block: StructId) -> GlobalId {
    if let Some(BlockState::Declared(global)) = cx.declarations.blocks.get(&block) {
        return *global;
    }
    let Some(BlockState::Open(global)) = cx.declarations.blocks.remove(&block) else {
        unreachable!("a block is open or declared")
    };
    let global = cx.program.globals.push(*global);
    cx.declarations.blocks.insert(block, BlockState::Declared(global));
    global
}
