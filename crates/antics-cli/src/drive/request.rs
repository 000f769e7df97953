//! The shapes of the requests. What their names and values mean is for the engine to say.

use std::path::PathBuf;

use antics_engine::{Refusal, TaskId, Value};

use super::json::quoted;

/// In bytes. No system takes a longer one, and an error would quote it.
const LONGEST_PATH: usize = 4096;

/// The key that names each request, and the others that it may have.
const FORMS: [(&str, &[&str]); 14] = [
    ("spawn", &["args", "at"]),
    ("despawn", &[]),
    ("set", &["vars"]),
    ("send", &["to", "args"]),
    ("run", &[]),
    ("finish", &["value"]),
    ("fail", &[]),
    ("get", &[]),
    ("status", &[]),
    ("save", &["agent"]),
    ("load", &["strict"]),
    ("reload", &["strict"]),
    ("rewind", &[]),
    ("why", &["tick"]),
];

pub enum Request {
    /// With no name, the model's only machine.
    Spawn {
        machine: Option<String>,
        arguments: Vec<Value>,
        at: Option<[i32; 2]>,
    },
    Despawn(String),
    Set {
        agent: String,
        inputs: Vec<(String, Value)>,
    },
    Send {
        event: String,
        to: String,
        arguments: Vec<Value>,
    },
    Run(Length),
    Finish(TaskId, Value),
    Fail(TaskId),
    Get(String),
    Status,
    /// With no agent, the whole run.
    Save {
        path: PathBuf,
        agent: Option<String>,
    },
    Load {
        path: PathBuf,
        is_strict: bool,
    },
    Reload {
        is_strict: bool,
    },
    Rewind(u32),
    /// With no tick, the last.
    Why {
        agent: String,
        tick: Option<u32>,
    },
}

pub enum Length {
    Ticks(u64),
    /// With its unit.
    Written(String),
}

/// Some languages write every number as a float.
fn count(value: &Value) -> Option<u64> {
    match *value {
        Value::Int(int) => int.try_into().ok(),
        Value::Handle(large) => Some(large),
        Value::Float(float) if float >= 0.0 && float.fract() == 0.0 => Some(float as u64),
        _ => None,
    }
}

fn int(value: &Value) -> Option<i32> {
    match *value {
        Value::Int(int) => Some(int),
        Value::Float(float) if f64::from(float as i32) == float => Some(float as i32),
        _ => None,
    }
}

struct Members(Vec<(String, Value)>);

impl Members {
    fn take(&mut self, key: &str) -> Option<Value> {
        self.0.iter().position(|(found, _)| found == key).map(|index| self.0.remove(index).1)
    }

