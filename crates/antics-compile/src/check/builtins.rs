//! The functions that every model has.

use antics_syntax::{Kind, Node};

use super::effects::{Common, Effect};
use super::names::{Global, dotted};
use super::types::{fits, is_number};
use super::{Checker, expr};
use crate::program::{FloatOp, MachineId, StateId, Type};
use crate::typed::{Builtin, Expr, ExprKind, Owner};
use crate::{Lint, Span};

/// Each function, and how it is called.
pub(super) const FUNCTIONS: [(&str, &str); 48] = [
    ("abs", "abs(number)"),
    ("sign", "sign(number)"),
    ("min", "min(a, b)"),
    ("max", "max(a, b)"),
    ("clamp", "clamp(number, low, high)"),
    ("lerp", "lerp(from, to, share)"),
    ("floor", "floor(number)"),
    ("ceil", "ceil(number)"),
    ("round", "round(number)"),
    ("sqrt", "sqrt(number)"),
    ("pow", "pow(base, exponent)"),
    ("exp", "exp(number)"),
    ("log", "log(number)"),
    ("sin", "sin(radians)"),
    ("cos", "cos(radians)"),
    ("tan", "tan(radians)"),
    ("asin", "asin(number)"),
    ("acos", "acos(number)"),
    ("atan", "atan(number)"),
    ("atan2", "atan2(y, x)"),
    ("length", "length(vector)"),
    ("normalize", "normalize(vector)"),
    ("dot", "dot(vector, vector)"),
    ("distance", "distance(cell, cell)"),
    ("int", "int(number)"),
    ("float", "float(number)"),
    ("cell", "cell(x, y)"),
    ("vec2", "vec2(x, y)"),
    ("vec3", "vec3(x, y, z)"),
    ("handle", "handle(int)"),
    ("len", "len(list)"),
    ("count", "count(Kind), count(Kind.State) or count(tile)"),
    ("entries", "entries(Kind.State) or entries(world.State)"),
    ("since", "since(State)"),
    ("random", "random(low..high)"),
    ("chance", "chance(0.25)"),
    ("print", "print(value)"),
    ("tile_at", "tile_at(cell)"),
    ("open", "open(cell)"),
    ("step", "step(offset)"),
    ("place", "place(tile, over)"),
    ("border", "border(tile)"),
    ("at", "at(cell, Kind)"),
    ("within", "within(radius, Kind)"),
    ("sees", "sees(cell)"),
    ("path_cost", "path_cost(cell, cell)"),
    ("walk_to", "walk_to(cell)"),
    ("marks", "marks(\"name\")"),
];

/// The operation of a function on floats, and how many it takes.
fn maths(name: &str) -> Option<(FloatOp, usize)> {
    Some(match name {
        "floor" => (FloatOp::Floor, 1),
        "ceil" => (FloatOp::Ceil, 1),
        "round" => (FloatOp::Round, 1),
        "sqrt" => (FloatOp::Sqrt, 1),
        "exp" => (FloatOp::Exp, 1),
        "log" => (FloatOp::Log, 1),
        "sin" => (FloatOp::Sin, 1),
        "cos" => (FloatOp::Cos, 1),
        "tan" => (FloatOp::Tan, 1),
        "asin" => (FloatOp::Asin, 1),
        "acos" => (FloatOp::Acos, 1),
        "atan" => (FloatOp::Atan, 1),
        "pow" => (FloatOp::Pow, 2),
        "atan2" => (FloatOp::Atan2, 2),
        _ => return None,
    })
}

fn convert(value: Expr, ty: Type) -> Expr {
    let span = value.span;
    expr(ExprKind::Convert(Box::new(value)), ty, span)
}

