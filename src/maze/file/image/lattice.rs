//! Fits a lattice to the bands between an image's edges.
//!
//! Its strips are all alike, for thick cells, or are thin and wide by turns, for thin walls. A band
//! spans several strips where no edge parts them.

use std::ops::Range;

/// With fewer bands than this, any picture fits some lattice roughly.
const FEWEST_FOR_A_ROUGH_FIT: usize = 11;

/// A column or a row of cells.
#[derive(Clone)]
pub struct Strip {
    pub pixels: Range<i32>,
    /// At most two thirds as wide as its neighbours.
    pub is_thin: bool,
}

/// The columns and the rows.
pub type Lattice = [Vec<Strip>; 2];

/// The widths of a thin and of a wide strip.
#[derive(Clone, Copy)]
struct Pitch([f32; 2]);

/// The lattice with the largest cells, unless those are single pixels.
pub fn fit(bands: &[Vec<usize>; 2]) -> Option<Lattice> {
    if bands.iter().any(|bands| bands.len() < 3) {
        return None;
    }
    let is_exact = bands[0].len() + bands[1].len() < FEWEST_FOR_A_ROUGH_FIT;
    // The outer wall is often thicker or thinner than the others.
    let [across, down] = bands.each_ref().map(|bands| match is_exact {
        true => &bands[..],
        false => &bands[1..bands.len() - 1],
    });
    let square = Pitch::likely(&[across, down].concat(), is_exact).into_iter().find_map(|pitch| {
        Some([pitch.strips(&bands[0], is_exact)?, pitch.strips(&bands[1], is_exact)?])
    });
    let alone = |inner, bands: &[usize]| {
        Pitch::likely(inner, false).into_iter().find_map(|pitch| pitch.strips(bands, false))
    };
    let oblong = || Some([alone(across, &bands[0])?, alone(down, &bands[1])?]);
    square.or_else(|| oblong().filter(|_| !is_exact))
}

impl Pitch {
    /// Thin walls, and then thick cells.
    fn likely(bands: &[usize], is_exact: bool) -> Vec<Self> {
        let narrowest = |above: usize, has_slack: bool| {
            let least = bands.iter().copied().filter(|&band| band > above).min()?;
            let most = least + if has_slack && !is_exact { (least / 4).max(1) } else { 0 };
            let alike = Vec::from_iter(bands.iter().filter(|band| (least..=most).contains(band)));
            Some((alike.iter().copied().sum::<usize>() as f32 / alike.len() as f32, most))
        };
        let has_pixels = bands.contains(&1);
        let has_slack = !has_pixels || !bands.iter().any(|band| (3..5).contains(band));
        let has_slack = has_slack && bands.iter().any(|&band| band > 2);
        let Some((thin, most)) = narrowest(0, has_slack) else { return Vec::new() };
        let wide =
            narrowest(most, has_slack).filter(|_| !is_exact || (!has_pixels && bands.len() > 7));
        let thick = (!has_pixels).then_some(Self([thin; 2]));
        wide.map(|(wide, _)| Self([thin, wide])).into_iter().chain(thick).collect()
    }

    fn strips(self, bands: &[usize], is_exact: bool) -> Option<Vec<Strip>> {
        [0, 1].into_iter().find_map(|phase| self.strips_from(phase, bands, is_exact))
    }

    /// The strips, if the first band ends with a thin one (`phase` 0) or a wide one (1).
    fn strips_from(self, mut phase: usize, bands: &[usize], is_exact: bool) -> Option<Vec<Strip>> {
        let (mut strips, mut left, mut is_rough) = (Vec::new(), 0, false);
        for (index, &band) in bands.iter().enumerate() {
            let is_outer = index == 0 || index == bands.len() - 1;
            let (count, error) = match self.span(band as f32, phase) {
                Some((_, error)) if is_exact && error > 0.0 => return None,
                Some(span) => span,
                None if is_outer && !is_exact => (1, 0.0),
                None => return None,
            };
            is_rough |= error > 0.0;
            let first = if index == 0 { phase + count - 1 } else { phase };
            let edge = |k| {
                left + (band as f32 * self.sum(first, k) / self.sum(first, count)).round() as i32
            };
            let is_thin = |k: usize| 1.5 * self.0[(first + k) % 2] <= self.0[1];
            let ends = (1..count).map(edge).chain([left + band as i32]);
            let strip = |(k, end)| Strip { pixels: edge(k)..end, is_thin: is_thin(k) };
            strips.extend(ends.enumerate().map(strip));
            (left, phase) = (left + band as i32, (first + count) % 2);
        }
        // The end of a pen's stroke may stick out of the outer wall.
        let is_sliver =
            |strip: &Strip| !strip.is_thin && strip.pixels.len() as f32 * 3.0 < self.0[1];
        strips.retain(|strip| self.0[0] == self.0[1] || !is_sliver(strip));
        // Any band is roughly a multiple of a small enough strip.
        let is_coarse = self.0[1] >= 3.0 * self.0[0].max(2.0);
        (!is_rough || is_coarse || 2 * strips.len() <= 3 * bands.len()).then_some(strips)
    }

    /// How many strips make `band`, and by how many pixels they miss it.
    fn span(self, band: f32, phase: usize) -> Option<(usize, f32)> {
        let counts = (1..).take_while(|&count| self.sum(phase, count - 1) < band);
        let errors = counts.map(|count| (count, (self.sum(phase, count) - band).abs()));
        let (count, error) = errors.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let width = self.0[if count > 1 { 1 } else { phase }];
        let least = if self.0[0] < 2.0 && self.0[1] < 4.0 { 0.0 } else { 1.25 };
        (error <= (width / 5.0).max(least)).then_some((count, error))
    }

    fn sum(self, phase: usize, count: usize) -> f32 {
        (count / 2) as f32 * (self.0[0] + self.0[1]) + (count % 2) as f32 * self.0[phase % 2]
    }
}
