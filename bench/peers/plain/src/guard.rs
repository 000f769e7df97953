use bench_rules::host::{self, Guards, Point, Request};
use bench_rules::{Rng, Run, Statistics};
use std::hint::black_box;

/// A guard, and which of its walks.
type Task = (u32, u32);

enum State {
    /// It walks to `stop`, or if `until` is set waits there.
    Calm {
        seen: u32,
        stop: usize,
        until: Option<u32>,
    },
    Search {
        clue: Point,
        deadline: u32,
        looks: bool,
    },
    Hunt {
        last_seen: Point,
        unseen: u32,
        deadline: u32,
    },
    Dead,
}

#[derive(Clone, Copy, PartialEq)]
enum Walk {
    None,
    Running,
    Done,
}

struct Guard {
    state: State,
    hp: i32,
    sees_player: bool,
    player_at: Point,
    route: Vec<Point>,
    noise: Option<Point>,
    walk: Walk,
    walks: u32,
}

const CALM: State = State::Calm { seen: 0, stop: 0, until: None };

impl Guard {
    fn stop(&mut self, ask: &mut impl FnMut(Request<Task>)) {
        if std::mem::replace(&mut self.walk, Walk::None) == Walk::Running {
            ask(Request::Abort);
        }
    }

    /// The state that it changes to, if any.
    fn decide(&mut self, now: u32) -> Option<State> {
        let search = |clue| State::Search { clue, deadline: now + 480, looks: false };
        let (hunt, noise) =
            (State::Hunt { last_seen: self.player_at, unseen: 0, deadline: 0 }, self.noise.take());
        match &mut self.state {
            State::Dead => None,
            _ if self.hp <= 0 => Some(State::Dead),
            State::Calm { seen, .. } => {
                *seen = if self.sees_player { *seen + 1 } else { 0 };
                noise.map(search).or((*seen >= 18).then_some(hunt))
            }
            State::Search { .. } if noise.is_some() => noise.map(search),
            State::Search { .. } if self.sees_player => Some(hunt),
            State::Search { deadline, looks, .. } => (*looks && now > *deadline).then_some(CALM),
            State::Hunt { last_seen, unseen, .. } => {
                *unseen = if self.sees_player { 0 } else { *unseen + 1 };
                (*unseen >= 180).then(|| search(*last_seen))
            }
        }
    }

    fn tick(&mut self, index: usize, now: u32, rng: &mut Rng, ask: &mut impl FnMut(Request<Task>)) {
        if let Some(next) = self.decide(now) {
            self.stop(ask);
            if let State::Hunt { .. } | State::Dead = next {
                ask(Request::Play);
            }
            self.state = next;
        }
        let goal = match &mut self.state {
            State::Calm { stop, until, .. } => match *until {
                Some(due) if now < due => return,
                Some(_) => {
                    (*stop, *until) = ((*stop + 1) % self.route.len(), None);
                    self.route[*stop]
                }
                None if self.walk == Walk::Running => return,
                None if self.walk == Walk::Done => {
                    (self.walk, *until) = (Walk::None, Some(now + 60 + rng.below(121) as u32));
                    return;
                }
                None => self.route[*stop],
            },
            State::Search { looks: true, .. } | State::Dead => return,
            State::Search { clue, .. } if self.walk == Walk::None => *clue,
            State::Search { deadline, looks, .. } => {
                if self.walk == Walk::Done || now >= *deadline {
                    (*deadline, *looks) = (now + 120, true);
                    self.stop(ask);
                    ask(Request::Play);
                }
                return;
            }
            State::Hunt { last_seen, deadline, .. } => {
                if self.sees_player {
                    *last_seen = self.player_at;
                }
                if self.walk == Walk::Running && now < *deadline {
                    return;
                }
                *deadline = now + 30;
                let goal = *last_seen;
                self.stop(ask);
                goal
            }
        };
        black_box(goal);
        (self.walk, self.walks) = (Walk::Running, self.walks + 1);
        ask(Request::MoveTo { guard: index, task: (index as u32, self.walks) });
    }
}

struct Squad {
    guards: Vec<Guard>,
    now: u32,
    rng: Rng,
}

impl Guards for Squad {
    type Task = Task;

    fn set_sees_player(&mut self, guard: usize, sees: bool) {
        self.guards[guard].sees_player = sees;
    }

    fn set_player_at(&mut self, guard: usize, at: Point) {
        self.guards[guard].player_at = at;
    }

    fn noise(&mut self, guard: usize, at: Point) {
        self.guards[guard].noise = Some(at);
    }

    fn hit(&mut self, guard: usize, damage: i32) {
        self.guards[guard].hp -= damage;
    }

    fn finish(&mut self, (guard, walk): Task) {
        let guard = &mut self.guards[guard as usize];
        if guard.walks == walk && guard.walk == Walk::Running {
            guard.walk = Walk::Done;
        }
    }

    fn tick(&mut self, mut ask: impl FnMut(Request<Task>)) {
        self.now += 1;
        for (index, guard) in self.guards.iter_mut().enumerate() {
            guard.tick(index, self.now, &mut self.rng, &mut ask);
        }
    }

    fn count_calm(&mut self) -> usize {
        self.guards.iter().filter(|guard| matches!(guard.state, State::Calm { .. })).count()
    }
}

pub fn run(run: &mut Run) -> Statistics {
    let guard = |index| Guard {
        state: CALM,
        hp: 30,
        sees_player: false,
        player_at: [0.0; 2],
        route: host::route(index),
        noise: None,
        walk: Walk::None,
        walks: 0,
    };
    let mut squad =
        Squad { guards: (0..run.param("guards")).map(guard).collect(), now: 0, rng: Rng(run.seed) };
    host::play(run, &mut squad)
}
