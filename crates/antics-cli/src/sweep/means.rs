//! Each point's means and intervals: printed, written by `--summary`, and kept for a plot.

use antics_draw::plot::figure;
use antics_sweep::{Estimate, Plan, Summary};
use unicode_width::UnicodeWidthStr;

use super::Row;
use crate::console::{Failure, counted, grouped};
use crate::output::Output;
use crate::records::{csv_field, csv_text, write_row};

const MOST_PRINTED: usize = 200;

pub struct Means<'a> {
    plan: &'a Plan,
    /// Indices into the plan's figures.
    shown: Vec<usize>,
    output: Option<Output>,
    is_plotted: bool,
    /// Those that are finished, as far as they are printed or plotted; and the one in hand.
    points: Vec<Summary>,
    current: Summary,
    faults: u64,
    first_fault: Option<Row>,
    /// The runs that went all the way although they could have stopped.
    unstopped: u64,
    /// For each figure shown, the runs that ended well and gave it no value.
    gaps: Vec<u64>,
}

fn number(field: &str) -> Option<f64> {
    field.parse().ok().or_else(|| field.parse::<bool>().ok().map(f64::from))
}

/// The margin has two digits, and the mean as many places.
fn with_margin(estimate: &Estimate) -> [String; 2] {
    match (estimate.mean(), estimate.margin()) {
        (None, _) => ["-".into(), String::new()],
        (Some(mean), Some(margin)) if (1e-6..1e12).contains(&margin) => {
            let places = (1 - margin.log10().floor() as i32).max(0) as usize;
            [format!("{mean:.places$}"), format!("± {margin:.places$}")]
        }
        (Some(mean), margin) => {
            [figure(mean, 6), margin.map(|margin| format!("± {}", figure(margin, 2))).unwrap_or_default()]
        }
    }
}

