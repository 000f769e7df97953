//! A model's files: those that are open in the editor, and what they compile to.

mod document;
mod drafts;

use std::fs;
use std::path::{Component, Path, PathBuf};

use antics_engine::Bundle;
use antics_files::{beside, cause, read_beside};
use antics_front::{Built, Watch};
use eframe::egui::Context;

pub use self::document::Document;
pub use self::drafts::Drafts;
use crate::lookout::Lookout;
use crate::run::Edition;

pub struct Project {
    /// The model's own file comes first.
    pub documents: Vec<Document>,
    /// The other files of a model that is not on disk.
    carried: Bundle,
    /// From the documents, as they were a moment ago.
    pub built: Built,
    pub drafts: Drafts,
    lookout: Option<Lookout>,
    context: Context,
}

impl Project {
    /// With no path, the bundle has all its files.
    pub fn new(bundle: Bundle, path: Option<PathBuf>, drafts: Drafts, context: &Context) -> Project {
        let mut own = Document::new(&bundle.name, path, bundle.text.clone());
        own.draft = drafts.find(&own);
        let (built, context) = (Built::from_bundle(&Bundle::default()), context.clone());
        let mut project =
            Project { documents: vec![own], carried: bundle, built, drafts, lookout: None, context };
        project.compile();
        project
    }

    pub fn path(&self) -> Option<&Path> {
        self.documents[0].path.as_deref()
    }

    pub fn name(&self) -> &str {
        &self.documents[0].name
    }

    pub fn has_file(&self, path: &Path) -> bool {
        let Some((model, path)) = self.path().zip(fs::canonicalize(path).ok()) else { return false };
        let others = self.built.bundle.files.iter().map(|(name, _)| beside(model, name));
        others.chain([model.into()]).any(|own| fs::canonicalize(own).is_ok_and(|own| own == path))
    }

    pub fn is_unsaved(&self) -> bool {
        self.documents.iter().any(Document::is_unsaved)
    }

    fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        match (self.documents[1..].iter().find(|open| open.name == name), self.path()) {
            (Some(open), _) => Ok(open.encoded()),
            (None, Some(model)) => read_beside(model, name).map_err(|error| cause(&error)),
            (None, None) => {
                self.carried.file(name).map(Vec::from).ok_or("save the model beside it first".into())
            }
        }
    }

    /// Compiles the documents as they are, and opens the models that they use.
    pub fn compile(&mut self) {
        self.built = Built::new(self.name(), &self.documents[0].encoded(), &|name| self.read(name));
        for (name, bytes) in &self.built.bundle.files {
            if self.built.source.names().any(|used| used == name) && self.document(name).is_none() {
                let mut used =
                    Document::new(name, self.path().map(|model| beside(model, name)), bytes.clone());
                used.draft = self.drafts.find(&used);
                self.documents.push(used);
            }
        }
        self.watch();
    }

    pub fn document(&self, name: &str) -> Option<usize> {
        self.documents.iter().position(|document| document.name == name)
    }

    pub fn edition(&self) -> Option<Edition> {
        Some(Edition { program: self.built.program.clone()?, bundle: self.built.bundle.clone() })
    }

    fn watch(&mut self) {
        self.lookout = self.path().map(|model| {
            let open = self.documents.iter().filter_map(|open| {
                let known = open.theirs.as_ref().unwrap_or(&open.bytes);
                let path = open.path.clone()?;
                Some((path.exists().then_some(&known[..]), path))
            });
            let others = self.built.bundle.files.iter().filter(|(name, _)| self.document(name).is_none());
            let others = others.map(|(name, bytes)| (Some(&bytes[..]), beside(model, name)));
            let unread = self.built.unread.iter().map(|name| (None, beside(model, name)));
            let mut watch = Watch::new(open.chain(others).chain(unread).map(|(bytes, path)| (path, bytes)));
            Lookout::new(&self.context, move || watch.has_edit())
        });
    }

    /// Takes what other programs have written. Gives whether there was anything.
    pub fn follow_disk(&mut self) -> bool {
        let has_news = self.lookout.as_ref().is_some_and(Lookout::has_news);
        if has_news {
            self.documents.iter_mut().for_each(Document::look_at_disk);
        }
        has_news
    }

    /// With the text as it is typed, and all the files that it came with.
    pub fn whole(&self) -> Bundle {
        let mut whole = Bundle::new(self.name(), &self.documents[0].encoded());
        self.documents[1..].iter().for_each(|used| whole.add(&used.name, &used.encoded()));
        self.carried.files.iter().for_each(|(name, bytes)| whole.add(name, bytes));
        whole
    }

    /// Gives each of those files with its name. They count as saved from now on.
    pub fn hand_over(&mut self) -> Vec<(String, Vec<u8>)> {
        self.documents.iter_mut().for_each(Document::count_as_saved);
        let Bundle { name, text, files } = self.whole();
        [(name, text)].into_iter().chain(files).collect()
    }

    pub fn keep_drafts(&self) {
        self.documents.iter().for_each(|document| self.drafts.keep(document));
    }

    pub fn discard_drafts(&self) {
        self.documents.iter().for_each(|document| self.drafts.discard(document));
    }

    /// Writes each document that is unsaved and has a file.
    pub fn save(&mut self) -> Result<(), String> {
        let outcome = self.documents.iter_mut().try_for_each(|document| {
            document.look_at_disk();
            match document.path.clone().filter(|_| document.is_unsaved()) {
                _ if document.theirs.is_some() => Err(format!(
                    "`{}` has also been changed by another program; choose a version first",
                    document.name
                )),
                Some(path) => document.write(path.clone()).map_err(|error| cannot_write(&path, &error)),
                None => Ok(()),
            }
        });
        self.keep_drafts();
        self.watch();
        outcome
    }

    /// Writes the model to another file, and beside it the files that it names. None of those is written over.
    pub fn save_as(&mut self, path: &Path) -> Result<(), String> {
        let mut files = self.built.bundle.files.clone();
        // A model with an error may not have come to all its files.
        files.extend(self.carried.files.iter().filter(|it| self.built.bundle.file(&it.0).is_none()).cloned());
        let mut copies = Vec::new();
        for (name, bytes) in files {
            let (to, open) = (beside(path, &name), self.document(&name).map(|at| &self.documents[at]));
            let bytes = open.map_or(bytes, Document::encoded);
            let is_within =
                Path::new(&name.replace('\\', "/")).components().all(|it| matches!(it, Component::Normal(_)));
            match fs::read(&to) {
                Ok(found) if found == bytes || open.is_some_and(|open| open.bytes == found) => {}
                Err(_) if is_within => copies.push((to, bytes)),
                Err(_) => {
                    return Err(format!("the model names `{name}`, which would lie outside that folder"));
                }
                Ok(_) => {
                    return Err(format!(
                        "that folder has another `{name}`, which the model needs; choose another folder"
                    ));
                }
            }
        }
        for (to, bytes) in copies {
            let made = to.parent().map_or(Ok(()), fs::create_dir_all);
            made.and_then(|()| antics_files::replace(&to, &bytes))
                .map_err(|error| cannot_write(&to, &error))?;
        }
        self.discard_drafts();
        let written = self.documents[0].write(path.into());
        written.inspect_err(|_| self.keep_drafts()).map_err(|error| cannot_write(path, &error))?;
        self.documents[0].name = Bundle::new(&path.to_string_lossy(), &[]).name;
        self.documents[1..].iter_mut().for_each(|used| used.path = Some(beside(path, &used.name)));
        self.carried = Bundle::default();
        self.save()
    }

    /// Settles a conflict for the disk's version. Gives the new file that the edits made here are kept in.
    pub fn take_theirs(&mut self, index: usize) -> Result<PathBuf, String> {
        let document = &mut self.documents[index];
        let path = document.path.clone().unwrap_or_default();
        let ending = path.extension().unwrap_or_default().to_string_lossy().into_owned();
        let numbered = (2..).map(|number| format!("mine{number}"));
        let mut copies = ["mine".into()]
            .into_iter()
            .chain(numbered)
            .map(|it| path.with_extension(format!("{it}.{ending}")));
        let copy = copies.find(|copy| copy.symlink_metadata().is_err()).unwrap_or_default();
        antics_files::replace(&copy, &document.encoded()).map_err(|error| cannot_write(&copy, &error))?;
        document.take_theirs();
        Ok(copy)
    }
}

pub fn cannot_write(path: &Path, error: &std::io::Error) -> String {
    format!("cannot write `{}`: {}", path.display(), cause(error))
}
