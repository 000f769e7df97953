//! The caption under a picture: states and their counts, tiles, metrics and the tick.
//! Its layout depends on the program alone, so that nothing in it moves during a GIF.

use unicode_width::UnicodeWidthStr;

use crate::canvas::Canvas;
use crate::color::{FAINT_INK, INK, PAPER, RULE};
use crate::font::Font;
use crate::looks::{Look, Shape};
use crate::paint::paint_tile;
use crate::scene::Scene;
use crate::stamp::Stamp;
use crate::words::{compact, grouped};

const MARGIN: usize = 14;
const LINE: usize = 26;
const ICON: usize = 16;
const GAP: usize = 8;
const LONGEST_NAME: usize = 200;
/// In characters.
const MOST_ROOM: usize = 40;

struct Item<'a> {
    icon: Option<&'a Look>,
    name: String,
    value: String,
    /// How many characters are kept free for the value.
    room: usize,
}

impl<'a> Item<'a> {
    fn new(icon: Option<&'a Look>, name: &str, value: String, room: usize) -> Item<'a> {
        Item { icon, name: Font::Plain.fit(name, LONGEST_NAME), value, room }
    }

    fn value_width(&self) -> usize {
        self.room * Font::Bold.width("0")
    }

    fn width(&self) -> usize {
        self.icon.map_or(0, |_| ICON + GAP) + Font::Plain.width(&self.name) + self.value_width() + 2 * GAP
    }
}

/// The whole caption, for under a grid.
pub(crate) fn legend(scene: &Scene, width: usize) -> Canvas {
    // A map's art hides the colours of its tiles, so a key to those would mislead.
    let tiles = scene
        .looks
        .tiles
        .iter()
        .skip(1)
        .filter(|tile| scene.looks.backdrop.is_none() || tile.look.sprite.is_some());
    let tiles = tiles.map(|tile| Item::new(Some(&tile.look), &tile.name, String::new(), 1)).collect();
    let mut lines = flow(states(scene), width, 6);
    lines.extend(flow(tiles, width, 2));
    draw(scene, lines, width)
}

/// The metrics and the tick alone, for under bands.
pub(crate) fn figures(scene: &Scene, width: usize) -> Canvas {
    draw(scene, Vec::new(), width)
}

fn states(scene: &Scene) -> Vec<Item<'_>> {
    let several = scene.looks.machines.len() > 2;
    let mut items = Vec::new();
    for (index, machine) in scene.looks.listed() {
        let leaves = machine.states.iter().zip(&scene.machines[index].counts).filter(|(state, _)| state.leaf);
        if index == 0 {
            // There is one world, and it is nowhere on the grid, so it needs neither counts nor icons.
            let longest = leaves.clone().map(|(state, _)| state.label.width()).max().unwrap_or(0);
            let active: Vec<_> =
                leaves.filter(|(_, count)| **count > 0).map(|(state, _)| &*state.label).collect();
            let room = (machine.regions * (longest + 2)).min(MOST_ROOM);
            items.push(Item::new(None, &machine.name, active.join(", "), room));
            continue;
        }
        items.extend(leaves.map(|(state, &count)| {
            let name = match state.depth {
                0 => machine.name.clone(),
                _ if several => format!("{}.{}", machine.name, state.label),
                _ => state.label.clone(),
            };
            Item::new((!state.masked).then_some(&state.look), &name, compact(count), 6)
        }));
    }
    items
}

/// Breaks items into at most `most` lines, the last of which tells how many were left out.
fn flow(items: Vec<Item>, width: usize, most: usize) -> Vec<Vec<Item>> {
    let mut lines: Vec<Vec<Item>> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.iter().map(Item::width).sum::<usize>() + item.width() + MARGIN <= width => {
                line.push(item)
            }
            _ => lines.push(vec![item]),
        }
    }
    if lines.len() > most {
        let left_out: usize = lines.drain(most - 1..).map(|line| line.len()).sum();
        lines.push(vec![Item::new(None, &format!("and {left_out} more"), String::new(), 0)]);
    }
    lines
}

fn draw<'a>(scene: &'a Scene, mut lines: Vec<Vec<Item<'a>>>, width: usize) -> Canvas {
    let tick = Item::new(None, "tick", grouped(scene.tick), 11);
    let metrics = scene.metrics.iter().map(|(name, value)| Item::new(None, name, value.clone(), 9));
    lines.extend(flow([tick].into_iter().chain(metrics).collect(), width, 4));

    let mut canvas = Canvas::new(width, lines.len() * LINE + MARGIN, PAPER);
    canvas.fill(0, 0, width, 1, RULE);
    let ground = paint_tile(&scene.looks, 0, ICON);
    for (row, line) in lines.iter().enumerate() {
        let (mut left, top) = (MARGIN, MARGIN / 2 + row * LINE + 3);
        for item in line {
            let mut x = left;
            if let Some(look) = item.icon {
                // Plain shapes were chosen to show on the ground, which may be dark.
                if look.sprite.is_none() && look.shape != Shape::Full {
                    canvas.paste(x, top + 2, &ground);
                }
                Stamp::new(look, ICON).press(&mut canvas, x, top + 2);
                x += ICON + GAP;
            }
            x = Font::Plain.write(&mut canvas, x, top, &item.name, FAINT_INK) + GAP;
            Font::Bold.write(&mut canvas, x, top, &Font::Bold.fit(&item.value, item.value_width()), INK);
            left += item.width();
        }
    }
    canvas
}
