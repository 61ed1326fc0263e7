//! Checks declarations: it adds their types, globals and functions to the program, and binds their names.
//!
//! [`Declarations`] holds what the checker must remember of them beyond the typed program. Bodies and initializers
//! are left to `body`, and whatever stands under `template` to `templates`.

mod blocks;
mod entry_points;
mod enums;
mod functions;
mod globals;
mod namespaces;
mod structs;
mod variables;

use rustc_hash::{FxHashMap, FxHashSet};

use self::blocks::BlockState;
pub(super) use self::blocks::block_global;
pub(super) use self::entry_points::resolve_patch_constant_functions;
pub(super) use self::enums::enum_spec;
pub(super) use self::functions::{
    CheckedSignature, Definition, FunctionInfo, add_function, check_signature, declare_prototype, define_function,
    definition_scope, redeclare, same_function,
};
pub(super) use self::globals::{report_undefined_statics, variable_instance};
pub(super) use self::namespaces::{add_overload, bind, check_all, check_one, report_redefinition};
pub(super) use self::structs::{abandon_struct, define_struct, members_of, struct_spec};
pub(super) use self::variables::{
    Variable, add_global, as_constant, declarator_type, kind_in_class, shared_type, zero_if_missing,
};
use super::names::ScopeId;
use crate::base::handle::Arena;
use crate::front::typed::{FunctionId, GlobalId};
use crate::language::types::{EnumId, StructId, Type, TypeKind};

#[derive(Default)]
pub(super) struct Declarations<'a> {
    /// One entry for each of `program.functions`, under the same handle.
    functions: Arena<FunctionId, FunctionInfo<'a>>,
    /// The scope of each struct's members, from its opening brace on.
    struct_scopes: FxHashMap<StructId, ScopeId>,
    enum_scopes: FxHashMap<EnumId, ScopeId>,
    /// The `cbuffer`s and `tbuffer`s, by the struct of their members.
    blocks: FxHashMap<StructId, BlockState>,
    /// The methods whose bodies wait for the end of the structs around them.
    waiting_methods: Vec<FunctionId>,
    /// The structs that could not be instantiated, or whose base has an error. That has been reported, so their missing members are not.
    abandoned: FxHashSet<Type>,
    /// The `const` static members that were declared without a value.
    undefined_statics: Vec<GlobalId>,
}

impl<'a> Declarations<'a> {
    pub fn function(&self, id: FunctionId) -> &FunctionInfo<'a> {
        &self.functions[id]
    }

    pub fn function_mut(&mut self, id: FunctionId) -> &mut FunctionInfo<'a> {
        &mut self.functions[id]
    }

    pub fn is_abandoned(&self, ty: Type) -> bool {
        self.abandoned.contains(&ty)
    }

    /// The scope of the members of a struct or an enum, once its definition has begun.
    pub fn member_scope(&self, kind: TypeKind) -> Option<ScopeId> {
        match kind {
            TypeKind::Struct(id) => self.struct_scopes.get(&id).copied(),
            TypeKind::Enum(id) => self.enum_scopes.get(&id).copied(),
            _ => None,
        }
    }
}
