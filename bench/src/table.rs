//! The results as Markdown.

use crate::check::Gap;
use crate::contender::Trouble;
use crate::row::{ANTICS, Cell, Column, PLAIN};

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
}

pub fn with_commas(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}

fn time(cell: &Cell) -> String {
    match (cell, median(cell.reports().iter().map(|report| report.nanoseconds))) {
        (_, Some(time @ ..10.0)) => format!("{time:.2}"),
        (_, Some(time @ ..100.0)) => format!("{time:.1}"),
        (_, Some(time)) => with_commas(time.round() as usize),
        (Cell::Trouble(Trouble::Missing(_)), _) => "no tools".into(),
        (Cell::Trouble(Trouble::Failed(_)), _) => "failed".into(),
        _ => "–".into(),
    }
}

pub fn head(columns: &[Column]) -> String {
    let titles: Vec<_> = columns.iter().map(|column| column.peer.title).collect();
    let rule = "---:|".repeat(titles.len() + 3);
    format!("| Agents | Antics ÷ plain | {} | Widest gap |\n|{rule}", titles.join(" | "))
}

/// `gaps` has those of each cell.
pub fn row(agents: usize, cells: &[Cell], gaps: &[Vec<Gap>]) -> String {
    let rounds = cells[ANTICS].reports().iter().zip(cells[PLAIN].reports());
    let ratio = median(rounds.map(|(antics, plain)| antics.nanoseconds / plain.nanoseconds));
    let ratio = ratio.map_or("–".into(), |ratio| format!("{ratio:.2}"));
    let mark = |gaps: &[Gap]| if gaps.iter().all(Gap::agrees) { "" } else { " (disagrees)" };
    let times: Vec<_> = cells.iter().zip(gaps).map(|(cell, gaps)| time(cell) + mark(gaps)).collect();
    let used = |gap: &Gap| gap.share() / gap.allowed;
    let widest = gaps.iter().flatten().max_by(|one, other| used(one).total_cmp(&used(other)));
    let widest = widest.map_or("–".into(), |gap| {
        format!("{} {:.2}% of {:.2}%", gap.name, gap.share() * 100.0, gap.allowed * 100.0)
    });
    format!("| {} | {ratio} | {} | {widest} |", with_commas(agents), times.join(" | "))
}
