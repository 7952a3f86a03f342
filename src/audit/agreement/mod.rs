//! The first step: a twin beside the machine, with every assignment and printed number compared.
//!
//! The machine runs a statement, and the twin then runs the same one from the listing. The twin is
//! given the machine's input and what only a machine can know, and nothing that it can work out.

mod compare;
mod meddling;
mod referee;
mod witness;

use std::io;

use serde::Serialize;

use self::referee::Referee;
use super::tape::Tape;
use crate::Cancel;
use crate::applesoft::DrawCount;
use crate::applesoft::twin::Code;
use crate::harness::{self, Cause, End, Event, Host, Input, Reaction, Request, Statements, Watch};
use crate::machine::{Machine, Stop};

/// How the twin stands to the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// In everything that the machine did.
    Agrees,
    /// The program does something that the twin can't follow.
    Outside,
    /// The ROM, the emulator or the twin is at fault.
    Disagrees,
}

/// Where and why the twin left the machine.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Parting {
    #[serde(skip)]
    pub(super) standing: Standing,
    /// The line, unless the program never began.
    pub line: Option<u16>,
    /// The variable that differs, if one does.
    pub variable: Option<String>,
    /// A clause that says what happened there.
    pub reason: String,
    #[serde(skip)]
    pub(super) differing: u64,
}

#[derive(Default)]
pub(super) struct Agreement {
    pub parting: Option<Parting>,
    /// How the run ended, unless the twin left it first.
    pub end: Option<End>,
    pub statements: u64,
    pub compared: u64,
    pub trusted: u64,
    pub draws: DrawCount,
    pub tape: Option<Tape>,
}

/// Runs the program that has been started on `machine`.
pub(super) fn follow(
    machine: &mut Machine,
    code: &Code,
    host: &mut impl Host,
    max_cycles: u64,
    cancel: &Cancel,
) -> io::Result<Agreement> {
    let mut escort = Escort {
        host,
        code,
        cancel,
        referee: None,
        parting: None,
    };
    let end = harness::run(machine, &mut escort, max_cycles);
    let Some(mut referee) = escort.referee else {
        return Ok(Agreement {
            parting: Some(unfollowed(None, &end?)),
            ..Agreement::default()
        });
    };
    referee.twin.world.detach(machine);
    let end = Some(end?).filter(|_| escort.parting.is_none());
    let mut parting = escort.parting;
    if let (Some(end), Some(step)) = (&end, referee.twin.upcoming()) {
        let has_crashed = matches!(end.cause(), Some(Cause::InMonitor | Cause::Jammed(_)))
            || step.calls() && end.name() == "error";
        parting = match has_crashed {
            true => Some(unfollowed(Some(step.line), end)),
            false => referee
                .judge_unfinished(step, machine)
                .err()
                .map(|parting| *parting),
        };
    }
    let witness = referee.twin.world;
    Ok(Agreement {
        parting,
        end,
        statements: referee.statements,
        compared: referee.compared,
        trusted: witness.trusted,
        draws: witness.draws.count(),
        tape: Some(witness.tape),
    })
}

fn unfollowed(line: Option<u16>, end: &End) -> Parting {
    let reason = match line {
        Some(_) => format!("the machine does not come back to BASIC ({end})"),
        None => format!("no statement ran ({end})"),
    };
    Parting {
        standing: Standing::Outside,
        line,
        variable: None,
        reason,
        differing: 0,
    }
}

/// The caller's host, with a referee riding along.
struct Escort<'a, H> {
    host: &'a mut H,
    code: &'a Code,
    cancel: &'a Cancel,
    referee: Option<Referee<'a>>,
    parting: Option<Parting>,
}

impl<H: Host> Host for Escort<'_, H> {
    fn write(&mut self, text: &[u8]) -> io::Result<()> {
        self.host.write(text)
    }

    fn read(&mut self, request: Request) -> io::Result<Input> {
        self.host.read(request)
    }

    fn prepare(&mut self, request: Request) {
        self.host.prepare(request);
    }

    fn echoes(&self) -> bool {
        self.host.echoes()
    }

    fn take_interrupt(&mut self) -> bool {
        self.host.take_interrupt()
    }

    fn watch(&self) -> Watch {
        let mut addresses = self.host.watch().addresses;
        addresses.extend(witness::addresses(self.code));
        Watch {
            statements: Statements::All,
            addresses,
        }
    }

    #[inline]
    fn notice(&mut self, event: &Event, machine: &mut Machine) -> io::Result<Reaction> {
        match (event, &mut self.referee) {
            (Event::Tick, _) if self.cancel.check().is_err() => {
                return Ok(Reaction::End(Cause::Cancelled));
            }
            (Event::Statement(_), None) => self.referee = Some(Referee::new(self.code, machine)),
            (_, Some(referee)) if let Some(step) = referee.twin.upcoming() => match *event {
                Event::Address(place) => referee.twin.world.notice(place, machine, step, self.code),
                Event::Raised { .. } => referee.twin.world.note_error(machine),
                Event::Statement(_) | Event::Prompt(_) => {
                    let is_over = matches!(event, Event::Prompt(_));
                    if let Err(parting) = referee.judge(step, machine, is_over) {
                        self.parting = Some(*parting);
                        return Ok(Reaction::End(Cause::Cancelled));
                    }
                }
                _ => {}
            },
            _ => {}
        }
        self.host.notice(event, machine)
    }

    #[inline]
    fn advance(&mut self, machine: &mut Machine, until: u64) -> io::Result<Stop> {
        self.host.advance(machine, until)
    }
}
