//! Lays the panels out on a terminal of any size.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::prelude::*;
use ratatui::widgets::{Block, Clear, Paragraph, Wrap};

use super::alignment;
use super::controls::{Binding, COMMON_BINDINGS, Controls};
use super::panels::{self, color, faint};
use crate::text::printable;
use crate::view::alignment::WhatIf;
use crate::view::map::Framing;
use crate::view::painter::Painter;
use crate::view::scene::Scene;
use crate::view::theme;

/// What a view says around the scene.
#[derive(Default)]
pub struct Caption<'a> {
    pub status: String,
    pub bindings: &'a [Binding],
    /// It is shown once the game is won.
    pub flag: Option<&'a str>,
    pub what_if: Option<&'a WhatIf<'a>>,
    /// For a recording: which of [`alignment::PARAMETERS`] the keys change.
    pub selected: Option<usize>,
    /// For a recording: how many frames it has, and those at which recoveries begin.
    pub timeline: Option<(u64, &'a [u64])>,
}

/// What lasts from one drawing to the next.
#[derive(Default)]
pub struct Dashboard {
    pub controls: Controls,
    pub painter: Painter,
}

impl Dashboard {
    /// Fills all of `buffer`.
    pub fn render(&mut self, scene: &Scene, caption: &Caption, buffer: &mut Buffer) {
        let area = buffer.area;
        buffer.set_style(area, Style::new().fg(color(theme::TEXT)).bg(color(theme::BACKDROP)));
        let rows = Layout::vertical([Length(1), Fill(1), Length(1), Length(1)]);
        let [top, body, timeline, bottom] = area.layout(&rows);
        let bindings = caption.bindings.iter().chain(&COMMON_BINDINGS);
        title(scene, caption, top, buffer);
        hints(bindings.clone()).bg(color(theme::PANEL)).render(bottom, buffer);
        if self.controls.shows_server_screen {
            panels::screen(&scene.frame.seen.camera, body, buffer);
        } else {
            self.body(scene, caption, body, buffer);
        }
        if let Some((frames, recoveries)) = caption.timeline {
            panels::timeline(scene.frame.number, frames, recoveries, timeline, buffer);
        }
        if self.controls.shows_help {
            help(bindings, buffer);
        }
    }

    fn body(&mut self, scene: &Scene, caption: &Caption, mut area: Rect, buffer: &mut Buffer) {
        let (Self { controls, painter }, selected) = (self, caption.selected);
        let what_if = caption.what_if.filter(|_| controls.shows_alignment);
        if let Some(what_if) = what_if {
            area = alignment::render(what_if, scene.frame.number, area, buffer);
        }
        // A character is two pixels high, so this makes the map square if there is room.
        let map_width = (2 * area.height).min(area.width.saturating_sub(panels::WIDTH + 1));
        let [left, map] = area.layout(&Layout::horizontal([Fill(1), Length(map_width)]).spacing(1));
        let framing = if controls.shows_whole_map { Framing::Whole } else { Framing::FollowPlayer };
        let paint = |width, height| painter.map(&scene.map, width, height, framing);
        if framing == Framing::Whole && scene.map.longest_side() > map.width.into() {
            panels::dotted_map(map, buffer, paint);
        } else {
            panels::picture(map, buffer, paint);
        }

        let rows = Layout::vertical([Fill(1), Length(1), Length(4), Length(4)]);
        let [view, label, counters, below] = left.layout(&rows);
        panels::picture(view, buffer, |width, height| painter.first_person(scene, width, height));
        faint(&scene.label).into_centered_line().render(label, buffer);
        panels::counters(scene).render(counters, buffer);
        let notes = match what_if.zip(selected) {
            Some((what_if, selected)) => alignment::parameters(what_if, selected),
            None => panels::legend(&painter.legend(&theme::LEGEND)),
        };
        let [_, below] = below.layout(&Layout::horizontal([Length(1), Length(panels::WIDTH - 1)]));
        Paragraph::new(notes).wrap(Wrap { trim: true }).render(below, buffer);
    }
}

fn title(scene: &Scene, caption: &Caption, area: Rect, buffer: &mut Buffer) {
    let (activity, colour) = scene.activity();
    let flag = caption.flag.filter(|_| scene.has_won);
    let note = printable(flag.unwrap_or(activity)).fg(color(colour));
    let status = faint(format!("{} ", caption.status)).into_right_aligned_line();
    status.bg(color(theme::PANEL)).render(area, buffer);
    (" mazebot  ".fg(color(theme::TRAIL)).bold() + note).render(area, buffer);
}

