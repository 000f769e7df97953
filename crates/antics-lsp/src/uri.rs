//! Between an editor's URIs and paths, which have `/` on every system. What is no file keeps its URI as its path.

use antics_compile::Source;
use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn to_path(uri: &str) -> String {
    to_path_on(uri, cfg!(windows))
}

pub fn to_path_on(uri: &str, is_windows: bool) -> String {
    let Some(rest) = uri.strip_prefix("file:") else { return uri.into() };
    let rest = rest
        .strip_prefix("//localhost/")
        .or(rest.strip_prefix("///"))
        .map_or(rest.into(), |path| format!("/{path}"));
    let path = percent_decode_str(&rest).decode_utf8_lossy();
    match path.as_bytes() {
        // Editors differ in the case of a drive's letter.
        [b'/', drive @ (b'a'..=b'z' | b'A'..=b'Z'), b':', ..] if is_windows => {
            format!("{}{}", char::from(drive.to_ascii_lowercase()), &path[2..])
        }
        [b'/', b'/', ..] => path.into(),
        _ => Source::beside("", &path),
    }
}

pub fn from_path(path: &str) -> Option<Uri> {
    let start = match path.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        [_, b':', ..] => "file:///",
        _ => return path.parse().ok(),
    };
    format!("{start}{}", utf8_percent_encode(path, ESCAPED)).parse().ok()
}
