//! What some code can do that a proof would notice.

use std::collections::BTreeMap;

use super::{Sketcher, is_followed};
use crate::program::Type;
use crate::typed::{
    Access, Builtin, DefinitionId, Expr, ExprKind, LocalId, Message, Owner, Root, Sense, Step,
};

#[derive(Clone, Default)]
pub(super) struct Reach {
    /// The variables and locals that it sets, each with how many values it has.
    variables: BTreeMap<DefinitionId, i32>,
    locals: BTreeMap<LocalId, i32>,
    pub raises: bool,
    despawns: bool,
    /// Whether a second pass in a tick may wait where the first did not.
    pauses: bool,
    declares: bool,
    returns: bool,
    pub breaks: bool,
}

impl Reach {
    pub fn add(mut self, other: Reach) -> Reach {
        self.variables.extend(other.variables);
        self.locals.extend(other.locals);
        self.raises |= other.raises;
        self.despawns |= other.despawns;
        self.pauses |= other.pauses;
        self.declares |= other.declares;
        self.returns |= other.returns;
        self.breaks |= other.breaks;
        self
    }

    pub fn matters(&self) -> bool {
        let writes = !(self.variables.is_empty() && self.locals.is_empty());
        writes || self.raises || self.despawns || self.declares || self.returns || self.breaks
    }

    /// So many passes of it can give its variables all the values that any number could, and then make one more.
    pub fn passes(&self) -> i32 {
        self.variables
            .values()
            .chain(self.locals.values())
            .fold(1 + i32::from(self.pauses), |all, &size| all.saturating_mul(size))
    }
}

fn agent(owner: &Owner) -> Option<&Expr> {
    if let Owner::Other(agent) = owner { Some(agent) } else { None }
}

/// The expressions directly within one, in the order in which they are worked out.
pub(super) fn parts(expr: &Expr) -> Vec<&Expr> {
    use ExprKind::*;
    match &expr.kind {
        Int(_) | Float(_) | Zero | Characters(_) | Cells | Agents(..) | Local(_) | This | Elapsed(_)
        | Since(_) | Entries(..) => Vec::new(),
        Sender | EventName | Break | Continue | Do(_) | Testing(_) => Vec::new(),
        Text(all) | List(all) | Tuple(all) | Builtin(_, all) | Block(all) => all.iter().collect(),
        Range(range) | Random(range) => vec![&range.low, &range.high],
        Variable(owner, _) | Pos(owner) | Is(owner, ..) => Vec::from_iter(agent(owner)),
        Convert(one) | Component(one, _) | Not(one) | Bind(_, one) | Returning(one) | Plane(_, one) => {
            vec![one]
        }
        Declare { value, .. } => vec![value],
        Index(a, b)
        | And(a, b)
        | Or(a, b)
        | Arithmetic(_, a, b)
        | In(a, b)
        | Fallback(a, b)
        | For(_, a, b) => vec![a, b],
        Compare { left, right, .. } => vec![left, right],
        Call(owner, _, arguments) => agent(owner).into_iter().chain(arguments).collect(),
        Query(query) => [&query.list].into_iter().chain(&query.filter).chain(&query.score).collect(),
        If(branches, otherwise) => {
            branches.iter().flat_map(|(test, body)| [test, body]).chain(otherwise.as_deref()).collect()
        }
        Return(value) => Vec::from_iter(value.as_deref()),
        Spawn { arguments, at, .. } => arguments.iter().chain(at.as_deref()).collect(),
        Write(write) => {
            let place = if let Root::Tile(at) | Root::Plane(_, at) = &write.root { Some(at) } else { None };
            let indices = write
                .path
                .iter()
                .filter_map(|access| if let Access::Index(index) = access { Some(index) } else { None });
            place.into_iter().chain(indices).chain([&write.value]).collect()
        }
        Sense(sense) => parts_of_sense(sense),
        Message(message) => parts_of_message(message),
    }
}

fn parts_of_sense(sense: &Sense) -> Vec<&Expr> {
    match sense {
        Sense::Agents { centre, radius, .. } => vec![centre, radius],
        Sense::Tiles { tile, centre, radius } => vec![tile, centre, radius],
        Sense::Sees { from, to, range, cone } => {
            [from, to].into_iter().chain(range).chain(cone.iter().flatten()).collect()
        }
        Sense::PathCost(ends) => ends.iter().collect(),
    }
}

