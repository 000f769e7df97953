//! Random machines, with every kind of state and arrow that a diagram shows.

use fastrand::Rng;

const WORDS: [&str; 8] = ["Idle", "Go", "Patrol", "LookAround", "Flee", "追う", "WaitForTheOthers", "Eat"];
const TRIGGERS: [&str; 8] = [
    "on hit",
    "on noise",
    "after 2s",
    "after 1s..3s",
    "when hp < 3",
    "when seen for 2s",
    "on hit if seen and hp > 10",
    "when hp * hp + 1000 > 20 * hp and not seen or hp == 12345 and seen or hp < -40 and not seen",
];

#[derive(Default)]
struct State {
    name: String,
    parent: usize,
    children: Vec<usize>,
    is_parallel: bool,
    members: Vec<String>,
}

/// Most arrows join siblings, as in a machine that a person writes. Of ten states, `nesting` go into another.
pub fn model(seed: u64, size: usize, rules: usize, nesting: usize) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut states = vec![State::default()];
    for index in 1..=size {
        let near = rng.usize(..index);
        let parent = if rng.usize(..10) < nesting { near } else { states[near].parent };
        states[parent].children.push(index);
        let name = format!("{}{index}", WORDS[rng.usize(..WORDS.len())]);
        states.push(State { name, parent, ..State::default() });
    }
    for state in &mut states[1..] {
        state.is_parallel = state.children.len() > 1 && rng.u32(..4) == 0;
    }
    for _ in 0..rules {
        let from = if rng.u32(..12) == 0 { 0 } else { rng.usize(1..=size) };
        let rule = format!("{} {}", TRIGGERS[rng.usize(..TRIGGERS.len())], ending(&states, from, &mut rng));
        states[from].members.push(rule);
    }
    for index in 1..=size {
        let inner = states[index].children.last().and_then(|&child| states[child].children.last());
        let member = match (rng.u32(..8), inner) {
            (0, _) => "do { wait 1s; repeat 2 { hp += 1; wait 2s } }".into(),
            (1 | 2, Some(&inner)) if !states[index].is_parallel => format!("initial {}", states[inner].name),
            _ => continue,
        };
        states[index].members.push(member);
    }
    format!("event hit\nevent noise\nmachine M {{\nvar hp = 5\ninput seen = false\n{}}}\n", body(&states, 0))
}

fn ending(states: &[State], from: usize, rng: &mut Rng) -> String {
    let siblings = &states[states[from].parent].children;
    let [to, other] = [(); 2].map(|()| match rng.u32(..4) {
        0 => &states[rng.usize(1..states.len())],
        _ => &states[siblings[rng.usize(..siblings.len())]],
    });
    let name = &to.name;
    match rng.u32(..24) {
        0 => "{ hp += 1 }".into(),
        1 => "{ despawn self }".into(),
        2 if name != &other.name => format!("-> pick {{ {name} by 3, {} by 1 }}", other.name),
        3 if !to.children.is_empty() => format!("-> resume {name}"),
        4..12 if to.is_parallel => {
            let last = |region: usize| &states[*states[region].children.last().unwrap_or(&region)].name;
            format!("-> {}, {}", last(to.children[0]), last(to.children[1]))
        }
        _ => format!("-> {name}"),
    }
}

fn body(states: &[State], index: usize) -> String {
    let mut text: String = states[index].members.iter().map(|member| format!("{member}\n")).collect();
    for &child in &states[index].children {
        let State { name, is_parallel, .. } = &states[child];
        text += &format!(
            "{}state {name} {{\n{}}}\n",
            if *is_parallel { "parallel " } else { "" },
            body(states, child)
        );
    }
    text
}