/// The bottom line.
fn hints<'a>(bindings: impl Iterator<Item = &'a Binding>) -> Line<'static> {
    let hint =
        |Binding(key, word, _): &Binding| [format!(" {key}").bold(), faint(format!(" {word} "))];
    bindings.filter(|Binding(_, word, _)| !word.is_empty()).flat_map(hint).collect()
}

fn help<'a>(bindings: impl Iterator<Item = &'a Binding>, buffer: &mut Buffer) {
    let key_column = |key| format!("{key:>12}  ").fg(color(theme::TRAIL));
    let lines: Text =
        bindings.map(|&Binding(key, _, does)| key_column(key) + does.into()).collect();
    let area = buffer.area.centered(Length(70), Length(lines.height() as u16 + 2));
    let closing = Line::from(" any key closes this ").centered();
    let frame = Block::bordered().title(" Keys ").title_bottom(closing);
    Clear.render(area, buffer);
    let help = Paragraph::new(lines).block(frame);
    help.fg(color(theme::TEXT)).bg(color(theme::PANEL)).render(area, buffer);
}

#[cfg(test)]
mod tests {
    use ratatui::crossterm::event::KeyCode;

    use super::*;
    use crate::conversation::Reason;
    use crate::maze::bot::Decisions;
    use crate::maze::bot::Settings;
    use crate::maze::pilot::Params;
    use crate::recording::replay::tests::{replay_to_the_end, walk_a_corridor};

    /// The end of a walk by `bot`, on terminals of those `sizes`, after those `keys`. A drunk one
    /// has just missed a cell.
    fn draw(bot: Settings, keys: &str, sizes: &[(u16, u16)]) -> Vec<Buffer> {
        let run = replay_to_the_end(&walk_a_corridor("60x30", &[b'w'; 40]));
        let mut decisions = Decisions::new(Some(bot));
        decisions.sent(b"wwww", Some(Reason::Align), run.mapper());
        let tried = Params { dead_band: 0.3, ..bot.params };
        let what_if = WhatIf::of(&decisions, Some(tried), Some(u64::MAX));
        let what_if = what_if.as_ref().filter(|_| bot == Settings::classic());
        let (selected, timeline) = (Some(0), Some((99, &[1, 99][..])));
        let caption = &Caption { what_if, selected, timeline, ..Caption::default() };
        let scene = &Scene::of(run.mapper(), &decisions).unwrap();
        let draw = |&(width, height)| {
            let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
            let mut dashboard = Dashboard::default();
            keys.chars().for_each(|key| dashboard.controls.take(KeyCode::Char(key)));
            dashboard.render(scene, caption, &mut buffer);
            buffer
        };
        sizes.iter().map(draw).collect()
    }

    fn text(buffer: &Buffer) -> String {
        buffer.content.iter().map(|cell| cell.symbol().replace('\u{a0}', " ")).collect()
    }

    #[test]
    fn everything_fits_80_by_24() {
        let shown = |bot| text(&draw(bot, "l", &[(80, 24)])[0]);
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
            let text = text(&draw(bot, "", &[(80, 24)])[0]);
            ["■ trail", "■ wall", "■ one mark", "■ abandoned"].map(|words| text.contains(words))
        };
        assert_eq!(shown(Settings::default()), [true, true, false, false]);
        assert_eq!(shown(Settings::classic()), [true, true, true, false]);
    }

    #[test]
    fn any_terminal_is_filled_with_any_toggles() {
        for keys in ["l", "", "m", "mv", "mv?"] {
            let sizes = [(0, 0), (1, 1), (5, 50), (39, 4), (40, 12), (300, 90)];
            for buffer in draw(Settings::classic(), keys, &sizes) {
                let case = (keys, buffer.area);
                assert!(buffer.content.iter().all(|cell| cell.bg != Color::Reset), "{case:?}");
                let title = if keys.ends_with('?') { " Keys " } else { " mazebot " };
                assert_eq!(text(&buffer).contains(title), buffer.area.width >= 39, "{case:?}");
            }
        }
    }
}
