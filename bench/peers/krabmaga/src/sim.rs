//! The parts of krABMaga's `State` that are the same for every model.

use std::any::Any;

use krabmaga::engine::agent::Agent;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;

pub trait Model: Send + 'static {
    fn init(&mut self, schedule: &mut Schedule);
    fn before_step(&mut self, _: &mut Schedule) {}
    fn after_step(&mut self, _: &mut Schedule) {}
}

struct AsState<M>(M);

impl<M: Model> State for AsState<M> {
    fn init(&mut self, schedule: &mut Schedule) {
        self.0.init(schedule);
    }

    fn before_step(&mut self, schedule: &mut Schedule) {
        self.0.before_step(schedule);
    }

    fn after_step(&mut self, schedule: &mut Schedule) {
        self.0.after_step(schedule);
    }

    fn update(&mut self, _: u64) {}

    fn reset(&mut self) {}

    fn as_any(&self) -> &dyn Any {
        &self.0
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        &mut self.0
    }

    fn as_state(&self) -> &dyn State {
        self
    }

    fn as_state_mut(&mut self) -> &mut dyn State {
        self
    }
}

pub fn model<M: Model>(state: &mut dyn State) -> &mut M {
    state.as_any_mut().downcast_mut().expect("the agent's own model")
}

/// It first acts in the next step.
pub fn spawn(schedule: &mut Schedule, agent: impl Agent) {
    schedule.schedule_repeating(Box::new(agent), schedule.time + 1.0, 0);
}

/// The loop of `simulate!`, without its terminal display.
pub struct Sim<M> {
    state: AsState<M>,
    schedule: Schedule,
}

impl<M: Model> Sim<M> {
    pub fn new(model: M) -> Self {
        let (mut state, mut schedule) = (AsState(model), Schedule::new());
        state.init(&mut schedule);
        Sim { state, schedule }
    }

    pub fn step(&mut self) {
        // An empty schedule would print a line.
        if !self.schedule.events.is_empty() {
            self.schedule.step(&mut self.state);
        }
    }

    pub fn model(&mut self) -> &mut M {
        &mut self.state.0
    }

    pub fn agents<A: Agent>(&self) -> impl ExactSizeIterator<Item = &A> {
        self.schedule.events.iter().map(|(entry, _)| entry.agent.downcast_ref().expect("one type of agent"))
    }
}
