//! Generates `Variant`, the typed key that chooses one of a module's permutations.
//!
//! It has a field for each define: a `bool` if the values are 0 and 1, and otherwise an enum. Its `index` follows the
//! order in which the variants were compiled, with the last define changing fastest.

use super::code::{Code, lines, list};
use super::names::{Namespace, camel_case, documentation, snake_case};
use crate::arguments::Permutation;

const DERIVES: &str =
    "#[derive(__hlsl::StdClone, __hlsl::StdCopy, __hlsl::StdDebug, __hlsl::StdPartialEq, __hlsl::StdEq, __hlsl::Hash)]";

pub(super) struct VariantKey {
    axes: Vec<Axis>,
}

/// One define, as a field of the key.
struct Axis {
    field: String,
    documentation: Code,
    ty: Code,
    /// An expression for each value, in the order in which they were listed.
    values: Vec<Code>,
    /// The definition of the field's enum, unless the field is a `bool`.
    definition: Code,
}

impl VariantKey {
    pub fn new(permutations: &[Permutation], types: &mut Namespace) -> Option<Self> {
        permutations.first().map(|_| types.claim("Variant"))?;
        let mut fields = Namespace::default();
        Some(Self { axes: permutations.iter().map(|it| Axis::new(it, &mut fields, types)).collect() })
    }

    pub fn items(&self) -> Code {
        let (mut all, mut index) = (vec![Code::new()], Code::from("0"));
        let (mut fields, mut definitions) = (Code::new(), Code::new());
        for Axis { field, documentation, ty, values, definition } in &self.axes {
            for earlier in std::mem::take(&mut all) {
                all.extend(values.iter().map(|value| format!("{earlier} {field}: {value},")));
            }
            let arms = list(values.iter().enumerate().map(|(position, value)| format!("{value} => {position}")));
            index = format!("({index}) * {} + match self.{field} {{ {arms} }}", values.len());
            fields += &format!("{documentation} pub {field}: {ty},");
            definitions += definition;
        }
        let (count, all) = (all.len(), list(all.iter().map(|fields| format!("Self {{ {fields} }}"))));
        format!(
            "#[doc = \"Chooses one permutation. The default has the first value of each define.\"]
            {DERIVES} pub struct Variant {{ {fields} }}

            impl Variant {{
                #[doc = \"Every variant.\"]
                pub const ALL: [Self; {count}] = [{all}];

                #[doc = \"Its index in [`Self::ALL`].\"]
                #[allow(unused_parens)]
                pub const fn index(self) -> usize {{ {index} }}
            }}

            impl __hlsl::StdDefault for Variant {{ fn default() -> Self {{ Self::ALL[0] }} }}
            {definitions}"
        )
    }
}

impl Axis {
    fn new(permutation: &Permutation, fields: &mut Namespace, types: &mut Namespace) -> Self {
        let name = &permutation.name.value;
        let (field, docs) = (fields.claim(&snake_case(name)), documentation(None, &format!("The define `{name}`.")));
        let texts: Vec<_> = permutation.values.iter().map(|value| value.as_deref().unwrap_or("0")).collect();
        if let ["0", "1"] | ["1", "0"] = texts[..] {
            let values = texts.iter().map(|&text| (text == "1").to_string()).collect();
            return Self { field, documentation: docs, ty: "bool".into(), values, definition: Code::new() };
        }
        let (ty, mut names, mut values) = (types.claim(&camel_case(name)), Namespace::default(), Vec::new());
        let variants = lines(texts.iter().map(|text| {
            let variant = names.claim(&variant_name(text));
            values.push(format!("{ty}::{variant}"));
            format!("{} {variant},", documentation(Some(text), ""))
        }));
        let definition = format!("{docs} {DERIVES} pub enum {ty} {{ {variants} }}");
        Self { field, documentation: docs, ty, values, definition }
    }
}

/// Names the enum variant for a value: `BLINN_PHONG` gives `BlinnPhong`, `4` gives `N4`, and `-0.5` gives `Minus0_5`.
fn variant_name(value: &str) -> String {
    match value.strip_prefix('-') {
        Some(magnitude) => format!("Minus{magnitude}"),
        None if value.starts_with(|first: char| first.is_ascii_digit()) => format!("N{value}"),
        None => camel_case(value),
    }
}
