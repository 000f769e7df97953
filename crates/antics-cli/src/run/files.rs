//! Which files a run may write.

use crate::arguments::Run;
use crate::claims::Claims;
use crate::console::Failure;
use crate::model::has_extension;
use crate::output::is_standard_output;

/// Refuses to write a file twice, under a misleading name, or over one that is read.
pub fn check(arguments: &Run, mut claims: Claims) -> Result<(), Failure> {
    // A save may replace the one that it went on from.
    arguments.save.iter().try_for_each(|path| claims.take(path)).map_err(Failure::Usage)?;
    claims.add_loaded(&arguments.start);
    let mut others = arguments.files().skip(arguments.save.iter().len());
    others.try_for_each(|path| claims.take(path)).map_err(Failure::Usage)?;
    for (flag, path, other) in [("png", &arguments.png, "gif"), ("gif", &arguments.gif, "png")] {
        if path.as_ref().is_some_and(|path| has_extension(path, other)) {
            return Err(Failure::Usage(format!(
                "`--{flag}` writes a .{flag} file; for a .{other}, use `--{other}`"
            )));
        }
    }
    let printed =
        arguments.files().filter(|path| is_standard_output(path)).count() + usize::from(arguments.json);
    let binary = [
        ("picture", &arguments.png),
        ("picture", &arguments.gif),
        ("save", &arguments.save),
        ("recording", &arguments.record),
    ];
    match binary.iter().find(|(_, path)| printed > 1 && path.as_deref().is_some_and(is_standard_output)) {
        Some((what, _)) => Err(Failure::Usage(format!(
            "a {what} cannot share standard output with anything else; give it a file"
        ))),
        None => Ok(()),
    }
}
