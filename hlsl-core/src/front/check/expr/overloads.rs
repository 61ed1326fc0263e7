//! Chooses among the functions of one name, and says why none fits.

use super::calls::Call;
use crate::base::limits;
use crate::base::source::Span;
use crate::front::check::lookup::{Callable, Namespace};
use crate::front::check::scopes::Overload;
use crate::front::check::templates::{TemplateValue, Unfit};
use crate::front::check::{Checker, builtins};
use crate::front::typed::{Direction, FunctionId};
use crate::language::intrinsics::{Formal, Intrinsic, Signature};
use crate::language::types::Type;
use crate::language::types::rules::{self, Cost};

pub(super) enum Choice {
    Function(FunctionId),
    Intrinsic(&'static Intrinsic, Signature),
}

/// The lesser wins: by cost, then a function over a template, the more specific template, and a method that may write.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    cost: Cost,
    generality: isize,
    is_const: bool,
}

enum Misfit {
    Count(FunctionId),
    Argument(FunctionId, usize),
    Template(Span, Unfit),
}

/// How many candidates a message lists.
const CANDIDATES_SHOWN: usize = 8;

pub(super) fn count_message(name: &str, least: usize, most: usize, given: usize) -> String {
    let expected = match most {
        _ if least == most => least.to_string(),
        usize::MAX => format!("at least {least}"),
        _ => format!("{least} to {most}"),
    };
    let plural = if expected == "1" || expected == "at least 1" { "" } else { "s" };
    format!("`{name}` takes {expected} argument{plural}, but {given} {} given", if given == 1 { "was" } else { "were" })
}

impl<'a> Checker<'a> {
    pub(super) fn argument_cost(&self, ty: Type, formal: Formal) -> Option<Cost> {
        let (inward, outward) =
            (|| rules::implicit(self.types(), ty, formal.ty), || rules::implicit(self.types(), formal.ty, ty));
        match formal.direction {
            Direction::In => inward(),
            // A derived struct lends its base, and a heap its resource.
            _ if ty.numeric().is_none() && formal.ty.numeric().is_none() => inward(),
            Direction::Out => outward(),
            Direction::InOut => Some(inward()? + outward()?),
        }
    }

    fn function_cost(&self, function: FunctionId, types: &[Type]) -> Result<Cost, Misfit> {
        let (parameters, defaults) = (self.declared_parameters(function), &self.functions[function].defaults);
        if types.len() > parameters.len() || (types.len() < parameters.len() && defaults[types.len()].is_none()) {
            return Err(Misfit::Count(function));
        }
        let mut total = Cost::FREE;
        for (index, &ty) in types.iter().enumerate() {
            let formal = Formal { ty: parameters[index].ty, direction: parameters[index].direction };
            total = total + self.argument_cost(ty, formal).ok_or(Misfit::Argument(function, index))?;
        }
        Ok(total)
    }

    /// `None` once it has been reported.
    pub(super) fn choose(&mut self, callable: &Callable<'a>, call: &Call) -> Option<Choice> {
        let types = self.argument_types(call)?;
        if callable.overloads.len() > 1 {
            let templates = callable.overloads.iter().filter(|it| matches!(it, Overload::Template(_))).count();
            self.weigh_candidates(callable.overloads.len() - templates, templates, call.span)?;
        }
        let (mut fitting, mut misfits) = (Vec::new(), Vec::new());
        for &overload in &callable.overloads {
            match self.candidate(overload, callable, &types, call.span) {
                Some(Ok(candidate)) => fitting.push(candidate),
                Some(Err(misfit)) => misfits.push(misfit),
                None => {}
            }
        }
        fitting.sort_by_key(|&(rank, _)| rank);
        let rows = callable.intrinsics.and_then(|_| self.builtins.rows(callable.name.symbol)).unwrap_or_default();
        let is_offered = |row: &Intrinsic| builtins::is_function(row, callable.intrinsics == Some(Namespace::Vk));
        if rows.iter().any(|row| is_offered(row)) && fitting.first().is_none_or(|(rank, _)| rank.cost != Cost::FREE) {
            let must_fit = callable.overloads.is_empty();
            match self.choose_intrinsic(&rows, &is_offered, callable.name, callable.template_arguments, call, must_fit)
            {
                Some(chosen) if fitting.first().is_none_or(|(rank, _)| chosen.cost < rank.cost) => {
                    return Some(Choice::Intrinsic(chosen.row, chosen.signature));
                }
                None if must_fit => return None,
                _ => {}
            }
        }
        match fitting[..] {
            [] => self.none_fits(callable, call, &types, misfits),
            [(first, _), (second, _), ..] if first == second => {
                self.ambiguous(
                    callable,
                    &types,
                    fitting.iter().filter(|(rank, _)| *rank == first).map(|&(_, function)| function).collect(),
                );
                None
            }
            [(_, function), ..] => Some(Choice::Function(function)),
        }
    }

    /// Every use tries every candidate, so many of both would take long. `None` past the limit.
    pub(in crate::front::check) fn weigh_candidates(
        &mut self,
        functions: usize,
        templates: usize,
        span: Span,
    ) -> Option<()> {
        let was_within = self.candidates <= limits::CANDIDATES;
        self.candidates = self.candidates.saturating_add(functions + templates * limits::TEMPLATE_CANDIDATE);
        if was_within && self.candidates > limits::CANDIDATES {
            let message =
                format!("choosing among overloads and specializations takes more than {} trials", limits::CANDIDATES);
            self.for_real(|this| _ = this.error(span, message).help("give some of them names of their own"));
        }
        (self.candidates <= limits::CANDIDATES).then_some(())
    }

