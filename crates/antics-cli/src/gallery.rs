//! `antics examples` and `antics new`.

use std::path::Path;

use antics_examples::{EXAMPLES, Example};

use crate::console::{self, Failure};
use crate::model::way_to_example;
use crate::output::Output;

const STARTER: Example = Example { name: "starter", text: include_str!("starter.antics"), files: &[] };

pub fn list() -> Result<(), Failure> {
    let width = EXAMPLES.iter().map(|example| example.name.len()).max().unwrap_or(0);
    EXAMPLES
        .iter()
        .try_for_each(|example| console::print(&format!("{:width$}  {}", example.name, example.summary())))
}

pub fn new(name: &Path, from: Option<&str>) -> Result<(), Failure> {
    let unknown = |from| Failure::Usage(format!("no example is called `{from}`; {}", way_to_example(from)));
    let example = from.map_or(Ok(&STARTER), |from| Example::named(from).ok_or_else(|| unknown(from)))?;
    if name == Path::new("-") {
        return console::print(example.text.trim_end());
    }
    if name.file_name().is_none() || name.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
        return Err(Failure::Usage(format!(
            "`{}` is not a name for a file; try `antics new cat`",
            name.display()
        )));
    }
    let is_whole = name.extension().is_some_and(|extension| extension == "antics");
    let model = if is_whole { name.to_path_buf() } else { name.with_added_extension("antics") };
    // Art that is there already, from an earlier copy of the same example, can serve both.
    let art = example.files.iter().map(|&(file, bytes)| (model.with_file_name(file), bytes));
    let art = art.filter(|(path, bytes)| !std::fs::read(path).is_ok_and(|found| found == *bytes));
    let files: Vec<_> = art.chain([(model.clone(), example.text.as_bytes())]).collect();
    if let Some((taken, _)) = files.iter().rfind(|(path, _)| path.symlink_metadata().is_ok()) {
        let other = if *taken == model { "name" } else { "folder, since the example's art has that name" };
        return Err(Failure::File(format!(
            "`{}` exists already, and is left as it is; choose another {other}",
            taken.display()
        )));
    }
    if let Some(folder) = model.parent() {
        std::fs::create_dir_all(folder)
            .map_err(|error| Failure::writing(format_args!("`{}`", folder.display()), &error))?;
    }
    for (path, bytes) in files {
        Output::create(&path)?.finish_with(bytes)?;
        console::print(&format!("made {}", path.display()))?;
    }
    let shown = model.display().to_string();
    console::print(&format!(
        "watch it with: antics play {}",
        if shown.contains(' ') { format!("\"{shown}\"") } else { shown }
    ))
}
