//! Tells a grid's rows from the lines above and below it: a title, a size, a comment.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::tally;
use crate::maze::file::rows::Row;

/// Characters that may stand in any grid, however rarely.
const FAMILIAR: &str = " \t.#*SAEBG";

/// What most lines of a file look like.
struct Usual {
    length: usize,
    /// The characters that make up a twentieth of such lines, or stand in a quarter of them.
    alphabet: FxHashSet<char>,
}

/// Which of `rows` are the grid, and the line that parts it from a second one, if there is one.
pub fn find<'a>(rows: &[Row<'a>]) -> (Range<usize>, Option<Row<'a>>) {
    let usual = Usual::of(rows);
    let (mut runs, mut start) = (Vec::new(), 0);
    for run in rows.split(|row| usual.is_prose(row)) {
        runs.push(start..start + run.len());
        start += run.len() + 1;
    }
    let weight = |run: &Range<usize>| rows[run.clone()].iter().filter(|r| usual.fits(r)).count();
    let mut body = runs.iter().max_by_key(|run| weight(run)).cloned().unwrap_or_default();
    let other = runs.iter().find(|&run| *run != body && weight(run) > 2);
    let parting = other.map(|other| rows[other.end.min(body.end)]);
    let has_digits = usual.alphabet.iter().any(char::is_ascii_digit);
    // A lone `#` ends many a comment.
    let is_aside = |row: &Row, is_beside_prose: bool| {
        (is_numbers(row) && (length(row) < usual.length || !has_digits))
            || (is_beside_prose && 2 * length(row) < usual.length)
    };
    while !body.is_empty() && is_aside(&rows[body.start], body.start > 0) {
        body.start += 1;
    }
    while !body.is_empty() && is_aside(&rows[body.end - 1], body.end < rows.len()) {
        body.end -= 1;
    }
    (body, parting)
}

impl Usual {
    fn of(rows: &[Row]) -> Self {
        let lengths = tally(rows.iter().map(length));
        let near = |centre: usize| lengths.iter().filter(move |it| is_near(it.0, centre));
        // Many short rows outweigh one long comment.
        let weight = |&centre: &usize| near(centre).map(|it| it.1).sum::<usize>().pow(2) * centre;
        let centre = lengths.iter().map(|it| it.0).max_by_key(weight).unwrap_or(0);
        let length = near(centre).next().map_or(0, |it| it.0);
        let fitting = rows.iter().filter(|row| is_near(self::length(row), length));
        let glyphs = tally(fitting.clone().flat_map(|row| row.text.trim().chars()));
        let in_rows = tally(fitting.clone().flat_map(|row| FxHashSet::from_iter(row.text.chars())));
        let total: usize = glyphs.iter().map(|it| it.1).sum();
        let (least, least_rows) = (total.div_ceil(20).max(2), fitting.count().div_ceil(4).max(4));
        let common = glyphs.into_iter().filter(|it| it.1 >= least);
        let widespread = in_rows.into_iter().filter(|it| it.1 >= least_rows);
        Self { length, alphabet: common.chain(widespread).map(|it| it.0).collect() }
    }

    fn fits(&self, row: &Row) -> bool {
        is_near(length(row), self.length)
    }

    fn is_prose(&self, row: &Row) -> bool {
        let text = row.text.trim();
        let is_foreign = |glyph| !self.alphabet.contains(&glyph) && !FAMILIAR.contains(glyph);
        let foreign = Vec::from_iter(text.chars().filter(|&glyph| is_foreign(glyph)));
        let is_varied = FxHashSet::from_iter(&foreign).len() > 2;
        let ink = text.chars().filter(|&glyph| glyph != ' ').count();
        if self.fits(row) {
            let is_framed = !text.starts_with(is_foreign) && !text.ends_with(is_foreign);
            let is_unlike = length(row) != self.length || 2 * foreign.len() > ink;
            !is_framed && ((is_varied && is_unlike) || foreign.len() == ink)
        } else {
            is_varied || 2 * foreign.len() >= ink
        }
    }
}

/// Whether a line is a size or a position.
fn is_numbers(row: &Row) -> bool {
    let words = row.text.split([' ', '\t', ',', ';', 'x']).filter(|word| !word.is_empty());
    let is_number =
        |word: &str| word.parse::<i16>().is_ok_and(|n| n < 600 && n.to_string() == word);
    (1..=4).contains(&words.clone().count()) && words.into_iter().all(is_number)
}

fn length(row: &Row) -> usize {
    row.text.trim().chars().count()
}

fn is_near(length: usize, usual: usize) -> bool {
    5 * length.abs_diff(usual) <= usual
}
