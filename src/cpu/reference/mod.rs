//! The reference core: an interpreter that makes every bus access of the real chip, one to a cycle.

mod arithmetic;
mod chip;
mod instructions;

use super::registers::Registers;
pub(super) use chip::Chip;
pub(super) use instructions::Outcome;

/// Whatever the processor's address and data lines are wired to.
pub trait Bus {
    /// The byte at `address`, read when `cycle` cycles have gone by.
    fn read(&mut self, address: u16, cycle: u64) -> u8;
    /// Writes `value` when `cycle` cycles have gone by.
    fn write(&mut self, address: u16, value: u8, cycle: u64);
}

/// An NMOS 6502 that interprets one instruction at a time, on any [`Bus`].
#[derive(Clone)]
pub struct Reference<B: Bus> {
    chip: Chip,
    bus: B,
    jammed: bool,
}

impl<B: Bus> Reference<B> {
    /// A processor with cleared registers, not yet reset.
    pub fn new(bus: B) -> Self {
        Self {
            chip: Chip::new(Registers::default(), 0),
            bus,
            jammed: false,
        }
    }

    /// The bus.
    pub fn bus(&self) -> &B {
        &self.bus
    }

    /// The bus, to change.
    pub fn bus_mut(&mut self) -> &mut B {
        &mut self.bus
    }

    /// Cycles since power-on.
    pub fn cycles(&self) -> u64 {
        self.chip.cycles
    }

    /// Whether a JAM opcode has halted the processor. Only a reset releases it.
    pub fn is_jammed(&self) -> bool {
        self.jammed
    }

    /// The registers.
    pub fn registers(&self) -> Registers {
        self.chip.registers()
    }

    /// Loads the registers. The two status bits that the chip doesn't store are ignored.
    pub fn set_registers(&mut self, registers: Registers) {
        self.chip = Chip::new(registers, self.cycles());
    }

    /// Pulls the reset line.
    pub fn reset(&mut self) {
        self.chip.reset(&mut self.bus);
        self.jammed = false;
    }

    /// Executes one instruction; while jammed, lets one cycle pass.
    pub fn step(&mut self) {
        if self.jammed {
            self.chip.cycles += 1;
        } else {
            self.jammed = self.chip.step(&mut self.bus) == Outcome::Jammed;
        }
    }
}
