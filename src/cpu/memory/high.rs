//! High memory: the ROM, and 16K of RAM that can take its place.
//!
//! Both cores read one flat 64K, so a switch means copying. Programs often switch back at once, so the
//! copy waits until it is worth making, and meanwhile the stale part is reached the long way round.

use std::ops::Range;

use super::{HIGH_SIZE, HIGH_START, IO_START, Memory};
use crate::cpu::modes::Modes;

const BANK_SIZE: usize = 0x1000;
/// The size of the RAM behind the ROM: two banks for $D000-$DFFF, then the 8K for $E000-$FFFF.
pub const HIGH_RAM_SIZE: usize = HIGH_SIZE + BANK_SIZE;
/// The copy takes about as long as this many accesses the long way round.
const DETOURS_PER_COPY: u32 = 64;

/// What answers in high memory. The default is the ROM, with writes going to the devices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HighMap {
    /// Reads come from RAM, not from the ROM.
    pub reads_ram: bool,
    /// Writes go to RAM, not to the devices.
    pub writes_ram: bool,
    /// The RAM at $D000-$DFFF is the second bank.
    pub second_bank: bool,
}

impl HighMap {
    /// The bank that reads see, or `None` for the ROM.
    #[inline]
    fn shown(self) -> Option<bool> {
        self.reads_ram.then_some(self.second_bank)
    }
}

#[derive(Clone)]
pub(super) struct State {
    map: HighMap,
    /// What the flat 64K holds. Where that is RAM, `ram` is out of date.
    held: Option<bool>,
    ram: Box<[u8; HIGH_RAM_SIZE]>,
    /// Accesses to the stale part since the last switch.
    detours: u32,
}

impl Default for State {
    fn default() -> Self {
        Self {
            map: HighMap::default(),
            held: None,
            ram: Box::new([0; HIGH_RAM_SIZE]),
            detours: 0,
        }
    }
}

/// Where an offset in high memory lies in the RAM.
#[inline]
fn in_ram(offset: usize, second_bank: bool) -> usize {
    offset
        + if second_bank || offset >= BANK_SIZE {
            BANK_SIZE
        } else {
            0
        }
}

/// The banked part of high memory and the common part: each one's place in the 64K, and in the RAM.
fn parts(second_bank: bool) -> [(Range<usize>, Range<usize>); 2] {
    [(0, BANK_SIZE), (BANK_SIZE, HIGH_SIZE - BANK_SIZE)].map(|(offset, size)| {
        let [flat, ram] = [
            usize::from(HIGH_START) + offset,
            in_ram(offset, second_bank),
        ];
        (flat..flat + size, ram..ram + size)
    })
}

impl Memory {
    /// Whether high memory shows the ROM.
    #[inline]
    pub fn shows_rom(&self) -> bool {
        !self.high.map.reads_ram
    }

    /// Switches the ROM into high memory, and leaves writes there to the devices.
    pub fn show_rom(&mut self) {
        self.map_high(HighMap::default());
        self.settle();
    }

    /// Switches the ROM out, and gives high memory to a device to fill. Writes there go to the devices.
    pub fn high_ram_mut(&mut self) -> &mut [u8] {
        self.map_high(HighMap {
            reads_ram: true,
            ..HighMap::default()
        });
        self.settle();
        &mut self.block.bytes[HIGH_START.into()..]
    }

    /// Switches high memory, at next to no cost. [`Memory::bytes`] shows the change once the processor
    /// has paused, or after [`Memory::settle`].
    #[inline(always)]
    pub fn map_high(&mut self, map: HighMap) {
        let (stale, size) = match (self.high.held, map.shown()) {
            (held, shown) if held == shown => (Modes::NONE, 0),
            (Some(_), Some(_)) => (Modes::STALE_BANK, BANK_SIZE),
            _ => (Modes::STALE, HIGH_SIZE),
        };
        let shown = if map.reads_ram {
            Modes::HIGH_RAM
        } else {
            Modes::HIGH_ROM
        };
        let window = |size: usize| HIGH_START - IO_START + size as u16;
        let block = &mut self.block;
        block.modes = block.modes.without(Modes::HIGH) | stale | shown;
        block.read_window = window(size);
        block.write_window = window(if map.reads_ram && map.writes_ram {
            size
        } else {
            HIGH_SIZE
        });
        (self.high.map, self.high.detours) = (map, 0);
    }

