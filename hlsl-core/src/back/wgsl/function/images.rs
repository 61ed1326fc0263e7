//! Spells sampling, gathering, reading, writing and measuring textures.

use super::Writer;
use crate::back::wgsl::expression::Expression;
use crate::gpu::number::NumberKind;
use crate::gpu::operation::ImageQuery;
use crate::gpu::resource::TextureKind;
use crate::ir::{Handle, ImageOp, ImageOpKind, ImageOperand, Type, Value};

impl Writer<'_, '_> {
    fn kind_of(&self, texture: Value) -> TextureKind {
        let Some(Handle::Image { kind, .. }) = self.out.ir.types.as_handle(self.type_of(texture)) else {
            unreachable!("a texture")
        };
        kind
    }

    /// The coordinate, and then the layer of an array texture, which WGSL takes as an integer of its own.
    pub(super) fn texel_address(&mut self, texture: Value, coordinate: Value) -> Vec<Expression> {
        let (kind, ty) = (self.kind_of(texture), self.type_of(coordinate));
        if !kind.arrayed {
            return vec![self.value(coordinate)];
        }
        let (whole, lanes) = (self.arguments(&[coordinate]).remove(0), usize::from(kind.dimension.coordinates()));
        let mut layer = whole.followed_by(&format!(".{}", &"xyzw"[lanes..=lanes]));
        if ty.lane_kind().is_float() {
            layer = Expression::call("u32", &[Expression::call("round", &[layer])]);
        }
        vec![whole.followed_by(&format!(".{}", &"xyzw"[..lanes])), layer]
    }

    pub(super) fn image_operation(&mut self, op: ImageOp, operands: &[Value]) -> Expression {
        use ImageOperand::*;
        let given = |operand| op.operands.position(operand).map(|position| operands[position]);
        let descriptor = self.function.global_behind(operands[0]).and_then(|id| self.out.ir.descriptor(id));
        let is_depth = descriptor.is_some_and(|descriptor| descriptor.is_depth == Some(true));
        let compares = op.operands.has(Compare);
        // A comparison can only be at level 0, which is part of the function's name.
        let level = given(Lod).filter(|_| !compares);
        let name = match op.kind {
            ImageOpKind::Load => "textureLoad",
            ImageOpKind::Store => "textureStore",
            ImageOpKind::Gather { .. } if compares => "textureGatherCompare",
            ImageOpKind::Gather { .. } => "textureGather",
            _ if compares && op.operands.has(Lod) => "textureSampleCompareLevel",
            _ if compares => "textureSampleCompare",
            _ if level.is_some() => "textureSampleLevel",
            _ if op.operands.has(Bias) => "textureSampleBias",
            _ if op.operands.has(GradientX) => "textureSampleGrad",
            _ => "textureSample",
        };
        if op.takes_derivatives() {
            self.allow_derivatives_in_branches();
        }
        let mut arguments = Vec::new();
        if let (ImageOpKind::Gather { component }, false) = (op.kind, is_depth) {
            arguments.push(Expression::primary(component.to_string()));
        }
        arguments.push(self.value(operands[0]));
        arguments.extend(given(Sampler).map(|sampler| self.value(sampler)));
        arguments.extend(self.texel_address(operands[0], operands[1]));
        if let Some(level) = level {
            // A depth texture is sampled only at a whole level.
            let is_whole = is_depth && op.kind == ImageOpKind::Sample;
            let level = if is_whole { self.arguments(&[level]) } else { self.values(&[level]) };
            arguments.extend(if is_whole {
                vec![Expression::call("i32", &[Expression::call("round", &level)])]
            } else {
                level
            });
        }
        for operand in [Texel, Compare, Bias, GradientX, GradientY, Sample, Offset] {
            arguments.extend(given(operand).map(|value| self.value(value)));
        }
        let call = Expression::call(name, &arguments);
        if is_depth && !compares && matches!(op.kind, ImageOpKind::Sample | ImageOpKind::Load) {
            return Expression::primary(format!("vec4f({call}, 0.0f, 0.0f, 1.0f)"));
        }
        call
    }

    pub(super) fn image_query(&mut self, query: ImageQuery, ty: Type, operands: &[Value]) -> Expression {
        let arguments = self.values(operands);
        let answer = match query {
            ImageQuery::Levels => Expression::call("textureNumLevels", &arguments),
            ImageQuery::Samples => Expression::call("textureNumSamples", &arguments),
            ImageQuery::Size | ImageQuery::SizeOfLevel => Expression::call("textureDimensions", &arguments),
        };
        if ty.is_vector() && self.kind_of(operands[0]).arrayed {
            let layers = Expression::call("textureNumLayers", &arguments[..1]);
            return Expression::call(&self.out.ty(ty.with_kind(NumberKind::U32)), &[answer, layers]);
        }
        answer
    }
}
