//! Saves of a run and of one agent, as bytes and as files.

use std::fs;

use antics::ErrorKind::{File, Foreign, Gone, Invalid, Strict, Unreadable};
use antics::{Model, Out};

use crate::{camp, empty_folder, lines, model, play, started};

#[test]
fn a_run_that_is_saved_and_resumed_on_every_tick_is_the_unbroken_one() {
    let model = model();
    let (mut unbroken, mut sim) = (camp(&model).sim, camp(&model).sim);
    for _ in 0..40 {
        let (resumed, losses) = model.resume(&sim.save()).unwrap();
        assert_eq!(losses, []);
        sim = resumed;
        assert_eq!(play(&mut sim, 1), play(&mut unbroken, 1));
    }
    assert_eq!(sim.save(), unbroken.save());
}

#[test]
fn a_resumed_sim_has_its_own_handles_and_the_models_keys() {
    let model = model();
    let (camp, health) = (camp(&model), model.key::<i32>("Worker", "health").unwrap());
    let (mut sim, _) = model.resume(&camp.sim.save()).unwrap();
    assert_eq!(sim.get(camp.workers[0], health).unwrap_err().kind(), Foreign);
    assert_eq!(sim.fail(camp.tasks[0]).unwrap_err().kind(), Foreign);
    assert_eq!(sim.get(sim.agent("Worker#1").unwrap(), health).unwrap(), 20);

    let tasks = started(&sim.tasks());
    assert_eq!([tasks[0].number(), tasks[1].number()], [camp.tasks[0].number(), camp.tasks[1].number()]);
    assert_eq!((sim.drain(), sim.finish(tasks[1], "yes").unwrap()), (vec![], true));
    sim.tick();
    let Out::Command { agent, .. } = sim.drain()[0] else { panic!() };
    assert_eq!(sim.name(agent).unwrap(), "Worker#1");
}

#[test]
fn a_save_keeps_its_params_unless_the_model_is_given_others() {
    let model = model();
    let save = model.with_param("wage", 5).unwrap().start(1).unwrap().save();
    let wage = |model: &Model| {
        let (sim, _) = model.resume(&save).unwrap();
        sim.get::<i32>(sim.world(), "wage").unwrap()
    };
    assert_eq!([wage(&model), wage(&model.with_param("wage", 8).unwrap())], [5, 8]);
}

#[test]
fn what_an_edit_loses_is_reported_or_refused() {
    let mut sim = Model::compile("machine Dog { var age = 3; state Sit {} }").unwrap().start(1).unwrap();
    let dog = sim.spawn("Dog").unwrap();
    let edited = Model::compile("machine Dog { var age = 9; state Run {} }").unwrap();

    let (resumed, losses) = edited.resume(&sim.save()).unwrap();
    let same_dog = resumed.agent("Dog#0").unwrap();
    assert_eq!((resumed.states(same_dog).unwrap(), resumed.get(same_dog, "age").unwrap()), (vec!["Run"], 3));
    let [loss] = &lines(&losses)[..] else { panic!("{losses:?}") };
    assert!(loss.starts_with("Dog#0: ") && loss.contains("`Dog.Sit`"), "{loss}");

    let strict = edited.with_strict(true);
    let error = strict.resume(&sim.save()).unwrap_err();
    assert_eq!((error.kind(), error.losses()), (Strict, &losses[..]));
    assert!(error.to_string().contains(loss), "{error}");

    let (mut other, alone) = (strict.start(1).unwrap(), sim.save_agent(dog).unwrap());
    let before = other.save();
    assert_eq!(other.load_agent(&alone).unwrap_err().losses(), losses);
    assert_eq!(other.save(), before);
    assert_eq!(edited.start(1).unwrap().load_agent(&alone).unwrap().1, losses);
}

