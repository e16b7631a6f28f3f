//! Remembers what `vte` made of each span: a stretch of text and colours that ends with a reset.
//!
//! A whole game has only a few thousand different spans, and each mostly follows the same one as
//! the time before, because neighbouring rows and frames look alike.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use rustc_hash::FxHashMap;

use super::pixel::Pixel;

pub(super) const RESET: &[u8] = b"\x1b[0m";
/// Room for a whole row of the game's widest screen.
const LONGEST_SPAN: usize = 256;
const MOST_SPANS: usize = 8192;

pub(super) struct Span {
    pub bytes: Box<[u8]>,
    pub pixels: Box<[Pixel]>,
    /// The span that came next last time. Trying it first saves searching and hashing.
    successor: usize,
}

#[derive(Default)]
pub(super) struct SpanCache {
    spans: Vec<Span>,
    by_bytes: FxHashMap<Box<[u8]>, usize>,
    latest: usize,
}

impl SpanCache {
    /// The span that `bytes` start with. Returns `None` if that is new, or if there is none.
    #[inline]
    pub fn look_up(&mut self, bytes: &[u8]) -> Option<&Span> {
        let mut index = self.spans.get(self.latest)?.successor;
        if !bytes.starts_with(&self.spans[index].bytes) {
            index = *self.by_bytes.get(first_span(bytes)?)?;
            self.spans[self.latest].successor = index;
        }
        self.latest = index;
        Some(&self.spans[index])
    }

    pub fn insert(&mut self, bytes: &[u8], pixels: &[Pixel]) {
        if self.spans.len() == MOST_SPANS {
            *self = Self::default();
        }
        let index = self.spans.len();
        self.spans.push(Span { bytes: bytes.into(), pixels: pixels.into(), successor: 0 });
        self.by_bytes.insert(bytes.into(), index);
        self.spans[self.latest].successor = index;
        self.latest = index;
    }
}

/// The bytes up to and including the first reset, if one comes soon enough.
pub(super) fn first_span(bytes: &[u8]) -> Option<&[u8]> {
    static RESETS: LazyLock<Finder> = LazyLock::new(|| Finder::new(RESET));
    let end = RESETS.find(&bytes[..bytes.len().min(LONGEST_SPAN)])?;
    Some(&bytes[..end + RESET.len()])
}
