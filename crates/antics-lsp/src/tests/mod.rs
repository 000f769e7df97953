//! The server, through the messages of an editor. In a test's text, `¦` is the cursor.

mod completing;
mod gallery;
mod messages;
mod names;
mod protocol;
mod renaming;

use std::collections::BTreeMap;
use std::fs;

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::Server;
use crate::uri;

const MAIN: &str = "main.antics";

struct Editor {
    server: Server,
    folder: TempDir,
    texts: BTreeMap<String, String>,
    shown: BTreeMap<String, Vec<Value>>,
    /// The file and position of the last `¦`.
    cursor: (String, Value),
}

fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
}

fn offset(text: &str, position: &Value) -> usize {
    let [line, character] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let units: Vec<u16> = text[start..].encode_utf16().take(character).collect();
    start + String::from_utf16(&units).unwrap().len()
}

fn span(text: &str, range: &Value) -> std::ops::Range<usize> {
    offset(text, &range["start"])..offset(text, &range["end"])
}

fn edited(text: &str, edits: &Value) -> String {
    let mut new = text.to_string();
    for edit in edits.as_array().unwrap().iter().rev() {
        new.replace_range(span(text, &edit["range"]), edit["newText"].as_str().unwrap());
    }
    new
}

impl Editor {
    fn new() -> Editor {
        let folder = tempfile::Builder::new().prefix("蟻 100% #[").tempdir().unwrap();
        let (server, texts, shown, cursor) = Default::default();
        let mut editor = Editor { server, folder, texts, shown, cursor };
        editor.ask("initialize", json!({ "rootUri": editor.uri("") })).unwrap();
        editor
    }

    fn with(text: &str) -> Editor {
        let mut editor = Editor::new();
        editor.open(MAIN, text);
        editor
    }

    fn uri(&self, name: &str) -> String {
        let path = self.folder.path().join(name).to_str().unwrap().replace('\\', "/");
        uri::from_path(&path).unwrap().as_str().into()
    }

    fn name(&self, uri: &str) -> String {
        self.texts.keys().find(|name| self.uri(name) == uri).unwrap().clone()
    }

    fn save(&mut self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self.texts.insert(name.into(), text.trim_start_matches('\u{feff}').into());
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.server.take(Notification::new(method.into(), params).into());
    }

    fn note(&mut self, name: &str, marked: &str) -> String {
        if let Some(at) = marked.find('¦') {
            self.cursor = (name.into(), position(marked, at));
        }
        self.texts.insert(name.into(), marked.replace('¦', ""));
        self.texts[name].clone()
    }

    fn open(&mut self, name: &str, marked: &str) {
        let text = self.note(name, marked);
        let file = json!({ "uri": self.uri(name), "languageId": "antics", "version": 1, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": file }));
    }

    fn change(&mut self, name: &str, marked: &str) {
        let (text, file) = (self.note(name, marked), json!({ "uri": self.uri(name), "version": 2 }));
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": file, "contentChanges": [{ "text": text }] }),
        );
    }

    fn close(&mut self, name: &str) {
        self.tell("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let replies = self.server.take(Request::new(1.into(), method.into(), params).into());
        let [Message::Response(reply)] = &replies[..] else { panic!("{replies:?}") };
        reply.result.clone().ok_or_else(|| reply.error.clone().unwrap())
    }

    /// It gives all that any request takes.
    fn try_here(&mut self, method: &str, new_name: &str) -> Result<Value, ResponseError> {
        let params = json!({
            "textDocument": { "uri": self.uri(&self.cursor.0) },
            "position": self.cursor.1,
            "newName": new_name,
            "context": { "includeDeclaration": true, "triggerKind": 1 },
            "options": { "tabSize": 2, "insertSpaces": true },
        });
        self.ask(&format!("textDocument/{method}"), params)
    }

    fn here(&mut self, method: &str) -> Value {
        self.try_here(method, "").unwrap()
    }

    /// As `file:line text`.
    fn place(&self, name: &str, range: &Value) -> String {
        let (text, line) = (&self.texts[name], range["start"]["line"].as_u64().unwrap() + 1);
        format!("{name}:{line} {}", &text[span(text, range)])
    }

    fn places(&mut self, method: &str) -> Vec<String> {
        let found = self.here(method);
        let all = found.as_array().into_iter().flatten();
        let mut all: Vec<_> =
            all.map(|it| self.place(&self.name(it["uri"].as_str().unwrap()), &it["range"])).collect();
        all.sort();
        all
    }

    /// The places of the messages of a severity: 1 for errors, and 2 for warnings.
    fn marks(&mut self, severity: u64) -> Vec<String> {
        for message in self.server.publish() {
            let Message::Notification(Notification { params, .. }) = message else { panic!() };
            let name = self.name(params["uri"].as_str().unwrap());
            self.shown.insert(name, params["diagnostics"].as_array().unwrap().clone());
        }
        let all = self.shown.iter().flat_map(|(name, all)| all.iter().map(move |found| (name, found)));
        all.filter(|(_, it)| it["severity"] == severity)
            .map(|(name, it)| self.place(name, &it["range"]))
            .collect()
    }

    fn errors(&mut self) -> Vec<String> {
        self.marks(1)
    }

    /// The new text of each file that changes.
    fn rename(&mut self, new: &str) -> Result<BTreeMap<String, String>, String> {
        let edit = self.try_here("rename", new).map_err(|error| error.message)?;
        let changes = edit["changes"].as_object().unwrap().iter().map(|(uri, edits)| (self.name(uri), edits));
        Ok(changes.map(|(name, edits)| (name.clone(), edited(&self.texts[&name], edits))).collect())
    }
}
