//! `--atlas`: opens the folder, and says what was found and added there.

use std::fs;
use std::path::Path;

use anyhow::Context;

use crate::flags::map_file;
use crate::output::{self, ForceArgs, Kind};
use crate::status::BadInput;
use crate::streams;
use mazebot::maze::atlas::Atlas;
use mazebot::maze::file::MazeFile;
use mazebot::maze::mapper::Mapper;
use mazebot::store::AtlasStore;

const MOST_WARNINGS: usize = 5;

pub struct AtlasFolder(AtlasStore);

impl AtlasFolder {
    /// Files that are no mazes are skipped with a warning.
    pub fn read(folder: &Path) -> Result<Self, BadInput> {
        let store =
            AtlasStore::read(folder, read_maze).map_err(|e| BadInput::in_file(folder, e))?;
        let faults = store.faults();
        for fault in faults.iter().take(MOST_WARNINGS) {
            streams::remark(&format!("warning: skipping an atlas entry: {fault}"));
        }
        if faults.len() > MOST_WARNINGS {
            streams::remark(&format!("warning: skipping {} more", faults.len() - MOST_WARNINGS));
        }
        Ok(Self(store))
    }

    /// A missing folder is an empty atlas, until it is [created](Self::create).
    pub fn read_if_there(folder: &Path) -> Result<Self, BadInput> {
        if folder.exists() {
            Self::read(folder)
        } else {
            Ok(Self(AtlasStore::empty(folder, read_maze)))
        }
    }

    pub fn create(&self) -> Result<(), BadInput> {
        let folder = self.0.folder();
        fs::create_dir_all(folder).map_err(|error| BadInput::in_file(folder, error))
    }

    pub fn atlas(&self) -> &Atlas {
        self.0.atlas()
    }

    pub fn entry_paths(&self) -> impl Iterator<Item = &Path> {
        self.0.entry_paths().iter().map(AsRef::as_ref)
    }

    /// The name of the entry that is the maze of `run`.
    pub fn recognise(&self, run: &Mapper) -> Option<&str> {
        Some(&self.atlas().recognise(&MazeFile::known_to(run)?)?.name)
    }

    /// Adds what a run has `seen`, but to none of the command's `inputs`, and says what it did.
    pub fn add(&self, seen: Option<MazeFile>, inputs: &[&Path]) -> anyhow::Result<()> {
        let Some(seen) = seen else {
            streams::remark("No maze was seen for sure, so the atlas stays as it is.");
            return Ok(());
        };
        let folder = self.0.folder();
        if let Some(entry) = self.atlas().recognise(&seen) {
            streams::remark(&format!("Recognised {}.", folder.join(&entry.name).display()));
        }
        let is_no_input = |path: &Path| {
            let places = ForceArgs { force: false }.places(inputs.iter().copied());
            places.with_outputs(Kind::InPlace, [path]).check().is_ok()
        };
        let failed = || format!("cannot add to the atlas {}", folder.display());
        if let Some(addition) = self.0.addition(&seen, is_no_input).with_context(failed)? {
            output::write(&addition.path, addition.maze.to_string().as_bytes())?;
            streams::remark(&format!("Added what was new to {}.", addition.path.display()));
        }
        Ok(())
    }
}

fn read_maze(path: &Path) -> Result<MazeFile, String> {
    map_file::read(path, Default::default()).map_err(|fault| fault.to_string())
}
