//! A message about a place in a model: the cause, and the way out.

/// A range of bytes in a model's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `other`.
    pub fn to(self, other: Span) -> Span {
        Span { start: self.start, end: other.end.max(self.start) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// What an `allow` comment calls a warning. An error has none.
    pub name: Option<&'static str>,
    pub span: Span,
    /// The cause.
    pub message: String,
    /// The way out, shown beside the place.
    pub hint: String,
    /// A second place that explains the first.
    pub related: Option<Box<(Span, String)>>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>, hint: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            name: None,
            span,
            message: message.into(),
            hint: hint.into(),
            related: None,
        }
    }

    pub fn warning(
        name: &'static str,
        span: Span,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, name: Some(name), ..Diagnostic::error(span, message, hint) }
    }

    pub fn related(self, span: Span, note: impl Into<String>) -> Diagnostic {
        Diagnostic { related: Some(Box::new((span, note.into()))), ..self }
    }
}

/// The candidate that `typed` is most likely a slip for, if any is near enough. Ties go to the first.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = typed.chars().count();
    if length > 64 {
        return None;
    }
    let allowed = if length == 1 { 0 } else { ((length + 1) / 3).max(1) };
    let lower = typed.to_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| *candidate != typed && candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
