//! Generated partial specializations and overloads, where a C++ compiler says which one each use must get.
//!
//! The text of a family is both HLSL and C++. Each candidate has a number, and each query is a constant expression that
//! gives the number of the chosen one. `CXX` names the compiler, and `TEMPLATE_FAMILIES` how many of each kind to make.

use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, Stdio};

use hlsl_tests::{Random, diagnose};

const COMMON: &str = "
    struct A { typedef int type; }; struct B {};
    template <class T> struct Box { typedef T type; };
    template <class T, class U = T> struct Pair {};
    template <class T, int N> struct Tagged {};
    template <class T> using Twice = Pair<T, Box<T> >;
    template <class T> struct Child : Box<T> {};
    template <int N> struct Number { static const int value = N; };
    template <class T> T make();
";

const CPP_ONLY: &str = "template <class T, int N> struct vector {}; template <int N> struct Answer;";

/// A type or a value, which may have parameters in it.
#[derive(Clone)]
enum Term {
    Word(&'static str),
    /// A text in which each `$` stands for the next of the terms.
    Built(&'static str, Vec<Term>),
}

use Term::{Built, Word};

const PARAMETERS: [(&str, &str); 5] =
    [("T", "class"), ("U", "class"), ("N", "int"), ("M", "int"), ("W", "template <class> class")];

const ARRAY: &str = "$[$]";
const CONST: &str = "const $";
const NON_DEDUCED: [&str; 2] = ["typename Box<$ >::type", "typename $::type"];

impl Term {
    fn text(&self) -> String {
        match self {
            Word(word) => word.to_string(),
            Built(form, parts) => parts.iter().fold(form.to_string(), |text, part| text.replacen('$', &part.text(), 1)),
        }
    }

    fn mentions(&self, name: &str, only_deduced: bool) -> bool {
        match self {
            Word(word) => *word == name,
            Built(form, _) if only_deduced && NON_DEDUCED.contains(form) => false,
            Built(_, parts) => parts.iter().any(|part| part.mentions(name, only_deduced)),
        }
    }

    /// A term that this one is likely to fit. Some of its parameters may stay, or become other parameters.
    fn narrowed(&self, values: &HashMap<&str, Term>) -> Term {
        match self {
            Word(word) => values.get(word).unwrap_or(self).clone(),
            Built(form, parts) if NON_DEDUCED.contains(form) && !values["T"].mentions("T", false) => {
                parts[0].narrowed(values)
            }
            Built(form, parts) => Built(form, parts.iter().map(|part| part.narrowed(values)).collect()),
        }
    }

    fn is(&self, form: &str) -> bool {
        matches!(self, Built(own, _) if *own == form)
    }

    /// Whether both languages can spell it, and mean the same by it.
    fn is_well_formed(&self) -> bool {
        let Built(form, parts) = self else { return true };
        let is_fit = match *form {
            ARRAY => !parts[0].is(ARRAY),
            CONST => !parts[0].is(CONST) && !parts[0].text().starts_with("const"),
            "vector<$, $>" => matches!(parts[0], Word("T" | "U" | "int" | "float")),
            "typename $::type" => matches!(parts[0], Word("T" | "U")),
            _ => true,
        };
        is_fit && parts.iter().all(Term::is_well_formed)
    }
}

struct Generator(Random);

impl Generator {
    fn value(&mut self, is_open: bool) -> Term {
        Word(self.0.pick(if is_open { &["N", "N", "M", "2"] } else { &["2", "3"] }))
    }

    fn ty(&mut self, depth: usize, is_open: bool) -> Term {
        if depth == 0 || self.0.below(3) == 0 {
            return Word(self.0.pick(if is_open {
                &["T", "T", "T", "U", "U", "int", "A"]
            } else {
                &["int", "float", "A", "B"]
            }));
        }
        let inner = self.ty(depth - 1, is_open);
        match self.0.below(if is_open { 11 } else { 8 }) {
            0 => Built("Box<$ >", vec![inner]),
            1 => Built("Pair<$, $ >", vec![inner, self.ty(depth - 1, is_open)]),
            2 => Built(self.0.pick(&["Pair<$ >", "Twice<$ >"]), vec![inner]),
            3 => Built("Tagged<$, $>", vec![inner, self.value(is_open)]),
            4 => Built("vector<$, $>", vec![inner, self.value(is_open)]),
            5 => Built(ARRAY, vec![inner, self.value(is_open)]),
            6 => Built(CONST, vec![inner]),
            7 => Built("Child<$ >", vec![inner]),
            8 | 9 => Built("$<$ >", vec![Word("W"), inner]),
            _ => Built(self.0.pick(&NON_DEDUCED), vec![inner]),
        }
    }

    fn narrowed(&mut self, pair: &[Term; 2], is_open: bool) -> [Term; 2] {
        let mut values = HashMap::from([("T", Word("T")), ("U", self.ty(1, is_open))]);
        values.extend([("N", self.value(is_open)), ("M", self.value(is_open))]);
        if !is_open {
            values.extend([("T", self.ty(1, false)), ("W", Word(self.0.pick(&["Box", "Child"])))]);
        } else if self.0.below(2) == 0 {
            values.insert("T", Built(self.0.pick(&["Box<$ >", CONST, "Pair<$ >"]), vec![Word("T")]));
        }
        pair.clone().map(|term| term.narrowed(&values))
    }

    /// Some candidates and some uses, each a pair of types that `is_allowed` takes. Most fit several others.
    fn family(&mut self, is_allowed: impl Fn(&Term) -> bool) -> (Vec<[Term; 2]>, Vec<[Term; 2]>) {
        let is_sound = |pair: &[Term; 2]| {
            let mentions = |name, only_deduced| pair.iter().any(|term| term.mentions(name, only_deduced));
            // GCC lets `W<W<T>>` stand for two different templates when it orders functions.
            pair.iter().map(|term| term.text().matches('W').count()).sum::<usize>() < 2
                && pair.iter().all(|term| term.is_well_formed() && is_allowed(term))
                && PARAMETERS.iter().all(|(name, _)| mentions(name, false) == mentions(name, true))
        };
        let mut candidates: Vec<[Term; 2]> = Vec::new();
        while candidates.len() < 5 {
            let pair = match candidates.get(self.0.below(4)).cloned() {
                Some(general) => self.narrowed(&general, true),
                None => [self.ty(2, true), self.ty(1, true)],
            };
            candidates.extend(Some(pair).filter(|pair| is_sound(pair) && !header(pair).is_empty()));
        }
        let uses = (0..10).map(|index| self.narrowed(&candidates[index % 5], false)).filter(is_sound).collect();
        (candidates, uses)
    }
}

/// The template parameters that `pair` mentions.
fn header(pair: &[Term; 2]) -> String {
    let used = PARAMETERS.iter().filter(|(name, _)| pair.iter().any(|term| term.mentions(name, false)));
    used.map(|(name, kind)| format!("{kind} {name}")).collect::<Vec<_>>().join(", ")
}

/// The declarations and the queries of one namespace, each on a line of its own.
struct Family {
    declarations: Vec<String>,
    queries: Vec<String>,
}

fn specializations(generator: &mut Generator) -> Family {
    let (candidates, uses) = generator.family(|_| true);
    let mut declarations = vec!["template <class X, class Y> struct S : Number<0> {};".into()];
    for (number, pair @ [first, second]) in (1..).zip(&candidates) {
        let (header, first, second) = (header(pair), first.text(), second.text());
        declarations.push(format!("template <{header} > struct S<{first}, {second} > : Number<{number}> {{}};"));
    }
    let queries =
        uses.iter().map(|[first, second]| format!("S<{}, {} >::value", first.text(), second.text())).collect();
    Family { declarations, queries }
}

/// Parameters are structs or dependent, since the two languages convert numbers and pass arrays differently.
fn overloads(generator: &mut Generator) -> Family {
    let is_alike = |term: &Term| match term {
        Word(word) => !matches!(*word, "int" | "float"),
        Built(form, _) => {
            ![ARRAY, CONST, NON_DEDUCED[1], "vector<$, $>"].contains(form)
                && (*form != NON_DEDUCED[0] || term.text().len() < 24)
        }
    };
    let (candidates, uses) = generator.family(is_alike);
    let declare = |(number, pair @ [first, second]): (usize, &[Term; 2])| {
        format!("template <{} > Number<{number}> f({} a, {} b);", header(pair), first.text(), second.text())
    };
    let query = |[first, second]: &[Term; 2]| {
        format!("__decltype(f(make<{} >(), make<{} >()))::value", first.text(), second.text())
    };
    Family { declarations: (1..).zip(&candidates).map(declare).collect(), queries: uses.iter().map(query).collect() }
}

/// The first error of each line, as the C++ compiler states it. Returns `None` if there is no such compiler.
fn cpp_errors(source: &str) -> Option<HashMap<usize, String>> {
    let mut command = Command::new(std::env::var("CXX").unwrap_or("c++".into()));
    command.args(["-std=c++14", "-fsyntax-only", "-w", "-xc++", "-"]).env("LC_ALL", "C");
    let version = Command::new(command.get_program()).arg("--version").output().ok()?;
    let is_clang = String::from_utf8_lossy(&version.stdout).contains("clang");
    command.arg(if is_clang { "-ferror-limit=0" } else { "-fno-diagnostics-show-caret" });
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().ok()?;
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    let mut errors = HashMap::new();
    for line in String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap().lines() {
        if let Some((place, message)) = line.split_once(" error: ") {
            errors.entry(place.split(':').nth(1).unwrap().parse().unwrap()).or_insert(message.to_owned());
        }
    }
    Some(errors)
}

/// The number in "`Answer<3>` is incomplete".
fn answer_in(message: &str) -> Option<u32> {
    message.split_once("Answer<")?.1.split_once('>')?.0.parse().ok()
}

/// What becomes of a query.
#[derive(Debug, PartialEq)]
enum Outcome {
    Chosen(u32),
    Ambiguous,
    NoneFits,
}

fn outcome(message: &str) -> Outcome {
    match answer_in(message) {
        Some(number) => Outcome::Chosen(number),
        None if message.contains("ambiguous") => Outcome::Ambiguous,
        None => Outcome::NoneFits,
    }
}

impl Family {
    /// Each query declares a variable of an incomplete type, so that the error on its line gives the answer.
    fn lines(&self) -> Vec<String> {
        let queries = self.queries.iter().enumerate().map(|(index, query)| format!("static Answer<{query}> q{index};"));
        self.declarations.iter().cloned().chain(queries).collect()
    }
}

fn compare(seed: u64, make: fn(&mut Generator) -> Family) {
    let count = std::env::var("TEMPLATE_FAMILIES").map_or(200, |count| count.parse().unwrap());
    let mut generator = Generator(Random(seed));
    let families: Vec<_> = (0..count).map(|_| make(&mut generator)).collect();
    let mut cpp: Vec<_> = [CPP_ONLY].into_iter().chain(COMMON.lines()).map(String::from).collect();
    let mut starts = Vec::new();
    for (index, family) in families.iter().enumerate() {
        cpp.push(format!("namespace family{index} {{"));
        starts.push(cpp.len() + 1);
        cpp.extend(family.lines().into_iter().chain(["}".into()]));
    }
    let Some(theirs) = cpp_errors(&cpp.join("\n")) else {
        // The test harness hides what `eprintln!` prints.
        return std::io::stderr()
            .write_all(b"\nNOT TESTED: no C++ compiler checks the templates; set `CXX`\n")
            .unwrap();
    };
    let (mut chosen, mut refused) = (0, 0);
    for (family, start) in families.iter().zip(starts) {
        // Two candidates can come out the same, and one can come out as the primary template.
        if (0..family.declarations.len()).any(|index| theirs.contains_key(&(start + index))) {
            continue;
        }
        let lines = family.lines();
        let source = format!("{} template <int N> struct Answer;\n{}", COMMON.replace('\n', ""), lines.join("\n"));
        let ours = diagnose("-T lib_6_6", &source);
        for (index, line) in lines.iter().enumerate() {
            let ours = ours.iter().find(|message| message.line as usize == index + 2);
            let ours = ours.map(|message| outcome(message.text.lines().next().unwrap()));
            let expected = theirs.get(&(start + index)).map(|message| outcome(message));
            // Each compiler reports an ambiguous instance only at its first use.
            let is_repeat = lines[..index].iter().any(|earlier| earlier.split(" q").next() == line.split(" q").next());
            if is_repeat {
                continue;
            }
            assert_eq!(ours, expected, "for `{line}` in:\n{}", lines.join("\n"));
            chosen += usize::from(matches!(expected, Some(Outcome::Chosen(1..))));
            refused += usize::from(expected == Some(Outcome::Ambiguous));
        }
    }
    assert!(chosen > count && refused > count / 50, "only {chosen} choices and {refused} ambiguities were compared");
}

#[test]
fn partial_specializations_are_chosen_as_in_cpp() {
    compare(1, specializations);
}

#[test]
fn function_templates_are_chosen_as_in_cpp() {
    compare(2, overloads);
}
