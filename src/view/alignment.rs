//! What the terminal and the page show of the drunk pilot's decisions.

use image::RgbImage;

use super::theme::{self, blend};
use crate::maze::perception::{Balance, Silhouette};
use crate::maze::{Alignment, Decision, Decisions, Params};

/// A run's decisions, by its own parameters and by any others that are being tried.
pub struct WhatIf<'a> {
    /// In order.
    pub decisions: Vec<&'a Decision>,
    /// The frames of those that the tried parameters change.
    pub changed: Vec<u64>,
    /// The parameters that made them.
    pub recorded: Params,
    /// `None` if they are the recorded ones.
    pub tried: Option<Params>,
    /// Whether the run goes on, so that the number of its decisions is not known.
    pub is_live: bool,
}

impl<'a> WhatIf<'a> {
    /// Up to the `last_frame`, which a live run lacks. Returns `None` if the run's parameters are
    /// not known.
    pub fn of(all: &'a Decisions, tried: Option<Params>, last_frame: Option<u64>) -> Option<Self> {
        let (is_live, last_frame) = (last_frame.is_none(), last_frame.unwrap_or(u64::MAX));
        let recorded = all.bot.as_ref()?.params;
        let tried = tried.filter(|tried| *tried != recorded);
        let decisions: Vec<_> =
            all.list(tried.as_ref()).take_while(|it| it.frame <= last_frame).collect();
        let changed = decisions.iter().filter(|it| tried.is_some_and(|p| it.is_changed_by(&p)));
        let changed = changed.map(|it| it.frame).collect();
        Some(Self { decisions, changed, recorded, tried, is_live })
    }

    /// The recorded parameters and then any that are tried, each with its name.
    pub fn rules(&self) -> impl Iterator<Item = (&'static str, Params)> {
        ["this run", "what if"].into_iter().zip([self.recorded].into_iter().chain(self.tried))
    }

    /// The parameters that are being tried, or else the recorded ones.
    pub fn latest(&self) -> Params {
        self.tried.unwrap_or(self.recorded)
    }

    /// The frame that each decision looked at.
    pub fn frames(&self) -> Vec<u64> {
        self.decisions.iter().map(|it| it.frame).collect()
    }

    /// The frames of those whose move missed its cell.
    pub fn failed(&self) -> Vec<u64> {
        self.decisions.iter().filter(|it| it.arrived == Some(false)).map(|it| it.frame).collect()
    }

    /// What the tried parameters change, and how far that goes. It is empty if none are tried.
    pub fn note(&self) -> String {
        let (changed, total) = (self.changed.len(), self.decisions.len());
        let caveat = "on the recorded frames; bench tells the whole run's cost";
        self.tried.map_or(String::new(), |_| format!("{changed} of {total} change {caveat}"))
    }

    /// What `params`, which are one of the [rules](Self::rules), make of that `decision`.
    pub fn sentence(&self, decision: &Decision, params: &Params) -> String {
        let Alignment { balance, correction, .. } = decision.with(params);
        let result = match decision.arrived {
            _ if decision.is_changed_by(params) => "; changed",
            _ if *params != self.recorded => "; the same",
            Some(true) => "; the next move arrived",
            Some(false) => "; the next move missed",
            None => "",
        };
        let (Balance { left, right }, lean) = (balance, balance.lean());
        if left + right > 0.0 {
            format!("left {left:.0}, right {right:.0}, lean {lean:.2}: {correction}{result}")
        } else {
            format!("no wall pixel counts: {correction}{result}")
        }
    }
}

/// Which of `params` is the threshold of that `decision`, and why.
pub fn threshold_in_words(decision: &Decision, params: &Params) -> String {
    let threshold = decision.with(params).threshold;
    match decision.misses {
        0 => format!("realign_above {threshold}, after a good move"),
        1 => format!("dead_band {threshold}, after a miss"),
        misses => format!("dead_band {threshold}, after {misses} misses"),
    }
}

/// The pixel buffer of `view`, or one like it that is `all_wall` or has none.
///
/// Each half has its tint, which is as strong as `params` weigh the row. What does not count is
/// grey, and what the label or the GPS box hides is chequered.
pub fn pixel_buffer(view: &Silhouette, params: &Params, all_wall: Option<bool>) -> RgbImage {
    let (size, rule) = (view.size, params.row_weights());
    let weights: Vec<f64> = (0..size.height).map(|row| rule.at(row, size.height)).collect();
    let heaviest = weights.iter().copied().fold(0.0, f64::max);
    RgbImage::from_fn(size.width as u32, size.height as u32, |x, y| {
        let (row, column) = (y as usize, x as usize);
        if !size.camera_rows(column).contains(&row) {
            return if (x + y) % 2 == 0 { theme::PANEL } else { theme::BACKDROP };
        }
        let tint = if 2 * column < size.width { theme::LEFT } else { theme::RIGHT };
        let colour = if weights[row] > 0.0 && view.paired_rows(column).contains(&row) {
            blend(theme::BACKDROP, tint, (0.4 + 0.6 * weights[row] / heaviest) as f32)
        } else {
            theme::UNCOUNTED
        };
        let is_wall = all_wall.unwrap_or(view.is_wall(row, column));
        if is_wall { colour } else { blend(theme::BACKDROP, colour, 0.2) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recording::replay::tests::walk_a_corridor;

    #[test]
    fn the_pixels_in_full_tint_are_those_that_are_counted() {
        let params = Params { rows_from: 0.3, rows_to: 0.9, ..Params::PUBLISHED };
        for size in ["20x50", "19x20", "80x32"] {
            let frames = crate::testing::frames(&walk_a_corridor(size, b"wwd"));
            let walls = frames[3].camera.silhouette();
            let picture = pixel_buffer(&walls, &params, None);
            let count = |tint| picture.pixels().filter(|&&pixel| pixel == tint).count() as f64;
            let balance = Alignment::of(&walls, 1, &params).balance;
            assert_eq!((count(theme::LEFT), count(theme::RIGHT)), (balance.left, balance.right));
            assert!(balance.left + balance.right > 0.0 || size == "19x20");
            assert!(count(theme::UNCOUNTED) > 0.0, "{size}");
        }
    }
}
