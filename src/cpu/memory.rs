//! The address space: RAM, a window for devices, and high memory.

use std::ops::Range;
use std::sync::Arc;

use super::reference::Bus;

/// Where RAM ends and the devices' window begins.
pub const IO_START: u16 = 0xC000;
/// Where the devices' window ends and high memory, normally ROM, begins.
pub const HIGH_START: u16 = 0xD000;
/// The size of high memory.
pub const HIGH_SIZE: usize = 0x3000;
/// Device addresses that the ROM's own absolute reads take straight from [`Memory`].
///
/// BASIC looks at the keyboard before every statement, which is too often to leave translated code.
pub const LATCH: Range<u16> = 0xC000..0xC010;

const ADDRESSES: usize = 0x10000;
/// Bytes after the address space, where translated code keeps the registers.
pub(super) const SCRATCH_SIZE: usize = 64;

/// The 64K that the processor sees now.
#[derive(Clone)]
pub struct Memory {
    pub(super) block: Box<[u8; ADDRESSES + SCRATCH_SIZE]>,
    rom: Arc<[u8; HIGH_SIZE]>,
    shows_rom: bool,
}

impl Memory {
    fn new(rom: &[u8; HIGH_SIZE]) -> Self {
        let block = Box::new([0; ADDRESSES + SCRATCH_SIZE]);
        let mut memory = Self {
            block,
            rom: Arc::new(*rom),
            shows_rom: false,
        };
        memory.show_rom();
        memory
    }

    /// Every address's byte. In the devices' window, only [`LATCH`] means anything.
    #[inline]
    pub fn bytes(&self) -> &[u8; ADDRESSES] {
        self.block
            .first_chunk()
            .expect("the block is longer than the address space")
    }

    /// The 48K of RAM.
    #[inline]
    pub fn ram_mut(&mut self) -> &mut [u8] {
        &mut self.block[..usize::from(IO_START)]
    }

    /// Sets the byte that the addresses in [`LATCH`] hold.
    pub fn set_latch(&mut self, value: u8) {
        self.block[usize::from(LATCH.start)..usize::from(LATCH.end)].fill(value);
    }

    /// Whether high memory shows the ROM.
    #[inline]
    pub fn shows_rom(&self) -> bool {
        self.shows_rom
    }

    /// Switches the ROM into high memory.
    pub fn show_rom(&mut self) {
        if !std::mem::replace(&mut self.shows_rom, true) {
            self.block[usize::from(HIGH_START)..ADDRESSES].copy_from_slice(self.rom.as_slice());
        }
    }

    /// Switches the ROM out, and gives high memory to a device to fill.
    pub fn high_ram_mut(&mut self) -> &mut [u8] {
        self.shows_rom = false;
        &mut self.block[usize::from(HIGH_START)..ADDRESSES]
    }
}

/// One access to a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// The address on the bus.
    pub address: u16,
    /// Cycles since power-on.
    pub cycle: u64,
}

/// The hardware behind reads of $C000-$CFFF and writes to $C000-$FFFF.
pub trait Devices {
    /// Answers a read. Only reads of $C000-$C0FF may have effects: the fast core leaves out dummy
    /// reads of the rest.
    fn read(&mut self, access: Access, memory: &mut Memory) -> u8;

    /// Takes a write.
    fn write(&mut self, access: Access, value: u8, memory: &mut Memory);

    /// Whether to pause after the instruction that made the last access.
    fn wants_pause(&mut self) -> bool {
        false
    }
}

/// Memory and devices, wired to the reference core.
#[derive(Clone)]
pub(super) struct AddressSpace<D> {
    pub memory: Memory,
    pub devices: D,
    /// The address of the instruction being executed.
    pub instruction: u16,
    /// Whether that instruction has reached the devices.
    pub touched_devices: bool,
}

impl<D: Devices> AddressSpace<D> {
    pub fn new(rom: &[u8; HIGH_SIZE], devices: D) -> Self {
        Self {
            memory: Memory::new(rom),
            devices,
            instruction: 0,
            touched_devices: false,
        }
    }

    #[cold]
    fn read_device(&mut self, access: Access) -> u8 {
        let bytes = self.memory.bytes();
        let in_rom = self.instruction >= HIGH_START && self.memory.shows_rom;
        let is_absolute = bytes[usize::from(self.instruction)] & 0x1C == 0x0C;
        if in_rom && is_absolute && LATCH.contains(&access.address) {
            return bytes[usize::from(access.address)];
        }
        self.touched_devices = true;
        self.devices.read(access, &mut self.memory)
    }

    #[cold]
    fn write_device(&mut self, access: Access, value: u8) {
        self.touched_devices = true;
        self.devices.write(access, value, &mut self.memory);
    }
}

impl<D: Devices> Bus for AddressSpace<D> {
    #[inline(always)]
    fn read(&mut self, address: u16, cycle: u64) -> u8 {
        if (IO_START..HIGH_START).contains(&address) {
            self.read_device(Access { address, cycle })
        } else {
            self.memory.block[usize::from(address)]
        }
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8, cycle: u64) {
        if address < IO_START {
            self.memory.block[usize::from(address)] = value;
        } else {
            self.write_device(Access { address, cycle }, value);
        }
    }
}
