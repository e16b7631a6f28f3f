//! The original's 14 layouts, in the built-in game.

use std::path::PathBuf;

use crate::{finish, mazebot};

#[test]
#[ignore = "needs MAZEBOT_REFERENCE"]
fn both_bots_win_every_layout_within_their_key_budgets() {
    let maps = PathBuf::from(std::env::var_os("MAZEBOT_REFERENCE").unwrap()).join("otw/maps");
    let maps = maps.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let classic = finish(mazebot("bench --classic --json").args(maps)).json();
    for (figures, budget) in [(&classic, 16_402.0), (&classic["default"], 3200.0)] {
        assert_eq!(figures["won"], 14);
        assert!(figures["mean_keys"].as_f64().unwrap() < budget, "{figures}");
    }
}
