//! Controls for a model's values.

use antics_compile::Program;
use antics_compile::program::{Field, Type};
use antics_draw::words::printable;
use antics_engine::Value;
use eframe::egui::{Checkbox, ComboBox, DragValue, Id, Key, TextEdit, Ui};

use crate::desk::Desk;
use crate::literal;

/// A longer value is shown in part, and cannot be edited.
const LONGEST: usize = 2000;

/// As it would be typed.
pub fn written(value: &Value) -> String {
    let text = if let Value::Text(text) = value { format!("\"{text}\"") } else { value.to_string() };
    printable(&text.chars().take(LONGEST).collect::<String>())
}

/// A field that shows `shown` until it is typed in. Gives what was typed, once it is left or Enter is pressed.
pub fn line(ui: &mut Ui, id: Id, name: &str, shown: &str) -> Option<String> {
    let mut text = ui.data(|data| data.get_temp(id.with("typed"))).unwrap_or_else(|| shown.to_owned());
    let width = ui.available_width().clamp(60.0, 130.0);
    let field = ui.add(TextEdit::singleline(&mut text).id(id).desired_width(width)).accessible_name(name);
    if field.changed() {
        ui.data_mut(|data| data.insert_temp(id.with("typed"), text));
    }
    let typed =
        (!field.has_focus()).then(|| ui.data_mut(|data| data.remove_temp::<String>(id.with("typed"))))?;
    typed.filter(|typed| typed != shown && !ui.input(|input| input.key_pressed(Key::Escape)))
}

/// Gives the value that it has just been changed to.
pub fn edit(
    ui: &mut Ui,
    field: (&str, &Type),
    value: &Value,
    program: &Program,
    desk: &mut Desk,
) -> Option<Value> {
    let (name, ty, mut value) = (field.0, field.1, value.clone());
    let id = ui.make_persistent_id(name);
    let number = |ui: &mut Ui, drag: DragValue| {
        ui.add(drag.update_while_editing(false)).accessible_name(name).changed()
    };
    let is_changed = match (ty, &mut value) {
        (Type::Bool, Value::Bool(truth)) => {
            ui.add(Checkbox::without_text(truth)).accessible_name(name).changed()
        }
        (Type::Int, Value::Int(int)) => number(ui, DragValue::new(int).speed(0.2)),
        (Type::Float, Value::Float(float)) if float.is_finite() => {
            let speed = (float.abs() / 100.0).max(0.01);
            number(ui, DragValue::new(float).speed(speed))
        }
        (Type::Enum(_) | Type::Tile, Value::Name(chosen)) => {
            let list = ComboBox::from_id_salt(id).width(60.0).selected_text(&*chosen).show_ui(ui, |ui| {
                let choose = |name: &&str| ui.selectable_value(chosen, (*name).into(), *name).changed();
                program.names(ty).into_iter().filter(choose).count() > 0
            });
            list.response.accessible_name(name);
            list.inner == Some(true)
        }
        (Type::Text, Value::Text(text)) => return line(ui, id, name, text).map(Value::Text),
        (_, value) => {
            let shown = written(value);
            let typed =
                ui.add_enabled_ui(shown.chars().count() < LONGEST, |ui| line(ui, id, name, &shown)).inner?;
            return desk.check(literal::parse(&typed));
        }
    };
    is_changed.then_some(value)
}

/// The arguments of an event or a newborn, which are remembered under `key`.
pub fn form(ui: &mut Ui, key: &str, fields: &[Field], program: &Program, desk: &mut Desk) -> Vec<Value> {
    let one = |field: &Field| {
        let id = Id::unique(("form", key, &field.name, program.type_name(&field.ty)));
        let mut value =
            ui.data(|data| data.get_temp(id)).unwrap_or_else(|| literal::blank(&field.ty, program));
        ui.weak(&field.name).on_hover_text(program.type_name(&field.ty));
        let name = format!("{} of {key}", field.name);
        if let Some(new) = edit(ui, (&name, &field.ty), &value, program, desk) {
            ui.data_mut(|data| data.insert_temp(id, new.clone()));
            value = new;
        }
        value
    };
    fields.iter().map(one).collect()
}
