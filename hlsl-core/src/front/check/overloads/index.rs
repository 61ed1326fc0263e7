//! Narrows a large set of overloads to those that a call could fit, so that many calls of many overloads stay linear.
//!
//! A parameter that is a struct takes only that struct and what derives from it, an array only as many scalars, a
//! resource only its own kind, and an enum no other enum. Each overload is filed under one such parameter. Those that
//! have none are always tried, unless the arguments are numbers and some function takes exactly their types, since
//! nothing can beat that.

use rustc_hash::FxHashMap;

use crate::base::order::Order;
use crate::front::check::context::Context;
use crate::front::check::names::{Overload, OverloadSet, OverloadsId};
use crate::language::types::{Direction, Object, Qualifiers, Type, TypeKind, Types, rules};

/// A set no larger than this is simply tried whole.
const SMALL_SET: usize = 16;

/// Longer lists of numbers are not filed, since every beginning of a list is.
const LONGEST_KEY: usize = 16;

#[derive(Default)]
pub(in crate::front::check) struct CandidateIndex(FxHashMap<OverloadsId, SetIndex>);

/// Every list holds positions in the set, in order.
#[derive(Default)]
struct SetIndex {
    /// How many overloads have been filed.
    filed: usize,
    unkeyed: Vec<usize>,
    /// For a list of numeric and enum types, the functions whose parameters begin with it.
    by_numbers: FxHashMap<Vec<Type>, Vec<usize>>,
    /// For each position of a parameter, the overloads that are filed under it.
    by_parameter: Vec<FxHashMap<Key, Vec<usize>>>,
}

/// What an argument must have in common with its parameter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Struct(Type),
    /// The number of scalars in an array.
    Leaves(u64),
    /// A resource or another object, without its qualifiers.
    Object(Object),
    Enum(Type),
    /// A number converts to any enum, so what is filed under one enum is filed here too.
    AnyEnum,
}

fn parameter_key(types: &Types, ty: Type) -> Option<Key> {
    match types.kind(ty) {
        TypeKind::Struct(id) if !types.structs[id].name.is_empty() && !types.alike_structs_convert => {
            Some(Key::Struct(ty))
        }
        TypeKind::Array { length: Some(_), .. } => Some(Key::Leaves(types.summary(ty).leaves)),
        TypeKind::Object(object) => Some(Key::Object(object.with_qualifiers(Qualifiers::NONE))),
        TypeKind::Enum(_) => Some(Key::Enum(ty)),
        _ => None,
    }
}

/// The keys of the parameters that a `ty` can be passed for. Returns `None` if it may convert to any struct or resource.
fn argument_keys(types: &Types, ty: Type) -> Option<Vec<Key>> {
    match types.kind(ty) {
        TypeKind::Object(Object::Buffer(buffer)) if !buffer.kind.is_array() => {
            Some([argument_keys(types, buffer.element)?, Vec::from_iter(parameter_key(types, ty))].concat())
        }
        TypeKind::Struct(id) if !types.structs[id].name.is_empty() => {
            let bases = std::iter::successors(Some(ty), |&ty| rules::base_of(types, ty));
            Some(bases.map(Key::Struct).chain([Key::Leaves(types.summary(ty).leaves)]).collect())
        }
        TypeKind::Struct(_) | TypeKind::Array { .. } | TypeKind::Object(Object::HeapEntry(_)) | TypeKind::Error => None,
        TypeKind::Numeric(_) => Some(vec![Key::AnyEnum]),
        _ => Some(Vec::from_iter(parameter_key(types, ty))),
    }
}

/// What the candidates are wanted for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::front::check) enum Search {
    Call,
    /// A call with template arguments, which only a template fits.
    TemplateCall,
    /// A function with exactly these parameters.
    Declaration,
}

/// The overloads of `set` that arguments of these types may fit, in the order of their declarations.
pub(in crate::front::check) fn likely_candidates(
    cx: &mut Context,
    set: OverloadSet,
    arguments: &[Type],
    search: Search,
) -> Vec<Overload> {
    let (overloads, types) = (&cx.scopes.overloads(set.id)[..set.count], &cx.program.types);
    if overloads.len() <= SMALL_SET {
        return overloads.to_vec();
    }
    let index = cx.candidate_index.0.entry(set.id).or_default();
    while let Some(&overload) = overloads.get(index.filed) {
        let parameters: Vec<_> = match overload {
            Overload::Function(id) => {
                cx.program.functions[id].declared_parameters().iter().map(|it| Some(it.ty)).collect()
            }
            Overload::Template(id) => cx.templates.fixed_parameter_types(id),
        };
        if let Overload::Function(_) = overload {
            let numbers: Vec<_> =
                parameters.iter().map_while(|&ty| ty.filter(|&ty| types.arithmetic(ty).is_some())).collect();
            for length in 1..=numbers.len().min(LONGEST_KEY) {
                index.by_numbers.entry(numbers[..length].to_vec()).or_default().push(index.filed);
            }
        }
        index.file(parameters.into_iter().map(|ty| parameter_key(types, ty?)).collect());
    }
    if (1..=LONGEST_KEY).contains(&arguments.len()) && arguments.iter().all(|&ty| types.arithmetic(ty).is_some()) {
        let key: Vec<_> = arguments.iter().map(|&ty| rules::concrete(ty)).collect();
        let positions = index.by_numbers.get(&key).into_iter().flatten();
        let exact: Vec<_> = positions.filter_map(|&position| overloads.get(position).copied()).collect();
        // A literal has to be converted back from an output, so only an input is sure to take it for free.
        let is_free = |overload: &Overload| {
            let Overload::Function(id) = *overload else { return false };
            let parameters = cx.program.functions[id].declared_parameters();
            parameters.len() == arguments.len()
                && (key == arguments || parameters.iter().all(|it| it.direction == Direction::In))
        };
        if search == Search::Declaration || (search == Search::Call && exact.iter().any(is_free)) {
            return exact;
        }
    }
    let mut found = index.unkeyed.clone();
    for (position, lists) in index.by_parameter.iter().enumerate() {
        let ty = arguments.get(position).copied();
        match ty.and_then(|ty| argument_keys(types, ty)) {
            Some(keys) => found.extend(keys.iter().filter_map(|key| lists.get(key)).flatten()),
            None => {
                let leaves = ty.filter(|&ty| ty != Type::ERROR).map(|ty| types.summary(ty).leaves);
                let may_fit = |key: &Key| !matches!((key, leaves), (Key::Leaves(need), Some(have)) if *need != have);
                found.extend(lists.iter().filter(|(key, _)| may_fit(key)).flat_map(|(_, list)| list));
            }
        }
    }
    found.order();
    found.dedup();
    found.into_iter().filter_map(|position| overloads.get(position).copied()).collect()
}

impl SetIndex {
    /// Files the next overload under that one of its keys which the fewest others share.
    fn file(&mut self, keys: Vec<Option<Key>>) {
        let length = self.by_parameter.len().max(keys.len());
        self.by_parameter.resize_with(length, FxHashMap::default);
        let keyed = keys.into_iter().enumerate().filter_map(|(position, key)| Some((position, key?)));
        match keyed.min_by_key(|(position, key)| self.by_parameter[*position].get(key).map_or(0, Vec::len)) {
            Some((position, key)) => {
                self.by_parameter[position].entry(key).or_default().push(self.filed);
                if let Key::Enum(_) = key {
                    self.by_parameter[position].entry(Key::AnyEnum).or_default().push(self.filed);
                }
            }
            None => self.unkeyed.push(self.filed),
        }
        self.filed += 1;
    }
}
