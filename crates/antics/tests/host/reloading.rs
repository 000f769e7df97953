//! What a reload does to the handles and keys that a host holds.

use antics::ErrorKind::{self, Foreign, Gone, Invalid, Strict, Unknown};
use antics::{Agent, Model, Out, Sim, Task, Value};

use crate::{camp, lines, model, play, started};

const KENNEL: &str = "param bowls = 2
    task fetch()
    machine Dog { input age = 0; input pal: Cat?; state Play { do { try { fetch() } } } }
    machine Cat { input lives = 9; state Nap { do { try { fetch() } } } }";

fn edited(from: &str, to: &str) -> Model {
    assert!(KENNEL.contains(from));
    Model::compile(&KENNEL.replace(from, to)).unwrap()
}

/// A dog and a cat, each with a task that has started.
fn kennel() -> (Model, Sim, [Agent; 2], [Task; 2]) {
    let model = Model::compile(KENNEL).unwrap();
    let mut sim = model.start(1).unwrap();
    let [dog, cat] = ["Dog", "Cat"].map(|machine| sim.spawn(machine).unwrap());
    sim.set(dog, "age", 3).unwrap();
    sim.set(dog, "pal", cat).unwrap();
    sim.tick();
    let tasks = started(&sim.drain()).try_into().unwrap();
    (model, sim, [dog, cat], tasks)
}

#[test]
fn a_run_that_is_reloaded_on_every_tick_is_the_unbroken_one() {
    let (mut unbroken, mut sim) = (camp(&model()).sim, camp(&model()).sim);
    for _ in 0..20 {
        assert_eq!(sim.reload(&model().with_strict(true)).unwrap(), []);
        assert_eq!(play(&mut sim, 1), play(&mut unbroken, 1));
    }
}

#[test]
fn handles_and_keys_follow_reorderings_and_renames() {
    let (model, mut sim, [dog, cat], [_, nap]) = kennel();
    let (age, bowls) = (model.key::<i32>("Dog", "age").unwrap(), model.key::<i32>("world", "bowls").unwrap());
    let shuffled = "param rugs = 7; param dishes was bowls = 4
        task fetch()
        machine Bird {}
        machine Cat { input lives = 9; state Nap { do { try { fetch() } } } }
        machine Hound was Dog {
          input pal: Cat?; input fleas = 50; input years was age = 0
          state Play { do { try { fetch() } } }
        }";
    let [second, third] = [shuffled, &shuffled.replace("machine Bird {}", "")].map(Model::compile);
    let (second, third) = (second.unwrap(), third.unwrap());
    let fleas = second.key::<i32>("Hound", "fleas").unwrap();
    assert_eq!(sim.get(dog, fleas).unwrap_err().kind(), Foreign);

    for next in [&second, &third, &third, &second] {
        assert_eq!(sim.reload(next).unwrap(), []);
        assert_eq!((sim.agents("Hound").unwrap(), sim.agents("Cat").unwrap()), (vec![dog], vec![cat]));
        assert_eq!([age, fleas].map(|key| sim.get(dog, key).unwrap()), [3, 50]);
        assert_eq!(sim.get(sim.world(), bowls).unwrap(), 4);
        assert_eq!(sim.get::<Value>(dog, "pal").unwrap(), cat.into());
        assert_eq!(sim.get(cat, age).unwrap_err().kind(), Foreign);
    }
    sim.set(dog, age, 4).unwrap();
    assert_eq!(sim.get::<i32>(dog, "years").unwrap(), 4);
    assert_eq!((sim.drain(), sim.finish(nap, ()).unwrap()), (vec![], true));
}

#[test]
fn a_key_whose_variable_is_gone_says_so_until_the_edit_is_undone() {
    let (model, mut sim, [dog, _], _) = kennel();
    let age = model.key::<i32>("Dog", "age").unwrap();
    assert_eq!(sim.reload(&edited("age", "weight")).unwrap().len(), 1);
    for error in [sim.get(dog, age).unwrap_err(), sim.set(dog, age, 1).unwrap_err()] {
        assert_eq!((error.kind(), &*error.to_string()), (Unknown, "a reload took `Dog.age` away"));
    }
    sim.reload(&edited("age = 0", "age = 7")).unwrap();
    assert_eq!(sim.get(dog, age).unwrap(), 7);
}

