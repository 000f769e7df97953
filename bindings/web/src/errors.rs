//! What is thrown.

use antics::{Loss, Message};
use js_sys::{Array, Object};
use wasm_bindgen::JsValue;

use crate::value::{array, object};

pub struct Thrown(JsValue);

pub type Outcome<T> = Result<T, Thrown>;

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> JsValue {
        thrown.0
    }
}

/// From a getter or a proxy.
impl From<JsValue> for Thrown {
    fn from(error: JsValue) -> Thrown {
        Thrown(error)
    }
}

impl From<antics::Error> for Thrown {
    fn from(error: antics::Error) -> Thrown {
        let kind = format!("{:?}", error.kind()).to_lowercase();
        thrown(&kind, &error.to_string(), array(error.messages().iter().map(message)))
    }
}

fn thrown(kind: &str, text: &str, messages: JsValue) -> Thrown {
    let details = object([("name", "AnticsError".into()), ("kind", kind.into()), ("messages", messages)]);
    Thrown(Object::assign(&js_sys::Error::new(text).into(), &Object::from(details)).into())
}

pub fn invalid(text: &str) -> Thrown {
    thrown("invalid", text, Array::new().into())
}

pub fn message(message: &Message) -> JsValue {
    let (line, column) = (message.line() as u32, message.column() as u32);
    let words = [("text", message.text()), ("hint", message.hint()), ("file", message.file())]
        .map(|(key, text)| (key, text.into()));
    object(words.into_iter().chain([("line", line.into()), ("column", column.into())]))
}

pub fn losses(losses: &[Loss]) -> Vec<String> {
    losses.iter().map(Loss::to_string).collect()
}
