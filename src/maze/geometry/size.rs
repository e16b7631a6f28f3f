//! The size of the game's screen, and what covers which part of it.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A screen size that the game accepts, written like `20x50`: from 19x14 to 211x57.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ScreenSize {
    /// In columns.
    pub width: usize,
    /// In rows.
    pub height: usize,
}

/// A screen size that is malformed, or that the game would refuse.
#[derive(Debug, thiserror::Error)]
#[error("expected WIDTHxHEIGHT, from 19x14 to 211x57")]
pub struct BadSize;

impl ScreenSize {
    /// The GPS box, which sits in the bottom right corner.
    pub const GPS_BOX: Self = Self { width: 19, height: 14 };
    /// The largest screen that the game accepts.
    pub const LARGEST: Self = Self { width: 211, height: 57 };
    /// The columns of the camera's label, which sits in the top left corner.
    pub const LABEL_WIDTH: usize = 14;

    /// A screen of `width` columns and `height` rows, if the game accepts that.
    pub fn new(width: usize, height: usize) -> Result<Self, BadSize> {
        let fits = (Self::GPS_BOX.width..=Self::LARGEST.width).contains(&width)
            && (Self::GPS_BOX.height..=Self::LARGEST.height).contains(&height);
        fits.then_some(Self { width, height }).ok_or(BadSize)
    }

    /// The row and column at which the GPS box begins.
    pub fn gps_corner(self) -> (usize, usize) {
        (self.height - Self::GPS_BOX.height, self.width - Self::GPS_BOX.width)
    }

    /// The columns in which the GPS box leaves the top of the furthest wall in view.
    pub fn horizon_columns(self) -> Range<usize> {
        let (box_row, box_column) = self.gps_corner();
        0..if box_row >= self.height / 2 { self.width } else { box_column }
    }

    /// Whether a maze can be mapped from the camera: the horizon shows straight ahead.
    pub fn suits_the_camera(self) -> bool {
        self.horizon_columns().contains(&(self.width / 2))
    }

    /// The rows of `column` that show the camera, and not the label or the GPS box.
    pub fn camera_rows(self, column: usize) -> Range<usize> {
        let (box_row, box_column) = self.gps_corner();
        let top = usize::from(column < Self::LABEL_WIDTH);
        top..if column < box_column { self.height } else { box_row.max(top) }
    }
}

impl FromStr for ScreenSize {
    type Err = BadSize;

    fn from_str(text: &str) -> Result<Self, BadSize> {
        let (width, height) = text.split_once(['x', 'X']).ok_or(BadSize)?;
        Self::new(width.parse().or(Err(BadSize))?, height.parse().or(Err(BadSize))?)
    }
}

impl TryFrom<String> for ScreenSize {
    type Error = BadSize;

    fn try_from(text: String) -> Result<Self, BadSize> {
        text.parse()
    }
}

impl From<ScreenSize> for String {
    fn from(size: ScreenSize) -> Self {
        size.to_string()
    }
}

impl fmt::Display for ScreenSize {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
