//! Lays the panels out on a terminal of any size.

use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::prelude::*;
use ratatui::widgets::{Block, Clear, Paragraph};

use super::alignment::AlignmentView;
use super::panels::{self, color, faint};
use crate::text::printable;
use crate::view::map::Framing;
use crate::view::scene::{Painter, Scene};
use crate::view::theme;

/// A key, a word for it on the bottom line (if it earns a place there), and its line in the help.
pub struct Binding(pub &'static str, pub &'static str, pub &'static str);

pub const PAUSE: Binding = Binding("space", "pause", "pause or carry on");
pub const SPEED: Binding = Binding("- +", "speed", "slower or faster; also ↓ and ↑");
const COMMON_BINDINGS: [Binding; 5] = [
    Binding("l", "", "show or hide the alignment view, with its lean"),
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
    /// It is shown once the game is won.
    pub flag: Option<&'a str>,
    pub alignment: Option<AlignmentView<'a>>,
    /// For a recording: how many frames it has, and those at which recoveries begin.
    pub timeline: Option<(u64, &'a [u64])>,
}

#[derive(Clone, Copy, Default)]
pub struct Toggles {
    pub whole_map: bool,
    pub server_screen: bool,
    pub help: bool,
    pub hides_alignment: bool,
}

impl Toggles {
    /// Acts on `key`, if it is meant for these.
    pub fn take(&mut self, key: KeyCode) -> bool {
        match key {
            _ if self.help => self.help = false,
            KeyCode::Char('?' | 'h') => self.help = true,
            KeyCode::Char('l') => self.hides_alignment ^= true,
            KeyCode::Char('v') => self.server_screen ^= true,
            KeyCode::Char('m') => self.whole_map ^= true,
            _ => return false,
        }
        true
    }
}

pub struct Dashboard<'a> {
    pub scene: &'a Scene,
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
        if self.toggles.server_screen {
            panels::screen(&self.scene.frame.seen.camera, body, buffer);
        } else {
            self.body(self.scene, body, buffer);
        }
        if let Some((frames, recoveries)) = self.caption.timeline {
            panels::timeline(self.scene.frame.number, frames, recoveries, timeline, buffer);
        }
        if self.toggles.help {
            self.help(area, buffer);
        }
    }
}

