//! Every output file: what it may replace, and how it is written.
//!
//! Without `--force`, an output replaces only an empty file or an earlier output of its own kind.
//! Nothing replaces an input. A command has [`Places::check`] pass all of its outputs before it
//! does any work. They are then written through symlinks, compressed as named, and whole or not at
//! all.

use std::fs::{self, File};
use std::io::{self, BufWriter, IntoInnerError, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use crate::console::BadInput;
use mazebot::compression::{self, Encoder};

/// As many as Linux follows in one path.
const MOST_SYMLINKS: usize = 40;
/// Every signature is within so many bytes of its file's start.
const HEAD_SIZE: u64 = 512;

#[derive(clap::Args)]
pub struct ForceArgs {
    /// Let an output replace any file but an input
    #[arg(long)]
    pub force: bool,
}

impl ForceArgs {
    /// The places of a command that reads these `inputs`.
    pub fn places<'a>(&self, inputs: impl IntoIterator<Item = &'a Path>) -> Places<'a> {
        Places { force: self.force, inputs: inputs.into_iter().collect(), outputs: Vec::new() }
    }
}

/// What an output holds, which decides what it may replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Of a map.
    Picture,
    FramePicture,
    Animation,
    Page,
    Table,
    Report,
    Cast,
    Params,
    Recording,
    SavedMap,
    /// The command reads what is there and builds on it, as with a journal.
    InPlace,
}

impl Kind {
    /// Whether a file that begins with `head` may be replaced unasked.
    fn may_replace(self, head: &[u8]) -> bool {
        let is = |start: &[u8], mark: &[u8]| {
            head.starts_with(start) && memchr::memmem::find(head, mark).is_some()
        };
        match self {
            _ if head.is_empty() => true,
            Self::Picture | Self::FramePicture | Self::Animation => {
                is(b"\x89PNG", b"Software\0mazebot") || is(b"GIF8", b"\xfe\x07mazebot")
            }
            Self::Page => is(b"<!doctype html>", b"<title>mazebot replay"),
            Self::Report => is(b"<!doctype html>", b"<title>mazebot tune"),
            Self::Table => is(b"frame,seconds,key,batch,", b"") || is(b"maze,seed,won,keys,", b""),
            Self::Cast => is(b"{\"", b"\"title\":\"mazebot replay\""),
            Self::Params => head.starts_with(b"# Written by `mazebot tune`"),
            // An earlier one cannot be made again.
            Self::Recording | Self::SavedMap => false,
            Self::InPlace => true,
        }
    }
}

/// The files that a command reads and writes.
pub struct Places<'a> {
    force: bool,
    pub inputs: Vec<&'a Path>,
    pub outputs: Vec<(Kind, &'a Path)>,
}

impl<'a> Places<'a> {
    pub fn with_outputs(mut self, kind: Kind, paths: impl IntoIterator<Item = &'a Path>) -> Self {
        self.outputs.extend(paths.into_iter().map(|path| (kind, path)));
        self
    }

