//! A sim that follows its model's files.

use antics::{Out, Sim};
use godot::global::print;
use godot::prelude::*;

use crate::model::Recipe;
use crate::output::{self, Outcome, checked, placed};
use crate::source;

pub struct Run {
    pub sim: Sim,
    pub recipe: Recipe,
    /// That of the source which was last tried.
    edition: u64,
    /// They grow with each reload; and whenever the sim goes to another state altogether, which ends all tasks.
    pub reloads: u64,
    pub jumps: u64,
    /// Those of the last load or reload.
    pub losses: Vec<String>,
    /// Whether nodes take what it has to tell.
    pub is_driven: bool,
    pub is_recorded_by_node: bool,
    /// What a loaded sim must be told again.
    pub history: usize,
    pub reports_transitions: bool,
    outs: Vec<Out>,
}

impl Run {
    pub fn new(sim: Sim, recipe: Recipe) -> Run {
        let edition = recipe.source.lock().edition;
        let (reloads, jumps, losses, is_driven, is_recorded_by_node, history, reports_transitions, outs) =
            Default::default();
        Run {
            sim,
            recipe,
            edition,
            reloads,
            jumps,
            losses,
            is_driven,
            is_recorded_by_node,
            history,
            reports_transitions,
            outs,
        }
    }

    pub fn follow_files(&mut self) {
        let mut source = self.recipe.source.lock();
        source.follow_files();
        if std::mem::replace(&mut self.edition, source.edition) != source.edition {
            drop(source);
            // The sim has its params, and the edit may have renamed one.
            checked(self.reload(&Recipe { params: Vec::new(), ..self.recipe.clone() }));
        }
    }

    pub fn reload(&mut self, recipe: &Recipe) -> Outcome<()> {
        self.losses = output::lost(&self.sim.reload(&recipe.model()?)?);
        (self.recipe, self.reloads) = (recipe.clone(), self.reloads + 1);
        self.edition = recipe.source.lock().edition;
        Ok(())
    }

    /// Goes on from a save, with its params. A recording ends here.
    pub fn load(&mut self, save: &[u8]) -> Outcome<()> {
        let (mut sim, losses) = Recipe { params: Vec::new(), ..self.recipe.clone() }.model()?.resume(save)?;
        sim.report_transitions(self.reports_transitions);
        checked(sim.keep_history(self.history));
        (self.sim, self.losses, self.reloads) = (sim, output::lost(&losses), self.reloads + 1);
        self.edition = self.recipe.source.lock().edition;
        self.jumped();
        Ok(())
    }

    pub fn jumped(&mut self) {
        self.jumps += 1;
        self.outs.clear();
    }

    pub fn report_transitions(&mut self, is_on: bool) {
        self.reports_transitions = is_on;
        self.sim.report_transitions(is_on);
    }

    pub fn keep_history(&mut self, bytes: usize) -> Outcome<()> {
        self.sim.keep_history(bytes)?;
        self.history = bytes;
        Ok(())
    }

    pub fn record_to(&mut self, path: &GString) -> Outcome<()> {
        Ok(self.sim.record_to(source::on_disk(&path.to_string()))?)
    }

    /// Writes prints and faults to the output, whether or not anybody drains.
    pub fn collect(&mut self) {
        for out in self.sim.drain() {
            match &out {
                Out::Print { text, .. } => print(&[text.to_variant()]),
                Out::Fault { message, .. } | Out::Broken { message, .. } => output::error(placed(message)),
                Out::RecordingFailed { text, .. } => output::error(text),
                _ => {}
            }
            self.outs.push(out);
        }
    }

    pub fn drain(&mut self) -> Vec<Out> {
        self.collect();
        std::mem::take(&mut self.outs)
    }
}
