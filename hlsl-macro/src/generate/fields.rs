//! Generates a `#[repr(C)]` struct whose fields lie at given offsets.
//!
//! Every byte of such a struct belongs to a field or to explicit padding, which is what makes it `Pod`. [`Sizes`] has
//! rustc prove that.

use std::collections::BTreeSet;

use hlsl_core::reflect::BitField;

use super::code::{Code, lines, list, string};
use super::derives::{self, Derives};
use super::items::Items;
use super::names::{Namespace, documentation, snake_case};
use super::types::{Parameter, RustType};

pub(super) struct Field<'a> {
    pub name: &'a str,
    pub documentation: Code,
    pub offset: u32,
    pub ty: RustType,
    pub bit_fields: &'a [BitField],
    pub pointer: Option<Pointer>,
}

/// What a field of addresses points to.
pub(super) struct Pointer {
    pub pointee: Code,
    /// How many array dimensions the field has.
    pub dimensions: usize,
}

/// A struct to generate.
pub(super) struct Definition<'a> {
    pub name: String,
    pub documentation: Code,
    pub size: u32,
    pub fields: Vec<Field<'a>>,
}

/// The sizes that a module's structs rest on: their own, and those of the facade's types among their fields.
///
/// If these hold, each field is at its offset, as the facade's `assert_size` explains. An `offset_of!` for each field
/// would prove no more, and cost rustc as much as the rest of the struct.
#[derive(Default)]
pub(super) struct Sizes(BTreeSet<Code>);

impl Sizes {
    fn add(&mut self, ty: &str, size: u32) {
        self.0.insert(format!("__hlsl::assert_size::<{ty}>({size});"));
    }

    /// A constant that fails the build unless they all hold.
    pub fn assertion(self) -> Code {
        if self.0.is_empty() { Code::new() } else { format!("const _: () = {{ {} }};", lines(self.0)) }
    }
}

impl Field<'_> {
    /// The characters from which the facade can compare and print it, if it is of a usual type.
    fn description(&self) -> Option<[u8; 4]> {
        let letter = self.ty.letter.filter(|_| self.offset < 1 << 14)?;
        Some([letter, (self.ty.size / 4) as u8, (self.offset % 128) as u8, (self.offset / 128) as u8])
    }
}

