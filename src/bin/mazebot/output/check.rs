//! `--force`, and the outputs that are refused before any work is done.

use std::fs;
use std::path::Path;

use same_file::Handle;

use super::content::Protected;
use super::{replacement, resolve};
use crate::status::BadInput;
use mazebot::compression::Compression;

#[derive(clap::Args)]
pub struct ForceArgs {
    /// Let an output replace a recording, a journal or a map
    #[arg(long)]
    pub force: bool,
}

impl ForceArgs {
    /// The places of a command that reads these `inputs`.
    pub fn places<'a>(&self, inputs: impl IntoIterator<Item = &'a Path>) -> Places<'a> {
        Places { force: self.force, own: None, inputs: Vec::from_iter(inputs) }
    }

    /// See [`Places::check`].
    pub fn check<'a>(
        &self,
        outputs: impl IntoIterator<Item = &'a Path>,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<(), BadInput> {
        self.places(inputs).check(outputs)
    }
}

/// The files that a command's outputs must keep clear of.
pub struct Places<'a> {
    force: bool,
    own: Option<&'a Path>,
    pub inputs: Vec<&'a Path>,
}

impl<'a> Places<'a> {
    /// Adds a recording or a journal: an output with its own rule for a file that exists.
    pub fn with_own(self, own: Option<&'a Path>) -> Self {
        Self { own, ..self }
    }

    pub fn with_inputs(mut self, inputs: impl IntoIterator<Item = &'a Path>) -> Self {
        self.inputs.extend(inputs);
        self
    }

    /// Refuses outputs that cannot be written, or that would replace an input, each other, or a
    /// file that needs `--force`.
    pub fn check(&self, outputs: impl IntoIterator<Item = &'a Path>) -> Result<(), BadInput> {
        let (outputs, mut claimed) = (Vec::from_iter(outputs), Vec::new());
        for path in outputs.iter().copied().chain(self.own) {
            let refuse = |cause: &str| Err(BadInput::in_file(path, cause));
            if path == "-" {
                return refuse("an output must be a file, since stdout is for the result");
            } else if path.exists() && !path.is_file() {
                return refuse("is not a regular file");
            }
            let identity = identity(path);
            if let Some(cause) = identity.as_ref().and_then(|file| self.other_use(file)) {
                return refuse(&format!("{cause}; choose another name for the output"));
            }
            let real = resolve(path).map_err(|error| BadInput::in_file(path, error))?;
            // A file that does not exist yet has only its path.
            let place = identity.ok_or(real);
            if claimed.contains(&place) {
                return refuse("is named for two outputs");
            } else if let Err(error) = Compression::for_name(path).and_then(|_| replacement(path)) {
                return refuse(&format!("cannot be written: {error}"));
            }
            claimed.push(place);
        }
        outputs.into_iter().filter(|path| !self.force && path.exists()).try_for_each(check_content)
    }

    /// Refuses a file that has room for a maze, since many a maze only a person can recognise.
    pub fn check_no_maze(&self, path: &Path) -> Result<(), BadInput> {
        let is_one_short_line = |size: u64| {
            size <= 80 && fs::read_to_string(path).is_ok_and(|text| text.trim().lines().count() < 2)
        };
        match path.metadata() {
            Ok(file) if !self.force && !is_one_short_line(file.len()) => {
                Err(BadInput::in_file(path, "could hold a map; --force replaces it"))
            }
            _ => Ok(()),
        }
    }

    fn other_use(&self, file: &Handle) -> Option<&'static str> {
        let is_it = |other: Option<Handle>| other.as_ref() == Some(file);
        let input = |path: &Path| if path == "-" { Handle::stdin().ok() } else { identity(path) };
        if self.inputs.iter().any(|path| is_it(input(path))) {
            Some("is also an input")
        } else if is_it(Handle::stdout().ok()) {
            Some("is where stdout goes")
        } else {
            is_it(Handle::stderr().ok()).then_some("is where stderr goes")
        }
    }
}

/// The same for every name of a regular file. A pipe has none, since opening it would disturb it.
fn identity(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn check_content(path: &Path) -> Result<(), BadInput> {
    let cause = match Protected::find_in(path) {
        Ok(None) => return Ok(()),
        Ok(Some(content)) => format!("holds {content}"),
        Err(error) => format!("exists and cannot be read ({error})"),
    };
    Err(BadInput::in_file(path, format!("{cause}; --force replaces it")))
}
