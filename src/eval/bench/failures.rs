//! Groups lost runs, so that a fault that strikes in every maze is shown once.

use std::collections::HashMap;

use super::{Entry, place};
use crate::eval::harness::RunReport;

/// The runs that were lost in the same way.
pub struct Failure<'a> {
    pub reason: &'a str,
    /// Each one's name, and where in it the run ended.
    pub mazes: Vec<(&'a str, String)>,
    /// From the first of them.
    pub stderr: &'a [String],
}

impl Entry {
    /// In the order in which they first occur.
    pub fn failures(&self) -> Vec<Failure<'_>> {
        let (mut failures, mut indices) = (Vec::new(), HashMap::new());
        for (row, report @ RunReport { reason, stderr, .. }) in
            self.results.iter().zip(&self.reports)
        {
            let Some(reason) = reason else { continue };
            let index = *indices.entry((reason, signature(stderr))).or_insert_with(|| {
                failures.push(Failure { reason, mazes: Vec::new(), stderr });
                failures.len() - 1
            });
            failures[index].mazes.push((&row.maze, place(report)));
        }
        failures
    }
}

/// The lines that name an error, or else the last one. Numbers are left out, since cells, ports
/// and process ids differ from run to run.
fn signature(stderr: &[String]) -> String {
    let names_an_error = |line: &&String| {
        ["error", "exception", "panic"].iter().any(|word| line.to_lowercase().contains(word))
    };
    let lines = stderr.iter().filter(names_an_error).chain(stderr.last());
    lines.flat_map(|line| line.chars()).filter(|c| c.is_alphabetic()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_tells_failures_apart_and_neither_the_log_nor_a_number_does() {
        let of = |stderr: &str| signature(&Vec::from_iter(stderr.lines().map(String::from)));
        assert_eq!(of("left\nKeyError: (3, 4)"), of("right\nright\nKeyError: (11, -1)"));
        assert_ne!(of("TypeError: x\nNode.js v20"), of("RangeError: y\nNode.js v20"));
        assert_ne!(of("no way on"), of("bad frame"));
    }
}
