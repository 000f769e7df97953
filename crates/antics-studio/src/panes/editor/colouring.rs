//! Colours the source by what the parser makes of it, mistakes and all.

use std::sync::Arc;

use antics_syntax::{Kind, Node};
use eframe::egui::text::LayoutJob;
use eframe::egui::{Color32, Galley, TextFormat, Ui};

use crate::theme::{self, Palette};

const LINE_HEIGHT: f32 = 16.0;

/// It parses a text once.
#[derive(Default)]
pub struct Colouring {
    job: LayoutJob,
    ink: Color32,
}

impl Colouring {
    pub fn lay_out(&mut self, ui: &Ui, text: &str, width: f32) -> Arc<Galley> {
        let palette = theme::of(ui);
        if self.job.text != text || self.ink != palette.ink {
            (self.job, self.ink) = (job(text, palette), palette.ink);
        }
        self.job.wrap.max_width = width;
        ui.painter().layout_job(self.job.clone())
    }
}

fn color(token: Node, within: Kind, palette: &Palette) -> Color32 {
    match (token.kind(), within) {
        (Kind::Trivia, _) => palette.faint,
        (Kind::QuoteOpen | Kind::Characters | Kind::QuoteClose, _) | (_, Kind::LongText) => palette.text,
        (Kind::Digits, _) | (_, Kind::Duration) => palette.accent,
        (Kind::Word, Kind::Name | Kind::Error) => palette.ink,
        (Kind::Word | Kind::HoleOpen | Kind::HoleClose, _) => palette.keyword,
        (Kind::Symbol, _) if token.text() == "->" => palette.keyword,
        _ => palette.ink,
    }
}

fn job(text: &str, palette: &Palette) -> LayoutJob {
    let format =
        |color| TextFormat { line_height: Some(LINE_HEIGHT), ..TextFormat::simple(theme::CODE, color) };
    // A chart is XML.
    let tree = antics_syntax::parse(if text.trim_start().starts_with('<') { "" } else { text });
    let (mut job, mut next) = (LayoutJob::default(), vec![(tree.root(), Kind::Model)]);
    while let Some((node, within)) = next.pop() {
        next.extend(node.children().rev().map(|child| (child, node.kind())));
        if let Some(piece) =
            text.get(job.text.len()..node.span().end as usize).filter(|_| node.kind().is_token())
        {
            job.append(piece, 0.0, format(color(node, within, palette)));
        }
    }
    job.append(&text[job.text.len()..], 0.0, format(palette.ink));
    job
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_a_keyword_by_where_it_stands_and_no_text_is_lost() {
        let palette = &theme::DAY;
        let text = "machine 蟻 { var state = 2s # note\n state A { when \"x{1}\" ->";
        let job = job(text, palette);
        assert_eq!(job.text, text);
        let color_at = |needle: &str| {
            job.sections
                .iter()
                .find(|it| it.byte_range.end.0 > text.find(needle).unwrap())
                .unwrap()
                .format
                .color
        };
        let found = ["machine", "蟻", "state =", "2s", "# note", "state A", "x{"].map(color_at);
        assert_eq!(
            found,
            [
                palette.keyword,
                palette.ink,
                palette.ink,
                palette.accent,
                palette.faint,
                palette.keyword,
                palette.text
            ]
        );
    }
}
