//! Tables for the terminal.

const GAP: usize = 3;

/// `rows` as lines of columns, each as wide as its widest cell. The first column is flush left, and
/// the others are flush right.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let pad = |(column, cell): (usize, &String)| match column {
        0 => format!("{cell:<0$}", width(0)),
        _ => format!("{cell:>0$}", GAP + width(column)),
    };
    let line = |row: &Vec<String>| row.iter().enumerate().map(pad).collect::<String>();
    rows.iter().map(|row| line(row).trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

/// A row of a `label` and its `cells`.
pub fn row(label: &str, cells: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    [label.to_owned()].into_iter().chain(cells.into_iter().map(|cell| cell.to_string())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_column_is_as_wide_as_its_widest_cell() {
        let rows = [row("", ["a", "b"]), row("÷ 2", [1000, 7]), row("x", [""])];
        assert_eq!(aligned(&rows), "         a   b\n÷ 2   1000   7\nx");
    }
}
