//! The files of other tools, as Antics models.
