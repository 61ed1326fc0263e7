//! HLSL's attributes, as one table of their spellings, their arguments and what they do.
//!
//! The checker finds an attribute's [`Row`], evaluates the arguments that the row lists, and applies its [`Effect`].
//! The effect also says where the attribute may stand. To add an attribute, add a row to `table.rs` and, beside it, the
//! field that it fills; then read that field where it matters.

mod table;
mod values;

pub(crate) use self::{table::*, values::*};
use crate::base::source::Span;
use crate::gpu::image_format;
use crate::gpu::raw::{RawRequirements, string_words};

pub(crate) struct Row {
    /// With its namespace. A shader may write it in any letter case.
    pub spelling: &'static str,
    pub required: &'static [Parameter],
    /// These may follow the required arguments, in order.
    pub optional: &'static [Parameter],
    /// Any number of these may follow the optional ones.
    pub repeated: Option<Parameter>,
    pub effect: Effect,
}

/// What an attribute's argument must be.
#[derive(Clone, Copy)]
pub(crate) enum Parameter {
    /// A constant that fits a `uint`.
    Uint,
    /// Any constant integer, whose value is dropped.
    Integer,
    /// A string literal.
    Text,
    /// A string that is one of the words which the function lists, in any letter case.
    Choice(fn() -> Vec<&'static str>),
    /// The number of something in the SPIR-V specification. `what` names its kind in a message.
    Enumerant { what: &'static str, exists: fn(u32) -> bool },
    /// The same, but a number that we do not know may be newer than we are, so it only draws a warning.
    OpenEnumerant { what: &'static str, exists: fn(u32) -> bool },
    /// A positive constant, or an integer specialization constant.
    ThreadCount,
    /// Anything at all, which is not even checked.
    Ignored,
}

/// What an attribute does, and thereby where it may stand.
#[derive(Clone, Copy)]
pub(crate) enum Effect {
    /// It describes a variable, a field, a parameter or a function's result.
    Variable(fn(&mut Markings, &Arguments)),
    /// It decides what kind of global a variable is. A variable can have only one of these.
    Storage(fn(&Arguments) -> Option<Storage>),
    /// It states the format of a storage image, on anything that has a type.
    ImageFormat(fn(&Arguments) -> Option<Spanned<spirv::ImageFormat>>),
    Function(fn(&mut FunctionAttributes, &Arguments)),
    /// It stands on a function, and only turns these execution modes on.
    Modes(&'static [spirv::ExecutionMode]),
    Loop(fn(&mut StatementHints)),
    /// It stands on an `if` or a `switch`.
    Branch(fn(&mut StatementHints)),
    /// It may stand anywhere, and adds to what the module declares.
    Requirement(fn(&mut RawRequirements, &Arguments)),
}

/// What an attribute can stand on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Site {
    Variable,
    Function,
    Loop,
    /// An `if` or a `switch`.
    Branch,
    /// Any other statement.
    Statement,
    /// A typedef or a `using` alias.
    Alias,
}

/// One evaluated argument.
pub(crate) enum Value {
    Uint(u32),
    Text(String),
    /// The index of the chosen word.
    Choice(usize),
    Extent(Extent),
}

/// The arguments of one attribute, each of the kind that its row asks for. Asking for one that was left out gives `None`.
pub(crate) struct Arguments {
    pub values: Vec<Value>,
    /// The span of the whole attribute.
    pub span: Span,
}

/// What an attribute's name stands for.
#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    Row(&'static Row),
    /// glslang spells each image format as an attribute of its own.
    ImageFormat(spirv::ImageFormat),
}

/// Looks up `[name]` or `[[namespace::name]]`.
pub(crate) fn find(namespace: Option<&str>, name: &str) -> Option<Meaning> {
    let is_in_vk = match namespace.map(str::to_ascii_lowercase).as_deref() {
        None => false,
        // glslang's `layout(...)` and `spv::` spell the same things as `vk::`.
        Some("vk" | "layout" | "spv") => true,
        Some(_) => return None,
    };
    let is_it = |row: &&Row| match row.spelling.strip_prefix("vk::") {
        Some(word) => is_in_vk && word.eq_ignore_ascii_case(name),
        None => !is_in_vk && row.spelling.eq_ignore_ascii_case(name),
    };
    match ROWS.iter().find(is_it) {
        Some(row) => Some(Meaning::Row(row)),
        None if is_in_vk => image_format::from_glslang(&name.to_ascii_lowercase()).map(Meaning::ImageFormat),
        None => None,
    }
}

impl Row {
    pub fn may_stand_on(&self, site: Site) -> bool {
        match self.effect {
            Effect::Variable(_) | Effect::Storage(_) => {
                matches!(site, Site::Variable | Site::Function)
            }
            Effect::Function(_) | Effect::Modes(_) => site == Site::Function,
            Effect::Loop(_) => site == Site::Loop,
            Effect::Branch(_) => site == Site::Branch,
            Effect::ImageFormat(_) => matches!(site, Site::Variable | Site::Function | Site::Alias),
            Effect::Requirement(_) => true,
        }
    }

    /// What the argument at `index` must be, if there may be so many.
    pub fn parameter(&self, index: usize) -> Option<Parameter> {
        self.required.iter().chain(self.optional).nth(index).copied().or(self.repeated)
    }
}

impl Arguments {
    fn spanned<T>(&self, value: T) -> Spanned<T> {
        Spanned { value, span: self.span }
    }

    fn uint(&self, index: usize) -> Option<Spanned<u32>> {
        let Value::Uint(value) = *self.values.get(index)? else { return None };
        Some(self.spanned(value))
    }

    /// The numbers and strings from `first` on, as the words of an instruction.
    fn words_from(&self, first: usize) -> Vec<u32> {
        let words = |value: &Value| match value {
            Value::Uint(number) => vec![*number],
            Value::Text(text) => string_words(text),
            _ => Vec::new(),
        };
        self.values.iter().skip(first).flat_map(words).collect()
    }

    fn text(&self, index: usize) -> Option<Spanned<String>> {
        let Value::Text(text) = self.values.get(index)? else { return None };
        Some(self.spanned(text.clone()))
    }

    /// What the first argument chooses from `choices`, which is the list that its parameter offers.
    fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Option<Spanned<T>> {
        let Value::Choice(index) = *self.values.first()? else { return None };
        Some(self.spanned(choices[index].1))
    }

    /// The first argument, as one of SPIR-V's enums.
    fn enumerant<T>(&self, decode: fn(u32) -> Option<T>) -> Option<T> {
        decode(self.uint(0)?.value)
    }

    /// A dimension of a workgroup, which is 1 where it is left out.
    fn extent(&self, index: usize) -> Extent {
        if let Some(&Value::Extent(extent)) = self.values.get(index) { extent } else { Extent::Fixed(1) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_found_by_its_own_spelling_in_any_case() {
        for row in ROWS {
            let spelling = row.spelling.to_ascii_uppercase();
            let found = match spelling.split_once("::") {
                Some((namespace, name)) => find(Some(namespace), name),
                None => find(None, &spelling),
            };
            assert!(matches!(found, Some(Meaning::Row(found)) if std::ptr::eq(found, row)), "{spelling}");
        }
        assert!(find(None, "binding").is_none() && find(Some("vk"), "unroll").is_none());
    }
}
