//! Starts the challenge's own program without its container, and on a maze of our choice.

mod game;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::maze::geometry::Cell;
use crate::maze::sim::Layout;
pub use game::OriginalGame;

/// The program loads `maps/N.map`, where the clock picks N below this.
const MAP_COUNT: u32 = 8192;
const SIDE: i32 = 83;
const EXIT: Cell = Cell { x: SIDE - 2, y: SIDE - 2 };

/// Why the original cannot be started.
#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    /// A file or folder that the user named is at fault.
    #[error("{}: {}", .0.display(), .1)]
    Input(PathBuf, String),
    /// The temporary folder is.
    #[error("cannot set up the original in a temporary folder: {0}")]
    Stage(#[from] io::Error),
}

fn fault(path: &Path, cause: impl ToString) -> Unusable {
    Unusable::Input(path.to_owned(), cause.to_string())
}

/// The original program. Its commands work until this is dropped, and write nothing in its folder.
pub struct Original {
    files: PathBuf,
    stage: TempDir,
    layouts_staged: usize,
}

impl Original {
    /// `folder` is the challenge's, or its `files`.
    pub fn open(folder: &Path) -> Result<Self, Unusable> {
        folder.metadata().map_err(|error| fault(folder, error))?;
        let files = [folder.join("files"), folder.to_owned()];
        let files = files.into_iter().find(|files| files.join("maze").is_file());
        let expected = "holds neither `maze` nor `files/maze`; name the challenge's folder";
        let (files, stage) = (files.ok_or_else(|| fault(folder, expected))?, TempDir::new()?);
        // A copy runs even if the download has lost its permission to.
        let maze = files.join("maze");
        write_program(stage.path(), "maze", File::open(&maze).map_err(|why| fault(&maze, why))?)?;
        // The program gets its flag by running `cat` on a path in its container.
        let flag = quoted(&files.join("flag.txt"))?;
        let cat = format!("#!/bin/sh\nPATH=${{PATH#*:}} exec cat {flag}\n");
        write_program(stage.path(), "cat", cat.as_bytes())?;
        Ok(Self { files, stage, layouts_staged: 0 })
    }

    /// A shell command that starts the program on whichever of its maps it picks.
    pub fn command(&self) -> Result<String, Unusable> {
        self.maps()?;
        self.command_in(&self.files)
    }

    /// A shell command that starts the program on `layout`, which was read from `source`.
    pub fn command_on(&mut self, layout: &Layout, source: &Path) -> Result<String, Unusable> {
        let (size @ (width, height), start, exit) = (layout.size(), layout.start(), layout.exit());
        if (size, start, exit) != ((SIDE, SIDE), Cell::START, EXIT) {
            let given = format!("{width} by {height} cells, from {start} to {exit}");
            let wanted = format!("{SIDE} by {SIDE}, from {} to {EXIT}", Cell::START);
            return Err(fault(source, format!("{given}, but the original plays only {wanted}")));
        }
        if self.layouts_staged == 0 {
            link_every_map_to_descriptor_3(&self.stage.path().join("maps"))?;
        }
        self.layouts_staged += 1;
        let name = format!("{}.map", self.layouts_staged);
        fs::write(self.stage.path().join(&name), layout.to_digits())?;
        Ok(format!("{} 3<{name}", self.command_in(self.stage.path())?))
    }

    /// The first map of each wall layout, in the order of their numbers.
    pub fn distinct_maps(&self) -> Result<Vec<PathBuf>, Unusable> {
        let folder = self.maps()?;
        let listed = fs::read_dir(&folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = listed.map_err(|error| fault(&folder, error))?;
        paths.retain(|path| path.extension().is_some_and(|ending| ending == "map"));
        paths.sort_by_cached_key(|path| (path.as_os_str().len(), path.clone()));
        let (mut layouts, mut distinct) = (HashSet::new(), Vec::new());
        for path in paths {
            let mut walls = fs::read(&path).map_err(|error| fault(&path, error))?;
            walls.retain(u8::is_ascii_graphic);
            walls.iter_mut().filter(|cell| (b'1'..=b'8').contains(cell)).for_each(|it| *it = b'1');
            if layouts.insert(walls) {
                distinct.push(path);
            }
        }
        if distinct.is_empty() { Err(fault(&folder, "holds no `.map` file")) } else { Ok(distinct) }
    }

    fn maps(&self) -> Result<PathBuf, Unusable> {
        let lacking = || fault(&self.files, "lacks the `maps` folder, which the program needs");
        Some(self.files.join("maps")).filter(|maps| maps.is_dir()).ok_or_else(lacking)
    }

    fn command_in(&self, folder: &Path) -> Result<String, Unusable> {
        let (folder, programs) = (quoted(folder)?, quoted(self.stage.path())?);
        Ok(format!("cd {folder} && PATH={programs}:$PATH exec maze"))
    }
}

/// Whichever map the program then picks, it reads the file that the shell has opened for it.
fn link_every_map_to_descriptor_3(maps: &Path) -> io::Result<()> {
    fs::create_dir(maps)?;
    let map = |number: u32| maps.join(format!("{number}.map"));
    #[cfg(unix)]
    std::os::unix::fs::symlink("/dev/fd/3", map(0))?;
    // A hard link is several times quicker to make.
    (1..MAP_COUNT).try_for_each(|number| fs::hard_link(map(0), map(number)))
}

fn write_program(folder: &Path, name: &str, mut contents: impl io::Read) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o700);
    let mut file = options.write(true).create_new(true).open(folder.join(name))?;
    io::copy(&mut contents, &mut file).map(drop)
}

/// `path` as one word for the shell, which holds in any working directory.
fn quoted(path: &Path) -> Result<String, Unusable> {
    let absolute = std::path::absolute(path)?;
    let quoted = absolute.to_str().and_then(|text| shlex::try_quote(text).ok());
    quoted.map(String::from).ok_or_else(|| fault(path, "the name is not UTF-8"))
}
