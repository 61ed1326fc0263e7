//! What must be declared or found for a function because it may be an entry point.

use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::typed::{FunctionId, Global, GlobalKind, Parameter, ParameterRole};
use crate::language::attributes::Spanned;

/// Gives each `uniform` or resource parameter of an entry point a global, since the host provides it. DXC takes a
/// `uniform` parameter that has a semantic for a stage input instead.
pub(super) fn bind_uniform_parameters(cx: &mut Context, id: FunctionId) {
    let function = &mut cx.program.functions[id];
    let is_entry = function.entry.stage.is_some() || function.name == cx.options.entry.as_deref().unwrap_or("main");
    for parameter in function.parameters.iter_mut().filter(|_| is_entry && function.is_free) {
        let fields = cx.program.types.as_struct(parameter.ty).map_or(&[][..], |definition| &definition.fields);
        let has_semantic = fields
            .iter()
            .map(|field| &field.attributes)
            .chain([&parameter.attributes])
            .any(|own| own.semantic.is_some());
        let is_uniform = parameter.role == ParameterRole::Uniform(None) && !has_semantic;
        if is_uniform || cx.program.types.summary(parameter.ty).has_resource {
            let Parameter { name, span, ty, attributes, .. } = parameter.clone();
            let (order, kind) = (cx.options.matrix_order, GlobalKind::Uniform);
            let global = Global { name, span, ty, order, kind, attributes, uses: Default::default() };
            parameter.role = ParameterRole::Uniform(Some(cx.program.globals.push(global)));
        }
    }
}

/// Finds the function that each `patchconstantfunc` names. This runs last, since it may be defined anywhere.
pub(in crate::front::check) fn resolve_patch_constant_functions(cx: &mut Context) {
    for id in cx.declarations.functions.handles() {
        if let Some(Spanned { value: name, span }) = cx.declarations.functions[id].patch_constant_function.take() {
            cx.program.functions[id].entry.patch_constant_function = function_named(cx, &name, span);
        }
    }
}

fn function_named(cx: &mut Context, name: &str, span: Span) -> Option<Spanned<FunctionId>> {
    let defined = || cx.program.functions.iter().filter(|(_, function)| function.is_free && function.body.is_some());
    let found = defined().rfind(|(_, function)| function.name == name).map(|(value, _)| Spanned { value, span });
    if found.is_none() {
        let names = defined().map(|(_, function)| function.name.as_str());
        cx.reporter
            .reports()
            .error(span, format!("cannot find the patch-constant function `{name}`"))
            .suggest(name, names);
    }
    found
}
