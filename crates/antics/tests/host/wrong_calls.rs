//! A call that is wrong gets an error of the right kind, and changes nothing.

use antics::ErrorKind::{Foreign, Gone, Invalid, Unknown};
use antics::{ErrorKind, Result, Value};

use crate::{Camp, camp, model};

#[test]
fn each_kind_of_wrong_call_changes_nothing_now_or_later() {
    let (model, other_model) = (model(), model());
    let other = camp(&model);
    let (stranger, strange_task) = (other.workers[0], other.tasks[0]);
    let (speed, aim) = (model.key("Worker", "speed").unwrap(), model.key("Worker", "aim").unwrap());
    let (health, alarm) = (model.key("Worker", "health").unwrap(), model.key("world", "alarm").unwrap());
    let strange_key = other_model.key("Worker", "busy").unwrap();
    let deep = (0..1000).fold(Value::None, |inner, _| Value::List(vec![inner]));
    let order =
        |field: &str| Value::Record(vec![("kind".into(), "dig".into()), (field.into(), [0, 0].into())]);

    type Call<'a> = &'a dyn Fn(&mut Camp) -> Result<()>;
    let calls: &[(ErrorKind, Call)] = &[
        (Unknown, &|c| c.sim.spawn("Wroker").map(drop)),
        (Unknown, &|c| c.sim.spawn("world").map(drop)),
        (Invalid, &|c| c.sim.spawn("Worker").map(drop)),
        (Invalid, &|c| c.sim.spawn_with("Worker", &["five".into()]).map(drop)),
        (Invalid, &|c| c.sim.spawn_at("Worker", &[5.into()], [0, 0]).map(drop)),
        (Invalid, &|c| c.sim.spawn_at("Worker", &[5.into()], [i32::MIN, i32::MAX]).map(drop)),
        (Gone, &|c| c.sim.despawn(c.gone)),
        (Foreign, &|c| c.sim.despawn(stranger)),
        (Invalid, &|c| c.sim.despawn(c.sim.world())),
        (Unknown, &|c| c.sim.set(c.workers[0], "sped", 2.0)),
        (Invalid, &|c| c.sim.set(c.workers[0], "health", 2)),
        (Invalid, &|c| c.sim.set(c.workers[0], health, 2)),
        (Invalid, &|c| c.sim.set(c.workers[0], "busy", 1)),
        (Invalid, &|c| c.sim.set(c.workers[0], "load", 0.5)),
        (Invalid, &|c| c.sim.set(c.workers[0], "job", "nap")),
        (Invalid, &|c| c.sim.set(c.workers[0], speed, f64::NAN)),
        (Invalid, &|c| c.sim.set(c.workers[0], aim, [1.0, f64::INFINITY])),
        (Invalid, &|c| c.sim.set(c.workers[0], "orders", vec![order("site"), order("sight")])),
        (Invalid, &|c| c.sim.set(c.workers[0], "orders", deep.clone())),
        (Invalid, &|c| c.sim.set(c.workers[0], "boss", c.gone)),
        (Invalid, &|c| c.sim.set(c.workers[0], "boss", c.sim.world())),
        (Foreign, &|c| c.sim.set(c.workers[0], "crew", vec![c.workers[1], stranger])),
        (Foreign, &|c| c.sim.set(c.workers[0], strange_key, true)),
        (Foreign, &|c| c.sim.set(c.workers[0], alarm, true)),
        (Foreign, &|c| c.sim.set(stranger, speed, 2.0)),
        (Gone, &|c| c.sim.set(c.gone, speed, 2.0)),
        (Unknown, &|c| c.sim.send(c.workers[0], "hti", &[1.into()])),
        (Invalid, &|c| c.sim.send(c.workers[0], "hit", &[])),
        (Gone, &|c| c.sim.send(c.gone, "hit", &[1.into()])),
        (Foreign, &|c| c.sim.send(stranger, "hit", &[1.into()])),
        (Unknown, &|c| c.sim.send_all("Wroker", "hit", &[1.into()])),
        (Invalid, &|c| c.sim.send_all("Worker", "hit", &[true.into()])),
        (Invalid, &|c| c.sim.finish(c.tasks[0], ()).map(drop)),
        (Foreign, &|c| c.sim.finish(strange_task, "yes").map(drop)),
        (Foreign, &|c| c.sim.fail(strange_task).map(drop)),
        (Invalid, &|c| c.sim.get::<bool>(c.workers[0], "load").map(drop)),
        (Invalid, &|c| c.sim.get::<Vec<bool>>(c.workers[0], "crew").map(drop)),
        (Unknown, &|c| c.sim.get::<i32>(c.workers[0], "wage").map(drop)),
        (Foreign, &|c| c.sim.get(c.sim.world(), health).map(drop)),
        (Gone, &|c| c.sim.states(c.gone).map(drop)),
        (Unknown, &|c| c.sim.is_in(c.workers[0], "ight").map(drop)),
        (Invalid, &|c| c.sim.pos(c.sim.world()).map(drop)),
        (Gone, &|c| c.sim.agent("Worker#2").map(drop)),
        (Foreign, &|c| c.sim.name(stranger).map(drop)),
    ];

    let go_on = |mut camp: Camp| {
        let now = (camp.sim.state_hash(), camp.sim.drain().len());
        camp.sim.finish(camp.tasks[0], "yes").unwrap();
        camp.sim.spawn_with("Worker", &[1.into()]).unwrap();
        camp.sim.advance(0.1);
        (now, camp.sim.state_hash(), camp.sim.drain().len())
    };
    let undisturbed = go_on(camp(&model));
    for (index, (kind, call)) in calls.iter().enumerate() {
        let mut camp = camp(&model);
        assert_eq!(call(&mut camp).map_err(|error| error.kind()), Err(*kind), "call {index}");
        assert_eq!(go_on(camp), undisturbed, "call {index}");
    }
}
