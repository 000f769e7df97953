//! What a host has done, as bytes. This is part of the format of a recording: see `docs/formats.md`.

use antics_compile::program::{AgentId, MachineId, Role, Value, Variable};
use serde::{Deserialize, Serialize};

use crate::save::envelope::{damaged, encode};
use crate::{Sim, TaskId};

/// Deeper than any type.
const MAX_DEPTH: usize = 512;

/// A machine, counting from the world in written order, and a number.
type Who = (u32, u32);

/// The values that it takes follow it.
#[derive(Serialize, Deserialize)]
pub enum Call<'a> {
    /// Only in a history. A recording has a record for each.
    Tick,
    Spawn {
        machine: u32,
        at: Option<[i32; 2]>,
    },
    Despawn(Who),
    /// With which of the machine's inputs it is, in written order.
    Set(Who, usize),
    Send(Who, &'a str),
    SendAll(u32, &'a str),
    Finish(u64),
    Fail(u64),
    LoadAgent(&'a [u8]),
    /// With which of the machine's `var`s it is, in written order.
    Assign(Who, usize),
    Paint([i32; 2], u8),
}

/// A value, or the start of one that has parts.
#[derive(Serialize, Deserialize)]
enum Token<'a> {
    None,
    Bool(bool),
    Int(i32),
    Float(f64),
    Duration(i32),
    Cell([i32; 2]),
    Vec2([f64; 2]),
    Vec3([f64; 3]),
    Text(&'a str),
    Name(&'a str),
    Agent(Who),
    Handle(u64),
    /// So many values follow; for a record, each after its name.
    List(usize),
    Record(usize),
}

fn id((machine, number): Who) -> AgentId {
    AgentId { machine: MachineId(machine), number }
}

fn write_value(value: &Value, bytes: &mut Vec<u8>) {
    let token = match value {
        Value::None => Token::None,
        Value::Bool(truth) => Token::Bool(*truth),
        Value::Int(int) => Token::Int(*int),
        Value::Float(float) => Token::Float(*float),
        Value::Duration(ticks) => Token::Duration(*ticks),
        Value::Cell(parts) => Token::Cell(*parts),
        Value::Vec2(parts) => Token::Vec2(*parts),
        Value::Vec3(parts) => Token::Vec3(*parts),
        Value::Text(text) => Token::Text(text),
        Value::Name(name) => Token::Name(name),
        Value::Agent(agent, _) => Token::Agent(Call::who(*agent)),
        Value::Handle(bits) => Token::Handle(*bits),
        Value::List(items) => Token::List(items.len()),
        Value::Record(_, fields) => Token::Record(fields.len()),
    };
    encode(&token, bytes);
    match value {
        Value::List(items) => items.iter().for_each(|item| write_value(item, bytes)),
        Value::Record(_, fields) => fields.iter().for_each(|(name, value)| {
            encode(name, bytes);
            write_value(value, bytes);
        }),
        _ => {}
    }
}

fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}

fn read_values(count: usize, bytes: &mut &[u8], depth: usize) -> Option<Vec<Value>> {
    (0..count).map(|_| read_value(bytes, depth)).collect()
}

fn read_value(bytes: &mut &[u8], depth: usize) -> Option<Value> {
    Some(match take(bytes).filter(|_| depth < MAX_DEPTH)? {
        Token::None => Value::None,
        Token::Bool(truth) => Value::Bool(truth),
        Token::Int(int) => Value::Int(int),
        Token::Float(float) => Value::Float(float),
        Token::Duration(ticks) => Value::Duration(ticks),
        Token::Cell(parts) => Value::Cell(parts),
        Token::Vec2(parts) => Value::Vec2(parts),
        Token::Vec3(parts) => Value::Vec3(parts),
        Token::Text(text) => Value::Text(text.into()),
        Token::Name(name) => Value::Name(name.into()),
        Token::Agent(who) => Value::Agent(id(who), String::new()),
        Token::Handle(bits) => Value::Handle(bits),
        Token::List(count) => Value::List(read_values(count, bytes, depth + 1)?),
        Token::Record(count) => {
            let fields = (0..count).map(|_| Some((take(bytes)?, read_value(bytes, depth + 1)?)));
            Value::Record(String::new(), fields.collect::<Option<_>>()?)
        }
    })
}

impl Call<'_> {
    pub fn who(agent: AgentId) -> Who {
        (agent.machine.0, agent.number)
    }

    #[inline(never)]
    pub(super) fn write(&self, values: &[Value], bytes: &mut Vec<u8>) {
        encode(&(self, values.len()), bytes);
        values.iter().for_each(|value| write_value(value, bytes));
    }
}

impl Sim {
    /// Notes that one of the machine's variables has been set.
    #[inline]
    pub(crate) fn log_set(&mut self, agent: AgentId, input: usize, value: &Value) {
        if self.past.is_kept() {
            let earlier = self.program.machine(agent.machine).variables[..input].iter();
            let call =
                Call::Set(Call::who(agent), earlier.filter(|variable| variable.role == Role::Input).count());
            self.past.log(&call, std::slice::from_ref(value));
        }
    }

    fn nth_variable(&self, (machine, _): Who, nth: usize, counts: fn(&Variable) -> bool) -> Option<usize> {
        let variables = self.program.machines.get(machine as usize)?.variables.iter().enumerate();
        variables.filter(|(_, variable)| counts(variable)).nth(nth).map(|(index, _)| index)
    }

    /// Makes the calls in `bytes` again, up to the next tick, and gives whether there is one. That is not run.
    pub(super) fn repeat(&mut self, bytes: &mut &[u8]) -> Result<bool, String> {
        let unreadable = || damaged("a call cannot be decoded");
        while !bytes.is_empty() {
            let (call, count) = take(bytes).ok_or_else(unreadable)?;
            let values = read_values(count, bytes, 0).ok_or_else(unreadable)?;
            let first = values.first().unwrap_or(&Value::None);
            let outcome = match call {
                Call::Tick => return Ok(true),
                Call::Spawn { machine, at } => self.spawn(MachineId(machine), &values, at).map(drop),
                Call::Despawn(who) => self.despawn(id(who)),
                Call::Set(who, nth) => {
                    let input = self.nth_variable(who, nth, |variable| variable.role == Role::Input);
                    self.set_one(id(who), input.ok_or_else(unreadable)?, first.clone())
                }
                Call::Assign(who, nth) => {
                    let variable = self.nth_variable(who, nth, |variable| variable.is_var);
                    self.assign(id(who), variable.ok_or_else(unreadable)?, first)
                }
                Call::Paint(cell, tile) => self.paint(cell, tile),
                Call::Send(who, event) => self.send(id(who), event, &values),
                Call::SendAll(machine, event) => self.send_all(MachineId(machine), event, &values),
                Call::Finish(task) => self.finish(TaskId(task), first).map(drop),
                Call::Fail(task) => self.fail(TaskId(task)).map(drop),
                Call::LoadAgent(save) => {
                    self.load_agent(save, false).map_err(|error| error.cause(&self.program))?;
                    Ok(())
                }
            };
            outcome
                .map_err(|refusal| format!("a call after tick {} is refused now: {refusal}", self.now()))?;
        }
        Ok(false)
    }
}
