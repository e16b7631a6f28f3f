//! A character cell, and the pen that gives a printed character its colour and character set.

use vte::Params;

/// What the DEC special graphics set shows for `` ` `` to `~`.
const LINE_DRAWING: &str = "♦▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£⋅";

/// A colour, as red, green and blue.
pub type Rgb = [u8; 3];

/// One character cell of the screen, which is one pixel of the 3D view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pixel {
    /// The character, which is a space where nothing is drawn.
    pub glyph: char,
    /// The foreground colour, or `None` for the terminal's default.
    pub colour: Option<Rgb>,
}

impl Pixel {
    /// A cell in which nothing is drawn.
    pub const BLANK: Self = Self { glyph: ' ', colour: None };

    /// Whether anything is drawn here. Brightness would not tell: some walls are black.
    pub fn is_drawn(self) -> bool {
        self.glyph != ' '
    }
}

/// How the next character will be printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pen {
    colour: Option<Rgb>,
    /// Whether the character sets G0 and G1 are the line-drawing one, and which of them is in use.
    pub draws_lines: [bool; 2],
    pub uses_g1: bool,
    /// Whether a colour has come from the 256-colour palette, which only approximates.
    pub used_palette: bool,
}

impl Pen {
    pub fn pixel(self, mut glyph: char) -> Pixel {
        if self.draws_lines[usize::from(self.uses_g1)] && glyph >= '`' {
            glyph = LINE_DRAWING.chars().nth(glyph as usize - '`' as usize).unwrap_or(glyph);
        }
        if glyph == ' ' { Pixel::BLANK } else { Pixel { glyph, colour: self.colour } }
    }

    /// Applies a "select graphic rendition" sequence. Only the foreground colour is kept.
    pub fn restyle(&mut self, params: &Params) {
        let mut params = params.iter();
        while let Some(param) = params.next() {
            match *param {
                [0 | 39] => self.colour = None,
                [code @ (30..=37 | 90..=97)] => self.colour = Some(palette((code % 10) as u8)),
                [38, 2, .., r, g, b] => self.colour = Some([r as u8, g as u8, b as u8]),
                [38, 5, index] => self.pick_from_palette(index as u8),
                // With semicolons, a colour's parts are parameters of their own. Those of a
                // background or an underline are read too, lest they pass for other codes.
                [layer @ (38 | 48 | 58)] => {
                    let mut next = || params.next().map_or(0, |param| param[0] as u8);
                    match (layer, next(), next()) {
                        (38, 2, red) => self.colour = Some([red, next(), next()]),
                        (38, 5, index) => self.pick_from_palette(index),
                        (_, 2, _) => _ = (next(), next()),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }

    fn pick_from_palette(&mut self, index: u8) {
        self.colour = Some(palette(index));
        self.used_palette = true;
    }
}

/// xterm's colour cube and grey ramp, after sixteen basic colours at full strength.
pub(super) fn palette(index: u8) -> Rgb {
    match index {
        0..16 => [1, 2, 4].map(|channel| if index & channel > 0 { 255 } else { 0 }),
        16..232 => [36, 6, 1]
            .map(|place| [0, 95, 135, 175, 215, 255][usize::from((index - 16) / place % 6)]),
        232.. => [8 + 10 * (index - 232); 3],
    }
}
