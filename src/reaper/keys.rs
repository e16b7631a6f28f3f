//! Sets of keys, as one bit a letter.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// A key or its door: 0 for `a` and `A`, up to 25.
pub type Letter = usize;

pub const LETTERS: usize = 26;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Keys(u32);

impl Keys {
    pub const NONE: Self = Self(0);

    pub fn only(letter: Letter) -> Self {
        Self(1 << letter)
    }

    pub fn has(self, letter: Letter) -> bool {
        self.covers(Self::only(letter))
    }

    pub fn covers(self, other: Self) -> bool {
        (other - self).is_empty()
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn first(self) -> Option<Letter> {
        (!self.is_empty()).then(|| self.0.trailing_zeros() as Letter)
    }

    pub fn letters(mut self) -> impl Iterator<Item = Letter> {
        std::iter::from_fn(move || self.first().inspect(|_| self.0 &= self.0 - 1))
    }
}

/// How a puzzle writes the key of `letter`.
pub fn key_name(letter: Letter) -> char {
    char::from(b'a' + letter as u8)
}

/// How a puzzle writes the door of `letter`.
pub fn door_name(letter: Letter) -> char {
    key_name(letter).to_ascii_uppercase()
}

impl BitOr for Keys {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Keys {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Keys {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Keys {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<Letter> for Keys {
    fn from_iter<I: IntoIterator<Item = Letter>>(letters: I) -> Self {
        letters.into_iter().map(Self::only).collect()
    }
}

/// The union.
impl FromIterator<Keys> for Keys {
    fn from_iter<I: IntoIterator<Item = Keys>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}
