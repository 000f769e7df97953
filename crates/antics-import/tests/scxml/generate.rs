//! Random charts, as data and as XML. State 0 is the `<scxml>`, and each other is called `s` and its number.

use fastrand::Rng;

pub const EVENTS: [&str; 5] = ["a", "a.b", "ab", "b", "c"];
const PREFIXES: [&str; 9] = ["a", "a.b", "a.*", "ab", "b", "c", "b c", "*", "done.state"];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    State,
    Parallel,
    Final,
    History { deep: bool },
}

#[derive(Clone, Copy)]
pub enum Action {
    Count,
    Raise(&'static str),
    Send { event: &'static str, delay: u32, id: u8 },
    Cancel(u8),
    LogIn(usize),
    LogEvent,
}

#[derive(Clone, Copy)]
pub enum Test {
    In(usize),
    CountBelow(i32),
}

#[derive(Default)]
pub struct Transition {
    pub source: usize,
    pub events: String,
    pub test: Option<Test>,
    pub targets: Vec<usize>,
    pub is_internal: bool,
    /// It logs this first.
    pub label: String,
    pub actions: Vec<Action>,
}

pub struct State {
    pub kind: Kind,
    pub parent: usize,
    pub initial: Option<Transition>,
    pub transitions: Vec<Transition>,
    pub enter: Vec<Action>,
    pub exit: Vec<Action>,
}

pub struct Chart(pub Vec<State>);

impl Chart {
    pub fn new(random: &mut Rng) -> Chart {
        let mut chart = Chart(Vec::new());
        chart.grow(random, Kind::State, 0, 0);
        (1..chart.0.len()).for_each(|state| chart.furnish(random, state));
        chart
    }

    pub fn is_history(&self, state: usize) -> bool {
        matches!(self.0[state].kind, Kind::History { .. })
    }

    pub fn children(&self, parent: usize) -> Vec<usize> {
        (1..self.0.len()).filter(|&state| self.0[state].parent == parent && !self.is_history(state)).collect()
    }

    /// The nearest first.
    pub fn ancestors(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&state| (state != 0).then(|| self.0[state].parent)).skip(1)
    }

    pub fn is_within(&self, inner: usize, outer: usize) -> bool {
        self.ancestors(inner).any(|ancestor| ancestor == outer)
    }

    fn grow(&mut self, random: &mut Rng, kind: Kind, parent: usize, depth: u32) {
        let (own, (initial, transitions, enter, exit)) = (self.0.len(), Default::default());
        self.0.push(State { kind, parent, initial, transitions, enter, exit });
        if depth > 0 && kind != Kind::Parallel && (kind != Kind::State || random.u32(0..4) < depth) {
            return;
        }
        if depth > 0 && random.bool() {
            let history = Kind::History { deep: random.bool() };
            self.grow(random, history, own, depth + 1);
        }
        for index in 0..random.usize(2..4) {
            let child = match random.u8(0..6) {
                0 | 1 if depth < 2 => Kind::Parallel,
                2 | 3 if kind == Kind::State && index > 0 => Kind::Final,
                _ => Kind::State,
            };
            self.grow(random, child, own, depth + 1);
        }
    }

    fn actions(&self, random: &mut Rng) -> Vec<Action> {
        let action = |_| {
            let event = random.choice(EVENTS).unwrap();
            Some(match random.u8(0..20) {
                0..4 => Action::Count,
                4 => Action::Raise(event),
                5 | 6 => Action::Send { event, delay: random.u32(0..5), id: random.u8(0..3) },
                7 => Action::Cancel(random.u8(0..2)),
                8 | 9 => Action::LogIn(random.usize(1..self.0.len())),
                10 => Action::LogEvent,
                _ => return None,
            })
        };
        (0..2).filter_map(action).collect()
    }

    /// One of the states that `fits`, and at times another in a region beside it.
    fn targets(&self, random: &mut Rng, fits: impl Fn(usize) -> bool) -> Vec<usize> {
        let all: Vec<usize> = (1..self.0.len()).filter(|&state| fits(state)).collect();
        let (first, second) = (*random.choice(&all).unwrap(), *random.choice(&all).unwrap());
        let common = self.ancestors(first).find(|&outer| self.is_within(second, outer)).unwrap();
        let is_in_region = |a: usize, b| {
            a != b && !self.is_within(a, b) && !(self.is_history(a) && self.0[a].parent == common)
        };
        let is_beside = self.0[common].kind == Kind::Parallel
            && is_in_region(first, second)
            && is_in_region(second, first);
        if is_beside { vec![first, second] } else { vec![first] }
    }

    fn furnish(&mut self, random: &mut Rng, source: usize) {
        let (kind, parent) = (self.0[source].kind, self.0[source].parent);
        let default = |random: &mut Rng, targets| {
            Some(Transition {
                source,
                targets,
                label: format!("default s{source}"),
                actions: self.actions(random),
                ..Transition::default()
            })
        };
        let initial = match kind {
            Kind::History { deep } => {
                let fits = |state| {
                    !self.is_history(state)
                        && self.is_within(state, parent)
                        && (deep || self.0[state].parent == parent)
                };
                let targets = self.targets(random, fits);
                default(random, targets)
            }
            Kind::State if !self.children(source).is_empty() && random.bool() => {
                let targets = self.targets(random, |state| self.is_within(state, source));
                default(random, targets)
            }
            _ => None,
        };
        let count = if matches!(kind, Kind::State | Kind::Parallel) { random.usize(0..4) } else { 0 };
        let transitions = (0..count).map(|index| self.transition(random, source, index)).collect();
        self.0[source] = State {
            kind,
            parent,
            initial,
            transitions,
            enter: self.actions(random),
            exit: self.actions(random),
        };
    }

    fn transition(&self, random: &mut Rng, source: usize, index: usize) -> Transition {
        // From within a state to its own deep history, the algorithm enters states that it has not left.
        let fits = |target: usize| {
            self.0[target].kind != Kind::History { deep: true }
                || !self.is_within(source, self.0[target].parent)
        };
        let mut transition = Transition {
            source,
            events: random.choice(PREFIXES).unwrap().into(),
            test: (random.u8(0..4) == 0).then(|| Test::In(random.usize(1..self.0.len()))),
            targets: if random.u8(0..5) == 0 { Vec::new() } else { self.targets(random, fits) },
            is_internal: random.bool(),
            label: format!("take s{source}.{index}"),
            actions: self.actions(random),
        };
        match random.u8(0..10) {
            0 => {
                (transition.events, transition.test) =
                    (String::new(), Some(Test::CountBelow(random.i32(0..20))));
                transition.actions.push(Action::Count);
            }
            1 => transition.events = format!("done.state.s{source}"),
            _ => {}
        }
        transition
    }

    pub fn xml(&self) -> String {
        let states: String = self.children(0).into_iter().map(|state| self.state_xml(state)).collect();
        format!("<datamodel><data id='n' expr='0'/></datamodel>\n{states}")
    }

    fn state_xml(&self, id: usize) -> String {
        let state = &self.0[id];
        let initial = state.initial.as_ref().map(transition_xml).unwrap_or_default();
        let tag = match state.kind {
            Kind::State => "state",
            Kind::Parallel => "parallel",
            Kind::Final => "final",
            Kind::History { deep } => {
                return format!(
                    "<history id='s{id}' type='{}'>{initial}</history>\n",
                    if deep { "deep" } else { "shallow" }
                );
            }
        };
        let initial = if initial.is_empty() { initial } else { format!("<initial>{initial}</initial>") };
        let (enter, exit) = (
            actions_xml(&format!("enter s{id}"), &state.enter),
            actions_xml(&format!("exit s{id}"), &state.exit),
        );
        let transitions: String = state.transitions.iter().map(transition_xml).collect();
        let inside: String = (1..self.0.len())
            .filter(|&inner| self.0[inner].parent == id)
            .map(|inner| self.state_xml(inner))
            .collect();
        format!(
            "<{tag} id='s{id}'>{initial}<onentry>{enter}</onentry><onexit>{exit}</onexit>\n{transitions}{inside}</{tag}>\n"
        )
    }
}

fn transition_xml(transition: &Transition) -> String {
    let Transition { events, label, actions, .. } = transition;
    let test = match transition.test {
        Some(Test::In(state)) => format!("In('s{state}')"),
        Some(Test::CountBelow(limit)) => format!("n &lt; {limit}"),
        None => String::new(),
    };
    let targets: String = transition.targets.iter().map(|target| format!("s{target} ")).collect();
    let (kind, actions) =
        (if transition.is_internal { "internal" } else { "external" }, actions_xml(label, actions));
    format!(
        "<transition event='{events}' cond=\"{test}\" target='{targets}' type='{kind}'>{actions}</transition>\n"
    )
}

fn actions_xml(label: &str, actions: &[Action]) -> String {
    let action = |action: &Action| match action {
        Action::Count => "<assign location='n' expr='n + 1'/>".into(),
        Action::Raise(event) => format!("<raise event='{event}'/>"),
        Action::Send { event, delay, id } => format!("<send event='{event}' delay='{delay}ms' id='id{id}'/>"),
        Action::Cancel(id) => format!("<cancel sendid='id{id}'/>"),
        Action::LogIn(state) => format!("<log expr=\"In('s{state}')\"/>"),
        Action::LogEvent => "<log expr='_event.name'/>".into(),
    };
    format!("<log label='{label}'/>{}", actions.iter().map(action).collect::<String>())
}
