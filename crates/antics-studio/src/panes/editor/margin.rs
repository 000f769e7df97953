//! What is drawn round and under the source: line numbers, the active states, and mistakes.

use std::ops::Range;

use antics_compile::Severity;
use antics_front::Built;
use eframe::egui::text::CCursor;
use eframe::egui::{Align2, Galley, Pos2, Rect, Shape, Stroke, Tooltip, Ui, pos2, vec2};

use crate::place::Place;
use crate::run::Run;
use crate::theme::{self, Palette};

const MOST_MISTAKES: usize = 50;

pub struct Page<'a> {
    pub galley: &'a Galley,
    pub origin: Pos2,
    pub left: f32,
    pub right: f32,
    pub palette: &'static Palette,
}

/// A line of the source, which may have been wrapped over several rows.
struct Line {
    /// Its first character.
    start: usize,
    length: usize,
    rect: Rect,
}

impl Page<'_> {
    fn lines(&self) -> impl Iterator<Item = Line> {
        self.galley.rows.split_inclusive(|row| row.ends_with_newline).scan(0, |next, rows| {
            let (start, length) = (*next, rows.iter().map(|row| row.glyphs.len()).sum());
            *next += length + 1;
            let rect =
                rows.iter().map(|row| row.rect()).reduce(Rect::union)?.translate(self.origin.to_vec2());
            Some(Line { start, length, rect })
        })
    }

    /// As far as they lie in one row.
    fn rect_of(&self, characters: Range<usize>) -> Rect {
        let [start, end] =
            [characters.start, characters.end].map(|at| self.galley.pos_from_cursor(CCursor::new(at)));
        let right = if end.top() == start.top() { end.left() } else { self.galley.rect.right() };
        start.with_max_x(right.max(start.left() + 7.0)).translate(self.origin.to_vec2())
    }

    /// The lit line, and the matches of a search.
    pub fn backing(&self, lit: Option<usize>, matches: Vec<Range<usize>>, sight: Rect) -> Shape {
        let lit = lit
            .and_then(|line| self.lines().nth(line))
            .map(|line| line.rect.with_min_x(self.left).with_max_x(self.right));
        let lit = lit.map(|rect| Shape::rect_filled(rect, 0, self.palette.wash(self.palette.accent, 36)));
        let mut shown = self.lines().filter(|line| sight.y_range().intersects(line.rect.y_range()));
        let first = shown.next().map_or(0..0, |line| line.start..line.start + line.length + 1);
        let shown = first.start..shown.last().map_or(first.end, |line| line.start + line.length + 1);
        let matches = matches.into_iter().filter(|found| shown.contains(&found.start));
        let matches = matches.map(|found| {
            Shape::rect_filled(self.rect_of(found), 2, self.palette.wash(self.palette.warning, 80))
        });
        Shape::Vec(lit.into_iter().chain(matches).collect())
    }

    /// Beside each state that the followed agent is in, and each step that it waits at, there is a bar.
    pub fn numbers(&self, ui: &Ui, file: &str, text: &str, run: Option<&Run>) {
        let mut active = Vec::new();
        if let Some((run, agent)) = run.and_then(|run| Some((run, run.followed()?))) {
            let (source, look) =
                (&run.shown().program().source, &run.camera.looks().machines[agent.id().machine.index()]);
            let states = agent.leaves().map(|leaf| (leaf, agent.machine().state(leaf).span));
            for (state, span) in states.chain(agent.waits().iter().map(|wait| (wait.state, wait.step))) {
                let place = Some(Place::new(source, span)).filter(|place| place.file == file);
                let color = self.palette.state(look.states[state.index()].look.color);
                active.extend(place.and_then(|place| place.line_in(text)).map(|line| (line, color)));
            }
        }
        for (index, line) in self
            .lines()
            .enumerate()
            .filter(|(_, line)| ui.clip_rect().y_range().intersects(line.rect.y_range()))
        {
            let corner = pos2(self.origin.x - 10.0, line.rect.top());
            ui.painter().text(
                corner,
                Align2::RIGHT_TOP,
                index + 1,
                theme::CODE,
                self.palette.wash(self.palette.faint, 190),
            );
            if let Some((_, color)) = active.iter().find(|(at, _)| *at == index) {
                ui.painter().rect_filled(
                    Rect::from_min_size(pos2(self.left + 2.0, corner.y), vec2(5.0, 15.0)),
                    2,
                    *color,
                );
            }
        }
    }

    /// Each is underlined, with its cause after the line as far as there is room.
    pub fn mistakes(&self, ui: &Ui, file: &str, built: &Built) {
        let (source, mut last) = (&built.source, None);
        for mistake in
            built.diagnostics.iter().filter(|it| source.name_at(it.span) == file).take(MOST_MISTAKES)
        {
            let (number, column) = (source.line(mistake.span), source.column(mistake.span) - 1);
            let Some(line) =
                self.lines().nth(number - 1).filter(|line| ui.is_rect_visible(line.rect.expand(1.0)))
            else {
                continue;
            };
            let length = source.text().get(mistake.span.range()).map_or(1, |text| text.chars().count());
            let [start, end] = [column, column + length].map(|at| line.start + at.min(line.length));
            let color =
                if mistake.severity == Severity::Error { self.palette.error } else { self.palette.warning };
            let rect = self.rect_of(start..end);
            let wave = (0..=(rect.width() / 2.0) as usize)
                .map(|at| rect.left_bottom() + vec2(2.0 * at as f32, -2.0 * (at % 2) as f32));
            ui.painter().line(wave.collect(), Stroke::new(1.2, color));
            if last.replace(number) != Some(number) {
                let after = self.rect_of(line.start + line.length..line.start + line.length).right_top()
                    + vec2(12.0, 0.0);
                let mut job = eframe::egui::text::LayoutJob::simple_singleline(
                    mistake.message.clone(),
                    theme::SMALL,
                    color,
                );
                job.wrap = eframe::egui::text::TextWrapping::truncate_at_width(self.right - after.x - 6.0);
                ui.painter().galley(after, ui.painter().layout_job(job), color);
            }
            if ui.rect_contains_pointer(rect) {
                let tip = Tooltip::always_open(
                    ui.ctx().clone(),
                    ui.layer_id(),
                    ui.make_persistent_id(("mistake", start)),
                    rect,
                );
                tip.show(|ui| (ui.colored_label(color, &mistake.message), ui.label(&mistake.hint)));
            }
        }
    }
}
