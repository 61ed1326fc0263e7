//! A module: its global variables and entry points.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{
    CallSiteId, ConstantId, Constants, DeclaredType, Function, Handle, InlineId, LayoutId, MeshOutput, Origin, Scope,
    ScopeId, SourceFunction, SourceFunctionId, SourceType, SourceTypeId, StringId, Type, TypeKind, Types, Value,
    Variable, VariableId,
};
use crate::base::handle::{Arena, handle};
use crate::base::source::Span;
use crate::base::stage::Stage;
use crate::gpu::layout::Layout;
use crate::gpu::number::Number;
use crate::gpu::raw::ExecutionMode;
use crate::gpu::raw::{InlineInstruction, RawDecoration, RawRequirements, RawType, RawTypeId};
use crate::gpu::resource::{AccessPromises, DescriptorPlace};

handle!(FunctionId);
handle!(GlobalId);

#[derive(Default)]
pub(crate) struct Module {
    pub types: Types,
    pub constants: Constants,
    pub globals: Arena<GlobalId, Global>,
    /// The globals that [`super::Builder::builtin_input`] has given.
    pub builtin_inputs: Vec<GlobalId>,
    /// Each function comes after those that it calls, so there is no recursion.
    pub functions: Arena<FunctionId, Function>,
    pub entry_points: Vec<EntryPoint>,
    pub mesh_outputs: Vec<MeshOutput>,
    pub strings: Arena<StringId, String>,
    /// The variable that the expression at a span is assigned to, where the target is text. An instruction keeps its
    /// span through every pass, so this names values with no help from them.
    pub value_names: FxHashMap<Span, StringId>,
    /// The optional features of wgpu that the entry points need, by the names of their constants, in order.
    pub wgpu_features: Vec<&'static str>,
    /// The least value that they need of each of wgpu's limits, by the name of its field.
    pub wgpu_limits: BTreeMap<&'static str, u32>,
    pub layouts: Arena<LayoutId, Rc<Layout>>,
    pub inline_instructions: Arena<InlineId, InlineInstruction>,
    pub raw_types: FxHashMap<RawTypeId, RawDeclaration>,
    /// What the source asks for by name. All other requirements follow from the final IR.
    pub requirements: RawRequirements,
    pub source_functions: Arena<SourceFunctionId, SourceFunction>,
    pub source_types: Arena<SourceTypeId, SourceType>,
    pub scopes: Arena<ScopeId, Scope>,
    pub variables: Arena<VariableId, Variable>,
    /// The calls that were inlined, for debug information.
    pub call_sites: Arena<CallSiteId, Origin>,
}

impl Module {
    pub fn type_of(&mut self, function: &Function, value: Value) -> Type {
        match value {
            Value::Local(local) => self.types.pointer(function.locals[local].ty),
            Value::Global(global) => self.types.pointer(self.globals[global].ty),
            _ => self.value_type(function, value),
        }
    }

    /// Like [`Self::type_of`], but a variable gives the type that it holds.
    pub fn value_type(&self, function: &Function, value: Value) -> Type {
        match value {
            Value::Inst(inst) => function.insts[inst].ty,
            Value::Parameter(index) => function.parameters[index as usize],
            Value::Constant(constant) => self.constants.list[constant].ty,
            Value::Local(local) => function.locals[local].ty,
            Value::Global(global) => self.globals[global].ty,
            Value::Literal(_) => Type::U32,
        }
    }

    /// Whether `global` is a small `globallycoherent` buffer of 32-bit integers, each of which could be atomic.
    pub fn is_coherent_by_atomics(&self, global: GlobalId) -> bool {
        const MOST_MEMBERS: u32 = 256;
        let types = &self.types;
        let Some(Handle::Buffer { kind, contents }) = types.as_handle(types.innermost(self.globals[global].ty)) else {
            return false;
        };
        let mut pending = vec![contents];
        while let Some(ty) = pending.pop().filter(|_| types.summary(contents).pieces <= MOST_MEMBERS) {
            match types.kind(types.innermost(ty)) {
                TypeKind::Struct(id) => pending.extend(types.structs[id].members.iter().map(|member| member.ty)),
                TypeKind::Scalar(kind) | TypeKind::Vector(kind, _) if kind.is_integer() && kind.bits() == 32 => {}
                _ => return false,
            }
        }
        types.summary(contents).pieces <= MOST_MEMBERS
            && kind.is_writable()
            && self.descriptor(global).is_some_and(|descriptor| descriptor.globally_coherent)
    }

    pub fn descriptor(&self, global: GlobalId) -> Option<&Descriptor> {
        if let Space::Resource(descriptor) = &self.globals[global].space { Some(descriptor) } else { None }
    }
}

