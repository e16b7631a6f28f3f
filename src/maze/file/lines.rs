//! The lines of a text file, and what is no part of a maze in them: labels, titles and indents.

use rustc_hash::FxHashSet;

use super::drawing::{BadMap, check_size, quoted};
use crate::maze::geometry::Grid;

pub const CUT_SHORT: &str = "the last row must be the outer wall; is the file cut short?";
/// Characters that are seldom anything but a wall.
pub const WALL_LIKE: &str = "#%|█▓▀▄";
const ARROWS: [&[u8]; 2] = [b"->", b"<-"];
/// How a label may begin that names the start, and the exit.
const LABELS: [(char, &[&str]); 2] =
    [('S', &["in", "start", "ent", "begin"]), ('E', &["out", "exit", "end", "finish", "goal"])];

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    /// Without white space at its end.
    pub text: &'a str,
    /// The spaces that follow the text.
    pub spaces: usize,
}

impl<'a> Line<'a> {
    pub fn all(text: &'a str) -> impl Iterator<Item = Self> {
        let lines = text.lines().flat_map(|line| line.split('\r'));
        lines.zip(1..).map(|(line, number)| {
            let text = line.trim_end();
            let spaces = line[text.len()..].bytes().take_while(|&byte| byte == b' ').count();
            Self { number, text, spaces }
        })
    }

    pub fn all_visible(text: &'a str) -> Vec<Self> {
        Self::all(text).filter(|line| !line.text.is_empty()).collect()
    }

    pub fn indent(&self) -> usize {
        self.text.len() - self.text.trim_ascii_start().len()
    }

    /// The characters between the indent and the spaces at the end.
    pub fn length(&self) -> usize {
        self.text.trim_ascii_start().chars().count()
    }

    pub fn fault(&self, cause: impl Into<String>) -> BadMap {
        BadMap { line: Some(self.number), ..BadMap::new(cause) }
    }
}

/// `text` without the labels beside the maze's rows, such as `START -->`, and a note of them.
///
/// The lines without words tell which columns the maze takes. A label that names an end leaves its
/// mark in the gap beside it.
pub fn without_labels(text: &str) -> (String, Option<String>) {
    let is_word = |two: &[u8]| two[0] != two[1] && two.iter().all(u8::is_ascii_alphabetic);
    let is_label =
        |text: &str| text.as_bytes().windows(2).any(|it| is_word(it) || ARROWS.contains(&it));
    let (worded, plain): (Vec<_>, Vec<_>) =
        Line::all_visible(text).into_iter().partition(|line| is_label(line.text));
    let left = plain.iter().map(Line::indent).min().unwrap_or(0);
    let right = plain.iter().map(|line| line.indent() + line.length()).max().unwrap_or(0);
    let glyphs: FxHashSet<_> = plain.iter().flat_map(|it| it.text.chars()).chain(['|']).collect();
    let (mut kept, mut labels) = (String::new(), Vec::new());
    for line in Line::all(text) {
        let columns = |from, to| line.text.chars().take(to).skip(from);
        let mut row: Vec<char> = columns(left, right).collect();
        let sides: [String; 2] = [columns(0, left).collect(), columns(right, usize::MAX).collect()];
        let strange = row.iter().filter(|glyph| !glyphs.contains(glyph)).count();
        let ink = row.iter().filter(|&&glyph| glyph != ' ').count();
        let is_row = strange < 2 && (ink > strange || sides.iter().all(|side| is_label(side)));
        let is_apart = sides[1].is_empty() || sides[1].starts_with([' ', '\t', '<', '-']);
        if !(plain.len() > worded.len() && is_row && is_apart && is_label(&sides.join(" "))) {
            kept += &format!("{}{}\n", line.text, " ".repeat(line.spaces));
            continue;
        }
        for (label, x) in sides.iter().map(|side| side.trim()).zip([0, row.len() - 1]) {
            let mark =
                mark_of(label).filter(|mark| !glyphs.contains(mark) && " .".contains(row[x]));
            row[x] = mark.unwrap_or(row[x]);
            labels.extend((!label.is_empty()).then(|| label.to_owned()));
        }
        kept += &format!("{}{}\n", " ".repeat(left), row.iter().collect::<String>());
    }
    (kept, (!labels.is_empty()).then(|| format!("read as labels: {}", quoted(labels))))
}