impl Dashboard<'_> {
    fn title(&self, area: Rect, buffer: &mut Buffer) {
        let (activity, colour) = self.scene.activity();
        let flag = self.caption.flag.filter(|_| self.scene.has_won);
        let note = printable(flag.unwrap_or(activity)).fg(color(colour));
        let status = faint(format!("{} ", self.caption.status)).into_right_aligned_line();
        status.bg(color(theme::PANEL)).render(area, buffer);
        Line::from(vec![" mazebot  ".fg(color(theme::TRAIL)).bold(), note]).render(area, buffer);
    }

    fn body(&mut self, scene: &Scene, mut area: Rect, buffer: &mut Buffer) {
        let alignment = self.caption.alignment.as_ref().filter(|_| !self.toggles.hides_alignment);
        if let Some(view) = alignment {
            area = view.render(scene.frame.number, area, buffer);
        }
        // A character is two pixels high, so this makes the map square if there is room.
        let map_width = (2 * area.height).min(area.width.saturating_sub(panels::WIDTH + 1));
        let [left, map] = area.layout(&Layout::horizontal([Fill(1), Length(map_width)]).spacing(1));
        let framing = if self.toggles.whole_map { Framing::Whole } else { Framing::FollowPlayer };
        let paint = |width, height| self.painter.map(&scene.map, width, height, framing);
        if framing == Framing::Whole && scene.map.longest_side() > map.width.into() {
            panels::dotted_map(map, buffer, paint);
        } else {
            panels::picture(map, buffer, paint);
        }

        let legend = || panels::legend(&self.painter.legend(&theme::LEGEND));
        let notes = alignment.and_then(AlignmentView::parameters).unwrap_or_else(legend);
        let rows = Layout::vertical([Fill(1), Length(1), Length(4), Length(4)]);
        let [view, label, counters, below] = left.layout(&rows);
        let paint = |width, height| self.painter.first_person(scene, width, height);
        panels::picture(view, buffer, paint);
        faint(&scene.first_person.label).into_centered_line().render(label, buffer);
        panels::counters(scene).render(counters, buffer);
        notes.render(below, buffer);
    }

    fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.caption.bindings.iter().chain(&COMMON_BINDINGS)
    }

    fn hints(&self) -> Line<'_> {
        let hinted = self.bindings().filter(|Binding(_, word, _)| !word.is_empty());
        Line::from_iter(hinted.flat_map(|Binding(key, word, _)| {
            [format!(" {key}").bold(), faint(format!(" {word} "))]
        }))
    }

    fn help(&self, area: Rect, buffer: &mut Buffer) {
        let lines = self.bindings().map(|Binding(key, _, meaning)| {
            Line::from(vec![format!("{key:>12}  ").fg(color(theme::TRAIL)), Span::raw(*meaning)])
        });
        let lines: Text = lines.collect();
        let area = area.centered(Length(70), Length(lines.height() as u16 + 2));
        let closing = Line::from(" any key closes this ").centered();
        let frame = Block::bordered().title(" Keys ").title_bottom(closing);
        Clear.render(area, buffer);
        let help = Paragraph::new(lines).block(frame);
        help.fg(color(theme::TEXT)).bg(color(theme::PANEL)).render(area, buffer);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conversation::Reason;
    use crate::maze::bot::Settings;
    use crate::maze::decisions::Decisions;
    use crate::maze::pilot::Params;
    use crate::recording::replay::tests::{replay_to_the_end, walk_a_corridor};
    use crate::view::alignment::WhatIf;

    /// The end of a walk by `bot`, on a terminal of that size. A drunk one has just missed a cell.
    fn draw(bot: Settings, toggles: Toggles, sizes: &[(u16, u16)]) -> Vec<Buffer> {
        let run = replay_to_the_end(&walk_a_corridor("60x30", &[b'w'; 40]));
        let mut decisions = Decisions::new(Some(bot));
        decisions.sent(b"wwww", Some(Reason::Align), run.mapper());
        let tried = Params { dead_band: 0.3, ..bot.params };
        let what_if = WhatIf::of(&decisions, Some(tried), u64::MAX);
        let what_if = what_if.as_ref().filter(|_| bot == Settings::classic());
        let alignment = what_if.map(|what_if| AlignmentView { what_if, selected: Some(0) });
        let caption = &Caption { alignment, timeline: Some((99, &[1, 99])), ..Caption::default() };
        let scene = &Scene::of(run.mapper(), &decisions).unwrap();
        let draw = |&(width, height)| {
            let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
            let painter = &mut Painter::default();
            let dashboard = Dashboard { scene, caption, toggles, painter };
            dashboard.render(buffer.area, &mut buffer);
            buffer
        };
        sizes.iter().map(draw).collect()
    }

    fn text(buffer: &Buffer) -> String {
        buffer.content.iter().map(|cell| cell.symbol()).collect()
    }

    #[test]
    fn everything_fits_80_by_24() {
        let shown = |bot| text(&draw(bot, Toggles::default(), &[(80, 24)])[0]);
        let (plain, aligning) = (shown(Settings::default()), shown(Settings::classic()));
        for words in [",1) →", "facing", "east", "recoveries", "redrawn", "41 / 99", "q quit"] {
            assert!(plain.contains(words) && aligning.contains(words), "{words}");
        }
        for words in ["dead_band 0.3, after a miss", "very_drunk=10", "whole run's cost"] {
            assert!(aligning.contains(words) && !plain.contains(words), "{words}");
        }
    }

    #[test]
    fn the_legend_shows_only_what_is_there() {
        let shown = |bot| {
            let toggles = Toggles { hides_alignment: true, ..Toggles::default() };
            let text = text(&draw(bot, toggles, &[(80, 24)])[0]);
            ["■ trail", "■ wall", "■ one mark", "■ abandoned"].map(|words| text.contains(words))
        };
        assert_eq!(shown(Settings::default()), [true, true, false, false]);
        assert_eq!(shown(Settings::classic()), [true, true, true, false]);
    }

    #[test]
    fn any_terminal_is_filled_with_any_toggles() {
        let mut toggles = Toggles::default();
        for key in " lmv?".chars() {
            toggles.take(KeyCode::Char(key));
            let sizes = [(0, 0), (1, 1), (5, 50), (39, 4), (40, 12), (300, 90)];
            for buffer in draw(Settings::classic(), toggles, &sizes) {
                let case = (key, buffer.area);
                assert!(buffer.content.iter().all(|cell| cell.bg != Color::Reset), "{case:?}");
                let title = if key == '?' { " Keys " } else { " mazebot " };
                assert_eq!(text(&buffer).contains(title), buffer.area.width >= 39, "{case:?}");
            }
        }
    }
}
