//! The handles of a program's globals and functions. They live here because an attribute's argument can name one.

use crate::base::handle::handle;

handle!(GlobalId);
handle!(FunctionId);
