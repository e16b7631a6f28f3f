//! Drawings of thin walls: between posts (`+--+`, `o---o`), in box-drawing characters, or in `|_`.
//!
//! The columns and lines that strokes run along make a lattice. Each of its rooms, walls and posts
//! becomes one cell, so rooms lie at odd coordinates.

use std::collections::BTreeSet;

use super::drawing::{Attempt, BadMap, Custom, Drawing, Marks, check_size, with_joints};
use super::lines::{CUT_SHORT, Line, WALL_LIKE, check_characters, dedent, skip};
use crate::maze::geometry::{Cell, Grid};

/// Room for the largest maze at eight characters a room.
const LONGEST_SIDE: usize = 4 * Cell::LONGEST_SIDE as usize;
const POSTS: [char; 2] = ['+', 'o'];

/// A character that fits no lattice, and what is wrong with it.
type Misfit = (Cell, &'static str);

/// Reads the drawing that begins at the first horizontal wall with a vertical one below it.
pub fn read(lines: &[Line]) -> Attempt {
    // A row of rooms may be open from end to end.
    let has_rooms = |text: &str| text.contains(is_vertical) || text.replace(' ', "") == "SE";
    let is_top = |two: &[Line]| is_wall_line(two[0].text) && has_rooms(two[1].text);
    let (above, rest) = lines.split_at(lines.windows(2).position(is_top)?);
    let belongs = |line: &&Line| {
        let is_bare = line.text.chars().all(|glyph| glyph == ' ' || POSTS.contains(&glyph));
        is_bare || has_rooms(line.text) || is_wall_line(line.text)
    };
    let (rows, below) = rest.split_at(rest.iter().take_while(belongs).count());
    Some(read_rows(&mut rows.to_vec(), [above, below]))
}

fn read_rows(rows: &mut [Line], around: [&[Line]; 2]) -> Result<Drawing, BadMap> {
    let mut notes = Vec::new();
    skip(around, is_vertical, &mut notes)?;
    dedent(rows, &mut notes);
    rows.iter().try_for_each(|row| check_characters(row, row.text))?;
    let has_floors = |row: &Line| row.text.contains('|') && row.text.contains('_');
    let (kind, custom, drawing) = if rows[0].text.contains('_') && rows.iter().any(has_floors) {
        let texts: Vec<_> = rows.iter().flat_map(|row| part_underscores(row.text)).collect();
        let parted = texts.iter().enumerate().skip(1).map(|(n, text)| Line { text, ..rows[n / 2] });
        ("underscores", Custom::CornerToCorner, trace(&parted.collect::<Vec<_>>())?)
    } else if rows[0].text.contains(POSTS) {
        ("posts", Custom::Micromouse, trace(rows)?)
    } else {
        ("lines", Custom::CornerToCorner, trace(&with_blank_lines(rows))?)
    };
    Ok(Drawing { kind, custom, notes, ..drawing })
}

/// Without posts or corners, a line with no horizontal wall is blank.
fn with_blank_lines<'a>(rows: &[Line<'a>]) -> Vec<Line<'a>> {
    let counts_blanks = rows[0].text.is_ascii() && rows[1].number == rows[0].number + 1;
    let line = |number| match rows.binary_search_by_key(&number, |row| row.number) {
        Ok(index) => Some(rows[index]),
        Err(_) => counts_blanks.then_some(Line { number, text: "", spaces: 0 }),
    };
    (rows[0].number..=rows[rows.len() - 1].number).filter_map(line).collect()
}

/// A line of `|_` holds a row of rooms and the wall below it. This makes it a line for each.
fn part_underscores(text: &str) -> [String; 2] {
    let below = text.chars().map(|glyph| if arms(glyph).is_empty() { ' ' } else { glyph });
    [text.replace('_', " "), below.collect()]
}

