//! Makes a file smaller for as long as it still shows a fault.

mod by_bytes;
mod by_tree;

use worldcodec::{Document, ReadOptions};

/// How often the implementation under test is asked about one fault.
pub(crate) const MOST_QUESTIONS: usize = 3000;

/// Holds the least file so far, and knows the fault.
pub(crate) trait Keeper {
    fn best(&self) -> &[u8];

    fn read_options(&self) -> ReadOptions;

    fn is_spent(&self) -> bool;

    /// Takes `input` as the best so far if it shows the same fault.
    fn try_input(&mut self, input: Vec<u8>) -> bool;

    /// As [`try_input`](Self::try_input), but only if it is smaller.
    fn offer(&mut self, input: Vec<u8>) -> bool {
        !self.is_spent() && weight(&input) < weight(self.best()) && self.try_input(input)
    }
}

/// Smaller is better: fewer bytes, then more zeros.
fn weight(bytes: &[u8]) -> (usize, usize) {
    (bytes.len(), bytes.iter().filter(|&&byte| byte != 0).count())
}

pub(crate) fn shrink(keeper: &mut dyn Keeper) {
    loop {
        let before = keeper.best().len();
        match Document::decode_with(keeper.best(), &keeper.read_options()) {
            Ok(document) => by_tree::shrink(keeper, document),
            Err(_) => by_bytes::shrink(keeper),
        }
        if keeper.best().len() == before || keeper.is_spent() {
            return;
        }
    }
}
