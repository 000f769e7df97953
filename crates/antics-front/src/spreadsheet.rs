//! Text that stays text in a spreadsheet.

/// A spreadsheet would run text that starts like a formula, unless an apostrophe comes first.
pub fn csv_text(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text.into() }
}
