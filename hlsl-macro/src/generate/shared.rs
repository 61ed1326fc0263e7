//! Generates the checks for `shared(...)`, which takes a set or struct from another module.
//!
//! The macro cannot see that other module, so it cannot compare the two itself. It generates a constant that compares
//! their signatures, and rustc fails the build with our message if they differ.

use hlsl_core::reflect::Descriptor;

use super::code::{self, Code, string};
use super::signature::Signatures;
use crate::arguments::Shared;

impl Shared {
    fn spelling(&self) -> String {
        self.path.iter().map(ToString::to_string).collect()
    }

    /// Its name without any `r#`.
    pub(super) fn plain_name(&self) -> String {
        self.name.to_string().trim_start_matches("r#").into()
    }

    /// The name of the string constant that says how the two differ. That string is empty if they agree.
    pub(super) fn difference(&self) -> String {
        format!("__DIFFERENCE_{}", self.plain_name())
    }

    fn define_difference(&self, value: &str) -> Code {
        format!("const {}: &str = {value};", self.difference())
    }

    /// Defines the difference constant for an item that this shader does not have.
    pub(super) fn as_unused(&self) -> Code {
        self.define_difference("\"\"")
    }

    /// Defines the difference constant for a shared struct or enum. `parts` says what the signature covers.
    pub(super) fn as_type(&self, signature: u64, parts: &str) -> Code {
        let name = &self.name;
        let message = string(&format!("this shader's `{name}` differs from `{}` in {parts}", self.spelling()));
        self.define_difference(&format!(
            "if <{name} as __hlsl::Signed>::SIGNATURE == {signature} {{ \"\" }} else {{ {message} }}"
        ))
    }

    /// Defines the difference constant for a shared set, which must have every binding that this module uses.
    pub(super) fn as_set(&self, descriptors: &[&Descriptor], signatures: &Signatures) -> Code {
        if descriptors.is_empty() {
            return self.as_unused();
        }
        let (name, path, mut checks) = (&self.name, self.spelling(), Code::new());
        let mut check =
            |test: Code, message: String| checks += &format!("{test} {{ break 'first {} }};", string(&message));
        for descriptor in descriptors {
            let (binding, first) = (descriptor.binding, &descriptor.resources[0].name);
            check(
                format!("let __hlsl::StdSome(it) = __hlsl::find({name}::LAYOUT, {binding}) else"),
                format!("this shader uses `{first}` on binding {binding}, which `{path}` does not have"),
            );
            for resource in &descriptor.resources {
                let (ours, type_name) = (&resource.name, &resource.type_name);
                let message = format!(
                    "this shader's `{type_name} {ours}` differs from binding {binding} of `{path}` in name, type or layout; \
                     include the same header, with the same defines and flags"
                );
                check(format!("if !__hlsl::holds(it, {})", signatures.resource(resource)), message);
            }
            for &stage in &descriptor.stages {
                check(
                    format!("if !it.stages.contains({})", code::stage(stage)),
                    format!("this shader uses `{first}` in the {stage} stage, which `{path}` does not show it to"),
                );
            }
        }
        self.define_difference(&format!("'first: {{ {checks} \"\" }}"))
    }
}
