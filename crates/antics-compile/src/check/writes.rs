//! Assignment, and who may change what.

use antics_syntax::{Kind, Node};

use super::effects::{Common, Effect, Setting};
use super::operators::{arithmetic, result_type};
use super::types::fits;
use super::{Checker, Want, expr};
use crate::program::{MachineId, Type};
use crate::typed::{Access, Change, DefinitionId, Expr, ExprKind, Owner, Root, Sort, Write};
use crate::{Diagnostic, Span};

/// What an assignment changes.
struct Target {
    root: Root,
    root_type: Type,
    path: Vec<Access>,
    ty: Type,
}

impl Target {
    fn whole(root: Root, ty: Type) -> Option<Target> {
        Some(Target { root, root_type: ty.clone(), path: Vec::new(), ty })
    }

    /// Whether `value` is this very variable, and its change is never queued.
    fn is(&self, value: &Expr) -> bool {
        match (&self.root, &value.kind) {
            (Root::Local(local), ExprKind::Local(other)) => local == other,
            (Root::Own(id), ExprKind::Variable(Owner::This, other)) => id == other,
            _ => false,
        }
    }

    fn write(self, change: Change, value: Expr, span: Span) -> Expr {
        let write = Write { root: self.root, root_type: self.root_type, path: self.path, change, value };
        expr(ExprKind::Write(Box::new(write)), Type::Nothing, span)
    }
}

