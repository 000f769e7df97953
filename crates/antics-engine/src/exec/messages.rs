//! The instructions that send something: to an agent, or to the host.

use antics_compile::program::{
    AgentId, EventId, MOST_REGS, MachineId, MessageOp, Parcel, Reg, Routine, Signature, Value,
};

use super::operations::Seen;
use super::{Env, File};
use crate::data::aside::Letter;
use crate::data::post::Posted;
use crate::notes::Note;
use crate::{Cause, Event};

/// The most words of lists and text that one event, or one `push`, takes along.
pub const MAX_PARCEL: usize = 1 << 24;

fn letter<'p>(env: &mut impl Env<'p>, row: usize, event: EventId, words: Vec<i32>) -> Result<Letter, Cause> {
    let types = env.program().events[event.index()].types();
    let payload = Parcel::pack(types, words, &Seen(env), MAX_PARCEL).ok_or(Cause::ListsFull)?;
    let letter = Letter { event: Some(event), name: None, sender: env.sender(row), payload };
    env.count_posts(letter.weight())?;
    Ok(letter)
}

fn arguments<'p>(env: &mut impl Env<'p>, signature: &Signature, words: &[i32]) -> Result<Vec<Value>, Cause> {
    let has_lists = signature.types().any(|ty| ty.lists().next().is_some());
    let size = match has_lists {
        true => Parcel::pack(signature.types(), words.to_vec(), &Seen(env), MAX_PARCEL)
            .ok_or(Cause::ListsFull)?
            .size(),
        false => words.len(),
    };
    // As a value for the host, a word takes more room than in a parcel.
    env.count_posts(1 + size / 8)?;
    Ok(env.program().read_all(&signature.fields, words, &Seen(env)))
}

#[inline(never)]
pub fn execute<'p>(
    op: MessageOp,
    regs: [Reg; MOST_REGS],
    routine: &Routine,
    file: &impl File,
    env: &mut impl Env<'p>,
    row: usize,
) -> Result<(), Cause> {
    let (program, machine) = (env.program(), env.machine());
    let note = match op {
        MessageOp::Send { event, operands } => {
            let [kind, number, delay] = [0, 1, 2].map(|index| file.int(regs[index]));
            let to = if kind < 0 {
                env.agent(row)
            } else {
                AgentId { machine: MachineId(kind as u32), number: number as u32 }
            };
            if !program.machine(to.machine).inbox.takes(Some(event)) {
                return Ok(());
            }
            let letter = letter(env, row, event, file.operands(routine, operands))?;
            Note::Send(
                env.common().now.saturating_add(delay.max(1)),
                Posted { to, letter, is_delayed: delay >= 0 },
            )
        }
        MessageOp::Raise { event, .. } if !machine.inbox.takes(Some(event)) => return Ok(()),
        MessageOp::Raise { event, operands } => {
            let (letter, kind) =
                (letter(env, row, event, file.operands(routine, operands))?, env.machine_id());
            let raised = &mut env.own_mut().stir(row).raised;
            return letter
                .fits(kind, raised.len())
                .then(|| raised.push_back(letter))
                .ok_or(Cause::MailboxFull);
        }
        MessageOp::Stir => {
            env.own_mut().stirred.insert(row);
            return Ok(());
        }
        MessageOp::Cancel(event) => {
            env.count_posts(1)?;
            Note::Cancel(env.sender(row), event)
        }
        MessageOp::Command { call, operands } => {
            let arguments = arguments(env, &program.calls[call.index()], &file.operands(routine, operands))?;
            Note::Event(Event::Command { call, arguments })
        }
        MessageOp::Start { site, operands } => {
            let signature = &program.calls[machine.task_sites[site as usize].task.index()];
            let words = file.operands(routine, operands);
            let values = arguments(env, signature, &words)?;
            Note::Start(
                site,
                values,
                Parcel::pack(signature.types(), words, &Seen(env), MAX_PARCEL).ok_or(Cause::ListsFull)?,
            )
        }
        MessageOp::Abort { site } => Note::Abort(site),
    };
    env.note(row, note)
}
