//! The ROM's BASIC, as typed at the keyboard and as called from machine code.

mod cassette;
mod cycles;
mod disk_systems;
mod entry_points;
mod interruptions;
mod language;
mod models;
mod onerr;
mod utilities;

use xval::applesoft::address;
use xval::cpu::Core;
use xval::harness::boot;
use xval::machine::{Config, Machine, Rom, Stop};

const PATIENCE: u64 = 100_000_000;

/// A machine at BASIC's prompt, and what it prints.
#[derive(Clone)]
struct Console {
    machine: Machine,
    printed: String,
}

impl Console {
    fn new() -> Self {
        let config = Config {
            core: Core::Reference,
            ..Config::default()
        };
        let mut machine = boot(&Rom::built_in(), config).unwrap();
        machine.stop_at(address::COUT1);
        Self {
            machine,
            printed: String::new(),
        }
    }

    /// A console at which these lines have been typed.
    fn with(lines: &str) -> Self {
        let mut console = Self::new();
        for line in lines.lines() {
            console.enter(line.trim_start());
        }
        console
    }

    /// Runs to the next stop other than a character being printed.
    fn run_for(&mut self, cycles: u64) -> Stop {
        let limit = self.machine.cycles() + cycles;
        loop {
            match self.machine.run_until(limit) {
                Stop::Address(address::COUT1) => match self.machine.registers().a & 0x7F {
                    b'\r' => self.printed.push('\n'),
                    code @ b' '.. => self.printed.push(code.into()),
                    _ => {}
                },
                stop => return stop,
            }
        }
    }

    /// Runs until a key is wanted. Gives what was printed, less control characters and the prompt.
    #[track_caller]
    fn finish(&mut self) -> String {
        assert_eq!(self.run_for(PATIENCE), Stop::WaitingForKey);
        let printed = std::mem::take(&mut self.printed);
        printed.trim_end_matches(']').trim_matches('\n').to_owned()
    }

    /// Types a line, and gives what follows its echo. Further lines are typed ahead.
    #[track_caller]
    fn enter(&mut self, keys: &str) -> String {
        self.machine.type_keys(format!("{keys}\n"));
        let printed = self.finish();
        let answer = printed.split_once('\n').map_or("", |(_, answer)| answer);
        answer.trim_start_matches('\n').to_owned()
    }

    /// Types a command that is still running after `cycles`.
    #[track_caller]
    fn begin(&mut self, command: &str, cycles: u64) {
        self.machine.type_keys(format!("{command}\n"));
        assert_eq!(self.run_for(cycles), Stop::CycleLimit);
        self.printed.clear();
    }

    /// Goes to `address` with A, X and Y loaded.
    fn jump(&mut self, address: u16, [a, x, y]: [u8; 3]) {
        let mut registers = self.machine.registers();
        (registers.pc, registers.a, registers.x, registers.y) = (address, a, x, y);
        self.machine.set_registers(registers);
    }

    /// Calls a subroutine with A, X and Y, and gives those as it returns them.
    #[track_caller]
    fn call(&mut self, address: u16, registers: [u8; 3]) -> [u8; 3] {
        const CALLER: u16 = 0x03C0;
        let [low, high] = address.to_le_bytes();
        self.machine.poke(CALLER, &[0x20, low, high]);
        self.machine.stop_at(CALLER + 3);
        self.jump(CALLER, registers);
        assert_eq!(self.run_for(PATIENCE), Stop::Address(CALLER + 3));
        let registers = self.machine.registers();
        [registers.a, registers.x, registers.y]
    }

    /// The `length` bytes from `address` on.
    fn bytes(&self, address: u16, length: usize) -> &[u8] {
        &self.machine.memory()[address.into()..][..length]
    }
}
