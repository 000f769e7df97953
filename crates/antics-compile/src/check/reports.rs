//! What only watches a run: metrics and `always`.

use std::collections::BTreeMap;

use antics_syntax::{Kind, Node};

use super::effects::Setting;
use super::{Checker, Context};
use crate::program::Type;

impl Checker<'_> {
    pub(super) fn reports(&mut self, top: &[Node]) {
        let mut names = BTreeMap::new();
        for &node in top {
            self.code = Context::new(None, Setting::Report);
            let name = node.nth(0);
            match node.kind() {
                Kind::Metric => {
                    let first = *names.entry(name.name()).or_insert(name.span());
                    if first != name.span() && name.kind() == Kind::Name {
                        self.duplicate("a metric", &name.name(), name.span(), first);
                    }
                    let value = self.value(node.nth(1).nth(0));
                    self.note_type(name, &value.ty);
                    self.model.metrics.push((name.name().into(), value));
                }
                Kind::Always => {
                    let description = self.plain_text(name).unwrap_or_default();
                    let condition = self.typed(node.nth(1), &Type::Bool);
                    self.model.invariants.push((description, condition));
                }
                _ => {}
            }
        }
    }
}
