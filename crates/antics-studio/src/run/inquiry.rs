//! Works out why, for the followed agent at the shown tick, a little in each frame.

use std::sync::Arc;

use antics_compile::Program;
use antics_engine::{Visit, Why};
use web_time::Instant;

use super::{Run, Who};

#[derive(Clone, PartialEq)]
struct Question {
    who: Who,
    tick: u32,
    jumps: u64,
}

pub struct Answer {
    pub who: Who,
    /// With the program that ran that tick.
    pub why: Result<(Why, Arc<Program>), String>,
}

#[derive(Default)]
pub struct Inquiry {
    asked: Option<Question>,
    visit: Option<Visit>,
    /// To the last question that has one.
    pub answer: Option<Answer>,
}

impl Inquiry {
    /// Gives whether there is more to do.
    pub fn pursue(&mut self, run: &Run, deadline: Instant) -> bool {
        let Some(who) = run.life.as_ref().map(|life| life.who.clone()) else { return false };
        let (question, head) =
            (Question { who: who.clone(), tick: run.now(), jumps: run.jumps }, run.head.sim());
        let tick = question.tick;
        if self.asked.as_ref() != Some(&question) {
            self.asked = Some(question);
            self.visit = head.visit(tick.saturating_sub(1)).filter(|visit| visit.sim.now() < tick);
            if self.visit.is_none() {
                self.answer = Some(Answer { who, why: Err("no tick has run yet; step to see one".into()) });
                return false;
            }
        }
        let Some(mut visit) = self.visit.take() else { return false };
        while head.lead(&mut visit) {
            if visit.sim.now() + 1 == tick {
                let (sim, program) = (&visit.sim, visit.sim.program().clone());
                let agent =
                    who.id(&program).ok_or(format!("on this tick the model had no `{}`", who.machine));
                let why = agent.and_then(|agent| sim.why_next(agent).map_err(|refusal| refusal.to_string()));
                self.answer = Some(Answer { who, why: why.map(|why| (why, program)) });
                return false;
            }
            visit.sim.tick();
            visit.sim.drain();
            if Instant::now() >= deadline {
                self.visit = Some(visit);
                return true;
            }
        }
        self.answer = Some(Answer { who, why: Err("this tick is no longer kept".into()) });
        false
    }
}
