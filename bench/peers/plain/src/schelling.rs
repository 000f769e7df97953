use bench_rules::{Rng, Run, Statistics};

const VACANT: u8 = 0;

struct Person {
    x: usize,
    y: usize,
    group: u8,
    is_leaving: bool,
}

/// The share of the eight neighbours who are of this group; 0 with no neighbours.
fn likeness(town: &[u8], side: usize, person: &Person) -> f64 {
    let (mut like, mut all) = (0, 0);
    for y in person.y.saturating_sub(1)..(person.y + 2).min(side) {
        for x in person.x.saturating_sub(1)..(person.x + 2).min(side) {
            let group = town[y * side + x];
            all += u32::from(group != VACANT);
            like += u32::from(group == person.group);
        }
    }
    // It has counted itself.
    if all > 1 { f64::from(like - 1) / f64::from(all - 1) } else { 0.0 }
}

pub fn run(run: &mut Run) -> Statistics {
    let (side, mut rng) = (run.param("side"), Rng(run.seed));
    let (mut town, mut people) = (vec![VACANT; side * side], Vec::new());
    for (at, house) in town.iter_mut().enumerate() {
        if rng.chance(0.8) {
            *house = 1 + rng.below(2) as u8;
            people.push(Person { x: at % side, y: at / side, group: *house, is_leaving: false });
        }
    }
    let (mut movers, mut moves) = (Vec::new(), 0_u32);
    run.time(|_| {
        for (index, person) in people.iter_mut().enumerate() {
            if person.is_leaving {
                movers.push(index);
            } else if likeness(&town, side, person) < 0.4 {
                person.is_leaving = true;
                moves += 1;
            }
        }
        rng.shuffle(&mut movers);
        let has_room = people.len() < town.len();
        for index in movers.drain(..) {
            let person = &mut people[index];
            person.is_leaving = false;
            let mut guesses = std::iter::repeat_with(|| rng.below(town.len())).take_while(|_| has_room);
            if let Some(home) = guesses.find(|&at| town[at] == VACANT) {
                town.swap(home, person.y * side + person.x);
                (person.x, person.y) = (home % side, home / side);
            }
        }
        people.len()
    });
    let total: f64 = people.iter().map(|person| likeness(&town, side, person)).sum();
    vec![("moves", f64::from(moves)), ("likeness", total / people.len().max(1) as f64)]
}
