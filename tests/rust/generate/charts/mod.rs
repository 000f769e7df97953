//! Well-typed models that range over statecharts, `do` blocks and the host. Lines that end in `# probe` print
//! what happens to each state, or `wrong` if the model sees something amiss, and the model runs without them too.

mod arrows;
mod code;
mod shape;
mod steps;

use fastrand::Rng;

use self::shape::{Holds, Shape};

pub const KINDS: [&str; 2] = ["Ant", "Bee"];
/// How many slots the world has, and each agent.
pub const TOKENS: i32 = 4;
pub const SEATS: i32 = 2;

const DECLARATIONS: &str = r#"
record Tag { label: text, weight = 0.5 }
record Pack { n: int, xs: list<int>, tag: Tag }
fn packed(n: int) -> Pack { Pack(n: n, xs: [n, 7], tag: Tag(label: "t{n}")) }
event ping
event pong
event hit(n: int)
event ring(due: duration)
event parcel(n: int, ns: list<int>, words: text, box: Pack)
event meet(who: Ant?, crowd: list<Ant>)
event any
command show(n: int, words: text, box: Pack)
task work(token: int, site: int)
task ask(token: int, site: int) -> list<int>
"#;

const VARIABLES: &str = r#"
var a = 1; var b = 2; var xs = [1]; var note = "n"; var pack = packed(0); var mate: Ant? = none
input flag = false; input level = 0; input route: list<int>
var serial = 0
var fuel = 3
tick { fuel = 3 }
on ring(due) if due != time { print("wrong", due) } # probe
on parcel(n, ns, words, box) if ns != [n, 1] or words != "p{n}" or box != packed(n) { print("wrong", n) } # probe
"#;

struct Writer {
    rng: Rng,
    /// `None` for the world.
    kind: Option<&'static str>,
    shape: Shape,
    /// The state whose code is being written.
    state: usize,
    /// The ints in sight, other than the machine's.
    ints: Vec<String>,
    names: usize,
    /// Whether the model changes what agents share, and whether it has events and `now` rules. Without them,
    /// agents stay on the batch path.
    shares: bool,
    is_eventful: bool,
}

pub fn model(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let (shares, is_eventful) = (rng.u32(..4) > 0, rng.u32(..4) > 0);
    let shape = Shape::default();
    let mut w = Writer { rng, kind: None, shape, state: 0, ints: Vec::new(), names: 0, shares, is_eventful };
    let mut text = format!("{DECLARATIONS}{}", w.part());
    text += &format!(
        "world {{\nsize 5, 5 wrap\ntile floor\nslots tokens = {TOKENS}\n\
         start {{ for i in 0..<7 {{ spawn Ant(i) }}; for i in 0..<3 {{ spawn Bee(i) }} }}\nlet id = 0{}}}\n",
        w.machine(None, 4)
    );
    for (kind, size) in KINDS.into_iter().zip([18, 8]) {
        text +=
            &format!("machine {kind}(id: int) {{\nslots seats = {SEATS}{}}}\n", w.machine(Some(kind), size));
    }
    text
}

pub fn without_probes(model: &str) -> String {
    model.lines().filter(|line| !line.ends_with("# probe")).flat_map(|line| [line, "\n"]).collect()
}

