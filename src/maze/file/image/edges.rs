//! Where wall meets floor in an image, projected on each axis.

use crate::maze::geometry::{Cell, Grid};

pub struct Edges {
    /// By axis and position: the pixels that turn to floor there, and those that turn to wall.
    profiles: [Vec<[Turns; 2]>; 2],
    /// The least length that is common for a run of floor, and of wall.
    usual_runs: [usize; 2],
}

/// The pixels of one column or row at which an edge lies.
#[derive(Clone, Copy, Default)]
struct Turns {
    count: usize,
    /// The most in a line. That is long at a wall's side, and short at its end.
    longest: usize,
    /// Where the latest line ends, and its length.
    line: (i32, usize),
}

impl Turns {
    fn add(&mut self, at: i32) {
        let (last, length) = self.line;
        self.line = (at, if at == last + 1 { length + 1 } else { 1 });
        self.longest = self.longest.max(self.line.1);
        self.count += 1;
    }
}

impl Edges {
    pub fn of(walls: &Grid<bool>) -> Self {
        let sides = [walls.width(), walls.height()];
        let mut runs = [0, 1].map(|_| vec![0_u32; sides[0].max(sides[1]) as usize]);
        let profiles = [0, 1].map(|axis| {
            let mut profile = vec![[Turns::default(); 2]; sides[axis] as usize];
            for y in 0..sides[1 - axis] {
                let at = |x| walls[if axis == 0 { Cell::new(x, y) } else { Cell::new(y, x) }];
                let mut last = 0;
                for x in (1..sides[axis]).filter(|&x| at(x) != at(x - 1)) {
                    profile[x as usize][usize::from(at(x))].add(y);
                    runs[usize::from(!at(x))][(x - last) as usize] += u32::from(last > 0);
                    last = x;
                }
            }
            profile
        });
        let least_common = |counts: Vec<u32>| {
            let most = counts.iter().max()?;
            counts.iter().position(|count| 3 * count >= *most)
        };
        Self { profiles, usual_runs: runs.map(|counts| least_common(counts).unwrap_or(0)) }
    }

    /// Whether walls and floor are both so fine that a pixel could be a cell.
    pub fn is_fine(&self) -> bool {
        self.usual_runs.iter().all(|&run| run < 3)
    }

    /// Whether some of `bands` are slivers beside the walls, as a blurred edge leaves them.
    pub fn is_frayed(&self, bands: &[Vec<usize>; 2]) -> bool {
        let is_sliver =
            |&band: &usize| band < 3 && self.usual_runs.iter().all(|&run| run > 2 * band);
        bands.iter().flatten().any(is_sliver)
    }

    /// The widths of the bands between edges, along each axis.
    pub fn exact_bands(&self) -> [Vec<usize>; 2] {
        self.profiles.each_ref().map(|profile| {
            bands(
                (0..profile.len())
                    .filter(|&x| profile[x].iter().any(|turns| turns.count > 0))
                    .collect(),
                profile.len(),
            )
        })
    }

    /// The same between the strong edges alone, by non-maximum suppression, for a picture that was
    /// resized or drawn with a soft pen. There are none if much lies between those edges.
    pub fn blurred_bands(&self) -> Option<[Vec<usize>; 2]> {
        let [floor, wall] = self.usual_runs;
        let (blur, thinnest) = (((floor + wall) / 5).max(1), floor.min(wall));
        let are_alike = 2 * floor.max(wall) < 3 * thinnest;
        let is_side = |turns: Turns| {
            2 * turns.longest > floor.max(wall) && (are_alike || turns.longest > thinnest + 1)
        };
        let [across, down] = self.profiles.each_ref().map(|profile| {
            let mut peaks = Vec::from_iter((0..profile.len()).flat_map(|x| [(x, 0), (x, 1)]));
            peaks.retain(|&(x, turn)| profile[x][turn].count > 0);
            peaks.sort_by_key(|&(x, turn)| std::cmp::Reverse(profile[x][turn].count));
            let (mut kept, mut stray) = (Vec::<(usize, usize)>::new(), 0);
            for &(x, turn) in &peaks {
                let is_part_of = |&(other, its_turn): &(usize, usize)| match turn == its_turn {
                    true => x.abs_diff(other) <= blur,
                    false => 2 * x.abs_diff(other) < thinnest,
                };
                match kept.iter().any(is_part_of) {
                    true => {}
                    false if is_side(profile[x][turn]) => kept.push((x, turn)),
                    false => stray += profile[x][turn].count,
                }
            }
            let is_tidy = 6 * stray <= profile.iter().flatten().map(|turns| turns.count).sum();
            is_tidy.then(|| bands(kept.iter().map(|peak| peak.0).collect(), profile.len()))
        });
        Some([across?, down?]).filter(|_| !self.is_fine())
    }
}

fn bands(mut cuts: Vec<usize>, length: usize) -> Vec<usize> {
    cuts.extend([0, length]);
    cuts.sort();
    cuts.dedup();
    cuts.windows(2).map(|two| two[1] - two[0]).collect()
}
