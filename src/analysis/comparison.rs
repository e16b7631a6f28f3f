//! Two runs, side by side.

use serde::Serialize;

use super::{FileSummary, Summary};
use crate::maze::atlas::CELLS_THAT_IDENTIFY;
use crate::maze::mapper::{FrameEvent, Mapper};

/// The share of cells that a map made by the camera may have wrong. Two mazes differ in a fifth.
const CAMERA_ERRORS: f64 = 0.05;

/// The first frame that two runs do not share, if there has been one.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Parting(Option<u64>);

impl Parting {
    /// Takes in each run's next frame, or `None` for one that has ended.
    pub fn follow(&mut self, ours: Option<&FrameEvent>, theirs: Option<&FrameEvent>) {
        if self.0.is_none() && !ours.zip(theirs).is_some_and(|(a, b)| are_alike(a, b)) {
            self.0 = ours.or(theirs).map(|frame| frame.number);
        }
    }
}

#[derive(Serialize)]
pub struct Comparison {
    against: FileSummary,
    parting_frame: Parting,
    /// `None` if the runs have seen too little in common to tell.
    same_maze: Option<bool>,
    /// The frame after which nothing was compared.
    #[serde(skip)]
    up_to: Option<u64>,
}

impl Comparison {
    pub fn new(
        against: FileSummary,
        parting: Parting,
        runs: [&Mapper; 2],
        up_to: Option<u64>,
    ) -> Self {
        Self { against, parting_frame: parting, same_maze: are_in_one_maze(runs), up_to }
    }

    pub fn against(&self) -> &FileSummary {
        &self.against
    }

    pub fn is_of_different_mazes(&self) -> bool {
        self.same_maze == Some(false)
    }

    /// The figures of the `first` run and the second under their `names`, and where they part.
    pub fn table(&self, first: &Summary, names: [String; 2]) -> String {
        let width = names.iter().map(|name| name.chars().count()).fold(10, usize::max) + 2;
        let line =
            |label: &str, [a, b]: [String; 2]| format!("{label:<18}{a:>width$}{b:>width$}\n");
        let rows = first.figures().into_iter().zip(self.against.summary.figures());
        let rows =
            rows.map(|((label, a), (_, b))| line(label, [a, b].map(|it| it.unwrap_or("-".into()))));
        format!("{}{}\n{}", line("", names), String::from_iter(rows), self.finding())
    }

    /// How the runs relate, as a sentence.
    pub fn finding(&self) -> String {
        match (self.parting_frame.0, self.up_to) {
            _ if self.is_of_different_mazes() => {
                "The runs are in different mazes, so their figures say little of the players."
                    .into()
            }
            (Some(frame), _) => format!("The runs part at frame {frame}."),
            (None, Some(frame)) => format!("The runs are the same up to frame {frame}."),
            (None, None) => "The runs are the same in every frame.".into(),
        }
    }
}

impl Summary {
    /// The rows of a table: a label, and the figure if the run tells it. A part is indented.
    pub fn figures(&self) -> Vec<(&'static str, Option<String>)> {
        let count = |count: Option<u64>| count.map(|count| count.to_string());
        let seconds = |seconds: Option<f64>| seconds.map(|seconds| format!("{seconds:.2}"));
        let Self { time, waste, .. } = self;
        vec![
            ("outcome", Some(self.outcome.clone())),
            ("last position", self.position.map(|cell| cell.to_string())),
            ("frames", count(Some(self.frames))),
            ("keys", count(self.keys)),
            ("round trips", count(self.round_trips)),
            ("seconds", seconds(self.seconds)),
            ("  in round trips", seconds(time.round_trips)),
            ("  in silences", seconds(time.silences)),
            ("  for frames", seconds(time.frames)),
            ("  for thinking", seconds(time.bot)),
            ("cells walked", count(Some(self.cells_walked))),
            ("wasted keys", count(self.wasted_keys)),
            ("  wrong branches", count(waste.map(|it| it.wrong_branches))),
            ("  the link", count(waste.map(|it| it.link))),
            ("  bumps", count(waste.map(|it| it.bumps))),
            ("  recovery", count(waste.and_then(|it| it.recovery))),
            ("  other", count(waste.map(|it| it.other))),
        ]
    }
}

/// By all that both frames tell, but for the walls' colours: the original paints a maze anew.
fn are_alike(a: &FrameEvent, b: &FrameEvent) -> bool {
    let is_same_size = a.seen.camera.size() == b.seen.camera.size();
    a.key.zip(b.key).is_none_or(|(a, b)| a == b)
        && a.position() == b.position()
        && a.seen.gps.as_ref().zip(b.seen.gps.as_ref()).is_none_or(|(a, b)| a == b)
        && (!is_same_size || a.wall_pixels() == b.wall_pixels())
}

/// By the cells that both runs have seen.
fn are_in_one_maze(runs: [&Mapper; 2]) -> Option<bool> {
    let [a, b] = runs.map(Mapper::map);
    let shared = a.grid().cells().filter(|&cell| a.is_charted(cell) && b.is_charted(cell));
    let agreements = Vec::from_iter(shared.map(|cell| a.terrain(cell) == b.terrain(cell)));
    let (shared, differing) = (agreements.len(), agreements.iter().filter(|&&it| !it).count());
    let errors = if runs.iter().any(|run| run.goes_by_camera()) { CAMERA_ERRORS } else { 0.0 };
    if a.exit() != b.exit() || differing as f64 > errors * shared as f64 {
        return Some(false);
    }
    let is_most_of_both = 2 * shared > a.cells_known().max(b.cells_known());
    (shared >= CELLS_THAT_IDENTIFY || is_most_of_both).then_some(true)
}
