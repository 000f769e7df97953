//! Makes calls at random, right and wrong. A twin gets only those that were taken, and must stay the same.

use antics::{Agent, Key, Model, Result, Sim, Task, Value};

use crate::{camp, model, started};

const INPUTS: [&str; 16] = [
    "busy", "load", "speed", "pause", "home", "aim", "gaze", "name", "job", "node", "boss", "crew", "orders",
    "alarm", "health", "",
];

#[derive(Clone)]
struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % count
    }

    fn pick<T: Clone>(&mut self, from: &[T]) -> T {
        from[self.below(from.len())].clone()
    }

    /// Mostly one of the latest, since the earlier are mostly over.
    fn recent<T: Clone>(&mut self, from: &[T]) -> T {
        let count = self.pick(&[3, 8, from.len()]).min(from.len());
        self.pick(&from[from.len() - count..])
    }
}

/// A sim, with all the handles and keys that its host has ever had, its own or not.
struct Host {
    sim: Sim,
    agents: Vec<Agent>,
    tasks: Vec<Task>,
    keys: Vec<Key<Value>>,
}

impl Host {
    fn new(own: &Model, other: &Model) -> Host {
        let (stranger, camp) = (camp(other), camp(own));
        let keys =
            INPUTS.iter().flat_map(|name| [own.key("Worker", name), other.key("Worker", name)]).flatten();
        Host {
            agents: [stranger.workers, [camp.sim.world(), camp.gone], camp.workers].concat(),
            tasks: [stranger.tasks, camp.tasks].concat(),
            keys: keys.collect(),
            sim: camp.sim,
        }
    }

    fn value(&self, dice: &mut Dice, depth: usize) -> Value {
        let (int, float) =
            (dice.pick(&[1, 2, 3, 0, -1, i32::MAX]), dice.pick(&[0.5, 2.0, f64::NAN, f64::MAX]));
        match dice.below(if depth < 3 { 14 } else { 11 }) {
            0 => Value::None,
            1 => (int > 1).into(),
            2 | 3 => int.into(),
            4 => float.into(),
            5 => [int, 1].into(),
            6 => dice.pick(&[[float, 1.0].into(), [0.0, 1.0, float].into()]),
            7 | 8 => dice.pick(&["haul", "2s", "Worker#1", "Worker#99999999999", "é", ""]).into(),
            9 => u64::MAX.into(),
            10 => dice.recent(&self.agents).into(),
            11 => Value::List((0..dice.below(3)).map(|_| self.value(dice, depth + 1)).collect()),
            _ => {
                let fields =
                    [("kind", "dig".into()), ("site", [int, 0].into()), ("note", self.value(dice, 3))];
                vec![Value::Record(fields.map(|(name, value)| (name.into(), value)).into())].into()
            }
        }
    }

    /// Gives whether the call may have changed the run.
    fn call(&mut self, verb: usize, dice: &mut Dice) -> Result<bool> {
        let (agent, task, value) = (dice.recent(&self.agents), dice.recent(&self.tasks), self.value(dice, 0));
        let (name, key, event) =
            (dice.pick(&INPUTS), dice.pick(&self.keys), dice.pick(&["hit", "rest", "?"]));
        let sim = &mut self.sim;
        match verb {
            0 => self.agents.push(sim.spawn_at("Worker", &[value], [0; 2].map(|_| dice.below(5) as i32))?),
            1 if dice.below(4) == 0 => sim.despawn(agent)?,
            2 => sim.set(agent, name, value)?,
            3 => sim.set(agent, key, value)?,
            4 => sim.send(agent, event, &[value])?,
            5 => sim.send_all(dice.pick(&["Worker", "Mayfly", "world"]), event, &[value])?,
            6 => return sim.finish(task, value),
            7 => return sim.fail(task),
            8 => _ = sim.advance(dice.pick(&[0.01, 0.04, -1.0, f64::NAN])),
            _ => {
                drop((sim.get::<Value>(agent, name), sim.get(agent, key), sim.states(agent), sim.metrics()));
                return Ok(false);
            }
        }
        self.tasks.extend(started(&sim.drain()));
        Ok(true)
    }
}

#[test]
fn only_the_calls_that_are_taken_have_any_effect() {
    let (own, other) = (model(), model());
    let mut taken = [0; 9];
    for seed in 0..60 {
        let (mut host, mut twin, mut dice) = (Host::new(&own, &other), Host::new(&own, &other), Dice(seed));
        for step in 0..500 {
            let verb = dice.below(10);
            let mut same_dice = dice.clone();
            if host.call(verb, &mut dice).unwrap_or(false) {
                assert!(twin.call(verb, &mut same_dice).unwrap(), "seed {seed}, step {step}");
                taken[verb] += 1;
            }
            assert_eq!(host.sim.state_hash(), twin.sim.state_hash(), "seed {seed}, step {step}");
        }
    }
    assert!(taken.iter().all(|&count| count >= 20), "some calls are hardly ever right: {taken:?}");
}
