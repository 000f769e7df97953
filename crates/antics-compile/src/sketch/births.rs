//! The moments at which an agent can be born, and the machines of a sketch that bring those about.

use super::code::{block, only_if};
use super::{Question, Sketch, Sketcher, expr, int};
use crate::Span;
use crate::program::{self, Arrow, Entry, MachineId, Op, Program, RuleId, SharedOp, StateId, Type};
use crate::typed::{self, Body, Builtin, Expr, ExprKind, Rule, Trigger};

/// A host spawns an agent between ticks, and so in effect does a `tick` block. These are the other ways.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Birth {
    /// It decides on the same tick. A sketch's world spawns one when the oracle says so.
    BeforeDecide,
    /// It acts before it decides. An agent of [`Sketch::PARENT`] spawns one, and is gone.
    BeforeAct,
}

/// Where a machine's code spawns, and what.
fn spawns(program: &Program, id: MachineId) -> Vec<(MachineId, Span)> {
    let machine = program.machine(id);
    let states =
        machine.states.iter().flat_map(|state| [state.enter, state.exit, state.initial_code, state.revive]);
    let blocks = machine
        .rules
        .iter()
        .map(|rule| rule.block)
        .chain(machine.fallbacks.iter().map(|fallback| fallback.block));
    let all = states.chain(blocks).chain([machine.birth, machine.act.filter(|_| id == MachineId::WORLD)]);
    let lines = all.flatten().flat_map(|id| program.routine(id).code.iter().zip(&program.routine(id).spans));
    let spawn = |(line, span): (&program::Instruction, &Span)| match line.op {
        Op::Shared(SharedOp::Spawn { machine, .. }) => Some((machine, *span)),
        _ => None,
    };
    lines.filter_map(spawn).collect()
}

pub(super) fn births(program: &Program, subject: MachineId) -> Vec<(Birth, Span)> {
    let place = |spawns: &[(MachineId, Span)]| {
        spawns.iter().find(|(machine, _)| *machine == subject).map(|(_, span)| *span)
    };
    let by_world = spawns(program, MachineId::WORLD);
    let by_agent = place(&Vec::from_iter(program.kinds().flat_map(|id| spawns(program, id))));
    // An agent that the world spawns may spawn another as it enters its states.
    let early = place(&by_world).or(by_agent.filter(|_| !by_world.is_empty()));
    [(Birth::BeforeDecide, early), (Birth::BeforeAct, by_agent)]
        .into_iter()
        .filter_map(|(birth, span)| Some((birth, span?)))
        .collect()
}

fn spawn() -> Expr {
    let kind = ExprKind::Spawn { machine: Sketch::MACHINE, arguments: Vec::new(), at: None };
    block(vec![expr(kind, Type::Agent(Sketch::MACHINE), Span::default())], Span::default())
}

fn stateless(name: &str, body: Body, rules: Vec<Rule>) -> typed::Machine {
    let root = program::State { end: StateId(1), rules_end: RuleId::new(rules.len()), ..Default::default() };
    let first_entries = vec![Entry::State(StateId::ROOT)];
    let chart =
        program::Machine { name: name.into(), states: vec![root], first_entries, ..Default::default() };
    typed::Machine { chart, bodies: vec![body], rules, ..Default::default() }
}

impl Sketcher<'_> {
    pub(super) fn world(&mut self, spawns: bool) -> typed::Machine {
        let tick = spawns.then(|| only_if(self.mark(Question::Birth, Span::default()), spawn()));
        stateless("world", Body { tick: Vec::from_iter(tick), ..Body::default() }, Vec::new())
    }
}

pub(super) fn parent() -> typed::Machine {
    let span = Span::default();
    let despawn =
        ExprKind::Builtin(Builtin::Despawn, vec![expr(ExprKind::This, Type::Agent(Sketch::PARENT), span)]);
    let rule = Rule {
        span,
        state: StateId::ROOT,
        trigger: Trigger::When(None),
        conditions: vec![int(1, Type::Bool, span)],
        draws: false,
        prints: false,
        arrow: Arrow::None,
        arguments: Vec::new(),
        choice: None,
        block: Some(block(vec![spawn(), expr(despawn, Type::Nothing, span)], span)),
        shared: true,
        assigns: Default::default(),
    };
    stateless("", Body::default(), vec![rule])
}
