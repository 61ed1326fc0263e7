//! Generates a plain Rust function for each item of `functions(...)`, which runs the HLSL function on the CPU.
//!
//! The shader takes its arguments tightly packed. Where the module already has a Rust struct for a type, under whatever
//! layout, the function takes that struct and copies it scalar by scalar.

use hlsl_core::reflect::{self, Data, DataKind, Reflection, Scalar};
use hlsl_core::{Pipeline, Shader};

use super::code::{self, Code, lines, list, string};
use super::entries::source_map;
use super::names::{Namespace, documentation};
use super::structs::Structs;
use super::types::array;
use super::values::Values;
use crate::arguments::Function;

/// A parameter or result, with the type that Rust passes it as.
struct Passed<'a> {
    argument: &'a reflect::Argument,
    host: Data,
}

pub(super) struct Plan<'a> {
    name: &'a str,
    function: &'a reflect::Function,
    shader: &'a Shader,
    parameters: Vec<Passed<'a>>,
    result: Option<Passed<'a>>,
}

/// Chooses the types of every function, and names the structs that only they need.
pub(super) fn plan<'a>(
    pipeline: &'a Pipeline,
    asked: &'a [Function],
    structs: &mut Structs,
    types: &mut Namespace,
) -> Vec<Plan<'a>> {
    let (reflection, mut plans) = (&pipeline.reflection, Vec::new());
    for ((function, shader), asked) in reflection.functions.iter().zip(&pipeline.functions).zip(asked) {
        function.push_constants.iter().for_each(|data| structs.add_argument(data, "Push", types));
        let mut pass = |argument: &'a reflect::Argument| {
            let host = host_form(reflection, structs, &argument.data);
            structs.add_argument(&host, "Argument", types);
            Passed { argument, host }
        };
        let (parameters, result) =
            (function.parameters.iter().map(&mut pass).collect(), function.result.as_ref().map(pass));
        plans.push(Plan { name: &asked.name, function, shader, parameters, result });
    }
    plans
}

/// `data` with a struct that already has a Rust name in place of its own, if there is one, and with no gaps in arrays.
fn host_form(reflection: &Reflection, structs: &Structs, data: &Data) -> Data {
    let mut host = data.clone();
    match &mut host.kind {
        DataKind::Array { element, length, stride, .. } => {
            **element = host_form(reflection, structs, element);
            (*stride, host.size) = (element.size, element.size * *length);
        }
        DataKind::Struct(index) => {
            let mut named = (0..reflection.structs.len()).filter(|&other| structs.has_name(other));
            *index = named.find(|&other| are_one_struct(reflection, *index, other)).unwrap_or(*index);
            host.size = reflection.structs[*index].size;
        }
        _ => {}
    }
    host
}

/// Whether the two differ in nothing but their layout.
fn are_one_struct(reflection: &Reflection, a: usize, b: usize) -> bool {
    let (a, b) = (&reflection.structs[a], &reflection.structs[b]);
    let is_alike = |(a, b): (&reflect::Member, &reflect::Member)| {
        let holds_alike = match (&a.data.innermost().kind, &b.data.innermost().kind) {
            (DataKind::Struct(a), DataKind::Struct(b)) => are_one_struct(reflection, *a, *b),
            _ => true,
        };
        a.name == b.name && reflection.type_name(&a.data) == reflection.type_name(&b.data) && holds_alike
    };
    a.name == b.name && a.members.len() == b.members.len() && a.members.iter().zip(&b.members).all(is_alike)
}

/// Appends the bytes to copy between two layouts of one type: their offset in each, and their count.
fn add_runs(reflection: &Reflection, [host, shader]: [&Data; 2], [ours, theirs]: [u32; 2], runs: &mut Vec<[u32; 3]>) {
    let mut add = |ours: u32, theirs: u32, count: u32| match runs.last_mut() {
        Some([a, b, known]) if (*a + *known, *b + *known) == (ours, theirs) => *known += count,
        _ => runs.push([ours, theirs, count]),
    };
    match (&host.kind, &shader.kind) {
        _ if host == shader => add(ours, theirs, host.size),
        (DataKind::Struct(a), DataKind::Struct(b)) => {
            for (a, b) in reflection.structs[*a].members.iter().zip(&reflection.structs[*b].members) {
                add_runs(reflection, [&a.data, &b.data], [ours + a.offset, theirs + b.offset], runs);
            }
        }
        (DataKind::Array { element: a, length, stride, .. }, DataKind::Array { element: b, stride: other, .. }) => {
            for index in 0..*length {
                add_runs(reflection, [a, b], [ours + index * stride, theirs + index * other], runs);
            }
        }
        (&DataKind::Matrix { scalar, rows, columns, .. }, _) => {
            for (row, column) in (0..rows.into()).flat_map(|row| (0..columns.into()).map(move |column| (row, column))) {
                let offset = |data: &Data| match data.kind {
                    DataKind::Matrix { row_major: true, stride, .. } => row * stride + column * scalar.size(),
                    DataKind::Matrix { stride, .. } => column * stride + row * scalar.size(),
                    _ => 0,
                };
                add(ours + offset(host), theirs + offset(shader), scalar.size());
            }
        }
        _ => add(ours, theirs, host.size.min(shader.size)),
    }
}

