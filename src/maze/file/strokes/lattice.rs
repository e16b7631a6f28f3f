//! Finds the columns and rows of a drawing that its walls run along.

use std::collections::BTreeSet;

use super::glyphs::{arms, is_horizontal, is_post, is_vertical};
use crate::maze::geometry::{Cell, Grid};

/// A drawing as seen along one axis: `x` counts along it, and `y` across.
pub struct Axis<'a> {
    glyphs: &'a Grid<char>,
    is_transposed: bool,
    has_posts: bool,
}

/// A stroke that fits no lattice, and what is wrong with it.
pub type Misfit = (Cell, &'static str);

impl<'a> Axis<'a> {
    /// The horizontal axis, and the vertical one.
    pub fn both(glyphs: &'a Grid<char>, has_posts: bool) -> [Self; 2] {
        [false, true].map(|is_transposed| Self { glyphs, is_transposed, has_posts })
    }

    /// The coordinates at which walls or posts cross this axis, and any that even spacing adds.
    /// `across` are those of the other axis, from [`Self::crossings`].
    pub fn lines(&self, crossings: &[i32], across: &[i32]) -> Result<Vec<i32>, Misfit> {
        let (first, last) = (crossings[0], crossings[crossings.len() - 1]);
        let fits = |pitch: &i32| crossings.iter().all(|x| (x - first) % pitch == 0);
        let evenly = |pitch: i32| Vec::from_iter((first..=last).step_by(pitch as usize));
        let half_wall = |lines: &[i32]| {
            let spans = across.iter().flat_map(|&y| lines.windows(2).map(move |x| (x[0], x[1], y)));
            spans.into_iter().find(|&(from, to, y)| self.has_wall(from, to, y).is_none())
        };
        if crossings.windows(2).any(|two| two[1] == two[0] + 1) {
            return Ok(evenly(1));
        }
        let mut even = (2..=last - first).rev().filter(fits).map(evenly);
        match (even.find(|lines| half_wall(lines).is_none()), half_wall(crossings)) {
            (Some(lines), _) => Ok(lines),
            (None, None) => Ok(crossings.to_vec()),
            (None, Some((x, _, y))) => Err((self.cell(x + 1, y), "expected a whole wall or gap")),
        }
    }

    /// Where strokes or posts cross this axis. Only box-drawing characters may do so side by side.
    pub fn crossings(&self, needs_post: bool) -> Result<Vec<i32>, Misfit> {
        let mut crossings = BTreeSet::new();
        for cell in self.glyphs.cells() {
            let (glyph, x) = (self.glyphs[cell], self.cell(cell.x, cell.y).x);
            let is_post = self.has_posts && is_post(glyph);
            let crosses =
                if self.is_transposed { is_horizontal(glyph) } else { is_vertical(glyph) };
            if (is_post || crosses) && crossings.insert(x) {
                let is_crowded = crossings.contains(&(x - 1)) || crossings.contains(&(x + 1));
                if glyph.is_ascii() && (is_crowded || (needs_post && !is_post)) {
                    return Err((cell, "this stroke is out of line with the others"));
                }
            }
        }
        Ok(Vec::from_iter(crossings))
    }

    /// Whether a wall joins `from` and `to` on line `y`, unless it goes only part of the way.
    pub fn has_wall(&self, from: i32, to: i32, y: i32) -> Option<bool> {
        let [ahead, behind] = if self.is_transposed { ['S', 'N'] } else { ['E', 'W'] };
        let leads = |x, way| arms(self.glyphs[self.cell(x, y)]).contains(way);
        if to == from + 1 {
            return Some(leads(from, ahead) || leads(to, behind));
        }
        // Between posts the middle decides: `+ - +` is a wall, and `+- -+` a door.
        let inset = 1 + i32::from(self.has_posts && !self.is_transposed && to - from > 3);
        let span = from + inset..=to - inset;
        match span.clone().filter(|&x| leads(x, ahead) || leads(x, behind)).count() {
            0 => Some(false),
            drawn => (drawn == span.count()).then_some(true),
        }
    }

    fn cell(&self, x: i32, y: i32) -> Cell {
        if self.is_transposed { Cell::new(y, x) } else { Cell::new(x, y) }
    }
}
