//! Ctrl-C and the signals that end a process, for the commands that have files to see to first.

use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::Cancel;

/// How often a wait looks for a signal.
pub(super) const POLL: Duration = Duration::from_millis(20);

static ARE_CAUGHT: AtomicBool = AtomicBool::new(false);
static INTERRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// The number of the signal that has told the process to end, or 0.
static ENDING: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on these signals are only noted, so the command must keep looking for them.
pub(super) fn catch() -> io::Result<()> {
    signal_hook::flag::register(SIGINT, Arc::clone(&INTERRUPT))?;
    for signal in [SIGTERM].into_iter().chain(hang_up()) {
        signal_hook::flag::register_usize(signal, Arc::clone(&ENDING), signal as usize)?;
    }
    ARE_CAUGHT.store(true, Ordering::Relaxed);
    Ok(())
}

/// SIGHUP, unless the process was started by `nohup` or the like.
#[cfg(unix)]
#[allow(clippy::disallowed_methods)]
fn hang_up() -> Option<i32> {
    use std::io::IsTerminal;

    use signal_hook::consts::SIGHUP;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let is_heeded = match ignored.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask & 1 << (SIGHUP - 1) == 0,
        // `nohup` leaves neither on a terminal.
        None => io::stdout().is_terminal() || io::stderr().is_terminal(),
    };
    is_heeded.then_some(SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<i32> {
    None
}

pub(super) fn are_caught() -> bool {
    ARE_CAUGHT.load(Ordering::Relaxed)
}

/// Whether Ctrl-C has been pressed, and not yet taken.
pub(super) fn is_interrupted() -> bool {
    INTERRUPT.load(Ordering::Relaxed)
}

pub(super) fn take_interrupt() -> bool {
    INTERRUPT.swap(false, Ordering::Relaxed)
}

/// Whether the process has been told to end.
pub(super) fn is_ending() -> bool {
    ENDING.load(Ordering::Relaxed) != 0
}

/// If it has, ends it by that signal, so that its parent knows.
pub(super) fn obey() {
    if is_ending() {
        _ = signal_hook::low_level::emulate_default_handler(ENDING.load(Ordering::Relaxed) as i32);
    }
}

/// Does work that may block for ever, and abandons it if it is not done within `grace` of `gives_up`.
pub(super) fn unless<T: Send + 'static>(
    gives_up: fn() -> bool,
    grace: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(work()));
    let mut since = None;
    loop {
        match receiver.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout)
                if !gives_up() || since.get_or_insert_with(Instant::now).elapsed() < grace => {}
            outcome => return outcome.ok(),
        }
    }
}

/// Does work whose token is cancelled when the process is told to end, or at a Ctrl-C that the work leaves untaken.
pub(super) fn cancelling<T>(work: impl FnOnce(&Cancel) -> T) -> T {
    /// A running machine takes Ctrl-C well within this many polls.
    const PATIENCE: u32 = 15;
    let (cancel, (working, done)) = (&Cancel::default(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut polls = 0;
            while done.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                polls = if is_interrupted() { polls + 1 } else { 0 };
                if is_ending() || polls > PATIENCE {
                    cancel.cancel();
                }
            }
        });
        let _working = working;
        work(cancel)
    })
}

/// Standard input, which fails once the function says so rather than wait any longer.
pub(super) struct Stdin(pub fn() -> bool);

impl Read for Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut bytes = vec![0; buffer.len()];
        let read = move || io::stdin().read(&mut bytes).map(|length| (length, bytes));
        let read = unless(self.0, Duration::ZERO, read).ok_or(io::Error::other("interrupted"));
        let (length, bytes) = read??;
        buffer[..length].copy_from_slice(&bytes[..length]);
        Ok(length)
    }
}
