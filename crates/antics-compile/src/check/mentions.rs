//! Notes in the index, if there is one, what the checker has found names to mean. Nothing here decides that.

use std::cell::RefCell;
use std::collections::BTreeMap;

use antics_syntax::{Kind, Node};

use super::Checker;
use super::calls::listed;
use crate::Span;
use crate::index::Index;
use crate::program::{EnumId, MachineId, StateId, Type};
use crate::typed::DefinitionId;

pub(super) struct Notes<'a> {
    pub index: &'a RefCell<Index>,
    /// The arguments, fields or variants of each declaration. The typed model keeps no spans for these.
    items: BTreeMap<Span, Vec<Node<'a>>>,
}

impl<'a> Notes<'a> {
    pub fn new(index: &'a RefCell<Index>, roots: &[Node<'a>]) -> Self {
        let (mut items, mut next) = (BTreeMap::new(), roots.to_vec());
        while let Some(node) = next.pop() {
            let names = match node.kind() {
                Kind::Enum => listed(node, Kind::Body),
                _ => listed(node, Kind::Parameters).iter().map(|parameter| parameter.nth(0)).collect(),
            };
            if let Some(name) = node.find(Kind::Name).filter(|_| !names.is_empty()) {
                items.insert(name.span(), names);
            }
            next.extend(node.nodes().filter(|child| child.kind() != Kind::Block));
        }
        Notes { index, items }
    }

    pub fn items(&self, owner: Span) -> impl Iterator<Item = Node<'a>> {
        self.items.get(&owner).into_iter().flatten().copied().filter(|item| item.kind() == Kind::Name)
    }
}

impl Checker<'_> {
    pub(super) fn mention(&self, name: Node, declared: Span) {
        if let Some(notes) = &self.notes
            && name.kind() == Kind::Name
        {
            notes.index.borrow_mut().uses.insert((name.span(), declared));
        }
    }

    pub(super) fn mention_definition(&self, name: Node, id: DefinitionId) -> DefinitionId {
        self.mention(name, self.model.definitions[id.index()].span);
        id
    }

    pub(super) fn mention_global(&self, name: Node) {
        if let Some((_, declared)) = self.notes.as_ref().and_then(|_| self.globals.get(&*name.name())) {
            self.mention(name, *declared);
        }
    }

    /// An argument, field or variant of what is declared at `owner`.
    pub(super) fn mention_item(&self, name: Node, owner: Span) {
        let Some(notes) = &self.notes else { return };
        if let Some(item) = notes.items(owner).find(|item| item.name() == name.name()) {
            self.mention(name, item.span());
        }
    }

    /// A field or variant of the record or enum that is called `owner`.
    pub(super) fn mention_item_of(&self, name: Node, owner: &str) {
        if let Some((_, declared)) = self.notes.as_ref().and_then(|_| self.globals.get(owner)) {
            self.mention_item(name, *declared);
        }
    }

    pub(super) fn mention_variant(&self, name: Node, id: EnumId) {
        self.mention_item_of(name, &self.model.enums[id.index()].name);
    }

    /// An event that is declared again, just as it was.
    pub(super) fn mention_again(&self, event: Node) {
        if let Some(id) = self.events.get(&*event.nth(0).name()) {
            let first = self.model.events[id.index()].span;
            self.mention(event.nth(0), first);
            listed(event, Kind::Parameters).iter().for_each(|value| self.mention_item(value.nth(0), first));
        }
    }

    /// `names` is the end of the state's path.
    pub(super) fn mention_path(&self, machine: MachineId, state: StateId, names: &[Node]) -> StateId {
        let chart = self.chart(machine);
        for (name, id) in names.iter().rev().zip(chart.outward(state)) {
            self.mention(*name, chart.state(id).span);
        }
        state
    }

    pub(super) fn mention_built_in(&self, name: Node, usage: &'static str) {
        if let Some(notes) = &self.notes {
            notes.index.borrow_mut().usages.insert(name.span(), usage);
        }
    }

    /// The type of a name, of a field, or of what a call gives.
    pub(super) fn note_type(&self, node: Node, ty: &Type) {
        match node.kind() {
            _ if self.notes.is_none() => {}
            Kind::Call => self.note_type(node.nth(0), ty),
            Kind::Field => self.note_type(node.nth(1), ty),
            Kind::Name => self.note_type_at(node.span(), ty),
            _ => {}
        }
    }

    fn note_type_at(&self, name: Span, ty: &Type) {
        let Some(notes) = self.notes.as_ref().filter(|_| *ty != Type::Unknown) else { return };
        let ty = if matches!(ty, Type::Nothing | Type::Never) { String::new() } else { self.type_name(ty) };
        notes.index.borrow_mut().types.insert((name, ty));
    }

    pub(super) fn note_definitions(&self) {
        for definition in self.model.definitions.iter().filter(|_| self.notes.is_some()) {
            self.note_type_at(definition.span, &definition.ty);
        }
    }
}
