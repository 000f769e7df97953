//! Copies of unsaved text, which outlive a crash, a kill or a power cut.

use std::fs;
use std::path::{self, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::document::{Document, Draft};

/// With no folder, it keeps none.
#[derive(Clone, Default)]
pub struct Drafts(pub Option<PathBuf>);

impl Drafts {
    fn path(&self, document: &Document) -> Option<PathBuf> {
        let whole =
            document.path.as_ref().and_then(|it| fs::canonicalize(it).or_else(|_| path::absolute(it)).ok());
        // One with no file is known by the text that it started as.
        let key = whole
            .map_or_else(|| xxh3_64(&document.bytes), |path| xxh3_64(path.as_os_str().as_encoded_bytes()));
        Some(self.0.as_ref()?.join(format!("{key:016x}.antics")))
    }

    pub fn find(&self, document: &Document) -> Option<Draft> {
        let path = self.path(document)?;
        let text = fs::read_to_string(&path).ok().filter(|draft| *draft != document.text)?;
        Some(Draft { text, base: fs::read(path.with_extension("base")).unwrap_or_default() })
    }

    /// A draft that has been found, and neither taken nor refused, is left as it is.
    pub fn keep(&self, document: &Document) {
        let Some((folder, path)) = self.0.as_ref().zip(self.path(document)) else { return };
        if document.is_unsaved() && document.draft.is_none() {
            // This is a second line of defence, whose failure must not stop the typing.
            _ = fs::create_dir_all(folder)
                .and_then(|()| antics_files::replace(&path.with_extension("base"), &document.bytes))
                .and_then(|_| antics_files::replace(&path, document.text.as_bytes()));
        } else {
            self.discard(document);
        }
    }

    pub fn discard(&self, document: &Document) {
        if let Some(path) = self.path(document).filter(|_| document.draft.is_none()) {
            _ = fs::remove_file(&path).and_then(|()| fs::remove_file(path.with_extension("base")));
        }
    }
}
