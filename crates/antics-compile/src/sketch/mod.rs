//! A machine, cut down to what a proof follows: its states, rules and steps, its bools and its enums.
//!
//! The result is a program like any other, so the real engine runs it, and a proof has no rules of its own. In place of
//! all that is left out, it asks an oracle at a [`Site`]. Whatever an agent of the machine can do, its sketch can too.

mod births;
mod code;
mod reach;
mod rules;
mod steps;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use self::births::Birth;
use self::reach::Reach;
use crate::Span;
use crate::program::{EnumId, MachineId, Program, Signature, StateId, Type};
use crate::typed::{Builtin, Definition, DefinitionId, Expr, ExprKind, LocalId, Model, Sort};

pub struct Sketch {
    /// Its states, rules, events and tasks have the numbers that they have in the model.
    pub program: Arc<Program>,
    pub sites: Vec<Site>,
    /// Each with a `spawn` that leads to it.
    pub births: Vec<(Birth, Span)>,
    /// Where an agent may send itself an event, or despawn itself by another name. Those are left out: a host may send any
    /// event at any time, and a despawn only ends a run.
    pub own_sends: BTreeSet<Span>,
    /// Code that it cannot stand for, and why. With any, it may miss what an agent can do.
    pub gaps: Vec<(Span, &'static str)>,
}

/// How time passes in a sketch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timing {
    /// Any timer may end on any tick.
    Loose,
    /// Those whose lengths are constants are followed tick by tick.
    Exact,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub span: Span,
    pub ty: Type,
    pub asks: Question,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    /// What a run or an agent is given at its start.
    Param(String),
    Argument(String),
    /// It is the same all through a tick. At birth it has its usual value, unless that is negative.
    Input {
        name: String,
        of_world: bool,
    },
    /// A draw, each outcome of which is possible.
    Chance,
    /// The value of code that is not followed.
    Value,
    /// Whether a timer has ended.
    Time,
    /// Whether a candidate wins, by its score or by luck. Once one has, the rest do not. With a count of 1, it says that a
    /// choice begins.
    Wins {
        by_luck: bool,
    },
    /// Whether a slot is free; whether a walk arrives.
    Slot,
    Walk,
    /// Whether a loop makes another pass. More than so many in a row within a tick lead nowhere new. With a count of 1,
    /// it says that the loop begins.
    Pass(u32),
    /// It only says that the agent's states are settled for this tick.
    Settled,
    /// Whether the world spawns the agent on this tick.
    Birth,
}

impl Sketch {
    pub const MACHINE: MachineId = MachineId(1);
    pub const PARENT: MachineId = MachineId(2);

    /// Gives `None` if it would be too large.
    pub fn of(program: &Program, machine: MachineId, timing: Timing) -> Option<Sketch> {
        let real = &*program.typed;
        let mut sketcher = Sketcher {
            real,
            subject: machine,
            timing,
            model: Model {
                rate: real.rate,
                locals: real.locals,
                enums: real.enums.clone(),
                events: real.events.iter().map(|event| signature(event, true)).collect(),
                takes_any_event: real.takes_any_event,
                calls: real.calls.iter().map(|call| signature(call, false)).collect(),
                has_world: true,
                ..Model::default()
            },
            sites: Vec::new(),
            site_ids: BTreeMap::new(),
            own_sends: BTreeSet::new(),
            gaps: Vec::new(),
            copies: BTreeMap::new(),
            given: Vec::new(),
            reaches: BTreeMap::new(),
            known: BTreeSet::new(),
            returns_value: false,
            despawns: false,
        };
        let births = births::births(program, machine);
        let has = |wanted| births.iter().any(|(birth, _)| *birth == wanted);
        let mut machines = vec![sketcher.world(has(Birth::BeforeDecide)), sketcher.machine()];
        machines.extend(has(Birth::BeforeAct).then(births::parent));
        let Sketcher { model, sites, own_sends, gaps, .. } = sketcher;
        let model = Arc::new(Model { machines, ..model });
        let program = Arc::new(crate::lower::lower(&model, &program.source, false, &mut Vec::new())?);
        Some(Sketch { program, births, sites, own_sends, gaps })
    }
}

/// Whether a proof follows values of this type.
pub fn is_followed(ty: &Type) -> bool {
    matches!(ty, Type::Bool | Type::Enum(_))
}

