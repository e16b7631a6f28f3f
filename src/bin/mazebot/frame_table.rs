//! `--csv`: a row a frame.

use std::io::Write;

use serde::Serialize;

use mazebot::conversation::Reason;
use mazebot::maze::perception::RowWeights;
use mazebot::recording::Record;
use mazebot::text::printable;

/// Each row is written a frame late, since only the keys that follow a frame show its decision.
#[derive(Default)]
pub struct FrameTable {
    latest: Option<Row>,
}

/// What the recording does not tell is left empty.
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
    left: Option<u32>,
    right: Option<u32>,
    reason: Option<Reason>,
    bumped: bool,
    believed: bool,
    lean: Option<f32>,
    decision: Option<&'static str>,
}

impl FrameTable {
    /// Takes in the frame that `record` has just reached.
    pub fn add(&mut self, record: &Record, file: &mut impl Write) -> anyhow::Result<()> {
        self.finish_row(record, file)?;
        let Some(frame) = record.mapper.frame() else { return Ok(()) };
        let walls = record.has_camera().then(|| frame.wall_pixels());
        let weights = record.bot().map_or(RowWeights::EVEN, |bot| bot.params.row_weights());
        self.latest = Some(Row {
            frame: frame.number,
            seconds: record.time().map(|time| time.as_secs_f64()),
            key: frame.key.map(as_text),
            batch: frame.batch,
            x: frame.position().map(|cell| cell.x),
            y: frame.position().map(|cell| cell.y),
            pose_x: frame.pose.map(|pose| pose.x),
            pose_y: frame.pose.map(|pose| pose.y),
            heading: frame.pose.map(|pose| pose.heading),
            left: walls.map(|(left, _)| left),
            right: walls.map(|(_, right)| right),
            reason: record.decisions.reason(frame),
            bumped: frame.bumped,
            believed: frame.believed,
            lean: walls.map(|_| frame.seen.camera.silhouette().balance(&weights).lean() as f32),
            decision: None,
        });
        Ok(())
    }

    /// Writes the latest frame's row, if that is still due.
    pub fn finish_row(&mut self, record: &Record, file: &mut impl Write) -> anyhow::Result<()> {
        let Some(row) = self.latest.take() else { return Ok(()) };
        let look = record.decisions.up_to(row.frame);
        let decision = look.filter(|look| look.frame == row.frame && look.is_open(None));
        // A `csv::Writer` flushes what it writes to, which would end a compressed block each row.
        let mut text =
            csv::WriterBuilder::new().has_headers(row.frame == 1).from_writer(Vec::new());
        text.serialize(Row { decision: decision.map(|it| it.made.correction.name()), ..row })?;
        Ok(file.write_all(&text.into_inner()?)?)
    }
}

/// A spreadsheet would take some keys for the start of a formula.
fn as_text(key: char) -> String {
    let quote = if "=+-@".contains(key) { "'" } else { "" };
    printable(&format!("{quote}{key}"))
}