impl Definition<'_> {
    fn natural_alignment(&self) -> u32 {
        self.fields.iter().map(|field| field.ty.alignment).max().unwrap_or(1)
    }

    /// The struct's alignment in Rust. Direct3D lets a size be no multiple of the natural alignment, and such a struct
    /// must be packed.
    pub fn alignment(&self) -> u32 {
        self.natural_alignment().min(1 << self.size.trailing_zeros().min(3))
    }

    fn is_packed(&self) -> bool {
        self.alignment() < self.natural_alignment()
    }

    /// `values` are the names of the constants beside it.
    pub fn generate(&self, derives: &Derives, values: &Namespace, sizes: &mut Sizes, items: &mut Items) {
        let (Self { name, documentation, .. }, mut namespace) = (self, Namespace::default());
        let mut names = Vec::new();
        sizes.add(name, self.size);
        for field in &self.fields {
            names.push(namespace.claim(field.name));
            if let Some((ty, size)) = &field.ty.opaque {
                sizes.add(ty, *size);
            }
        }
        let packed = if self.is_packed() { format!(", packed({})", self.alignment()) } else { Code::new() };
        let (declarations, has_padding) = self.declarations(derives, &names, &mut namespace);
        let (methods, derives) = (self.methods(&names, values, has_padding), derives.attributes(&[]));
        items.at_call += &format!(
            "{documentation} {derives} #[repr(C{packed})] pub struct {name} {{ {declarations} }}
            impl {name} {{ {methods} }}"
        );
        derives::plain_traits(name, items);
        items.steady += &self.comparison_and_debug(&names);
    }

    /// `PartialEq` and `Debug` skip the padding. They leave the usual fields to the facade.
    fn comparison_and_debug(&self, names: &[String]) -> Code {
        let (name, mut labels, mut descriptions) = (&self.name, self.name.clone(), Vec::new());
        let (mut comparisons, mut others) = (Vec::new(), Vec::new());
        // No field of a packed struct can be borrowed, so it is copied.
        let (open, close) = if self.is_packed() { ("__hlsl::identity(", ")") } else { ("", "") };
        for (field, name) in self.fields.iter().zip(names) {
            labels = labels + "\n" + field.name;
            let description = field.description();
            descriptions.push(description.unwrap_or(*b"?\0\0\0"));
            if description.is_none() {
                comparisons.push(format!("{open}self.{name}{close} == {open}other.{name}{close}"));
                others.push(format!("&{open}self.{name}{close}"));
            }
        }
        let (labels, descriptions) = (string(&labels), string(&String::from_utf8_lossy(descriptions.as_flattened())));
        let mut equal = format!("__hlsl::equal(self, other, {descriptions})");
        let mut debug = format!("__hlsl::debug(self, f, {labels}, {descriptions})");
        if !others.is_empty() {
            equal = format!("__hlsl::all(&[{equal}, {}])", list(comparisons));
            debug = format!("__hlsl::debug_with(self, f, {labels}, {descriptions}, &[{}])", list(others));
        }
        let debug = derives::debug("", name, &debug);
        format!("{debug} impl __hlsl::StdPartialEq for {name} {{ fn eq(&self, other: &Self) -> bool {{ {equal} }} }}")
    }

    /// The fields in the order of their offsets, with padding in the gaps, and whether there is any.
    fn declarations(&self, derives: &Derives, names: &[String], namespace: &mut Namespace) -> (Code, bool) {
        let mut order: Vec<_> = (0..names.len()).collect();
        order.sort_by_key(|&index| self.fields[index].offset);
        let (mut code, mut end, mut has_padding) = (Code::new(), 0, false);
        let skip = if derives.has_serde() { "#[serde(skip)]" } else { "" };
        for index in order.into_iter().map(Some).chain([None]) {
            let next = index.map_or(self.size, |index| self.fields[index].offset);
            if next > end {
                let (name, bytes) = (namespace.claim(&format!("_pad{end}")), next - end);
                let ty =
                    if matches!(bytes, 4 | 8 | 12) { format!("Padding{bytes}") } else { format!("Padding<{bytes}>") };
                code += &format!("#[doc(hidden)] {skip} pub {name}: __hlsl::{ty},");
                has_padding = true;
            }
            if let Some(index) = index {
                let Field { documentation, offset, ty, .. } = &self.fields[index];
                code += &format!("{documentation} pub {}: {},", names[index], ty.code);
                end = end.max(offset + ty.size);
            }
        }
        (code, has_padding)
    }

    /// The constructor `new`, and a getter and a setter for each bit-field and each address.
    fn methods(&self, names: &[String], values: &Namespace, has_padding: bool) -> Code {
        // A parameter must not have the name of a constant, or it would be a pattern.
        let (mut locals, mut methods) = (Namespace::with(&["this"]), Namespace::with(&["new"]));
        let [mut parameters, mut initializers, mut setters, mut accessors] = [const { Code::new() }; 4];
        let mut is_const = true;
        for (field, name) in self.fields.iter().zip(names) {
            for part in field.bit_fields {
                let local = locals.claim_beside(&snake_case(&part.name), values);
                let setter = methods.claim(&format!("set_{}", part.name));
                accessors += &bit_accessors(name, &field.ty, part, &methods.claim(&part.name), &setter);
                parameters += &format!("{local}: {},", field.ty.code);
                setters += &format!("this.{setter}({local});");
            }
            if field.bit_fields.is_empty() {
                let local = locals.claim_beside(&snake_case(field.name), values);
                let [ty, value] = field.ty.parameter.convert(&field.ty.code, &local);
                is_const &= matches!(field.ty.parameter, Parameter::Same | Parameter::Bool);
                parameters += &format!("{local}: {ty},");
                initializers += &format!("{name}: {value},");
            }
        }
        for (field, name) in self.fields.iter().zip(names) {
            if let Some(pointer) = &field.pointer {
                accessors += &self.address_accessors(field.name, name, pointer, values, &mut methods);
            }
        }
        let rest = if has_padding || !setters.is_empty() { "..__hlsl::zeroed()" } else { "" };
        let mut body = format!("Self {{ {initializers} {rest} }}");
        if !setters.is_empty() {
            body = format!("let mut this = {body}; {setters} this");
        }
        let constness = if is_const { "const" } else { "" };
        format!(
            "#[doc = \"Takes the fields in the order of their declarations.\"]
            pub {constness} fn new({parameters}) -> Self {{ {body} }}
            {accessors}"
        )
    }

    /// `label` is the field's name in HLSL.
    fn address_accessors(
        &self,
        label: &str,
        name: &str,
        Pointer { pointee, dimensions }: &Pointer,
        values: &Namespace,
        methods: &mut Namespace,
    ) -> Code {
        let (getter, setter) =
            (methods.claim(&format!("{label}_address")), methods.claim(&format!("set_{label}_address")));
        let (mut locals, mut indices, mut place) = (Namespace::default(), Code::new(), Code::new());
        for _ in 0..*dimensions {
            let index = locals.claim_beside("index", values);
            indices += &format!(", {index}: usize");
            place += &format!("[{index}]");
        }
        // No field of a packed struct can be borrowed, as indexing would, so it is copied out and back.
        let (get, set) = match self.is_packed() {
            true => (
                format!("({{ self.{name} }}){place}"),
                format!("let mut whole = self.{name}; whole{place} = new_value.get(); self.{name} = whole;"),
            ),
            false => (format!("self.{name}{place}"), format!("self.{name}{place} = new_value.get();")),
        };
        let get_docs = documentation(None, &format!("`{label}`, with the type that it points to."));
        let (set_docs, ty) =
            (documentation(None, &format!("Sets `{label}`.")), format!("__hlsl::DeviceAddress<{pointee}>"));
        format!(
            "{get_docs} pub fn {getter}(&self{indices}) -> {ty} {{ __hlsl::DeviceAddress::new({get}) }}
            {set_docs} pub fn {setter}(&mut self{indices}, new_value: {ty}) {{ {set} }}"
        )
    }
}

