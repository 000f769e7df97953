//! `test` blocks, and what only they do.

use super::draft::{Label, Word};
use super::{Home, Lowerer, This, Value};
use crate::program::{MachineId, Op, REJECT, StateId, Test, TestOp};
use crate::typed::{self, DefinitionId, Owner, Testing};

impl Lowerer<'_> {
    pub(super) fn test(&mut self, test: &typed::Test) {
        let mut columns = None;
        (self.span, self.is_test) = (test.span, true);
        let draft = self.drafted(|l| columns = Some(l.test_script(&test.steps)));
        let (Some([place, wants_tick]), routine) = (columns, self.keep(draft)) else { return };
        let settings = test.params.iter().filter_map(|(id, value)| self.setting(*id, value)).collect();
        self.program.tests.push(Test {
            settings,
            name: test.name.clone(),
            span: test.span,
            seeds: test.seeds,
            routine,
            place,
            wants_tick,
        });
    }

    /// Sets a variable of the test's subject, or else its cell.
    pub(super) fn impose(&mut self, machine: MachineId, variable: Option<DefinitionId>, value: &[Word]) {
        let Some(&Home::Variable(_, variable)) = variable.map(|id| &self.homes[id.index()]) else {
            return self.emit(Op::Test(TestOp::Move(machine)), &[&[self.subject], value].concat());
        };
        self.reach(machine, variable, This::Other(self.subject));
        for (column, &word) in
            self.program.machine(machine).variables[variable].columns.clone().into_iter().zip(value)
        {
            self.emit(Op::Test(TestOp::Store(machine, column)), &[word, self.subject]);
        }
    }

    /// Only a test can name a variable whose state may not be active.
    pub(super) fn reach(&mut self, machine: MachineId, variable: usize, this: This) {
        if self.is_test && self.program.machine(machine).variables[variable].state != StateId::ROOT {
            let number = if let This::Other(number) = this { number } else { Word::Int(0) };
            self.emit(Op::Test(TestOp::Reach(machine, variable as u32)), &[number]);
        }
    }

    fn numbered(&mut self, owner: &Owner) -> (MachineId, Word) {
        let (this, machine) = self.owner(owner);
        (machine, if let This::Other(number) = this { number } else { Word::Int(0) })
    }

    pub(super) fn testing(&mut self, testing: &Testing) -> Value {
        match testing {
            Testing::Answer { owner, task, is_done, value } => {
                let ((machine, number), words) =
                    (self.numbered(owner), self.values(value.as_slice()).concat());
                let op = TestOp::Answer { machine, task: *task, operands: self.operands(words) };
                self.emit(Op::Test(op), &[number, Word::Int((*is_done).into())]);
            }
            Testing::Did { owner, call, is_abort, arguments } => {
                let (machine, number) = self.numbered(owner);
                let words = self.values(arguments.as_deref().unwrap_or_default()).concat();
                let op = TestOp::Did { machine, call: *call, operands: self.operands(words) };
                return vec![self.ask(
                    Op::Test(op),
                    &[number, Word::Int(arguments.is_some().into()), Word::Int((*is_abort).into())],
                )];
            }
            Testing::Fail { witnesses, is_late } => {
                self.emit(Op::Test(TestOp::Fail { is_late: *is_late }), &[]);
                for witness in witnesses {
                    let words = self.glance(witness);
                    let op =
                        TestOp::Witness { ty: self.type_index(&witness.ty), operands: self.operands(words) };
                    self.span = witness.span;
                    self.emit(Op::Test(op), &[]);
                }
                self.jump(Label(REJECT));
            }
        }
        Vec::new()
    }
}
