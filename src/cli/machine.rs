//! `xval machine`: the II+ in a terminal.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::ensure;

use super::debuggee::{DebuggeeOptions, rescue};
use super::exit::with_advice;
use super::wav::WavOption;
use crate::debugger::Input;
use crate::tui::{self, App, Graphics};

const PADDLE_CENTRE: u8 = 127;

/// Sit at the Apple II+, with a debugger beside it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  xval machine\n  xval machine basic/xval-linear-source.bas\n  xval machine --disk dos33.dsk"
)]
pub(super) struct Args {
    /// How to draw graphics
    #[arg(long, value_enum, default_value_t)]
    graphics: Graphics,
    #[command(flatten)]
    wav: WavOption,
    #[command(flatten)]
    debuggee: DebuggeeOptions,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let (mut debugger, mut attached) = args.debuggee.open()?;
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "`xval machine` needs a terminal; `xval run` and `xval debug` work on pipes"
    );
    attached.recording = args
        .wav
        .check()?
        .map(|tape| tape.start(debugger.instruments()));
    attached.hold_paper(&mut debugger);
    debugger.word_ends_with(with_advice);
    let resumes = args.debuggee.resumes();
    if !resumes {
        (0..2).for_each(|paddle| debugger.input(Input::Paddle(paddle, PADDLE_CENTRE)));
    }
    let ended = catch_termination()?;

    let path = args.debuggee.file.filter(|path| path.is_file());
    let mut app = App::new(debugger, path, resumes, &mut attached);
    let shown = tui::run(&mut app, args.graphics, &ended);
    let is_cut_off = app.would_lose_changes();
    let debugger = app.into_debugger();
    let machine = debugger.machine();
    let rescued = if is_cut_off {
        rescue(
            "The program had unsaved changes",
            ".bas",
            &debugger.program_file(),
        )
    } else {
        Ok(())
    };
    attached.close(machine).and(rescued).and(Ok(shown?))
}

/// Has the signals that would end the process set a flag instead, so that the terminal and files can be seen to.
fn catch_termination() -> io::Result<Arc<AtomicBool>> {
    let ended = Arc::default();
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&ended))?;
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(&ended))?;
    }
    Ok(ended)
}