#[test]
fn a_save_that_is_damaged_cut_off_or_foreign_is_refused() {
    let (model, mut camp) = (model(), camp(&model()));
    let (run, agent) = (camp.sim.save(), camp.sim.save_agent(camp.workers[0]).unwrap());
    let spoilt = |save: &[u8]| {
        let flipped = |at: usize| [&save[..at], &[!save[at]], &save[at + 1..]].concat();
        (0..save.len()).flat_map(|at| [save[..at].to_vec(), flipped(at)]).collect::<Vec<_>>()
    };
    for save in spoilt(&run).iter().chain([&agent]) {
        assert_eq!(model.resume(save).unwrap_err().kind(), Unreadable);
    }
    for save in spoilt(&agent).iter().chain([&run]) {
        assert_eq!(camp.sim.load_agent(save).unwrap_err().kind(), Unreadable);
    }
    assert_eq!(camp.sim.save(), run);

    let error = Model::compile("machine Dog {}").unwrap().resume(&run).unwrap_err();
    assert!(error.kind() == Unreadable && error.to_string().contains("another model"), "{error}");
}

#[test]
fn no_time_passes_for_an_agent_that_is_saved_alone() {
    let text =
        "machine Egg { input warmth = 0; state Whole { after 10 ticks -> Hatched }; state Hatched {} }";
    let mut sim = Model::compile(text).unwrap().start(1).unwrap();
    let egg = sim.spawn("Egg").unwrap();
    sim.set(egg, "warmth", 37).unwrap();
    (0..7).for_each(|_| sim.tick());
    let save = sim.save_agent(egg).unwrap();
    sim.despawn(egg).unwrap();
    assert_eq!([egg, sim.world()].map(|agent| sim.save_agent(agent).unwrap_err().kind()), [Gone, Invalid]);
    sim.advance(5.0);

    let (back, losses) = sim.load_agent(&save).unwrap();
    assert_eq!((&*sim.name(back).unwrap(), sim.get(back, "warmth").unwrap(), losses), ("Egg#1", 37, vec![]));
    let hatched = [(); 3].map(|()| {
        sim.tick();
        sim.is_in(back, "Hatched").unwrap()
    });
    assert_eq!((hatched, sim.is_alive(egg)), ([false, false, true], false));
}

#[test]
fn a_file_is_replaced_whole_and_nothing_is_left_beside_it() {
    let (model, folder) = (model(), empty_folder("replaced"));
    let (mut sim, path) = (camp(&model).sim, folder.join("camp.save"));
    sim.save_to(&path).unwrap();
    // Another name for the same bytes on disk, which a write in place would change.
    fs::hard_link(&path, folder.join("earlier")).unwrap();
    let earlier = sim.save();
    play(&mut sim, 5);
    sim.save_to(&path).unwrap();

    assert_eq!(model.resume_from(&path).unwrap().0.save(), sim.save());
    assert_eq!(fs::read(folder.join("earlier")).unwrap(), earlier);
    assert_eq!(fs::read_dir(folder).unwrap().count(), 2);
}

#[test]
fn a_file_that_cannot_be_written_or_read_is_named() {
    let (model, folder) = (model(), empty_folder("refused"));
    let (sim, locked) = (camp(&model).sim, folder.join("locked"));
    fs::write(&locked, "mine").unwrap();
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();

    for path in [folder.join("nowhere/camp.save"), folder.clone(), locked.clone(), "".into()] {
        let error = sim.save_to(&path).unwrap_err();
        let start = format!("cannot write `{}`: ", path.display());
        assert!(error.kind() == File && error.to_string().starts_with(&start), "{error}");
    }
    assert_eq!((fs::read(&locked).unwrap(), fs::read_dir(&folder).unwrap().count()), ("mine".into(), 1));
    let paths = [folder.join("nowhere"), folder, locked];
    assert_eq!(paths.map(|path| model.resume_from(path).unwrap_err().kind()), [File, File, Unreadable]);
}

#[cfg(unix)]
#[test]
fn a_save_follows_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (sim, folder) = (camp(&model()).sim, empty_folder("linked"));
    let [real, link, circle] = ["real", "link", "circle"].map(|name| folder.join(name));
    fs::write(&real, "").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    symlink("real", &link).unwrap();
    symlink("circle", &circle).unwrap();

    sim.save_to(&link).unwrap();
    assert_eq!((fs::read(&real).unwrap(), link.is_symlink()), (sim.save(), true));
    assert_eq!(fs::metadata(real).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(sim.save_to(circle).unwrap_err().kind(), File);
}
