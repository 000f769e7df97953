//! The real interface, driven by clicks and keys.

mod editing;
mod hosting;
mod recordings;
mod time;
mod watching;

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use antics_engine::{Options, Sim};
use antics_examples::Example;
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Ui, pos2, vec2};
use egui_kittest::kittest::{By, NodeT, Queryable};
use egui_kittest::{Harness, Node};
use tempfile::TempDir;

use crate::run::Run;
use crate::{Launch, Opening, Start, Studio};

/// Only a test that is about to fail waits so long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Window {
    harness: Harness<'static, Option<Studio>>,
    folder: TempDir,
}

impl Window {
    /// It starts paused.
    fn open(folder: TempDir, opening: Opening, start: Start, size: [f32; 2]) -> Window {
        let own = Some(folder.path().join(".studio"));
        let mut launch = Some(Launch { opening: Some(opening), start, folder: own, ..Launch::default() });
        let show = move |ui: &mut Ui, studio: &mut Option<Studio>| {
            if let Some(launch) = launch.take() {
                let studio = studio.insert(Studio::new(launch, ui.ctx()));
                studio.run.iter_mut().for_each(|run| run.is_playing = false);
            }
            studio.iter_mut().for_each(|studio| studio.show(ui));
        };
        let builder = Harness::builder().with_size(size).with_step_dt(0.05).allow_missing_glyphs();
        let mut window = Window { harness: builder.build_ui_state(show, None), folder };
        window.settle();
        window
    }

    fn example(name: &str) -> Window {
        let opening = Opening::Example(Example::named(name).unwrap());
        Window::open(TempDir::new().unwrap(), opening, Start::default(), [1280.0, 720.0])
    }

    fn file(name: &str, bytes: impl AsRef<[u8]>) -> Window {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
        Window::within(folder, name)
    }

    fn within(folder: TempDir, name: &str) -> Window {
        let opening = Opening::File(folder.path().join(name));
        Window::open(folder, opening, Start::default(), [1280.0, 720.0])
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn studio(&self) -> &Studio {
        self.harness.state().as_ref().unwrap()
    }

    fn run(&self) -> &Run {
        self.studio().run.as_ref().unwrap()
    }

    fn text(&self) -> &str {
        &self.studio().project.documents[0].text
    }

    /// The names of the followed agent's leaves.
    fn states(&self) -> String {
        let agent = self.run().followed().unwrap();
        agent.leaves().map(|leaf| agent.machine().short_name(leaf)).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&Window) -> bool) {
        let start = Instant::now();
        self.harness.step();
        while !is_done(self) {
            assert!(start.elapsed() < PATIENCE, "it shows: {:?}", self.words());
            self.harness.step();
        }
    }

    /// A paused window must come to ask for no more frames.
    #[track_caller]
    fn settle(&mut self) {
        self.harness.run_steps(3);
        self.until(|window| {
            let is_playing = window.studio().run.as_ref().is_some_and(|run| run.is_playing);
            let mut viewports = window.harness.output().viewport_output.values();
            let is_asleep = viewports.all(|viewport| viewport.repaint_delay == Duration::MAX);
            is_asleep || (is_playing && window.studio().edited.is_none())
        });
    }

    /// All that a screen reader is told.
    fn words(&self) -> Vec<String> {
        let nodes = self.harness.query_all(By::new().include_labels()).map(|node| node.accesskit_node());
        let nodes = nodes.filter(|node| node.role() != eframe::egui::Role::TextRun);
        nodes.filter_map(|node| node.label().or(node.value())).collect()
    }

    fn shows(&self, text: &str) -> bool {
        self.words().iter().any(|words| words.contains(text))
    }

    #[track_caller]
    fn expect(&self, text: &str) {
        assert!(self.shows(text), "no `{text}` in {:?}", self.words());
    }

    #[track_caller]
    fn find<'a>(&'a self, name: &'a str) -> Node<'a> {
        let found = self.harness.query_all_by_label(name).last();
        found.unwrap_or_else(|| panic!("no `{name}` in {:?}", self.words()))
    }

    #[track_caller]
    fn click(&mut self, name: &str) {
        self.drag(&[self.find(name).rect().center()]);
    }

    fn drag(&mut self, points: &[Pos2]) {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.harness.hover_at(points[0]);
        self.harness.event(Event::PointerButton { pos: points[0], button, pressed: true, modifiers });
        points[1..].iter().for_each(|&point| self.harness.hover_at(point));
        let pos = points[points.len() - 1];
        self.harness.event(Event::PointerButton { pos, button, pressed: false, modifiers });
        self.harness.remove_cursor();
        self.settle();
    }

    fn cell(&self, cell: [i32; 2]) -> Pos2 {
        self.studio().panes.world.placing.unwrap().rect(cell).center()
    }

    fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.settle();
    }

    fn command(&mut self, key: Key) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    fn write(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
        self.settle();
    }

    /// Types into a field of one line.
    #[track_caller]
    fn fill(&mut self, name: &str, text: &str) {
        self.click(name);
        self.command(Key::A);
        self.write(text);
        self.press(Key::Enter);
    }

    /// Finds some words in the source, and types over them.
    #[track_caller]
    fn edit(&mut self, old: &str, new: &str) {
        let expected = self.text().replacen(old, new, 1);
        self.command(Key::F);
        self.write(old);
        self.press(Key::Escape);
        self.write(new);
        assert_eq!(self.text(), expected);
    }

    fn step(&mut self, ticks: u32) {
        let point = self.find("Step").rect().center();
        (0..ticks).for_each(|_| self.drag(&[point]));
    }

    /// It may run a little further.
    fn play_to(&mut self, tick: u32) {
        self.click("Play");
        self.until(|window| window.run().now() >= tick);
        self.click("Pause");
    }

    fn hasten(&mut self, times: usize) {
        (0..times).for_each(|_| self.click("Faster"));
    }

    /// Drags along the timeline, from its end to a tick.
    fn scrub_to(&mut self, tick: u32) {
        let (rail, length) = (self.find("Timeline").rect().shrink2(vec2(4.0, 0.0)), self.run().ticks().1 + 1);
        let x = rail.left() + rail.width() * (tick as f32 + 0.5) / length.max(100) as f32;
        self.drag(&[rail.right_center() - vec2(1.0, 0.0), pos2(x, rail.center().y)]);
        assert_eq!(self.run().now(), tick);
    }

    /// The same model and seed, run to the shown tick with nobody watching.
    fn unwatched(&self) -> Sim {
        let shown = self.run().shown();
        let mut sim = Sim::start(shown.program().clone(), shown.seed(), &[], Options::default()).unwrap();
        (0..shown.now()).for_each(|_| sim.tick());
        sim
    }
}