/// How a type of inline SPIR-V is declared.
pub(crate) struct RawDeclaration {
    pub instruction: RawType<Type>,
    /// The layout of what it points to, if it is a pointer to device memory.
    pub pointee: Option<Rc<Layout>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Global {
    pub name: String,
    pub span: Span,
    /// The type of what it holds.
    pub ty: Type,
    pub space: Space,
    /// Passed on as they are: `Location`, `Flat`, `Patch`, `InputAttachmentIndex`. They may need capabilities.
    pub decorations: Vec<RawDecoration>,
    /// As for [`super::Local::precise`].
    pub precise: bool,
    /// It stays in the module even if nothing uses it.
    pub keep: bool,
    /// Its type in the source, for debug information.
    pub source_type: Option<DeclaredType>,
}

impl Global {
    /// The number that goes with `decoration`, if it has that.
    pub fn literal(&self, decoration: spirv::Decoration) -> Option<u32> {
        self.decorations.iter().find(|raw| raw.decoration == decoration)?.literals.first().copied()
    }

    pub fn new(name: impl Into<String>, span: Span, ty: Type, space: Space) -> Self {
        Self {
            name: name.into(),
            span,
            ty,
            space,
            decorations: Vec::new(),
            precise: false,
            keep: false,
            source_type: None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Space {
    /// A `static`. Each entry point stores its initial value.
    Private,
    /// A copy of a `static`, which only a debugger reads.
    DebugCopy,
    /// A constant that is indexed at run time.
    Table(ConstantId),
    Workgroup,
    /// A handle or an array of them, which is never stored to.
    Resource(Box<Descriptor>),
    /// A specialization constant: a scalar whose loads never fold.
    Specialization {
        id: u32,
        default: Number,
    },
    Input(StageVariable),
    Output(StageVariable),
    TaskPayload,
    RayPayload,
    IncomingRayPayload,
    HitAttribute,
    CallableData,
    IncomingCallableData,
    /// Any other storage class that inline SPIR-V names by its number.
    Raw(u32),
}

impl Space {
    /// The space for a storage class of SPIR-V.
    pub fn of_class(class: u32) -> Self {
        use spirv::StorageClass as Class;
        match Class::from_u32(class) {
            Some(Class::Private) => Self::Private,
            Some(Class::Workgroup) => Self::Workgroup,
            Some(Class::Input) => Self::Input(StageVariable::default()),
            Some(Class::Output) => Self::Output(StageVariable::default()),
            Some(Class::TaskPayloadWorkgroupEXT) => Self::TaskPayload,
            _ => Self::Raw(class),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct StageVariable {
    /// The emitter adds what a built-in needs in each stage: capabilities, `Flat` and `Volatile`.
    pub builtin: Option<spirv::BuiltIn>,
    /// It is `Flat` only because a struct around it is `nointerpolation`.
    pub inherits_flat: bool,
    /// The semantic, which is kept for `-fspv-reflect`.
    pub semantic: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Descriptor {
    pub place: DescriptorPlace,
    /// The layout of a buffer's contents.
    pub layout: Option<Rc<Layout>>,
    /// The type that `layout` describes, where `convert_layouts` has made it differ from the shader's own.
    pub stored: Option<Type>,
    pub format: spirv::ImageFormat,
    pub globally_coherent: bool,
    /// `check_access` drops those that the shader breaks.
    pub promises: AccessPromises,
    /// Whether a texture is compared against. Only wgpu must be told.
    pub is_depth: Option<bool>,
    /// Whether it is a sampler that compares.
    pub is_comparison: bool,
    /// The buffer's counter: a global with the same array dimensions, whose buffers hold one `i32` each.
    pub counter: Option<GlobalId>,
    /// For a sampler that shares its source with a texture, that texture. SPIR-V has the two as one variable.
    pub combined_with: Option<GlobalId>,
}

#[derive(Debug)]
pub(crate) struct EntryPoint {
    pub name: String,
    pub stage: Stage,
    /// The wrapper, which has no parameter and no result.
    pub function: FunctionId,
    /// The function that it wraps, for debug information.
    pub source: Option<SourceFunctionId>,
    pub workgroup_size: Option<[Extent; 3]>,
    /// The emitter adds the modes that follow from the stage and the options.
    pub modes: Vec<ExecutionMode>,
    /// The variables that are listed in its interface even if it does not use them.
    pub kept_variables: Vec<GlobalId>,
}

impl EntryPoint {
    /// The specialization constants in its workgroup size, which its code need not mention.
    pub fn size_constants(&self) -> impl Iterator<Item = GlobalId> {
        self.workgroup_size.into_iter().flatten().filter_map(|extent| match extent {
            Extent::Specialized(id) => Some(id),
            Extent::Fixed(_) => None,
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Extent {
    Fixed(u32),
    Specialized(GlobalId),
}
