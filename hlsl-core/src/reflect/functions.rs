//! Finds the functions that the host asks to call, and describes what each takes and gives.

use super::declarations::Declarations;
use super::structs::Describer;
use super::{Data, merge};
use crate::base::diagnostic::Reports;
use crate::base::order::Order;
use crate::base::source::Span;
use crate::base::symbol::Symbols;
use crate::front::syntax::ast;
use crate::front::typed::{FunctionId, Program};
use crate::gpu::resource::DescriptorPlace;
use crate::interface::calls::{HostCall, Passed};
use crate::interface::resources::Interface;
use crate::language::types::Direction;
use crate::options::FunctionRequest;

/// A function that the host can call, on the CPU.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct Function {
    pub name: String,
    pub documentation: Option<String>,
    pub parameters: Vec<Argument>,
    pub result: Option<Argument>,
    /// The numbers of the sets that it uses, in order.
    pub sets: Vec<u32>,
    pub push_constants: Option<Data>,
}

/// A parameter or a result, which lies at a device address.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct Argument {
    pub name: String,
    pub data: Data,
    pub address: u64,
    pub is_written: bool,
}

/// Finds the function that each request means.
pub(crate) fn find_functions(
    requests: &[FunctionRequest],
    syntax: &[ast::Decl],
    program: &Program,
    symbols: &Symbols,
    reports: &mut Reports,
) -> Vec<FunctionId> {
    let declared = Declarations::new(syntax, symbols).functions;
    let named = |name: &str| -> Vec<FunctionId> {
        let definitions = || declared.iter().filter(|it| it.is_named(name));
        let functions = program.functions.iter();
        let same = functions
            .filter(|(_, function)| definitions().any(|it| it.span == function.span && it.name == function.name));
        same.map(|(id, _)| id).collect()
    };
    let mut found = Vec::new();
    for (index, request @ FunctionRequest { name, .. }) in requests.iter().enumerate() {
        if request.parameters.is_some() {
            // A conversion of an argument may call a function too, but before this one.
            let caller = named(&FunctionRequest::caller(index));
            match caller.first().and_then(|&id| program.functions[id].uses.calls.last()) {
                Some(call) => found.push(call.value),
                None => _ = reports.error(Span::NONE, format!("`{name}` is not a function that the shader defines")),
            }
            continue;
        }
        match named(name)[..] {
            [only] => found.push(only),
            [] => {
                let known: Vec<_> = declared
                    .iter()
                    .map(|it| [&it.path[..], std::slice::from_ref(&it.name)].concat().join("::"))
                    .collect();
                let report = reports.error(Span::NONE, format!("there is no function `{name}`"));
                report.suggest(name, known.iter().map(String::as_str));
                report.help("a template is named with the types of its parameters, as in `twice<int>(int)`");
            }
            [first, ..] => {
                let function = &program.functions[first];
                let types: Vec<_> = function.declared_parameters().iter().map(|it| program.types.name(it.ty)).collect();
                reports
                    .error(function.span, format!("`{name}` is overloaded"))
                    .help(format!("name one by its signature, as in `{name}({})`", types.join(", ")));
            }
        }
    }
    found
}

impl Describer<'_, '_> {
    /// Describes a call. The module's sets must already hold each resource that it uses, since asking for a function
    /// changes no set.
    pub(super) fn function(
        &mut self,
        call: &HostCall,
        interface: &Interface,
        bound: &super::builder::Bindings,
        reports: &mut Reports,
    ) -> Function {
        let source = &self.program.functions[call.function];
        let (mut sets, mut push_constants) = (Vec::new(), None);
        for id in interface.used(self.program, &self.program.reach(&[call.function])) {
            let declared = &interface.resources[id];
            if let Some(slot) = declared.slot() {
                let resource = self.resource(declared, interface);
                let mut known = bound.get(&slot).into_iter().flat_map(|binding| &binding.descriptor.resources);
                if !known
                    .any(|known| known.name == resource.name && merge::agree(&self.table.structs, known, &resource))
                {
                    let message =
                        format!("`{}` uses `{}`, which the module's sets do not hold", source.name, declared.name);
                    reports
                        .error(source.span, message)
                        .help("add `keep_unused = true`, or name the function in a `header` module");
                }
                sets.push(slot.set);
            } else if declared.place == DescriptorPlace::PushConstant {
                let mut data = self.block(declared);
                self.table.pad(&mut data, 4);
                push_constants = Some(data);
            }
        }
        sets.order();
        sets.dedup();
        let mut argument = |passed: &Passed, name: &str, is_written| Argument {
            name: name.into(),
            data: self.data(passed.ty, &passed.layout, name),
            address: passed.address,
            is_written,
        };
        let parameters = source.parameters.iter().zip(&call.parameters);
        let parameters =
            parameters.map(|(it, passed)| argument(passed, &it.name, it.direction != Direction::In)).collect();
        let result = call.result.as_ref().map(|passed| argument(passed, "Output", true));
        let documentation = self.sources.documentation(source.span);
        Function { name: source.name.clone(), documentation, parameters, result, sets, push_constants }
    }
}
