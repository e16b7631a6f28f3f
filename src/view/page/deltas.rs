//! Delta encoding, which halves the page's lists of numbers.

use serde::Serialize;

/// Numbers, each stored as its difference from the one before.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Deltas {
    differences: Vec<i64>,
    #[serde(skip)]
    last: i64,
}

impl Deltas {
    pub fn push(&mut self, number: i64) {
        self.differences.push(number - std::mem::replace(&mut self.last, number));
    }

    pub fn is_empty(&self) -> bool {
        self.differences.is_empty()
    }
}

impl FromIterator<i64> for Deltas {
    fn from_iter<I: IntoIterator<Item = i64>>(numbers: I) -> Self {
        let mut deltas = Self::default();
        numbers.into_iter().for_each(|number| deltas.push(number));
        deltas
    }
}
