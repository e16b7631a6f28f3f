use std::fmt::Write;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::maze::geometry::Motion;
use crate::maze::sim::{Family, MazeGame};
use crate::screen::Pixel;
use crate::testing::{answers, frames, seeded, terminal_noise};

const CLEAR: &str = "\x1b[2J";
const WIN: &str = "\x1b[1mYou saved Christmas, here is your reward:\x1b[0m\n";

/// The built-in game's output on a screen of 30 by 20, for keys that each change the picture.
fn walk() -> String {
    let mut game = MazeGame::new(Family::default().generate(5, 1), Motion::EXACT, 1);
    String::from_utf8(answers(&mut game, &["30", "20", "wdddddddwaaaaaaaww"])).unwrap()
}

fn events(bytes: &[u8], read_size: usize) -> Vec<ScreenEvent> {
    let (mut reader, mut events) = (Reader::default(), Vec::new());
    for mut read in bytes.chunks(read_size) {
        events.extend(std::iter::from_fn(|| reader.next_event(&mut read)));
    }
    events.extend(reader.finish());
    events
}

fn reward(output: &str) -> Reward {
    let (mut reader, mut bytes) = (Reader::default(), output.as_bytes());
    while reader.next_event(&mut bytes).is_some() {}
    reader.reward
}

/// `output` as a multiplexer shows it in a pane of `height` rows, from column 11 on.
fn scrolling_in_a_pane(output: &str, height: usize) -> String {
    let status_line = format!("\x1b7\x1b[{};1H[0] 0:nc* 12:25\x1b8", height + 1);
    let pane = output.replace(CLEAR, "\x1b[99S").replace('\n', &format!("{status_line}\n\x1b[11G"));
    format!(
        "\x1b[?1049h\x1b[1;{height}r\x1b[{height};11H{}",
        pane.replace("height: ", "\n\x1b[11G")
    )
}

/// Draws only the pixels that have changed, from row 3 and column 5 on, and then sends `parking`.
fn differences(frames: &[Observation], start: &str, parking: &str) -> String {
    let (mut output, mut shown) = (start.to_owned(), frames[0].camera.pixels.map(|_| Pixel::BLANK));
    for frame in frames {
        for ((row, column), pixel) in frame.camera.pixels.indexed_iter() {
            if std::mem::replace(&mut shown[(row, column)], *pixel) != *pixel {
                let pen =
                    pixel.colour.map_or(String::new(), |[r, g, b]| format!("38;2;{r};{g};{b}"));
                write!(output, "\x1b[{};{}H\x1b[{pen}m{}", row + 3, column + 5, pixel.glyph)
                    .unwrap();
            }
        }
        output += parking;
    }
    output
}

#[test]
fn frames_that_scroll_in_a_pane_are_read_whole() {
    let direct = frames(walk().as_bytes());
    assert_eq!(direct.len(), 19);
    assert_eq!(frames(scrolling_in_a_pane(&walk(), 40).as_bytes()), direct);
}

#[test]
fn a_pane_too_low_for_a_frame_gives_its_gps_and_no_camera() {
    let seen = frames(scrolling_in_a_pane(&walk(), 16).as_bytes());
    let gps =
        |frames: &[Observation]| frames.iter().map(|seen| seen.gps.clone()).collect::<Vec<_>>();
    assert_eq!(gps(&seen), gps(&frames(walk().as_bytes())));
    assert!(seen.iter().all(|seen| seen.camera.depths(9).next().is_none()));
}

#[test]
fn frames_of_which_only_the_changes_are_drawn_are_read_whole() {
    let mut direct = frames(walk().as_bytes());
    direct.dedup();
    for start in ["\x1b[?1049h", "\x1b[H\x1b[2J", ""] {
        for parking in ["\x1b[23;5H", "\x1b[H"] {
            let redrawn = differences(&direct, start, parking);
            assert!(frames(redrawn.as_bytes()) == direct, "{start:?} {parking:?}");
        }
    }
}

