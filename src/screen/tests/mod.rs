mod against_avt;

use proptest::prelude::*;

use super::*;
use crate::testing::{seeded, terminal_noise};

fn showing(bytes: impl AsRef<[u8]>) -> Screen {
    let mut screen = Screen::default();
    screen.feed(bytes.as_ref());
    screen
}

#[test]
fn clearing_homes_the_cursor_and_a_line_end_returns_it() {
    assert_eq!(showing("stale\ntext\x1b[2Jab\ncd\r\nef").text(), "ab\ncd\nef");
}

#[test]
fn colours_are_read_in_every_spelling() {
    let screen = showing("\x1b[38;2;1;2;3ma\x1b[38:2::4:5:6mb\x1b[31;48;2;0;0;0mc\x1b[md");
    let colours: Vec<_> = screen.row(0).iter().map(|pixel| pixel.colour).collect();
    assert_eq!(colours, [Some([1, 2, 3]), Some([4, 5, 6]), Some([255, 0, 0]), None]);
}

#[test]
fn a_read_that_splits_a_character_loses_nothing() {
    let (mut screen, bytes) = (Screen::default(), "°\n█".as_bytes());
    screen.feed(&bytes[..1]);
    screen.feed(&bytes[1..]);
    assert_eq!(screen.text(), "°\n█");
}

#[test]
fn the_cursor_moves_and_erases() {
    assert_eq!(showing("abcd\nefgh\x1b[1;2HX\x1b[K\x1b[B\x1b[2DY").text(), "aX\nYfgh");
}

#[test]
fn huge_cursor_moves_and_endless_rows_stay_on_the_screen() {
    let screen = showing(format!("{}\x1b[65535;65535H\x1b[2K\x1b[65535D!", "x".repeat(100_000)));
    assert_eq!(screen.row(0).len(), COLUMNS);
    assert_eq!(screen.line(ROWS - 1), "!");
}

#[test]
fn a_long_text_scrolls() {
    let screen = showing((0..1000).map(|line| format!("{line}\n")).collect::<String>());
    let lines: Vec<usize> = screen.text().lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(lines, (1000 - screen.cursor_row()..1000).collect::<Vec<_>>());
}

#[test]
fn a_line_feed_keeps_its_column_only_for_a_full_screen_program() {
    assert_eq!(showing("\x1b[?1049ha\nb").text(), "a\n b");
    assert_eq!(showing("a\x1b[?1049h\x1b[1;2rtmux\x1b[?1049l\nb\nc").text(), "a\nb\nc");
}

#[test]
fn side_margins_scroll_one_pane() {
    let panes = "ab|cd\r\nef|gh\r\nij|kl\x1b[?69h\x1b[1;3r\x1b[4;5s";
    assert_eq!(showing(format!("{panes}\x1b[S")).text(), "ab|gh\nef|kl\nij|");
    assert_eq!(showing(format!("{panes}\x1b[2T")).text(), "ab|\nef|\nij|cd");
}

#[test]
fn scrolling_a_pane_on_the_left_leaves_longer_and_shorter_rows_beside_it() {
    let panes = "ab|cdef\r\ng\r\nij|k\x1b[?69h\x1b[1;3r\x1b[1;2s";
    assert_eq!(showing(format!("{panes}\x1b[S")).text(), "g |cdef\nij\n  |k");
    assert_eq!(showing(format!("{panes}\x1b[99T")).text(), "  |cdef\n\n  |k");
}

#[test]
fn a_stroke_follows_its_row_when_it_scrolls() {
    let mut bytes = &b"\x1b[1;3r\x1b[3;5Habc\x1b[2Srest"[..];
    let mut screen = Screen::default();
    let last = std::iter::from_fn(|| screen.next_stroke(&mut bytes)).last();
    assert_eq!(last, Some(Stroke { row: 0, columns: 4..7 }));
}

#[test]
fn the_palette_is_xterms() {
    let expected = [[255, 0, 0], [0xd7, 0, 0], [0x5f, 0x87, 0xaf], [0xee; 3]];
    assert_eq!([9, 160, 67, 255].map(pixel::palette), expected);
}

#[test]
fn more_spans_than_are_remembered_are_still_drawn() {
    let spans: String = (0..20_000).map(|line| format!("{}\x1b[0m\n", line / 2)).collect();
    assert!(showing(spans).text().ends_with("9998\n9998\n9999\n9999"));
}

proptest! {
    #![proptest_config(seeded(500))]

    /// The second time round, a whole read draws from the span cache and a split one does not.
    #[test]
    fn how_bytes_are_split_changes_nothing(bytes in terminal_noise(), read_size in 1..9_usize) {
        let bytes = bytes.repeat(2);
        let (whole, mut split) = (showing(&bytes), Screen::default());
        bytes.chunks(read_size).for_each(|read| split.feed(read));
        for row in 0..ROWS {
            prop_assert_eq!(whole.row(row), split.row(row));
        }
        prop_assert!(!whole.text().contains(|c: char| c.is_control() && c != '\n'));
    }
}
