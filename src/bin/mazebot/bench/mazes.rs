//! The flags that say which mazes a benchmark plays, and on which game.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::flags::map_file::EndsArgs;
use crate::flags::maze::WorldArgs;
use crate::original::{Original, OriginalArgs, OriginalGame};
use mazebot::eval::scenario::Scenario;
use mazebot::maze::pilot::fewest_keys;
use mazebot::maze::{Layout, Maze};
use mazebot::recording::BuiltInGame;
use mazebot::text::counted;
use mazebot::transport::signals;

#[derive(clap::Args)]
pub struct MazesArgs {
    /// Map files to play instead of generated mazes
    #[arg(value_name = "MAP", group = "map_file", conflicts_with_all = ["mazes", "family", "rooms", "map"])]
    maps: Vec<PathBuf>,
    /// One map file to play
    #[arg(long, value_name = "FILE", group = "map_file", conflicts_with_all = ["mazes", "family", "rooms"])]
    map: Option<PathBuf>,
    #[command(flatten)]
    ends: EndsArgs,
    #[command(flatten)]
    original: OriginalArgs,
    /// How many mazes to generate
    #[arg(long, value_name = "N", default_value_t = 100, conflicts_with = "original")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    mazes: u64,
    /// The first maze's seed; each further one has the next, as `run --seed` takes it
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    world: WorldArgs,
}

/// A benchmark's mazes. Each has a seed, which names it to the harness.
pub struct Mazes {
    pub seeds: Vec<u64>,
    /// Empty if the mazes are generated.
    pub files: Vec<PathBuf>,
    layouts: Vec<Layout>,
    scenario: Scenario,
    /// With the command that starts it on each layout.
    original: Option<(Original, Vec<String>)>,
}

impl MazesArgs {
    /// The mazes of `base`, as the flags change them.
    pub fn over(&self, base: Scenario) -> anyhow::Result<Mazes> {
        let mut files: Vec<_> = self.maps.iter().chain(&self.map).cloned().collect();
        let mut original = self.original.open()?.map(|original| (original, Vec::new()));
        if let Some((original, _)) = &original {
            // Its temporary folder has to be removed.
            signals::catch();
            self.world.check_unused()?;
            if files.is_empty() {
                files = original.distinct_maps()?;
            }
        }
        let layouts: Vec<_> =
            files.iter().map(|it| self.ends.read_map(it)).collect::<Result<_, _>>()?;
        if let Some((original, commands)) = &mut original {
            for (layout, path) in layouts.iter().zip(&files) {
                commands.push(original.command_on(layout, path)?);
            }
        }
        let count = if files.is_empty() { self.mazes } else { files.len() as u64 };
        let seeds = (0..count).map(|index| self.seed.wrapping_add(index)).collect();
        Ok(Mazes { seeds, files, layouts, scenario: self.world.over(base), original })
    }
}

impl Mazes {
    pub fn game(&self, seed: u64) -> Box<dyn Maze> {
        match &self.original {
            Some((_, commands)) => Box::new(OriginalGame::new(&commands[self.index(seed)])),
            None => Box::new(self.scenario.game(self.layout(seed), seed)),
        }
    }

    /// The built-in game's settings, for a recording's header.
    pub fn noted(&self, seed: u64) -> Option<BuiltInGame> {
        self.original.is_none().then(|| self.scenario.noted(self.file(seed)))
    }

    /// For each maze, the keys that the default pilot needs with the map known and exact moves.
    pub fn fewest_keys(&self) -> Vec<Option<usize>> {
        let stride = self.scenario.motion.stride;
        let fewest = |maze: Layout| fewest_keys(&maze.as_map(), maze.start(), maze.exit(), stride);
        self.seeds.par_iter().map(|&seed| fewest(self.layout(seed))).collect()
    }

    pub fn name(&self, seed: u64) -> String {
        self.file(seed).map_or(format!("seed {seed}"), |path| path.display().to_string())
    }

    pub fn title(&self) -> String {
        let noun = match self.original {
            Some(_) => "original layout".to_owned(),
            None if self.files.is_empty() => format!("{} maze", self.scenario.family),
            None => "given maze".to_owned(),
        };
        format!("{}, from seed {}", counted(self.seeds.len() as u64, &noun), self.seeds[0])
    }

    fn index(&self, seed: u64) -> usize {
        seed.wrapping_sub(self.seeds[0]) as usize
    }

    fn file(&self, seed: u64) -> Option<&Path> {
        self.files.get(self.index(seed)).map(PathBuf::as_path)
    }

    fn layout(&self, seed: u64) -> Layout {
        let given = self.layouts.get(self.index(seed)).cloned();
        given.unwrap_or_else(|| self.scenario.generate(seed))
    }
}