impl Checker<'_> {
    pub(super) fn built_in(&mut self, name: &str, usage: &str, arguments: &[Node], span: Span) -> Expr {
        let usage = format!("write `{usage}`");
        let is_grid = matches!(name, "tile_at" | "open" | "step" | "place" | "border");
        if arguments.iter().any(|argument| argument.kind() == Kind::Error) {
            return self.unknown(span);
        }
        if is_grid && !self.needs_grid(&format!("`{name}`"), span) {
            return self.unknown(span);
        }
        if let Some(sense) = self.sense(name, arguments, span) {
            return sense;
        }
        let call = match (name, arguments) {
            ("marks", _) => Some(self.marks(arguments, span)),
            ("random", &[range]) => self.range(range).map(|range| {
                self.does([Effect::Draws], span);
                let ty = range.low.ty.clone();
                expr(ExprKind::Random(range), ty, span)
            }),
            ("random", _) => None,
            ("entries" | "since", &[path]) => {
                dotted(path).and_then(|path| self.state_function(name, &path, span))
            }
            _ if is_grid => self.grid_function(name, arguments, span),
            _ => {
                let mut values: Vec<Expr> = arguments.iter().map(|&argument| self.value(argument)).collect();
                if name == "distance" && self.has_grid {
                    values = values.into_iter().map(|value| self.place_of(value)).collect();
                }
                if values.iter().any(|value| value.ty == Type::Unknown) {
                    return self.unknown(span);
                }
                if let Some(optional) =
                    values.iter().find(|value| matches!(value.ty, Type::Optional(_)) && name != "print")
                {
                    return self.may_be_none(optional.span);
                }
                let given =
                    values.iter().map(|value| self.describe(&value.ty)).collect::<Vec<_>>().join(" and ");
                let call = self.function_of_values(name, values, span);
                if call.is_none() && !arguments.is_empty() {
                    return self.error(span, format!("`{name}` cannot take {given}"), usage);
                }
                call
            }
        };
        match call {
            Some(call) => Expr { span, ..call },
            None => self.error(span, format!("these are not the arguments that `{name}` takes"), usage),
        }
    }

    fn state_function(&mut self, name: &str, path: &[Node], span: Span) -> Option<Expr> {
        let (machine, path) = match self.global_named(path[0]) {
            _ if name == "since" => (self.code.home?.0, path),
            Some(Global::Machine(machine)) => {
                self.mention_global(path[0]);
                (machine, &path[1..])
            }
            _ if path[0].text() == "world" => (MachineId::WORLD, &path[1..]),
            _ => return None,
        };
        let state = if path.is_empty() { Some(StateId::ROOT) } else { self.state_named(machine, path) };
        self.does([Effect::Reads], span);
        Some(match state {
            None => self.unknown(span),
            Some(state) if name == "entries" => expr(ExprKind::Entries(machine, state), Type::Int, span),
            Some(state) => {
                self.body((machine, state)).times_exit = true;
                expr(ExprKind::Since(state), Type::Duration, span)
            }
        })
    }

    fn grid_function(&mut self, name: &str, arguments: &[Node], span: Span) -> Option<Expr> {
        let (builtin, takes, gives) = match name {
            "tile_at" => (Builtin::TileAt, vec![Type::Cell], Type::Tile),
            "open" => (Builtin::Open, vec![Type::Cell], Type::Bool),
            "step" => (Builtin::Step, vec![Type::optional(Type::Cell)], Type::Nothing),
            "place" => (Builtin::Place, vec![Type::Tile, Type::Tile], Type::Cell),
            _ => (Builtin::Border, vec![Type::Tile], Type::Nothing),
        };
        if arguments.len() != takes.len() {
            return None;
        }
        let values = arguments.iter().zip(&takes).map(|(&argument, ty)| self.typed(argument, ty)).collect();
        match builtin {
            Builtin::TileAt => self.reads(Common::Tiles, span),
            Builtin::Open => self.does([Effect::Reads], span),
            Builtin::Step => self.moves("`step`", Effect::Steps, span),
            _ => {
                self.code.effects.written.insert(Common::Tiles);
                self.does(
                    (builtin == Builtin::Place)
                        .then_some(Effect::Places)
                        .into_iter()
                        .chain([Effect::Shares, Effect::Draws]),
                    span,
                );
            }
        }
        Some(expr(ExprKind::Builtin(builtin, values), gives, span))
    }

    /// The code at `span` moves its agent.
    pub(super) fn moves(&mut self, what: &str, how: Effect, span: Span) {
        if let Some(machine) = self.needs_place(what, span) {
            self.does([if self.chart(machine).solid { Effect::Shares } else { Effect::Writes }, how], span);
        }
    }

    /// An agent's cell, or any other value as it is.
    pub(super) fn place_of(&mut self, value: Expr) -> Expr {
        let (Type::Agent(_), span) = (&value.ty, value.span) else { return value };
        self.does([Effect::Locates], span);
        let owner = if let ExprKind::This = value.kind { Owner::This } else { Owner::Other(Box::new(value)) };
        expr(ExprKind::Pos(owner), Type::Cell, span)
    }

    /// All the values as `ty`, if they fit it.
    fn all_as(&mut self, values: Vec<Expr>, ty: &Type) -> Option<Vec<Expr>> {
        values
            .iter()
            .all(|value| fits(&value.ty, ty))
            .then(|| values.into_iter().map(|v| self.coerce(v, ty)).collect())
    }

    fn function_of_values(&mut self, name: &str, mut values: Vec<Expr>, span: Span) -> Option<Expr> {
        let call = |builtin, values, ty| expr(ExprKind::Builtin(builtin, values), ty, span);
        let count = values.len();
        if name == "print" {
            let space = || expr(ExprKind::Characters(" ".into()), Type::Text, span);
            let parts = values.into_iter().flat_map(|value| [space(), value]).skip(1).collect();
            self.does([Effect::Prints], span);
            return Some(call(
                Builtin::Print,
                vec![expr(ExprKind::Text(parts), Type::Text, span)],
                Type::Nothing,
            ));
        }
        let first = values.first()?.ty.clone();
        if let (Some((op @ (FloatOp::Floor | FloatOp::Ceil | FloatOp::Round), _)), Type::Vec2, 1) =
            (maths(name), &first, count)
        {
            return Some(convert(call(Builtin::Maths(op), values, Type::Vec2), Type::Cell));
        }
        if let Some((op, _)) = maths(name).filter(|(_, takes)| *takes == count) {
            let result = call(Builtin::Maths(op), self.all_as(values, &Type::Float)?, Type::Float);
            let is_whole = matches!(op, FloatOp::Floor | FloatOp::Ceil | FloatOp::Round);
            return Some(if is_whole { convert(result, Type::Int) } else { result });
        }
        let share = if name == "lerp" && count == 3 { values.pop() } else { None };
        let common = values.iter().try_fold(Type::Never, |ty, value| super::types::join(&ty, &value.ty));
        let common = common.unwrap_or(Type::Nothing);
        let is_vector = matches!(common, Type::Cell | Type::Vec2 | Type::Vec3);
        let is_measure = is_vector || is_number(&common) || common == Type::Duration;
        let in_floats = match common {
            Type::Int => Type::Float,
            Type::Cell => Type::Vec2,
            _ => common.clone(),
        };
        Some(match (name, count, &first) {
            ("abs", 1, _) if is_measure => call(Builtin::Abs, values, common),
            ("sign", 1, Type::Duration) => call(Builtin::Sign, values, Type::Int),
            ("sign", 1, _) if is_measure => call(Builtin::Sign, values, common),
            ("min", 2.., _) if is_measure => call(Builtin::Min, self.all_as(values, &common)?, common),
            ("max", 2.., _) if is_measure => call(Builtin::Max, self.all_as(values, &common)?, common),
            ("clamp", 3, _) if is_measure => call(Builtin::Clamp, self.all_as(values, &common)?, common),
            ("lerp", 3, _) if is_measure => {
                let values = self
                    .all_as(values, &in_floats)?
                    .into_iter()
                    .chain(self.all_as(vec![share?], &Type::Float)?);
                call(Builtin::Lerp, values.collect(), in_floats)
            }
            ("length", 1, _) if is_vector => {
                call(Builtin::Length, self.all_as(values, &in_floats)?, Type::Float)
            }
            ("normalize", 1, _) if is_vector => {
                call(Builtin::Normalize, self.all_as(values, &in_floats)?, in_floats)
            }
            ("dot", 2, _) if is_vector => call(Builtin::Dot, self.all_as(values, &in_floats)?, Type::Float),
            ("distance", 2, _) if is_vector => {
                self.does((self.wraps && common == Type::Cell).then_some(Effect::Reads), span);
                call(Builtin::Distance, self.all_as(values, &common)?, Type::Float)
            }
            ("int", 1, Type::Int | Type::Float | Type::Bool | Type::Duration) => {
                convert(values.pop()?, Type::Int)
            }
            ("float", 1, Type::Int | Type::Float) => convert(values.pop()?, Type::Float),
            ("cell", 1, Type::Cell | Type::Vec2) => convert(values.pop()?, Type::Cell),
            ("vec2", 1, Type::Cell | Type::Vec2) => convert(values.pop()?, Type::Vec2),
            ("cell", 2, _) => {
                let parts = values.into_iter().map(|value| self.coerce(value, &Type::Int));
                expr(ExprKind::Tuple(parts.collect()), Type::Cell, span)
            }
            ("handle", 1, Type::Int) => {
                values.push(expr(ExprKind::Int(0), Type::Int, span));
                expr(ExprKind::Tuple(values), Type::Handle, span)
            }
            ("vec2", 2, _) => expr(ExprKind::Tuple(self.all_as(values, &Type::Float)?), Type::Vec2, span),
            ("vec3", 3, _) => expr(ExprKind::Tuple(self.all_as(values, &Type::Float)?), Type::Vec3, span),
            ("len", 1, Type::List(_) | Type::Text) | ("count", 1, Type::List(_)) => {
                call(Builtin::Len, values, Type::Int)
            }
            ("count", 1, Type::Tile) => {
                self.reads(Common::Tiles, span);
                call(Builtin::CountTiles, values, Type::Int)
            }
            ("chance", 1, _) => {
                if let ExprKind::Int(percent @ 2..) = values[0].kind {
                    let hint = format!(
                        "a chance is from 0 to 1: for {percent}%, write `chance({})`",
                        f64::from(percent) / 100.0
                    );
                    self.diagnostics.push(Lint::CertainChance.at(span, "this is always true", hint));
                }
                self.does([Effect::Draws], span);
                call(Builtin::Chance, self.all_as(values, &Type::Float)?, Type::Bool)
            }
            _ => return None,
        })
    }
}
