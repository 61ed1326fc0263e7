//! Lowers global variables and named constants, each at its first use.

use super::Context;
use super::convert::Converter;
use super::debug::Describer;
use super::function::Lowerer;
use super::resources::Resources;
use super::types::TypeMap;
use crate::base::handle::Handle;
use crate::front::typed::{ConstantId, FunctionId, GlobalId, GlobalKind, InClass, Program};
use crate::interface::resources::Interface;
use crate::ir::{self, Builder, DeclaredType, Space, StageVariable, Value};
use crate::options::Options;

pub(super) struct Globals<'p> {
    pub resources: Resources<'p>,
    variables: Vec<Option<ir::GlobalId>>,
    constants: Vec<Option<Value>>,
}

impl<'p> Globals<'p> {
    pub fn new(
        program: &'p Program,
        interface: &'p Interface,
        options: &Options,
        types: &mut TypeMap,
        debug: Option<&mut Describer>,
        module: &mut ir::Module,
    ) -> Self {
        let resources = Resources::declare(program, interface, options, types, debug, module);
        Self { resources, variables: vec![None; program.globals.len()], constants: vec![None; program.constants.len()] }
    }
}

impl Context<'_> {
    /// The pointer to a global of any kind.
    pub(super) fn global(&mut self, builder: &mut Builder, id: GlobalId) -> Value {
        if let Some(known) = self.globals.variables[id.index()] {
            return Value::Global(known);
        }
        let source = &self.program.globals[id];
        builder.module.requirements.extend(&source.attributes.requirements);
        let builtin = |builtin| StageVariable { builtin: Some(builtin), ..StageVariable::default() };
        let space = match source.kind {
            GlobalKind::Uniform | GlobalKind::Block | GlobalKind::PushConstant | GlobalKind::ShaderRecord => {
                return self.globals.resources.pointer(&mut self.types, builder, id);
            }
            GlobalKind::Static { .. } => Space::Private,
            GlobalKind::GroupShared => Space::Workgroup,
            GlobalKind::SpecializationConstant { id, default } => Space::Specialization { id, default },
            GlobalKind::InClass(variable) => Space::of_class(variable.class),
            GlobalKind::BuiltinInput(which) => Space::Input(builtin(which)),
            GlobalKind::BuiltinOutput(which) => Space::Output(builtin(which)),
        };
        let ty = self.ty(builder.module, source.ty);
        let source_type =
            self.debug.as_mut().map(|debug| DeclaredType { ty: debug.ty(builder.module, source.ty), layout: None });
        let global = match (source.kind, source.attributes.decorations.is_empty()) {
            (GlobalKind::BuiltinInput(which), true) => builder.builtin_input(which, ty),
            _ => Value::Global(builder.module.globals.push(ir::Global {
                decorations: source.attributes.decorations.clone(),
                precise: source.attributes.precise || self.program.types.summary(source.ty).has_precise,
                source_type,
                ..ir::Global::new(&source.name, source.span, ty, space)
            })),
        };
        if let Value::Global(global) = global {
            self.globals.variables[id.index()] = Some(global);
        }
        global
    }

    pub(super) fn constant(&mut self, builder: &mut Builder, id: ConstantId) -> Value {
        if let Some(known) = self.globals.constants[id.index()] {
            return known;
        }
        let constant = &self.program.constants[id];
        let value = Converter::new(builder, &mut self.types).of_numbers(&constant.leaves, constant.ty);
        self.globals.constants[id.index()] = Some(value);
        value
    }

    /// The built-in variables of inline SPIR-V that `entry_point` names.
    pub(super) fn named_builtins(&mut self, builder: &mut Builder, entry_point: FunctionId) -> Vec<ir::GlobalId> {
        let mut named = Vec::new();
        for id in self.program.reach(&[entry_point]).globals {
            if let GlobalKind::BuiltinInput(_) | GlobalKind::BuiltinOutput(_) = self.program.globals[id].kind
                && let Value::Global(global) = self.global(builder, id)
            {
                named.push(global);
            }
        }
        named
    }

    /// Gives the statics that `entry_point` reaches their first values. A wrapper starts with this.
    pub(super) fn initialize_statics(&mut self, builder: &mut Builder, entry_point: FunctionId) {
        let program = self.program;
        for id in program.initialization_order(&program.reach(&[entry_point]).globals) {
            let global = &program.globals[id];
            let initializer = match global.kind {
                // An opaque type may have no zero.
                GlobalKind::Static { initializer: None, .. } if program.types.summary(global.ty).has_opaque => continue,
                GlobalKind::Static { initializer, .. } => initializer,
                GlobalKind::InClass(InClass { initializer: Some(value), .. }) => Some(value),
                _ => continue,
            };
            let mut lowerer = Lowerer::outside_functions(self, builder);
            lowerer.builder.span = global.span;
            let value = match initializer {
                Some(initializer) => lowerer.value(initializer),
                None => lowerer.converter().fresh(global.ty),
            };
            let pointer = self.global(builder, id);
            builder.span = global.span;
            builder.store(pointer, value);
        }
    }
}
