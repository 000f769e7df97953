//! What a world says of its grid: its size, moves, tiles' costs and fields; and the keys that set inputs.

use antics_syntax::{Kind, Node};

use super::effects::Setting;
use super::names::{Global, dotted};
use super::offers::Among;
use super::{Checker, Context};
use crate::program::{Keys, Look, Plane, PlaneId, Type};
use crate::typed::Size;

const COSTS: std::ops::RangeInclusive<f64> = 0.001..=1000.0;

impl Checker<'_> {
    pub(super) fn size(&mut self, node: Node) {
        let ([width, height], _) = self.within(Context::new(None, Setting::Fixed("the grid's size")), |c| {
            [0, 1].map(|index| c.typed(node.nth(index), &Type::Int))
        });
        self.model.size = Some(Size { width, height, wrap: self.wraps });
    }

    pub(super) fn moves_line(&mut self, node: Node) {
        let count = node.nth(0);
        self.model.moves_straight = count.text() == "4";
        if self.needs_grid("`moves`", node.span()) && !matches!(count.text(), "4" | "8") {
            self.error(count.span(), "a walk moves to 4 neighbours, or to 8", "write `moves 4`");
        }
    }

    pub(super) fn tile_cost(&mut self, tile: Node) -> f64 {
        let Some(cost) = tile.part(Kind::Cost) else { return 1.0 };
        cost.text().replace('_', "").parse().ok().filter(|cost| COSTS.contains(cost)).unwrap_or_else(|| {
            let message =
                format!("a tile's cost is a plain number from {} to {}", COSTS.start(), COSTS.end());
            self.error(cost.span(), message, "write `cost 3`; what cannot be walked on is `solid`");
            1.0
        })
    }

    pub(super) fn declare_plane(&mut self, node: Node) {
        let (name, stated) = (node.nth(0), node.find(Kind::Type));
        self.needs_grid("a field", name.span());
        self.global(name, Global::Plane(PlaneId::new(self.model.planes.len())));
        let ty = match stated.map_or("float", Node::text) {
            "float" => Type::Float,
            "int" => Type::Int,
            "bool" => Type::Bool,
            "duration" => Type::Duration,
            _ => {
                self.error(
                    stated.unwrap_or(name).span(),
                    "a field holds a float, int, bool or duration",
                    "use several fields",
                )
                .ty
            }
        };
        stated.iter().for_each(|stated| self.note_type(stated.nth(0), &ty));
        self.note_type(name, &ty);
        let mut look = Look::default();
        node.all(Kind::Look).for_each(|line| self.look(line, &mut look, false));
        self.model.planes.push((Plane { name: name.name().into(), ty, color: look.color }, [None, None]));
    }

    pub(super) fn plane_rates(&mut self, node: Node) {
        let Some((id, ty)) = self.plane_named(node.nth(0)) else { return };
        let context = Context::new(None, Setting::Fixed("a field's spread or fade"));
        let rate = |c: &mut Self, rate: Node| match ty {
            Type::Float | Type::Unknown => c.typed(rate, &Type::Float),
            _ => c.error(
                rate.span(),
                "only a field of floats spreads or fades",
                "remove its type, or change it in the world's `tick`",
            ),
        };
        let rates =
            |c: &mut Self| [Kind::Spread, Kind::Fade].map(|kind| node.part(kind).map(|part| rate(c, part)));
        self.model.planes[id.index()].1 = self.within(context, rates).0;
    }

    /// The field that `scent` or `world.scent` means, and the type of its values.
    pub(super) fn plane_named(&self, node: Node) -> Option<(PlaneId, Type)> {
        let global = match dotted(node)?[..] {
            [name] => self.global_named(name)?,
            [world, name] if world.text() == "world" => self.globals.get(&*name.name())?.0,
            _ => return None,
        };
        if let Global::Plane(id) = global {
            let name = if node.kind() == Kind::Field { node.nth(1) } else { node };
            self.mention_global(name);
            self.note_type(name, &self.model.planes[id.index()].0.ty);
            Some((id, self.model.planes[id.index()].0.ty.clone()))
        } else {
            None
        }
    }

    /// `input move: cell from keys.arrows`.
    pub(super) fn keys(&mut self, input: Node, node: Node) {
        let names = dotted(node).unwrap_or_default();
        names
            .iter()
            .skip(1)
            .for_each(|key| self.offer(*key, Among::Words(&["arrows", "wasd", "space", "enter"])));
        let keys = match names.iter().map(|name| name.text()).collect::<Vec<_>>()[..] {
            ["keys", "arrows"] => Keys::Arrows,
            ["keys", "wasd"] => Keys::Wasd,
            ["keys", "space"] => Keys::One(' '),
            ["keys", "enter"] => Keys::One('\n'),
            ["keys", key] if let &[letter @ (b'a'..=b'p' | b'r'..=b'z')] = key.as_bytes() => {
                Keys::One(letter.into())
            }
            _ => {
                let hint = "write `keys.arrows`, `keys.wasd`, `keys.space`, `keys.enter`, or a letter but q: `keys.e`";
                return drop(self.error(node.span(), "there are no such keys", hint));
            }
        };
        let Some(id) = self.visible_variable(&input.name()) else { return };
        match (keys, self.type_of(id, input.span())) {
            (Keys::One(_), Type::Bool) | (Keys::Arrows | Keys::Wasd, Type::Cell | Type::Vec2) => {
                self.model.keys.push((id, keys))
            }
            (_, Type::Unknown) => {}
            (_, ty) => {
                let message = format!("these keys cannot set {}", self.describe(&ty));
                self.error(
                    node.span(),
                    message,
                    "one key gives a `bool`; the arrows or wasd give a `cell` or `vec2`",
                );
            }
        }
    }
}
