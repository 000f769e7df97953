//! Lists for the index what could stand in place of a name, when the checker comes to the one that is wanted.

use antics_syntax::{Kind, Node, parse};

use super::Checker;
use super::builtins::FUNCTIONS;
use super::effects::Setting;
use super::names::{BUILT_IN, Global, Scope};
use crate::Span;
use crate::index::{Offer, Origin};
use crate::program::{EnumId, MachineId, SIMPLE, StateId, Type};
use crate::typed::{DefinitionId, Sort};

/// What the checker is looking for.
#[derive(Clone, Copy)]
pub(super) enum Among<'t> {
    Values,
    Functions,
    Types,
    Machines,
    Parts,
    Events,
    Params,
    Variants(EnumId),
    /// The named arguments of what is declared there.
    Labels(Span),
    /// With whether the agent is the one that runs this code.
    Members(MachineId, bool),
    MembersOfAnyone,
    Components(&'t Type),
    Slots(MachineId),
    Calls(MachineId),
    /// With the name before this one in the path.
    States(MachineId, Option<Node<'t>>),
    Words(&'t [&'static str]),
}

/// A name as it must be written.
fn written(name: &str) -> String {
    let line = format!("let {name} = 0");
    let tree = parse(&line);
    let is_plain = tree.errors.is_empty() && tree.root().nth(0).nth(0).text() == name;
    if is_plain { name.into() } else { format!("`{name}`") }
}

fn declared(name: &str, span: Span) -> Offer {
    Offer { text: written(name), origin: Origin::Declared(span) }
}

fn built_in(name: &str, origin: Origin) -> Offer {
    Offer { text: name.into(), origin }
}

