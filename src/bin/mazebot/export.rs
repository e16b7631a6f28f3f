//! The files that `run`, `play` and `replay` make of a run. Each is a function of the run's record.

use std::io::Write;
use std::path::Path;

use crate::atlas::AtlasFolder;
use crate::frame_table::FrameTable;
use crate::output::{Kind, OutputFile, Places, cannot_write};
use crate::status::{BadInput, Status};
use crate::streams;
use mazebot::analysis::Footprints;
use mazebot::maze::decisions::Decisions;
use mazebot::maze::file::MazeFile;
use mazebot::maze::mapper::FrameEvent;
use mazebot::maze::pilot::Params;
use mazebot::recording::{Fault, Record, Replay};
use mazebot::summary::{Comparison, Source, Summary, Verdict};
use mazebot::view::Scene;
use mazebot::view::page::{self, Track};
use mazebot::view::picture::{self, Animation};
use mazebot::view::screenshot;

/// Thirty times a long run. A browser would take seconds to open more.
const MOST_FRAMES_A_PAGE: u64 = 1_000_000;

/// What a flag asks for.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Page,
    MapPicture,
    Animation,
    Table,
    FramePicture,
    Cast,
    SavedMap,
}

impl Content {
    fn kind(self) -> Kind {
        match self {
            Self::Page => Kind::Page,
            Self::MapPicture | Self::Animation | Self::FramePicture => Kind::Picture,
            Self::Table => Kind::Table,
            Self::Cast => Kind::Cast,
            Self::SavedMap => Kind::SavedMap,
        }
    }
}

/// Each file that a command offers, and its path if the flag is given.
pub type Requests<'a> = Vec<(Content, Option<&'a Path>)>;

/// All that a command keeps of a run, but for its recording. One that fails costs no other.
#[derive(Default)]
pub struct Exports<'a> {
    files: Vec<Export<'a>>,
    atlas: Option<&'a AtlasFolder>,
    inputs: Vec<&'a Path>,
    /// Encoded only when it is saved, since that is slow and the flag comes first.
    animation: Animation,
}

struct Export<'a> {
    content: Content,
    path: &'a Path,
    file: OutputFile,
    /// After a failure, nothing more is written.
    state: anyhow::Result<()>,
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
    pub summary: Summary,
    pub footprints: Footprints,
    /// The recording's name, and the verdict, with no folder in them: a page is passed round.
    name: String,
    public_verdict: Verdict,
    track: Track,
    /// Those of the whole run, since what came of a decision is known only later.
    decisions: Decisions,
    scene: Option<Scene>,
    frame: Option<FrameEvent>,
    maze: Option<MazeFile>,
}

impl<'a> Exports<'a> {
    /// Refuses a request whose path [`Places::check`] does not pass, or is an entry of the `atlas`.
    pub fn open(
        requests: Requests<'a>,
        atlas: Option<&'a AtlasFolder>,
        places: Places<'a>,
    ) -> Result<Self, BadInput> {
        let export = |(content, path): (Content, Option<&'a Path>)| {
            path.map(|path| Export { content, path, file: OutputFile::new(path), state: Ok(()) })
        };
        let files: Vec<Export> = requests.into_iter().filter_map(export).collect();
        let inputs = places.inputs.clone();
        let mut places = places.with_inputs(atlas.into_iter().flat_map(AtlasFolder::entry_paths));
        for export in &files {
            places = places.with_outputs(export.content.kind(), [export.path]);
        }
        places.check()?;
        atlas.map_or(Ok(()), AtlasFolder::create)?;
        Ok(Self { files, atlas, inputs, animation: Animation::default() })
    }

    /// Goes through a whole game, writes the files that hold all of it, and takes its snapshot.
    pub fn follow(&mut self, replay: &mut Replay, shot: Shot) -> Result<Snapshot, Fault> {
        let mut table = FrameTable::default();
        let mut animation = Animation::default();
        let mut so_far = Some((Track::default(), Footprints::default()));
        let mut snapshot = None;
        while let Some(frame) = replay.next().transpose()? {
            let record = replay.record();
            self.write(Content::Table, |file| table.add(record, &frame, file));
            self.write(Content::Cast, |file| Ok(screenshot::add_to_cast(&frame, file)?));
            self.write(Content::Animation, |_| {
                animation.offer(&record.mapper, &record.decisions);
                Ok(())
            });
            let Some((track, footprints)) = &mut so_far else { continue };
            if shot.is_for_a_page && frame.number <= MOST_FRAMES_A_PAGE {
                track.add(record);
            }
            if shot.is_compared {
                footprints.add(&frame);
            }
            if shot.frame == Some(frame.number) {
                snapshot = so_far.take().map(|so_far| Snapshot::of(record, so_far, shot.source));
            }
        }
        let record = replay.record();
        self.write(Content::Table, |file| table.finish_row(record, file));
        self.animation = animation;
        let at_the_end = || so_far.map(|so_far| Snapshot::of(record, so_far, shot.source));
        let mut snapshot = snapshot.or_else(at_the_end).expect("it is taken once");
        snapshot.summary.warnings.clone_from(&record.warnings);
        if shot.is_for_a_page {
            snapshot.decisions.clone_from(&record.decisions);
        }
        Ok(snapshot)
    }

