//! The source, as it is typed.

mod banners;
mod colouring;
mod find;
mod margin;
mod typing;

use std::ops::Range;

use eframe::egui::text::CCursor;
use eframe::egui::{Align, Context, Frame, Id, Margin, Rect, ScrollArea, Shape, TextBuffer, TextEdit, Ui};

use self::colouring::Colouring;
use self::find::Find;
use self::margin::Page;
use super::{select, tab, toolbar};
use crate::desk::Desk;
use crate::place::Place;
use crate::project::Project;
use crate::run::Run;
use crate::theme;

/// How much is shown above a line that is gone to.
const LEAD: f32 = 32.0;

#[derive(Default)]
pub struct Editor {
    pub has_focus: bool,
    /// An index into the project's documents.
    shown: usize,
    colouring: Colouring,
    find: Find,
    /// The line that a click elsewhere has led to, until the next edit.
    lit: Option<usize>,
}

fn id(document: usize) -> Id {
    Id::unique(("source", document))
}

impl Editor {
    /// No undo may bring the text of another model back.
    pub fn forget(&self, context: &Context) {
        context.data_mut(|data| data.remove_by_type::<eframe::egui::text_edit::TextEditState>());
    }

    /// `refusal` says why a model that compiles does not run. Gives whether the text has changed.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        project: &mut Project,
        run: Option<&Run>,
        refusal: Option<String>,
        desk: &mut Desk,
    ) -> bool {
        let mut target = desk.go_to.take().and_then(|place| self.go_to(&place, project));
        if project.documents.len() > 1 {
            toolbar(ui, "documents", |ui| {
                for (index, document) in project.documents.iter().enumerate() {
                    let name = format!("{}{}", document.name, if document.is_unsaved() { " •" } else { "" });
                    if tab(
                        ui,
                        &mut self.shown,
                        index,
                        &name,
                        document.theirs.is_some() || document.draft.is_some(),
                    )
                    .clicked()
                    {
                        self.lit = None;
                    }
                }
            });
        }
        let is_replaced = banners::above(ui, project, self.shown, desk);
        banners::below(ui, &project.built, run.is_some(), refusal, desk);
        let (document, id) = (&mut project.documents[self.shown], id(self.shown));
        target = target.or(self.find.show(ui, &document.text, id));
        let is_locked = document.lock.is_some() || document.draft.is_some();
        let is_indented = !is_locked && typing::take_keys(ui, id, &mut document.text);

        let palette = theme::of(ui);
        let gutter = 22.0 + 7.3 * (document.text.lines().count().max(10).ilog10() + 1) as f32;
        let scroll = ScrollArea::vertical().id_salt(id).auto_shrink(false).animated(false).show(ui, |ui| {
            let (left, under) = (ui.max_rect().left(), ui.painter().add(Shape::Noop));
            let mut lay_out =
                |ui: &Ui, text: &dyn TextBuffer, width: f32| self.colouring.lay_out(ui, text.as_str(), width);
            let copy = is_locked.then(|| document.text.clone());
            let mut fixed = copy.as_deref();
            let buffer: &mut dyn TextBuffer =
                if let Some(text) = &mut fixed { text } else { &mut document.text };
            let frame =
                Frame::new().inner_margin(Margin { left: gutter as i8, right: 8, top: 4, bottom: 24 });
            let field =
                TextEdit::multiline(buffer).id(id).code_editor().frame(frame).desired_width(f32::INFINITY);
            let output = field.min_size(ui.available_size()).layouter(&mut lay_out).show(ui);
            let response = output.response.response.accessible_name("Source text");
            self.has_focus = response.has_focus();
            if response.changed() || response.clicked() {
                self.lit = None;
            }
            let page = Page {
                galley: &output.galley,
                origin: output.galley_pos,
                left,
                right: response.rect.right(),
                palette,
            };
            ui.painter()
                .set(under, page.backing(self.lit, self.find.matches(&document.text), ui.clip_rect()));
            page.numbers(ui, &document.name, &document.text, run);
            page.mistakes(ui, &document.name, &project.built);
            let at = |index: usize| {
                output.galley.pos_from_cursor(CCursor::new(index)).translate(output.galley_pos.to_vec2())
            };
            if let Some(Range { start, end }) = target {
                // Near the top, since what follows a line belongs to it.
                ui.scroll_to_rect(
                    Rect::union(at(start), at(end)).translate([0.0, -LEAD].into()),
                    Some(Align::Min),
                );
            } else if let Some(cursor) = output.cursor_range.filter(|_| is_indented) {
                ui.scroll_to_rect(at(cursor.primary.index.0), None);
            }
            response.changed()
        });
        scroll.inner || is_indented || is_replaced
    }

    /// Gives the characters to bring into sight.
    fn go_to(&mut self, place: &Place, project: &Project) -> Option<Range<usize>> {
        self.shown = project.document(&place.file)?;
        let text = &project.documents[self.shown].text;
        let line = *self.lit.insert(place.line_in(text).unwrap_or(place.line - 1));
        let start = text.split('\n').take(line).map(|line| line.chars().count() + 1).sum();
        Some(start..start)
    }
}

/// Puts the caret after a search.
fn resume_at(context: &Context, id: Id, found: Option<Range<usize>>) {
    match found {
        Some(characters) => select(context, id, characters),
        None => context.memory_mut(|memory| memory.request_focus(id)),
    }
}
