//! From an agent's thoughts to a finding for each rule.

use std::collections::{BTreeMap, BTreeSet};

use antics_compile::program::{
    AgentId, Machine, MachineId, NEVER, Opened, Probed, Program, RuleId, StateId, Trigger, Value, signal,
};

use super::evidence::{Check, Values};
use super::{Finding, Reading, Thought, Verdict};
use crate::data::aside::Frame;
use crate::{Event, Report, Sim};

const MOST_HOLDERS: usize = 6;

pub struct Reader<'a> {
    program: &'a Program,
    machine: &'a Machine,
    /// The run on each side of the tick.
    before: &'a Sim,
    after: &'a Sim,
    agent: AgentId,
    reports: &'a [Report],
    values: Values,
    /// The rule that probes are of, or `None` for a step; and the checks of each rule that has no verdict yet.
    probed: Option<RuleId>,
    checks: BTreeMap<RuleId, Vec<Check>>,
    wanted: Option<(MachineId, usize, i32)>,
    /// What the pass in hand is for, and the rules that have claimed states in it.
    event: Option<String>,
    is_now: bool,
    claims: Vec<RuleId>,
    /// The rule that waits for the agent's turn, and its finding if that turn came too late.
    waiting: Option<RuleId>,
    lost: Option<(usize, RuleId)>,
    judged: BTreeSet<RuleId>,
    transitions: usize,
    rules: Vec<Finding>,
    steps: Vec<Finding>,
}

