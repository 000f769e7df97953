//! Finds a machine's agents by where they are. It is working memory, which is built again whenever rows have moved.

use std::ops::Range;

use antics_compile::program::Column;
use antics_grid::{Cell, Grid};

use crate::data::population::{Population, Seat};
use crate::disc::Disc;
use crate::exec::simd::prefetch;

const NONE: u32 = u32::MAX;
/// However few the agents are, there may be so many squares, and so many latecomers.
const SPARE: usize = 256;

#[derive(Clone, Copy, Default)]
struct Member {
    cell: [u16; 2],
    number: i32,
    /// [`NONE`] once it has left its square.
    seat: u32,
}

impl Member {
    #[inline(always)]
    fn new(seat: Seat, number: i32, cell: Cell) -> Member {
        Member { cell: cell.map(|at| at as u16), number, seat: seat.packed() }
    }
}

#[inline(always)]
fn each_member(agents: &Population, mut visit: impl FnMut(Member)) {
    for (chunk, own) in agents.chunks.iter().enumerate() {
        let [numbers, x, y] =
            [Column::NUMBER, Column::POS[0], Column::POS[1]].map(|column| &own.column(column)[..own.len]);
        (0..own.len).for_each(|row| visit(Member::new(Seat { chunk, row }, numbers[row], [x[row], y[row]])));
    }
}

/// The grid is cut into squares, about as many as there are agents. Agents are sorted by square, so a row of
/// squares is one run of memory. Those that come to a square afterwards, in turns, are chained to it.
#[derive(Default)]
pub struct Crowd {
    pub is_current: bool,
    /// A square's side is 2 to this power.
    shift: u32,
    across: usize,
    /// The sorted ones, then the latecomers.
    members: Vec<Member>,
    /// Where each square's sorted members start, and then where the last one's end.
    starts: Vec<u32>,
    /// Each square's last latecomer, and the one before each. Both are empty until there is one.
    latest: Vec<u32>,
    earlier: Vec<u32>,
    /// Which member each seat is. It is empty until one moves.
    places: Vec<u32>,
}

impl Crowd {
    pub fn build(&mut self, agents: &Population, grid: &Grid) {
        let count = agents.chunks.iter().map(|chunk| chunk.len).sum::<usize>();
        let squares =
            |shift: u32| [grid.width(), grid.height()].map(|side| (side as usize).div_ceil(1 << shift));
        self.shift =
            (0..).find(|&shift| squares(shift).iter().product::<usize>() <= 2 * count + SPARE).unwrap_or(0);
        let [across, down] = squares(self.shift);
        self.across = across;
        [&mut self.starts, &mut self.latest, &mut self.earlier, &mut self.places]
            .into_iter()
            .for_each(Vec::clear);
        self.starts.resize(across * down + 1, 0);
        self.members.resize(count, Member::default());

        // A counting sort: each square's count becomes its end, and moves back to its start as it is filled.
        each_member(agents, |member| {
            let square = self.square(member);
            self.starts[square] += 1;
        });
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        each_member(agents, |member| {
            let square = self.square(member);
            self.starts[square] -= 1;
            self.members[self.starts[square] as usize] = member;
        });
        self.is_current = true;
    }

    #[inline]
    fn square(&self, Member { cell: [x, y], .. }: Member) -> usize {
        (usize::from(y) >> self.shift) * self.across + (usize::from(x) >> self.shift)
    }

    #[inline]
    fn note_place(&mut self, member: Member, place: u32) {
        if member.seat as usize >= self.places.len() {
            self.places.resize(member.seat as usize + 1, NONE);
        }
        self.places[member.seat as usize] = place;
    }

    pub fn insert(&mut self, seat: Seat, number: i32, cell: Cell) {
        let (member, place) = (Member::new(seat, number, cell), self.members.len() as u32);
        let square = self.square(member);
        self.latest.resize(self.starts.len(), NONE);
        self.earlier.push(std::mem::replace(&mut self.latest[square], place));
        self.members.push(member);
        if !self.places.is_empty() {
            self.note_place(member, place);
        }
        // Sorting afresh costs less by now than chains would, and the squares may have become too large.
        self.is_current = self.earlier.len() <= self.members.len() - self.earlier.len() + SPARE;
    }

