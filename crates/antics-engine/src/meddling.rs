//! What a person who tries a model out may do between ticks, and a game may not.

use antics_compile::program::{AgentId, Value};

use crate::past::Call;
use crate::{Refusal, Sim};

impl Sim {
    /// Gives a `var` of an active state a value. It is an index into the machine's variables.
    pub fn assign(&mut self, agent: AgentId, index: usize, value: &Value) -> Result<(), Refusal> {
        let (seat, program) = (self.seat(agent)?, self.program.clone());
        let variables = &program.machine(agent.machine).variables;
        let variable = variables.get(index).filter(|variable| variable.is_var);
        let variable = variable.ok_or_else(|| Refusal::Invalid("only a `var` can be changed".into()))?;
        let wrong = |wrong: String| Refusal::Invalid(format!("`{}`: {wrong}", variable.name));
        if !self.living(agent)?.is_in(variable.state) {
            return Err(wrong("its state is not active".into()));
        }
        let parcel = self.packer().one(&variable.ty, value).map_err(wrong)?;
        let words = self.unpack([(&variable.ty, parcel)])?;
        self.data.populations[agent.machine.index()].chunks[seat.chunk].write(seat.row, variable, &words);
        let nth = variables[..index].iter().filter(|earlier| earlier.is_var).count();
        self.past.log(&Call::Assign(Call::who(agent), nth), std::slice::from_ref(value));
        Ok(())
    }

    /// `tile` is an index into the program's tiles.
    pub fn paint(&mut self, cell: [i32; 2], tile: u8) -> Result<(), Refusal> {
        if usize::from(tile) >= self.program.tiles.len() {
            return Err(Refusal::Unknown("there is no such tile".into()));
        }
        if !self.data.common.grid.contains(cell) {
            return Err(Refusal::Invalid(format!("{} is off the grid", Value::Cell(cell))));
        }
        self.data.common.grid.set(cell, tile);
        self.past.log(&Call::Paint(cell, tile), &[]);
        Ok(())
    }
}
