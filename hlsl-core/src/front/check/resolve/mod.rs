//! Turns names, paths and types as they are written into what they mean, and reports those that mean nothing.
//!
//! It has no state of its own: it asks `names`, and has `templates` instantiate what carries template arguments.

mod builtin_types;
mod paths;
mod spirv_types;
mod types;
mod unknown;

pub(super) use self::builtin_types::template_arity;
pub(super) use self::paths::{
    Callable, Found, TemplateArguments, apply_arguments, find_member, find_name, find_path, find_scope, find_template,
    try_find_name,
};
pub(super) use self::types::{
    alias, argument_as_integer, argument_as_template, argument_as_type, expect_type, is_auto, matrix_order, type_name,
    type_spec, with_dimensions, with_format,
};
pub(super) use self::unknown::{report_unknown_member, report_unknown_name, report_unknown_name_near};
