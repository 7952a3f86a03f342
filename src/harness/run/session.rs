//! A whole sitting at the machine, in which the input is commands as well as replies.

use std::io;

use super::{Cause, End, Host, Run};
use crate::applesoft::address::{self, WARM_PROMPT};
use crate::machine::Machine;

const PROMPTS: [u8; 2] = *b"]*";

/// Runs a machine from wherever it is, typically power-on with a disk, and types the host's input at its prompts.
///
/// The output is as for [`run`](super::run), with errors and breaks in their places. It ends when the input
/// does, with the first BASIC error if there was one and nobody was watching.
pub fn session(machine: &mut Machine, host: &mut impl Host, max_cycles: u64) -> io::Result<End> {
    let limit = machine.cycles().saturating_add(max_cycles);
    let mut run = Run::new(machine, host);
    run.in_session = true;
    let (mut first_error, mut has_prompted) = (None, false);
    let end = loop {
        let end = run.until(limit)?;
        let pc = run.machine.registers().pc;
        if !matches!(pc, WARM_PROMPT | address::PROMPT_ENTRY) || run.machine.cycles() >= limit {
            break end;
        }
        has_prompted = true;
        run.transcript.finish_line();
        if let End::Early { cause, .. } = &end {
            run.flush()?;
            run.host.write(format!("{end}\n").as_bytes())?;
            if matches!(cause, Cause::Error(_)) && !run.host.echoes() {
                first_error.get_or_insert(end);
            }
        }
        (run.interrupted, run.skips_return) = (false, pc == WARM_PROMPT);
    };
    run.flush()?;
    // A disk that lands in the Monitor without ever reaching BASIC has crashed.
    Ok(match end {
        End::Early {
            cause: Cause::OutOfInput | Cause::InMonitor,
            ..
        } if has_prompted && run.command_prompt().is_some() => first_error.unwrap_or(End::Finished),
        end => end,
    })
}

impl<H: Host> Run<'_, H> {
    /// In a session, the prompt of the command that is being read.
    pub(super) fn command_prompt(&self) -> Option<u8> {
        let prompt = self.machine.peek(address::PROMPT) & 0x7F;
        (self.in_session && self.reading_line && PROMPTS.contains(&prompt)).then_some(prompt)
    }
}
