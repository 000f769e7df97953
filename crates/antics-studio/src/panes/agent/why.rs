//! The rules that were tried on the shown tick, each with what decided it.

use std::sync::Arc;

use antics_compile::Program;
use antics_draw::words::grouped;
use antics_engine::{Finding, Why};
use eframe::egui::text::LayoutJob;
use eframe::egui::{CursorIcon, FontId, Frame, Label, Margin, RichText, Sense, TextFormat, Ui};
use web_time::Instant;

use crate::desk::{Desk, sentence};
use crate::place::Place;
use crate::run::{Answer, Inquiry, Run};
use crate::studio::WORK;
use crate::theme;

/// An answer is a replay, so a run that plays is asked at most this often, in seconds, and for at most a twentieth
/// of the time.
const PAUSE: f64 = 0.12;
const THRIFT: f64 = 20.0;
/// Of the changes that led to an agent's end.
const LAST_CHANGES: usize = 5;

#[derive(Default)]
pub struct Reasons {
    inquiry: Inquiry,
    /// When a run that plays may be asked again.
    due: f64,
    is_behind: bool,
}

impl Reasons {
    pub fn show(&mut self, ui: &mut Ui, run: &mut Run, desk: &mut Desk) {
        let (time, start) = (ui.input(|input| input.time), Instant::now());
        if !run.is_seeking() && (!run.is_playing || time >= self.due) {
            self.is_behind = self.inquiry.pursue(run, start + WORK);
            self.due = time + PAUSE.max(THRIFT * start.elapsed().as_secs_f64());
            if self.is_behind {
                ui.ctx().request_repaint();
            }
        } else if !run.is_seeking() {
            ui.ctx().request_repaint_after_secs((self.due - time) as f32);
        }
        let Some(life) = &run.life else { return };
        let (before, after) = life.changes_around(run.now());
        match self.inquiry.answer.as_ref().filter(|answer| answer.who == life.who && !self.is_behind) {
            _ if run.followed().is_none()
                && before.last().is_some_and(|last| last.tick < run.now() || before.len() == 1) =>
            {
                let lived: Vec<_> = before.iter().skip_while(|change| change.states.is_empty()).collect();
                let birth = after.first().filter(|_| lived.is_empty());
                ui.strong(if birth.is_some() {
                    "It is not yet born."
                } else {
                    "It is gone. Choose a tick, to see why:"
                });
                let last =
                    lived.into_iter().rev().take(LAST_CHANGES).rev().chain(birth).filter_map(|change| {
                        let what = if change.states.is_empty() {
                            "despawned".into()
                        } else {
                            change.states.join(", ")
                        };
                        ui.link(format!("Tick {}: {what}", grouped(change.tick.into())))
                            .clicked()
                            .then_some(change.tick)
                    });
                last.collect::<Vec<_>>().into_iter().for_each(|tick| run.seek(tick));
            }
            Some(Answer { why: Ok((why, program)), .. }) => {
                if !run.is_playing && !Arc::ptr_eq(program, run.shown().program()) {
                    ui.colored_label(
                        theme::of(ui).warning,
                        "This tick ran before the edit. Step, to see the edited model.",
                    );
                }
                explain(ui, why, program, desk);
                if !run.is_playing && why.before != why.after && why.before.is_some() {
                    ui.weak("An edit counts from the next tick: to change this one, go Back first.");
                }
            }
            Some(Answer { why: Err(cause), .. }) => _ = ui.weak(sentence(cause)),
            None if run.is_playing => _ = ui.weak("Pause, to see why."),
            None => _ = ui.weak("Running that tick again…"),
        }
    }
}

fn explain(ui: &mut Ui, why: &Why, program: &Program, desk: &mut Desk) {
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.label(RichText::new(why.headline().replace(" -> ", " → ")).size(14.5));
    if why.rules.is_empty() && why.steps.is_empty() && why.notes.is_empty() && why.before.is_some() {
        ui.weak("No state that it is in has a rule.");
    }
    // What happened comes first, since a long list would hide it.
    let (fired, others): (Vec<_>, Vec<_>) = why.rules.iter().partition(|rule| rule.fired);
    fired.into_iter().for_each(|rule| finding(ui, rule, "Fired", program, desk));
    why.notes.iter().for_each(|note| _ = ui.label(sentence(note)));
    why.steps.iter().for_each(|step| finding(ui, step, "", program, desk));
    others.into_iter().for_each(|rule| finding(ui, rule, "Did not fire", program, desk));
}

fn finding(ui: &mut Ui, finding: &Finding, verdict: &str, program: &Program, desk: &mut Desk) {
    let (palette, is_news) = (theme::of(ui), finding.fired && !verdict.is_empty());
    let event = finding.event.as_ref().map(|event| format!(" on {event}")).unwrap_or_default();
    let colon = if verdict.is_empty() || finding.reason.is_empty() { "" } else { ": " };
    let (mut job, words) = (LayoutJob::default(), FontId::proportional(12.5));
    job.append(&finding.text, 0.0, TextFormat::simple(theme::CODE, palette.ink));
    job.append(&format!("{}\n", finding.state), 10.0, TextFormat::simple(theme::SMALL, palette.faint));
    let reason = format!("{verdict}{event}{colon}{}", finding.reason);
    for (part, is_code) in reason.split('`').zip([false, true].into_iter().cycle()) {
        let font = if is_code { theme::CODE } else { words.clone() };
        job.append(part, 0.0, TextFormat::simple(font, if is_news { palette.accent } else { palette.faint }));
    }
    let fill = if is_news { palette.wash(palette.accent, 26) } else { palette.paper };
    Frame::new().fill(fill).corner_radius(4).inner_margin(Margin::symmetric(6, 2)).show(ui, |ui| {
        ui.take_available_width();
        if ui
            .add(Label::new(job).wrap().sense(Sense::CLICK))
            .on_hover_cursor(CursorIcon::PointingHand)
            .clicked()
        {
            desk.show_source(Place::new(&program.source, finding.span));
        }
    });
}
