//! A model's states and tiles, for a host that draws them.

use antics_compile::program::{self, Machine, Program, Sprite, StateId};

use crate::{Model, Result, names};

/// A state or a tile, with what its `look` lines say. A state inherits those of its parents and its machine.
///
/// ```
/// let model = antics::Model::compile("machine Dog { look color \"#f00\"; state Sit; state Run }")?;
/// let run = &model.states("Dog")?[1];
/// assert_eq!((run.name(), run.color(), run.sprite()), ("Run", Some([255, 0, 0]), None));
/// # antics::Result::Ok(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    name: String,
    color: Option<[u8; 3]>,
    sprite: Option<(String, [u32; 4])>,
}

impl Look {
    /// The first of `looks` that has a part gives it.
    fn new<'a>(
        program: &Program,
        name: &str,
        mut looks: impl Iterator<Item = &'a program::Look> + Clone,
    ) -> Look {
        let sprite = looks.clone().find_map(|look| look.sprite).map(|Sprite { image, column, row }| {
            (program.images[image].name.clone(), [column, row, 1, 1].map(|squares| squares * Sprite::SIZE))
        });
        Look { name: name.into(), color: looks.find_map(|look| look.color), sprite }
    }

    /// The name of the state or tile.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Red, green and blue.
    pub fn color(&self) -> Option<[u8; 3]> {
        self.color
    }

    /// The path of a PNG from the model's folder; and the left, top, width and height of its part, in pixels.
    pub fn sprite(&self) -> Option<(&str, [u32; 4])> {
        self.sprite.as_ref().map(|(file, part)| (&**file, *part))
    }
}

pub fn leaves(machine: &Machine) -> impl Iterator<Item = StateId> {
    machine.state_ids().filter(|&state| machine.state(state).children.is_empty())
}

impl Model {
    /// A machine's leaves, in written order; or the machine itself, if it has no states.
    /// [`Sim::state_indices`](crate::Sim::state_indices) points into these. See [`Look`].
    pub fn states(&self, machine: &str) -> Result<Vec<Look>> {
        let machine = self.program.machine(names::machine(&self.program, machine)?);
        let look = |leaf: StateId| {
            let name = if leaf == StateId::ROOT { &machine.name } else { &machine.state(leaf).name };
            let looks: Vec<_> = machine.outward(leaf).map(|state| &machine.state(state).look).collect();
            Look::new(&self.program, name, looks.into_iter())
        };
        Ok(leaves(machine).map(look).collect())
    }

    /// The tiles, in written order. [`Sim::tiles`](crate::Sim::tiles) points into these.
    pub fn tiles(&self) -> Vec<Look> {
        self.program
            .tiles
            .iter()
            .map(|tile| Look::new(&self.program, &tile.name, [&tile.look].into_iter()))
            .collect()
    }
}
