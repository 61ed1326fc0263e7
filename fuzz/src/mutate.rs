//! Changes a shader by bytes and by tokens. Most changes keep its syntax, so that they reach the later stages.

use std::ops::Range;

use hlsl_tests::Random;

use crate::seeds::Seed;
use crate::vocabulary::{
    FAMILIES, INTRINSICS, NUMBERS, PHRASES, PREFIXES, RESOURCES, SEMANTICS, SUFFIXES, TYPES, WRAPPERS,
};

/// `text` with a few changes, some of which borrow from `donor`.
pub fn mutate(text: &[u8], donor: &[u8], random: &mut Random) -> Vec<u8> {
    let mut text = text.to_vec();
    for _ in 0..random.pick(&[1, 1, 1, 2, 2, 3, 6]) {
        if random.below(5) == 0 {
            swap_everywhere(&mut text, random);
        } else {
            let (range, replacement) = change(&text, donor, random);
            text.splice(range, replacement);
        }
    }
    text
}

/// Replaces every use of one token, which keeps declarations and uses in step.
fn swap_everywhere(text: &mut Vec<u8>, random: &mut Random) {
    let family = random.pick(&[TYPES, TYPES, RESOURCES, SEMANTICS]);
    let (members, replacement) = members(text, family, random);
    let chosen = text[one_of(&members, random)].to_vec();
    for member in members.into_iter().rev() {
        if text[member.clone()] == chosen {
            text.splice(member, replacement.iter().copied());
        }
    }
}

/// Where `text` has tokens of `family`, and one token of it.
fn members(text: &[u8], family: &str, random: &mut Random) -> (Vec<Range<usize>>, Vec<u8>) {
    let family: Vec<_> = family.split_whitespace().map(str::as_bytes).collect();
    let members = tokens(text).into_iter().filter(|token| family.contains(&&text[token.clone()]));
    (members.collect(), random.pick(&family).to_vec())
}

/// What to replace, and with what.
fn change(text: &[u8], donor: &[u8], random: &mut Random) -> (Range<usize>, Vec<u8>) {
    let (tokens, statements) = (tokens(text), statements(text));
    let (token, statement) = (one_of(&tokens, random), one_of(&statements, random));
    let at = random.below(text.len() + 1);
    match random.below(28) {
        0 => (at..text.len().min(at + random.below(2)), vec![random.below(256) as u8]),
        1 => (at..text.len().min(at + random.pick(&[1, 2, 8, usize::MAX / 2])), Vec::new()),
        2 => (token, Vec::new()),
        3 => (token.start..token.start, [random.pick(&PHRASES), " "].concat().into()),
        4 => (token, donor[one_of(&self::tokens(donor), random)].to_vec()),
        5 | 6 => (statement, Vec::new()),
        7 | 8 => (statement.start..statement.start, text[one_of(&statements, random)].to_vec()),
        9 => (statement.start..statement.start, donor[one_of(&self::statements(donor), random)].to_vec()),
        10 => {
            let name = String::from_utf8_lossy(&text[one_of(&names(text, &tokens), random)]);
            let header = random.pick(&["if (#)", "while (#)", "for (int i = 0; i < 2; i++)", "switch (#) case 1:"]);
            (statement.clone(), [header.replace('#', &name).as_bytes(), b" {", &text[statement], b"}"].concat())
        }
        14..=16 => {
            let (name, ty) = (one_of(&names(text, &tokens), random), members(text, TYPES, random).1);
            let wrapper = match random.below(2) {
                0 => random.pick(&WRAPPERS).replace('T', &String::from_utf8_lossy(&ty)),
                _ => call(&String::from_utf8_lossy(&ty), random),
            };
            (name.clone(), wrapper.replace('#', &String::from_utf8_lossy(&text[name])).into())
        }
        11..=13 => {
            let names = names(text, &tokens);
            (one_of(&names, random), text[one_of(&names, random)].to_vec())
        }
        17..=19 => {
            let at = one_of(&tokens_among(text, &tokens, b";{}(,"), random).end;
            (at..at, with_numbers(PREFIXES, random))
        }
        20 => {
            let at = one_of(&tokens_among(text, &tokens, b";,)"), random).start;
            (at..at, with_numbers(SUFFIXES, random))
        }
        _ => {
            let (members, replacement) = members(text, random.pick(&FAMILIES), random);
            if members.is_empty() { (0..0, Vec::new()) } else { (one_of(&members, random), replacement) }
        }
    }
}

