//! The files that `run`, `play` and `replay` make of a run. Each is a function of the run's record.

use std::io::Write;
use std::mem;
use std::path::{Path, PathBuf};

use crate::atlas::AtlasFolder;
use crate::console::{self, BadInput, Status};
use crate::frame_table::FrameTable;
use crate::output::{Kind, OutputFile, Places, Sink};
use mazebot::analysis::Footprints;
use mazebot::maze::MazeFile;
use mazebot::recording::{Fault, Record, Replay};
use mazebot::summary::{Comparison, Source};
use mazebot::view::Scene;
use mazebot::view::page::{self, Track};
use mazebot::view::picture::{self, Animation};

/// Thirty times a long run. A browser would take seconds to open more.
const MOST_FRAMES_A_PAGE: u64 = 1_000_000;

/// All that a command keeps of a run, but for its recording. One that fails costs no other.
#[derive(Default)]
pub struct Exports<'a> {
    files: Vec<(Kind, OutputFile<'a>)>,
    atlas: Option<&'a AtlasFolder>,
    inputs: Vec<&'a Path>,
    /// Encoded only when it is saved, since that is slow and the flag comes first.
    animation: Animation,
}

/// Which moment of a run its [`Snapshot`] is of, and what that must hold.
#[derive(Clone, Copy)]
pub struct Shot<'a> {
    pub source: Source<'a>,
    /// The frame that `--frame` names. A run that ends sooner is taken at its end.
    pub frame: Option<u64>,
    pub is_for_a_page: bool,
    pub is_compared: bool,
}

/// A run as of one moment: all that its summary, pictures and page show.
pub struct Snapshot {
    pub run: page::Run,
    footprints: Footprints,
    scene: Option<Scene>,
    maze: Option<MazeFile>,
}

impl<'a> Exports<'a> {
    /// Refuses an output that [`Places::check`] does not pass, or that is an entry of the `atlas`.
    pub fn open(mut places: Places<'a>, atlas: Option<&'a AtlasFolder>) -> Result<Self, BadInput> {
        let inputs = places.inputs.clone();
        let entries = atlas.into_iter().flat_map(|atlas| &atlas.entry_paths);
        places.inputs.extend(entries.map(PathBuf::as_path));
        places.check()?;
        atlas.map_or(Ok(()), AtlasFolder::create)?;
        let outputs = places.outputs.into_iter().filter(|&(kind, _)| kind != Kind::Recording);
        let files = outputs.map(|(kind, path)| (kind, OutputFile::new(path))).collect();
        Ok(Self { files, atlas, inputs, animation: Animation::default() })
    }

    /// Goes through a whole game, writes the files that hold all of it, and takes its snapshot.
    pub fn follow(&mut self, replay: &mut Replay, shot: Shot) -> Result<Snapshot, Fault> {
        let is_animated = self.files.iter().any(|&(kind, _)| kind == Kind::Animation);
        let mut table = FrameTable::default();
        let (mut track, mut footprints) = (Track::default(), Footprints::default());
        let mut snapshot = None;
        while let Some(frame) = replay.next().transpose()? {
            let record = &replay.record;
            self.write(Kind::Table, |file| table.add(record, file));
            self.write(Kind::Cast, |file| Ok(picture::add_to_cast(&frame, file)?));
            if is_animated {
                self.animation.offer(&record.mapper, &record.decisions);
            }
            if snapshot.is_none() && shot.is_for_a_page && frame.number <= MOST_FRAMES_A_PAGE {
                track.add(record);
            }
            if snapshot.is_none() && shot.is_compared {
                footprints.add(&frame);
            }
            if shot.frame == Some(frame.number) {
                let (track, footprints) = (mem::take(&mut track), mem::take(&mut footprints));
                snapshot = Some(Snapshot::of(record, track, footprints, shot.source));
            }
        }
        let record = &replay.record;
        if record.mapper.frame().is_some() {
            self.write(Kind::Table, |file| table.finish_row(record, file));
        }
        let mut snapshot =
            snapshot.unwrap_or_else(|| Snapshot::of(record, track, footprints, shot.source));
        snapshot.run.summary.warnings.clone_from(&record.warnings);
        // What came of a decision is known only later.
        if shot.is_for_a_page {
            snapshot.run.decisions.clone_from(&record.decisions);
        }
        Ok(snapshot)
    }

