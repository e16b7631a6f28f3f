//! The files that `run`, `play` and `replay` make of a run, and `map` of a maze: one [`Export`] each.
//!
//! An export is never told its path. [`Exports`] checks that before the run and hands it the file,
//! so none can skip the check, and one that fails costs no other.

mod cast;
mod frame_png;
mod frame_table;
mod gif;
mod html;
mod png;
mod saved_map;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use crate::atlas::AtlasFolder;
use crate::output::{Kind, OutputFile, Places, cannot_write};
use crate::status::{BadInput, Status};
use crate::streams;
pub use frame_png::FramePng;
pub use frame_table::FrameTable;
pub use html::HtmlPage;
use mazebot::analysis::{Comparison, Summary};
use mazebot::maze::file::MazeFile;
use mazebot::maze::mapper::Mapper;
use mazebot::view::{Overlays, Plan};
pub use png::MapPng;
pub use saved_map::SavedMap;

/// One kind of file, in the making. If it writes nothing, no file is made.
pub trait Export {
    /// Takes in the frame that `run` has just shown, at `time` since the start if that is known.
    fn offer(
        &mut self,
        _run: &Mapper,
        _time: Option<Duration>,
        _file: &mut dyn Write,
    ) -> anyhow::Result<()> {
        Ok(())
    }

    /// Takes in a frame of the run that `--against` names.
    fn offer_rival(
        &mut self,
        _rival: &Mapper,
        _time: Option<Duration>,
        _overlays: Overlays,
    ) -> anyhow::Result<()> {
        Ok(())
    }

    /// Says that the frame just offered is the one that `--frame` names.
    fn choose(&mut self, _run: &Mapper) {}

    /// Writes the rest of the file.
    fn finish(&mut self, _end: &RunEnd, _file: &mut dyn Write) -> anyhow::Result<()> {
        Ok(())
    }

    /// Writes the file for a maze that is only shown, and not played.
    fn show(&self, _plan: &Plan, _file: &mut dyn Write) -> anyhow::Result<()> {
        Ok(())
    }

    fn kind(&self) -> Kind;
}

/// What is known once the last frame has been offered.
pub struct RunEnd<'a> {
    pub run: &'a Mapper,
    /// As of `--frame`, if that is given.
    pub summary: &'a Summary,
    /// What to call the run, and then any rival.
    pub names: Vec<String>,
    /// What is damaged or missing in its recording.
    pub warnings: &'a [String],
    /// The run that `--against` names.
    pub rival: Option<(&'a Mapper, &'a Comparison)>,
}

/// An export that a flag asks for, and its path.
pub struct Request<'a>(&'a Path, Box<dyn Export>);

impl<'a> Request<'a> {
    pub fn of<E: Export + Default + 'static>(flag: &'a Option<PathBuf>) -> Option<Self> {
        Self::with(flag, E::default())
    }

    pub fn with(flag: &'a Option<PathBuf>, export: impl Export + 'static) -> Option<Self> {
        flag.as_deref().map(|path| Self(path, Box::new(export)))
    }
}

/// All that a command keeps of a run, but for its recording.
pub struct Exports<'a> {
    jobs: Vec<Job<'a>>,
    atlas: Option<&'a AtlasFolder>,
    inputs: Vec<&'a Path>,
}

struct Job<'a> {
    path: &'a Path,
    export: Box<dyn Export>,
    file: OutputFile,
    /// After a failure, the export is offered no more frames.
    state: anyhow::Result<()>,
}

impl<'a> Exports<'a> {
    /// Refuses a request whose path [`Places::check`] does not pass, or is an entry of the `atlas`.
    pub fn open(
        requests: impl IntoIterator<Item = Request<'a>>,
        atlas: Option<&'a AtlasFolder>,
        places: Places<'a>,
    ) -> Result<Self, BadInput> {
        let job = |Request(path, export)| Job {
            path,
            export,
            file: OutputFile::new(path),
            state: Ok(()),
        };
        let (jobs, inputs) = (Vec::from_iter(requests.into_iter().map(job)), places.inputs.clone());
        let entries = atlas.into_iter().flat_map(AtlasFolder::entry_paths);
        let places = places.with_inputs(entries);
        jobs.iter()
            .fold(places, |places, job| places.with_outputs(job.export.kind(), [job.path]))
            .check()?;
        atlas.map_or(Ok(()), AtlasFolder::create)?;
        Ok(Self { jobs, atlas, inputs })
    }

    /// See [`Export::offer`].
    pub fn offer(&mut self, run: &Mapper, time: Option<Duration>) {
        for job in self.jobs.iter_mut().filter(|job| job.state.is_ok()) {
            job.state = job.export.offer(run, time, &mut job.file);
        }
    }

    /// See [`Export::offer_rival`].
    pub fn offer_rival(&mut self, rival: &Mapper, time: Option<Duration>, overlays: Overlays) {
        for job in self.jobs.iter_mut().filter(|job| job.state.is_ok()) {
            job.state = job.export.offer_rival(rival, time, overlays);
        }
    }

    /// See [`Export::choose`]. The atlas still gets the whole run.
    pub fn choose(&mut self, run: &Mapper) {
        self.jobs.iter_mut().for_each(|job| job.export.choose(run));
    }

    /// Saves all that can be saved, and reports each failure.
    #[must_use]
    pub fn save(self, end: &RunEnd) -> Status {
        let Self { jobs, atlas, inputs } = self;
        if jobs.is_empty() && atlas.is_none() {
            return Status::Done;
        }
        let seen = atlas.map(|atlas| (atlas, MazeFile::known_to(end.run)));
        // The atlas may have to wait for its lock, which must not hold up the files.
        let has_failed = thread::scope(|scope| {
            let adding =
                seen.map(|(atlas, seen)| scope.spawn(move || report(atlas.add(seen, &inputs))));
            let failures = jobs
                .into_iter()
                .map(|job| job.save(|export, file| export.finish(end, file)))
                .map(report)
                .filter(|&it| it)
                .count();
            adding.is_some_and(|thread| thread.join().unwrap_or(true)) || failures > 0
        });
        if has_failed { Status::Failed } else { Status::Done }
    }

    /// The same for a maze that is only shown.
    #[must_use]
    pub fn save_plan(self, plan: &Plan) -> Status {
        let saved =
            self.jobs.into_iter().map(|job| job.save(|export, file| export.show(plan, file)));
        if saved.map(report).filter(|&it| it).count() > 0 { Status::Failed } else { Status::Done }
    }
}

/// Tells of a failure, and whether there was one.
fn report(saved: anyhow::Result<()>) -> bool {
    saved.inspect_err(|error| streams::complain(&format!("{error:#}"))).is_err()
}

impl Job<'_> {
    fn save(
        self,
        write: impl FnOnce(&mut dyn Export, &mut OutputFile) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let Self { path, mut export, mut file, state } = self;
        let written = state.and_then(|()| write(&mut *export, &mut file));
        written.map_err(|error| error.context(cannot_write(path)))?;
        if file.is_empty() {
            streams::remark(&format!("No maze was seen, so {} is not written.", path.display()));
            return Ok(());
        }
        file.commit()
    }
}
