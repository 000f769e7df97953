//! The files, with the editor's text in place of what is on disk, and which of them use which.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use antics_compile::{Source, Sources};
use antics_grid::map::Map;
use lsp_types::{Location, Uri};
use walkdir::{DirEntry, WalkDir};

use crate::text::Text;
use crate::uri;

/// How many entries of a folder are looked at in search of models. It may be a home folder.
const MOST_ENTRIES: usize = 100_000;
const PASSED_OVER: [&str; 2] = ["node_modules", "target"];

#[derive(Clone)]
struct Open {
    uri: Uri,
    /// With its own line ends.
    written: Arc<str>,
    text: Arc<Text>,
    uses: Vec<String>,
}

#[derive(Clone)]
struct Stored {
    /// Its length and time, when it was read.
    stamp: (u64, Option<SystemTime>),
    uses: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Workspace {
    pub folders: BTreeSet<String>,
    open: BTreeMap<String, Open>,
    stored: BTreeMap<String, Stored>,
    /// Text that is only being tried out.
    supposed: BTreeMap<String, Arc<Text>>,
}

fn uses(text: &Text) -> Vec<String> {
    text.source().used().into_iter().map(|(path, _)| path).collect()
}

fn read(path: &str) -> Result<Vec<u8>, String> {
    antics_files::read_beside(Path::new(""), path).map_err(|error| antics_files::cause(&error))
}

fn models_in(folder: &Path, depth: usize) -> impl Iterator<Item = String> {
    let is_passed_over = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0 && (name.starts_with('.') || PASSED_OVER.contains(&&*name))
    };
    let entries =
        WalkDir::new(folder).max_depth(depth).into_iter().filter_entry(move |it| !is_passed_over(it));
    entries
        .take(MOST_ENTRIES)
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|end| end.eq_ignore_ascii_case("antics")))
        .filter_map(|entry| Some(entry.path().to_str()?.replace('\\', "/")))
}

