//! Slots: whether an arrow would find one free, taking it, and giving it back.

use antics_compile::program::{Entry, Hold, MachineId, Manner};

use super::states::working;
use super::{Mark, Pass};
use crate::Cause;
use crate::data::selection::Lanes;
use crate::exec::{Env, Runner};
use crate::why::{Thought, tell};

/// The number of the agent whose slot is wanted, and how many it has free. `None` if it is gone.
fn find<'p, R: Runner<'p>>(runner: &mut R, hold: &Hold, lanes: R::Lanes) -> Option<(i32, i32)> {
    let row = runner.single().filter(|_| runner.run(hold.find, working(runner, lanes)).any())?;
    let env = runner.env();
    let (number, column) = (
        env.own().column(hold.wanted)[row],
        env.program().machine(hold.machine).variables[hold.slots].columns[0],
    );
    if hold.machine == MachineId::WORLD {
        return Some((0, env.world().column(column)[0]));
    }
    let owners = env.others(hold.machine);
    let seat = owners.find(number).filter(|_| owners.is_alive(number))?;
    Some((number, owners.chunks[seat.chunk].column(column)[seat.row]))
}

#[inline(never)]
pub(super) fn take<'p, R: Runner<'p>>(runner: &mut R, hold: &Hold, lanes: R::Lanes) {
    let found = find(runner, hold, lanes).filter(|(_, free)| *free > 0);
    runner.fill(hold.taken, found.map_or(0, |(number, _)| number + 1), lanes);
    runner.each_row(working(runner, lanes), |env, row| match found {
        Some((number, _)) => env.free_slots(hold.machine, hold.slots, number, -1),
        None => env.fault(row, hold.span, Cause::NoSlot),
    });
}

#[inline(never)]
pub(super) fn release<'p>(env: &mut impl Env<'p>, row: usize, hold: &Hold) {
    let taken = std::mem::take(&mut env.own_mut().column_mut(hold.taken)[row]);
    if taken > 0 {
        env.free_slots(hold.machine, hold.slots, taken - 1, 1);
    }
}

impl<L: Lanes> Pass<L> {
    /// Whether each state among `entries` would find its slots, counting those that the way itself gives back.
    #[inline(never)]
    pub(super) fn reserve<'p>(
        &mut self,
        runner: &mut impl Runner<'p, Lanes = L>,
        mark: Mark,
        entries: &[Entry],
        lanes: L,
    ) -> bool {
        let (machine, earlier) = (runner.env().machine(), self.reserved.len());
        let takes = |entry: &Entry| matches!(*entry, Entry::State(id) if !machine.state(id).holds.is_empty());
        let Some(row) = runner.single().filter(|_| entries.iter().any(takes)) else { return true };
        let (own, mut given_back) = (runner.env().own(), Vec::new());
        if mark.way(machine).is_some_and(|way| way.manner != Manner::Push) {
            own.each_state(row, machine, |id| {
                let holds = machine.state(id).holds.iter().filter(|_| machine.leaves(mark.domain, id));
                given_back
                    .extend(holds.map(|hold| (hold.machine, hold.slots, own.column(hold.taken)[row] - 1)));
            });
        }
        let mut is_past_initial = false;
        for &entry in entries {
            let (state, arguments) = match entry {
                Entry::State(id) => (Some(machine.state(id)), None),
                Entry::Recall(id) => (None, machine.state(id).recall),
                Entry::Arguments(index) => (None, machine.fallbacks[index].arguments),
                _ => (None, None),
            };
            is_past_initial |= matches!(entry, Entry::Initial(_));
            arguments.into_iter().for_each(|arguments| _ = runner.run(arguments, working(runner, lanes)));
            // The arguments on an `initial` line are known only on the way in.
            let is_known = |hold: &&Hold| {
                hold.machine == MachineId::WORLD
                    || !(is_past_initial && state.is_some_and(|state| state.has_arguments))
            };
            for hold in state.iter().flat_map(|state| &state.holds).filter(is_known) {
                let slot = find(runner, hold, lanes)
                    .map(|(number, free)| ((hold.machine, hold.slots, number), free));
                let count = |all: &[_], slot| all.iter().filter(|other| **other == slot).count() as i32;
                let Some((slot, _)) = slot
                    .filter(|&(slot, free)| free > count(&self.reserved, slot) - count(&given_back, slot))
                else {
                    tell(runner, lanes, |env, row| {
                        Thought::Wanted(hold.machine, hold.slots, env.own().column(hold.wanted)[row])
                    });
                    self.reserved.truncate(earlier);
                    return false;
                };
                self.reserved.push(slot);
            }
        }
        true
    }
}
