//! What `--wav` and `--profile` attach to a running machine.

use std::io;

use crate::applesoft::Program;
use crate::cli::wav::Recording;
use crate::debugger::{Profile, Profiler};
use crate::machine::{Machine, Stop, clock};
use crate::report::text::{count, duration, table};

/// Rows of each table, before the rest are summed in one.
const ROWS: usize = 20;
/// Characters that are shown of a line.
const EXCERPT: usize = 36;

#[derive(Default)]
pub(super) struct Instruments {
    pub recording: Option<Recording>,
    pub profiler: Option<Profiler>,
}

impl Instruments {
    /// As [`Machine::run_until`].
    #[inline]
    pub fn advance(&mut self, machine: &mut Machine, until: u64) -> io::Result<Stop> {
        let stop = match &mut self.profiler {
            Some(profiler) => profiler.run_until(machine, until),
            None => machine.run_until(until),
        };
        self.recording
            .iter_mut()
            .try_for_each(|recording| recording.listen(machine))?;
        Ok(stop)
    }

    /// Finishes the recording, and returns the profile.
    pub fn close(self) -> anyhow::Result<Option<Profile>> {
        self.recording.map(Recording::close).transpose()?;
        Ok(self.profiler.as_ref().map(Profiler::profile))
    }
}

/// The profile's two tables.
pub(super) fn tables(profile: &Profile, program: &Program) -> String {
    let lines = profile.lines.iter().map(|share| {
        let text = match share.line {
            Some(number) => program
                .line(number)
                .map_or_else(|| number.to_string(), ToString::to_string),
            None => "(direct commands)".to_owned(),
        };
        let text = if text.chars().count() > EXCERPT {
            format!("{text:.0$}...", EXCERPT - 3)
        } else {
            text
        };
        (text, share.cycles)
    });
    let routines = profile
        .routines
        .iter()
        .map(|share| (share.routine.clone(), share.cycles));
    format!(
        "{}\n\n{}",
        shares("Line", lines.collect(), profile.cycles),
        shares("Routine", routines.collect(), profile.cycles)
    )
}

fn shares(heading: &str, mut rows: Vec<(String, u64)>, total: u64) -> String {
    if rows.len() > ROWS + 1 {
        let rest = rows.split_off(ROWS);
        rows.push((
            format!("{} others", rest.len()),
            rest.iter().map(|(_, cycles)| cycles).sum(),
        ));
    }
    rows.push(("Total".to_owned(), total));
    let row = |(name, cycles): (String, u64)| {
        let share = 100.0 * cycles as f64 / total.max(1) as f64;
        [
            name,
            count(cycles),
            format!("{share:.1}%"),
            duration(clock::seconds(cycles)),
        ]
    };
    table(
        1,
        &[heading, "Cycles", "Share", "On a II+"],
        rows.into_iter().map(row),
    )
}
