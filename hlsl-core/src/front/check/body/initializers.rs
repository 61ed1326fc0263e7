//! Checks initializer lists and constructors.
//!
//! HLSL flattens both: the scalars and objects of the values, which are called leaves, fill those of the type in order,
//! whatever the braces say.

use super::BodyChecker;
use crate::base::diagnostic::Lint;
use crate::base::source::Span;
use crate::front::check::require;
use crate::front::syntax::ast;
use crate::front::typed::{Expr, ExprId, ExprKind};
use crate::language::types::{FieldKind, Numeric, Object, Shape, Type, TypeKind, Types, rules};

/// A list with its expressions checked and its braces still in place.
enum Item {
    Value(ExprId),
    List(Vec<Item>),
}

impl Item {
    fn flatten(&self, values: &mut Vec<ExprId>) {
        match self {
            Self::Value(value) => values.push(*value),
            Self::List(items) => items.iter().for_each(|item| item.flatten(values)),
        }
    }
}

impl<'a> BodyChecker<'_, 'a> {
    /// Checks an expression or a list as the value of a `ty`. An array with no length takes that of its initializer.
    pub(super) fn initializer(&mut self, source: &'a ast::Expr, ty: Type) -> ExprId {
        match self.item(source) {
            Item::Value(value) => match (self.types().kind(ty), self.types().kind(self.type_of(value))) {
                (TypeKind::Array { element, length: None }, TypeKind::Array { length, .. }) => {
                    let ty = self.cx.program.types.array(element, length);
                    self.convert(value, ty)
                }
                _ => self.convert(value, ty),
            },
            list => self.list(&list, ty, source.span),
        }
    }

    /// Checks the initializer of an `auto` variable.
    pub(super) fn inferred_initializer(&mut self, source: &'a ast::Expr) -> ExprId {
        let value = self.expr(source);
        match self.types().as_object(self.type_of(value)) {
            Some(Object::HeapEntry(_)) => self.fail(source.span, "a resource from a heap needs its type written out"),
            _ => {
                let ty = require::storable(self.cx, rules::concrete(self.type_of(value)), source.span);
                self.convert(value, ty)
            }
        }
    }

    fn zero(&mut self, ty: Type, span: Span) -> ExprId {
        self.cx.program.exprs.push(Expr::zero(ty, span))
    }

    fn item(&mut self, source: &'a ast::Expr) -> Item {
        match &source.kind {
            ast::ExprKind::List(items) => Item::List(items.iter().map(|item| self.item(item)).collect()),
            _ => Item::Value(self.expr(source)),
        }
    }

    /// The number of leaves in `values`, or `None` if one of them has been reported.
    fn count_leaves(&mut self, values: &[ExprId]) -> Option<u64> {
        let mut count = Some(0u64);
        for value in values {
            let ty = self.type_of(*value);
            let ty = if ty.numeric().is_some() { ty } else { require::sized(self.cx, ty, self.span_of(*value)) };
            count =
                count.filter(|_| ty != Type::ERROR).map(|count| count.saturating_add(self.types().summary(ty).leaves));
        }
        count
    }

    fn list(&mut self, list: &Item, ty: Type, span: Span) -> ExprId {
        let mut values = Vec::new();
        list.flatten(&mut values);
        self.unwrap_constant_buffers(&mut values, ty);
        let Some(have) = self.count_leaves(&values).filter(|_| ty != Type::ERROR) else { return self.error_expr(span) };
        let ty = self.with_length_for(ty, have, span);
        let need = self.types().summary(ty).leaves;
        if ty == Type::ERROR {
            return self.error_expr(span);
        }
        if have > need {
            return self
                .fail(span, format!("too many values: `{}` takes {need}, and this has {have}", self.cx.type_name(ty)));
        }
        if have < need && self.types().summary(ty).has_padding {
            let (values, count) = self.with_padding(&values, ty, span);
            if count == need {
                return self.compose(values, ty, span);
            }
        }
        if have < need {
            let message = format!(
                "too few values: `{}` takes {need}, and this has {have}, so the rest are zero",
                self.cx.type_name(ty)
            );
            self.cx.warn(Lint::GlslangDialect, span, message).help("give them all, or write `(Type)0` for all zeroes");
            return self.padded_list(list, ty, span);
        }
        self.compose(values, ty, span)
    }

    /// Adds a zero for each unnamed bit-field that `values` skip, as a list in C does. Also returns the new number of
    /// leaves. DXC wants a value for these too, so a full list is left as it is.
    fn with_padding(&mut self, values: &[ExprId], ty: Type, span: Span) -> (Vec<ExprId>, u64) {
        let mut leaves = Vec::new();
        leaf_types(self.types(), ty, &mut leaves);
        let (mut padded, mut count) = (Vec::new(), 0);
        for value in values.iter().copied().map(Some).chain([None]) {
            let is_whole = value.is_some_and(|value| self.types().summary(self.type_of(value)).has_padding);
            while !is_whole && leaves.get(count as usize) == Some(&PADDING) {
                padded.push(self.zero(Type::UINT, span));
                count += 1;
            }
            count += value.map_or(0, |value| self.types().summary(self.type_of(value)).leaves);
            padded.extend(value);
        }
        (padded, count)
    }

    /// Where only data is wanted, a `ConstantBuffer` stands for its contents.
    fn unwrap_constant_buffers(&mut self, values: &mut [ExprId], ty: Type) {
        if self.types().summary(ty).has_object {
            return;
        }
        for value in values {
            if matches!(self.types().as_object(self.type_of(*value)), Some(Object::Buffer(buffer)) if !buffer.kind.is_array())
            {
                *value = self.buffer_contents(*value);
            }
        }
    }

    /// Gives an array that has no length the one that `leaves` fill.
    fn with_length_for(&mut self, ty: Type, leaves: u64, span: Span) -> Type {
        let TypeKind::Array { element, length: None } = self.types().kind(ty) else { return ty };
        let length = leaves.div_ceil(self.types().summary(element).leaves.max(1));
        if length == 0 {
            return require::refuse_type(self.cx, ty, span, "an array needs at least one element");
        }
        let array = self.cx.program.types.array(element, Some(u32::try_from(length).unwrap_or(u32::MAX)));
        require::within_limits(self.cx, array, span)
    }

    /// Checks a list with too few values, whose rest is zero. As in C, each inner list starts a new element or field.
    fn padded_list(&mut self, item: &Item, ty: Type, span: Span) -> ExprId {
        if let Item::List(items) = item
            && items.iter().any(|item| matches!(item, Item::List(_)))
            && let Some(parts) =
                (0..items.len()).map(|index| part_type(self.types(), ty, index)).collect::<Option<Vec<_>>>()
        {
            let values = items.iter().zip(parts).map(|(item, part)| self.padded_list(item, part, span)).collect();
            return self.compose(values, ty, span);
        }
        let mut values = Vec::new();
        item.flatten(&mut values);
        self.unwrap_constant_buffers(&mut values, ty);
        if self.count_leaves(&values) > Some(self.types().summary(ty).leaves) {
            return self.fail(span, format!("too many values for a `{}` inside this list", self.cx.type_name(ty)));
        }
        self.compose(values, ty, span)
    }

    fn compose(&mut self, mut values: Vec<ExprId>, ty: Type, span: Span) -> ExprId {
        if let Some(Numeric { scalar, .. }) = ty.numeric() {
            for value in &mut values {
                if let Some(Numeric { shape, .. }) = self.type_of(*value).numeric() {
                    *value = self.convert_unchecked(*value, Type::new(scalar, shape));
                }
            }
        }
        let types = self.types();
        let has_objects = !types.summary(ty).is_numbers()
            || values.iter().any(|&value| !types.summary(self.type_of(value)).is_numbers());
        if values.iter().any(|&value| self.type_of(value) == Type::ERROR)
            || (has_objects && !self.match_objects(&mut values, ty))
        {
            return self.error_expr(span);
        }
        self.add(ExprKind::Compose(values.into()), ty, span)
    }

    /// Checks that each object in `values` lands on a leaf of its own type. Numbers convert freely, but objects do
    /// not.
    fn match_objects(&mut self, values: &mut [ExprId], ty: Type) -> bool {
        let mut wanted = Vec::new();
        leaf_types(self.types(), ty, &mut wanted);
        let as_number = |leaf: &mut Type| *leaf = if *leaf == PADDING { Type::FLOAT } else { *leaf };
        wanted.iter_mut().for_each(as_number);
        let mut next = 0;
        for value in values {
            let mut given = Vec::new();
            leaf_types(self.types(), self.type_of(*value), &mut given);
            given.iter_mut().for_each(as_number);
            let expected = wanted.get(next..next + given.len()).unwrap_or_default();
            next += given.len();
            match expected {
                _ if given == expected => {}
                [only] if self.types().as_object(self.type_of(*value)).is_some() || *only != Type::FLOAT => {
                    *value = self.convert(*value, *only)
                }
                _ => {
                    *value = self.fail(
                        self.span_of(*value),
                        format!(
                            "this `{}` does not fit here in `{}`",
                            self.cx.type_name(self.type_of(*value)),
                            self.cx.type_name(ty)
                        ),
                    )
                }
            }
            if self.type_of(*value) == Type::ERROR {
                return false;
            }
        }
        true
    }

    /// Checks a constructor, as in `float3(a, b)`.
    pub(super) fn construct(&mut self, ty: Type, mut arguments: Vec<ExprId>, span: Span) -> ExprId {
        self.unwrap_constant_buffers(&mut arguments, ty);
        let ty = require::storable(self.cx, ty, span);
        let Some(have) = self.count_leaves(&arguments).filter(|_| ty != Type::ERROR) else {
            return self.error_expr(span);
        };
        let ty = self.with_length_for(ty, have, span);
        let need = self.types().summary(ty).leaves;
        match arguments[..] {
            _ if ty == Type::ERROR => self.error_expr(span),
            [] => self.zero(ty, span),
            [only] if have != need || rules::explicit(self.types(), self.type_of(only), ty) => {
                self.cast(only, ty, span)
            }
            _ if have == need => self.compose(arguments, ty, span),
            _ => self.fail(
                span,
                format!(
                    "`{}` takes {need} value{}, and this has {have}",
                    self.cx.type_name(ty),
                    if need == 1 { "" } else { "s" }
                ),
            ),
        }
    }
}

