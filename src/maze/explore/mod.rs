//! Where to go next.
//!
//! An [`Explorer`] answers with a [`Leg`] of cells, which a pilot turns into keys. When it has none
//! left, the bot has last resorts: [`leg_through_gaps`], and by camera [`leg_to_the_unknown`] and
//! [`route_over`].

mod last_resorts;
mod leg;
mod scout;
mod tremaux;

use serde::{Deserialize, Serialize};
use strum::Display;

pub use last_resorts::{leg_through_gaps, leg_to_the_unknown, route_over};
pub use leg::{Explorer, Leg};
use scout::Scout;
pub use scout::survey;
use tremaux::Tremaux;

/// The built-in explorers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ExplorerKind {
    /// Decide at the edge of the known map, between all untried branches at once
    Scout,
    /// Trémaux's walk, cell by cell, the branch nearest the exit first
    // Stored recordings and journals may have the alias.
    #[serde(alias = "nearest-exit")]
    Tremaux,
}

impl ExplorerKind {
    /// An explorer of this kind, at the start of a run.
    pub fn build(self) -> Box<dyn Explorer> {
        match self {
            Self::Scout => Box::new(Scout::default()),
            Self::Tremaux => Box::new(Tremaux::default()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tremaux_is_written_by_its_name_and_read_by_its_alias_too() {
        assert_eq!(serde_json::to_value(ExplorerKind::Tremaux).unwrap(), "tremaux");
        for name in ["tremaux", "nearest-exit"] {
            let kind: ExplorerKind = serde_json::from_value(name.into()).unwrap();
            assert_eq!(kind, ExplorerKind::Tremaux);
        }
    }
}