fn mark_of(label: &str) -> Option<char> {
    let word = label.trim_start_matches(|glyph: char| !glyph.is_alphabetic()).to_lowercase();
    LABELS.iter().find(|(_, words)| words.iter().any(|it| word.starts_with(it))).map(|it| it.0)
}

/// Takes from `rows` the indent that they share, and returns it.
///
/// Text that is pasted or trimmed loses the indent of its first line alone. That is made good only
/// where the first and last rows are outer walls, since otherwise the spaces may be floor.
pub fn dedent(rows: &mut [Line], notes: &mut Vec<String>) -> usize {
    let shared = |rows: &[Line]| rows.iter().map(Line::indent).min().unwrap_or(0);
    let is_solid = |row: &Line| 4 * row.text.trim().matches(' ').count() <= row.length();
    let (first, rest, mut indent) = (rows[0], &rows[1..], shared(rows));
    let right = rest.iter().map(|row| row.indent() + row.length()).max();
    let would_fit =
        shared(rest) > indent + first.spaces && right == Some(shared(rest) + first.length());
    if would_fit && rest.len() > 1 && is_solid(&first) && rest.last().is_some_and(is_solid) {
        notes.push(format!("line {} lacks the indent of the others, and is aligned", first.number));
        indent = shared(rest);
    }
    for row in rows {
        row.text = &row.text[indent.min(row.indent())..];
    }
    indent
}

/// Notes that the lines above and below the maze are no part of it. It is a fault if one may be,
/// since it holds several walls that are not the signs round a comment.
pub fn skip(
    around: [&[Line]; 2],
    is_wall: impl Fn(char) -> bool,
    notes: &mut Vec<String>,
) -> Result<(), BadMap> {
    let walls = |line: &Line| line.text.trim().trim_matches(['#', '*']).matches(&is_wall).count();
    for lines in around.into_iter().filter(|lines| !lines.is_empty()) {
        if let Some(line) = lines.iter().find(|line| walls(line) > 1) {
            return Err(line.fault("this holds walls, but is no row; expected one maze"));
        }
        let (first, text) = (lines[0].number, quoted([lines[0].text.trim()]));
        notes.push(match lines {
            [_, .., last] => format!("lines {first} to {} are skipped: {text}", last.number),
            _ => format!("line {first} is skipped: {text}"),
        });
    }
    Ok(())
}

/// Refuses a character whose width or identity is not known.
pub fn check_characters(line: &Line, text: &str) -> Result<(), BadMap> {
    match text.chars().find(|&glyph| glyph == char::REPLACEMENT_CHARACTER || glyph.is_control()) {
        None => Ok(()),
        Some('\t') => Err(line.fault("a tab could be any number of cells; use spaces")),
        Some(char::REPLACEMENT_CHARACTER) => Err(line.fault("this is not UTF-8")),
        Some(glyph) => Err(line.fault(format!("`{}` is not a symbol", glyph.escape_default()))),
    }
}

/// Reads the rows that a header has announced, at a byte a cell. `legend` lists the bytes that
/// `meaning` knows.
pub fn read_cells<T: Copy>(
    rows: &[Line],
    [width, height]: [usize; 2],
    legend: &str,
    meaning: impl Fn(u8) -> Option<T>,
) -> Result<Grid<T>, BadMap> {
    check_size(width, height)?;
    if let Some(extra) = rows.get(height) {
        return Err(extra.fault(format!("more rows than the {height} that the header gives")));
    } else if rows.len() < height {
        let cause = format!("{} rows of {height}; is the file cut short?", rows.len());
        return Err(BadMap { line: rows.last().map(|row| row.number), ..BadMap::new(cause) });
    }
    let mut cells = Vec::with_capacity(width * height);
    for row in rows {
        let (text, before) = (row.text.trim_start(), cells.len());
        cells.extend(text.bytes().map_while(&meaning));
        if let Some(glyph) = text[cells.len() - before..].chars().next() {
            return Err(row.fault(format!("{} is not {legend}", quoted([glyph.to_string()]))));
        } else if text.len() != width {
            return Err(row.fault(format!("{} cells, but a row has {width}", text.len())));
        }
    }
    Ok(Grid::from_rows(width as i32, height as i32, cells))
}
