//! Checked expressions.

use crate::handle::handle;

handle!(ExprId);

#[derive(Debug)]
pub(crate) struct Expr {}
