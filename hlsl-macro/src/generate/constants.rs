//! Generates the `Specialization` struct, which has a field for each specialization constant.
//!
//! Its `Default` has the shader's own values, bit for bit. A shader with no such constants gets no struct.

use hlsl_core::reflect::SpecializationConstant;

use super::code::Code;
use super::names::{Namespace, documentation};
use super::values::{literal, scalar_type};

pub(super) fn specialization(constants: &[SpecializationConstant], types: &mut Namespace) -> Code {
    if constants.is_empty() {
        return Code::new();
    }
    let (name, mut names) = (types.claim("Specialization"), Namespace::default());
    let [mut fields, mut defaults, mut visits] = [const { Code::new() }; 3];
    for constant in constants {
        let (field, id) = (names.claim(&constant.name), constant.id);
        let docs = documentation(constant.documentation.as_deref(), &format!("Constant id {id}."));
        fields += &format!("{docs} pub {field}: {},", scalar_type(constant.scalar));
        defaults += &format!("{field}: {},", literal(constant.scalar, constant.default));
        visits +=
            &format!("visit(__hlsl::ConstantId {{ number: {id}, text: \"{id}\" }}, __hlsl::Into::into(self.{field}));");
    }
    format!(
        "#[doc = \"Values for the specialization constants. The default is the shader's own.\"]
        #[derive(__hlsl::StdClone, __hlsl::StdCopy, __hlsl::StdDebug, __hlsl::StdPartialEq)]
        pub struct {name} {{ {fields} }}

        impl __hlsl::StdDefault for {name} {{
            fn default() -> Self {{ Self {{ {defaults} }} }}
        }}

        impl __hlsl::Specialize for {name} {{
            fn for_each(&self, visit: &mut dyn ::core::ops::FnMut(__hlsl::ConstantId, __hlsl::Constant)) {{ {visits} }}
        }}"
    )
}
