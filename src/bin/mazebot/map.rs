//! `mazebot map`

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::console::{self, BadInput, Ending, Status};
use crate::flags::map_file::EndsArgs;
use crate::flags::maze::GeneratorArgs;
use crate::flags::random_seed;
use crate::output::{self, ForceArgs, Kind};
use mazebot::maze::Drawing;
use mazebot::view::Plan;

/// Show a maze as it is read: its kind, size, ends and shortest route
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazebot map maze.png                           check how a file is read
  mazebot map grid.csv --wall 1 --from 0,0       say what the file does not
  mazebot map --rooms 8 --save-map small.txt     export a generated maze")]
pub struct Args {
    /// A maze file of any kind [default: a generated maze]
    #[arg(group = "map_file", conflicts_with_all = ["family", "rooms"])]
    file: Option<PathBuf>,
    /// Print one JSON object instead of the drawing
    #[arg(long)]
    json: bool,
    /// Save the maze and its shortest route as a picture
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Save the maze as text, which `--map` opens
    #[arg(long, value_name = "FILE")]
    save_map: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    ends: EndsArgs,
    /// The same as FILE, as the other commands spell it
    #[arg(long, value_name = "FILE", group = "map_file", conflicts_with_all = ["family", "rooms"])]
    map: Option<PathBuf>,
    #[command(flatten)]
    generator: GeneratorArgs,
    /// Decides the generated maze [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Args {
    pub fn execute(self) -> Ending {
        let file = self.file.as_deref().or(self.map.as_deref());
        let places = self.force.places(file).with_outputs(Kind::Picture, self.png.as_deref());
        places.with_outputs(Kind::SavedMap, self.save_map.as_deref()).check()?;
        let seed = self.seed.unwrap_or_else(random_seed);
        let drawing = match file {
            Some(path) => self.ends.drawing_of(path)?,
            None => Drawing::of_generated(self.generator.generate(seed).as_file()),
        };
        let fault = |cause| BadInput::in_file(file.unwrap_or(Path::new("")), cause);
        let plan = Plan::of(&drawing);
        // Without its ends a maze is still drawn, so that the user can choose them.
        if !self.json {
            console::print(&plan.text(file.is_none().then_some(seed)))?;
        }
        let [start, exit] = drawing.ends().map_err(fault)?;
        let maze = drawing.maze().map_err(fault)?;
        if let Some(path) = &self.png {
            output::write(path, &plan.png()?)?;
        }
        if let Some(path) = &self.save_map {
            output::write(path, maze.to_string().as_bytes())?;
        }
        if self.json {
            console::print_json(&json!({
                "kind": drawing.kind,
                "size": [drawing.terrain.width(), drawing.terrain.height()],
                "start": start,
                "exit": exit,
                "start_room": drawing.room_at(start),
                "exit_room": drawing.room_at(exit),
                "shortest": plan.steps,
                "notes": drawing.notes,
                "seed": file.is_none().then_some(seed),
            }))?;
        }
        Ok(Status::Done)
    }
}
