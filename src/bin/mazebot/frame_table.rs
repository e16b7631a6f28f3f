//! `--csv`: a row a frame.

use std::io::Write;

use mazebot::maze::perception::RowWeights;
use mazebot::recording::Record;
use mazebot::text::printable;

/// Each row is written a frame late, since only the keys that follow a frame show its decision.
#[derive(Default)]
pub struct FrameTable {
    /// The frame's number, and each column's name and field.
    latest: Option<(u64, Vec<(&'static str, String)>)>,
}

impl FrameTable {
    /// Takes in the frame that `record` has just reached.
    pub fn add(&mut self, record: &Record, file: &mut impl Write) -> anyhow::Result<()> {
        self.finish_row(record, file)?;
        let Some(frame) = record.mapper.frame() else { return Ok(()) };
        let walls = record.has_camera().then(|| frame.wall_pixels());
        let weights = record.bot().map_or(RowWeights::EVEN, |bot| bot.params.row_weights());
        let lean = walls.map(|_| frame.seen.camera.silhouette().balance(&weights).lean() as f32);
        let row = vec![
            ("frame", frame.number.to_string()),
            ("seconds", number(record.time().map(|time| time.as_secs_f64()))),
            ("key", frame.key.map(as_text).unwrap_or_default()),
            ("batch", number(frame.batch)),
            ("x", number(frame.position().map(|cell| cell.x))),
            ("y", number(frame.position().map(|cell| cell.y))),
            ("pose_x", number(frame.pose.map(|pose| pose.x))),
            ("pose_y", number(frame.pose.map(|pose| pose.y))),
            ("heading", number(frame.pose.map(|pose| pose.heading))),
            ("left", number(walls.map(|(left, _)| left))),
            ("right", number(walls.map(|(_, right)| right))),
            ("reason", record.decisions.reason(frame).map(|it| it.to_string()).unwrap_or_default()),
            ("bumped", frame.bumped.to_string()),
            ("believed", frame.believed.to_string()),
            ("lean", number(lean)),
        ];
        self.latest = Some((frame.number, row));
        Ok(())
    }

    /// Writes the latest frame's row, if that is still due.
    pub fn finish_row(&mut self, record: &Record, file: &mut impl Write) -> anyhow::Result<()> {
        let Some((frame, mut row)) = self.latest.take() else { return Ok(()) };
        let look = record.decisions.up_to(frame).filter(|it| it.frame == frame && it.is_open(None));
        row.push(("decision", look.map_or("", |it| it.made.correction.name()).to_owned()));
        // A `csv::Writer` flushes what it writes to, which would end a compressed block each row.
        let mut text = csv::Writer::from_writer(Vec::new());
        if frame == 1 {
            text.write_record(row.iter().map(|(name, _)| name))?;
        }
        text.write_record(row.iter().map(|(_, field)| field))?;
        Ok(file.write_all(&text.into_inner()?)?)
    }
}

/// What the recording does not tell is left empty.
fn number(known: Option<impl std::fmt::Debug>) -> String {
    known.map_or(String::new(), |number| format!("{number:?}"))
}

/// A spreadsheet would take some keys for the start of a formula.
fn as_text(key: char) -> String {
    let quote = if "=+-@".contains(key) { "'" } else { "" };
    printable(&format!("{quote}{key}"))
}
