//! Interns names and the spellings of literals: text goes in, and a 32-bit [`Symbol`] comes out.
//!
//! Within one [`Symbols`], two symbols are equal exactly when their texts are. Keywords have fixed symbols, which
//! [`word`] lists.

use crate::base::handle::{handle, table};

handle!(
    /// An interned text. Symbols are numbered from 0 without gaps, so a `Vec` can serve as a map from them.
    Symbol
);

/// The interner, which is a hash table with open addressing and FNV-1a hashes.
///
/// The lexer looks up every name here. With `FxHashMap` in its place, a debug build takes 6% longer over the real
/// shaders of `docs/performance.md`, and the macro always runs as a debug build.
pub(crate) struct Symbols {
    /// The texts of all symbols, one after another.
    text: String,
    /// Where each symbol's text starts, and then where the last one ends.
    bounds: Vec<u32>,
    /// The hash table. Its length is a power of two, and it is at most half full.
    slots: Box<[Slot]>,
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    symbol: u32,
}

const VACANT: Slot = Slot { hash: 0, symbol: u32::MAX };

/// The tables of an interner that has only the [`word`]s.
struct Seed {
    bounds: [u32; word::ALL.len() + 1],
    slots: [Slot; 2048],
}

static SEED: Seed = {
    let (mut seed, mut symbol) = (Seed { bounds: [0; word::ALL.len() + 1], slots: [VACANT; 2048] }, 0);
    while symbol < word::ALL.len() {
        let text = word::ALL[symbol].as_bytes();
        seed.bounds[symbol + 1] = seed.bounds[symbol] + text.len() as u32;
        insert(&mut seed.slots, Slot { hash: hash(text, 0, text.len()), symbol: symbol as u32 });
        symbol += 1;
    }
    seed
};

const fn hash(bytes: &[u8], mut at: usize, end: usize) -> u32 {
    let mut state = 0x811c_9dc5_u64;
    while at < end {
        state = ((state ^ bytes[at] as u64) * 0x0100_0193) & 0xffff_ffff;
        at += 1;
    }
    (state ^ (state >> 16)) as u32
}

/// Puts `slot` into a table that does not have its text yet.
const fn insert(slots: &mut [Slot], slot: Slot) {
    let mask = slots.len() - 1;
    let mut index = slot.hash as usize & mask;
    while slots[index].symbol != VACANT.symbol {
        index = (index + 1) & mask;
    }
    slots[index] = slot;
}

impl Symbols {
    pub fn new() -> Self {
        Self { text: word::JOINED.into(), bounds: SEED.bounds.to_vec(), slots: SEED.slots.as_slice().into() }
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        self.intern_part(text, 0, text.len())
    }

    /// Interns `text[start..end]`. Slicing a string is slow without the optimiser, so only new text is sliced.
    pub fn intern_part(&mut self, text: &str, start: usize, end: usize) -> Symbol {
        let (index, found) = self.find(text.as_bytes(), start, end);
        if found.symbol != VACANT.symbol {
            return Symbol(found.symbol);
        }
        let symbol = self.len() as u32;
        self.text.push_str(&text[start..end]);
        self.bounds.push(self.text.len() as u32);
        self.slots[index] = Slot { hash: found.hash, symbol };
        if self.bounds.len() * 2 > self.slots.len() {
            self.grow();
        }
        Symbol(symbol)
    }

    /// The symbol for `text`, if the source spells it anywhere or it is a [`word`].
    pub fn get(&self, text: &str) -> Option<Symbol> {
        let (_, found) = self.find(text.as_bytes(), 0, text.len());
        if found.symbol == VACANT.symbol { None } else { Some(Symbol(found.symbol)) }
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        let bounds = self.bounds.as_slice();
        &self.text[bounds[symbol.0 as usize] as usize..bounds[symbol.0 as usize + 1] as usize]
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// For each symbol, what `convert` makes of a hash of its text. That is the same in every interner.
    pub fn table_of_hashes<T: Copy>(&self, filler: T, convert: fn(u32) -> T) -> Box<[T]> {
        let (mut hashes, mut slots) = (table(filler, self.len()).into_boxed_slice(), &*self.slots);
        while let [slot, rest @ ..] = slots {
            if slot.symbol != VACANT.symbol {
                hashes[slot.symbol as usize] = convert(slot.hash);
            }
            slots = rest;
        }
        hashes
    }

    /// Finds the slot that holds `bytes[start..end]`, or the vacant one where it belongs. The slot that is returned has
    /// the text's hash either way.
    fn find(&self, bytes: &[u8], start: usize, end: usize) -> (usize, Slot) {
        let hash = hash(bytes, start, end);
        let mask = self.slots.len() - 1;
        let mut index = hash as usize & mask;
        loop {
            let slot = self.slots[index];
            if slot.symbol == VACANT.symbol {
                return (index, Slot { hash, ..slot });
            }
            if slot.hash == hash {
                let (known, bounds) = (self.text.as_bytes(), self.bounds.as_slice());
                let (mut at, mut known_at) = (start, bounds[slot.symbol as usize] as usize);
                if bounds[slot.symbol as usize + 1] as usize - known_at == end - start {
                    while at < end && bytes[at] == known[known_at] {
                        at += 1;
                        known_at += 1;
                    }
                    if at == end {
                        return (index, slot);
                    }
                }
            }
            index = (index + 1) & mask;
        }
    }

    fn grow(&mut self) {
        let mut slots: Box<[Slot]> = table(VACANT, self.slots.len() * 4).into();
        for &slot in &self.slots {
            if slot.symbol != VACANT.symbol {
                insert(&mut slots, slot);
            }
        }
        self.slots = slots;
    }
}

/// The words that the preprocessor and the parser match on. Every interner adds them first, so their symbols are
/// constants.
pub(crate) mod word {
    use super::Symbol;

