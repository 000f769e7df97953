//! The wire, URIs, and editors that misbehave.

use std::io::Cursor;

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

use super::Editor;
use crate::uri::{from_path, to_path_on};
use crate::wire::serve;

fn session(bodies: &[&str]) -> (std::io::Result<()>, Vec<Value>) {
    let input: String =
        bodies.iter().map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len())).collect();
    let mut output = Vec::new();
    let outcome = serve(Cursor::new(input), &mut output);
    let mut output = Cursor::new(output);
    (outcome, std::iter::from_fn(|| Message::read(&mut output).unwrap()).map(|it| json!(it)).collect())
}

#[test]
fn a_session_outlives_messages_that_are_wrong() {
    let (outcome, replies) = session(&[
        r#"{"id":1,"method":"textDocument/hover"}"#,
        r#"{"id":2,"method":"initialize","params":{}}"#,
        r#"{"method":"textDocument/didOpen","params":"\ud800"}"#,
        r#"{"method":"textDocument/didChange","params":7}"#,
        r#"{"id":3,"method":"textDocument/hover","params":{}}"#,
        r#"{"id":4,"method":"textDocument/other"}"#,
        r#"{"id":5,"method":"shutdown"}"#,
        r#"{"method":"exit"}"#,
    ]);
    let codes: Vec<_> = replies.iter().map(|reply| reply["error"]["code"].as_i64()).collect();
    let [early, invalid, unknown] =
        [ErrorCode::ServerNotInitialized, ErrorCode::InvalidParams, ErrorCode::MethodNotFound]
            .map(|it| Some(it as i64));
    assert_eq!(codes, [early, None, invalid, unknown, None]);
    assert!(outcome.is_ok());
}

#[test]
fn exit_without_shutdown_fails_and_a_closed_pipe_does_not() {
    assert!(session(&[r#"{"method":"exit"}"#]).0.is_err());
    assert!(session(&[]).0.is_ok());
}

#[test]
fn uris_become_paths_and_back() {
    for (uri, is_windows, path) in [
        ("file:///a%20b/%e8%9f%bb%25.antics", false, "/a b/蟻%.antics"),
        ("file://localhost/a/../b", false, "/b"),
        ("file:/a", false, "/a"),
        ("file:///C%3A/a", true, "c:/a"),
        ("file://host/share/a", true, "//host/share/a"),
        ("untitled:Untitled-1", false, "untitled:Untitled-1"),
    ] {
        assert_eq!(to_path_on(uri, is_windows), path);
        assert_eq!(to_path_on(from_path(path).unwrap().as_str(), is_windows), path);
    }
}

#[test]
fn a_text_with_no_file_is_served() {
    let (mut editor, file) = (Editor::new(), json!({ "uri": "untitled:Untitled-1" }));
    let item = json!({ "uri": file["uri"], "languageId": "antics", "version": 1, "text": "let a = 1" });
    editor.tell("textDocument/didOpen", json!({ "textDocument": item }));
    let at = |line: u32, character: u32| json!({ "textDocument": file, "position": { "line": line, "character": character } });
    assert_eq!(editor.ask("textDocument/definition", at(0, 4)).unwrap()[0]["uri"], file["uri"]);
    assert_eq!(editor.ask("textDocument/hover", at(u32::MAX, u32::MAX)).unwrap(), Value::Null);
}
