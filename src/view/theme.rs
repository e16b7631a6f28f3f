//! The colours that all views share.

use image::Rgb;

pub type Colour = Rgb<u8>;

pub const BACKDROP: Colour = Rgb([13, 16, 23]);
pub const PANEL: Colour = Rgb([28, 34, 48]);
pub const TEXT: Colour = Rgb([226, 232, 240]);
pub const FAINT: Colour = Rgb([133, 146, 170]);

pub const UNKNOWN: Colour = Rgb([17, 21, 30]);
pub const FLOOR: Colour = Rgb([46, 57, 78]);
pub const WALL: Colour = Rgb([112, 128, 160]);
pub const VIRTUAL_WALL: Colour = Rgb([76, 62, 112]);
pub const TRAIL: Colour = Rgb([255, 200, 70]);
pub const ABANDONED: Colour = Rgb([235, 105, 90]);
pub const ROUTE: Colour = Rgb([70, 215, 240]);
pub const MARKED_ONCE: Colour = Rgb([176, 122, 16]);
pub const MARKED_TWICE: Colour = Rgb([255, 110, 200]);
pub const RIVAL_ABANDONED: Colour = Rgb([150, 120, 255]);
pub const IN_VIEW: Colour = Rgb([170, 205, 170]);
pub const EXIT: Colour = Rgb([90, 230, 130]);
pub const PLAYER: Colour = Rgb([255, 255, 255]);

/// The words for a key that gets the player back on course.
pub const RECOVERY: Colour = MARKED_TWICE;
/// Keys that go on past the known map, and their route.
pub const BLIND: Colour = Rgb([70, 120, 255]);

/// The halves of the alignment view, and the pixels that count for neither.
pub const LEFT: Colour = ROUTE;
pub const RIGHT: Colour = TRAIL;
pub const UNCOUNTED: Colour = Rgb([78, 86, 104]);

pub const SKY: Colour = Rgb([26, 36, 66]);
pub const GROUND: Colour = Rgb([52, 56, 68]);
pub const FOG: Colour = Rgb([104, 116, 138]);

/// The game's eight wall colours, by which of red, green and blue they hold. They are muted to
/// much the same lightness, so that a fast animation does not flash.
pub const HUES: [Colour; 8] = [
    Rgb([116, 124, 144]),
    Rgb([184, 104, 104]),
    Rgb([92, 150, 118]),
    Rgb([168, 142, 92]),
    Rgb([100, 128, 192]),
    Rgb([152, 112, 176]),
    Rgb([84, 148, 166]),
    Rgb([150, 156, 170]),
];

/// A colour of the map, and what it means.
pub type LegendEntry = (Colour, &'static str);

pub const LEGEND: [LegendEntry; 11] = [
    (PLAYER, "player"),
    (TRAIL, "trail"),
    (ROUTE, "route"),
    (BLIND, "blind keys"),
    (WALL, "wall"),
    (VIRTUAL_WALL, "virtual wall"),
    (EXIT, "exit"),
    (ABANDONED, "abandoned"),
    (IN_VIEW, "in view"),
    (MARKED_ONCE, "one mark"),
    (MARKED_TWICE, "two marks"),
];

pub const LEGEND_OF_TWO_RUNS: [LegendEntry; 6] = [
    (TRAIL, "first run"),
    (ABANDONED, "its detours"),
    (ROUTE, "second run"),
    (RIVAL_ABANDONED, "its detours"),
    (WALL, "wall"),
    (EXIT, "exit"),
];

/// The colour that lies `share` of the way from one to the other.
pub fn blend(from: Colour, to: Colour, share: f32) -> Colour {
    Rgb([0, 1, 2].map(|c| (f32::from(from[c]) * (1.0 - share) + f32::from(to[c]) * share) as u8))
}