impl Checker<'_> {
    pub(super) fn assign(&mut self, node: Node) -> Expr {
        let (symbol, given, span) = (node.nth(1).text(), node.nth(2), node.span());
        let Some(target) = self.target(node.nth(0)) else {
            self.check_anyway(&[given]);
            return self.unknown(span);
        };
        self.note_type(node.nth(0), &target.ty);
        let Some(op) = symbol.strip_suffix('=').and_then(arithmetic) else {
            let is_whole_list = target.path.is_empty() && target.ty.item().is_some();
            let (value, read) = self.reading(|c| c.typed(given, &target.ty));
            if let Root::World(id) = target.root {
                self.code.effects.tested.extend(read.get(&Common::Variable(id)));
            }
            return match value {
                // `xs = xs + more` grows the list where it is, as `xs += more` does.
                Expr { kind: ExprKind::Arithmetic(op, old, more), .. }
                    if is_whole_list && target.is(&old) =>
                {
                    target.write(Change::Combine(op), *more, span)
                }
                value => target.write(Change::Set, value, span),
            };
        };
        let mut value = self.value_like(given, Want::Like(&target.ty));
        let old = expr(ExprKind::Zero, target.ty.clone(), node.nth(0).span());
        match result_type(op, &target.ty, &value.ty) {
            None => return self.mismatch(symbol, &old, &value, span),
            Some(Type::List(_)) => value = self.coerce(value, &target.ty),
            Some(result) if !fits(&result, &target.ty) => {
                return self.coerce(expr(ExprKind::Zero, result, span), &target.ty);
            }
            Some(_) => {}
        }
        target.write(Change::Combine(op), value, span)
    }

    /// `list.append(item)` or `list.remove_at(index)`.
    pub(super) fn change_list(&mut self, list: Node, method: &str, argument: Node, span: Span) -> Expr {
        let Some(target) = self.target(list) else { return self.unknown(span) };
        let item = self.item_type(&target.ty, list.span());
        let (change, takes) =
            if method == "append" { (Change::Append, item) } else { (Change::RemoveAt, Type::Int) };
        let value = self.typed(argument, &takes);
        target.write(change, value, span)
    }

    fn target(&mut self, node: Node) -> Option<Target> {
        let (inner, span) = (node.nth(0), node.span());
        match node.kind() {
            Kind::Error => None,
            Kind::Name => self.named_target(node),
            Kind::Field if node.nth(1).kind() == Kind::Error => None,
            Kind::Field if matches!(inner.text(), "self" | "world") => match self.owner(inner).ok()? {
                (_, machine) if node.nth(1).text() == "pos" && self.chart(machine).on_grid => {
                    self.pos_target(span)
                }
                (owner, machine) => {
                    let id = self.member_named(&owner, machine, node.nth(1))?;
                    self.variable_target(id, span)
                }
            },
            Kind::Field => {
                // Checking it as a value first is cheap, unless it holds code that does the same.
                let before = self.diagnostics.len();
                let whole = if inner.holds(Kind::Block) { Type::Nothing } else { self.value(inner).ty };
                let mut target = match whole {
                    Type::Agent(machine) if self.code.setting == Setting::Test => {
                        return self.tested_target(inner, machine, node.nth(1));
                    }
                    Type::Agent(_) => {
                        let hint = "`send` that agent an event, or share the value in the `world`";
                        self.error(span, "an agent's variables are changed only by that agent", hint);
                        return None;
                    }
                    Type::Optional(_) => {
                        self.may_be_none(inner.span());
                        return None;
                    }
                    _ if self.diagnostics.len() > before => return None,
                    _ => self.target(inner)?,
                };
                let (index, ty) = self.component_named(&target.ty, node.nth(1), inner.span())?;
                target.path.push(Access::Component(index));
                Some(Target { ty, ..target })
            }
            Kind::Index if let Some((id, ty)) = self.plane_named(inner) => {
                self.shares(Common::Plane(id), span);
                Target::whole(Root::Plane(id, self.typed(node.nth(1), &Type::Cell)), ty)
            }
            Kind::Index => {
                let mut target = self.target(inner)?;
                let ty = self.item_type(&target.ty, inner.span());
                target.path.push(Access::Index(self.typed(node.nth(1), &Type::Int)));
                Some(Target { ty, ..target })
            }
            Kind::Call if inner.text() == "tile_at" => match self.value(node).kind {
                ExprKind::Builtin(_, mut arguments) => self.tile_target(arguments.pop()?, span),
                _ => self.unassignable(span),
            },
            _ => self.unassignable(span),
        }
    }

    /// A test may set any variable of any agent.
    fn tested_target(&mut self, agent: Node, machine: MachineId, name: Node) -> Option<Target> {
        let agent = self.value(agent);
        if name.text() == "pos" && self.chart(machine).on_grid {
            return Target::whole(Root::Other(agent, None), Type::Cell);
        }
        let id = self.member_named(&Owner::World, machine, name)?;
        Target::whole(Root::Other(agent, Some(id)), self.type_of(id, name.span()))
    }

    fn unassignable(&mut self, span: Span) -> Option<Target> {
        self.error(
            span,
            "this cannot be changed",
            "assign to a `var`, `pos`, `here` or `tile_at(…)`; to compare, write `==`",
        );
        None
    }

    fn named_target(&mut self, node: Node) -> Option<Target> {
        let (name, span) = (node.name(), node.span());
        self.local(&name).inspect(|local| self.mention(node, local.span));
        match (self.local(&name).cloned(), self.visible_variable(&name), &*name) {
            (Some(local), ..) if local.mutable => Target::whole(Root::Local(local.id), local.ty),
            (Some(local), ..) => self.fixed(&name, span, local.span, "make it a `var`, or copy it into one"),
            (_, Some(id), _) => self.variable_target(self.mention_definition(node, id), span),
            (.., "pos") => self.pos_target(span),
            (.., "here") => {
                self.needs_place("`here`", span)?;
                self.tile_target(expr(ExprKind::Pos(Owner::This), Type::Cell, span), span)
            }
            _ if self.value(node).ty == Type::Unknown => None,
            _ => self.unassignable(span),
        }
    }

    fn fixed(&mut self, name: &str, span: Span, declared: Span, hint: &str) -> Option<Target> {
        self.report(
            Diagnostic::error(span, format!("`{name}` cannot be changed"), hint)
                .related(declared, "it is declared here"),
        );
        None
    }

    fn variable_target(&mut self, id: DefinitionId, span: Span) -> Option<Target> {
        let definition = &self.model.definitions[id.index()];
        let (name, declared) = (definition.name.clone(), definition.span);
        let root = match (definition.sort, definition.home) {
            (_, Some(_)) if self.code.setting == Setting::Test => Root::World(id),
            (Sort::Input, _) => {
                return self.fixed(
                    &name,
                    span,
                    declared,
                    "only the host sets an `input`; copy it into a `var`",
                );
            }
            (Sort::Slots, _) => return self.fixed(&name, span, declared, "a state takes one with `holds`"),
            (Sort::Var, Some((MachineId::WORLD, _))) => {
                self.shares(Common::Variable(id), span);
                Root::World(id)
            }
            (Sort::Var, _) => {
                self.does([Effect::Writes], span);
                self.code.effects.assigned.insert(id);
                Root::Own(id)
            }
            (Sort::Let, _) => {
                return self.fixed(&name, span, declared, "declare it with `var` instead of `let`");
            }
            (Sort::Argument, _) => {
                return self.fixed(&name, span, declared, "copy it into a `var`, and change that");
            }
            _ => {
                return self.fixed(
                    &name,
                    span,
                    declared,
                    "what changes during a run is a `var` of the `world`",
                );
            }
        };
        self.uses_own(id, span).then(|| Target::whole(root, self.type_of(id, span)))?
    }

    fn pos_target(&mut self, span: Span) -> Option<Target> {
        self.moves("`pos`", Effect::Jumps, span);
        Target::whole(Root::Pos, Type::Cell)
    }

    fn tile_target(&mut self, cell: Expr, span: Span) -> Option<Target> {
        self.shares(Common::Tiles, span);
        Target::whole(Root::Tile(cell), Type::Tile)
    }
}