#[test]
fn a_key_is_refused_where_its_variable_has_another_type_or_is_no_input() {
    let (model, mut sim, [dog, _], _) = kennel();
    let age = model.key::<i32>("Dog", "age").unwrap();
    sim.reload(&edited("input age", "var age")).unwrap();
    assert_eq!((sim.get(dog, age).unwrap(), sim.set(dog, age, 1).unwrap_err().kind()), (3, Invalid));
    sim.reload(&edited("age = 0", "age = \"old\"")).unwrap();
    assert_eq!(
        [sim.get(dog, age).unwrap_err().kind(), sim.set(dog, age, 1).unwrap_err().kind()],
        [Invalid; 2]
    );
}

#[test]
fn an_agent_whose_machine_is_gone_is_aborted_and_never_means_another() {
    let (model, mut sim, [dog, cat], [_, nap]) = kennel();
    let losses = lines(&sim.reload(&edited("Cat", "Rat")).unwrap());
    assert!(losses.iter().any(|loss| loss.contains("`Cat`")), "{losses:?}");
    assert!(matches!(sim.drain()[..], [Out::Abort { agent, task, .. }] if (agent, task) == (cat, nap)));
    assert!(!sim.finish(nap, ()).unwrap());
    assert_ne!(sim.spawn("Rat").unwrap(), cat);

    sim.reload(&model).unwrap();
    assert_ne!(sim.spawn("Cat").unwrap(), cat);
    assert_eq!((sim.is_alive(dog), sim.is_alive(cat), &*sim.name(cat).unwrap()), (true, false, "Cat#0"));
    let errors = [sim.states(cat).unwrap_err(), sim.despawn(cat).unwrap_err(), sim.why(cat, 1).unwrap_err()];
    assert_eq!(errors.map(|error| error.kind()), [Gone; 3]);
}

#[test]
fn what_was_not_drained_comes_before_the_abort_of_a_task_that_does_not_survive() {
    let (_, mut sim, [dog, _], [fetch, _]) = kennel();
    let kitten = sim.spawn("Cat").unwrap();
    sim.tick();
    let text = format!("task other(); machine Bird {{}}; {}", KENNEL.replace("Play", "Sit"));
    sim.reload(&Model::compile(&text).unwrap()).unwrap();
    let outs = sim.drain();
    let [Out::Start { agent: starter, name, .. }, Out::Abort { agent, task, .. }] = &outs[..] else {
        panic!("{outs:?}")
    };
    assert_eq!((*starter, &**name, *agent, *task), (kitten, "fetch", dog, fetch));
}

#[test]
fn a_reload_that_is_refused_changes_nothing() {
    let (model, mut sim, [dog, _], _) = kennel();
    let age = model.key::<i32>("Dog", "age").unwrap();
    sim.keep_history(1 << 20).unwrap();
    sim.spawn("Cat").unwrap();
    sim.tick();
    let before = sim.save();

    let faulty = edited("input lives = 9", "input lives = 9; var share = 1 // (lives - 9)");
    let error = sim.reload(&faulty).unwrap_err();
    assert_eq!((error.kind(), error.messages()[0].line()), (ErrorKind::Model, 4));
    assert_eq!(sim.reload(&edited("Nap", "Prowl").with_strict(true)).unwrap_err().kind(), Strict);

    assert_eq!((sim.save(), sim.get(dog, age).unwrap(), sim.earliest_tick()), (before, 3, Some(1)));
    assert_eq!(started(&sim.drain()).len(), 1);
}

#[test]
fn a_model_knows_which_files_to_watch() {
    let read = |path: &str| Ok(if path == "lib/a.antics" { "use \"b.antics\"" } else { "" }.into());
    let model = Model::compile_with("pack/dog.antics", "use \"lib/a.antics\"; machine Dog {}", read).unwrap();
    let files = ["pack/dog.antics", "pack/lib/a.antics", "pack/lib/b.antics"];
    assert_eq!(model.files(), files.map(std::path::Path::new));
}
