//! Reads keys on a thread of its own.
//!
//! crossterm may block on half an escape sequence or on a closed terminal, and a poll that does not
//! wait sees no key. So the view, which must stay ready for a signal, never calls it.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use ratatui::crossterm::event::{self, KeyEvent, KeyEventKind};

use super::speed::TICK;

/// Once it is dropped, keys are left for whatever reads the terminal next.
pub struct Keyboard {
    presses: Receiver<io::Result<KeyEvent>>,
    _listening: Arc<()>,
}

impl Keyboard {
    pub fn listen() -> Self {
        let ((sender, presses), listening) = (mpsc::channel(), Arc::new(()));
        let owner = Arc::downgrade(&listening);
        thread::spawn(move || {
            while owner.strong_count() > 0 {
                let Some(press) = await_press().transpose() else { continue };
                let has_failed = press.is_err();
                if sender.send(press).is_err() || has_failed {
                    break;
                }
            }
        });
        Self { presses, _listening: listening }
    }

    /// Does not wait.
    pub fn next_press(&self) -> io::Result<Option<KeyEvent>> {
        self.presses.try_recv().ok().transpose()
    }
}

/// Gives up after one tick.
fn await_press() -> io::Result<Option<KeyEvent>> {
    let event = event::poll(TICK)?.then(event::read).transpose()?;
    Ok(event.and_then(|event| event.as_key_event()).filter(|key| key.kind != KeyEventKind::Release))
}
