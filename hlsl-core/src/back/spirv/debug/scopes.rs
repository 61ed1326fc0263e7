//! Describes the source's functions, blocks, inlined calls and variables to a debugger.

use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as Info, SourceLanguage, Word};

use super::declare;
use super::files::Files;
use super::types::Types;
use crate::back::spirv::types::Declarations;
use crate::ir::{CallSiteId, GlobalId, Origin, ScopeId, ScopeKind, SourceFunctionId, Space, VariableId};

const IS_PUBLIC: u32 = 3;
const IS_LOCAL: u32 = 1 << 2;
const IS_DEFINITION: u32 = 1 << 3;

pub(super) struct Scopes {
    types: Types,
    unit: Word,
    pub empty_expression: Word,
    functions: FxHashMap<SourceFunctionId, Word>,
    blocks: FxHashMap<ScopeId, Word>,
    variables: FxHashMap<VariableId, Word>,
    /// These two belong to the entry point that is being emitted. The key `None` stands for the call that its wrapper
    /// makes.
    calls: FxHashMap<Option<CallSiteId>, Word>,
    entry: SourceFunctionId,
}

impl Scopes {
    pub fn new(out: &mut Declarations, files: &Files) -> Self {
        // The versions of the format and of DWARF.
        let operands = [out.u32(1), out.u32(4), files.main, out.u32(SourceLanguage::HLSL as u32)];
        let unit = declare(out, Info::DebugCompilationUnit, &operands);
        let empty_expression = declare(out, Info::DebugExpression, &[]);
        let (functions, blocks, variables, calls) = Default::default();
        let types = Types::new(unit);
        Self { types, unit, empty_expression, functions, blocks, variables, calls, entry: SourceFunctionId(0) }
    }

    /// Describes the source function that the entry point's function stands for.
    pub fn enter(&mut self, out: &mut Declarations, files: &mut Files, entry: SourceFunctionId) -> Word {
        self.entry = entry;
        self.calls.clear();
        let function = self.function(out, files, entry);
        let operands = [function, self.unit, out.writer.string("hlsl-rs"), out.writer.string("")];
        declare(out, Info::DebugEntryPoint, &operands);
        function
    }

    /// The operands of a `DebugScope`. The second is 0 where the code is not inlined.
    pub fn of(&mut self, out: &mut Declarations, files: &mut Files, origin: Origin) -> [Word; 2] {
        let Some(scope) = origin.scope else {
            return match origin.inlined_at {
                Some(call) => self.of(out, files, out.ir.call_sites[call]),
                None => [self.function(out, files, self.entry), 0],
            };
        };
        let is_entry = origin.inlined_at.is_none() && function_of(out, scope) == self.entry;
        [self.scope(out, files, scope), if is_entry { 0 } else { self.call(out, files, origin.inlined_at) }]
    }

    fn call(&mut self, out: &mut Declarations, files: &mut Files, site: Option<CallSiteId>) -> Word {
        if let Some(known) = self.calls.get(&site) {
            return *known;
        }
        let origin = site.map_or(Origin::at(out.ir.source_functions[self.entry].span), |site| out.ir.call_sites[site]);
        let ([_, line, _], [scope, outer]) = (files.operands(out, origin.span), self.of(out, files, origin));
        let call = declare(out, Info::DebugInlinedAt, &[line, scope, outer][..if outer == 0 { 2 } else { 3 }]);
        self.calls.insert(site, call);
        call
    }

    pub fn scope(&mut self, out: &mut Declarations, files: &mut Files, id: ScopeId) -> Word {
        let parent = match out.ir.scopes[id].kind {
            ScopeKind::Function(function) => return self.function(out, files, function),
            ScopeKind::Block { parent } => parent,
        };
        if let Some(known) = self.blocks.get(&id) {
            return *known;
        }
        let (parent, [source, line, column]) =
            (self.scope(out, files, parent), files.operands(out, out.ir.scopes[id].span));
        let block = declare(out, Info::DebugLexicalBlock, &[source, line, column, parent]);
        self.blocks.insert(id, block);
        block
    }

    fn function(&mut self, out: &mut Declarations, files: &mut Files, id: SourceFunctionId) -> Word {
        if let Some(known) = self.functions.get(&id) {
            return *known;
        }
        let function = &out.ir.source_functions[id];
        let flags = out.u32(IS_PUBLIC);
        let mut signature = vec![flags, self.types.result(out, files, function.result)];
        signature.extend(function.parameters.iter().map(|&ty| self.types.get(out, files, ty, None).id));
        let ty = declare(out, Info::DebugTypeFunction, &signature);
        let (name, [source, line, column]) = (out.writer.string(&function.name), files.operands(out, function.span));
        let declared =
            declare(out, Info::DebugFunction, &[name, ty, source, line, column, self.unit, name, flags, line]);
        self.functions.insert(id, declared);
        declared
    }

    pub fn variable(&mut self, out: &mut Declarations, files: &mut Files, id: VariableId) -> Word {
        if let Some(known) = self.variables.get(&id) {
            return *known;
        }
        let variable = &out.ir.variables[id];
        let (name, ty) = (out.writer.string(&variable.name), self.types.get(out, files, variable.ty, None).id);
        let ([source, line, column], scope) =
            (files.operands(out, variable.span), self.scope(out, files, variable.scope));
        let mut operands = vec![name, ty, source, line, column, scope, out.u32(IS_LOCAL)];
        operands.extend(variable.argument.map(|argument| out.u32(argument)));
        let declared = declare(out, Info::DebugLocalVariable, &operands);
        self.variables.insert(id, declared);
        declared
    }

    pub fn global(&mut self, out: &mut Declarations, files: &mut Files, id: GlobalId, variable: Word) {
        let global = &out.ir.globals[id];
        let Some(declared) =
            global.source_type.as_ref().filter(|_| !matches!(global.space, Space::Specialization { .. }))
        else {
            return;
        };
        let (name, ty) =
            (out.writer.string(&global.name), self.types.get(out, files, declared.ty, declared.layout.as_deref()).id);
        let ([source, line, column], flags) = (files.operands(out, global.span), out.u32(IS_DEFINITION));
        declare(out, Info::DebugGlobalVariable, &[name, ty, source, line, column, self.unit, name, variable, flags]);
    }
}

fn function_of(out: &Declarations, mut scope: ScopeId) -> SourceFunctionId {
    loop {
        match out.ir.scopes[scope].kind {
            ScopeKind::Function(function) => return function,
            ScopeKind::Block { parent } => scope = parent,
        }
    }
}