/// A value that is not followed becomes a bool that nothing reads.
fn signature(real: &Signature, keeps_fields: bool) -> Signature {
    let mut signature = real.clone();
    signature.fields.retain(|_| keeps_fields);
    signature
        .fields
        .iter_mut()
        .filter(|field| !is_followed(&field.ty))
        .for_each(|field| field.ty = Type::Bool);
    signature.result.iter_mut().filter(|ty| !is_followed(ty)).for_each(|ty| *ty = Type::Nothing);
    signature
}

fn expr(kind: ExprKind, ty: Type, span: Span) -> Expr {
    Expr { kind, ty, span }
}

fn int(value: i32, ty: Type, span: Span) -> Expr {
    expr(ExprKind::Int(value), ty, span)
}

struct Sketcher<'a> {
    real: &'a Model,
    subject: MachineId,
    timing: Timing,
    model: Model,
    sites: Vec<Site>,
    site_ids: BTreeMap<(Span, Question, Option<EnumId>), usize>,
    own_sends: BTreeSet<Span>,
    gaps: Vec<(Span, &'static str)>,
    /// What stands for each of the model's definitions.
    copies: BTreeMap<DefinitionId, DefinitionId>,
    /// The variables that are set before all others: params, the machine's arguments, and slots.
    given: Vec<DefinitionId>,
    /// That of each function.
    reaches: BTreeMap<DefinitionId, Reach>,
    /// The locals that are followed.
    known: BTreeSet<LocalId>,
    returns_value: bool,
    despawns: bool,
}

impl<'a> Sketcher<'a> {
    fn definition(&self, id: DefinitionId) -> &'a Definition {
        &self.real.definitions[id.index()]
    }

    fn define(&mut self, like: &Definition, sort: Sort, value: Option<Expr>) -> DefinitionId {
        let state = like.home.filter(|(machine, _)| *machine == self.subject).unwrap_or_default().1;
        let (name, span, ty, home) =
            (like.name.clone(), like.span, like.ty.clone(), Some((Sketch::MACHINE, state)));
        let parameters = Vec::new();
        self.model.definitions.push(Definition {
            name,
            span,
            sort,
            home,
            ty,
            parameters,
            value,
            range: None,
        });
        DefinitionId::new(self.model.definitions.len() - 1)
    }

    /// What stands for a param, a top-level `let`, or a variable of the machine.
    fn variable(&mut self, id: DefinitionId) -> DefinitionId {
        if let Some(&copy) = self.copies.get(&id) {
            return copy;
        }
        let real = self.definition(id);
        let given = match real.sort {
            Sort::Param => Some(self.ask(Question::Param(real.name.clone()), &real.ty, real.span)),
            Sort::Argument if real.home == Some((self.subject, StateId::ROOT)) => {
                Some(self.ask(Question::Argument(real.name.clone()), &real.ty, real.span))
            }
            Sort::Constant => real.value.as_ref().map(|value| self.value(value)),
            _ => None,
        };
        let copy = match given {
            Some(value) => {
                let copy = self.define(real, Sort::Let, Some(value));
                self.given.push(copy);
                copy
            }
            None => self.define(real, real.sort, None),
        };
        self.copies.insert(id, copy);
        copy
    }

    /// How many values a type has, of those that are followed.
    fn size(&self, ty: &Type) -> i32 {
        if let Type::Enum(id) = ty { self.real.enums[id.index()].variants.len() as i32 } else { 2 }
    }

    fn choose(&mut self, asks: Question, ty: &Type, span: Span, [count, usual]: [Expr; 2]) -> Expr {
        // The code of a part can have another type at each use.
        let variants = if let Type::Enum(id) = ty { Some(*id) } else { None };
        let site = *self.site_ids.entry((span, asks.clone(), variants)).or_insert_with(|| {
            self.sites.push(Site { span, ty: ty.clone(), asks });
            self.sites.len() - 1
        });
        let arguments = vec![int(site as i32, Type::Int, span), count, usual];
        expr(ExprKind::Builtin(Builtin::Choose, arguments), ty.clone(), span)
    }

    /// Tells the oracle that the code has come here.
    fn mark(&mut self, asks: Question, span: Span) -> Expr {
        self.choose(asks, &Type::Bool, span, [1, -1].map(|value| int(value, Type::Int, span)))
    }

    /// Any value of the type.
    fn ask(&mut self, asks: Question, ty: &Type, span: Span) -> Expr {
        self.choose(asks, ty, span, [self.size(ty), -1].map(|value| int(value, Type::Int, span)))
    }
}
