//! Finds the columns and rows of cells in an image.
//!
//! Along each axis, walls begin at one phase of some period and end at another. The period is the
//! longest at which both kinds of edge have a strong Fourier coefficient. Where the two phases
//! differ, a period holds a wall's strip and a room's; where they agree, it is one thick cell.

use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::LazyLock;

use crate::maze::geometry::{Cell, Grid};

/// How nearly the edges must be in phase, from 0 to 1. Blur of an eighth of a period leaves 0.9.
const COHERENT: f64 = 0.85;
/// Periods are tried so closely that the last edge moves by a whole period in this many tries.
const STEPS: i32 = 16;
const ANGLES: usize = 1024;
/// Sines and cosines, of which a photograph needs a hundred million.
static CIRCLE: LazyLock<[(f64, f64); ANGLES]> =
    LazyLock::new(|| std::array::from_fn(|step| libm::sincos(TAU * step as f64 / ANGLES as f64)));

/// A column or a row of cells.
pub struct Strip {
    pub pixels: Range<i32>,
    /// At most two thirds as wide as its neighbours.
    pub is_thin: bool,
}

/// The columns and the rows.
pub type Lattice = [Vec<Strip>; 2];

/// Where wall meets floor in an image, projected on each axis.
pub struct Edges {
    profiles: [Profile; 2],
    /// How many runs of one tone there are of each length, along either axis.
    runs: Vec<u32>,
}

struct Profile {
    /// By position: how many pixels turn to floor there, and how many to wall.
    turns: Vec<[u32; 2]>,
    /// The positions at which any do.
    edges: Vec<usize>,
}

impl Edges {
    pub fn of(ink: &Grid<bool>) -> Self {
        let size = [ink.width(), ink.height()];
        let mut runs = vec![0; size[0].max(size[1]) as usize];
        let profiles = [0, 1].map(|axis| {
            let mut turns = vec![[0; 2]; size[axis] as usize];
            for y in 0..size[1 - axis] {
                let is_ink = |x| ink[if axis == 0 { Cell::new(x, y) } else { Cell::new(y, x) }];
                let mut last = 0;
                for x in (1..size[axis]).filter(|&x| is_ink(x) != is_ink(x - 1)) {
                    turns[x as usize][usize::from(is_ink(x))] += 1;
                    runs[(x - last) as usize] += 1;
                    last = x;
                }
            }
            Profile { edges: (0..turns.len()).filter(|&x| turns[x] != [0; 2]).collect(), turns }
        });
        Self { profiles, runs }
    }

    /// Whether the picture is so fine that a pixel could be a cell.
    pub fn is_fine(&self) -> bool {
        self.share_of_runs_under(4.0) > 0.67
    }

    fn share_of_runs_under(&self, length: f64) -> f64 {
        let short: u32 = self.runs.iter().take(length.ceil() as usize).sum();
        f64::from(short) / f64::from(self.runs.iter().sum::<u32>().max(1))
    }

    /// Returns `None` if no lattice fits but that of the pixels.
    pub fn lattice(&self) -> Option<Lattice> {
        let [across, down] = &self.profiles;
        let (size, periods) =
            ([across.turns.len(), down.turns.len()], [across.period(), down.period()]);
        let edges = [&across.edges[..], &down.edges].concat();
        let fit = |profile: &Profile, period: Option<f64>| {
            profile.strips(period?, self.share_of_runs_under(period? / 3.0) > 0.2)
        };
        // One axis may lack the edges that show the period. A few edges fit some period by chance.
        let shared = periods.into_iter().flatten().reduce(f64::min);
        let shared = shared.filter(|&period| edges.len() > 6 && period > 3.5);
        let oblong = periods.map(|period| period.filter(|_| edges.len() > 12));
        let mut fitted = [[shared; 2], oblong]
            .into_iter()
            .filter_map(|[x, y]| Some([fit(across, x)?, fit(down, y)?]));
        let divides_all = |side: &usize| edges.iter().chain(&size).all(|x| x % side == 0);
        let exact = || (2..size[0].min(size[1]) / 2).rev().find(divides_all);
        fitted.next().or_else(|| Some(squares(exact().filter(|_| !edges.is_empty())?, size)))
    }
}

