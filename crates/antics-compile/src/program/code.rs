//! Typed code over registers. Every value is a few ints and floats, every call is inlined, and the
//! only backward jump is `Loop`, so one routine can run for one agent or for a thousand in step.

use super::{
    CallId, Class, Column, Comparison, EventId, FloatOp, IntOp, MachineId, PlaneId, RoutineId, StateId, Type,
};
use crate::Span;

/// An index into the int or the float registers: the operation says which.
pub type Reg = u32;

/// The two register files. The constants come first, and no routine writes to them.
#[derive(Clone, Debug, Default)]
pub struct Registers {
    pub int_constants: Vec<i32>,
    pub float_constants: Vec<f64>,
    /// The most that any routine uses, constants aside.
    pub ints: usize,
    pub floats: usize,
}

impl Registers {
    /// Where a batch has one of the `operands` of a routine.
    #[inline(always)]
    pub fn spot(&self, (class, reg): (Class, Reg)) -> Spot {
        let constants =
            if class == Class::Int { self.int_constants.len() } else { self.float_constants.len() };
        match reg.checked_sub(constants as Reg) {
            Some(index) => Spot { bank: Bank::Registers, class, index },
            None => Spot { bank: Bank::Constants, class, index: reg },
        }
    }
}

#[derive(Debug, Default)]
pub struct Routine {
    pub code: Vec<Instruction>,
    /// Where each instruction came from.
    pub spans: Vec<Span>,
    /// The same code as a batch runs it.
    pub batch: Vec<BatchLine>,
    /// The registers of operations that take any number of words.
    pub operands: Vec<Vec<(Class, Reg)>>,
    /// Filled before the routine runs, from values of `input_types`.
    pub inputs: Vec<(Class, Reg)>,
    pub input_types: Vec<Type>,
    pub outputs: Vec<(Class, Reg)>,
}

/// The target of a jump that ends a test with "no". A test that reaches its end says "yes".
pub const REJECT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub op: Op,
    pub regs: [Reg; MOST_REGS],
}

pub const MOST_REGS: usize = 5;

/// An instruction that reads each value where it already lies, so that a batch need not copy it to a register first.
#[derive(Clone, Copy, Debug)]
pub struct BatchLine {
    /// Its jump counts in batch lines.
    pub op: Op,
    pub spots: [Spot; MOST_REGS],
    /// Which of the routine's instructions it stands for.
    pub origin: u32,
}

/// Where a batch has what a register would hold.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub bank: Bank,
    pub class: Class,
    pub index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bank {
    /// The registers, counted from the first that is no constant.
    Registers,
    /// As `Registers`, for a value that is the same for all, and so is written only for the first agents.
    Uniform,
    Constants,
    Columns,
    /// The tile that `Here` has looked up.
    Underfoot,
}

/// Each comment names the registers in order. `out` is a new value, which only agents that ran the
/// instruction will read; `mut` is a variable, which must stay as it is for all other agents.
#[derive(Clone, Copy, Debug, PartialEq)]
// A tag of its own is quicker to dispatch on than one that shares a byte with those of the operations within.
#[repr(u8)]
pub enum Op {
    /// out, a, b
    Int(IntOp),
    /// out, a, b
    Float(FloatOp),
    /// out, a, b: compares floats.
    Compare(Comparison),
    /// out, int
    ToFloat,
    /// out, float: truncates.
    ToInt,
    /// out, from
    Copy(Class),
    /// mut, from
    Set(Class),
    /// out, condition, then, otherwise
    Select(Class),
    /// mut, by: for a count that cannot overflow.
    Increase,
    /// out, two cells: the square of their distance. It jumps instead if they are so far out that this might not fit.
    Spread(u32),
    /// mut score, mut choice, a score, its choice: takes those if the score is better, or if the choice is negative.
    Improve {
        class: Class,
        wants_least: bool,
    },

    Jump(u32),
    /// a, b: jumps unless the ints compare so.
    Unless(Comparison, u32),
    /// a, b: jumps if whether the floats compare so is as given.
    IfFloats(Comparison, bool, u32),
    /// x, y: jumps if whether the cell is open is as given.
    IfOpen(bool, u32),
    /// Jumps unless the agent is in the state.
    UnlessIn(StateId, u32),
    /// mut passes left: jumps back, or faults if there are none.
    Loop(u32),

    /// out
    Load(Column),
    /// from
    Store(Column),
    /// out
    LoadWorld(Column),
    /// out, number
    LoadOther(MachineId, Column),
    /// out, seat: of one that [`SenseOp::Seats`] has found.
    LoadSeated(MachineId, Column),
    /// out, number
    Alive(MachineId),
    /// machine, number: faults.
    WrongKind,
    /// out, number: the next living agent after it, or the largest int.
    Next(MachineId),
    /// out: how many have been born.
    Born(MachineId),
    /// out
    Count(MachineId, StateId),
    /// out
    Entries(MachineId, StateId),
    /// out
    Now,
    /// out: 32 random bits.
    Draw,
    /// out, count, lowest: one of so many ints, at random.
    Roll,
    /// out, site, count, usual: one of so many ints, as an oracle says. Only a [sketch](crate::sketch) has these.
    Choose,

