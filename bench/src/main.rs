//! Runs the same rules in Antics, in plain Rust and in other tools, and prints their times as Markdown.

mod cases;
mod check;
mod contender;
mod machine;
mod options;
mod peers;
mod row;
mod table;

use std::process::ExitCode;

use cases::Case;
use check::{Gap, Spread};
use contender::{Program, Trouble};
use options::Options;
use row::{ANTICS, Cell, Column, PLAIN};

const LEGEND: &str = "\
Times are nanoseconds for one agent's tick. A dash is a run that would take too long or too much memory.
The widest gap is the statistic, in any column, that is nearest to its allowed distance from plain Rust's.";

fn faults<'a>(cell: &'a Cell, gaps: &'a [Gap]) -> impl Iterator<Item = String> {
    let failure = if let Cell::Trouble(Trouble::Failed(why)) = cell { Some(why.clone()) } else { None };
    let describe = |Gap { name, expected, found, allowed }: &Gap| {
        format!("{name} is {found}, not within {:.2}% of plain Rust's {expected}", allowed * 100.0)
    };
    failure.into_iter().chain(gaps.iter().filter(|gap| !gap.agrees()).map(describe))
}

/// Prints one model's table, and gives its faults.
fn contest(
    case: &Case,
    columns: &mut [Column],
    plain: &Program,
    options: &Options,
) -> Result<Vec<String>, Trouble> {
    println!(
        "\n### {}, {} ticks\n\n{}",
        case.model,
        table::with_commas(case.ticks as usize),
        table::head(columns)
    );
    let mut found = Vec::new();
    for &agents in &options.sizes {
        let (spread, cells) =
            (Spread::measure(plain, case, agents)?, row::measure(columns, case, agents, options));
        // Every round has the same seeds, so the first speaks for all.
        let compare =
            |cell: &Cell| Some(spread.compare(cells[PLAIN].reports().first()?, cell.reports().first()?));
        let gaps: Vec<_> = cells.iter().map(|cell| compare(cell).unwrap_or_default()).collect();
        println!("{}", table::row(agents, &cells, &gaps));
        for ((column, cell), gaps) in columns.iter().zip(&cells).zip(&gaps) {
            let place =
                format!("{}, {} with {} agents", column.peer.title, case.model, table::with_commas(agents));
            found.extend(faults(cell, gaps).map(|fault| format!("{place}: {fault}")));
        }
    }
    Ok(found)
}

fn run(options: &Options) -> Result<Vec<String>, Trouble> {
    let peers = [&peers::ANTICS, &peers::PLAIN].into_iter().chain(options.peers.iter().copied());
    let prepared =
        peers.inspect(|peer| eprintln!("Preparing {}", peer.title)).map(|peer| (peer, (peer.prepare)()));
    let contenders: Vec<_> = prepared.collect();
    let needed = |index: usize| contenders[index].1.as_ref().map_err(Trouble::clone);
    let (_, plain) = (needed(ANTICS)?, needed(PLAIN)?);

    println!("{LEGEND}\n\n- {}", machine::describe());
    for (peer, program) in &contenders {
        match program {
            Ok(program) => program.version.iter().for_each(|version| println!("- {version}")),
            Err(trouble) => println!("- {} is left out: {trouble}", peer.title),
        }
    }
    let mut found = Vec::new();
    for case in &options.cases {
        let entrants = contenders.iter().filter(|(peer, _)| case.has_peers || peer.has_every_model());
        let mut columns: Vec<_> = entrants.map(|(peer, program)| Column::new(peer, program)).collect();
        found.extend(contest(case, &mut columns, plain, options)?);
    }
    Ok(found)
}

fn main() -> ExitCode {
    if std::env::args().any(|argument| argument == "--help" || argument == "-h") {
        println!("{}", options::usage());
        return ExitCode::SUCCESS;
    }
    let options = match Options::parse(std::env::args().skip(1)) {
        Ok(options) => options,
        Err(why) => {
            eprintln!("error: {why}\n\n{}", options::usage());
            return ExitCode::from(2);
        }
    };
    let faults = run(&options).unwrap_or_else(|trouble| vec![trouble.to_string()]);
    faults.iter().for_each(|fault| eprintln!("error: {fault}"));
    if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
