//! Reads the files that users write.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::console::{self, BadInput};
use mazebot::compression::decoder;
use mazebot::eval::scenario::Calibration;

/// Opens an input file; `-` is stdin.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>, BadInput> {
    if path == "-" {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).map_err(|error| BadInput::in_file(path, error))?))
}

/// Reads and says what the recordings at `paths` tell of their runs, which must be of one server.
pub fn calibrate(paths: &[PathBuf]) -> Result<Vec<Calibration>, BadInput> {
    let mut recordings: Vec<Calibration> = Vec::new();
    for path in paths {
        let read =
            Calibration::read(path, open(path)?).map_err(|fault| BadInput::in_file(path, fault))?;
        if let Some(other) = recordings.iter().find(|other| other.contradicts(&read)) {
            let cause = format!("these are recordings of different servers:\n{other}\n{read}");
            return Err(BadInput(cause));
        }
        console::remark(&read.to_string());
        recordings.push(read);
    }
    Ok(recordings)
}

/// Reads a file of at most `limit_mib` MiB.
pub fn read_bytes(path: &Path, limit_mib: u64) -> Result<Vec<u8>, BadInput> {
    within_limit(read_up_to(path, (limit_mib << 20) + 1)?, path, limit_mib)
}

/// The first `count` bytes of a file that may be compressed, as any of our outputs may be.
pub fn read_up_to(path: &Path, count: u64) -> Result<Vec<u8>, BadInput> {
    let mut bytes = Vec::new();
    let read = decoder(open(path)?).and_then(|it| it.take(count).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| BadInput::in_file(path, error))
}

pub(super) fn within_limit(bytes: Vec<u8>, path: &Path, mib: u64) -> Result<Vec<u8>, BadInput> {
    if bytes.len() as u64 > mib << 20 {
        return Err(BadInput::in_file(path, format!("larger than the limit of {mib} MiB")));
    }
    Ok(bytes)
}

/// Text is UTF-8, or whatever its byte-order mark says.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
