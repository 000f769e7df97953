//! A world's `map`: which tile each cell starts as, and the cells that its objects mark.

use antics_syntax::{Kind, Node};

use super::{Checker, expr};
use crate::Span;
use crate::program::{MachineId, StateId, Terrain, Type};
use crate::typed::{Expr, ExprKind, Size};

impl Checker<'_> {
    /// It runs once all is declared, and before any code is checked.
    pub(super) fn terrain(&mut self) {
        let members = |kind| {
            self.members
                .iter()
                .filter(move |(home, node)| *home == (MachineId::WORLD, StateId::ROOT) && node.kind() == kind)
        };
        let tiles: Vec<Node> = members(Kind::Tile).map(|(_, node)| *node).collect();
        let Some(&(_, node)) = members(Kind::Map).next().filter(|(_, node)| !node.holds(Kind::Error)) else {
            return;
        };
        let glyphs: Vec<String> = tiles
            .iter()
            .map(|tile| tile.find(Kind::Text).and_then(|text| self.plain_text(text)).unwrap_or_default())
            .collect();
        let Some((size, tiles)) = self.drawn(node.nth(0), &glyphs) else { return };
        let [width, height] = size.map(|side| expr(ExprKind::Int(side), Type::Int, node.keyword().span()));
        self.model.size = Some(Size { width, height, wrap: self.wraps });
        self.model.terrain = Some(Terrain { size, tiles, map: Default::default() });
    }

    fn drawn(&mut self, text: Node, glyphs: &[String]) -> Option<([i32; 2], Vec<u8>)> {
        let rows: Vec<&str> =
            text.text().trim_matches('"').lines().map(str::trim).filter(|row| !row.is_empty()).collect();
        let width = rows.first().map_or(0, |row| row.chars().count());
        let tile = |glyph: char| glyphs.iter().position(|own| own.contains(glyph)).map(|index| index as u8);
        let tiles: Option<Vec<u8>> = rows.iter().flat_map(|row| row.chars()).map(tile).collect();
        let tiles = tiles
            .filter(|_| text.kind() == Kind::LongText && rows.iter().all(|row| row.chars().count() == width));
        if tiles.is_none() {
            self.error(
                text.span(),
                "this map cannot be read",
                "draw rows of one length, in the glyphs of the tiles",
            );
        }
        Some(([width as i32, rows.len() as i32], tiles?))
    }

    /// `marks("name")`.
    pub(super) fn marks(&mut self, _: &[Node], span: Span) -> Expr {
        self.error(span, "this map has no objects", "`marks` lists those of a map from an editor")
    }
}
