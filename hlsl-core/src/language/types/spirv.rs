//! The types of inline SPIR-V: `vk::SpirvType`, `vk::SpirvOpaqueType` and `vk::ext_type`, and the `vk::Literal` and
//! `vk::integral_constant` that stand among their operands.
//!
//! Each keeps its template arguments as they were written, so that templates can deduce them again. What the opcode
//! means is unknown here: a value of such a type can only be copied, or given to an inline instruction.

use rustc_hash::FxHashMap;

use super::{Packed, Summary, Type, TypeKind, Types};
use crate::base::source::Span;
use crate::gpu::number::Number;
use crate::gpu::raw::{RawOperand, RawType, RawTypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SpirvTemplate {
    /// Its arguments are an opcode, a size, an alignment and the operands.
    Type,
    /// Its arguments are an opcode and the operands.
    OpaqueType,
    /// Its argument is a number, which a call of a `vk::ext_type_def` function gives a meaning.
    Numbered,
    /// An empty struct. Its argument is an `IntegralConstant`.
    Literal,
    /// An empty struct. Its arguments are an integer type and a value of that type.
    IntegralConstant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SpirvArgument {
    Type(Type),
    Value(i64),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SpirvInstance {
    pub template: SpirvTemplate,
    pub arguments: Vec<SpirvArgument>,
}

#[derive(Default)]
pub(crate) struct SpirvTypes {
    interned: FxHashMap<SpirvInstance, Type>,
    instances: FxHashMap<Type, Described>,
    /// What each `vk::ext_type<N>` has been defined as.
    pub numbered: FxHashMap<u32, RawType<Type>>,
}

struct Described {
    instance: SpirvInstance,
    summary: Summary,
    /// The place where it is first named.
    span: Span,
}

impl SpirvTemplate {
    pub const ALL: [Self; 5] = [Self::Type, Self::OpaqueType, Self::Numbered, Self::Literal, Self::IntegralConstant];

    /// Its name in the namespace `vk`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Type => "SpirvType",
            Self::OpaqueType => "SpirvOpaqueType",
            Self::Numbered => "ext_type",
            Self::Literal => "Literal",
            Self::IntegralConstant => "integral_constant",
        }
    }

    /// Whether the argument at `index` is a number. Every other one is a type.
    pub fn takes_value_at(self, index: usize) -> bool {
        match self {
            Self::Type => index < 3,
            Self::OpaqueType | Self::Numbered => index == 0,
            Self::Literal => false,
            Self::IntegralConstant => index == 1,
        }
    }
}

impl Types {
    /// The type for `instance`, whose arguments must suit its template.
    pub fn spirv_type(&mut self, instance: SpirvInstance, span: Span) -> Type {
        if let Some(&known) = self.spirv.interned.get(&instance) {
            return known;
        }
        let summary = self.summarize(&instance);
        let ty = if let SpirvTemplate::Literal | SpirvTemplate::IntegralConstant = instance.template {
            let (id, ty) = self.declare_struct(self.spell(&instance), span);
            self.complete_struct(id);
            ty
        } else {
            self.intern(TypeKind::Spirv(RawTypeId(self.spirv.instances.len() as u32)))
        };
        self.spirv.interned.insert(instance.clone(), ty);
        self.spirv.instances.insert(ty, Described { instance, summary, span });
        ty
    }

    /// The template and the arguments of `ty`, if it is one of these types.
    pub fn spirv_instance(&self, ty: Type) -> Option<&SpirvInstance> {
        self.spirv.instances.get(&ty).map(|described| &described.instance)
    }

    /// The type and value of `ty`, if it is a `vk::integral_constant`.
    pub fn integral_constant(&self, ty: Type) -> Option<(Type, Number)> {
        let instance = self.spirv_instance(ty).filter(|it| it.template == SpirvTemplate::IntegralConstant)?;
        let [SpirvArgument::Type(ty), SpirvArgument::Value(value)] = instance.arguments[..] else { return None };
        Some((ty, Number::int(self.arithmetic(ty)?.scalar.kind(), value)))
    }

    /// The instruction that declares `ty`. A `vk::ext_type` that no call defines gives the place that names it instead.
    pub fn spirv_definition(&self, ty: Type) -> Result<RawType<Type>, Span> {
        let Described { instance, span, .. } = &self.spirv.instances[&ty];
        let [SpirvArgument::Value(number), ref rest @ ..] = instance.arguments[..] else { return Err(*span) };
        if instance.template == SpirvTemplate::Numbered {
            return self.spirv.numbered.get(&(number as u32)).cloned().ok_or(*span);
        }
        let operands = rest.iter().filter_map(|argument| match *argument {
            SpirvArgument::Type(operand) => Some(self.spirv_operand(operand)),
            SpirvArgument::Value(_) => None,
        });
        Ok(RawType { opcode: number as u32, operands: operands.collect() })
    }

    fn spirv_operand(&self, ty: Type) -> RawOperand<Type> {
        if let Some(SpirvInstance { template: SpirvTemplate::Literal, arguments }) = self.spirv_instance(ty)
            && let [SpirvArgument::Type(constant)] = arguments[..]
            && let Some((_, number)) = self.integral_constant(constant)
        {
            return RawOperand::Literal(number);
        }
        self.integral_constant(ty).map_or(RawOperand::Type(ty), |(_, number)| RawOperand::Constant(number))
    }

    pub(super) fn spirv_summary(&self, ty: Type) -> Summary {
        self.spirv.instances[&ty].summary
    }

    fn summarize(&self, instance: &SpirvInstance) -> Summary {
        let depth_of = |argument: &SpirvArgument| match *argument {
            SpirvArgument::Type(operand) => self.summary(operand).depth + 1,
            SpirvArgument::Value(_) => 0,
        };
        let depth = instance.arguments.iter().map(depth_of).max().unwrap_or(0);
        let packed = match (instance.template, &instance.arguments[..]) {
            (SpirvTemplate::Type, &[_, SpirvArgument::Value(size), SpirvArgument::Value(alignment), ..]) => {
                Packed { size: size as u64, alignment: alignment as u64 }
            }
            // DXC lays it out as a struct of one `int`.
            (SpirvTemplate::Numbered, _) => Packed { size: 4, alignment: 4 },
            _ => return Summary { leaves: 1, depth, has_spirv: true, has_opaque: true, ..Summary::EMPTY },
        };
        Summary { leaves: 1, depth, has_spirv: true, has_data: true, packed, ..Summary::EMPTY }
    }

    /// `instance` as HLSL spells it. Operands that are such types themselves are cut short, which bounds the length.
    pub(super) fn spell(&self, instance: &SpirvInstance) -> String {
        let spell_argument = |argument: &SpirvArgument| match *argument {
            SpirvArgument::Value(value) => value.to_string(),
            SpirvArgument::Type(ty) if matches!(self.kind(self.innermost(ty)), TypeKind::Spirv(_)) => "...".into(),
            SpirvArgument::Type(ty) => self.name(ty),
        };
        let arguments: Vec<_> = instance.arguments.iter().map(spell_argument).collect();
        format!("vk::{}<{}>", instance.template.name(), arguments.join(", "))
    }
}
