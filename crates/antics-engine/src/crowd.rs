//! Finds a machine's agents by where they are. It is working memory, which is built again whenever rows have moved.

use antics_grid::{Cell, Grid};

use crate::CHUNK_ROWS;
use crate::data::population::{Population, Seat};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Member {
    cell: Cell,
    number: i32,
    /// Its neighbours in its square's chain.
    next: u32,
    previous: u32,
}

/// The grid is cut into squares, about as many as there are agents, each with a chain of those in it.
#[derive(Default)]
pub struct Crowd {
    pub is_current: bool,
    /// A square's side is 2 to this power.
    shift: u32,
    across: usize,
    heads: Vec<u32>,
    /// By seat.
    members: Vec<Member>,
}

/// The runs of coordinates, at most two, within `reach` of `centre` along a side.
pub fn runs(centre: i32, reach: i32, side: i32, wraps: bool) -> impl Iterator<Item = [i32; 2]> + Clone {
    let (low, high) = (centre.saturating_sub(reach), centre.saturating_add(reach));
    let runs = match (wraps, low.rem_euclid(side), high.rem_euclid(side)) {
        (true, ..) if reach >= side / 2 => [[0, side - 1], [1, 0]],
        (true, low, high) if low > high => [[0, high], [low, side - 1]],
        (true, low, high) => [[low, high], [1, 0]],
        _ => [[low.max(0), high.min(side - 1)], [1, 0]],
    };
    runs.into_iter().filter(|[low, high]| low <= high)
}

/// The cells within a straight-line distance of one.
#[derive(Clone, Copy)]
pub struct Disc<'g> {
    grid: &'g Grid,
    centre: Cell,
    radius: f64,
}

impl<'g> Disc<'g> {
    /// `None` if the radius is negative, or not a number.
    pub fn new(grid: &'g Grid, centre: Cell, radius: f64) -> Option<Disc<'g>> {
        (radius >= 0.0).then(|| Disc { grid, centre: grid.confine(centre).unwrap_or(centre), radius })
    }

    pub fn runs(self, axis: usize) -> impl Iterator<Item = [i32; 2]> + Clone {
        runs(
            self.centre[axis],
            self.radius as i32,
            [self.grid.width(), self.grid.height()][axis],
            self.grid.wraps(),
        )
    }

    /// It measures as `distance` does.
    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        let way = |axis: usize, side: i32| {
            let way = f64::from(cell[axis].abs_diff(self.centre[axis]));
            if self.grid.wraps() { way.min(f64::from(side) - way) } else { way }
        };
        let (x, y) = (way(0, self.grid.width()), way(1, self.grid.height()));
        (x * x + y * y).sqrt() <= self.radius
    }
}

impl Crowd {
    pub fn build(&mut self, agents: &Population, grid: &Grid) {
        let (count, [width, height]) = (
            agents.chunks.iter().map(|chunk| chunk.len).sum::<usize>(),
            [grid.width(), grid.height()].map(|side| side as usize),
        );
        self.shift = (0..)
            .find(|&shift| width.div_ceil(1 << shift) * height.div_ceil(1 << shift) <= 2 * count + 256)
            .unwrap_or(0);
        self.across = width.div_ceil(1 << self.shift);
        self.heads.clear();
        self.heads.resize(self.across * height.div_ceil(1 << self.shift), NONE);
        for (chunk, own) in agents.chunks.iter().enumerate() {
            (0..own.len).for_each(|row| self.insert(Seat { chunk, row }, own.number(row), own.pos(row)));
        }
        self.is_current = true;
    }

    fn square(&self, [x, y]: Cell) -> usize {
        (y as usize >> self.shift) * self.across + (x as usize >> self.shift)
    }

    pub fn insert(&mut self, seat: Seat, number: i32, cell: Cell) {
        let (index, square) = (seat.chunk * CHUNK_ROWS + seat.row, self.square(cell));
        let member = Member {
            cell,
            number,
            next: std::mem::replace(&mut self.heads[square], index as u32),
            previous: NONE,
        };
        if index >= self.members.len() {
            self.members.resize(index + 1, member);
        }
        self.members[index] = member;
        if member.next != NONE {
            self.members[member.next as usize].previous = index as u32;
        }
    }

    pub fn relocate(&mut self, seat: Seat, to: Cell) {
        let Member { cell, number, next, previous } = self.members[seat.chunk * CHUNK_ROWS + seat.row];
        let square = self.square(cell);
        *(if previous == NONE {
            &mut self.heads[square]
        } else {
            &mut self.members[previous as usize].next
        }) = next;
        if next != NONE {
            self.members[next as usize].previous = previous;
        }
        self.insert(seat, number, to);
    }

    /// Visits the seat and number of each agent in the disc, in no useful order. Some may come twice.
    pub fn each(&self, disc: Disc, mut visit: impl FnMut(Seat, i32)) {
        let squares = |axis| {
            disc.runs(axis).flat_map(|[low, high]| low as usize >> self.shift..=high as usize >> self.shift)
        };
        for down in squares(1) {
            for across in squares(0) {
                let mut index = self.heads[down * self.across + across];
                while index != NONE {
                    let (member, at) = (&self.members[index as usize], index as usize);
                    if disc.contains(member.cell) {
                        visit(Seat { chunk: at / CHUNK_ROWS, row: at % CHUNK_ROWS }, member.number);
                    }
                    index = member.next;
                }
            }
        }
    }
}