fn parts_of_message(message: &Message) -> Vec<&Expr> {
    match message {
        Message::Send { arguments, to, delay, .. } => {
            arguments.iter().chain(delay).chain(agent(to)).collect()
        }
        Message::Raise(_, arguments) | Message::Command(_, arguments) => arguments.iter().collect(),
        Message::Cancel(_) => Vec::new(),
    }
}

impl Sketcher<'_> {
    /// Whether a call runs as the agent.
    pub(super) fn is_own(&self, owner: &Owner, function: DefinitionId) -> bool {
        let home = self.definition(function).home;
        home.is_none_or(|(machine, _)| machine == self.subject && matches!(owner, Owner::This))
    }

    /// Whether a value may be the agent, or hold it.
    fn may_be_own(&self, ty: &Type) -> bool {
        match ty {
            Type::Optional(inner) | Type::List(inner) => self.may_be_own(inner),
            _ => [Type::Anyone, Type::Agent(self.subject)].contains(ty),
        }
    }

    fn reach_of_function(&mut self, id: DefinitionId) -> Reach {
        if !self.reaches.contains_key(&id) {
            let inner = self.definition(id).value.as_ref().map(|body| self.reach(body)).unwrap_or_default();
            self.reaches
                .insert(id, Reach { locals: BTreeMap::new(), declares: false, returns: false, ..inner });
        }
        self.reaches[&id].clone()
    }

    pub(super) fn reach(&mut self, expr: &Expr) -> Reach {
        let mut reach = parts(expr).into_iter().fold(Reach::default(), |all, part| all.add(self.reach(part)));
        match &expr.kind {
            ExprKind::Declare { value, .. } => reach.declares |= is_followed(&value.ty),
            ExprKind::Write(write) if is_followed(&write.root_type) => match write.root {
                Root::Own(id) => _ = reach.variables.insert(id, self.size(&write.root_type)),
                Root::Local(local) => _ = reach.locals.insert(local, self.size(&write.root_type)),
                _ => {}
            },
            ExprKind::Block(_) => reach.declares = false,
            ExprKind::For(..) => reach.breaks = false,
            ExprKind::Returning(_) => reach.returns = false,
            ExprKind::Return(_) => reach.returns = true,
            ExprKind::Break | ExprKind::Continue => reach.breaks = true,
            ExprKind::Builtin(Builtin::Despawn, arguments) => match arguments[0].kind {
                ExprKind::This => reach.despawns = true,
                _ => self.own_sends.extend(self.may_be_own(&arguments[0].ty).then_some(expr.span)),
            },
            ExprKind::Call(owner, id, _) if self.is_own(owner, *id) => {
                reach = reach.add(self.reach_of_function(*id))
            }
            ExprKind::Message(message) => match **message {
                Message::Raise(..) => reach.raises = true,
                Message::Send { to: Owner::This, .. } => _ = self.own_sends.insert(expr.span),
                Message::Send { to: Owner::Other(ref to), .. } if self.may_be_own(&to.ty) => {
                    self.own_sends.insert(expr.span);
                }
                _ => {}
            },
            _ => {}
        }
        reach
    }

    pub(super) fn reach_of_step(&mut self, step: &Step) -> Reach {
        let (exprs, steps): (Vec<&Expr>, Vec<&Step>) = match step {
            Step::Plain(one) | Step::Wait(one) | Step::Until(one) | Step::Require(one) => {
                (vec![one], Vec::new())
            }
            Step::Task { arguments, .. } => (arguments.iter().collect(), Vec::new()),
            Step::Walk { goal, within, pace, .. } => (vec![goal, within, pace], Vec::new()),
            Step::Sequence(all) | Step::First(all) | Step::Together { branches: all, .. } => {
                (Vec::new(), all.iter().collect())
            }
            Step::Written { step: body, .. }
            | Step::Try(body)
            | Step::Committed(body)
            | Step::Forever(body, _)
            | Step::Loop(body) => (Vec::new(), vec![body]),
            Step::While(one, body) | Step::Timeout(one, body) | Step::For(_, one, body) => {
                (vec![one], vec![body])
            }
            Step::If(branches, otherwise) => {
                let bodies = branches.iter().map(|(_, body)| body).chain([&**otherwise]);
                (branches.iter().map(|(test, _)| test).collect(), bodies.collect())
            }
            Step::Settle => Default::default(),
        };
        let own =
            Reach { pauses: matches!(step, Step::Forever(..) | Step::Committed(_)), ..Reach::default() };
        let own = exprs.into_iter().fold(own, |all, expr| all.add(self.reach(expr)));
        steps.into_iter().fold(own, |all, step| all.add(self.reach_of_step(step)))
    }
}
