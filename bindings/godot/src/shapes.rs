//! What describes a model, as dictionaries. Their keys are those of the web's objects.

use antics::{Declaration, Look};
use godot::prelude::*;

use crate::output::Note;
use crate::value::{record, texts};

pub fn look(look: &Look) -> VarDictionary {
    let color = look.color().map(|[red, green, blue]| Color::from_rgba8(red, green, blue, 255).to_variant());
    let sprite = look.sprite().map(|(file, part)| {
        let [left, top, width, height] = part.map(|it| it as i32);
        let rect = Rect2i::from_components(left, top, width, height);
        record([("file", file.to_variant()), ("rect", rect.to_variant())]).to_variant()
    });
    record([
        ("name", look.name().to_variant()),
        ("color", color.unwrap_or_default()),
        ("sprite", sprite.unwrap_or_default()),
    ])
}

pub fn declaration(declared: &Declaration) -> VarDictionary {
    let range = declared.range().map(|range| varray![*range.start(), *range.end()].to_variant());
    record([
        ("name", declared.name().to_variant()),
        ("type", declared.type_name().to_variant()),
        ("choices", texts(declared.choices()).to_variant()),
        ("range", range.unwrap_or_default()),
    ])
}

pub fn message(note: &Note) -> VarDictionary {
    record([
        ("text", note.text.to_variant()),
        ("hint", note.hint.to_variant()),
        ("file", note.file.to_variant()),
        ("line", (note.line as i64).to_variant()),
        ("column", (note.column as i64).to_variant()),
    ])
}
