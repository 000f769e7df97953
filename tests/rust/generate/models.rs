//! Well-typed models that range over the language: nested and parallel states, every kind of rule,
//! shared writes, births, deaths, lists, references to other agents, walks, senses, fields, and now and then a fault.

use fastrand::Rng;

const KINDS: [&str; 2] = ["Ant", "Bee"];

#[derive(Clone, Copy, PartialEq)]
enum Place {
    World,
    Rule,
    Act,
}

struct Writer {
    rng: Rng,
    /// The kind whose code is being written, unless it is the world's.
    kind: Option<&'static str>,
    /// For the world and each kind, how many states it has.
    states: [usize; 3],
    locals: Vec<String>,
    names: usize,
    /// How many of the machine's functions have been written, and so can be called.
    functions: usize,
    /// Whether agents may jump and change tiles in Act, which makes all their moves wait for a turn.
    is_busy: bool,
}

pub fn model(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let states = [rng.usize(1..4), rng.usize(1..9), rng.usize(1..9)];
    Writer { is_busy: rng.bool(), rng, kind: None, states, locals: Vec::new(), names: 0, functions: 0 }
        .model()
}

impl Writer {
    fn one(&mut self, choices: &[&str]) -> String {
        choices[self.rng.usize(..choices.len())].into()
    }

    fn own_state(&mut self) -> String {
        let machine = self.kind.map_or(0, |kind| if kind == KINDS[0] { 1 } else { 2 });
        format!("S{}", self.rng.usize(..self.states[machine]))
    }

    fn agents(&mut self) -> String {
        let kind = self.rng.usize(..2);
        if self.rng.bool() {
            KINDS[kind].into()
        } else {
            format!("{}.S{}", KINDS[kind], self.rng.usize(..self.states[kind + 1]))
        }
    }

    /// A list of agents, from the index.
    fn near(&mut self, depth: u32) -> String {
        let (agents, radius) = (self.agents(), self.one(&["1", "1.5", "3", "f"]));
        match self.rng.u32(..3) {
            0 => format!("at({}, {agents})", self.cell(depth)),
            1 if self.kind.is_some() => format!("within({radius}, {agents})"),
            _ => format!("within({radius}, {agents}, of: {})", self.cell(depth)),
        }
    }

    /// Gives `write` the name of a new int.
    fn with_local(&mut self, write: impl FnOnce(&mut Self, &str) -> String) -> String {
        self.names += 1;
        let name = format!("v{}", self.names);
        self.locals.push(name.clone());
        let text = write(self, &name);
        self.locals.pop();
        text
    }

    fn int(&mut self, depth: u32) -> String {
        let Some(d) = depth.checked_sub(1) else {
            return match self.rng.u32(..8) {
                0 | 1 if !self.locals.is_empty() => self.locals[self.rng.usize(..self.locals.len())].clone(),
                2 => format!("count({})", self.agents()),
                3 if self.kind.is_some() => self.one(&["pos.x", "pos.y", "id", "int(elapsed)"]),
                4 => self.rng.i32(-3..10).to_string(),
                _ => self.one(&[
                    "a",
                    "b",
                    "world.a",
                    "len(xs)",
                    "random(0..5)",
                    "int(time)",
                    "count(food)",
                    "gain",
                ]),
            };
        };
        match self.rng.u32(..14) {
            0..=2 => format!("({} {} {})", self.int(d), self.one(&["+", "-", "*"]), self.int(d)),
            3 if self.rng.u32(..12) == 0 => format!("({} // {})", self.int(d), self.int(d)),
            3 => format!("({} {} {})", self.int(d), self.one(&["//", "%"]), self.one(&["2", "-3", "7"])),
            4 => format!("{}({}, {})", self.one(&["min", "max"]), self.int(d), self.int(d)),
            5 => format!("(if {} {{ {} }} else {{ {} }})", self.bool(d), self.int(d), self.int(d)),
            6 => format!("int(clamp({}, -99, 99))", self.float(d)),
            7 => {
                let (word, list) = (self.one(&["best", "least"]), self.list(d));
                self.with_local(|w, x| {
                    format!("(({word} {x} in {list} if {} by {}) ?? -1)", w.bool(d), w.int(d))
                })
            }
            8 => {
                let list = self.list(d);
                self.with_local(|w, x| format!("((any {x} in {list} if {}) ?? 0)", w.bool(d)))
            }
            9 if self.functions > 0 => format!("f{}({})", self.rng.usize(..self.functions), self.int(d)),
            10 if self.kind.is_some() => "(if let m = mate { m.a + len(m.xs) + m.pos.x } else { 0 })".into(),
            11 => format!("(sum n{d} in {} by n{d}.id + n{d}.pos.y)", self.near(d)),
            12 if self.rng.bool() => format!("len(within(2, food, of: {}))", self.cell(d)),
            12 => format!("grass[{}]", self.cell(d)),
            _ => self.int(0),
        }
    }

