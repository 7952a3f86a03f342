//! Where a program's cycles go.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::Serialize;

use crate::applesoft::address::{self, STATEMENT};
use crate::machine::{Machine, Rom, Stop};
use crate::rom;

const ADDRESSES: usize = 0x10000;
/// Stands for the direct command that starts the program.
const DIRECT: usize = ADDRESSES - 1;
/// BASIC's character fetcher, which lies in the zero page.
const CHRGET: std::ops::RangeInclusive<u16> = 0xB1..=0xC8;

/// Runs a machine one instruction at a time, and charges every cycle to a line and to an address.
pub struct Profiler {
    has_source: bool,
    line: usize,
    by_line: Vec<u64>,
    statements: Vec<u64>,
    /// By address: code in RAM, then code in the ROM, which the language card can cover.
    by_address: [Vec<u64>; 2],
}

/// A program's cycles, divided in two ways. Each sums to the total, and has the largest share first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Profile {
    /// The total.
    pub cycles: u64,
    /// By BASIC line. Finding a line, as GOTO does, is charged to the line that is left.
    pub lines: Vec<LineShare>,
    /// By ROM routine, without the routines that it calls. A ROM other than xval's is divided by page.
    pub routines: Vec<RoutineShare>,
}

/// The cycles of one BASIC line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LineShare {
    /// Its number, or `None` for the RUN command.
    pub line: Option<u16>,
    /// How many statements began in it.
    pub statements: u64,
    /// The cycles.
    pub cycles: u64,
}

/// The cycles of one routine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RoutineShare {
    /// Its name.
    pub routine: String,
    /// The cycles.
    pub cycles: u64,
}

impl Profiler {
    /// A profiler for a machine with this ROM.
    pub fn new(rom: &Rom) -> Self {
        let counters = || vec![0; ADDRESSES];
        Self {
            has_source: rom.is_built_in(),
            line: DIRECT,
            by_line: counters(),
            statements: counters(),
            by_address: [counters(), counters()],
        }
    }

    /// As [`Machine::run_until`].
    pub fn run_until(&mut self, machine: &mut Machine, cycle: u64) -> Stop {
        while machine.cycles() < cycle {
            let (start, pc) = (machine.cycles(), machine.registers().pc);
            let in_rom = machine.is_rom(pc);
            let stop = machine.run_until(start + 1);
            let spent = machine.cycles() - start;
            // Between statements the line number is written a byte at a time, so it is read only here.
            if pc == STATEMENT && in_rom && spent > 0 {
                self.line = address::current_line(machine.memory()).map_or(DIRECT, usize::from);
                self.statements[self.line] += 1;
            }
            self.by_line[self.line] += spent;
            self.by_address[usize::from(in_rom)][usize::from(pc)] += spent;
            if stop != Stop::CycleLimit {
                return stop;
            }
        }
        Stop::CycleLimit
    }

    /// The cycles so far.
    pub fn profile(&self) -> Profile {
        let lines = spent(&self.by_line).map(|(line, cycles)| LineShare {
            line: Some(line).filter(|&line| usize::from(line) != DIRECT),
            statements: self.statements[usize::from(line)],
            cycles,
        });
        let [ram, rom] = &self.by_address;
        let in_ram = spent(ram).map(|(address, cycles)| (ram_routine(address), cycles));
        let in_rom = spent(rom).map(|(address, cycles)| (self.rom_routine(address), cycles));
        let routines = in_ram
            .chain(in_rom)
            .into_grouping_map()
            .sum()
            .into_iter()
            .sorted();
        let routines = routines.map(|(routine, cycles)| RoutineShare { routine, cycles });
        Profile {
            cycles: self.by_line.iter().sum(),
            lines: lines.sorted_by_key(|share| Reverse(share.cycles)).collect(),
            routines: routines
                .sorted_by_key(|share| Reverse(share.cycles))
                .collect(),
        }
    }

    fn rom_routine(&self, address: u16) -> String {
        let line = rom::line_at(address).filter(|_| self.has_source);
        line.map_or_else(
            || format!("ROM {}", page(address)),
            |line| line.routine.to_owned(),
        )
    }
}

fn spent(counters: &[u64]) -> impl Iterator<Item = (u16, u64)> {
    (0..=u16::MAX)
        .zip(counters.iter().copied())
        .filter(|&(_, cycles)| cycles > 0)
}

fn ram_routine(address: u16) -> String {
    if CHRGET.contains(&address) {
        "CHRGET".to_owned()
    } else {
        format!("code at {}", page(address))
    }
}

fn page(address: u16) -> String {
    format!("${:04X}-${:04X}", address & 0xFF00, address | 0xFF)
}
