//! Delta encoding in Base64 VLQ, as source maps have it. Most of the page's numbers take one letter.

use serde::Serialize;

const LETTERS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Numbers, each stored as its difference from the one before.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Deltas {
    text: String,
    #[serde(skip)]
    last: i64,
}

impl Deltas {
    pub fn push(&mut self, number: i64) {
        let difference = number.saturating_sub(std::mem::replace(&mut self.last, number));
        // The lowest bit is the sign. A letter holds five bits, and a sixth says that more follow.
        let mut rest = difference.unsigned_abs() << 1 | u64::from(difference < 0);
        while rest >= 32 {
            self.text.push(LETTERS[32 + (rest % 32) as usize].into());
            rest /= 32;
        }
        self.text.push(LETTERS[rest as usize].into());
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }
}

impl FromIterator<i64> for Deltas {
    fn from_iter<I: IntoIterator<Item = i64>>(numbers: I) -> Self {
        let mut deltas = Self::default();
        numbers.into_iter().for_each(|number| deltas.push(number));
        deltas
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn differences_are_written_as_in_a_source_map() {
        assert_eq!(
            Deltas::from_iter([0, 1, 0, 16, -107]).text,
            ["A", "C", "D", "gB", "3H"].concat()
        );
    }
}
