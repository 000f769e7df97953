//! `sweep --plot`: which kind of plot suits a sweep, and its data.

use std::collections::HashMap;
use std::path::Path;

use antics_draw::plot::{Body, MOST_LINES, Plot, Reading, Ruler};
use antics_engine::Value;
use antics_sweep::{Estimate, Plan, Summary};

use crate::console::{Failure, counted, grouped};
use crate::model::has_extension;
use crate::output::{Output, is_standard_output};

const MOST_PANELS: usize = 24;
/// In one panel.
const MOST_READINGS: u64 = 100_000;

pub struct Plotter {
    output: Output,
    is_png: bool,
    /// Indices into the plan's figures.
    shown: Vec<usize>,
    /// For each swept param, unless time goes across.
    rulers: Vec<(Ruler, Vec<usize>)>,
}

fn number(value: &Value) -> Option<f64> {
    match *value {
        Value::Int(int) | Value::Duration(int) => Some(int.into()),
        Value::Float(float) => Some(float),
        _ => None,
    }
}

/// The values of one swept param, in rising order if they are numbers; and where among those each point lies.
fn ruler(plan: &Plan, param: usize) -> (Ruler, Vec<usize>) {
    let all = Vec::from_iter(
        (0..plan.design.points()).map(|point| plan.design.values(&plan.program, point).swap_remove(param)),
    );
    let label = |value: &Value| number(value).map_or_else(|| value.to_string(), |number| number.to_string());
    let mut sorted = all.clone();
    sorted.sort_by(|a, b| number(a).unwrap_or(0.0).total_cmp(&number(b).unwrap_or(0.0)));
    let mut places = HashMap::new();
    sorted.retain(|value| {
        let next = places.len();
        *places.entry(label(value)).or_insert(next) == next
    });
    let unit = if let Some(Value::Duration(_)) = all.first() { ", in ticks" } else { "" };
    let ruler = Ruler {
        name: format!("{}{unit}", plan.design.names[param]),
        labels: sorted.iter().map(label).collect(),
        numbers: sorted.iter().map(number).collect(),
    };
    (ruler, all.iter().map(|value| places[&label(value)]).collect())
}

/// A place for each point, in order.
fn ruler_of_points(plan: &Plan) -> (Ruler, Vec<usize>) {
    let label = |point| {
        Vec::from_iter(plan.design.values(&plan.program, point).iter().map(Value::to_string)).join(", ")
    };
    let labels = Vec::from_iter((0..plan.design.points()).map(label));
    let places = (0..labels.len()).collect();
    (Ruler { name: plan.design.names.join(", "), labels, numbers: None }, places)
}

fn reading(estimate: &Estimate) -> Reading {
    Some((estimate.mean()?, estimate.margin()))
}

impl Plotter {
    /// Refuses a sweep that it could not draw.
    pub fn new(path: &Path, plan: &Plan, shown: &[usize]) -> Result<Plotter, Failure> {
        let (points, params, is_png) =
            (plan.design.points(), plan.design.names.len(), has_extension(path, "png"));
        let refuse = |why: String| Err(Failure::Usage(format!("--plot: {why}")));
        let too_many =
            || refuse(format!("a plot shows at most {} values; take fewer", grouped(MOST_READINGS)));
        // Over time, the tick on which a run ends is no curve.
        let shown = Vec::from_iter(
            shown
                .iter()
                .copied()
                .filter(|&figure| !(plan.every.is_some() && plan.stops_early() && figure == 0)),
        );
        match plan.every {
            _ if !(is_png || has_extension(path, "svg") || is_standard_output(path)) => {
                return refuse("its name must end in .png or .svg".into());
            }
            _ if !(1..=MOST_PANELS).contains(&shown.len()) => {
                return refuse(format!(
                    "it shows from 1 to {MOST_PANELS} metrics that are numbers; pick them with `--metric`"
                ));
            }
            Some(_) if points > MOST_LINES as u64 => {
                return refuse(format!(
                    "with `--every` it draws a line for each point, at most {MOST_LINES}, and there are {}",
                    grouped(points)
                ));
            }
            Some(_) if points * Summary::ticks(plan).count() as u64 > MOST_READINGS => return too_many(),
            None if params == 0 => {
                return refuse("nothing varies; sweep a param with `--set`, or time with `--every`".into());
            }
            None if params > 2 && points > MOST_LINES as u64 => {
                return refuse(format!(
                    "it shows one or two params, or else {MOST_LINES} points, and {params} params are swept; `--summary` writes the means"
                ));
            }
            None if points > MOST_READINGS => return too_many(),
            _ => {}
        }
        let rulers = match plan.every {
            Some(_) => Vec::new(),
            None if params > 2 => vec![ruler_of_points(plan)],
            None => (0..params).map(|param| ruler(plan, param)).collect(),
        };
        let mut cells = std::collections::HashSet::new();
        if rulers.iter().map(|(ruler, _)| ruler.labels.len() as u64).product::<u64>() > MOST_READINGS {
            return too_many();
        } else if !rulers.is_empty()
            && !(0..points as usize)
                .all(|point| cells.insert(Vec::from_iter(rulers.iter().map(|(_, places)| places[point]))))
        {
            return refuse("the table of params has one set twice, and a plot has one place for it".into());
        }
        Ok(Plotter { output: Output::create(path)?, is_png, shown, rulers })
    }

