//! What an entry point's instructions need.

use rustc_hash::FxHashSet;

use super::{ALL, BROWSERS, LONGEST_CONSTRUCTOR, Need, SPIRV, SPIRV_AND_BROWSERS, WGSL, lacked_by, optional};
use crate::base::source::Span;
use crate::base::stage::Stage;
use crate::gpu::number::NumberKind;
use crate::gpu::operation::{Combiner, Command, ImageQuery, RayQueryOp, Scan, Wave};
use crate::gpu::resource::{Access, Dimension};
use crate::ir::{
    AtomicOp, ConstantId, ConstantKind, Function, GlobalId, Handle, ImageOp, ImageOpKind, ImageOperand, InstId, Module,
    Op, Type, TypeKind, Value,
};

/// The most elements that WGSL lets an array have where it is a value.
const LONGEST_ARRAY: u32 = 65_535;

pub(in crate::passes::target) fn of_code(
    module: &Module,
    function: &Function,
    stage: Stage,
    globals: &[GlobalId],
) -> Vec<(Need, Span)> {
    let order = function.order();
    let is_comparison =
        |&inst: &InstId| matches!(function.insts[inst].op, Op::Image(it) if it.operands.has(ImageOperand::Compare));
    let compared =
        order.iter().copied().filter(is_comparison).filter_map(|it| function.global_behind(function.operand(it, 0)));
    let mut survey =
        Survey { module, function, stage, compared: compared.collect(), seen: FxHashSet::default(), needs: Vec::new() };
    let mut all = Vec::new();
    for inst in order {
        survey.of_type(function.insts[inst].ty);
        function.operands(inst).iter().for_each(|&operand| survey.of_type(module.value_type(function, operand)));
        survey.of_instruction(inst);
        all.extend(survey.needs.drain(..).map(|need| (need, function.insts[inst].origin.span)));
    }
    // A variable is declared with its whole type, whatever part of it the code touches.
    for global in globals.iter().map(|&id| &module.globals[id]) {
        survey.of_type(match module.types.as_handle(module.types.innermost(global.ty)) {
            Some(Handle::Buffer { contents, .. }) => contents,
            _ => global.ty,
        });
        all.extend(survey.needs.drain(..).map(|need| (need, global.span)));
    }
    all
}

struct Survey<'f> {
    module: &'f Module,
    function: &'f Function,
    stage: Stage,
    /// The textures that are compared against, which makes them depth textures.
    compared: FxHashSet<GlobalId>,
    seen: FxHashSet<Type>,
    needs: Vec<Need>,
}