    /// `None` if one of them has been reported.
    pub(super) fn argument_types(&self, call: &Call) -> Option<Vec<Type>> {
        let mut types = Vec::with_capacity(call.arguments.len());
        for &argument in &call.arguments {
            types.push(self.type_of(argument));
        }
        (!types.contains(&Type::ERROR)).then_some(types)
    }

    /// `None` for a plain function where the call has template arguments.
    fn candidate(
        &mut self,
        overload: Overload,
        callable: &Callable<'a>,
        types: &[Type],
        span: Span,
    ) -> Option<Result<(Rank, FunctionId), Misfit>> {
        let (function, generality) = match overload {
            Overload::Function(_) if callable.template_arguments.is_some() => return None,
            Overload::Function(function) => (function, isize::MIN),
            Overload::Template(template) => match self.deduce(template, callable.template_arguments, types, span) {
                Ok(function) => (function, -self.specificity(template)),
                Err(unfit) => return Some(Err(Misfit::Template(self.templates.list[template].name.span, unfit))),
            },
        };
        let is_const = self.functions[function].is_const;
        Some(self.function_cost(function, types).map(|cost| (Rank { cost, generality, is_const }, function)))
    }

    fn none_fits(&mut self, callable: &Callable, call: &Call, types: &[Type], misfits: Vec<Misfit>) -> Option<Choice> {
        let (name, span) = (self.text(callable.name.symbol), callable.name.span);
        let notes: Vec<_> = misfits.iter().take(CANDIDATES_SHOWN).map(|misfit| self.describe(misfit, types)).collect();
        let message = match misfits[..] {
            _ if self.templates.has_hit_limit => return None,
            [] => format!("`{name}` is not a template"),
            // Passing the argument reports it at its own place, with help.
            [Misfit::Argument(function, _)] => return Some(Choice::Function(function)),
            [Misfit::Count(function)] => {
                let message = self.function_count_message(function, call.arguments.len());
                let (declared_at, signature) = (self.program.functions[function].span, self.spell_function(function));
                self.error(span, message).note(declared_at, format!("it is declared as `{signature}`"));
                return None;
            }
            _ => format!("no `{name}` takes {}", self.spell_arguments(types)),
        };
        let report = self.error(span, message);
        for (span, note) in notes {
            report.note(span, note);
        }
        None
    }

    fn ambiguous(&mut self, callable: &Callable, types: &[Type], tied: Vec<FunctionId>) {
        // A parameter whose type has been reported fits anything.
        if tied
            .iter()
            .any(|&function| self.declared_parameters(function).iter().any(|parameter| parameter.ty == Type::ERROR))
        {
            return;
        }
        let message = format!(
            "the call of `{}` with {} is ambiguous",
            self.text(callable.name.symbol),
            self.spell_arguments(types)
        );
        let note = |&function: &FunctionId| {
            (self.program.functions[function].span, format!("it could be `{}`", self.spell_function(function)))
        };
        let notes: Vec<_> = tied.iter().take(CANDIDATES_SHOWN).map(note).collect();
        let report =
            self.error(callable.name.span, message).help("cast the arguments to the types of the one that you mean");
        for (span, note) in notes {
            report.note(span, note);
        }
    }

    fn function_count_message(&self, function: FunctionId, given: usize) -> String {
        let defaults = &self.functions[function].defaults;
        count_message(
            &self.program.functions[function].name,
            defaults.iter().filter(|default| default.is_none()).count(),
            defaults.len(),
            given,
        )
    }

    fn describe(&self, misfit: &Misfit, types: &[Type]) -> (Span, String) {
        let spell = |value| match value {
            TemplateValue::Type(ty) => self.type_name(ty),
            TemplateValue::Integer(value) => value.to_string(),
        };
        match *misfit {
            Misfit::Count(function) => (
                self.program.functions[function].span,
                format!("this {}", self.function_count_message(function, types.len())),
            ),
            Misfit::Argument(function, index) => {
                let (expected, found) =
                    (self.type_name(self.declared_parameters(function)[index].ty), self.type_name(types[index]));
                (
                    self.program.functions[function].span,
                    format!("here argument {} is a `{expected}`, which a `{found}` cannot be", index + 1),
                )
            }
            Misfit::Template(span, Unfit::Conflict { parameter, first, second }) => (
                span,
                format!(
                    "here `{}` would be both `{}` and `{}`; cast one argument",
                    self.text(parameter.symbol),
                    spell(first),
                    spell(second)
                ),
            ),
            Misfit::Template(span, Unfit::Undeduced(parameter)) => {
                let name =
                    parameter.map_or("a template parameter".into(), |name| format!("`{}`", self.text(name.symbol)));
                (span, format!("here the arguments do not say what {name} is; give it in `<...>`"))
            }
            Misfit::Template(span, Unfit::Substitution) => {
                (span, "this template does not take those template arguments".into())
            }
        }
    }

    pub(super) fn spell_arguments(&self, types: &[Type]) -> String {
        format!("`({})`", types.iter().map(|&ty| self.type_name(ty)).collect::<Vec<_>>().join(", "))
    }

    fn spell_function(&self, function: FunctionId) -> String {
        let parameters = self.declared_parameters(function).iter().map(|parameter| {
            format!("{}{} {}", parameter.direction.prefix(), self.type_name(parameter.ty), parameter.name)
                .trim_end()
                .to_string()
        });
        format!("{}({})", self.program.functions[function].name, parameters.collect::<Vec<_>>().join(", "))
    }
}
