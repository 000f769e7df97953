//! Assignments, moves and spawns: made at once, or queued for the agent's turn at the end of Act.

use super::draft::Word;
use super::lists::offsets;
use super::{Lowerer, Mode, This, Value};
use crate::program::{Column, MachineId, Op, SharedOp, Type};
use crate::typed::{Access, Arithmetic, Change, Expr, Root, Write};

impl Lowerer<'_> {
    /// Emits a change to the world, which needs nothing but `values`: here, or as a routine that is queued.
    pub(super) fn in_turn(&mut self, values: Vec<(Value, Type)>, change: impl FnOnce(&mut Self, Vec<Value>)) {
        let (words, types): (Vec<Value>, Vec<Type>) = values.into_iter().unzip();
        let mode = std::mem::replace(&mut self.mode, Mode::AtOnce);
        if let Mode::AtOnce = mode {
            return change(self, words);
        }
        let draft = self.drafted(|l| {
            let inputs = types.iter().map(|ty| l.input(ty)).collect();
            change(l, inputs);
        });
        self.mode = mode;
        let op = Op::Defer { routine: self.keep(draft), operands: self.operands(words.concat()) };
        self.emit(op, &[]);
    }

    /// Moves the agent to `from`, as changed by `op`.
    fn move_to(&mut self, from: &[Word], op: Op, rest: &[Word]) {
        let cell = self.variables(from);
        self.emit(op, &[&cell, rest].concat());
        if self.program.machine(self.machine).solid {
            self.emit(Op::Shared(SharedOp::Occupy), &cell);
        } else {
            Column::POS
                .into_iter()
                .zip(cell)
                .for_each(|(column, word)| self.emit(Op::Store(column), &[word]));
            if self.program.machine(self.machine).is_sought {
                self.emit(Op::Moved, &[]);
            }
        }
    }

    pub(super) fn own_pos(&mut self) -> [Word; 2] {
        self.load_pos(This::Own, self.machine)
    }

    pub(super) fn step(&mut self, offset: Value) {
        if let Mode::Ahead(cell) = self.mode {
            return self.emit(Op::Step, &[&cell[..], &offset].concat());
        }
        self.in_turn(vec![(offset, Type::Cell)], |l, values| {
            let from = l.own_pos();
            l.move_to(&from, Op::Step, &values[0]);
        });
    }

    pub(super) fn store(&mut self, machine: MachineId, variable: usize, value: &[Word]) {
        for (column, &word) in
            self.program.machine(machine).variables[variable].columns.clone().into_iter().zip(value)
        {
            self.emit(
                if machine == MachineId::WORLD {
                    Op::Shared(SharedOp::StoreWorld(column))
                } else {
                    Op::Store(column)
                },
                &[word],
            );
        }
    }

    pub(super) fn write(&mut self, write: &Write) {
        if let Root::Plane(id, cell) = &write.root {
            return self.write_plane(*id, cell, write);
        }
        let outer = self.subject;
        if let Root::Other(agent, _) = &write.root {
            self.subject = self.word(agent);
        }
        self.change(write);
        self.subject = outer;
    }

    fn change(&mut self, write: &Write) {
        let is_own = matches!(write.root, Root::Local(_) | Root::Own(_));
        let is_at_once = is_own || matches!(self.mode, Mode::AtOnce);
        if let (Change::Combine(op), [], true) = (write.change, &write.path[..], is_at_once) {
            // As in `a = a + b`, `a` is read before `b` is worked out.
            let old = self.read_root(&write.root);
            let value = self.holding(&old, &write.root_type, |l| l.value(&write.value));
            let new = self.arithmetic(op, old, value, &write.root_type);
            return self.write_root(write, new);
        }
        // In order: the tile's cell, each index, and the value.
        let cell = if let Root::Tile(cell) = &write.root { Some(cell) } else { None };
        let indices = write
            .path
            .iter()
            .filter_map(|access| if let Access::Index(index) = access { Some(index) } else { None });
        let parts = cell.into_iter().chain(indices).chain([&write.value]);
        let values: Vec<(Value, Type)> = parts.map(|part| (self.value(part), part.ty.clone())).collect();
        let apply = |l: &mut Self, values: Vec<Value>| {
            let new = if write.path.is_empty() && matches!(write.change, Change::Set) {
                values.concat()
            } else {
                let old = l.read_root(&write.root);
                l.changed(old, &write.root_type, &write.path, write.change, &values)
            };
            l.write_root(write, new);
        };
        if is_own {
            apply(self, values.into_iter().map(|(value, _)| value).collect())
        } else {
            self.in_turn(values, apply)
        }
    }

    fn read_root(&mut self, root: &Root) -> Value {
        match *root {
            Root::Local(local) => self.local(local),
            Root::Other(_, Some(id)) => self.read_of(This::Other(self.subject), id),
            Root::Other(ref agent, None) => {
                self.load_pos(This::Other(self.subject), agent.machine()).to_vec()
            }
            Root::Own(id) => self.read_of(This::Own, id),
            Root::World(id) => self.read_of(This::World, id),
            Root::Pos => self.own_pos().to_vec(),
            Root::Tile(_) | Root::Plane(..) => {
                unreachable!("a tile is set whole, and a field by `write_plane`")
            }
        }
    }

    /// For a tile, `new` starts with its cell.
    fn write_root(&mut self, write: &Write, new: Value) {
        self.list_writes += write.root_type.lists().count() as u32;
        match write.root {
            Root::Local(local) if self.stored.contains_key(&local) => self.bind_local(local, new),
            Root::Local(local) => self.set(&self.locals[local.index()].clone(), &new),
            Root::Other(ref agent, id) => self.impose(agent.machine(), id, &new),
            Root::Own(id) | Root::World(id) => self.assign(id, &new),
            Root::Pos => self.move_to(&new, Op::Confine, &[]),
            Root::Tile(_) => self.emit(Op::Shared(SharedOp::SetTile), &new),
            Root::Plane(..) => unreachable!("a field is set by `write_plane`"),
        }
    }

    /// What `old` becomes when the part of it at `path` is changed. `values` are the indices, then the value.
    fn changed(
        &mut self,
        mut old: Value,
        ty: &Type,
        path: &[Access],
        change: Change,
        values: &[Value],
    ) -> Value {
        let item = ty.item().unwrap_or(&Type::Nothing);
        let given = &values[0];
        match (path.first(), change) {
            (None, Change::Set) => given.clone(),
            (None, Change::Combine(op)) => self.arithmetic(op, old, given.clone(), ty),
            (Some(Access::Component(index)), _) => {
                let (part, words) = ty.component(*index);
                let new = self.changed(old[words.clone()].to_vec(), &part, &path[1..], change, values);
                old.splice(words, new);
                old
            }
            (None, Change::Append) => {
                let list = self.variable(old[0]);
                self.append(list, given);
                vec![list]
            }
            (None, Change::RemoveAt) => {
                let (offset, list) = (self.offset(old[0], given[0], item), self.variable(old[0]));
                self.emit(Op::Remove(item.size() as u32), &[list, offset]);
                vec![list]
            }
            (Some(Access::Index(_)), _) => {
                let offset = self.offset(old[0], given[0], item);
                let part = self.item(old[0], offset, item);
                let (part, list) =
                    (self.changed(part, item, &path[1..], change, &values[1..]), self.variable(old[0]));
                for ((class, past), word) in offsets(item).into_iter().zip(part) {
                    self.emit(Op::Put(class, past), &[list, offset, word]);
                }
                vec![list]
            }
        }
    }

    pub(super) fn spawn(&mut self, machine: MachineId, arguments: &[Expr], at: Option<&Expr>) -> Value {
        let mut values: Vec<_> =
            arguments.iter().map(|argument| (self.value(argument), argument.ty.clone())).collect();
        let cell = match at {
            Some(at) => self.value(at),
            None if self.program.machine(self.machine).on_grid => {
                self.load_pos(self.this, self.machine).to_vec()
            }
            None => {
                let size = self.size().to_vec();
                self.arithmetic(Arithmetic::FloorDivide, size, vec![Word::Int(2)], &Type::Cell)
            }
        };
        values.push((cell, Type::Cell));
        let mut number = Word::Int(0);
        self.in_turn(values, |l, mut values| {
            let cell = values.pop().unwrap_or_default();
            let op = SharedOp::Spawn { machine, operands: l.operands(values.concat()) };
            number = l.ask(Op::Shared(op), &cell);
        });
        // A spawn that is queued gives nothing: the checker sees to that.
        if let Mode::AtOnce = self.mode { vec![number] } else { Vec::new() }
    }
}
