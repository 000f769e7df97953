//! `antics studio`.

use antics_engine::Sort;
use antics_studio::{Launch, NoWindow, Opening};

use crate::arguments::Start;
use crate::console::{Failure, cause};
use crate::input;
use crate::model::{self, Found, Model};
use crate::replay::Recorded;
use crate::start::{Cast, cannot_load, settings, start};

pub fn studio(flags: &Start) -> Result<(), Failure> {
    antics_studio::open(launch(flags)?).map_err(|NoWindow(cause)| {
        let way = "`antics play` shows a model in the terminal, and `antics run --gif` draws it";
        Failure::File(format!("the studio cannot open, since {cause}; {way}"))
    })
}

/// Wrong flags are refused here. A model with errors is not, since the studio is where they are mended.
pub fn launch(flags: &Start) -> Result<Launch, Failure> {
    let home = match model::find(&flags.model)? {
        Found::Recording(home, bytes) => Recorded::open(bytes, flags, false).map(|_| home)?,
        Found::Model(home, built) if built.program.is_none() => home,
        Found::Model(home, built) => {
            let model = Model::new(home, *built)?;
            if flags.load.is_some() || !settings(&model.program, flags).1.is_empty() {
                start(&model, flags, Cast::OneOfEach)?;
            }
            model.home
        }
    };
    let opening = match home {
        model::Home::BuiltIn(example) => Opening::Example(example),
        model::Home::File(path) => {
            let cannot =
                |error| Failure::File(format!("cannot open `{}`: {}", path.display(), cause(&error)));
            input::expect_file(&path).map_err(cannot)?;
            Opening::File(path)
        }
    };
    let read = |path| {
        input::read_save(path, &[Sort::Run]).map_err(|error| Failure::File(cannot_load(path, cause(&error))))
    };
    let params = flags
        .set
        .iter()
        .filter_map(|given| given.split_once('='))
        .map(|(name, text)| (name.into(), text.into()));
    let save = flags.load.as_deref().map(read).transpose()?;
    let start = antics_studio::Start { seed: flags.seed, params: params.collect(), save };
    Ok(Launch { opening: Some(opening), start, options: flags.options(), ..Launch::default() })
}
