//! Plain code: the value of what is followed, and the effects of the rest.

use super::reach::parts;
use super::{Question, Sketch, Sketcher, expr, int, is_followed};
use crate::Span;
use crate::program::{MachineId, Type};
use crate::typed::{
    Builtin, Change, DefinitionId, Expr, ExprKind, LocalId, Message, Owner, Range, Root, Sort, Write,
};

pub(super) const RAISES_IN_A_LOOP: &str = "this loop may raise any number of events at once";

pub(super) fn block(all: Vec<Expr>, span: Span) -> Expr {
    expr(ExprKind::Block(all), Type::Nothing, span)
}

/// Runs `first`, and gives `value`.
pub(super) fn then(first: Expr, value: Expr) -> Expr {
    let (ty, span) = (value.ty.clone(), value.span);
    expr(ExprKind::Block(vec![first, value]), ty, span)
}

pub(super) fn only_if(condition: Expr, body: Expr) -> Expr {
    let span = condition.span;
    expr(ExprKind::If(vec![(condition, body)], None), Type::Nothing, span)
}

pub(super) fn break_unless(condition: Expr) -> Expr {
    let span = condition.span;
    only_if(expr(ExprKind::Not(condition.into()), Type::Bool, span), expr(ExprKind::Break, Type::Never, span))
}

