//! The one interface to both cores.

use serde::{Deserialize, Serialize};

use super::address_set::AddressSet;
use super::fast::{Event, FastCore};
use super::memory::{AddressSpace, Devices, HIGH_SIZE, HIGH_START, IO_START, Memory};
use super::reference::Reference;
use super::registers::Registers;

/// How 6502 code is executed. The results are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    /// A jump from RAM has just landed on a ROM address that [`Cpu::set_strays`] picks out.
    Strayed,
}

/// A 6502 with its memory and devices. Clones share their translated code.
#[derive(Clone)]
pub struct Cpu<D: Devices> {
    reference: Reference<AddressSpace<D>>,
    /// The fast core for RAM in high memory, then for ROM.
    fast: Option<[FastCore; 2]>,
    /// Until this cycle, the reference core runs alone.
    fast_from: u64,
    traps: AddressSet,
    strays: Option<fn(u16) -> bool>,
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
            fast_from: if core == Core::Fast { 0 } else { u64::MAX },
            reference,
            traps: AddressSet::default(),
            strays: None,
            trapped_at: None,
        }
    }

    /// Runs until something pauses it, or to the first instruction boundary at or after cycle `until`.
    pub fn run(&mut self, until: u64) -> Pause {
        while self.cycles() < until {
            let pause = if self.cycles() < self.fast_from {
                self.run_plainly(until.min(self.fast_from))
            } else {
                self.run_fast(until)
            };
            if let Some(pause) = pause {
                return pause;
            }
        }
        Pause::CycleLimit
    }

    fn run_plainly(&mut self, until: u64) -> Option<Pause> {
        while self.cycles() < until {
            if self.meets_trap() {
                return Some(Pause::Trap);
            }
            if let Some(pause) = self.step() {
                return Some(pause);
            }
        }
        None
    }

    fn run_fast(&mut self, until: u64) -> Option<Pause> {
        while (self.fast_from..until).contains(&self.cycles()) {
            if self.meets_trap() {
                return Some(Pause::Trap);
            }
            // Translated code stops short of `until`, and before any trap or instruction that it can't do.
            self.run_translated(until);
            if self.meets_trap() {
                return Some(Pause::Trap);
            }
            let pc = self.registers().pc;
            let shows_rom = usize::from(self.memory().shows_rom());
            let bytes = self.memory().block[usize::from(pc)..]
                .first_chunk()
                .copied()
                .unwrap_or_default();
            let pause = self.step();
            let (next, touched_devices) =
                (self.registers().pc, self.reference.bus().touched_devices);
            let event = Event::new(pc, bytes, next, touched_devices);
            if let Some(rest) = self
                .fast
                .as_mut()
                .and_then(|fast| fast[shows_rom].record(event, &self.traps))
            {
                self.fast_from = self.cycles() + rest;
            }
            if pause.is_some() {
                return pause;
            }
        }
        None
    }

    #[inline(always)]
    fn meets_trap(&mut self) -> bool {
        let now = self.cycles();
        self.traps.contains(self.registers().pc) && self.trapped_at.replace(now) != Some(now)
    }

    #[inline(always)]
    fn run_translated(&mut self, until: u64) {
        let Self {
            fast: Some(fast),
            reference,
            traps,
            ..
        } = self
        else {
            return;
        };
        let fast = &mut fast[usize::from(reference.bus().memory.shows_rom())];
        let pc = reference.registers().pc;
        if !fast.has_entry(pc, traps.contains(pc)) || reference.is_jammed() {
            return;
        }
        let (registers, cycles) = (reference.registers(), reference.cycles());
        if let Some((registers, spent)) =
            fast.run(registers, &mut reference.bus_mut().memory, until - cycles)
        {
            reference.set_registers(registers);
            reference.set_cycles(cycles + spent);
        }
    }

    /// Interprets one instruction, even at a trap address.
    #[inline(always)]
    pub fn step(&mut self) -> Option<Pause> {
        let pc = self.registers().pc;
        let space = self.reference.bus_mut();
        (space.instruction, space.touched_devices) = (pc, false);
        let opcode = space.memory.bytes()[usize::from(pc)];
        self.reference.step();
        if matches!(opcode, 0x20 | 0x4C | 0x6C) && pc < IO_START && self.memory().shows_rom() {
            let target = self.registers().pc;
            if target >= HIGH_START && self.strays.is_some_and(|strays| strays(target)) {
                return Some(Pause::Strayed);
            }
        }
        let space = self.reference.bus_mut();
        if space.touched_devices && space.devices.wants_pause() {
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
        self.end_rest();
    }

    fn end_rest(&mut self) {
        if self.fast.is_some() {
            self.fast_from = 0;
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

    /// Makes `run` pause after a JMP or JSR below the devices lands on a ROM address that `strays` is true of.
    pub fn set_strays(&mut self, strays: Option<fn(u16) -> bool>) {
        self.strays = strays;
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
        self.end_rest();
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
