//! The original program as a [`Game`], so that it is hosted and metered as the built-in one is.

use std::io::{self, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use mazebot::conversation::Game;
use mazebot::maze::Cell;
use mazebot::maze::perception::{Reader, ScreenEvent};
use mazebot::maze::sim::{ANSWER_READ, Maze};
use mazebot::text::printable;

/// The program answers within a millisecond, and ends a second after a win.
const LONGEST_SILENCE: Duration = Duration::from_secs(10);

/// One session. It gives the program one key at a time, and blocks until that is answered.
#[derive(Default)]
pub struct OriginalGame {
    command: String,
    program: Option<Program>,
    reader: Reader,
    position: Option<Cell>,
    exit: Option<Cell>,
    is_won: bool,
    fault: Option<String>,
}

impl OriginalGame {
    /// The shell `command` is started by the greeting.
    pub fn new(command: &str) -> Self {
        Self { command: command.to_owned(), ..Self::default() }
    }

    /// Sends `input`, and reads on to the next prompt or frame, or to the flag.
    fn exchange(&mut self, input: &[u8], output: &mut Vec<u8>) -> Result<(), String> {
        let cannot_start = |error| format!("the original cannot be started: {error}");
        let program = match &mut self.program {
            Some(program) => program,
            none => none.insert(Program::start(&self.command).map_err(cannot_start)?),
        };
        // If the program has ended, reading tells how.
        let _ = program.input.write_all(input);
        let mut is_answered = false;
        while !is_answered {
            let read = program.read()?;
            output.extend_from_slice(&read);
            is_answered = read.ends_with(b"width: ") || read.ends_with(b"height: ");
            let mut unread = &read[..];
            while let Some(event) = self.reader.next_event(&mut unread) {
                match event {
                    ScreenEvent::Frame(seen) => {
                        self.position = seen.shown_position().or(self.position);
                        self.exit = Some(seen.exit);
                        is_answered = true;
                    }
                    ScreenEvent::Won => {
                        self.is_won = true;
                        self.position = self.exit;
                        is_answered = false;
                    }
                    ScreenEvent::Garbled => is_answered = true,
                    // The refusal of a size quotes both prompts.
                    ScreenEvent::WidthPrompt | ScreenEvent::HeightPrompt => {}
                }
            }
            is_answered |= self.reader.reward.has_a_flag();
        }
        Ok(())
    }
}

impl Game for OriginalGame {
    fn greet(&mut self, output: &mut Vec<u8>) {
        self.fault = self.exchange(&[], output).err();
    }

    fn answer(&mut self, input: &mut &[u8], output: &mut Vec<u8>) {
        let length = if self.position.is_some() { 1 } else { input.len().min(ANSWER_READ) };
        self.fault = self.exchange(input.split_off(..length).unwrap_or_default(), output).err();
    }

    fn is_over(&self) -> bool {
        self.is_won || self.fault.is_some()
    }
}

impl Maze for OriginalGame {
    fn position(&self) -> Option<Cell> {
        self.position
    }

    fn is_won(&self) -> bool {
        self.is_won
    }

    fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }
}

/// It needs no keeper: once its pipes close, it draws a frame and dies of SIGPIPE.
struct Program {
    process: Child,
    input: ChildStdin,
    /// A thread does the reading, since a read of a pipe has no timeout.
    output: Receiver<Vec<u8>>,
}

impl Program {
    fn start(command: &str) -> io::Result<Self> {
        let mut shell = Command::new("sh");
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = shell.args(["-c", command]).spawn()?;
        let input = process.stdin.take().expect("stdin is piped");
        let mut stdout = process.stdout.take().expect("stdout is piped");
        let ((sender, output), mut buffer) = (mpsc::sync_channel(16), vec![0; 1 << 16]);
        std::thread::Builder::new().spawn(move || {
            while let Ok(count @ 1..) = stdout.read(&mut buffer)
                && sender.send(buffer[..count].to_vec()).is_ok()
            {}
        })?;
        Ok(Self { process, input, output })
    }

    /// The next bytes of its output, or why that has stopped.
    fn read(&mut self) -> Result<Vec<u8>, String> {
        self.output.recv_timeout(LONGEST_SILENCE).map_err(|silence| {
            if silence == RecvTimeoutError::Timeout {
                return format!("the original was silent for {LONGEST_SILENCE:?}");
            }
            let (_, mut stderr) = (self.process.kill(), Vec::new());
            let _ = self.process.stderr.take().map(|pipe| pipe.take(200).read_to_end(&mut stderr));
            let words = printable(String::from_utf8_lossy(&stderr).trim());
            format!("the original ended{}{words}", if words.is_empty() { "" } else { ": " })
        })
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[cfg(unix)]
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_is_read_on_to_the_prompt_that_follows_it() {
        let refusal = "error: (max width: 211; max height: 57)\n\n";
        let asks = "printf 'width: '; read _; printf 'height: '; read _";
        let mut game = OriginalGame::new(&format!("{asks}; printf '{refusal}'; sleep 0.1; {asks}"));
        let mut said = Vec::new();
        game.greet(&mut said);
        for answer in ["300\n", "14\n"] {
            game.answer(&mut answer.as_bytes(), &mut said);
        }
        assert_eq!(said, format!("width: height: {refusal}width: ").as_bytes());
    }
}