fn bit_accessors(word: &str, ty: &RustType, part: &BitField, getter: &str, setter: &str) -> Code {
    let (bits, ty, width, offset) = (ty.size * 8, &ty.code, u32::from(part.width), u32::from(part.offset));
    let (above, unused, mask) = (bits - width - offset, bits - width, u64::MAX >> (64 - width) << offset);
    let get_docs = documentation(None, &format!("The {width}-bit field `{}`.", part.name));
    let set_docs = documentation(None, &format!("Sets `{}` to the low bits of `new_value`.", part.name));
    format!(
        "{get_docs} pub const fn {getter}(&self) -> {ty} {{ self.{word} << {above} >> {unused} }}
        {set_docs} pub const fn {setter}(&mut self, new_value: {ty}) {{
            self.{word} = self.{word} & !({mask}u64 as {ty}) | new_value << {offset} & {mask}u64 as {ty};
        }}"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rustc_must_confirm_the_size_of_a_struct_and_of_what_its_arrays_hold() {
        let matrix = RustType { opaque: Some(("Turn".into(), 48)), ..RustType::plain("Turn".into(), 48, 4) };
        let ty = matrix.repeated(2);
        let field = Field { name: "turns", documentation: Code::new(), offset: 16, ty, bit_fields: &[], pointer: None };
        let definition = Definition { name: "Bone".into(), documentation: Code::new(), size: 128, fields: vec![field] };
        let (mut sizes, mut items) = (Sizes::default(), Items::default());
        definition.generate(&Derives::new(&Default::default()), &Namespace::default(), &mut sizes, &mut items);
        let assertion = sizes.assertion();
        assert!(assertion.contains("<Bone>(128)") && assertion.contains("<Turn>(48)"), "{assertion}");
        assert_eq!(items.at_call.matches("Padding<16>").count(), 2, "{}", items.at_call);
    }
}
