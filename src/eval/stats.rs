//! Compares two candidates by their costs on the same mazes.

use rand::RngExt;

use crate::rng::seeded_rng;

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// A challenger's costs beside its rival's, on the mazes that both have played.
pub struct Paired(Vec<(f64, f64)>);

impl Paired {
    pub fn new(challenger: &[f64], rival: &[f64]) -> Self {
        Self(challenger.iter().copied().zip(rival.iter().copied()).collect())
    }

    /// The challenger's extra cost as a share of its rival's; below zero is a saving.
    pub fn change(&self) -> f64 {
        change(self.0.iter().copied())
    }

    /// Whether the challenger is ahead by more than this many standard errors. A tie never is.
    pub fn leads_by(&self, standard_errors: f64) -> bool {
        let leads = Vec::from_iter(self.0.iter().map(|(challenger, rival)| rival - challenger));
        let (lead, count) = (mean(&leads), leads.len() as f64);
        let squares: f64 = leads.iter().map(|each| (each - lead).powi(2)).sum();
        lead > standard_errors * (squares / (count * (count - 1.0).max(1.0))).sqrt()
    }

    /// A 95% confidence interval for the [`change`](Self::change). It is a bootstrap's, because
    /// one lost maze makes costs far from normal.
    pub fn interval(&self) -> [f64; 2] {
        const RESAMPLES: usize = 4000;
        let (mut rng, count) = (seeded_rng(0, "bootstrap"), self.0.len() as u32);
        let mut resample =
            |_| change((0..count).map(|_| self.0[rng.random_range(0..count) as usize]));
        let mut changes = Vec::from_iter((0..RESAMPLES).map(&mut resample));
        changes.sort_by(f64::total_cmp);
        [changes[RESAMPLES / 40], changes[RESAMPLES - 1 - RESAMPLES / 40]]
    }
}

fn change(pairs: impl Iterator<Item = (f64, f64)>) -> f64 {
    let (challenger, rival) =
        pairs.fold((0.0, 0.0), |sums, pair| (sums.0 + pair.0, sums.1 + pair.1));
    challenger / rival - 1.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairing_sees_a_small_lead_through_mazes_of_very_different_cost() {
        let paired = Paired::new(&[98.0, 997.0, 496.0], &[100.0, 1000.0, 500.0, 7.0]);
        assert_eq!(paired.change(), 1591.0 / 1600.0 - 1.0);
        assert!(paired.leads_by(5.1) && !paired.leads_by(5.3));
        assert!(!Paired::new(&[5.0, 6.0], &[5.0, 6.0]).leads_by(-1.0));
    }

    #[test]
    fn the_interval_holds_the_true_change_about_19_times_in_20() {
        let mut rng = seeded_rng(1, "coverage");
        let mut covers = |_: &i32| {
            let rival = Vec::from_iter((0..24).map(|_| rng.random_range(400.0..1600.0)));
            let noisy = |cost: &f64| cost * rng.random_range(0.85..1.05);
            let [low, high] =
                Paired::new(&Vec::from_iter(rival.iter().map(noisy)), &rival).interval();
            (low..high).contains(&-0.05)
        };
        let covered = (0..100).filter(&mut covers).count();
        assert!((88..=99).contains(&covered), "{covered}");
    }
}
