//! The tokens that are read before the file's next: a stack of frames, most of which are one macro's replacement.
//!
//! Libraries such as Boost.Preprocessor pass long arguments through millions of macros, so a frame is scanned and
//! copied by the slice, and the lists of finished frames are used again.

use crate::base::symbol::{Symbol, word};
use crate::front::preprocess::token::Token;

pub(super) struct Frame {
    pub tokens: Vec<Token>,
    /// The index of the next token to read.
    pub at: usize,
    /// The macro that these tokens replace, or `word::NONE`. It is active until the frame is popped.
    pub name: Symbol,
}

#[derive(Default)]
pub(in crate::front::preprocess) struct Pending {
    /// The last frame is read first. One that is used up stays until a read goes past it.
    pub(super) frames: Vec<Frame>,
    spare: Vec<Vec<Token>>,
}

impl Pending {
    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    /// Makes `token` the next to be read.
    pub fn push(&mut self, token: Token) {
        let mut tokens = self.new_list();
        tokens.push(token);
        self.frames.push(Frame { tokens, at: 0, name: word::NONE });
    }

    /// The next token, if there is one.
    pub(super) fn peek(&self) -> Option<Token> {
        let mut frames = self.frames.as_slice();
        while let [below @ .., frame] = frames {
            let tokens = frame.tokens.as_slice();
            if frame.at < tokens.len() {
                return Some(tokens[frame.at]);
            }
            frames = below;
        }
        None
    }

    pub(super) fn new_list(&mut self) -> Vec<Token> {
        self.spare.pop().unwrap_or_default()
    }

    pub(super) fn recycle(&mut self, mut list: Vec<Token>) {
        /// A longer list is freed, so that a few huge expansions do not hold on to their memory.
        const LONGEST_KEPT: usize = 1 << 14;
        if list.capacity() <= LONGEST_KEPT {
            list.clear();
            self.spare.push(list);
        }
    }
}
