//! The `do` blocks of generated statecharts. Each task is told its state's token, and which step starts it.

use super::Writer;

/// That of a whole `do`.
pub const DEPTH: u32 = 2;

impl Writer {
    pub(super) fn steps(&mut self, depth: u32) -> String {
        let steps: Vec<_> = (0..self.rng.u32(1..4)).map(|_| self.step(depth)).collect();
        format!("{{ {} }}", steps.join("; "))
    }

    fn step(&mut self, depth: u32) -> String {
        let (name, token) = (self.fresh(), format!("k{}", self.state));
        let Some(d) = depth.checked_sub(1).filter(|_| self.rng.bool()) else {
            return match self.rng.u32(..10) {
                0 | 1 => format!("wait {}", self.length()),
                2 => format!("wait until {}", self.condition()),
                3 => format!("require {}", self.condition()),
                4 | 5 => format!("work({token}, {name})"),
                6 => format!(
                    "let got{name} = ask({token}, {name}); print(\"got\", got{name}[0]); xs = got{name}"
                ),
                7 if depth == DEPTH => format!("if {} {{ return }}", self.condition()),
                _ => self.statement(),
            };
        };
        let body = self.steps(d);
        match self.rng.u32(..14) {
            0..=3 => format!("{} {{ {body}; {} }}", self.one(&["first", "all", "race"]), self.steps(d)),
            4 => format!("while {} {body}", self.condition()),
            5 => format!("timeout {} {body}", self.length()),
            6 => format!("try {body}"),
            7 => format!("repeat {{ {body}; if {} {{ break }} }}", self.condition()),
            8 => format!("{} {body}", self.one(&["repeat", "repeat 2", "for item in xs"])),
            9 => format!("for other in Bee {{ b = other.a; {body} }}"),
            10 => match self.rng.u32(..3) {
                0 => format!("if {} {body} else {}", self.condition(), self.steps(d)),
                1 => format!("match a {{\n0, 1, 2 -> {body}\n_ -> {}\n}}", self.steps(d)),
                _ => format!(
                    "while let friend = mate {{ {body}; b = if friend in Ant {{ friend.a }} else {{ 0 }} }}"
                ),
            },
            _ => format!("committed {body}"),
        }
    }
}
