//! What the machine does in one statement, as seen at documented addresses.

use std::collections::VecDeque;

use crate::applesoft::address::{
    self, DISK_ERROR, EXPECT, FLOAT_BYTE, FLOAT_WORD, FORMAT_NUMBER, GETLN, PRINT_CHARACTER,
    READ_KEY, USR_JUMP,
};
use crate::applesoft::twin::{Code, Probe, Site, Step, World};
use crate::applesoft::{BasicError, Draws, Real, Rnd};
use crate::audit::tape::Tape;
use crate::machine::Machine;

/// More than one PRINT can print. LIST and machine code print more, which is not compared.
const MAX_OUTPUT: usize = 1 << 16;
/// More values, replies or errors than one statement has, unless it never ends.
const MAX_EVENTS: usize = 1 << 16;
const STACK: u16 = 0x100;

/// The addresses that a witness of this program must be shown.
pub(super) fn addresses(code: &Code) -> Vec<u16> {
    let mut addresses = vec![PRINT_CHARACTER, FORMAT_NUMBER, GETLN, READ_KEY, DISK_ERROR];
    if !code.probes.is_empty() {
        addresses.extend([EXPECT, FLOAT_BYTE, FLOAT_WORD]);
    }
    if code.probes.iter().any(|&(_, probe)| probe == Probe::Usr) {
        addresses.push(USR_JUMP);
    }
    addresses
}

/// Whether a code counts when output is compared. Spaces and RETURNs depend on the cursor, which the twin lacks.
pub(super) fn is_compared(code: u8) -> bool {
    !matches!(code & 0x7F, b' ' | b'\r')
}

#[derive(Clone, Copy)]
pub(super) struct Raised {
    pub error: BasicError,
    pub line: Option<u16>,
    pub is_from_disk: bool,
    /// The stack pointer at that moment.
    pub stack: u8,
}

/// A routine whose result is wanted when it returns.
#[derive(Clone, Copy)]
struct Awaited {
    routine: u16,
    back: u16,
    stack: u8,
}

/// It is also the twin's world: it answers with the machine's input, and keeps a tape of that.
pub(super) struct Witness {
    /// What was printed before any error, less what is not [compared](is_compared).
    pub output: Vec<u8>,
    /// Each number that was turned into text, with the length of the output by then.
    pub numbers: Vec<(usize, Real)>,
    pub errors: Vec<Raised>,
    /// The count in the shape table.
    pub shapes: u8,
    probes: VecDeque<(Site, Real)>,
    replies: VecDeque<Vec<u8>>,
    reply: Vec<u8>,
    /// The call whose closing bracket has been passed, and whose value is on its way.
    open_probe: Option<(Site, Probe)>,
    awaited: Option<Awaited>,
    /// The return addresses at which this has made the machine stop.
    stops: Vec<u16>,
    pub rnd: Rnd,
    pub draws: Draws,
    pub trusted: u64,
    pub tape: Tape,
}

/// The accumulator, without its guard byte, whose address is not documented.
fn accumulator(machine: &Machine) -> Real {
    let byte = |offset| machine.peek(address::ACCUMULATOR + offset);
    let top = byte(1) & 0x7F | byte(5) & 0x80;
    Real::from_packed([byte(0), top, byte(2), byte(3), byte(4)])
}

impl Witness {
    pub fn new(tape: Tape) -> Self {
        Self {
            output: Vec::new(),
            numbers: Vec::new(),
            errors: Vec::new(),
            shapes: 0,
            probes: VecDeque::new(),
            replies: VecDeque::new(),
            reply: Vec::new(),
            open_probe: None,
            awaited: None,
            stops: Vec::new(),
            rnd: tape.rnd,
            draws: Draws::default(),
            trusted: 0,
            tape,
        }
    }

    /// Gets ready for the next statement.
    #[inline]
    pub fn clear(&mut self) {
        self.output.clear();
        self.numbers.clear();
        self.errors.clear();
        self.probes.clear();
        self.replies.clear();
        (self.open_probe, self.awaited) = (None, None);
    }

    pub fn detach(&mut self, machine: &mut Machine) {
        self.stops
            .drain(..)
            .for_each(|stop| machine.clear_stop(stop));
    }

    pub fn note_error(&mut self, machine: &Machine) {
        let registers = machine.registers();
        let error = BasicError::from(registers.x);
        if self.errors.len() < MAX_EVENTS {
            self.errors.push(Raised {
                error,
                line: address::current_line(machine.memory()),
                is_from_disk: registers.pc == DISK_ERROR && error != BasicError::BREAK,
                stack: registers.s,
            });
        }
    }

