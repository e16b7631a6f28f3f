//! Lines, shapes and text on an `image` buffer.

use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::{MonoFont, iso_8859_1};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Line, Rectangle};
use image::RgbImage;

use super::theme::Colour;

pub const SMALL: &MonoFont = &iso_8859_1::FONT_7X14;
pub const LARGE: &MonoFont = &iso_8859_1::FONT_9X18_BOLD;

/// Whatever is drawn outside the image is cut off.
pub struct Canvas(pub RgbImage);

impl Canvas {
    pub fn new(width: u32, height: u32, colour: Colour) -> Self {
        Self(RgbImage::from_pixel(width, height, colour))
    }

    pub fn fill(&mut self, points: impl Iterator<Item = Point>, colour: Colour) {
        for Point { x, y } in points {
            if let Some(pixel) = self.0.get_pixel_mut_checked(x as u32, y as u32) {
                *pixel = colour;
            }
        }
    }

    /// Draws with a square pen, held by its top left corner.
    pub fn line(&mut self, from: Point, to: Point, pen_size: u32, colour: Colour) {
        for corner in Line::new(from, to).points() {
            self.fill(Rectangle::new(corner, Size::new_equal(pen_size)).points(), colour);
        }
    }

    /// Writes one line from its top left corner, and gives the corner at which more could follow.
    pub fn text(&mut self, mut at: Point, words: &str, font: &MonoFont, colour: Colour) -> Point {
        let size = font.character_size;
        let glyphs_a_row = font.image.size().width / size.width;
        for index in words.chars().map(|letter| font.glyph_mapping.index(letter) as u32) {
            let glyph = size.component_mul(Size::new(index % glyphs_a_row, index / glyphs_a_row));
            let is_ink = |&dot: &Point| font.image.pixel(dot + glyph).is_some_and(|it| it.is_on());
            let ink = Rectangle::new(Point::zero(), size).points().filter(is_ink);
            self.fill(ink.map(|dot| at + dot), colour);
            at += size.x_axis();
        }
        at
    }

    pub fn paste(&mut self, corner: Point, picture: &RgbImage) {
        image::imageops::replace(&mut self.0, picture, corner.x.into(), corner.y.into());
    }

    /// The bytes of a PNG file. It names its maker, so that a later output may replace it.
    pub fn png(&self) -> anyhow::Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.0.width(), self.0.height());
        encoder.set_color(png::ColorType::Rgb);
        encoder.add_text_chunk("Software".into(), "mazebot".into())?;
        encoder.write_header()?.write_image_data(&self.0)?;
        Ok(file)
    }
}
