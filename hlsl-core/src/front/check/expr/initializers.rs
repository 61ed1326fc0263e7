//! Checks initializer lists and constructors.

use crate::base::diagnostic::Lint;
use crate::base::source::Span;
use crate::front::check::Checker;
use crate::front::syntax::ast;
use crate::front::typed::{ExprId, ExprKind};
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

impl<'a> Checker<'a> {
    /// An expression or a list, as a `ty`. An array with no length takes that of its initializer.
    pub(in crate::front::check) fn initializer(&mut self, source: &'a ast::Expr, ty: Type) -> ExprId {
        match self.item(source) {
            Item::Value(value) => match (self.types().kind(ty), self.types().kind(self.type_of(value))) {
                (TypeKind::Array { element, length: None }, TypeKind::Array { length, .. }) => {
                    let ty = self.program.types.array(element, length);
                    self.convert(value, ty)
                }
                _ => self.convert(value, ty),
            },
            list => self.list(&list, ty, source.span),
        }
    }

    /// The initializer of an `auto` variable.
    pub(in crate::front::check) fn inferred(&mut self, source: &'a ast::Expr) -> ExprId {
        let value = self.expr(source);
        match self.types().as_object(self.type_of(value)) {
            Some(Object::HeapEntry(_)) => self.fail(source.span, "a resource from a heap needs its type written out"),
            _ => {
                let ty = self.storable(rules::concrete(self.type_of(value)), source.span);
                self.convert(value, ty)
            }
        }
    }

    pub(in crate::front::check) fn zero(&mut self, ty: Type, span: Span) -> ExprId {
        self.add(ExprKind::Compose([].into()), ty, span)
    }

    fn item(&mut self, source: &'a ast::Expr) -> Item {
        match &source.kind {
            ast::ExprKind::List(items) => Item::List(items.iter().map(|item| self.item(item)).collect()),
            _ => Item::Value(self.expr(source)),
        }
    }

    /// How many leaves `values` have. `None` if one has been reported.
    fn count(&mut self, values: &[ExprId]) -> Option<u64> {
        let mut count = Some(0u64);
        for value in values {
            let ty = self.type_of(*value);
            let ty = if ty.numeric().is_some() { ty } else { self.sized(ty, self.span_of(*value)) };
            count =
                count.filter(|_| ty != Type::ERROR).map(|count| count.saturating_add(self.types().summary(ty).leaves));
        }
        count
    }

    fn list(&mut self, list: &Item, ty: Type, span: Span) -> ExprId {
        let mut values = Vec::new();
        list.flatten(&mut values);
        self.open_blocks(&mut values, ty);
        let Some(have) = self.count(&values).filter(|_| ty != Type::ERROR) else { return self.poison(span) };
        let ty = self.counted(ty, have, span);
        let need = self.types().summary(ty).leaves;
        if ty == Type::ERROR {
            return self.poison(span);
        }
        if have > need {
            return self
                .fail(span, format!("too many values: `{}` takes {need}, and this has {have}", self.type_name(ty)));
        }
        if have < need {
            let message = format!(
                "too few values: `{}` takes {need}, and this has {have}, so the rest are zero",
                self.type_name(ty)
            );
            self.warn(Lint::GlslangDialect, span, message).help("give them all, or write `(Type)0` for all zeroes");
            return self.padded(list, ty, span);
        }
        self.compose(values, ty, span)
    }

    /// Where only data is wanted, a `ConstantBuffer` stands for its contents.
    fn open_blocks(&mut self, values: &mut [ExprId], ty: Type) {
        if self.types().summary(ty).has_object {
            return;
        }
        for value in values {
            if matches!(self.types().as_object(self.type_of(*value)), Some(Object::Buffer(buffer)) if !buffer.kind.is_array())
            {
                *value = self.contents(*value);
            }
        }
    }

    /// `ty`, with the length that `leaves` fill if it has none.
    fn counted(&mut self, ty: Type, leaves: u64, span: Span) -> Type {
        let TypeKind::Array { element, length: None } = self.types().kind(ty) else { return ty };
        let length = leaves.div_ceil(self.types().summary(element).leaves.max(1));
        if length == 0 {
            return self.bad_type(ty, span, "an array needs at least one element");
        }
        let array = self.program.types.array(element, Some(u32::try_from(length).unwrap_or(u32::MAX)));
        self.within_limits(array, span)
    }

