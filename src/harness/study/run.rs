//! One `RUN` of a study's program, with nobody at the keyboard.

use std::io;

use crate::Cancel;
use crate::applesoft::Draws;
use crate::harness::recording::{Coverage, Probes, Recorder, RndStart, Row};
use crate::harness::{self, Cause, End, Event, Host, Input, Reaction, Request, Watch};
use crate::machine::{Machine, Stop};

/// What a run is given.
pub(super) struct Run<'a> {
    /// One for each INPUT, GET or look at the keyboard, in order.
    pub replies: &'a [String],
    pub start: Option<RndStart>,
    pub probes: &'a Probes,
    pub max_cycles: u64,
    /// The most cycles from one row to the next.
    pub max_cycles_a_row: u64,
    /// How much of the program's output is kept.
    pub max_output: usize,
    pub cancel: &'a Cancel,
}

/// What a run came to.
pub(super) struct Outcome {
    pub end: End,
    pub cycles: u64,
    pub draws: Draws,
    pub coverage: Coverage,
    pub output: String,
    pub is_output_cut: bool,
    /// The replies' keys, with a newline for each RETURN.
    pub typed: String,
    pub unused_replies: usize,
}

impl Run<'_> {
    /// Runs the program that has been started on `machine`. `take` sees each row, and may end the run.
    pub fn play(
        &self,
        machine: &mut Machine,
        take: impl FnMut(&Row, &Machine) -> io::Result<Reaction>,
    ) -> io::Result<Outcome> {
        if let Some(start) = self.start {
            start.apply(machine);
        }
        let start = machine.cycles();
        let mut attendant = Attendant {
            run: self,
            recorder: Recorder::new(self.probes.clone()),
            take,
            last_row: start,
            replies: self.replies.iter(),
            is_mid_line: false,
            typed: String::new(),
            output: Vec::new(),
            is_output_cut: false,
        };
        let end = harness::run(machine, &mut attendant, self.max_cycles)?;
        let (draws, coverage) = attendant.recorder.finish();
        Ok(Outcome {
            end,
            cycles: machine.cycles() - start,
            draws,
            coverage,
            output: String::from_utf8_lossy(&attendant.output).into_owned(),
            is_output_cut: attendant.is_output_cut,
            typed: attendant.typed,
            unused_replies: attendant.replies.len(),
        })
    }
}

struct Attendant<'a, F> {
    run: &'a Run<'a>,
    recorder: Recorder,
    take: F,
    /// The cycle of the latest row, or of the start.
    last_row: u64,
    replies: std::slice::Iter<'a, String>,
    /// INPUT has taken a reply that was typed for a look at the keyboard, and now lacks only its RETURN.
    is_mid_line: bool,
    typed: String,
    output: Vec<u8>,
    is_output_cut: bool,
}

impl<F: FnMut(&Row, &Machine) -> io::Result<Reaction>> Host for Attendant<'_, F> {
    fn write(&mut self, text: &[u8]) -> io::Result<()> {
        let room = self.run.max_output - self.output.len();
        self.is_output_cut |= text.len() > room;
        self.output.extend(text.iter().take(room));
        Ok(())
    }

    fn read(&mut self, request: Request) -> io::Result<Input> {
        let reply = match std::mem::take(&mut self.is_mid_line) {
            true => Some(""),
            false => self.replies.next().map(String::as_str),
        };
        let Some(reply) = reply else {
            return Ok(Input::Ended);
        };
        let needs_return = request == Request::Line || reply.is_empty();
        let keys = [reply, if needs_return { "\n" } else { "" }].concat();
        self.typed += &keys;
        Ok(Input::Text(keys.into_bytes()))
    }

    fn watch(&self) -> Watch {
        self.recorder.watch()
    }

    #[inline]
    fn advance(&mut self, machine: &mut Machine, until: u64) -> io::Result<Stop> {
        Ok(self
            .recorder
            .advance(machine, |machine| machine.run_until(until)))
    }

    #[inline]
    fn notice(&mut self, event: &Event, machine: &mut Machine) -> io::Result<Reaction> {
        if let Some(row) = self.recorder.notice(event, machine) {
            self.last_row = machine.cycles();
            return (self.take)(row, machine);
        }
        Ok(match event {
            Event::Tick if self.run.cancel.check().is_err() => Reaction::End(Cause::Cancelled),
            Event::Tick if machine.cycles() - self.last_row > self.run.max_cycles_a_row => {
                Reaction::End(Cause::CycleLimit)
            }
            Event::Wants(Request::Line) => {
                // The Monitor's line editor keeps the line's length in X.
                self.is_mid_line = machine.registers().x > 0;
                Reaction::Proceed
            }
            _ => Reaction::Proceed,
        })
    }
}
