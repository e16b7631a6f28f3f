//! Grids with a symbol for each cell: tells their rows from other lines, and splits them into
//! cells.

use super::drawing::{BadMap, Drawing, check_size, edge, quoted};
use super::lines::{Line, check_characters, dedent, skip};
use super::symbols::{self, BLANK, tally};
use crate::maze::geometry::{Cell, Grid};

/// Characters that may stand in any grid, however rarely.
const FAMILIAR: &str = " \t.#*SAEBG";

/// A line, and its symbols. Rows may differ in length.
type Row<'a> = (Line<'a>, Vec<&'a str>);
/// The blank cells that a file has round its symbols: left, top, right and bottom.
type Margin = [usize; 4];

/// Reads the grid in `text`. `wall` lists the wall's symbols, if the user has named them.
pub fn read(text: &str, wall: Option<&str>) -> Result<Drawing, BadMap> {
    let mut notes = Vec::new();
    let mut lines = find_rows(&without_brackets(Line::all_visible(text)), &mut notes)?;
    let indent = dedent(&mut lines, &mut notes);
    let (rows, margin) =
        split_fields(&lines).map_or_else(|| split_glyphs(lines, text, indent), Ok)?;
    let width = check_rows(&rows, &mut notes)?;
    let read_within = |[left, top, right, bottom]: Margin| {
        let (width, height) = (left + width + right, top + rows.len() + bottom);
        check_size(width, height)?;
        let row = |y: i32| Some(&rows.get((y as usize).checked_sub(top)?)?.1);
        let symbol = |at: Cell| row(at.y)?.get((at.x as usize).checked_sub(left)?).copied();
        let grid = Grid::from_fn(width as i32, height as i32, |at| symbol(at).unwrap_or(BLANK));
        let above = rows[0].0.number - top..rows[0].0.number;
        symbols::read(&grid, above.chain(rows.iter().map(|row| row.0.number)).collect(), wall)
    };
    let mut drawing = read_within([0; 4])?;
    // Where the floor is dots or digits, spaces are no cells.
    let inked = rows.iter().flat_map(|row| &row.1).filter(|&&symbol| symbol != BLANK).count();
    let floor = drawing.terrain.cells().filter(|&cell| drawing.is_floor(cell)).count();
    if floor <= 2 * (width * rows.len() - inked) + 2 && is_margin_floor(&drawing, margin) {
        drawing = read_within(margin)?;
        notes.push("no outer wall parts the maze from its margin, so that is floor".into());
    }
    notes.extend(check_blank_lines(&drawing)?);
    drawing.notes.splice(..0, notes);
    Ok(drawing)
}

/// What stands between each row's brackets, if the grid is an array from a program.
fn without_brackets<'a>(lines: Vec<Line<'a>>) -> Vec<Line<'a>> {
    let inner = |line: &Line<'a>| {
        let (inner, _) = line.text.rsplit_once(['[', '{'])?.1.split_once([']', '}'])?;
        let is_one_list = line.text.matches([']', '}']).count() <= 2 && !inner.trim().is_empty();
        is_one_list.then_some(Line { text: inner.trim(), spaces: 0, ..*line })
    };
    let is_array = 2 * lines.iter().flat_map(inner).count() > lines.len();
    lines.iter().map(|line| inner(line).filter(|_| is_array).unwrap_or(*line)).collect()
}

