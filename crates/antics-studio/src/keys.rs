//! The keys that a model takes for its inputs.

use antics_compile::Program;
use antics_compile::program::Keys;
use antics_engine::{Sim, Value};
use eframe::egui::{Context, Event, Key};

const WAYS: [[i32; 2]; 4] = [[0, -1], [-1, 0], [0, 1], [1, 0]];

#[derive(Default)]
pub struct Keyboard {
    /// The newest last. One that was let go stays until a tick has had it, so that no tap is missed.
    pressed: Vec<Press>,
    /// What the last tick had. Only these are let go, so that an input that was set by hand stays.
    applied: Vec<Keys>,
}

struct Press {
    key: Key,
    is_down: bool,
    is_new: bool,
}

/// What a key gives to an input that is bound to `keys`.
fn value(keys: Keys, key: Key) -> Option<Value> {
    let ways = match keys {
        Keys::Arrows => [Key::ArrowUp, Key::ArrowLeft, Key::ArrowDown, Key::ArrowRight],
        Keys::Wasd => [Key::W, Key::A, Key::S, Key::D],
        Keys::One(letter) => return (key_for(letter) == Some(key)).then_some(Value::Bool(true)),
    };
    ways.iter().position(|way| *way == key).map(|way| Value::Cell(WAYS[way]))
}

fn key_for(letter: char) -> Option<Key> {
    if letter == '\n' { Some(Key::Enter) } else { Key::from_name(&letter.to_string()) }
}

pub fn takes(program: &Program, key: Key) -> bool {
    program.keys.iter().any(|binding| value(binding.keys, key).is_some())
}

/// Such as `Arrows: way · E: knock`.
pub fn hint(program: &Program) -> String {
    let hints = program.keys.iter().map(|binding| {
        let keys = match binding.keys {
            Keys::Arrows => "Arrows",
            Keys::Wasd => "WASD",
            Keys::One(letter) => key_for(letter).map_or("?", Key::name),
        };
        format!("{keys}: {}", program.machine(binding.machine).variables[binding.variable].name)
    });
    hints.collect::<Vec<_>>().join(" · ")
}

impl Keyboard {
    /// Takes the model's keys out of this frame's input, unless text is being typed.
    pub fn listen(&mut self, context: &Context, program: &Program, is_typing: bool) {
        context.input_mut(|input| {
            input.events.retain(|event| {
                let Event::Key { key, pressed, repeat, modifiers, .. } = *event else { return true };
                let is_ours = !is_typing && !modifiers.command && !modifiers.alt && takes(program, key);
                if is_ours && pressed && !repeat {
                    self.pressed.retain(|press| press.key != key);
                    self.pressed.push(Press { key, is_down: true, is_new: true });
                }
                !is_ours
            });
            self.pressed
                .iter_mut()
                .for_each(|press| press.is_down &= input.key_down(press.key) && !is_typing);
        });
        self.pressed.retain(|press| press.is_down || press.is_new);
    }

    /// Whether the next tick has an input to set. The past is left alone until a key is pressed.
    pub fn has_news(&mut self, sim: &Sim, is_in_past: bool) -> bool {
        if is_in_past {
            // The run may be taken over while any key was down.
            self.applied = sim.program().keys.iter().map(|binding| binding.keys).collect();
        }
        !self.pressed.is_empty() || (!is_in_past && !self.applied.is_empty())
    }

    /// Sets the inputs for the next tick, in every agent that has them.
    pub fn apply(&mut self, sim: &mut Sim) {
        let earlier = std::mem::take(&mut self.applied);
        for binding in &sim.program().clone().keys {
            let given = self.pressed.iter().rev().find_map(|press| value(binding.keys, press.key));
            self.applied.extend(given.as_ref().map(|_| binding.keys));
            let rest = if let Keys::One(_) = binding.keys { Value::Bool(false) } else { Value::Cell([0, 0]) };
            let Some(value) = given.or(earlier.contains(&binding.keys).then_some(rest)) else { continue };
            for agent in sim.agents(binding.machine).map(|agent| agent.id()).collect::<Vec<_>>() {
                // The checker has seen to the input's type, so nothing can be refused.
                _ = sim.set_one(agent, binding.variable, value.clone());
            }
        }
        self.pressed.retain(|press| press.is_down);
        self.pressed.iter_mut().for_each(|press| press.is_new = false);
    }
}
