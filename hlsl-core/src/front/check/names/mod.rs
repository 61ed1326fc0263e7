//! Name lookup: a symbol comes in, and the entity that it stands for goes out.
//!
//! [`Scopes`] holds what the shader declares, and [`Builtins`] what every shader starts with. Neither reports an
//! error or instantiates a template: `resolve` does that with what they find.

mod builtins;
mod entities;
mod hints;
mod overloads;
mod scopes;

pub(super) use self::builtins::{Builtin, Builtins, Namespace};
pub(super) use self::entities::{Binding, Declared, Entity, Overload};
pub(super) use self::hints::{COMMON_TYPES, in_hlsl};
pub(super) use self::overloads::{OverloadSet, OverloadsId};
pub(super) use self::scopes::{Hidden, Moment, ScopeId, Scopes, Wanted};
