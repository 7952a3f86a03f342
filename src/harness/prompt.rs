//! Brings a machine to BASIC's prompt, loads a program and starts it, on any compatible ROM.

use super::{Cause, Event, Follower};
use crate::applesoft::{Program, address};
use crate::machine::{Config, Machine, Rom};

/// Twenty seconds of a real II+, which starts in under one.
const START_CYCLES: u64 = 20_000_000;
const BASIC_PROMPT: u8 = b']' | 0x80;
const RETURN: u8 = b'\r' | 0x80;

/// Why a program could not be started.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StartError {
    /// The machine hung, crashed or showed some other prompt.
    #[error(
        "the ROM does not reach Applesoft's ] prompt; it must be an Apple II+ ROM or a compatible one"
    )]
    NoPrompt,
    /// The same, with a disk in the drive.
    #[error("the disk does not boot to Applesoft's ] prompt, so the program can't be loaded")]
    NoPromptFromDisk,
    /// The program does not fit below HIMEM, which a disk system lowers.
    #[error("the program takes {size} bytes, and only {room} are free")]
    TooBig {
        /// The program's size.
        size: usize,
        /// The bytes between its start and HIMEM.
        room: usize,
    },
}

/// Switches a machine on and runs it until BASIC awaits its first command.
///
/// ```
/// use xval::applesoft::Program;
/// use xval::harness::{self, Batch, End};
/// use xval::machine::{Config, Rom};
///
/// let mut machine = harness::boot(&Rom::built_in(), Config::default())?;
/// harness::load(&mut machine, &Program::read(b"10 INPUT N: PRINT N * 2")?)?;
/// harness::start(&mut machine)?;
/// let mut host = Batch::new("21\n");
/// assert_eq!(harness::run(&mut machine, &mut host, u64::MAX)?, End::Finished);
/// assert_eq!(host.output(), "?\n42\n");
/// # Ok::<(), anyhow::Error>(())
/// ```
pub fn boot(rom: &Rom, config: Config) -> Result<Machine, StartError> {
    let mut machine = Machine::new(rom, config);
    await_prompt(&mut machine, START_CYCLES)?;
    Ok(machine)
}

/// Runs for at most `cycles`, passing any stops, until BASIC awaits a command.
pub fn await_prompt(machine: &mut Machine, cycles: u64) -> Result<(), StartError> {
    let mut follower = Follower::new(machine);
    let outcome = follower.await_prompt(machine, cycles);
    follower.detach(machine);
    outcome
}

impl Follower {
    /// As [`await_prompt`], for a machine that is being followed already.
    pub fn await_prompt(&mut self, machine: &mut Machine, cycles: u64) -> Result<(), StartError> {
        let limit = machine.cycles().saturating_add(cycles);
        while !machine.is_waiting_for_key() {
            match self.advance(machine, limit) {
                Event::Tick => break,
                Event::Stuck(end) if matches!(end.cause(), Some(Cause::Jammed(_))) => break,
                _ => {}
            }
        }
        let is_basic = machine.peek(address::PROMPT) == BASIC_PROMPT && !self.phase().is_running();
        match machine.disk(0) {
            _ if is_basic && machine.is_waiting_for_key() => Ok(()),
            Some(_) => Err(StartError::NoPromptFromDisk),
            None => Err(StartError::NoPrompt),
        }
    }
}

/// Puts `program` in the memory of a machine that is at the prompt, in place of its program and variables.
pub fn load(machine: &mut Machine, program: &Program) -> Result<(), StartError> {
    let image = program.image();
    let himem = machine.peek_word(address::HIMEM);
    let room = usize::from(himem.saturating_sub(address::PROGRAM));
    if image.len() > room {
        return Err(StartError::TooBig {
            size: image.len(),
            room,
        });
    }
    let end = address::PROGRAM + image.len() as u16;
    machine.poke(address::PROGRAM - 1, &[0]);
    machine.poke(address::PROGRAM, &image);
    for (pointer, value) in [
        (address::PROGRAM_START, address::PROGRAM),
        (address::PROGRAM_END, end),
        (address::VARIABLES_START, end),
        (address::ARRAYS_START, end),
        (address::ARRAYS_END, end),
        (address::STRINGS_START, himem),
    ] {
        machine.poke(pointer, &value.to_le_bytes());
    }
    Ok(())
}

/// Types `HOME:RUN` at the prompt and passes its echo, so that whatever is printed next is the program's.
pub fn start(machine: &mut Machine) -> Result<(), StartError> {
    machine.discard_typed_keys();
    // A disk system takes a program's commands only if it has seen the RUN, as a line of its own.
    let has_disk = machine.disk(0).is_some();
    machine.type_keys(if has_disk {
        "HOME\nRUN\n"
    } else {
        "HOME:RUN\n"
    });

    let limit = machine.cycles() + START_CYCLES;
    // Stepping leaves the caller's stops alone.
    while machine.cycles() < limit {
        let (registers, cycles) = (machine.registers(), machine.cycles());
        machine.step();
        if registers.pc == address::COUT1 && registers.a == RETURN && machine.keys_pending() == 0 {
            return Ok(());
        } else if machine.cycles() == cycles {
            break;
        }
    }
    Err(StartError::NoPrompt)
}
