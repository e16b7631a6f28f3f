//! Borrows the user's terminal to draw scenes and read keys, and always gives it back.

use std::io::{self, BufWriter, Stderr};
use std::mem::ManuallyDrop;
use std::sync::mpsc::{self, Receiver};
use std::{panic, thread};

use ratatui::crossterm::event::KeyCode::{self, Char, Esc};
use ratatui::crossterm::event::{self, Event, KeyModifiers};
use ratatui::crossterm::{cursor, execute, style, terminal};
use ratatui::prelude::{CrosstermBackend, Terminal};
use tokio::time::{Instant, sleep_until};

use super::controls::{Controls, TICK, USUAL_LEVEL};
use super::dashboard::{Caption, Dashboard};
use crate::transport::signals;
use crate::view::scene::Scene;

/// How a person left a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaving {
    /// By `q` or Esc.
    Quit,
    /// By Ctrl-C or a signal.
    Interrupted,
}

/// Draws on stderr, which leaves stdout to the result.
pub struct Viewer {
    pub dashboard: Dashboard,
    /// Dropping it would panic if the terminal has been closed. [`restore`] does its work.
    screen: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stderr>>>>,
    events: Receiver<io::Result<Option<Event>>>,
    next_tick: Instant,
}

impl Viewer {
    pub fn open(shows_alignment: bool) -> io::Result<Self> {
        signals::catch_hangups();

        // Otherwise a panic's message would vanish with the alternate screen.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        // The view is a picture: under NO_COLOR it would be a blank one.
        style::force_color_output(true);
        let whole_frames = BufWriter::with_capacity(1 << 18, io::stderr());
        let screen = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(whole_frames))?);
        let controls = Controls { shows_alignment, level: USUAL_LEVEL, ..Controls::default() };
        let dashboard = Dashboard { controls, ..Dashboard::default() };
        let viewer = Self { dashboard, screen, events: listen(), next_tick: Instant::now() };
        take_over().map(|()| viewer)
    }

    /// Waits until it is time to draw again, and acts on the keys that were pressed. Cancel-safe.
    ///
    /// Each key is first offered to the view, which says whether it `takes` it. A capital that is
    /// no key of its own counts as lower case, for Caps Lock.
    pub async fn tick(
        &mut self,
        mut takes: impl FnMut(KeyCode, &mut Controls) -> bool,
    ) -> io::Result<Option<Leaving>> {
        sleep_until(self.next_tick).await;
        while let Ok(event) = self.events.try_recv() {
            let Some(Event::Key(key)) = event? else { continue };
            let with_control = key.modifiers.contains(KeyModifiers::CONTROL);
            let lower = key.code.as_char().map_or(key.code, |it| Char(it.to_ascii_lowercase()));
            let controls = &mut self.dashboard.controls;
            match lower {
                _ if key.is_release() => {}
                // A raw terminal turns neither of these into a signal.
                Char('c') if with_control => return Ok(Some(Leaving::Interrupted)),
                #[cfg(unix)]
                Char('z') if with_control => self.suspend()?,
                _ if with_control => {}
                _ if controls.shows_help => controls.shows_help = false,
                _ if takes(key.code, controls) || takes(lower, controls) => {}
                Char('q') | Esc => return Ok(Some(Leaving::Quit)),
                _ => controls.take(lower),
            }
        }
        Ok(signals::is_interrupted().then_some(Leaving::Interrupted))
    }

    /// Draws at the terminal's current size.
    pub fn show(&mut self, scene: &Scene, caption: &Caption) -> io::Result<()> {
        self.screen.draw(|frame| self.dashboard.render(scene, caption, frame.buffer_mut()))?;
        // On a slow terminal the next tick would always be due, and the run would get no turn.
        self.next_tick = (self.next_tick + TICK).max(Instant::now() + TICK / 2);
        Ok(())
    }

    /// Does what Ctrl-Z does outside raw mode, and returns once the shell has resumed the job.
    #[cfg(unix)]
    fn suspend(&mut self) -> io::Result<()> {
        restore();
        rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        // The alternate screen is blank again, so all of the next frame must be drawn.
        self.screen.swap_buffers();
        take_over()
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        restore();
    }
}

/// Reads the terminal on a thread of its own.
///
/// crossterm may block on half an escape sequence or on a closed terminal, and a poll that does not
/// wait sees no key. So the view, which must stay ready for a signal, never calls it. A tick with
/// no event sends `None`: the thread thus ends with the receiver, and leaves later keys to the
/// shell.
fn listen() -> Receiver<io::Result<Option<Event>>> {
    // The bound holds the thread back where a closed terminal fails every poll at once.
    let (sender, events) = mpsc::sync_channel(256);
    let next = || event::poll(TICK)?.then(event::read).transpose();
    thread::spawn(move || while sender.send(next()).is_ok() {});
    events
}

fn take_over() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(io::stderr(), terminal::EnterAlternateScreen)
}

fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ = terminal::disable_raw_mode();
        // After a resize, tmux would spill what is left of the view into the scrollback.
        let wipe = terminal::Clear(terminal::ClearType::All);
        let _ = execute!(io::stderr(), wipe, terminal::LeaveAlternateScreen, cursor::Show);
    }
}
