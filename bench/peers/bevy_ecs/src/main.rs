//! Each agent is an entity, and a tick is one run of a schedule, on one thread. A state is an enum in a
//! component, since a marker for each state would move the entity to another table at every transition.

mod chase;
mod colony;
mod guard;
mod schelling;
mod wolves;

use bevy_ecs::prelude::*;
use bevy_ecs::system::ScheduleSystem;

#[derive(Component)]
struct Position(common::Cell);

/// Built ahead, so that the first tick is not charged for it.
fn schedule<M>(world: &mut World, systems: impl IntoScheduleConfigs<ScheduleSystem, M>) -> Schedule {
    let mut schedule = Schedule::default();
    schedule.add_systems(systems).initialize(world).expect("the systems can be ordered");
    schedule
}

fn main() {
    let (colony, chase, guard) = (colony::run, chase::run, guard::run);
    common::Peer { colony, chase, guard, wolves: wolves::run, schelling: schelling::run }.contend();
}
