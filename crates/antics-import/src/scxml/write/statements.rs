//! Writes executable content as statements.

use antics_compile::Span;

use super::Writer;
use super::expressions::Power;
use super::lines::{Lines, block, chain, comments, line};
use crate::scxml::chart::{Action, Step, flattened};
use crate::scxml::script::{Expr, Script, Slot};
use crate::scxml::study::types::Type;

impl Writer<'_> {
    pub(super) fn statements(&mut self, steps: &[Step]) -> Lines {
        steps.iter().flat_map(|step| self.statement(step)).collect()
    }

    fn statement(&mut self, &Step { span, ref action }: &Step) -> Lines {
        if !self.has_room(span, if let Action::Comment(comment) = action { comment.len() + 3 } else { 8 }) {
            return Vec::new();
        }
        match action {
            Action::Comment(comment) => comments(span, std::slice::from_ref(comment)),
            Action::Log { label, value } => vec![line(span, self.log(span, label, value.as_ref()))],
            Action::Assign { variable, value } => vec![line(span, self.assignment(span, variable, value))],
            Action::If(branches) => {
                let mut blocks = Vec::new();
                for (condition, steps) in branches {
                    let test = condition.as_ref().map(|test| self.written(test, Power::Or, Self::condition));
                    let head = match test {
                        Some(test) => format!("{}if {test}", if blocks.is_empty() { "" } else { "else " }),
                        None => "else".into(),
                    };
                    blocks.push((head, self.statements(steps)));
                }
                match <[_; 1]>::try_from(blocks) {
                    Ok([(head, body)]) => block(span, &head, body),
                    Err(blocks) => chain(span, blocks),
                }
            }
            Action::Foreach { array, item, index, steps } => {
                self.each(span, array, item, index.as_deref(), steps)
            }
            Action::Send(send) => self.send(span, send),
            Action::Cancel(id) => self.cancel(span, id),
        }
    }

    fn log(&mut self, span: Span, label: &str, value: Option<&Script>) -> String {
        let separator = if label.is_empty() || label.ends_with(' ') {
            ""
        } else if label.ends_with([':', '=']) {
            " "
        } else {
            ": "
        };
        let script = match value {
            Some(Script { span, expr }) => Script {
                span: *span,
                expr: Expr::binary("+", Expr::Text(format!("{label}{separator}")), expr.clone()),
            },
            None => Script { span, expr: Expr::Text(label.into()) },
        };
        format!("print({})", self.written(&script, Power::Any, Self::text))
    }

    /// The model's name for a slot that is given a value of this type.
    pub(super) fn destination(&mut self, span: Span, slot: &Slot, given: Type) -> String {
        let Some((name, ty)) = self.slots.get(slot).zip(self.types.0.get(slot)) else {
            self.refusals.add(
                span,
                format!("`<assign>` to `{slot}`, which is not declared"),
                "declare it with `<data>`",
            );
            return String::new();
        };
        if ty.join(given).is_none() {
            let message = format!(
                "`{slot}` is {} elsewhere, and a change to {} is not supported",
                ty.described(),
                given.described()
            );
            self.refusals.add(span, message, "each has one type in a model: use another name for this value");
        }
        name.clone()
    }

    fn assignment(&mut self, span: Span, variable: &str, value: &Script) -> String {
        let (own, ty) = (Expr::variable(variable), self.types.of(&value.expr));
        let name = self.destination(span, &Slot::Variable(variable.into()), ty);
        let is_plain_number = |ty: Type| ty.is_number() && !ty.is_optional;
        if let Expr::Binary(operator @ ("+" | "-" | "*" | "/"), pair) = &value.expr
            && pair[0] == own
            && pair.iter().all(|side| is_plain_number(self.types.of(side)))
        {
            let change = Script { span: value.span, expr: pair[1].clone() };
            return format!("{name} {operator}= {}", self.written(&change, Power::Any, Self::value));
        }
        format!("{name} = {}", self.written(value, Power::Any, Self::value))
    }

    /// The item and the index are the chart's variables, which outlive the loop.
    fn each(&mut self, span: Span, array: &Script, item: &str, index: Option<&str>, steps: &[Step]) -> Lines {
        let mut list = self.written(array, Power::Atom, Self::array);
        let item =
            self.destination(span, &Slot::Variable(item.into()), Type::of(self.types.of(&array.expr).base));
        let Some(index) = index else {
            let next = self.taken.free("item");
            let body = [line(span, format!("{item} = {next}"))].into_iter().chain(self.statements(steps));
            return block(span, &format!("for {next} in {list}"), body.collect());
        };
        let index = self.destination(span, &Slot::Variable(index.into()), self.types.of(&Expr::Number(0.0)));
        let changes_array = |step: &&Step| matches!(&step.action, Action::Assign { variable, .. } if Expr::variable(variable) == array.expr);
        let mut lines = Vec::new();
        if !matches!(array.expr, Expr::Slot(_)) || flattened(steps).iter().any(changes_array) {
            let copy = self.taken.free("items");
            lines.push(line(span, format!("let {copy} = {list}")));
            list = copy;
        }
        let next = self.taken.free("i");
        let mut body =
            vec![line(span, format!("{item} = {list}[{next}]")), line(span, format!("{index} = {next}"))];
        body.extend(self.statements(steps));
        lines.extend(block(span, &format!("for {next} in 0..<len({list})"), body));
        lines
    }
}
