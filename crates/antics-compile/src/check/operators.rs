//! Operators, and the types that they take and give.

use antics_syntax::{Kind, Node};

use super::effects::Effect;
use super::types::is_number;
use super::{Checker, Want, expr};
use crate::Span;
use crate::program::{Comparison, StateId, Type};
use crate::typed::{Arithmetic, Expr, ExprKind, Owner, Range};

pub(super) fn arithmetic(symbol: &str) -> Option<Arithmetic> {
    Some(match symbol {
        "+" => Arithmetic::Add,
        "-" => Arithmetic::Subtract,
        "*" => Arithmetic::Multiply,
        "/" => Arithmetic::Divide,
        "//" => Arithmetic::FloorDivide,
        "%" => Arithmetic::Remainder,
        _ => return None,
    })
}

/// How many parts a number, cell or vector has, and whether they are floats.
fn shape(ty: &Type) -> Option<(usize, bool)> {
    Some(match ty {
        Type::Int => (1, false),
        Type::Float => (1, true),
        Type::Cell => (2, false),
        Type::Vec2 => (2, true),
        Type::Vec3 => (3, true),
        _ => return None,
    })
}

pub(super) fn result_type(op: Arithmetic, a: &Type, b: &Type) -> Option<Type> {
    use Arithmetic::*;
    match (op, a, b) {
        (_, Type::Unknown, _) | (_, _, Type::Unknown) => return Some(Type::Unknown),
        (Add, Type::Text, Type::Text) | (Add, Type::List(_), Type::List(_)) => {
            return super::types::join(a, b);
        }
        (Add | Subtract | Remainder, Type::Duration, Type::Duration) => return Some(Type::Duration),
        (Divide, Type::Duration, Type::Duration) => return Some(Type::Float),
        (FloorDivide, Type::Duration, Type::Duration) => return Some(Type::Int),
        (Multiply | Divide, Type::Duration, Type::Int | Type::Float)
        | (FloorDivide, Type::Duration, Type::Int)
        | (Multiply, Type::Int | Type::Float, Type::Duration) => return Some(Type::Duration),
        _ => {}
    }
    let ((parts_a, float_a), (parts_b, float_b)) = (shape(a)?, shape(b)?);
    let scales = !matches!(op, Add | Subtract) && (parts_b == 1 || (parts_a == 1 && op == Multiply));
    (parts_a == parts_b || scales).then(|| match (parts_a.max(parts_b), float_a || float_b || op == Divide) {
        (1, false) => Type::Int,
        (1, true) => Type::Float,
        (2, false) => Type::Cell,
        (2, true) => Type::Vec2,
        _ => Type::Vec3,
    })
}

/// An operator as it is meant. The parser has reported any other spelling.
fn meant(operator: Node<'_>) -> &str {
    match operator.keyword().text() {
        "=" | "===" | "＝" => "==",
        "!==" => "!=",
        "&&" => "and",
        "||" => "or",
        "!" => "not",
        "..=" | "..." => "..",
        symbol => symbol,
    }
}

fn not(value: Expr) -> Expr {
    let span = value.span;
    expr(ExprKind::Not(Box::new(value)), Type::Bool, span)
}

