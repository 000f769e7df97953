//! Measures, shortens and wraps monospaced text.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The widths at which a label may be wrapped, the most lines that it may have, and the width of one that is cut.
const WRAPS: [usize; 6] = [8, 12, 16, 20, 25, 32];
const LABEL_LINES: usize = 3;
const CUT_WIDTH: usize = 26;

pub fn columns(text: &str) -> usize {
    text.width()
}

/// At most `most` columns, with nothing in them that would break a line, turn it round, or be refused by XML.
pub fn shortened(text: &str, most: usize) -> String {
    let is_unsafe = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    let text: String = text.chars().map(|c| if is_unsafe(c) { ' ' } else { c }).collect();
    if columns(&text) <= most { text } else { format!("{}…", start(&text, most - 1).trim_end()) }
}

/// As much as fits in `most` columns.
fn start(text: &str, most: usize) -> &str {
    let mut used = 0;
    let end = text.find(|c: char| {
        used += c.width().unwrap_or(0);
        used > most
    });
    &text[..end.unwrap_or(text.len())]
}

/// Breaks at spaces. A word that is too long sticks out, unless it may be `split`.
fn wrapped(text: &str, width: usize, split: bool) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for mut word in text.split(' ').filter(|word| !word.is_empty()) {
        match lines.last_mut() {
            // An arrow stays with the word after it.
            Some(line) if line == "->" => *line = format!("{line} {word}"),
            Some(line) if columns(line) + 1 + columns(word) + if word == "->" { 5 } else { 0 } <= width => {
                *line = format!("{line} {word}");
            }
            _ => {
                while split && columns(word) > width && start(word, width) != word {
                    let (head, rest) = word.split_at(start(word, width).len());
                    lines.push(head.into());
                    word = rest;
                }
                lines.push(word.into());
            }
        }
    }
    lines
}

/// The ways to set a label, the best first. `ending` is kept, however long `text` is.
pub fn settings(text: &str, ending: &str) -> Vec<Vec<String>> {
    let text = shortened(text, 200);
    let whole = format!("{text} {ending}");
    let widest = |lines: &[String]| lines.iter().map(|line| columns(line)).max().unwrap_or(0);
    let mut ways: Vec<_> = WRAPS.iter().map(|&width| wrapped(&whole, width, false)).collect();
    ways.retain(|lines| lines.len() <= LABEL_LINES && widest(lines) <= WRAPS[WRAPS.len() - 1]);
    // Of those with as many lines, the first is the most even.
    ways.dedup_by_key(|lines| lines.len());
    ways.sort_by_key(|lines| widest(lines) + 7 * lines.len());
    if ways.is_empty() {
        let mut lines = wrapped(&text, CUT_WIDTH, true);
        if lines.len() > LABEL_LINES {
            let rest = lines.split_off(LABEL_LINES - 1).join(" ");
            lines.push(shortened(&rest, CUT_WIDTH));
        }
        lines.extend((!ending.is_empty()).then(|| ending.into()));
        ways.push(lines);
    }
    ways
}
