//! The native window.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use eframe::egui::ViewportBuilder;

use crate::{Launch, Studio};

/// Why the window could not be opened, in a few words.
#[derive(Debug)]
pub struct NoWindow(pub String);

/// Shows the studio until it is closed. It can be called only once, and on the main thread.
pub fn open(mut launch: Launch) -> Result<(), NoWindow> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_os = "macos")))
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
    {
        return Err(NoWindow("there is no display".into()));
    }
    launch.folder = launch.folder.or_else(|| Some(dirs::data_local_dir()?.join("antics")));
    let viewport = ViewportBuilder::default().with_title("Antics").with_app_id("antics");
    let viewport = viewport.with_inner_size([1280.0, 720.0]).with_min_inner_size([800.0, 500.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };

    // The libraries below panic when one of the system's is missing, which is no fault to report.
    let (is_open, usual) = (Arc::new(AtomicBool::new(false)), panic::take_hook());
    let is_heard = is_open.clone();
    panic::set_hook(Box::new(move |panic| {
        if is_heard.load(Ordering::Relaxed) {
            usual(panic)
        }
    }));
    let launch = Cell::new(launch);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        let create = Box::new(|creation: &eframe::CreationContext| {
            is_open.store(true, Ordering::Relaxed);
            Ok(Box::new(Studio::new(launch.take(), &creation.egui_ctx)) as Box<dyn eframe::App>)
        });
        eframe::run_native("Antics", options, create)
    }));
    let was_open = is_open.swap(true, Ordering::Relaxed);
    match outcome {
        Ok(Ok(())) => Ok(()),
        Err(panic) if was_open => panic::resume_unwind(panic),
        // Whatever ended it, it was open, so nothing should start in its place.
        Ok(Err(_)) if was_open => Ok(()),
        Ok(Err(eframe::Error::Glutin(_) | eframe::Error::NoGlutinConfigs(..) | eframe::Error::OpenGL(_))) => {
            Err(NoWindow("OpenGL is not available".into()))
        }
        Ok(Err(_)) => Err(NoWindow("the display does not answer".into())),
        Err(panic) => {
            let text =
                panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(NoWindow(
                text.and_then(|text| text.lines().next()).unwrap_or("a system library is missing").into(),
            ))
        }
    }
}
