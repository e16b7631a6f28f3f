//! The characters that walls are drawn with.

/// Which ways a character's strokes lead from its middle, as the letters of the compass.
pub fn arms(glyph: char) -> &'static str {
    match glyph {
        '-' | '_' | '─' | '━' | '═' => "EW",
        '|' | '│' | '┃' | '║' => "NS",
        '┌'..='┏' | '╒'..='╔' | '╭' => "ES",
        '┐'..='┓' | '╕'..='╗' | '╮' => "SW",
        '└'..='┗' | '╘'..='╚' | '╰' => "NE",
        '┘'..='┛' | '╛'..='╝' | '╯' => "NW",
        '├'..='┣' | '╞'..='╠' => "NES",
        '┤'..='┫' | '╡'..='╣' => "NSW",
        '┬'..='┳' | '╤'..='╦' => "ESW",
        '┴'..='┻' | '╧'..='╩' => "NEW",
        '┼'..='╋' | '╪'..='╬' => "NESW",
        '╴' | '╸' => "W",
        '╵' | '╹' => "N",
        '╶' | '╺' => "E",
        '╷' | '╻' => "S",
        _ => "",
    }
}

pub fn is_horizontal(glyph: char) -> bool {
    arms(glyph).contains(['E', 'W'])
}

pub fn is_vertical(glyph: char) -> bool {
    arms(glyph).contains(['N', 'S'])
}

pub fn is_post(glyph: char) -> bool {
    matches!(glyph, 'o' | '+')
}

/// Whether a line is a horizontal wall, with little else.
pub fn is_wall_line(text: &str) -> bool {
    let glyphs = text.chars().filter(|glyph| !" .:".contains(*glyph));
    let others = glyphs.clone().filter(|&glyph| arms(glyph).is_empty() && !is_post(glyph));
    text.contains(is_horizontal) && 4 * others.count() <= glyphs.count()
}

/// A line of `|_` holds a row of rooms and the wall below it. This makes it a line for each.
pub fn part_underscores(text: &str) -> [String; 2] {
    let below = text.chars().map(|glyph| if arms(glyph).is_empty() { ' ' } else { glyph });
    [text.replace('_', " "), below.collect()]
}
