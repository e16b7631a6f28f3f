//! What the players and servers of both games have in common: bytes and time in, bytes and markers
//! out, and no I/O.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use strum::Display;

use crate::reward::Reward;

/// A player's side of a game, as a state machine that any transport can carry.
///
/// It holds no socket and no clock. A transport with a clock calls [`set_time`](Self::set_time)
/// before each other call, and [`quiet`](Self::quiet) when the [`deadline`](Self::deadline) comes.
/// One without a clock calls `quiet` after each second of silence. Either way the player itself
/// decides whether it is safe to send anything.
pub trait Conversation {
    /// Takes the server's next bytes.
    fn receive(&mut self, bytes: &[u8]);

    /// Hands over what is waiting to be sent; empty while it is the server's turn.
    fn take_reply(&mut self) -> Vec<u8>;

    /// Hands over the notable moments since the last call.
    fn take_markers(&mut self) -> Vec<Marker>;

    /// How far the conversation has come.
    fn phase(&self) -> Phase;

    /// Tells the time, from which the player learns the link's round trip and speed.
    fn set_time(&mut self, time: Time);

    /// When [`quiet`](Self::quiet) is next due, unless bytes come first.
    fn deadline(&self) -> Option<Duration>;

    /// Says that nothing has come. The player may then have a reply. Without this, a key that the
    /// link drops stalls the run.
    fn quiet(&mut self);

    /// Says that no more bytes will come. A game that is already decided keeps its outcome.
    fn hang_up(&mut self, why: Hangup);

    /// How the game stands.
    fn report(&self) -> Report {
        Report::default()
    }

    /// What the player is waiting for, as in "the first frame".
    fn awaited(&self) -> String {
        "an answer".to_owned()
    }
}

/// How a player's game stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Report {
    /// How it ended, once it has.
    pub outcome: Option<Outcome>,
    /// Why it was lost, in words that are safe to print, if the player knows.
    pub reason: Option<String>,
    /// The reward's first word of the form `NAME{…}`, or else its one line of text.
    pub flag: Option<String>,
    /// All that the server said after the win, without escape sequences.
    pub reward: Option<String>,
    /// The keys sent in the maze. MazeReaper has none.
    #[serde(skip)]
    pub keys: u64,
}

impl Report {
    /// This report, with the `reward` as far as it has come.
    pub(crate) fn with_reward(&self, reward: &Reward) -> Self {
        let (flag, reward) = (reward.flag().map(Into::into), reward.text().map(Into::into));
        Self { flag, reward, ..self.clone() }
    }
}

/// The time as a transport keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time {
    /// Since the start of the run.
    pub now: Duration,
    /// The silence after which the transport hangs up.
    pub idle_timeout: Duration,
}

impl Default for Time {
    fn default() -> Self {
        Self { now: Duration::ZERO, idle_timeout: Duration::from_secs(30) }
    }
}

/// How far a [`Conversation`] has come. Carry it on in any phase but [`Phase::Over`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// The game's first prompt has yet to come.
    #[default]
    Greeting,
    /// The game is undecided.
    Playing,
    /// A person has the keys, and the server owes no answer.
    AwaitingPerson,
    /// The game is won, and more of the reward may come.
    AwaitingFlag,
    /// There is nothing more to read or send.
    Over,
}

/// Why a transport stopped carrying a [`Conversation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hangup {
    /// The server closed or reset the connection, or could not be reached.
    Closed,
    /// The server fell silent, or the run took too long.
    Timeout,
    /// The user asked to stop.
    Interrupted,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Outcome {
    /// The bot reached the exit, or answered the last puzzle.
    Won,
    /// Walls stand between the bot and the exit.
    NoRoute,
    /// The bot no longer knows where it is.
    Lost,
    /// The server fell silent, or the run took too long.
    Timeout,
    /// The server closed the connection, or could not be reached.
    Closed,
    /// The server's screen is not this game's, or cannot be believed.
    BadScreen,
    /// MazeReaper's server refused an answer.
    Rejected,
    /// A puzzle of MazeReaper needed more memory than the solver was allowed.
    MemoryLimit,
    /// The user asked to stop.
    Interrupted,
}

