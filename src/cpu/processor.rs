//! The one interface to both cores.

use serde::{Deserialize, Serialize};

use super::address_set::AddressSet;
use super::memory::{AddressSpace, Devices, HIGH_SIZE, Memory};
use super::reference::Reference;
use super::registers::Registers;

/// How 6502 code is executed. The results are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Core {
    /// Interpret every instruction
    Reference,
    /// Translate hot code to host code
    #[default]
    Fast,
}

/// Why [`Cpu::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// The cycle count reached the limit.
    CycleLimit,
    /// The next instruction is at a trap address.
    Trap,
    /// A device asked for it.
    Device,
    /// A JAM opcode has halted the processor.
    Jammed,
}

/// A 6502 with its memory and devices. Clones share their translated code.
#[derive(Clone)]
pub struct Cpu<D: Devices> {
    reference: Reference<AddressSpace<D>>,
    traps: AddressSet,
    /// The cycle at which a trap was last reported, so that running again gets past it.
    trapped_at: Option<u64>,
}

impl<D: Devices> Cpu<D> {
    /// A processor with zeroed RAM and `rom` in high memory, not yet reset.
    pub fn new(rom: &[u8; HIGH_SIZE], devices: D, _core: Core) -> Self {
        let reference = Reference::new(AddressSpace::new(rom, devices));
        Self {
            reference,
            traps: AddressSet::default(),
            trapped_at: None,
        }
    }

    /// Runs until something pauses it, or to the first instruction boundary at or after cycle `until`.
    pub fn run(&mut self, until: u64) -> Pause {
        loop {
            if self.cycles() >= until {
                return Pause::CycleLimit;
            }
            if self.traps.contains(self.registers().pc) && self.trapped_at != Some(self.cycles()) {
                self.trapped_at = Some(self.cycles());
                return Pause::Trap;
            }
            if let Some(pause) = self.step() {
                return pause;
            }
        }
    }

    /// Executes one instruction, even at a trap address.
    #[inline(always)]
    pub fn step(&mut self) -> Option<Pause> {
        self.reference.bus_mut().instruction = self.registers().pc;
        self.reference.step();
        let space = self.reference.bus_mut();
        if std::mem::take(&mut space.touched_devices) && space.devices.wants_pause() {
            return Some(Pause::Device);
        }
        self.reference.is_jammed().then_some(Pause::Jammed)
    }

    /// Pulls the reset line.
    pub fn reset(&mut self) {
        self.reference.reset();
    }

    /// Makes `run` pause before each instruction at `address`, or no longer.
    pub fn set_trap(&mut self, address: u16, on: bool) {
        self.traps.set(address, on);
    }

    /// The registers.
    #[inline]
    pub fn registers(&self) -> Registers {
        self.reference.registers()
    }

    /// Loads the registers.
    pub fn set_registers(&mut self, registers: Registers) {
        if registers.pc != self.registers().pc {
            self.trapped_at = None;
        }
        self.reference.set_registers(registers);
    }

    /// Cycles since power-on.
    #[inline]
    pub fn cycles(&self) -> u64 {
        self.reference.cycles()
    }

    /// Whether a JAM opcode has halted the processor.
    pub fn is_jammed(&self) -> bool {
        self.reference.is_jammed()
    }

    /// Puts the processor at another moment. A trap there counts as already reported.
    pub fn resume_from(&mut self, registers: Registers, cycles: u64, jammed: bool) {
        self.reference.set_registers(registers);
        self.reference.set_cycles(cycles);
        self.reference.set_jammed(jammed);
        self.trapped_at = Some(cycles);
    }

    /// The memory.
    #[inline]
    pub fn memory(&self) -> &Memory {
        &self.reference.bus().memory
    }

    /// The devices.
    #[inline]
    pub fn devices(&self) -> &D {
        &self.reference.bus().devices
    }

    /// The devices and the memory, to change.
    #[inline]
    pub fn hardware_mut(&mut self) -> (&mut D, &mut Memory) {
        let space = self.reference.bus_mut();
        (&mut space.devices, &mut space.memory)
    }
}
