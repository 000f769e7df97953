//! Where the values of variables and fields come from, and so which strings an expression can give.

use std::collections::{BTreeMap, BTreeSet};

use crate::scxml::chart::{Action, Chart};
use crate::scxml::script::{Expr, Script, Slot};

/// Each value that is ever put in each slot, in written order.
pub struct Flows(pub BTreeMap<Slot, Vec<Script>>);

impl Flows {
    pub fn of(chart: &Chart) -> Flows {
        let mut flows: BTreeMap<Slot, Vec<Script>> = BTreeMap::new();
        let mut add = |slot, value| flows.entry(slot).or_default().push(value);
        let variable = |name: &String| Slot::Variable(name.clone());
        for data in &chart.data {
            data.value.iter().for_each(|value| add(variable(&data.id), value.clone()));
        }
        for step in chart.steps() {
            match &step.action {
                Action::Assign { variable: name, value } => add(variable(name), value.clone()),
                Action::Foreach { array: Script { span, expr }, item, index, .. } => {
                    let first = Expr::Index(Box::new([expr.clone(), Expr::Number(0.0)]));
                    add(variable(item), Script { span: *span, expr: first });
                    index.iter().for_each(|index| {
                        add(variable(index), Script { span: *span, expr: Expr::Number(0.0) })
                    });
                }
                Action::Send(send) => {
                    send.params
                        .iter()
                        .for_each(|(name, value)| add(Slot::Field(name.clone()), value.clone()));
                }
                _ => {}
            }
        }
        Flows(flows)
    }

    /// Every string that the expression can give, if all are written in the chart.
    pub fn strings<'a>(&'a self, expr: &'a Expr) -> Option<BTreeSet<&'a str>> {
        let (mut strings, mut seen, mut waiting) = (BTreeSet::new(), BTreeSet::new(), vec![expr]);
        while let Some(next) = waiting.pop() {
            match next {
                Expr::Text(text) => drop(strings.insert(text.as_str())),
                Expr::Nothing => {}
                Expr::Slot(slot @ Slot::Variable(_)) => {
                    let values = self.0.get(slot).filter(|_| seen.insert(slot));
                    waiting.extend(values.into_iter().flatten().map(|value| &value.expr));
                }
                Expr::List(items) => waiting.extend(items),
                Expr::Index(pair) => waiting.push(&pair[0]),
                Expr::Choose(three) => waiting.extend(&three[1..]),
                _ => return None,
            }
        }
        Some(strings)
    }
}
