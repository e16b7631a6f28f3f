//! Pairs frames with keys: the forward algorithm on a hidden Markov model of the link.
//!
//! The hidden state is the index of the next key to arrive. A frame is drawn by that key, by a
//! later one if those between were dropped, or by the one before if that was repeated. Time is no
//! evidence, so a pause changes nothing, and a replay pairs them as the live run did. The rates of
//! the faults are learned on the way.

use std::ops::Index;

use crate::maze::geometry::Key;

/// A state that is less likely than this is forgotten.
const NEGLIGIBLE: f64 = 1e-10;
/// Bounds the time that a frame takes.
const MOST_STATES: usize = 1024;
const MOST_DROPS_IN_A_ROW: usize = 4;
/// The prior on a fault's rate: so many faults in so many keys. A link that has shown one fault is
/// likelier to show another kind.
const PRIOR_FAULTS: [f64; 2] = [0.002, 0.05];
const PRIOR_KEYS: f64 = 50.0;
/// The least chance, when new moves go out, that all keys before them have been answered.
const DRAINED: f64 = 1e-3;
const HIGHEST_RATE: f64 = 0.25;
/// A link's faults are known to hit moves. They may hit other bytes too, this much less often.
const IDLE_SHARE: f64 = 0.02;

/// A weight for each thing that a frame can show: one of the four moves, or none.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weights(pub [f64; 5]);

impl Weights {
    pub const EVEN: Self = Self([1.0; 5]);
    pub const ACTIONS: [Option<Key>; 5] =
        [Some(Key::Forward), Some(Key::Back), Some(Key::Left), Some(Key::Right), None];

    pub fn by(weight: impl FnMut(Option<Key>) -> f64) -> Self {
        Self(Self::ACTIONS.map(weight))
    }

    pub fn times(self, other: Self) -> Self {
        Self::by(|action| self[action] * other[action])
    }

    pub fn heaviest(&self) -> Option<Key> {
        Self::ACTIONS.into_iter().max_by(|&a, &b| self[a].total_cmp(&self[b])).flatten()
    }

    fn place(action: Option<Key>) -> usize {
        action.map_or(Key::ALL.len(), |key| key as usize)
    }
}

impl Index<Option<Key>> for Weights {
    type Output = f64;

    fn index(&self, action: Option<Key>) -> &f64 {
        &self.0[Self::place(action)]
    }
}

/// How many keys met with each fault, on the likeliest account of the frames.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Faults {
    /// They drew a frame and did nothing.
    pub lost: u32,
    /// They drew no frame.
    pub dropped: u32,
    /// They drew two.
    pub repeated: u32,
}

#[derive(Clone, Copy, Default)]
struct State {
    probability: f64,
    /// The part of that in which the last key has come just once, and so may come again.
    may_repeat: f64,
    /// The likeliest way into this state: its probability, and the faults along it.
    best_way: f64,
    faults: Faults,
}

/// One way for a frame to come.
#[derive(Clone, Copy)]
struct Transition {
    next: usize,
    /// What the frame shows.
    action: Option<Key>,
    is_repeat: bool,
    probability: f64,
    faults: Faults,
}

/// The belief about which key arrives next.
pub(super) struct Pairing {
    /// The key index of `states[0]`.
    first: usize,
    states: Vec<State>,
    likeliest: usize,
}

impl Default for Pairing {
    fn default() -> Self {
        Self::of(0, vec![State { probability: 1.0, ..State::default() }])
    }
}

impl Pairing {
    /// The likeliest index of the next key to arrive.
    pub fn next(&self) -> usize {
        self.first + self.likeliest
    }

    pub fn faults(&self) -> Faults {
        self.states[self.likeliest].faults
    }

    pub fn forget_lost_keys(&mut self) {
        self.states.iter_mut().for_each(|state| state.faults.lost = 0);
    }

    /// The chance that the key with this index has yet to draw its last frame.
    pub fn chance_in_flight(&self, index: usize) -> f64 {
        let repeats = self.rate(self.faults().repeated);
        let chance = |(next, state): (usize, &State)| {
            if next <= index { state.probability } else { state.may_repeat * repeats }
        };
        (self.first..=index + 1).zip(&self.states).map(chance).sum()
    }

    /// How likely the next frame is to show each action.
    pub fn forecast(&self, keys: impl Fn(usize) -> Option<u8>) -> Weights {
        let mut weights = Weights([0.0; 5]);
        self.transitions(keys, |way| weights.0[Weights::place(way.action)] += way.probability);
        weights
    }

