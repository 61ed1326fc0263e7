//! Spells ray queries, which are an extension of wgpu.

use super::Writer;
use crate::back::wgsl::expression::Expression;
use crate::back::wgsl::statement::Statement;
use crate::gpu::operation::{HitProperty, RayQueryOp};
use crate::ir::{GlobalId, Value};

/// What a candidate's `kind` is for a procedural primitive.
const BOUNDING_BOX: &str = "3u";

impl Writer<'_, '_> {
    /// Gives the query's variable. A second one keeps its ray, which WGSL cannot ask the query for.
    pub(super) fn declare_query(&mut self, query: GlobalId) -> Expression {
        let name = self.globals.names[&query].clone();
        self.ray_descriptions.entry(query).or_insert_with(|| {
            let ray = self.out.names.unique("ray");
            self.out.extensions.insert("wgpu_ray_query");
            self.variables
                .extend([format!("var {name}: ray_query"), format!("var {ray}: RayDesc")].map(Statement::Line));
            ray
        });
        name
    }

    /// The pointer to the query, and its ray.
    fn query(&mut self, handle: Value) -> (Expression, Expression) {
        let pointer = self.value(handle).prefixed("&");
        let query = self.function.global_behind(handle).expect("a query is traced to its variable");
        (pointer, Expression::primary(&self.ray_descriptions[&query]))
    }

    pub(super) fn step_query(&mut self, op: RayQueryOp, operands: &[Value]) {
        let (query, ray) = self.query(operands[0]);
        let call = match (op, &self.values(&operands[1..])[..]) {
            (RayQueryOp::Start, [scene, flags, mask, origin, near, direction, far]) => {
                let parts = [flags, mask, near, far, origin, direction].map(Clone::clone);
                self.line(format!("{ray} = {}", Expression::call("RayDesc", &parts)));
                Expression::call("rayQueryInitialize", &[query, scene.clone(), ray])
            }
            (RayQueryOp::CommitProcedural, [distance]) => {
                Expression::call("rayQueryGenerateIntersection", &[query, distance.clone()])
            }
            (RayQueryOp::CommitTriangle, _) => Expression::call("rayQueryConfirmIntersection", &[query]),
            _ => Expression::call("rayQueryTerminate", &[query]),
        };
        self.line(call.text);
    }

    pub(super) fn ask_query(&mut self, op: RayQueryOp, handle: Value) -> Expression {
        let (query, ray) = self.query(handle);
        let (hit, property) = match op {
            RayQueryOp::Proceed => return Expression::call("rayQueryProceed", &[query]),
            RayQueryOp::Flags => return ray.followed_by(".flags"),
            RayQueryOp::TMin => return ray.followed_by(".tmin"),
            RayQueryOp::WorldOrigin => return ray.followed_by(".origin"),
            RayQueryOp::WorldDirection => return ray.followed_by(".dir"),
            RayQueryOp::Candidate(property) => {
                (Expression::call("rayQueryGetCandidateIntersection", &[query]), property)
            }
            RayQueryOp::Committed(property) => {
                (Expression::call("rayQueryGetCommittedIntersection", &[query]), property)
            }
            other => unreachable!("{other:?} is no question"),
        };
        let in_object_space = |vector: &str| {
            Expression::infix(
                &hit.followed_by(".world_to_object"),
                "*",
                &Expression::primary(format!("vec4f({ray}.{vector})")),
            )
        };
        hit.followed_by(match property {
            HitProperty::Kind if matches!(op, RayQueryOp::Candidate(_)) => {
                return Expression::primary(format!("u32({hit}.kind == {BOUNDING_BOX})"));
            }
            HitProperty::ObjectOrigin => return in_object_space("origin, 1.0f"),
            HitProperty::ObjectDirection => return in_object_space("dir, 0.0f"),
            HitProperty::Kind => ".kind",
            HitProperty::T => ".t",
            HitProperty::InstanceIndex => ".instance_index",
            HitProperty::InstanceId => ".instance_custom_data",
            HitProperty::HitGroupOffset => ".sbt_record_offset",
            HitProperty::GeometryIndex => ".geometry_index",
            HitProperty::PrimitiveIndex => ".primitive_index",
            HitProperty::ObjectToWorld => ".object_to_world",
            HitProperty::WorldToObject => ".world_to_object",
            HitProperty::Barycentrics => ".barycentrics",
            HitProperty::IsFrontFace => ".front_face",
        })
    }
}
