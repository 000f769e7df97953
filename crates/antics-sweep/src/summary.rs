//! Means over seeds, with their 95% intervals. It keeps no run, so its memory does not grow with the seeds.

use crate::Plan;

/// The 97.5th percentile of Student's t, for 1 to 10 degrees of freedom.
const FEW: [f64; 10] = [12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.3060, 2.2622, 2.2281];

fn student(freedom: u64) -> f64 {
    // The normal distribution's percentile, and Fisher's series round it.
    let (z, n) = (1.959_963_985_f64, freedom as f64);
    let terms = [
        (z.powi(3) + z) / 4.0,
        (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / 96.0,
        (3.0 * z.powi(7) + 19.0 * z.powi(5) + 17.0 * z.powi(3) - 15.0 * z) / 384.0,
    ];
    FEW.get(freedom as usize - 1)
        .copied()
        .unwrap_or(z + terms.iter().rev().fold(0.0, |sum, term| (sum + term) / n))
}

/// Welford's running mean and spread.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    pub count: u64,
    mean: f64,
    squares: f64,
}

impl Estimate {
    pub fn add(&mut self, value: f64) {
        let before = value - self.mean;
        self.count += 1;
        self.mean += before / self.count as f64;
        self.squares += before * (value - self.mean);
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then_some(self.mean)
    }

    /// Half the width of the mean's 95% interval. One value has none.
    pub fn margin(&self) -> Option<f64> {
        let count = self.count as f64;
        (self.count > 1).then(|| student(self.count - 1) * (self.squares / (count - 1.0) / count).sqrt())
    }
}

/// What is known of one point's runs.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub runs: u64,
    /// They count towards no mean.
    pub faults: u64,
    /// For each figure, at the end of a run: its tick if runs can stop early, and each metric.
    pub last: Vec<Estimate>,
    /// If asked for, the same at each of [`Summary::ticks`]. A run that has stopped goes on with its last values.
    pub course: Vec<Vec<Estimate>>,
}

impl Summary {
    pub fn new(plan: &Plan, keeps_course: bool) -> Summary {
        let last = vec![Estimate::default(); usize::from(plan.stops_early()) + plan.program.metrics.len()];
        let course = vec![last.clone(); if keeps_course { Summary::ticks(plan).count() } else { 0 }];
        Summary { last, course, ..Summary::default() }
    }

    /// Those on which a run that goes all the way has a row.
    pub fn ticks(plan: &Plan) -> impl Iterator<Item = u32> {
        let earlier = plan.every.into_iter().flat_map(|every| (0..plan.ticks).step_by(every as usize));
        earlier.chain([plan.ticks])
    }

    /// Takes the figures in each row of a run, or `None` if it faulted. A figure that is no number is left out.
    pub fn add(&mut self, rows: Option<&[Vec<Option<f64>>]>) {
        self.runs += 1;
        let Some((rows, last)) = rows.and_then(|rows| Some((rows, rows.last()?))) else {
            return self.faults += 1;
        };
        let rows = rows.iter().chain(std::iter::repeat(last));
        for (estimates, row) in [(&mut self.last, last)].into_iter().chain(self.course.iter_mut().zip(rows)) {
            let figures = estimates.iter_mut().zip(row);
            figures.for_each(|(estimate, figure)| {
                figure.iter().filter(|value| value.is_finite()).for_each(|&value| estimate.add(value))
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_those_of_the_tables() {
        for (freedom, published) in
            [(1, 12.706), (10, 2.228), (11, 2.201), (15, 2.131), (30, 2.042), (99, 1.984)]
        {
            assert!((student(freedom) - published).abs() < 0.0006, "{freedom}");
        }
    }

    #[test]
    fn an_interval_survives_a_large_offset() {
        let mut estimate = Estimate::default();
        [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0].into_iter().for_each(|value| estimate.add(1e9 + value));
        assert!((estimate.mean().unwrap() - 1e9 - 5.0).abs() < 1e-6);
        assert!((estimate.margin().unwrap() - 1.7875).abs() < 1e-3);
    }
}
