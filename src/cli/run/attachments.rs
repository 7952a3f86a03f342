//! What follows a running machine besides its console: the host's files, and what the options ask for.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crate::cli::gate::Draft;
use crate::cli::recording::{RecordOptions, RunRecorder};
use crate::cli::setup::Media;
use crate::cli::wav::Recording;
use crate::cli::{output, signals};
use crate::debugger::Profiler;
use crate::harness::{Cause, Event, Reaction, Request, Transcript};
use crate::machine::{Machine, Stop};

/// How long a run that has files to write goes on once nobody reads its output, in case it will end.
const RUN_ON: Duration = Duration::from_secs(2);

pub(in crate::cli) struct Attachments {
    pub media: Media,
    pub recording: Option<Recording>,
    pub recorder: RunRecorder,
    pub profiler: Option<Profiler>,
    pub printer: Option<(Draft, Transcript)>,
    /// Whether the run has any output but standard output.
    pub has_files: bool,
    pub unread_since: Option<Instant>,
}

impl Attachments {
    /// For a run that writes nothing.
    pub fn bare(media: Media) -> anyhow::Result<Self> {
        Ok(Self {
            media,
            recording: None,
            recorder: RecordOptions::default().check(None)?,
            profiler: None,
            printer: None,
            has_files: false,
            unread_since: None,
        })
    }

    /// As [`Machine::run_until`].
    #[inline]
    pub fn advance(&mut self, machine: &mut Machine, until: u64) -> io::Result<Stop> {
        let stop = self
            .recorder
            .advance(machine, |machine| match &mut self.profiler {
                Some(profiler) => profiler.run_until(machine, until),
                None => machine.run_until(until),
            });
        self.recording
            .iter_mut()
            .try_for_each(|recording| recording.listen(machine))?;
        Ok(stop)
    }

    #[inline]
    pub fn notice(&mut self, event: &Event, machine: &Machine) -> io::Result<Reaction> {
        self.recorder.notice(event, machine)?;
        match (event, &mut self.printer) {
            (Event::Printed(code), Some((_, paper))) if machine.is_printing() => {
                paper.show(*code, machine);
                return Ok(Reaction::Handled);
            }
            (Event::Wants(Request::Line | Request::Key), _) => self.media.keep_up(machine, true),
            (Event::Tick, printer) => {
                if let Some((file, paper)) = printer {
                    file.write_all(&paper.release_older())?;
                    file.flush()?;
                }
                self.media.keep_up(machine, false);
                if signals::is_ending() || self.is_pointless() {
                    return Ok(Reaction::End(Cause::Cancelled));
                }
            }
            _ => {}
        }
        Ok(Reaction::Proceed)
    }

    fn is_pointless(&mut self) -> bool {
        output::is_closed()
            && (!self.has_files
                || self.unread_since.get_or_insert_with(Instant::now).elapsed() > RUN_ON)
    }

    /// Finishes every file, even if one fails. After a failed boot, the old ones are better kept.
    pub fn close(self, machine: &Machine, has_booted: bool) -> anyhow::Result<()> {
        let mut outcomes = vec![self.media.close(machine)];
        if has_booted {
            outcomes.push(self.recorder.close());
            outcomes.extend(self.recording.map(Recording::close));
            outcomes.extend(self.printer.map(|(mut file, mut paper)| {
                file.write_all(&paper.release_all())?;
                file.finish()
            }));
        }
        outcomes.into_iter().collect()
    }
}
