//! Turns a sim's handles into the engine's ids and back. A reload changes the ids, and not the handles.

use antics_compile::Program;
use antics_engine::{AgentId, MachineId, TaskId};

use crate::handles::{Stamp, foreign};
use crate::{Agent, Error, ErrorKind, Result, Task};

/// A kind is a machine that the sim has or has had, numbered in the order in which it met them.
pub struct Roster {
    sim: Stamp,
    /// By kind: which machine it is now, or the last name that it had.
    machines: Vec<std::result::Result<MachineId, String>>,
    /// By machine.
    kinds: Vec<u32>,
}

impl Roster {
    pub fn new(program: &Program) -> Roster {
        let kinds: Vec<u32> = (0..program.machines.len() as u32).collect();
        Roster { sim: Stamp::new(), machines: kinds.iter().map(|&kind| Ok(MachineId(kind))).collect(), kinds }
    }

    #[inline]
    pub fn agent(&self, id: AgentId) -> Agent {
        Agent { sim: self.sim, kind: self.kinds[id.machine.index()], number: id.number }
    }

    #[inline]
    pub fn id(&self, agent: Agent) -> Result<AgentId> {
        match self.machine(agent) {
            Some(&Ok(machine)) => Ok(AgentId { machine, number: agent.number }),
            _ => Err(self.missing(agent)),
        }
    }

    pub fn name(&self, agent: Agent, program: &Program) -> Result<String> {
        match self.machine(agent) {
            Some(Err(name)) => Ok(format!("{name}#{}", agent.number)),
            _ => Ok(program.agent_name(self.id(agent)?)),
        }
    }

    #[inline]
    fn machine(&self, agent: Agent) -> Option<&std::result::Result<MachineId, String>> {
        self.machines.get(agent.kind as usize).filter(|_| agent.sim == self.sim)
    }

    #[cold]
    fn missing(&self, agent: Agent) -> Error {
        let Some(Err(name)) = self.machine(agent) else { return foreign("this agent is of another sim") };
        Error::new(
            ErrorKind::Gone,
            format!("{name}#{} is gone: a reload took its machine away", agent.number),
        )
    }

    pub fn task(&self, id: TaskId) -> Task {
        Task::new(self.sim, id)
    }

    pub fn task_id(&self, task: Task) -> Result<TaskId> {
        task.id_in(self.sim)
    }

    /// `moves` has what each machine of `old` is in `new`.
    pub fn reload(&mut self, old: &Program, new: &Program, moves: &[Option<MachineId>]) {
        let mut kept = vec![None; new.machines.len()];
        for ((&kind, machine), moved) in self.kinds.iter().zip(&old.machines).zip(moves) {
            self.machines[kind as usize] = moved.ok_or_else(|| machine.name.clone());
            moved.iter().for_each(|id| kept[id.index()] = Some(kind));
        }
        let mut new_kind = |id| {
            self.machines.push(Ok(MachineId(id)));
            self.machines.len() as u32 - 1
        };
        self.kinds =
            kept.into_iter().zip(0..).map(|(kind, id)| kind.unwrap_or_else(|| new_kind(id))).collect();
    }
}
