//! Sorts an image's pixels into dark, light and coloured.

use image::{Rgba, RgbaImage};

use crate::maze::geometry::Grid;

pub const HUES: [&str; 6] = ["red", "yellow", "green", "cyan", "blue", "magenta"];
/// The spread between a pixel's channels from which it counts as coloured.
const VIVID: u8 = 96;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Dark,
    Light,
    /// An index of [`HUES`].
    Coloured(u8),
}

pub struct Tones {
    pub pixels: Grid<Tone>,
    /// The brightness below which a pixel is dark, if many lie near it.
    pub close_threshold: Option<u8>,
}

/// Pixels by brightness, from 0 to 255.
type Histogram = [u64; 256];

impl Tones {
    pub fn of(image: &RgbaImage) -> Self {
        // The last is for the pixels without a hue.
        let mut histograms = [[0; 256]; HUES.len() + 1];
        for (brightness, hue) in image.pixels().map(measure) {
            histograms[hue.map_or(HUES.len(), usize::from)][usize::from(brightness)] += 1;
        }
        let (mut pool, mut is_pooled) = (histograms[HUES.len()], [false; HUES.len()]);
        let mut hues = Vec::from_iter((0..HUES.len()).map(|h| (histograms[h].iter().sum(), h)));
        hues.sort();
        // A hue that far outnumbers the dark or the light pixels is itself the wall or the floor.
        for (count, hue) in hues.into_iter().rev().take(2) {
            let split = Split::of(&pool);
            let outnumbered = match split.contrast {
                ..16.0 => 0,
                ..64.0 => split.smaller,
                _ => 8 * split.smaller,
            };
            if outnumbered < count {
                pool.iter_mut().zip(histograms[hue]).for_each(|(sum, more)| *sum += more);
                is_pooled[hue] = true;
            }
        }
        let (split, count) = (Split::of(&pool), |part: &[u64]| part.iter().sum::<u64>());
        let is_stark =
            count(&pool[96..160]) == 0 && count(&pool[..96]).min(count(&pool[160..])) > 0;
        let threshold = if is_stark || split.contrast < 16.0 { 128 } else { split.threshold };
        let tone = |pixel| match measure(pixel) {
            (_, Some(hue)) if !is_pooled[usize::from(hue)] => Tone::Coloured(hue),
            (brightness, _) if usize::from(brightness) < threshold => Tone::Dark,
            _ => Tone::Light,
        };
        let reach = (split.contrast / 3.0) as usize;
        let near = &pool[threshold.saturating_sub(reach)..(threshold + reach).min(256)];
        let (width, height) = (image.width() as i32, image.height() as i32);
        Self {
            pixels: Grid::from_rows(width, height, image.pixels().map(tone).collect()),
            close_threshold: (!is_stark && 20 * count(near) > split.smaller)
                .then_some(threshold as u8),
        }
    }
}

/// The best way to part a histogram in two, by Otsu's method.
#[derive(Default)]
struct Split {
    /// Midway between the means of the two parts.
    threshold: usize,
    /// The distance between those means.
    contrast: f64,
    /// The pixels in the smaller part.
    smaller: u64,
}

impl Split {
    fn of(histogram: &Histogram) -> Self {
        let moments = |from: usize, to: usize| {
            let count: u64 = histogram[from..to].iter().sum();
            let sum: u64 = (from..to).map(|level| level as u64 * histogram[level]).sum();
            (count > 0).then(|| (count, sum as f64 / count as f64))
        };
        let splits = (1..256).filter_map(|at| {
            let ((darks, dark), (lights, light)) = moments(0, at).zip(moments(at, 256))?;
            let (threshold, contrast) = (dark.midpoint(light).ceil() as usize, light - dark);
            let variance = (darks * lights) as f64 * contrast * contrast;
            Some((variance, Self { threshold, contrast, smaller: darks.min(lights) }))
        });
        splits.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1).unwrap_or_default()
    }
}

/// A pixel's brightness on white paper, and its hue if it has one.
fn measure(&Rgba([red, green, blue, alpha]): &Rgba<u8>) -> (u8, Option<u8>) {
    let on_paper = |channel: u8| 255 - i32::from(255 - channel) * i32::from(alpha) / 255;
    let [red, green, blue] = [on_paper(red), on_paper(green), on_paper(blue)];
    let brightness = ((299 * red + 587 * green + 114 * blue) / 1000) as u8;
    let most = red.max(green).max(blue);
    let spread = most - red.min(green).min(blue);
    if spread < i32::from(VIVID) {
        return (brightness, None);
    }
    let degrees = match most {
        _ if most == red => 60 * (green - blue) / spread,
        _ if most == green => 120 + 60 * (blue - red) / spread,
        _ => 240 + 60 * (red - green) / spread,
    };
    let limits = [25, 75, 170, 200, 270, 330];
    let hue = limits.iter().position(|&limit| degrees.rem_euclid(360) < limit).unwrap_or(0);
    (brightness, Some(hue as u8))
}
