//! `antics import`.

use std::path::PathBuf;

use crate::console::Failure;
use crate::model::{self, has_extension};
use crate::output::{Output, is_stream, resolved};

#[derive(clap::Args)]
pub struct Import {
    /// The chart, in SCXML
    chart: PathBuf,
    /// The model to write; `-` is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

pub fn import(Import { chart, output }: &Import) -> Result<(), Failure> {
    if has_extension(chart, "antics") {
        return Err(Failure::Usage(format!(
            "`{}` is a model already; `import` reads SCXML",
            chart.display()
        )));
    }
    if !is_stream(output) && (has_extension(output, "scxml") || resolved(output) == resolved(chart)) {
        return Err(Failure::Usage(format!("`{}` is a chart's name; choose another", output.display())));
    }
    let program = model::load_chart(chart)?;
    Output::create(output)?.finish_with(program.source.text().as_bytes())
}
