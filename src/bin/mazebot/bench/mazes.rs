//! The flags that say which mazes a benchmark plays, and on which game.

use std::path::PathBuf;

use rayon::prelude::*;

use crate::flags::map_file::EndsArgs;
use crate::flags::maze::WorldArgs;
use crate::flags::original::{OriginalArgs, with_status};
use crate::status::exit_on_interrupt;
use mazebot::eval::bench::Problem;
use mazebot::maze::geometry::Motion;
use mazebot::maze::sim::{Layout, Maze};
use mazebot::original::{Original, OriginalGame};
use mazebot::recording::BuiltInGame;

#[derive(clap::Args)]
pub struct MazesArgs {
    /// Map files to play instead of generated mazes
    #[arg(value_name = "MAP", group = "map_file", conflicts_with_all = ["mazes", "family", "rooms", "map"])]
    maps: Vec<PathBuf>,
    /// One map file to play
    #[arg(long, value_name = "FILE", group = "map_file")]
    #[arg(conflicts_with_all = ["mazes", "family", "rooms"])]
    map: Option<PathBuf>,
    #[command(flatten)]
    ends: EndsArgs,
    #[command(flatten)]
    original: OriginalArgs,
    /// How many mazes to generate
    #[arg(long, value_name = "N", default_value_t = 100, conflicts_with = "original")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    mazes: u32,
    /// The first maze's seed; each further one has the next, as `run --seed` takes it
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    world: WorldArgs,
}

/// A benchmark's mazes. Each has a seed, which names it to the harness.
pub struct Mazes {
    seeds: Vec<u64>,
    world: WorldArgs,
    /// Empty if the mazes are generated.
    files: Vec<PathBuf>,
    layouts: Vec<Layout>,
    /// With the command that starts it on each layout.
    original: Option<(Original, Vec<String>)>,
}

impl MazesArgs {
    pub fn open(&self) -> anyhow::Result<Mazes> {
        let mut files = Vec::from_iter(self.maps.iter().chain(&self.map).cloned());
        let original = self.original.open()?;
        if let Some(original) = &original {
            exit_on_interrupt(Some(original.temporary_folder().to_owned()));
            self.world.check_unused()?;
            if files.is_empty() {
                files = original.distinct_maps().map_err(with_status)?;
            }
        }
        let layouts: Vec<Layout> =
            files.iter().map(|path| self.ends.read_map(path)).collect::<Result<_, _>>()?;
        let stage = |mut original: Original| {
            let maps = layouts.iter().zip(&files);
            let commands: Result<_, _> =
                maps.map(|(layout, path)| original.command_on(layout, path)).collect();
            commands.map(|commands| (original, commands)).map_err(with_status)
        };
        let original = original.map(stage).transpose()?;
        let count = if files.is_empty() { self.mazes.into() } else { files.len() as u64 };
        let seeds = Vec::from_iter((0..count).map(|index| self.seed.wrapping_add(index)));
        Ok(Mazes { seeds, world: self.world, files, layouts, original })
    }
}

impl Mazes {
    pub fn seeds(&self) -> &[u64] {
        &self.seeds
    }

    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    pub fn game(&self, seed: u64) -> Box<dyn Maze> {
        match &self.original {
            Some((_, commands)) => Box::new(OriginalGame::new(&commands[self.index(seed)])),
            None => Box::new(self.world.game(self.layout(seed), seed)),
        }
    }

    /// The built-in game's settings, for a recording's header.
    pub fn noted(&self, seed: u64) -> Option<BuiltInGame> {
        let map = self.files.get(self.index(seed)).map(PathBuf::as_path);
        self.original.is_none().then(|| self.world.noted(map))
    }

    pub fn problems(&self) -> Vec<Problem> {
        let stride = self.world.motion_from(Motion::EXACT).stride;
        let problem = |&seed: &u64| {
            let file = self.files.get(self.index(seed));
            let name = file.map_or(format!("seed {seed}"), |file| file.display().to_string());
            Problem::new(name, seed, &self.layout(seed), stride)
        };
        self.seeds.par_iter().map(problem).collect()
    }

    pub fn title(&self) -> String {
        let (count, seed) = (self.seeds.len(), self.seeds[0]);
        let plural = if count == 1 { "" } else { "s" };
        let kind = if self.files.is_empty() { self.world.family_name() } else { "given".into() };
        match self.original {
            Some(_) => format!("{count} layout{plural} on the original, from seed {seed}"),
            None => format!("{count} {kind} maze{plural}, from seed {seed}"),
        }
    }

    fn index(&self, seed: u64) -> usize {
        seed.wrapping_sub(self.seeds[0]) as usize
    }

    fn layout(&self, seed: u64) -> Layout {
        self.layouts.get(self.index(seed)).cloned().unwrap_or_else(|| self.world.generate(seed))
    }
}