impl<'a> Means<'a> {
    pub fn new(
        plan: &'a Plan,
        shown: Vec<usize>,
        mut output: Option<Output>,
        is_plotted: bool,
    ) -> Result<Means<'a>, Failure> {
        let figures = plan.figures();
        let ends = shown.iter().flat_map(|&figure| {
            ["mean", "low", "high", "count"].map(|end| format!("{}_{end}", figures[figure]))
        });
        let own = Vec::from_iter(["runs", "faults"].map(String::from).into_iter().chain(ends));
        let param = |name: &String| if own.contains(name) { format!("param_{name}") } else { name.clone() };
        let header = plan.design.names.iter().map(param).chain(own.iter().cloned());
        output.iter_mut().try_for_each(|output| {
            output.write(|out| write_row(out, header.clone().map(|name| csv_text(&name))))
        })?;
        let current = Summary::new(plan, is_plotted && plan.every.is_some());
        Ok(Means {
            plan,
            unstopped: 0,
            gaps: vec![0; shown.len()],
            shown,
            output,
            is_plotted,
            points: Vec::new(),
            current,
            faults: 0,
            first_fault: None,
        })
    }

    /// It goes by a table's text, so that runs which are read back count just as new ones do.
    pub fn add(&mut self, run: u64, rows: &[Row]) -> Result<(), Failure> {
        let figures = |row: &Row| {
            row[row.len() - 2 - self.current.last.len()..row.len() - 2]
                .iter()
                .map(|field| number(field))
                .collect()
        };
        let fault = rows.last().filter(|row| row.last().is_some_and(|command| !command.is_empty()));
        let figures: Vec<Vec<_>> = rows.iter().map(figures).collect();
        self.current.add(fault.is_none().then_some(&figures));
        if let Some(last) = figures.last().filter(|_| fault.is_none()) {
            self.unstopped += u64::from(self.plan.stops_early() && last[0] == Some(self.plan.ticks.into()));
            for (gaps, &figure) in self.gaps.iter_mut().zip(&self.shown) {
                *gaps += u64::from(!last[figure].is_some_and(f64::is_finite));
            }
        }
        self.faults += u64::from(fault.is_some());
        self.first_fault = self.first_fault.take().or(fault.cloned());
        if self.current.runs == self.plan.runs_a_point() {
            self.end_point(self.plan.point_and_seed(run).0)?;
        }
        Ok(())
    }

    fn end_point(&mut self, point: u64) -> Result<(), Failure> {
        let (plan, keeps_course) = (self.plan, !self.current.course.is_empty());
        let summary = std::mem::replace(&mut self.current, Summary::new(plan, keeps_course));
        if let Some(output) = &mut self.output {
            let ends = self.shown.iter().map(|&figure| summary.last[figure]).flat_map(|estimate| {
                let end = |side: f64| Some(estimate.mean()? + side * estimate.margin()?);
                [estimate.mean(), end(-1.0), end(1.0)]
                    .map(|value| value.map(|value| format!("{value:?}")).unwrap_or_default())
                    .into_iter()
                    .chain([estimate.count.to_string()])
            });
            let values = plan.design.values(&plan.program, point);
            let fields = values
                .iter()
                .map(csv_field)
                .chain([summary.runs, summary.faults].map(|count| count.to_string()))
                .chain(ends);
            output.write(|out| write_row(out, fields))?;
        }
        self.points.extend((self.is_plotted || self.points.len() < MOST_PRINTED).then_some(summary));
        Ok(())
    }

    pub fn points(&self) -> &[Summary] {
        &self.points
    }

    /// A column for each param, one for faults if there are any, and two for each figure.
    fn cells(&self) -> Vec<Vec<String>> {
        let (plan, has_faults) = (self.plan, self.faults > 0);
        let names = self.shown.iter().flat_map(|&figure| [plan.heading(figure), String::new()]);
        let header = plan
            .design
            .names
            .iter()
            .cloned()
            .chain(has_faults.then(|| "faults".into()))
            .chain(names)
            .collect();
        let row = |(point, summary): (u64, &Summary)| {
            let values = plan
                .design
                .values(&plan.program, point)
                .into_iter()
                .map(|value| antics_draw::words::printable(&value.to_string()));
            let means = self.shown.iter().flat_map(|&figure| with_margin(&summary.last[figure]));
            values.chain(has_faults.then(|| summary.faults.to_string())).chain(means).collect()
        };
        [header].into_iter().chain((0..).zip(&self.points).take(MOST_PRINTED).map(row)).collect()
    }

    fn report(&self) -> String {
        let (cells, plan) = (self.cells(), self.plan);
        let widths = Vec::from_iter(
            (0..cells[0].len()).map(|column| cells.iter().map(|row| row[column].width()).max().unwrap_or(0)),
        );
        let line = |row: &Vec<String>| {
            let cells = row.iter().zip(&widths).zip(&cells[0]).map(|((text, width), heading)| {
                match " ".repeat(width - text.width()) {
                    padding if heading.is_empty() => format!(" {text}{padding} "),
                    padding => format!("  {padding}{text}"),
                }
            });
            format!("\n{}", String::from_iter(cells).trim_end())
        };
        let mut report = match plan.runs_a_point() {
            1 => format!("{}, with one seed:\n", counted(plan.runs(), "run")),
            seeds => format!(
                "{}. Means of {} seeds, with 95% intervals:\n",
                counted(plan.runs(), "run"),
                grouped(seeds)
            ),
        };
        report.extend(cells.iter().map(line));
        if let Some(more @ 1..) = plan.design.points().checked_sub(MOST_PRINTED as u64) {
            report += &format!("\nand {}; `--summary FILE` writes them all", counted(more, "more point"));
        }
        let others = plan.figures().into_iter().enumerate().filter(|(figure, _)| !plan.is_number(*figure));
        if let others @ [_, ..] = &Vec::from_iter(others.map(|(_, name)| format!("`{name}`")))[..] {
            report +=
                &format!("\n\nOnly the table has {}: a mean takes a number or a bool.", others.join(", "));
        }
        if self.unstopped > 0 {
            report += &format!("\n\n{} went on to tick {}.", counted(self.unstopped, "run"), plan.ticks);
        }
        for (&gaps, &figure) in self.gaps.iter().zip(&self.shown).filter(|(gaps, _)| **gaps > 0) {
            let (name, runs) = (&plan.figures()[figure], counted(gaps, "run"));
            report += &format!("\n\nThe means of `{name}` leave out {runs} in which it was no number.");
        }
        report
    }

    /// Gives what is printed, and what there is to say of faults.
    pub fn finish(self) -> Result<(String, Option<String>), Failure> {
        let faults = self.first_fault.as_ref().and_then(|row| row.last_chunk()).map(|[message, command]| {
            let runs = format!("{} of {}", grouped(self.faults), counted(self.plan.runs(), "run"));
            format!(
                "\n{runs} faulted, and no mean counts those. The first:\n  {message}\nTo see it:\n  {command}"
            )
        });
        let report = self.report();
        self.output.map_or(Ok(()), Output::finish)?;
        Ok((report, faults))
    }
}
