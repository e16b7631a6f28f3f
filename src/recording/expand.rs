//! Decompresses a recording, and refuses a small file that expands without end.

use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Fault;
use crate::compression::Decoder;

/// Any file may expand to this much.
const FREE_BYTES: u64 = 64 << 20;
/// Beyond that, each of its bytes may stand for this many. No gzip file can reach that.
const LARGEST_RATIO: u64 = 2000;
/// Each frame found in it allows this much more, since a plain corridor compresses without limit.
const LARGEST_FRAME: u64 = 512 << 10;

/// The frames that a file has yielded so far.
#[derive(Clone, Default)]
pub struct FrameCount(Arc<AtomicU64>);

impl FrameCount {
    pub fn add_one(&self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

pub struct Expander<R> {
    decoder: Decoder<R>,
    produced: u64,
    frames: FrameCount,
}

impl<R: Read> Expander<R> {
    pub fn new(file: R, frames: FrameCount) -> io::Result<Self> {
        Ok(Self { decoder: Decoder::new(file)?, produced: 0, frames })
    }
}

impl<R: Read> Read for Expander<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.decoder.read(buffer);
        let Some(consumed) = self.decoder.consumed() else { return read };
        let count = read.map_err(|error| {
            let cause = match error.kind() {
                ErrorKind::UnexpectedEof => "the file is cut off".to_owned(),
                _ => format!("cannot decompress it ({error})"),
            };
            io::Error::other(Fault::damaged(format!("byte {consumed}"), cause))
        })?;
        self.produced += count as u64;
        let earned = self.frames.0.load(Ordering::Relaxed) * LARGEST_FRAME;
        if self.produced > FREE_BYTES + consumed * LARGEST_RATIO + earned {
            return Err(io::Error::other(Fault::Refused(format!(
                "expands past the limit of {} MiB plus {LARGEST_RATIO} times its size; if you \
                 trust it, decompress it with `zstd -d` first",
                FREE_BYTES >> 20
            ))));
        }
        Ok(count)
    }
}