impl Writer {
    fn one(&mut self, choices: &[&str]) -> String {
        choices[self.rng.usize(..choices.len())].into()
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    fn fresh(&mut self) -> usize {
        self.names += 1;
        self.names
    }

    /// Each activation gets a token, which a `push` keeps. `kept` is what a `pop` must bring back unchanged.
    fn probes(&mut self, name: &str, token: &str, owner: &str, kept: &str) -> String {
        let (after, every) = (self.rng.u32(1..6), self.rng.u32(1..4));
        let mut lines = vec![
            format!("enter {{ if {token} == 0 {{ serial += 1; {token} = serial }} }}"),
            format!("enter {{ print(\"enter {name} {{{token}}} {owner} {kept}\") }}"),
        ];
        let timers = [
            format!("after {after} ticks {{ print(\"due {{{token}}} 0\", int(elapsed)) }}"),
            format!("every {every} ticks {{ print(\"due {{{token}}} 1\", int(elapsed)) }}"),
        ];
        for (index, (timer, length)) in timers.into_iter().zip([after, every]).enumerate() {
            if self.rng.bool() {
                lines.extend([format!("enter {{ print(\"timer {{{token}}} {index} {length}\") }}"), timer]);
            }
        }
        lines.push(format!("exit {{ print(\"exit {{{token}}} {kept}\") }}"));
        format!("var {token} = 0\n{} # probe\n", lines.join(" # probe\n"))
    }

    fn part(&mut self) -> String {
        let [warm, hot] =
            ["Warm", "Hot"].map(|name| self.probes(&format!("{{title}}.{name}"), "k", "-", "-"));
        format!(
            "part Heat(title, span) {{\nstate Warm {{\n{warm}on done -> Hot\non fail -> Warm\n\
             do {{ race {{ wait span; work(k, 0) }}; a = (a + 1) % 9 }}\n}}\nfinal state Hot {{\n{hot}}}\n}}\n"
        )
    }

    fn machine(&mut self, kind: Option<&'static str>, most: usize) -> String {
        let size = self.rng.usize(2..=most);
        (self.kind, self.shape) = (kind, Shape::new(&mut self.rng, size));
        for state in &mut self.shape.0 {
            state.holds.take_if(|holds| !self.shares || (kind.is_none() && *holds == Holds::Own));
        }
        format!("{VARIABLES}{}", self.body(0))
    }

    fn state(&mut self, id: usize) -> String {
        let state = self.shape.0[id].clone();
        let mut head = format!("state S{id}");
        if state.is_parallel || state.is_final {
            head.insert_str(0, if state.is_final { "final " } else { "parallel " });
        }
        if state.has_arguments {
            head += &format!("(p{id}: int, q{id}: list<int>, o{id}: Ant?)");
        }
        if state.is_part {
            head += &format!(" = Heat(\"S{id}\", {})", self.duration());
        }
        match state.holds {
            Some(Holds::World) => head += " holds tokens",
            Some(Holds::Own) => head += " holds seats",
            Some(Holds::Other) => head += &format!(" holds o{id}.seats"),
            Some(Holds::Mate) => head += " holds mate.seats",
            None => {}
        }
        format!("{head} {{\n{}}}\n", self.body(id))
    }

    fn body(&mut self, id: usize) -> String {
        let (state, outer) = (self.shape.0[id].clone(), self.ints.len());
        let mut kept = format!("{{v{id}}}{{w{id}.xs}}{{w{id}.tag.label}}");
        if state.has_arguments {
            self.ints.push(format!("p{id}"));
            kept += &format!("{{p{id}}}{{q{id}}}");
        }
        self.state = id;
        let mut text =
            format!("var v{id} = {}; var w{id} = packed({})\n", self.rng.u32(..5), self.rng.u32(..5));
        self.ints.push(format!("v{id}"));
        if id > 0 && self.one_in(4) {
            text += &format!("let crowd{id} = Ant.S1\nlet u{id} = 9 // ({} % 40 - 17)\n", self.int());
            self.ints.extend([format!("len(crowd{id})"), format!("u{id}")]);
        }
        let owner = match state.holds {
            Some(Holds::World) => "world".into(),
            Some(Holds::Own) => "{self}".into(),
            Some(Holds::Other) => format!("{{o{id}}}"),
            Some(Holds::Mate) => "{mate}".into(),
            None => "-".into(),
        };
        text += &self.probes(&format!("S{id}"), &format!("k{id}"), &owner, &kept);
        text += &self.initial();
        for word in ["enter", "exit", "tick"] {
            if self.one_in(4) {
                text += &format!("{word} {}\n", self.block());
            }
        }
        if self.rng.bool() {
            text += &format!("tick {{ v{id} = (v{id} + 1) % 7; w{id}.xs = [v{id}, a] }}\n");
        }
        let mut rules: Vec<_> = (0..self.rng.u32(..4)).map(|_| self.rule()).collect();
        let has_steps = !state.is_final && self.one_in(3);
        if has_steps {
            text += &format!("do {}\n", self.steps(steps::DEPTH));
        }
        let has_final = state.children.iter().any(|&child| self.shape.0[child].is_final);
        if has_steps || has_final || state.is_parallel || state.is_part {
            // A state that is done as soon as it is entered could restart without end.
            let is_free = !(has_final || state.is_parallel) || self.one_in(10);
            rules.push(if is_free { self.rule_for("on done") } else { self.fuelled("on done") });
        }
        if has_steps {
            rules.push(self.rule_for("on fail"));
        }
        if state.interrupts {
            rules.push(format!("after {} -> {}pop", self.duration(), self.one(&["", "", "force "])));
        }
        let mut members: Vec<_> = state.children.iter().map(|&child| self.state(child)).collect();
        for rule in rules {
            members.insert(self.rng.usize(..=members.len()), rule + "\n");
        }
        self.ints.truncate(outer);
        text + &members.concat()
    }
}
