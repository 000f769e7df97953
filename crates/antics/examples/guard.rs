//! A very small game that hosts a guard: it owns the guard's place, walks it where the model asks, and tells
//! it what it sees. Run it with `cargo run -p antics --example guard`.

use antics::{Model, Out, Task};

const FRAME: f64 = 1.0 / 30.0;
const SIGHT: f64 = 60.0;

/// A `move_to` that is under way.
struct Walk {
    task: Task,
    goal: [f64; 2],
    speed: f64,
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// The player runs past, faster than any guard.
fn player_at(seconds: f64) -> [f64; 2] {
    [-700.0 + 170.0 * seconds, 20.0]
}

/// Gives a line for each thing that the guard does.
fn play() -> antics::Result<Vec<String>> {
    let model = Model::compile(include_str!("guard.antics"))?;
    let (sees_player, last_seen) = (model.key("Guard", "sees_player")?, model.key("Guard", "player_at")?);
    let mut sim = model.start(1)?;
    let guard = sim.spawn("Guard")?;
    sim.set(guard, "route", vec![[0.0, 0.0], [50.0, 0.0]])?;

    let (mut at, mut walk, mut state, mut log) = ([0.0, 0.0], None, String::new(), Vec::new());
    for seconds in (0..600).map(|frame| f64::from(frame) * FRAME) {
        sim.set(guard, sees_player, distance(at, player_at(seconds)) < SIGHT)?;
        sim.set(guard, last_seen, player_at(seconds))?;
        sim.advance(FRAME);

        if sim.states(guard)? != [&state] {
            state = sim.states(guard)?.concat();
            log.push(format!("{seconds:4.1}s {state}"));
        }
        for out in sim.drain() {
            match out {
                Out::Command { args, .. } => {
                    log.extend(args[0].to::<String>().map(|clip| format!("{seconds:4.1}s plays {clip}")));
                }
                Out::Start { task, args, .. } => {
                    walk = args[0].to().zip(args[1].to()).map(|(goal, speed)| Walk { task, goal, speed });
                }
                Out::Abort { .. } => walk = None,
                Out::Fault { message, .. } => eprintln!("{message}"),
                _ => {}
            }
        }
        if let Some(Walk { task, goal, speed }) = walk {
            let share = (speed * FRAME / distance(at, goal)).min(1.0);
            at = [0, 1].map(|axis| at[axis] + (goal[axis] - at[axis]) * share);
            if share == 1.0 {
                sim.finish(task, ())?;
                walk = None;
            }
        }
    }
    Ok(log)
}

fn main() -> antics::Result<()> {
    println!("{}", play()?.join("\n"));
    Ok(())
}

#[test]
fn the_guard_hunts_searches_and_calms_down() {
    let log = play().unwrap();
    let done: Vec<_> = log.iter().map(|line| &line[6..]).collect();
    assert_eq!(done, ["Calm", "Hunt", "plays shout", "Search", "plays look_around", "Calm"]);
}