    pub fn relocate(&mut self, seat: Seat, to: Cell) {
        if self.places.is_empty() {
            (0..self.members.len()).for_each(|place| self.note_place(self.members[place], place as u32));
        }
        let place = self.places[seat.packed() as usize] as usize;
        let before = self.members[place];
        let moved = Member::new(seat, before.number, to);
        if self.square(moved) == self.square(before) {
            self.members[place] = moved;
        } else {
            self.members[place].seat = NONE;
            self.insert(seat, before.number, to);
        }
    }

    /// Visits each run of squares that the disc may touch.
    #[inline(always)]
    fn each_run(&self, disc: Disc, mut visit: impl FnMut(Range<usize>)) {
        let square = |at: i32| at as usize >> self.shift;
        if let Some(([x, y], reach, _)) = disc.plain() {
            let (left, past) = (square(x - reach), square(x + reach) + 1);
            return (square(y - reach)..square(y + reach) + 1)
                .for_each(|row| visit(row * self.across + left..row * self.across + past));
        }
        // Two runs of cells may meet in one square, which must come only once.
        let squares = |axis| {
            disc.runs(axis).scan(0, |free, [low, high]| {
                Some([square(low).max(std::mem::replace(free, square(high) + 1)), square(high)])
            })
        };
        for [left, right] in squares(0) {
            for [top, bottom] in squares(1) {
                for row in top..bottom + 1 {
                    visit(row * self.across + left..row * self.across + right + 1);
                }
            }
        }
    }

    #[inline(always)]
    fn sorted(&self, squares: &Range<usize>) -> &[Member] {
        &self.members[self.starts[squares.start] as usize..self.starts[squares.end] as usize]
    }

    /// Asks for the memory that [`Crowd::find`] will read.
    #[inline]
    pub fn fetch(&self, disc: Disc) {
        self.each_run(disc, |squares| {
            let ends = self.sorted(&squares).as_ptr_range();
            [ends.start, ends.end].into_iter().for_each(prefetch);
        });
    }

    /// Writes the packed seat of each agent in the disc but one, in no useful order, and gives how many there are.
    #[inline(always)]
    pub fn find(&self, disc: Disc, left_out: i32, found: &mut Vec<i32>) -> usize {
        match disc.plain() {
            Some(([x, y], _, limit)) => self.find_by(disc, left_out, found, |[other_x, other_y]| {
                (other_x - x).pow(2) + (other_y - y).pow(2) <= limit
            }),
            None => self.find_by(disc, left_out, found, |cell| disc.contains(cell)),
        }
    }

    #[inline(always)]
    fn find_by(
        &self,
        disc: Disc,
        left_out: i32,
        found: &mut Vec<i32>,
        is_near: impl Fn(Cell) -> bool,
    ) -> usize {
        let (first_late, mut count) = (self.members.len() - self.earlier.len(), 0);
        // Each is written whether it counts or not, since a branch on that could not be foreseen.
        let mut offer = |members: &[Member]| {
            if found.len() < count + members.len() {
                found.resize(count + members.len(), 0);
            }
            for member in members {
                found[count] = member.seat as i32;
                count += usize::from(
                    is_near(member.cell.map(i32::from)) & (member.seat != NONE) & (member.number != left_out),
                );
            }
        };
        self.each_run(
            disc,
            #[inline(always)]
            |squares| {
                offer(self.sorted(&squares));
                for mut place in self.latest.get(squares).unwrap_or_default().iter().copied() {
                    while place != NONE {
                        offer(&self.members[place as usize..][..1]);
                        place = self.earlier[place as usize - first_late];
                    }
                }
            },
        );
        count
    }
}
