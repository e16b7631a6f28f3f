//! What each parameter does to the cost, measured by moving it away from the best values.

use std::collections::HashMap;

use rayon::prelude::*;

use super::Study;
use super::space::Axis;
use super::validation::Score;
use crate::eval::stats::{Paired, mean};
use crate::maze::pilot::{ParamSpec, Params};

/// Enough to show a change of a few percent.
pub const MAZES: usize = 8;
const VALUES: usize = 5;

/// One parameter's values, each with its extra cost as a share of the best's.
pub struct Sweep {
    pub spec: &'static ParamSpec,
    pub points: Vec<(f64, f64)>,
}

pub struct Sensitivity {
    /// The parameter that matters most comes first.
    pub sweeps: Vec<Sweep>,
    /// The extra cost for each pair of values of the first sweep (rows) and the second (columns).
    /// A pair that no file may hold has none. It is empty if only one parameter is free.
    pub grid: Vec<Vec<Option<f64>>>,
}

impl Sweep {
    /// The mean size of a change. Each is capped, so that one lost maze does not outweigh all else.
    fn weight(&self) -> f64 {
        mean(&Vec::from_iter(self.points.iter().map(|(_, change)| change.abs().min(0.5))))
    }
}

impl Sensitivity {
    pub fn measure(study: &Study, best: &Score) -> Self {
        let mut probe = Probe { study, best, known: HashMap::new() };
        let sweep = |axis: &Axis| {
            let values = values(axis, best.params());
            let changes =
                probe.changes(values.iter().map(|&value| with(best.params(), axis.spec, value)));
            let points = values.into_iter().zip(changes).filter_map(|(x, y)| Some((x, y?)));
            Sweep { spec: axis.spec, points: points.collect() }
        };
        let mut sweeps = Vec::from_iter(study.space.free().map(sweep));
        sweeps.sort_by(|a, b| b.weight().total_cmp(&a.weight()));

        let mut grid = Vec::new();
        if let [rows, columns, ..] = &sweeps[..] {
            for &(value, _) in &rows.points {
                let row = with(best.params(), rows.spec, value);
                grid.push(
                    probe.changes(columns.points.iter().map(|&(x, _)| with(row, columns.spec, x))),
                );
            }
        }
        Self { sweeps, grid }
    }
}

fn with(mut params: Params, spec: &ParamSpec, value: f64) -> Params {
    (spec.set)(&mut params, Some(value));
    params
}

/// The best value, and others: its neighbours if it is a small count, or else from all over the range.
fn values(axis: &Axis, best: Params) -> Vec<f64> {
    let (here, gaps) = ((axis.spec.get)(&best).unwrap_or(*axis.range.start()), (VALUES - 1) as f64);
    let (low, high) = axis.range.clone().into_inner();
    let (first, gap) = match axis.spec.is_whole && axis.span() < 5.0 * gaps {
        true => ((here - gaps / 2.0).min(high - gaps).max(low), 1.0),
        false => (low, axis.span() / gaps),
    };
    let value =
        |index| (axis.spec.get)(&axis.moved(best, first + gap * index as f64)).unwrap_or(here);
    let others = (0..VALUES).map(value).filter(|value| (value - here).abs() > gap / 3.0);
    let mut values = Vec::from_iter(others.chain([here]));
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}

/// Plays variants of the best parameters, each only once.
struct Probe<'a> {
    study: &'a Study,
    best: &'a Score,
    known: HashMap<String, Option<f64>>,
}

impl Probe<'_> {
    fn changes(&mut self, variants: impl Iterator<Item = Params>) -> Vec<Option<f64>> {
        let (evaluator, mazes) = (&self.study.evaluator, self.study.held_out_mazes());
        let play = |params: Params| {
            let costs = evaluator.costs(&evaluator.play(params, &mazes[..MAZES]));
            Paired::new(&costs, &self.best.costs).change()
        };
        let change = |params: &Params| match self.known.get(&params.to_toml()) {
            Some(&known) => known,
            None if *params == self.best.params() => Some(0.0),
            None => params.is_consistent().then(|| play(*params)),
        };
        let variants = Vec::from_iter(variants);
        let changes: Vec<_> = variants.par_iter().map(change).collect();
        self.known.extend(variants.iter().map(Params::to_toml).zip(changes.iter().copied()));
        changes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::tune::Space;
    use crate::eval::tune::tests::study;
    use crate::eval::tune::validation::Validation;

    #[test]
    fn the_press_counts_matter_most_and_their_grid_crosses_their_sweeps() {
        // A wide dead band or few counted rows lose mazes, and would rank high.
        let narrowed = ["dead_band=0..0.3", "rows_from=0..0.1"].map(Axis::parse_range);
        let space = Space::new(crate::maze::pilot::PilotKind::Drunk, &narrowed.map(Result::unwrap))
            .unwrap();
        let study = Study { space, ..study() };
        let Sensitivity { sweeps, grid } =
            Sensitivity::measure(&study, &Validation::of(study.start, &study).best);
        let mut names = [sweeps[0].spec.name, sweeps[1].spec.name];
        names.sort();
        assert_eq!(names, ["presses_per_cell", "presses_per_turn"]);
        assert_eq!(grid[2], Vec::from_iter(sweeps[1].points.iter().map(|&(_, y)| Some(y))));
        assert!(grid[2][2] == Some(0.0) && grid[4][4] > Some(0.2), "{grid:?}");
    }
}
