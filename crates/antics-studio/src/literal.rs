//! Reads a value as it is typed in a model, or as the studio shows it. The engine checks it against its type.

use antics_compile::Program;
use antics_compile::program::Type;
use antics_engine::Value;

const DEEPEST: usize = 32;

/// The error is a cause.
pub fn parse(text: &str) -> Result<Value, String> {
    let is_bare_list = parts(text).len() > 1;
    value(&if is_bare_list { format!("[{text}]") } else { text.trim().into() }, 0)
        .ok_or_else(|| format!("`{}` is not a value; try one such as `[(1, 2), (3, 4)]`", text.trim()))
}

/// The parts of a text between the commas that no bracket or quote holds.
fn parts(text: &str) -> Vec<&str> {
    let (mut depth, mut is_quoted) = (0, false);
    let parts = text.split(|letter| {
        is_quoted ^= letter == '"';
        depth +=
            if is_quoted { 0 } else { i32::from("([".contains(letter)) - i32::from(")]".contains(letter)) };
        matches!(letter, ',' | '、') && depth == 0 && !is_quoted
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

fn value(text: &str, depth: usize) -> Option<Value> {
    let inner = |text: &str| (depth < DEEPEST).then(|| value(text.trim(), depth + 1))?;
    let list = |text: &str| parts(text).into_iter().map(inner).collect::<Option<_>>().map(Value::List);
    if let Some(quoted) = text.strip_prefix('"') {
        return Some(Value::Text(quoted.strip_suffix('"')?.into()));
    }
    if let Some(items) = text.strip_prefix('[') {
        return list(items.strip_suffix(']')?);
    }
    if let Some((name, rest)) = text.split_once('(') {
        let rest = rest.strip_suffix(')')?;
        let field = |part: &str| {
            part.split_once(':').and_then(|(name, text)| Some((name.trim().into(), inner(text)?)))
        };
        return match name.trim() {
            "" | "cell" | "vec2" | "vec3" => list(rest),
            "handle" => rest.trim().parse().ok().map(Value::Handle),
            name => parts(rest)
                .into_iter()
                .map(field)
                .collect::<Option<_>>()
                .map(|it| Value::Record(name.into(), it)),
        };
    }
    let number = text.replace('_', "");
    Some(match text {
        "" => return None,
        "none" => Value::None,
        "true" | "false" => Value::Bool(text == "true"),
        _ if let Ok(int) = number.parse() => Value::Int(int),
        _ if let Some(float) = number.parse().ok().filter(|float: &f64| float.is_finite()) => {
            Value::Float(float)
        }
        // The engine takes text for a duration, a variant, a tile or an agent.
        _ => Value::Text(text.into()),
    })
}

/// What an argument starts as.
pub fn blank(ty: &Type, program: &Program) -> Value {
    match ty {
        Type::Bool => Value::Bool(false),
        Type::Int => Value::Int(0),
        Type::Float => Value::Float(0.0),
        Type::Duration => Value::Duration(0),
        Type::Cell => Value::Cell([0; 2]),
        Type::Vec2 => Value::Vec2([0.0; 2]),
        Type::Vec3 => Value::Vec3([0.0; 3]),
        Type::Text => Value::Text(String::new()),
        Type::Handle => Value::Handle(0),
        Type::List(_) => Value::List(Vec::new()),
        Type::Enum(_) | Type::Tile => {
            Value::Name(program.names(ty).first().copied().unwrap_or_default().into())
        }
        Type::Agent(machine) => Value::Name(format!("{}#0", program.machine(*machine).name)),
        Type::Record(record) => {
            let fields = record.fields.iter().map(|field| (field.name.clone(), blank(&field.ty, program)));
            Value::Record(record.name.clone(), fields.collect())
        }
        _ => Value::None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_shown_can_be_typed_again() {
        let pair = |x, y| Value::List(vec![Value::Float(x), Value::Int(y)]);
        assert_eq!(parse(" [vec2(1.5, 2), (-3.0,4),] "), Ok(Value::List(vec![pair(1.5, 2), pair(-3.0, 4)])));
        let fields = vec![("name".into(), Value::Text("a, (b".into())), ("by".into(), Value::None)];
        let record = Value::Record("Order".into(), fields);
        assert_eq!(parse(&record.to_string()), Ok(record));
        assert_eq!(parse("Ant#3"), Ok(Value::Text("Ant#3".into())));
        assert_eq!(parse("1.5, 2"), Ok(pair(1.5, 2)));
        for wrong in
            ["", "[1, 2", "\"open", "Order(1)", &"[".repeat(9999), &("[".repeat(999) + &"]".repeat(999))]
        {
            assert!(parse(wrong).is_err(), "{wrong}");
        }
    }
}