pub(super) struct Generator<'a, 'm> {
    pub reflection: &'a Reflection,
    pub structs: &'a Structs<'m>,
    pub values: &'a mut Values<'m>,
}

impl Generator<'_, '_> {
    pub fn items(mut self, plans: &[Plan]) -> Code {
        let functions = lines(plans.iter().map(|plan| self.function(plan)));
        if plans.is_empty() { functions } else { format!("__hlsl::__if_cpu! {{ {functions} }}") }
    }

    fn function(&mut self, plan: &Plan) -> Code {
        let name = self.values.claim_value(plan.name);
        let mut locals = Namespace::with(&["__call", "__FUNCTION"]);
        let mut local =
            |name: &str| locals.claim_beside(if name.is_empty() { "this" } else { name }, self.values.value_names());
        let [mut parameters, mut result, mut before, mut after] = [const { Code::new() }; 4];
        for set in &plan.function.sets {
            let local = local(&format!("set{set}"));
            parameters += &format!("{local}: &self::Set{set}<__hlsl::Cpu>,");
            before += &format!("__call.set({local});");
        }
        if let Some(data) = &plan.function.push_constants {
            let local = local("push_constants");
            parameters += &format!("{local}: &{},", self.structs.rust_type(data).code);
            before += &format!("__call.push({local});");
        }
        for (index, passed) in plan.parameters.iter().enumerate() {
            let (local, ty) = (local(&passed.argument.name), self.natural_type(&passed.host));
            let (ty, value) = match passed.host.kind {
                _ if passed.argument.is_written => (format!("&mut {ty}"), format!("(*{local})")),
                DataKind::Matrix { .. } => (format!("impl __hlsl::Into<{ty}>"), format!("{local}.into()")),
                _ => (ty, local.clone()),
            };
            parameters += &format!("{local}: {ty},");
            before += &self.pass(passed, &convert(&passed.host, value, "__hlsl::Bool::new"));
            if passed.argument.is_written {
                after += &format!("*{local} = {};", self.take(passed, index));
            }
        }
        if let Some(passed) = &plan.result {
            result = format!("-> {}", self.natural_type(&passed.host));
            before += &self.pass(passed, "__hlsl::zeroed()");
            after += &self.take(passed, plan.parameters.len());
        }
        let (label, words, map) =
            (&plan.function.name, code::words(&plan.shader.words), source_map(&plan.shader.source_map));
        let ours = format!("Runs HLSL's `{label}` on the CPU. It panics with a report at the first fault.");
        let (docs, label) = (documentation(plan.function.documentation.as_deref(), &ours), string(label));
        format!(
            "{docs} #[track_caller] pub fn {name}({parameters}) {result} {{
                static __FUNCTION: __hlsl::CpuFunction = __hlsl::CpuFunction::new({label}, &const {{ {words} }}, {map});
                let mut __call = __hlsl::CpuCall::new();
                {before}
                __call.run(&__FUNCTION);
                {after}
            }}"
        )
    }

    fn pass(&self, passed: &Passed, value: &str) -> Code {
        let (ty, runs) = (self.stored_type(&passed.host), self.runs(passed));
        format!("__call.pass::<{ty}>(&{value}, {}, {}, {runs});", passed.argument.address, passed.argument.data.size)
    }

    fn take(&self, passed: &Passed, index: usize) -> Code {
        let (ty, runs) = (self.stored_type(&passed.host), self.runs(passed));
        convert(&passed.host, format!("__call.take::<{ty}>({index}, {runs})"), "__hlsl::Bool::get")
    }

    fn runs(&self, passed: &Passed) -> Code {
        let mut runs = Vec::new();
        add_runs(self.reflection, [&passed.host, &passed.argument.data], [0, 0], &mut runs);
        format!("&[{}]", list(runs.iter().map(|run| format!("{run:?}"))))
    }

    /// The type that a caller sees.
    fn natural_type(&self, data: &Data) -> Code {
        self.rust_type(data, "bool")
    }

    /// The same with `Bool` for `bool`, so that it is plain bytes.
    fn stored_type(&self, data: &Data) -> Code {
        self.rust_type(data, "__hlsl::Bool")
    }

    fn rust_type(&self, data: &Data, boolean: &str) -> Code {
        match (&data.kind, data.enumeration) {
            (_, Some(index)) => self.values.enum_path(index, 0),
            (DataKind::Scalar(Scalar::Bool), _) => boolean.into(),
            (&DataKind::Vector(Scalar::Bool, length), _) => array(boolean, length.into()),
            (DataKind::Array { element, length, .. }, _) => array(&self.rust_type(element, boolean), *length),
            _ => self.structs.rust_type(data).code,
        }
    }
}

/// Applies `function` to each `bool` of `value`, to go between the type that a caller sees and the stored one.
fn convert(data: &Data, value: Code, function: &str) -> Code {
    let innermost = data.innermost();
    let has_bools = matches!(innermost.kind, DataKind::Scalar(Scalar::Bool) | DataKind::Vector(Scalar::Bool, _));
    match &data.kind {
        _ if !has_bools || innermost.enumeration.is_some() => value,
        DataKind::Array { element, .. } => format!("{value}.map(|it| {})", convert(element, "it".into(), function)),
        DataKind::Vector(..) => format!("{value}.map({function})"),
        _ => format!("{function}({value})"),
    }
}