/// All of `lines` but the words and numbers above and below the grid.
fn find_rows<'a>(lines: &[Line<'a>], notes: &mut Vec<String>) -> Result<Vec<Line<'a>>, BadMap> {
    // A row has few kinds of character, so such lines show the grid's alphabet and width.
    let plain = || lines.iter().filter(|line| tally(line.text.chars()).len() <= 12);
    let lengths = tally(plain().map(Line::length));
    let width = lengths.iter().max_by_key(|it| it.0 * it.1 * it.1).map_or(0, |it| it.0);
    // Short titles and footers may share letters, which must not pass for the grid's.
    let long = plain().filter(|line| 2 * line.length() > width);
    let kinds = long.flat_map(|line| tally(line.text.trim().chars())).map(|it| it.0);
    let least = (plain().count() / 4).max(if plain().count() < 5 { 2 } else { 3 });
    let widespread = tally(kinds).into_iter().filter(|it| it.1 >= least);
    let commonest = tally(plain().flat_map(|line| line.text.chars()).filter(|&it| it != ' '));
    let mut alphabet: String =
        widespread.chain(commonest.first().copied()).map(|it| it.0).collect();
    let has_digits = alphabet.contains(char::is_numeric);
    alphabet.extend(has_digits.then_some('0'));
    let is_prose = |line: &Line| is_prose(line, &alphabet, width);
    let has_comments = lines.iter().any(|line| line.text.starts_with('#') && is_prose(line));
    let indent = lines.iter().map(Line::indent).min().unwrap_or(0);
    let is_aside = |line: &&Line| {
        let is_rule = has_comments && line.text.bytes().all(|byte| byte == b'#');
        // A row of digits looks like numbers too, but is as long as the others or has wide floor.
        let is_row = has_digits && (line.length() >= width || line.text[indent..].contains("  "));
        let is_size = is_numbers(line.text) && !is_row;
        is_prose(line) || (is_rule && line.length() != width) || is_size
    };
    let (above, rest) = lines.split_at(lines.iter().take_while(is_aside).count());
    let (rows, below) = rest.split_at(rest.len() - rest.iter().rev().take_while(is_aside).count());
    let is_lone = rows.len() == 1 && rows[0].text.contains(|glyph| !FAMILIAR.contains(glyph));
    if rows.is_empty() || is_lone || 4 * rows.iter().filter(|it| is_prose(it)).count() > rows.len()
    {
        let top = quoted([lines[0].text.trim()]);
        return Err(BadMap::new(format!("no maze is found in the text that begins {top}")));
    } else if let Some(line) = rows.iter().find(|line| is_prose(line)) {
        return Err(line.fault("this is no row, but stands between rows; expected one maze"));
    }
    let is_wall = |glyph| alphabet.contains(glyph) && ("#*%@+".contains(glyph) || glyph > '⌀');
    skip([above, below], is_wall, notes)?;
    // No more is needed to refuse a maze that is too large.
    check_size(if rows.len() > Cell::LONGEST_SIDE as usize { width } else { 0 }, rows.len())?;
    Ok(rows.to_vec())
}

/// Whether a line has nothing of the grid's, or has words. Marks may stand side by side too, so a
/// line of the usual `width` must be mostly words. A lone letter is a mark, unless it is an arrow.
fn is_prose(line: &Line, alphabet: &str, width: usize) -> bool {
    let is_foreign = |glyph| !alphabet.contains(glyph) && !FAMILIAR.contains(glyph);
    let (text, ink) = (line.text.trim(), line.text.matches(|glyph| glyph != ' ').count());
    let foreign = text.matches(is_foreign).count();
    let words = text.split(|glyph| !is_foreign(glyph));
    let variety = words.map(|word| tally(word.chars()).len()).max().unwrap_or(0);
    let is_mark = ink == 1 && text.starts_with(char::is_alphabetic) && !"vV".contains(text);
    let is_usual = line.length() == width;
    let is_framed = !text.starts_with(is_foreign) && !text.ends_with(is_foreign);
    let is_wordy = 2 * foreign > ink && !(is_usual && is_framed);
    (foreign == ink && !is_mark) || (variety > 1 && is_wordy) || (variety > 2 && !is_usual)
}

/// Whether `text` is a size or a position.
fn is_numbers(text: &str) -> bool {
    let text = text.strip_prefix('#').unwrap_or(text);
    let mut words = text.split([' ', '\t', ',', ';', 'x']).filter(|word| !word.is_empty());
    let is_number = |word: &str| word.parse().is_ok_and(|n: i16| n < 600 && n.to_string() == word);
    !text.starts_with('x') && (1..=4).contains(&words.clone().count()) && words.all(is_number)
}

