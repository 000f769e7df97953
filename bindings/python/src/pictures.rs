//! A sim as a PNG, and a model as an SVG.

use antics::inner;
use antics_compile::Program;
use antics_compile::program::MachineId;
use antics_diagram::{Colors, Diagram, Options, worth_drawing};
use antics_draw::{Camera, Looks, color};

pub fn picture(sim: &antics::Sim) -> std::io::Result<Vec<u8>> {
    let (sim, mut png) = (inner::engine(sim), Vec::new());
    Camera::new(sim).png(sim, &mut png)?;
    Ok(png)
}

pub fn diagram(program: &Program) -> String {
    let (machines, looks) = (worth_drawing(program), Looks::of(program));
    let states = |id: &MachineId| looks.machines[id.index()].states.iter().map(|it| it.look.color).collect();
    let states = machines.iter().map(states).collect();
    let colors = Colors { paper: color::PAPER, ink: color::INK, faint_ink: color::FAINT_INK, states };
    let diagrams = machines.iter().map(|&id| Diagram::of(program, &program.source, id, Options::default()));
    antics_diagram::svg(&diagrams.collect::<Vec<_>>(), &colors)
}