    /// Writes the files that show `run`, beside any `rival`. Then it saves them all, adds the whole
    /// `record` to the atlas, and reports each failure.
    #[must_use]
    pub fn save(
        mut self,
        record: &Record,
        run: &Snapshot,
        rival: Option<(&Snapshot, &Comparison)>,
        tried: Option<Params>,
    ) -> Status {
        if let Some((scene, frame)) = run.scene.as_ref().zip(run.frame.as_ref()) {
            self.write(Content::Page, |file| write_page(run, rival, tried, file));
            self.write(Content::MapPicture, |file| {
                // A trail from another maze would lead through this one's walls.
                let rival = rival.filter(|(_, it)| it.likeness.same_maze != Some(false));
                let rival = rival.and_then(|(rival, _)| rival.scene.as_ref());
                Ok(file.write_all(&picture::map_png(scene, rival)?)?)
            });
            self.write(Content::FramePicture, |file| {
                Ok(file.write_all(&screenshot::frame_png(&frame.seen.camera)?)?)
            });
        }
        if let Some(last) = Scene::of(&record.mapper, &record.decisions) {
            let animation = std::mem::take(&mut self.animation);
            self.write(Content::Animation, |file| Ok(file.write_all(&animation.gif(&last)?)?));
        }
        if let Some(maze) = &run.maze {
            self.write(Content::SavedMap, |file| Ok(write!(file, "{maze}")?));
        }
        let add = |atlas: &AtlasFolder| atlas.add(MazeFile::known_to(&record.mapper), &self.inputs);
        // The atlas comes last, since it may have to wait for its lock.
        let results =
            self.files.into_iter().map(Export::save).chain(self.atlas.into_iter().map(add));
        let mut status = Status::Done;
        for error in results.filter_map(Result::err) {
            streams::complain(&format!("{error:#}"));
            status = Status::Failed;
        }
        status
    }

    /// Has `write` add to the file of that `content`, if one is wanted.
    fn write(
        &mut self,
        content: Content,
        write: impl FnOnce(&mut OutputFile) -> anyhow::Result<()>,
    ) {
        if let Some(export) =
            self.files.iter_mut().find(|it| it.content == content && it.state.is_ok())
        {
            export.state = write(&mut export.file);
        }
    }
}

impl Export<'_> {
    fn save(self) -> anyhow::Result<()> {
        let Self { path, file, state, .. } = self;
        state.map_err(|error| error.context(cannot_write(path)))?;
        if file.is_empty() {
            streams::remark(&format!("No maze was seen, so {} is not written.", path.display()));
            return Ok(());
        }
        file.commit()
    }
}

impl Snapshot {
    fn of(record: &Record, so_far: (Track, Footprints), source: Source) -> Self {
        let (mut track, mut footprints) = so_far;
        track.close(record);
        footprints.close(&record.mapper);
        let summary = Summary::of(record, source);
        let name = source.path.and_then(Path::file_name).map(Path::new);
        Self {
            name: name.map_or("a live run".into(), |name| name.display().to_string()),
            public_verdict: Verdict::of(record, &summary.figures, Source { path: name, ..source }),
            summary,
            footprints,
            track,
            decisions: Decisions::default(),
            scene: Scene::of(&record.mapper, &record.decisions),
            frame: record.mapper.frame().cloned(),
            maze: MazeFile::seen_by(&record.mapper),
        }
    }
}

fn write_page(
    run: &Snapshot,
    rival: Option<(&Snapshot, &Comparison)>,
    tried: Option<Params>,
    file: &mut OutputFile,
) -> anyhow::Result<()> {
    let runs = || [run].into_iter().chain(rival.map(|(rival, _)| rival));
    anyhow::ensure!(
        runs().all(|run| run.summary.figures.frames <= MOST_FRAMES_A_PAGE),
        "a page holds up to {MOST_FRAMES_A_PAGE} frames; `replay --frame N` ends it sooner"
    );
    let shown = runs().zip([tried, None]).map(|(run, tried)| {
        let Snapshot { name, summary, public_verdict, track, decisions, .. } = run;
        page::Run { name, summary, verdict: public_verdict, track, decisions, tried }
    });
    let page = page::html(&shown.collect::<Vec<_>>(), rival.map(|it| it.1));
    Ok(file.write_all(page.as_bytes())?)
}
