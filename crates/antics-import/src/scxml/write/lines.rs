//! The layout of a model: lines that remember their place in the chart, and blocks of them.

use antics_compile::Span;

/// A block of one statement stays on its line if the two are no wider than this.
const WIDTH: usize = 90;

pub struct Line {
    depth: usize,
    text: String,
    span: Span,
}

pub type Lines = Vec<Line>;

pub fn line(span: Span, text: impl Into<String>) -> Line {
    Line { depth: 0, text: text.into(), span }
}

pub fn comments(span: Span, comments: &[String]) -> Lines {
    comments.iter().map(|comment| line(span, format!("# {comment}").trim_end())).collect()
}

/// `head { body }`, on one line if that is short.
pub fn block(span: Span, head: &str, body: Lines) -> Lines {
    match &body[..] {
        [] => vec![line(span, format!("{head} {{}}"))],
        [only]
            if !only.text.starts_with('#')
                && !only.text.ends_with('}')
                && head.len() + only.text.len() <= WIDTH =>
        {
            vec![line(only.span, format!("{head} {{ {} }}", only.text))]
        }
        _ => chain(span, vec![(head.into(), body)]),
    }
}

/// Blocks that follow one another, as `if` and `else` do.
pub fn chain(span: Span, blocks: Vec<(String, Lines)>) -> Lines {
    let mut lines = Vec::new();
    for (head, body) in blocks {
        lines.push(line(span, format!("{}{head} {{", if lines.is_empty() { "" } else { "} " })));
        lines.extend(body.into_iter().map(|line| Line { depth: line.depth + 1, ..line }));
    }
    lines.push(line(span, "}"));
    lines
}

/// `pattern -> body`, in a `match`.
pub fn arm(span: Span, pattern: &str, body: Lines) -> Lines {
    match &body[..] {
        [only] if !only.text.starts_with('#') => vec![line(span, format!("{pattern} -> {}", only.text))],
        _ => block(span, &format!("{pattern} ->"), body),
    }
}

/// The groups, with a blank line between them.
pub fn spaced(groups: impl IntoIterator<Item = Lines>) -> Lines {
    let mut lines = Vec::new();
    for group in groups.into_iter().filter(|group| !group.is_empty()) {
        lines.extend((!lines.is_empty()).then(|| line(group[0].span, "")));
        lines.extend(group);
    }
    lines
}

/// Statements on one line, without their comments.
pub fn flat(lines: &[Line]) -> String {
    let mut text = String::new();
    for line in lines.iter().filter(|line| !line.text.starts_with('#')) {
        if !text.is_empty() {
            text.push_str(if text.ends_with('{') || line.text.starts_with('}') { " " } else { "; " });
        }
        text.push_str(&line.text);
    }
    text
}

/// The text, and for each of its lines the place that it stands for.
pub fn render(lines: &[Line]) -> (String, Vec<Span>) {
    let indented = |line: &Line| {
        format!("{}{}\n", "  ".repeat(if line.text.is_empty() { 0 } else { line.depth }), line.text)
    };
    (lines.iter().map(indented).collect(), lines.iter().map(|line| line.span).collect())
}
