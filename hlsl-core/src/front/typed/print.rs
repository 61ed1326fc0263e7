//! The checked program in a notation like HLSL, with every conversion spelled out, for `--dump=typed` and tests.

use super::{
    Block, Body, Direction, ExprId, ExprKind, Function, Global, GlobalKind, LocalId, Loop, Program, Stmt, StmtKind,
    SwitchCase,
};
use crate::base::symbol::Symbols;
use crate::gpu::number::{BinaryOp, UnaryOp};
use crate::language::types::{Shape, Type};

pub(crate) fn print(program: &Program, symbols: &Symbols) -> String {
    let mut printer = Printer { program, symbols, body: None, text: String::new(), indent: 0 };
    program.globals.iter().for_each(|(_, global)| printer.global(global));
    program.functions.iter().for_each(|(_, function)| printer.function(function));
    printer.text
}

struct Printer<'a> {
    program: &'a Program,
    symbols: &'a Symbols,
    body: Option<&'a Body>,
    text: String,
    indent: usize,
}

/// Text that is still to be written. Expressions nest without bound, so they are printed from a stack.
enum Piece {
    Text(String),
    Operand(ExprId),
}

impl<'a> Printer<'a> {
    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "  ".repeat(self.indent));
    }

    fn type_name(&self, ty: Type) -> String {
        self.program.types.name(ty)
    }

    fn global(&mut self, global: &Global) {
        let (kind, initializer) = match global.kind {
            GlobalKind::Static { initializer, is_const } => {
                (if is_const { "static const" } else { "static" }, initializer)
            }
            GlobalKind::GroupShared => ("groupshared", None),
            GlobalKind::Uniform => ("uniform", None),
            GlobalKind::Block => ("block", None),
            GlobalKind::PushConstant => ("push constant", None),
            GlobalKind::ShaderRecord => ("shader record", None),
            GlobalKind::SpecializationConstant { .. } => ("specialization constant", None),
            GlobalKind::InClass(variable) => ("in a storage class", variable.initializer),
            GlobalKind::BuiltinInput(_) | GlobalKind::BuiltinOutput(_) => ("built-in", None),
        };
        self.line(&format!(
            "{kind} {} {}{};",
            self.type_name(global.ty),
            global.name,
            self.optional(" = ", initializer)
        ));
    }

    fn function(&mut self, function: &'a Function) {
        let parameters = function.parameters.iter().map(|parameter| {
            let direction = match parameter.direction {
                Direction::In => "",
                Direction::Out => "out ",
                Direction::InOut => "inout ",
            };
            format!("{direction}{} {}", self.type_name(parameter.ty), parameter.name)
        });
        let parameters = parameters.collect::<Vec<_>>().join(", ");
        let header = format!("{} {}({parameters})", self.type_name(function.result), function.name);
        self.body = function.body.as_ref();
        match &function.body {
            Some(body) => self.block(&header, &body.block),
            None => self.line(&format!("{header};")),
        }
    }

    fn block(&mut self, header: &str, block: &Block) {
        self.line(format!("{header} {{").trim_start());
        self.statements(&block.statements);
        self.line("}");
    }

    fn statements(&mut self, statements: &[Stmt]) {
        self.indent += 1;
        statements.iter().for_each(|statement| self.statement(statement));
        self.indent -= 1;
    }

    fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Expr(value) => self.line(&format!("{};", self.expression(*value))),
            StmtKind::Declare { local, initializer } => {
                let ty = self.body.map_or(Type::ERROR, |body| body.locals[*local].ty);
                self.line(&format!(
                    "{} {}{};",
                    self.type_name(ty),
                    self.local(*local),
                    self.optional(" = ", *initializer)
                ));
            }
            StmtKind::Block(block) => self.block("", block),
            StmtKind::If { arms, otherwise } => {
                for (index, arm) in arms.iter().enumerate() {
                    let keyword = if index == 0 { "if" } else { "else if" };
                    self.block(&format!("{keyword} {}", self.expression(arm.condition)), &arm.body);
                }
                otherwise.iter().for_each(|block| self.block("else", block));
            }
            StmtKind::Switch { selector, cases, .. } => {
                self.line(&format!("switch {} {{", self.expression(*selector)));
                cases.iter().for_each(|case| self.case(case));
                self.line("}");
            }
            StmtKind::Loop(details) => {
                let Loop { condition, tests_last, body, step, .. } = &**details;
                let test = self.optional(if *tests_last { " then while " } else { " while " }, *condition);
                self.block(&format!("loop{test}{}", self.optional(" step ", *step)), body);
            }
            StmtKind::Break => self.line("break;"),
            StmtKind::Continue => self.line("continue;"),
            StmtKind::Discard => self.line("discard;"),
            StmtKind::Return(value) => self.line(&format!("return{};", self.optional(" ", *value))),
        }
    }

    fn case(&mut self, case: &SwitchCase) {
        let labels = case.values.iter().map(|value| format!("case {value}:"));
        let labels: Vec<_> = labels.chain(case.is_default.then(|| "default:".into())).collect();
        self.line(&labels.join(" "));
        self.statements(&case.statements);
    }

    fn local(&self, local: LocalId) -> &str {
        self.body.and_then(|body| body.locals[local].name).map_or("this", |name| self.symbols.text(name))
    }

    fn optional(&self, before: &str, value: Option<ExprId>) -> String {
        value.map_or(String::new(), |value| format!("{before}{}", self.expression(value)))
    }

    fn expression(&self, root: ExprId) -> String {
        let (mut text, mut pending) = (String::new(), vec![Piece::Operand(root)]);
        while let Some(piece) = pending.pop() {
            match piece {
                Piece::Text(piece) => text += &piece,
                Piece::Operand(id) => {
                    let [before, between, after] = self.punctuation(id);
                    text += &before;
                    let mut following = after;
                    let mut is_last = true;
                    self.program.exprs[id].kind.visit_operands_backwards(|operand| {
                        let after =
                            if std::mem::take(&mut is_last) { std::mem::take(&mut following) } else { between.clone() };
                        pending.extend([Piece::Text(after), Piece::Operand(operand)]);
                    });
                    text += &following;
                }
            }
        }
        text
    }

    /// What stands before, between and after the operands of an expression.
    fn punctuation(&self, id: ExprId) -> [String; 3] {
        let (program, ty) = (self.program, self.program.exprs[id].ty);
        let leaf = |text: &str| [text.into(), String::new(), String::new()];
        let suffix = |text: String| [String::new(), String::new(), text];
        let call = |name: &str| [format!("{name}("), ", ".into(), ")".into()];
        let infix = |op: &str| ["(".into(), format!(" {op} "), ")".into()];
        match &program.exprs[id].kind {
            ExprKind::Error => leaf("?"),
            ExprKind::Literal(number) => leaf(&format!("{number}:{}", self.type_name(ty))),
            ExprKind::Constant(constant) => leaf(self.symbols.text(program.constants[*constant].name)),
            ExprKind::String(text) => leaf(&format!("{text:?}")),
            ExprKind::Local(local) => leaf(self.local(*local)),
            ExprKind::Global(global) => leaf(&program.globals[*global].name),
            ExprKind::Field { base, index } => {
                let fields = program.types.as_struct(program.exprs[*base].ty).map(|owner| &owner.fields);
                suffix(format!(".{}", fields.map_or("?", |fields| &fields[*index as usize].name)))
            }
            ExprKind::Bits { bits, .. } => suffix(format!(".bits({}, {})", bits.offset, bits.width)),
            ExprKind::Swizzle { base, picks } => {
                let name = |&pick: &u8| match program.exprs[*base].ty.numeric().map(|numeric| numeric.shape) {
                    Some(Shape::Matrix { columns, .. }) => format!("_m{}{}", pick / columns, pick % columns),
                    _ => "xyzw"[pick.into()..=pick.into()].into(),
                };
                suffix(format!(".{}", picks.as_slice().iter().map(name).collect::<String>()))
            }
            ExprKind::Index { .. } => [String::new(), "[".into(), "]".into()],
            ExprKind::Texel { .. } => call("texel"),
            ExprKind::Contents(_) => call("contents"),
            ExprKind::Dereference(_) => call("pointee"),
            ExprKind::Convert(_) => call(&self.type_name(ty)),
            ExprKind::Compose(_) => [format!("{}{{", self.type_name(ty)), ", ".into(), "}".into()],
            ExprKind::Unary(op, _) => call(if *op == UnaryOp::Negate { "-" } else { "!" }),
            ExprKind::Binary(op, ..) => infix(op.spelling()),
            ExprKind::Logical(op, ..) => infix(if *op == BinaryOp::And { "&&" } else { "||" }),
            ExprKind::Conditional { .. } => call("choose"),
            ExprKind::Assign { .. } => infix("="),
            ExprKind::Update { op, yields_old, .. } => {
                infix(&format!("{}{}=", if *yields_old { "then " } else { "" }, op.spelling()))
            }
            ExprKind::Comma(_) => call(""),
            ExprKind::Call { function, .. } => call(&program.functions[*function].name),
            ExprKind::Intrinsic { row, .. } => call(row.name),
        }
    }
}