    pub fn finish(mut self, plan: &Plan, title: &str, points: &[Summary]) -> Result<(), Failure> {
        let panels = |readings: &dyn Fn(usize) -> Vec<Vec<Reading>>| {
            Vec::from_iter(self.shown.iter().map(|&figure| (plan.heading(figure), readings(figure))))
        };
        let mut rulers = std::mem::take(&mut self.rulers).into_iter();
        let (across, body) = match (rulers.next(), rulers.next()) {
            (None, _) => {
                let course = |figure| {
                    Vec::from_iter(
                        points
                            .iter()
                            .map(|point| point.course.iter().map(|at| reading(&at[figure])).collect()),
                    )
                };
                let numbers = Some(Summary::ticks(plan).map(f64::from).collect());
                (
                    Ruler { name: "tick".into(), labels: Vec::new(), numbers },
                    Body::Lines(line_names(plan), panels(&course)),
                )
            }
            (Some((across, columns)), up) => {
                let grid = |figure: usize| {
                    let mut rows = vec![
                        vec![None; across.labels.len()];
                        up.as_ref().map_or(1, |(up, _)| up.labels.len())
                    ];
                    for (point, summary) in points.iter().enumerate() {
                        rows[up.as_ref().map_or(0, |(_, rows)| rows[point])][columns[point]] =
                            reading(&summary.last[figure]);
                    }
                    rows
                };
                let panels = panels(&grid);
                (
                    across,
                    if let Some((up, _)) = up {
                        Body::Heat(up, panels)
                    } else {
                        Body::Lines(Vec::new(), panels)
                    },
                )
            }
        };
        let plot = Plot { title: title.into(), note: note(plan, &body, points, &self.shown), across, body };
        self.output.write(|out| {
            if self.is_png { plot.picture().write_png(out) } else { out.write_all(plot.svg().as_bytes()) }
        })?;
        self.output.finish()
    }
}

fn line_names(plan: &Plan) -> Vec<String> {
    let name = |point| {
        let values = plan.design.names.iter().zip(plan.design.values(&plan.program, point));
        Vec::from_iter(values.map(|(name, value)| format!("{name}={value}"))).join(" ")
    };
    (0..plan.design.points()).filter(|_| !plan.design.names.is_empty()).map(name).collect()
}

fn note(plan: &Plan, body: &Body, points: &[Summary], shown: &[usize]) -> String {
    let mut note = match (plan.runs_a_point(), body) {
        (1, _) => "One seed".into(),
        (seeds, Body::Heat(..)) => format!("Means of {} seeds", grouped(seeds)),
        (seeds, Body::Lines(..)) => format!("Means of {} seeds, with 95% intervals", grouped(seeds)),
    };
    if let faults @ 1.. = points.iter().map(|point| point.faults).sum() {
        note += &format!("; {} left out", counted(faults, "fault"));
    }
    let has_gaps =
        |point: &Summary| shown.iter().any(|&figure| point.last[figure].count < point.runs - point.faults);
    note + if points.iter().any(has_gaps) { "; some runs gave no number" } else { "" }
}
