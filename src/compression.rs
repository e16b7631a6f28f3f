//! Compresses a file by its name, and decompresses it by its content.

use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use flate2::read::MultiGzDecoder;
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

/// Reads a file that may be compressed. A compression that we cannot read is an error that names it.
pub fn decoder<'a>(mut file: impl Read + Send + 'a) -> io::Result<Box<dyn Read + Send + 'a>> {
    let mut head = Vec::new();
    file.by_ref().take(SIGNATURE_SIZE).read_to_end(&mut head)?;
    let file = Cursor::new(head.clone()).chain(file);
    let refuse = |kind| Err(io::Error::other(format!("found {kind} (unpack it first)")));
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
