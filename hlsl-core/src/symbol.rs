//! Interned names and literal spellings.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::handle::{Arena, handle};

handle!(
    /// Equal symbols have equal text. Handles are dense, so a `Vec` serves as a map from them.
    Symbol
);

#[derive(Default)]
pub(crate) struct Symbols {
    texts: Arena<Symbol, Rc<str>>,
    by_text: FxHashMap<Rc<str>, Symbol>,
}

impl Symbols {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        if let Some(symbol) = self.get(text) {
            return symbol;
        }
        let text: Rc<str> = text.into();
        let symbol = self.texts.push(text.clone());
        self.by_text.insert(text, symbol);
        symbol
    }

    /// The symbol for `text`, if the source spells it anywhere.
    pub fn get(&self, text: &str) -> Option<Symbol> {
        self.by_text.get(text).copied()
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.texts[symbol]
    }

    pub fn len(&self) -> usize {
        self.texts.len()
    }
}
