//! The library, as a game uses it.

mod loading;
mod random_calls;
mod reading;
mod wrong_calls;

use antics::{Agent, Model, Out, Sim, Task};

fn model() -> Model {
    Model::compile(include_str!("camp.antics")).unwrap()
}

/// A sim after its first tick.
struct Camp {
    sim: Sim,
    workers: [Agent; 2],
    /// One for each worker.
    tasks: Vec<Task>,
    gone: Agent,
}

fn started(out: &[Out]) -> Vec<Task> {
    out.iter().filter_map(|out| if let Out::Start { task, .. } = out { Some(*task) } else { None }).collect()
}

fn camp(model: &Model) -> Camp {
    let mut sim = model.start(1).unwrap();
    let [first, second, gone] = [0, 1, 2].map(|x| sim.spawn_at("Worker", &[5.into()], [x, 0]).unwrap());
    sim.despawn(gone).unwrap();
    sim.tick();
    Camp { tasks: started(&sim.drain()), sim, workers: [first, second], gone }
}
