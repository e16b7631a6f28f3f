//! Remembers what `vte` made of each span: a stretch of text and colours that ends with a reset.
//!
//! A whole game has only a few thousand different spans, and each mostly follows the same one as
//! the time before, because neighbouring rows and frames look alike.

use memchr::memmem::Finder;
use rustc_hash::FxHashMap;

use super::pixel::Pixel;

pub(super) const RESET: &[u8] = b"\x1b[0m";
/// Room for a whole row of the game's widest screen.
const LONGEST_SPAN: usize = 256;
const MOST_SPANS: usize = 8192;

struct Span {
    bytes: Box<[u8]>,
    pixels: Box<[Pixel]>,
    /// The span that came next last time. Trying it first saves searching and hashing.
    successor: usize,
}

pub(super) enum Lookup<'a> {
    Known { length: usize, pixels: &'a [Pixel] },
    New { length: usize },
    NoSpan,
}

pub(super) struct SpanCache {
    spans: Vec<Span>,
    by_bytes: FxHashMap<Box<[u8]>, usize>,
    latest: usize,
    reset: Finder<'static>,
}

impl SpanCache {
    pub fn new() -> Self {
        let empty = Span { bytes: RESET.into(), pixels: [].into(), successor: 0 };
        let by_bytes = FxHashMap::from_iter([(RESET.into(), 0)]);
        Self { spans: vec![empty], by_bytes, latest: 0, reset: Finder::new(RESET) }
    }

    /// Finds the span that `bytes` start with.
    #[inline]
    pub fn look_up(&mut self, bytes: &[u8]) -> Lookup<'_> {
        let mut index = self.spans[self.latest].successor;
        if !bytes.starts_with(&self.spans[index].bytes) {
            let end = self.reset.find(&bytes[..bytes.len().min(LONGEST_SPAN)]);
            let Some(length) = end.map(|end| end + RESET.len()) else { return Lookup::NoSpan };
            let Some(&known) = self.by_bytes.get(&bytes[..length]) else {
                return Lookup::New { length };
            };
            self.spans[self.latest].successor = known;
            index = known;
        }
        self.latest = index;
        Lookup::Known { length: self.spans[index].bytes.len(), pixels: &self.spans[index].pixels }
    }

    pub fn insert(&mut self, bytes: &[u8], pixels: &[Pixel]) {
        if self.spans.len() == MOST_SPANS {
            *self = Self::new();
        }
        let index = self.spans.len();
        self.spans.push(Span { bytes: bytes.into(), pixels: pixels.into(), successor: 0 });
        self.by_bytes.insert(bytes.into(), index);
        self.spans[self.latest].successor = index;
        self.latest = index;
    }
}