impl<'a> Reader<'a> {
    pub fn new(before: &'a Sim, after: &'a Sim, agent: AgentId, reports: &'a [Report]) -> Reader<'a> {
        let (program, machine) = (&*before.program, before.program.machine(agent.machine));
        let (values, probed, checks, wanted, event, is_now, claims) = Default::default();
        let (waiting, lost, judged, transitions, rules, steps) = Default::default();
        Reader {
            program,
            machine,
            before,
            after,
            agent,
            reports,
            values,
            probed,
            checks,
            wanted,
            event,
            is_now,
            claims,
            waiting,
            lost,
            judged,
            transitions,
            rules,
            steps,
        }
    }

    pub fn take(&mut self, thought: &Thought) {
        match *thought {
            Thought::Pass(ref reading) => {
                (self.event, self.is_now) = (self.occasion(reading), matches!(reading, Reading::Now));
                self.claims.clear();
            }
            Thought::Probe(Probed::Rule, _, ref rule) => {
                self.probed =
                    if let Value::Int(rule @ 0..) = *rule { Some(RuleId(rule as u32)) } else { None };
                self.values = Values::default();
            }
            Thought::Probe(Probed::Value, span, ref value) => self.values.add(self.program, span, value),
            Thought::Probe(of, span, ref value) => {
                let check = self.values.close(of, span, value);
                if check.is_plain_to_see(self.program) {
                    return;
                }
                let Some(rule) = self.probed else {
                    return self.steps.push(super::steps::tested(self.program, self.machine, &check));
                };
                let checks = self.checks.entry(rule).or_default();
                checks.retain(|earlier| earlier.span != span);
                checks.push(check);
            }
            Thought::Wanted(machine, slots, number) => self.wanted = Some((machine, slots, number)),
            Thought::Verdict(rule, Verdict::WaitsForTurn) => self.waiting = Some(rule),
            Thought::Verdict(rule, verdict) => self.judge(rule, verdict),
        }
    }

    fn occasion(&self, reading: &Reading) -> Option<String> {
        let (letter, has_waited) = match reading {
            Reading::Tick | Reading::Now => return None,
            &Reading::Signal(state, due) => {
                let word = if due & signal::DONE != 0 { "done" } else { "fail" };
                return Some(format!("{word} of {}", self.machine.short_name(state)));
            }
            Reading::Letter(letter, has_waited) => (letter, *has_waited),
        };
        let signature = letter.event.map(|event| &self.program.events[event.index()]);
        let fields = signature.map_or(&[][..], |signature| &signature.fields);
        let values =
            self.program.read_all(fields, &letter.payload.words, &Opened(&letter.payload, &self.before.data));
        let name = letter.name.as_deref().or(signature.map(|signature| &*signature.name)).unwrap_or_default();
        let sender = letter.sender.map_or("the host".into(), |sender| self.program.agent_name(sender));
        let waited = if has_waited { ", held back until now" } else { "" };
        Some(format!("{} from {sender}{waited}", super::text::call(name, &values)))
    }

    fn line(&self, rule: RuleId) -> String {
        format!("the rule on line {}", self.program.source.line(self.machine.rule(rule).span))
    }

    fn names(&self, states: impl IntoIterator<Item = StateId>) -> String {
        states.into_iter().map(|state| self.machine.short_name(state)).collect::<Vec<_>>().join(", ")
    }

    /// The latest rule of this pass that leaves or keeps to itself a state that `rule` would need.
    fn claimant(&self, rule: RuleId) -> String {
        let (machine, own) = (self.machine, self.machine.rule(rule).state);
        let is_related = |&&other: &&RuleId| {
            machine.contains(machine.rule(other).state, own)
                || machine.contains(own, machine.rule(other).state)
        };
        self.claims
            .iter()
            .rfind(is_related)
            .or(self.claims.last())
            .map_or("an earlier rule".into(), |&other| self.line(other))
    }

    fn judge(&mut self, id: RuleId, verdict: Verdict) {
        let (rule, checks) = (self.machine.rule(id), self.checks.remove(&id).unwrap_or_default());
        let fired = matches!(verdict, Verdict::Ran | Verdict::Chosen(_));
        // Where a plain condition is false, those before it did not stop the rule.
        let is_told = |check: &&Check| {
            verdict != Verdict::False
                || rule.choice.is_some()
                || check.of != Probed::Condition
                || check.is_false()
                || !checks.iter().any(Check::is_false)
        };
        let is_news = |check: &&Check| check.of != Probed::Streak || !checks.iter().any(Check::is_false);
        let mut reasons: Vec<String> =
            checks.iter().filter(is_told).filter(is_news).map(|check| check.words(self.program)).collect();
        let is_late = self.waiting.take_if(|waiting| *waiting == id).is_some() && !fired;
        let stop = match verdict {
            Verdict::Claimed => {
                reasons.clear();
                Some(format!("{} came first", self.claimant(id)))
            }
            Verdict::NotDue(NEVER) => Some("it has fired already, or has no end".into()),
            Verdict::NotDue(due) => Some(format!(
                "it is due on tick {due}, in {}",
                Value::Duration(due - self.after.now() as i32)
            )),
            Verdict::False
                if rule.choice.is_some() && checks.iter().any(|check| check.of == Probed::Score) =>
            {
                Some("no candidate can win".into())
            }
            Verdict::False if self.fault_in(id).is_some() => self.fault_in(id),
            Verdict::False | Verdict::WaitsForTurn | Verdict::Ran => None,
            Verdict::Chosen(way) => self.transition(id, way),
            Verdict::Keeps(way) => Some(format!(
                "it is in {} already, and stays",
                self.names(rule.ways()[way as usize].keeps.clone())
            )),
            Verdict::PushesActive => Some("the state that it would push is active already".into()),
            Verdict::KeptBy(keeper) => {
                Some(format!("{} still holds, and keeps it where it is", self.line(keeper)))
            }
            Verdict::Committed(state) => Some(format!("{} is in a `committed` block", self.names([state]))),
            Verdict::Beaten => Some(format!("{} leaves the same states, and came first", self.claimant(id))),
            Verdict::NoSlot => self
                .fault_in(id)
                .or_else(|| Some(self.no_slot(if is_late { self.after } else { self.before }))),
        };
        if matches!((&rule.trigger, verdict), (Trigger::Timer(_), Verdict::Ran | Verdict::Chosen(_))) {
            reasons.insert(0, "its time had come".into());
        }
        let reasons: Vec<String> = stop.into_iter().chain(reasons).collect();
        let takes_state = !matches!(rule.arrow, antics_compile::program::Arrow::None);
        self.claims.extend((fired && takes_state).then_some(id));
        self.lost = self.lost.or(is_late.then_some((self.rules.len(), id)));
        let finding = Finding { event: self.event.clone(), ..self.finding(id, fired, reasons.join("; ")) };
        // A `now` rule is tried over and over.
        if !(self.is_now && !fired && self.rules.contains(&finding)) || is_late {
            self.rules.push(finding);
        }
        self.judged.insert(id);
    }

    fn finding(&self, rule: RuleId, fired: bool, reason: String) -> Finding {
        let rule = self.machine.rule(rule);
        Finding::new(self.program, rule.span, self.machine.short_name(rule.state), fired, reason)
    }

    fn fault_in(&self, rule: RuleId) -> Option<String> {
        let span = self.machine.rule(rule).span;
        self.reports.iter().find_map(|report| match report.event {
            Event::Fault(fault) if (span.start..span.end).contains(&fault.span.start) => {
                Some(format!("it faulted: {}", fault.cause.explain(self.program).0))
            }
            _ => None,
        })
    }

    /// `Forage -> GoHome`.
    fn transition(&mut self, id: RuleId, way: u32) -> Option<String> {
        let of_rule = |(index, report): (usize, &Report)| match &report.event {
            Event::Transition { rule, from, to } if *rule == id => {
                Some((index, format!("{} -> {}", self.names(from.clone()), self.names(to.clone()))))
            }
            _ => None,
        };
        let Some((index, words)) = self.reports.iter().enumerate().skip(self.transitions).find_map(of_rule)
        else {
            return Some(format!(
                "it chose {}",
                self.names(
                    self.machine.rule(id).ways()[way as usize].targets.iter().map(|target| target.state())
                )
            ));
        };
        self.transitions = index + 1;
        Some(words)
    }

    fn no_slot(&mut self, sim: &Sim) -> String {
        let Some((machine, slots, number)) = self.wanted.take() else { return "no free slot".into() };
        let name = &self.program.machine(machine).variables[slots].name;
        let owner = AgentId { machine, number: number as u32 };
        if sim.agent(owner).is_none() {
            return format!("no free slot: there is nobody whose `{name}` it could take");
        }
        fn keeps(frame: &Frame, slot: (MachineId, usize, i32)) -> bool {
            frame.slots.contains(&slot) || frame.inner.iter().any(|inner| keeps(inner, slot))
        }
        let everyone = (0..self.program.machines.len()).flat_map(|index| sim.agents(MachineId::new(index)));
        let mut holders = everyone.filter(|agent| {
            let mut holds = agent
                .machine()
                .state_ids()
                .filter(|&state| agent.is_in(state))
                .flat_map(|state| &agent.machine().state(state).holds);
            let mut frames = agent.chunk.aside(agent.row).into_iter().flat_map(|aside| &aside.frames);
            holds.any(|hold| {
                (hold.machine, hold.slots, agent.chunk.column(hold.taken)[agent.row] - 1)
                    == (machine, slots, number)
            }) || frames.any(|frame| keeps(frame, (machine, slots, number)))
        });
        let mut names: Vec<String> =
            holders.by_ref().take(MOST_HOLDERS).map(|agent| self.program.agent_name(agent.id())).collect();
        names.extend(Some(holders.count()).filter(|&rest| rest > 0).map(|rest| format!("and {rest} more")));
        let held = if names.is_empty() { String::new() } else { format!(", held by {}", names.join(", ")) };
        format!("no free slot in `{name}` of {}{held}", self.program.agent_name(owner))
    }

    /// Why a rule of a state that was active on either side of the tick was never tried.
    fn untried(&self, id: RuleId) -> Option<String> {
        let (rule, [before, after]) =
            (self.machine.rule(id), [self.before, self.after].map(|sim| sim.agent(self.agent)));
        let [was_in, is_in] = [before, after].map(|agent| agent.is_some_and(|agent| agent.is_in(rule.state)));
        let state = self.names([rule.state]);
        Some(match &rule.trigger {
            _ if !was_in || before.is_some_and(crate::Agent::is_stopped) => return None,
            Trigger::On { any: true, .. } => "no event came".into(),
            Trigger::On { events, signals, .. } => {
                let words = [(signal::DONE, "done"), (signal::FAIL, "fail")]
                    .into_iter()
                    .filter(|(bit, _)| signals & bit != 0)
                    .map(|(_, word)| word);
                let names: Vec<String> = events
                    .iter()
                    .map(|event| &*self.program.events[event.index()].name)
                    .chain(words)
                    .map(|name| format!("`{name}`"))
                    .collect();
                format!(
                    "no {} came{}",
                    names.join(" or "),
                    if is_in { String::new() } else { format!(" while it was in {state}") }
                )
            }
            Trigger::Now => "`now` rules are tried only after another rule has fired".into(),
            _ if after.is_none() => "it was despawned first".into(),
            _ if after.is_some_and(crate::Agent::is_stopped) => "a fault stopped it first".into(),
            _ if is_in => format!("{state} was entered again in this tick, so it waits for the next"),
            _ => format!("an event had taken it out of {state} first"),
        })
    }

    /// The findings on rules and on steps; and the rule that lost its turn, if one did, with its finding's index.
    pub fn finish(mut self) -> (Vec<Finding>, Vec<Finding>, Option<(usize, RuleId)>) {
        if let Some(rule) = self.waiting.take() {
            self.lost = Some((self.rules.len(), rule));
            self.rules.push(Finding {
                event: self.event.clone(),
                ..self.finding(rule, false, "it was despawned first".into())
            });
            self.judged.insert(rule);
        }
        let rest = (0..self.machine.rules.len()).map(RuleId::new).filter(|rule| !self.judged.contains(rule));
        let rest: Vec<_> =
            rest.filter_map(|rule| Some(self.finding(rule, false, self.untried(rule)?))).collect();
        self.rules.extend(rest);
        (self.rules, self.steps, self.lost)
    }
}
