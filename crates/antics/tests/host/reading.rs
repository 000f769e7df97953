//! What a host gives comes back, and what goes wrong in a run reaches it.

use std::fmt::Debug;

use antics::{ErrorKind, FromValue, Out, Value};

use crate::{Camp, camp, model};

#[test]
fn a_value_of_each_type_comes_back_by_key_and_by_name() {
    #[track_caller]
    fn check<T>(model: &antics::Model, camp: &mut Camp, name: &str, value: T)
    where
        T: FromValue + Into<Value> + Clone + PartialEq + Debug,
    {
        let (key, sim, [first, second]) = (model.key("Worker", name).unwrap(), &mut camp.sim, camp.workers);
        sim.set(first, key, value.clone()).unwrap();
        assert_ne!(sim.get(second, key).unwrap(), value);
        sim.set(second, name, value.clone()).unwrap();
        sim.tick();
        assert_eq!([sim.get(first, name).unwrap(), sim.get(second, key).unwrap()], [value.clone(), value]);
    }
    let model = &model();
    let camp = &mut camp(model);
    let workers = camp.workers;
    check(model, camp, "busy", true);
    check(model, camp, "load", i32::MIN);
    check(model, camp, "speed", 0.1);
    check(model, camp, "speed", 0.2_f32);
    check(model, camp, "pause", 7);
    check(model, camp, "pause", Value::Duration(9));
    check(model, camp, "home", [3, -4]);
    check(model, camp, "aim", [0.1, -2.0]);
    check(model, camp, "gaze", [0.1_f32, -2.0, 3.0]);
    check(model, camp, "name", String::from("é𝄞"));
    check(model, camp, "job", String::from("haul"));
    check(model, camp, "node", u64::MAX - 1);
    check(model, camp, "boss", Some(workers[1]));
    check(model, camp, "boss", None::<antics::Agent>);
    check(model, camp, "crew", workers.to_vec());
    let fields = [("kind", Value::Variant("haul".into())), ("site", [1, 2].into()), ("note", "soon".into())];
    check(
        model,
        camp,
        "orders",
        vec![Value::Record(fields.map(|(name, value)| (name.into(), value)).into())],
    );
}

#[test]
fn a_name_that_several_states_have_means_the_active_one() {
    let model = model();
    let Camp { mut sim, workers: [worker, _], .. } = camp(&model);
    assert_eq!(model.key::<i32>("Worker", "length").unwrap_err().kind(), ErrorKind::Unknown);
    assert_eq!(sim.is_in(worker, "Idle").unwrap_err().kind(), ErrorKind::Unknown);
    let night = model.key::<i32>("Worker", "Night.length").unwrap();

    sim.send(worker, "rest", &[7.into()]).unwrap();
    sim.tick();
    assert_eq!([sim.get(worker, "length").unwrap(), sim.get(worker, night).unwrap()], [7, 7]);
    assert_eq!(
        ["Day.Idle", "Worker.Night.Idle"].map(|state| sim.is_in(worker, state).unwrap()),
        [false, true]
    );
    (0..2).for_each(|_| sim.tick());
    assert_eq!(sim.get::<i32>(worker, "length").unwrap(), 8);
    assert_eq!(sim.get(worker, night).unwrap_err().kind(), ErrorKind::Inactive);
}

#[test]
fn a_tasks_value_reaches_the_model_and_a_late_one_does_not() {
    let Camp { mut sim, workers: [first, second], tasks, .. } = camp(&model());
    sim.set(first, "boss", second).unwrap();
    sim.send(second, "rest", &[1.into()]).unwrap();
    assert!(sim.finish(tasks[0], "yes").unwrap());
    sim.tick();
    let out = sim.drain();
    let [Out::Abort { task, .. }, Out::Command { agent, args, .. }, ..] = &out[..] else { panic!("{out:?}") };
    assert_eq!((*task, *agent, args[1].to()), (tasks[1], first, Some(second)));
    assert!(args[0].to::<String>().unwrap().starts_with("yes "));

    let hash = sim.state_hash();
    assert!(tasks.iter().all(|&task| !sim.finish(task, "no").unwrap() && !sim.fail(task).unwrap()));
    assert_eq!(sim.state_hash(), hash);
}

#[test]
fn prints_faults_and_a_broken_always_come_in_order() {
    let Camp { mut sim, workers, .. } = camp(&model());
    let mayfly = sim.spawn("Mayfly").unwrap();
    sim.send(workers[1], "hit", &[0.into()]).unwrap();
    sim.set(sim.world(), "alarm", true).unwrap();
    sim.tick();
    let told = sim.drain().into_iter().map(|out| match out {
        Out::Print { agent, text, .. } if agent == mayfly => text,
        Out::Fault { agent, message, .. } if agent == workers[1] => format!("{message:?}"),
        Out::Broken { message, .. } => message.text().into(),
        Out::Abort { agent, .. } => sim.name(agent).unwrap(),
        other => panic!("{other:?}"),
    });
    let fault = "model.antics:36:30: Worker#1 stopped on tick 2: division by zero";
    assert_eq!(
        told.collect::<Vec<_>>(),
        ["hello", fault, "Worker#1", "always \"no alarm\" is broken on tick 2"]
    );

    workers.into_iter().for_each(|worker| sim.despawn(worker).unwrap());
    assert_eq!(sim.metrics().remove(0).1.unwrap_err().messages()[0].line(), 51);
}
