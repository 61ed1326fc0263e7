//! The interface of a function that the host calls by itself: where its arguments and its result lie.
//!
//! Each has a fixed device address, so a call takes no binding and no push constant away from the function.

use std::rc::Rc;

use super::layout::{Layouts, Rule};
use crate::base::diagnostic::Reports;
use crate::front::typed::{FunctionId, Program};
use crate::gpu::layout::{Layout, MatrixOrder};
use crate::language::types::{Object, Type, TypeKind};

pub(crate) struct HostCall {
    pub function: FunctionId,
    pub parameters: Vec<Passed>,
    pub result: Option<Passed>,
}

/// An argument or a result.
pub(crate) struct Passed {
    pub ty: Type,
    pub layout: Rc<Layout>,
    pub address: u64,
}

impl HostCall {
    /// Reports each parameter that is not plain data.
    pub fn new(program: &Program, function: FunctionId, layouts: &mut Layouts, reports: &mut Reports) -> Option<Self> {
        let (source, types) = (&program.functions[function], &program.types);
        let mut addresses = (1..).map(|index: u64| index << 32);
        let mut pass = |ty: Type, span| {
            let summary = types.summary(ty);
            let is_data = match types.kind(types.innermost(ty)) {
                TypeKind::Object(object) => matches!(object, Object::BufferPointer { .. }),
                _ => !summary.has_resource && !summary.has_ray_query,
            };
            if !is_data || matches!(types.kind(ty), TypeKind::Array { length: None, .. }) {
                reports
                    .error(
                        span,
                        format!("Rust cannot call `{}`, since it cannot pass a `{}`", source.name, types.name(ty)),
                    )
                    .help("call it from a function that passes a global for that, and name that function instead");
                return None;
            }
            Some(Passed {
                ty,
                layout: layouts.of(ty, MatrixOrder::default(), Rule::Scalar),
                address: addresses.next()?,
            })
        };
        let parameters = source.parameters.iter().map(|it| pass(it.ty, it.span)).collect::<Option<_>>()?;
        let result = if source.result == Type::VOID { None } else { Some(pass(source.result, source.span)?) };
        Some(Self { function, parameters, result })
    }
}
