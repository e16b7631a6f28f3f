//! Lays the panels out on a terminal of any size.

use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::prelude::*;
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph};

use super::panels::{self, color};
use crate::view::map::Framing;
use crate::view::painter::Painter;
use crate::view::{Scene, theme};

/// A key, a word for it on the bottom line (if it earns a place there), and its line in the help.
pub struct Binding(pub &'static str, pub &'static str, pub &'static str);

const COMMON_BINDINGS: [Binding; 4] = [
    Binding("m", "map", "the whole map, or the part around the player"),
    Binding("v", "", "the screen as the server drew it"),
    Binding("?", "help", "this help"),
    Binding("q", "quit", "leave the view"),
];

/// What a view says around the scene.
#[derive(Default)]
pub struct Caption<'a> {
    pub status: String,
    pub bindings: &'a [Binding],
    /// For a recording: how many frames it has, and those at which recoveries begin.
    pub timeline: Option<(u64, &'a [u64])>,
}

#[derive(Clone, Copy, Default)]
pub struct Toggles {
    framing: Framing,
    server_screen: bool,
    help: bool,
}

impl Toggles {
    /// Acts on `key`, if it is meant for these.
    pub fn take(&mut self, key: KeyCode) -> bool {
        match key {
            _ if self.help => self.help = false,
            KeyCode::Char('?' | 'h') => self.help = true,
            KeyCode::Char('v') => self.server_screen ^= true,
            KeyCode::Char('m') if self.framing == Framing::Whole => {
                self.framing = Framing::FollowPlayer;
            }
            KeyCode::Char('m') => self.framing = Framing::Whole,
            _ => return false,
        }
        true
    }
}

pub struct Dashboard<'a> {
    pub scene: Option<&'a Scene>,
    pub caption: &'a Caption<'a>,
    pub toggles: Toggles,
    pub painter: &'a mut Painter,
}

impl Widget for Dashboard<'_> {
    fn render(mut self, area: Rect, buffer: &mut Buffer) {
        buffer.set_style(area, Style::new().fg(color(theme::TEXT)).bg(color(theme::BACKDROP)));
        let rows = Layout::vertical([Length(1), Fill(1), Length(1), Length(1)]);
        let [top, body, timeline, bottom] = area.layout(&rows);
        self.title(top, buffer);
        self.hints().bg(color(theme::PANEL)).render(bottom, buffer);
        match self.scene {
            None => panels::notice("Waiting for the first frame", body, buffer),
            Some(scene) if self.toggles.server_screen => panels::screen(scene, body, buffer),
            Some(scene) => self.body(scene, body, buffer),
        }
        if let (Some(scene), Some((frames, recoveries))) = (self.scene, self.caption.timeline) {
            panels::timeline(scene.frame(), frames, recoveries, timeline, buffer);
        }
        if self.toggles.help {
            self.help(area, buffer);
        }
    }
}