impl Survey<'_> {
    fn of_type(&mut self, ty: Type) {
        if !self.seen.insert(ty) {
            return;
        }
        let types = &self.module.types;
        match types.kind(ty) {
            TypeKind::Scalar(kind) | TypeKind::Vector(kind, _) => self.needs.extend(match kind {
                NumberKind::F16 => Some(optional("SHADER_F16")),
                NumberKind::F64 => Some(lacked_by(BROWSERS, "`double`").feature("SHADER_F64")),
                NumberKind::I64 | NumberKind::U64 => {
                    Some(lacked_by(BROWSERS, "64-bit integers").feature("SHADER_INT64"))
                }
                NumberKind::I16 | NumberKind::U16 => Some(lacked_by(BROWSERS, "16-bit integers").feature("SHADER_I16")),
                _ => None,
            }),
            TypeKind::Array { element, length } => {
                if length.is_some_and(|length| length > LONGEST_ARRAY) {
                    self.needs.push(lacked_by(BROWSERS, format!("arrays of more than {LONGEST_ARRAY} elements")));
                }
                self.of_type(element);
            }
            TypeKind::Matrix { row: inner, .. } | TypeKind::Pointer(inner) => self.of_type(inner),
            TypeKind::Struct(id) => types.structs[id].members.iter().for_each(|member| self.of_type(member.ty)),
            TypeKind::Raw(_) => self.needs.push(lacked_by(ALL, "inline SPIR-V")),
            TypeKind::Void | TypeKind::Handle(_) => {}
        }
    }

    fn handle(&self, value: Value) -> Option<Handle> {
        self.module.types.as_handle(self.module.value_type(self.function, value))
    }

    fn of_instruction(&mut self, inst: InstId) {
        let (data, operands) = (&self.function.insts[inst], self.function.operands(inst));
        if data.op.takes_derivatives() && self.stage != Stage::Fragment {
            self.needs.push(lacked_by(ALL, "derivatives outside a pixel shader"));
        }
        let is_long = |operand: &Value| matches!(*operand, Value::Constant(id) if self.has_long_constructor(id));
        if (data.op == Op::Construct && operands.len() > LONGEST_CONSTRUCTOR) || operands.iter().any(is_long) {
            let need = lacked_by(WGSL, format!("list of more than {LONGEST_CONSTRUCTOR} elements"));
            self.needs.push(need.help("a constant table may be longer, if it is only indexed"));
        }
        let need = match data.op {
            Op::Image(image) => self.of_image_operation(inst, image),
            Op::Atomic(op) => self.of_atomic(inst, op),
            Op::Wave(op) => return self.of_wave(op, data.ty),
            Op::Descriptor(_) if matches!(operands, [Value::Inst(_)]) => Some(match self.handle(Value::Inst(inst)) {
                Some(Handle::Image { kind, .. }) if kind.access != Access::Read => {
                    optional("STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING")
                }
                _ => optional("SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING"),
            }),
            Op::Barrier(_) if matches!(self.stage, Stage::Vertex | Stage::Fragment) => {
                Some(lacked_by(WGSL, "barriers in a vertex or pixel shader"))
            }
            Op::Switch(_) if self.module.value_type(self.function, operands[0]).lane_kind().bits() != 32 => {
                Some(lacked_by(WGSL, "`switch` on 16 or 64 bits"))
            }
            Op::RayQuery(RayQueryOp::IsCandidateOpaque) => {
                Some(lacked_by(ALL, "way to ask whether a procedural candidate is opaque"))
            }
            Op::Dereference { .. } => Some(lacked_by(ALL, "buffer addresses")),
            Op::Interpolate(_) => Some(lacked_by(ALL, "way to evaluate an attribute at another place")),
            Op::IsHelper => Some(lacked_by(ALL, "`IsHelperLane`")),
            Op::Printf(_) => Some(lacked_by(SPIRV, "`printf`")),
            Op::Inline(_) => Some(lacked_by(ALL, "inline SPIR-V")),
            Op::Command(Command::DebugBreak) => Some(lacked_by(ALL, "`DebugBreak`")),
            Op::Command(Command::ReadClock) => Some(lacked_by(ALL, "clock")),
            Op::Extract(_) | Op::Shuffle(_) | Op::Convert | Op::Bitcast if self.takes_layers(inst, operands[0]) => {
                Some(lacked_by(SPIRV, "a texture's number of layers"))
            }
            _ => None,
        };
        self.needs.extend(need);
    }

    fn has_long_constructor(&self, id: ConstantId) -> bool {
        let constant = &self.module.constants.list[id];
        matches!(&constant.kind, ConstantKind::Composite(parts)
            if self.module.types.summary(constant.ty).leaves as usize > LONGEST_CONSTRUCTOR
                && (parts.len() > LONGEST_CONSTRUCTOR || parts.iter().any(|&part| self.has_long_constructor(part))))
    }

    fn of_wave(&mut self, op: Wave, ty: Type) {
        self.needs.push(optional("SUBGROUP"));
        if self.stage == Stage::Vertex {
            self.needs.push(lacked_by(BROWSERS, "wave operations in a vertex shader").feature("SUBGROUP_VERTEX"));
        }
        self.needs.extend(match op {
            Wave::AllEqual => Some(lacked_by(SPIRV, "`WaveActiveAllEqual`")),
            Wave::IsFirstLane => Some(lacked_by(SPIRV, "`WaveIsFirstLane`")),
            Wave::CountBits(_) => Some(
                lacked_by(SPIRV, "a count of bits across a wave").help("or use `WaveActiveSum` or `WavePrefixSum`"),
            ),
            Wave::QuadReadLane | Wave::QuadReadAcross(_) => Some(lacked_by(SPIRV, "quad operations")),
            Wave::Match | Wave::Combine(_, Scan::MaskedPrefix) => {
                Some(lacked_by(ALL, "`WaveMatch` or `WaveMultiPrefix` operations"))
            }
            Wave::Combine(Combiner::And | Combiner::Or | Combiner::Xor, _) if ty.lane_kind().bits() != 32 => {
                Some(lacked_by(BROWSERS, "bitwise wave operations of this width"))
            }
            _ => None,
        });
    }

    fn of_atomic(&mut self, inst: InstId, op: AtomicOp) -> Option<Need> {
        let (function, kind) = (self.function, self.function.insts[inst].ty.lane_kind());
        let pointer = function.operand(inst, 0);
        if let Some((Op::TexelPointer, _)) = function.definition(pointer) {
            let is_used = function.order().into_iter().any(|user| function.operands(user).contains(&Value::Inst(inst)));
            let is_extreme = matches!(op, AtomicOp::Min | AtomicOp::Max);
            return Some(match op {
                _ if is_used => lacked_by(ALL, "atomic operations on a texture that return the earlier value"),
                _ if kind.is_float() || (kind.bits() == 64 && !is_extreme) => {
                    lacked_by(ALL, "such atomic operation on this texture")
                }
                AtomicOp::Exchange | AtomicOp::CompareExchange => lacked_by(ALL, "atomic exchange on a texture"),
                _ => lacked_by(SPIRV_AND_BROWSERS, "atomic operations on a texture").feature("TEXTURE_ATOMIC"),
            });
        }
        if let Some((Op::Access, access)) = function.definition(pointer)
            && let whole = function.operand(access, 0)
            && let ty = self.module.value_type(function, whole)
            && if matches!(whole, Value::Inst(_)) { self.module.types.pointee(ty) } else { ty }.is_vector()
        {
            self.needs.push(lacked_by(SPIRV, "atomic operations on a component of a vector or matrix"));
        }
        Some(match (op, kind) {
            (AtomicOp::SignedMin | AtomicOp::SignedMax, _) => {
                lacked_by(ALL, "signed minimum or maximum on a byte-address buffer")
            }
            _ if kind.is_float() && matches!(function.root(pointer), Value::Global(_)) => {
                lacked_by(ALL, "atomic operations on a `groupshared` float")
            }
            (AtomicOp::Add | AtomicOp::Exchange, NumberKind::F32) => {
                lacked_by(BROWSERS, "atomic operations on floats").feature("SHADER_FLOAT32_ATOMIC")
            }
            _ if kind.is_float() || kind.bits() == 16 => lacked_by(ALL, "such atomic operation on this type"),
            _ if kind.bits() == 64 => lacked_by(BROWSERS, "64-bit atomics").feature("SHADER_INT64_ATOMIC_ALL_OPS"),
            _ => return None,
        })
    }

    /// naga gives the size of an array texture without its last lane.
    fn takes_layers(&self, user: InstId, size: Value) -> bool {
        let function = self.function;
        let Some((Op::ImageQuery(ImageQuery::Size | ImageQuery::SizeOfLevel), query)) = function.definition(size)
        else {
            return false;
        };
        let last = function.insts[query].ty.lane_count() - 1;
        let is_used = match function.insts[user].op {
            Op::Extract(lane) => lane == u32::from(last),
            _ => true,
        };
        is_used && matches!(self.handle(function.operand(query, 0)), Some(Handle::Image { kind, .. }) if kind.arrayed)
    }

    fn of_image_operation(&self, inst: InstId, image: ImageOp) -> Option<Need> {
        use ImageOperand::*;
        let (module, function, texture) = (self.module, self.function, self.function.operand(inst, 0));
        let Handle::Image { kind, texel } = self.handle(texture)? else { return None };
        let given = |operand| image.operands.position(operand).map(|position| function.operand(inst, position));
        let is_zero = |value| module.constants.splat(value).is_some_and(|number| number.as_f64() == 0.0);
        let is_in_array = |value| function.definition(value).is_some_and(|(_, it)| !function.operands(it).is_empty());
        let is_far = |offset| {
            (0..3).filter_map(|lane| module.constants.lane(offset, lane)).any(|it| !(-8..8).contains(&it.as_i64()))
        };
        let (compares, has_slope) = (given(Compare).is_some(), given(Bias).or(given(GradientX)).is_some());
        let is_depth = function.global_behind(texture).is_some_and(|id| self.compared.contains(&id));
        let sampler = given(Sampler).and_then(|sampler| module.descriptor(function.global_behind(sampler)?));
        Some(match image.kind {
            ImageOpKind::QueryLod => lacked_by(ALL, "way to ask which level would be sampled"),
            ImageOpKind::Sample if !texel.is_float() => {
                lacked_by(ALL, "way to sample a texture of integers; use `Load`")
            }
            _ if compares && !texel.is_float() => lacked_by(ALL, "way to compare against a texture of integers"),
            _ if compares && matches!(kind.dimension, Dimension::D1 | Dimension::D3) => {
                lacked_by(ALL, "depth textures of this shape")
            }
            _ if given(MinLod).is_some() => lacked_by(ALL, "clamp on the level of detail"),
            _ if given(Offsets).is_some() || given(Offset).is_some_and(|it| !matches!(it, Value::Constant(_))) => {
                lacked_by(SPIRV, "any offset but a single constant one")
            }
            _ if given(Offset).is_some_and(is_far) => lacked_by(WGSL, "offsets outside -8 to 7"),
            _ if compares && (has_slope || given(Lod).is_some_and(|lod| !is_zero(lod))) => {
                lacked_by(ALL, "comparing sample with a bias, gradients or a level other than 0")
            }
            _ if sampler.is_some_and(|sampler| sampler.is_comparison != compares) => {
                lacked_by(WGSL, "way to use one sampler both to compare and not to")
                    .help("declare a `SamplerComparisonState` for comparing")
            }
            _ if is_depth && has_slope => {
                lacked_by(WGSL, "bias or gradients for a texture that is also compared against")
            }
            ImageOpKind::Gather { component: 1.. } if is_depth => {
                lacked_by(ALL, "second component in a texture that is compared against")
            }
            ImageOpKind::Gather { .. } if is_depth && !compares => {
                lacked_by(SPIRV, "a plain gather of a texture that is also compared against")
            }
            ImageOpKind::Sample if kind.dimension == Dimension::D1 && (has_slope || given(Offset).is_some()) => {
                lacked_by(WGSL, "bias, gradients or offset for a one-dimensional texture")
            }
            ImageOpKind::Load if is_in_array(texture) => {
                lacked_by(SPIRV, "a `Load` of an array of textures").help("or sample it")
            }
            _ if compares && given(Sampler).is_some_and(is_in_array) => {
                lacked_by(SPIRV, "an array of comparison samplers")
            }
            _ => return None,
        })
    }
}