    fn float(&mut self, depth: u32) -> String {
        let Some(d) = depth.checked_sub(1) else {
            return self.one(&["f", "world.f", "0.25", "random(0.0..1.0)"]);
        };
        match self.rng.u32(..8) {
            0 | 1 => format!("({} {} {})", self.float(d), self.one(&["+", "-", "*"]), self.float(d)),
            2 => format!("({} / 3)", self.int(d)),
            3 => format!("{}({})", self.one(&["sin", "abs", "sign", "atan"]), self.float(d)),
            4 => format!("distance({}, {})", self.cell(d), self.cell(d)),
            5 => format!("(path_cost({}, {}) ?? -1)", self.cell(d), self.cell(d)),
            6 => format!("scent[{}]", self.cell(d)),
            _ => format!("min({}, {} % 2.5)", self.float(d), self.float(d)),
        }
    }

    fn cell(&mut self, depth: u32) -> String {
        match self.rng.u32(..4) {
            0 if self.kind.is_some() => "pos".into(),
            1 => format!("cell({} % 9, {} % 7)", self.int(depth), self.int(depth)),
            2 => "((any c in cells) ?? cell(0, 0))".into(),
            _ => "c".into(),
        }
    }

    fn list(&mut self, depth: u32) -> String {
        match self.rng.u32(..5) {
            0 => format!("[{}, {}, 3]", self.int(depth), self.int(depth)),
            1 => format!("0..({} % 4)", self.int(depth)),
            _ => self.one(&["xs", "xs", "world.xs"]),
        }
    }

    fn bool(&mut self, depth: u32) -> String {
        let d = depth.saturating_sub(1);
        match self.rng.u32(..11) {
            0 | 1 if depth > 0 => {
                format!("({} {} {})", self.bool(d), self.one(&["and", "or", "and not"]), self.bool(d))
            }
            2 => format!("chance({})", self.one(&["0.1", "0.5"])),
            3 => format!("({} < {})", self.float(d), self.float(d)),
            4 if self.kind.is_some() => format!("(here == {})", self.one(&["food", "ground"])),
            5 if self.kind.is_some() => format!("open(pos + cell({} % 3 - 1, 1))", self.int(d)),
            6 if self.rng.bool() => format!("(self is {})", self.own_state()),
            6 => format!("(since({}) > 2 ticks)", self.own_state()),
            7 if depth > 0 => format!("({} in {})", self.int(d), self.list(d)),
            8 if depth > 0 => {
                let limits = self.one(&["", ", range: 4", ", facing: vec2(1, f), cone: 120"]);
                format!("sees({}, from: {}{limits})", self.cell(d), self.cell(d))
            }
            _ => format!("({} {} {})", self.int(d), self.one(&["<", "<=", "==", "!=", ">"]), self.int(d)),
        }
    }

    fn block(&mut self, place: Place, depth: u32) -> String {
        let statements: Vec<_> = (0..self.rng.u32(1..4)).map(|_| self.statement(place, depth)).collect();
        format!("{{\n{}\n}}", statements.join("\n"))
    }