/// Splits at a separator or at spaces. Returns `None` if each character is a cell.
fn split_fields<'a>(lines: &[Line<'a>]) -> Option<(Vec<Row<'a>>, Margin)> {
    let rows = |split: &dyn Fn(&'a str) -> Vec<&'a str>| -> Vec<Row> {
        lines.iter().map(|line| (*line, split(line.text))).collect()
    };
    let is_in_all = |&separator: &char| lines.iter().all(|line| line.text.contains(separator));
    if let Some(separator) = [',', ';', '\t'].into_iter().find(is_in_all) {
        let field = |text: &'a str| symbols::or_blank(text.trim_matches([' ', '\t', '"', '\'']));
        let mut rows = rows(&|text| text.split(separator).map(field).collect());
        // Many programs end each cell with the separator, and spreadsheets add empty rows.
        let last_filled = |row: &Row| row.1.iter().rposition(|&symbol| symbol != BLANK);
        let width = rows.iter().flat_map(last_filled).max()? + 1;
        let is_empty = |row: &&Row| last_filled(row).is_none();
        let top = rows.iter().take_while(is_empty).count();
        let bottom = rows.iter().rev().take_while(is_empty).count();
        let left = rows.iter().flat_map(|row| row.1.iter().position(|&it| it != BLANK)).min()?;
        // Where empty fields are the floor, the first column is one like any other.
        let has_gaps = |row: &Row| row.1.iter().take(width).skip(left).any(|&it| it == BLANK);
        let left = if rows.iter().filter(|row| !is_empty(row)).any(has_gaps) { 0 } else { left };
        let margin = [left, top, rows[top].1.len().saturating_sub(width), bottom];
        rows.retain(|row| last_filled(row).is_some());
        rows.iter_mut().for_each(|row| row.1 = row.1[left..width.min(row.1.len())].to_vec());
        return Some((rows, margin));
    }
    let fits = |rows: &[Row], is_cell: fn(&&str) -> bool| {
        let is_row = |row: &Row| row.1.len() == rows[0].1.len() && row.1.iter().all(is_cell);
        rows.len() > 1 && rows[0].1.len() > 2 && rows.iter().all(is_row)
    };
    let words = rows(&|text| text.split_whitespace().collect());
    // The original's digits may be spaced in any way.
    let digits = rows(&|text| text.matches(|glyph| glyph != ' ' && glyph != '\t').collect());
    let are_digits = fits(&digits, |it| it.parse::<u8>().is_ok()) && !lines[0].text.contains('0');
    Some((if fits(&words, is_one_cell) { words } else { are_digits.then_some(digits)? }, [0; 4]))
}

/// Whether a word is a character or a number, and not a run of walls such as `111` or `00`.
fn is_one_cell(word: &&str) -> bool {
    let is_short = word.contains(['.', '-']) || word.len() < 3 || *word == "255";
    word.chars().count() == 1 || (is_short && word.parse::<f32>().is_ok())
}

/// Takes in the lines of `text` that hold just a space for each cell, as rows of floor.
fn split_glyphs<'a>(
    mut lines: Vec<Line<'a>>,
    text: &'a str,
    indent: usize,
) -> Result<(Vec<Row<'a>>, Margin), BadMap> {
    // An emoji's variation selector takes no room.
    let glyphs = |line: &Line<'a>| line.text.matches(|glyph| glyph != '\u{fe0f}');
    let inked = lines.iter().map(|line| glyphs(line).count()).max().unwrap_or(0);
    // Spaces at the end are stray, unless most rows have them.
    let mut widths: Vec<_> = lines.iter().map(|line| glyphs(line).count() + line.spaces).collect();
    widths.sort();
    let width = widths[(widths.len() - 1) / 2].max(inked);
    let (first, last) = (lines[0].number, lines[lines.len() - 1].number);
    let open = Line::all(text).filter(|line| line.text.is_empty() && line.spaces == indent + width);
    let open: Vec<Line> = open.take(Cell::LONGEST_SIDE as usize).collect();
    let is_open = |number: &usize| open.iter().any(|line| line.number == *number);
    let top = (1..first).rev().take_while(is_open).count();
    let bottom = (last + 1..).take_while(is_open).count();
    // Where cells are spaced and the floor is a space too, only the columns tell the cells.
    let is_off = |line, pitch| glyphs(line).enumerate().any(|(x, it)| x % pitch > 0 && it != BLANK);
    let slips = |pitch| lines.iter().filter(move |line| is_off(line, pitch));
    let is_wide = lines.len() > 1 && lines.iter().any(|it| it.text.split_whitespace().count() > 2);
    let fits = |&it: &usize| !is_off(&lines[0], it) && 4 * slips(it).count() <= lines.len();
    let pitch = (2..=4).rev().filter(|_| is_wide).find(fits).unwrap_or(1);
    if let Some(line) = slips(pitch).next() {
        return Err(line.fault("the cells are not spaced as in the other rows"));
    }
    lines.extend(open.iter().filter(|line| (first..last).contains(&line.number)));
    lines.sort_by_key(|line| line.number);
    let rows = lines.iter().map(|line| (*line, glyphs(line).step_by(pitch).collect())).collect();
    Ok((rows, [indent / pitch, top, (width - inked) / pitch, bottom]))
}

