//! Sees to it that no signal which can be caught leaves a draft of a file behind.

use crate::base::files::write::abandon_drafts;

/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

fn quit() {
    abandon_drafts();
    std::process::exit(INTERRUPTED);
}

/// To be called before any thread is started, because threads inherit what is blocked.
#[cfg(unix)]
pub(super) fn catch() {
    use nix::sys::signal::{SigSet, Signal};

    // A write past `ulimit -f` then fails as it does on a full disk.
    let _ = SigSet::from(Signal::SIGXFSZ).thread_block();
    if ctrlc::try_set_handler(quit).is_err() {
        // We were told to ignore a signal, as `nohup` does, and must outlive the terminal.
        let _ = SigSet::from(Signal::SIGHUP).thread_block();
        let _ = ctrlc::set_handler(quit);
    }
}

#[cfg(not(unix))]
pub(super) fn catch() {
    let _ = ctrlc::set_handler(quit);
}
