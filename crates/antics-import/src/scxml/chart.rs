//! A chart as SCXML means it, free of its XML.

use std::collections::BTreeMap;

use antics_compile::Span;

use super::script::{Expr, Script};

/// An index into the chart's states, which are in document order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct StateId(pub usize);

/// The `<scxml>` element.
pub const ROOT: StateId = StateId(0);
/// The target of a `<send>` that makes it a `<raise>`.
pub const INTERNAL: &str = "#_internal";

#[derive(Default)]
pub struct Chart {
    pub name: Option<String>,
    pub states: Vec<State>,
    pub ids: BTreeMap<String, StateId>,
    /// Every variable is the whole chart's, wherever it is declared.
    pub data: Vec<Data>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Plain,
    Parallel,
    Final,
    ShallowHistory,
    DeepHistory,
}

#[derive(Default)]
pub struct State {
    pub id: String,
    pub span: Span,
    pub kind: Kind,
    pub parent: Option<StateId>,
    /// Without its histories.
    pub children: Vec<StateId>,
    /// The first state after all that are within it.
    pub end: StateId,
    /// For a history, its default.
    pub initial: Option<Transition>,
    pub enter: Vec<Step>,
    pub exit: Vec<Step>,
    pub transitions: Vec<Transition>,
    pub done_data: Vec<Param>,
    pub comments: Vec<String>,
    pub last_comments: Vec<String>,
}

#[derive(Default)]
pub struct Transition {
    pub span: Span,
    /// Prefixes of names, or `*`. There are none if it is eventless.
    pub events: Vec<String>,
    pub condition: Option<Script>,
    pub targets: Vec<StateId>,
    pub is_internal: bool,
    pub steps: Vec<Step>,
    pub comments: Vec<String>,
}

pub struct Data {
    pub id: String,
    pub span: Span,
    pub value: Option<Script>,
    pub comments: Vec<String>,
}

pub struct Step {
    pub span: Span,
    pub action: Action,
}

pub enum Action {
    Comment(String),
    Log {
        label: String,
        value: Option<Script>,
    },
    Assign {
        variable: String,
        value: Script,
    },
    /// The branch with no condition is the `<else>`.
    If(Vec<(Option<Script>, Vec<Step>)>),
    Foreach {
        array: Script,
        item: String,
        index: Option<String>,
        steps: Vec<Step>,
    },
    Send(Box<Send>),
    Cancel(Script),
}

/// A value that an event carries, and its field. `<content>` has the empty name.
pub type Param = (String, Script);

pub struct Send {
    pub event: Script,
    pub target: Option<Script>,
    pub processor: Option<Script>,
    pub delay: Option<Script>,
    pub id: Option<String>,
    pub params: Vec<Param>,
}

impl State {
    pub fn is_history(&self) -> bool {
        matches!(self.kind, Kind::ShallowHistory | Kind::DeepHistory)
    }
}

impl Transition {
    pub fn takes_any(&self) -> bool {
        self.events.iter().any(|event| event == "*")
    }

    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        self.condition.iter().chain(flattened(&self.steps).into_iter().flat_map(Step::scripts))
    }
}

impl Step {
    pub fn raise(span: Span, event: &str, params: Vec<Param>) -> Step {
        let text = |text: &str| Script { span, expr: Expr::Text(text.into()) };
        let (event, target) = (text(event), Some(text(INTERNAL)));
        let send = Send { event, target, processor: None, delay: None, id: None, params };
        Step { span, action: Action::Send(Box::new(send)) }
    }

    /// Its own expressions, without those of the steps within it.
    pub fn scripts(&self) -> Vec<&Script> {
        match &self.action {
            Action::Comment(_) => Vec::new(),
            Action::Log { value, .. } => value.iter().collect(),
            Action::Assign { value, .. } | Action::Foreach { array: value, .. } | Action::Cancel(value) => {
                vec![value]
            }
            Action::If(branches) => branches.iter().flat_map(|(condition, _)| condition).collect(),
            Action::Send(send) => {
                let given = [&send.target, &send.processor, &send.delay].into_iter().flatten();
                given.chain([&send.event]).chain(send.params.iter().map(|(_, value)| value)).collect()
            }
        }
    }
}

/// The steps, and all within them.
pub fn flattened(steps: &[Step]) -> Vec<&Step> {
    let mut all = Vec::new();
    for step in steps {
        all.push(step);
        match &step.action {
            Action::If(branches) => all.extend(branches.iter().flat_map(|(_, steps)| flattened(steps))),
            Action::Foreach { steps, .. } => all.extend(flattened(steps)),
            _ => {}
        }
    }
    all
}

impl Chart {
    pub fn state(&self, id: StateId) -> &State {
        &self.states[id.0]
    }

    /// The state, its parent, and so on.
    pub fn outward(&self, id: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(id), |&id| self.state(id).parent)
    }

    /// Whether `inner` is `outer` or lies within it.
    pub fn contains(&self, outer: StateId, inner: StateId) -> bool {
        (outer..self.state(outer).end).contains(&inner)
    }

    /// The nearest state that contains both.
    pub fn common(&self, a: StateId, b: StateId) -> StateId {
        self.outward(a).find(|&outer| self.contains(outer, b)).unwrap_or(ROOT)
    }

    /// The state that a target names: for a history, the one that it remembers.
    pub fn named_by(&self, target: StateId) -> StateId {
        self.state(target).parent.filter(|_| self.state(target).is_history()).unwrap_or(target)
    }

    pub fn transitions(&self) -> impl Iterator<Item = &Transition> {
        self.states.iter().flat_map(|state| state.initial.iter().chain(&state.transitions))
    }

    fn handler_steps(&self) -> impl Iterator<Item = &Step> {
        self.states.iter().flat_map(|state| [&state.enter, &state.exit]).flat_map(|steps| flattened(steps))
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.handler_steps().chain(self.transitions().flat_map(|transition| flattened(&transition.steps)))
    }

    pub fn sends(&self) -> impl Iterator<Item = &Send> {
        self.steps()
            .filter_map(|step| if let Action::Send(send) = &step.action { Some(&**send) } else { None })
    }

    /// Every expression, with its transition if that is one for an event.
    pub fn scripts(&self) -> impl Iterator<Item = (&Script, Option<&Transition>)> {
        let first_values = self.data.iter().flat_map(|data| &data.value);
        let outside = first_values.chain(self.handler_steps().flat_map(Step::scripts));
        outside.map(|script| (script, None)).chain(self.transitions().flat_map(|transition| {
            let home = Some(transition).filter(|transition| !transition.events.is_empty());
            transition.scripts().map(move |script| (script, home))
        }))
    }
}

/// Whether a transition for `prefix` takes the event.
pub fn matches(prefix: &str, event: &str) -> bool {
    prefix == "*" || event.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
