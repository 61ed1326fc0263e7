//! The IR as text, for `--dump=ir` and for tests. Values and labels are numbered in order of appearance.

use std::fmt::Write;

use super::{
    ConstantId, ConstantKind, ConstructKind, Function, Handle, InstId, Label, Module, Op, Precision, Space, Type,
    TypeKind, Value,
};
use crate::gpu::hints::LoopHint;

/// The globals, and every function that has a body.
pub(crate) fn print(module: &Module) -> String {
    let functions = module.functions.iter().filter(|(_, function)| !function.body.is_empty());
    functions.fold(print_globals(module), |text, (_, function)| text + "\n" + &print_function(module, function))
}

pub(crate) fn print_globals(module: &Module) -> String {
    let mut text = String::new();
    for (_, global) in module.globals.iter() {
        let space = match &global.space {
            Space::Resource(_) => "resource".into(),
            Space::Specialization { id, .. } => format!("specialization({id})"),
            Space::Table(_) => "table".into(),
            Space::Input(_) => "input".into(),
            Space::Output(_) => "output".into(),
            other => format!("{other:?}").to_lowercase(),
        };
        _ = write!(text, "{space} @{}: {}", global.name, type_name(module, global.ty));
        if let Space::Resource(descriptor) = &global.space
            && let Some(stored) = descriptor.stored
        {
            _ = write!(text, ", stored as {}", type_name(module, stored));
        }
        text.push('\n');
    }
    text
}

pub(crate) fn print_function(module: &Module, function: &Function) -> String {
    let mut printer = Printer {
        module,
        function,
        text: String::new(),
        values: Names::new(function.insts.len()),
        labels: Names::new(function.constructs.len()),
        locals: Names::new(function.locals.len()),
    };
    printer.region(&function.body, 1);
    let parameters: Vec<_> = function.parameters.iter().map(|ty| type_name(module, *ty)).collect();
    let mark = if function.noinline.is_some() { "[noinline] " } else { "" };
    let mut text =
        format!("{mark}fn {}({}) -> {} {{\n", function.name, parameters.join(", "), type_name(module, function.result));
    for (number, local) in printer.locals.order.iter().enumerate() {
        let _ = writeln!(text, "  local ${number}: {}", type_name(module, function.locals[super::LocalId(*local)].ty));
    }
    text + &printer.text + "}\n"
}

pub(crate) fn type_name(module: &Module, ty: Type) -> String {
    match module.types.kind(ty) {
        TypeKind::Void => "void".into(),
        TypeKind::Scalar(kind) => kind.to_string(),
        TypeKind::Vector(kind, count) => format!("{kind}x{count}"),
        TypeKind::Matrix { row, rows } => format!("{}x{rows}", type_name(module, row)),
        TypeKind::Array { element, length: Some(length) } => format!("[{}; {length}]", type_name(module, element)),
        TypeKind::Array { element, length: None } => format!("[{}]", type_name(module, element)),
        TypeKind::Struct(id) => module.types.structs[id].name.clone(),
        TypeKind::Pointer(pointee) => format!("*{}", type_name(module, pointee)),
        TypeKind::Handle(Handle::Image { kind, texel }) => format!("{}<{texel}>", kind.name()),
        TypeKind::Handle(Handle::Buffer { kind, contents }) => {
            format!("{}<{}>", kind.name(), type_name(module, contents))
        }
        TypeKind::Raw(id) => format!("raw{}", id.0),
        TypeKind::Handle(other) => format!("{other:?}"),
    }
}

/// Numbers handles as they are first met.
struct Names {
    numbers: Vec<Option<usize>>,
    order: Vec<u32>,
}

impl Names {
    fn new(count: usize) -> Self {
        Self { numbers: vec![None; count], order: Vec::new() }
    }

    fn of(&mut self, handle: u32) -> usize {
        *self.numbers[handle as usize].get_or_insert_with(|| {
            self.order.push(handle);
            self.order.len() - 1
        })
    }
}

