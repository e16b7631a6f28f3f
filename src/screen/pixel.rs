//! One character cell.

/// A colour, as red, green and blue.
pub type Rgb = [u8; 3];

/// One character cell of the screen, which is one pixel of the 3D view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pixel {
    pub glyph: char,
    /// The foreground colour, unless it is the terminal's default.
    pub colour: Option<Rgb>,
}

impl Pixel {
    pub const BLANK: Self = Self { glyph: ' ', colour: None };

    /// Whether anything is drawn here. Brightness would not tell: some walls are black.
    pub fn is_drawn(self) -> bool {
        self.glyph != ' '
    }
}
