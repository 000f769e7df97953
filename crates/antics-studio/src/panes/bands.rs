//! A model with no grid: a band for each state, dark by its share of the agents, over a bar for its timer.

use antics_draw::color::legible_on;
use antics_draw::words::grouped;
use antics_engine::{Agent, MachineId, StateId};
use eframe::egui::{Align2, Button, CursorIcon, FontId, Id, Rect, ScrollArea, Sense, Ui, vec2};

use super::{button_named, padded, values};
use crate::desk::{Desk, Tab};
use crate::place::Place;
use crate::run::Run;
use crate::theme;

const HEADING: f32 = 34.0;
/// The agents of a machine that have a button.
const MOST_LISTED: usize = 6;

pub fn show(ui: &mut Ui, run: &mut Run, desk: &mut Desk) {
    let looks = run.camera.looks().clone();
    let (machines, states) = looks
        .listed()
        .fold((0, 0), |(machines, states), (_, it)| (machines + 1, states + it.states.len() - 1));
    let row = ((ui.available_height() - 20.0 - machines as f32 * HEADING) / states.max(1) as f32)
        .clamp(22.0, 84.0)
        .floor();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        padded(ui, |ui| {
            if machines == 0 {
                ui.weak("This model has no machine yet.");
            }
            for (index, look) in looks.listed() {
                // A change in the past may have brought a newer model.
                if !std::sync::Arc::ptr_eq(&looks, run.camera.looks()) {
                    return;
                }
                ui.spacing_mut().item_spacing.y = 0.0;
                let is_changed =
                    ui.horizontal_wrapped(|ui| heading(ui, run, MachineId::new(index), desk)).inner;
                ui.add_space(6.0);
                for state in (1..look.states.len()).filter(|_| !is_changed) {
                    band(ui, run, (MachineId::new(index), StateId::new(state)), row, desk);
                }
            }
        })
    });
}

/// Gives whether an agent has been added.
fn heading(ui: &mut Ui, run: &mut Run, id: MachineId, desk: &mut Desk) -> bool {
    let program = run.shown().program().clone();
    let (machine, count) = (program.machine(id), run.shown().count(id, StateId::ROOT));
    ui.heading(super::short(&machine.name));
    for agent in run.shown().agents(id).take(MOST_LISTED).map(Agent::id).collect::<Vec<_>>() {
        if ui
            .add(Button::selectable(
                run.followed_id() == Some(agent),
                super::short(&program.agent_name(agent)),
            ))
            .clicked()
        {
            run.follow(Some(agent));
            desk.tab = Tab::Agent;
        }
    }
    if count as usize > MOST_LISTED {
        ui.weak(format!("and {} more", grouped(u64::from(count) - MOST_LISTED as u64)));
    }
    if id == MachineId::WORLD {
        return false;
    }
    let is_asked = ui.button("Add one").accessible_name(format!("Add a {}", machine.name)).clicked();
    let arguments = values::form(ui, &machine.name, &machine.arguments, &program, desk);
    if is_asked && let Some(newborn) = desk.check(run.change(|sim| sim.spawn(id, &arguments, None))) {
        run.follow(crate::run::Who::new(&program, newborn).id(run.shown().program()));
    }
    is_asked
}

fn band(ui: &mut Ui, run: &Run, (id, state): (MachineId, StateId), height: f32, desk: &mut Desk) {
    let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK);
    let first =
        run.followed().filter(|agent| agent.id().machine == id).and_then(|agent| agent.leaves().next());
    let (here, key) = (Some((id, state)), Id::unique("band"));
    if first == Some(state)
        && ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(key, None), here)) != here
    {
        ui.scroll_to_rect(row, None);
    }
    if !ui.is_rect_visible(row) {
        return;
    }
    let (sim, palette, look) =
        (run.shown(), theme::of(ui), &run.camera.looks().machines[id.index()].states[state.index()]);
    let (color, thickness) = (palette.state(look.look.color), (height / 10.0).floor().clamp(2.0, 7.0));
    let face = Rect::from_min_max(
        row.min + vec2((look.depth - 1).min(8) as f32 * 16.0, 0.0),
        row.max - vec2(0.0, 2.0 * thickness),
    );
    let (count, all) = (sim.count(id, state), sim.count(id, StateId::ROOT));
    let sample = run.followed().filter(|agent| agent.id().machine == id).or_else(|| sim.agents(id).next());
    let timer = sample
        .and_then(|agent| agent.timers().filter(|timer| timer.state == state).min_by_key(|timer| timer.left));
    let note = match timer {
        _ if all > 1 => grouped(count.into()),
        Some(timer) => {
            format!("{} of {} ticks left", grouped(timer.left.into()), grouped(timer.length.into()))
        }
        None => String::new(),
    };
    let share = |rect: Rect, part: u32, whole: u32| {
        rect.with_max_x(rect.left() + rect.width() * part as f32 / whole.max(1) as f32)
    };
    // The words are written twice, so that they can be read on both sides of where the dark part ends.
    let on_color = theme::paint(legible_on([color.r(), color.g(), color.b()]));
    for (part, ground, ink) in
        [(face, palette.wash(color, 30), palette.faint), (share(face, count, all), color, on_color)]
    {
        let (painter, font) =
            (ui.painter_at(part), FontId::proportional((face.height() * 0.4).clamp(12.5, 22.0).round()));
        if part.width() > 0.0 {
            painter.rect_filled(face, 3, ground);
            painter.text(face.left_center() + vec2(10.0, 0.0), Align2::LEFT_CENTER, &look.name, font, ink);
            painter.text(
                face.right_center() - vec2(10.0, 0.0),
                Align2::RIGHT_CENTER,
                &note,
                theme::SMALL,
                ink,
            );
        }
    }
    if let Some(timer) = timer {
        let bar = Rect::from_min_size(
            face.left_bottom() + vec2(0.0, (thickness / 2.0).floor()),
            vec2(face.width(), thickness),
        );
        ui.painter().rect_filled(bar, 1, palette.rule);
        ui.painter().rect_filled(share(bar, timer.left, timer.length), 1, color);
    }
    if button_named(response, &format!("Band {}", look.label))
        .on_hover_cursor(CursorIcon::PointingHand)
        .clicked()
    {
        desk.show_source(Place::new(&sim.program().source, sim.program().machine(id).state(state).span));
    }
}