    /// The request's name, if all its keys belong to it.
    fn verb(&self) -> Result<&'static str, String> {
        let keys = || self.0.iter().map(|(key, _)| &**key);
        let verbs = FORMS.iter().map(|(verb, _)| *verb);
        let Some((verb, others)) = FORMS.iter().find(|(verb, _)| keys().any(|key| key == *verb)) else {
            return Err(match keys().next() {
                Some(key) => Refusal::unknown("request", key, verbs).to_string(),
                None => format!("a request has one of the keys {}", verbs.collect::<Vec<_>>().join(", ")),
            });
        };
        match keys().find(|key| key != verb && !others.contains(key)) {
            Some(extra) if others.is_empty() => {
                Err(format!("`{verb}` stands alone, without {}", quoted(extra)))
            }
            Some(extra) => {
                Err(format!("`{verb}` goes with `{}`, not {}", others.join("` and `"), quoted(extra)))
            }
            None => Ok(verb),
        }
    }

    fn text(&mut self, key: &str, wanted: &str) -> Result<String, String> {
        match self.take(key) {
            Some(Value::Text(text)) => Ok(text),
            _ => Err(format!("`{key}` must be {wanted}")),
        }
    }

    fn agent(&mut self, key: &str) -> Result<String, String> {
        self.text(key, "an agent's name, such as \"Guard#0\"")
    }

    fn arguments(&mut self) -> Result<Vec<Value>, String> {
        match self.take("args") {
            None => Ok(Vec::new()),
            Some(Value::List(values)) => Ok(values),
            Some(_) => Err("`args` must be an array".into()),
        }
    }

    fn cell(&mut self) -> Result<Option<[i32; 2]>, String> {
        let cell = |value| match value {
            Value::List(parts) => parts.iter().map(int).collect::<Option<Vec<_>>>()?.try_into().ok(),
            _ => None,
        };
        self.take("at")
            .map(|at| cell(at).ok_or_else(|| "`at` must be a cell, such as [3,4]".into()))
            .transpose()
    }

    fn task(&mut self, key: &str) -> Result<TaskId, String> {
        let number = self.take(key).as_ref().and_then(count);
        number.map(TaskId).ok_or_else(|| format!("`{key}` must be the number that a task's `start` gave"))
    }

    fn path(&mut self, key: &str) -> Result<PathBuf, String> {
        match self.take(key) {
            Some(Value::Text(text)) if (1..=LONGEST_PATH).contains(&text.len()) => Ok(text.into()),
            _ => Err(format!("`{key}` must be a file's name")),
        }
    }

    fn tick(&mut self, key: &str) -> Result<u32, String> {
        let tick = self.take(key).as_ref().and_then(count).and_then(|tick| tick.try_into().ok());
        tick.ok_or_else(|| format!("`{key}` must be the number of a tick"))
    }

    fn is_strict(&mut self) -> Result<bool, String> {
        match self.take("strict") {
            None => Ok(false),
            Some(Value::Bool(is_strict)) => Ok(is_strict),
            Some(_) => Err("`strict` must be true or false".into()),
        }
    }

    fn has(&self, key: &str) -> bool {
        self.0.iter().any(|(found, _)| found == key)
    }

    fn length(&mut self) -> Result<Length, String> {
        match self.take("run") {
            Some(Value::Text(text)) => Ok(Length::Written(text)),
            other => other.as_ref().and_then(count).map(Length::Ticks).ok_or_else(|| Length::WANTED.into()),
        }
    }
}

impl Length {
    pub const WANTED: &str =
        "`run` must be a whole number of ticks, or a time such as \"100ms\", and not negative";
}

impl Request {
    pub fn new(members: Vec<(String, Value)>) -> Result<Request, String> {
        let mut members = Members(members);
        Ok(match members.verb()? {
            "spawn" => {
                let machine = match members.take("spawn") {
                    Some(Value::Text(name)) => Some(name),
                    Some(Value::Bool(true)) => None,
                    _ => return Err("`spawn` must be a machine's name, or true for the only one".into()),
                };
                Request::Spawn { machine, arguments: members.arguments()?, at: members.cell()? }
            }
            "despawn" => Request::Despawn(members.agent("despawn")?),
            "set" => match members.take("vars") {
                Some(Value::Record(_, inputs)) => Request::Set { agent: members.agent("set")?, inputs },
                _ => return Err("`vars` must be an object of inputs and their values".into()),
            },
            "send" => Request::Send {
                event: members.text("send", "an event's name")?,
                to: members.text("to", "the name of an agent or a machine, or \"world\"")?,
                arguments: members.arguments()?,
            },
            "run" => Request::Run(members.length()?),
            "finish" => {
                Request::Finish(members.task("finish")?, members.take("value").unwrap_or(Value::None))
            }
            "fail" => Request::Fail(members.task("fail")?),
            "get" => Request::Get(members.agent("get")?),
            "save" => Request::Save {
                path: members.path("save")?,
                agent: members.has("agent").then(|| members.agent("agent")).transpose()?,
            },
            "load" => Request::Load { path: members.path("load")?, is_strict: members.is_strict()? },
            "rewind" => Request::Rewind(members.tick("rewind")?),
            "why" => Request::Why {
                agent: members.agent("why")?,
                tick: members.has("tick").then(|| members.tick("tick")).transpose()?,
            },
            verb if members.take(verb) != Some(Value::Bool(true)) => {
                return Err(format!("`{verb}` must be true"));
            }
            "reload" => Request::Reload { is_strict: members.is_strict()? },
            _ => Request::Status,
        })
    }
}
