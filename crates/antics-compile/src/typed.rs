//! A model with every name resolved and every expression typed.

use std::collections::BTreeSet;

use crate::Span;
use crate::program::{
    self, Arrow, CallId, Comparison, EventId, FloatOp, MachineId, PlaneId, StateId, Type, id,
};

id!(DefinitionId);
id!(LocalId);

#[derive(Default)]
pub struct Model {
    pub rate: u32,
    pub machines: Vec<Machine>,
    pub definitions: Vec<Definition>,
    /// The top-level `let`s, each after those that it reads.
    pub constants: Vec<DefinitionId>,
    pub locals: usize,
    pub enums: Vec<program::Enum>,
    pub events: Vec<program::Signature>,
    pub takes_any_event: bool,
    pub calls: Vec<program::Signature>,
    pub tests: Vec<Test>,
    pub proofs: Vec<program::Proof>,
    pub tiles: Vec<program::Tile>,
    pub size: Option<Size>,
    pub terrain: Option<program::Terrain>,
    pub moves_straight: bool,
    /// Each with its spread and its fade.
    pub planes: Vec<(program::Plane, [Option<Expr>; 2])>,
    pub keys: Vec<(DefinitionId, program::Keys)>,
    pub start: Vec<Expr>,
    pub has_world: bool,
    pub metrics: Vec<(String, Expr)>,
    pub invariants: Vec<(String, Expr)>,
    pub images: Vec<program::Image>,
    pub trail: Option<f64>,
    pub marks: Vec<DefinitionId>,
    /// Each record's name, and the constants that are its fields' defaults.
    pub records: Vec<(String, Vec<DefinitionId>)>,
    pub noted: crate::check::lints::Noted,
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Model").finish_non_exhaustive()
    }
}

pub struct Test {
    pub name: String,
    pub span: Span,
    pub seeds: u32,
    pub params: Vec<(DefinitionId, Expr)>,
    pub steps: Step,
}

pub struct Size {
    pub width: Expr,
    pub height: Expr,
    pub wrap: bool,
}

#[derive(Default)]
pub struct Machine {
    /// Its name and the shape of its states. Lowering fills in the rest.
    pub chart: program::Machine,
    /// One for each state.
    pub bodies: Vec<Body>,
    pub rules: Vec<Rule>,
    /// The code of each of the chart's fallbacks.
    pub fallbacks: Vec<Passage>,
    /// Whether it steps in Act, and it could make no difference where those steps came among the turns.
    pub steps_ahead: bool,
}

#[derive(Default)]
pub struct Body {
    pub arguments: Vec<DefinitionId>,
    pub variables: Vec<DefinitionId>,
    pub holds: Vec<Hold>,
    pub initial: Passage,
    pub enter: Vec<Expr>,
    pub exit: Vec<Expr>,
    /// Its `tick` blocks and its `do`, in written order.
    pub tick: Vec<Expr>,
    /// Whether a `resume` names it, and whether a `push` may keep it.
    pub is_resumed: bool,
    pub may_be_kept: bool,
    /// Whether the model asks for `elapsed` in this state, and for the time `since` it.
    pub times_entry: bool,
    pub times_exit: bool,
}

pub struct Hold {
    pub span: Span,
    pub slots: DefinitionId,
    pub owner: Owner,
    /// The variables that say whose it is.
    pub reads: BTreeSet<DefinitionId>,
}

/// The code that goes with some targets.
#[derive(Default)]
pub struct Passage {
    pub arguments: Vec<(DefinitionId, Expr)>,
    pub block: Option<Expr>,
}

pub struct Rule {
    pub span: Span,
    pub state: StateId,
    pub trigger: Trigger,
    /// All must hold.
    pub conditions: Vec<Expr>,
    /// Whether its conditions, scores or arguments draw at random, and whether they print.
    pub draws: bool,
    pub prints: bool,
    pub arrow: Arrow,
    /// For each of the arrow's ways.
    pub arguments: Vec<Vec<(DefinitionId, Expr)>>,
    pub choice: Option<Choice>,
    pub block: Option<Expr>,
    pub shared: bool,
    /// The variables that its block changes.
    pub assigns: BTreeSet<DefinitionId>,
}

