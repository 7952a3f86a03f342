//! Memory and devices on one bus, as both cores use them.

use std::any::Any;
use std::sync::Mutex;

use super::memory::{HIGH_SIZE, HIGH_START, IO_START, LATCH, Memory};
use super::modes::Modes;
use super::opcodes::{self, Mode};
use super::reference::Bus;

/// One access to a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// The address on the bus.
    pub address: u16,
    /// Cycles since power-on.
    pub cycle: u64,
}

/// The hardware behind reads of $C000-$CFFF, and writes to $C000-$FFFF that no RAM takes.
pub trait Devices {
    /// Answers a read. Only reads of $C000-$C0FF may have effects: the fast core leaves out dummy
    /// reads of the rest.
    fn read(&mut self, access: Access, memory: &mut Memory) -> u8;

    /// Takes a write.
    fn write(&mut self, access: Access, value: u8, memory: &mut Memory);

    /// May answer a whole polling loop at once: the reads at `first` and every `period` cycles after it,
    /// for at most `patience` cycles, and no further than the first whose top bit is set. Returns the last byte
    /// and how long after `first` it came. The devices must be left as those reads would leave them,
    /// wanting no pause. Only the fast core asks, and after `None` it makes the first read as usual.
    fn poll(&mut self, _first: Access, _period: u32, _patience: u32) -> Option<(u8, u32)> {
        None
    }

    /// For how many cycles from `first` reads there would have no effect and find the top bit as given,
    /// if nothing else were accessed. The fast core leaves such reads out of a loop that counts or awaits them.
    fn steady(&self, _first: Access, _top_bit: bool) -> u32 {
        0
    }

    /// Whether to pause after the instruction that made the last access.
    fn wants_pause(&mut self) -> bool {
        false
    }
}

/// Translated code has one pointer, to this and so to the memory's block.
#[repr(C)]
pub(super) struct AddressSpace<D> {
    pub memory: Memory,
    /// The address of the instruction that is being interpreted, or 0 in translated code.
    pub instruction: u16,
    /// Whether an access has gone the long way round, to a device or to high memory.
    pub detoured: bool,
    /// The cycle at which the interpreter stops. A pause brings it forward.
    pub limit: u64,
    /// The cycle at which translated code's budget is 0.
    pub deadline: u64,
    /// A device's panic, on its way past translated code. The mutex only makes it `Sync`.
    pub panic: Option<Mutex<Box<dyn Any + Send>>>,
    pub devices: D,
}

impl<D> AddressSpace<D> {
    fn with(memory: Memory, devices: D) -> Self {
        Self {
            memory,
            instruction: 0,
            detoured: false,
            limit: 0,
            deadline: 0,
            panic: None,
            devices,
        }
    }

    #[cold]
    pub fn pause(&mut self) {
        self.memory.block.modes |= Modes::PAUSING;
        self.limit = 0;
    }

    /// Whether a pause has been asked for since the last call.
    #[inline(always)]
    pub fn take_pause(&mut self) -> bool {
        let modes = self.memory.block.modes;
        self.memory.block.modes = modes.without(Modes::PAUSING);
        modes.meets(Modes::PAUSING)
    }
}

impl<D: Clone> Clone for AddressSpace<D> {
    fn clone(&self) -> Self {
        Self::with(self.memory.clone(), self.devices.clone())
    }
}

/// Whether an instruction's reads of [`LATCH`] never reach the devices.
#[inline]
pub(super) fn glances_at_latch(in_rom: bool, opcode: u8) -> bool {
    let (op, mode) = opcodes::decode(opcode);
    in_rom && mode == Mode::Absolute && op.modification().is_none()
}

impl<D: Devices> AddressSpace<D> {
    pub fn new(rom: &[u8; HIGH_SIZE], devices: D) -> Self {
        Self::with(Memory::new(rom), devices)
    }

    /// Reads an address at or above the devices.
    #[inline(always)]
    pub fn read_upper(&mut self, address: u16, cycle: u64) -> u8 {
        if address >= HIGH_START {
            return self.memory.read_high(address);
        }
        if LATCH.contains(&address) {
            let in_rom = self.instruction >= HIGH_START && self.memory.shows_rom();
            if self.memory.block.latch_is_quiet != 0
                || glances_at_latch(in_rom, self.memory.peek(self.instruction))
            {
                return self.memory.block.bytes[usize::from(address)];
            }
        }
        let value = self
            .devices
            .read(Access { address, cycle }, &mut self.memory);
        if self.devices.wants_pause() {
            self.pause();
        }
        value
    }

    #[cold]
    #[inline(never)]
    fn read_detour(&mut self, address: u16, cycle: u64) -> u8 {
        self.detoured = true;
        self.read_upper(address, cycle)
    }

    #[cold]
    #[inline(never)]
    fn write_detour(&mut self, address: u16, value: u8, cycle: u64) {
        self.detoured = true;
        if !self.memory.write_ram(address, value) {
            self.write_device(address, value, cycle);
        }
    }

    #[inline(always)]
    pub fn write_device(&mut self, address: u16, value: u8, cycle: u64) {
        self.devices
            .write(Access { address, cycle }, value, &mut self.memory);
        if self.devices.wants_pause() {
            self.pause();
        }
    }
}

impl<D: Devices> Bus for AddressSpace<D> {
    #[inline(always)]
    fn read(&mut self, address: u16, cycle: u64) -> u8 {
        let block = &self.memory.block;
        // The mask changes nothing, but lets the test fold away for page zero and the stack.
        if address.wrapping_sub(IO_START) < block.read_window & 0x7FFF {
            self.read_detour(address, cycle)
        } else {
            block.bytes[usize::from(address)]
        }
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8, cycle: u64) {
        if address < IO_START {
            self.memory.block.bytes[usize::from(address)] = value;
        } else {
            self.write_detour(address, value, cycle);
        }
    }
}