fn trace(rows: &[Line]) -> Result<Drawing, BadMap> {
    let glyphs = glyph_grid(rows)?;
    // The top wall shows which character is the post. The other one may be a mark.
    let posts: Vec<char> = rows[0].text.chars().filter(|glyph| POSTS.contains(glyph)).collect();
    let is_drawn = |glyph| !arms(glyph).is_empty() || posts.contains(&glyph);
    let misfit = |(cell, cause): Misfit| {
        let is_wall = |&glyph: &char| is_drawn(glyph) || WALL_LIKE.contains(glyph);
        let walls: BTreeSet<_> = glyphs.cells().map(|at| glyphs[at]).filter(is_wall).collect();
        let fault = rows[cell.y as usize].fault(format!("column {}: {cause}", cell.x + 1));
        BadMap { walls_to_try: vec![walls.into_iter().collect()], ..fault }
    };
    let across = Axis { glyphs: &glyphs, posts: &posts, is_down: false };
    let down = Axis { is_down: true, ..across };
    let (columns, lines) = (across.crossings().map_err(misfit)?, down.crossings().map_err(misfit)?);
    let last = rows[rows.len() - 1];
    if lines.len() < 2 || !last.text.contains(is_horizontal) {
        return Err(last.fault(CUT_SHORT));
    } else if columns.len() < 2 {
        return Err(rows[1].fault("expected a wall on either side"));
    }
    let xs = across.lattice(&columns, &lines).map_err(misfit)?;
    let ys = down.lattice(&lines, &columns).map_err(misfit)?;
    let (width, height) = (2 * xs.len() as i32 - 1, 2 * ys.len() as i32 - 1);
    check_size(width as usize, height as usize)?;
    let drawn = Grid::from_fn(width, height, |cell| {
        let (i, j) = (cell.x as usize / 2, cell.y as usize / 2);
        match (cell.x % 2, cell.y % 2) {
            (0, 0) => is_drawn(glyphs[Cell::new(xs[i], ys[j])]),
            (1, 0) => across.has_wall(xs[i], xs[i + 1], ys[j]) == Some(true),
            (0, _) => down.has_wall(ys[j], ys[j + 1], xs[i]) == Some(true),
            _ => false,
        }
    });
    let walls = with_joints(&drawn, |cell| cell.x % 2 == 0 && cell.y % 2 == 0);
    let gaps = |y| (0..width).filter(|&x| !walls[Cell::new(x, y)]).count();
    if gaps(height - 1) > 2 {
        return Err(last.fault(CUT_SHORT));
    } else if gaps(0) >= xs.len().max(4) - 1 {
        return Err(rows[0].fault("the top wall is out of line with the others"));
    }
    let index = |lattice: &[i32], at| {
        lattice.binary_search(&at).map_or_else(|next| 2 * next as i32 - 1, |on| 2 * on as i32)
    };
    let mut marks = Marks::new();
    for at in glyphs.cells().filter(|&at| glyphs[at] != ' ' && !is_drawn(glyphs[at])) {
        let cell = Cell::new(index(&xs, at.x), index(&ys, at.y));
        if WALL_LIKE.contains(glyphs[at]) {
            return Err(misfit((at, "this could be a wall or a mark")));
        } else if walls.get(cell) == Some(false) {
            let cells = marks.entry(glyphs[at].to_string()).or_default();
            cells.push(cell);
            cells.dedup();
        }
    }
    Ok(Drawing { marks, ..Drawing::of_walls("", &walls) })
}

fn glyph_grid(rows: &[Line]) -> Result<Grid<char>, BadMap> {
    let width = rows.iter().map(|row| row.text.chars().count()).max().unwrap_or(0);
    if width.max(rows.len()) > LONGEST_SIDE {
        check_size(width, rows.len())?;
    }
    let padded = rows.iter().flat_map(|r| r.text.chars().chain(std::iter::repeat(' ')).take(width));
    Ok(Grid::from_rows(width as i32, rows.len() as i32, padded.collect()))
}

/// A drawing as seen along one axis: `x` counts along it, and `y` across.
struct Axis<'a> {
    glyphs: &'a Grid<char>,
    /// Those of the top wall.
    posts: &'a [char],
    is_down: bool,
}