    fn statement(&mut self, place: Place, depth: u32) -> String {
        let (d, is_agent) = (depth.saturating_sub(1), place != Place::World);
        match self.rng.u32(..32) {
            0 | 1 if depth > 0 => {
                format!("if {} {} else {}", self.bool(2), self.block(place, d), self.block(place, d))
            }
            2 if depth > 0 => {
                let list = self.list(1);
                self.with_local(|w, x| {
                    format!(
                        "for {x} in {list} {{\nif {} {{ {} }}\n{}\n}}",
                        w.bool(1),
                        w.one(&["break", "continue", "return"]),
                        w.statement(place, d)
                    )
                })
            }
            3 => format!("f = clamp({}, -50, 50)", self.float(2)),
            4 => format!("c = {}", self.cell(1)),
            5 => format!(
                "if len(xs) < 5 {{ xs.append({}) }} else {{ xs.remove_at(0); xs[1] += 1 }}",
                self.int(1)
            ),
            6 => format!("world.xs[{} % 3] = {} % 50", self.int(1), self.int(1)),
            7 => format!("world.a += {} % 3 - 1; world.f += f / 7", self.int(1)),
            8 | 9 if is_agent => "step(any way in around)".into(),
            10 if is_agent => format!("step(sign({} - pos))", self.cell(1)),
            11 if place == Place::Rule || (is_agent && self.is_busy) => format!("pos = {}", self.cell(1)),
            12 if place != Place::Act || self.is_busy => {
                format!("tile_at({}) = {}", self.cell(1), self.one(&["food", "ground", "wall"]))
            }
            13 if place != Place::Act => "if count(ground) > 9 { place(food, ground) }".into(),
            14 => format!(
                "if chance(0.3) and count(Ant) < 120 {{ spawn Ant({} % 9) at {} }}",
                self.int(1),
                self.cell(1)
            ),
            15 if is_agent => format!("if chance(0.1) {{ despawn {} }}", self.one(&["self", "mate"])),
            16 if is_agent => format!(
                "if chance(0.2) {{ mate = {} }}",
                self.one(&["any x in Ant", "best x in Ant if x.b > b by x.a", "none"])
            ),
            17 => format!("if chance(0.05) {{ print({}, xs, {}) }}", self.int(1), self.float(1)),
            18 => format!("xs = {}", self.list(1)),
            19 => format!(
                "if len(rows[0]) < 4 {{ rows[0].append({}) }} else {{ rows = [xs, rows[1], rows[0]] }}",
                self.int(1)
            ),
            20 => self.one(&["rows[1] = world.rows[0]", "world.rows[1] = rows[0] + [a]", "xs = rows[-1]"]),
            21 => format!(
                "name = if len(name ?? \"\") > 9 {{ none }} else {{ \"{{name}}{{{}}}\" }}",
                self.int(0)
            ),
            22 => {
                "if len(team) < 3 { if let x = any x in Ant { team.append(x) } } else { rows = team[1].rows }"
                    .into()
            }
            23 => format!("bump({})", self.int(1)),
            24 => format!("scent[{}] += 1.5", self.cell(1)),
            25 => format!("grass[{}] = {} % 9", self.cell(1), self.int(1)),
            _ => format!("{} = {} % 100", self.one(&["a", "b"]), self.int(3)),
        }
    }

    fn rule(&mut self, place: Place) -> String {
        let trigger = match self.rng.u32(..6) {
            0 => format!("after {}", self.one(&["2 ticks", "1 tick..5 ticks", "(a % 4) ticks"])),
            1 => format!("every {} if {}", self.one(&["2 ticks", "1 tick..3 ticks"]), self.bool(1)),
            2 => format!("when let found = least x in xs if x > {} by x", self.int(1)),
            _ => format!("when {}", self.bool(2)),
        };
        self.locals.extend(trigger.contains("found").then(|| "found".into()));
        let arrow = match self.rng.u32(..6) {
            0 => String::new(),
            1 => "-> stay".into(),
            _ => format!("-> {}", self.own_state()),
        };
        let block = if arrow.is_empty() || self.rng.bool() { self.block(place, 1) } else { String::new() };
        self.locals.clear();
        format!("{trigger} {arrow} {block}")
    }

