//! The language server. It holds no rule of the language: the checker says what each name means.
//!
//! `wire` carries messages, and `server` answers them. A `workspace` is the files and their unsaved text; a
//! `survey` is what the checker makes of some models. Each other module is one thing that an editor can ask for.

mod completion;
mod declarations;
mod diagnostics;
mod formatting;
mod hover;
mod keywords;
mod navigation;
mod outline;
mod rename;
mod server;
mod survey;
#[cfg(test)]
mod tests;
mod text;
mod uri;
mod wire;
mod workspace;

pub use wire::serve_stdio;
