//! Generated values and statements.

use super::{KINDS, Writer};

impl Writer {
    pub(super) fn int(&mut self) -> String {
        match self.rng.u32(..8) {
            0 | 1 if !self.ints.is_empty() => self.ints[self.rng.usize(..self.ints.len())].clone(),
            2 => format!("({} + {})", self.int(), self.int()),
            3 => {
                self.one(&["world.a", "world.tokens", "count(Ant)", "count(Ant.S1)", "len(xs)", "len(route)"])
            }
            4 => self.one(&[
                "pack.n",
                "int(elapsed)",
                "int(time)",
                "(if let m = mate { m.a + m.seats } else { 0 })",
            ]),
            _ => self.one(&["a", "b", "id", "level", "random(0..5)", "2"]),
        }
    }

    pub(super) fn condition(&mut self) -> String {
        let state = self.rng.usize(1..self.shape.0.len());
        match self.rng.u32(..9) {
            0 => self.one(&["flag", "not flag", "chance(0.3)", "world is S1"]),
            1 => format!("since(S{state}) > 2 ticks"),
            2 if self.kind.is_some() => format!("self is S{state}"),
            3 => format!("{} < {}", self.int(), self.int()),
            _ => format!("({} + int(time)) % {} < 2", self.int(), self.rng.u32(3..8)),
        }
    }

    pub(super) fn duration(&mut self) -> String {
        format!("{} ticks", self.rng.u32(1..6))
    }

    pub(super) fn length(&mut self) -> String {
        match self.rng.u32(..5) {
            0 => "1 tick..4 ticks".into(),
            1 => format!("({} % 4) ticks", self.int()),
            _ => self.duration(),
        }
    }

    pub(super) fn block(&mut self) -> String {
        format!("{{ {} }}", (0..self.rng.u32(1..3)).map(|_| self.statement()).collect::<Vec<_>>().join("; "))
    }

    pub(super) fn statement(&mut self) -> String {
        let int = self.int();
        match self.rng.u32(..16) {
            0 => format!("xs.append({int} % 9); if len(xs) > 4 {{ xs.remove_at(0) }}"),
            1 => format!("pack = packed({int} % 9); note = \"{{xs}}\""),
            2 => "mate = any m in Ant".into(),
            3 => format!("show({int}, note, pack)"),
            4 if self.kind.is_some() => "step(any way in sides)".into(),
            5 if self.one_in(8) => format!("b = 9 // ({int} % 7)"),
            // Fuel keeps events and births from multiplying.
            6..=9 if self.is_eventful => format!("if fuel > 0 {{ fuel -= 1; {} }}", self.message()),
            10..=12 if self.shares => self.shared(),
            _ => format!("{} = ({int} + 1) % 9", self.one(&["a", "b"])),
        }
    }

    fn message(&mut self) -> String {
        let to = self.one(&["", " to mate", " to world", " to Bee", " to Ant.S1", " to (any m in Ant)"]);
        let event = self.one(&[
            "ping",
            "pong",
            "hit(a)",
            "parcel(b, [b, 1], \"p{b}\", packed(b))",
            "meet(mate, Ant)",
        ]);
        let delay = self.duration();
        match self.rng.u32(..8) {
            0..=2 => format!("raise {event}"),
            3 => format!("send ring(time + {delay}){to} after {delay}"),
            4 => format!("send {event}{to} after {}", self.length()),
            5 => format!("cancel {}", self.one(&["ring", "ping", "parcel"])),
            _ => format!("send {event}{to}"),
        }
    }

    fn shared(&mut self) -> String {
        let kind = self.one(&KINDS);
        match self.rng.u32(..7) {
            0 | 1 => format!("if fuel > 0 and count({kind}) < 9 {{ fuel -= 1; spawn {kind}(a) }}"),
            2 if self.kind.is_some() => "if chance(0.2) { despawn self }".into(),
            3 => format!("if let m = (any m in {kind} if chance(0.03)) {{ despawn m }}"),
            4 => "world.xs = [a, b]".into(),
            _ => "world.a = (world.a + 1) % 9".into(),
        }
    }
}
