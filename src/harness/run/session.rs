//! A run whose input is commands as well as replies.

use std::io;

use super::{Host, Run};
use crate::applesoft::address;
use crate::harness::{Cause, End, Follower};
use crate::machine::Machine;

const PROMPTS: [u8; 2] = *b"]*";

/// Runs a machine from wherever it is, typically power-on with a disk, and types the host's input at its prompts.
///
/// The output is as for [`run`](super::run), with errors and breaks in their places. It ends when the input
/// does, with the first error of BASIC's or a disk system's if there was one and nobody was watching.
pub fn session(machine: &mut Machine, host: &mut impl Host, max_cycles: u64) -> io::Result<End> {
    let limit = machine.cycles().saturating_add(max_cycles);
    let mut run = Run::new(Follower::new(machine), machine, host);
    run.in_session = true;
    let end = run.past_prompts(limit);
    run.close(end)
}

impl<H: Host> Run<'_, H> {
    fn past_prompts(&mut self, limit: u64) -> io::Result<End> {
        let (mut first_error, mut has_prompted) = (None, false);
        let end = loop {
            let (end, is_at_prompt) = self.until(limit)?;
            if !is_at_prompt {
                break end;
            }
            (has_prompted, self.interrupted) = (true, false);
            self.transcript.finish_line();
            if let Some(cause) = end.cause() {
                self.flush()?;
                self.host.write(format!("{end}\n").as_bytes())?;
                if matches!(cause, Cause::Error(_) | Cause::Disk(_)) && !self.host.echoes() {
                    first_error.get_or_insert(end);
                }
            }
        };
        // A disk that lands in the Monitor without ever reaching BASIC has crashed.
        let awaits_command =
            has_prompted && self.line_length().and(self.command_prompt()).is_some();
        Ok(match end.cause() {
            Some(Cause::OutOfInput | Cause::InMonitor) if awaits_command => {
                first_error.unwrap_or(End::Finished)
            }
            _ => end,
        })
    }

    /// In a session, the prompt of the line that is being read, if that is a command.
    pub(super) fn command_prompt(&self) -> Option<u8> {
        let prompt = self.machine.peek(address::PROMPT) & 0x7F;
        (self.in_session && PROMPTS.contains(&prompt)).then_some(prompt)
    }
}
