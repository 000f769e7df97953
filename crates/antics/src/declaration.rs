//! What a model asks of its host, for an editor's controls.

use std::ops::RangeInclusive;

use antics_compile::program::{Program, Role, Type};

use crate::{Model, Result, names};

/// A param or an input.
///
/// ```
/// let model = antics::Model::compile("enum Job { dig, rest }; param pace = 3 in 1..9; param job = dig; world {}")?;
/// let [pace, job] = &model.params()[..] else { panic!() };
/// assert_eq!((pace.name(), pace.type_name(), pace.range()), ("pace", "int", Some(1.0..=9.0)));
/// assert_eq!(job.choices(), ["dig", "rest"]);
/// # antics::Result::Ok(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    name: String,
    type_name: String,
    choices: Vec<String>,
    range: Option<RangeInclusive<f64>>,
}

impl Declaration {
    fn new(program: &Program, name: &str, ty: &Type, range: Option<RangeInclusive<f64>>) -> Declaration {
        let choices = if matches!(ty, Type::Enum(_) | Type::Tile) { program.names(ty) } else { Vec::new() };
        let choices = choices.into_iter().map(String::from).collect();
        Declaration { name: name.into(), type_name: program.type_name(ty), choices, range }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// As a model writes it: `vec2`, `list<int>`, `Job?`.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// The variants of its enum, or the tiles. Any other type has none.
    pub fn choices(&self) -> &[String] {
        &self.choices
    }

    /// The least and the greatest number that a param may be, if it says. A duration's are in ticks.
    pub fn range(&self) -> Option<RangeInclusive<f64>> {
        self.range.clone()
    }
}

impl Model {
    /// In written order. See [`Declaration`].
    pub fn params(&self) -> Vec<Declaration> {
        let params = self.program.params.iter().map(|param| {
            let range = param.range.as_ref().map(|bounds| match param.ty {
                _ if bounds.inclusive => bounds.low..=bounds.high,
                Type::Float => bounds.low..=bounds.high.next_down(),
                _ => bounds.low..=bounds.high - 1.0,
            });
            Declaration::new(&self.program, &param.name, &param.ty, range)
        });
        params.collect()
    }

    /// Those of a machine, or of `world`, in written order.
    ///
    /// ```
    #[doc = crate::model::with_a_guard!()]
    /// assert_eq!(model.inputs("Guard")?[2].type_name(), "list<vec2>");
    /// # antics::Result::Ok(())
    /// ```
    pub fn inputs(&self, machine: &str) -> Result<Vec<Declaration>> {
        let variables = &self.program.machine(names::machine(&self.program, machine)?).variables;
        let inputs = variables.iter().filter(|variable| variable.role == Role::Input);
        Ok(inputs.map(|input| Declaration::new(&self.program, &input.name, &input.ty, None)).collect())
    }
}
