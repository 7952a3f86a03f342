//! The one interface to both cores.

use serde::{Deserialize, Serialize};

use super::address_set::AddressSet;
use super::fast::{Event, FastCore};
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
    /// The fast core for RAM in high memory, then for ROM.
    fast: Option<[FastCore; 2]>,
    traps: AddressSet,
    /// The cycle at which a trap was last reported, so that running again gets past it.
    trapped_at: Option<u64>,
}

impl<D: Devices> Cpu<D> {
    /// A processor with zeroed RAM and `rom` in high memory, not yet reset.
    pub fn new(rom: &[u8; HIGH_SIZE], devices: D, core: Core) -> Self {
        let reference = Reference::new(AddressSpace::new(rom, devices));
        let with_rom = Some(reference.bus().memory.bytes());
        Self {
            fast: (core == Core::Fast).then(|| [None, with_rom].map(FastCore::new)),
            reference,
            traps: AddressSet::default(),
            trapped_at: None,
        }
    }

    /// Runs until something pauses it, or to the first instruction boundary at or after cycle `until`.
    pub fn run(&mut self, until: u64) -> Pause {
        // Translated code leaves at an instruction that it can't do, so the next is always interpreted.
        let mut just_left = false;
        loop {
            if self.cycles() >= until {
                return Pause::CycleLimit;
            }
            let pc = self.registers().pc;
            if self.traps.contains(pc) && self.trapped_at != Some(self.cycles()) {
                self.trapped_at = Some(self.cycles());
                return Pause::Trap;
            }
            just_left = !just_left && self.run_translated(pc, until);
            if !just_left && let Some(pause) = self.step() {
                return pause;
            }
        }
    }

    /// Returns whether there was translated code to run.
    #[inline(always)]
    fn run_translated(&mut self, pc: u16, until: u64) -> bool {
        let shows_rom = usize::from(self.memory().shows_rom());
        let Some(code) = self
            .fast
            .as_ref()
            .and_then(|fast| fast[shows_rom].code_at(pc))
        else {
            return false;
        };
        if self.reference.is_jammed() {
            return false;
        }
        let (registers, cycles) = (self.reference.registers(), self.reference.cycles());
        let Some((registers, spent)) = code.run(
            registers,
            &mut self.reference.bus_mut().memory,
            until - cycles,
        ) else {
            return false;
        };
        self.reference.set_registers(registers);
        self.reference.set_cycles(cycles + spent);
        true
    }

    /// Executes one instruction, even at a trap address.
    #[inline(always)]
    pub fn step(&mut self) -> Option<Pause> {
        let pc = self.registers().pc;
        let space = self.reference.bus_mut();
        space.instruction = pc;
        let shows_rom = usize::from(space.memory.shows_rom());
        let bytes = space.memory.block[usize::from(pc)..]
            .first_chunk()
            .copied()
            .unwrap_or_default();
        self.reference.step();
        let touched_devices = std::mem::take(&mut self.reference.bus_mut().touched_devices);
        if let Some(fast) = &mut self.fast {
            let next = self.reference.registers().pc;
            fast[shows_rom].record(
                Event {
                    pc,
                    next,
                    bytes,
                    touched_devices,
                },
                &self.traps,
            );
        }
        if touched_devices && self.reference.bus_mut().devices.wants_pause() {
            return Some(Pause::Device);
        }
        self.reference.is_jammed().then_some(Pause::Jammed)
    }

    /// Translates all the code that has run so far, and waits until that is done. The fast core does
    /// this unasked and in the background; tests and benchmarks use this to know when it has.
    pub fn translate_now(&mut self) {
        for fast in self.fast.iter_mut().flatten() {
            fast.translate_now(&self.traps);
        }
    }

    /// Pulls the reset line.
    pub fn reset(&mut self) {
        self.reference.reset();
    }

    /// Makes `run` pause before each instruction at `address`, or no longer.
    pub fn set_trap(&mut self, address: u16, on: bool) {
        self.traps.set(address, on);
        if on {
            self.fast
                .iter_mut()
                .flatten()
                .for_each(|fast| fast.trap_added(address));
        }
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
