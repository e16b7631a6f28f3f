//! Compresses a file by its name, and decompresses it by its content.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read, Write};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;

const ZSTD_LEVEL: i32 = 7;
/// As long as the longest signature, which is bzip2's.
const SIGNATURE_SIZE: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    None,
    Gzip,
    Zstd,
}

impl Compression {
    /// The compression that a file's name asks for. One that we cannot write is an error.
    pub fn for_name(path: &Path) -> io::Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gz") => Ok(Self::Gzip),
            Some("zst") => Ok(Self::Zstd),
            Some(other @ ("bz2" | "xz" | "zip")) => {
                Err(io::Error::other(format!("`.{other}` is not supported; use `.zst` or `.gz`")))
            }
            _ => Ok(Self::None),
        }
    }

    pub fn encoder<W: Write>(self, file: W) -> io::Result<Encoder<W>> {
        Ok(match self {
            Self::None => Encoder::None(file),
            Self::Gzip => Encoder::Gzip(GzEncoder::new(file, flate2::Compression::default())),
            Self::Zstd => {
                let mut encoder = zstd::Encoder::new(file, ZSTD_LEVEL)?;
                encoder.include_checksum(true)?;
                Encoder::Zstd(encoder)
            }
        })
    }
}

/// All that was written before a flush can be decoded, even if the file is never finished.
pub enum Encoder<W: Write> {
    None(W),
    Gzip(GzEncoder<W>),
    Zstd(zstd::Encoder<'static, W>),
}

impl<W: Write> Encoder<W> {
    pub fn finish(self) -> io::Result<W> {
        match self {
            Self::None(file) => Ok(file),
            Self::Gzip(encoder) => encoder.finish(),
            Self::Zstd(encoder) => encoder.finish(),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::None(file) => file,
            Self::Gzip(encoder) => encoder,
            Self::Zstd(encoder) => encoder,
        }
    }
}

impl<W: Write> Write for Encoder<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// Reads a file that may be compressed. It sets no limit on how far the file expands.
pub struct Decoder<R>(Format<Chain<Cursor<Vec<u8>>, R>>);

enum Format<R> {
    None(R),
    Gzip(Box<MultiGzDecoder<Counter<R>>>),
    Zstd(zstd::Decoder<'static, Counter<R>>),
}

impl<R: Read> Decoder<R> {
    /// A compression that we cannot read is an error, which names it.
    pub fn new(mut file: R) -> io::Result<Self> {
        let mut head = Vec::new();
        file.by_ref().take(SIGNATURE_SIZE).read_to_end(&mut head)?;
        let file = Cursor::new(head.clone()).chain(file);
        let refuse = |kind| Err(io::Error::other(format!("found {kind} (unpack it first)")));
        Ok(Self(match head[..] {
            [0x1f, 0x8b, ..] => {
                Format::Gzip(Box::new(MultiGzDecoder::new(Counter::new(file, usize::MAX))))
            }
            // `pzstd` begins with a skippable frame. Given several blocks at once, zstd would drop
            // the good ones along with a bad one, and could not say where that was.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Format::Zstd(zstd::Decoder::with_buffer(Counter::new(file, 1))?)
            }
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', b'S', b'Y'] => {
                return refuse("bzip2 data");
            }
            [0xfd, b'7', b'z', b'X', b'Z', ..] => return refuse("xz data"),
            [b'P', b'K', 3, 4, ..] => return refuse("a zip archive"),
            _ => Format::None(file),
        }))
    }

    /// How many compressed bytes have been decoded, or `None` if the file is not compressed.
    pub fn consumed(&self) -> Option<u64> {
        match &self.0 {
            Format::None(_) => None,
            Format::Gzip(decoder) => Some(decoder.get_ref().consumed),
            Format::Zstd(decoder) => Some(decoder.get_ref().consumed),
        }
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.0 {
            Format::None(file) => file.read(buffer),
            Format::Gzip(decoder) => decoder.read(buffer),
            Format::Zstd(decoder) => decoder.read(buffer),
        }
    }
}

/// Counts the bytes that a decoder takes, and offers it at most `step` at a time.
struct Counter<R> {
    file: BufReader<R>,
    step: usize,
    consumed: u64,
}

impl<R: Read> Counter<R> {
    fn new(file: R, step: usize) -> Self {
        Self { file: BufReader::new(file), step, consumed: 0 }
    }
}

impl<R: Read> BufRead for Counter<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.file.fill_buf().map(|bytes| &bytes[..bytes.len().min(self.step)])
    }

    fn consume(&mut self, count: usize) {
        self.consumed += count as u64;
        self.file.consume(count);
    }
}

impl<R: Read> Read for Counter<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer).inspect(|&count| self.consumed += count as u64)
    }
}
