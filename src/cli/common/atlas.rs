//! An atlas on disk: a folder with a file a maze, which several runs may share.
//!
//! Readers take no lock, since a file is replaced in one step. Writers take turns.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use rayon::prelude::*;

use super::output::{self, ForceArgs};
use super::status::BadInput;
use super::{map_file, streams};
use crate::maze::atlas::{Atlas, Entry, Known};
use crate::maze::file::{Ends, MazeFile};
use crate::maze::mapper::Mapper;

const LOCK: &str = ".lock";
const MOST_WARNINGS: usize = 5;

/// An atlas as it was when the command began, and its folder.
pub struct AtlasFolder<'a> {
    folder: &'a Path,
    atlas: Atlas,
    entry_paths: Vec<PathBuf>,
}

impl<'a> AtlasFolder<'a> {
    /// Files that are no mazes are skipped with a warning.
    pub fn read(folder: &'a Path) -> Result<Self, BadInput> {
        let names = list(folder).map_err(|error| BadInput::in_file(folder, error))?;
        let (read, faults) = read_entries(folder, names);
        for fault in faults.iter().take(MOST_WARNINGS) {
            streams::remark(&format!("warning: skipping an atlas entry: {fault}"));
        }
        if faults.len() > MOST_WARNINGS {
            streams::remark(&format!("warning: skipping {} more", faults.len() - MOST_WARNINGS));
        }
        Ok(read)
    }

    /// A missing folder is an empty atlas, until it is [created](Self::create).
    pub fn read_if_there(folder: &'a Path) -> Result<Self, BadInput> {
        if folder.exists() { Self::read(folder) } else { Ok(read_entries(folder, Vec::new()).0) }
    }

    pub fn create(&self) -> Result<(), BadInput> {
        fs::create_dir_all(self.folder).map_err(|error| BadInput::in_file(self.folder, error))
    }

    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    pub fn entry_paths(&self) -> impl Iterator<Item = &Path> {
        self.entry_paths.iter().map(AsRef::as_ref)
    }

    /// The name of the entry that is the maze of `run`.
    pub fn recognise(&self, run: &Mapper) -> Option<&str> {
        Some(&self.atlas.recognise(&MazeFile::known_to(run)?)?.name)
    }

    /// Adds what a run has `seen`, but to none of the command's `inputs`, and says what it did.
    pub fn add(&self, seen: Option<MazeFile>, inputs: &[&Path]) -> anyhow::Result<()> {
        let Some(seen) = seen else {
            streams::remark("No maze was seen for sure, so the atlas stays as it is.");
            return Ok(());
        };
        if let Some(entry) = self.atlas.recognise(&seen) {
            streams::remark(&format!("Recognised {}.", self.folder.join(&entry.name).display()));
        }
        if let Some(path) = write_entry(self.folder, &self.atlas, &seen, inputs)? {
            streams::remark(&format!("Added what was new to {}.", path.display()));
        }
        Ok(())
    }
}

/// Adds `seen` to its entry in `folder` or else to a new one, and returns the path if it wrote.
fn write_entry(
    folder: &Path,
    earlier: &Atlas,
    seen: &MazeFile,
    inputs: &[&Path],
) -> anyhow::Result<Option<PathBuf>> {
    if earlier.holds(seen) {
        return Ok(None);
    }
    let failed = || format!("cannot add to the atlas {}", folder.display());
    // Windows locks no file that is open only for appending.
    let lock = File::options().read(true).append(true).create(true).open(folder.join(LOCK));
    let _lock = lock.and_then(|file| file.lock().map(|()| file)).with_context(failed)?;

    // Other runs may have written since. Entries only grow, so one that differed still does.
    let (known, mut names) = (Known::in_grid(&seen.terrain), list(folder).with_context(failed)?);
    let others = earlier.entries.iter().filter(|entry| entry.overlap(&known).is_none());
    let others = std::collections::HashSet::<_>::from_iter(others.map(|entry| &*entry.name));
    names.retain(|name| name.to_str().is_none_or(|name| !others.contains(name)));
    let atlas = read_entries(folder, names).0.atlas;
    if atlas.holds(seen) {
        return Ok(None);
    }
    let own = atlas.recognise(seen).map(|entry| (folder.join(&entry.name), entry));
    let (path, maze) = match own.filter(|(path, _)| may_grow(path, inputs)) {
        Some((path, entry)) => (path, entry.grown_by(seen)),
        None => (unused_path(folder).with_context(failed)?, seen.clone()),
    };
    output::write(&path, maze.to_string().as_bytes())?;
    Ok(Some(path))
}

/// The names of the folder's visible files, in order.
fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for item in fs::read_dir(folder)? {
        let item = item?;
        let is_file = item.file_type()?.is_file() || item.path().is_file();
        if is_file && !item.file_name().as_encoded_bytes().starts_with(b".") {
            names.push(item.file_name());
        }
    }
    names.sort_unstable();
    Ok(names.into_iter().map(PathBuf::from).collect())
}

fn read_entries(folder: &Path, names: Vec<PathBuf>) -> (AtlasFolder<'_>, Vec<BadInput>) {
    let read = |name: PathBuf| {
        let path = folder.join(&name);
        let maze = MazeFile { colours: None, ..map_file::read(&path, Ends::default())? };
        Ok((path, Arc::new(Entry { name: name.display().to_string(), maze })))
    };
    let ((entry_paths, entries), faults) =
        names.into_par_iter().map(read).partition_map(|entry| match entry {
            Ok(entry) => rayon::iter::Either::Left(entry),
            Err(fault) => rayon::iter::Either::Right(fault),
        });
    (AtlasFolder { folder, atlas: Atlas { entries }, entry_paths }, faults)
}

/// A file in another format stays as its owner made it.
fn may_grow(path: &Path, inputs: &[&Path]) -> bool {
    fs::read(path).is_ok_and(|bytes| MazeFile::is_saved_map(&bytes))
        && ForceArgs { force: true }.check([path], inputs.iter().copied()).is_ok()
}

fn unused_path(folder: &Path) -> io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let path = folder.join(format!("maze-{number:04}.txt"));
        match path.symlink_metadata() {
            Ok(_) => number += 1,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(path),
            Err(error) => return Err(error),
        }
    }
}
