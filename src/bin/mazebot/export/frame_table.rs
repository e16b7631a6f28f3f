//! `--csv`: a row a frame.

use std::io::Write;
use std::time::Duration;

use serde::Serialize;

use super::Export;
use mazebot::conversation::Reason;
use mazebot::maze::mapper::{FrameEvent, Mapper};
use mazebot::text::printable;

#[derive(Default)]
pub struct FrameTable {
    has_header: bool,
}

impl Export for FrameTable {
    fn kind(&self) -> super::Kind {
        super::Kind::Table
    }

    fn offer(
        &mut self,
        run: &Mapper,
        time: Option<Duration>,
        file: &mut dyn Write,
    ) -> anyhow::Result<()> {
        let Some(frame) = run.frame() else { return Ok(()) };
        // A `csv::Writer` flushes what it writes to, which would end a compressed block each row.
        let mut row =
            csv::WriterBuilder::new().has_headers(!self.has_header).from_writer(Vec::new());
        self.has_header = true;
        row.serialize(Row::new(frame, time))?;
        Ok(file.write_all(&row.into_inner()?)?)
    }
}

/// What the file does not tell is left empty.
#[derive(Serialize)]
struct Row {
    frame: u64,
    seconds: Option<f64>,
    key: Option<String>,
    batch: Option<u64>,
    x: Option<i32>,
    y: Option<i32>,
    pose_x: Option<f32>,
    pose_y: Option<f32>,
    heading: Option<f32>,
    left: u32,
    right: u32,
    reason: Option<Reason>,
    bumped: bool,
    believed: bool,
}

impl Row {
    fn new(frame: &FrameEvent, time: Option<Duration>) -> Self {
        let FrameEvent { number, key, batch, reason, pose, believed, bumped, .. } = *frame;
        let (left, right) = frame.wall_pixels();
        Self {
            frame: number,
            seconds: time.map(|time| time.as_secs_f64()),
            key: key.map(as_text),
            batch,
            x: frame.position().map(|cell| cell.x),
            y: frame.position().map(|cell| cell.y),
            pose_x: pose.map(|pose| pose.x),
            pose_y: pose.map(|pose| pose.y),
            heading: pose.map(|pose| pose.heading),
            left,
            right,
            reason,
            bumped,
            believed,
        }
    }
}

/// A spreadsheet would take some keys for the start of a formula.
fn as_text(key: char) -> String {
    let quote = if "=+-@".contains(key) { "'" } else { "" };
    printable(&format!("{quote}{key}"))
}
