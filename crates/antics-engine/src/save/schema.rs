//! Describes a program's names and types, for a save.

use std::collections::BTreeMap;

use antics_compile::program::{About, Field, Program, Signature, Type};

use super::image::{self, Schema, Shape};
use super::kept::Kept;

pub struct Describer<'p> {
    program: &'p Program,
    pub schema: Schema,
    known: BTreeMap<Shape, usize>,
}

impl<'p> Describer<'p> {
    pub fn new(program: &'p Program, kept: &[Kept]) -> Describer<'p> {
        let tiles = program.tiles.iter().map(|tile| tile.name.clone()).collect();
        let schema = Schema { rate: program.rate, tiles, ..Schema::default() };
        let mut describer = Describer { program, schema, known: BTreeMap::new() };
        describer.schema.events = program.events.iter().map(|event| describer.signature(event)).collect();
        describer.schema.machines = kept.iter().map(|own| describer.machine(own, kept)).collect();
        describer
    }

    fn add(&mut self, shape: Shape) -> usize {
        *self.known.entry(shape).or_insert_with_key(|shape| {
            self.schema.types.push(shape.clone());
            self.schema.types.len() - 1
        })
    }

    fn record(&mut self, name: &str, fields: &[Field]) -> usize {
        let fields = fields.iter().map(|field| (field.name.clone(), self.ty(&field.ty))).collect();
        self.add(Shape::Record(name.into(), fields))
    }

    pub fn signature(&mut self, signature: &Signature) -> usize {
        self.record(&signature.name, &signature.fields)
    }

    pub fn ty(&mut self, ty: &Type) -> usize {
        let shape = match ty {
            Type::Nothing | Type::Never | Type::Unknown => Shape::Nothing,
            Type::Bool => Shape::Bool,
            Type::Int => Shape::Int,
            Type::Float => Shape::Float,
            Type::Duration => Shape::Duration,
            Type::Cell => Shape::Cell,
            Type::Vec2 => Shape::Vec2,
            Type::Vec3 => Shape::Vec3,
            Type::Text => Shape::Text,
            Type::Tile => Shape::Tile,
            Type::Handle => Shape::Handle,
            Type::Anyone => Shape::Anyone,
            Type::Agent(machine) => Shape::Agent(machine.index()),
            Type::State(_) => Shape::State,
            Type::Enum(id) => Shape::Enum(self.program.enums[id.index()].variants.clone()),
            Type::Record(record) => return self.record(&record.name, &record.fields),
            Type::List(item) => Shape::List(self.ty(item)),
            Type::Optional(inner) => Shape::Optional(self.ty(inner)),
        };
        self.add(shape)
    }

    fn machine(&mut self, own: &Kept, all: &[Kept]) -> image::Machine {
        let machine = own.machine;
        let states = machine.states.iter().map(|state| image::State {
            name: state.name.clone(),
            parent: state.parent.unwrap_or_default().index(),
            steps: state.script.steps.iter().map(|step| step.text.clone()).collect(),
        });
        let variables = own.saved.iter().map(|&index| {
            let (variable, state) = (&own.variables[index], machine.state(own.variables[index].state));
            let strand = state.script.strands.iter().filter(|strand| strand.place == index);
            let about = match about(own, index) {
                image::About::Slots(owner, slots) => {
                    image::About::Slots(owner, all[owner].saved.partition_point(|&other| other < slots))
                }
                about => about,
            };
            image::Variable {
                state: variable.state.index(),
                about,
                key: variable.key.clone(),
                ty: self.ty(&variable.ty),
                places: strand
                    .flat_map(|strand| &strand.places)
                    .map(|place| (place.step, place.key.into()))
                    .collect(),
            }
        });
        image::Machine {
            name: machine.name.clone(),
            on_grid: machine.on_grid,
            states: states.collect(),
            rules: machine.rules.iter().map(|rule| (rule.state.index(), rule.heading.clone())).collect(),
            variables: variables.collect(),
        }
    }
}

/// As a save would put it, but with the program's own numbers.
pub fn about(kept: &Kept, index: usize) -> image::About {
    let variable = &kept.variables[index];
    if let Some(hold) = kept.machine.state(variable.state).holds.iter().find(|hold| hold.variable == index) {
        return image::About::Slots(hold.machine.index(), hold.slots);
    }
    match variable.about {
        About::Name(_) => image::About::Name,
        About::State(state) => image::About::State(state.index()),
        About::Region(state, top) => image::About::Region(state.index(), top.index()),
        About::Rule(rule) => image::About::Rule(rule.index()),
        About::Step(step) => image::About::Step(step),
    }
}
