//! The grid and whole crowds at once, for a host that draws them.

use antics_compile::program::Look;
use antics_engine::StateId;

use crate::{Error, ErrorKind, Result, Sim, look, names};

macro_rules! with_a_yard {
    () => {
        r##"let text = "world { size 3, 2; tile grass \".\"; tile mud \"~\"; start { spawn Dog at cell(2, 1) } }
    machine Dog { state Sit { after 1 tick -> Run }; state Run }";
let mut sim = antics::Model::compile(text)?.start(1)?;"##
    };
}

impl Sim {
    /// The grid's width and height, if there is one.
    pub fn size(&self) -> Option<[i32; 2]> {
        self.engine.grid().map(|grid| [grid.width(), grid.height()])
    }

    /// Row by row, each cell's index into [`Model::tiles`](crate::Model::tiles).
    pub fn tiles(&self) -> Vec<u8> {
        self.engine.grid().iter().flat_map(|grid| (0..grid.height()).flat_map(|y| grid.row(y))).collect()
    }

    /// Changes a tile, as a player who digs or builds would.
    ///
    /// ```
    #[doc = with_a_yard!()]
    /// sim.set_tile([1, 0], "mud")?;
    /// assert_eq!((sim.size(), sim.tiles()), (Some([3, 2]), vec![0, 1, 0, 0, 0, 0]));
    /// # antics::Result::Ok(())
    /// ```
    pub fn set_tile(&mut self, cell: [i32; 2], tile: &str) -> Result<()> {
        self.engine.paint(cell, names::tile(&self.model.program, tile)?).map_err(Error::refused)
    }

    /// The cell of each of [`Sim::agents`].
    pub fn positions(&self, machine: &str) -> Result<Vec<[i32; 2]>> {
        let id = names::machine(&self.model.program, machine)?;
        if !self.model.program.machine(id).on_grid {
            return Err(Error::new(ErrorKind::Invalid, format!("`{machine}` stands on no grid")));
        }
        Ok(self.engine.agents(id).filter_map(|agent| agent.pos()).collect())
    }

    /// For each of [`Sim::agents`], its leaf's index into [`Model::states`](crate::Model::states). Of parallel leaves
    /// that is the first which has a look from a state, or else the first.
    ///
    /// ```
    #[doc = with_a_yard!()]
    /// sim.tick();
    /// assert_eq!((sim.positions("Dog")?, sim.state_indices("Dog")?), (vec![[2, 1]], vec![1]));
    /// # antics::Result::Ok(())
    /// ```
    pub fn state_indices(&self, machine: &str) -> Result<Vec<u32>> {
        let id = names::machine(&self.model.program, machine)?;
        let machine = self.model.program.machine(id);
        let mut ranks = vec![(true, 0); machine.states.len()];
        for (leaf, index) in look::leaves(machine).zip(0..) {
            let is_plain = |state| state == StateId::ROOT || machine.state(state).look == Look::default();
            ranks[leaf.index()] = (machine.outward(leaf).all(is_plain), index);
        }
        let shown = |agent: antics_engine::Agent| {
            agent.leaves().map(|leaf| ranks[leaf.index()]).min().map_or(0, |rank| rank.1)
        };
        Ok(self.engine.agents(id).map(shown).collect())
    }
}