    /// A state's members, with the states numbered `inner` somewhere inside. Each state counts its entries and exits.
    fn body(&mut self, mut inner: std::ops::Range<usize>) -> String {
        let place = if self.kind.is_some() { Place::Rule } else { Place::World };
        let (mut members, is_state) = (Vec::new(), inner.start > 0);
        while let Some(number) = inner.next() {
            let end = self.rng.usize(inner.start..=inner.end);
            let flavour = if end > inner.start + 1 && self.rng.bool() { "parallel " } else { "" };
            let counted =
                "var own = xs + [a]\nenter { depth += 1; own[0] += 1 }\nexit { depth -= 1; a = own[-1] }";
            members
                .push(format!("{flavour}state S{number} {{\n{counted}\n{}\n}}", self.body(inner.start..end)));
            inner.start = end;
        }
        for _ in 0..self.rng.u32(..4) {
            let member = match self.rng.u32(..7) {
                0 => format!("{} {}", self.one(&["enter", "exit"]), self.block(place, 1)),
                1 if self.rng.bool() => {
                    self.one(&["tick { roam(1) }", "tick { roam(1) }", "tick { roam(2) }"])
                }
                1 | 2 => {
                    format!("tick {}", self.block(if place == Place::Rule { Place::Act } else { place }, 2))
                }
                _ => self.rule(place),
            };
            members.insert(self.rng.usize(..=members.len()), member);
        }
        if self.kind.is_some() && is_state && self.rng.u32(..3) == 0 {
            members.push(self.walks());
        }
        members.join("\n")
    }

    fn walks(&mut self) -> String {
        let goal = if self.rng.u32(..4) == 0 { "mate".into() } else { self.cell(1) };
        let manner = self.one(&["", "", ", within: 1", ", pace: 2 ticks"]);
        format!("do {{ repeat {{ try {{ timeout 6 ticks {{ walk_to({goal}{manner}); b += 1 }} }} }} }}")
    }

    fn machine(&mut self, states: usize) -> String {
        let mut text = "var depth = 0\nvar a = random(0..9)\nvar b = 1\nvar f = 0.5\nvar c = cell(1, 1)\nvar xs = [1, 2, 3]\n".to_string();
        text += "var rows = [[1], [2]]\nvar name: text?\nvar team: list<Ant>\n";
        text += "fn bump(n: int) { b = (b + n) % 50; rows[0] += [n % 2]; rows[0].remove_at(0) }\n";
        text += "fn roam(n: int) { for i in 0..n { if chance(0.5) { a = (a + i) % 7 } } }\n";
        for number in 0..2 {
            self.functions = number;
            text += &self.with_local(|w, x| {
                format!(
                    "fn f{number}({x}: int) -> int {{ if {} {{ return {x} % 9 }}; {} % 20 }}\n",
                    w.bool(1),
                    w.int(2)
                )
            });
        }
        self.functions = 2;
        text + &self.body(0..states)
    }

    fn model(&mut self) -> String {
        let (wrap, solid) = (self.one(&["", "wrap"]), self.one(&["", "solid"]));
        let (ants, border) = (self.rng.u32(1..140), self.one(&["", "border(wall)"]));
        let moves = self.one(&["", "moves 4"]);
        let mut text = format!(
            "param gain = 2\nworld {{\nsize 9, 7 {wrap}\n{moves}\ntile ground\ntile wall solid opaque\ntile food cost 2.5\n\
             field scent spread 0.3 fade 0.1\nfield grass: int\nstart {{\n{border}\n\
             repeat 9 {{ place(food, ground) }}\n\
             for i in 0..<{ants} {{ spawn Ant(i) at cell(i % 9, i % 7) }}\nfor i in 0..<12 {{ spawn Bee(i) at cell(i % 9, i % 7) }}\n}}\n{}\n}}\n",
            self.machine(self.states[0])
        );
        for (index, (kind, solid)) in KINDS.into_iter().zip(["", &solid]).enumerate() {
            self.kind = Some(kind);
            text += &format!(
                "machine {kind}(id: int) {solid} {{\nvar mate: Ant?\n{}\n}}\n",
                self.machine(self.states[index + 1])
            );
        }
        text
    }
}
