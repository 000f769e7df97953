//! A sim and how it is being watched. It knows no terminal and no clock, so that tests can drive it.

use std::ops::ControlFlow;
use std::time::Duration;

use antics_draw::words::printable;
use antics_draw::{Camera, Scene};
use antics_engine::{AgentId, LAST_TICK, Sim};
use ratatui::crossterm::event::KeyEvent;
use ratatui::layout::Size;

use crate::Summary;
use crate::colors::Colors;
use crate::controls::Controls;
use crate::keys::Action;
use crate::lens::Lens;
use crate::line::Scroll;
use crate::log::Log;
use crate::pace::Pace;

type Restart<'a> = Box<dyn FnMut(u64) -> Result<Sim, String> + 'a>;

pub struct Player<'a> {
    pub title: String,
    pub sim: Sim,
    restart: Restart<'a>,
    pub camera: Camera,
    /// There is none without a grid.
    pub lens: Option<Lens>,
    pub colors: Colors,
    pub pace: Pace,
    pub paused: bool,
    pub help: bool,
    /// Whether the lens keeps the followed agent in sight. Panning lets go of it.
    tracking: bool,
    controls: Controls,
    pub scroll: Scroll,
    pub log: Log,
    pub summary: Summary,
}

impl<'a> Player<'a> {
    pub fn new(title: &str, sim: Sim, restart: Restart<'a>, colors: Colors) -> Player<'a> {
        let camera = Camera::new(&sim);
        let mut player = Player {
            title: printable(title),
            pace: Pace::new(camera.looks().rate),
            sim,
            restart,
            camera,
            lens: None,
            colors,
            paused: false,
            help: false,
            tracking: false,
            controls: Controls::default(),
            scroll: Scroll::default(),
            log: Log::default(),
            summary: Summary::default(),
        };
        player.begin();
        player
    }

    /// Takes up a sim that has just started.
    fn begin(&mut self) {
        let size = Camera::grid_size(&self.sim);
        // Another seed may give another size.
        if size != self.lens.as_ref().map(Lens::grid) {
            self.lens =
                size.map(|size| Lens::new(size, self.colors.any(), self.camera.looks().has_sprites()));
        }
        (self.log, self.controls) = Default::default();
        self.camera.looks().warnings.iter().for_each(|warning| self.log.note(format!("warning: {warning}")));
        if self.sim.program().needs_host() {
            self.log.note(
                "this model waits for a host, and `play` is none: try `antics test` or `antics drive`".into(),
            );
        }
        self.collect_reports();
    }

    /// A key that the model takes is its own.
    pub fn press(&mut self, key: KeyEvent) -> ControlFlow<()> {
        match Action::of(key) {
            _ if self.controls.press(&self.sim, key) => ControlFlow::Continue(()),
            Some(action) => self.act(action),
            None => ControlFlow::Continue(()),
        }
    }

    pub fn act(&mut self, action: Action) -> ControlFlow<()> {
        match (action, &mut self.lens) {
            (Action::Back, _) if self.help => self.help = false,
            (Action::Quit | Action::Back, _) => return ControlFlow::Break(()),
            (Action::Help, _) => self.help = !self.help,
            (Action::Pause, _) => self.paused = !self.paused,
            (Action::Step, _) => {
                self.paused = true;
                self.tick();
            }
            (Action::Speed(doublings), _) => self.pace.change(doublings),
            (Action::Restart, _) => self.start_again(self.sim.seed()),
            (Action::NextSeed, _) => self.start_again(self.sim.seed().wrapping_add(1)),
            (Action::FollowNext, _) => self.follow(self.next_agent()),
            (Action::FollowPrevious, _) => self.follow(self.previous_agent()),
            (Action::Fit, lens) => {
                lens.iter_mut().for_each(Lens::fit);
                self.follow(None);
            }
            (Action::Zoom(steps), Some(lens)) => {
                // Coming in from the whole world, the middle is likely to be empty.
                let mut agents = self.sim.program().kinds().flat_map(|machine| self.sim.agents(machine));
                let agent = self.camera.followed.and_then(|id| self.sim.agent(id)).or_else(|| agents.next());
                if let Some([x, y]) = agent.and_then(|agent| agent.pos()).filter(|_| lens.shows_all()) {
                    lens.look_at((x as usize, y as usize));
                }
                lens.zoom_by(steps);
            }
            (Action::Pan(right, down), Some(lens)) => {
                self.tracking &= lens.shows_all();
                lens.pan(right, down);
            }
            (Action::Pan(_, lines), None) | (Action::Scroll(lines), _) => self.scroll.by(lines),
            (Action::Zoom(_), None) => {}
        }
        ControlFlow::Continue(())
    }

    /// Runs the ticks that `passed` makes due, while there is time. Returns whether there were any.
    pub fn advance(&mut self, passed: Duration, mut has_time: impl FnMut() -> bool) -> bool {
        let before = self.sim.now();
        if !self.paused {
            self.pace.pass(passed);
        }
        while !self.paused && self.pace.take() {
            self.tick();
            if !has_time() {
                break;
            }
        }
        self.sim.now() != before
    }

    fn tick(&mut self) {
        self.controls.apply(&mut self.sim);
        self.sim.tick();
        self.camera.watch(&self.sim);
        self.collect_reports();
        self.paused |= self.sim.now() == LAST_TICK;
    }

    fn collect_reports(&mut self) {
        let (program, seed) = (self.sim.program().clone(), self.sim.seed());
        for report in self.sim.drain() {
            if self.log.report(&report, &program) {
                self.paused |= self.log.troubles() == 1;
                self.summary.add(seed, report);
            }
        }
    }

    fn start_again(&mut self, seed: u64) {
        match (self.restart)(seed) {
            Ok(sim) => {
                (self.camera, self.sim) = (Camera::new(&sim), sim);
                self.begin();
            }
            Err(why) => self.log.note(format!("cannot start with seed {seed}: {why}")),
        }
    }

    fn follow(&mut self, agent: Option<AgentId>) {
        (self.camera.followed, self.tracking, self.scroll) = (agent, true, Scroll::default());
    }

    /// Every agent, by machine and then by birth, which is the order of their ids.
    fn agents(&self) -> impl Iterator<Item = AgentId> {
        self.sim.program().kinds().flat_map(|machine| self.sim.agents(machine)).map(|agent| agent.id())
    }

    fn next_agent(&self) -> Option<AgentId> {
        self.agents().find(|&id| Some(id) > self.camera.followed).or_else(|| self.agents().next())
    }

    fn previous_agent(&self) -> Option<AgentId> {
        let earlier = self.agents().take_while(|&id| Some(id) < self.camera.followed);
        earlier.last().or_else(|| self.agents().last())
    }

    pub fn followed_machine(&self) -> Option<usize> {
        self.camera.followed.map(|id| id.machine.index())
    }

    /// Passes on to the next agent if the followed one is gone.
    pub fn mourn(&mut self) {
        if let Some(gone) = self.camera.followed.filter(|&id| self.sim.agent(id).is_none()) {
            self.log.note(format!("{} is gone", self.sim.program().agent_name(gone)));
            self.camera.followed = self.next_agent();
        }
    }

    /// The scene for a world that has so many characters to itself.
    pub fn scene(&mut self, room: Size) -> Scene {
        let tracked = self.camera.followed.filter(|_| self.tracking).and_then(|id| self.sim.agent(id)?.pos());
        let view = self.lens.as_mut().map(|lens| {
            lens.room = room;
            if let Some([x, y]) = tracked {
                lens.keep_in_sight((x as usize, y as usize));
            }
            lens.view()
        });
        self.camera.scene(&self.sim, view)
    }
}
