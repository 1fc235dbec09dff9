//! A sign of life on a terminal, once work has taken a second.

use std::io::IsTerminal;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget};

const PATIENCE: Duration = Duration::from_secs(1);
const FRAME: Duration = Duration::from_millis(100);

static SPINNER: OnceLock<ProgressBar> = OnceLock::new();
static FILES_READ: AtomicU64 = AtomicU64::new(0);

pub fn count_file() {
    FILES_READ.fetch_add(1, Ordering::Relaxed);
}

/// Runs `work`, and leaves no trace on the terminal afterwards.
pub fn during<T>(work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    let spinner = SPINNER.get_or_init(|| ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear));
    spinner.set_draw_target(ProgressDrawTarget::hidden());
    let (finished, has_finished) = std::sync::mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let still_working =
                |wait| has_finished.recv_timeout(wait) == Err(std::sync::mpsc::RecvTimeoutError::Timeout);
            if still_working(PATIENCE) {
                spinner.set_draw_target(ProgressDrawTarget::stderr());
            }
            while still_working(FRAME) {
                let (seconds, files) = (spinner.elapsed().as_secs(), HumanCount(FILES_READ.load(Ordering::Relaxed)));
                spinner.set_message(format!("Working for {seconds} s; files read: {files}"));
                spinner.tick();
            }
            spinner.finish_and_clear();
        });
        let _signal_on_drop = finished;
        work()
    })
}

/// Lets `print` write to the terminal without running into the spinner.
pub fn make_way(print: impl FnOnce()) {
    match SPINNER.get() {
        Some(spinner) => spinner.suspend(print),
        None => print(),
    }
}
