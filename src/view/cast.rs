//! Exports a run as a cast for `asciinema play`.
//!
//! The server's own bytes would play as a staircase, since they never return the cursor, and in a
//! fraction of a second. Each frame is drawn afresh instead, which also keeps the server's escape
//! sequences from the viewer's terminal. It is asciicast v2, which every player reads.

use std::io::{self, Write};

use serde_json::json;

use crate::maze::perception::Camera;
use crate::screen::Pixel;
use crate::text::printable;

const FRAMES_A_SECOND: f64 = 25.0;

#[derive(Default)]
pub struct Cast {
    events: u64,
}

impl Cast {
    pub fn add_frame(&mut self, frame: &Camera, file: &mut dyn Write) -> io::Result<()> {
        if self.events == 0 {
            // Two more rows take the flag and the cursor, and the flag may be wider than a frame.
            let (width, height) = (frame.size().width.max(80), frame.size().height + 2);
            writeln!(file, "{}", json!({ "version": 2, "width": width, "height": height }))?;
        }
        let mut drawing = String::from("\x1b[2J\x1b[H");
        for row in frame.pixels().outer_iter() {
            let mut pen = None;
            for &Pixel { glyph, colour } in row {
                if std::mem::replace(&mut pen, colour) != colour {
                    let rgb = colour.map(|[r, g, b]| format!("\x1b[38;2;{r};{g};{b}m"));
                    drawing += rgb.as_deref().unwrap_or("\x1b[0m");
                }
                drawing.push(glyph);
            }
            drawing += "\x1b[0m\r\n";
        }
        self.write_event(&drawing, file)
    }

    pub fn add_flag(&mut self, flag: &str, file: &mut dyn Write) -> io::Result<()> {
        self.write_event(&format!("{}\r\n", printable(flag)), file)
    }

    fn write_event(&mut self, output: &str, file: &mut dyn Write) -> io::Result<()> {
        let time = self.events as f64 / FRAMES_A_SECOND;
        self.events += 1;
        writeln!(file, "{}", json!([time, "o", output]))
    }
}
