//! `--atlas`: a folder with a file a maze, which several runs may share.
//!
//! Readers take no lock, since a file is replaced in one step. Writers take turns.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use rayon::iter::Either;
use rayon::prelude::*;

use crate::console::{self, BadInput};
use crate::flags::map_file;
use crate::output::{self, ForceArgs, Kind};
use mazebot::maze::atlas::{Atlas, Entry, known_cells};
use mazebot::maze::{Mapper, MazeFile};

const LOCK: &str = ".lock";
const MOST_WARNINGS: usize = 5;

/// An atlas as it was when its folder was read.
pub struct AtlasFolder {
    folder: PathBuf,
    pub atlas: Atlas,
    pub entry_paths: Vec<PathBuf>,
}

impl AtlasFolder {
    /// Files that are no mazes are skipped with a warning.
    pub fn read(folder: &Path) -> Result<Self, BadInput> {
        let names = list(folder).map_err(|error| BadInput::in_file(folder, error))?;
        let (atlas, faults) = Self::of_files(folder, names);
        for fault in faults.iter().take(MOST_WARNINGS) {
            console::remark(&format!("warning: skipping an atlas entry: {fault}"));
        }
        if faults.len() > MOST_WARNINGS {
            console::remark(&format!("warning: skipping {} more", faults.len() - MOST_WARNINGS));
        }
        Ok(atlas)
    }

    /// A missing folder is an empty atlas, until it is [created](Self::create).
    pub fn read_if_there(folder: &Path) -> Result<Self, BadInput> {
        if folder.exists() { Self::read(folder) } else { Ok(Self::of_files(folder, Vec::new()).0) }
    }

    pub fn create(&self) -> Result<(), BadInput> {
        fs::create_dir_all(&self.folder).map_err(|error| BadInput::in_file(&self.folder, error))
    }

    /// The name of the entry that is the maze of `run`.
    pub fn recognise(&self, run: &Mapper) -> Option<&str> {
        Some(&self.atlas.recognise(&MazeFile::known_to(run)?)?.name)
    }

    /// Adds what a run has `seen`, but to none of the command's `inputs`, and says what it did.
    pub fn add(&self, seen: Option<MazeFile>, inputs: &[&Path]) -> anyhow::Result<()> {
        let Some(seen) = seen else {
            console::remark("No maze was seen for sure, so the atlas stays as it is.");
            return Ok(());
        };
        if let Some(entry) = self.atlas.recognise(&seen) {
            console::remark(&format!("Recognised {}.", self.folder.join(&entry.name).display()));
        }
        if self.atlas.holds(&seen) {
            return Ok(());
        }
        self.add_in_turn(seen, inputs)
            .with_context(|| format!("cannot add to the atlas {}", self.folder.display()))
    }

    /// Grows the maze's own entry or, if that is missing or must stay as it is, writes a new one.
    fn add_in_turn(&self, seen: MazeFile, inputs: &[&Path]) -> anyhow::Result<()> {
        // Windows locks no file that is open only for appending.
        let lock =
            File::options().read(true).append(true).create(true).open(self.folder.join(LOCK))?;
        lock.lock()?;

        // Other runs may have written since. Entries only grow, so one that differed still does.
        let known = known_cells(&seen.terrain);
        let others = self.atlas.entries.iter().filter(|entry| entry.overlap(&known).is_none());
        let others: HashSet<&str> = others.map(|entry| &*entry.name).collect();
        let mut names = list(&self.folder)?;
        names.retain(|name| name.to_str().is_none_or(|name| !others.contains(name)));
        let atlas = Self::of_files(&self.folder, names).0.atlas;
        if atlas.holds(&seen) {
            return Ok(());
        }
        let own = atlas.recognise(&seen).map(|entry| (self.folder.join(&entry.name), entry));
        let (path, maze) = match own.filter(|(path, _)| may_grow(path, inputs)) {
            Some((path, entry)) => (path, entry.grown_by(&seen)),
            None => (unused_path(&self.folder), seen),
        };
        output::write(&path, maze.to_string().as_bytes())?;
        console::remark(&format!("Added what was new to {}.", path.display()));
        Ok(())
    }

    /// The atlas of these files, and why each that is left out is no maze.
    fn of_files(folder: &Path, names: Vec<OsString>) -> (Self, Vec<BadInput>) {
        let read = |name: OsString| {
            let (path, name) = (folder.join(&name), name.display().to_string());
            match map_file::read(&path) {
                Ok(maze) => {
                    let maze = MazeFile { colours: None, ..maze };
                    Either::Left((path, Arc::new(Entry { name, maze })))
                }
                Err(fault) => Either::Right(fault),
            }
        };
        let ((entry_paths, entries), faults) = names.into_par_iter().partition_map(read);
        (Self { folder: folder.to_owned(), atlas: Atlas { entries }, entry_paths }, faults)
    }
}

/// An input, or a file in another format than ours, stays as its owner made it.
fn may_grow(entry: &Path, inputs: &[&Path]) -> bool {
    let places = ForceArgs { force: false }.places(inputs.iter().copied());
    fs::read(entry).is_ok_and(|bytes| MazeFile::is_saved_map(&bytes))
        && places.with_outputs(Kind::InPlace, [entry]).check().is_ok()
}

/// The names of the folder's visible files, in order.
fn list(folder: &Path) -> io::Result<Vec<OsString>> {
    let mut names = Vec::new();
    for item in fs::read_dir(folder)? {
        let item = item?;
        let is_file = item.file_type()?.is_file() || item.path().is_file();
        if is_file && !item.file_name().as_encoded_bytes().starts_with(b".") {
            names.push(item.file_name());
        }
    }
    names.sort_unstable();
    Ok(names)
}

fn unused_path(folder: &Path) -> PathBuf {
    let mut paths = (1_u64..).map(|number| folder.join(format!("maze-{number:04}.txt")));
    paths.find(|path| path.symlink_metadata().is_err()).expect("no folder has every name")
}

#[cfg(test)]
mod tests {
    use super::*;
    use mazebot::maze::geometry::Cell;
    use mazebot::maze::map::Terrain;

    #[test]
    fn an_entry_that_another_run_wrote_meanwhile_grows_unless_it_is_an_input() {
        let whole = mazebot::maze::file::Drawing::read(
            b"#####\n#S..#\n###.#\n#E..#\n#####",
            [None; 2],
            None,
        )
        .and_then(|it| it.maze())
        .unwrap();
        let mut part = whole.clone();
        part.terrain[Cell::new(3, 2)] = Terrain::Unknown;
        for (is_an_input, expected) in [(false, vec![&whole]), (true, vec![&part, &whole])] {
            let folder = tempfile::tempdir().unwrap();
            let first = folder.path().join("maze-0001.txt");
            let inputs = if is_an_input { vec![first.as_path()] } else { vec![] };
            let atlas = AtlasFolder::read(folder.path()).unwrap();
            for seen in [&part, &part, &whole] {
                atlas.add(Some(seen.clone()), &inputs).unwrap();
            }
            let text = |name| fs::read_to_string(folder.path().join(name)).unwrap();
            let entries: Vec<_> = list(folder.path()).unwrap().into_iter().map(text).collect();
            assert_eq!(entries, expected.iter().map(ToString::to_string).collect::<Vec<_>>());
        }
    }
}