impl Axis<'_> {
    /// Where strokes or posts cross this axis. Only box-drawing characters may do so side by side.
    fn crossings(&self) -> Result<Vec<i32>, Misfit> {
        let crosses = if self.is_down { is_horizontal } else { is_vertical };
        let mut crossings = BTreeSet::new();
        for cell in self.glyphs.cells() {
            let (glyph, x) = (self.glyphs[cell], self.cell(cell.x, cell.y).x);
            let is_post = self.posts.contains(&glyph);
            if (is_post || crosses(glyph)) && crossings.insert(x) {
                let is_crowded = crossings.contains(&(x - 1)) || crossings.contains(&(x + 1));
                if glyph.is_ascii() && (is_crowded || (self.posts.len() > 2 && !is_post)) {
                    return Err((cell, "this stroke is out of line with the others"));
                }
            }
        }
        Ok(crossings.into_iter().collect())
    }

    /// The `crossings`, and any that even spacing adds. `others` are those of the other axis.
    fn lattice(&self, crossings: &[i32], others: &[i32]) -> Result<Vec<i32>, Misfit> {
        let (first, last) = (crossings[0], crossings[crossings.len() - 1]);
        let fits = |pitch: &i32| crossings.iter().all(|x| (x - first) % pitch == 0);
        let evenly = |pitch: i32| (first..=last).step_by(pitch as usize).collect::<Vec<_>>();
        let half_wall = |xs: &[i32]| {
            let mut spans =
                others.iter().flat_map(|&y| xs.windows(2).map(move |x| (x[0], x[1], y)));
            spans.find(|&(from, to, y)| self.has_wall(from, to, y).is_none())
        };
        if crossings.windows(2).any(|two| two[1] == two[0] + 1) {
            return Ok(evenly(1));
        }
        let mut even = (2..=last - first).rev().filter(fits).map(evenly);
        match (even.find(|xs| half_wall(xs).is_none()), half_wall(crossings)) {
            (Some(xs), _) => Ok(xs),
            (None, None) => Ok(crossings.to_vec()),
            (None, Some((x, _, y))) => Err((self.cell(x + 1, y), "expected a whole wall or gap")),
        }
    }

    /// Whether a wall joins `from` and `to` on line `y`. Returns `None` if it goes part of the way.
    fn has_wall(&self, from: i32, to: i32, y: i32) -> Option<bool> {
        let [ahead, behind] = if self.is_down { ['S', 'N'] } else { ['E', 'W'] };
        let glyph = |x| self.glyphs[self.cell(x, y)];
        let leads = |x, way| arms(glyph(x)).contains(way);
        if to == from + 1 {
            return Some(leads(from, ahead) || leads(to, behind));
        } else if (from + 1..to).any(|x| glyph(x).is_alphabetic()) {
            // A letter marks a door, as in `+S-+`.
            return Some(false);
        }
        // Between posts the middle decides: `+ - +` is a wall, and `+- -+` a door.
        let inset = if !self.posts.is_empty() && !self.is_down && to - from > 3 { 2 } else { 1 };
        let span = from + inset..=to - inset;
        match span.clone().filter(|&x| leads(x, ahead) || leads(x, behind)).count() {
            0 => Some(false),
            drawn => (drawn == span.count()).then_some(true),
        }
    }

    fn cell(&self, x: i32, y: i32) -> Cell {
        if self.is_down { Cell::new(y, x) } else { Cell::new(x, y) }
    }
}

/// Which ways a character's strokes lead from its middle, as the letters of the compass.
fn arms(glyph: char) -> &'static str {
    match glyph {
        '-' | '_' | '─' | '━' | '═' => "EW",
        '|' | '│' | '┃' | '║' => "NS",
        '┌'..='┏' | '╒'..='╔' | '╭' => "ES",
        '┐'..='┓' | '╕'..='╗' | '╮' => "SW",
        '└'..='┗' | '╘'..='╚' | '╰' => "NE",
        '┘'..='┛' | '╛'..='╝' | '╯' => "NW",
        '├'..='┣' | '╞'..='╠' => "NES",
        '┤'..='┫' | '╡'..='╣' => "NSW",
        '┬'..='┳' | '╤'..='╦' => "ESW",
        '┴'..='┻' | '╧'..='╩' => "NEW",
        '┼'..='╋' | '╪'..='╬' => "NESW",
        '╴' | '╸' => "W",
        '╵' | '╹' => "N",
        '╶' | '╺' => "E",
        '╷' | '╻' => "S",
        _ => "",
    }
}

fn is_horizontal(glyph: char) -> bool {
    arms(glyph).contains(['E', 'W'])
}

fn is_vertical(glyph: char) -> bool {
    arms(glyph).contains(['N', 'S'])
}

/// Whether a line is a horizontal wall, with little else.
fn is_wall_line(text: &str) -> bool {
    let glyphs = text.chars().filter(|glyph| !" .:".contains(*glyph));
    let others = glyphs.clone().filter(|glyph| arms(*glyph).is_empty() && !POSTS.contains(glyph));
    text.contains(is_horizontal) && 4 * others.count() <= glyphs.count()
}
