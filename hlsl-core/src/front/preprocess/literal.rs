//! Reads integer, character and string literals: a token's text goes in, and its value or an error message comes out.
//!
//! `#if` and the parser share this, so they agree on every value.

pub(crate) struct Integer {
    pub value: u64,
    pub is_decimal: bool,
    pub is_unsigned: bool,
    /// The number of `l`s in its suffix.
    pub longs: u8,
}

/// Reads `text` as an integer, or says why it is none.
pub(crate) fn integer(text: &str) -> Result<Integer, String> {
    let (radix, mut rest) = match text.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] if matches!(digits, [digit, ..] if digit.is_ascii_hexdigit()) => (16, digits),
        [b'0', b'b' | b'B', digits @ ..] if matches!(digits, [b'0' | b'1', ..]) => (2, digits),
        [b'0', digits @ ..] if matches!(digits, [b'0'..=b'9', ..]) => (8, digits),
        digits => (10, digits),
    };
    let mut value = 0u128;
    while let [byte, after @ ..] = rest {
        let digit = match *byte {
            b'0'..=b'9' => *byte - b'0',
            b'a'..=b'f' | b'A'..=b'F' if radix == 16 => (*byte | 0x20) - b'a' + 10,
            _ => break,
        };
        if digit >= radix {
            let reason = if radix == 8 { "a leading 0 makes it octal" } else { "it is binary" };
            return Err(format!("`{text}` cannot have the digit {digit}: {reason}"));
        }
        value = value * radix as u128 + digit as u128;
        if value > u64::MAX as u128 {
            return Err(format!("`{text}` does not fit in 64 bits"));
        }
        rest = after;
    }
    let (is_unsigned, longs) = match rest {
        [b'u' | b'U', longs @ ..] | [longs @ .., b'u' | b'U'] => (true, longs),
        longs => (false, longs),
    };
    match longs {
        [] | [b'l' | b'L'] | [b'l', b'l'] | [b'L', b'L'] => {
            Ok(Integer { value: value as u64, is_decimal: radix == 10, is_unsigned, longs: longs.len() as u8 })
        }
        _ => Err(format!("`{}` is not a suffix of an integer", &text[text.len() - rest.len()..])),
    }
}

/// The code of a character literal, given with its quotes.
pub(crate) fn character(text: &str) -> Result<u64, String> {
    let contents = unquote(text);
    let mut characters = contents.chars();
    match (characters.next(), characters.next()) {
        (Some(only), None) => Ok(only.into()),
        _ => Err("a character literal holds one character: a string takes double quotes".into()),
    }
}

/// What a string or character literal holds, with its escapes resolved.
pub(crate) fn unquote(text: &str) -> String {
    let mut contents = String::new();
    let mut rest = text.get(1..text.len() - 1).unwrap_or("");
    while let Some((before, escape)) = rest.split_once('\\') {
        contents += before;
        let (character, length) = escaped(escape);
        contents.push(character);
        rest = &escape[length..];
    }
    contents + rest
}

/// Reads the escape sequence at the start of `escape`, which follows a backslash. Returns its character and its length
/// in bytes.
fn escaped(escape: &str) -> (char, usize) {
    let coded = |start: usize, most: usize, radix: u32| {
        let end = start + escape[start..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        let code = u32::from_str_radix(&escape[start..end], radix).ok().and_then(char::from_u32);
        (code.unwrap_or(char::REPLACEMENT_CHARACTER), end)
    };
    match escape.chars().next() {
        Some('n') => ('\n', 1),
        Some('t') => ('\t', 1),
        Some('r') => ('\r', 1),
        Some('a') => ('\x07', 1),
        Some('b') => ('\x08', 1),
        Some('v') => ('\x0b', 1),
        Some('f') => ('\x0c', 1),
        Some('0'..='7') => coded(0, 3, 8),
        Some('x') => coded(1, 2, 16),
        Some('u') => coded(1, 4, 16),
        Some(other) => (other, other.len_utf8()),
        None => ('\\', 0),
    }
}

/// Writes `text` as a string literal.
pub(super) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
