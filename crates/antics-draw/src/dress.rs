//! Settles a program's looks: what each state inherits, and the defaults for all that is left unsaid.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use antics_compile::program::{self, Program};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::backdrop::Backdrop;
use crate::color::{self, PAPER, Rgb, SLATE, legible_on, mix};
use crate::looks::{Look, Looks, MachineLook, Shape, StateLook, TileLook};
use crate::sprite::{Sheet, Sprite};
use crate::words::printable;

/// A legend has no room for more states than this, and telling them apart takes time.
const MOST_TOLD_APART: usize = 1000;

impl Looks {
    pub fn of(program: &Program) -> Looks {
        let mut warnings = Vec::new();
        let mut dresser = Dresser {
            sprites: cut_sprites(program, &mut warnings),
            background: program.machines[0].states[0].look.color.unwrap_or(PAPER),
            colors_taken: 0,
            letters_taken: program.tiles.iter().flat_map(|tile| tile.glyphs.chars()).collect(),
        };
        let tiles = dresser.tiles(&program.tiles);
        let backdrop =
            program.terrain.as_ref().and_then(|terrain| Backdrop::of(terrain, &tiles, &mut warnings));
        let dark = program.has_grid() && legible_on(tiles[0].look.color) == PAPER;
        // The world goes last, so that the agents on the grid get the best colours.
        let order = (1..program.machines.len()).chain([0]);
        let mut machines: Vec<_> =
            order.map(|index| dresser.machine(index, &program.machines[index], dark)).collect();
        machines.rotate_right(1);
        Looks {
            rate: program.rate.into(),
            background: dresser.background,
            trail: program.trail,
            tiles,
            backdrop,
            machines,
            warnings,
        }
    }
}

/// Every sprite that the program names and its images really hold.
fn cut_sprites(program: &Program, warnings: &mut Vec<String>) -> BTreeMap<program::Sprite, Arc<Sprite>> {
    let states = program.machines.iter().flat_map(|machine| &machine.states).map(|state| &state.look);
    let named: Vec<_> =
        program.tiles.iter().map(|tile| &tile.look).chain(states).filter_map(|look| look.sprite).collect();
    let mut sprites = BTreeMap::new();
    for (index, image) in program.images.iter().enumerate() {
        match Sheet::decode(&image.bytes) {
            Ok(sheet) => {
                let cut = |at: &program::Sprite| {
                    Some((*at, Arc::new(sheet.cut(at.column as usize, at.row as usize)?)))
                };
                sprites.extend(named.iter().filter(|sprite| sprite.image == index).filter_map(cut));
            }
            Err(why) => warnings
                .push(printable(&format!("cannot read {}, so its sprites are left out: {why}", image.name))),
        }
    }
    sprites
}

struct Dresser {
    sprites: BTreeMap<program::Sprite, Arc<Sprite>>,
    background: Rgb,
    colors_taken: usize,
    letters_taken: HashSet<char>,
}

impl Dresser {
    fn sprite(&self, look: &program::Look) -> Option<Arc<Sprite>> {
        self.sprites.get(&look.sprite?).cloned()
    }

    fn tiles(&self, tiles: &[program::Tile]) -> Vec<TileLook> {
        let bare = [program::Tile { glyphs: ".".into(), ..Default::default() }];
        let (mut pale, mut walls) = (0, 0);
        let dress = |(index, tile): (usize, &program::Tile)| {
            let sprite = self.sprite(&tile.look);
            let declared = tile.look.color.or_else(|| sprite.as_ref()?.color());
            let own_glyph = tile.look.glyph.as_deref().and_then(glyph);
            let lettered = own_glyph.is_some() || (index > 0 && !tile.solid && declared.is_none());
            let written = tile.glyphs.chars().next().and_then(|c| glyph(&c.to_string()));
            let glyph =
                own_glyph.or(written).unwrap_or_else(|| if index == 0 { "." } else { "?" }.to_owned());
            let color = declared.unwrap_or_else(|| match tile.solid {
                _ if index == 0 && !tile.solid => self.background,
                // On a text map, a tilde means water by long custom.
                _ if glyph == "~" => color::WATER,
                true => mix(SLATE, PAPER, take(&mut walls, &[0, 70, 130])),
                false => take(&mut pale, &color::TILES),
            });
            let look = Look { color, sprite, glyph, shape: Shape::Full, lettered };
            TileLook { name: printable(&tile.name), solid: tile.solid, look }
        };
        if tiles.is_empty() { &bare } else { tiles }.iter().enumerate().map(dress).collect()
    }

