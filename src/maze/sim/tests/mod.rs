mod reference;

use super::*;

impl Layout {
    pub(crate) fn with_the_exit_walled_in(mut self) -> Self {
        self.exit().neighbours().into_iter().for_each(|cell| self.cells[cell] = 1);
        self
    }
}

fn transcript(reads: &[&str]) -> String {
    let layout: Layout = "1111\n1001\n1101\n1111".parse().unwrap();
    let mut game = MazeGame::new(layout, Motion::EXACT, 0);
    String::from_utf8(crate::testing::answers(&mut game, reads)).unwrap()
}

#[test]
fn a_bad_size_is_refused_and_asked_for_again() {
    let said = transcript(&["300\n", "20\n", "19\n", "14\n"]);
    assert!(said.contains(&format!("height: {REFUSAL}\n\nwidth: height: \x1b[2J")));
}

#[test]
fn every_byte_draws_a_frame_but_those_that_share_a_read_with_an_answer() {
    assert_eq!(transcript(&["19\n", "14\nwww", "a?\n"]).matches("\x1b[2J").count(), 4);
}

#[test]
fn the_winning_key_draws_the_flag_instead_of_a_frame() {
    let said = transcript(&["19\n", "14\n", "wwwwddddddwwwwww"]);
    assert_eq!(said.matches("\x1b[2J").count(), 13);
    assert!(said.contains(&format!("+\x1b[0m\n{WIN_MESSAGE}\nMAZEBOT{{")));
}
