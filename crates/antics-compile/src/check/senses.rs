//! The functions that look round the grid, and `walk_to`.

use antics_syntax::Node;

use super::effects::{Common, Effect, Setting};
use super::{Checker, Want, expr};
use crate::Span;
use crate::program::{MachineId, Type};
use crate::typed::{Builtin, Expr, ExprKind, Owner, Sense, Step};

/// Each function, its arguments, and how many of those must be given.
const SENSES: [(&str, &[&str], usize); 5] = [
    ("at", &["cell", "kind"], 2),
    ("within", &["radius", "kind", "of"], 2),
    ("sees", &["target", "range", "facing", "cone", "from"], 1),
    ("path_cost", &["from", "to"], 2),
    ("walk_to", &["goal", "within", "pace"], 1),
];

impl Checker<'_> {
    /// `None` if `name` is none of these functions.
    pub(super) fn sense(&mut self, name: &str, given: &[Node], span: Span) -> Option<Expr> {
        let &(_, names, needed) = SENSES.iter().find(|(known, ..)| *known == name)?;
        let names: Vec<String> = names.iter().map(|name| name.to_string()).collect();
        let given = self.matched((name, Span::default()), &names, |index| index >= needed, given, span);
        let Some(given) = given.filter(|_| self.needs_grid(&format!("`{name}`"), span)) else {
            return Some(self.unknown(span));
        };
        let zero = expr(ExprKind::Float(0.0), Type::Float, span);
        Some(match (name, &given[..]) {
            ("at", &[Some(cell), Some(kind)]) => {
                let centre = self.place(cell);
                self.near(kind, centre, zero, false, span)
            }
            ("within", &[Some(radius), Some(kind), of]) => {
                let (radius, centre) =
                    (self.typed(radius, &Type::Float), self.viewpoint(of, "`within`", span));
                self.near(kind, centre, radius, of.is_none(), span)
            }
            ("sees", &[Some(target), range, facing, cone, from]) => {
                let (to, from) = (self.place(target), self.viewpoint(from, "`sees`", span));
                let range = range.map(|range| self.typed(range, &Type::Float));
                if facing.is_some() != cone.is_some() {
                    return Some(self.error(
                        span,
                        "a cone needs both its way and its angle",
                        "write `facing: cell(1, 0), cone: 90`",
                    ));
                }
                let cone = facing
                    .zip(cone)
                    .map(|(facing, cone)| [self.typed(facing, &Type::Vec2), self.typed(cone, &Type::Float)]);
                self.reads(Common::Tiles, span);
                expr(ExprKind::Sense(Box::new(Sense::Sees { from, to, range, cone })), Type::Bool, span)
            }
            ("path_cost", &[Some(from), Some(to)]) => {
                let ends = [from, to].map(|end| self.place(end));
                self.reads(Common::Tiles, span);
                expr(ExprKind::Sense(Box::new(Sense::PathCost(ends))), Type::optional(Type::Float), span)
            }
            (_, &[Some(goal), within, pace]) => self.walk(goal, within, pace, span),
            _ => self.unknown(span),
        })
    }

    /// A cell, or an agent's.
    fn place(&mut self, node: Node) -> Expr {
        let value = self.value_like(node, Want::Like(&Type::Cell));
        let value = self.place_of(value);
        self.coerce(value, &Type::Cell)
    }

    /// The cell that is given, or else the agent's own.
    fn viewpoint(&mut self, given: Option<Node>, what: &str, span: Span) -> Expr {
        match given {
            Some(node) => self.place(node),
            None if self.code.home.is_some_and(|(machine, _)| machine != MachineId::WORLD) => {
                expr(ExprKind::Pos(Owner::This), Type::Cell, span)
            }
            None => {
                let word = if what == "`sees`" { "from" } else { "of" };
                self.error(
                    span,
                    format!("{what} looks from an agent, and this code is not in a machine"),
                    format!("add `{word}: cell`"),
                )
            }
        }
    }

    fn near(&mut self, kind: Node, centre: Expr, radius: Expr, but_self: bool, span: Span) -> Expr {
        let sought = self.value(kind);
        let (sense, item) = match sought.kind {
            ExprKind::Agents(machine, state) => {
                self.does([Effect::Locates], span);
                self.model.machines[machine.index()].chart.is_sought = true;
                (Sense::Agents { machine, state, centre, radius, but_self }, Type::Agent(machine))
            }
            _ if sought.ty == Type::Tile => {
                self.reads(Common::Tiles, span);
                (Sense::Tiles { tile: sought, centre, radius }, Type::Cell)
            }
            _ if sought.ty == Type::Unknown => return sought,
            _ => {
                return self.error(
                    sought.span,
                    "only agents and tiles can be looked for",
                    "write `Kind`, `Kind.State` or a tile",
                );
            }
        };
        expr(ExprKind::Sense(Box::new(sense)), Type::list(item), span)
    }

    fn walk(&mut self, goal: Node, within: Option<Node>, pace: Option<Node>, span: Span) -> Expr {
        if self.code.steps.is_none() || self.code.setting == Setting::Test {
            return self.error(
                span,
                "`walk_to` takes time, so it belongs in a `do`",
                "move it there; for one move, write `step(offset)`",
            );
        }
        self.moves("`walk_to`", Effect::Steps, span);
        let goal = self.value(goal);
        let goal = match &goal.ty {
            Type::Optional(inner) if let Type::Agent(_) = **inner => {
                self.does([Effect::Locates], span);
                expr(ExprKind::Builtin(Builtin::CellOf, vec![goal]), Type::optional(Type::Cell), span)
            }
            _ => self.place_of(goal),
        };
        let goal = self.coerce(goal, &Type::optional(Type::Cell));
        let [within, pace] =
            [(within, Type::Int, 0), (pace, Type::Duration, 1)].map(|(given, ty, default)| {
                given.map_or(expr(ExprKind::Int(default), ty.clone(), span), |given| self.typed(given, &ty))
            });
        self.as_step(Step::Walk { goal, within, pace, span }, span)
    }
}
