//! The report's charts, as SVG.
//!
//! Places are in percent and sizes in pixels, so a chart takes any width and its labels keep their
//! size. A plotting library draws at one width, which a phone shrinks until it cannot be read.

/// A point, and the class in `report.css` that draws it.
pub(super) type Dot = (f64, f64, &'static str);

/// One of a chart's two scales, with a little room round its values.
struct Scale {
    low: f64,
    high: f64,
}

impl Scale {
    /// It holds zero and spans a few units, so that noise does not look like an effect.
    fn around(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = values.fold((0.0, 0.0), |(low, high), it| (it.min(low), it.max(high)));
        let margin = f64::max(0.06 * (high - low), 2.0 - (high - low));
        Self { low: low - margin, high: high + margin }
    }

    fn percent(&self, value: f64) -> f64 {
        100.0 * (value - self.low) / (self.high - self.low)
    }

    /// At most six multiples of a round step.
    fn ticks(&self) -> impl Iterator<Item = f64> {
        let steps = (0..15).flat_map(|power| [1.0, 2.0, 5.0].map(|it| it * 10_f64.powi(power)));
        let step =
            steps.into_iter().find(|step| self.high - self.low < 6.0 * step).unwrap_or(f64::MAX);
        let multiples = (self.low / step).ceil() as i64..=(self.high / step).floor() as i64;
        multiples.map(move |multiple| multiple as f64 * step)
    }
}

/// `dots` whose height is the change in `up`, in percent.
pub(super) fn scatter(dots: &[Dot], across: &str, up: &str) -> String {
    let x_scale = Scale::around(dots.iter().map(|dot| dot.0));
    let y_scale = Scale::around(dots.iter().map(|dot| dot.1));
    let left = |x| format!("'{:.1}%'", x_scale.percent(x));
    let top = |y| format!("'{:.1}%'", 100.0 - y_scale.percent(y));
    let class = |tick| if tick == 0.0 { "zero" } else { "grid" };
    let mut svg = String::new();
    for tick in x_scale.ticks() {
        let (x, class) = (left(tick), class(tick));
        svg += &format!("<line class={class} x1={x} x2={x} y2='100%' />");
        svg += &format!("<text x={x} y='100%' dy=18 text-anchor=middle>{tick}</text>");
    }
    for tick in y_scale.ticks() {
        let (y, class) = (top(tick), class(tick));
        svg += &format!("<line class={class} y1={y} y2={y} x2='100%' />");
        svg += &format!("<text y={y} dx=-6 dy=5 text-anchor=end>{tick}%</text>");
    }
    for &(x, y, class) in dots {
        svg += &format!("<circle class={class} cx={} cy={} r=4.5 />", left(x), top(y));
    }
    format!(
        "<figure><p>the change in {up}<svg role=img aria-label='{up} by {across}'>{svg}</svg><figcaption>{across}</figcaption></figure>"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_few_and_hold_zero() {
        let ticks =
            |values: &[f64]| Scale::around(values.iter().copied()).ticks().collect::<Vec<_>>();
        assert_eq!(ticks(&[-12.0, 31.0]), [-10.0, 0.0, 10.0, 20.0, 30.0]);
        assert_eq!(ticks(&[0.0]), [-2.0, -1.0, 0.0, 1.0, 2.0]);
        assert_eq!(ticks(&[700.0, 1900.0]), [0.0, 500.0, 1000.0, 1500.0, 2000.0]);
    }
}