    /// In a short list, as in C, inner braces each start a new element or field.
    fn padded(&mut self, item: &Item, ty: Type, span: Span) -> ExprId {
        if let Item::List(items) = item
            && items.iter().any(|item| matches!(item, Item::List(_)))
            && let Some(parts) =
                (0..items.len()).map(|index| part_type(self.types(), ty, index)).collect::<Option<Vec<_>>>()
        {
            let values = items.iter().zip(parts).map(|(item, part)| self.padded(item, part, span)).collect();
            return self.compose(values, ty, span);
        }
        let mut values = Vec::new();
        item.flatten(&mut values);
        self.open_blocks(&mut values, ty);
        if self.count(&values) > Some(self.types().summary(ty).leaves) {
            return self.fail(span, format!("too many values for a `{}` inside this list", self.type_name(ty)));
        }
        self.compose(values, ty, span)
    }

    fn compose(&mut self, mut values: Vec<ExprId>, ty: Type, span: Span) -> ExprId {
        if let Some(Numeric { scalar, .. }) = ty.numeric() {
            for value in &mut values {
                if let Some(Numeric { shape, .. }) = self.type_of(*value).numeric() {
                    *value = self.converted(*value, Type::new(scalar, shape));
                }
            }
        }
        let types = self.types();
        let has_objects = !types.summary(ty).is_numbers()
            || values.iter().any(|&value| !types.summary(self.type_of(value)).is_numbers());
        if values.iter().any(|&value| self.type_of(value) == Type::ERROR)
            || (has_objects && !self.match_objects(&mut values, ty))
        {
            return self.poison(span);
        }
        self.add(ExprKind::Compose(values.into()), ty, span)
    }

    /// Any number converts to any other, but an object must meet its own type.
    fn match_objects(&mut self, values: &mut [ExprId], ty: Type) -> bool {
        let mut wanted = Vec::new();
        leaf_types(self.types(), ty, &mut wanted);
        let mut next = 0;
        for value in values {
            let mut given = Vec::new();
            leaf_types(self.types(), self.type_of(*value), &mut given);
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
                            self.type_name(self.type_of(*value)),
                            self.type_name(ty)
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

    /// `Type(arguments)`.
    pub(super) fn construct(&mut self, ty: Type, mut arguments: Vec<ExprId>, span: Span) -> ExprId {
        self.open_blocks(&mut arguments, ty);
        let ty = self.storable(ty, span);
        let Some(have) = self.count(&arguments).filter(|_| ty != Type::ERROR) else { return self.poison(span) };
        let ty = self.counted(ty, have, span);
        let need = self.types().summary(ty).leaves;
        match arguments[..] {
            _ if ty == Type::ERROR => self.poison(span),
            [] => self.zero(ty, span),
            [only] if have != need || rules::explicit(self.types(), self.type_of(only), ty) => {
                self.cast(only, ty, span)
            }
            _ if have == need => self.compose(arguments, ty, span),
            _ => self.fail(
                span,
                format!(
                    "`{}` takes {need} value{}, and this has {have}",
                    self.type_name(ty),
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

/// The type of each leaf, with `float` standing for every number.
fn leaf_types(types: &Types, ty: Type, leaves: &mut Vec<Type>) {
    match types.kind(ty) {
        _ if types.summary(ty).is_numbers() => {
            leaves.resize(leaves.len() + types.summary(ty).leaves as usize, Type::FLOAT)
        }
        TypeKind::Array { element, length } => {
            (0..length.unwrap_or(0)).for_each(|_| leaf_types(types, element, leaves))
        }
        TypeKind::Struct(id) => {
            for field in &types.structs[id].fields {
                match &field.kind {
                    FieldKind::Bits(parts) => leaves.extend(parts.iter().map(|_| Type::FLOAT)),
                    _ => leaf_types(types, field.ty, leaves),
                }
            }
        }
        _ => leaves.push(ty),
    }
}
