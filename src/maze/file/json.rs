//! An array of rows in JSON, alone or in an object that may name the ends.

use serde_json::Value;

use super::drawing::{Attempt, BadMap, Drawing, End, check_size, quoted};
use super::ends::ENDS;
use super::symbols::{self, or_blank};
use crate::maze::geometry::{Cell, Grid};

/// How the names of the start and of the exit may begin.
const END_NAMES: [&[&str]; 2] =
    [&["start", "entr", "source", "begin"], &["end", "exit", "goal", "finish", "target", "dest"]];

/// Returns `None` if `text` is no JSON. It may still be an array in some other language.
pub fn read(text: &str, wall: Option<&str>) -> Attempt {
    let rest = text.trim_start().strip_prefix(['[', '{'])?;
    match serde_json::from_str(text) {
        Ok(json) => Some(read_value(&json, wall)),
        Err(error) if error.is_eof() || rest.lines().take(2).any(|line| line.contains("\":")) => {
            Some(Err(BadMap::new(format!("this is not valid JSON: {error}"))))
        }
        Err(_) => None,
    }
}

fn read_value(json: &Value, wall: Option<&str>) -> Result<Drawing, BadMap> {
    let fields = fields(String::new(), json);
    let grids = fields.iter().filter_map(|(name, value)| Some((name, rows(value)?)));
    let mut grids: Vec<_> = grids.collect();
    let is_named = |name: &str| ["maze", "grid", "map"].iter().any(|word| name.ends_with(word));
    if grids.iter().any(|(name, _)| is_named(name)) {
        grids.retain(|(name, _)| is_named(name));
    }
    let rows = match &grids[..] {
        [(_, rows)] => rows,
        [] => return Err(BadMap::new("the JSON has no rows of numbers, booleans or strings")),
        _ => {
            let names = quoted(grids.iter().map(|(name, _)| name.trim_start_matches('.')));
            return Err(BadMap::new(format!("each of {names} could be the maze; expected one")));
        }
    };
    let width = rows[0].len();
    check_size(width, rows.len())?;
    if let Some(y) = rows.iter().position(|row| row.len() != width) {
        let cause = format!("row {} has {} cells, but the first has {width}", y + 1, rows[y].len());
        return Err(BadMap::new(cause));
    }
    let cells = rows.iter().flatten().map(|cell| or_blank(cell)).collect();
    let grid = Grid::from_rows(width as i32, rows.len() as i32, cells);
    let mut drawing = symbols::read(&grid, Vec::new(), wall)?;
    name_ends(&mut drawing, END_NAMES.map(|names| position(&fields, names)));
    Ok(drawing)
}

/// Each value within objects that is no object itself, with its path in lower case.
fn fields(path: String, json: &Value) -> Vec<(String, &Value)> {
    let Value::Object(object) = json else { return vec![(path, json)] };
    let inner =
        |(name, value): (&String, _)| fields(format!("{path}.{:.40}", name.to_lowercase()), value);
    object.iter().flat_map(inner).collect()
}

/// The symbols of an array of rows. Pairs are positions, so a row has more than two.
fn rows(json: &Value) -> Option<Vec<Vec<String>>> {
    let symbol = |cell: &Value| match cell {
        Value::String(text) => Some(text.clone()),
        Value::Null => Some(String::new()),
        Value::Number(number) => Some(number.as_f64()?.to_string()),
        Value::Bool(is_set) => Some(is_set.to_string()),
        _ => None,
    };
    let cells = |row: &Value| row.as_array()?.iter().map(symbol).collect();
    let row = |row: &Value| match row {
        Value::String(text) => Some(text.chars().map(String::from).collect()),
        Value::Object(wrapper) if wrapper.len() == 1 => cells(wrapper.values().next()?),
        _ => cells(row),
    };
    let rows: Vec<Vec<String>> = json.as_array()?.iter().map(row).collect::<Option<_>>()?;
    (rows.first()?.len() > 2).then_some(rows)
}

/// The position in the fields whose names begin with one of `names`: first as x and y, then as row
/// and column. The two are the same if the fields say which number is which.
fn position(fields: &[(String, &Value)], names: &[&str]) -> Option<[Cell; 2]> {
    let is_named = |path: &str| names.iter().any(|name| path.contains(&format!(".{name}")));
    let named = || fields.iter().filter(|(path, _)| is_named(path));
    let number = |json: &Value| {
        let number = json.as_f64().or_else(|| json.as_str()?.parse().ok())?;
        Some(i32::from(number as i16)).filter(|_| number.fract() == 0.0)
    };
    let ending = |word| number(named().find(|(path, _)| path.ends_with(word))?.1);
    let (x, y) =
        (ending("x").or(ending("col")).or(ending("column")), ending("y").or(ending("row")));
    if let (Some(x), Some(y)) = (x, y) {
        return Some([Cell::new(x, y); 2]);
    }
    let [a, b] = &named().find_map(|(_, json)| json.as_array())?[..] else { return None };
    Some([Cell::new(number(a)?, number(b)?), Cell::new(number(b)?, number(a)?)])
}

/// Takes the order of the numbers that puts the ends on floor. If both do, and just one puts them
/// in dead ends or openings, that is taken with a note. Otherwise the user is asked.
fn name_ends(drawing: &mut Drawing, positions: [Option<[Cell; 2]>; 2]) {
    let ways = |cell: Cell| cell.neighbours().iter().filter(|&&it| drawing.is_floor(it)).count();
    let cells = |order: usize| positions.iter().flatten().map(move |position| position[order]);
    let on_floor = [0, 1].map(|order| cells(order).all(|cell| drawing.is_floor(cell)));
    let at_rest = [0, 1].map(|order| cells(order).all(|cell| ways(cell) < 2));
    for (index, position) in positions.into_iter().enumerate() {
        let Some(cells @ [Cell { x, y }, swapped]) = position else { continue };
        let (end, flag) = ENDS[index];
        let doubt = format!("[{x}, {y}] could be x and y, or row and column");
        drawing.ends[index] = if on_floor != [true; 2] || cells[0] == swapped {
            End::Given(vec![cells[usize::from(on_floor[1])]])
        } else if at_rest[0] != at_rest[1] {
            let cell = cells[usize::from(at_rest[1])];
            End::Assumed(vec![cell], format!("the dead end {cell}, though {doubt}"))
        } else {
            End::Refused(format!("the {end} {doubt}; choose {flag} {x},{y} or {flag} {y},{x}"))
        };
    }
}