/// Refuses the slips that would make it another maze, and returns the longest row's length.
fn check_rows(rows: &[Row], notes: &mut Vec<String>) -> Result<usize, BadMap> {
    let lengths = tally(rows.iter().map(|row| row.1.len()));
    let (usual, width) = (lengths[0].0, lengths.iter().map(|it| it.0).max().unwrap_or(0));
    let has = |symbol| rows.iter().any(|row| row.1.contains(&symbol));
    // Editors drop trailing spaces, so a row may be short if floor is written that way.
    let has_blanks = has(BLANK) || rows.iter().all(|(line, row)| row.len() + line.spaces >= width);
    let is_drawn = has(".") || has("#") || has("*");
    let is_one_off = matches!(lengths[..], [(3.., 2..), (_, 1)]);
    for (line, symbols) in rows {
        check_characters(line, &symbols.concat())?;
        if symbols.len() != usual && !has_blanks && !is_drawn {
            return Err(line.fault(format!("{} cells, but a row has {usual}", symbols.len())));
        } else if is_one_off && symbols.len() > usual && symbols.last() == rows[0].1.last() {
            return Err(line.fault("this row is longer than all others; is there a stray space?"));
        }
    }
    let short = rows.iter().find(|row| !has_blanks && (1..width).contains(&row.1.len()));
    notes.extend(short.map(|row| format!("line {} is taken to end in floor", row.0.number)));
    Ok(width)
}

/// Whether `margin` would join openings that are not just the doors of an outer wall. Otherwise it
/// is an indent or stray spaces, and taking it away changes nothing.
fn is_margin_floor(drawing: &Drawing, margin: Margin) -> bool {
    let (right, bottom) = (drawing.terrain.width() - 1, drawing.terrain.height() - 1);
    let touches = |cell: &Cell| {
        let is_on_side = [cell.x == 0, cell.y == 0, cell.x == right, cell.y == bottom];
        (0..4).any(|side| is_on_side[side] && margin[side] > 0)
    };
    let joined = drawing.openings().iter().filter(|run| run.iter().any(touches)).count();
    let beside = || edge(&drawing.terrain).filter(touches);
    let is_open = 4 * beside().filter(|&cell| drawing.is_floor(cell)).count() > beside().count();
    joined > 1 && is_open && (joined > 2 || drawing.enclosure() < 0.75)
}

/// A blank line could be a row of floor, unless the grid is walled all down one side. Between two
/// outer walls it parts two mazes.
fn check_blank_lines(drawing: &Drawing) -> Result<Option<String>, BadMap> {
    let (lines, width) = (&drawing.lines, drawing.terrain.width());
    let gaps: Vec<usize> = (1..lines.len()).filter(|&y| lines[y] > lines[y - 1] + 1).collect();
    let is_double_spaced = gaps.len() > 1 && gaps.len() + 1 == lines.len();
    let Some(&y) = gaps.first().filter(|_| !is_double_spaced) else { return Ok(None) };
    let is_open = |x| (0..lines.len()).any(|y| drawing.is_floor(Cell::new(x, y as i32)));
    let is_wall = |y| (0..width).filter(|&x| drawing.is_floor(Cell::new(x, y as i32))).count() < 2;
    let line = lines[y - 1] + 1;
    let cause = if is_wall(y - 1) && is_wall(y) && y.min(lines.len() - y) > 2 {
        "this line parts two mazes; expected one"
    } else if is_open(0) && is_open(width - 1) {
        "a blank line could be floor; delete it, or fill it with dots"
    } else {
        return Ok(Some(format!("line {line} is blank, and is not read as a row")));
    };
    Err(BadMap { line: Some(line), ..BadMap::new(cause) })
}
