//! A machine's diagram: its layout, as plain geometry.

mod diagram;

pub use diagram::*;

use antics_compile::program::MachineId;
use antics_compile::{Program, Source};

impl Diagram {
    pub fn of(program: &Program, _source: &Source, machine: MachineId, _options: Options) -> Diagram {
        let machine = program.machine(machine);
        let mut diagram =
            Diagram { width: 400.0, height: machine.states.len() as f32 * 50.0, ..Diagram::default() };
        for (id, state) in machine.state_ids().zip(&machine.states) {
            let inset = (machine.outward(id).count() - 1) as f32 * 8.0;
            let height = (state.end.0 - id.0) as f32 * 50.0 - inset / 2.0;
            let rect = Rect { x: inset, y: id.0 as f32 * 50.0, width: 400.0 - 2.0 * inset, height };
            let text = if id.0 == 0 { machine.name.clone() } else { state.name.clone() };
            let name =
                Rect { x: rect.x + 8.0, y: rect.y + 4.0, width: text.len() as f32 * ADVANCE, height: LINE };
            diagram.boxes.push(StateBox {
                state: id,
                rect,
                name: Text { text, rect: name },
                count: Rect { x: name.right() + ADVANCE, width: 5.0 * ADVANCE, ..name },
                bar: Rect { y: name.bottom(), height: 3.0, ..name },
                is_leaf: state.children.is_empty(),
                is_final: state.is_final,
                span: state.span,
                ..StateBox::default()
            });
        }
        diagram
    }
}
