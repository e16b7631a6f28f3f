//! An atlas on disk: a folder with a file a maze, which several runs may share.
//!
//! Readers take no lock, since a file is replaced in one step. Writers take turns.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::iter::Either;
use rayon::prelude::*;

use crate::maze::atlas::{Atlas, Entry, known_cells};
use crate::maze::file::MazeFile;

const LOCK: &str = ".lock";

/// Reads a maze file, or says why that is none.
type ReadMaze = fn(&Path) -> Result<MazeFile, String>;

/// An atlas as it was when its folder was read.
pub struct AtlasStore {
    folder: PathBuf,
    read_maze: ReadMaze,
    atlas: Atlas,
    entry_paths: Vec<PathBuf>,
    faults: Vec<String>,
}

/// A file to write. No other run adds to the atlas until this is dropped.
pub struct Addition {
    pub path: PathBuf,
    pub maze: MazeFile,
    _lock: File,
}

impl AtlasStore {
    pub fn read(folder: &Path, read_maze: ReadMaze) -> io::Result<Self> {
        Ok(Self::of_files(folder, list(folder)?, read_maze))
    }

    /// For a folder that is yet to be made.
    pub fn empty(folder: &Path, read_maze: ReadMaze) -> Self {
        Self::of_files(folder, Vec::new(), read_maze)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    pub fn entry_paths(&self) -> &[PathBuf] {
        &self.entry_paths
    }

    /// Why each file that was skipped is no maze.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    /// What adds `seen` to the atlas, unless it holds all of that: its own entry, grown, if it has
    /// one that we `may_replace`, or else a new one.
    pub fn addition(
        &self,
        seen: &MazeFile,
        may_replace: impl Fn(&Path) -> bool,
    ) -> io::Result<Option<Addition>> {
        if self.atlas.holds(seen) {
            return Ok(None);
        }
        // Windows locks no file that is open only for appending.
        let lock =
            File::options().read(true).append(true).create(true).open(self.folder.join(LOCK))?;
        lock.lock()?;

        // Other runs may have written since. Entries only grow, so one that differed still does.
        let (known, mut names) = (known_cells(&seen.terrain), list(&self.folder)?);
        let others = self.atlas.entries.iter().filter(|entry| entry.overlap(&known).is_none());
        let others = HashSet::<_>::from_iter(others.map(|entry| &*entry.name));
        names.retain(|name| name.to_str().is_none_or(|name| !others.contains(name)));
        let atlas = Self::of_files(&self.folder, names, self.read_maze).atlas;
        if atlas.holds(seen) {
            return Ok(None);
        }
        // A file in another format stays as its owner made it.
        let is_ours =
            |path: &Path| fs::read(path).is_ok_and(|bytes| MazeFile::is_saved_map(&bytes));
        let own = atlas.recognise(seen).map(|entry| (self.folder.join(&entry.name), entry));
        let (path, maze) = match own.filter(|(path, _)| is_ours(path) && may_replace(path)) {
            Some((path, entry)) => (path, entry.grown_by(seen)),
            None => (unused_path(&self.folder)?, seen.clone()),
        };
        Ok(Some(Addition { path, maze, _lock: lock }))
    }

    fn of_files(folder: &Path, names: Vec<PathBuf>, read_maze: ReadMaze) -> Self {
        let read = |name: PathBuf| match read_maze(&folder.join(&name)) {
            Ok(maze) => {
                let maze = MazeFile { colours: None, ..maze };
                Either::Left((
                    folder.join(&name),
                    Arc::new(Entry { name: name.display().to_string(), maze }),
                ))
            }
            Err(fault) => Either::Right(fault),
        };
        let ((entry_paths, entries), faults) = names.into_par_iter().partition_map(read);
        Self { folder: folder.to_owned(), read_maze, atlas: Atlas { entries }, entry_paths, faults }
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::geometry::Cell;
    use crate::maze::map::Terrain;

    fn read_maze(path: &Path) -> Result<MazeFile, String> {
        MazeFile::read(&fs::read(path).unwrap(), Default::default()).map_err(|it| it.to_string())
    }

    #[test]
    fn an_entry_that_another_run_wrote_meanwhile_grows_unless_it_must_stay() {
        let folder = tempfile::tempdir().unwrap();
        let store = AtlasStore::read(folder.path(), read_maze).unwrap();
        let whole =
            MazeFile::read(b"#####\n#S..#\n###.#\n#E..#\n#####", Default::default()).unwrap();
        let mut part = whole.clone();
        part.terrain[Cell::new(3, 2)] = Terrain::Unknown;
        let add = |seen, may_replace| {
            let Addition { path, maze, .. } = store.addition(seen, |_| may_replace).unwrap()?;
            Some((path.file_name()?.to_str()?.to_owned(), maze.to_string()))
        };

        let (name, text) = add(&part, true).unwrap();
        fs::write(folder.path().join(&name), text).unwrap();
        assert_eq!(add(&part, true), None);
        assert_eq!(add(&whole, true), Some((name, whole.to_string())));
        assert_eq!(add(&whole, false).unwrap().0, "maze-0002.txt");
    }
}
