//! Parts: a state that is made from one gets its members, as if they were written there.

use antics_syntax::{Kind, MAX_NESTING, Node, closest};

use super::calls::listed;
use super::names::Global;
use super::offers::Among;
use super::{Checker, Home};
use crate::typed::Sort;

/// How many bytes all parts may come to, once each is written out wherever it is used.
const MAX_EXPANDED: usize = 4 << 20;

impl<'a> Checker<'a> {
    pub(super) fn expand(&mut self, home: Home, instance: Node<'a>, rules: &mut u32) {
        let (name, span) = (instance.nth(0), instance.span());
        self.offer(name, Among::Parts);
        let Some(&(Global::Part(index), declared)) = self.globals.get(&*name.name()) else {
            let names: Vec<_> = self.parts.iter().map(|part| part.nth(0).name()).collect();
            let hint = closest(&name.name(), names.iter().map(|name| &**name))
                .map_or(format!("declare it with `part {} {{ … }}`", name.text()), |meant| {
                    format!("did you mean `{meant}`?")
                });
            self.error(name.span(), format!("no part is called `{}`", name.name()), hint);
            return;
        };
        self.mention(name, declared);
        let (part, had_room) = (self.parts[index], self.expanded <= MAX_EXPANDED);
        self.expanded += part.text().len();
        if self.expanding.contains(&index) {
            self.error(
                name.span(),
                format!("`{}` would hold itself", name.name()),
                "a part cannot be used within itself",
            );
            return;
        }
        let depth = self.chart(home.0).outward(home.1).count();
        if self.expanded > MAX_EXPANDED || depth > MAX_NESTING as usize {
            let message = format!(
                "with its parts written out, this model is over {} MiB or {MAX_NESTING} states deep",
                MAX_EXPANDED >> 20
            );
            if had_room {
                self.error(name.span(), message, "use fewer parts within parts");
            }
            return;
        }
        let parameters = listed(part, Kind::Parameters);
        let names: Vec<String> = parameters.iter().map(|parameter| parameter.nth(0).name().into()).collect();
        let given = self.matched(
            (&name.name(), declared),
            &names,
            |_| false,
            &listed(instance, Kind::Arguments),
            span,
        );
        for (index, parameter) in parameters.into_iter().enumerate() {
            let given = given.as_ref().and_then(|given| given[index]);
            // `state Flee(threat: cell) = RunFrom(threat)` hands on an argument that the part can use as it is.
            let own =
                self.scopes.get(&Some(home)).is_some_and(|scope| scope.variables.contains_key(&names[index]));
            if !(own && given.is_some_and(|given| given.name() == names[index])) {
                let id = self.definition(parameter, Sort::Let, Some(home));
                self.pending[id.index()].given = given;
                self.body(home).variables.push(id);
            } else {
                let id = self.scopes[&Some(home)].variables[&names[index]];
                given
                    .into_iter()
                    .chain([parameter.nth(0)])
                    .for_each(|name| _ = self.mention_definition(name, id));
            }
        }
        self.instances.insert(home);
        self.expanding.push(index);
        listed(part, Kind::Body).into_iter().for_each(|member| self.declare_member(home, member, rules));
        self.expanding.pop();
    }
}