pub enum Trigger {
    When(Option<Streak>),
    Timer(Timer),
    Now,
    /// `values` are the names that it gives to what its events carry.
    On {
        events: Vec<EventId>,
        any: bool,
        signals: i32,
        values: Vec<Carried>,
    },
}

/// The `for` of a `when`.
pub struct Streak {
    pub length: Expr,
    pub text: String,
    /// Whether the condition draws, and so is not worked out again once it has been counted.
    pub draws: bool,
}

pub struct Carried {
    pub local: LocalId,
    /// Which of each event's values it is.
    pub from: Vec<(EventId, usize)>,
}

pub struct Choice {
    pub is_best: bool,
    pub margin: Option<Expr>,
    /// For each way: its score or weight, and its condition.
    pub candidates: Vec<(Expr, Option<Expr>)>,
}

/// A part of a `do` or a `test`. The locals that steps declare last from tick to tick.
pub enum Step {
    /// One statement of a `do`, or one branch.
    Written {
        span: Span,
        is_branch: bool,
        step: Box<Step>,
    },
    Plain(Expr),
    Sequence(Vec<Step>),
    Wait(Expr),
    Until(Expr),
    Require(Expr),
    Task {
        task: CallId,
        arguments: Vec<Expr>,
        result: Option<LocalId>,
        span: Span,
    },
    /// The goal is an optional cell.
    Walk {
        goal: Expr,
        within: Expr,
        pace: Expr,
        span: Span,
    },
    First(Vec<Step>),
    /// `all`, or `race`.
    Together {
        branches: Vec<Step>,
        is_race: bool,
    },
    While(Expr, Box<Step>),
    /// In a sketch it may have a condition in place of a length, and is late once that holds.
    Timeout(Expr, Box<Step>),
    Try(Box<Step>),
    Committed(Box<Step>),
    Forever(Box<Step>, Span),
    /// In a sketch: as `Forever`, but a pass never waits for the next tick.
    Loop(Box<Step>),
    For(LocalId, Expr, Box<Step>),
    If(Vec<(Expr, Step)>, Box<Step>),
    /// In a test: lets newborns enter their states, and the despawned leave theirs.
    Settle,
}

pub struct Timer {
    /// A duration, or a draw from a range of them.
    pub length: Expr,
    pub repeats: bool,
    pub is_range: bool,
    pub text: String,
}

/// A param, variable or function.
pub struct Definition {
    pub name: String,
    pub span: Span,
    pub sort: Sort,
    /// Where it is declared, unless that is the top level.
    pub home: Option<(MachineId, StateId)>,
    /// Its type, or a function's result.
    pub ty: Type,
    pub parameters: Vec<(LocalId, program::Field)>,
    /// Its first value, or a function's body. There is none where that holds a mistake.
    pub value: Option<Expr>,
    pub range: Option<(Range, Span)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Param,
    Constant,
    Argument,
    Let,
    Var,
    Input,
    /// It holds how many are free.
    Slots,
    Function,
}

pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

impl Expr {
    /// The machine of the agent that it gives.
    pub fn machine(&self) -> MachineId {
        if let Type::Agent(machine) = self.ty { machine } else { MachineId::WORLD }
    }
}

/// Whose variable, state or function is meant.
pub enum Owner {
    This,
    World,
    Other(Box<Expr>),
}

pub struct Range {
    pub low: Box<Expr>,
    pub high: Box<Expr>,
    pub inclusive: bool,
}

pub enum ExprKind {
    /// Any value of one int.
    Int(i32),
    Float(f64),
    /// The value whose words are all zero: `none`, `[]`, and what a variable with only a type starts as.
    Zero,
    Characters(String),
    /// The values shown one after another.
    Text(Vec<Expr>),
    List(Vec<Expr>),
    Range(Range),
    Cells,
    Agents(MachineId, StateId),
    /// A cell, vector or record.
    Tuple(Vec<Expr>),

    Local(LocalId),
    /// A param or top-level `let` belongs to the world.
    Variable(Owner, DefinitionId),
    This,
    Pos(Owner),
    Is(Owner, MachineId, StateId),
    Elapsed(StateId),
    Since(StateId),
    Entries(MachineId, StateId),
    /// Who sent the event in hand, and its name.
    Sender,
    EventName,

