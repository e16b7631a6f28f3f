//! Borrows the user's terminal, and always gives it back.

use std::io::{self, BufWriter, Stderr};
use std::mem::ManuallyDrop;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Once};
use std::time::Duration;
use std::{panic, thread};

use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::crossterm::{cursor, execute, style, terminal};
use ratatui::prelude::{CrosstermBackend, Terminal, Widget};

/// How often a view is drawn and its keys are read.
pub const TICK: Duration = Duration::from_millis(33);
/// Ctrl-C, which a raw terminal does not turn into a signal.
pub const INTERRUPT: KeyCode = KeyCode::Char('\x03');

/// Draws on stderr, which leaves stdout to the result.
pub struct Console {
    /// Dropping it would panic if the terminal has been closed. [`restore`] does its work.
    screen: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stderr>>>>,
    presses: Receiver<io::Result<KeyEvent>>,
    /// Once it is dropped, keys are left for whatever reads the terminal next.
    _listening: Arc<()>,
}

impl Console {
    pub fn open() -> io::Result<Self> {
        // Otherwise a panic's message would vanish with the alternate screen.
        static RESTORE_ON_PANIC: Once = Once::new();
        RESTORE_ON_PANIC.call_once(|| {
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                restore();
                report(panic);
            }));
        });
        // The view is a picture: under NO_COLOR it would be a blank one.
        style::force_color_output(true);
        let whole_frames = BufWriter::with_capacity(1 << 18, io::stderr());
        let screen = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(whole_frames))?);
        let listening = Arc::new(());
        let console = Self { screen, presses: listen(&listening), _listening: listening };
        take_over().map(|()| console)
    }

    /// Draws at the terminal's current size.
    pub fn draw(&mut self, widget: impl Widget) -> io::Result<()> {
        self.screen.draw(|frame| frame.render_widget(widget, frame.area())).map(drop)
    }

    /// The next key that has been pressed, without waiting for one.
    pub fn pressed(&mut self) -> io::Result<Option<KeyCode>> {
        while let Some(key) = self.presses.try_recv().ok().transpose()? {
            let with_control = key.modifiers.contains(KeyModifiers::CONTROL);
            return Ok(Some(match key.code {
                KeyCode::Char('c') if with_control => INTERRUPT,
                #[cfg(unix)]
                KeyCode::Char('z') if with_control => return self.suspend().map(|()| None),
                _ if with_control => continue,
                code => code,
            }));
        }
        Ok(None)
    }

    /// Does what Ctrl-Z does outside raw mode, and returns once the shell has resumed the job.
    #[cfg(unix)]
    fn suspend(&mut self) -> io::Result<()> {
        restore();
        rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        take_over()?;
        // The alternate screen is blank again, so all of the next frame must be drawn.
        self.screen.swap_buffers();
        Ok(())
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        restore();
    }
}

/// Reads keys on a thread of its own, for as long as `listening` lasts.
///
/// crossterm may block on half an escape sequence or on a closed terminal, and a poll that does not
/// wait sees no key. So the view, which must stay ready for a signal, never calls it.
fn listen(listening: &Arc<()>) -> Receiver<io::Result<KeyEvent>> {
    let (sender, presses) = mpsc::channel();
    let listening = Arc::downgrade(listening);
    thread::spawn(move || {
        while listening.strong_count() > 0 {
            match event::poll(TICK).and_then(|is_ready| is_ready.then(event::read).transpose()) {
                Ok(Some(Event::Key(key))) if !key.is_release() => _ = sender.send(Ok(key)),
                Ok(_) => {}
                Err(error) => return drop(sender.send(Err(error))),
            }
        }
    });
    presses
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
