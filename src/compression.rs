//! Compresses a file by its name, and decompresses it by its content.

use std::io::{self, Cursor, Error, Read, Write};
use std::path::Path;

use flate2::{read::MultiGzDecoder, write::GzEncoder};
use zstd::zstd_safe::CParameter::{ChecksumFlag, HashLog, WindowLog};

/// A file that is being compressed. All that was written before a flush can be decoded, even if
/// the file is never finished.
pub enum Encoder<W: Write> {
    /// Not compressed.
    Plain(W),
    /// For a name that ends in `.gz`.
    Gzip(GzEncoder<W>),
    /// For a name that ends in `.zst`.
    Zstd(zstd::Encoder<'static, W>),
}

impl<W: Write> Encoder<W> {
    /// Compresses `file` as its `name` asks. A compression that we cannot write is an error.
    pub fn new(name: &Path, file: W) -> io::Result<Self> {
        match name.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gz") => Ok(Self::Gzip(GzEncoder::new(file, flate2::Compression::default()))),
            Some("zst") => {
                // A server has an encoder for each client. With this window and table it takes a
                // tenth of the memory that the level would, and recordings grow by 2%.
                let mut encoder = zstd::Encoder::new(file, 7)?;
                let parameters = [ChecksumFlag(true), WindowLog(18), HashLog(15)];
                parameters.into_iter().try_for_each(|it| encoder.set_parameter(it))?;
                Ok(Self::Zstd(encoder))
            }
            Some(other @ ("bz2" | "xz" | "zip")) => {
                Err(Error::other(format!("`.{other}` is not supported; use `.zst` or `.gz`")))
            }
            _ => Ok(Self::Plain(file)),
        }
    }

    /// Writes the trailer, and gives the file back.
    pub fn finish(self) -> io::Result<W> {
        match self {
            Self::Plain(file) => Ok(file),
            Self::Gzip(encoder) => encoder.finish(),
            Self::Zstd(encoder) => encoder.finish(),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Plain(file) => file,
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

/// Reads a file that may be compressed. A compression that we cannot read is refused by name.
pub fn decoder<'a>(mut file: impl Read + Send + 'a) -> io::Result<Box<dyn Read + Send + 'a>> {
    let mut head = Vec::new();
    // The longest signature is bzip2's.
    file.by_ref().take(10).read_to_end(&mut head)?;
    let file = Cursor::new(head.clone()).chain(file);
    let refuse = |kind| Err(Error::other(format!("found {kind} (unpack it first)")));
    match head[..] {
        [0x1f, 0x8b, ..] => Ok(Box::new(MultiGzDecoder::new(file))),
        // `pzstd` begins with a skippable frame.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Ok(Box::new(zstd::Decoder::new(file)?))
        }
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', b'S', b'Y'] => refuse("bzip2 data"),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => refuse("xz data"),
        [b'P', b'K', 3, 4, ..] => refuse("a zip archive"),
        _ => Ok(Box::new(file)),
    }
}