fn part_type(types: &Types, ty: Type, index: usize) -> Option<Type> {
    match types.kind(ty) {
        TypeKind::Array { element, length } => (index < length? as usize).then_some(element),
        TypeKind::Struct(id) => types.structs[id]
            .fields
            .get(index)
            .filter(|field| !matches!(field.kind, FieldKind::Bits(_)))
            .map(|field| field.ty),
        TypeKind::Numeric(Numeric { scalar, shape: Shape::Matrix { rows, columns } }) => {
            (index < rows.into()).then_some(Type::vector(scalar, columns))
        }
        _ => None,
    }
}

/// What [`leaf_types`] gives for an unnamed bit-field.
const PADDING: Type = Type::VOID;

/// The type of each leaf, with `float` standing for every number.
fn leaf_types(types: &Types, ty: Type, leaves: &mut Vec<Type>) {
    match types.kind(ty) {
        _ if types.summary(ty).is_numbers() && !types.summary(ty).has_padding => {
            leaves.resize(leaves.len() + types.summary(ty).leaves as usize, Type::FLOAT)
        }
        TypeKind::Array { element, length } => {
            (0..length.unwrap_or(0)).for_each(|_| leaf_types(types, element, leaves))
        }
        TypeKind::Struct(id) => {
            for field in &types.structs[id].fields {
                match &field.kind {
                    FieldKind::Bits(parts) => {
                        leaves.extend(parts.iter().map(|part| if part.is_padding() { PADDING } else { Type::FLOAT }))
                    }
                    _ => leaf_types(types, field.ty, leaves),
                }
            }
        }
        _ => leaves.push(ty),
    }
}
