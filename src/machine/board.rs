//! The main board's address decoding: which part answers each I/O address.

use serde::{Deserialize, Serialize};

use super::disk::{BOOT_ROM, DiskCard};
use super::files::FileCard;
use super::game_port::GamePort;
use super::keyboard::Keyboard;
use super::language_card::LanguageCard;
use super::printer::Printer;
use super::scanner;
use super::switches::VideoSwitches;
use crate::cpu::{Access, Devices, HIGH_START, Memory};

/// Everything in the machine but the processor and its memory.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Board {
    pub keyboard: Keyboard,
    pub video: VideoSwitches,
    pub game_port: GamePort,
    pub annunciators: [bool; 4],
    pub language_card: Option<LanguageCard>,
    pub disk_card: Option<DiskCard>,
    #[serde(default)]
    pub file_card: Option<Box<FileCard>>,
    #[serde(default)]
    pub printer: Option<Printer>,
    pub quiet_io: bool,
    #[serde(skip)]
    pub probes: Probes,
}

/// The host's instruments, which are no part of the machine's state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Probes {
    /// While the speaker is recorded, the cycles at which it has toggled.
    pub speaker_toggles: Option<Vec<u64>>,
    pub stop_on_poll: bool,
    polled_in_vain: bool,
}

impl Board {
    /// Changes the keyboard, keeping memory's copy of its latch current.
    pub fn with_keyboard<T>(
        &mut self,
        memory: &mut Memory,
        change: impl FnOnce(&mut Keyboard) -> T,
    ) -> T {
        let result = change(&mut self.keyboard);
        self.show_latch(memory);
        result
    }

    /// A look at the latch matters only if it would press a waiting key, or stop the machine.
    pub fn show_latch(&self, memory: &mut Memory) {
        let keyboard = &self.keyboard;
        if keyboard.has_key() || keyboard.keys_pending() == 0 && !self.probes.stop_on_poll {
            memory.set_quiet_latch(keyboard.latch());
        } else {
            memory.set_latch(keyboard.latch());
        }
    }

    /// Brings memory into line with the switches and the keyboard.
    pub fn connect(&self, memory: &mut Memory) {
        memory.map_high(
            self.language_card
                .as_ref()
                .map(LanguageCard::map)
                .unwrap_or_default(),
        );
        memory.settle();
        self.show_latch(memory);
    }

    /// The effects that reads and writes share.
    #[inline(always)]
    fn touch(&mut self, Access { address, cycle }: Access, is_read: bool, memory: &mut Memory) {
        match address {
            0xC010..=0xC01F => self.with_keyboard(memory, Keyboard::clear_strobe),
            0xC030..=0xC03F => {
                if let Some(toggles) = &mut self.probes.speaker_toggles {
                    toggles.push(cycle);
                }
            }
            0xC050..=0xC057 => self.video.touch(address),
            0xC058..=0xC05F => self.annunciators[usize::from(address >> 1 & 3)] = address & 1 != 0,
            0xC070..=0xC07F => self.game_port.trigger(cycle),
            0xC080..=0xC08F => {
                if let Some(card) = &mut self.language_card {
                    card.touch(address, is_read, memory);
                }
            }
            _ => {}
        }
    }

    #[inline]
    fn floating_bus(&self, cycle: u64, memory: &Memory) -> u8 {
        memory.bytes()[usize::from(scanner::fetched_address(cycle, &self.video))]
    }
}

impl Devices for Board {
    #[inline(always)]
    fn read(&mut self, access: Access, memory: &mut Memory) -> u8 {
        match (access.address, &mut self.disk_card) {
            (0xC0E0..=0xC0EF, Some(card)) => {
                let latch = card.access(access, None);
                if access.address & 1 == 0 {
                    return latch;
                }
            }
            (0xC600..=0xC6FF, Some(_)) => return BOOT_ROM[usize::from(access.address & 0xFF)],
            (0xC100.., _) => {
                if let Some(byte) = self.read_card(access.address) {
                    return byte;
                }
            }
            _ => self.touch(access, true, memory),
        }
        match access.address {
            0xC000..=0xC00F => {
                let has_key = self.with_keyboard(memory, Keyboard::offer_key);
                self.probes.polled_in_vain = !has_key && self.probes.stop_on_poll;
                self.keyboard.latch()
            }
            _ if self.quiet_io => 0,
            0xC060..=0xC06F => {
                let (input, _) = self.game_port.input(access.address, access.cycle);
                u8::from(input) << 7 | self.floating_bus(access.cycle, memory) & 0x7F
            }
            _ => self.floating_bus(access.cycle, memory),
        }
    }

    #[inline(always)]
    fn write(&mut self, access: Access, value: u8, memory: &mut Memory) {
        if let (0xC0E0..=0xC0EF, Some(card)) = (access.address, &mut self.disk_card) {
            card.access(access, Some(value));
        } else if (0xC100..HIGH_START).contains(&access.address) {
            // A card may read any memory.
            memory.settle();
            self.write_card(access.address, value, memory);
        } else if access.address < HIGH_START {
            self.touch(access, false, memory);
        }
    }

    #[inline(always)]
    fn poll(&mut self, first: Access, period: u32, patience: u32) -> Option<(u8, u32)> {
        let card = self
            .disk_card
            .as_mut()
            .filter(|_| first.address == 0xC0EC)?;
        card.await_nibble(first.cycle, period, patience)
    }

    #[inline]
    fn steady(&self, Access { address, cycle }: Access, top_bit: bool) -> u32 {
        if !(0xC060..=0xC06F).contains(&address) || self.quiet_io {
            return 0;
        }
        let (is_set, cycles) = self.game_port.input(address, cycle);
        if is_set == top_bit {
            cycles.try_into().unwrap_or(u32::MAX)
        } else {
            0
        }
    }

    #[inline]
    fn wants_pause(&mut self) -> bool {
        std::mem::take(&mut self.probes.polled_in_vain)
    }
}
