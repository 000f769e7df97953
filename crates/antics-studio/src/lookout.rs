//! Looks at files a few times a second on a thread of its own, so that the window can sleep until one changes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use eframe::egui::Context;

const BETWEEN_LOOKS: Duration = Duration::from_millis(200);

/// Its thread ends soon after it is dropped.
pub struct Lookout(Arc<AtomicBool>);

impl Lookout {
    /// `look` gives whether there is news.
    pub fn new(context: &Context, mut look: impl FnMut() -> bool + Send + 'static) -> Lookout {
        let (flag, context) = (Arc::new(AtomicBool::new(false)), context.clone());
        let shared = Arc::downgrade(&flag);
        // Where there are no threads, there are no files either.
        _ = std::thread::Builder::new().name("lookout".into()).spawn(move || {
            while let Some(flag) = shared.upgrade() {
                if look() {
                    flag.store(true, Ordering::Release);
                    context.request_repaint();
                }
                drop(flag);
                std::thread::sleep(BETWEEN_LOOKS);
            }
        });
        Lookout(flag)
    }

    /// It tells of each piece once.
    pub fn has_news(&self) -> bool {
        self.0.swap(false, Ordering::Acquire)
    }
}