    /// Writes the files that show its `own` snapshot, beside any `rival`. Then it saves them all,
    /// adds the whole `record` to the atlas, and reports each failure.
    #[must_use]
    pub fn save(mut self, record: &Record, own: &Snapshot, rival: Option<&Snapshot>) -> Status {
        let comparison = rival.map(|rival| own.compare(rival));
        if let Some(scene) = &own.scene {
            self.write(Kind::Page, |file| {
                let runs: Vec<&page::Run> = [own].into_iter().chain(rival).map(|it| &it.run).collect();
                anyhow::ensure!(
                    runs.iter().all(|run| run.summary.figures.frames <= MOST_FRAMES_A_PAGE),
                    "a page holds up to {MOST_FRAMES_A_PAGE} frames; `replay --frame N` ends it sooner"
                );
                Ok(file.write_all(page::html(&runs, comparison.as_ref()).as_bytes())?)
            });
            // A trail from another maze would lead through this one's walls.
            let is_elsewhere = comparison.is_some_and(|it| it.same_maze == Some(false));
            let rival = rival.and_then(|it| it.scene.as_ref()).filter(|_| !is_elsewhere);
            self.write(Kind::Picture, |file| Ok(file.write_all(&picture::map_png(scene, rival)?)?));
            self.write(Kind::FramePicture, |file| Ok(file.write_all(&picture::frame_png(scene)?)?));
        }
        if let Some(last) = Scene::of(&record.mapper, &record.decisions) {
            let animation = mem::take(&mut self.animation);
            self.write(Kind::Animation, |file| Ok(file.write_all(&animation.gif(&last)?)?));
        }
        if let Some(maze) = &own.maze {
            self.write(Kind::SavedMap, |file| Ok(write!(file, "{maze}")?));
        }
        let commit = |(_, file): (Kind, OutputFile)| {
            if file.is_empty() {
                let name = file.path.display();
                console::remark(&format!("No maze was seen, so {name} is not written."));
            }
            file.commit()
        };
        let add = |atlas: &AtlasFolder| atlas.add(MazeFile::known_to(&record.mapper), &self.inputs);
        // The atlas comes last, since it may have to wait for its lock.
        let results = self.files.into_iter().map(commit).chain(self.atlas.into_iter().map(add));
        let mut status = Status::Done;
        for error in results.filter_map(Result::err) {
            console::complain(&format!("{error:#}"));
            status = Status::Failed;
        }
        status
    }

    /// Has `write` add to the file of that `kind`, if one is wanted.
    fn write(&mut self, kind: Kind, write: impl FnOnce(&mut Sink) -> anyhow::Result<()>) {
        if let Some((_, file)) = self.files.iter_mut().find(|(it, _)| *it == kind) {
            file.add(write);
        }
    }
}

impl Snapshot {
    /// How a `rival` of the same moment relates to this run.
    pub fn compare<'a>(&self, rival: &'a Self) -> Comparison<'a> {
        let parting_frame = self.footprints.parting_frame(&rival.footprints);
        let same_maze = self.footprints.are_in_one_maze(&rival.footprints);
        let up_to = self.run.summary.figures.as_of;
        Comparison { against: &rival.run.summary, parting_frame, same_maze, up_to }
    }

    fn of(record: &Record, track: Track, mut footprints: Footprints, source: Source) -> Self {
        footprints.close(&record.mapper);
        Self {
            run: page::Run::of(record, track, source),
            footprints,
            scene: Scene::of(&record.mapper, &record.decisions),
            maze: MazeFile::seen_by(&record.mapper),
        }
    }
}