#[test]
fn neither_a_status_line_nor_echoed_keys_change_the_flag() {
    for echo in ["", "w", "wwdwwwaww", "w ^[[A"] {
        // The lower pane has no room for a whole frame.
        for height in [40, 16] {
            let output = scrolling_in_a_pane(&format!("{}{echo}{WIN}FLAG{{x}}\n", walk()), height);
            assert_eq!(reward(&output).text(), Some("FLAG{x}"), "{echo:?} {height}");
        }
    }
}

#[test]
fn a_reward_of_several_lines_is_kept_whole_in_a_pane_too() {
    let direct = format!("{}{WIN}*****\nWell done!\nFLAG{{x}}\n", walk());
    for output in [scrolling_in_a_pane(&direct, 40), direct] {
        assert_eq!(reward(&output).text(), Some("*****\nWell done!\nFLAG{x}"));
    }
}

#[test]
fn a_flag_may_share_the_line_of_the_win_message() {
    let output = format!("{}{} FLAG{{x}}\n", walk(), WIN.trim_end());
    assert_eq!(reward(&output).text(), Some("FLAG{x}"));
}

#[test]
fn the_next_game_is_no_part_of_the_reward() {
    let output = format!("{0}{WIN}letmein\n{0}", walk());
    assert_eq!(reward(&output).text(), Some("letmein"));
}

#[test]
fn colours_rounded_to_a_palette_do_not_mislead_about_depth() {
    let depths = |pen: &str| {
        let output = walk().replace("\x1b[38;2;", &format!("\x1b[{pen};48;2;"));
        let frames = frames(output.as_bytes());
        frames
            .iter()
            .flat_map(|seen| seen.camera.depths(30))
            .map(|depth| depth.inverse_depth())
            .collect::<Vec<_>>()
    };
    assert_eq!(depths("38;5;196"), depths("39"));
}

#[test]
fn prompts_are_found_however_the_answers_are_echoed() {
    use ScreenEvent::{HeightPrompt, WidthPrompt};
    for echo in ["", "19\n", "19\r\n", "19^J", "19^M^J", "**"] {
        let output = format!("the width: of a banner\nwidth: {echo}height: {echo}width: ");
        let prompts = [WidthPrompt, HeightPrompt, WidthPrompt];
        assert_eq!(events(output.as_bytes(), usize::MAX), prompts, "{echo:?}");
    }
}

#[test]
fn an_unterminated_string_hides_nothing() {
    let output = format!("{}{WIN}FLAG{{x}}\n", walk());
    let clean = events(output.as_bytes(), usize::MAX);
    for opening in ["\x1b]0;title", "\x1bPq#0", "\x1bX", "\x1b^", "\x1b_G"] {
        let before_a_line_end = format!("{opening}\n");
        for (text, stray) in [
            ("width:", opening),
            ("height:", opening),
            ("width:", &before_a_line_end),
            (CLEAR, opening),
            ("\n", opening),
        ] {
            let damaged = output.replace(text, &format!("{stray}{text}"));
            assert!(events(damaged.as_bytes(), 3) == clean, "{stray:?} before {text:?}");
        }
    }
}

#[test]
fn modes_left_set_by_noise_spoil_no_later_frame() {
    let noisy = walk().replacen(CLEAR, &format!("\x1b(0\x1b[4h\x1b[2;9r.{CLEAR}"), 1);
    assert_eq!(frames(noisy.as_bytes()), frames(walk().as_bytes()));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn how_bytes_are_split_changes_no_event(
        mut bytes in select(vec![
            walk(),
            scrolling_in_a_pane(&walk(), 24),
            differences(&frames(walk().as_bytes()), "", "\x1b[H"),
        ]).prop_map(String::into_bytes).no_shrink(),
        noises in prop::collection::vec((any::<Index>(), terminal_noise()), 0..3),
        read_size in prop_oneof![1..9_usize, 9..999_usize],
    ) {
        for (place, noise) in noises {
            let at = place.index(bytes.len());
            bytes.splice(at..at, noise);
        }
        prop_assert!(events(&bytes, read_size) == events(&bytes, usize::MAX));
    }
}