impl Dashboard<'_> {
    fn title(&self, area: Rect, buffer: &mut Buffer) {
        let win = self.scene.and_then(|scene| scene.win.as_deref());
        let note = match (win, self.scene.and_then(Scene::reason)) {
            (Some(flag), _) => flag.fg(color(theme::EXIT)).bold(),
            (None, why) => why.unwrap_or_default().fg(color(theme::MARKED_TWICE)),
        };
        let status = format!("{} ", self.caption.status).fg(color(theme::FAINT));
        status.into_right_aligned_line().bg(color(theme::PANEL)).render(area, buffer);
        Line::from(vec![" mazebot  ".fg(color(theme::TRAIL)).bold(), note]).render(area, buffer);
    }

    fn body(&mut self, scene: &Scene, area: Rect, buffer: &mut Buffer) {
        // A character is two pixels high, so this makes the map square if there is room.
        let map_width = (2 * area.height).min(area.width.saturating_sub(panels::WIDTH + 1));
        let [left, map] = area.layout(&Layout::horizontal([Fill(1), Length(map_width)]).spacing(1));
        let framing = self.toggles.framing;
        let paint = |width, height| self.painter.map(&scene.map, width, height, framing);
        if framing == Framing::Whole && scene.map.longest_side() > map.width.into() {
            panels::dotted_map(map, buffer, paint);
        } else {
            panels::picture(map, buffer, paint);
        }

        let balance_rows = Length(scene.balance.is_some().into());
        let rows = Layout::vertical([Fill(1), Length(1), balance_rows, Length(4), Length(3)]);
        let [camera, label, balance, counters, legend] = left.layout(&rows);
        panels::picture(camera, buffer, |width, height| {
            self.painter.first_person(scene, width, height)
        });
        panels::notice(&scene.first_person.label, label, buffer);
        scene.balance.into_iter().for_each(|counts| panels::balance(counts, balance, buffer));
        panels::counters(scene).render(counters, buffer);
        panels::legend(&self.painter.legend(&theme::LEGEND)).render(legend, buffer);
    }

    fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.caption.bindings.iter().chain(&COMMON_BINDINGS)
    }

    fn hints(&self) -> Line<'_> {
        let hinted = self.bindings().filter(|Binding(_, word, _)| !word.is_empty());
        Line::from_iter(hinted.flat_map(|Binding(key, word, _)| {
            [format!(" {key}").bold(), format!(" {word} ").fg(color(theme::FAINT))]
        }))
    }

    fn help(&self, area: Rect, buffer: &mut Buffer) {
        let lines = Vec::from_iter(self.bindings().map(|Binding(key, _, meaning)| {
            Line::from(vec![format!("{key:>12}  ").fg(color(theme::TRAIL)), Span::raw(*meaning)])
        }));
        let area = area.centered(Length(66), Length(lines.len() as u16 + 4));
        let frame = Block::bordered().border_type(BorderType::Rounded).padding(Padding::uniform(1));
        let frame =
            frame.title(" Keys ").title_bottom(Line::from(" any key closes this ").centered());
        Clear.render(area, buffer);
        let help = Paragraph::new(lines).block(frame);
        help.fg(color(theme::TEXT)).bg(color(theme::PANEL)).render(area, buffer);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::bot::Settings;
    use crate::recording::replay::tests::{last_scene, replay_to_the_end, walk, walk_a_corridor};
    use crate::view::Overlays;

    fn draw(scene: &Scene, toggles: Toggles, width: u16, height: u16) -> Buffer {
        let caption = Caption { timeline: Some((9, &[1, 9, 10])), ..Caption::default() };
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
        Dashboard {
            scene: Some(scene),
            caption: &caption,
            toggles,
            painter: &mut Painter::default(),
        }
        .render(buffer.area, &mut buffer);
        buffer
    }

    fn text(buffer: &Buffer) -> String {
        buffer.content.iter().map(|cell| cell.symbol()).collect()
    }

    #[test]
    fn everything_fits_80_by_24() {
        let scene = last_scene(&walk("60x30", b"dd"));
        let shown = text(&draw(&scene, Toggles::default(), 80, 24));
        for words in
            ["(1,1) →", "facing", "east", "recoveries", "redrawn", "■ wall", "3 / 9", "q quit"]
        {
            assert!(shown.contains(words), "{words}");
        }
    }

    #[test]
    fn the_legend_and_the_balance_show_only_what_is_there() {
        let run = replay_to_the_end(&walk_a_corridor("60x30", &[b'w'; 40]));
        let shown = |bot| {
            let scene = Scene::of(run.mapper(), Overlays::of(&bot)).unwrap();
            let text = text(&draw(&scene, Toggles::default(), 80, 24));
            ["■ trail", "■ one mark", " left ", "■ abandoned"].map(|words| text.contains(words))
        };
        assert_eq!(shown(Settings::default()), [true, false, false, false]);
        assert_eq!(shown(Settings::classic()), [true, true, true, false]);
    }

    #[test]
    fn any_terminal_is_filled_with_any_toggles() {
        let scene = last_scene(&walk("19x14", b""));
        let mut toggles = Toggles::default();
        for key in " mv?".chars() {
            toggles.take(KeyCode::Char(key));
            for (width, height) in [(0, 0), (1, 1), (5, 50), (39, 4), (40, 12), (300, 90)] {
                let (buffer, case) = (draw(&scene, toggles, width, height), (key, width, height));
                assert!(buffer.content.iter().all(|cell| cell.bg != Color::Reset), "{case:?}");
                let title = if key == '?' { " Keys " } else { " mazebot " };
                assert_eq!(text(&buffer).contains(title), width >= 39, "{case:?}");
            }
        }
    }
}
