//! Lines, shapes and text on an `image` buffer.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle, iso_8859_1};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, Line, PrimitiveStyle, Rectangle, Triangle};
use embedded_graphics::text::{Baseline, Text};
use image::{Rgb, RgbImage};

use super::theme::Colour;

pub use embedded_graphics::prelude::Point;

pub const SMALL: &MonoFont = &iso_8859_1::FONT_7X14;
pub const LARGE: &MonoFont = &iso_8859_1::FONT_9X18_BOLD;

/// Whatever is drawn outside the image is cut off.
pub struct Canvas(pub RgbImage);

impl Canvas {
    pub fn new(width: u32, height: u32, colour: Colour) -> Self {
        Self(RgbImage::from_pixel(width, height, colour))
    }

    pub fn rectangle(&mut self, corner: Point, width: u32, height: u32, colour: Colour) {
        let Ok(()) =
            self.fill_solid(&Rectangle::new(corner, Size::new(width, height)), rgb888(colour));
    }

    /// Draws with a square pen, held by its top left corner.
    pub fn line(&mut self, from: Point, to: Point, pen_size: u32, colour: Colour) {
        for corner in Line::new(from, to).points() {
            self.rectangle(corner, pen_size, pen_size, colour);
        }
    }

    pub fn disc(&mut self, corner: Point, diameter: u32, colour: Colour) {
        let style = PrimitiveStyle::with_fill(rgb888(colour));
        let Ok(()) = Circle::new(corner, diameter).into_styled(style).draw(self);
    }

    pub fn triangle(&mut self, [a, b, c]: [Point; 3], colour: Colour) {
        let style = PrimitiveStyle::with_fill(rgb888(colour));
        let Ok(()) = Triangle::new(a, b, c).into_styled(style).draw(self);
    }

    /// Writes one line, and gives the corner at which more could follow.
    pub fn text(&mut self, corner: Point, words: &str, font: &MonoFont, colour: Colour) -> Point {
        let style = MonoTextStyle::new(font, rgb888(colour));
        let Ok(next) = Text::with_baseline(words, corner, style, Baseline::Top).draw(self);
        next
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

fn rgb888(Rgb([red, green, blue]): Colour) -> Rgb888 {
    Rgb888::new(red, green, blue)
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        Size::new(self.0.width(), self.0.height())
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I>(&mut self, pixels: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = Pixel<Rgb888>>,
    {
        for Pixel(at, colour) in pixels {
            if let Some(pixel) = self.0.get_pixel_mut_checked(at.x as u32, at.y as u32) {
                *pixel = Rgb([colour.r(), colour.g(), colour.b()]);
            }
        }
        Ok(())
    }
}
