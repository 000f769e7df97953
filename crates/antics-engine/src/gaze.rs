//! The cells that an agent can see, for a picture. No run depends on this.

use antics_compile::program::{MachineId, Plain, Sight, Value};
use antics_grid::{Cell, Grid};

use crate::Agent;

/// One of an agent's `sees`, with the values that its arguments have now.
pub struct Gaze<'a> {
    grid: &'a Grid,
    from: Cell,
    pub range: Option<f64>,
    /// The way that it faces, and the cosine of half its angle.
    cone: Option<([f64; 2], f64)>,
}

impl Gaze<'_> {
    pub fn covers(&self, cell: Cell) -> bool {
        let [x, y] = [(0, self.grid.width()), (1, self.grid.height())].map(|(axis, size)| {
            let (way, forward) =
                (cell[axis] - self.from[axis], (cell[axis] - self.from[axis]).rem_euclid(size));
            f64::from(if !self.grid.wraps() {
                way
            } else if 2 * forward <= size {
                forward
            } else {
                forward - size
            })
        });
        let length = |x: f64, y: f64| (x * x + y * y).sqrt();
        self.range.is_none_or(|range| length(x, y) <= range)
            && self.cone.is_none_or(|([a, b], cosine)| {
                (cosine - Sight::EDGE) * length(x, y) * length(a, b) <= x * a + y * b
            })
            && self.grid.sees(self.from, cell)
    }
}

impl<'a> Agent<'a> {
    pub fn gazes(self) -> impl Iterator<Item = Gaze<'a>> {
        self.machine().sights.iter().filter_map(move |sight| {
            let range = if let Some(range) = &sight.range { Some(self.numbers(range)?[0]) } else { None };
            let cone = match &sight.cone {
                Some([way, angle]) => {
                    let half = self.numbers(angle)?[0].min(360.0) * (std::f64::consts::PI / 360.0);
                    Some((self.numbers(way)?, libm::cos(half)))
                }
                None => None,
            };
            Some(Gaze { grid: self.sim.grid()?, from: self.pos()?, range, cone })
        })
    }

    fn numbers(self, plain: &Plain) -> Option<[f64; 2]> {
        let (owner, index) = match *plain {
            Plain::Numbers(ref numbers) => return Some([*numbers.first()?, *numbers.last()?]),
            Plain::Variable(MachineId::WORLD, index) => (self.sim.world(), index),
            Plain::Variable(machine, index) => (Some(self).filter(|_| machine == self.machine)?, index),
        };
        let variable = Some(&owner.machine().variables[index]).filter(|it| owner.is_in(it.state))?;
        match owner.value(variable) {
            Value::Int(int) => Some([int.into(); 2]),
            Value::Float(float) => Some([float; 2]),
            Value::Cell(parts) => Some(parts.map(f64::from)),
            Value::Vec2(parts) => Some(parts),
            _ => None,
        }
    }
}
