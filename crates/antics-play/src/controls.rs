//! The keys that a model takes for its inputs.

use antics_compile::Program;
use antics_compile::program::Keys;
use antics_engine::{Sim, Value};
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

/// A terminal tells of no release, so a press lasts this many seconds. That bridges the repeats of a key held down.
const PRESS: f64 = 0.15;

#[derive(Default)]
pub struct Controls {
    /// The last press of some keys: what it gives, and the last tick that it lasts for.
    presses: Vec<(Keys, Value, u32)>,
}

/// What a key gives to an input that is bound to `keys`.
fn value(keys: Keys, code: KeyCode) -> Option<Value> {
    let code =
        if let KeyCode::Char(letter) = code { KeyCode::Char(letter.to_ascii_lowercase()) } else { code };
    let ways = match keys {
        Keys::Arrows => [KeyCode::Up, KeyCode::Left, KeyCode::Down, KeyCode::Right],
        Keys::Wasd => ['w', 'a', 's', 'd'].map(KeyCode::Char),
        Keys::One('\n') => return (code == KeyCode::Enter).then_some(Value::Bool(true)),
        Keys::One(key) => return (code == KeyCode::Char(key)).then_some(Value::Bool(true)),
    };
    ways.iter().position(|way| *way == code).map(|way| Value::Cell([[0, -1], [-1, 0], [0, 1], [1, 0]][way]))
}

/// Whether the model takes this key away from the player's own uses.
pub fn takes(program: &Program, code: KeyCode) -> bool {
    program.keys.iter().any(|binding| value(binding.keys, code).is_some())
}

impl Controls {
    /// Gives whether the model takes the key.
    pub fn press(&mut self, sim: &Sim, key: KeyEvent) -> bool {
        if key.kind == KeyEventKind::Release || key.modifiers.contains(KeyModifiers::CONTROL) {
            return false;
        }
        let (program, ticks) = (sim.program(), (PRESS * f64::from(sim.program().rate)).ceil() as u32);
        for (keys, given) in
            program.keys.iter().filter_map(|binding| Some((binding.keys, value(binding.keys, key.code)?)))
        {
            self.presses.retain(|(other, ..)| *other != keys);
            self.presses.push((keys, given, sim.now().saturating_add(ticks)));
        }
        takes(program, key.code)
    }

    /// The run has jumped to a state in which any key may be down, so all are let go.
    pub fn follow(&mut self, sim: &Sim) {
        let released = |keys| if let Keys::One(_) = keys { Value::Bool(false) } else { Value::Cell([0, 0]) };
        self.presses =
            sim.program().keys.iter().map(|binding| (binding.keys, released(binding.keys), 0)).collect();
    }

    /// Sets the inputs for the next tick, in every agent that has them.
    pub fn apply(&mut self, sim: &mut Sim) {
        for binding in &sim.program().clone().keys {
            let Some((_, given, last)) = self.presses.iter().find(|(keys, ..)| *keys == binding.keys) else {
                continue;
            };
            let value = match given {
                _ if sim.now() < *last => given.clone(),
                Value::Bool(_) => Value::Bool(false),
                _ => Value::Cell([0, 0]),
            };
            for agent in sim.agents(binding.machine).map(|agent| agent.id()).collect::<Vec<_>>() {
                // The checker has seen to the input's type, so nothing can be refused.
                _ = sim.set_one(agent, binding.variable, value.clone());
            }
        }
        self.presses.retain(|(.., last)| sim.now() < *last);
    }
}
