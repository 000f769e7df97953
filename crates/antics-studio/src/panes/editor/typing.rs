//! The keys that know about indents: Enter, Tab and `}`.

use std::ops::Range;

use eframe::egui::{Event, Id, Key, TextEdit, Ui};

use crate::panes::select;

const INDENT: &str = "  ";

#[derive(Clone, Copy)]
enum Stroke {
    Enter,
    Tab,
    BackTab,
    Close,
}

fn stroke(event: &Event) -> Option<Stroke> {
    match event {
        Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if modifiers.is_none() => {
            Some(Stroke::Enter)
        }
        Event::Key { key: Key::Tab, pressed: true, modifiers, .. } if modifiers.is_none() => {
            Some(Stroke::Tab)
        }
        Event::Key { key: Key::Tab, pressed: true, modifiers, .. } if modifiers.shift_only() => {
            Some(Stroke::BackTab)
        }
        Event::Text(text) if text == "}" => Some(Stroke::Close),
        _ => None,
    }
}

/// Gives whether it has taken one. It takes only a frame's first edit, since the field has yet to see the others,
/// and none while an input method is at work.
pub fn take_keys(ui: &Ui, id: Id, text: &mut String) -> bool {
    let state = TextEdit::load_state(ui.ctx(), id).filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let Some(chosen) =
        state.and_then(|state| state.cursor.char_range()).map(|range| range.as_sorted_char_range())
    else {
        return false;
    };
    let taken = ui.input_mut(|input| {
        let is_edit = |event: &Event| match event {
            Event::Key { key, pressed, .. } => {
                *pressed && !matches!(key, Key::CloseBracket | Key::CloseCurlyBracket)
            }
            event => matches!(
                event,
                Event::Text(_) | Event::Paste(_) | Event::Cut | Event::Ime(_) | Event::PointerButton { .. }
            ),
        };
        let first = input
            .events
            .iter()
            .position(is_edit)
            .filter(|_| !input.events.iter().any(|it| matches!(it, Event::Ime(_))))?;
        stroke(&input.events[first]).inspect(|_| _ = input.events.remove(first))
    });
    let Some(stroke) = taken else { return false };
    let byte = |index: usize| text.char_indices().nth(index).map_or(text.len(), |(at, _)| at);
    let chosen = byte(chosen.start.0)..byte(chosen.end.0);
    let chosen = apply(stroke, text, chosen);
    select(ui.ctx(), id, text[..chosen.start].chars().count()..text[..chosen.end].chars().count());
    true
}

/// Gives the bytes that are selected afterwards.
fn apply(stroke: Stroke, text: &mut String, mut chosen: Range<usize>) -> Range<usize> {
    let start = text[..chosen.start].rfind('\n').map_or(0, |at| at + 1);
    let before = &text[start..chosen.start];
    let indent = &before[..before.len() - before.trim_start_matches([' ', '\t']).len()];
    let new = match stroke {
        Stroke::Enter => format!("\n{indent}{}", if before.trim_end().ends_with('{') { INDENT } else { "" }),
        Stroke::Close => {
            chosen.start -= if indent == before && indent.ends_with(INDENT) { INDENT.len() } else { 0 };
            "}".into()
        }
        Stroke::Tab if chosen.is_empty() => INDENT.into(),
        Stroke::Tab | Stroke::BackTab => {
            let end = chosen.end.max(start + text[start..].find('\n').unwrap_or(text.len() - start));
            let shift = |line: &str| match stroke {
                Stroke::Tab => format!("{}{line}", if line.trim().is_empty() { "" } else { INDENT }),
                _ => line.strip_prefix(INDENT).or(line.strip_prefix([' ', '\t'])).unwrap_or(line).into(),
            };
            let lines: String = text[start..end].split_inclusive('\n').map(shift).collect();
            let caret = chosen.start.saturating_sub((end - start).saturating_sub(lines.len())).max(start);
            text.replace_range(start..end, &lines);
            return if chosen.is_empty() { caret..caret } else { start..start + lines.len() };
        }
    };
    text.replace_range(chosen.clone(), &new);
    chosen.start + new.len()..chosen.start + new.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `[` and `]` stand round the selection.
    fn after(stroke: Stroke, marked: &str) -> String {
        let chosen = marked.find('[').unwrap()..marked.find(']').unwrap() - 1;
        let mut text = marked.replace(['[', ']'], "");
        let chosen = apply(stroke, &mut text, chosen);
        format!("{}[{}]{}", &text[..chosen.start], &text[chosen.clone()], &text[chosen.end..])
    }

    #[test]
    fn indents_follow_the_braces() {
        assert_eq!(after(Stroke::Enter, "a\n  蟻 {[]"), "a\n  蟻 {\n    []");
        assert_eq!(after(Stroke::Enter, "  a[bc]d"), "  a\n  []d");
        assert_eq!(after(Stroke::Close, "a {\n    []"), "a {\n  }[]");
        assert_eq!(after(Stroke::Close, "  a {  []"), "  a {  }[]");
    }

    #[test]
    fn tab_shifts_whole_lines_and_deletes_nothing() {
        assert_eq!(after(Stroke::Tab, "a[]"), "a  []");
        assert_eq!(after(Stroke::Tab, "a[b\n\nc]d\ne"), "[  ab\n\n  c]d\ne");
        assert_eq!(after(Stroke::BackTab, "x\n   蟻[]b"), "x\n 蟻[]b");
        assert_eq!(after(Stroke::BackTab, "[  a\n\tb\n]  c"), "[a\nb\n]  c");
    }
}
