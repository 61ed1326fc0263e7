//! What a debugger is told of the source: its functions, scopes, variables and types.
//!
//! Lowering fills these tables only where debug information is asked for. They never affect what is computed.

use std::rc::Rc;

use crate::base::handle::handle;
use crate::base::source::Span;
use crate::gpu::layout::Layout;
use crate::gpu::number::NumberKind;

handle!(ScopeId);
handle!(VariableId);
handle!(CallSiteId);
handle!(SourceFunctionId);
handle!(SourceTypeId);

#[derive(Debug)]
pub(crate) struct Scope {
    pub span: Span,
    pub kind: ScopeKind,
}

#[derive(Debug)]
pub(crate) enum ScopeKind {
    Function(SourceFunctionId),
    Block { parent: ScopeId },
}

/// A named local or parameter.
#[derive(Debug)]
pub(crate) struct Variable {
    pub name: String,
    pub span: Span,
    pub ty: SourceTypeId,
    pub scope: ScopeId,
    /// A parameter's position, counted from 1.
    pub argument: Option<u32>,
}

#[derive(Debug)]
pub(crate) struct SourceFunction {
    pub name: String,
    pub span: Span,
    pub parameters: Vec<SourceTypeId>,
    pub result: Option<SourceTypeId>,
}

/// The type that a global variable was declared with.
#[derive(Clone, Debug)]
pub(crate) struct DeclaredType {
    pub ty: SourceTypeId,
    /// How a buffer's contents lie in memory, with the members in the order of the source.
    pub layout: Option<Rc<Layout>>,
}

/// A type with the names that the source gives it.
#[derive(Debug)]
pub(crate) enum SourceType {
    Scalar {
        name: &'static str,
        kind: NumberKind,
    },
    Vector {
        component: SourceTypeId,
        length: u8,
    },
    Matrix {
        row: SourceTypeId,
        rows: u8,
    },
    Array {
        element: SourceTypeId,
        length: Option<u32>,
    },
    Struct {
        name: String,
        span: Span,
        fields: Vec<SourceField>,
    },
    /// `is_array` if it holds a run of elements, and not just one.
    Buffer {
        name: String,
        element: SourceTypeId,
        is_array: bool,
    },
    Texture {
        name: String,
        texel: SourceTypeId,
    },
    Opaque {
        name: String,
    },
}

#[derive(Debug)]
pub(crate) struct SourceField {
    pub name: String,
    pub span: Span,
    pub ty: SourceTypeId,
}
