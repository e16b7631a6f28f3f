//! `--original`: starts the challenge's own program outside its container, on a chosen maze.

mod game;

use std::collections::HashSet;
use std::fmt::Display;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::console::BadInput;
use crate::flags::maze::MazeArgs;
pub use game::OriginalGame;
use mazebot::maze::{Cell, Layout};

/// The program loads `maps/N.map`, where the clock picks N below this.
const MAP_COUNT: u32 = 8192;
const NO_STAGE: &str = "cannot set up the original in a temporary folder";
const SIDE: i32 = 83;
const EXIT: Cell = Cell { x: SIDE - 2, y: SIDE - 2 };

#[derive(clap::Args)]
pub struct OriginalArgs {
    /// Start the original program, from the challenge's folder or its `files` (x86-64 Linux)
    #[arg(long, value_name = "DIR", conflicts_with_all = ["family", "rooms"])]
    original: Option<PathBuf>,
}

impl OriginalArgs {
    pub fn open(&self) -> Result<Option<Original>> {
        self.original.as_deref().map(Original::open).transpose()
    }

    /// The original, and the command that starts it: on the layout of `--map`, if there is one.
    pub fn prepare(&self, maze: &MazeArgs) -> Result<Option<(Original, String)>> {
        let Some(mut original) = self.open()? else { return Ok(None) };
        maze.world.check_unused()?;
        let command = match maze.layout()?.zip(maze.map.as_ref()) {
            Some((layout, path)) => original.command_on(&layout, path),
            None => original.command(),
        };
        Ok(Some((original, command?)))
    }
}

fn fault(path: &Path, cause: impl Display) -> anyhow::Error {
    BadInput::in_file(path, cause).into()
}

/// The original program. Its commands work until this is dropped, and write nothing in its folder.
pub struct Original {
    files: PathBuf,
    stage: TempDir,
    layouts_staged: usize,
}

impl Original {
    /// `folder` is the challenge's, or its `files`.
    pub fn open(folder: &Path) -> Result<Self> {
        folder.metadata().map_err(|error| fault(folder, error))?;
        let files = [folder.join("files"), folder.to_owned()];
        let files = files.into_iter().find(|files| files.join("maze").is_file());
        let expected = "holds neither `maze` nor `files/maze`; name the challenge's folder";
        let (files, stage) =
            (files.ok_or_else(|| fault(folder, expected))?, TempDir::new().context(NO_STAGE)?);
        // A copy runs even if the download has lost its permission to.
        let maze = files.join("maze");
        let program = File::open(&maze).map_err(|why| fault(&maze, why))?;
        write_program(stage.path(), "maze", program).context(NO_STAGE)?;
        // The program gets its flag by running `cat` on a path in its container.
        let flag = quoted(&files.join("flag.txt"))?;
        let cat = format!("#!/bin/sh\nPATH=${{PATH#*:}} exec cat {flag}\n");
        write_program(stage.path(), "cat", cat.as_bytes()).context(NO_STAGE)?;
        Ok(Self { files, stage, layouts_staged: 0 })
    }

    /// A shell command that starts the program on whichever of its maps it picks.
    pub fn command(&self) -> Result<String> {
        self.maps()?;
        self.command_in(&self.files)
    }

    /// A shell command that starts the program on `layout`, which was read from `source`.
    pub fn command_on(&mut self, layout: &Layout, source: &Path) -> Result<String> {
        let (size @ (width, height), start, exit) = (layout.size(), layout.start(), layout.exit());
        if (size, start, exit) != ((SIDE, SIDE), Cell::START, EXIT) {
            let given = format!("{width} by {height} cells, from {start} to {exit}");
            let wanted = format!("{SIDE} by {SIDE}, from {} to {EXIT}", Cell::START);
            return Err(fault(source, format!("{given}, but the original plays only {wanted}")));
        }
        if self.layouts_staged == 0 {
            link_every_map_to_descriptor_3(&self.stage.path().join("maps")).context(NO_STAGE)?;
        }
        self.layouts_staged += 1;
        let name = format!("{}.map", self.layouts_staged);
        fs::write(self.stage.path().join(&name), layout.to_digits()).context(NO_STAGE)?;
        Ok(format!("{} 3<{name}", self.command_in(self.stage.path())?))
    }

    /// The first map of each wall layout, in the order of their numbers.
    pub fn distinct_maps(&self) -> Result<Vec<PathBuf>> {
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

    fn maps(&self) -> Result<PathBuf> {
        let lacking = || fault(&self.files, "lacks the `maps` folder, which the program needs");
        Some(self.files.join("maps")).filter(|maps| maps.is_dir()).ok_or_else(lacking)
    }

    fn command_in(&self, folder: &Path) -> Result<String> {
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
fn quoted(path: &Path) -> Result<String> {
    let absolute = std::path::absolute(path)?;
    let quoted = absolute.to_str().and_then(|text| shlex::try_quote(text).ok());
    quoted.map(String::from).ok_or_else(|| fault(path, "the name is not UTF-8"))
}