    /// out width, out height
    Size,
    /// out, tile
    CountTiles,
    /// out
    Here,
    /// out, x, y
    TileAt,
    /// out, x, y
    Open,
    /// mut x, mut y, dx, dy: moves the cell unless a solid tile or the edge is in the way.
    Step,
    /// mut x, mut y: wraps the cell, or faults if it is off the grid.
    Confine,
    /// mut passes left, mut index: skips those cells of a loop, but for the last, that the routine says no to, and takes a
    /// pass for each. The routine takes a cell. Its answers may be kept until an index of 0 is given again.
    Sift(RoutineId),

    /// out, list: in words.
    Length,
    /// out, list, index: where that item starts, for items of so many words.
    Offset(u32),
    /// out, list, offset: reads so many words past the offset.
    Item(Class, u32),
    /// mut list, offset, from
    Put(Class, u32),
    /// mut list: appends the operands.
    Push {
        operands: u32,
    },
    /// mut list, other
    Extend,
    /// mut list, offset: removes so many words.
    Remove(u32),
    /// list: it has a second holder now, so a change must copy it first. `item` is one of the program's `types`.
    Share {
        item: u32,
    },
    /// mut text: appends the operands, a value of one of the program's `types`.
    Show {
        ty: u32,
        operands: u32,
    },
    /// text
    Print,
    /// Queues a routine, with these inputs, for the agent's turn at the end of Act.
    Defer {
        routine: RoutineId,
        operands: u32,
    },

    /// The operands are its arguments.
    Sense {
        op: SenseOp,
        operands: u32,
    },
    /// out, x, y
    Plane(PlaneId, Class),
    /// The agent has moved, and others may look for it.
    Moved,
    Message(MessageOp),
    Shared(SharedOp),
    Test(TestOp),
    /// Only [`Program::with_probes`](super::Program::with_probes) has these. The operands are the value of the code
    /// at this place, of one of the program's `types`.
    Probe {
        of: Probed,
        ty: u16,
        operands: u32,
    },
}

/// What a probe tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Probed {
    /// A value within the next condition or score.
    Value,
    /// One of the conditions that `and` joins, or a candidate's score.
    Condition,
    Score,
    /// For how many ticks in a row a condition has held, and for how many it must.
    Streak,
    /// A `timeout` has run out.
    Late,
    /// The probes that follow are of the rule with this number; or with -1, of a step.
    Rule,
}

/// What looks round the grid. Each comment names the registers, then the operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SenseOp {
    /// out list; x, y, radius, the state that they must be in, the number of one to leave out.
    Agents(MachineId),
    /// As `Agents`, for a list of where their rows are, which holds until the phase ends. Unless it is sorted, it is in
    /// no defined order.
    Seats { machine: MachineId, is_sorted: bool },
    /// out list; x, y, radius, tile
    Tiles,
    /// out; two cells.
    Sees,
    /// out float, which is negative if there is no path; two cells.
    PathCost,
    /// out, one of [`stride`]; out dx; out dy; out, whether an agent has been in its way; the goal, how near to it is
    /// enough, and whether one had been before.
    Stride,
}

impl SenseOp {
    /// Whose agents it looks for.
    pub fn seeks(self) -> Option<MachineId> {
        match self {
            SenseOp::Agents(machine) | SenseOp::Seats { machine, .. } => Some(machine),
            _ => None,
        }
    }
}

/// What a walker does next.
pub mod stride {
    pub const ARRIVED: i32 = 0;
    pub const STEPS: i32 = 1;
    pub const NO_PATH: i32 = 2;
}

/// What an agent tells others, itself or its host. The operands are the arguments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MessageOp {
    /// machine, number, delay: a machine of -1 means the agent itself, and a delay of -1 that it has no `after`.
    Send {
        event: EventId,
        operands: u32,
    },
    Raise {
        event: EventId,
        operands: u32,
    },
    Cancel(EventId),
    /// The agent has a `done` or `fail` to look at.
    Stir,
    Command {
        call: CallId,
        operands: u32,
    },
    /// `site` is an index into the machine's task sites.
    Start {
        site: u32,
        operands: u32,
    },
    Abort {
        site: u32,
    },
}

/// What only a test does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TestOp {
    /// from, number
    Store(MachineId, Column),
    /// number: faults unless the state of this variable is active.
    Reach(MachineId, u32),
    /// number, x, y
    Move(MachineId),
    /// number, whether it is done: ends the agent's task, with the operands as its value.
    Answer { machine: MachineId, task: CallId, operands: u32 },
    /// out, number, whether the operands must be its arguments, whether it is aborts that are counted.
    Did { machine: MachineId, call: CallId, operands: u32 },
    /// Notes the operands, a value of one of the program's `types`, as that of the code at this place.
    Witness { ty: u32, operands: u32 },
    /// An `expect` is false, or a `run until` has run out of time.
    Fail { is_late: bool },
}

/// What changes the world, and so runs only in a turn or for the world itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SharedOp {
    /// from
    StoreWorld(Column),
    /// width, height
    MakeGrid { wrap: bool },
    /// x, y, tile
    SetTile,
    /// spread, fade
    MakePlane(PlaneId),
    /// x, y, from
    SetPlane(PlaneId),
    /// out x, out y, tile, over
    Place,
    /// tile
    Border,
    /// x, y: moves a solid agent, unless another stands there.
    Occupy,
    /// out number, x, y: the operands are its arguments.
    Spawn { machine: MachineId, operands: u32 },
    /// number
    Despawn(MachineId),
}