    /// To the expression's type.
    Convert(Box<Expr>),
    Component(Box<Expr>, usize),
    Index(Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Arithmetic(Arithmetic, Box<Expr>, Box<Expr>),
    /// Both sides have one type. `a > b` is `b < a` with `swapped` set, so `a` is still worked out first.
    Compare {
        comparison: Comparison,
        swapped: bool,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    In(Box<Expr>, Box<Expr>),
    Fallback(Box<Expr>, Box<Expr>),
    /// True if the optional has a value, which the local then holds.
    Bind(LocalId, Box<Expr>),
    Random(Range),
    Builtin(Builtin, Vec<Expr>),
    Call(Owner, DefinitionId, Vec<Expr>),
    Query(Box<Query>),

    /// Gives its last expression.
    Block(Vec<Expr>),
    Declare {
        local: LocalId,
        mutable: bool,
        value: Box<Expr>,
    },
    Write(Box<Write>),
    If(Vec<(Expr, Expr)>, Option<Box<Expr>>),
    For(LocalId, Box<Expr>, Box<Expr>),
    /// What a `return` leaves.
    Returning(Box<Expr>),
    Return(Option<Box<Expr>>),
    Break,
    Continue,
    Spawn {
        machine: MachineId,
        arguments: Vec<Expr>,
        at: Option<Box<Expr>>,
    },
    Plane(PlaneId, Box<Expr>),
    Sense(Box<Sense>),
    Message(Box<Message>),
    Do(Box<Step>),
    Testing(Box<Testing>),
}

pub enum Sense {
    /// `but_self` says whether the agent that asks is left out.
    Agents {
        machine: MachineId,
        state: StateId,
        centre: Expr,
        radius: Expr,
        but_self: bool,
    },
    Tiles {
        tile: Expr,
        centre: Expr,
        radius: Expr,
    },
    /// A cone is the way that it faces, and its whole angle in degrees.
    Sees {
        from: Expr,
        to: Expr,
        range: Option<Expr>,
        cone: Option<[Expr; 2]>,
    },
    PathCost([Expr; 2]),
}

pub enum Message {
    /// To the agent itself, where `to` is `Owner::This`. Any other is an agent, an optional one or a list.
    Send {
        event: EventId,
        arguments: Vec<Expr>,
        to: Owner,
        delay: Option<Expr>,
    },
    Raise(EventId, Vec<Expr>),
    Cancel(EventId),
    Command(CallId, Vec<Expr>),
}

pub enum Testing {
    Answer {
        owner: Owner,
        task: CallId,
        is_done: bool,
        value: Option<Expr>,
    },
    /// Gives how often.
    Did {
        owner: Owner,
        call: CallId,
        is_abort: bool,
        arguments: Option<Vec<Expr>>,
    },
    /// Ends the test, showing these values.
    Fail {
        witnesses: Vec<Expr>,
        is_late: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Builtin {
    Maths(FloatOp),
    Abs,
    Sign,
    Min,
    Max,
    Clamp,
    Lerp,
    Length,
    Normalize,
    Dot,
    Distance,
    Len,
    Chance,
    Print,
    Time,
    Here,
    TileAt,
    Open,
    CountTiles,
    Step,
    Place,
    Border,
    Despawn,
    /// An agent as an optional, which is `none` if it is gone.
    Living,
    /// An optional agent's cell, as an optional.
    CellOf,
    /// Faults, since this agent's kind lacks what was asked for.
    WrongKind,
    /// In a sketch: what the oracle says. It takes what [`program::Op::Choose`] does.
    Choose,
}

pub struct Query {
    pub pick: Pick,
    pub local: LocalId,
    pub list: Expr,
    pub filter: Option<Expr>,
    pub score: Option<Expr>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    Best,
    Least,
    Any,
    Sum,
    Mean,
}

/// A change to a variable, or to a part of one.
pub struct Write {
    pub root: Root,
    pub root_type: Type,
    pub path: Vec<Access>,
    pub change: Change,
    pub value: Expr,
}

pub enum Root {
    Local(LocalId),
    Own(DefinitionId),
    World(DefinitionId),
    Pos,
    Tile(Expr),
    Plane(PlaneId, Expr),
    /// In a test: another agent's variable, or with none its cell.
    Other(Expr, Option<DefinitionId>),
}

pub enum Access {
    Component(usize),
    Index(Expr),
}

#[derive(Clone, Copy)]
pub enum Change {
    Set,
    Combine(Arithmetic),
    Append,
    RemoveAt,
}
