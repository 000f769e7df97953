use bench_rules::host::{self, Guards, Point, Request};
use bench_rules::{Run, Statistics};
use common::guard::{Game, HP, HUNT_WALK, LOOK_AROUND, LOST, Legs, SEARCH_WALK, STEADY_LOOK, Task};
use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

enum Event {
    Tick,
    SeesPlayer(bool),
    PlayerAt(Point),
    Noise(Point),
    Hit(i32),
    Finished(Task),
}

struct Guard {
    legs: Legs,
    hp: i32,
    sees_player: bool,
    /// The first tick on which `sees_player` had its value.
    since: u32,
    player_at: Point,
    last_seen: Point,
}

impl Guard {
    /// How many ticks `sees_player` has had its value, counting this one.
    fn held(&self, game: &Game) -> u32 {
        game.now + 1 - self.since
    }
}

#[state_machine(initial = "State::patrol(0)")]
impl Guard {
    #[superstate]
    fn alive(&mut self, context: &mut Game, event: &Event) -> Outcome<State> {
        match *event {
            Event::SeesPlayer(sees) if sees != self.sees_player => {
                (self.sees_player, self.since) = (sees, context.now);
            }
            Event::PlayerAt(at) => self.player_at = at,
            Event::Hit(damage) => {
                self.hp -= damage;
                if self.hp <= 0 {
                    return Transition(State::dead());
                }
            }
            _ => {}
        }
        Handled
    }

    #[superstate(superstate = "alive")]
    fn calm(&mut self, context: &mut Game, event: &Event) -> Outcome<State> {
        match *event {
            Event::Tick if self.sees_player && self.held(context) >= STEADY_LOOK => {
                Transition(State::pursue(context.now + HUNT_WALK))
            }
            Event::Tick => Handled,
            Event::Noise(at) => Transition(State::approach(context.now + SEARCH_WALK, at)),
            _ => Super,
        }
    }

    #[state(superstate = "calm", entry_action = "walk_to_stop", exit_action = "halt")]
    fn patrol(&mut self, stop: &mut usize, context: &mut Game, event: &Event) -> Outcome<State> {
        match *event {
            Event::Finished(task) if self.legs.finish(task) => {
                Transition(State::rest(*stop, context.end_of_rest()))
            }
            _ => Super,
        }
    }

    #[state(superstate = "calm")]
    fn rest(
        &mut self,
        stop: &mut usize,
        until: &mut u32,
        context: &mut Game,
        event: &Event,
    ) -> Outcome<State> {
        match event {
            Event::Tick if context.now >= *until => {
                Transition(State::patrol((*stop + 1) % self.legs.route.len()))
            }
            _ => Super,
        }
    }

    #[superstate(superstate = "alive")]
    fn search(&mut self, context: &mut Game, event: &Event) -> Outcome<State> {
        match *event {
            Event::Tick if self.sees_player => Transition(State::pursue(context.now + HUNT_WALK)),
            Event::Tick => Handled,
            Event::Noise(at) => Transition(State::approach(context.now + SEARCH_WALK, at)),
            _ => Super,
        }
    }

    #[state(
        superstate = "search",
        local_storage("clue: Point"),
        entry_action = "walk_to_clue",
        exit_action = "halt"
    )]
    fn approach(&mut self, until: &mut u32, context: &mut Game, event: &Event) -> Outcome<State> {
        let has_ended = match *event {
            Event::Tick => context.now >= *until,
            Event::Finished(task) => self.legs.finish(task),
            _ => false,
        };
        if has_ended { Transition(State::look_around(context.now + LOOK_AROUND)) } else { Super }
    }

    #[state(superstate = "search", entry_action = "play")]
    fn look_around(until: &mut u32, context: &mut Game, event: &Event) -> Outcome<State> {
        match event {
            Event::Tick if context.now > *until => Transition(State::patrol(0)),
            _ => Super,
        }
    }

    #[superstate(superstate = "alive", entry_action = "shout")]
    fn hunt() -> Outcome<State> {
        Super
    }

    #[state(superstate = "hunt", entry_action = "walk_to_player", exit_action = "halt")]
    fn pursue(&mut self, until: &mut u32, context: &mut Game, event: &Event) -> Outcome<State> {
        let has_ended = match *event {
            Event::Tick if !self.sees_player && self.held(context) >= LOST => {
                return Transition(State::approach(context.now + SEARCH_WALK, self.last_seen));
            }
            Event::Tick => {
                if self.sees_player {
                    self.last_seen = self.player_at;
                }
                context.now >= *until
            }
            Event::Finished(task) => self.legs.finish(task),
            _ => return Super,
        };
        if has_ended { Transition(State::pursue(context.now + HUNT_WALK)) } else { Handled }
    }

    #[state(entry_action = "play")]
    fn dead() -> Outcome<State> {
        Handled
    }

    #[action]
    fn walk_to_stop(&mut self, stop: &mut usize, context: &mut Game) {
        self.legs.move_to(self.legs.route[*stop], context);
    }

    #[action]
    fn walk_to_clue(&mut self, clue: &mut Point, context: &mut Game) {
        self.legs.move_to(*clue, context);
    }

    #[action]
    fn walk_to_player(&mut self, context: &mut Game) {
        self.legs.move_to(self.last_seen, context);
    }

    #[action]
    fn halt(&mut self, context: &mut Game) {
        self.legs.stop(context);
    }

    #[action]
    fn shout(&mut self, context: &mut Game) {
        self.last_seen = self.player_at;
        context.play();
    }

    #[action]
    fn play(context: &mut Game) {
        context.play();
    }
}

struct Squad {
    guards: Vec<InitializedStateMachine<Guard>>,
    game: Game,
}

impl Squad {
    fn send(&mut self, guard: usize, event: Event) {
        self.guards[guard].handle_with_context(&event, &mut self.game);
    }
}

impl Guards for Squad {
    type Task = Task;

    fn set_sees_player(&mut self, guard: usize, sees: bool) {
        self.send(guard, Event::SeesPlayer(sees));
    }

    fn set_player_at(&mut self, guard: usize, at: Point) {
        self.send(guard, Event::PlayerAt(at));
    }

    fn noise(&mut self, guard: usize, at: Point) {
        self.send(guard, Event::Noise(at));
    }

    fn hit(&mut self, guard: usize, damage: i32) {
        self.send(guard, Event::Hit(damage));
    }

    fn finish(&mut self, task: Task) {
        self.send(task.guard as usize, Event::Finished(task));
    }

    fn tick(&mut self, ask: impl FnMut(Request<Task>)) {
        self.guards.iter_mut().for_each(|guard| guard.handle_with_context(&Event::Tick, &mut self.game));
        self.game.end_tick(ask);
    }

    fn count_calm(&mut self) -> usize {
        let states = self.guards.iter().map(|guard| guard.state());
        states.filter(|state| matches!(state, State::Patrol { .. } | State::Rest { .. })).count()
    }
}

pub fn run(run: &mut Run) -> Statistics {
    let mut game = Game::new(run);
    let recruit = |index| {
        let (legs, origin) = (Legs::new(index), [0.0; 2]);
        let guard =
            Guard { legs, hp: HP, sees_player: false, since: 1, player_at: origin, last_seen: origin };
        guard.uninitialized_state_machine().init_with_context(&mut game)
    };
    let guards = (0..run.param("guards")).map(recruit).collect();
    host::play(run, &mut Squad { guards, game })
}