/// All that can be reached from `start`, which is one of them.
fn reach<'a, I: IntoIterator<Item = &'a str>>(start: &'a str, next: impl Fn(&str) -> I) -> BTreeSet<&'a str> {
    let (mut found, mut waiting) = (BTreeSet::new(), vec![start]);
    while let Some(path) = waiting.pop() {
        if found.insert(path) {
            waiting.extend(next(path));
        }
    }
    found
}

impl Workspace {
    pub fn open(&mut self, uri: Uri, written: &str) {
        let path = uri::to_path(uri.as_str());
        let text = Arc::new(Text::new(&path, written));
        let uses = uses(&text);
        self.open.insert(path, Open { uri, written: written.into(), text, uses });
    }

    pub fn close(&mut self, uri: &Uri) {
        self.open.remove(&uri::to_path(uri.as_str()));
    }

    pub fn is_open(&self, path: &str) -> bool {
        self.open.contains_key(path)
    }

    pub fn open_paths(&self) -> impl Iterator<Item = &str> {
        self.open.keys().map(String::as_str)
    }

    /// Looks for models under the editor's folders, beside each open file, and wherever a `use` leads.
    pub fn scan(&mut self) {
        let under = self.folders.iter().flat_map(|folder| models_in(folder.as_ref(), usize::MAX));
        let near: BTreeSet<&Path> = self.open.keys().filter_map(|path| Path::new(path).parent()).collect();
        let beside = near.into_iter().flat_map(|folder| models_in(folder, 1));
        let used = self.open.values().flat_map(|file| file.uses.clone());
        let mut waiting: Vec<String> = under.chain(beside).chain(used).collect();
        let mut before = std::mem::take(&mut self.stored);
        while let Some(path) = waiting.pop() {
            if let (false, Ok(found)) = (self.stored.contains_key(&path), std::fs::metadata(&path)) {
                let stamp = (found.len(), found.modified().ok());
                let file = before.remove(&path).filter(|file| file.stamp == stamp).unwrap_or_else(|| {
                    Stored { stamp, uses: Self::on_disk(&path).as_ref().map(uses).unwrap_or_default() }
                });
                waiting.extend(file.uses.iter().cloned());
                self.stored.insert(path, file);
            }
        }
    }

    fn on_disk(path: &str) -> Option<Text> {
        Some(Text::of(Source::decode(path, &read(path).ok()?)))
    }

    fn unsaved(&self, path: &str) -> Option<&Arc<Text>> {
        self.supposed.get(path).or(self.open.get(path).map(|file| &file.text))
    }

    pub fn text(&self, path: &str) -> Option<Arc<Text>> {
        self.unsaved(path).cloned().or_else(|| Self::on_disk(path).map(Arc::new))
    }

    /// The text of an open file, just as the editor gave it.
    pub fn written(&self, path: &str) -> Option<&str> {
        self.open.get(path).map(|file| &*file.written)
    }

    /// As it would be if these were the texts of their files.
    pub fn supposing(&self, texts: impl IntoIterator<Item = Text>) -> Workspace {
        let supposed = texts.into_iter().map(|text| (text.source().name().into(), Arc::new(text)));
        Workspace { supposed: supposed.collect(), ..self.clone() }
    }

    /// That of an open file is spelt as the editor spelt it.
    pub fn uri(&self, path: &str) -> Option<Uri> {
        self.open.get(path).map(|file| file.uri.clone()).or_else(|| uri::from_path(path))
    }

    pub fn location(&self, text: &Text, span: antics_compile::Span) -> Option<Location> {
        Some(Location::new(self.uri(text.source().name())?, text.range(span)))
    }

    fn uses_of(&self, path: &str) -> impl Iterator<Item = &str> + use<'_> {
        let uses =
            self.open.get(path).map(|file| &file.uses).or(self.stored.get(path).map(|file| &file.uses));
        uses.into_iter().flatten().map(String::as_str)
    }

    fn users_of(&self, path: &str) -> Vec<&str> {
        let all = self.open.keys().chain(self.stored.keys()).map(String::as_str);
        all.filter(|user| self.uses_of(user).any(|used| used == path)).collect()
    }

    /// Another path by which the file is known, as through a link.
    pub fn twin_of(&self, path: &str) -> Option<&str> {
        let real = std::fs::canonicalize(path).ok()?;
        let known = self.open.keys().chain(self.stored.keys()).map(String::as_str);
        let mut all = known.flat_map(|known| self.uses_of(known).chain([known]));
        all.find(|other| *other != path && std::fs::canonicalize(other).is_ok_and(|other| other == real))
    }

    /// The whole models that a file is part of: those that no other takes in. It may be one itself.
    pub fn models_with<'a>(&'a self, path: &'a str) -> Vec<&'a str> {
        let users = |path| reach(path, |path| self.users_of(path));
        let is_whole = |user: &&'a str| users(user).is_subset(&reach(user, |path| self.uses_of(path)));
        users(path).into_iter().filter(is_whole).collect()
    }

    /// Every file that a chain of `use` lines joins to this one, in either direction.
    pub fn joined_to<'a>(&'a self, path: &'a str) -> BTreeSet<&'a str> {
        reach(path, |path| self.uses_of(path).chain(self.users_of(path)))
    }

    pub fn sources<'a>(&'a self, model: &'a str) -> impl Sources + 'a {
        Beside { workspace: self, model }
    }
}

struct Beside<'a> {
    workspace: &'a Workspace,
    model: &'a str,
}

impl Sources for Beside<'_> {
    fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        let path = Source::beside(self.model, name);
        self.workspace.unsaved(&path).map_or_else(|| read(&path), |text| Ok(text.as_str().into()))
    }

    fn map(&self, name: &str) -> Result<Map, String> {
        antics_import::map(name, &|path| self.read(path))
    }
}
