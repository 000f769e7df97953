//! Which params are swept, and their values at each point: each of a table's sets, crossed with each axis.

use std::collections::BTreeSet;

use antics_compile::program::{Program, Setting, Value};

use crate::axis::{Axis, MOST_VALUES};

/// Params that change together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sets {
    pub names: Vec<String>,
    /// Each says where it comes from, for a message, and has a value for each name, as `--set` takes it.
    pub rows: Vec<(String, Vec<String>)>,
}

/// The settings of each step along one dimension.
type Dimension = Vec<Vec<Setting>>;

pub struct Design {
    /// The first changes most slowly.
    dimensions: Vec<Dimension>,
    pub fixed: Vec<Setting>,
    /// In the order of their columns.
    pub names: Vec<String>,
    points: u64,
}

impl Design {
    pub fn new(program: &Program, sets: Option<&Sets>, axes: &[Axis]) -> Result<Design, String> {
        let mut design = Design { dimensions: Vec::new(), fixed: Vec::new(), names: Vec::new(), points: 1 };
        let mut taken = BTreeSet::new();
        let mut take = |name: &String| {
            let param = &program.params[program.param_named(name).map_err(|error| error.to_string())?];
            taken
                .insert(&param.name)
                .then(|| param.name.clone())
                .ok_or(format!("`{}` is set twice", param.name))
        };
        let setting =
            |name: &String, value: &String| program.setting(name, value).map_err(|error| error.to_string());
        if let Some(Sets { names, rows }) = sets {
            design.names = names.iter().map(&mut take).collect::<Result<_, _>>()?;
            let set = |(place, values): &(String, Vec<String>)| {
                let settings = names.iter().zip(values).map(|(name, value)| setting(name, value));
                settings.collect::<Result<Vec<_>, _>>().map_err(|why| format!("{place}: {why}"))
            };
            if names.is_empty()
                || rows.is_empty()
                || rows.iter().any(|(_, values)| values.len() != names.len())
            {
                return Err("a table of params needs at least one set, with a value in each column".into());
            }
            design.dimensions.push(rows.iter().map(set).collect::<Result<_, _>>()?);
        }
        for Axis { name, values, is_swept } in axes {
            let (name, mut seen) = (take(name)?, BTreeSet::new());
            if !(1..=MOST_VALUES).contains(&values.len()) {
                return Err(format!(
                    "`{name}` has {} values, but needs from 1 to {MOST_VALUES}",
                    values.len()
                ));
            }
            let settings = values.iter().map(|value| setting(&name, value)).collect::<Result<Vec<_>, _>>()?;
            if let Some(twice) = settings.iter().find(|setting| !seen.insert(&setting.words)) {
                return Err(format!(
                    "`{name}` is given the value {} twice; for more runs, use more seeds",
                    program.value_of(twice)
                ));
            }
            if *is_swept || settings.len() > 1 {
                design.dimensions.push(settings.into_iter().map(|setting| vec![setting]).collect());
                design.names.push(name);
            } else {
                design.fixed.extend(settings);
            }
        }
        design.points =
            design.dimensions.iter().fold(1, |points, steps| points.saturating_mul(steps.len() as u64));
        Ok(design)
    }

    pub fn points(&self) -> u64 {
        self.points
    }

    /// Those that are swept, in the order of `names`.
    pub fn settings(&self, point: u64) -> impl Iterator<Item = &Setting> {
        let mut inner = self.points;
        self.dimensions.iter().flat_map(move |steps| {
            inner /= steps.len() as u64;
            &steps[(point / inner % steps.len() as u64) as usize]
        })
    }

    pub fn values(&self, program: &Program, point: u64) -> Vec<Value> {
        self.settings(point).map(|setting| program.value_of(setting)).collect()
    }

    /// Every step of every dimension, and then what is fixed.
    pub(crate) fn all(&self) -> impl Iterator<Item = &[Vec<Setting>]> {
        self.dimensions.iter().map(Vec::as_slice).chain([std::slice::from_ref(&self.fixed)])
    }
}