    /// Refuses outputs that cannot be written, or that would replace an input, each other, or a
    /// file that needs `--force`.
    pub fn check(&self) -> Result<(), BadInput> {
        // Each earlier output's file or, if that does not exist yet, its path.
        let mut claimed = Vec::new();
        let mut check = |kind: Kind, path: &Path| {
            ensure!(path != "-", "an output must be a file, since stdout is for the result");
            ensure!(path.is_file() || !path.exists(), "is not a regular file");
            let place = identity(path).ok_or(resolve(path)?);
            if let Some(cause) = place.as_ref().ok().and_then(|file| self.other_use(file)) {
                bail!("{cause}; choose another name for the output");
            }
            ensure!(!claimed.contains(&place), "is named for two outputs");
            claimed.push(place);
            let temporary = AtomicWriteFile::open(resolve(path)?);
            temporary.and_then(|file| Encoder::new(path, file)).context("cannot be written")?;
            let is_free =
                self.force || !path.exists() || head(path).is_ok_and(|it| kind.may_replace(&it));
            ensure!(is_free, "exists, and would be lost; --force replaces it");
            Ok(())
        };
        self.outputs.iter().try_for_each(|&(kind, path)| {
            check(kind, path).map_err(|cause| BadInput::in_file(path, format!("{cause:#}")))
        })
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

/// A file's first bytes, unpacked. A packed file that is cut off gives what it has.
fn head(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    match compression::decoder(File::open(path)?)?.take(HEAD_SIZE).read_to_end(&mut head) {
        Err(error) if head.is_empty() => Err(error),
        _ => Ok(head),
    }
}

/// Opens a recording, which is written in place so that a killed run keeps what it had. Without
/// `force` it must still be empty: another run may have taken the name since it was checked.
pub fn begin_recording(path: &Path, force: bool) -> io::Result<File> {
    let file = File::options().write(true).create(true).truncate(false).open(path)?;
    let is_taken = matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
    if is_taken || (!force && file.metadata()?.len() > 0) {
        return Err(io::Error::other("another run has taken the name"));
    }
    file.set_len(0)?;
    Ok(file)
}

/// Makes the folder of `--record DIR`, and makes sure that it takes files.
pub fn make_folder(folder: &Path) -> Result<(), BadInput> {
    let made = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    made.map(drop)
        .map_err(|cause| BadInput::in_file(folder, format!("cannot hold recordings: {cause}")))
}

/// Replaces the file at `path` in one step, so that a failure leaves it as it was.
pub fn write(path: &Path, contents: &[u8]) -> anyhow::Result<()> {
    let mut file = OutputFile::new(path);
    file.add(|sink| Ok(sink.write_all(contents)?));
    file.commit()
}

/// An output that is written in pieces. Until it is committed, the file at its path is untouched.
pub struct OutputFile<'a> {
    pub path: &'a Path,
    /// Made for the first piece, so that a run that is killed before it leaves no temporary file.
    sink: Option<anyhow::Result<Sink>>,
}

pub type Sink = BufWriter<Encoder<AtomicWriteFile>>;

impl<'a> OutputFile<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, sink: None }
    }

    pub fn is_empty(&self) -> bool {
        self.sink.is_none()
    }

    /// Has `write` add a piece. After a failure nothing more is written, and the commit reports it.
    pub fn add(&mut self, write: impl FnOnce(&mut Sink) -> anyhow::Result<()>) {
        let temporary = || AtomicWriteFile::open(resolve(self.path)?);
        let open = || Ok(BufWriter::new(Encoder::new(self.path, temporary()?)?));
        let state = self.sink.get_or_insert_with(open);
        if let Ok(sink) = state
            && let Err(error) = write(sink)
        {
            *state = Err(error);
        }
    }

    /// Puts the pieces in place, if there are any.
    pub fn commit(self) -> anyhow::Result<()> {
        let commit = |sink: anyhow::Result<Sink>| {
            let encoder = sink?.into_inner().map_err(IntoInnerError::into_error)?;
            anyhow::Ok(encoder.finish()?.commit()?)
        };
        let committed = self.sink.map_or(Ok(()), commit);
        committed.with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// Like [`Path::canonicalize`], for a file that need not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_SYMLINKS {
        let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
        let (Some(folder), Some(name)) = (folder, path.file_name()) else {
            return Err(io::Error::other("its folder does not exist"));
        };
        // Replacing what `/dev/fd/3` leads to would destroy the log of `3>> log`.
        if Path::new("/dev/fd").canonicalize().is_ok_and(|streams| streams == folder) {
            return Err(io::Error::other("is an open stream; name the file itself"));
        }
        match path.read_link() {
            Ok(target) => path = folder.join(target),
            // Where case is ignored, only an existing file can tell its true spelling.
            Err(_) => return Ok(path.canonicalize().unwrap_or(folder.join(name))),
        }
    }
    Err(io::Error::other("is a loop of symbolic links"))
}
