//! A guard's states as a `match`, for the frameworks that have no state machines of their own.

use bench_rules::host::Point;

use super::{Game, HP, HUNT_WALK, LOOK_AROUND, LOST, Legs, SEARCH_WALK, STEADY_LOOK};

/// What the game has told a guard.
#[derive(Clone)]
pub struct Senses {
    pub hp: i32,
    pub sees_player: bool,
    pub player_at: Point,
    pub noise: Option<Point>,
}

impl Default for Senses {
    fn default() -> Senses {
        Senses { hp: HP, sees_player: false, player_at: [0.0; 2], noise: None }
    }
}

#[derive(Clone)]
pub enum Mind {
    /// It walks to `stop`, or if `until` is set waits there.
    Calm {
        seen: u32,
        stop: usize,
        until: Option<u32>,
    },
    Search {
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

impl Mind {
    pub fn calm(legs: &mut Legs, game: &mut Game) -> Mind {
        legs.move_to(legs.route[0], game);
        Mind::Calm { seen: 0, stop: 0, until: None }
    }

    fn search(clue: Point, legs: &mut Legs, game: &mut Game) -> Mind {
        legs.move_to(clue, game);
        Mind::Search { deadline: game.now + SEARCH_WALK, looks: false }
    }

    fn hunt(last_seen: Point, legs: &mut Legs, game: &mut Game) -> Mind {
        game.play();
        legs.move_to(last_seen, game);
        Mind::Hunt { last_seen, unseen: 0, deadline: game.now + HUNT_WALK }
    }

    pub fn is_calm(&self) -> bool {
        matches!(self, Mind::Calm { .. })
    }

    #[inline]
    pub fn tick(&mut self, senses: &mut Senses, legs: &mut Legs, game: &mut Game) {
        match (&mut *self, senses.noise.take()) {
            (Mind::Dead, _) => {}
            _ if senses.hp <= 0 => {
                legs.stop(game);
                game.play();
                *self = Mind::Dead;
            }
            (Mind::Calm { .. } | Mind::Search { .. }, Some(clue)) => *self = Mind::search(clue, legs, game),
            (Mind::Calm { seen, stop, until }, None) => {
                *seen = if senses.sees_player { *seen + 1 } else { 0 };
                if *seen >= STEADY_LOOK {
                    *self = Mind::hunt(senses.player_at, legs, game);
                } else if until.take_if(|until| game.now >= *until).is_some() {
                    *stop = (*stop + 1) % legs.route.len();
                    legs.move_to(legs.route[*stop], game);
                } else if until.is_none() && !legs.is_walking {
                    *until = Some(game.end_of_rest());
                }
            }
            (Mind::Search { deadline, looks }, None) => {
                if senses.sees_player {
                    *self = Mind::hunt(senses.player_at, legs, game);
                } else if *looks && game.now > *deadline {
                    *self = Mind::calm(legs, game);
                } else if !*looks && (!legs.is_walking || game.now >= *deadline) {
                    (*deadline, *looks) = (game.now + LOOK_AROUND, true);
                    legs.stop(game);
                    game.play();
                }
            }
            (Mind::Hunt { last_seen, unseen, deadline }, _) => {
                *unseen += 1;
                if senses.sees_player {
                    (*last_seen, *unseen) = (senses.player_at, 0);
                }
                if *unseen >= LOST {
                    *self = Mind::search(*last_seen, legs, game);
                } else if !legs.is_walking || game.now >= *deadline {
                    *deadline = game.now + HUNT_WALK;
                    legs.move_to(*last_seen, game);
                }
            }
        }
    }
}
