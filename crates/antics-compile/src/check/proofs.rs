//! `prove` lines.

use antics_syntax::{Kind, Node};

use super::effects::Setting;
use super::tests::conjuncts;
use super::{Checker, Context};
use crate::program::{Claim, MachineId, Proof, StateId, Type};
use crate::typed::ExprKind;

impl Checker<'_> {
    /// Those of the model's own file.
    pub(super) fn proofs(&mut self, root: Node) {
        for node in root.all(Kind::Prove) {
            self.code = Context::new(None, Setting::Report);
            let (name, is_never, mut parts) =
                (self.plain_text(node.nth(0)), node.has_flag("never"), Vec::new());
            match is_never {
                true => conjuncts(node.nth(2), &mut parts),
                false => parts.extend([node.nth(1), node.nth(2)]),
            }
            let named: Vec<_> = parts.iter().map(|&part| self.named_state(part)).collect();
            let Some(named) = named.into_iter().collect::<Option<Vec<_>>>() else { continue };
            let (machine, states) = (named[0].0, Vec::from_iter(named.iter().map(|(_, state)| *state)));
            if let Some(other) = named.iter().position(|(own, _)| *own != machine) {
                let hint = "a proof follows one agent; for a claim about several, write an `always`";
                self.error(parts[other].span(), "this is a state of another machine", hint);
                continue;
            }
            let claim = if is_never { Claim::Never(states) } else { Claim::CanReach(states[0], states[1]) };
            self.model.proofs.push(Proof {
                name: name.unwrap_or_default(),
                span: node.span(),
                machine,
                claim,
            });
        }
    }

    fn named_state(&mut self, node: Node) -> Option<(MachineId, StateId)> {
        let value = self.value(node);
        match value.kind {
            ExprKind::Agents(machine, state) if machine != MachineId::WORLD => return Some((machine, state)),
            _ if value.ty == Type::Unknown => {}
            _ => {
                let hint = "name one as `Guard.Hunt`; for any other condition, write an `always`";
                self.error(node.span(), "a proof speaks of a machine's states", hint);
            }
        }
        None
    }
}
