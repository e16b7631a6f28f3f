//! Reads a recording frame by frame, and prints each frame on which the player enters a cell.
//!
//! `cargo run --example read_recording recordings/default.cast.zst`

use std::error::Error;
use std::fs::File;
use std::io::Write;

use mazebot::Replay;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: read_recording FILE")?;
    let mut replay = Replay::open(File::open(path)?)?;
    let (mut stdout, mut last_cell) = (std::io::stdout(), None);

    for frame in &mut replay {
        let frame = frame?;
        let Some(cell) = frame.position().filter(|_| frame.believed) else { continue };
        if last_cell.replace(cell) != Some(cell) {
            let reason = frame.reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
            writeln!(stdout, "frame {}: enters {cell}{reason}", frame.number)?;
        }
    }

    replay.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    eprintln!("{}", replay.summary());
    let outcome = replay.outcome().map_or("unfinished".to_owned(), |outcome| outcome.to_string());
    writeln!(stdout, "{outcome}, with {} cells known", replay.mapper().map().cells_known())?;
    Ok(())
}