struct Printer<'m> {
    module: &'m Module,
    function: &'m Function,
    text: String,
    values: Names,
    labels: Names,
    locals: Names,
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, line: &str) {
        let _ = writeln!(self.text, "{}{}", "  ".repeat(depth), line.trim_end());
    }

    fn region(&mut self, region: &[InstId], depth: usize) {
        for &inst in region {
            match self.function.insts[inst].op.construct() {
                Some(label) => self.construct(inst, label, depth),
                None => self.instruction(inst, depth),
            }
        }
    }

    fn instruction(&mut self, inst: InstId, depth: usize) {
        let data = self.function.insts[inst];
        let result = if data.ty == Type::VOID { String::new() } else { self.definitions(&[inst]) + " = " };
        let precision = match data.precision {
            Precision::Default => "",
            Precision::Relaxed => "relaxed ",
            Precision::Precise => "precise ",
        };
        let line = format!("{result}{precision}{} {}", self.operation(data.op), self.operands(inst));
        self.line(depth, &line);
    }

    fn construct(&mut self, inst: InstId, label: Label, depth: usize) {
        let construct = &self.function.constructs[label];
        let mut head = self.definitions(&construct.results);
        head += if head.is_empty() { "" } else { " = " };
        head += &self.operation(self.function.insts[inst].op);
        if !construct.parameters.is_empty() {
            head += &format!(" {} =", self.definitions(&construct.parameters));
        }
        head += &format!(" {}", self.operands(inst));
        self.line(depth, &format!("{} {{", head.trim_end()));
        for (index, region) in construct.regions.iter().enumerate() {
            match &construct.kind {
                ConstructKind::Switch { cases, .. } => {
                    let values = cases[index].values.iter().map(|value| value.to_string());
                    let values: Vec<_> = values.chain(cases[index].is_default.then(|| "default".into())).collect();
                    self.line(depth, &format!("case {}:", values.join(", ")));
                }
                _ if index > 0 => self.line(depth, "} else {"),
                _ => {}
            }
            self.region(region, depth + 1);
        }
        self.line(depth, "}");
    }

    fn definitions(&mut self, insts: &[InstId]) -> String {
        let define = |inst: &InstId| {
            format!("%{}: {}", self.values.of(inst.0), type_name(self.module, self.function.insts[*inst].ty))
        };
        insts.iter().map(define).collect::<Vec<_>>().join(", ")
    }

    fn operation(&mut self, op: Op) -> String {
        match op {
            Op::Unary(op) => format!("{op:?}"),
            Op::Binary(op) => format!("{op:?}"),
            Op::Math(op) => format!("{op:?}"),
            Op::Command(op) => format!("{op:?}"),
            Op::Terminate(op) => format!("{op:?}"),
            Op::Image(image) => format!("{}{:?}", if image.sparse { "Sparse" } else { "Image" }, image.kind),
            Op::Descriptor(global) => format!("Descriptor @{}", self.module.globals[global].name),
            Op::Call(function) => format!("Call {}", self.module.functions[function].name),
            Op::Printf(format) => format!("Printf {:?}", self.module.strings[format]),
            Op::DebugAddress(variable) => format!("DebugAddress {}", self.module.variables[variable].name),
            Op::DebugValue(variable) => format!("DebugValue {}", self.module.variables[variable].name),
            Op::If(label) => format!("If #{}", self.labels.of(label.0)),
            Op::Switch(label) => format!("Switch #{}", self.labels.of(label.0)),
            Op::Loop(label) => match self.function.constructs[label].kind {
                ConstructKind::Loop(LoopHint::Unroll) => format!("Loop [unroll] #{}", self.labels.of(label.0)),
                _ => format!("Loop #{}", self.labels.of(label.0)),
            },
            Op::Block(label) => format!("Block #{}", self.labels.of(label.0)),
            Op::Exit(label) => format!("Exit #{}", self.labels.of(label.0)),
            Op::Continue(label) => format!("Continue #{}", self.labels.of(label.0)),
            other => format!("{other:?}"),
        }
    }

    fn operands(&mut self, inst: InstId) -> String {
        let operand = |value: &Value| match *value {
            Value::Inst(inst) => format!("%{}", self.values.of(inst.0)),
            Value::Parameter(index) => format!("p{index}"),
            Value::Constant(constant) => constant_text(self.module, constant),
            Value::Local(local) => format!("${}", self.locals.of(local.0)),
            Value::Global(global) => format!("@{}", self.module.globals[global].name),
            Value::Literal(literal) => format!("!{literal}"),
        };
        self.function.operands(inst).iter().map(operand).collect::<Vec<_>>().join(", ")
    }
}

fn constant_text(module: &Module, constant: ConstantId) -> String {
    match &module.constants.list[constant].kind {
        ConstantKind::Number(number) => number.to_string(),
        ConstantKind::Composite(parts) => {
            format!("({})", parts.iter().map(|part| constant_text(module, *part)).collect::<Vec<_>>().join(", "))
        }
        ConstantKind::Zero => "zero".into(),
        ConstantKind::Undefined => "undefined".into(),
    }
}
