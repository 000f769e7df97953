//! Shows a message with its file, line and column, the line itself, and the way out.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use crate::{Diagnostic, Severity, Source, Span};

/// A line longer than this, in bytes, is named but not shown.
const LONGEST_LINE: usize = 2000;
/// Messages quote names, which can be of any length.
const LONGEST_MESSAGE: usize = 400;

/// A user's text must not steer the terminal, or fill it.
fn tame(text: &str) -> String {
    let mut tamed: String =
        text.chars().take(LONGEST_MESSAGE).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    if text.chars().nth(LONGEST_MESSAGE).is_some() {
        tamed.push('…');
    }
    tamed
}

impl Source {
    pub fn render(&self, diagnostic: &Diagnostic, color: bool) -> String {
        if let Some((source, span)) = self.original(diagnostic.span) {
            return source.render(&Diagnostic { span, related: None, ..diagnostic.clone() }, color);
        }
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let (message, hint, name) =
            (tame(&diagnostic.message), tame(&diagnostic.hint), tame(self.name_at(diagnostic.span)));
        let title = level.primary_title(&message);
        let title = diagnostic.name.into_iter().fold(title, |title, name| title.id(name));
        let (line, file) = (self.row(diagnostic.span), self.file(diagnostic.span));
        let group = if self.is_shown(diagnostic.span) {
            let related = diagnostic
                .related
                .as_deref()
                .filter(|(span, _)| self.is_shown(*span) && self.file(*span) == file);
            let other_line = related.map_or(line, |(span, _)| self.row(*span));
            let (first, last) = (line.min(other_line), line.max(other_line));
            let start = self.line_range(first).start;
            let within = |span: Span| {
                let end = (span.end as usize).min(self.line_range(self.row(span)).end);
                span.start as usize - start..end - start
            };
            let snippet = Snippet::source(&self.text()[start..self.line_range(last).end])
                .path(&name)
                .line_start(first + self.line(diagnostic.span) - line)
                .annotation(AnnotationKind::Primary.span(within(diagnostic.span)).label(&hint))
                .annotations(
                    related.map(|(span, note)| AnnotationKind::Context.span(within(*span)).label(tame(note))),
                );
            title.element(snippet)
        } else {
            title
                .element(
                    Origin::path(&name)
                        .line(self.line(diagnostic.span))
                        .char_column(self.column(diagnostic.span)),
                )
                .element(Level::HELP.message(&hint))
        };
        let elsewhere = diagnostic
            .related
            .as_deref()
            .into_iter()
            .filter(|(span, _)| self.file(*span) != file)
            .map(|(span, note)| {
                Level::NOTE.message(tame(&format!("{note}: {}:{}", self.name_at(*span), self.line(*span))))
            });
        let group = group.elements(elsewhere);
        let renderer = if color { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }

    fn is_shown(&self, span: Span) -> bool {
        (1..=LONGEST_LINE).contains(&self.line_range(self.row(span)).len())
    }
}
