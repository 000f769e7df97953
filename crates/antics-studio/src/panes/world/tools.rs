//! The strip over the grid, which chooses what a click does. It is also the key to the tiles.

use std::sync::{Arc, Weak};

use antics_draw::Looks;
use antics_engine::{MachineId, Value};
use eframe::egui::{Button, Image, ScrollArea, TextureHandle, TextureOptions, Ui};

use crate::desk::Desk;
use crate::panes::{image, toolbar, values};
use crate::run::Run;

const ICON: f32 = 16.0;
/// More of one kind than this go into a menu.
const MOST_IN_ROW: usize = 7;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Follow,
    Paint(u8),
    Drop(MachineId),
}

struct Choice {
    tool: Tool,
    name: String,
    icon: TextureHandle,
}

#[derive(Default)]
pub struct Tools {
    pub tool: Tool,
    /// Those that `tiles` and `machines` were made from.
    looks: Weak<Looks>,
    tiles: Vec<Choice>,
    machines: Vec<Choice>,
}

impl Tools {
    fn refit(&mut self, ui: &Ui, looks: &Arc<Looks>) {
        let held =
            self.tiles.iter().chain(&self.machines).find(|it| it.tool == self.tool).map(|it| it.name.clone());
        let choice = |tool, name: &str, look| {
            let icon = image(&looks.icon(look, (ICON * ui.pixels_per_point()) as usize));
            Choice {
                tool,
                name: name.into(),
                icon: ui.ctx().load_texture(name, icon, TextureOptions::LINEAR),
            }
        };
        let tiles = looks.tiles.iter().zip(0..=u8::MAX).filter(|(tile, _)| !tile.name.is_empty());
        self.tiles = tiles.map(|(tile, index)| choice(Tool::Paint(index), &tile.name, &tile.look)).collect();
        let machines = looks.machines.iter().enumerate().skip(1).map(|(index, machine)| {
            let first =
                machine.states.iter().find(|state| state.leaf && !state.masked).unwrap_or(&machine.states[0]);
            choice(Tool::Drop(MachineId::new(index)), &machine.name, &first.look)
        });
        self.machines = machines.collect();
        let same = self.tiles.iter().chain(&self.machines).find(|it| Some(&it.name) == held.as_ref());
        (self.tool, self.looks) = (same.map_or(Tool::Follow, |it| it.tool), Arc::downgrade(looks));
    }

    /// Gives the arguments for an agent that is dropped.
    pub fn show(&mut self, ui: &mut Ui, run: &Run, desk: &mut Desk) -> Vec<Value> {
        if !self.looks.ptr_eq(&Arc::downgrade(run.camera.looks())) {
            self.refit(ui, run.camera.looks());
        }
        toolbar(ui, "world", |ui| {
            ui.spacing_mut().button_padding.x = 4.0;
            crate::panes::tab(ui, &mut self.tool, Tool::Follow, "Follow", false)
                .on_hover_text("Click an agent; drag to pan");
            for (verb, choices) in [("Paint", &self.tiles), ("Drop", &self.machines)] {
                let mut buttons =
                    |ui: &mut Ui| choices.iter().for_each(|choice| choice.show(ui, verb, &mut self.tool));
                if choices.len() > MOST_IN_ROW {
                    ui.menu_button(format!("{verb}…"), |ui| ScrollArea::vertical().show(ui, buttons));
                } else if !choices.is_empty() {
                    ui.separator();
                    buttons(ui);
                }
            }
            let Tool::Drop(machine) = self.tool else { return Vec::new() };
            let program = run.shown().program();
            values::form(
                ui,
                &program.machine(machine).name,
                &program.machine(machine).arguments,
                program,
                desk,
            )
        })
    }
}

impl Choice {
    fn show(&self, ui: &mut Ui, verb: &str, tool: &mut Tool) {
        let icon = Image::new(&self.icon).fit_to_exact_size([ICON; 2].into()).corner_radius(2);
        let name = format!("{verb} {}", self.name);
        let button = ui
            .add(Button::selectable(*tool == self.tool, (icon, crate::panes::short(&self.name))))
            .accessible_name(&name);
        if button.on_hover_text(name).clicked() {
            *tool = if *tool == self.tool { Tool::Follow } else { self.tool };
        }
    }
}
