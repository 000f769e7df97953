//! Where each pane goes.

use eframe::egui::{CentralPanel, Frame, Id, Margin, Panel, Ui, UiBuilder};

use crate::desk::{Shelf, Tab, sentence};
use crate::panes::{bands, messages, params, tab, transport};
use crate::run::Tone;
use crate::{Studio, theme};

/// From this width on, the source has a column of its own.
const WIDE: f32 = 1600.0;

impl Studio {
    pub(crate) fn lay_out(&mut self, ui: &mut Ui) {
        let (palette, size) = (theme::of(ui), ui.available_size());
        let (bar, sheet) = (
            Frame::new().fill(palette.chrome).inner_margin(Margin::symmetric(8, 4)),
            Frame::new().fill(palette.paper),
        );
        Panel::top("menu").frame(bar).show(ui, |ui| self.menu_bar(ui));
        Panel::bottom("time").frame(bar).show(ui, |ui| self.time_bar(ui));
        if self.run.is_none() {
            CentralPanel::default().frame(sheet).show(ui, |ui| self.source(ui));
            return;
        }
        // A window of another size starts from the usual shares again.
        let (is_wide, shape) = (size.x >= WIDE, [size.x, size.y].map(|side| side as u32 / 64));
        if is_wide {
            let column =
                Panel::left(("source", shape)).frame(sheet).resizable(true).default_size(size.x * 0.31);
            column.size_range(240.0..=size.x * 0.6).show(ui, |ui| self.source(ui));
        }
        let (width, height) = (ui.available_width(), ui.available_height());
        if self.desk.hides_world {
            let side = Panel::right(("tall", shape)).frame(sheet).resizable(true);
            let side = side.default_size(width * if is_wide { 0.34 } else { 0.42 });
            side.size_range(320.0..=width - 280.0).show(ui, |ui| self.lower(ui, is_wide));
            CentralPanel::default().frame(sheet).show(ui, |ui| self.diagram(ui));
            return;
        }
        let side = Panel::right(("side", shape)).frame(sheet).resizable(true).default_size(width * 0.5);
        side.size_range(320.0..=width - 280.0).show(ui, |ui| {
            let lower = Panel::bottom(("lower", shape))
                .frame(sheet)
                .resizable(true)
                .default_size(height * if is_wide { 0.38 } else { 0.44 });
            lower.size_range(90.0..=height - 60.0).show(ui, |ui| self.lower(ui, is_wide));
            CentralPanel::default().frame(sheet).show(ui, |ui| self.diagram(ui));
        });
        let shelf = Panel::bottom(("shelf", shape)).frame(sheet).resizable(true).default_size(height * 0.27);
        shelf.size_range(60.0..=height - 120.0).show(ui, |ui| self.shelf(ui));
        CentralPanel::default().frame(sheet).show(ui, |ui| {
            let Some(run) = &mut self.run else { return };
            if run.shown().grid().is_some() {
                self.panes.world.show(ui, run, &mut self.desk);
            } else {
                bands::show(ui, run, &mut self.desk);
            }
        });
    }

    fn diagram(&mut self, ui: &mut Ui) {
        if let Some(run) = &mut self.run {
            self.panes.diagram.show(ui, run, &mut self.desk);
        }
    }

    fn source(&mut self, ui: &mut Ui) {
        let refusal = self.refusal.as_ref().map(|cause| match self.run {
            Some(_) => format!("The run cannot go on in this model: {cause}. Restart runs it afresh."),
            None => format!("This model does not start: {cause}."),
        });
        // It stays scrolled as it is, wherever it is put.
        let shown = ui.scope_builder(UiBuilder::new().scope_id(Id::unique("editor")), |ui| {
            self.panes.editor.show(ui, &mut self.project, self.run.as_ref(), refusal, &mut self.desk)
        });
        if shown.inner {
            self.edited = Some(ui.input(|input| input.time));
        }
    }

    fn lower(&mut self, ui: &mut Ui, is_wide: bool) {
        ui.take_available_space();
        if !is_wide {
            let has_conflict = self.project.documents.iter().any(|document| document.theirs.is_some());
            let is_wrong = self.project.built.program.is_none() || self.refusal.is_some() || has_conflict;
            crate::panes::toolbar(ui, "lower", |ui| {
                tab(ui, &mut self.desk.tab, Tab::Source, "Source", is_wrong);
                tab(ui, &mut self.desk.tab, Tab::Agent, "Why", false);
            });
        }
        match &mut self.run {
            Some(run) if is_wide || self.desk.tab == Tab::Agent => {
                self.panes.editor.has_focus &= is_wide;
                self.panes.agent.show(ui, run, &mut self.desk);
            }
            _ => self.source(ui),
        }
    }

    fn shelf(&mut self, ui: &mut Ui) {
        ui.take_available_space();
        let Some(run) = &mut self.run else { return };
        crate::panes::toolbar(ui, "shelf", |ui| {
            let has_trouble = run.log.entries.iter().any(|entry| entry.tone == Tone::Trouble);
            tab(ui, &mut self.desk.shelf, Shelf::Plots, "Plots", false);
            tab(ui, &mut self.desk.shelf, Shelf::Params, "Params", false);
            tab(ui, &mut self.desk.shelf, Shelf::Messages, "Messages", has_trouble);
        });
        match self.desk.shelf {
            Shelf::Plots => self.panes.plots.show(ui, run),
            Shelf::Params => params::show(ui, &mut self.panes.params, run, &mut self.desk),
            Shelf::Messages => messages::show(ui, run, &mut self.desk),
        }
    }

    fn time_bar(&mut self, ui: &mut Ui) {
        let Some(run) = &mut self.run else {
            let notice = self.desk.notice.as_ref().map(|notice| notice.text.clone());
            ui.label(notice.unwrap_or_else(|| sentence("the model starts as soon as it has no errors")));
            return;
        };
        let progress = self.filming.as_ref().map(|filming| filming.progress());
        let asked = transport::show(ui, run, &mut self.keyboard, &mut self.desk, progress);
        self.panes.timeline.show(ui, run);
        match asked {
            Some(transport::Asked::Restart(seeds)) => self.restart(seeds),
            Some(transport::Asked::StopFilming) => self.filming = None,
            None => {}
        }
    }
}