    /// The machine is at `place`, within `step`.
    #[inline]
    pub fn notice(&mut self, place: u16, machine: &mut Machine, step: &Step, code: &Code) {
        let registers = machine.registers();
        let is_printing = self.errors.is_empty() && self.output.len() < MAX_OUTPUT;
        match place {
            PRINT_CHARACTER if is_printing && is_compared(registers.a) => {
                self.output.push(registers.a & 0x7F);
            }
            FORMAT_NUMBER if is_printing => {
                // Of several in one place, the earlier ones were for STR$.
                self.numbers.pop_if(|(at, _)| *at == self.output.len());
                self.numbers.push((self.output.len(), accumulator(machine)));
            }
            EXPECT if registers.a == b')' => {
                let site = machine.peek_word(address::TEXT_POINTER);
                match code.probe_at(site) {
                    Some(Probe::Scrn) => self.add_probe(site, accumulator(machine)),
                    Some(probe) => self.open_probe = Some((site, probe)),
                    None => {}
                }
            }
            FLOAT_BYTE | FLOAT_WORD => {
                let high = if place == FLOAT_WORD { registers.a } else { 0 };
                if let Some((site, _)) = self.open_probe.take_if(|open| open.1 != Probe::Usr) {
                    self.add_probe(
                        site,
                        i32::from(i16::from_be_bytes([high, registers.y])).into(),
                    );
                }
            }
            DISK_ERROR => self.note_error(machine),
            USR_JUMP => self.await_return(machine),
            GETLN if step.reads_lines() => self.await_return(machine),
            READ_KEY if step.reads_keys() => self.await_return(machine),
            _ => {
                let is_back =
                    |awaited: &mut Awaited| (awaited.back, awaited.stack) == (place, registers.s);
                if let Some(awaited) = self.awaited.take_if(is_back) {
                    self.take_result(awaited.routine, machine);
                }
            }
        }
    }

    fn add_probe(&mut self, site: Site, value: Real) {
        if self.probes.len() < MAX_EVENTS {
            self.probes.push_back((site, value));
        }
    }

    /// A hook may call the same routine again before it returns. The outer call is the one that counts.
    fn await_return(&mut self, machine: &mut Machine) {
        let registers = machine.registers();
        let stack = registers.s.wrapping_add(2);
        if self.awaited.is_some_and(|outer| outer.stack > stack) {
            return;
        }
        let pushed =
            [1, 2].map(|above| machine.peek(STACK + u16::from(registers.s.wrapping_add(above))));
        let back = u16::from_le_bytes(pushed).wrapping_add(1);
        if !machine.has_stop(back) {
            machine.stop_at(back);
            self.stops.push(back);
        }
        self.awaited = Some(Awaited {
            routine: registers.pc,
            back,
            stack,
        });
    }

    fn take_result(&mut self, routine: u16, machine: &Machine) {
        let registers = machine.registers();
        match routine {
            USR_JUMP => {
                if let Some((site, _)) = self.open_probe.take() {
                    self.add_probe(site, accumulator(machine));
                }
            }
            _ if self.replies.len() == MAX_EVENTS => {}
            READ_KEY => self.replies.push_back(vec![registers.a]),
            _ => {
                let buffer = &machine.memory()[address::INPUT_BUFFER.into()..];
                self.replies
                    .push_back(buffer[..registers.x.into()].to_vec());
            }
        }
    }
}

impl World for Witness {
    #[inline]
    fn random(&mut self, argument: Real) -> Real {
        if argument.to_f64() < 0.0 {
            self.tape.add_seeding(argument);
        }
        self.draws.call(&mut self.rnd, argument)
    }

    fn reseed(&mut self, rnd: Rnd) {
        self.rnd = rnd;
    }

    fn probe(&mut self, probe: Probe, site: Site) -> Option<Result<Real, BasicError>> {
        let value = match probe {
            Probe::Shapes => Ok(i32::from(self.shapes).into()),
            Probe::Usr if self.probes.is_empty() => Err(self.errors.first()?.error),
            _ => Ok(self.probes.pop_front().filter(|&(at, _)| at == site)?.1),
        };
        self.trusted += 1;
        self.tape.add_probe(site, value);
        Some(value)
    }

    fn reply(&mut self) -> Option<Result<&[u8], BasicError>> {
        let reply = match self.replies.pop_front() {
            Some(codes) => {
                self.reply = codes;
                Ok(&self.reply[..])
            }
            None => {
                let raised = self.errors.first().filter(|raised| raised.is_from_disk)?;
                self.trusted += 1;
                Err(raised.error)
            }
        };
        self.tape.add_reply(reply);
        Some(reply)
    }
}
