//! Tells by its content whether a file is one that no output replaces unasked.
//!
//! A damaged file, or one from a newer release, counts as much as a good one.

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use image::ImageFormat;

use mazebot::compression::decoder;
use mazebot::maze::file::MazeFile;
use mazebot::recording::{Format, Recording};
use mazebot::view::picture;

/// As much as the largest map, and far more than comes before a recording's first frame.
const HEAD_SIZE: u64 = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protected {
    Recording,
    Journal,
    Map,
}

impl Protected {
    pub fn find_in(path: &Path) -> io::Result<Option<Self>> {
        let mut head = Vec::new();
        let source = decoder(File::open(path)?.take(HEAD_SIZE))?;
        match source.take(HEAD_SIZE).read_to_end(&mut head) {
            Err(error) if head.is_empty() => Err(error),
            _ => Ok(Self::of(&head)),
        }
    }

    fn of(head: &[u8]) -> Option<Self> {
        if image::guess_format(head).is_ok_and(|format| format == ImageFormat::Png) {
            return (!picture::is_ours(head) && MazeFile::resembles(head)).then_some(Self::Map);
        }
        let text = encoding_rs::UTF_8.decode(head).0;
        let first_line = text.trim_start().lines().next()?;
        // A comment begins as a wall does.
        let is_params = || text.parse::<toml::Table>().is_ok_and(|table| !table.is_empty());
        if first_line.starts_with('{') && first_line.contains("\"mazebot_journal\"") {
            Some(Self::Journal)
        } else if is_recording(head, &text) {
            Some(Self::Recording)
        } else {
            (MazeFile::resembles(head) && !is_params()).then_some(Self::Map)
        }
    }
}

fn is_recording(head: &[u8], text: &str) -> bool {
    // A dump has no signature but what the server sent: escape sequences, or MazeReaper's prompt.
    let is_dump = || {
        !head.starts_with(b"GIF8") && (text.contains("\x1b[") || text.contains("The answer is:"))
    };
    match Recording::open(Cursor::new(head.to_vec())) {
        Ok(Recording { format: Format::Dump { .. } | Format::Typescript, .. }) => {
            is_dump() || text.starts_with("Script started")
        }
        Ok(_) => true,
        Err(_) => !text.trim_start().starts_with('{') || text.contains("\"version\""),
    }
}

impl fmt::Display for Protected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Recording => "a recording",
            Self::Journal => "a tuning journal",
            Self::Map => "a map",
        })
    }
}