    /// Brings [`Memory::bytes`] up to date with [`Memory::map_high`].
    #[inline]
    pub fn settle(&mut self) {
        if self.block.modes.meets(Modes::STALE) {
            self.exchange();
        }
    }

    #[cold]
    fn exchange(&mut self) {
        let Self { block, high, rom } = self;
        let stale_parts = 1 + usize::from(block.modes.meets(Modes::STALE_COMMON));
        for (flat, ram) in high.held.into_iter().flat_map(parts).take(stale_parts) {
            high.ram[ram].copy_from_slice(&block.bytes[flat]);
        }
        high.held = high.map.shown();
        for (flat, ram) in high.held.into_iter().flat_map(parts).take(stale_parts) {
            block.bytes[flat].copy_from_slice(&high.ram[ram]);
        }
        if high.held.is_none() {
            block.bytes[HIGH_START.into()..].copy_from_slice(rom.as_slice());
        }
        self.map_high(self.high.map);
    }

    /// All the RAM behind the ROM, laid out as [`HIGH_RAM_SIZE`] says.
    pub fn high_ram(&self) -> Vec<u8> {
        let mut all = self.high.ram.to_vec();
        for (flat, ram) in self.high.held.into_iter().flat_map(parts) {
            all[ram].copy_from_slice(&self.block.bytes[flat]);
        }
        all
    }

    /// Replaces all the RAM behind the ROM.
    pub fn set_high_ram(&mut self, all: &[u8; HIGH_RAM_SIZE]) {
        *self.high.ram = *all;
        for (flat, ram) in self.high.held.into_iter().flat_map(parts) {
            self.block.bytes[flat].copy_from_slice(&all[ram]);
        }
    }

    /// Where the selected RAM's byte for an address is, unless it is in the flat 64K.
    #[inline]
    fn put_away(&self, address: u16) -> Option<usize> {
        let (offset, bank) = (usize::from(address - HIGH_START), self.high.map.second_bank);
        let is_held = self
            .high
            .held
            .is_some_and(|held| held == bank || offset >= BANK_SIZE);
        (!is_held).then(|| in_ram(offset, bank))
    }

    /// The byte at an address, stale or not.
    #[inline]
    pub(in crate::cpu) fn peek(&self, address: u16) -> u8 {
        let flat = self.block.bytes[usize::from(address)];
        if address < HIGH_START || !self.block.modes.meets(Modes::STALE) {
            flat
        } else if self.shows_rom() {
            self.rom[usize::from(address - HIGH_START)]
        } else {
            self.put_away(address)
                .map_or(flat, |place| self.high.ram[place])
        }
    }

    /// Reads high memory the long way round.
    #[inline]
    pub(in crate::cpu) fn read_high(&mut self, address: u16) -> u8 {
        self.note_detour();
        self.peek(address)
    }

    /// Writes to RAM, low or high, if that is what takes writes to `address`. Returns whether it is.
    #[inline]
    pub fn write_ram(&mut self, address: u16, value: u8) -> bool {
        let place = match address {
            ..IO_START => None,
            HIGH_START.. if self.high.map.writes_ram => self.put_away(address),
            _ => return false,
        };
        match place {
            None => self.block.bytes[usize::from(address)] = value,
            Some(place) => {
                self.high.ram[place] = value;
                self.note_detour();
            }
        }
        true
    }

    #[inline]
    fn note_detour(&mut self) {
        self.high.detours = self.high.detours.wrapping_add(1);
        if self.high.detours > DETOURS_PER_COPY {
            self.settle();
        }
    }
}