    /// After one more frame, given its likelihood under each action. None of those may be zero.
    pub fn after(&self, keys: impl Fn(usize) -> Option<u8>, likelihoods: Weights) -> Self {
        let mut states = vec![State::default(); self.states.len() + MOST_DROPS_IN_A_ROW + 1];
        self.transitions(keys, |way| {
            let state = &mut states[way.next - self.first];
            let probability = way.probability * likelihoods[way.action];
            state.probability += probability;
            state.may_repeat += if way.is_repeat { 0.0 } else { probability };
            if probability > state.best_way {
                state.best_way = probability;
                state.faults = way.faults;
            }
        });
        Self::of(self.first, states)
    }

    /// After any number of the frames for the keys before `sent` have gone by unseen.
    pub fn after_a_gap(&self, sent: usize) -> Self {
        let first = self.next().max(sent.saturating_sub(MOST_STATES - 1));
        let state = State { probability: 1.0, may_repeat: 1.0, ..self.states[self.likeliest] };
        Self::of(first, vec![state; sent + 1 - first])
    }

    /// With a fair chance that every key before `sent` has been answered. Without it, idle keys
    /// that are wrongly thought to be in flight would take the next moves' frames, batch after
    /// batch.
    pub fn allowing_for_a_drained_link(&self, sent: usize) -> Self {
        let (mut states, faults) = (self.states.clone(), self.faults());
        if sent - self.next() < MOST_STATES {
            states.resize(sent + 1 - self.first, State::default());
            let drained = &mut states[sent - self.first];
            if drained.probability < DRAINED {
                *drained = State { probability: DRAINED, faults, ..State::default() };
            }
        }
        Self::of(self.first, states)
    }

    /// Visits each way in which the next frame can come. `keys` gives the key with an index.
    fn transitions(&self, keys: impl Fn(usize) -> Option<u8>, mut visit: impl FnMut(Transition)) {
        let Faults { lost, dropped, repeated } = self.faults();
        let [lost, dropped, repeated] = [lost, dropped, repeated].map(|count| self.rate(count));
        let share = |key: Option<Key>| if key.is_some() { 1.0 } else { IDLE_SHARE };
        // A move that arrives either acts or is lost.
        let mut arrive = |next, key: Option<Key>, is_repeat, probability: f64, faults: Faults| {
            let way = Transition { next, action: key, is_repeat, probability, faults };
            if key.is_none() {
                return visit(way);
            }
            visit(Transition { probability: probability * (1.0 - lost), ..way });
            let faults = Faults { lost: faults.lost + 1, ..faults };
            visit(Transition { action: None, probability: probability * lost, faults, ..way });
        };
        for (next, state) in (self.first..).zip(&self.states) {
            let State { mut probability, may_repeat, mut faults, .. } = *state;
            let last = next.checked_sub(1).and_then(&keys).and_then(Key::from_byte);
            let again = may_repeat * repeated * share(last);
            let repeats = faults.repeated + u32::from(last.is_some());
            arrive(next, last, true, again, Faults { repeated: repeats, ..faults });
            // Any state may meet a frame that no key drew, so that some state always survives.
            arrive(next, None, true, probability * NEGLIGIBLE, faults);
            probability -= again;
            for index in next..=next + MOST_DROPS_IN_A_ROW {
                let Some(key) = keys(index).map(Key::from_byte) else { break };
                let drops = dropped * share(key);
                arrive(index + 1, key, false, probability * (1.0 - drops), faults);
                probability *= drops;
                faults.dropped += u32::from(key.is_some());
                if probability < NEGLIGIBLE * NEGLIGIBLE.sqrt() {
                    break;
                }
            }
        }
    }

    /// The posterior mean of the rate of a fault that has come `count` times.
    fn rate(&self, count: u32) -> f64 {
        let prior = PRIOR_FAULTS[usize::from(self.faults() != Faults::default())];
        ((f64::from(count) + prior) / (self.next() as f64 + PRIOR_KEYS)).min(HIGHEST_RATE)
    }

    /// Normalizes `states`, which begin at the key index `first`, and trims their negligible ends.
    fn of(first: usize, mut states: Vec<State>) -> Self {
        let total: f64 = states.iter().map(|state| state.probability).sum();
        for state in &mut states {
            state.probability /= total;
            state.may_repeat /= total;
        }
        let (all, chance) = (0..states.len(), |index: usize| states[index].probability);
        let likeliest = all.clone().max_by(|&a, &b| chance(a).total_cmp(&chance(b))).unwrap_or(0);
        let mut kept = all.filter(|&index| chance(index) > NEGLIGIBLE);
        let start = kept.next().unwrap_or(likeliest).max(likeliest.saturating_sub(MOST_STATES));
        states.truncate(kept.next_back().unwrap_or(likeliest).min(likeliest + MOST_STATES) + 1);
        states.drain(..start);
        Self { first: first + start, states, likeliest: likeliest - start }
    }
}