/// Cells of `side` pixels each, over a picture of `size`.
pub fn squares(side: usize, size: [usize; 2]) -> Lattice {
    let strip = |x| Strip { pixels: x as i32..(x + side) as i32, is_thin: false };
    size.map(|length| (0..length).step_by(side).map(strip).collect())
}

impl Profile {
    /// How coherent the edges of one kind of `turn` are at `period`, and where in it they lie.
    fn phase(&self, turn: usize, period: f64) -> (f64, f64) {
        let (mut sines, mut cosines, mut total) = (0.0, 0.0, 0.0);
        let (circle, steps) = (&*CIRCLE, ANGLES as f64 / period);
        for &x in &self.edges {
            let weight = f64::from(self.turns[x][turn]).sqrt();
            let (sine, cosine) = circle[(x as f64 * steps + 0.5) as usize % ANGLES];
            sines += weight * sine;
            cosines += weight * cosine;
            total += weight;
        }
        (libm::hypot(sines, cosines) / total.max(1.0), libm::atan2(sines, cosines) / TAU * period)
    }

    fn coherence(&self, period: f64) -> f64 {
        self.phase(0, period).0.min(self.phase(1, period).0)
    }

    /// The top of the first peak of coherence, from long periods to short ones.
    fn period(&self) -> Option<f64> {
        let span = (self.edges.last()? - self.edges[0]) as f64;
        let periods = (0..STEPS * Cell::LONGEST_SIDE)
            .map(|step| span / (1.0 + f64::from(step) / f64::from(STEPS)));
        let tried = periods.take_while(|&period| period >= 2.0).map(|it| (it, self.coherence(it)));
        let peak = tried.skip_while(|it| it.1 < COHERENT).take_while(|it| it.1 >= COHERENT);
        peak.max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0)
    }

    /// Returns `None` if the edges do not have this `period`. Hairlines begin and end at nearly one
    /// phase, as thick cells do.
    fn strips(&self, period: f64, has_hairlines: bool) -> Option<Vec<Strip>> {
        let length = self.turns.len();
        let phases = [0, 1].map(|turn| self.phase(turn, period).1);
        let wall = (phases[0] - phases[1]).rem_euclid(period);
        let is_thick = 6.0 * wall.min(period - wall) < period && !has_hairlines;
        // Of the strip that each kind of turn ends.
        let widths = if is_thick { [period; 2] } else { [wall, period - wall] };
        let widest = widths[0].max(widths[1]);
        let (mut strips, mut left, mut at) = (Vec::new(), 0, phases[1] - 2.0 * period);
        let mut push = |right: usize, turn: usize| {
            let is_thin = 1.45 * widths[turn] <= widest;
            // A pen's stroke may stick out of the outer wall.
            if right > left && (is_thin || 3.0 * (right - left) as f64 > widest) {
                strips.push(Strip { pixels: left as i32..right as i32, is_thin });
            }
            left = left.max(right);
        };
        let (mut last_turn, strongest) = (0, *self.turns.iter().flatten().max()?);
        for turn in [0, 1].into_iter().cycle().take(2 * (length as f64 / period) as usize + 8) {
            at += widths[turn];
            // Each cut moves to the strongest edge near it, since resizing spaces them unevenly.
            let strength =
                |x: &usize| self.turns[*x][turn] + self.turns[*x][1 - turn] * u32::from(is_thick);
            let is_near = |x: &usize| {
                (*x as f64 - at).abs() < 0.5 + period / 6.0 && 50 * strength(x) > strongest
            };
            let edge = self.edges.iter().copied().filter(is_near).max_by_key(strength);
            // The outer wall may be thicker or thinner than the others, so there only an edge cuts.
            let is_inner = at.min(length as f64 - at) > 0.8 * widest;
            if let Some(right) = edge.or(is_inner.then(|| at.round() as usize)) {
                push(right, turn);
                last_turn = turn;
            }
        }
        push(length, 1 - last_turn);
        // Any edges are in phase at a period that is short enough.
        let is_shown = (2..=2 * self.edges.len() + 1).contains(&strips.len());
        (is_shown && self.coherence(period) >= COHERENT).then_some(strips)
    }
}