impl Sketcher<'_> {
    /// A copy of a number, or a range of them, that follows from the model's text alone.
    pub(super) fn constant(&self, real: &Expr) -> Option<Expr> {
        // Constants that are made of constants could double in size with each.
        self.constant_within(real, &mut 200)
    }

    fn constant_within(&self, real: &Expr, room: &mut u32) -> Option<Expr> {
        *room = room.checked_sub(1)?;
        let mut copy = |part: &Expr| self.constant_within(part, room).map(Box::new);
        let kind = match &real.kind {
            ExprKind::Range(Range { low, high, inclusive }) => {
                ExprKind::Range(Range { low: copy(low)?, high: copy(high)?, inclusive: *inclusive })
            }
            _ if !matches!(real.ty, Type::Int | Type::Float | Type::Duration) => return None,
            ExprKind::Int(value) => ExprKind::Int(*value),
            ExprKind::Float(value) => ExprKind::Float(*value),
            ExprKind::Convert(from) => ExprKind::Convert(copy(from)?),
            ExprKind::Arithmetic(op, a, b) => ExprKind::Arithmetic(*op, copy(a)?, copy(b)?),
            ExprKind::Variable(Owner::This | Owner::World, id)
                if matches!(self.definition(*id).sort, Sort::Constant | Sort::Let) =>
            {
                return copy(self.definition(*id).value.as_ref()?).map(|value| *value);
            }
            _ => return None,
        };
        Some(expr(kind, real.ty.clone(), real.span))
    }

    /// `real` is of a type that is followed, or gives nothing since it leaves.
    pub(super) fn value(&mut self, real: &Expr) -> Expr {
        if real.ty == Type::Never {
            return Expr { ty: Type::Never, ..block(vec![self.effects(real)], real.span) };
        }
        let kind = match &real.kind {
            ExprKind::Int(value) => ExprKind::Int(*value),
            ExprKind::Zero => ExprKind::Zero,
            ExprKind::Local(local) if self.known.contains(local) => ExprKind::Local(*local),
            ExprKind::Variable(owner @ (Owner::This | Owner::World), id)
                if let Some(value) = self.read(owner, *id) =>
            {
                return value;
            }
            ExprKind::Is(Owner::This, _, state) => ExprKind::Is(Owner::This, Sketch::MACHINE, *state),
            ExprKind::Convert(from) if from.ty == Type::Never => ExprKind::Convert(self.value(from).into()),
            ExprKind::Not(inner) => ExprKind::Not(self.value(inner).into()),
            ExprKind::And(a, b) => ExprKind::And(self.value(a).into(), self.value(b).into()),
            ExprKind::Or(a, b) => ExprKind::Or(self.value(a).into(), self.value(b).into()),
            &ExprKind::Compare { comparison, swapped, ref left, ref right }
                if let Some([left, right]) = self.sides(left, right) =>
            {
                ExprKind::Compare { comparison, swapped, left: left.into(), right: right.into() }
            }
            ExprKind::In(item, list)
                if is_followed(&item.ty)
                    && let ExprKind::List(items) = &list.kind
                    && list.ty.item() == Some(&item.ty) =>
            {
                let (item, items) = (self.value(item), items.iter().map(|item| self.value(item)).collect());
                ExprKind::In(item.into(), expr(ExprKind::List(items), list.ty.clone(), list.span).into())
            }
            ExprKind::Call(owner, id, arguments) if self.is_own(owner, *id) => {
                return self.call(*id, arguments, real.span);
            }
            ExprKind::Block(all) if let Some((last, first)) = all.split_last() => {
                let mut all: Vec<Expr> = first.iter().map(|statement| self.effects(statement)).collect();
                all.push(self.value(last));
                ExprKind::Block(all)
            }
            ExprKind::If(branches, otherwise) => {
                let branches =
                    branches.iter().map(|(test, body)| (self.value(test), self.value(body))).collect();
                ExprKind::If(branches, otherwise.as_ref().map(|body| self.value(body).into()))
            }
            ExprKind::Returning(body) => ExprKind::Returning(self.returning(body, true).into()),
            _ => return then(self.effects(real), self.ask(Question::Value, &real.ty, real.span)),
        };
        expr(kind, real.ty.clone(), real.span)
    }

    fn sides(&mut self, left: &Expr, right: &Expr) -> Option<[Expr; 2]> {
        match is_followed(&left.ty) {
            true => Some([self.value(left), self.value(right)]),
            false => Some([self.constant(left)?, self.constant(right)?]),
        }
    }

    fn read(&mut self, owner: &Owner, id: DefinitionId) -> Option<Expr> {
        let real = self.definition(id);
        let of_world =
            real.home.is_none_or(|(machine, _)| machine == MachineId::WORLD) || matches!(owner, Owner::World);
        let own =
            |s: &mut Self| expr(ExprKind::Variable(Owner::This, s.variable(id)), real.ty.clone(), real.span);
        match real.sort {
            Sort::Constant | Sort::Param => Some(own(self)),
            Sort::Input => {
                let usual = if of_world { int(-1, Type::Int, real.span) } else { own(self) };
                let (asks, count) = (
                    Question::Input { name: real.name.clone(), of_world },
                    int(self.size(&real.ty), Type::Int, real.span),
                );
                Some(self.choose(asks, &real.ty, real.span, [count, usual]))
            }
            _ => (!of_world).then(|| own(self)),
        }
    }

    fn returning(&mut self, body: &Expr, gives_value: bool) -> Expr {
        let outer = std::mem::replace(&mut self.returns_value, gives_value);
        let body = if gives_value { self.value(body) } else { self.effects(body) };
        self.returns_value = outer;
        body
    }

    /// A value for each argument, in order. One that is not followed is `false`.
    pub(super) fn arguments(&mut self, arguments: &[Expr]) -> Vec<Expr> {
        let mut argument = |real: &Expr| match is_followed(&real.ty) {
            true => self.value(real),
            false => then(self.effects(real), int(0, Type::Bool, real.span)),
        };
        arguments.iter().map(&mut argument).collect()
    }

    fn call(&mut self, id: DefinitionId, arguments: &[Expr], span: Span) -> Expr {
        let real = self.definition(id);
        let ty = if is_followed(&real.ty) { real.ty.clone() } else { Type::Nothing };
        if !self.copies.contains_key(&id) {
            self.known.extend(
                real.parameters.iter().filter(|(_, field)| is_followed(&field.ty)).map(|(local, _)| *local),
            );
            let body = real.value.as_ref().map(|body| self.returning(body, ty != Type::Nothing));
            let copy = self.define(real, Sort::Function, body);
            let function = &mut self.model.definitions[copy.index()];
            (function.ty, function.parameters) = (ty.clone(), real.parameters.clone());
            self.copies.insert(id, copy);
        }
        expr(ExprKind::Call(Owner::This, self.copies[&id], self.arguments(arguments)), ty, span)
    }

    pub(super) fn new_local(&mut self) -> LocalId {
        self.model.locals += 1;
        LocalId::new(self.model.locals - 1)
    }

    /// Any number of passes over some code.
    fn repeated(&mut self, list: &Expr, body: &[&Expr]) -> Expr {
        let reach = body.iter().fold(super::Reach::default(), |all, part| all.add(self.reach(part)));
        let (span, mut pass) = (list.span, Vec::new());
        let range = self.constant(list).unwrap_or_else(|| {
            self.gaps.extend(reach.raises.then_some((span, RAISES_IN_A_LOOP)));
            pass.push(break_unless(self.ask(Question::Pass(u32::MAX), &Type::Bool, span)));
            let [low, high] = [0, reach.passes()].map(|end| int(end, Type::Int, span).into());
            expr(ExprKind::Range(Range { low, high, inclusive: false }), Type::list(Type::Int), span)
        });
        pass.extend(body.iter().map(|part| self.effects(part)));
        let each = ExprKind::For(self.new_local(), range.into(), block(pass, span).into());
        block(vec![self.effects(list), expr(each, Type::Nothing, span)], span)
    }

    /// What a proof would notice of running it.
    pub(super) fn effects(&mut self, real: &Expr) -> Expr {
        let span = real.span;
        if !self.reach(real).matters() {
            return block(Vec::new(), span);
        }
        let kind = match &real.kind {
            &ExprKind::Declare { local, mutable, ref value } if is_followed(&value.ty) => {
                self.known.insert(local);
                ExprKind::Declare { local, mutable, value: self.value(value).into() }
            }
            ExprKind::Write(write)
                if is_followed(&write.root_type)
                    && let Some(root) = self.root(&write.root) =>
            {
                let (root_type, value) = (write.root_type.clone(), self.value(&write.value));
                ExprKind::Write(
                    Write { root, root_type, path: Vec::new(), change: Change::Set, value }.into(),
                )
            }
            ExprKind::If(branches, otherwise) => {
                let branches =
                    branches.iter().map(|(test, body)| (self.value(test), self.effects(body))).collect();
                ExprKind::If(branches, otherwise.as_ref().map(|body| self.effects(body).into()))
            }
            ExprKind::And(..) | ExprKind::Or(..) => ExprKind::Block(vec![self.value(real)]),
            ExprKind::Fallback(optional, fallback) => {
                let (first, is_none) = (self.effects(optional), self.ask(Question::Value, &Type::Bool, span));
                ExprKind::Block(vec![first, only_if(is_none, self.effects(fallback))])
            }
            ExprKind::For(_, list, body) => return self.repeated(list, &[body]),
            ExprKind::Query(query) => {
                // Its score is worked out only for what passes its filter.
                self.gaps.push((span, "this query changes the agent"));
                return self.repeated(&query.list, &parts(real)[1..]);
            }
            ExprKind::Returning(body) => ExprKind::Returning(self.returning(body, false).into()),
            ExprKind::Return(Some(value)) if self.returns_value => {
                ExprKind::Return(Some(self.value(value).into()))
            }
            ExprKind::Return(value) => {
                let first = value.iter().map(|value| self.effects(value));
                ExprKind::Block(first.chain([expr(ExprKind::Return(None), Type::Never, span)]).collect())
            }
            ExprKind::Break => ExprKind::Break,
            ExprKind::Continue => ExprKind::Continue,
            ExprKind::Call(owner, id, arguments) if self.is_own(owner, *id) => {
                ExprKind::Block(vec![self.call(*id, arguments, span)])
            }
            ExprKind::Message(message) if let Message::Raise(event, arguments) = &**message => {
                ExprKind::Message(Message::Raise(*event, self.arguments(arguments)).into())
            }
            ExprKind::Builtin(Builtin::Despawn, arguments) if matches!(arguments[0].kind, ExprKind::This) => {
                self.despawns = true;
                ExprKind::Builtin(
                    Builtin::Despawn,
                    vec![expr(ExprKind::This, Type::Agent(Sketch::MACHINE), span)],
                )
            }
            _ => ExprKind::Block(parts(real).into_iter().map(|part| self.effects(part)).collect()),
        };
        expr(kind, Type::Nothing, span)
    }

    fn root(&mut self, root: &Root) -> Option<Root> {
        match *root {
            Root::Own(id) => Some(Root::Own(self.variable(id))),
            Root::Local(local) => self.known.contains(&local).then_some(Root::Local(local)),
            _ => None,
        }
    }
}