    fn machine(&mut self, index: usize, machine: &program::Machine, dark: bool) -> MachineLook {
        let shape = [Shape::Square, Shape::Disc, Shape::Diamond, Shape::Triangle][index % 4];
        let parents: HashSet<_> = machine.states.iter().filter_map(|state| state.parent).collect();
        let mut names = BTreeMap::new();
        machine.states.iter().for_each(|state| *names.entry(state.name.as_str()).or_insert(0) += 1);
        let mut inherited: Vec<program::Look> = Vec::new();
        let mut states: Vec<StateLook> = Vec::new();
        for (number, state) in machine.states.iter().enumerate() {
            // The world's own colour is the background, and not for its states.
            let mut look = if (index, number) == (0, 0) { <_>::default() } else { state.look.clone() };
            let (mut depth, mut dressed) = (0, false);
            if let Some(parent) = state.parent.map(|parent| parent.index()) {
                (depth, dressed) =
                    (states[parent].depth + 1, states[parent].dressed || look != <_>::default());
                look.color = look.color.or(inherited[parent].color);
                look.sprite = look.sprite.or(inherited[parent].sprite);
                look.glyph = look.glyph.or_else(|| inherited[parent].glyph.clone());
            }
            let leaf = !parents.contains(&program::StateId::new(number));
            let name = printable(if number == 0 { &machine.name } else { &state.name });
            let color = look.color.unwrap_or_else(|| {
                let color = if leaf { take(&mut self.colors_taken, &color::STATES) } else { SLATE };
                if dark { mix(color, PAPER, 70) } else { color }
            });
            let own_glyph = look.glyph.as_deref().and_then(glyph);
            let lettered = own_glyph.is_some();
            let glyph = own_glyph.unwrap_or_else(|| if leaf { self.initial(&name) } else { ' ' }.to_string());
            let settled = Look { color, sprite: self.sprite(&look), glyph, shape, lettered };
            let is_alone = names[state.name.as_str()] == 1 || machine.states.len() > MOST_TOLD_APART;
            let label = if is_alone {
                name.clone()
            } else {
                printable(&machine.short_name(program::StateId::new(number)))
            };
            states.push(StateLook { name, label, depth, leaf, dressed, masked: false, look: settled });
            inherited.push(look);
        }
        mask(machine, &mut states);
        MachineLook { name: printable(&machine.name), states, regions: most_leaves(machine) }
    }

    /// The first letter of `name` that stands for nothing else yet. It is narrow, so that it fits any zoom.
    fn initial(&mut self, name: &str) -> char {
        let own = name.chars().filter(|c| c.is_alphanumeric() && c.width() == Some(1));
        own.chain('A'..='Z').chain('a'..='z').find(|&c| self.letters_taken.insert(c)).unwrap_or('@')
    }
}

fn most_leaves(machine: &program::Machine) -> usize {
    let mut most = vec![1; machine.states.len()];
    for (index, state) in machine.states.iter().enumerate().rev() {
        let inner = state.children.iter().map(|child| most[child.index()]);
        most[index] = if state.parallel { inner.sum() } else { inner.max().unwrap_or(0) }.max(1);
    }
    most[0]
}

/// Marks the states that no agent is ever drawn as.
fn mask(machine: &program::Machine, looks: &mut [StateLook]) {
    // Whether one of the active leaves within it is always dressed.
    let mut is_sure = vec![false; looks.len()];
    for (index, state) in machine.states.iter().enumerate().rev() {
        let mut inner = state.children.iter().map(|child| is_sure[child.index()]);
        is_sure[index] = match state.parallel {
            _ if looks[index].leaf => looks[index].dressed,
            true => inner.any(|is_sure| is_sure),
            false => inner.all(|is_sure| is_sure),
        };
    }
    // Whether a leaf within it loses if it is not dressed, and if it is.
    let mut loses = vec![[false; 2]; looks.len()];
    for (index, state) in machine.states.iter().enumerate() {
        let first_sure = state.children.iter().position(|child| is_sure[child.index()]);
        for (nth, child) in state.children.iter().enumerate() {
            let beside = [nth > 0 || first_sure.is_some(), first_sure.is_some_and(|first| first < nth)];
            loses[child.index()] = [0, 1].map(|kind| loses[index][kind] || (state.parallel && beside[kind]));
        }
        looks[index].masked = loses[index][usize::from(looks[index].dressed)];
    }
}

/// The next of `all`, which start over when they run out.
fn take<T: Copy>(taken: &mut usize, all: &[T]) -> T {
    *taken += 1;
    all[(*taken - 1) % all.len()]
}

/// `text` as a glyph, if it fits a cell of the terminal.
fn glyph(text: &str) -> Option<String> {
    Some(printable(text)).filter(|text| matches!(text.width(), 1 | 2))
}
