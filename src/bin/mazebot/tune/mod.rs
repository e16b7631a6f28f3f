//! `mazebot tune`

mod journal_file;
mod recordings;
mod study;
mod summary;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Context;
use indicatif::ProgressBar;

use crate::flags::server::block_on;
use crate::output::{self, ForceArgs, Kind};
use crate::status::{BadInput, Ending, Status};
use crate::streams;
use journal_file::JournalFile;
use mazebot::eval::tune::{Journal, Page, Sensitivity, Study};
use mazebot::transport::interrupted;
use recordings::Recordings;
use study::{StudyArgs, count};
use summary::Summary;

/// The best so far, for Ctrl-C to deliver. Whoever delivers a result holds the lock meanwhile.
type Interim = Mutex<Option<Summary>>;

/// Search for a pilot's best parameters
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazebot tune run.cast --pilot reckon --out best.toml    for the server and the link in a recording
  mazebot tune --pilot reckon --lose-keys 0.1 --objective round-trips --report study.html
  mazebot tune --out best.toml                            then: mazebot run --classic --params best.toml
  mazebot tune --drift 0.2 --fix nudge=1 --range presses_per_turn=5..7
  mazebot tune --trials 400 --journal study.jsonl         the same command again resumes it")]
pub struct Args {
    /// Recordings of the server to tune for; `-` is stdin [default: the built-in game as it is]
    #[arg(value_name = "RECORDING")]
    recordings: Vec<PathBuf>,
    /// How many threads to use; the result is the same for any [default: one a core]
    #[arg(long, value_name = "N", value_parser = count(1, 1024))]
    threads: Option<usize>,
    /// Write the best parameters as a TOML file for `--params`
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write an HTML page on the search and on each parameter's effect
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Keep each finished trial in this file, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    /// Print one JSON object instead of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    study: StudyArgs,
}

impl Args {
    pub fn execute(self) -> Ending {
        let inputs = self.study.start.iter().chain(&self.study.map).chain(&self.recordings);
        let places = self.force.places(inputs.map(PathBuf::as_path));
        places
            .with_outputs(Kind::Params, self.out.as_deref())
            .with_outputs(Kind::Report, self.report.as_deref())
            .with_outputs(Kind::InPlace, self.journal.as_deref())
            .check()?;
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0)).build()?;
        let progress = streams::progress(Some(self.study.trials as u64));
        let shared = Arc::new((self, progress, Interim::default()));
        let workers_share = shared.clone();
        let work = move || {
            let (args, progress, interim) = &*workers_share;
            threads.install(|| args.tune(progress, interim))
        };
        block_on(async {
            tokio::select! {
                // In this order, so that Ctrl-C is ours before any work begins.
                biased;
                () = interrupted() => shared.0.stop(&shared.1, &shared.2),
                ending = async { tokio::task::spawn_blocking(work).await } => ending?,
            }
        })?
    }

    fn tune(&self, progress: &ProgressBar, interim: &Interim) -> Ending {
        let recordings = Recordings::calibrate(&self.recordings)?;
        let mut study = self.study.study(&recordings)?;
        let mut journal = match &self.journal {
            Some(path) => self.open_journal(path, &mut study, &recordings)?,
            None => Journal::default(),
        };
        recordings.in_words().iter().for_each(|sentence| streams::remark(sentence));
        streams::remark(&format!(
            "Tuning on {} {}, for {}.",
            study.mazes, study.evaluator.mazes, study.evaluator.objective
        ));
        let findings = study.run(&mut journal, |so_far| {
            progress.set_message(so_far.validation.headline());
            progress.set_position(so_far.trials.len() as u64);
            *lock(interim) = Some(Summary::new(&study, &so_far, &recordings));
        });
        progress.finish_and_clear();
        let findings = findings.context("cannot write the journal")?;

        let summary = Summary::new(&study, &findings, &recordings);
        let mut undelivered = lock(interim);
        let delivered =
            undelivered.take().map_or(Ok(()), |_| summary.deliver(self.json, self.out.as_deref()));
        drop(undelivered);
        if let Some(path) = &self.report {
            streams::remark("Measuring each parameter's effect for the report.");
            let sensitivity = &Sensitivity::measure(&study, &findings.validation.best);
            let recordings = &[recordings.in_words(), summary.alignment_in_words()].concat();
            let page = Page { study: &study, findings: &findings, sensitivity, recordings };
            output::write(path, page.to_html().as_bytes())?;
        }
        delivered.map(|()| Status::Done)
    }

    fn open_journal(
        &self,
        path: &Path,
        study: &mut Study,
        recordings: &Recordings,
    ) -> anyhow::Result<Journal> {
        let (file, text) = JournalFile::open(path)?;
        if let Some(motion) = Journal::priced_in(&text) {
            // Its release made another estimate from the same recordings.
            self.study.resume_priced(study, recordings.motion.and(Some(motion)));
        }
        let (journal, mended) =
            Journal::read(&text, study).map_err(|fault| BadInput::in_file(path, fault))?;
        if journal.trials() > 0 {
            streams::remark(&format!(
                "Resuming with {} trials from the journal.",
                journal.trials()
            ));
        }
        Ok(journal.appending_to(file.restart_with(&mended)?))
    }

    fn stop(&self, progress: &ProgressBar, interim: &Interim) -> Ending {
        progress.finish_and_clear();
        streams::remark(match self.journal {
            Some(_) => "Interrupted. The same command resumes the study.",
            None => "Interrupted. With --journal FILE, a study can be resumed.",
        });
        let mut undelivered = lock(interim);
        undelivered.take().map_or(Ok(()), |best| best.deliver(self.json, self.out.as_deref()))?;
        Ok(Status::Interrupted)
    }
}

fn lock(interim: &Interim) -> MutexGuard<'_, Option<Summary>> {
    interim.lock().unwrap_or_else(PoisonError::into_inner)
}