impl Checker<'_> {
    pub(super) fn offer(&self, name: Node, among: Among) {
        if let Some(notes) = &self.notes
            && name.kind() == Kind::Name
            && notes.index.borrow().wanted == Some(name.span())
        {
            // Of those that are spelt alike, the first is the one that would be meant.
            let mut seen = std::collections::BTreeSet::new();
            let offers = self.offers(among).into_iter().filter(|offer| seen.insert(offer.text.clone()));
            notes.index.borrow_mut().offers.extend(offers);
        }
    }

    pub(super) fn offer_path(&self, machine: MachineId, names: &[Node]) {
        for (index, name) in names.iter().enumerate() {
            self.offer(*name, Among::States(machine, names[..index].last().copied()));
        }
    }

    /// After `is`, for an agent of any kind.
    pub(super) fn offer_any_path(&self, names: &[Node]) {
        names.iter().take(1).for_each(|first| self.offer(*first, Among::Machines));
        (0..self.model.machines.len()).for_each(|index| self.offer_path(MachineId::new(index), names));
    }

    fn offers(&self, among: Among) -> Vec<Offer> {
        let root = |machine| self.scopes.get(&Some((machine, StateId::ROOT))).into_iter();
        let values = |names: &[&str]| names.iter().map(|name| built_in(name, Origin::Value)).collect();
        match among {
            Among::Values => self.offered_values(),
            Among::Functions => [
                self.offered_calls(self.visible()),
                self.offered_globals(|global| matches!(global, Global::Record(_))),
                self.offered(self.visible().flat_map(|scope| scope.functions.values())),
                FUNCTIONS.map(|(name, usage)| built_in(name, Origin::Function(usage))).into(),
            ]
            .concat(),
            Among::Types => [
                self.offered_globals(|it| {
                    matches!(it, Global::Machine(_) | Global::Enum(_) | Global::Record(_))
                }),
                SIMPLE.map(|(name, _)| built_in(name, Origin::Type)).into(),
                vec![built_in("list", Origin::Type)],
            ]
            .concat(),
            Among::Machines => self.offered_globals(|global| matches!(global, Global::Machine(_))),
            Among::Parts => self.offered_globals(|global| matches!(global, Global::Part(_))),
            Among::Events => self.model.events.iter().map(|it| declared(&it.name, it.span)).collect(),
            Among::Params => self.offered_sort(self.scopes.get(&None).into_iter(), Sort::Param),
            Among::Variants(id) => self.offered_items(&self.model.enums[id.index()].name),
            Among::Labels(owner) => {
                let items = self.notes.iter().flat_map(|notes| notes.items(owner));
                let label = |item: Node| Offer {
                    text: format!("{}:", item.text()),
                    origin: Origin::Declared(item.span()),
                };
                items.map(label).collect()
            }
            Among::Members(machine, is_self) => self.offered_members(machine, is_self),
            Among::MembersOfAnyone => {
                let roots = (0..self.model.machines.len()).map(MachineId::new).flat_map(root);
                let pos = values(if self.has_grid { &["pos"] } else { &[] });
                [self.offered(roots.flat_map(|scope| scope.variables.values())), pos].concat()
            }
            Among::Components(Type::Record(record)) => self.offered_items(&record.name),
            Among::Components(Type::Cell | Type::Vec2) => values(&["x", "y"]),
            Among::Components(Type::Vec3) => values(&["x", "y", "z"]),
            Among::Components(Type::Text) => values(&["len"]),
            Among::Components(Type::List(_)) => vec![
                built_in("len", Origin::Value),
                built_in("append", Origin::Function("append(item)")),
                built_in("remove_at", Origin::Function("remove_at(index)")),
            ],
            Among::Components(_) => Vec::new(),
            Among::Slots(machine) => self.offered_sort(root(machine), Sort::Slots),
            Among::Calls(machine) => self.offered_calls(root(machine).chain(self.scopes.get(&None))),
            Among::States(machine, before) => self.offered_states(machine, before),
            Among::Words(words) => values(words),
        }
    }

    fn offered<'i>(&self, ids: impl Iterator<Item = &'i DefinitionId>) -> Vec<Offer> {
        ids.map(|id| &self.model.definitions[id.index()]).map(|it| declared(&it.name, it.span)).collect()
    }

    fn offered_sort<'s>(&self, scopes: impl Iterator<Item = &'s Scope>, sort: Sort) -> Vec<Offer> {
        let all = scopes.flat_map(|scope| scope.variables.values());
        self.offered(all.filter(|id| self.model.definitions[id.index()].sort == sort))
    }

    fn offered_calls<'s>(&self, scopes: impl Iterator<Item = &'s Scope>) -> Vec<Offer> {
        let all = scopes.flat_map(|scope| &scope.calls);
        all.map(|(name, id)| declared(name, self.model.calls[id.index()].span)).collect()
    }

    fn offered_globals(&self, keep: impl Fn(Global) -> bool) -> Vec<Offer> {
        let kept = self.globals.iter().filter(|(_, (global, _))| keep(*global));
        kept.map(|(name, (_, span))| declared(name, *span)).collect()
    }

    fn offered_items(&self, owner: &str) -> Vec<Offer> {
        let (Some(notes), Some((_, span))) = (&self.notes, self.globals.get(owner)) else {
            return Vec::new();
        };
        notes.items(*span).map(|item| declared(&item.name(), item.span())).collect()
    }

    fn offered_values(&self) -> Vec<Offer> {
        let is_placed = self.code.home.is_some_and(|(machine, _)| self.chart(machine).on_grid);
        let applies = |name: &&str| match *name {
            "pos" | "here" => is_placed,
            "cells" => self.has_grid,
            "elapsed" => self.code.home.is_some(),
            "sender" | "event" => self.code.sender.is_some(),
            "self" => self.code.home.is_some_and(|(machine, _)| machine != MachineId::WORLD),
            _ => true,
        };
        let words = BUILT_IN.into_iter().chain(["sender", "event", "self", "world"]).filter(applies);
        [
            self.code.locals.iter().rev().map(|local| declared(&local.name, local.span)).collect(),
            self.offered(self.visible().flat_map(|scope| scope.variables.values())),
            self.offered_globals(|global| !matches!(global, Global::Part(_))),
            self.model.enums.iter().flat_map(|owner| self.offered_items(&owner.name)).collect(),
            words.map(|name| built_in(name, Origin::Value)).collect(),
            self.offers(Among::Functions),
        ]
        .concat()
    }

    fn offered_members(&self, machine: MachineId, is_self: bool) -> Vec<Offer> {
        let mut offers = Vec::new();
        for (home, scope) in &self.scopes {
            let Some((_, state)) = home.filter(|home| home.0 == machine) else { continue };
            let is_round =
                is_self && self.code.home.is_some_and(|(_, here)| self.chart(machine).contains(state, here));
            if state == StateId::ROOT || is_round {
                offers.extend(self.offered(scope.variables.values().chain(scope.functions.values())));
            } else if self.code.setting == Setting::Test {
                offers.extend(self.offered(scope.variables.values()));
            }
        }
        offers.extend(self.chart(machine).on_grid.then(|| built_in("pos", Origin::Value)));
        offers
            .extend(self.offered_globals(|it| machine == MachineId::WORLD && matches!(it, Global::Plane(_))));
        offers
    }

    fn offered_states(&self, machine: MachineId, before: Option<Node>) -> Vec<Offer> {
        let chart = self.chart(machine);
        let here = self.code.home.filter(|home| home.0 == machine).map_or(StateId::ROOT, |home| home.1);
        let instance = chart.outward(here).find(|&state| self.instances.contains(&(machine, state)));
        let offer = |id: StateId| {
            let state = chart.state(id);
            let parent = chart.state(state.parent?);
            let (short, is_own) = (chart.short_name(id), instance.is_some_and(|own| chart.contains(own, id)));
            match before {
                Some(before) => (before.name() == parent.name).then(|| declared(&state.name, state.span)),
                None if is_own || short == state.name => Some(declared(&state.name, state.span)),
                None => {
                    let text = short.split('.').map(written).collect::<Vec<_>>().join(".");
                    Some(Offer { text, origin: Origin::Declared(state.span) })
                }
            }
        };
        chart.state_ids().filter(|&id| !chart.state(id).name.is_empty()).filter_map(offer).collect()
    }
}
