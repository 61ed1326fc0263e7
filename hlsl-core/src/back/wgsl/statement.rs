//! A tree of statements, and its text.

pub(super) enum Statement {
    /// A simple statement, without its semicolon.
    Line(String),
    If {
        condition: String,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    /// Anything else with a body in braces: a loop, a switch, or one of its cases.
    Braced {
        head: String,
        body: Vec<Statement>,
    },
}

/// The deepest that browsers let statements nest, where a body counts as a level, and so does each `else if`.
pub(super) const DEEPEST: usize = 120;

/// Appends the statements to `text`, and returns how deep they nest.
pub(super) fn print(statements: &[Statement], indent: usize, text: &mut String) -> usize {
    let (margin, mut depth) = ("    ".repeat(indent), 0);
    for mut statement in statements {
        *text += &margin;
        let mut chain = 0;
        loop {
            let (head, body, otherwise) = match statement {
                Statement::Line(line) => {
                    *text += &format!("{line};\n");
                    break;
                }
                Statement::If { condition, then, otherwise } => (&format!("if {condition}"), then, &otherwise[..]),
                Statement::Braced { head, body } => (head, body, &[][..]),
            };
            *text += &format!("{head} {{\n");
            depth = depth.max(chain + 2 + print(body, indent + 1, text));
            *text += &format!("{margin}}}");
            if let [next @ Statement::If { .. }] = otherwise {
                *text += " else ";
                (statement, chain) = (next, chain + 1);
                continue;
            }
            if !otherwise.is_empty() {
                *text += " else {\n";
                depth = depth.max(chain + 2 + print(otherwise, indent + 1, text));
                *text += &format!("{margin}}}");
            }
            text.push('\n');
            break;
        }
    }
    depth
}
