//! Prints a syntax tree as HLSL, for `--dump=ast` and for tests.
//!
//! Operators are put in parentheses, so the text shows how the parser grouped them.

use super::ast::*;
use crate::base::symbol::{Symbols, word};
use crate::gpu::number::BinaryOp;

pub(crate) fn print(declarations: &[Decl], symbols: &Symbols) -> String {
    let mut printer = Printer { symbols, text: String::new(), indent: 0 };
    for declaration in declarations {
        printer.declaration(declaration);
        printer.put("\n");
    }
    printer.text
}

struct Printer<'a> {
    symbols: &'a Symbols,
    text: String,
    indent: usize,
}

/// Every modifier, in the order in which they are printed.
#[rustfmt::skip]
const MODIFIERS: [Modifier; 32] = {
    use Modifier::*;
    [
        Export, Extern, Static, Inline, Uniform, GroupShared, Shared, Const, Volatile, Precise, GloballyCoherent,
        In, Out, Linear, Centroid, NoInterpolation, NoPerspective, Sample, Point, Line, Triangle, LineAdj, TriangleAdj,
        Vertices, Indices, Primitives, Payload, RowMajor, ColumnMajor, Snorm, Unorm, Unsigned,
    ]
};

impl Printer<'_> {
    fn put(&mut self, text: &str) -> &mut Self {
        self.text += text;
        self
    }

    fn name(&mut self, name: &Name) {
        self.text += self.symbols.text(name.symbol);
    }

    fn list<T>(&mut self, items: &[T], separator: &str, print: fn(&mut Self, &T)) -> &mut Self {
        for (index, item) in items.iter().enumerate() {
            print(self.put(if index > 0 { separator } else { "" }), item);
        }
        self
    }

    /// Prints `before` and then `item`, or nothing if there is no item.
    fn optional<T>(&mut self, before: &str, item: Option<&T>, print: fn(&mut Self, &T)) -> &mut Self {
        if let Some(item) = item {
            print(self.put(before), item);
        }
        self
    }

    fn braced<T>(&mut self, items: &[T], print: fn(&mut Self, &T)) {
        let outer = format!("\n{}", "  ".repeat(self.indent));
        self.indent += 1;
        self.put("{");
        for item in items {
            print(self.put(&outer).put("  "), item);
        }
        self.indent -= 1;
        self.put(if items.is_empty() { "" } else { &outer }).put("}");
    }

    fn path(&mut self, path: &Path) {
        self.put(if path.from_root { "::" } else { "" }).list(&path.segments, "::", Self::segment);
    }

    fn owner(&mut self, owner: Option<&Path>) -> &mut Self {
        self.optional("", owner, Self::path).put(if owner.is_some() { "::" } else { "" })
    }

    fn segment(&mut self, segment: &Segment) {
        self.name(&segment.name);
        if let Some(arguments) = &segment.arguments {
            let [open, close] = if segment.name.symbol == word::DECLTYPE { ["(", ")"] } else { ["<", ">"] };
            self.put(open).list(arguments, ", ", Self::template_argument).put(close);
        }
    }

    fn template_argument(&mut self, argument: &TemplateArgument) {
        match argument {
            TemplateArgument::Type(ty) => self.type_name(ty),
            TemplateArgument::Value(value) => self.expression(value),
        }
    }

    fn type_spec(&mut self, spec: &TypeSpec) {
        for modifier in MODIFIERS.into_iter().filter(|&modifier| spec.modifiers.has(modifier)) {
            self.put(&format!("{modifier:?} ").to_lowercase().replace("major", "_major"));
        }
        match &spec.kind {
            TypeSpecKind::Name(name) => self.name(name),
            TypeSpecKind::Path(path) => self.path(path),
            TypeSpecKind::Of(value) => _ = self.optional("__decltype(", Some(&**value), Self::expression).put(")"),
            TypeSpecKind::Struct(definition) => {
                self.put(if definition.is_interface { "interface" } else { "struct" });
                if let Some(name) = &definition.name {
                    self.put(" ").owner(definition.owner.as_ref()).segment(name);
                }
                self.put(if definition.bases.is_empty() { "" } else { " : " }).list(
                    &definition.bases,
                    ", ",
                    Self::path,
                );
                self.optional(" ", definition.members.as_ref(), |printer, members| printer.declarations(members));
            }
            TypeSpecKind::Enum(definition) => {
                self.put(if definition.is_scoped { "enum class" } else { "enum" });
                self.optional(" ", definition.name.as_ref(), Self::name);
                self.optional(" : ", definition.underlying.as_ref(), Self::type_spec);
                self.optional(" ", definition.enumerators.as_ref(), |printer, all| {
                    printer.braced(all, Self::enumerator)
                });
            }
        }
    }

    fn enumerator(&mut self, enumerator: &Enumerator) {
        self.name(&enumerator.name);
        self.optional(" = ", enumerator.value.as_ref(), Self::expression).put(",");
    }

    fn type_name(&mut self, ty: &TypeName) {
        self.type_spec(&ty.spec);
        self.suffixes(&ty.dimensions, &[]);
    }

    fn suffixes(&mut self, dimensions: &[Dimension], annotations: &[Annotation]) -> &mut Self {
        for dimension in dimensions {
            self.put("[").optional("", dimension.length.as_ref(), Self::expression).put("]");
        }
        for annotation in annotations {
            let text = match annotation {
                Annotation::Semantic(name) => self.symbols.text(name.symbol).to_owned(),
                Annotation::Register { slot, space, .. } => {
                    let slot = slot.map(|slot| format!("{}{}", slot.letter, slot.number));
                    let parts: Vec<_> = slot.into_iter().chain(space.map(|space| format!("space{space}"))).collect();
                    format!("register({})", parts.join(", "))
                }
                Annotation::PackOffset { bytes, .. } => {
                    format!("packoffset(c{}.{})", bytes / 16, ['x', 'y', 'z', 'w'][*bytes as usize % 16 / 4])
                }
            };
            self.put(" : ").put(&text);
        }
        self
    }

    fn attributes(&mut self, attributes: &[Attribute]) -> &mut Self {
        for attribute in attributes {
            self.put("[[").optional("", attribute.namespace.as_ref(), Self::name);
            self.put(if attribute.namespace.is_some() { "::" } else { "" }).name(&attribute.name);
            if !attribute.arguments.is_empty() {
                self.arguments(&attribute.arguments);
            }
            self.put("]] ");
        }
        self
    }

    fn declarations(&mut self, declarations: &[Decl]) {
        self.braced(declarations, Self::declaration);
    }

    fn declaration(&mut self, declaration: &Decl) {
        match declaration {
            Decl::Variables(variables) => self.variables(variables),
            Decl::Typedef(variables) => self.put("typedef ").variables(variables),
            Decl::Alias { name, ty, .. } => {
                self.put("using ").name(name);
                self.put(" = ").type_name(ty);
            }
            Decl::UsingNamespace(path) => self.put("using namespace ").path(path),
            Decl::Using(path) => self.put("using ").path(path),
            Decl::StaticAssert { condition, message, .. } => {
                self.put("static_assert(").expression(condition);
                self.put(&message.as_ref().map_or(String::new(), |message| format!(", {message:?}"))).put(")");
            }
            Decl::Function(function) => return self.function(function),
            Decl::Buffer(buffer) => {
                self.attributes(&buffer.attributes).put(if buffer.is_texture_buffer { "tbuffer" } else { "cbuffer" });
                self.optional(" ", buffer.name.as_ref(), Self::name).suffixes(&[], &buffer.annotations);
                return self.put(" ").declarations(&buffer.members);
            }
            Decl::Namespace { name, members } => {
                return self.put("namespace").optional(" ", name.as_ref(), Self::name).put(" ").declarations(members);
            }
            Decl::Template { parameters, declaration, .. } => {
                self.put("template <").list(parameters, ", ", Self::template_parameter);
                return self.put("> ").declaration(declaration);
            }
        }
        self.put(";");
    }

    fn template_parameter(&mut self, parameter: &TemplateParameter) {
        match &parameter.kind {
            TemplateParameterKind::Type => _ = self.put("typename"),
            TemplateParameterKind::Value(spec) => self.type_spec(spec),
            TemplateParameterKind::Template(inner) => {
                self.put("template <").list(inner, ", ", Self::template_parameter).put("> class");
            }
        }
        self.optional(" ", parameter.name.as_ref(), Self::name);
        self.optional(" = ", parameter.default.as_ref(), Self::template_argument);
    }

    fn variables(&mut self, variables: &Variables) {
        self.attributes(&variables.attributes).type_spec(&variables.spec);
        self.list(&variables.declarators, ",", |printer, declarator| {
            printer.put(" ").owner(declarator.owner.as_deref()).name(&declarator.name);
            if let Some(arguments) = &declarator.arguments {
                printer.put("<").list(arguments, ", ", Self::template_argument).put(">");
            }
            printer.suffixes(&declarator.dimensions, &declarator.annotations);
            printer.optional(" : ", declarator.bit_width.as_deref(), Self::expression);
            printer.optional(" = ", declarator.initializer.as_ref(), Self::expression);
        });
    }

    fn function(&mut self, function: &Function) {
        self.attributes(&function.attributes).put(if function.is_conversion { "operator " } else { "" });
        self.type_spec(&function.result.spec);
        if !function.is_conversion {
            self.put(" ").owner(function.owner.as_ref()).segment(&function.name);
        }
        self.put("(").list(&function.parameters, ", ", |printer, parameter| {
            printer.attributes(&parameter.attributes).type_spec(&parameter.spec);
            printer.optional(" ", parameter.name.as_ref(), Self::name);
            printer.suffixes(&parameter.dimensions, &parameter.annotations);
            printer.optional(" = ", parameter.default.as_ref(), Self::expression);
        });
        self.put(if function.is_const { ") const" } else { ")" });
        self.suffixes(&function.result.dimensions, &function.annotations);
        self.optional(" ", function.body.as_ref(), Self::block).put(if function.body.is_none() { ";" } else { "" });
    }

    fn block(&mut self, block: &Block) {
        self.braced(&block.statements, Self::statement);
    }

    fn condition(&mut self, condition: &Condition) {
        match condition {
            Condition::Expr(value) => self.expression(value),
            Condition::Declaration(variables) => self.variables(variables),
        }
    }

    fn header(&mut self, keyword: &str, condition: &Condition) -> &mut Self {
        self.put(keyword).put(" (").condition(condition);
        self.put(") ")
    }

    fn statement(&mut self, statement: &Stmt) {
        self.attributes(&statement.attributes);
        let end = match &statement.kind {
            StmtKind::Decl(declaration) => return self.declaration(declaration),
            StmtKind::Block(block) => return self.block(block),
            StmtKind::Switch { selector, body } => return self.header("switch", selector).block(body),
            StmtKind::While { condition, body } => return self.header("while", condition).statement(body),
            StmtKind::For(header) => {
                self.put("for (").statement(&header.start);
                self.optional(" ", header.condition.as_ref(), Self::condition).put(";");
                return self.optional(" ", header.step.as_ref(), Self::expression).put(") ").statement(&header.body);
            }
            StmtKind::If { arms, otherwise } => {
                self.list(arms, " else ", |printer, arm| {
                    printer.attributes(&arm.attributes).header("if", &arm.condition).statement(&arm.body);
                });
                self.optional(" else ", otherwise.as_deref(), Self::statement);
                return;
            }
            StmtKind::DoWhile { body, condition } => {
                self.put("do ").statement(body);
                self.put(" while (").expression(condition);
                ");"
            }
            StmtKind::Expr(value) => {
                self.expression(value);
                ";"
            }
            StmtKind::Label(Some(value)) => {
                self.put("case ").expression(value);
                ":"
            }
            StmtKind::Return(value) => {
                self.put("return").optional(" ", value.as_ref(), Self::expression);
                ";"
            }
            StmtKind::Label(None) => "default:",
            StmtKind::Empty => ";",
            StmtKind::Break => "break;",
            StmtKind::Continue => "continue;",
            StmtKind::Discard => "discard;",
        };
        self.put(end);
    }

    fn arguments(&mut self, arguments: &[Expr]) -> &mut Self {
        self.put("(").list(arguments, ", ", Self::expression).put(")")
    }

    fn operand(&mut self, operand: &Expr) -> &mut Self {
        self.expression(operand);
        self
    }

    fn expression(&mut self, expression: &Expr) {
        match &expression.kind {
            ExprKind::Int { value, suffix, is_decimal } => {
                self.put(&if *is_decimal { value.to_string() } else { format!("{value:#x}") });
                self.put(if suffix.unsigned { "u" } else { "" }).put(&"l".repeat(suffix.longs.into()))
            }
            ExprKind::Float { value, suffix } => {
                self.put(&if value.is_finite() { format!("{value:?}") } else { "1.#INF".into() });
                self.put(["", "h", "f", "l"][*suffix as usize])
            }
            ExprKind::Bool(value) => self.put(&value.to_string()),
            ExprKind::String(text) => self.put(&format!("{text:?}")),
            ExprKind::Name(name) => self.put(self.symbols.text(name.symbol)),
            ExprKind::Path(path) => self.optional("", Some(&**path), Self::path),
            ExprKind::This => self.put("this"),
            ExprKind::Prefix(op, operand) => self.put("(").put(prefix_text(*op)).operand(operand).put(")"),
            ExprKind::Postfix(step, operand) => self.operand(operand).put(prefix_text(PrefixOp::Step(*step))),
            ExprKind::Chain { first, rest } => {
                self.put(&"(".repeat(rest.len())).operand(first).list(rest, "", |printer, link| {
                    printer.put(" ").put(infix_text(link.op)).put(" ").operand(&link.operand).put(")");
                })
            }
            ExprKind::Assign { op, target, value } => {
                let op = op.map_or("", BinaryOp::spelling);
                self.put("(").operand(target).put(" ").put(op).put("= ").operand(value).put(")")
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                self.put("(").operand(condition).put(" ? ").operand(then).put(" : ").operand(otherwise).put(")")
            }
            ExprKind::Comma(operands) => self.arguments(operands),
            ExprKind::Call { callee, arguments } => self.operand(callee).arguments(arguments),
            ExprKind::Construct { ty, arguments } => {
                self.optional("", Some(&**ty), Self::type_name).arguments(arguments)
            }
            ExprKind::Member { base, owner, member } => {
                self.operand(base).put(".").owner(owner.as_deref()).optional("", Some(member), Self::segment)
            }
            ExprKind::Index { base, index } => self.operand(base).put("[").operand(index).put("]"),
            ExprKind::Cast { ty, operand } => {
                self.optional("((", Some(&**ty), Self::type_name).put(")").operand(operand).put(")")
            }
            ExprKind::AlignOf(operand) => {
                self.optional("_Alignof(", Some(&**operand), Self::template_argument).put(")")
            }
            ExprKind::SizeOf(operand) => self.optional("sizeof(", Some(&**operand), Self::template_argument).put(")"),
            ExprKind::List(items) => self.put("{").list(items, ", ", Self::expression).put("}"),
        };
    }
}

fn prefix_text(op: PrefixOp) -> &'static str {
    match op {
        PrefixOp::Plus => "+",
        PrefixOp::Minus => "-",
        PrefixOp::LogicalNot => "!",
        PrefixOp::Complement => "~",
        PrefixOp::Step(Step::Increment) => "++",
        PrefixOp::Step(Step::Decrement) => "--",
    }
}

fn infix_text(op: InfixOp) -> &'static str {
    match op {
        InfixOp::Binary(op) => op.spelling(),
        InfixOp::LogicalAnd => "&&",
        InfixOp::LogicalOr => "||",
    }
}