impl Checker<'_> {
    pub(super) fn unary(&mut self, node: Node) -> Expr {
        let (operand, span) = (node.nth(1), node.span());
        if meant(node.nth(0)) == "not" {
            return Expr { span, ..not(self.typed(operand, &Type::Bool)) };
        }
        if operand.kind() == Kind::Number {
            return Expr { span, ..self.number(operand, true) };
        }
        let value = self.value(operand);
        match result_type(Arithmetic::Multiply, &value.ty, &Type::Int) {
            Some(ty) => {
                let minus_one = expr(ExprKind::Int(-1), Type::Int, span);
                expr(
                    ExprKind::Arithmetic(Arithmetic::Multiply, Box::new(value), Box::new(minus_one)),
                    ty,
                    span,
                )
            }
            None => {
                let hint =
                    if value.ty == Type::Bool { "write `not`" } else { "it takes a number, cell or vector" };
                self.error(span, format!("`-` does not work on {}", self.describe(&value.ty)), hint)
            }
        }
    }

    pub(super) fn binary(&mut self, node: Node) -> Expr {
        let (left, symbol, right, span) = (node.nth(0), meant(node.nth(1)), node.nth(2), node.span());
        match symbol {
            "and" | "or" => {
                let [a, b] = [left, right].map(|side| Box::new(self.typed(side, &Type::Bool)));
                expr(if symbol == "and" { ExprKind::And(a, b) } else { ExprKind::Or(a, b) }, Type::Bool, span)
            }
            ".." | "..<" => match self.range(node) {
                Some(range) => {
                    expr(ExprKind::Range(self.coerce_range(range, &Type::Int)), Type::list(Type::Int), span)
                }
                None => self.unknown(span),
            },
            "in" | "not" => {
                let item = self.value(left);
                let test = self.membership(item, right, span);
                if symbol == "not" { not(test) } else { test }
            }
            _ => {
                let a = self.value(left);
                let b = self.value_like(right, Want::Like(&a.ty));
                match arithmetic(symbol) {
                    Some(op) => self.arithmetic(op, symbol, a, b, span),
                    None if symbol == "??" => self.fallback(a, b, span),
                    None if [&a.ty, &b.ty].contains(&&Type::optional(Type::Never)) => {
                        let (a, b) = (self.living(a), self.living(b));
                        self.compare(symbol, a, b, span)
                    }
                    None => self.compare(symbol, a, b, span),
                }
            }
        }
    }

    fn arithmetic(&mut self, op: Arithmetic, symbol: &str, mut a: Expr, mut b: Expr, span: Span) -> Expr {
        let Some(ty) = result_type(op, &a.ty, &b.ty) else { return self.mismatch(symbol, &a, &b, span) };
        if let Type::List(_) = ty {
            (a, b) = (self.coerce(a, &ty), self.coerce(b, &ty));
        }
        expr(ExprKind::Arithmetic(op, Box::new(a), Box::new(b)), ty, span)
    }

    pub(super) fn mismatch(&mut self, symbol: &str, a: &Expr, b: &Expr, span: Span) -> Expr {
        let is_optional = |side: &&Expr| matches!(&side.ty, Type::Optional(ty) if **ty != Type::Never);
        if let Some(optional) =
            [a, b].into_iter().find(is_optional).filter(|_| !matches!(symbol, "==" | "!="))
        {
            return self.may_be_none(optional.span);
        }
        if self.lacks_unit(b, &a.ty) || (!symbol.starts_with('/') && self.lacks_unit(a, &b.ty)) {
            return self.unknown(span);
        }
        let hint = match (&a.ty, &b.ty) {
            (Type::Text, _) | (_, Type::Text) if symbol.starts_with('+') => {
                "put the value in the text: \"hp {hp}\"".into()
            }
            (Type::List(_), _) if symbol.starts_with('+') => {
                "put the item in a list, `[item]`, or use `append`".into()
            }
            (Type::Tile, _) if let Some(name) = self.hidden_tile(b) => {
                format!("the variable `{name}` hides the tile of that name: rename one")
            }
            (a, b) if a == b => "it takes numbers".into(),
            (a, b) => {
                self.way_to(a, b).or_else(|| self.way_to(b, a)).unwrap_or("make both sides one type".into())
            }
        };
        let message =
            format!("`{symbol}` does not work on {} and {}", self.describe(&a.ty), self.describe(&b.ty));
        self.error(span, message, hint)
    }

    /// The name of a variable that a tile has too.
    fn hidden_tile(&self, value: &Expr) -> Option<&str> {
        let ExprKind::Variable(_, id) = value.kind else { return None };
        let name = self.model.definitions[id.index()].name.as_str();
        self.model.tiles.iter().any(|tile| tile.name == name).then_some(name)
    }

    pub(super) fn compare(&mut self, symbol: &str, a: Expr, b: Expr, span: Span) -> Expr {
        let (comparison, swapped) = match symbol {
            "==" => (Comparison::Equal, false),
            "!=" => (Comparison::NotEqual, false),
            "<" | ">" => (Comparison::Less, symbol == ">"),
            "<=" | ">=" => (Comparison::LessOrEqual, symbol == ">="),
            _ => return self.unknown(span),
        };
        let is_ordered = |ty: &Type| is_number(ty) || matches!(ty, Type::Duration | Type::Unknown);
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        if !(is_equality
            || (is_ordered(&a.ty) && is_ordered(&b.ty))
            || [&a.ty, &b.ty].contains(&&Type::Unknown))
        {
            return self.mismatch(symbol, &a, &b, span);
        }
        match self.unify(a, b) {
            Ok((a, b)) => expr(
                ExprKind::Compare { comparison, swapped, left: Box::new(a), right: Box::new(b) },
                Type::Bool,
                span,
            ),
            Err(sides) => self.mismatch(symbol, &sides.0, &sides.1, span),
        }
    }

    fn fallback(&mut self, a: Expr, b: Expr, span: Span) -> Expr {
        let inner = match &a.ty {
            Type::Optional(inner) => (**inner).clone(),
            Type::Unknown => return self.unknown(span),
            ty => {
                return self.error(
                    a.span,
                    format!("{} is never `none`", self.describe(ty)),
                    "remove the `??`, or put a query before it in brackets: `(any x in xs) ?? …`",
                );
            }
        };
        let ty = super::types::join(&inner, &b.ty).unwrap_or(inner);
        let b = self.coerce(b, &ty);
        expr(ExprKind::Fallback(Box::new(a), Box::new(b)), ty, span)
    }

    /// The ends of `a..b` or `a..<b`, with one type, if `node` is such a range.
    pub(super) fn range(&mut self, node: Node) -> Option<Range> {
        if node.kind() == Kind::Group {
            return self.range(node.nth(0));
        }
        let symbol = meant(node.nth(1));
        if node.kind() != Kind::Binary || !symbol.starts_with("..") {
            return None;
        }
        let (mut low, mut high) = (self.value(node.nth(0)), self.value(node.nth(2)));
        for end in [&mut low, &mut high] {
            if !is_number(&end.ty) && !matches!(end.ty, Type::Duration | Type::Unknown) {
                let message = format!("a range cannot end at {}", self.describe(&end.ty));
                *end = self.error(end.span, message, "its ends are numbers or durations");
            }
        }
        let (low, high) = self.unify(low, high).unwrap_or_else(|ends| *ends);
        Some(Range { low: Box::new(low), high: Box::new(high), inclusive: symbol == ".." })
    }

    /// `item in within`.
    pub(super) fn membership(&mut self, item: Expr, within: Node, span: Span) -> Expr {
        let (list, ty) = if let Some(range) = self.range(within) {
            let is_ordered = |ty: &Type| !matches!(ty, Type::Optional(_));
            let ty = super::types::join(&item.ty, &range.low.ty).filter(is_ordered);
            let ty = ty.unwrap_or_else(|| {
                if item.ty == Type::Duration { Type::Duration } else { range.low.ty.clone() }
            });
            (expr(ExprKind::Range(self.coerce_range(range, &ty)), Type::list(ty.clone()), within.span()), ty)
        } else {
            let list = self.value(within);
            let listed = self.item_type(&list.ty, list.span);
            let ty = super::types::join(&item.ty, &listed).unwrap_or(listed);
            (self.coerce(list, &Type::list(ty.clone())), ty)
        };
        expr(ExprKind::In(Box::new(self.coerce(item, &ty)), Box::new(list)), Type::Bool, span)
    }

    pub(super) fn is(&mut self, node: Node) -> Expr {
        let (path, span) = (node.nth(2), node.span());
        if path.text() == "none" {
            return self.error(span, "`is` tests a state", "write `== none` or `!= none`");
        }
        let mut opened = None;
        let negated = |test| if node.nth(1).text().ends_with("not") { not(test) } else { test };
        // An agent that a step has kept, or an event has brought, may be gone, and is then in no state.
        let may_be_gone = self.code.steps.is_some() || self.code.sender.is_some();
        let subject = match self.owner(node.nth(0)) {
            Ok((Owner::Other(agent), _)) if may_be_gone => Err(*agent),
            other => other,
        };
        let (owner, machine) = match subject.map_err(|value| self.living(value)) {
            Ok(found) => found,
            Err(value) => match &value.ty {
                Type::Optional(inner) if **inner == Type::Anyone => {
                    return negated(self.anyone_is(value, &path.nodes().collect::<Vec<_>>(), span));
                }
                Type::Optional(inner) if let Type::Agent(machine) = **inner => {
                    let local = self.new_local();
                    opened = Some(expr(ExprKind::Bind(local, Box::new(value)), Type::Bool, span));
                    (
                        Owner::Other(Box::new(expr(ExprKind::Local(local), Type::Agent(machine), span))),
                        machine,
                    )
                }
                Type::Unknown => return self.unknown(span),
                ty => {
                    let message = format!("`is` tests an agent's state, and this is {}", self.describe(ty));
                    let hint = match ty.item() {
                        Some(Type::Agent(_)) => format!(
                            "to ask about a kind, write `count({}.{}) > 0`",
                            node.nth(0).text(),
                            path.text()
                        ),
                        _ => "to compare values, write `==`".into(),
                    };
                    return self.error(value.span, message, hint);
                }
            },
        };
        let is_kind = path.name() == self.chart(machine).name
            && !self.states_by_name[machine.index()].contains_key(&*path.name());
        let state = if is_kind {
            self.mention_global(path.nth(0));
            Some(StateId::ROOT)
        } else {
            self.state_named(machine, &path.nodes().collect::<Vec<_>>())
        };
        let Some(state) = state else {
            return self.unknown(span);
        };
        self.does([Effect::Reads], span);
        let mut test = expr(ExprKind::Is(owner, machine, state), Type::Bool, span);
        if let Some(opened) = opened {
            test = expr(ExprKind::And(Box::new(opened), Box::new(test)), Type::Bool, span);
        }
        negated(test)
    }
}