    macro_rules! words {
        (
            reserved { $($reserved:ident = $reserved_text:literal,)* }
            others { $($other:ident = $text:literal,)* }
            operators { $($operator:literal)* }
        ) => {
            pub(super) const ALL: &[&str] = &[$($reserved_text,)* $($text,)* $(concat!("operator", $operator),)*];
            pub(super) const JOINED: &str = concat!($($reserved_text,)* $($text,)* $("operator", $operator,)*);
            const RESERVED_COUNT: u32 = [$($reserved_text),*].len() as u32;
            $(pub(crate) const $reserved: Symbol = symbol_of($reserved_text);)*
            $(pub(crate) const $other: Symbol = symbol_of($text);)*
        };
    }

    /// Finds the symbol of `text` in `ALL` at compile time.
    const fn symbol_of(text: &str) -> Symbol {
        let (text, mut index, mut at) = (text.as_bytes(), 0, 0);
        loop {
            let word = ALL[index].as_bytes();
            if word.len() != text.len() || (at < text.len() && word[at] != text[at]) {
                (index, at) = (index + 1, 0);
            } else if at == text.len() {
                return Symbol(index as u32);
            } else {
                at += 1;
            }
        }
    }

    /// Whether `symbol` is a keyword, which a shader cannot use as a name.
    pub(crate) fn is_reserved(symbol: Symbol) -> bool {
        symbol.0 > NONE.0 && symbol.0 < RESERVED_COUNT
    }

    words! {
        reserved {
            NONE = "",
            BREAK = "break", CASE = "case", CONTINUE = "continue", DEFAULT = "default", DISCARD = "discard",
            DO = "do", ELSE = "else", FOR = "for", IF = "if", RETURN = "return", SWITCH = "switch", WHILE = "while",
            CBUFFER = "cbuffer", CLASS = "class", ENUM = "enum", INTERFACE = "interface", NAMESPACE = "namespace",
            STRUCT = "struct", TBUFFER = "tbuffer", TEMPLATE = "template", TYPEDEF = "typedef",
            TYPENAME = "typename", USING = "using", OPERATOR = "operator", GOTO = "goto", UNION = "union",
            FALSE = "false", TRUE = "true", THIS = "this", SIZEOF = "sizeof", STATIC_CAST = "static_cast",
            CONST = "const", STATIC = "static", EXTERN = "extern", UNIFORM = "uniform", GROUPSHARED = "groupshared",
            VOLATILE = "volatile", INLINE = "inline", UNSIGNED = "unsigned", IN = "in", OUT = "out", INOUT = "inout",
            ROW_MAJOR = "row_major", COLUMN_MAJOR = "column_major", DECLTYPE = "__decltype", ALIGNOF = "_Alignof",
        }
        others {
            SHARED = "shared", EXPORT = "export", PRECISE = "precise", GLOBALLYCOHERENT = "globallycoherent",
            SNORM = "snorm", UNORM = "unorm", LINEAR = "linear", CENTER = "center", CENTROID = "centroid",
            NOINTERPOLATION = "nointerpolation", NOPERSPECTIVE = "noperspective", SAMPLE = "sample",
            POINT = "point", LINE = "line", TRIANGLE = "triangle", LINEADJ = "lineadj", TRIANGLEADJ = "triangleadj",
            VERTICES = "vertices", INDICES = "indices", PRIMITIVES = "primitives", PAYLOAD = "payload",
            INT = "int", FLOAT = "float", DOUBLE = "double", BOOL = "bool", VOID = "void",
            VK = "vk", LAYOUT = "layout", REGISTER = "register", PACKOFFSET = "packoffset",
            FINAL = "final", REORDERCOHERENT = "reordercoherent",
            READ = "read", WRITE = "write", PUBLIC = "public", PRIVATE = "private", PROTECTED = "protected",
            STATIC_ASSERT = "static_assert", C_STATIC_ASSERT = "_Static_assert", SAMPLER_STATE = "sampler_state",
            TECHNIQUE = "technique", TECHNIQUE10 = "technique10", TECHNIQUE11 = "technique11",
            DEFINE = "define", UNDEF = "undef", INCLUDE = "include", IFDEF = "ifdef", IFNDEF = "ifndef",
            ELIF = "elif", ELIFDEF = "elifdef", ELIFNDEF = "elifndef", ENDIF = "endif", ERROR = "error",
            WARNING = "warning", PRAGMA = "pragma", DEFINED = "defined", HAS_INCLUDE = "__has_include",
            INCLUDE_NEXT = "include_next",
            VA_ARGS = "__VA_ARGS__", VA_OPT = "__VA_OPT__",
        }
        // An overloaded operator is a function with a name such as `operator+`, which no token spells.
        operators {
            "()" "[]" "~" "!" "++" "--" "+" "-" "*" "/" "%" "&" "|" "^" "<<" ">>" "&&" "||" "<" ">" "<=" ">=" "==" "!="
            "=" "+=" "-=" "*=" "/=" "%=" "&=" "|=" "^=" "<<=" ">>="
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_survive_growth() {
        let mut symbols = Symbols::new();
        let names: Vec<_> = (0..10_000).map(|index| format!("name{index}")).collect();
        let interned: Vec<_> = names.iter().map(|name| symbols.intern(name)).collect();
        for (name, &symbol) in names.iter().zip(&interned) {
            assert_eq!((symbols.get(name), symbols.text(symbol)), (Some(symbol), name.as_str()));
        }
        assert_eq!(symbols.get("while"), Some(word::WHILE));
        assert_eq!(symbols.get("__VA_OPT__"), Some(word::VA_OPT));
        assert_eq!(symbols.get("absent"), None);
    }
}
