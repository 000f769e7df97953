//! A task that a script carries out.

use std::cell::Cell;
use std::sync::{Arc, Mutex, Weak};

use antics::{Task, Value};
use godot::prelude::*;

use crate::Shared;
use crate::call::call;
use crate::output::{self, Mistake, Outcome, checked};
use crate::run::Run;
use crate::signals;
use crate::value::{self, Optional};

/// A task that an agent waits for.
///
/// A method that carries one out is given this if it has one more parameter than the task.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct AnticsTask {
    /// Godot never frees the arguments of a method whose node was freed while it awaited.
    run: Weak<Mutex<Run>>,
    task: Task,
    pub name: String,
    /// Those of the run when it started.
    jumps: u64,
    pub is_aborted: bool,
    is_answered: Cell<bool>,
    base: Base<RefCounted>,
}

#[godot_api]
impl AnticsTask {
    /// The agent no longer waits for it.
    #[signal]
    fn aborted();

    /// Whether the agent no longer waits for it, though it had no answer.
    #[func]
    fn is_aborted(&self) -> bool {
        self.is_aborted
    }

    /// Gives whether it was still running.
    #[func]
    fn finish(&self, #[opt(default = Optional::default())] value: Optional) -> bool {
        checked(value::from_godot(&value.0).and_then(|value| self.answer(Some(value)))).unwrap_or(false)
    }

    /// Gives whether it was still running.
    #[func]
    pub fn fail(&self) -> bool {
        checked(self.answer(None)).unwrap_or(false)
    }
}

impl AnticsTask {
    pub fn new(run: &Shared<Run>, task: Task, name: &str) -> Gd<AnticsTask> {
        let (jumps, run) = (run.lock().jumps, Arc::downgrade(&run.0));
        Gd::from_init_fn(|base| AnticsTask {
            run,
            task,
            name: name.into(),
            jumps,
            is_aborted: false,
            is_answered: false.into(),
            base,
        })
    }

    /// With none, it has failed.
    fn answer(&self, value: Option<Value>) -> Outcome<bool> {
        let Some(run) = self.run.upgrade().map(Shared) else { return Ok(false) };
        let mut run = run.lock();
        let was_running = match value {
            _ if run.jumps != self.jumps || self.is_aborted || self.is_answered() => false,
            Some(value) => run.sim.finish(self.task, value)?,
            None => run.sim.fail(self.task)?,
        };
        self.is_answered.set(self.is_answered() || was_running);
        Ok(was_running)
    }

    pub fn is_answered(&self) -> bool {
        self.is_answered.get()
    }

    /// Takes what its method has returned. False fails a task that gives no `bool`, and so does a wrong value.
    fn conclude(&self, returned: &Variant) {
        let outcome = value::from_godot(returned).and_then(|value| match value {
            Value::Bool(is_done) => {
                self.answer(Some(value)).or_else(|_| self.answer(is_done.then_some(Value::None)))
            }
            _ => self.answer(Some(value)),
        });
        if checked(outcome.map_err(|Mistake(text)| {
            Mistake(format!("the method `{}` returned a wrong value: {text}", self.name))
        }))
        .is_none()
        {
            self.fail();
        }
    }

    /// Calls the method that has the task's name, which may `await`.
    pub fn carry_out(this: Gd<AnticsTask>, owner: &Gd<Node>, args: &VarArray) {
        let (name, mut args) = (this.bind().name.clone(), args.iter_shared().collect::<Vec<_>>());
        let method = Callable::from_object_method(owner, &name);
        if method.get_argument_count() == args.len() + 1 {
            args.push(this.to_variant());
        }
        let returned = match call(&method, &args) {
            Ok(returned) => returned,
            Err(Mistake(text)) => {
                output::error(format!("the task `{name}` {text}"));
                this.bind().fail();
                return;
            }
        };
        match returned.try_to::<Gd<Object>>() {
            Ok(mut waiting) if waiting.is_class("GDScriptFunctionState") => {
                let done = move |args: &[&Variant]| {
                    this.bind().conclude(args.first().copied().unwrap_or(&Variant::nil()))
                };
                waiting.connect("completed", &Callable::from_fn("conclude", done));
            }
            _ => this.bind().conclude(&returned),
        }
    }

    pub fn abort(mut this: Gd<AnticsTask>) {
        this.bind_mut().is_aborted = true;
        signals::emit(this.instance_id(), "aborted", &[]);
    }
}
