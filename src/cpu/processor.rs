//! The one interface to both cores.

use serde::{Deserialize, Serialize};

use super::address_space::{AddressSpace, Devices};
use super::fast::{FastCore, TranslationStatistics};
use super::interpreter::Interpreter;
use super::memory::{HIGH_SIZE, Memory};
use super::reference::Chip;
use super::registers::Registers;
use super::stops::Stops;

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
    interpreter: Interpreter<D>,
    fast: Option<Box<FastCore<D>>>,
    /// The cycle at which a trap was last reported, so that running again gets past it.
    trapped_at: Option<u64>,
}

impl<D: Devices> Cpu<D> {
    /// A processor with zeroed RAM and `rom` in high memory, not yet reset.
    pub fn new(rom: &[u8; HIGH_SIZE], devices: D, core: Core) -> Self {
        let space = Box::new(AddressSpace::new(rom, devices));
        Self {
            fast: (core == Core::Fast).then(|| Box::new(FastCore::new(space.memory.rom.clone()))),
            interpreter: Interpreter {
                chip: Chip::new(Registers::default(), 0),
                jammed: false,
                space,
                stops: Box::new(Stops::default()),
            },
            trapped_at: None,
        }
    }

    /// Runs until something pauses it, or to the first instruction boundary at or after cycle `until`.
    pub fn run(&mut self, until: u64) -> Pause {
        let pause = loop {
            let (now, interpreter) = (self.cycles(), &mut self.interpreter);
            if now >= until {
                break Pause::CycleLimit;
            }
            let at_trap = interpreter.stops.traps.contains(interpreter.chip.pc);
            if at_trap && self.trapped_at.replace(now) != Some(now) {
                break Pause::Trap;
            }
            let pause = match &mut self.fast {
                _ if interpreter.jammed => self.step(),
                Some(fast) => fast.advance(interpreter, until),
                None => interpreter.run(until, None),
            };
            if let Some(pause) = pause {
                break pause;
            }
        };
        self.interpreter.space.memory.settle();
        pause
    }

    /// Interprets one instruction, even at a trap address. While jammed, lets one cycle pass.
    pub fn step(&mut self) -> Option<Pause> {
        if self.is_jammed() {
            self.interpreter.chip.cycles += 1;
            return Some(Pause::Jammed);
        }
        let pause = self.interpreter.run(0, None);
        self.interpreter.space.memory.settle();
        pause
    }

    /// Says that the next `cycles` go on code that runs only once, so that no time is spent tracing it.
    pub(crate) fn expect_cold(&mut self, cycles: u64) {
        if let Some(fast) = &mut self.fast {
            fast.expect_cold(cycles);
        }
    }

    /// Translates all the code that the fast core has seen run, hot or not. It translates what is hot
    /// unasked; tests and benchmarks use this to know that it has.
    pub fn translate_now(&mut self) {
        if let Some(fast) = &mut self.fast {
            fast.translate_now(&self.interpreter.stops);
        }
    }

    /// What the fast core has done. All zeros on the reference core.
    pub fn translation_statistics(&self) -> TranslationStatistics {
        self.fast
            .as_ref()
            .map(|fast| fast.statistics())
            .unwrap_or_default()
    }

    /// Pulls the reset line.
    pub fn reset(&mut self) {
        let Interpreter {
            chip,
            space,
            jammed,
            ..
        } = &mut self.interpreter;
        chip.reset(&mut **space);
        *jammed = false;
    }

    /// Makes `run` pause before each instruction at `address`, or no longer.
    pub fn set_trap(&mut self, address: u16, on: bool) {
        let traps = &mut self.interpreter.stops.traps;
        if traps.contains(address) != on {
            traps.set(address, on);
            if let Some(fast) = &mut self.fast {
                fast.trap_changed(address, on);
            }
        }
    }

    /// Makes `run` pause after a JMP or JSR below the devices lands on a ROM address that `strays` is true of.
    pub fn set_strays(&mut self, strays: Option<fn(u16) -> bool>) {
        self.interpreter.stops.strays = strays;
        if let Some(fast) = &mut self.fast {
            fast.stops_changed(&self.interpreter.stops);
        }
    }

    /// The registers.
    #[inline]
    pub fn registers(&self) -> Registers {
        self.interpreter.chip.registers()
    }

    /// Loads the registers.
    pub fn set_registers(&mut self, registers: Registers) {
        if registers.pc != self.registers().pc {
            self.trapped_at = None;
        }
        self.interpreter.chip = Chip::new(registers, self.cycles());
    }

    /// Cycles since power-on.
    #[inline]
    pub fn cycles(&self) -> u64 {
        self.interpreter.chip.cycles
    }

    /// Whether a JAM opcode has halted the processor.
    pub fn is_jammed(&self) -> bool {
        self.interpreter.jammed
    }

    /// Puts the processor at another moment. A trap there counts as already reported.
    pub fn resume_from(&mut self, registers: Registers, cycles: u64, jammed: bool) {
        self.interpreter.chip = Chip::new(registers, cycles);
        self.interpreter.jammed = jammed;
        self.trapped_at = Some(cycles);
    }

    /// The memory.
    #[inline]
    pub fn memory(&self) -> &Memory {
        &self.interpreter.space.memory
    }

    /// The devices.
    #[inline]
    pub fn devices(&self) -> &D {
        &self.interpreter.space.devices
    }

    /// The devices and the memory, to change.
    #[inline]
    pub fn hardware_mut(&mut self) -> (&mut D, &mut Memory) {
        let space = &mut *self.interpreter.space;
        (&mut space.devices, &mut space.memory)
    }
}
