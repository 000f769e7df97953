//! What the checker notes in passing, so that no warning has to search the code for it.

use std::collections::{BTreeMap, BTreeSet};

use crate::Span;
use crate::check::Checker;
use crate::check::effects::Setting;
use crate::program::{EventId, MachineId, StateId, Type};
use crate::typed::{Expr, ExprKind, Message, Owner};

/// Tests are left out: they may do what no game would.
#[derive(Default)]
pub struct Noted {
    pub(super) sends: Vec<Send>,
    /// The states in which each kind may be despawned. `None` is any kind, and the root any state.
    despawns: BTreeMap<Option<MachineId>, BTreeSet<StateId>>,
}

/// A `send` or `raise`.
pub(super) struct Send {
    pub event: EventId,
    /// The kind that gets it, if that is known.
    pub to: Option<MachineId>,
    pub span: Span,
}

impl Noted {
    /// The states in which an agent of the kind may be despawned.
    pub(super) fn ends(&self, machine: MachineId) -> Vec<StateId> {
        let kinds = [Some(machine), None].into_iter().filter(|_| machine != MachineId::WORLD);
        kinds.filter_map(|kind| self.despawns.get(&kind)).flatten().copied().collect()
    }
}

fn kind(ty: &Type) -> Option<MachineId> {
    match ty {
        Type::Optional(inner) | Type::List(inner) => kind(inner),
        Type::Agent(machine) => Some(*machine),
        _ => None,
    }
}

impl Checker<'_> {
    pub(in crate::check) fn note_send(&mut self, message: &Message, span: Span) {
        let own = self.code.home.map(|home| home.0);
        let (event, to) = match message {
            _ if self.code.setting == Setting::Test => return,
            Message::Raise(event, _) | Message::Send { event, to: Owner::This, .. } => (*event, own),
            Message::Send { event, to: Owner::World, .. } => (*event, Some(MachineId::WORLD)),
            Message::Send { event, to: Owner::Other(other), .. } => (*event, kind(&other.ty)),
            Message::Cancel(_) | Message::Command(..) => return,
        };
        self.model.noted.sends.push(Send { event, to, span });
    }

    pub(in crate::check) fn note_despawn(&mut self, agent: &Expr) {
        // An agent that despawns another may find it in any state.
        let home = self.code.home.filter(|_| matches!(agent.kind, ExprKind::This));
        if self.code.setting != Setting::Test {
            let states = self.model.noted.despawns.entry(kind(&agent.ty)).or_default();
            states.insert(home.map_or(StateId::ROOT, |home| home.1));
        }
    }
}