/// A call of some intrinsic, whose arguments are `#`, that as a `ty`, or numbers.
fn call(ty: &str, random: &mut Random) -> String {
    let count = random.below(INTRINSICS.len());
    let (name, cast) = (word_of(INTRINSICS[count], random), format!("({ty})#"));
    let mut argument = |_| match random.below(5) {
        0 | 1 => "#",
        2 | 3 => &cast,
        _ => word_of(NUMBERS, random),
    };
    let arguments: Vec<_> = (0..=count).map(&mut argument).collect();
    format!("{name}({})", arguments.join(", "))
}

fn word_of(words: &'static str, random: &mut Random) -> &'static str {
    random.pick(&words.split_whitespace().collect::<Vec<_>>())
}

/// One of the words of `choices`, with a small number for each `#`.
fn with_numbers(choices: &'static str, random: &mut Random) -> Vec<u8> {
    let mut word = format!(" {} ", word_of(choices, random));
    while word.contains('#') {
        word = word.replacen('#', random.pick(&["0", "1", "2", "4", "16"]), 1);
    }
    word.into()
}

fn tokens_among(text: &[u8], tokens: &[Range<usize>], punctuation: &[u8]) -> Vec<Range<usize>> {
    tokens.iter().filter(|token| punctuation.contains(&text[token.start])).cloned().collect()
}

fn one_of(ranges: &[Range<usize>], random: &mut Random) -> Range<usize> {
    if ranges.is_empty() { 0..0 } else { ranges[random.below(ranges.len())].clone() }
}

/// Runs of word characters or of operator characters, and each other character alone.
fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let is_operator = |byte: u8| b"+-*/%&|^<>=!".contains(&byte);
    pieces(text, |&a, &b| (is_word(a) && is_word(b)) || (is_operator(a) && is_operator(b)))
}

/// The tokens that are likely to name variables.
fn names(text: &[u8], tokens: &[Range<usize>]) -> Vec<Range<usize>> {
    let is_name = |pair: &&[Range<usize>]| {
        text[pair[0].start].is_ascii_alphabetic() && b".,;)[=+-*".contains(&text[pair[1].start])
    };
    tokens.windows(2).filter(is_name).map(|pair| pair[0].clone()).collect()
}

/// What ends in a semicolon and has no brace.
fn statements(text: &[u8]) -> Vec<Range<usize>> {
    let mut statements = pieces(text, |byte, _| !b";{}".contains(byte));
    statements.retain(|piece| text[piece.end - 1] == b';');
    statements
}

/// The runs of `text` in which each byte `joins` the next, without those that are white space.
fn pieces(text: &[u8], joins: impl FnMut(&u8, &u8) -> bool) -> Vec<Range<usize>> {
    let (mut ranges, mut start) = (Vec::new(), 0);
    for piece in text.chunk_by(joins) {
        ranges.extend((!piece.trim_ascii().is_empty()).then_some(start..start + piece.len()));
        start += piece.len();
    }
    ranges
}

/// `input` without the lines and statements that it `fails` without too.
pub fn shrink(mut input: Seed, mut fails: impl FnMut(&Seed) -> bool) -> Seed {
    let lines = |text: &[u8]| pieces(text, |&byte, _| byte != b'\n');
    for split in [statements, lines, statements] {
        for range in split(&input.text).into_iter().rev() {
            let mut smaller = input.clone();
            smaller.text.drain(range);
            if fails(&smaller) {
                input = smaller;
            }
        }
    }
    input
}
