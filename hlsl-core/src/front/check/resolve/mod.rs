//! Turns names, paths and types as they are written into what they mean, and reports those that mean nothing.
//!
//! It has no state of its own: it asks `names`, and has `templates` instantiate what carries template arguments.

mod builtin_types;
mod paths;
mod spirv_types;
mod types;

pub(super) use self::paths::{
    Callable, Found, TemplateArguments, apply_arguments, find_name, find_path, find_scope, find_segments,
    report_unknown_name, try_find_name,
};
pub(super) use self::types::{
    alias, argument_as_integer, argument_as_type, expect_type, is_auto, matrix_order, type_name, type_spec,
    with_dimensions, with_format,
};
