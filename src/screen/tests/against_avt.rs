//! Compares the screen with `avt`, the terminal inside asciinema.

use proptest::prelude::*;
use proptest::sample::select;

use crate::screen::pixel::palette;
use crate::screen::terminal::Terminal;
use crate::screen::{Pixel, Rgb, Screen, text_of};
use crate::testing::seeded;

const HEIGHT: usize = 6;
const WIDTH: usize = 12;

/// Text, a control or a sequence, as a full-screen program might send it.
fn instruction() -> impl Strategy<Value = String> {
    let number = || select(&["", "0", "1", "2", "3", "5", "6", "11", "99"][..]);
    let plain = "\r|\n|\r\n|\x08|\t|\x0b";
    let escapes = "7|8|D|E|M|]0;title\x07|Pq\x1b\\|[J|[1J|[H\x1b[2J|[K|[1K|[2K\
                   |[4h|[4l\
                   |[?7lno wrapping here\x1b[?7h\r|[?25l|[?1048h|[?1048l|[s|[u\
                   |[?1049hxy\x1b[?1049l\x1b[r|[m|[0m|[1;31m|[39m|[94m|[48;2;0;31;0m|[48;5;31m";
    prop_oneof![
        4 => "[a-z█ ]{1,9}",
        2 => select(plain.split('|').collect::<Vec<_>>()).prop_map(String::from),
        3 => select(escapes.split('|').collect::<Vec<_>>()).prop_map(|rest| format!("\x1b{rest}")),
        4 => (number(), "[ABCDEFGIPSTXZ@`ad]").prop_map(|(n, action)| format!("\x1b[{n}{action}")),
        // `avt` does not save the character set with the cursor, so each is put back at once.
        1 => "[a-z]{1,3}".prop_map(|text| format!("\x1b(0{text}\x1b(B\x1b)0\x0e{text}\x0f\x1b)B")),
        // Margins that make no sense home the cursor in `avt`, and do nothing in a VT100.
        1 => (1..=3, 4..=HEIGHT).prop_map(|(top, bottom)| format!("\x1b[{top};{bottom}r")),
        // Likewise `avt` inserts and deletes rows outside the margins, which rows 3 and 4 never
        // are.
        1 => (3..=4, number(), "[LM]").prop_map(|(row, n, action)| format!("\x1b[{row}H\x1b[{n}{action}")),
        2 => (number(), number(), "[Hf]").prop_map(|(a, b, action)| format!("\x1b[{a};{b}{action}")),
        1 => (1..=WIDTH).prop_map(|count| format!("X\x1b[{count}b")),
        1 => any::<u8>().prop_map(|index| format!("\x1b[38;5;{index}m")),
        1 => any::<Rgb>().prop_map(|[r, g, b]| format!("\x1b[38;2;{r};{g};{b}mX\x1b[0m")),
    ]
}

fn pixel_of(cell: &avt::Cell) -> Pixel {
    let colour = cell.pen().foreground().map(|colour| match colour {
        avt::Color::Indexed(index) => palette(index),
        avt::Color::RGB(rgb) => [rgb.r, rgb.g, rgb.b],
    });
    if cell.char() == ' ' { Pixel::BLANK } else { Pixel { glyph: cell.char(), colour } }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn both_terminals_show_the_same(program in prop::collection::vec(instruction(), 1..40)) {
        let mut ours = Screen { terminal: Terminal::new(HEIGHT, WIDTH), ..Screen::default() };
        let mut theirs = avt::Terminal::new(WIDTH, HEIGHT).unwrap();
        // Setting the margins marks a full-screen program, for which a line feed is a VT100's.
        ours.feed(b"\x1b[r");
        for instruction in program.iter().chain([&"@".to_owned()]) {
            ours.feed(instruction.as_bytes());
            theirs.feed(instruction.as_str());
            let rows = theirs.screen().visible_rows();
            let expected: Vec<_> = rows.flat_map(|row| row.cells().iter().map(pixel_of)).collect();
            let shown: Vec<_> = ours.pixels(0..HEIGHT, 0..WIDTH).into_iter().collect();
            prop_assert_eq!(text_of(&shown), text_of(&expected), "after {:?}", instruction);
            prop_assert_eq!(shown, expected);
        }
    }
}
