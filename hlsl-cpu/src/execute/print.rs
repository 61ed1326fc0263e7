//! Formats `printf`, as C does and with Vulkan's `%v3f` for vectors.

use super::Machine;
use super::wave::{Lanes, for_each_lane};
use crate::program::number::{float, signed};
use crate::program::{Print, Scalar, ScalarKind};

/// The greatest width or precision.
const WIDEST: usize = 1000;

pub(super) fn print(machine: &mut Machine, lanes: &Lanes, step: &Print) {
    for_each_lane!(lane in lanes => {
        let (mut text, mut rest, mut arguments) = (String::new(), step.format.as_str(), step.arguments.iter());
        while let Some((before, after)) = rest.split_once('%') {
            text += before;
            if let Some((conversion, after)) = Conversion::read(after)
                && let Some((scalar, registers)) = arguments.next()
            {
                let each = registers.iter().map(|&register| conversion.apply(lanes.get(register, lane).bits, *scalar));
                text += &each.collect::<Vec<_>>().join(", ");
                rest = after;
            } else {
                text.push('%');
                rest = after.strip_prefix('%').unwrap_or(after);
            }
        }
        (machine.print)(&(text + rest));
    });
}

struct Conversion<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    letter: char,
}

/// Splits off the characters at the start that are among `those`.
fn take<'a>(text: &'a str, those: &str) -> (&'a str, &'a str) {
    text.split_at(text.find(|it| !those.contains(it)).unwrap_or(text.len()))
}

fn take_number(text: &str) -> (usize, &str) {
    let (digits, rest) = take(text, "0123456789");
    (digits.parse().unwrap_or(0).min(WIDEST), rest)
}

impl<'a> Conversion<'a> {
    /// Reads what follows a `%`, and returns the rest too.
    fn read(text: &'a str) -> Option<(Self, &'a str)> {
        let (flags, rest) = take(text, "-+ #0");
        let (width, rest) = take_number(rest);
        let (precision, rest) =
            rest.strip_prefix('.').map(take_number).map_or((None, rest), |(it, rest)| (Some(it), rest));
        // The argument's own type gives its length and its width.
        let (_, rest) = take(rest, "v234lh");
        let letter = rest.chars().next().filter(|&it| "diuoxXpfFeEgGaA".contains(it))?;
        Some((Self { flags, width, precision, letter }, &rest[1..]))
    }

    fn apply(&self, bits: u64, scalar: Scalar) -> String {
        let (has, digits) = (|flag| self.flags.contains(flag), self.precision.unwrap_or(1));
        let integer = if scalar.kind == ScalarKind::Bool { bits as i64 } else { signed(bits, scalar.bits) };
        let real = if scalar.is_float() { float(bits, scalar.bits) } else { integer as f64 };
        let sign = |is_negative| {
            ["-", "+", " "].into_iter().find(|&it| if it == "-" { is_negative } else { self.flags.contains(it) })
        };
        let (prefix, body) = match self.letter.to_ascii_lowercase() {
            'd' | 'i' => (sign(integer < 0), format!("{:0digits$}", integer.unsigned_abs())),
            'u' => (None, format!("{bits:0digits$}")),
            'o' => (has('#').then_some("0"), format!("{bits:0digits$o}")),
            'x' | 'p' => ((has('#') || self.letter == 'p').then_some("0x"), format!("{bits:0digits$x}")),
            _ if real.is_nan() => (None, "nan".into()),
            letter => (sign(real.is_sign_negative()), self.real(letter, real.abs())),
        };
        let prefix = prefix.unwrap_or("");
        let room = self.width.saturating_sub(prefix.len());
        let text = match (has('-'), has('0')) {
            (true, _) => format!("{prefix}{body:<room$}"),
            (false, true) => format!("{prefix}{body:0>room$}"),
            (false, false) => format!("{:>1$}", prefix.to_owned() + &body, self.width),
        };
        if self.letter.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text }
    }

    fn real(&self, letter: char, size: f64) -> String {
        let precision = self.precision.unwrap_or(6);
        let scientific = |precision: usize| {
            let text = format!("{size:.precision$e}");
            let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
            (digits.to_owned(), exponent.parse::<i32>().unwrap_or(0))
        };
        let trimmed = |digits: String| match digits.contains('.') {
            true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => digits,
        };
        match letter {
            _ if size.is_infinite() => "inf".into(),
            'f' => format!("{size:.precision$}"),
            'e' => {
                let (digits, exponent) = scientific(precision);
                format!("{digits}e{exponent:+03}")
            }
            'g' => match scientific(precision.max(1) - 1) {
                (digits, exponent) if exponent < -4 || exponent >= precision.max(1) as i32 => {
                    format!("{}e{exponent:+03}", trimmed(digits))
                }
                (_, exponent) => trimmed(format!("{size:.*}", (precision.max(1) as i32 - 1 - exponent) as usize)),
            },
            _ => {
                let (exponent, fraction) = ((size.to_bits() >> 52) as i32, size.to_bits() & ((1 << 52) - 1));
                let digits = trimmed(format!("{}.{fraction:013x}", exponent.min(1)));
                format!("0x{digits}p{:+}", if size == 0.0 { 0 } else { exponent.max(1) - 1023 })
            }
        }
    }
}
