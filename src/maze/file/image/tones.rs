//! Sorts an image's pixels into dark, light and coloured.

use image::{DynamicImage, Rgba};

use crate::maze::geometry::Grid;

pub const HUES: [&str; 6] = ["red", "yellow", "green", "cyan", "blue", "magenta"];
/// The degrees at which each of those ends. Red begins again after the last.
const HUE_LIMITS: [i32; 6] = [25, 75, 170, 200, 270, 330];

/// A number is an index of [`HUES`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Dark,
    Light,
    Vivid(u8),
    Pale(u8),
}

pub struct Tones {
    pub pixels: Grid<Tone>,
    /// The brightness below which a pixel is dark, if many lie near it.
    pub close_threshold: Option<usize>,
}

/// Pixels by brightness, from 0 to 255.
type Histogram = [u64; 256];

impl Tones {
    /// Parts the pixels of the walls and the floor by brightness. The rest keep their hue.
    pub fn of(image: DynamicImage) -> Self {
        let image = image.into_rgba8();
        // What is transparent is white paper, unless all that is drawn is white too.
        let opaque = image.pixels().filter(|pixel| pixel[3] > 127).map(|pixel| measure(pixel, 255));
        let plain = opaque.filter(|(_, tone)| tone.is_none()).map(|(brightness, _)| brightness);
        let paper = if plain.min() > Some(200) { 0 } else { 255 };
        let (mut pool, mut vivid, mut pale) = ([0; 256], [[0; 256]; HUES.len()], [0; HUES.len()]);
        for pixel in image.pixels() {
            let (brightness, tone) = measure(pixel, paper);
            match tone {
                Some(Tone::Vivid(hue)) => vivid[usize::from(hue)][brightness] += 1,
                _ => pool[brightness] += 1,
            }
            if let Some(Tone::Pale(hue)) = tone {
                pale[usize::from(hue)] += 1;
            }
        }
        let count = |part: &[u64]| part.iter().sum::<u64>();
        let mut hues: Vec<usize> = (0..HUES.len()).collect();
        hues.sort_by_key(|&hue| count(&vivid[hue]));
        // A hue that far outnumbers the dark or the light pixels is itself the wall or the floor.
        let mut is_pooled = [false; HUES.len()];
        for hue in hues.into_iter().rev().take(2) {
            let split = Split::of(&pool);
            let outnumbered = match split.contrast {
                ..16.0 => 0,
                ..64.0 => split.smaller,
                _ => 8 * split.smaller,
            };
            if outnumbered < count(&vivid[hue]) {
                pool.iter_mut().zip(vivid[hue]).for_each(|(sum, more)| *sum += more);
                is_pooled[hue] = true;
            }
        }
        let split = Split::of(&pool);
        let [darks, greys, whites] = [0..96, 96..160, 160..256].map(|range| count(&pool[range]));
        let is_stark = greys == 0 && darks.min(whites) > 0;
        let threshold = if is_stark || split.contrast < 16.0 { 128 } else { split.threshold };
        // A pale hue that tints many of the light pixels is their colour, and no mark.
        let lights = count(&pool[128..]);
        let is_tint = |hue: usize| is_pooled[hue] || 4 * pale[hue] > lights;
        let tone = |pixel| match measure(pixel, paper) {
            (_, Some(tone @ Tone::Vivid(hue))) if !is_pooled[usize::from(hue)] => tone,
            (_, Some(tone @ Tone::Pale(hue))) if !is_tint(usize::from(hue)) => tone,
            (brightness, _) if brightness < threshold => Tone::Dark,
            _ => Tone::Light,
        };
        let reach = (split.contrast / 3.0) as usize;
        let near = &pool[threshold.saturating_sub(reach)..(threshold + reach).min(256)];
        let (width, height) = (image.width() as i32, image.height() as i32);
        Self {
            pixels: Grid::from_rows(width, height, image.pixels().map(tone).collect()),
            close_threshold: (!is_stark && 20 * count(near) > split.smaller).then_some(threshold),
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

/// A pixel's brightness on grey `paper`, and its colour if it has one. A dark pixel with little
/// colour has none, since a JPEG's marks bleed into the walls.
fn measure(&Rgba([red, green, blue, alpha]): &Rgba<u8>, paper: i32) -> (usize, Option<Tone>) {
    let on_paper = |channel: u8| paper + (i32::from(channel) - paper) * i32::from(alpha) / 255;
    let [red, green, blue] = [on_paper(red), on_paper(green), on_paper(blue)];
    let brightness = ((299 * red + 587 * green + 114 * blue) / 1000) as usize;
    let most = red.max(green).max(blue);
    let spread = most - red.min(green).min(blue);
    let tone = match spread {
        96.. => Tone::Vivid,
        40.. if brightness >= 128 => Tone::Pale,
        _ => return (brightness, None),
    };
    let degrees = match most {
        _ if most == red => 60 * (green - blue) / spread,
        _ if most == green => 120 + 60 * (blue - red) / spread,
        _ => 240 + 60 * (red - green) / spread,
    };
    let hue = HUE_LIMITS.iter().position(|&limit| degrees.rem_euclid(360) < limit).unwrap_or(0);
    (brightness, Some(tone(hue as u8)))
}
