//! Does by hand what a game would: sets inputs and variables, sends events and answers tasks.

use antics_compile::program::{EventId, Field, Role, Signature, Type};
use antics_engine::{Agent, Event, Refusal, Sim, Value};
use eframe::egui::{Grid, Label, RichText, Ui};

use crate::desk::Desk;
use crate::panes::values;
use crate::run::Run;

type Deed = Box<dyn FnOnce(&mut Sim) -> Result<(), Refusal>>;

pub fn has_controls(sim: &Sim, agent: Agent) -> bool {
    let machine = agent.machine();
    let has_variables = machine.variables.iter().any(|variable| variable.role.is_named());
    has_variables
        || !machine.task_sites.is_empty()
        || machine.inbox.takes_any
        || events(sim, agent).next().is_some()
}

fn events<'a>(sim: &'a Sim, agent: Agent<'a>) -> impl Iterator<Item = &'a Signature> {
    let all = sim.program().events.iter().enumerate();
    all.filter(move |(index, _)| agent.machine().inbox.takes(Some(EventId::new(*index))))
        .map(|(_, event)| event)
}

fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).small().weak());
}

pub fn show(ui: &mut Ui, run: &mut Run, desk: &mut Desk) {
    let Some(agent) = run.followed() else { return };
    ui.spacing_mut().item_spacing = [4.0, 3.0].into();
    let sim = run.shown();
    let deeds =
        [tasks(ui, sim, agent, desk), sendings(ui, sim, agent, desk), variables(ui, sim, agent, desk)];
    let is_for_next_tick = deeds[..2].iter().any(Option::is_some);
    if let Some(deed) = deeds.into_iter().flatten().next()
        && desk.check(run.change(deed)).is_some()
        && is_for_next_tick
        && !run.is_playing
    {
        desk.say("It takes that on the next tick: step or play.");
    }
}

fn tasks(ui: &mut Ui, sim: &Sim, agent: Agent, desk: &mut Desk) -> Option<Deed> {
    let (program, mut deed) = (sim.program(), None::<Deed>);
    if agent.machine().task_sites.is_empty() {
        return None;
    }
    title(ui, "Tasks");
    let mut own = sim.tasks_of(Some(agent.id())).peekable();
    if own.peek().is_none() {
        // As high as a task, so that what is below stays under the pointer.
        ui.weak("None is running.");
        ui.add_enabled_ui(false, |ui| ui.horizontal(|ui| ["Finish", "Fail"].map(|verb| ui.button(verb))));
    }
    for report in own {
        let Event::Start { task, call, arguments } = report.event else { continue };
        let signature = &program.calls[call.index()];
        let result = signature.result.iter().filter(|ty| **ty != Type::Nothing);
        let result: Vec<_> = result.map(|ty| Field { name: "gives".into(), ty: ty.clone() }).collect();
        ui.add(Label::new(format!("{}({})", signature.name, Value::listed(&arguments))).truncate());
        ui.horizontal(|ui| {
            let [finish, fail] = ["Finish", "Fail"]
                .map(|verb| ui.button(verb).accessible_name(format!("{verb} {}", signature.name)));
            let value =
                values::form(ui, &signature.name, &result, program, desk).pop().unwrap_or(Value::None);
            if finish.clicked() {
                deed = Some(Box::new(move |sim| sim.finish(task, &value).map(drop)));
            } else if fail.clicked() {
                deed = Some(Box::new(move |sim| sim.fail(task).map(drop)));
            }
        });
    }
    deed
}

fn sendings(ui: &mut Ui, sim: &Sim, agent: Agent, desk: &mut Desk) -> Option<Deed> {
    let (takes_any, mut sent) = (sim.program().takes_any_event && agent.machine().inbox.takes_any, None);
    let (plain, others): (Vec<_>, Vec<_>) = events(sim, agent).partition(|event| event.fields.is_empty());
    if plain.is_empty() && others.is_empty() && !takes_any {
        return None;
    }
    title(ui, "Send an event");
    let width = ui.clip_rect().width() - 24.0;
    for row in [&plain[..]].into_iter().filter(|row| !row.is_empty()).chain(others.chunks(1)) {
        ui.horizontal_wrapped(|ui| {
            ui.set_max_width(width);
            for event in row {
                let is_sent = ui
                    .button(crate::panes::short(&event.name))
                    .accessible_name(format!("Send {}", event.name))
                    .clicked();
                let arguments = values::form(ui, &event.name, &event.fields, sim.program(), desk);
                sent = sent.take().or(is_sent.then(|| (event.name.clone(), arguments)));
            }
        });
    }
    if takes_any {
        let typed = ui.horizontal(|ui| {
            (ui.weak("Any other"), values::line(ui, ui.make_persistent_id("any"), "Any other event", "")).1
        });
        sent = sent.or(typed.inner.map(|name| (name.trim().to_owned(), Vec::new())));
    }
    let ((name, arguments), to) = (sent?, agent.id());
    Some(Box::new(move |sim| sim.send(to, &name, &arguments)))
}

fn variables(ui: &mut Ui, sim: &Sim, agent: Agent, desk: &mut Desk) -> Option<Deed> {
    let (id, mut deed) = (agent.id(), None::<Deed>);
    for (name, role) in [("Inputs", Role::Input), ("Variables", Role::Declared)] {
        let all = agent.machine().variables.iter().enumerate();
        let shown: Vec<_> =
            all.filter(|(_, variable)| variable.role == role && agent.is_in(variable.state)).collect();
        if shown.is_empty() {
            continue;
        }
        title(ui, name);
        Grid::new(name).spacing([8.0, 2.0]).num_columns(2).show(ui, |ui| {
            for (index, variable) in shown {
                ui.label(crate::panes::short(&variable.name))
                    .on_hover_text(sim.program().type_name(&variable.ty));
                let value = agent.value(variable);
                let edit = |ui: &mut Ui| {
                    values::edit(ui, (&variable.name, &variable.ty), &value, sim.program(), desk)
                };
                if role != Role::Input && !variable.is_var {
                    ui.add(Label::new(values::written(&value)).truncate());
                } else if let Some(value) = ui.push_id((id.number, index), edit).inner {
                    deed = Some(Box::new(move |sim| match role {
                        Role::Input => sim.set_one(id, index, value),
                        _ => sim.assign(id, index, &value),
                    }));
                }
                ui.end_row();
            }
        });
    }
    deed
}
