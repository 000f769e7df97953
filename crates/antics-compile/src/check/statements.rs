//! Blocks, and the statements that give no value.

use antics_syntax::{Kind, Node};

use super::effects::{Common, Effect};
use super::{Checker, Returns, Want, expr};
use crate::program::Type;
use crate::typed::{Builtin, Expr, ExprKind, Range};

impl Checker<'_> {
    pub(super) fn block(&mut self, node: Node, want: Want) -> Expr {
        let (outer, count) = (self.code.locals.len(), node.nodes().count());
        let mut statements = Vec::new();
        for (index, statement) in node.nodes().enumerate() {
            let want = if index + 1 == count { want } else { Want::Nothing };
            statements.push(self.expression(statement, want));
            if let (Want::Nothing, Some(statement)) = (want, statements.last()) {
                self.refuse_idle(statement);
            }
        }
        self.code.locals.truncate(outer);
        let ty = match statements.last().map(|last| &last.ty) {
            _ if statements.iter().any(|statement| statement.ty == Type::Never) => Type::Never,
            Some(ty) if !matches!(want, Want::Nothing) => ty.clone(),
            _ => Type::Nothing,
        };
        expr(ExprKind::Block(statements), ty, node.span())
    }

    /// A value that is worked out and dropped is a slip for something else.
    pub(super) fn refuse_idle(&mut self, statement: &Expr) {
        let hint = match &statement.kind {
            _ if matches!(statement.ty, Type::Nothing | Type::Never | Type::Unknown) => return,
            ExprKind::Call(..) | ExprKind::Do(_) | ExprKind::Builtin(Builtin::Place, _) => return,
            ExprKind::Compare { .. } => "to assign, write `=`",
            ExprKind::Arithmetic(..) => "assign it; to carry on a line, end the one before with the operator",
            _ => "assign it to something, or remove it",
        };
        self.error(statement.span, "this value is worked out and never used", hint);
    }

    pub(super) fn statement(&mut self, node: Node) -> Expr {
        let span = node.span();
        let kind = match node.kind() {
            Kind::Let | Kind::Var => {
                let stated = node.find(Kind::Type).map(|ty| self.resolve_type(ty));
                let (value, mutable) = (
                    Box::new(self.first_value(node, node.part(Kind::Value), stated)),
                    node.kind() == Kind::Var,
                );
                ExprKind::Declare {
                    local: self.declare_local(node.nth(0), value.ty.clone(), mutable),
                    mutable,
                    value,
                }
            }
            Kind::Assign => return self.assign(node),
            Kind::For => {
                let list = self.value(node.nth(1));
                let item = self.item_type(&list.ty, list.span);
                let local = self.declare_local(node.nth(0), item, false);
                let body = self.loop_body(node.nth(2));
                self.code.locals.pop();
                ExprKind::For(local, Box::new(list), body)
            }
            Kind::Repeat if node.nth(0).kind() == Kind::Block => return self.step(node),
            Kind::Wait | Kind::Require | Kind::Composite | Kind::While | Kind::Timeout => {
                return self.step(node);
            }
            Kind::Run | Kind::Expect | Kind::Answer => return self.test_step(node),
            Kind::Send | Kind::Raise | Kind::Cancel => return self.message(node),
            Kind::Named => {
                return self.error(
                    node.nth(0).span(),
                    "a built-in function's arguments have no names",
                    "give them in order",
                );
            }
            Kind::Repeat => {
                let count = self.typed(node.nth(0), &Type::Int);
                let low = Box::new(expr(ExprKind::Int(0), Type::Int, span));
                let range = ExprKind::Range(Range { low, high: Box::new(count), inclusive: false });
                let passes = expr(range, Type::list(Type::Int), node.nth(0).span());
                ExprKind::For(self.new_local(), Box::new(passes), self.loop_body(node.nth(1)))
            }
            Kind::Return => return self.leave(node),
            Kind::Break | Kind::Continue if self.code.loops == 0 => {
                return self.error(
                    span,
                    format!("`{}` is not in a loop", node.text()),
                    if self.code.steps.is_some() {
                        "a branch of `all` or `race` cannot leave a loop round it"
                    } else {
                        "to leave a block, write `return`"
                    },
                );
            }
            Kind::Break => return expr(ExprKind::Break, Type::Never, span),
            Kind::Continue => return expr(ExprKind::Continue, Type::Never, span),
            Kind::Despawn => {
                let agent = self.value(node.nth(0));
                let inner = if let Type::Optional(inner) = &agent.ty { &**inner } else { &agent.ty };
                if !matches!(inner, Type::Agent(_) | Type::Unknown) {
                    let hint = if let Type::List(_) = inner {
                        "write `for x in … { despawn x }`"
                    } else {
                        "write `despawn self`"
                    };
                    return self.error(
                        agent.span,
                        format!("expected an agent, found {}", self.describe(&agent.ty)),
                        hint,
                    );
                }
                // Others may choose the same one, so whatever led to it counts as a test.
                if let (&Type::Agent(machine), false) = (inner, matches!(agent.kind, ExprKind::This)) {
                    self.code.effects.tested.insert(Common::Agents(machine));
                    self.code.effects.written.insert(Common::Agents(machine));
                }
                self.does([Effect::Shares, Effect::Despawns], span);
                self.note_despawn(&agent);
                ExprKind::Builtin(Builtin::Despawn, vec![agent])
            }
            _ => return self.unknown(span),
        };
        expr(kind, Type::Nothing, span)
    }

    pub(super) fn loop_body(&mut self, block: Node) -> Box<Expr> {
        self.code.loops += 1;
        let body = self.expression(block, Want::Nothing);
        self.code.loops -= 1;
        Box::new(body)
    }

    fn leave(&mut self, node: Node) -> Expr {
        let (given, span) = (node.nodes().next(), node.span());
        let value = match (&self.code.returns, given) {
            (Returns::Forbidden, _) => {
                return self.error(span, "there is nothing to return from here", "remove `return`");
            }
            (Returns::Declared(Type::Nothing | Type::Unknown), None) => None,
            (Returns::Declared(Type::Nothing), Some(value)) => {
                let hint = if self.code.steps.is_some() {
                    "`return` alone ends well, and `require false` fails"
                } else {
                    "write `return` alone"
                };
                return self.error(value.span(), "only a function gives a value", hint);
            }
            (Returns::Declared(ty), None) => {
                return self.error(
                    span,
                    format!("this function gives {}", self.describe(ty)),
                    "put one after `return`",
                );
            }
            (Returns::Declared(ty), Some(value)) => Some(self.typed(value, &ty.clone())),
            (Returns::Inferred(_), given) => {
                let value = given.map(|value| self.value(value));
                self.infer_result(value.as_ref().map_or(&Type::Nothing, |value| &value.ty), span);
                value
            }
        };
        expr(ExprKind::Return(value.map(Box::new)), Type::Never, span)
    }
}