impl From<Hangup> for Outcome {
    fn from(why: Hangup) -> Self {
        match why {
            Hangup::Closed => Self::Closed,
            Hangup::Timeout => Self::Timeout,
            Hangup::Interrupted => Self::Interrupted,
        }
    }
}

/// Why a run was given up: its outcome, and the reason in words.
pub struct Defeat(pub Outcome, pub String);

impl Defeat {
    /// Gives up with this `outcome`.
    pub fn new(outcome: Outcome, reason: impl ToString) -> Self {
        Self(outcome, reason.to_string())
    }
}

/// Something that has just happened on the link, in the player's terms.
#[derive(Clone, Copy, Debug)]
pub enum Traffic<'a> {
    /// One read from the server.
    Received(&'a [u8]),
    /// One write to the server.
    Sent(&'a [u8]),
    /// A notable moment.
    Marked(&'a Marker),
}

/// A notable moment of a run: what a replay cannot tell from the bytes alone.
#[derive(Clone, Debug, PartialEq)]
pub enum Marker {
    /// Why the next keys are sent. A recovery holds for one batch, any other reason until the next.
    Reason(Reason),
    /// The bot probes a silence.
    Quiet,
    /// The bot sits out a silence, since its last key may have won.
    Holding,
    /// The time since the last traffic was not spent waiting for the server.
    Busy,
    /// The bot ignores the GPS.
    CameraOnly,
    /// The bot has thrown away the map that it made by camera.
    NewMap,
    /// The bot has taken the walls that close its way off that map, to look at them again.
    Reopened,
    /// The bot first uses an atlas entry. This holds its name, a line end, and its saved map.
    Atlas(String),
    /// From here on, the bot takes a wait to be worth so many keys.
    Price(u32),
    /// After so many keys, the next write goes on for [`Reason::Blind`].
    Blind(usize),
    /// MazeReaper's puzzle of this number is answered.
    Round(u32),
    /// The server has announced the win.
    Won,
    /// Why the run was lost, in words.
    Defeat(String),
    /// How the run ended. Only a tape adds it, last of all.
    Outcome(Outcome),
}

/// Why a batch of keys was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Reason {
    /// To see more of the maze.
    Explore,
    /// To go back the way it came, to a branch that is still untried.
    Backtrack,
    /// To press on past the edge of the known map, since waits are dear.
    Blind,
    /// To walk a known route to the exit.
    Exit,
    /// To walk where an atlas entry has floor that the screen has yet to show.
    Atlas,
    /// To pass between two walls that touch at a corner, since no other way is left.
    Slip,
    /// To get another frame.
    Look,
    /// A person pressed the key.
    Manual,
    /// The last batch did not end where it should have.
    Replan,
    /// The drunk pilot missed a cell, and turns away from the fuller half of the view.
    Align,
    /// The drunk pilot keeps missing, and turns at random.
    #[serde(alias = "very drunk")]
    VeryDrunk,
}

impl Reason {
    /// Whether the keys get the player back on course.
    pub fn is_recovery(self) -> bool {
        matches!(self, Self::Replan | Self::Align | Self::VeryDrunk)
    }

    /// What the player is doing, in plain words.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Explore => "exploring",
            Self::Backtrack => "going back to an untried branch",
            Self::Blind => "pressing on into the unseen",
            Self::Exit => "heading for the exit",
            Self::Atlas => "following the atlas",
            Self::Look => "taking another look",
            Self::Manual => "driven by hand",
            Self::Replan => "off course: trying again",
            Self::Align => "turning away from the wall",
            Self::Slip => "slipping through a diagonal gap",
            Self::VeryDrunk => "stuck: turning at random",
        }
    }
}

/// A server's side of one session, free of I/O. Any method that is added later will have a default.
pub trait Game: Send {
    /// Writes what a client sees on connecting.
    fn greet(&mut self, output: &mut Vec<u8>);

    /// Consumes at least one byte of a read, and writes the answer to it.
    fn answer(&mut self, input: &mut &[u8], output: &mut Vec<u8>);

    /// Whether the server has said its last word.
    fn is_over(&self) -> bool;

    /// How long the whole session may last. The original maze's container allows this long.
    fn time_limit(&self) -> Duration {
        Duration::from_secs(1200)
    }

    /// Writes what a client sees on running out of time.
    fn time_up(&mut self, _output: &mut Vec<u8>) {}
}
